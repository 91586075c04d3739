"""The lines of a text that hold its maze."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mazeway.errors import Choice, MazeError
from mazeway.model import Maze, with_source
from mazeway.recognize.symbols import Sheet, census

MAX_PADDING, FREE_PADDING = 64, 1_000_000
"""Filling out short rows may make a text this many times larger, and add this many cells more."""

SAMPLE_LINES, SAMPLE_WIDTH = 32, 200
"""A text's style is told by this many lines from all over it, and this much of each."""

BLANK = ' \t,;"'
"""All that an empty row may hold, as a spreadsheet saves it."""

_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x2800], " ")
_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
_UNSEEN = dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFE0E, 0xFE0F, 0xFEFF], "")
_PLAIN = _SPACES | _DIGITS | _UNSEEN | {ord("\N{MINUS SIGN}"): "-"}


@dataclass(frozen=True)
class Body:
    """The lines of a maze.

    `numbers` are their places in the file, from 1, or None for the rows of an array literal.
    `heading` is the last caption above them. `stated` are the numbers around them that may give a
    size or the ends, from `size_line` on. `margins` count the blank lines just above and below
    that may be rows, and `sides` the blank columns left and right. `skipped` names what was left
    out. `is_nested` is true for an array nested three deep, whose layers empty lines separate.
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
        """Return a few lines from the top to the bottom, to tell the style by."""
        return [*self.lines[: -1 : len(self.lines) // SAMPLE_LINES + 1], self.lines[-1]]

    def rows(self, rows: Sequence[int]) -> "Body":
        """Keep some of the lines."""
        numbers = self.numbers and [self.numbers[row] for row in rows]
        return replace(self, lines=[self.lines[row] for row in rows], numbers=numbers)

    def filled(self) -> "Body":
        """Leave out the empty lines."""
        return self.rows([row for row, line in enumerate(self.lines) if line.strip(BLANK)])

    def without(self, what: str) -> "Body":
        """Note that something has been left out."""
        return replace(self, skipped=[*self.skipped, what])

    def sheet(self) -> Sheet:
        """Return the characters as an array, with short rows filled out by spaces."""
        lengths = list(map(len, self.lines))
        width = max(lengths)
        if width * len(lengths) > MAX_PADDING * sum(lengths) + FREE_PADDING:
            raise self.error(lengths.index(width), "it is far longer than the rest.")
        text = "".join([line.ljust(width) for line in self.lines])
        if text.isascii():
            return np.frombuffer(text.encode("ascii"), np.uint8).reshape(-1, width)
        return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(-1, width)


def with_skipped(maze: Maze, unused: Sequence[str]) -> Maze:
    """Add what was not used to the line on how a file was read."""
    if not unused:
        return maze
    summary = f"{maze.source.summary}, {' and '.join(unused)} skipped"
    return with_source(maze, replace(maze.source, summary=summary))


def tidy(text: str) -> str:
    """Remove colours and what else takes no room, and make spaces and digits plain ones."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[(?:0|1|22|3[0-9]|9[0-7]|;)*+m", "", text)
    if not text.isascii():
        present = census(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2"))
        for code in _PLAIN.keys() & present.keys():
            text = text.replace(chr(code), _PLAIN[code])
    return text.rstrip("\x1a")  # how DOS ended a file


def check_printable(body: Body, symbols: Sequence[str]) -> None:
    """Refuse a maze with a character that has no place or width."""
    for char in "".join(symbols):
        if not char.isprintable() and char != "\N{IDEOGRAPHIC SPACE}":
            row = next(row for row, line in enumerate(body.lines) if char in line)
            if char == "\t":
                raise body.error(row, "it holds a tab, whose width is unknown. Use spaces.")
            raise body.error(row, f"it holds the control character {char!r}.")
