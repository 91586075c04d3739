"""What the numbers in a window mean, by the rules of a number grid."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cell, describe
from mazeway.errors import MazeError
from mazeway.formats.numbers import GOAL, OPEN, START, WALL, equal_to, wall_values
from mazeway.ground import MAX_COST
from mazeway.layout import Mask


@dataclass(frozen=True)
class Values:
    """`has_costs` and `wall` are the options `costs` and `wall` of `mazeway.read`."""

    has_costs: bool
    wall: str | None

    @property
    def summary(self) -> str:
        names = " and ".join(f"{number:g}" for number in self._walls)
        walls = f"walls {names}" if names else "no walls"
        return f"{'costs' if self.has_costs else 'numbers'}, {walls}"

    def clean(self, window: NDArray[Any], corner: Cell) -> NDArray[Any]:
        """Return True for each wall or, among costs, inf. `corner` is where the window lies."""
        grid = np.ma.getdata(window)
        if grid.dtype == bool:
            grid = grid.view(np.uint8)
        walls = equal_to(grid, self._walls)
        if np.ma.is_masked(window):
            walls |= np.ma.getmaskarray(window)
        return self._costs(grid, walls, corner) if self.has_costs else _walls(grid, walls, corner)

    @property
    def _walls(self) -> list[float]:
        if self.wall is None:
            return [] if self.has_costs else [float(WALL)]
        return wall_values(self.wall)[0]

    def _costs(self, grid: NDArray[Any], walls: Mask, corner: Cell) -> NDArray[Any]:
        if grid.dtype.kind == "f":
            walls |= np.isnan(grid)
        if walls.any():
            grid = np.where(walls, np.float32(np.inf), grid)
        if (least := grid.min()) < 0:
            value, cell = _first(grid, grid < 0, corner)
            raise MazeError(f"the cost at {cell} is negative. If it is a wall, say --wall {value}.")
        if least == 0 and self.wall is None:
            raise MazeError(
                f"the 0 at {_first(grid, grid == 0, corner)[1]} may be a wall or free ground. "
                "Say --wall 0 or --wall none."
            )
        if grid.itemsize > 4 and (huge := (grid > MAX_COST) & (grid < np.inf)).any():
            value, cell = _first(grid, huge, corner)
            raise MazeError(f"the cost {value} at {cell} is past the limit of 1e100.")
        return grid


def _walls(grid: NDArray[Any], walls: Mask, corner: Cell) -> Mask:
    if grid.dtype.kind in "iu" and grid.min() >= OPEN and grid.max() <= WALL:
        return walls
    rest = ~(walls | equal_to(grid, [float(OPEN), float(WALL)]))
    starts, goals = rest & (grid == START), rest & (grid == GOAL)
    odd = rest & ~starts & ~goals
    # Many of both are no ends, and no route drawn in: they are prices.
    if not odd.any() and (goals.sum() > 1 and starts.sum() != 1):
        odd = goals
    if not odd.any() and starts.sum() > 2 and not (grid == OPEN).any():
        odd = starts
    if odd.any():
        value, cell = _first(grid, odd, corner)
        raise MazeError(
            f"the {value} at {cell} is not floor (0), wall (1), the start (2) or a goal (3). "
            "If the numbers are prices, say --costs; if not, name the walls with --wall."
        )
    return walls


def _first(grid: NDArray[Any], wrong: Mask, corner: Cell) -> tuple[str, str]:
    cell = np.unravel_index(wrong.argmax(), wrong.shape)
    return f"{grid[cell]:g}", describe(np.add(cell, corner))
