"""CSV, written: a route's cells, or a grid. `text` reads the grids back."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cells
from mazeway.formats.numbers import as_numbers
from mazeway.maze import Maze
from mazeway.route import Route

if TYPE_CHECKING:
    from mazeway.search.field import Field


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """List a route's cells, or its corners if smoothed; without a route, write the maze's grid."""
    if route is None:
        _write_grid(path, as_numbers(maze), maze if maze.costs is None else None)
        return
    cells = route.cells if corners is None else corners
    header, rows = "row,col", cells.tolist()
    if maze.source.world:
        header += ",x,y"
        rows = [
            cell + point for cell, point in zip(rows, maze.to_world(cells).tolist(), strict=True)
        ]
    with path.open("w", encoding="utf-8") as out:
        out.write(f"{header}\n")
        out.writelines(",".join(map(str, row)) + "\n" for row in rows)


def write_field(path: Path, field: "Field") -> None:
    """Write the distances as a grid, with inf where nothing reaches."""
    _write_grid(path, field.distance)


def _write_grid(path: Path, grid: NDArray[Any], marked: Maze | None = None) -> None:
    letters: dict[int, dict[int, str]] = {}
    for letter, end in (("G", marked.goal), ("S", marked.start)) if marked else ():
        for row, col in np.reshape(() if end is None else end, (-1, 2)).tolist():
            if not grid[row, col]:
                letters.setdefault(row, {})[col] = letter
    # Without its comma, a lone column would read back as a grid of digits.
    ending = ",\n" if grid.shape[1] == 1 else "\n"
    with path.open("w", encoding="utf-8") as out:
        for row, values in enumerate(grid):
            cells = [str(value).removesuffix(".0") for value in (values + 0).tolist()]
            for col, letter in letters.get(row, {}).items():
                cells[col] = letter
            out.write(",".join(cells) + ending)
