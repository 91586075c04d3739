"""A maze and its route as text, or as an array of marks."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.cells import Cells, as_cells
from mazeway.layout import Bits
from mazeway.maze import Maze, as_maze
from mazeway.route import Route

ROUTE = "•"
"""Read back as floor, so that a solved maze is still the same maze."""

ROUTE_ON_LINE = f"{ROUTE}\N{COMBINING LOW LINE}"
"""The route over a `_`, which is a wall below the room and must stay."""

_ON_LINE = "\0"


@dataclass(frozen=True, eq=False)
class Drawing:
    """A user's own drawing, as code points.

    Cell `(row, col)` is at `sheet[rows[row], cols[col]]`. A route may cover the characters of
    `floor`. `blocked` are the walls that it shows, and `wide` says that its cells take two columns.
    """

    sheet: NDArray[Any]
    rows: NDArray[np.intp]
    cols: NDArray[np.intp]
    floor: str = " "
    blocked: Bits | None = None
    wide: bool = False

    @classmethod
    def of(cls, cells: NDArray[Any], step: int = 1, wide: bool = False) -> "Drawing":
        """Lay out a character for each cell, `step` columns apart."""
        sheet, cols = cells, np.arange(cells.shape[1]) * step
        if step > 1:
            sheet = np.full((len(cells), cols[-1] + 1), ord(" "), cells.dtype)
            sheet[:, ::step] = cells
        return cls(sheet, np.arange(len(cells)), cols, wide=wide and step == 1)


def draw(maze: Maze | ArrayLike, route: Route | None = None) -> str:
    """Draw a maze as text, in its own characters if it was typed, with the route as dots.

    >>> print(draw(Maze([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(0, 2))))
    S#G
    ...
    """
    maze = as_maze(maze)
    drawing = _own_drawing(maze)
    if drawing is None:
        return draw_plain(maze, route)
    sheet = drawing.sheet.astype(np.uint32)
    cells = _cells(maze, route)
    at = drawing.rows[cells[:, 0]], drawing.cols[cells[:, 1]]
    under = sheet[at]
    has_low_walls = len(drawing.sheet) < maze.shape[0] or "_" not in drawing.floor
    on_line = (under == ord("_")) & has_low_walls
    on_floor = np.isin(under, [ord(char) for char in drawing.floor + " ."[: 1 + has_low_walls]])
    on_floor &= ~_on_marks(maze, cells)
    sheet[at] = np.where(on_line, ord(_ON_LINE), np.where(on_floor, ord(ROUTE), under))
    text = _as_text(sheet).replace(_ON_LINE, ROUTE_ON_LINE)
    if drawing.wide:
        narrow = (char for char in set(text) if unicodedata.east_asian_width(char) not in "WF")
        text = text.translate({ord(char): f"{char} " for char in narrow if char != "\n"})
    return text


def draw_plain(maze: Maze, route: Route | None = None) -> str:
    """Draw a maze with `#` for its walls, and `S` and `G` for its ends."""
    walls = maze.walls
    edges = np.concatenate([walls[0], walls[-1], walls[:, 0], walls[:, -1]])
    # Spaces are easier on the eye, but only an outer wall shows where they end. At an even width
    # they could be read back as a maze drawn two characters to a cell.
    walled_in = (
        walls[:: len(walls) - 1 or 1, :: walls.shape[1] - 1 or 1].all() and edges.mean() > 0.9
    )
    floor = " " if walled_in and walls.shape[1] % 2 else "."
    cells = _cells(maze, route)
    sheet = np.full(walls.shape, ord(floor), np.uint32 if len(cells) else np.uint8)
    if len(cells):
        sheet[tuple(cells.T)] = ord(ROUTE)
    for letter, own, used in ("G", maze.goal, cells[-1:]), ("S", maze.start, cells[:1]):
        ends = np.reshape(() if own is None else own, (-1, 2)).astype(np.int32)
        if len(used) and route is not None and (route.found or letter == "S"):
            ends = ends if (ends == used).all(axis=1).any() else used
        sheet[tuple(ends.T)] = ord(letter)
    sheet[walls] = ord("#")
    return _as_text(sheet)


def mark(maze: Maze | ArrayLike, route: Route | None) -> NDArray[np.uint8]:
    """Return the maze as an array: 0 is open, 1 a wall and 2 the route."""
    maze = as_maze(maze)
    marked = maze.walls.astype(np.uint8)
    marked[tuple(_cells(maze, route).T)] = 2
    return marked


def drawn_size(maze: Maze) -> tuple[int, int]:
    """Return the lines and columns that `draw` would take."""
    if (drawing := _own_drawing(maze)) is None:
        return maze.shape
    return len(drawing.sheet), drawing.sheet.shape[1] * (1 + drawing.wide)


def _own_drawing(maze: Maze) -> Drawing | None:
    """Return the maze's drawing, unless its walls have been changed since it was read."""
    drawing = maze.source.original
    if isinstance(drawing, Drawing) and drawing.blocked is not None:
        return drawing if np.array_equal(drawing.blocked, maze.ground.blocked) else None
    return None


def _cells(maze: Maze, route: Route | None) -> Cells:
    return as_cells("the route's cell", [] if route is None else route.cells, maze.shape)


def _on_marks(maze: Maze, cells: Cells) -> NDArray[np.bool_]:
    marked = np.concatenate([cells[:0], *maze.source.marks.values()])
    return np.isin(cells @ [1 << 32, 1], marked @ [1 << 32, 1])


def _as_text(sheet: NDArray[Any]) -> str:
    lines = np.pad(sheet, ((0, 0), (0, 1)), constant_values=ord("\n"))
    if sheet.itemsize == 1:
        return lines.tobytes().decode("ascii")[:-1]
    return lines.astype("<u4", copy=False).tobytes().decode("utf-32-le")[:-1]
