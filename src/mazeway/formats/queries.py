"""Lists of starts and goals: Moving AI's `.scen`, and CSV."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, axis_names, counted, naming
from mazeway.files import File, Frame
from mazeway.files.ends import cell_form, cells_at
from mazeway.formats.columns import (
    COL,
    LATITUDE,
    LAYER,
    LONGITUDE,
    NUMBER,
    ROW,
    Lines,
    Rows,
    X,
    Y,
    at_line,
    describe_skipped,
    find_columns,
    lines_of,
    numbers_in,
    read_table,
    without_comments,
)
from mazeway.model import Cells, MazeSpec, as_cells
from mazeway.recognize.symbols import listing

_START, _GOAL = "start|source|src|from|s|1", "goal|end|target|dest|destination|dst|to|g|e|t|2"
_NAMES = "start_row, start_col, goal_row and goal_col, or start_x, start_y, goal_x and goal_y"
_VERSION = re.compile(r"(?i)\s*+version\s++([\d.]++)[\s,;]*+")
_PROBLEM = re.compile(r"(?i)\s*+\d++\s++\S*\.map\s")


@dataclass(frozen=True, eq=False)
class Queries:
    """Pairs of start and goal, the line that each came from, and any published lengths.

    `summary` describes what was skipped, and is empty if the whole file was used.
    """

    starts: Cells
    goals: Cells
    lines: list[int]
    published: NDArray[np.float64] | None = None
    summary: str = ""


def read_queries(file: File, maze: MazeSpec, frame: Frame = None) -> Queries:
    """Read the queries for a maze. With a `frame`, a CSV holds positions in place of `row,col`."""
    with naming(file.name):
        lines = lines_of(file)
        first = next(iter(without_comments(lines).values()), "")
        if not _VERSION.fullmatch(first) and not _PROBLEM.match(first):
            return _read_csv(lines, maze, frame)
        if frame:
            raise MazeError("a scenario gives cells,", "so {} does not apply.", {frame: True})
        if len(maze.shape) > 2:
            raise MazeError(f"a scenario gives rows and columns, not {len(maze.shape)} dimensions.")
        return _read_scenario(lines, maze)


def column_names(start_axes: int, goal_axes: int) -> list[str]:
    """Return the column names of a query. A goal with fewer axes than the start is in any layer."""
    names = axis_names(start_axes)
    return [f"start_{name}" for name in names] + [f"goal_{name}" for name in names[-goal_axes:]]


def _read_scenario(lines: Lines, maze: MazeSpec) -> Queries:
    problems = without_comments(lines)
    comments = len(lines) - len(problems)
    if version := _VERSION.fullmatch(problems[min(problems)]):
        del problems[min(problems)]
    if not problems:
        raise MazeError("it holds no queries.")
    # Version 0 may leave out both the version line and the map's size.
    is_version_0 = not version or not version[1].strip("0.")
    last_seven = problems[min(problems)].split()[-7:]
    has_size = not is_version_0 or all(map(NUMBER.fullmatch, last_seven))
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
        file_names = [path.name.lower() for path in maze._source.files]
        rows = {at: row for at, row in rows.items() if maps[row[0]] in file_names}
        if not rows:
            raise MazeError("its problems are for several maps, and none has this map's file name.")
    table = numbers_in(rows, list(range(1, count + 1)))
    if has_size and (other := (table[:, 1::-1] != maze.shape).any(axis=1)).any():
        sizes = "{1:g} x {0:g} cells, but the map given is {2} x {3}"
        sizes = sizes.format(*table[other.argmax(), :2], *maze.shape)
        raise MazeError(f"this problem is for a map of {sizes}.", line=list(rows)[other.argmax()])
    others = len(problems) - len(rows)
    summary = describe_skipped(
        comments, f"{counted(others, 'problem')} for other maps" if others else ""
    )
    starts, goals = _ends(table[:, [-4, -5, -2, -3]], list(rows), maze)
    return Queries(starts, goals, list(rows), table[:, -1], summary)


def _read_csv(lines: Lines, maze: MazeSpec, frame: Frame) -> Queries:
    axes = len(maze.shape)
    wanted = _NAMES if axes == 2 else ", ".join(column_names(axes, axes))
    table = read_table(lines, lambda names: _find_end_columns(names, maze, frame), 2 * axes, wanted)
    if not table.rows:
        raise MazeError("it holds no queries.")
    unused = [name for at, name in enumerate(table.names) if name and at not in table.columns]
    other = f"the column{'s' * (len(unused) > 1)} {listing(unused)}" if unused else ""
    starts, goals = _ends(table.numbers, list(table.rows), maze, frame)
    return Queries(starts, goals, list(table.rows), None, describe_skipped(table.skipped, other))


def _find_end_columns(names: list[str], maze: MazeSpec, frame: Frame) -> list[int] | None:
    """Find the columns of both ends, in the order row,col or, with a `frame`, x,y."""
    bare = [name.strip().lower() for name in names]
    if len(bare) == 4 and bare[:2] == bare[2:]:
        names = [end + name for end, name in zip("ssgg", bare, strict=True)]  # as in x,y,x,y

    def find(*axes: str, goal_axes: int = 0) -> list[int] | None:
        starts, goals = ([_in_either_order(end, axis) for axis in axes] for end in (_START, _GOAL))
        return find_columns(names, starts + goals[-goal_axes:])

    if layers := [LAYER if name == "layer" else name for name in axis_names(len(maze.shape))[:-2]]:
        axes, space = (*layers, f"{ROW}|y", f"{COL}|x"), maze._lattice.space
        patterns = [_in_either_order(_GOAL, axis) for axis in axes[:-space]]
        has_layer = any(find_columns([name], [each]) for name in names for each in patterns)
        return find(*axes, goal_axes=0 if has_layer else space)
    cells, points, degrees = find(ROW, COL), find(X, Y), find(LONGITUDE, LATITUDE)
    if degrees and frame != "lonlat":
        raise MazeError("these columns are longitudes and latitudes:", "add {}.", {"lonlat": True})
    if frame and cells and not (degrees or points):
        raise MazeError("these columns are row,col:", "leave out {}.", {frame: True})
    if frame:
        return degrees or points
    if points and not cells and maze._source.world:
        advice = "add {}, or name them by row and col."
        raise MazeError("these columns are x,y:", advice, {"world": True})
    return cells or find(Y, X)


def _in_either_order(end: str, axis: str) -> str:
    return f"({end})({axis})|({axis})({end})"


def _ends(
    table: NDArray[np.float64], lines: list[int], maze: MazeSpec, frame: Frame = None
) -> tuple[Cells, Cells]:
    """Convert all the numbers to cells. If that fails, find the line that caused the error."""
    try:
        return _as_cells(table, maze, frame)
    except MazeError:
        for at, row in zip(lines, table, strict=True):
            with at_line(at):
                _as_cells(row[None], maze, frame)
        raise


def _as_cells(table: NDArray[np.float64], maze: MazeSpec, frame: Frame) -> tuple[Cells, Cells]:
    if frame:
        return cells_at(maze, table[:, :2], frame), cells_at(maze, table[:, 2:], frame)
    if (table % 1).any():
        problem = f"a cell is {cell_form(len(maze.shape))}."
        if maze._source.world:
            raise MazeError(problem, "For positions x,y on the map, add {}.", {"world": True})
        raise MazeError(problem)
    starts, goals = np.hsplit(table.clip(-1e15, 1e15).astype(np.int64), [len(maze.shape)])
    goal_shape = maze.shape[-goals.shape[1] :]
    return as_cells("start", starts, maze.shape), as_cells("goal", goals, goal_shape)
