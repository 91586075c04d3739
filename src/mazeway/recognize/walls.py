"""Which symbols of a grid may be its walls, and which its floor."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import End, Options, locate, marks_of
from mazeway.model import Mask, MazeSpec, as_cells
from mazeway.recognize.conventions import (
    EMPTY_TILE,
    END_MARKS,
    OFTEN_WALL,
    SURELY_WALL,
    UNKNOWN,
    is_sure_floor,
    is_sure_wall,
    line_symbols,
    usual_pairs,
    wall_likelihood,
)
from mazeway.recognize.grid import Grid, normalize_symbol
from mazeway.recognize.number_rules import names_of, no_such_wall, wall_values
from mazeway.recognize.passages import passage_marks
from mazeway.recognize.symbols import is_number, listing
from mazeway.show.text import ROUTE

MAX_CANDIDATES = 6
"""Only this many of a grid's commonest symbols are considered as its walls."""


def possible_walls(grid: Grid, options: Options) -> list[list[str]]:
    """List the sets of symbols that may be the walls, the most usual first."""
    if has_walls(options):
        return [_given_walls(grid, options)]
    taken = reserved_symbols(grid, options)
    counts = {symbol: count for symbol, count in grid.counts.items() if symbol not in taken}
    if options.costs:
        return [[each for each in counts if is_sure_wall(each) or each in ("X", "x")]]
    kinds = _wall_candidates(grid, counts)
    floors = [symbol for symbol in counts if is_sure_floor(symbol) and symbol != ROUTE]
    if not kinds or (len(kinds) == 1 and not floors and max_wall_likelihood(kinds[0]) <= UNKNOWN):
        # The maze may have no walls. If its floor is blank, the dots may be the walls.
        return [[], *([each] for each in floors if each != " " and " " in floors)]
    frames = [kind for kind in kinds if kinds[1:] and grid.is_framed(kind)]
    usual = max(kinds, key=lambda kind: (max_wall_likelihood(kind), kind in frames))
    swapped = [] if floors else floor_of(grid, usual, options)
    return [usual, *(kind for kind in kinds if kind != usual and kind in (swapped, *frames))]


def likely_walls(grid: Grid, options: Options) -> list[str]:
    """Return the most usual walls, or none if an option is invalid. That is reported later."""
    try:
        return possible_walls(grid, options)[0]
    except MazeError:
        return []


def floor_of(grid: Grid, walls: Collection[str], options: Options) -> list[str]:
    """Return the symbols of the plain floor. Those that are neither wall nor floor are marks."""
    taken = {*walls, *reserved_symbols(grid, options)}
    rest = [symbol for symbol in grid.counts if symbol not in taken]
    floor = [each for each in rest if is_sure_floor(each) or (options.costs and is_number(each))]
    floor += [each for each in rest if each in (options.prices or ()) and each not in floor]
    if set(floor) - {ROUTE}:
        return floor
    others = [each for each in rest if grid.counts[each] > 1 or wall_likelihood(each) < UNKNOWN]
    return floor + [each for each in others if each != ROUTE][:1]  # the commonest


def has_walls(options: Options) -> bool:
    """Return whether the user has given the walls."""
    return options.wall is not None or options.open is not None


def has_blank_walls(options: Options) -> bool:
    """Return whether the user has made blanks the walls."""
    return " " in (options.wall or "").split("\n")


def has_walls_and_ends(options: Options) -> bool:
    """Return whether the user has given the walls and both ends, so that nothing is guessed."""
    return has_walls(options) and options.start is not None and options.goal is not None


def max_wall_likelihood(symbols: Collection[str]) -> float:
    """Return the highest `wall_likelihood` among these symbols."""
    return max(map(wall_likelihood, symbols), default=UNKNOWN)


def reserved_symbols(grid: Grid, options: Options) -> set[str]:
    """Return the symbols that cannot be walls: ends, links, arrows and a saved route."""
    named = named_ends(options)
    named += [each.swapcase() for each in named if each not in grid.counts]
    plain = [each for each in grid.counts if each == "1" or (options.costs and is_number(each))]
    pairs = usual_pairs({each: count for each, count in grid.counts.items() if each not in plain})
    route = [] if options.costs else grid.route
    return {*named, *(pairs[0] if pairs else ()), *passage_marks(grid, options), *route}


def named_ends(options: Options) -> list[str]:
    """Return the marks that the user gave as ends."""
    return [*marks_of(options.start), *marks_of(options.goal)]


def given_cells(grid: Grid, ends: Iterable[End | None]) -> Mask:
    """Return a mask of the ends that are given as cells.

    Invalid ones are left for `read` to report.
    """
    found = np.zeros(grid.cells.shape, bool)
    for end in ends:
        with suppress(MazeError):
            if end is not None:
                cells = locate(MazeSpec(found.shape, moves=4), "end", end)
                found[tuple(as_cells("end", cells, found.shape).T)] = True
    return found


def named_in(text: str | None, grid: Grid | None = None) -> list[str]:
    """Return the symbols that `wall` or `open` names, whether or not the grid holds them."""
    if text is None or text.lower() == "none":
        return []
    present = grid.counts if grid else {}
    words = [word for word in text.replace(",", " ").split() if word[1:] and word in present]
    for word in sorted(words, key=len, reverse=True):
        text = re.sub(f",?{re.escape(word)},?", "\n", text)
    if grid is None or grid.is_numbers or any(symbol[1:] for symbol in present):
        numbers, symbols = wall_values(text)
        return [*words, *(normalize_symbol(str(n)) for n in numbers), *filter("\n".__ne__, symbols)]
    return [char for char in dict.fromkeys(text) if char in present or char not in ", \n"]


def wall_option(grid: Grid, symbols: Sequence[str]) -> str:
    """Return the value of the `wall` option that names these symbols."""
    are_characters = not grid.is_numbers and not any(symbol[1:] for symbol in grid.counts)
    names = ["|" if grid.rooms and symbol == "#" else symbol for symbol in symbols]
    return ("" if are_characters else ",").join(names) or "none"


def _wall_candidates(grid: Grid, counts: dict[str, int]) -> list[list[str]]:
    """Group the symbols that could be walls. A symbol that appears once is more likely a mark."""
    repeated = [each for each, count in counts.items() if count > 1 and not is_sure_floor(each)]
    repeated = [each for each in repeated if each not in END_MARKS or grid.is_framed([each])]
    lines, solid = line_symbols(counts), list(filter(is_sure_wall, counts))
    if max_wall_likelihood([each for each in repeated if each not in lines]) == OFTEN_WALL:
        solid = []  # a lone # among other walls
    if not solid and len(repeated) + any(is_sure_floor(each) for each in counts) <= 1:
        # In a tiny maze, a wall may appear only once.
        has_ends = bool(usual_pairs(grid.counts))
        usual = [each for each in counts if wall_likelihood(each) == OFTEN_WALL]
        repeated += [each for each in usual if each == "1" or has_ends]
    if lines and grid.is_framed(lines):
        solid, lines = lines + solid, []
    others = [[each] for each in dict.fromkeys(repeated) if each not in solid + lines]
    return [kind for kind in (solid, lines, *others[:MAX_CANDIDATES]) if kind]


def _given_walls(grid: Grid, options: Options) -> list[str]:
    """Return the symbols that the `wall` or `open` option makes walls."""
    walls, floor = (named_in(text, grid) for text in (options.wall, options.open))
    if both := [symbol for symbol in walls if symbol in floor]:
        problem = f"{listing(both)} cannot be both wall and open."
        raise MazeError(problem, "Change {wall} or {open}.")
    if options.wall is not None:
        found = [each for each in grid.counts if each in walls or (grid.rooms and each == "#")]
        if walls and not found and not grid.is_numbers:
            problem = f"is {options.wall!r}, but this maze is drawn with {listing(grid.counts)}."
            raise MazeError(problem, subject="wall")
        if walls and not found and {"0", "1"} <= grid.counts.keys() and not options.costs:
            raise no_such_wall(names_of(*wall_values(options.wall)))
        return found
    if options.costs or not grid.has_symbol_for_every_cell:
        raise MazeError("does not apply to costs.", "Name the walls with {wall}.", subject="open")
    if not set(floor) & grid.counts.keys():
        problem = f"is {options.open!r}, but this maze is drawn with {listing(grid.counts)}."
        raise MazeError(problem, subject="open")
    taken = reserved_symbols(grid, options)
    if has_walls_and_ends(options) or EMPTY_TILE in floor:  # 2 and 3 are then tiles, and not ends
        named = {*named_ends(options), *passage_marks(grid, options)}
        taken = {each for each in taken if each in named or not is_number(each)}
    rest = [symbol for symbol in grid.counts if symbol not in (*floor, *taken, ROUTE)]
    # A symbol that appears once stays open if it is a given end, or if there are only two such.
    lone = [each for each in rest if grid.counts[each] == 1 and wall_likelihood(each) < SURELY_WALL]
    pair = [each for each in lone if wall_likelihood(each) < OFTEN_WALL] if len(lone) > 2 else lone
    if len(pair) > 2 or usual_pairs(grid.counts) or has_walls_and_ends(options):
        pair = []
    given = grid.part((given_cells(grid, (options.start, options.goal)),))
    ends = [each for each in lone if each in pair or given.where([each]).any()]
    return [symbol for symbol in rest if symbol not in ends]
