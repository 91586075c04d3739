"""What people usually mean by a symbol. Where custom is silent, the grid's structure decides."""

from collections.abc import Collection, Mapping

from mazeway.show.text import ROUTE

FLOOR, LIGHT, UNKNOWN, HEAVY, SOLID = 0, 0.25, 0.5, 0.75, 1
"""How sure custom is that a symbol is a wall."""

FLOORS = f" .·\u3000{ROUTE}"
_WEIGHTS = {
    **dict.fromkeys(FLOORS, FLOOR),
    **dict.fromkeys("_-0o⬜□░", LIGHT),
    **dict.fromkeys([*"1%xw*@+|=~^[]▒", "-1", "inf"], HEAVY),
    **dict.fromkeys("#█■⬛▓🧱", SOLID),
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
"""Marks that are the ends whatever else the maze holds, in either case."""

START, EITHER, GOAL = -1, 0, 1
"""Which end custom takes a mark for."""

_ROLES = dict.fromkeys(f"{STARTS}2", START) | dict.fromkeys(f"{GOALS}3", GOAL)

END_MARKS = "S", "G", "E"
"""These are ends however often they stand."""

PAIRS = [start + goal for start in STARTS for goal in f"{GOALS}ftdxz$"]
PAIRS += ["ab", "io", "if", "ex", "xy", "23", "12"]
"""A start and a goal that often go together, though each may mean something else."""

REPEATED_GOALS = [start + goal for start in STARTS for goal in GOALS] + ["if", "23"]
"""In other pairs, the second symbol is a goal only if it stands once: F is also fire, X a wall."""

MOST_MARKED = 0.25
"""Without a visible floor, a symbol on more of the cells than this share is the floor."""

FEW_MARKS = 4
"""So few cells may be marks, however small the grid."""


def meaning(symbol: str) -> str:
    """Return the character, in lower case, that a symbol or a word stands for."""
    return _MEANINGS.get(symbol.lower(), symbol.lower())


def is_word(symbol: str) -> bool:
    """Say whether a symbol is a word for a kind of cell."""
    return symbol.lower() in _MEANINGS


def weight(symbol: str) -> float:
    """Say how sure custom is that a symbol is a wall."""
    return SOLID if is_box(symbol) else _WEIGHTS.get(meaning(symbol), UNKNOWN)


def role(mark: str) -> int:
    """Say which end custom takes a mark for."""
    return _ROLES.get(meaning(mark), EITHER)


def is_box(symbol: str) -> bool:
    """Say whether a symbol is one of Unicode's box drawing set."""
    return "\u2500" <= symbol <= "\u257f"


def strokes(symbols: Collection[str]) -> list[str]:
    """Return the symbols that draw lines together. `-` or `_` is one only beside `|`."""
    present = set(symbols)
    family = "[]" if present >= {"[", "]"} else ""
    if "|" in present and present & {*"-_=+"}:
        family += "|+-=" if present & {*"-="} else "|+_"
    return [symbol for symbol in symbols if symbol in {*family}]


def usual_pairs(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """List the starts and goals that custom sees among a grid's symbols, the likeliest first."""
    symbols = {meaning(symbol): symbol for symbol in sorted(counts, reverse=True)}
    has_floor = "0" in counts or any(weight(symbol) == FLOOR for symbol in counts)
    most = sum(counts.values()) * (1 if has_floor else MOST_MARKED)

    def fits(start: str, goal: str) -> bool:
        starts, goals = counts[symbols[start]], counts[symbols[goal]]
        if max(starts, goals) > max(FEW_MARKS, most) or ("s" in symbols and start in "p@"):
            return False
        may_start = starts == 1 or (start in "sp" and goal in GOALS)
        return may_start and (goals == 1 or start + goal in REPEATED_GOALS)

    pairs = [(symbols[a], symbols[b]) for a, b in map(tuple, PAIRS) if {a, b} <= symbols.keys()]
    pairs = [(start, goal) for start, goal in pairs if fits(meaning(start), meaning(goal))]
    has_bare_floor = " " in counts or {"-", "%"} <= counts.keys()
    if "p" in symbols and "." in counts and has_bare_floor and "s" not in symbols:
        return [(symbols["p"], ".")] if "%" in counts or not pairs else pairs  # Pac-Man's dots
    return pairs
