"""What people usually mean by a symbol. For any other symbol, the grid's structure decides."""

from collections.abc import Collection, Mapping

from mazeway.show.text import ROUTE

SURELY_FLOOR, OFTEN_FLOOR, UNKNOWN, OFTEN_WALL, SURELY_WALL = 0, 0.25, 0.5, 0.75, 1
"""How likely a symbol is to be a wall, by convention."""

FLOOR_SYMBOLS = f" .·\u3000{ROUTE}"
_WALL_LIKELIHOODS = {
    **dict.fromkeys(FLOOR_SYMBOLS, SURELY_FLOOR),
    **dict.fromkeys("_-0o⬜□░", OFTEN_FLOOR),
    **dict.fromkeys([*"1%xw*@+|=~^[]▒", "-1", "inf"], OFTEN_WALL),
    **dict.fromkeys("#█■⬛▓🧱", SURELY_WALL),
}
_WORDS = {
    "#": "wall obstacle block blocked",
    ".": "floor empty path open free space passage walkable",
    "s": "start begin entrance entry source",
    "g": "goal end exit finish target destination",
}
_MEANINGS = {word: symbol for symbol, words in _WORDS.items() for word in words.split()}

EMPTY_TILE = "-1"
"""What map editors such as Tiled export for a cell with no tile."""

STARTS, GOALS = "sp@", "ge"
"""Marks that are taken for the start and the goal whatever else the maze holds, in either case."""

START, EITHER, GOAL = -1, 0, 1
"""Which end a mark usually is. The values put a start before a goal."""

_END_ROLES = dict.fromkeys(f"{STARTS}2", START) | dict.fromkeys(f"{GOALS}3", GOAL)

END_MARKS = "S", "G", "E"
"""Marks that can be ends even if they appear in many cells."""

USUAL_PAIRS = [start + goal for start in STARTS for goal in f"{GOALS}ftdxz$"]
USUAL_PAIRS += ["ab", "io", "if", "ex", "xy", "23", "12"]
"""Start and goal marks that are often used together. Alone, each may mean something else."""

REPEATED_GOALS = [start + goal for start in STARTS for goal in GOALS] + ["if", "23"]
"""The pairs whose goal may appear in several cells.

In the other pairs it must appear once, since a repeated F may be fire, and a repeated X a wall.
"""

MAX_MARKED_SHARE = 0.25
"""If no usual floor symbol is present, a symbol in more of the cells than this is the floor."""

FEW_MARKS = 4
"""A symbol in this many cells or fewer may be a mark, however small the grid is."""


def meaning(symbol: str) -> str:
    """Return the lower-case character that a symbol stands for: `#` for `wall`, `s` for `S`."""
    return _MEANINGS.get(symbol.lower(), symbol.lower())


def is_cell_word(symbol: str) -> bool:
    """Return whether a symbol is a word for a kind of cell, such as `wall` or `start`."""
    return symbol.lower() in _MEANINGS


def wall_likelihood(symbol: str) -> float:
    """Return how likely a symbol is to be a wall, from `SURELY_FLOOR` to `SURELY_WALL`."""
    if is_box_drawing(symbol):
        return SURELY_WALL
    return _WALL_LIKELIHOODS.get(meaning(symbol), UNKNOWN)


def is_sure_floor(symbol: str) -> bool:
    """Return whether a symbol is floor in any maze that uses it, as a dot or a space is."""
    return wall_likelihood(symbol) == SURELY_FLOOR


def is_sure_wall(symbol: str) -> bool:
    """Return whether a symbol is a wall in any maze that uses it, as `#` is."""
    return wall_likelihood(symbol) == SURELY_WALL


def end_role(mark: str) -> int:
    """Return which end a mark usually is: `START`, `GOAL` or `EITHER`."""
    return _END_ROLES.get(meaning(mark), EITHER)


def is_box_drawing(symbol: str) -> bool:
    """Return whether a symbol is one of Unicode's box drawing set."""
    return "\u2500" <= symbol <= "\u257f"


def line_symbols(symbols: Collection[str]) -> list[str]:
    """Return the symbols that together draw lines. `-` and `_` count only if there is a `|`."""
    present = set(symbols)
    family = "[]" if present >= {"[", "]"} else ""
    if "|" in present and present & {*"-_=+"}:
        family += "|+-=" if present & {*"-="} else "|+_"
    return [symbol for symbol in symbols if symbol in {*family}]


def usual_pairs(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """List the conventional (start, goal) pairs among a grid's symbols, the likeliest first."""
    symbols = {meaning(symbol): symbol for symbol in sorted(counts, reverse=True)}
    has_floor = "0" in counts or any(map(is_sure_floor, counts))
    most = sum(counts.values()) * (1 if has_floor else MAX_MARKED_SHARE)

    def fits(start: str, goal: str) -> bool:
        """Return whether the two marks are rare enough to be the ends."""
        starts, goals = counts[symbols[start]], counts[symbols[goal]]
        if max(starts, goals) > max(FEW_MARKS, most) or ("s" in symbols and start in "p@"):
            return False
        may_start = starts == 1 or (start in "sp" and goal in GOALS)
        return may_start and (goals == 1 or start + goal in REPEATED_GOALS)

    present = [(a, b) for a, b in map(tuple, USUAL_PAIRS) if {a, b} <= symbols.keys()]
    pairs = [(symbols[start], symbols[goal]) for start, goal in present if fits(start, goal)]
    has_bare_floor = " " in counts or {"-", "%"} <= counts.keys()
    if "p" in symbols and "." in counts and has_bare_floor and "s" not in symbols:
        return [(symbols["p"], ".")] if "%" in counts or not pairs else pairs  # Pac-Man's dots
    return pairs
