"""Choosing the walls and the ends of a grid of symbols, or asking the user to choose."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Maze, with_source
from mazeway.recognize.asking import interleave, join_questions
from mazeway.recognize.building import build
from mazeway.recognize.conventions import EMPTY_TILE, UNKNOWN, is_sure_floor
from mazeway.recognize.extra_symbols import check_codes, may_be_costs, other_meanings
from mazeway.recognize.grid import Grid, normalize_symbol
from mazeway.recognize.prices import price_numbers, unlisted
from mazeway.recognize.readings import PLAUSIBLE, Reading, Signs, leaders
from mazeway.recognize.symbols import is_number, listing
from mazeway.recognize.walls import (
    has_walls,
    max_wall_likelihood,
    named_in,
    possible_walls,
    reserved_symbols,
)
from mazeway.search.api import solve

WINDOW = 100
"""For speed, whether the floor is connected is measured only in a square of this side."""


def read_grid(grid: Grid, options: Options) -> Maze:
    """Return the maze that a grid shows, or raise a question if it can be read in several ways.

    If only the ends are unclear, the maze is returned, and holds the question in its `source`.
    """
    if options.prices is not None:
        return _read_with_prices(grid, options.prices, options)
    if has_walls(options) or options.costs:
        return build(grid, possible_walls(grid, options)[0], options).answer
    check_codes(grid)
    readings = _readings(grid, options)
    best, *rivals = found = _leaders(*readings)
    meanings = interleave([other_meanings(grid, each, options) for each in found])
    # A reading that is too unlikely to prompt a question is still offered when one is asked.
    offered = list(dict.fromkeys([*found, *readings]))
    offers = [each.options for each in offered] + meanings
    if may_be_costs(grid, best, is_ambiguous=bool(meanings)):
        offers = [{"costs": True}, *offers]
        raise MazeError("the numbers may be prices or codes.", "Say {}.", offers)
    if meanings and not rivals:
        problem = f"{listing(best.extra_symbols)} may be floor, or something else."
        raise MazeError(problem, "Say {}.", offers)
    if rivals and (meanings or not best.question or not _is_safe_without_ends(best, rivals)):
        walls = dict.fromkeys(symbol for each in found for symbol in each.walls)
        raise MazeError(f"{listing(walls)} may be wall or floor.", "Say {}.", offers)
    if not best.question or len(offered) == 1:
        return best.answer
    question = MazeError(best.question.problem, "Say {}.", offers)
    question = join_questions(question, [(each.options, each.question) for each in offered])
    return with_source(best.answer, replace(best.answer._source, question=question))


def _readings(grid: Grid, options: Options) -> list[Reading]:
    """Build a reading for the usual walls, and then one for each plausible alternative."""
    choices = possible_walls(grid, options)
    tiles = _as_tile_map(grid, options)
    if len(choices) == 1 and not tiles:
        return [build(grid, choices[0], options)]
    all_signs = [_measure_signs(grid, walls) for walls in choices]
    readings = [
        replace(build(grid, walls, options), signs=signs)
        for walls, signs in zip(choices, all_signs, strict=True)
        if all_signs[0].score - signs.score < PLAUSIBLE
    ]
    if tiles:
        readings[1:] = [tiles, *(each for each in readings[1:] if each.walls != tiles.walls)]
    return readings


def _as_tile_map(grid: Grid, options: Options) -> Reading | None:
    """Read a grid of numbers with -1 as a map editor means it: -1 is empty, and tiles are walls."""
    if not grid.is_numbers or EMPTY_TILE not in grid.counts or len(grid.counts) == 1:
        return None
    options = replace(options, open=EMPTY_TILE)
    walls = possible_walls(grid, options)[0]
    signs = _measure_signs(grid, walls)._replace(custom=UNKNOWN)
    return replace(build(grid, walls, options), options={"open": EMPTY_TILE}, signs=signs)


def _measure_signs(grid: Grid, walls: list[str]) -> Signs:
    """Measure the signs for these walls. An outer wall must cover all four corners."""
    corners = grid.part((..., [0, 0, -1, -1], [0, -1, 0, -1]))
    frame = grid.is_framed(walls) and corners.walls(walls).all()
    window = grid.part((0,) * (grid.cells.ndim - 2) + (slice(WINDOW),) * 2).walls(walls)
    # Regions that the window cuts may be connected outside it.
    window = np.pad(window, [(0, int(side > WINDOW)) for side in grid.cells.shape[-2:]])
    pieces = np.bincount(Maze(window).regions()[~window], minlength=1)
    # Count the two largest regions, since a maze with no solution has two.
    connected = np.sort(pieces)[-2:].sum() / max(1, pieces.sum())
    connected = round(2 * connected) / 2  # all, half or none
    return Signs(max_wall_likelihood(walls), float(frame), connected)


def _leaders(usual: Reading, *others: Reading) -> list[Reading]:
    """Return the best reading, followed by the rivals that it does not clearly beat.

    An unusual reading in which no route joins the ends is never a rival.
    """
    rivals = [each for each in others if each.joins_ends is not False]
    if not rivals:
        return [usual]
    found = leaders([usual, *rivals])
    # If no route confirms the usual reading, any whose floor is as well connected is a rival.
    if not usual.joins_ends:
        found += [each for each in rivals if each.signs.connected >= usual.signs.connected]
    # A less conventional reading never wins without a question.
    return list(dict.fromkeys([usual, *found] if _is_most_usual(usual, rivals) else found))


def _is_most_usual(reading: Reading, others: list[Reading]) -> bool:
    """Return whether a reading has the most conventional walls. An outer wall breaks a tie."""
    own = reading.signs.custom, reading.signs.frame
    return all(own > (each.signs.custom, each.signs.frame) for each in others)


def _is_safe_without_ends(best: Reading, rivals: list[Reading]) -> bool:
    """Return whether the usual walls can be taken without asking, for a file with no ends.

    The rivals swap walls and floor. So if the choice is wrong, ends that are given later are
    blocked, and there is no wrong route. Marks are open in every reading, so a route must join them
    all.
    """
    marks = [tuple(cells[0]) for cells in best.maze._source.marks.values()]
    are_joined = all(solve(best.maze, marks[0], mark, shortest=False) for mark in marks[1:])
    return are_joined and _is_most_usual(best, rivals)


def _read_with_prices(grid: Grid, prices: Mapping[str, float], options: Options) -> Maze:
    """Read a grid with a cost for each symbol. Floor and marks cost 1 unless they are listed."""
    prices = {normalize_symbol(name) if name[1:] else name: cost for name, cost in prices.items()}
    options = replace(options, prices=prices, costs=options.open is None)
    walls = possible_walls(grid, options)[0]
    if options.wall is None:
        walls = [each for each in walls if each not in prices]
    if grid.prices is not None:
        costs = price_numbers(grid.cells, grid.walls(walls), prices)
    else:
        known = {*prices, *walls, *reserved_symbols(grid, options), *named_in(options.open, grid)}
        missing = [each for each in grid.counts if each not in known and _needs_price(grid, each)]
        if missing:
            raise unlisted([each if is_number(each) else repr(each) for each in missing])
        costs = np.ones(grid.cells.shape)
        for symbol, price in prices.items():
            costs[grid.where([symbol])] = price
    options = replace(options, costs=True, wall=options.wall or "none")
    return build(replace(grid, prices=costs), walls, options).answer


def _needs_price(grid: Grid, symbol: str) -> bool:
    """Return whether a symbol is a class of ground, and not plain floor or a lone mark."""
    if grid.is_numbers and is_number(symbol):
        return True
    return grid.counts[symbol] > 1 and not is_sure_floor(symbol)
