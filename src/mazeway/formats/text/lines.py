"""Which lines of a text are the maze, and which are its title, comments or size."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from mazeway.errors import MazeError
from mazeway.formats.symbols import Sheet

INK = 0.12
"""The share of a text from which a character is part of the drawing; in prose, none has it."""

MAX_PADDING = 64
"""Filling out short rows may make a text this many times larger, and no more."""

_SPACES = dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x2800], " ")
_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
_UNSEEN = dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFE0E, 0xFE0F, 0xFEFF], "")
_PLAIN = _SPACES | _DIGITS | _UNSEEN
_NUMBERS = re.compile(r'[\s"]*[0-9]{1,9}(?:[\s",;x\xd7]+[0-9]{1,9}){0,3}[\s",;]*')
_COMMENT = re.compile(r"\s*(#+|//+|;+|%+)\s*")
_RULE = re.compile(r"\s*+([^\w\s.#]|_)\1{2,}+[\s,;]*+")
_BLANK = ' \t,;"'


@dataclass(frozen=True)
class Body:
    """The lines of a maze.

    `numbers` are their places in the file, from 1, or None for the rows of an array literal.
    `sizes` are the numbers on each line above the maze that holds nothing else, and
    `heading` is the last line above it.
    """

    lines: list[str]
    numbers: Sequence[int] | None = None
    sizes: dict[int, list[int]] = field(default_factory=dict)
    heading: str = ""

    def place(self, row: int) -> str:
        """Name a row for a message."""
        return f"row {row}" if self.numbers is None else f"line {self.numbers[row]}"

    def sample(self) -> list[str]:
        """Return a few lines from the top to the bottom, to tell the style by."""
        return [*self.lines[:: len(self.lines) // 16 + 1], self.lines[-1]]

    def rows(self, part: slice) -> "Body":
        """Keep some of the lines."""
        return replace(self, lines=self.lines[part], numbers=self.numbers and self.numbers[part])

    def filled(self) -> "Body":
        """Leave out the empty lines."""
        rows = [row for row, line in enumerate(self.lines) if line.strip(_BLANK)]
        numbers = self.numbers and [self.numbers[row] for row in rows]
        return replace(self, lines=[self.lines[row] for row in rows], numbers=numbers)

    def sheet(self) -> Sheet:
        """Return the characters as an array, with short rows filled out by spaces."""
        lengths = list(map(len, self.lines))
        width = max(lengths)
        if width * len(lengths) > MAX_PADDING * sum(lengths) + 1_000_000:
            raise MazeError(f"{self.place(lengths.index(width))}: it is far longer than the rest.")
        text = "".join([line.ljust(width) for line in self.lines])
        if text.isascii():
            return np.frombuffer(text.encode("ascii"), np.uint8).reshape(-1, width)
        return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").reshape(-1, width)


def tidy(text: str) -> str:
    """Remove colours and what else takes no room, and make spaces and digits plain ones."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[(?:0|1|22|3[0-9]|9[0-7]|;)*+m", "", text)
    if not text.isascii():
        for code, plain in _PLAIN.items():
            text = text.replace(chr(code), plain)
    return text.rstrip("\x1a")  # how DOS ended a file


def find_body(text: str) -> Body:
    """Drop the empty lines and captions above and below the maze."""
    lines = text.split("\n")
    rows = [row for row, line in enumerate(lines) if line.strip(_BLANK)]
    if not rows:
        raise MazeError("it is empty.")
    sample = [lines[row][:500] for row in rows[:: len(rows) // 64 + 1]]
    leading = len(list(takewhile(_NUMBERS.fullmatch, sample[:3])))
    sample = sample[leading:] if len(sample) > 2 * leading else sample
    sample = [line for line in sample if not _RULE.fullmatch(line)] or sample
    ink = _ink(sample)
    ink = _ink([line for line in sample if not _has_words(line, ink)] or sample)
    middle = (lines[row] for row in rows[len(rows) // 2 :][:200] + rows[::-1][:200])
    drawn = (line for line in middle if ink & set(line[:500]) and not _has_words(line, ink))
    model = next(drawn, lines[rows[len(rows) // 2]])
    top = _count_captions([lines[row] for row in rows[:1000]], ink, model, above=True)
    bottom = _count_captions([lines[row] for row in rows[top:][:-1000:-1]], ink, model, above=False)
    if top + bottom >= len(rows):
        raise MazeError("it holds words or sizes, but no maze.")
    if re.fullmatch(r"row,col(,x,y)?", lines[rows[0]]):
        raise MazeError("this lists the cells of a route, and is not a maze.")
    sizes = {
        row + 1: [int(number) for number in re.findall("[0-9]+", lines[row])]
        for row in rows[:top]
        if _NUMBERS.fullmatch(lines[row])
    }
    first, last = rows[top], rows[-1 - bottom]
    body = Body(
        lines[first : last + 1],
        range(first + 1, last + 2),
        sizes,
        lines[rows[top - 1]] if top else "",
    )
    _check_no_caption_inside(body, ink, model)
    return body


def check_printable(body: Body, chars: Sequence[str]) -> None:
    """Refuse a maze whose characters, all listed, include one that has no place or width."""
    for char in chars:
        if not char.isprintable() and char != "\N{IDEOGRAPHIC SPACE}":
            row = next(row for row, line in enumerate(body.lines) if char in line)
            what = "a tab, whose width is unknown. Use spaces"
            raise MazeError(
                f"{body.place(row)}: it holds "
                f"{what if char == chr(9) else f'the control character {char!r}'}."
            )


def check_size(body: Body, shape: tuple[int, int], is_numbers: bool) -> None:
    """Refuse a size line that the maze does not bear out, in cells or in rooms."""
    rows, cols = shape
    right = [{rows, cols}, {rows // 2, cols // 2}, {len(body.lines), len(body.lines[0].rstrip())}]
    # Above a drawing, a lone number may well be its level.
    claims = {line: size[:2] for line, size in body.sizes.items() if is_numbers or size[1:]}
    if claims and not any(
        set(size) == each if size[1:] else size[0] in each
        for size in claims.values()
        for each in right
    ):
        line, size = next(iter(claims.items()))
        raise MazeError(
            f"line {line}: {' '.join(map(str, size))} is neither a whole row nor the size of the "
            f"maze below, which is {rows} x {cols}. Is the file cut off?"
        )


def _ink(lines: list[str]) -> set[str]:
    counts = Counter("".join(lines))
    for char in _BLANK:
        del counts[char]
    total = counts.total()
    ink = {char for char, count in counts.items() if count >= max(2, INK * total)}
    if sum(counts[digit] for digit in "0123456789") >= 0.4 * total:
        ink |= set("0123456789")
    return ink


def _has_words(line: str, ink: set[str]) -> bool:
    if not re.search(r"[^\W\d_]{3}", line[:500]):
        return False
    line = re.sub(r"(?i)\b(?:inf(?:inity)?|nan|true|false|null|none)\b", "0", line[:500])
    if line.strip().isalpha() and sum(map(ink.__contains__, line)) >= 0.4 * len(line.strip()):
        return False
    foreign = sum(char.isalnum() and char not in ink for char in line)
    drawn = sum(char in ink and not char.isalnum() for char in line)
    words = (set(word.lower()) - ink for word in re.findall(r"[^\W\d_]{3,}", line))
    return foreign > drawn / 2 and any(len(word) >= 3 and word - set("segox") for word in words)


def _count_captions(lines: list[str], ink: set[str], model: str, above: bool) -> int:
    """Count the lines before the first that belongs to the maze. `model` is one that does."""
    count = 0
    for index, line in enumerate(lines):
        bare_comment = _COMMENT.fullmatch(line) and len(line.strip()) <= 2 < len(model.strip())
        width = len(line.strip())
        underlines = count and _RULE.fullmatch(line) and width == len(lines[index - 1].strip())
        follows = (bare_comment and count) or (underlines and abs(width - len(model.strip())) > 2)
        if follows or _is_caption(line, ink, model, above):
            count = index + 1
        elif not bare_comment:
            break
    return count


def _is_caption(line: str, ink: set[str], model: str, above: bool) -> bool:
    if "0" in ink and _is_spoilt_row(line, model):
        return False
    if _has_words(line, ink) or line.lstrip().startswith("```"):
        return True
    if "0" in ink and "9" in ink:
        if _NUMBERS.fullmatch(line):
            return above and _is_shorter(line, model)
        if _COMMENT.match(line) and "#" not in ink and not re.search("[#;%]", model):
            return len(line.split()) != len(model.split()) or len(line) != len(model)
    elif _NUMBERS.fullmatch(line) and not set(line.strip()) <= ink | set(_BLANK):
        return True
    elif (comment := _COMMENT.match(line)) and re.match(r"\w[\w ]*+$", line[comment.end() :][:40]):
        return len(line.rstrip()) != len(model.rstrip()) and bool(re.search("[0-9]", line))
    chars = set(line) - set(_BLANK)
    if chars & ink or chars & set(model) or (chars == {"_"} and "|" in model):
        return False
    if len(line.rstrip()) == len(model.rstrip()) and (chars - set("=-") or "|" in model):
        return False
    # What is left is a rule or a fence, unless it is one or two marks outside the wall.
    return any(len(part) > 1 for part in line.split()) and not (
        chars & set(".#") or chars <= set("SGE")
    )


def _is_spoilt_row(line: str, model: str) -> bool:
    """Say whether a line is a row of this number grid, even if a cell of it holds words."""
    separator = next((char for char in "\t;," if char in model.strip()), None)
    cells = line.strip().split(separator)
    numbers = sum(bool(re.fullmatch(r'[-+"., \d]*\d[". ]*', cell)) for cell in cells)
    is_long = len(cells) == len(model.strip().split(separator)) > 1
    return is_long and 2 * numbers >= len(cells) + (separator is None) and numbers < len(cells)


def _is_shorter(line: str, model: str) -> bool:
    """Say whether a line of a few numbers is too short to be a row of this number grid."""
    parts, cells = (re.findall(r'[^\s",;]+', each) for each in (line, model))
    if len(cells) == 1:
        return len(parts) > 1 or (len(parts[0]) < len(cells[0]) and model.strip().isalnum())
    if separators := set(model.strip(" ")) & set(",;\t"):
        has_empty_cells = re.search(r"[,;\t]{2}|^[,;\t]", model.rstrip(_BLANK))
        if has_empty_cells and separators & set(line):
            return False
    return len(parts) < len(cells) and (len(parts) > 1 or len(parts[0]) < len(model.strip()))


def _check_no_caption_inside(body: Body, ink: set[str], model: str) -> None:
    odd = [row for row, line in enumerate(body.lines) if len(line) != len(model)][:1000]
    for row in odd:
        line = body.lines[row]
        is_size = _NUMBERS.fullmatch(line) and len(line.strip()) > 1 and not ink & set(line)
        if _is_spoilt_row(line, model):
            continue
        if is_size or (_has_words(line, ink) and re.match(r"(#|//|;)? ?\w[\w :=.,-]*$", line[:99])):
            raise MazeError(
                f"{body.place(row)}: this caption has rows above and below it. "
                "Keep one maze in a file, with nothing between its rows."
            )
