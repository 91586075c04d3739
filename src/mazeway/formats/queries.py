"""Lists of starts and goals: Moving AI's `.scen`, and CSV."""

import csv
import math
import re
from dataclasses import dataclass
from itertools import product, takewhile
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, axis_names, naming
from mazeway.files import File
from mazeway.files.ends import Frame, cell_form, cells_at
from mazeway.model import Cells, Header, as_cells
from mazeway.recognize.symbols import counted, listing

_ENDS = "start|source|src|from|s|1", "goal|end|target|dest|destination|dst|to|g|e|t|2"
_NAMES = "start_row, start_col, goal_row and goal_col, or start_x, start_y, goal_x and goal_y"
LONGITUDE, LATITUDE = "lon|long|lng|longitude", "lat|latitude"
_LAYER = {"layer": "layer|floor|level|slice|z"}
_EMPTY = re.compile(r'[\s,;"]*+')
_COMMENT = re.compile(r"\s*+(#(?![A-Z]+[/!?])|```)")
"""A spreadsheet's error, such as #REF!, is no comment."""
_VERSION = re.compile(r"(?i)\s*+version\s++([\d.]++)[\s,;]*+")
_PROBLEM = re.compile(r"(?i)\s*+\d++\s++\S*\.map\s")
_NUMBER = re.compile(r"\b\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?\b")
_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(?::\d\d)?)\b")

Lines = dict[int, str]
"""Lines of the file, by their numbers."""

Rows = dict[int, list[str]]
"""The fields of each line, by its number."""


@dataclass(frozen=True, eq=False)
class Queries:
    """Pairs of ends, the line that each came from, and a scenario's published lengths.

    `summary` names what the file holds besides, and is empty if all of it was used.
    """

    starts: Cells
    goals: Cells
    lines: list[int]
    published: NDArray[np.float64] | None = None
    summary: str = ""


def read_queries(file: File, maze: Header, world: Frame = None) -> Queries:
    """Read the queries for a maze. With `world`, a CSV holds positions in place of `row,col`."""
    with naming(file.name):
        lines = lines_of(file, with_comments=True)
        first = next((line for line in lines.values() if not _COMMENT.match(line)), "")
        if not _VERSION.fullmatch(first) and not _PROBLEM.match(first):
            return _table(lines, maze, world)
        if world:
            raise MazeError("a scenario gives cells,", "so {} does not apply.", {world: True})
        if len(maze.shape) > 2:
            raise MazeError(f"a scenario gives rows and columns, not {len(maze.shape)} dimensions.")
        return _scenario(lines, maze)


def lines_of(file: File, with_comments: bool) -> Lines:
    """Return the lines that are not empty."""
    numbered = enumerate(file.text().split("\n"), 1)
    filled = ((at, line) for at, line in numbered if not _EMPTY.fullmatch(line))
    return {at: line for at, line in filled if with_comments or not _COMMENT.match(line)}


def column_names(start_axes: int, goal_axes: int) -> list[str]:
    """Name the columns of a query. A goal with fewer axes than the start is in every layer."""
    names = axis_names(start_axes)
    return [f"start_{name}" for name in names] + [f"goal_{name}" for name in names[-goal_axes:]]


def _scenario(lines: Lines, maze: Header) -> Queries:
    problems = {at: line for at, line in lines.items() if not _COMMENT.match(line)}
    comments = len(lines) - len(problems)
    if version := _VERSION.fullmatch(problems[min(problems)]):
        del problems[min(problems)]
    if not problems:
        raise MazeError("it holds no queries.")
    # Version 0, which need not name itself, may leave out the map's size.
    is_old = not version or not version[1].strip("0.")
    last_seven = problems[min(problems)].split()[-7:]
    has_size = not is_old or all(map(_NUMBER.fullmatch, last_seven))
    count = 7 if has_size else 5
    rows: Rows = {}
    for at, line in problems.items():
        bucket_and_map, *numbers = line.rsplit(None, count)
        if len(named := bucket_and_map.split(None, 1)) != 2 or len(numbers) != count:
            fields = f"{'width, height, ' * has_size}start x, start y, goal x, goal y and length"
            raise MazeError(f"a problem has {count + 2} fields: bucket, map, {fields}.", line=at)
        rows[at] = [named[1], *numbers]
    maps = {name: PureWindowsPath(name).name.lower() for name in {row[0] for row in rows.values()}}
    if len(set(maps.values())) > 1:
        own = [path.name.lower() for path in maze.source.files]
        rows = {at: row for at, row in rows.items() if maps[row[0]] in own}
        if not rows:
            raise MazeError("its problems are for several maps, and none has this map's file name.")
    table = numbers_in(rows, list(range(1, count + 1)))
    if has_size and (other := (table[:, 1::-1] != maze.shape).any(axis=1)).any():
        sizes = "{1:g} x {0:g} cells, but the map given is {2} x {3}"
        sizes = sizes.format(*table[other.argmax(), :2], *maze.shape)
        raise MazeError(f"this problem is for a map of {sizes}.", line=list(rows)[other.argmax()])
    others = len(problems) - len(rows)
    summary = _skipped(comments, f"{counted(others, 'problem')} for other maps" if others else "")
    starts, goals = _ends(table[:, [-4, -5, -2, -3]], list(rows), maze)
    return Queries(starts, goals, list(rows), table[:, -1], summary)


def _table(lines: Lines, maze: Header, world: Frame) -> Queries:
    titles = dict(takewhile(lambda item: _is_title(item[1]), lines.items()))
    heading, names, columns, usual = 0, [], None, ""
    for at, line in titles.items():
        names = fields_of(at, line.lstrip("# "))
        if columns := _columns(at, names, maze, world):
            heading, usual = at, _separator(line)
            break
    # Under a heading that names the columns, no line is a title.
    top = heading or max(titles, default=0)
    queries = {at: line for at, line in lines.items() if at > top and not _COMMENT.match(line)}
    if not queries:
        raise MazeError("it holds no queries.")
    rows = {at: fields_of(at, line, usual) for at, line in queries.items()}
    if columns is None:
        columns = _unnamed_columns(titles, rows, _separator(queries[min(queries)]), maze)
    unused = [name for at, name in enumerate(names) if heading and name and at not in columns]
    summary = _skipped(
        len(lines) - len(rows) - bool(heading),
        f"the column{'s' * (len(unused) > 1)} {listing(unused)}" if unused else "",
    )
    table = numbers_in(rows, columns)
    return Queries(*_ends(table, list(rows), maze, world), list(rows), summary=summary)


def _is_title(line: str) -> bool:
    """Say whether a line cannot be a query, not even a mistyped one: it has too few numbers."""
    rest, numbers = _NUMBER.subn(" ", _DATE.sub(" ", line))
    words = len(re.findall(r"\w+", rest))
    return bool(_COMMENT.match(line)) or (numbers < 4 and numbers < max(2, words))


def _separator(line: str, usual: str = "", least: int = 4) -> str:
    """Return what parts a line into at `least` so many fields. `usual` is tried first."""
    marks = [char for char in f"{usual.strip(' ')}\t;," if char in line.strip()]
    enough = [char for char in marks if line.count(char) >= least - 1]
    return (enough or ([" "] if len(line.split()) >= least else marks) or [" "])[0]


def fields_of(at: int, line: str, usual: str = "", least: int = 4) -> list[str]:
    separator = _separator(line, usual, least)
    try:
        fields = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise MazeError(f"this is not CSV: {error}.", line=at) from None
    return [field.replace(",", ".") for field in fields] if separator in "\t;" else fields


def _unnamed_columns(titles: Lines, rows: Rows, separator: str, maze: Header) -> list[int]:
    """Refuse a heading whose names are unknown, and a row that is not just two cells."""
    axes = len(maze.shape)
    names = _NAMES if axes == 2 else ", ".join(column_names(axes, axes))
    for at, line in titles.items():
        is_table = _separator(line) != " " or separator == " "
        if is_table and not _COMMENT.match(line) and sum(map(bool, fields_of(at, line))) >= 4:
            raise MazeError(f"the heading must name the columns {names}.", line=at)
    for at, fields in rows.items():
        if len(fields) < 2 * axes or any(fields[2 * axes :]):
            problem, count = f"it has {counted(len(fields), 'field')}.", str(2 * axes)
            advice = "Give {}, or a heading that names {}."
            raise MazeError(problem, advice, "four" if axes == 2 else count, names, line=at)
    return list(range(2 * axes))


def _columns(at: int, fields: list[str], maze: Header, world: Frame) -> list[int] | None:
    """Find the columns that a line names, in the order row,col or, with `world`, x,y."""
    names = [re.sub(r"[\W_]", "", field.lower()) for field in fields]
    if len(names) == 4 and names[:2] == names[2:]:
        names = [end + name for end, name in zip("ssgg", names, strict=True)]  # as in x,y,x,y

    def find(*axes: str, goal_axes: int = 0) -> list[int] | None:
        pairs = [*product(_ENDS[:1], axes), *product(_ENDS[1:], axes[-goal_axes:])]
        patterns = [f"({end})({axis})|({axis})({end})" for end, axis in pairs]
        found = [[i for i, name in enumerate(names) if re.fullmatch(p, name)] for p in patterns]
        return [each[0] for each in found] if all(len(each) == 1 for each in found) else None

    if layers := [_LAYER.get(name, name) for name in axis_names(len(maze.shape))[:-2]]:
        axes = *layers, "row|r|y", "col|column|c|x"
        in_any_layer = not any(
            re.fullmatch(f"({_ENDS[1]})({axis})|({axis})({_ENDS[1]})", name)
            for axis, name in product(axes[: -maze.lattice.space], names)
        )
        return find(*axes, goal_axes=maze.lattice.space if in_any_layer else 0)
    cells, points = find("row|r", "col|column|c"), find("x", "y")
    if degrees := find(LONGITUDE, LATITUDE):
        if world == "lonlat":
            return degrees
        problem = "these columns are longitudes and latitudes:"
        raise MazeError(problem, "add {}.", {"lonlat": True}, line=at)
    if points and world:
        return points
    if cells and not world:
        return cells
    if points and not maze.source.world:
        return find("y", "x")
    if points:
        advice = "add {}, or name them by row and col."
        raise MazeError("these columns are x,y:", advice, {"world": True}, line=at)
    if cells:
        raise MazeError(
            "these columns are row,col:", "leave out {}.", {world or "world": True}, line=at
        )
    return None


def _skipped(lines: int, other: str) -> str:
    parts = [f"{counted(lines, 'line')} of titles or comments" if lines else "", other]
    return ", ".join(f"{part} skipped" for part in parts if part)


def numbers_in(rows: Rows, columns: list[int]) -> NDArray[np.float64]:
    table = np.empty((len(rows), len(columns)))
    for index, (at, fields) in enumerate(rows.items()):
        values = []
        for column in columns:
            try:
                values.append(float(fields[column]))
            except IndexError:
                raise MazeError(f"it has only {len(fields)} fields.", line=at) from None
            except ValueError:
                raise MazeError(f"{fields[column]!r:.40} is not a number.", line=at) from None
        table[index] = values
        if not all(map(math.isfinite, values)):
            raise MazeError("every number must be finite.", line=at)
    return table


def _ends(
    table: NDArray[np.float64], lines: list[int], maze: Header, world: Frame = None
) -> tuple[Cells, Cells]:
    def convert(rows: NDArray[np.float64]) -> tuple[Cells, Cells]:
        if world:
            return cells_at(maze, rows[:, :2], world), cells_at(maze, rows[:, 2:], world)
        if (rows % 1).any():
            if not maze.source.world:
                raise MazeError(f"a cell is {cell_form(len(maze.shape))}.")
            advice = "For positions x,y on the map, add {}."
            raise MazeError("a cell is two integers, row,col.", advice, {"world": True})
        starts, goals = np.hsplit(rows.clip(-1e15, 1e15).astype(np.int64), [len(maze.shape)])
        return as_cells("start", starts, maze.shape), as_cells(
            "goal", goals, maze.shape[-goals.shape[1] :]
        )

    try:
        return convert(table)
    except MazeError:
        for at, row in zip(lines, table, strict=True):
            try:
                convert(row[None])
            except MazeError as error:
                error.line = at
                raise error from None
        raise
