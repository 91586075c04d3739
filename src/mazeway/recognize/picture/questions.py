"""Decide whether to ask the user instead of answering, since a wrong route is the worst result."""

import itertools

import numpy as np

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cells, Maze, Route
from mazeway.recognize.picture.colours import SHADES
from mazeway.recognize.picture.layout import NARROW, Layout
from mazeway.recognize.picture.places import LEAST_WEIGHT, Place, in_order
from mazeway.recognize.symbols import bounds
from mazeway.search.api import solve

MAX_LISTED = 8
MAX_PIECES = 4  # of the floor of an ordinary maze that has no solution
TRIVIAL = 5  # corridors: ends that are nearer along the floor are two signs of one end
SAY_CELLS = "{}, in pixels from the top left."


class NoMaze(MazeError):
    """Nothing in the picture looks like a maze."""


def question_about(layout: Layout, ends: list[Place], options: Options) -> MazeError | None:
    """Return what must be asked before a layout is solved between two ends, if anything."""
    missing: Choice = {end: ANY_CELL for end in ("start", "goal") if getattr(options, end) is None}
    if not missing and (options.wall or not ends):
        return None
    if not (layout.is_exact or layout.floor):
        if options.wall:
            return MazeError("the ends are not clear.", "Say " + SAY_CELLS, missing)
        advice = "If there is one, crop the picture to it, or say {}."
        shades = [{"wall": shade, **missing} for shade in SHADES]
        return NoMaze("there seems to be no maze in this picture.", advice, shades)
    found = dict(zip(("start", "goal"), (end.cell for end in ends), strict=False))
    as_read = {"wall": layout.shade} | {name: found.get(name, ANY_CELL) for name in missing}
    if layout.has_bridges and not options.wall:
        problem = "this maze seems to have bridges, and no route here can pass under one."
        return MazeError(problem, "To take them for walls, say {}.", as_read)
    if not ends:
        return _which_ends(layout, missing, "the ends are not clear.")
    cells = np.array([end.cell for end in ends])
    is_certain = layout.is_exact and layout.doubtful is None
    if is_certain and (not layout.floor or layout.blocked[*cells.T].any()):
        return None
    if route := solve(layout.blocked, *cells):
        if missing and _is_trivial(layout, route):
            return _which_ends(layout, missing, "the ends are not clear.")
        if layout.confirms(route):
            return None
        problem = "a part of the route is doubtful, so the picture may be misread."
    elif _is_surely_unreachable(layout, cells, are_given=not missing):
        return None
    elif missing:
        return _which_ends(layout, missing, "no way was found between the ends.")
    else:
        problem = "no way was found, but the picture may be misread."
    return MazeError(problem, "See {understood}. If it was read correctly, say {}.", as_read)


def _is_surely_unreachable(layout: Layout, ends: Cells, are_given: bool) -> bool:
    """Exact walls settle it if no route could go round outside either.

    A floor in many pieces is more likely to be misread than to be unsolvable.
    """
    if not layout.floor:
        return False
    if np.count_nonzero(layout.floor.areas > layout.floor.sight.pitch**2) > MAX_PIECES:
        return False
    if layout.is_exact and not solve(layout.blocked & ~layout.outside, *ends):
        return True
    return are_given and layout.floor.surely_parts(ends)


def _is_trivial(layout: Layout, route: Route) -> bool:
    """Nobody sets a maze whose way is a few steps long, or one straight line."""
    side = max(span.stop - span.start for span in bounds(~layout.blocked))
    is_straight = not layout.is_exact and Maze(layout.blocked).sees(*route.cells[[0, -1]])
    return bool(is_straight or route.cost < min(TRIVIAL * layout.corridor, side / 2))


def _which_ends(layout: Layout, missing: Choice, problem: str) -> MazeError:
    """List the places, and offer each pair of them that a route joins, the likeliest first."""
    places = [place for place in layout.places if place.weight > LEAST_WEIGHT / 4]
    if not places:
        problem = "the maze has no gaps in its outer wall and no marks."
        return MazeError(problem, "Say " + SAY_CELLS, missing)
    listed = ["{} at {},{}".format(place.what, *place.cell) for place in places[:MAX_LISTED]]
    listed += [f"{len(places) - MAX_LISTED} more"] if len(places) > MAX_LISTED else []
    groups = list(itertools.combinations(places[:MAX_LISTED], min(len(missing), len(places))))
    if layout.corridor > NARROW and len(groups) > 1:
        regions = Maze(layout.blocked).regions()
        groups = [each for each in groups if len({regions[end.cell] for end in each} - {0}) < 2]
    choices = [
        {name: end.cell for name, end in zip(missing, in_order(list(group)), strict=False)}
        for group in groups
    ]
    return MazeError(problem, "There is {}. Say " + SAY_CELLS, "; ".join(listed), missing, *choices)
