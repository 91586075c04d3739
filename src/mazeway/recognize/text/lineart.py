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
from mazeway.recognize.customs import FLOORS, is_box
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import SPACE, Sheet, among, border, bounds
from mazeway.recognize.text.labels import crop
from mazeway.show.text import Drawing

ACROSS, DOWN = "-=─━═", "|│┃║"
WALL = ord("#")

TALLEST_ROOM, WIDEST_ROOM = 4, 8
"""The most lines, and characters, from one post to the next. Larger boxes are drawn freehand."""

ALL_POSTS = 0.95
"""The share of its posts that compact box drawing shows; a post that no wall meets is left out."""


def line_art(sheet: Sheet, chars: Collection[str]) -> Grid | None:
    """Read a drawing as line art, or return None if it is not that."""
    flat = [char for char in chars if char in ACROSS] or [char for char in chars if char == "_"]
    upright = [char for char in chars if char in DOWN]
    if not flat or not upright:
        return None
    joints = [char for char in chars if (char == "+" or is_box(char)) and char not in ACROSS + DOWN]
    found = _within_frame(sheet, among(sheet, flat), among(sheet, upright + joints))
    if found is None:
        return None
    if flat == ["_"]:
        return _underscores(found)
    art = _posts(found, flat, upright, joints)
    return art or _posts(_with_room_rows(found, chars), flat, [*upright, "│"], joints)


def _within_frame(sheet: Sheet, flat: Mask, upright: Mask) -> Sheet | None:
    """Cut off labels, whose arrows are strokes too: the maze runs from side wall to side wall."""
    is_drawn = np.count_nonzero(flat | upright, axis=1, keepdims=True) > 1
    if not (upright & is_drawn).any():
        return None
    return crop(sheet, (bounds(is_drawn)[0], bounds(upright & is_drawn)[1]))


def _posts(sheet: Sheet, flat: list[str], upright: list[str], joints: list[str]) -> Grid | None:
    """Read the style in which walls run between posts, on lines of their own."""
    corner = chr(sheet[0, 0])
    posts = among(sheet, joints)
    across, down = among(sheet, flat), among(sheet, upright)
    height = _pitch((across | posts).any(axis=1))
    if not 2 <= height <= TALLEST_ROOM:
        return None
    if corner not in (" ", *flat):
        posts[::height] |= sheet[::height] == ord(corner)
    width = _pitch((down | posts).any(axis=0) | (~across.any(axis=0) & ~posts.any()))
    if not 2 <= width <= WIDEST_ROOM:
        return None
    strokes = across | down | posts
    marked = ~(strokes | among(sheet, FLOORS))
    rows, cols = _spans(len(sheet), height), _spans(sheet.shape[1], width)
    walls = _gather(np.logical_or, strokes, height, width)
    whole = _gather(np.logical_and, strokes, height, width)
    cells = _one_mark_each(sheet, marked, rows, cols)
    if cells is None or cells[::2, ::2].any():
        return None
    # A stroke that stops short of the next post leaves a gap, which a lattice cannot hold.
    if width >= len("+ - ") and (airy := _clear_of_posts(strokes[::height], width))[0].any():
        whole[::2, 1::2] |= airy
    if (walls & ~whole & (cells == 0)).any():
        return None
    drawing = Drawing(sheet, _middles(rows, len(sheet)), _middles(cols, sheet.shape[1]))
    return _as_grid(walls, cells, drawing)


def _clear_of_posts(lines: Mask, width: int) -> Mask:
    """Find the walls drawn as `+ - +`: clear of both posts, but too near them to leave a door."""
    inner = np.all([lines[:, offset::width] for offset in range(2, width - 1)], axis=0)
    found: Mask = inner & ~lines[:, 1::width] & ~lines[:, width - 1 :: width]
    return found


def _underscores(sheet: Sheet) -> Grid | None:
    """Read the style in which `_` is the wall below a room, on the room's own line."""
    under, bars = sheet == ord("_"), sheet == ord("|")
    height, width = _pitch(under.any(axis=1)), _pitch(bars.any(axis=0))
    if height > 1 and (bars[1::height] != bars[height::height]).any():
        height = 1  # the lines between are rooms of their own, which happen to have no floor
    if not (1 <= height <= TALLEST_ROOM and 2 <= width <= WIDEST_ROOM) or bars[0].any():
        return None
    marked = ~(under | bars | among(sheet, f"{FLOORS},"))
    rows, cols = np.arange(1, len(sheet), height), _spans(sheet.shape[1], width)
    lines = np.arange(0, len(sheet), height)
    in_lines = _one_mark_each(sheet, marked, np.append(0, rows), cols)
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
    return _as_grid(walls, cells, Drawing(sheet, places, _middles(cols, sheet.shape[1])))


def _check_hidden_walls(walls: Mask, hidden: Mask, marks: Sheet) -> None:
    """Refuse a mark that stands where a `_` may be, unless the maze needs a door there."""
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
    """Spread out box drawing that has a post on every line, and its rooms between the lines."""

    def reaching(way: str) -> Mask:
        names = {char: unicodedata.name(char) for char in chars if is_box(char)}
        return among(sheet, [c for c, name in names.items() if way in name or "VERTICAL" in name])

    boxes = among(sheet, filter(is_box, chars))
    width = _pitch((reaching(" UP") | reaching(" DOWN")).any(axis=0))
    if width < 2 or sheet.itemsize == 1 or boxes[:, ::width].mean() < ALL_POSTS:
        return sheet
    spread = np.full((2 * len(sheet) - 1, sheet.shape[1]), SPACE, np.uint32)
    spread[::2] = sheet
    spread[1::2][reaching(" DOWN")[:-1] & reaching(" UP")[1:]] = ord("│")
    return spread


def _pitch(used: Mask | np.bool_) -> int:
    """Return the widest spacing that the used lines, and the last one, all keep to."""
    return int(np.gcd.reduce(np.append(np.flatnonzero(used), used.size - 1)))


def _spans(length: int, pitch: int) -> NDArray[np.intp]:
    """Return where each cell begins: one character for a post, and the rest for a room."""
    return np.flatnonzero(np.arange(length) % pitch < 2)


def _middles(spans: NDArray[np.intp], length: int) -> NDArray[np.intp]:
    return np.asarray((spans + np.append(spans[1:], length) - 1) // 2, np.intp)


def _gather(how: np.ufunc, strokes: Mask, height: int, width: int) -> Mask:
    """Reduce the characters of each cell to one value: down the rows, then along them."""
    for pitch in height, width:
        cells = np.empty_like(strokes, shape=(len(strokes) // pitch * 2 + 1, strokes.shape[1]))
        cells[::2] = strokes[::pitch]
        cells[1::2] = reduce(how, (strokes[offset::pitch] for offset in range(1, pitch)))
        strokes = cells.T
    return strokes


def _one_mark_each(
    sheet: Sheet, marked: Mask, rows: NDArray[np.intp], cols: NDArray[np.intp]
) -> Sheet | None:
    """Return the mark in each cell, or 0; None if a cell holds two that differ."""
    row, col = np.divmod(np.flatnonzero(marked), sheet.shape[1])
    at = rows.searchsorted(row, "right") - 1, cols.searchsorted(col, "right") - 1
    cells = np.zeros((len(rows), len(cols)), sheet.dtype)
    cells[at] = sheet[row, col]
    return cells if (cells[at] == sheet[row, col]).all() else None


def _as_grid(walls: Mask, marks: Sheet, drawing: Drawing) -> Grid:
    """Make the grid of rooms; or, if every wall stands, of a table with its cells in boxes."""
    walls[::2, ::2] = True
    cells = (walls * np.uint8(WALL - SPACE) + np.uint8(SPACE)).astype(marks.dtype, copy=False)
    np.copyto(cells, marks, where=marks != 0)
    boxes = cells[1::2, 1::2]
    if boxes.size > 1 and (cells[::2] == WALL).all() and (cells[:, ::2] == WALL).all():
        drawing = replace(drawing, rows=drawing.rows[1::2], cols=drawing.cols[1::2])
        return replace(Grid.of_characters(boxes), drawing=drawing)
    return replace(Grid.of_characters(cells), drawing=drawing, rooms="line art")
