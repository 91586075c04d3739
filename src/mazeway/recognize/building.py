"""The maze that a grid is, once its walls are chosen."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options, apply_options, marks_of
from mazeway.model import Cells, Mask, Maze, Source, describe, with_source
from mazeway.model.marks import Symbols
from mazeway.recognize.customs import is_box, usual_pairs
from mazeway.recognize.ends import (
    NAMES,
    Ends,
    Spot,
    ask_for_ends,
    clear_ends,
    find_ends,
    guess_corners,
    with_given,
)
from mazeway.recognize.grid import Grid
from mazeway.recognize.number_rules import NumberRules
from mazeway.recognize.passages import arrows_in, links, one_way_rule, passage_marks
from mazeway.recognize.readings import WEIGHTS, Reading, Signs
from mazeway.recognize.symbols import listing
from mazeway.recognize.walls import as_option, floor_of, named_in
from mazeway.search.api import solve


@dataclass(frozen=True, eq=False)
class GridReading(Reading):
    """A reading of a grid. `spare` are the marks that are not ends or passages.

    Its `maze` obeys the user's rules. The `answer` is without them, since `read` adds them.
    """

    answer: Maze
    walls: list[str]
    floor: list[str]
    spare: list[str]

    @property
    def question(self) -> MazeError | None:
        """The question for the ends, if they are unclear."""
        return self.answer.source.question

    @property
    def score(self) -> float:
        """The weighted sum of the signs. Ends count if a route joins them."""
        return self.signs.score + WEIGHTS.ends * bool(self.joins_ends)

    @cached_property
    def length(self) -> float | None:
        """The length of the best route: inf if there is none, None if the ends are unclear."""
        if self.question:
            return None
        route = solve(self.maze)
        return route.length if route else math.inf


def build(grid: Grid, walls: list[str], options: Options) -> GridReading:
    """Make the maze with these walls, and find its ends."""
    floor, passages = floor_of(grid, walls, options), passage_marks(grid, options)
    marks = grid.find([symbol for symbol in grid.counts if symbol not in (*walls, *floor)])
    free = {mark: cells for mark, cells in marks.items() if mark not in passages}
    bare, blocked = _without_ends(grid, grid.walls(walls), marks, options)
    ruled = apply_options(bare, replace(options, start=None, goal=None))
    drawn = find_ends(free, usual_pairs(grid.counts), blocked, grid.stated)
    pairs = with_given(drawn, *(_given(grid, bare, options, name) for name in NAMES))
    is_assumed = pairs[0].is_assumed and bool(clear_ends(pairs))
    if is_assumed and (options.costs or options.one_way) and _has_direction(ruled, pairs[0]):
        pairs, is_assumed = [pairs[0], pairs[0].turned()], False
    maze, shown = _between(bare, pairs), clear_ends(drawn)
    likeliest = clear_ends(pairs[:1])
    used = [spot.mark for spot in (*likeliest.values(), *shown.values())]
    spare = [mark for mark in free if mark not in used]
    notes = _describe(grid, walls, maze, options)
    notes += [f"open at {listing(spare)}"] if spare else []
    notes += ["order of the ends assumed"] if is_assumed else []
    start, goal = shown.get("start"), shown.get("goal")
    drawing = grid.drawing and replace(
        grid.drawing,
        floor="".join(floor),
        blocked=maze.wall_bits,
        ends=(start.cells if start else None, goal.cells if goal else None),
        end_marks="".join(spot.mark for spot in shown.values()),
        is_framed=grid.is_framed(walls),
    )
    question = _question(maze, pairs, list(free), options)
    source = replace(maze.source, summary=", ".join(notes), question=question, original=drawing)
    answer, choice = with_source(maze, source), {"wall": as_option(grid, walls)}
    return GridReading(_between(ruled, pairs), choice, Signs(), answer, walls, floor, spare)


def describe_walls(names: list[str]) -> str:
    """Name a grid's walls, for the line on how it was read."""
    return f"walls {' and '.join(names)}" if names else "no walls"


def describe_costs(maze: Maze) -> str:
    """Give the range of a maze's costs or heights, for the line on how it was read."""
    if maze.costs is None and maze.heights is not None:
        heights = maze.heights[~maze.walls]
        return f"heights {heights.min():g} to {heights.max():g}" if heights.size else "no heights"
    return "costs {:g} to {:g}".format(*maze.cost_range or (1, 1))


def _without_ends(
    grid: Grid, blocked: Mask, marks: dict[str, Cells], options: Options
) -> tuple[Maze, Mask]:
    """Return the maze with only the user's ends, and its walls with those of infinite cost."""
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


def _given(grid: Grid, maze: Maze, options: Options, name: str) -> Spot | None:
    if (option := getattr(options, name)) is None:
        return None
    cells = np.reshape(getattr(maze, name), (-1, grid.cells.ndim))
    if grid.rooms and len(cells) == 1 and not (cells[0, -2:] % 2).any():
        room, cell = describe(cells[0, -2:]), describe(grid.cells_at(cells[0, -2:]))
        raise MazeError(f"cell {room} is a post between walls. Room {room} is cell {cell}.")
    return Spot(cells, "".join(marks_of(option)))


def _between(maze: Maze, pairs: list[Ends]) -> Maze:
    """Give a maze the ends that are clear."""
    return maze.replace(**{name: spot.cells.squeeze() for name, spot in clear_ends(pairs).items()})


def _has_direction(maze: Maze, ends: Ends) -> bool:
    """Say whether the way back costs something else than the way there."""
    start, goal = ends.start.cells, ends.goal.cells
    return not math.isclose(solve(maze, start, goal).cost, solve(maze, goal, start).cost)


def _question(
    maze: Maze, pairs: list[Ends], marks: list[str], options: Options
) -> MazeError | None:
    clear = clear_ends(pairs)
    if not (missing := [name for name in NAMES if name not in clear]):
        return None
    if options.floors and not _needs_all_floors(maze):
        # A guessed start in one maze and goal in another would invent a route between them.
        pairs = [pair for pair in pairs if not (pair.start.is_guess or pair.goal.is_guess)]
    offers = [{name: getattr(pair, name).name for name in missing} for pair in pairs]
    others = [mark for mark in marks if all(mark != spot.mark for spot in clear.values())]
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
    """Say what the cells were taken for, and what the options name in vain."""
    plain = [symbol for symbol in walls if not is_box(symbol)]
    names = ["box drawing"] if plain != walls else []
    notes = [describe_walls([*names, listing(plain, grid.is_numbers)] if plain else names)]
    if grid.rooms:
        notes = ["{} of {} x {} rooms".format(grid.rooms, *(side // 2 for side in maze.shape[-2:]))]
    elif options.costs and not np.array_equal(maze.walls, grid.walls(walls)):
        notes = [*(notes if walls else []), "walls where the cost is not finite"]
    if options.costs or grid.is_numbers:
        notes.insert(0, describe_costs(maze) if options.costs else "numbers")
    told = [*named_in(options.wall, grid), *named_in(options.open, grid)]
    if absent := [each for each in told if each not in grid.counts and not grid.rooms]:
        notes.append(f"{listing(absent, grid.is_numbers)} not found")
    if options.one_way:
        arrows = listing(arrows_in(grid))
        notes.append(f"one-way at {arrows}" if arrows else "arrows not found")
    return notes
