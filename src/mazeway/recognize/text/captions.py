"""Which lines of a text are the maze, and which are its title, comments or size."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.recognize.customs import UNKNOWN, strokes, weight
from mazeway.recognize.symbols import FRAME, counted
from mazeway.recognize.text.body import BLANK, Body
from mazeway.recognize.text.core import NUMBERS, RULE, Core
from mazeway.recognize.text.stated import labelled_ends

MOST_CAPTIONS = 1000
"""Only so many lines are looked at, from the top and from the bottom."""

_TITLE = re.compile(r"[#/;=-]*+ ?\w[\w :=.,-]{1,99}+")


def find_body(text: str, options: Options) -> Body:
    """Drop the empty lines and captions above and below the maze. After `skip`, it begins."""
    lines, skip = text.split("\n"), options.skip or 0
    whole = Body(lines, range(1, len(lines) + 1))
    rows = [row for row in range(skip, len(lines)) if lines[row].strip(BLANK)]
    if not rows:
        raise MazeError(f"it is empty{f' after line {skip}' * bool(skip)}.")
    if re.fullmatch(r"(layer,)?row,col(,x,y)?", lines[rows[0]]):
        raise MazeError("this lists the cells of a route, and is not a maze.")
    core = Core(whole.rows(rows))
    top = 0 if options.skip is not None else _count_captions(whole, rows, core, options)
    bottom = _count_captions(whole, rows[top:][::-1], core, options)
    if (
        bottom == 1
        and core.is_short_row(lines[rows[-1]])
        and not NUMBERS.fullmatch(lines[rows[0]] * bool(top))
    ):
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
        margins=(_margin(lines[skip:first][::-1], core), _margin(below, core)),
        skipped=[f"{counted(count, 'line')} {side}" for side, count in counts.items() if count],
    )


def inner_captions(body: Body) -> list[int]:
    """Find the titles and sizes between the rows."""
    usual = Counter(map(len, body.lines)).most_common(1)[0][0]
    odd = {row: s for row, s in enumerate(body.lines) if len(s) != usual and _TITLE.fullmatch(s)}
    if not odd:
        return []
    core = Core(body.filled())
    rows = [row for row, line in odd.items() if core.width(line) != core.usual][:MOST_CAPTIONS]
    return [r for r in rows if core.judge(odd[r]) == "caption" and not core.is_short_row(odd[r])]


def _count_captions(whole: Body, rows: list[int], core: Core, options: Options) -> int:
    """Count the lines, from one end of the text, before the first that belongs to the maze."""
    for count, row in enumerate(rows[:MOST_CAPTIONS]):
        kind = core.judge(whole.lines[row])
        if kind == "row" and not _adorns_caption(whole.lines, row, core):
            return count
        if kind == "either" and not _is_caption(whole, rows[count:], core, options):
            return count
    return len(rows[:MOST_CAPTIONS])


def _adorns_caption(lines: list[str], row: int, core: Core) -> bool:
    """Say whether a line is the bare mark of a comment near it, or the underline of a title."""
    rule = lines[row].rstrip()
    if not RULE.fullmatch(rule) or core.width(rule) == core.usual:
        return False
    near = [line for line in lines[max(0, row - 2) : row + 3] if core.judge(line) == "caption"]
    lengths = map(len, near) if rule[-1] in "-=_~" else ()
    return len(rule) in lengths or any(line.startswith(f"{rule} ") for line in near)


def _is_caption(whole: Body, rows: list[int], core: Core, options: Options) -> bool:
    """Settle a line that is as wide as the maze, but is not drawn as the maze is."""
    inner = next((row for row in rows if core.judge(whole.lines[row]) != "either"), None)
    if inner is None or options.costs:
        return False
    line = whole.lines[inner].strip()
    lines = strokes({*line, "|"})
    is_walled = sum(weight(char) > UNKNOWN or char in lines * ("+" in line) for char in line)
    if is_walled >= FRAME * len(line) or abs(inner - rows[0]) > rows.index(inner):
        return True  # an outer wall, or an empty line, parts it from the maze
    if (options.wall or options.open) and (options.start is not None or options.goal is not None):
        return False
    problem = "this line is as wide as the maze, and may be a row or a caption."
    if inner > rows[0]:
        raise whole.error(rows[0], problem, "Say {}.", [{"skip": inner}, {"skip": rows[0]}])
    advice = "For a row, say {wall}, {start} and {goal}; for a caption, put an empty line above it."
    raise whole.error(rows[0], problem, advice)


def _margin(lines: list[str], core: Core) -> int:
    """Count the blank lines that may be rows, stripped or not; beside a caption, only full ones."""
    blank = list(takewhile(lambda line: not line.strip(BLANK), lines))
    if core.separator:
        return sum(core.separator in line for line in blank)
    return len(blank) if blank == lines else sum(len(line) >= core.usual for line in blank)
