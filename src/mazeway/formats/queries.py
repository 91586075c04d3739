"""Lists of starts and goals: Moving AI's `.scen`, and CSV."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cells, as_cells
from mazeway.errors import MazeError
from mazeway.formats.file import File
from mazeway.formats.reading import naming
from mazeway.maze import Maze

_ENDS = "start|source|src|from|s|1", "goal|end|target|dest|destination|dst|to|g|e|t|2"
_NAMES = "start_row, start_col, goal_row and goal_col, or start_x, start_y, goal_x and goal_y"
_NO_QUERY = re.compile(r'[\s,;"]*+|(#(?![A-Z]+[/!?])|```).*')
"""An empty row or a comment; but not a spreadsheet's error, such as #REF!."""
_COMMENTED_HEADING = re.compile(r"(?i)# ?((?:(?:\w{1,20}(?:x|y|row|col)|[xy]\d)\b[,;\t ]*+){4})\n")
"""As `np.savetxt` writes it."""

Rows = dict[int, list[str]]
"""The fields of each line, by its number."""


@dataclass(frozen=True, eq=False)
class Queries:
    """Pairs of ends, the line that each came from, and a scenario's published lengths."""

    starts: Cells
    goals: Cells
    lines: list[int]
    published: NDArray[np.float64] | None = None


def read_queries(file: File, maze: Maze, world: bool = False) -> Queries:
    """Read the queries for a maze. With `world`, a CSV holds `x,y` in place of `row,col`."""
    with naming(file.name):
        text = file.text()
        numbered = enumerate(text.split("\n"), 1)
        lines = {at: line for at, line in numbered if not _NO_QUERY.fullmatch(line)}
        if heading := _COMMENTED_HEADING.match(text):
            lines = {1: heading[1]} | lines
        is_scenario = re.match(r"(?i)\s*version\b", next(iter(lines.values()), ""))
        if len(lines) <= bool(is_scenario):
            raise MazeError("it holds no queries.")
        if is_scenario and world:
            raise MazeError("a scenario gives cells, so --world does not apply.")
        return _scenario(lines, maze) if is_scenario else _table(lines, maze, world)


def _scenario(lines: dict[int, str], maze: Maze) -> Queries:
    rows: Rows = {}
    for at, line in list(lines.items())[1:]:
        bucket_and_map, *numbers = line.rsplit(None, 7)
        if len(named := bucket_and_map.split(None, 1)) != 2 or len(numbers) != 7:
            raise MazeError(
                f"line {at}: a problem has 9 fields: bucket, map, width, height, "
                "start x, start y, goal x, goal y and length."
            )
        rows[at] = [named[1], *numbers]
    maps = {name: PureWindowsPath(name).name.lower() for name in {row[0] for row in rows.values()}}
    if len(set(maps.values())) > 1:
        own = [path.name.lower() for path in maze.source.files]
        rows = {at: row for at, row in rows.items() if maps[row[0]] in own}
        if not rows:
            raise MazeError("its problems are for several maps, and none has this map's file name.")
    table = _numbers(rows, list(range(1, 8)))
    if (other := (table[:, 1::-1] != maze.shape).any(axis=1)).any():
        width, height = table[other.argmax(), :2]
        raise MazeError(
            f"line {list(rows)[other.argmax()]}: this problem is for a map of {height:g} x "
            f"{width:g} cells, but the map given is {maze.shape[0]} x {maze.shape[1]}."
        )
    return Queries(*_ends(table[:, [3, 2, 5, 4]], list(rows), maze), list(rows), table[:, 6])


def _table(lines: dict[int, str], maze: Maze, world: bool) -> Queries:
    last = next(reversed(lines.values()))
    separator = next((char for char in "\t;," if char in last.strip()), " ")
    rows: Rows = {}
    for at, line in lines.items():
        try:
            fields = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise MazeError(f"line {at}: this is not CSV: {error}.") from None
        rows[at] = [field.replace(",", ".") for field in fields] if separator in "\t;" else fields
    headings = {}
    for at, fields in list(rows.items())[:20]:
        if sum(bool(re.fullmatch(r"[-+\d. ]+", field)) for field in fields) >= 2:
            break
        headings[at] = rows.pop(at)
    if not rows:
        raise MazeError("it holds no queries.")
    columns = _columns(headings, maze, world)
    for at, fields in rows.items():
        if columns is None and (len(fields) < 4 or any(fields[4:])):
            raise MazeError(
                f"line {at}: it has {len(fields)} fields. "
                f"Give four, or a heading that names {_NAMES}."
            )
    table = _numbers(rows, columns or [0, 1, 2, 3])
    return Queries(*_ends(table, list(rows), maze, world), list(rows))


def _columns(headings: Rows, maze: Maze, world: bool) -> list[int] | None:
    """Find the four columns by the heading, in the order row,col or, with `world`, x,y."""
    wide = {at: fields for at, fields in headings.items() if sum(map(bool, fields)) >= 4}
    if not wide:
        return None
    at, fields = wide.popitem()
    names = [re.sub(r"[\W_]", "", field.lower()) for field in fields]

    def find(*axes: str) -> list[int] | None:
        patterns = [f"({end})({axis})|({axis})({end})" for end in _ENDS for axis in axes]
        found = [[i for i, name in enumerate(names) if re.fullmatch(p, name)] for p in patterns]
        return [each[0] for each in found] if all(len(each) == 1 for each in found) else None

    cells, points = find("row|r", "col|column|c"), find("x", "y")
    if points and world:
        return points
    if cells and not world:
        return cells
    if points and not maze.source.world:
        return find("y", "x")
    if cells or points:
        advice = "add --world, or name them by row and col" if points else "leave out --world"
        raise MazeError(f"line {at}: these columns are {'x,y' if points else 'row,col'}: {advice}.")
    raise MazeError(f"line {at}: the heading must name the columns {_NAMES}.")


def _numbers(rows: Rows, columns: list[int]) -> NDArray[np.float64]:
    table = np.empty((len(rows), len(columns)))
    for index, (at, fields) in enumerate(rows.items()):
        try:
            table[index] = values = [float(fields[column]) for column in columns]
        except IndexError:
            raise MazeError(f"line {at}: it has only {len(fields)} fields.") from None
        except ValueError as error:
            raise MazeError(
                f"line {at}: {str(error).partition(': ')[2]:.40} is not a number."
            ) from None
        if not all(map(math.isfinite, values)):
            raise MazeError(f"line {at}: every number must be finite.")
    return table


def _ends(
    table: NDArray[np.float64], lines: list[int], maze: Maze, world: bool = False
) -> tuple[Cells, Cells]:
    def convert(rows: NDArray[np.float64]) -> tuple[Cells, Cells]:
        if world:
            return maze.to_cell(rows[:, :2]), maze.to_cell(rows[:, 2:])
        if (rows % 1).any():
            hint = " For positions x,y on the map, add --world." if maze.source.world else ""
            raise MazeError(f"a cell is two integers, row,col.{hint}")
        cells = rows.clip(-1e15, 1e15).astype(np.int64)
        return as_cells("start", cells[:, :2], maze.shape), as_cells(
            "goal", cells[:, 2:], maze.shape
        )

    try:
        return convert(table)
    except MazeError:
        for at, row in zip(lines, table, strict=True):
            try:
                convert(row[None])
            except MazeError as error:
                raise MazeError(f"line {at}: {error}") from None
        raise
