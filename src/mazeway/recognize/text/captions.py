"""Telling the rows of a maze from its captions: a title, comments, a size or a legend.

The lines of the commonest width are taken as reference rows. Every other line is compared with them
in three ways: whether it is as wide, how much of it is drawn with their symbols, and whether it has
words.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, takewhile
from typing import Literal

from mazeway.errors import MazeError, counted
from mazeway.files import Options
from mazeway.recognize.conventions import (
    EITHER,
    SURELY_FLOOR,
    SURELY_WALL,
    UNKNOWN,
    end_role,
    is_box_drawing,
    is_cell_word,
    line_symbols,
    wall_likelihood,
)
from mazeway.recognize.grid import normalize_symbol
from mazeway.recognize.symbols import MIN_FRAME_SHARE, is_number
from mazeway.recognize.text.body import BLANK, SAMPLE_WIDTH, Body
from mazeway.recognize.text.legends import is_legend
from mazeway.recognize.text.separated import cells_of, find_separator
from mazeway.recognize.text.size_and_ends import labelled_ends
from mazeway.recognize.walls import has_walls

MAX_CAPTIONS = 1000
"""At most this many lines are classified, from the top and from the bottom."""

MIN_DRAWN_SHARE = 2 / 3
"""A line is a row if this share of it is the maze's own symbols, whatever else it holds."""

MIN_WORD_LETTERS = 3
"""A run of this many different letters is a word, unless the maze is drawn with them."""

MIN_ROW_OF_DIGITS = 5
"""A shorter line of digits above or below a maze is more often its size or an end than a row."""

NUMBERS = re.compile(r'[\s"(]*+[0-9]{1,9}(?:[\s",;x\xd7()]++[0-9]{1,9}){0,6}[\s",;)]*+')
"""A line of a few whole numbers, such as a size and two ends."""

RULE = re.compile(r"\s*+(\S)\1*+[\s,;]*+")
"""A line of one repeated character: an underline, an empty comment, or an outer wall."""

_PROSE = re.compile(r"([^\W\d])(?!\1)(\w)(?!\1|\2)[^\W\d][:,]? [^\W\d]{2}|^(#+|//) [a-zA-Z]{4}")
_FENCE_OR_SIZE = re.compile(r"\s*+(```|[0-9]++x[0-9]++(?!\w))")
_COMMENT = re.compile(r"\s*+(#++|//++|;++|%++) ?(?=\w*+ ?[0-9]|\w{3})[^#%]*+")
_TITLE = re.compile(r"[#/;=-]*+ ?\w[\w :=.,-]{1,99}+")
_HEADING = re.compile(r"[A-Za-z][a-z]{3}[\w ]{0,99}+:")

Kind = Literal["row", "caption", "either"]


class ReferenceRows:
    """A sample of the lines that are surely rows, to compare the others with.

    Attributes:
        lines: the sampled lines that have the commonest width.
        usual_width: that width, in cells.
        separator: the character between cells, or None.
        counts: how often each symbol appears in them.
    """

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
        """List a line's visible cells, with `0` for every number and `|` for every stroke."""
        cells = [cell.strip(' "') for cell in cells_of(line[:SAMPLE_WIDTH], self.separator)]
        families = {cell: _family(cell) for cell in set(cells)}
        return [families[cell] for cell in cells if cell]

    def classify(self, line: str) -> Kind:
        """Return whether a line is a row, a caption, or could be either."""
        own, fits = self.symbols(line), self.width(line) == self.usual_width
        others = self.counts - Counter(own if line in self.lines and self.lines[1:] else [])
        drawing_symbols = {symbol for symbol in others if self.counts[symbol] > 1}
        is_drawn = sum(symbol in drawing_symbols for symbol in own) >= MIN_DRAWN_SHARE * len(own)
        has_drawing_symbol = any(
            s in drawing_symbols - {"0"} or wall_likelihood(s) in (SURELY_FLOOR, SURELY_WALL)
            for s in set(own)
        )
        if _FENCE_OR_SIZE.match(line) or (_COMMENT.fullmatch(line) and not fits and not is_drawn):
            return "caption"
        if NUMBERS.fullmatch(line):
            return self._classify_numbers(line, is_drawn)
        if self.separator and fits:  # a word such as Start may be alone in a row of empty cells
            drawing_symbols |= set(filter(is_cell_word, own))
        if _has_words(line, drawing_symbols) and not is_drawn:
            is_packed = self.separator is None and " " not in line.strip()
            is_mixed = has_drawing_symbol and not line.strip().isalpha()
            return ("row" if is_mixed else "either") if fits and is_packed else "caption"
        # On a blank floor, a row may hold only a few marks, but is then indented or padded.
        is_spaced = not self.separator and (line[:1] == " " or len(line) == len(self.lines[0]))
        is_marks = all(len(part) == 1 and (part.isalpha() or is_spaced) for part in line.split())
        # Rows on a blank floor differ in width, so the reference rows may lack a wall or a mark.
        is_conventional = not RULE.fullmatch(line) and all(map(_is_conventional, {*line}))
        is_row = fits or is_drawn or has_drawing_symbol or is_marks or is_conventional
        return "row" if is_row else "caption"

    def cannot_be_row(self, line: str) -> bool:
        """Return whether a line would add blank cells to a maze that has none."""
        if self.separator:
            return self.width(line) != self.usual_width
        has_blanks = any(" " in row.strip() for row in self.lines)
        if has_blanks or not any(wall_likelihood(s) < UNKNOWN for s in self.counts):
            return False
        return " " in line.strip() or self.width(line) != self.usual_width

    def is_short_row(self, line: str) -> bool:
        """Return whether a line of a few numbers may be a row of a number grid that was cut off."""
        is_alike = set(line) <= {*"".join(self.lines), *"0123456789"}
        is_short = self.width(line) < self.usual_width and bool(NUMBERS.fullmatch(line))
        return is_short and is_alike and self.counts["0"] > 1

    def _classify_numbers(self, line: str, is_drawn: bool) -> Kind:
        """Classify a line of a few whole numbers, which may be a row, a size or an end."""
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
        # A spreadsheet pads a line that holds the size with empty cells.
        count = len(self.symbols(line))
        is_size = count < self.usual_width and self.width(line.rstrip(BLANK)) == count
        is_size &= count == 2 or all(count < len(self.symbols(row)) for row in rows)
        return "caption" if rows and is_size and set(line) - set("".join(rows)) else "row"


def find_body(text: str, options: Options) -> Body:
    """Return the lines of the maze, without the empty lines and captions above and below it.

    If `options.skip` is given, the maze begins after exactly that many lines.
    """
    lines, skip = text.split("\n"), options.skip or 0
    whole = Body(lines, range(1, len(lines) + 1))
    rows = [row for row in range(skip, len(lines)) if lines[row].strip(BLANK)]
    if not rows:
        raise MazeError(f"it is empty{f' after line {skip}' * bool(skip)}.")
    if re.fullmatch(r"(layer,)?row,col(,x,y)?", lines[rows[0]]):
        raise MazeError("this lists the cells of a route, and is not a maze.")
    reference = ReferenceRows(whole.rows(rows))
    # A legend below the maze repeats the ends, which makes the top row look like a legend too.
    has_last_legend = len({*lines[rows[-1]]}) > len({*lines[rows[0]]}) and is_legend(
        lines[rows[-1]], (lines[row] for row in rows[:-1]), reference.separator
    )
    upper = rows[:-1] if has_last_legend else rows
    top = 0 if options.skip is not None else _count_captions(whole, upper, reference, options)
    bottom = _count_captions(whole, rows[top:][::-1], reference, options)
    has_size = top and NUMBERS.fullmatch(lines[rows[0]])
    if bottom == 1 and reference.is_short_row(lines[rows[-1]]) and not has_size:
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
        margins=(_margin(lines[skip:first][::-1], reference), _margin(below, reference)),
        skipped=[f"{counted(count, 'line')} {side}" for side, count in counts.items() if count],
    )


def inner_captions(body: Body) -> list[int]:
    """Return the indices of the titles and sizes between the rows."""
    usual = Counter(map(len, body.lines)).most_common(1)[0][0]
    odd = {row: s for row, s in enumerate(body.lines) if len(s) != usual and _TITLE.fullmatch(s)}
    headings = [row for row, line in enumerate(body.lines) if _HEADING.fullmatch(line)]
    if not odd:
        return headings
    reference = ReferenceRows(body.filled())
    rows = [row for row, line in odd.items() if reference.width(line) != reference.usual_width]
    captions = [row for row in rows[:MAX_CAPTIONS] if reference.classify(odd[row]) == "caption"]
    return sorted({*headings, *(row for row in captions if not reference.is_short_row(odd[row]))})


def _count_captions(
    whole: Body, rows: list[int], reference: ReferenceRows, options: Options
) -> int:
    """Count the captions before the first row of the maze. `rows` may run down or up the text."""
    for count, row in enumerate(rows[:MAX_CAPTIONS]):
        kind = reference.classify(whole.lines[row])
        others = (whole.lines[other] for other in rows[count + 1 :])
        if kind == "row" and is_legend(whole.lines[row], others, reference.separator):
            kind = "either"
        if kind == "row" and not _decorates_caption(whole.lines, row, reference):
            return count
        if kind == "either" and not _is_caption(whole, rows[count:], reference, options):
            return count
    if len(rows) > MAX_CAPTIONS:
        problem = f"over {MAX_CAPTIONS:,} lines above or below the maze are not rows of it."
        raise MazeError(problem, "Remove them, or leave out those above with {skip}.")
    return len(rows)


def _decorates_caption(lines: list[str], row: int, reference: ReferenceRows) -> bool:
    """Return whether a line is an empty comment among other comments, or a title's underline."""
    rule = lines[row].rstrip()
    if not RULE.fullmatch(rule) or reference.width(rule) == reference.usual_width:
        return False
    around = lines[max(0, row - 2) : row + 3]
    near = [line for line in around if reference.classify(line) == "caption"]
    lengths = map(len, near) if rule[-1] in "-=_~" else ()
    return len(rule) in lengths or any(line.startswith(f"{rule} ") for line in near)


def _is_caption(whole: Body, rows: list[int], reference: ReferenceRows, options: Options) -> bool:
    """Decide whether `rows[0]`, which could be a row or a caption, is a caption; or else ask."""
    decided = (row for row in rows[1:] if reference.classify(whole.lines[row]) != "either")
    inner = next(decided, None)
    if inner is None or options.costs:
        return False
    is_walled = _is_outer_wall(whole.lines[inner].strip())
    others = (whole.lines[row] for row in rows[1:])
    has_legend = is_legend(whole.lines[rows[0]], others, reference.separator)
    if has_legend and reference.cannot_be_row(whole.lines[rows[0]]):
        return True
    if has_legend and reference.width(whole.lines[inner]) != reference.usual_width:
        is_walled = False  # a short run of walls is not an outer wall
    if is_walled or abs(inner - rows[0]) > rows.index(inner):
        return True  # an outer wall, or an empty line, separates it from the maze
    has_an_end = options.start is not None or options.goal is not None
    can_skip_legend = has_legend and inner > rows[0]
    if has_walls(options) and has_an_end and not can_skip_legend:
        return False
    problem = "this line may be a row of the maze, or a caption."
    if inner > rows[0]:
        raise whole.error(rows[0], problem, "Say {}.", [{"skip": inner}, {"skip": rows[0]}])
    advice = "For a row, say {wall}, {start} and {goal}; for a caption, put an empty line above it."
    raise whole.error(rows[0], problem, advice)


def _is_outer_wall(line: str) -> bool:
    """Return whether nearly all of a line is drawn with the usual symbols for walls."""
    strokes = line_symbols({*line, "|"}) if "+" in line else []
    walls = sum(wall_likelihood(char) > UNKNOWN or char in strokes for char in line)
    return walls >= MIN_FRAME_SHARE * len(line)


def _margin(lines: list[str], reference: ReferenceRows) -> int:
    """Count the blank lines next to the maze that may be rows of floor.

    If a caption lies beyond them, only those that are as wide as the maze count.
    """
    blank = list(takewhile(lambda line: not line.strip(BLANK), lines))
    if reference.separator:
        return sum(reference.separator in line for line in blank)
    if blank == lines:
        return len(blank)
    return sum(len(line) >= reference.usual_width for line in blank)


def _is_conventional(char: str) -> bool:
    """Return whether a character other than a digit is commonly a wall, floor, start or goal."""
    return not char.isdigit() and (wall_likelihood(char) != UNKNOWN or end_role(char) != EITHER)


def _has_words(line: str, drawing_symbols: set[str]) -> bool:
    """Return whether a line has a word that is not made of the maze's own symbols."""
    runs = re.findall(r"[^\W\d_]+", line[:SAMPLE_WIDTH])
    # Runs of S, E, G, O and X are marks side by side.
    words = [run for run in runs if run.lower().strip("segox")]
    words = [word for word in words if _family(word) not in {*drawing_symbols, "0"}]
    return any(len(set(word) - drawing_symbols) >= MIN_WORD_LETTERS for word in words)


def _family(cell: str) -> str:
    """Return one symbol for all numbers, one for all strokes, and any word in lower case."""
    if is_number(normalize_symbol(cell)):
        return "0"
    return "|" if cell in "+-_|" or is_box_drawing(cell) else cell.lower() if cell[1:] else cell
