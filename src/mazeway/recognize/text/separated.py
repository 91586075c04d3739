"""Tables: grids whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from mazeway.errors import MazeError, counted
from mazeway.files import Options
from mazeway.model import describe
from mazeway.recognize.conventions import FEW_MARKS, is_cell_word
from mazeway.recognize.grid import Grid, normalize_symbol
from mazeway.recognize.numbers import grid_of
from mazeway.recognize.symbols import is_number, listing
from mazeway.recognize.text.body import SAMPLE_WIDTH, Body, check_printable
from mazeway.recognize.text.labels import CODE_COUNT, are_counting
from mazeway.recognize.text.tiles import without_flags
from mazeway.recognize.walls import reserved_symbols

INDEX_NAMES = "", "id", "index", "row", "unnamed: 0"
"""The headings that a table's column of row numbers may have."""

_SPLITS = {"\t": "\t", ";": ";", ",": ",", "|": "|", " ": None}
_DECIMAL, _THOUSANDS = re.compile(r"\d,\d"), re.compile(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!\d)")
_WORD = re.compile(r"[-+.,\w]++")
_DRAWN_DIGIT = re.compile(r"([0-9])\1\1|\S {3}")


def find_separator(lines: list[str]) -> str | None:
    """Return the character that separates the cells in most of these lines, or None."""
    lines = [line[:SAMPLE_WIDTH] for line in lines]
    for separator in _SPLITS:
        separated = [line for line in lines if _is_separated(line, separator)]
        if 2 * sum(map(len, separated)) > sum(map(len, lines)):
            return None if separator in "| " and _is_drawing(lines, separator) else separator
    return None


def cells_of(line: str, separator: str | None) -> Sequence[str]:
    """Split a line into cells, ignoring quotes."""
    return line if separator is None else line.split(_SPLITS[separator])


def _is_separated(line: str, separator: str) -> bool:
    """Return whether splitting a line at `separator` gives plausible cells."""
    if separator not in (line.strip() if separator in "\t " else line):
        return False
    cells = [cell.strip(" \"'") for cell in cells_of(line, separator)]
    filled = [cell for cell in cells if cell]
    values = list(filter(_is_value, filled))
    runs = [cell for cell in filled if cell[1:] and cell not in values]
    if values and (not runs or 2 * len(values) > len(filled)):
        return True
    if separator == "|":
        is_boxed = len(filled) > 2 and filled == cells[1:-1]
        return is_boxed and not runs and not re.search(r"\|[_-]\|", line)
    return separator != " " and all(_WORD.fullmatch(run) and filled[1:] for run in runs)


def _is_value(cell: str) -> bool:
    """Return whether a cell is a number, perhaps with a decimal comma, or a word such as `wall`."""
    return is_cell_word(cell) or is_number(normalize_symbol(cell.replace(",", ".")))


def _is_drawing(lines: list[str], separator: str) -> bool:
    """Return whether bars are walls, or spaces are floor, and not separators.

    That needs rows with different numbers of cells. Bars are then walls if no digit is common, and
    spaces are floor if one digit draws all the walls.
    """
    if len({len(cells_of(line, separator)) for line in lines}) == 1:
        return False
    digits = [n for n in Counter(re.findall("[0-9]", "".join(lines))).values() if n > FEW_MARKS]
    is_drawn = any(_DRAWN_DIGIT.search(line.rstrip()) for line in lines)
    return (separator == "|" and not digits) or (len(digits) == 1 and is_drawn)


def table_grid(body: Body, separator: str, options: Options) -> tuple[Grid, Body]:
    """Split a table into its cells. Also return the body, with a note of what was skipped."""
    body = _without_labels(body, separator, options.costs or options.prices is not None)
    lines = _without_last_separator(body.lines, separator)
    left, right = 0, int(lines is not body.lines)
    lines = without_flags(lines, options)
    if separator in ";\t":
        lines = _with_decimal_points(body, lines)
    grid = None if any('"' in line for line in lines) else _fast_grid(lines, separator, options)
    if grid is None:
        rows = _fields(body, lines, separator)
        # A spreadsheet saves the empty columns beside a grid too. A space in quotes is not empty.
        used = [col for col in range(len(rows[0])) if any(row[col] for row in rows)] or [0]
        left, right = used[0], right + len(rows[0]) - used[-1] - 1
        rows = [[cell.strip() or " " for cell in row[left : used[-1] + 1]] for row in rows]
        are_characters = all(len(cell) == 1 for row in rows for cell in row)
        grid = _of_lines(list(map("".join, rows))) if are_characters else Grid.of_words(rows)
    if grid.prices is None:
        _check_cells(grid, body, options)
    return grid, replace(body, sides=(left, right))


def _fast_grid(lines: list[str], separator: str, options: Options) -> Grid | None:
    """Fast path for tables of single characters, and of numbers. Returns None for any other."""
    between = separator * (len(lines[0]) // 2)
    if len(lines[0]) % 2 and all(line[1::2] == between for line in lines):
        packed = [line[::2] for line in lines]
        if all(len(line) == len(between) + 1 and separator not in line for line in packed):
            return _of_lines(packed)
    if not all(map(str.strip, lines)):
        return None  # NumPy would skip an empty line
    try:
        numbers = np.loadtxt(lines, delimiter=_SPLITS[separator], comments=None, ndmin=2)
    except ValueError:
        return None
    return grid_of(numbers, options)


def _of_lines(lines: list[str]) -> Grid:
    return Grid.of_characters(Body(lines).sheet())


def _check_cells(grid: Grid, body: Body, options: Options) -> None:
    """Among numbers, refuse a cell that is empty or holds a stray word."""
    check_printable(body, list(grid.counts))
    if grid.counts.keys() == {" "}:
        raise MazeError("every cell is empty.")
    words = [each for each in grid.counts if each[1:] and not is_number(each)]
    odd = [word for word in words if not is_cell_word(word)]
    if " " in grid.counts and (options.costs or "0" in grid.counts):
        odd.append(" ")
    if odd and grid.is_numbers and options.wall is None:
        reserved = reserved_symbols(grid, options)
        for symbol, at in grid.find([each for each in odd if each not in reserved]).items():
            problem = f"{listing([symbol])} is neither a number nor one character."
            problem = f"the cell {describe(at[0])} is empty." if symbol == " " else problem
            raise body.error(at[0][0], problem, "Correct it, or name all the walls with {wall}.")


def _without_labels(body: Body, separator: str, are_costs: bool) -> Body:
    """Remove a table's column labels, and then its row labels."""

    def cells(line: str) -> list[str]:
        # If spaces separate the cells, a table's empty corner shows only as indentation.
        is_short = len(line.split()) == len(body.lines[-1].split()) - 1
        has_corner = separator == " " and line.startswith(" ") and is_short
        return [""] * has_corner + [cell.strip(' "') for cell in cells_of(line, separator)]

    def has_index(lines: list[str]) -> bool:
        parts = (line[:SAMPLE_WIDTH].split(_SPLITS[separator], 1) for line in lines)
        return are_counting(part[0] if part else "" for part in parts)

    top = cells(body.lines[0])
    names = [name for name in top if name]
    is_named = len(set(names)) == len(names) > 1 and (
        (len(names) > 2 and ascii_uppercase.startswith("".join(names).upper()))
        or all(re.fullmatch(r"[^\W\d]+ ?\d+", name) for name in names)
    )
    is_numbered = are_counting(names) and (
        len(names) > CODE_COUNT and not are_costs if top[0] else has_index(body.lines[1:])
    )
    if len(body.lines) > 1 and (is_named or is_numbered):
        body = replace(body.rows(range(1, len(body.lines))), heading=body.lines[0])
        body = body.without("column labels")
    heading = cells(body.heading)
    fits = len(heading) == len(cells(body.lines[-1])) and all(heading[1:-1]) and any(heading[1:])
    is_headed = fits and heading[0].lower() in INDEX_NAMES
    if (is_headed or (len(body.lines) > CODE_COUNT and not are_costs)) and has_index(body.lines):
        lines = [line.split(_SPLITS[separator], 1)[-1] for line in body.lines]
        body = replace(body, lines=lines).without("row labels")
    return body


def _without_last_separator(lines: list[str], separator: str) -> list[str]:
    """Drop a separator that ends each row, or each but the last, as in C."""
    if separator == " " or not all(s.rstrip(" ").endswith(separator) for s in lines[:-1] or lines):
        return lines
    is_last_short = lines[0].count(separator) == lines[-1].count(separator) + 1
    if is_last_short or lines[-1].rstrip(" ").endswith(separator):
        return [line.rstrip(" ").removesuffix(separator) for line in lines]
    return lines


def _with_decimal_points(body: Body, lines: list[str]) -> list[str]:
    """Convert decimal commas to points. Refuse `1,234` if its comma could mark thousands."""
    for row, line in enumerate(lines):
        ambiguous = "," in line and ("\t" in line or "." in line) and _THOUSANDS.search(line)
        if ambiguous:
            advice = "Write decimals with a point, and thousands without a mark."
            problem = f"the comma in {ambiguous[0]} may mark decimals or thousands."
            raise body.error(row, problem, advice)
    return [s.replace(",", ".") if "," in s and _DECIMAL.search(s) else s for s in lines]


def _fields(body: Body, lines: list[str], separator: str) -> list[list[str]]:
    """Split lines as CSV, with quotes, and refuse rows that differ in length."""
    if separator == " ":
        lines = [" ".join(cell.strip("\"'") for cell in line.split()) for line in lines]
    lines = [line.rstrip(" ") for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise body.error(reader.line_num - 1, f"this is not CSV: {error}.") from None
    if len(rows) != len(lines):
        raise MazeError("a quote is opened on one line and closed on another.")
    widths = [len(row) for row in rows]
    usual = Counter(filter(None, widths)).most_common(1)[0][0] if any(widths) else 1
    for row, width in enumerate(widths):
        if width not in (0, usual):
            other = f"{body.place(widths.index(usual))} has {usual}"
            raise body.error(row, f"this row has {counted(width, 'cell')}, but {other}.")
    return [row or [""] * usual for row in rows]
