"""The lines of a text that are surely its maze, and how like them another line is.

The core is the lines of the commonest width. Any line is judged by three signs: whether it is as
wide, how much of it is drawn with the core's symbols, and whether it has words.
"""

import re
from collections import Counter
from itertools import chain
from typing import Literal

from mazeway.errors import MazeError
from mazeway.recognize.customs import FLOOR, SOLID, is_box, weight
from mazeway.recognize.grid import spelling
from mazeway.recognize.symbols import is_number
from mazeway.recognize.text.body import BLANK, SAMPLE_WIDTH, Body
from mazeway.recognize.text.separated import cells_of, find_separator

MOSTLY_DRAWN = 2 / 3
"""A line with this share of the maze's own symbols is a row, whatever else it holds."""

WORD = 3
"""So many different letters in a run, none of which draws the maze, are a word."""

NUMBERS = re.compile(r'[\s"(]*+[0-9]{1,9}(?:[\s",;x\xd7()]++[0-9]{1,9}){0,6}[\s",;)]*+')
"""A line of a few whole numbers, such as a size and two ends."""

RULE = re.compile(r"\s*+(\S)\1*+[\s,;]*+")
"""A line of one character: an underline, a bare comment mark, or an outer wall."""

_PROSE = re.compile(r"([^\W\d])(?!\1)(\w)(?!\1|\2)[^\W\d][:,]? [^\W\d]{2}|^(#+|//) [a-zA-Z]{4}")
_FENCE_OR_SIZE = re.compile(r"\s*+(```|[0-9]++x[0-9]++(?!\w))")
_COMMENT = re.compile(r"\s*+(#++|//++|;++|%++) ?(?=\w*+ ?[0-9]|\w{3})[^#%]*+")

Kind = Literal["row", "caption", "either"]


class Core:
    """The `lines` of the `usual` width, what parts their cells, and the `counts` of symbols."""

    def __init__(self, body: Body) -> None:
        lines = [line for line in body.sample() if not _PROSE.search(line[:SAMPLE_WIDTH])]
        self.separator = find_separator(lines or body.sample())
        if not lines and not self.separator:
            raise MazeError("it holds words, but no maze.")
        lines = lines or body.sample()
        shapes = {line: (self.width(line), not NUMBERS.fullmatch(line)) for line in lines}
        votes = Counter(map(shapes.get, lines))

        def likelihood(line: str) -> tuple[bool, int, bool]:
            area = (votes[shapes[line]] - 1) * len(line.strip())
            return not RULE.fullmatch(line), area, shapes[line][1] and not _has_words(line, set())

        self.usual = self.width(max(reversed(lines), key=likelihood))
        self.lines = [line for line in lines if shapes[line][0] == self.usual]
        self.counts = Counter(chain.from_iterable(map(self.symbols, self.lines)))

    def width(self, line: str) -> int:
        """Count a line's cells."""
        return len(cells_of(line.rstrip(" "), self.separator))

    def symbols(self, line: str) -> list[str]:
        """List a line's visible cells. All numbers are alike, and so are all strokes."""
        cells = [cell.strip(' "') for cell in cells_of(line[:SAMPLE_WIDTH], self.separator)]
        families = {cell: _family(cell) for cell in set(cells)}
        return [families[cell] for cell in cells if cell]

    def judge(self, line: str) -> Kind:
        """Say what a line is."""
        own, fits = self.symbols(line), self.width(line) == self.usual
        others = self.counts - Counter(own if line in self.lines and self.lines[1:] else [])
        ink = {symbol for symbol in others if self.counts[symbol] > 1}
        is_drawn = sum(symbol in ink for symbol in own) >= MOSTLY_DRAWN * len(own)
        has_ink = any(s in ink - {"0"} or weight(s) in (FLOOR, SOLID) for s in set(own))
        if _FENCE_OR_SIZE.match(line) or (_COMMENT.fullmatch(line) and not fits and not is_drawn):
            return "caption"
        if NUMBERS.fullmatch(line):
            return self._judge_numbers(line, is_drawn)
        if _has_words(line, ink) and not is_drawn:
            is_packed = self.separator is None and " " not in line.strip()
            is_mixed = has_ink and not line.strip().isalpha()
            return ("row" if is_mixed else "either") if fits and is_packed else "caption"
        is_indented = line.startswith(" ") and not self.separator  # as by blank floor
        is_marks = all(len(part) == 1 and (part.isalpha() or is_indented) for part in line.split())
        is_row = is_drawn or has_ink or is_marks or (fits and "==" not in line)
        return "row" if is_row else "caption"

    def is_short_row(self, line: str) -> bool:
        """Say whether a line of a few numbers may be a row of a number grid, cut off."""
        is_alike = set(line) <= {*"".join(self.lines), *"0123456789"}
        is_short = self.width(line) < self.usual and bool(NUMBERS.fullmatch(line))
        return is_short and is_alike and self.counts["0"] > 1

    def _judge_numbers(self, line: str, is_drawn: bool) -> Kind:
        rows = [each for each in self.lines if each != line]
        if self.separator is None and not line.strip().isdigit():
            return "row" if is_drawn and {*line} <= {*"".join(rows)} - {","} else "caption"
        if self.width(line) != self.usual:
            return "caption"
        if self.separator is None:
            return "row" if is_drawn or self.usual == 1 else "either"
        # A spreadsheet fills out a size with empty cells.
        count = len(self.symbols(line))
        is_size = count < self.usual and self.width(line.rstrip(BLANK)) == count
        is_size &= count == 2 or all(count < len(self.symbols(row)) for row in rows)
        return "caption" if rows and is_size and set(line) - set("".join(rows)) else "row"


def _has_words(line: str, ink: set[str]) -> bool:
    runs = re.findall(r"[^\W\d_]+", line[:SAMPLE_WIDTH])
    words = [run for run in runs if run.lower().strip("segox") and _family(run) not in {*ink, "0"}]
    return any(len(set(word) - ink) >= WORD for word in words)


def _family(cell: str) -> str:
    if is_number(spelling(cell)):
        return "0"
    return "|" if cell in "+-_|" or is_box(cell) else cell.lower() if cell[1:] else cell
