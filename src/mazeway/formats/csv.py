"""Writing routes, poses, schedules and grids as CSV. `text.py` reads the grids back."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, axis_names
from mazeway.files import create_text
from mazeway.formats.report import in_blocks
from mazeway.model import Cells, Maze, MazeSpec, Route, Schedule
from mazeway.recognize.numbers import as_numbers, can_number_ends, with_numbered_ends


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write a route's cells, or its corners if it is smoothed.

    With no route, write the maze's grid.
    """
    if route is None:
        _write_grid(path, with_numbered_ends(maze) if can_number_ends(maze) else as_numbers(maze))
        return
    with create_text(path) as out:
        print(*_cell_names(maze), sep=",", file=out)
        for cells in in_blocks(route.cells if corners is None else corners):
            _write_cells(out, maze, cells)


def write_field(path: Path, maze: Maze, values: NDArray[Any]) -> None:
    """Write the distances as a grid, with inf for cells that are not reached."""
    if values.ndim > 2:
        raise MazeError(f"a .csv cannot hold distances in {values.ndim} dimensions. Use .npy.")
    _write_grid(path, values)


def write_poses(
    path: Path, maze: MazeSpec, route: Route, corners: Cells | None, poses: NDArray[np.float64]
) -> None:
    """Write only the poses, without the route's cells."""
    with create_text(path) as out:
        write_pose_table(out, poses)


def write_schedule(path: Path, maze: Maze, schedule: Schedule) -> None:
    """Write every agent's cell at every turn."""
    with create_text(path) as out:
        write_schedule_table(out, maze, schedule)


def write_pose_table(out: TextIO, poses: NDArray[np.float64]) -> None:
    """Write a line for each pose. Adding 0 turns -0 into 0."""
    np.savetxt(out, poses.round(9) + 0, "%.14g", ",", header="x,y,yaw", comments="")


def write_schedule_table(out: TextIO, maze: Maze, schedule: Schedule) -> None:
    """Write a line for each turn and agent."""
    print("turn", "agent", *_cell_names(maze), sep=",", file=out)
    for turn, cells in enumerate(schedule.cells):
        _write_cells(out, maze, cells, [turn] * len(cells), range(len(cells)))


def _cell_names(maze: MazeSpec) -> list[str]:
    return axis_names(len(maze.shape)) + (["x", "y"] if maze._source.world else [])


def _write_cells(out: TextIO, maze: MazeSpec, cells: Cells, *leading: Iterable[int]) -> None:
    columns = [*leading, *cells.T.tolist()]
    if maze._source.world:
        columns += maze.to_world(cells).T.tolist()
    line = ",".join(["{}"] * len(columns)) + "\n"
    out.writelines(map(line.format, *columns))


def _write_grid(path: Path, grid: NDArray[Any]) -> None:
    # Without its comma, a single column would read back as a grid of digits.
    ending = ",\n" if grid.shape[1] == 1 else "\n"
    with create_text(path) as out:
        for row in grid:
            line = ",".join(map(str, (row + 0).tolist()))
            out.write(f"{line},".replace(".0,", ",")[:-1] + ending)
