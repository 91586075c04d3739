"""Which blanks are floor: those beside a maze, outside its outer wall, or after a short row."""

from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Mask
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import FRAME, beside, border, is_framed
from mazeway.recognize.text.body import Body
from mazeway.recognize.walls import floor_of, given_cells, has_blank_walls, is_final, likely_walls
from mazeway.show.text import ROUTE

LEAST_ROUNDED = 5
"""In a narrower maze, a blank corner is floor."""


def with_margins(grid: Grid, body: Body, options: Options, is_table: bool) -> Grid:
    """Settle whether the blank rows and columns beside a maze with no outer wall are its floor.

    A drawing's are indentation, unless they fill out every line on the right as well. They are
    asked about if they would lead round a wall, and a table's always are.
    """
    has_empty_row = is_table and not all(line.strip(" \t,;") for line in body.lines)
    if (
        grid.rooms
        or grid.prices is not None
        or not (any(body.margins + body.sides) or has_empty_row)
    ):
        return grid
    walls = likely_walls(grid, options)
    if has_blank_walls(options):
        return grid.padded((body.margins, body.sides)) if is_table or body.sides[1] else grid
    if grid.is_framed(walls) or {*floor_of(grid, walls, options)} - {" ", ROUTE}:
        return grid
    whole = grid.padded((body.margins, body.sides))
    is_stated = sorted(body.stated[:2]) == sorted(whole.cells.shape)
    if not (is_stated or is_table or _has_way_round(grid.walls(walls), body)):
        return whole if body.sides[1] else grid
    if is_stated or is_final(options) or " " in (options.open or ""):
        return whole
    problem = "the blank rows or columns at its side may be floor, wall or margin."
    choices = [{"open": " "}, {"wall": " "}]
    raise MazeError(problem, "Say {}. If they are margin, remove them.", choices)


def with_outside(grid: Grid, options: Options) -> Grid:
    """Close the blanks outside a maze's outer wall, unless an end is said to be there."""
    if " " not in grid.counts or grid.cells.ndim > 2 or " " in (options.open or ""):
        return grid
    symbols = likely_walls(grid, options)
    walls, blank, seen = grid.walls(symbols), grid.where(" "), _without_blanks(grid)
    has_floor = {*floor_of(seen, symbols, options)} - {ROUTE} and not grid.rooms
    is_void = has_floor and " " not in symbols and not (blank & beside(~blank & ~walls)).any()
    outside = blank if is_void else _corners_outside(walls, blank)
    ends = options.start, options.goal, *grid.stated[:1]
    if outside is None or (outside & given_cells(grid, ends)).any():
        return grid
    return replace(seen if is_void else grid, closed=outside)


def check_short_rows(grid: Grid, body: Body, options: Options) -> None:
    """Refuse a row that stops short, in a drawing whose floor is visible."""
    blank, seen = grid.where(" "), _without_blanks(grid)
    if (
        not blank.any()
        or (blank != _beyond(~blank, 1)).any()
        or " " in (options.start, options.goal)
    ):
        return
    symbols = likely_walls(seen, options)
    walls = seen.walls(symbols)
    leaks = blank & beside(~blank & ~walls) if symbols else blank
    if is_framed(walls):
        leaks[blank[:, 0]] = False  # a row that opens with a blank has gaps, and is whole
    if leaks.any() and {*floor_of(seen, symbols, options)} - {ROUTE}:
        row = int(leaks.any(axis=1).argmax())
        problem = (
            f"this row has {(~blank[row]).sum()} cells, but the maze is {blank.shape[1]} wide."
        )
        raise body.error(min(row, len(body.lines) - 1), problem)


def _has_way_round(walls: Mask, body: Body) -> bool:
    """Say whether blanks pass a wall that parts two open cells of an edge, or turn a corner."""
    edges = zip((*walls[[0, -1]], *walls.T[[0, -1]]), body.margins + body.sides, strict=True)
    corners = walls[np.ix_([0, -1], [0, -1])] * np.outer(body.margins, body.sides)
    return bool(corners.any()) or any(n and (edge & ~_beyond(~edge, 0)).any() for edge, n in edges)


def _without_blanks(grid: Grid) -> Grid:
    return replace(grid, counts={each: n for each, n in grid.counts.items() if each != " "})


def _corners_outside(walls: Mask, blank: Mask) -> Mask | None:
    """Find the blank corners around a maze whose outer wall is not a rectangle."""
    if min(walls.shape) < LEAST_ROUNDED or not blank[[0, 0, -1, -1], [0, -1, 0, -1]].any():
        return None
    outside = _beyond(walls, 0) & _beyond(walls, 1)
    rim = beside(outside)
    rim[border(walls.shape)] = True
    rim &= ~outside
    if (outside & ~blank).any() or not rim.any() or walls[rim].mean() < FRAME:
        return None
    return outside


def _beyond(mask: Mask, axis: int) -> Mask:
    """Find the cells before a mask's first along an axis, and after its last."""
    before = np.logical_or.accumulate(mask, axis)
    after = np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return ~(before & after)
