"""Building the maze for one choice of walls, and finding its ends."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options, apply_options, marks_of
from mazeway.model import Cells, Mask, Maze, Source, describe, with_source
from mazeway.model.marks import Symbols
from mazeway.recognize.conventions import is_box_drawing, usual_pairs
from mazeway.recognize.ends import (
    NAMES,
    Ends,
    Place,
    ask_for_ends,
    clear_ends,
    find_ends,
    guess_corners,
    with_given,
)
from mazeway.recognize.grid import Grid
from mazeway.recognize.number_rules import NumberRules
from mazeway.recognize.passages import arrows_in, links, one_way_rule, passage_marks
from mazeway.recognize.readings import Reading
from mazeway.recognize.symbols import listing
from mazeway.recognize.walls import floor_of, named_in, wall_option
from mazeway.search.api import solve


def build(grid: Grid, walls: list[str], options: Options) -> Reading:
    """Make the maze with these walls, and find its ends."""
    floor, passages = floor_of(grid, walls, options), passage_marks(grid, options)
    marks = grid.find([symbol for symbol in grid.counts if symbol not in (*walls, *floor)])
    candidates = {mark: cells for mark, cells in marks.items() if mark not in passages}
    base, blocked = _base_maze(grid, grid.walls(walls), marks, options)
    with_rules = apply_options(base, replace(options, start=None, goal=None))

    drawn = find_ends(candidates, usual_pairs(grid.counts), blocked, grid.stated)
    pairs = with_given(drawn, *(_given_end(grid, base, options, name) for name in NAMES))
    is_assumed = pairs[0].is_assumed and bool(clear_ends(pairs))
    may_be_directed = options.costs or options.one_way
    if is_assumed and may_be_directed and _cost_depends_on_direction(with_rules, pairs[0]):
        pairs, is_assumed = [pairs[0], pairs[0].swapped()], False
    maze, drawn_ends = _with_clear_ends(base, pairs), clear_ends(drawn)

    used = [place.mark for place in (*clear_ends(pairs[:1]).values(), *drawn_ends.values())]
    extra = [mark for mark in candidates if mark not in used]
    notes = _describe(grid, walls, maze, options)
    notes += [f"open at {listing(extra)}"] if extra else []
    notes += ["order of the ends assumed"] if is_assumed else []
    start, goal = drawn_ends.get("start"), drawn_ends.get("goal")
    drawing = grid.drawing and replace(
        grid.drawing,
        floor="".join(floor),
        blocked=maze._wall_bits,
        ends=(start.cells if start else None, goal.cells if goal else None),
        end_marks="".join(place.mark for place in drawn_ends.values()),
        is_framed=grid.is_framed(walls),
    )
    question = _question_for_ends(maze, pairs, list(candidates), options)
    source = replace(maze._source, summary=", ".join(notes), question=question, original=drawing)
    tried, choice = _with_clear_ends(with_rules, pairs), {"wall": wall_option(grid, walls)}
    return Reading(tried, with_source(maze, source), choice, walls, floor, extra)


def describe_walls(names: list[str]) -> str:
    """Name a grid's walls, for the summary of how it was read."""
    return f"walls {' and '.join(names)}" if names else "no walls"


def describe_costs(maze: Maze) -> str:
    """Give the range of a maze's costs or heights, for the summary of how it was read."""
    if maze.costs is None and maze.heights is not None:
        heights = maze.heights[~maze.walls]
        return f"heights {heights.min():g} to {heights.max():g}" if heights.size else "no heights"
    return "costs {:g} to {:g}".format(*maze.cost_range or (1, 1))


def _base_maze(
    grid: Grid, blocked: Mask, marks: dict[str, Cells], options: Options
) -> tuple[Maze, Mask]:
    """Return the maze with no ends but the user's, and its walls, including infinite costs."""
    costs = grid.costs() if options.costs else None
    heights, costs = (costs, None) if options.reads_heights else (None, costs)
    if costs is not None:
        NumberRules(True, options.wall).check_costs(np.asarray(costs), blocked)
    maze = Maze(
        blocked,
        costs=costs,
        heights=heights,
        slope=None if heights is None else options.slope,
        moves=4,
        spacing=(1,) * (blocked.ndim - 2) + (0.5, 0.5) if grid.rooms else 1,
        links=links(grid, options),
        allow=one_way_rule(grid) if options.one_way and arrows_in(grid) else None,
    )
    symbols = Symbols(grid.cells, grid.codes) if grid.drawing or not grid.is_numbers else None
    source = Source(unit="rooms" if grid.rooms else None, marks=marks, symbols=symbols)
    given = {name: getattr(options, name) for name in ("moves", "start", "goal", "world", "lonlat")}
    blocked = maze.walls if options.costs else blocked
    return apply_options(with_source(maze, source), Options(**given)), blocked


def _given_end(grid: Grid, maze: Maze, options: Options, name: str) -> Place | None:
    """Return the place that the user gave as the start or the goal, if any."""
    if (option := getattr(options, name)) is None:
        return None
    cells = np.reshape(getattr(maze, name), (-1, grid.cells.ndim))
    if grid.rooms and len(cells) == 1 and not (cells[0, -2:] % 2).any():
        room, cell = describe(cells[0, -2:]), describe(grid.cells_at(cells[0, -2:]))
        raise MazeError(f"cell {room} is a post between walls. Room {room} is cell {cell}.")
    return Place(cells, "".join(marks_of(option)))


def _with_clear_ends(maze: Maze, pairs: list[Ends]) -> Maze:
    """Return the maze with those ends on which all the pairs agree."""
    ends: dict[str, Any] = {name: each.cells.squeeze() for name, each in clear_ends(pairs).items()}
    return maze.replace(**ends)


def _cost_depends_on_direction(maze: Maze, ends: Ends) -> bool:
    """Return whether the route from the goal to the start has a different cost."""
    start, goal = ends.start.cells, ends.goal.cells
    return not math.isclose(solve(maze, start, goal).cost, solve(maze, goal, start).cost)


def _question_for_ends(
    maze: Maze, pairs: list[Ends], marks: list[str], options: Options
) -> MazeError | None:
    """Return the question that offers the likely ends, or None if both are clear."""
    clear = clear_ends(pairs)
    if not (missing := [name for name in NAMES if name not in clear]):
        return None
    if options.floors and not _needs_all_floors(maze):
        # A guessed start in one maze and goal in another would invent a route between them.
        pairs = [pair for pair in pairs if not (pair.start.is_guess or pair.goal.is_guess)]
    offers = [{name: getattr(pair, name).name for name in missing} for pair in pairs]
    others = [mark for mark in marks if all(mark != place.mark for place in clear.values())]
    question = ask_for_ends(maze, options, offers, others)
    question.axes = len(maze.shape)
    return question


def _needs_all_floors(maze: Maze) -> bool:
    """Return whether the maze can be crossed as a whole, though some floor alone cannot be."""
    return _can_cross(maze) and not all(_can_cross(Maze(walls)) for walls in maze.walls)


def _can_cross(maze: Maze) -> bool:
    """Return whether a route joins the first open cell to the last."""
    start, goal, _ = guess_corners(maze.walls)
    return solve(maze, start.cells, goal.cells, shortest=False).found


def _describe(grid: Grid, walls: list[str], maze: Maze, options: Options) -> list[str]:
    """List the parts of the summary: how the cells were read, and which options matched nothing."""
    plain = [symbol for symbol in walls if not is_box_drawing(symbol)]
    names = ["box drawing"] if plain != walls else []
    notes = [describe_walls([*names, listing(plain, grid.is_numbers)] if plain else names)]
    if grid.rooms:
        notes = ["{} of {} x {} rooms".format(grid.rooms, *(side // 2 for side in maze.shape[-2:]))]
    elif options.costs and not np.array_equal(maze.walls, grid.walls(walls)):
        notes = [*(notes if walls else []), "walls where the cost is not finite"]
    if options.costs or grid.is_numbers:
        notes.insert(0, describe_costs(maze) if options.costs else "numbers")
    named = [*named_in(options.wall, grid), *named_in(options.open, grid)]
    if absent := [each for each in named if each not in grid.counts and not grid.rooms]:
        notes.append(f"{listing(absent, grid.is_numbers)} not found")
    if options.one_way:
        arrows = listing(arrows_in(grid))
        notes.append(f"one-way at {arrows}" if arrows else "arrows not found")
    return notes
