"""Grids whose cells are set apart by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cells
from mazeway.errors import MazeError
from mazeway.formats.symbols import cells_by_value, listing
from mazeway.formats.text.lines import Body

Numbers = tuple[NDArray[Any], dict[str, Cells]]
"""A grid of numbers, and the cells of each letter that stands among them."""

_WORDS = {"true": "1", "false": "0", "null": "inf", "none": "inf", "": " "}


def find_separator(body: Body, is_numbers: bool) -> str | None:
    """Return what stands between the cells of every row, or None if nothing does."""
    lines = [line[:2000] for line in body.sample()]
    for separator in "\t;,|" if is_numbers else "\t;,":
        seen = [separator in (line.strip() if separator == "\t" else line) for line in lines]
        cells = [cell.strip(' "') for line in lines for cell in line.split(separator)]
        if any(seen) and (is_numbers or all(len(cell) <= 1 for cell in cells)):
            return separator
    spaced = [line.split() for line in lines]
    # With one digit only, spaces are the floor of a drawing.
    is_drawing = len(set("".join(lines)) & set("0123456789.")) == 1 and "   " in "".join(lines)
    one_digit = len(set("".join(lines)) & set("0123456789")) == 1
    uneven = len({len(cells) for cells in spaced}) > 1
    if is_numbers and any(cells[1:] for cells in spaced):
        glued = any(len(cell) > 2 and cell.isdigit() for cells in spaced for cell in cells)
        return None if uneven and (is_drawing or (one_digit and glued)) else " "
    return None


def split(body: Body, separator: str) -> Body | Numbers:
    """Return the cells as lines of characters if each is one character, or else as numbers."""
    lines = body.lines
    if not any('"' in line for line in lines):
        lines = _without_last_separator(lines, separator)
        if (packed := _every_other(lines, separator)) is not None:
            return replace(body, lines=packed)
        if separator in ";\t":
            lines = [_with_decimal_points(body, row, line) for row, line in enumerate(lines)]
        with suppress(ValueError):
            delimiter = None if separator == " " else separator
            grid = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
            if len(grid) == len(lines):
                return grid, {}
    rows = _without_labels(_fields(body, lines, separator))
    shift = len(lines) - len(rows)
    body = replace(body, numbers=body.numbers and body.numbers[shift:])
    meanings = {cell: _WORDS.get(cell.lower(), cell) for row in rows for cell in set(row)}
    if all(len(meaning) == 1 for meaning in meanings.values()):
        return replace(body, lines=["".join(map(meanings.__getitem__, row)) for row in rows])
    return _numbers(body, rows, meanings)


def check_even(body: Body, widths: list[int]) -> None:
    """Refuse rows that differ in their number of cells."""
    usual = Counter(widths).most_common(1)[0][0]
    for row, width in enumerate(widths):
        if width != usual:
            raise MazeError(
                f"{body.place(row)}: this row has {width} cell{'s' * (width != 1)}, "
                f"but {body.place(widths.index(usual))} has {usual}."
            )


def _without_last_separator(lines: list[str], separator: str) -> list[str]:
    """Drop a separator that ends each row, or each but the last, as in C."""
    if separator != " " and all(
        line.rstrip(" ").endswith(separator) for line in lines[:-1] or lines
    ):
        counts = lines[0].count(separator), lines[-1].count(separator)
        if lines[-1].rstrip(" ").endswith(separator) or counts[0] == counts[1] + 1:
            return [line.rstrip(" ").removesuffix(separator) for line in lines]
    return lines


def _every_other(lines: list[str], separator: str) -> list[str] | None:
    """The quick way with the commonest layout: one character, one separator, and so on."""
    between = separator * (len(lines[0]) // 2)
    if len(lines[0]) % 2 and all(line[1::2] == between for line in lines):
        packed = [line[::2] for line in lines]
        if all(len(line) == len(between) + 1 and separator not in line for line in packed):
            return packed
    return None


def _with_decimal_points(body: Body, row: int, line: str) -> str:
    """Read a comma as a decimal mark. Beside tabs, which any country uses, 1,234 is unclear."""
    doubt = "," in line and re.search(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!\d)", line)
    if doubt and ("\t" in line or "." in line):
        raise MazeError(
            f"{body.place(row)}: the comma in {doubt[0]} may mark decimals or thousands. "
            "Write decimals with a point, and thousands without a mark."
        )
    return line.replace(",", ".") if re.search(r"\d,\d", line) else line


def _fields(body: Body, lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        rows = [[cell.strip("\"'") for cell in line.split()] for line in lines]
    else:
        try:
            reader = csv.reader(
                [line.rstrip(" ") for line in lines],
                delimiter=separator,
                skipinitialspace=True,
                strict=True,
            )
            rows = [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise MazeError(
                f"{body.place(reader.line_num - 1)}: this is not CSV: {error}."
            ) from None
        if len(rows) != len(lines):
            raise MazeError("a quote is opened on one line and closed on another.")
    width = max(map(len, rows))
    rows = [row or [""] * width for row in rows]
    if separator == " " and rows[0] == [str(number) for number in range(width - 1)] and width > 4:
        rows[0].insert(0, "")  # how pandas prints a table
    check_even(body, list(map(len, rows)))
    # A spreadsheet saves the empty columns to the left and right of a grid too.
    used = [col for col in range(width) if any(row[col] for row in rows)]
    if not used:
        raise MazeError("every cell is empty.")
    return [row[used[0] : used[-1] + 1] for row in rows]


def _without_labels(rows: list[list[str]]) -> list[list[str]]:
    """Drop the numbers of the rows and columns, which leave the top left cell empty."""

    def counts(labels: list[str]) -> bool:
        return any(
            labels == [str(at) for at in range(first, first + len(labels))] for first in (0, 1)
        )

    top, side = rows[0][1:], [row[0] for row in rows[1:]]
    if rows[0][0] == "" and len(top) > 1 and len(side) > 1 and counts(top) and counts(side):
        return [row[1:] for row in rows[1:]]
    return rows


def _numbers(body: Body, rows: list[list[str]], meanings: dict[str, str]) -> Numbers:
    values, codes = {}, {}
    for cell, meaning in meanings.items():
        try:
            values[cell], codes[cell] = float(meaning), 0
        except ValueError:
            if len(meaning) > 1 or not meaning.isprintable():
                row = next(row for row, cells in enumerate(rows) if cell in cells)
                raise MazeError(
                    f"{body.place(row)}: {listing([cell])} is neither a number nor one character."
                ) from None
            values[cell], codes[cell] = 0.0, ord(meaning)
    grid = np.array([list(map(values.__getitem__, row)) for row in rows])
    letters = np.array([list(map(codes.__getitem__, row)) for row in rows], np.uint32)
    return grid, {chr(code): cells for code, cells in cells_by_value(letters, letters > 0).items()}
