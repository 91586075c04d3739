"""Line art: walls drawn as thin strokes between rooms, on a regular lattice.

N rooms a side become 2N + 1 cells: posts where both numbers are even, rooms where both are odd,
and a wall or a door between each two rooms.
"""

import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import ANY_CELL, MazeError
from mazeway.model import Mask, Maze
from mazeway.recognize.conventions import FLOOR_SYMBOLS, is_box_drawing
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import SPACE, Sheet, among, border, bounds
from mazeway.recognize.text.labels import crop
from mazeway.show.text import Drawing

HORIZONTALS, VERTICALS = "-=─━═", "|│┃║"
WALL = ord("#")

MAX_ROOM_HEIGHT, MAX_ROOM_WIDTH = 4, 8
"""The most lines and characters from one post to the next. Larger boxes are drawn freehand."""

MIN_POST_SHARE = 0.95
"""Compact box drawing shows at least this share of its posts: it omits those with no wall."""


def line_art(sheet: Sheet, chars: Collection[str]) -> Grid | None:
    """Read a drawing as line art, or return None if it is not that."""
    dashes = [char for char in chars if char in HORIZONTALS]
    horizontals = dashes or [char for char in chars if char == "_"]
    verticals = [char for char in chars if char in VERTICALS]
    if not horizontals or not verticals:
        return None
    others = [char for char in chars if char not in HORIZONTALS + VERTICALS]
    joints = [char for char in others if char == "+" or is_box_drawing(char)]
    found = _crop_to_strokes(sheet, among(sheet, horizontals), among(sheet, verticals + joints))
    if found is None:
        return None
    if horizontals == ["_"]:
        return _read_underscore_style(found)
    if art := _read_post_style(found, horizontals, verticals, joints):
        return art
    spread = _with_room_rows(found, chars)
    return _read_post_style(spread, horizontals, [*verticals, "│"], joints)


def _crop_to_strokes(sheet: Sheet, horizontals: Mask, verticals: Mask) -> Sheet | None:
    """Crop to the side walls. Labels outside them may hold strokes too, such as an arrow."""
    is_drawn = np.count_nonzero(horizontals | verticals, axis=1, keepdims=True) > 1
    if not (verticals & is_drawn).any():
        return None
    return crop(sheet, (bounds(is_drawn)[0], bounds(verticals & is_drawn)[1]))


def _read_post_style(
    sheet: Sheet, horizontals: list[str], verticals: list[str], joints: list[str]
) -> Grid | None:
    """Read the `+--+` style, in which the horizontal walls have lines of their own."""
    corner = chr(sheet[0, 0])
    posts = among(sheet, joints)
    across, down = among(sheet, horizontals), among(sheet, verticals)
    height = _pitch((across | posts).any(axis=1))
    if not 2 <= height <= MAX_ROOM_HEIGHT:
        return None
    if corner not in (" ", *horizontals):
        posts[::height] |= sheet[::height] == ord(corner)
    width = _pitch((down | posts).any(axis=0) | (~across.any(axis=0) & ~posts.any()))
    if not 2 <= width <= MAX_ROOM_WIDTH:
        return None
    strokes = across | down | posts
    marked = ~(strokes | among(sheet, FLOOR_SYMBOLS))
    rows, cols = _cell_starts(len(sheet), height), _cell_starts(sheet.shape[1], width)
    walls = _reduce_to_cells(np.logical_or, strokes, height, width)
    whole = _reduce_to_cells(np.logical_and, strokes, height, width)
    cells = _marks_by_cell(sheet, marked, rows, cols)
    if cells is None or cells[::2, ::2].any():
        return None
    # A stroke that stops short of the next post leaves a gap, which a lattice cannot hold.
    if width >= len("+ - ") and (detached := _detached_walls(strokes[::height], width))[0].any():
        whole[::2, 1::2] |= detached
    if (walls & ~whole & (cells == 0)).any():
        return None
    drawing = Drawing(sheet, _cell_centres(rows, len(sheet)), _cell_centres(cols, sheet.shape[1]))
    return _as_grid(walls, cells, drawing)


def _detached_walls(lines: Mask, width: int) -> Mask:
    """Find the walls drawn as `+ - +`, whose gaps next to the posts are too small to be doors."""
    inner = np.all([lines[:, offset::width] for offset in range(2, width - 1)], axis=0)
    found: Mask = inner & ~lines[:, 1::width] & ~lines[:, width - 1 :: width]
    return found


def _read_underscore_style(sheet: Sheet) -> Grid | None:
    """Read the `|_|` style, in which `_` is the wall below a room, on the room's own line."""
    under, bars = sheet == ord("_"), sheet == ord("|")
    height, width = _pitch(under.any(axis=1)), _pitch(bars.any(axis=0))
    if height > 1 and (bars[1::height] != bars[height::height]).any():
        height = 1  # the lines between are rooms too, with no wall below any of them
    if not (1 <= height <= MAX_ROOM_HEIGHT and 2 <= width <= MAX_ROOM_WIDTH) or bars[0].any():
        return None
    marked = ~(under | bars | among(sheet, f"{FLOOR_SYMBOLS},"))
    rows, cols = np.arange(1, len(sheet), height), _cell_starts(sheet.shape[1], width)
    lines = np.arange(0, len(sheet), height)
    in_lines = _marks_by_cell(sheet, marked, np.append(0, rows), cols)
    if in_lines is None or in_lines[0, ::2].any():
        return None
    cells = np.zeros((2 * len(rows) + 1, len(cols)), sheet.dtype)
    cells[0], cells[1::2] = in_lines[0], in_lines[1:]
    walls = np.zeros(cells.shape, bool)
    walls[::2] = np.maximum.reduceat(under[lines], cols, axis=1)
    walls[1::2, ::2] = np.maximum.reduceat(bars[:, ::width], rows, axis=0)
    hidden = np.zeros(cells.shape, bool)
    hidden[2:-1:2, 1::2] = np.minimum.reduceat(marked[lines], cols, axis=1)[1:-1, 1::2]
    walls[-1] |= cells[-2] != 0  # a mark hides the outer wall below it
    walls[::2, ::2] = True
    _check_hidden_walls(walls, hidden, cells)
    places = np.repeat(lines, 2)[1:]
    places[1::2] = rows + (height - 1) // 2
    return _as_grid(walls, cells, Drawing(sheet, places, _cell_centres(cols, sheet.shape[1])))


def _check_hidden_walls(walls: Mask, hidden: Mask, marks: Sheet) -> None:
    """Refuse a mark that may hide a `_`, unless the maze would be disconnected by a wall there."""
    if not hidden.any():
        return
    shut = walls | hidden
    shut[border(shut.shape)] = True
    parts = Maze(shut).regions().max() - Maze(shut & ~hidden).regions().max()
    if parts < np.count_nonzero(hidden):
        rooms = np.argwhere(hidden) - (1, 0)
        places = (f"{chr(marks[row, col])!r} at {row},{col}" for row, col in rooms[:2])
        problem = f"a mark may hide a wall below it: {' and '.join(places)}."
        advice = "Put '_' or a space in its place, and give the end as {}."
        raise MazeError(problem, advice, [{"start": ANY_CELL}, {"goal": ANY_CELL}])


def _with_room_rows(sheet: Sheet, chars: Collection[str]) -> Sheet:
    """Insert lines for the rooms into compact box drawing, which has posts on every line."""

    def reaching(way: str) -> Mask:
        names = {char: unicodedata.name(char) for char in chars if is_box_drawing(char)}
        return among(sheet, [c for c, name in names.items() if way in name or "VERTICAL" in name])

    boxes = among(sheet, filter(is_box_drawing, chars))
    width = _pitch((reaching(" UP") | reaching(" DOWN")).any(axis=0))
    if width < 2 or sheet.itemsize == 1 or boxes[:, ::width].mean() < MIN_POST_SHARE:
        return sheet
    spread = np.full((2 * len(sheet) - 1, sheet.shape[1]), SPACE, np.uint32)
    spread[::2] = sheet
    spread[1::2][reaching(" DOWN")[:-1] & reaching(" UP")[1:]] = ord("│")
    return spread


def _pitch(used: Mask | np.bool_) -> int:
    """Return the largest lattice spacing that includes every `used` index and the last one."""
    return int(np.gcd.reduce(np.append(np.flatnonzero(used), used.size - 1)))


def _cell_starts(length: int, pitch: int) -> NDArray[np.intp]:
    """Return the index at which each cell begins.

    A post takes one character, and a room the rest.
    """
    return np.flatnonzero(np.arange(length) % pitch < 2)


def _cell_centres(spans: NDArray[np.intp], length: int) -> NDArray[np.intp]:
    return np.asarray((spans + np.append(spans[1:], length) - 1) // 2, np.intp)


def _reduce_to_cells(how: np.ufunc, strokes: Mask, height: int, width: int) -> Mask:
    """Reduce the characters of each cell to one value: down the rows, then along them."""
    for pitch in height, width:
        cells = np.empty_like(strokes, shape=(len(strokes) // pitch * 2 + 1, strokes.shape[1]))
        cells[::2] = strokes[::pitch]
        cells[1::2] = reduce(how, (strokes[offset::pitch] for offset in range(1, pitch)))
        strokes = cells.T
    return strokes


def _marks_by_cell(
    sheet: Sheet, marked: Mask, rows: NDArray[np.intp], cols: NDArray[np.intp]
) -> Sheet | None:
    """Return the mark in each cell, or 0; None if a cell holds two that differ."""
    row, col = np.divmod(np.flatnonzero(marked), sheet.shape[1])
    at = rows.searchsorted(row, "right") - 1, cols.searchsorted(col, "right") - 1
    cells = np.zeros((len(rows), len(cols)), sheet.dtype)
    cells[at] = sheet[row, col]
    return cells if (cells[at] == sheet[row, col]).all() else None


def _as_grid(walls: Mask, marks: Sheet, drawing: Drawing) -> Grid:
    """Make the grid of rooms. If no wall is missing, it is a table with a box around each cell."""
    walls[::2, ::2] = True
    cells = (walls * np.uint8(WALL - SPACE) + np.uint8(SPACE)).astype(marks.dtype, copy=False)
    np.copyto(cells, marks, where=marks != 0)
    boxes = cells[1::2, 1::2]
    if boxes.size > 1 and (cells[::2] == WALL).all() and (cells[:, ::2] == WALL).all():
        drawing = replace(drawing, rows=drawing.rows[1::2], cols=drawing.cols[1::2])
        return replace(Grid.of_characters(boxes), drawing=drawing)
    return replace(Grid.of_characters(cells), drawing=drawing, rooms="line art")
