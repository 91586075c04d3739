"""Which lines of a text are the maze, and which are its title, comments or size.

The lines of the commonest width are surely rows. Any other is judged against them by three signs:
whether it is as wide, how much of it is drawn with their symbols, and whether it has words.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, takewhile
from typing import Literal

from mazeway.errors import MazeError, counted
from mazeway.files import Options
from mazeway.recognize.customs import (
    EITHER,
    FLOOR,
    SOLID,
    UNKNOWN,
    is_box,
    is_word,
    role,
    strokes,
    weight,
)
from mazeway.recognize.grid import spelling
from mazeway.recognize.symbols import FRAME, is_number
from mazeway.recognize.text.body import BLANK, SAMPLE_WIDTH, Body
from mazeway.recognize.text.legends import is_legend
from mazeway.recognize.text.separated import cells_of, find_separator
from mazeway.recognize.text.stated import labelled_ends
from mazeway.recognize.walls import has_walls

MOST_CAPTIONS = 1000
"""Only so many lines are looked at, from the top and from the bottom."""

MOSTLY_DRAWN = 2 / 3
"""A line with this share of the maze's own symbols is a row, whatever else it holds."""

WORD = 3
"""So many different letters in a run, none of which draws the maze, are a word."""

MIN_ROW_OF_DIGITS = 5
"""A shorter line of digits above or below a maze is more often its size or an end than a row."""

NUMBERS = re.compile(r'[\s"(]*+[0-9]{1,9}(?:[\s",;x\xd7()]++[0-9]{1,9}){0,6}[\s",;)]*+')
"""A line of a few whole numbers, such as a size and two ends."""

RULE = re.compile(r"\s*+(\S)\1*+[\s,;]*+")
"""A line of one character: an underline, a bare comment mark, or an outer wall."""

_PROSE = re.compile(r"([^\W\d])(?!\1)(\w)(?!\1|\2)[^\W\d][:,]? [^\W\d]{2}|^(#+|//) [a-zA-Z]{4}")
_FENCE_OR_SIZE = re.compile(r"\s*+(```|[0-9]++x[0-9]++(?!\w))")
_COMMENT = re.compile(r"\s*+(#++|//++|;++|%++) ?(?=\w*+ ?[0-9]|\w{3})[^#%]*+")
_TITLE = re.compile(r"[#/;=-]*+ ?\w[\w :=.,-]{1,99}+")
_HEADING = re.compile(r"[A-Za-z][a-z]{3}[\w ]{0,99}+:")

Kind = Literal["row", "caption", "either"]


class SureRows:
    """The `lines` of the `usual_width`, what parts their cells, and the `counts` of symbols."""

    def __init__(self, body: Body) -> None:
        lines = [line for line in body.sample() if not _PROSE.search(line[:SAMPLE_WIDTH])]
        self.separator = find_separator(lines or body.sample())
        if not lines and not self.separator:
            raise MazeError("it holds words, but no maze.")
        lines = lines or body.sample()
        shapes = {line: (self.width(line), not NUMBERS.fullmatch(line)) for line in lines}
        votes = Counter(map(shapes.get, lines))

        def likelihood(line: str) -> tuple[bool, int]:
            return not RULE.fullmatch(line), (votes[shapes[line]] - 1) * len(line.strip())

        self.usual_width = self.width(max(reversed(lines), key=likelihood))
        self.lines = [line for line in lines if shapes[line][0] == self.usual_width]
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
        own, fits = self.symbols(line), self.width(line) == self.usual_width
        others = self.counts - Counter(own if line in self.lines and self.lines[1:] else [])
        ink = {symbol for symbol in others if self.counts[symbol] > 1}
        is_drawn = sum(symbol in ink for symbol in own) >= MOSTLY_DRAWN * len(own)
        has_ink = any(s in ink - {"0"} or weight(s) in (FLOOR, SOLID) for s in set(own))
        if _FENCE_OR_SIZE.match(line) or (_COMMENT.fullmatch(line) and not fits and not is_drawn):
            return "caption"
        if NUMBERS.fullmatch(line):
            return self._judge_numbers(line, is_drawn)
        if self.separator and fits:
            ink |= set(filter(is_word, own))  # such as Start, alone in a row of empty cells
        if _has_words(line, ink) and not is_drawn:
            is_packed = self.separator is None and " " not in line.strip()
            is_mixed = has_ink and not line.strip().isalpha()
            return ("row" if is_mixed else "either") if fits and is_packed else "caption"
        # On a blank floor, a row may hold only a few marks, but is indented or filled out.
        is_spaced = not self.separator and (line[:1] == " " or len(line) == len(self.lines[0]))
        is_marks = all(len(part) == 1 and (part.isalpha() or is_spaced) for part in line.split())
        # Rows on a blank floor differ in width, so the sure rows may lack their walls or marks.
        is_customary = not RULE.fullmatch(line) and all(map(_is_customary, {*line}))
        return "row" if fits or is_drawn or has_ink or is_marks or is_customary else "caption"

    def is_short_row(self, line: str) -> bool:
        """Say whether a line of a few numbers may be a row of a number grid, cut off."""
        is_alike = set(line) <= {*"".join(self.lines), *"0123456789"}
        is_short = self.width(line) < self.usual_width and bool(NUMBERS.fullmatch(line))
        return is_short and is_alike and self.counts["0"] > 1

    def _judge_numbers(self, line: str, is_drawn: bool) -> Kind:
        rows = [each for each in self.lines if each != line]
        if self.separator is None and not line.strip().isdigit():
            return "row" if is_drawn and {*line} <= {*"".join(rows)} - {","} else "caption"
        if self.width(line) != self.usual_width:
            # It may be a row of a second, narrower maze.
            cells = cells_of(line.strip(), self.separator)
            is_alike = all(len(cell) == 1 for cell in cells) and {*line} <= {*"".join(rows)}
            is_long = min(len(cells), self.usual_width) >= MIN_ROW_OF_DIGITS
            return "row" if is_alike and is_long else "caption"
        if self.separator is None:
            return "row" if is_drawn or self.usual_width == 1 else "either"
        # A spreadsheet fills out a size with empty cells.
        count = len(self.symbols(line))
        is_size = count < self.usual_width and self.width(line.rstrip(BLANK)) == count
        is_size &= count == 2 or all(count < len(self.symbols(row)) for row in rows)
        return "caption" if rows and is_size and set(line) - set("".join(rows)) else "row"


def find_body(text: str, options: Options) -> Body:
    """Drop the empty lines and captions above and below the maze. After `skip`, it begins."""
    lines, skip = text.split("\n"), options.skip or 0
    whole = Body(lines, range(1, len(lines) + 1))
    rows = [row for row in range(skip, len(lines)) if lines[row].strip(BLANK)]
    if not rows:
        raise MazeError(f"it is empty{f' after line {skip}' * bool(skip)}.")
    if re.fullmatch(r"(layer,)?row,col(,x,y)?", lines[rows[0]]):
        raise MazeError("this lists the cells of a route, and is not a maze.")
    sure = SureRows(whole.rows(rows))
    # A legend below the maze repeats the ends, which makes the top row look like a legend too.
    has_last_legend = len({*lines[rows[-1]]}) > len({*lines[rows[0]]}) and is_legend(
        lines[rows[-1]], (lines[row] for row in rows[:-1]), sure.separator
    )
    upper = rows[:-1] if has_last_legend else rows
    top = 0 if options.skip is not None else _count_captions(whole, upper, sure, options)
    bottom = _count_captions(whole, rows[top:][::-1], sure, options)
    has_size = top and NUMBERS.fullmatch(lines[rows[0]])
    if bottom == 1 and sure.is_short_row(lines[rows[-1]]) and not has_size:
        bottom = 0  # with no size to check against, it may be a row that is cut off
    if top + bottom >= len(rows):
        raise MazeError("it holds words or sizes, but no maze.")
    first, end = rows[top], rows[-1 - bottom] + 1
    around = [lines[row] for row in rows[:top] + rows[len(rows) - bottom :]]
    numbers = re.findall("[0-9]+", " ".join(filter(NUMBERS.fullmatch, around)))
    counts = {"above": sum(bool(line.strip(BLANK)) for line in lines[:first]), "below": bottom}
    below = lines[end:] if lines[-1] else lines[end:-1]
    return replace(
        whole.rows(range(first, end)),
        heading=around[top - 1] if top else "",
        stated=[*map(int, numbers), *labelled_ends("\n".join(around))],
        size_line=next((row + 1 for row in rows[:top] if NUMBERS.fullmatch(lines[row])), None),
        margins=(_margin(lines[skip:first][::-1], sure), _margin(below, sure)),
        skipped=[f"{counted(count, 'line')} {side}" for side, count in counts.items() if count],
    )


def inner_captions(body: Body) -> list[int]:
    """Find the titles and sizes between the rows."""
    usual = Counter(map(len, body.lines)).most_common(1)[0][0]
    odd = {row: s for row, s in enumerate(body.lines) if len(s) != usual and _TITLE.fullmatch(s)}
    headings = [row for row, line in enumerate(body.lines) if _HEADING.fullmatch(line)]
    if not odd:
        return headings
    sure = SureRows(body.filled())
    rows = [row for row, line in odd.items() if sure.width(line) != sure.usual_width][
        :MOST_CAPTIONS
    ]
    rows = [r for r in rows if sure.judge(odd[r]) == "caption" and not sure.is_short_row(odd[r])]
    return sorted({*rows, *headings})


def _count_captions(whole: Body, rows: list[int], sure: SureRows, options: Options) -> int:
    """Count the lines, from one end of the text, before the first that belongs to the maze."""
    for count, row in enumerate(rows[:MOST_CAPTIONS]):
        kind = sure.judge(whole.lines[row])
        others = (whole.lines[other] for other in rows[count + 1 :])
        if kind == "row" and is_legend(whole.lines[row], others, sure.separator):
            kind = "either"
        if kind == "row" and not _adorns_caption(whole.lines, row, sure):
            return count
        if kind == "either" and not _is_caption(whole, rows[count:], sure, options):
            return count
    if len(rows) > MOST_CAPTIONS:
        problem = f"over {MOST_CAPTIONS:,} lines above or below its maze are no rows."
        raise MazeError(problem, "Remove them, or leave out those above with {skip}.")
    return len(rows)


def _adorns_caption(lines: list[str], row: int, sure: SureRows) -> bool:
    """Say whether a line is the bare mark of a comment near it, or the underline of a title."""
    rule = lines[row].rstrip()
    if not RULE.fullmatch(rule) or sure.width(rule) == sure.usual_width:
        return False
    near = [line for line in lines[max(0, row - 2) : row + 3] if sure.judge(line) == "caption"]
    lengths = map(len, near) if rule[-1] in "-=_~" else ()
    return len(rule) in lengths or any(line.startswith(f"{rule} ") for line in near)


def _is_caption(whole: Body, rows: list[int], sure: SureRows, options: Options) -> bool:
    """Settle a line that is as wide as the maze, but is not drawn as the maze is."""
    inner = next((row for row in rows[1:] if sure.judge(whole.lines[row]) != "either"), None)
    if inner is None or options.costs:
        return False
    line = whole.lines[inner].strip()
    lines = strokes({*line, "|"}) if "+" in line else []
    is_walled = sum(weight(char) > UNKNOWN or char in lines for char in line) >= FRAME * len(line)
    others = (whole.lines[row] for row in rows[1:])
    has_legend = is_legend(whole.lines[rows[0]], others, sure.separator)
    if has_legend and sure.width(whole.lines[inner]) != sure.usual_width:
        is_walled = False  # a short run of walls is no outer wall
    if is_walled or abs(inner - rows[0]) > rows.index(inner):
        return True  # an outer wall, or an empty line, parts it from the maze
    has_an_end = options.start is not None or options.goal is not None
    can_skip_legend = has_legend and inner > rows[0]
    if has_walls(options) and has_an_end and not can_skip_legend:
        return False
    problem = "this line may be a row of the maze, or a caption."
    if inner > rows[0]:
        raise whole.error(rows[0], problem, "Say {}.", [{"skip": inner}, {"skip": rows[0]}])
    advice = "For a row, say {wall}, {start} and {goal}; for a caption, put an empty line above it."
    raise whole.error(rows[0], problem, advice)


def _margin(lines: list[str], sure: SureRows) -> int:
    """Count the blank lines that may be rows, stripped or not; beside a caption, only full ones."""
    blank = list(takewhile(lambda line: not line.strip(BLANK), lines))
    if sure.separator:
        return sum(sure.separator in line for line in blank)
    return len(blank) if blank == lines else sum(len(line) >= sure.usual_width for line in blank)


def _is_customary(char: str) -> bool:
    """Return whether a character other than a digit is commonly a wall, floor, start or goal."""
    return not char.isdigit() and (weight(char) != UNKNOWN or role(char) != EITHER)


def _has_words(line: str, ink: set[str]) -> bool:
    runs = re.findall(r"[^\W\d_]+", line[:SAMPLE_WIDTH])
    words = [run for run in runs if run.lower().strip("segox") and _family(run) not in {*ink, "0"}]
    return any(len(set(word) - ink) >= WORD for word in words)


def _family(cell: str) -> str:
    if is_number(spelling(cell)):
        return "0"
    return "|" if cell in "+-_|" or is_box(cell) else cell.lower() if cell[1:] else cell
