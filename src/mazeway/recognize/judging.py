"""From a grid of symbols to a maze, or to the question that settles it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Maze, with_source
from mazeway.recognize.asking import interleave, join_questions
from mazeway.recognize.building import GridReading, build
from mazeway.recognize.customs import EMPTY_TILE, FLOOR, UNKNOWN, weight
from mazeway.recognize.grid import Grid, spelling
from mazeway.recognize.prices import price_numbers, unlisted
from mazeway.recognize.readings import PLAUSIBLE, Signs, leaders
from mazeway.recognize.spares import check_codes, may_be_costs, other_meanings
from mazeway.recognize.symbols import is_number, listing
from mazeway.recognize.walls import has_walls, heaviest, named_in, possible_walls, spoken_for
from mazeway.search.api import solve

WINDOW = 100
"""A floor's pieces are judged in a square of this side."""


def read_grid(grid: Grid, options: Options) -> Maze:
    """Decide which symbols are the walls and which the ends."""
    if options.prices is not None:
        return _priced(grid, options.prices, options)
    if has_walls(options) or options.costs:
        return build(grid, possible_walls(grid, options)[0], options).answer
    check_codes(grid)
    readings = _readings(grid, options)
    best, *rivals = found = _leaders(*readings)
    meanings = interleave([other_meanings(grid, each, options) for each in found])
    # A reading that is too unlikely to prompt a question is still offered when one is asked.
    offered = list(dict.fromkeys([*found, *readings]))
    offers = [each.options for each in offered] + meanings
    if may_be_costs(grid, best, is_in_doubt=bool(meanings)):
        offers = [{"costs": True}, *offers]
        raise MazeError("the numbers may be prices or codes.", "Say {}.", offers)
    if meanings and not rivals:
        problem = f"{listing(best.spare)} may be floor, or something else."
        raise MazeError(problem, "Say {}.", offers)
    if rivals and (meanings or not best.question or not _can_wait(best, rivals)):
        walls = dict.fromkeys(symbol for each in found for symbol in each.walls)
        raise MazeError(f"{listing(walls)} may be wall or floor.", "Say {}.", offers)
    if not best.question or len(offered) == 1:
        return best.answer
    question = MazeError(best.question.problem, "Say {}.", offers)
    question = join_questions(question, [(each.options, each.question) for each in offered])
    return with_source(best.answer, replace(best.answer.source, question=question))


def _readings(grid: Grid, options: Options) -> list[GridReading]:
    """Read the grid with the usual walls, and with each other set that is in the running."""
    choices = possible_walls(grid, options)
    tiles = _as_tile_map(grid, options)
    if len(choices) == 1 and not tiles:
        return [build(grid, choices[0], options)]
    looks = [_looks(grid, walls) for walls in choices]
    readings = [
        replace(build(grid, walls, options), signs=signs)
        for walls, signs in zip(choices, looks, strict=True)
        if looks[0].score - signs.score < PLAUSIBLE
    ]
    if tiles:
        readings[1:] = [tiles, *(each for each in readings[1:] if each.walls != tiles.walls)]
    return readings


def _as_tile_map(grid: Grid, options: Options) -> GridReading | None:
    """Read a grid of numbers with -1 as a map editor means it: -1 is empty, and tiles are walls."""
    if not grid.is_numbers or EMPTY_TILE not in grid.counts or len(grid.counts) == 1:
        return None
    choice = {"open": EMPTY_TILE}
    options = replace(options, open=EMPTY_TILE)
    walls = possible_walls(grid, options)[0]
    signs = replace(_looks(grid, walls), custom=UNKNOWN)
    return replace(build(grid, walls, options), options=choice, signs=signs)


def _looks(grid: Grid, walls: list[str]) -> Signs:
    """Measure the signs that need no ends. An outer wall has no gap in a corner."""
    corners = grid.part((..., [0, 0, -1, -1], [0, -1, 0, -1]))
    frame = grid.is_framed(walls) and corners.walls(walls).all()
    window = grid.part((0,) * (grid.cells.ndim - 2) + (slice(WINDOW),) * 2).walls(walls)
    # Pieces that the window cuts may meet beyond it.
    window = np.pad(window, [(0, int(side > WINDOW)) for side in grid.cells.shape[-2:]])
    pieces = np.bincount(Maze(window).regions()[~window], minlength=1)
    connected = np.sort(pieces)[-2:].sum() / max(1, pieces.sum())  # ends that are apart make two
    return Signs(heaviest(walls), float(frame), round(2 * connected) / 2)  # all, half or none


def _leaders(usual: GridReading, *others: GridReading) -> list[GridReading]:
    """Return the best reading and its rivals. An unusual one whose ends are apart is no rival."""
    rivals = [each for each in others if each.joins_ends is not False]
    if not rivals:
        return [usual]
    found = leaders([usual, *rivals])
    if not usual.joins_ends:  # no route confirms it, so as much floor in one piece makes a rival
        found += [each for each in rivals if each.signs.connected >= usual.signs.connected]
    # What is more usual is never beaten unasked.
    return list(dict.fromkeys([usual, *found] if _is_most_usual(usual, rivals) else found))


def _is_most_usual(reading: GridReading, others: list[GridReading]) -> bool:
    own = reading.signs.custom, reading.signs.frame
    return all(own > (each.signs.custom, each.signs.frame) for each in others)


def _can_wait(best: GridReading, rivals: list[GridReading]) -> bool:
    """Say whether the usual walls may stand until ends are given, which `solve` cannot check.

    A cell is floor in only one of two opposite readings, so at worst those ends are blocked. Only
    marks are open in both, and so they must not be apart.
    """
    marks = [tuple(cells[0]) for cells in best.maze.source.marks.values()]
    are_joined = all(solve(best.maze, marks[0], mark, shortest=False) for mark in marks[1:])
    return are_joined and _is_most_usual(best, rivals)


def _priced(grid: Grid, prices: Mapping[str, float], options: Options) -> Maze:
    """Walls are what they would be among costs. Floor and marks cost 1 unless they are listed."""
    prices = {spelling(name) if name[1:] else name: cost for name, cost in prices.items()}
    options = replace(options, prices=prices, costs=options.open is None)
    is_told = options.wall is not None
    walls = [each for each in possible_walls(grid, options)[0] if is_told or each not in prices]
    if grid.prices is not None:
        costs = price_numbers(grid.cells, grid.walls(walls), prices)
    else:
        known = {*prices, *walls, *spoken_for(grid, options), *named_in(options.open, grid)}
        if others := [
            each if is_number(each) else repr(each)
            for each, count in grid.counts.items()
            if each not in known
            and ((grid.is_numbers and is_number(each)) or (count > 1 and weight(each) != FLOOR))
        ]:
            raise unlisted(others)
        costs = np.ones(grid.cells.shape)
        for symbol, price in prices.items():
            costs[grid.where([symbol])] = price
    options = replace(options, costs=True, wall=options.wall or "none")
    return build(replace(grid, prices=costs), walls, options).answer
