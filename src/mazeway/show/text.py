"""Draw a maze and its route as text, or as an array of marks."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model import (
    Bitmap,
    Cell,
    Cells,
    Maze,
    MazeSpec,
    Route,
    are_among,
    as_maze,
    check_route,
)
from mazeway.show.labels import arrange_labels, text_placement
from mazeway.show.line import cells_crossed, ends_of
from mazeway.show.own import OwnCells, as_route
from mazeway.show.thick_walls import on_thick_walls, with_thick_walls
from mazeway.typing import CellsLike, MazeLike

ROUTE = "•"
"""The text reader takes this for floor, so a solved maze reads back as the same maze."""

ROUTE_ON_LINE = f"{ROUTE}\N{COMBINING LOW LINE}"
"""The route over a `_`. That character is the wall below the room, so it must stay visible."""

ON_WALL = "X"

_ON_LINE = "\0"
"""A one-character placeholder for `ROUTE_ON_LINE`, which has two."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """The text that a maze was read from, kept so that routes can be drawn on it.

    Attributes:
        sheet: the characters, as code points.
        rows, cols: cell `(row, col)` is at `sheet[rows[row], cols[col]]`.
        floor: the characters that a route may overwrite.
        blocked: the walls that the text shows.
        wide: whether each character takes two columns of a terminal.
        ends: the start and the goal that the text shows, by gaps or by `end_marks`.
        end_marks: the characters that mark the start and the goal.
        erased: marks of the original file that have been removed from `sheet`.
        is_framed: whether the maze has an outer wall.
    """

    sheet: NDArray[Any]
    rows: NDArray[np.intp]
    cols: NDArray[np.intp]
    floor: str = " "
    blocked: Bitmap | None = None
    wide: bool = False
    ends: tuple[Cell | Cells | None, Cell | Cells | None] = (None, None)
    end_marks: str = ""
    erased: str = ""
    is_framed: bool = False

    @classmethod
    def of(cls, cells: NDArray[Any], step: int = 1, wide: bool = False) -> Drawing:
        """Make a drawing with one character per cell, `step` columns apart."""
        sheet, cols = cells, np.arange(cells.shape[1]) * step
        if step > 1:
            sheet = np.full((len(cells), cols[-1] + 1), ord(" "), cells.dtype)
            sheet[:, ::step] = cells
        return cls(sheet, np.arange(len(cells)), cols, wide=wide and step == 1)


def draw(maze: MazeLike, route: CellsLike | None = None) -> str:
    """Draw a maze as text, in its own characters if it was typed, with the route as dots.

    The route may be cells of your own. One that lies on a wall is an `X`.

    >>> print(draw(Maze([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(0, 2))))
    S#G
    ...
    """
    maze = as_maze(maze)
    route = None if route is None else as_route(route, maze)
    drawing = _original_drawing(maze, route)
    if drawing is None or len(_cells_on_walls(maze, route)):
        return draw_plain(maze, route)
    sheet = drawing.sheet.astype(np.uint32)
    cells = _cells(maze, route)
    at = drawing.rows[cells[:, 0]], drawing.cols[cells[:, 1]]
    under = sheet[at]
    has_underscore_walls = len(drawing.sheet) < maze.shape[0] or "_" not in drawing.floor
    on_line = (under == ord("_")) & has_underscore_walls
    floor = drawing.floor + (" ." if has_underscore_walls else " ")
    on_floor = _is_any_of(under, floor) & ~_on_marks(maze, drawing, cells)
    sheet[at] = np.where(on_line, ord(_ON_LINE), np.where(on_floor, ord(ROUTE), under))
    text = _as_text(sheet).replace(_ON_LINE, ROUTE_ON_LINE)
    if drawing.wide:
        narrow = (char for char in set(text) if unicodedata.east_asian_width(char) not in "WF")
        text = text.translate({ord(char): f"{char} " for char in narrow if char != "\n"})
    return text


def draw_plain(maze: Maze, route: Route | None = None) -> str:
    """Draw a maze with `#` for its walls, and `S` and `G` for its ends."""
    if maze.walls_between:
        maze, route = with_thick_walls(maze), route and on_thick_walls(maze, route)
    walls, placement = maze.walls, text_placement(maze)
    cells = _cells(maze, route)
    floor = " " if placement.is_plain and _can_use_spaces(walls) else "."
    sheet = np.full(walls.shape, ord(floor), np.uint32 if len(cells) else np.uint8)
    if len(cells):
        sheet[tuple(cells.T)] = ord(ROUTE)
    start, goal = _ends(maze, route)
    sheet[tuple(goal.T)] = ord("G")
    sheet[tuple(start.T)] = ord("S")
    sheet[walls] = ord("#")
    sheet[tuple(_cells_on_walls(maze, route).T)] = ord(ON_WALL)
    if placement.is_plain:
        return _as_text(sheet)
    return arrange_labels(maze, sheet.astype(np.uint32).view("U1"), placement.span[0])


def _can_use_spaces(walls: NDArray[np.bool_]) -> bool:
    """Return True if the floor can be drawn as spaces, which are easier to read than dots.

    That needs an outer wall, to show where the rows end. It also needs an odd width: otherwise the
    text could be read back as a maze with two characters per cell.
    """
    edges = np.concatenate([walls[0], walls[-1], walls[:, 0], walls[:, -1]])
    corners = walls[[0, 0, -1, -1], [0, -1, 0, -1]]
    return bool(corners.all() and edges.mean() > 0.9 and walls.shape[1] % 2)


def mark(maze: MazeLike, route: CellsLike | None) -> NDArray[np.uint8]:
    """Return the maze as an array: 0 is open, 1 a wall and 2 each cell that the route crosses."""
    maze = as_maze(maze)
    marked = maze.walls.astype(np.uint8)
    marked[tuple(_cells(maze, None if route is None else as_route(route, maze)).T)] = 2
    return marked


def drawn_size(maze: Maze) -> tuple[int, ...]:
    """Return the lines and columns that `draw` would take."""
    if maze.walls_between:
        maze = with_thick_walls(maze)
    if (drawing := _original_drawing(maze, None)) is None:
        rows, cols = (placement := text_placement(maze)).shape
        return rows, cols * placement.span[0]
    return len(drawing.sheet), drawing.sheet.shape[1] * (1 + drawing.wide)


def _original_drawing(maze: Maze, route: Route | None) -> Drawing | None:
    """Return the maze's original text with its current ends, or None if the walls have changed."""
    drawing = maze._source.original
    if not isinstance(drawing, Drawing) or drawing.blocked is None or maze.walls_between:
        return None
    if not drawing.blocked.equals(maze._wall_bits) or not text_placement(maze).is_plain:
        return None
    ends = _ends(maze, route)
    has_moved = any(
        shown is not None and not _are_same(np.reshape(shown, (-1, 2)), end)
        for shown, end in zip(drawing.ends, ends, strict=True)
    )
    return _with_new_ends(maze, drawing, *ends) if has_moved else drawing


def _are_same(cells: Cells, others: Cells) -> bool:
    return bool(are_among(cells, others).all() and are_among(others, cells).all())


def _with_new_ends(maze: Maze, drawing: Drawing, start: Cells, goal: Cells) -> Drawing | None:
    """Erase the old ends and write `S` and `G`. Return None if the text would be misread."""
    floor = next((char for char in drawing.floor if char != ROUTE), ".")
    sheet = drawing.sheet.astype(np.uint32)
    sheet[_is_any_of(sheet, drawing.end_marks + ROUTE)] = ord(floor)
    has_underscore_walls = "_" not in drawing.floor and (sheet == ord("_")).any()
    has_no_edge = floor == " " and not drawing.is_framed
    if has_underscore_walls or has_no_edge or _is_any_of(sheet, "SGEe").any():
        return None
    others = [at for char, at in maze._source.marks.items() if char not in drawing.end_marks]
    if are_among(np.vstack([start, goal]), np.vstack([start[:0], *others])).any():
        return None  # a room has space for one mark
    walls = maze.walls
    for letter, cells in ("G", goal), ("S", start):
        rows, cols = cells[~walls[tuple(cells.T)]].T
        sheet[drawing.rows[rows], drawing.cols[cols]] = ord(letter)
    return replace(drawing, sheet=sheet, floor=drawing.floor + floor, erased=drawing.end_marks)


def _ends(maze: MazeSpec, route: Route | None) -> tuple[Cells, Cells]:
    """Return the maze's starts and goals, or the route's where those are different cells."""
    own, used = ends_of(maze, None), ends_of(maze, route and check_route(route, maze))
    start, goal = (a if are_among(b, a).all() else b for a, b in zip(own, used, strict=True))
    return start, goal


def _cells(maze: Maze, route: Route | None) -> Cells:
    cells = () if route is None else cells_crossed(maze, check_route(route, maze))
    return np.asarray(cells, np.int32).reshape(-1, len(maze.shape))


def _cells_on_walls(maze: Maze, route: Route | None) -> Cells:
    """Return the cells of an `OwnCells` that lie on walls."""
    cells = _cells(maze, route if isinstance(route, OwnCells) else None)
    return cells[maze._wall_bits.at(cells)]


def _on_marks(maze: MazeSpec, drawing: Drawing, cells: Cells) -> NDArray[np.bool_]:
    """Return True for the cells that have a mark. In a wide room, it may be off centre."""
    shown = [at for char, at in maze._source.marks.items() if char not in drawing.erased]
    return are_among(cells, np.concatenate([cells[:0], *shown]))


def _is_any_of(sheet: NDArray[Any], chars: str) -> NDArray[np.bool_]:
    return np.isin(sheet, [ord(char) for char in chars])


def _as_text(sheet: NDArray[Any]) -> str:
    lines = np.pad(sheet, ((0, 0), (0, 1)), constant_values=ord("\n"))
    if sheet.itemsize == 1:
        return lines.tobytes().decode("ascii")[:-1]
    return lines.astype("<u4", copy=False).tobytes().decode("utf-32-le")[:-1]
