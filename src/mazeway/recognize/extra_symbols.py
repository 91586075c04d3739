"""What the extra symbols of a grid may mean: those that are not its walls, floor or ends.

By default an extra symbol is an item on the floor, such as a coin. It could also be a wall, a
portal, an arrow or a cost. Each of these is tried, and the user is asked if it changes the route.
"""

import math
from contextlib import suppress
from dataclasses import replace

from mazeway.errors import Choice, MazeError
from mazeway.files import Options
from mazeway.recognize.building import build
from mazeway.recognize.conventions import (
    EMPTY_TILE,
    UNKNOWN,
    is_sure_floor,
    line_symbols,
    wall_likelihood,
)
from mazeway.recognize.grid import Grid
from mazeway.recognize.passages import arrows_in
from mazeway.recognize.readings import MAX_OFFERED, Reading
from mazeway.recognize.symbols import is_number
from mazeway.recognize.walls import max_wall_likelihood, possible_walls, wall_option

CODES = "0", "1", "-1"
"""The usual numbers for floor and wall."""

MAX_CODES = 20
"""With more distinct numbers than this, there are too many possible readings to offer."""

ITEMS = "*+@"
"""Symbols that are often the walls of a maze, but in a maze with other walls are often treasure."""

PORTALS = "T0123456789"
"""Two cells with one of these marks are often a portal."""


def other_meanings(grid: Grid, reading: Reading, options: Options) -> list[Choice]:
    """List the options for other meanings of the extra symbols that would change the route.

    If the ends are unknown, no route can be tried, so all the meanings are listed.
    """
    ambiguous, walls = _ambiguous_symbols(grid, reading), reading.walls
    second_walls = [each for each in ambiguous if _may_be_second_wall(grid, each, walls)]
    # If there may be two kinds of wall, the symbol that was taken for the floor may be one of them.
    floor = [each for each in reading.floor if second_walls and not is_sure_floor(each)]
    groups = [second_walls or ambiguous, *([each] for each in floor + ambiguous[:MAX_OFFERED])]
    more_walls = [{"wall": wall_option(grid, walls + each)} for each in groups if each]
    rules = [reading.options | rule for rule in _rule_choices(grid, reading, ambiguous)]
    if reading.question or second_walls or not (rules or more_walls):
        return rules + more_walls
    same = {reading.length, None}
    # A symbol that would block every route is not a wall, unless the maze has no other walls.
    harmless = same | {math.inf} if walls else same
    # A length is None if the ends became unclear. That is harmless only for a symbol in two cells,
    # which may be the gaps in the outer wall.
    if any(grid.counts[each] > 2 for each in ambiguous):
        harmless = harmless - {None}
    rules = [each for each in rules if _route_length(grid, each, options) not in same]
    more_walls = [each for each in more_walls if _route_length(grid, each, options) not in harmless]
    return rules + more_walls


def check_codes(grid: Grid) -> None:
    """Raise a question if a grid's numbers are fractions, or too varied to be codes."""
    numbers = [each for each in grid.counts if is_number(each)]
    are_whole = all(each.lstrip("-").isdigit() for each in numbers)
    are_codes = are_whole and len(numbers) <= MAX_CODES and grid.has_symbol_for_every_cell
    if are_codes or not grid.is_numbers:
        return
    problem = "the numbers look like prices."
    if are_whole and EMPTY_TILE in numbers:
        advice = "Say {}. For other codes, name the walls with {wall}."
        raise MazeError(problem, advice, [{"open": EMPTY_TILE}, {"costs": True}])
    advice = "For prices, say {}. For codes, name the walls with {wall}."
    raise MazeError(problem, advice, {"costs": True})


def may_be_costs(grid: Grid, reading: Reading, is_ambiguous: bool) -> bool:
    """Return whether a grid's numbers could as well be costs as codes for walls and floor."""
    if not grid.is_numbers or not all(map(is_number, reading.walls)):
        return False
    ends = reading.maze._source.marks.keys() - reading.extra_symbols
    counts = {each: count for each, count in grid.counts.items() if is_number(each)}
    if is_ambiguous and counts.keys() & reading.extra_symbols:
        return True
    usual = sum(counts.pop(each, 0) for each in (*CODES, *grid.route))
    others = sum(count for each, count in counts.items() if count > 1 or each not in ends)
    if not others or (ends and grid.is_framed(reading.walls)):
        return False
    return usual <= others or "0" not in grid.counts or not {*reading.walls} <= {*CODES}


def _ambiguous_symbols(grid: Grid, reading: Reading) -> list[str]:
    """Return the extra symbols that may not be floor. A lone one must look like a wall."""
    if "." in reading.maze._source.marks:
        return []  # in Pac-Man, the ghosts and capsules are on the floor
    extra_symbols = [each for each in reading.extra_symbols if each not in grid.route]
    lone_walls = [s for s in extra_symbols if _looks_like_wall(s) and not is_number(s)]
    return [s for s in extra_symbols if grid.counts[s] > 1 or s in lone_walls or not reading.walls]


def _looks_like_wall(symbol: str) -> bool:
    return wall_likelihood(symbol) > UNKNOWN and symbol not in ITEMS


def _may_be_second_wall(grid: Grid, symbol: str, walls: list[str]) -> bool:
    """Return whether a symbol is so like a wall, or so common, that the user is always asked."""
    counts = grid.counts
    is_digit = symbol == "1" and "0" not in counts  # a cost or a portal, and not a wall
    is_wall_like = _looks_like_wall(symbol) and not is_digit
    are_sure = max_wall_likelihood(walls) > UNKNOWN or grid.is_framed(walls)
    is_item = are_sure and counts[symbol] < sum(counts[wall] for wall in walls)
    return counts[symbol] > 1 and (is_wall_like or symbol in line_symbols(counts) or not is_item)


def _rule_choices(grid: Grid, reading: Reading, ambiguous: list[str]) -> list[Choice]:
    """List the options for portals, one-way cells or costs that the symbols suggest."""
    pairs = [each for each in ambiguous if grid.counts[each] == 2]
    arrows = [each for each in arrows_in(grid) if each in reading.extra_symbols]
    rules: list[Choice] = []
    if pairs and (pairs[1:] or pairs[0] in PORTALS or reading.length == math.inf):
        rules.append({"link": ",".join(pairs)})
    if arrows not in ([], ["v"], ["^"]):  # alone, these are as often a letter or a hill
        rules.append({"one_way": True})
    if any(map(is_number, ambiguous)) and not all(map(is_number, reading.walls)):
        rules.append({"costs": True})
    return rules


def _route_length(grid: Grid, choice: Choice, options: Options) -> float | None:
    """Return the length of the route under a choice of options, or None if it cannot be tried."""
    chosen = replace(options, **choice)
    with suppress(MazeError):
        return build(grid, possible_walls(grid, chosen)[0], chosen).length
    return None
