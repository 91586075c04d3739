"""Grids written as arrays in JSON, Python, C, Java or MATLAB, or printed by NumPy."""

import re
from collections.abc import Callable
from dataclasses import replace

from mazeway.errors import MazeError, counted
from mazeway.files.file import HEAD_BYTES
from mazeway.recognize.text.body import Body
from mazeway.recognize.text.size_and_ends import labelled_ends

# Parts of the patterns below. _SKIP and _GAP pass over spaces and comments between rows, _VALUE is
# the start of a cell, and _LEAD is what comes before an array on its line, such as `int m[][] =`.
_OPEN, _CLOSE = r"[\[{(]", r"[\]})]"
_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_SKIP = r"(?:[\s,]++|(?://|\#)[^\n]*+|/\*(?:[^*]|\*(?!/)){0,500}+\*/)*+"
_GAP = r"(?:\s|(?://|\#).*+){0,99}+"
_CALL = r"(?:[a-zA-Z]{1,12}+!?)?"  # as in list("#.#") and vec![0, 1]
_VALUE = r"""\s*+(?:[-+]?\.?[0-9]|["']|-?(?i:infinity|true|false|inf|nan|null)\b|(?:\w++, *+){3})"""
_LEAD = r"^(?![ \t]*+(?:\#|//))(?:[^\n=]{0,99}+=)?[ \t\w.<>!']{0,40}+(?:\[\d*\]){0,2}[ \t]*+\(??"

_NESTED = re.compile(rf"(?m){_LEAD}{_OPEN}(?={_GAP}{_CALL}{_OPEN}{_VALUE})")
_STRINGS = re.compile(rf"""(?m){_LEAD}{_OPEN}(?={_GAP}["'])""")
_LISTED_ROW = re.compile(rf"(?m){_LEAD}{_OPEN}{_VALUE}")
_APPENDED = re.compile(r"(?m)(?:^[ \t]*+\w++\.(?:append|push)\(\[.*\]\);?$\n?){2,}+")
_APPEND = re.compile(r"(?m)^[^(\n]*+\(|\);?$")
_MATLAB = re.compile(r"(?:\w+\s*=\s*)?\[([^\[\];]++;[^\[\]]++)\];?")
_ROW = re.compile(rf"""{_SKIP}{_CALL}{_OPEN}((?:{_STRING}|[^\[\]{{}}()"']++)*+){_CLOSE}""")
_TEXT_ROW = re.compile(rf"{_SKIP}({_STRING})")
_END = re.compile(rf"{_SKIP}{_CLOSE}")
_NEXT_FLOOR = re.compile(rf"{_SKIP}{_CLOSE}{_SKIP}{_OPEN}")
_RULE = re.compile(r"(?m)^ *+\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:?)? *+$")
_MARKDOWN = re.compile(rf"(?m)^(.*+)\n{_RULE.pattern[4:]}((?:\n.*\|.*+)++)")
_EMPHASIS = re.compile(r"^(`|\*\*)(.+)\1$|^\\(.)$")
_ONE_ROW = rf"""{_OPEN}([^\[\]{{}}()]++){_CLOSE}|"([^"]*+)"|'([^']*+)'|((?:\[.\] ?)++)"""
_WRAPPED = re.compile(rf"\s*+(?:- )?(?:{_ONE_ROW})[\s,;+]*+")


def find_literal(text: str, has_floors: bool) -> Body | None:
    """Return the rows of the array that a text holds, or None if it holds none."""
    if not any(bracket in text for bracket in "[{("):
        return None
    if matrix := _MATLAB.fullmatch(text.strip()):
        return Body([row.strip() for row in re.split(r"[;\n]", matrix[1]) if row.strip()])
    if ".append(" in text or ".push(" in text:  # rows that are added one by one make an array
        text = _APPENDED.sub(lambda rows: f"[{_APPEND.sub('', rows[0]).rstrip()}]\n", text)
    if is_nested := bool(re.match(rf"\s*+(?:{_OPEN}\s*+){{3}}", text)):
        text = re.sub(_OPEN, "", text, count=1)
    if opening := _NESTED.search(text):
        return _array(text, opening.end(), _ROW, as_line, is_nested or has_floors)
    if (opening := _STRINGS.search(text)) and not _LISTED_ROW.findall(text)[1:]:
        return _array(text, opening.end(), _TEXT_ROW, lambda row: row[1:-1])
    return None


def from_markdown(text: str) -> str:
    """Convert a Markdown table to CSV. Its heading is kept, since it may be a row of the maze."""
    table = _MARKDOWN.search(text) if len(_RULE.findall(text[:HEAD_BYTES])) == 1 else None
    if not table or table[1].count("|") < table[2].split("\n")[1].count("|"):
        return text
    lines = (table[1] + table[2]).split("\n")
    rows = [line.strip().removeprefix("|").removesuffix("|").split("|") for line in lines]
    lines = [_as_csv([_EMPHASIS.sub(r"\2\3", cell.strip()) for cell in row]) for row in rows]
    return "\n".join([text[: table.start()], *lines]) + text[table.end() :]


def unwrap(body: Body) -> Body:
    """Remove the brackets or quotes around each line, if the rows were printed one at a time."""
    if not all(map(_WRAPPED.fullmatch, body.sample())):
        return body
    rows = []
    for row, line in enumerate(body.lines):
        if not (inside := _WRAPPED.fullmatch(line)):
            raise body.error(row, "this row is not closed as the others are.")
        values, *strings, boxes = inside.groups("")
        is_list = "," in values or re.match(_VALUE, values)
        cells = _as_csv(re.findall(r"\[(.)\]", boxes))
        rows.append(as_line(values) if is_list else values + "".join(strings) + cells)
    return replace(body, lines=rows) if "".join(rows).strip() else body


def _array(
    text: str,
    position: int,
    pattern: re.Pattern[str],
    convert: Callable[[str], str],
    is_nested: bool = False,
) -> Body:
    """Read the rows of an array literal, from `position` to its closing bracket.

    `pattern` matches one row, and `convert` turns it into a line of text.
    """
    above, rows = text[:position].split("\n")[:-1], []
    while row := pattern.match(text, position):
        rows.append(convert(row[1]))
        position = row.end()
        if floor := _NEXT_FLOOR.match(text, position) if is_nested else None:
            rows.append("")
            position = floor.end()
    line = text.count("\n", 0, position) + 1
    if not rows or not (end := _END.match(text, position)):
        raise MazeError("the array is cut off here, or holds more than rows of cells.", line=line)
    if _NESTED.search(text, position):
        raise MazeError("another array follows this one. Keep one maze in a file.", line=line)
    around = [*above, *text[end.end() :].split("\n")[1:]]
    count = sum(bool(line.strip(" \t);")) for line in around)
    skipped = [f"{counted(count, 'line')} around the array"] if count else []
    stated = labelled_ends("\n".join(above) + text[end.end() :])
    return Body(rows, stated=stated, skipped=skipped, is_nested=is_nested)


def as_line(row: str) -> str:
    """Convert one row of an array to a line of CSV.

    A row that is a single string stays as it is.
    """
    if "'" not in row and '"' not in row:
        row = " ".join(row.split()).removesuffix(",")
        row = row.replace(", ", ",") if "," in row else row.replace(" ", ",")
        return _as_one_row(row, "," in row)
    cells = re.findall(rf"{_STRING}|[^\s,]+", row)
    if len(cells) == 1 and len(cells[0]) > len("'#'"):
        return str(cells[0][1:-1])
    return _as_csv([cell[1:-1] if cell[0] in "'\"" else cell for cell in cells])


def _as_csv(cells: list[str]) -> str:
    line = ",".join('"{}"'.format(cell.replace('"', '""') or " ") for cell in cells)
    return _as_one_row(line, len(cells) != 1)


def _as_one_row(line: str, has_commas: bool) -> str:
    """Add a separator to a row of one cell, so that `10` is not read as two cells."""
    return line if has_commas else f"{line};"
