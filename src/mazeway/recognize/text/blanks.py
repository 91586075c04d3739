"""Deciding which blanks are floor: around a maze, outside its wall, or after a short row."""

from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Mask
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import MIN_FRAME_SHARE, border, has_neighbour, is_framed
from mazeway.recognize.text.body import Body
from mazeway.recognize.walls import (
    floor_of,
    given_cells,
    has_blank_walls,
    has_walls_and_ends,
    likely_walls,
)
from mazeway.show.text import ROUTE

MIN_ROUNDED_SIDE = 5
"""A smaller maze cannot have a rounded outer wall, so a blank in its corner is floor."""


def with_margins(grid: Grid, body: Body, options: Options, is_table: bool) -> Grid:
    """Add the blank rows and columns around a maze to it, if they are part of its floor.

    This applies only to a maze with a blank floor and no outer wall. In a drawing, blanks on the
    left are indentation, unless every line is padded on the right too. The user is asked if they
    would open a way round a wall, and always in a table.
    """
    has_empty_row = is_table and not all(line.strip(" \t,;") for line in body.lines)
    has_margin = any(body.margins + body.sides) or has_empty_row
    if grid.rooms or grid.prices is not None or not has_margin:
        return grid
    walls = likely_walls(grid, options)
    if has_blank_walls(options):
        return grid.padded((body.margins, body.sides)) if is_table or body.sides[1] else grid
    if grid.is_framed(walls) or {*floor_of(grid, walls, options)} - {" ", ROUTE}:
        return grid
    whole = grid.padded((body.margins, body.sides))
    is_stated = sorted(body.stated[:2]) == sorted(whole.cells.shape)
    if not (is_stated or is_table or _margin_is_detour(grid.walls(walls), body)):
        return whole if body.sides[1] else grid
    if is_stated or has_walls_and_ends(options) or " " in (options.open or ""):
        return whole
    problem = "the blank rows or columns at its side may be floor, wall or margin."
    choices = [{"open": " "}, {"wall": " "}]
    raise MazeError(problem, "Say {}. If they are margin, remove them.", choices)


def with_outside(grid: Grid, options: Options) -> Grid:
    """Close the blanks outside a maze's outer wall, unless an end is given there."""
    if " " not in grid.counts or grid.cells.ndim > 2 or " " in (options.open or ""):
        return grid
    symbols = likely_walls(grid, options)
    walls, blank, visible = grid.walls(symbols), grid.where(" "), _without_blanks(grid)
    has_floor = {*floor_of(visible, symbols, options)} - {ROUTE} and not grid.rooms
    # If the floor has its own symbol and never touches a blank, then all the blanks are outside.
    may_be_outside = has_floor and " " not in symbols
    are_all_outside = may_be_outside and not (blank & has_neighbour(~blank & ~walls)).any()
    outside = blank if are_all_outside else _corners_outside(walls, blank)
    ends = options.start, options.goal, *grid.stated[:1]
    if outside is None or (outside & given_cells(grid, ends)).any():
        return grid
    return replace(visible if are_all_outside else grid, closed=outside)


def check_short_rows(grid: Grid, body: Body, options: Options) -> None:
    """Refuse a row that is too short, in a drawing whose floor is not blank."""
    blank, visible = grid.where(" "), _without_blanks(grid)
    is_only_padding = blank.any() and (blank == _outside_span(~blank, 1)).all()
    if not is_only_padding or " " in (options.start, options.goal):
        return
    symbols = likely_walls(visible, options)
    walls = visible.walls(symbols)
    leaks = blank & has_neighbour(~blank & ~walls) if symbols else blank
    if is_framed(walls):
        # A row that starts with a blank has a gap in the outer wall there, and may end in one.
        leaks[blank[:, 0]] = False
    if leaks.any() and {*floor_of(visible, symbols, options)} - {ROUTE}:
        row = int(leaks.any(axis=1).argmax())
        length, width = (~blank[row]).sum(), blank.shape[1]
        problem = f"this row has {length} cells, but the maze is {width} wide."
        raise body.error(min(row, len(body.lines) - 1), problem)


def _margin_is_detour(walls: Mask, body: Body) -> bool:
    """Return whether the blank margins would lead round a wall on the maze's edge."""
    edges = zip((*walls[[0, -1]], *walls.T[[0, -1]]), body.margins + body.sides, strict=True)
    corners = walls[np.ix_([0, -1], [0, -1])] * np.outer(body.margins, body.sides)
    has_inner_wall = (width and (edge & ~_outside_span(~edge, 0)).any() for edge, width in edges)
    return bool(corners.any()) or any(has_inner_wall)


def _without_blanks(grid: Grid) -> Grid:
    return replace(grid, counts={each: n for each, n in grid.counts.items() if each != " "})


def _corners_outside(walls: Mask, blank: Mask) -> Mask | None:
    """Find the blank corners around a maze whose outer wall is not a rectangle."""
    if min(walls.shape) < MIN_ROUNDED_SIDE or not blank[[0, 0, -1, -1], [0, -1, 0, -1]].any():
        return None
    outside = _outside_span(walls, 0) & _outside_span(walls, 1)
    rim = has_neighbour(outside)
    rim[border(walls.shape)] = True
    rim &= ~outside
    if (outside & ~blank).any() or not rim.any() or walls[rim].mean() < MIN_FRAME_SHARE:
        return None
    return outside


def _outside_span(mask: Mask, axis: int) -> Mask:
    """Return the cells that come before the first true cell along an axis, or after the last."""
    before = np.logical_or.accumulate(mask, axis)
    after = np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis)
    return ~(before & after)
