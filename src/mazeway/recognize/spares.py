"""What a symbol that is neither wall, floor nor end may mean.

It is taken for a thing that lies on the floor, such as a coin. Each other meaning is tried, and
is asked about only if it would change the route.
"""

import math
from contextlib import suppress
from dataclasses import replace

from mazeway.errors import Choice, MazeError
from mazeway.files import Options
from mazeway.recognize.building import GridReading, build
from mazeway.recognize.customs import EMPTY_TILE, FLOOR, UNKNOWN, strokes, weight
from mazeway.recognize.grid import Grid
from mazeway.recognize.passages import arrows_in
from mazeway.recognize.readings import MOST_OFFERED
from mazeway.recognize.symbols import is_number
from mazeway.recognize.walls import as_option, heaviest, possible_walls

CODES = "0", "1", "-1"
"""The usual numbers for floor and wall."""

MOST_CODES = 20
"""A grid with more different numbers leaves too many readings to offer."""

THINGS = "*+@"
"""Walls by custom where nothing else is; among other walls, as often treasure."""

PORTALS = "T0123456789"
"""Two cells with one of these marks are often a portal."""


def other_meanings(grid: Grid, reading: GridReading, options: Options) -> list[Choice]:
    """Offer each other meaning of the spare symbols that changes the route, or cannot be tried."""
    doubtful, walls = _doubtful(grid, reading), reading.walls
    terrain = [each for each in doubtful if _is_terrain(grid, each, walls)]
    # Beside a second kind of terrain, what passed for the floor may be wall too.
    floor = [each for each in reading.floor if terrain and weight(each) != FLOOR]
    groups = [terrain or doubtful, *([each] for each in floor + doubtful[:MOST_OFFERED])]
    more_walls = [{"wall": as_option(grid, walls + each)} for each in groups if each]
    rules = [reading.options | rule for rule in _rules(grid, reading, doubtful)]
    if reading.question or terrain or not (rules or more_walls):
        return rules + more_walls
    same = {reading.length, None}
    # What every route must cross is no wall, unless the maze has no other.
    harmless = same | {math.inf} if walls else same
    if any(grid.counts[each] > 2 for each in doubtful):  # only a pair may stand for two doors
        harmless = harmless - {None}
    rules = [each for each in rules if _length(grid, each, options) not in same]
    return rules + [each for each in more_walls if _length(grid, each, options) not in harmless]


def check_codes(grid: Grid) -> None:
    """Refuse numbers that are fractions, or too various to be codes."""
    numbers = [each for each in grid.counts if is_number(each)]
    are_whole = all(each.lstrip("-").isdigit() for each in numbers)
    if grid.is_numbers and not (are_whole and len(numbers) <= MOST_CODES and grid.is_counted):
        choices: list[Choice] = [{"costs": True}]
        if are_whole and EMPTY_TILE in numbers:
            choices.insert(0, {"open": EMPTY_TILE})
        advice = "Say {}. For other codes, name the walls with {wall}."
        if len(choices) == 1:
            advice = "For prices, say {}. For codes, name the walls with {wall}."
        raise MazeError("the numbers look like prices.", advice, choices)


def may_be_costs(grid: Grid, reading: GridReading, is_in_doubt: bool) -> bool:
    """Say whether a grid has too many numbers beside the usual floor and wall to be sure codes."""
    if not grid.is_numbers or not all(map(is_number, reading.walls)):
        return False
    ends = reading.maze.source.marks.keys() - reading.spare
    counts = {each: count for each, count in grid.counts.items() if is_number(each)}
    if is_in_doubt and counts.keys() & reading.spare:
        return True
    usual = sum(counts.pop(each, 0) for each in (*CODES, *grid.route))
    others = sum(count for each, count in counts.items() if count > 1 or each not in ends)
    if not others or (ends and grid.is_framed(reading.walls)):
        return False
    return usual <= others or "0" not in grid.counts or not {*reading.walls} <= {*CODES}


def _doubtful(grid: Grid, reading: GridReading) -> list[str]:
    """Return the spare symbols that may not be floor. A lone one must look like a wall."""
    if "." in reading.maze.source.marks:
        return []  # beside Pac-Man's dots, ghosts and capsules stand on floor
    spare = [each for each in reading.spare if each not in grid.route]
    lone_walls = [s for s in spare if _looks_like_wall(s) and not is_number(s)]
    return [s for s in spare if grid.counts[s] > 1 or s in lone_walls or not reading.walls]


def _looks_like_wall(symbol: str) -> bool:
    return weight(symbol) > UNKNOWN and symbol not in THINGS


def _is_terrain(grid: Grid, symbol: str, walls: list[str]) -> bool:
    """Tell what may be a second kind of wall, whatever the route, from things on the floor."""
    counts = grid.counts
    is_digit = symbol == "1" and "0" not in counts  # one of several costs or portals
    is_heavy = _looks_like_wall(symbol) and not is_digit
    are_sure = heaviest(walls) > UNKNOWN or grid.is_framed(walls)
    is_thing = are_sure and counts[symbol] < sum(counts[wall] for wall in walls)
    return counts[symbol] > 1 and (is_heavy or symbol in strokes(counts) or not is_thing)


def _rules(grid: Grid, reading: GridReading, doubtful: list[str]) -> list[Choice]:
    """Offer portals, one-way cells or prices, where spare symbols look so."""
    twins = [each for each in doubtful if grid.counts[each] == 2]
    arrows = [each for each in arrows_in(grid) if each in reading.spare]
    rules: list[Choice] = []
    if twins and (twins[1:] or twins[0] in PORTALS or reading.length == math.inf):
        rules.append({"link": ",".join(twins)})
    if arrows not in ([], ["v"], ["^"]):  # alone, these are as often a letter or a hill
        rules.append({"one_way": True})
    if any(map(is_number, doubtful)) and not all(map(is_number, reading.walls)):
        rules.append({"costs": True})
    return rules


def _length(grid: Grid, choice: Choice, options: Options) -> float | None:
    told = replace(options, **choice)
    with suppress(MazeError):
        return build(grid, possible_walls(grid, told)[0], told).length
    return None
