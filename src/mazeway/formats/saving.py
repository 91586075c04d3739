"""From a maze, route or field to a file, in the format that its suffix names."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from mazeway.cells import as_cells
from mazeway.errors import MazeError
from mazeway.formats.output import whole_file
from mazeway.formats.reading import naming
from mazeway.formats.table import FORMATS, Format
from mazeway.maze import Maze, as_maze
from mazeway.route import Route

if TYPE_CHECKING:
    from mazeway.search.field import Field


def save(
    path: str | os.PathLike[str],
    maze: Maze | ArrayLike,
    route: Route | None = None,
    *,
    corners: ArrayLike | None = None,
) -> None:
    """Write a maze, with its route if given, in the format that the suffix of `path` names.

    `corners`, from `smooth`, are drawn or listed where the format can hold them. The file appears
    whole or not at all, and never replaces the file that the maze was read from.
    """
    maze = as_maze(maze)
    module = writer(path).load()
    if route is not None:
        as_cells("the route's cell", route.cells, maze.shape)
    line = None if corners is None else as_cells("a corner", corners, maze.shape)
    with whole_file(path, maze.source.files) as scratch, naming(os.fspath(path)):
        module.write(scratch, maze, route, line)


def how_to_read(path: str | os.PathLike[str], maze: Maze) -> str | None:
    """Say what a maze loses when it is saved under this name, and how to make up for it."""
    row = writer(path)
    holds, flags, lost = set(row.holds), [], []
    if maze.costs is not None and "rules" not in holds:
        holds.discard("ends")  # every cell is taken by its cost
        if "costs" not in holds:
            lost.append("the costs")
        else:
            flags.append("--costs" if maze.ground.least > 0 else "--costs --wall none")
    for name, end in ("start", maze.start), ("goal", maze.goal):
        if end is None or "rules" in holds:
            continue
        cells = np.reshape(end, (-1, 2))
        if "ends" not in holds or maze.walls[tuple(cells.T)].any():
            if len(cells) == 1:
                flags.append("--{} {},{}".format(name, *cells[0]))
            else:
                lost.append(f"the {name}s")
    if "rules" not in holds:
        usual = {"moves": row.moves, "diagonal": None, "cut_corners": "never", "charge": "enter"}
        rules = {name: getattr(maze, name) for name in usual if getattr(maze, name) != usual[name]}
        flags += [f"--{name.replace('_', '-')} {value}" for name, value in rules.items()]
    if "scale" not in holds and (maze.spacing != (1, 1) or maze.source.world):
        lost.append("the size of a cell" + (" or its place" if maze.source.world else ""))
    notes = [f"does not hold {', nor '.join(lost)} (.json would)"] if lost else []
    notes += [f"reads back as this maze with {' '.join(flags)}"] if flags else []
    return f"{os.fspath(path)} {'; otherwise it '.join(notes)}." if notes else None


def save_field(path: str | os.PathLike[str], field: "Field") -> None:
    """Write a field's distances in the format that the suffix of `path` names."""
    module = writer(path, "fields").load()
    with whole_file(path, field.maze.source.files) as scratch, naming(os.fspath(path)):
        module.write_field(scratch, field)


def suffixes(column: Literal["saves", "fields"] = "saves") -> dict[str, Format]:
    """Return the format of each suffix under which mazes, or fields, can be written."""
    return {suffix: row for row in FORMATS for suffix in getattr(row, column)}


def writer(path: str | os.PathLike[str], column: Literal["saves", "fields"] = "saves") -> Format:
    """Return the format that writes mazes, or fields, to a file of this name."""
    known = suffixes(column)
    if (suffix := Path(path).suffix.lower()) not in known:
        raise MazeError(
            f"{os.fspath(path)}: the suffix picks the format, and must be one of: "
            f"{', '.join(sorted(known))}."
        )
    return known[suffix]
