"""What the numbers of a grid mean. A tile shows only a part of it, so nothing here guesses."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import digits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import MAX_COST, Cell, Mask, describe
from mazeway.recognize.prices import MOST_LISTED, price_numbers
from mazeway.recognize.symbols import equal_to, listing

OPEN, WALL, START, GOAL = range(4)

_TRUTHS = {"false": "0", "true": "1"}


@dataclass
class Counts:
    """How many open `cells` hold each number, and the `first` cell that does."""

    has_walls: bool = False
    cells: Counter[float] = field(default_factory=Counter)
    first: dict[float, Cell] = field(default_factory=dict)

    def add(self, other: "Counts") -> None:
        """Add a window's counts. Tiles share their borders, so one first cell counts once."""
        self.has_walls |= other.has_walls
        for number, cell in other.first.items():
            self.cells[number] += other.cells[number] - (self.first.get(number) == cell)
            self.first[number] = min(self.first.get(number, cell), cell)


def count(grid: NDArray[Any], rest: Mask, has_walls: bool, corner: Cell) -> Counts:
    """Count 0, 1 and the first few other numbers in the cells of `rest`, which is used up."""
    counts = Counts(has_walls)
    for turn in range(GOAL + 2):  # the four codes, and one that is none
        if not rest.flat[at := rest.argmax()]:
            break
        number = turn if turn <= WALL else grid.flat[at].item()
        same = rest & equal_to(grid, [number])
        if size := int(np.count_nonzero(same)):
            counts.cells[number], counts.first[number] = size, _cell(same, corner)
            rest ^= same
    return counts


@dataclass(frozen=True)
class NumberRules:
    """`has_costs`, `wall` and `prices` are as in `mazeway.read`.

    Heights are read as costs are, and multiplied by `height_scale` to make metres.
    """

    has_costs: bool
    wall: str | None
    prices: Mapping[str, float] | None = None
    are_heights: bool = False
    height_scale: float = 1

    @classmethod
    def of(cls, options: Options, has_costs: bool, wall: str | None) -> "NumberRules":
        """Take from the options what the numbers mean, where they are not costs or codes."""
        is_told = options.prices is not None or options.reads_heights
        return cls(has_costs or is_told, wall, options.prices, options.reads_heights)

    @property
    def walls(self) -> list[float]:
        """The numbers that are walls."""
        if self.wall is None:
            return [] if self.has_costs else [float(WALL)]
        return wall_values(self.wall)[0]

    def read_window(self, window: NDArray[Any], corner: Cell) -> tuple[NDArray[Any], Counts]:
        """Return a window's walls, or its costs with inf for them, and the counts to judge."""
        grid = np.asarray(window.view(np.uint8) if window.dtype == bool else window)
        walls = equal_to(grid, self.walls)
        if np.ma.is_masked(window):
            walls |= np.ma.getmaskarray(window)
        if not self.has_costs:
            return walls, count(grid, ~walls, bool(walls.any()), corner)
        if self.prices:
            return price_numbers(grid, walls, self.prices), Counts()
        if not self.are_heights:
            self.check_costs(grid, walls, corner)
        elif self.height_scale != 1:
            grid = grid * self.height_scale
        if grid.dtype.kind == "f":
            walls |= np.isnan(grid)
        return np.where(walls, np.float32(np.inf), grid) if walls.any() else grid, Counts()

    def check_costs(self, grid: NDArray[Any], walls: Mask, corner: Cell = (0, 0)) -> None:
        """Refuse a cost that is too large, or that may be a file's way to write a wall."""
        if not grid.min() > 0:
            if self.wall is None and (zeros := (grid == 0) & ~walls).any():
                problem = f"the 0 at {describe(_cell(zeros, corner))} may be a wall or free ground."
                if grid.shape[-1] > 2 and (grid[0] == np.arange(grid.shape[-1])).all():
                    problem += " Remove the first row if it only numbers the columns."
                raise MazeError(problem, "Say {}.", [{"wall": "0"}, {"wall": "none"}])
            if (below := (grid < 0) & ~walls).any():
                problem = f"the cost at {describe(_cell(below, corner))} is negative."
                numbers = [*self.walls, *np.unique(grid[below])[:MOST_LISTED]]
                wall = ",".join(str(each).removesuffix(".0") for each in numbers)
                raise MazeError(problem, "If it is a wall, say {}.", {"wall": wall})
        may_be_large = grid.itemsize > 4 and not grid.max() <= MAX_COST
        if may_be_large and (large := (grid > MAX_COST) & (grid < np.inf) & ~walls).any():
            problem = f"costs holds {grid[large][0]:g} at {describe(_cell(large, corner))}"
            raise MazeError(f"{problem}, past the limit of 1e100.", "Use inf for a wall.")

    def check_codes(self, counts: Counts) -> None:
        """Refuse a number that is none of the four codes, unless the user has named the walls."""
        odd = [number for number in counts.cells if number not in (OPEN, WALL, START, GOAL)]
        if odd and self.wall is None:
            raise _may_be_costs(counts, odd)

    def judge(self, counts: Counts) -> None:
        """Refuse a `wall` that no cell holds, and 2s and 3s so common that they must be costs."""
        cells, named = counts.cells, names_of(*wall_values(self.wall))
        if named and not counts.has_walls and cells[OPEN] and cells[WALL]:
            raise no_such_wall(named)
        self.check_codes(counts)
        twos, threes = cells[START], cells[GOAL]
        most_goals = max(1, cells[OPEN]) if twos else 1
        if self.wall is None and not cells[OPEN] and twos + threes > 2:
            raise _may_be_costs(counts, [number for number in (START, GOAL) if cells[number]])
        if self.wall is None and threes and (twos > 1 or threes > most_goals):
            raise _may_be_costs(counts, [GOAL])


def no_such_wall(names: Sequence[str]) -> MazeError:
    """Make the error for a `wall` that leaves both 0 and 1 open."""
    choices = [{"wall": wall} for wall in ("0", "1", "none")]
    problem = f"names {' and '.join(names)}, which no cell holds."
    return MazeError(problem, "Say {}.", choices, subject="wall")


def wall_values(wall: str | None) -> tuple[list[float], list[str]]:
    """Split the option `wall` into its numbers and its other symbols."""
    numbers: list[float] = []
    symbols: list[str] = []
    if wall is not None and wall.lower() != "none":
        for part in filter(None, re.split(r"[,\s]+", wall)):
            try:
                numbers.append(float(_TRUTHS.get(part.lower(), part)))
            except ValueError:
                numbers.extend(float(char) for char in part if char in digits)
                symbols.extend(char for char in part if char not in digits)
        if not numbers and not symbols:
            symbols.extend(wall)  # a blank, which stands for the empty cells
    return numbers, symbols


def wall_numbers(wall: str | None) -> list[float]:
    """Return the numbers of `wall` for an array, where no other symbol can stand."""
    numbers, symbols = wall_values(wall)
    if symbols:
        problem = f"names {listing(symbols)}, but this grid holds only numbers."
        raise MazeError(problem, subject="wall")
    return numbers


def names_of(numbers: Sequence[float], symbols: Sequence[str] = ()) -> list[str]:
    """Write numbers and symbols for a message."""
    return [*(f"{number:g}" for number in numbers), *map(repr, symbols)]


def _cell(mask: Mask, corner: Cell) -> Cell:
    """Return the first cell of a window's mask, as a cell of the whole grid."""
    *layers, row, col = map(int, np.unravel_index(mask.argmax(), mask.shape))
    return *layers, corner[0] + row, corner[1] + col


def _may_be_costs(counts: Counts, numbers: Sequence[float]) -> MazeError:
    number = min(numbers, key=counts.first.__getitem__)
    return MazeError(
        f"the {number:g} at {describe(counts.first[number])} is not floor (0), wall (1), the "
        "start (2) or a goal (3).",
        "If the numbers are prices, say {}; if not, name the walls with {wall}.",
        {"costs": True},
    )
