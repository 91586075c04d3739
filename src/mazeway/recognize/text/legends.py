"""Telling a legend, such as `3 9 X E S`, from a row of the maze that is next to it.

A legend is made of the maze's own symbols, so it looks like a row. What gives it away is that it
describes the other rows: it lists each symbol once, and repeats their ends or their size.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mazeway.recognize.conventions import EITHER, START, end_role, is_cell_word, is_sure_floor
from mazeway.recognize.symbols import is_number
from mazeway.recognize.text.labels import are_counting
from mazeway.recognize.text.separated import cells_of

MAX_LENGTH = 200
"""No legend is longer."""

MIN_SIDE = 3
"""Smaller numbers are more often cells than the size of a maze."""

_ITEM = re.compile(r"-?[0-9]+|[^\W\d_]{3,}|[^\s,;:=\"']")


def is_legend(line: str, rows: Iterable[str], separator: str | None) -> bool:
    """Return whether a line above or below `rows` describes them, and so may not be a row."""
    items = _ITEM.findall(line) if len(line) <= MAX_LENGTH else []
    if "    " in line.rstrip() and all(len(item) == 1 for item in items):
        return False  # marks scattered over a blank floor
    if are_counting(items) or are_counting(items[1:]):
        return False  # column labels
    symbols = [item for item in items if not is_number(item)]
    if len(items) < 2 or len({*symbols}) < len(symbols) or len({*items}) < len(items) - 1:
        return False  # only the size may repeat a number
    cells = [cells_of(row, separator) for row in rows]
    if len(cells) < 2:
        return False
    if separator:
        cells = [[cell.strip(' "') for cell in row] for row in cells]
    counts = Counter({item: sum(row.count(item) for row in cells) for item in {*items}})
    if separator and all(map(is_number, items)) and not _are_codes(cells):
        return False  # in a grid of costs, any number may be repeated by chance
    marks = [symbol for symbol in symbols if not symbol[1:]]
    if any(end_role(mark) != EITHER and not counts[mark] for mark in marks):
        return False  # the line holds an end that is nowhere else
    names_a_kind = not separator and any(map(is_cell_word, items))
    has_size = _states_size(items, counts, len(cells)) and counts.total() > 0
    return names_a_kind or has_size or _repeats_ends(counts)


def _are_codes(cells: list[Sequence[str]]) -> bool:
    """Return whether most of the cells are 0 or 1."""
    return 2 * sum(row.count("0") + row.count("1") for row in cells) > sum(map(len, cells))


def _repeats_ends(counts: Counter[str]) -> bool:
    """Return whether the line's items include the maze's only start, or two of its lone marks."""
    lone = [item for item, count in counts.items() if count == 1 and not is_sure_floor(item)]
    return len(lone) >= 2 or any(end_role(item) == START for item in lone)


def _states_size(items: list[str], counts: Counter[str], height: int) -> bool:
    """Return whether the line opens with two numbers that are a size, and not cells of the maze."""
    size = [item for item in items[:2] if item.isdecimal() and int(item) >= MIN_SIDE]
    return len(size) == 2 and (str(height) in size or not any(counts[item] for item in size))
