"""Columns of numbers as people save or type them, under any titles and perhaps a heading."""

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
"""In the order tried: a line that is split by one may hold those after it in its fields."""

MAX_NUMBERED_TITLES = 20
"""A heading is looked for below at most this many titles that could be taken for rows."""

NUMBER = re.compile(r"\b\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?\b")
COMMENT = re.compile(r"\s*+(#(?![A-Z]+[/!?])|```)")
"""A spreadsheet's error, such as #REF!, is no comment."""

_EMPTY = re.compile(r'[\s,;"]*+')
_QUOTED = re.compile(r'(?<![^,;\t\n])"(?:[^"]|"")*+"(?![^,;\t\n])')
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_TOTAL = re.compile(r"(?i)\W*+((grand|sub)\W?)?(totals?|sum|summe|gesamt|average|mean)\W*+")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(?::\d\d)?)\b")

Lines: TypeAlias = dict[int, str]
"""Lines of the file, by their numbers."""

Rows: TypeAlias = dict[int, list[str]]
"""The fields of each line, by its number."""


@dataclass(frozen=True, eq=False)
class Table:
    """`numbers` are those in the `columns` of the `rows`, and `skipped` counts titles and comments.

    `heading` is the number of the line that has the `names`, or 0 if none has.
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
    lines, at = {}, 1
    for line in text.split("\n"):
        if not _EMPTY.fullmatch(line):
            lines[at] = line.replace("\r", " ")
        at += 1 + line.count("\r")
    return lines


def without_comments(lines: Lines) -> Lines:
    """Return the lines that are no comments."""
    return {at: line for at, line in lines.items() if not COMMENT.match(line)}


def read_table(
    lines: Lines, pick: Callable[[list[str]], list[int] | None], width: int, wanted: str
) -> Table:
    """Read the columns that `pick` finds among a heading's names, or else lines of `width` numbers.

    `wanted` lists the names for a message. A table may have no rows.
    """
    titles = dict(takewhile(lambda item: _is_title(item[1]), lines.items()))
    heading, names, separator = find_heading(lines, pick)
    # Under a heading that names the columns, no line is a title.
    top = heading or max(titles, default=0)
    body = without_comments({at: line for at, line in lines.items() if at > top})
    columns = (pick(names) if heading else None) or list(range(width))
    rows = {at: split(at, line, len(columns), separator) for at, line in body.items()}
    _check_no_totals(rows)
    if body and not heading:
        separator = _separator(body[min(body)], width)
        _check_unnamed(titles, rows, separator, width, wanted)
    numbers = numbers_in(rows, columns)
    _check_no_thousands(rows, columns, "." if separator == ";" else ",")
    return Table(heading, names, rows, columns, numbers, len(lines) - len(rows) - bool(heading))


def find_heading(lines: Lines, pick: Callable[[list[str]], object]) -> tuple[int, list[str], str]:
    """Return the number, names and separator of the last line above the rows that `pick` knows."""
    heading: tuple[int, list[str], str] = 0, [], ""
    doubts = 0
    for at, line in lines.items():
        if not _is_title(line):
            doubts += 1
            if heading[0] or doubts > MAX_NUMBERED_TITLES or not _count_tokens(line)[1]:
                break
        for separator in [each for each in SEPARATORS if each in line.strip()] or [" "]:
            with at_line(at):
                if pick(names := _fields(at, line.lstrip("# "), separator)):
                    heading = at, names, separator
                    break
    return heading


def find_columns(names: list[str], patterns: Iterable[str]) -> list[int] | None:
    """Return the one column that each pattern matches, in any case and with a note in brackets."""
    spellings = [
        {re.sub(noise, "", name.lower()) for noise in (r"[\W_]", r"\([^()]*\)|[\W_]")}
        for name in names
    ]
    found = [
        [at for at, each in enumerate(spellings) if any(map(re.compile(pattern).fullmatch, each))]
        for pattern in patterns
    ]
    return [each[0] for each in found] if all(len(each) == 1 for each in found) else None


def split(at: int, line: str, width: int, usual: str = "") -> list[str]:
    """Split a line of `width` fields or more. The `usual` separator is tried first."""
    return _fields(at, line, _separator(line, width, usual))


def numbers_in(rows: Rows, columns: list[int]) -> NDArray[np.float64]:
    """Read some columns as finite numbers, with a decimal point or comma."""
    table = np.empty((len(rows), len(columns)))
    for index, (at, fields) in enumerate(rows.items()):
        values = []
        for column in columns:
            try:
                values.append(float(fields[column].replace(",", ".")))
            except IndexError:
                raise MazeError(f"it has only {counted(len(fields), 'field')}.", line=at) from None
            except ValueError:
                raise MazeError(f"{fields[column]!r:.40} is not a number.", line=at) from None
        if not all(map(math.isfinite, values)):
            raise MazeError("every number must be finite.", line=at)
        table[index] = values
    return table


def describe_skipped(lines: int, other: str = "") -> str:
    """Say how many lines of titles or comments were not used, and what else."""
    parts = [f"{counted(lines, 'line')} of titles or comments" if lines else "", other]
    return ", ".join(f"{part} skipped" for part in parts if part)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Make this the `line` of a `MazeError` from inside the block."""
    try:
        yield
    except MazeError as error:
        error.line = number
        raise


def _is_title(line: str) -> bool:
    """Say whether a line has too few numbers to be a row, even a mistyped one."""
    numbers, words = _count_tokens(line)
    return bool(COMMENT.match(line)) or numbers < min(4, max(2, words))


def _count_tokens(line: str) -> tuple[int, int]:
    """Count a line's numbers, apart from dates, and its words."""
    rest, numbers = NUMBER.subn(" ", _DATE.sub(" ", line))
    return numbers, len(re.findall(r"\w+", rest))


def _separator(line: str, width: int, usual: str = "") -> str:
    present = [each for each in usual.strip(" ") + SEPARATORS if each in line.strip()]
    for each in present:
        if line.count(each) >= width - 1:
            return each
    return present[0] if present and len(line.split()) < width else " "


def _fields(at: int, line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise MazeError(f"this is not CSV: {error}.", line=at) from None


def _check_unnamed(titles: Lines, rows: Rows, separator: str, width: int, wanted: str) -> None:
    """Refuse a heading whose names are unknown, and a row with another number of fields."""
    for at, line in without_comments(titles).items():
        names = sum(map(bool, split(at, line, width)))
        in_words = _separator(line, width) == " "
        if (names == width and separator == " ") if in_words else names >= width:
            raise MazeError(f"the heading must name the columns {wanted}.", line=at)
    for at, fields in rows.items():
        if len(fields) < width or any(fields[width:]):
            problem, advice = (
                f"it has {counted(len(fields), 'field')}.",
                "Give {}, or a heading that names {}.",
            )
            raise MazeError(problem, advice, str(width), wanted, line=at)


def _check_no_totals(rows: Rows) -> None:
    """Refuse a spreadsheet's row of totals, above the others or below them.

    One in between is taken for a name, such as a filling station's.
    """
    for at in (min(rows), max(rows)) if rows else ():
        if label := next(filter(_TOTAL.fullmatch, rows[at]), None):
            advice = "Delete the row or, if that is its own name, rename it."
            raise MazeError(f"{label.strip()!r} marks a row of totals.", advice, line=at)


def _check_no_thousands(rows: Rows, columns: list[int], mark: str) -> None:
    """Refuse 1,200 unless another number, such as 0,5, shows that the mark is a decimal one.

    A point is in doubt only beside a number that has none.
    """
    fields = [(at, row[column].strip()) for at, row in rows.items() for column in columns]
    marked = [(at, field) for at, field in fields if mark in field]
    is_in_doubt = marked and (mark == "," or len(marked) < len(fields))
    if is_in_doubt and all(_THOUSANDS.fullmatch(field) for _, field in marked):
        at, field = marked[0]
        advice = "Write it with no separator of thousands, or with one more decimal."
        raise MazeError(f"{field!r} may be thousands or decimals.", advice, line=at)
