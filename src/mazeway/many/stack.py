"""A user's mazes, checked and cut into chunks. Each chunk is searched as one maze with layers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, one_of
from mazeway.model import Cells, Maze, MazeSpec, as_cells, refuse_at_any_angle
from mazeway.model.grid.cells import as_numpy
from mazeway.search.planner.threads import run_tasks, thread_count
from mazeway.typing import CellsLike, ManyOptions

CHUNK_CELLS = 1 << 19
"""A chunk has about this many cells. With fewer, Python's share of the time grows; with more, the
tables leave the cache."""


class Stack:
    """The arrays and the rules of `n` mazes of one `shape`."""

    def __init__(self, walls: ArrayLike | None, options: ManyOptions) -> None:
        for name in options:
            one_of("a keyword", name, ManyOptions.__annotations__)
        rules: dict[str, Any] = dict(options)
        self.threads = thread_count(rules.pop("workers", None))
        costs, thin = rules.pop("costs", None), rules.pop("walls_between", None)
        self.walls = walls if walls is None or walls is False else _as_stack("walls", walls)
        self.costs = None if costs is None else _as_stack("costs", costs)
        self.thin = None if thin is None else [_as_stack("walls_between", each) for each in thin]
        arrays = [self.walls, self.costs, *(self.thin or ())]
        shapes = {each.shape for each in arrays if isinstance(each, np.ndarray)}
        if len(shapes) != 1:
            raise MazeError(f"walls and costs must have one shape, but have {sorted(shapes)}.")
        self.count, *sides = shapes.pop()
        self.shape: tuple[int, ...] = tuple(sides)
        flat = MazeSpec(self.shape, **rules)
        refuse_at_any_angle(flat, "mazeway.many")
        rules["moves"], rules["wrap"] = flat.moves, (False, *flat._lattice.rules.wrap)
        rules["spacing"], self.rules = (min(flat.spacing), *flat.spacing), rules

    def cells(self, name: str, given: CellsLike) -> Cells:
        """Check one cell for each maze, or one for all, and return them shaped `(n, 2)`."""
        array = as_numpy(name, given)
        if array.shape not in ((2,), (self.count, 2)) or array.dtype == bool:
            problem = f"has the shape {array.shape}, but must have a (row, col) for each maze:"
            raise MazeError(f"{problem} ({self.count}, 2).", subject=name)
        if array.dtype.kind == "f" and (np.abs(array) < 2**31).all() and not (array % 1).any():
            array = array.astype(np.int64)
        return np.broadcast_to(as_cells(name, array, self.shape), (self.count, 2))

    def for_each_chunk(self, work: Callable[[slice, Maze], object]) -> None:
        """Call `work` on several threads, with each chunk's place in the stack and its maze."""
        size = max(1, CHUNK_CELLS // math.prod(self.shape))
        parts = (slice(first, first + size) for first in range(0, self.count, size))
        run_tasks([partial(self._run, work, part) for part in parts], self.threads)

    def _run(self, work: Callable[[slice, Maze], object], part: slice) -> None:
        walls, costs = (
            each[part] if isinstance(each, np.ndarray) else each
            for each in (self.walls, self.costs)
        )
        thin = self.thin and [each[part] for each in self.thin]
        try:
            maze = Maze(walls, costs=costs, walls_between=thin, **self.rules)
        except MazeError as error:
            error.file = f"counting from maze {part.start}" if part.start else ""
            raise
        work(part, maze)


def in_layers(cells: Cells) -> Cells:
    """Put each `(row, col)` in a layer of its own."""
    return np.column_stack([np.arange(len(cells), dtype=np.int32), cells])


def _as_stack(name: str, given: Any) -> NDArray[Any]:
    try:
        array = given if isinstance(given, np.ndarray) else as_numpy(name, given)
    except MazeError:
        raise
    except ValueError:
        raise MazeError(
            "holds mazes of several shapes: pad them with walls.", subject=name
        ) from None
    if array.ndim != 3 or 0 in array.shape[1:]:
        raise MazeError(f"has the shape {array.shape}, but must be (n, rows, cols).", subject=name)
    return array
