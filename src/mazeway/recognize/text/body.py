"""The lines of a text that hold its maze."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mazeway.errors import Choice, MazeError
from mazeway.model import Maze, with_source
from mazeway.recognize.symbols import Sheet, count_values

MAX_PADDING, FREE_PADDING = 64, 1_000_000
"""Padding the short rows may make a text at most this many times larger, plus this many cells."""

SAMPLE_LINES, SAMPLE_WIDTH = 32, 200
"""A text's style is detected from this many evenly spread lines, and this much of each."""

BLANK = ' \t,;"'
"""The characters that an empty row may hold when a spreadsheet saves it."""

_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x2800], " ")
_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
_INVISIBLE = dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFE0E, 0xFE0F, 0xFEFF], "")
_REPLACEMENTS = _SPACES | _DIGITS | _INVISIBLE | {ord("\N{MINUS SIGN}"): "-"}


@dataclass(frozen=True)
class Body:
    """The lines of a maze, and what was found around them.

    Attributes:
        numbers: the line numbers in the file, from 1, or None for the rows of an array literal.
        heading: the last caption above the maze.
        stated: the numbers in the captions, which may give the size or the ends.
        size_line: the number of the first line above the maze that holds only numbers.
        margins: how many blank lines directly above and below may be rows of floor.
        sides: how many blank columns there are on the left and on the right.
        skipped: a description of each thing that was left out.
        is_nested: whether it is an array nested three deep. Empty lines then separate its layers.
    """

    lines: list[str]
    numbers: Sequence[int] | None = None
    heading: str = ""
    stated: Sequence[int] = ()
    size_line: int | None = None
    margins: tuple[int, int] = (0, 0)
    sides: tuple[int, int] = (0, 0)
    skipped: Sequence[str] = ()
    is_nested: bool = False

    def place(self, row: int) -> str:
        """Name a row for a message."""
        return f"row {row}" if self.numbers is None else f"line {self.numbers[row]}"

    def error(self, row: int, problem: str, advice: str = "", *fills: list[Choice]) -> MazeError:
        """Make the error for a fault in a row."""
        if self.numbers is None:
            return MazeError(f"row {row}: {problem}", advice, *fills)
        return MazeError(problem, advice, *fills, line=self.numbers[row])

    def sample(self) -> list[str]:
        """Return a few evenly spread lines, including the last."""
        return [*self.lines[: -1 : len(self.lines) // SAMPLE_LINES + 1], self.lines[-1]]

    def rows(self, rows: Sequence[int]) -> "Body":
        """Return the body with only these rows."""
        numbers = self.numbers and [self.numbers[row] for row in rows]
        return replace(self, lines=[self.lines[row] for row in rows], numbers=numbers)

    def filled(self) -> "Body":
        """Return the body without its empty lines."""
        return self.rows([row for row, line in enumerate(self.lines) if line.strip(BLANK)])

    def without(self, what: str) -> "Body":
        """Return the body with a note that `what` was skipped."""
        return replace(self, skipped=[*self.skipped, what])

    def sheet(self) -> Sheet:
        """Return the characters as an array, with short rows padded with spaces."""
        lengths = list(map(len, self.lines))
        width = max(lengths)
        if width * len(lengths) > MAX_PADDING * sum(lengths) + FREE_PADDING:
            raise self.error(lengths.index(width), "it is far longer than the rest.")
        text = "".join([line.ljust(width) for line in self.lines])
        if text.isascii():
            return np.frombuffer(text.encode("ascii"), np.uint8).reshape(-1, width)
        return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(-1, width)


def with_skipped(maze: Maze, unused: Sequence[str]) -> Maze:
    """Add what was skipped to the summary of how a file was read."""
    if not unused:
        return maze
    summary = f"{maze._source.summary}, {' and '.join(unused)} skipped"
    return with_source(maze, replace(maze._source, summary=summary))


def normalize_text(text: str) -> str:
    """Remove colour codes and invisible characters, and convert spaces and digits to ASCII."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[(?:0|1|22|3[0-9]|9[0-7]|;)*+m", "", text)
    if not text.isascii():
        present = count_values(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2"))
        for code in _REPLACEMENTS.keys() & present.keys():
            text = text.replace(chr(code), _REPLACEMENTS[code])
    return text.rstrip("\x1a")  # how DOS ended a file


def check_printable(body: Body, symbols: Sequence[str]) -> None:
    """Refuse a maze that holds a tab or another control character."""
    for char in "".join(symbols):
        if not char.isprintable() and char != "\N{IDEOGRAPHIC SPACE}":
            row = next(row for row, line in enumerate(body.lines) if char in line)
            if char == "\t":
                raise body.error(row, "it holds a tab, whose width is unknown. Use spaces.")
            raise body.error(row, f"it holds the control character {char!r}.")
