"""Read columns of numbers from CSV-like text, which may have titles and a heading above them."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, counted
from mazeway.files import File

ROW, COL, LAYER = "row|r", "col|column|c", "layer|floor|level|slice|z"
X, Y = "x|easting|east|pointx|xcoord", "y|northing|north|pointy|ycoord"
LONGITUDE, LATITUDE = "(decimal)?(lon|long|lng|longitude)", "(decimal)?(lat|latitude)"

SEPARATORS = "\t;,"
"""In the order tried. A field may contain a later separator, such as a decimal comma."""

MAX_NUMBERED_TITLES = 20
"""The search for a heading stops after this many lines that could be either titles or rows."""

NUMBER = re.compile(r"\b\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?\b")
COMMENT = re.compile(r"\s*+(#(?![A-Z]+[/!?])|```)")
"""A spreadsheet's error value, such as #REF!, is not a comment."""

_EMPTY = re.compile(r'[\s,;"]*+')
_QUOTED = re.compile(r'(?<![^,;\t\n])"(?:[^"]|"")*+"(?![^,;\t\n])')
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_TOTAL = re.compile(r"(?i)\W*+((grand|sub)\W?)?(totals?|sum|summe|gesamt|average|mean)\W*+")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(?::\d\d)?)\b")

Lines: TypeAlias = dict[int, str]
"""Maps a line number to the text of the line."""

Rows: TypeAlias = dict[int, list[str]]
"""Maps a line number to the fields of the line."""


@dataclass(frozen=True, eq=False)
class Table:
    """A table that was read from text.

    `numbers` holds the values in the chosen `columns` of the `rows`. `heading` is the number of the
    line with the column `names`, or 0 if there is none. `skipped` counts titles and comments.
    """

    heading: int
    names: list[str]
    rows: Rows
    columns: list[int]
    numbers: NDArray[np.float64]
    skipped: int


def lines_of(file: File) -> Lines:
    """Return the lines that are not empty. A line break in a quoted field becomes a space."""
    text = _QUOTED.sub(lambda field: field[0].replace("\n", "\r"), file.text())
    lines, line_number = {}, 1
    for line in text.split("\n"):
        if not _EMPTY.fullmatch(line):
            lines[line_number] = line.replace("\r", " ")
        line_number += 1 + line.count("\r")
    return lines


def without_comments(lines: Lines) -> Lines:
    """Return the lines that are not comments."""
    return {line_number: line for line_number, line in lines.items() if not COMMENT.match(line)}


def read_table(
    lines: Lines, pick: Callable[[list[str]], list[int] | None], width: int, wanted: str
) -> Table:
    """Read the columns that `pick` selects by name. With no heading, read `width` columns.

    `wanted` lists the expected names, for error messages. The table may have no rows.
    """
    titles = dict(takewhile(lambda item: _is_title(item[1]), lines.items()))
    heading, names, separator = find_heading(lines, pick)
    # Under a heading that names the columns, no line is a title.
    top = heading or max(titles, default=0)
    body = without_comments(
        {line_number: line for line_number, line in lines.items() if line_number > top}
    )
    columns = (pick(names) if heading else None) or list(range(width))
    rows = {
        line_number: split(line_number, line, len(columns), separator)
        for line_number, line in body.items()
    }
    _check_no_totals(rows)
    if body and not heading:
        separator = _separator(body[min(body)], width)
        _check_unnamed(titles, rows, separator, width, wanted)
    numbers = numbers_in(rows, columns)
    _check_no_thousands(rows, columns, "." if separator == ";" else ",")
    return Table(heading, names, rows, columns, numbers, len(lines) - len(rows) - bool(heading))


def find_heading(lines: Lines, pick: Callable[[list[str]], object]) -> tuple[int, list[str], str]:
    """Return the line number, names and separator of the heading. The number is 0 if none is found.

    The heading is the last line above the rows whose names `pick` accepts.
    """
    heading: tuple[int, list[str], str] = 0, [], ""
    numbered_titles = 0
    for line_number, line in lines.items():
        if not _is_title(line):
            numbered_titles += 1
            if heading[0] or numbered_titles > MAX_NUMBERED_TITLES or not _count_tokens(line)[1]:
                break
        for separator in [each for each in SEPARATORS if each in line.strip()] or [" "]:
            with at_line(line_number):
                if pick(names := _fields(line_number, line.lstrip("# "), separator)):
                    heading = line_number, names, separator
                    break
    return heading


def find_columns(names: list[str], patterns: Iterable[str]) -> list[int] | None:
    """Return the column that each pattern matches, or None unless each matches exactly one.

    Case, punctuation and a note in brackets are ignored.
    """
    spellings = [
        {re.sub(noise, "", name.lower()) for noise in (r"[\W_]", r"\([^()]*\)|[\W_]")}
        for name in names
    ]
    found = [
        [at for at, each in enumerate(spellings) if any(map(re.compile(pattern).fullmatch, each))]
        for pattern in patterns
    ]
    return [each[0] for each in found] if all(len(each) == 1 for each in found) else None


def split(line_number: int, line: str, width: int, preferred: str = "") -> list[str]:
    """Split a line of `width` fields or more. The `preferred` separator is tried first."""
    return _fields(line_number, line, _separator(line, width, preferred))


def numbers_in(rows: Rows, columns: list[int]) -> NDArray[np.float64]:
    """Read some columns as finite numbers, with a decimal point or comma."""
    table = np.empty((len(rows), len(columns)))
    for index, (line_number, fields) in enumerate(rows.items()):
        values = [_number(line_number, fields, column) for column in columns]
        if not all(map(math.isfinite, values)):
            raise MazeError("every number must be finite.", line=line_number)
        table[index] = values
    return table


def describe_skipped(lines: int, other: str = "") -> str:
    """Describe what was skipped: a number of title or comment lines, and any `other` thing."""
    parts = [f"{counted(lines, 'line')} of titles or comments" if lines else "", other]
    return ", ".join(f"{part} skipped" for part in parts if part)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Set the `line` of any `MazeError` that is raised inside the block."""
    try:
        yield
    except MazeError as error:
        error.line = number
        raise


def _number(line_number: int, fields: list[str], column: int) -> float:
    if column >= len(fields):
        raise MazeError(f"it has only {counted(len(fields), 'field')}.", line=line_number)
    try:
        return float(fields[column].replace(",", "."))
    except ValueError:
        raise MazeError(f"{fields[column]!r:.40} is not a number.", line=line_number) from None


def _is_title(line: str) -> bool:
    """Return True if a line has too few numbers to be a row, even a mistyped one."""
    numbers, words = _count_tokens(line)
    return bool(COMMENT.match(line)) or numbers < min(4, max(2, words))


def _count_tokens(line: str) -> tuple[int, int]:
    """Count a line's numbers, apart from dates, and its words."""
    rest, numbers = NUMBER.subn(" ", _DATE.sub(" ", line))
    return numbers, len(re.findall(r"\w+", rest))


def _separator(line: str, width: int, preferred: str = "") -> str:
    present = [each for each in preferred.strip(" ") + SEPARATORS if each in line.strip()]
    for each in present:
        if line.count(each) >= width - 1:
            return each
    return present[0] if present and len(line.split()) < width else " "


def _fields(line_number: int, line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise MazeError(f"this is not CSV: {error}.", line=line_number) from None


def _check_unnamed(titles: Lines, rows: Rows, separator: str, width: int, wanted: str) -> None:
    """Raise for a heading with unknown names, or a row that does not have `width` fields."""
    for line_number, line in without_comments(titles).items():
        names = sum(map(bool, split(line_number, line, width)))
        is_space_separated = _separator(line, width) == " "
        if (names == width and separator == " ") if is_space_separated else names >= width:
            raise MazeError(f"the heading must name the columns {wanted}.", line=line_number)
    for line_number, fields in rows.items():
        if len(fields) < width or any(fields[width:]):
            problem = f"it has {counted(len(fields), 'field')}."
            advice = "Give {}, or a heading that names {}."
            raise MazeError(problem, advice, str(width), wanted, line=line_number)


def _check_no_totals(rows: Rows) -> None:
    """Raise if the first or the last row is a spreadsheet's row of totals.

    In any other row, such a word is treated as a name, like the filling station "Total".
    """
    for line_number in (min(rows), max(rows)) if rows else ():
        if label := next(filter(_TOTAL.fullmatch, rows[line_number]), None):
            advice = "Delete the row or, if that is its own name, rename it."
            raise MazeError(f"{label.strip()!r} marks a row of totals.", advice, line=line_number)


def _check_no_thousands(rows: Rows, columns: list[int], mark: str) -> None:
    """Raise if `mark` could be either a thousands separator or a decimal mark, as in 1,200.

    Another number, such as 0,5, can show that it is a decimal mark. A point is ambiguous only if
    some other number has no point.
    """
    fields = [
        (line_number, row[column].strip())
        for line_number, row in rows.items()
        for column in columns
    ]
    marked = [(line_number, field) for line_number, field in fields if mark in field]
    is_ambiguous = marked and (mark == "," or len(marked) < len(fields))
    if is_ambiguous and all(_THOUSANDS.fullmatch(field) for _, field in marked):
        line_number, field = marked[0]
        advice = "Write it with no thousands separator, or with one more decimal."
        raise MazeError(f"{field!r} may be thousands or decimals.", advice, line=line_number)
