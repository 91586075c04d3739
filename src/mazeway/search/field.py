"""Distances from some cells to all the others."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.cells import Cells, as_cells, is_single
from mazeway.errors import MazeError
from mazeway.kernels.board import MOVES
from mazeway.kernels.follower import MOVE_BITS, Follower
from mazeway.kernels.searcher import Indices
from mazeway.layout import bits_at
from mazeway.maze import Maze
from mazeway.route import Outcome, Route, no_route
from mazeway.search.boards import board_of
from mazeway.search.floods import flood_for
from mazeway.search.plans import Finder, memory_for
from mazeway.search.pool import too_little

_STEPS = np.array([(0, 0), *MOVES], np.int32)


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """The least cost between each cell and its nearest source, and the routes that cost it.

    Attributes:
        maze: the maze that it covers.
        toward: whether costs and routes run to the sources, and not from them.
        algorithm: the name of the algorithm that ran.
        explored: how many times it expanded a cell.
    """

    maze: Maze
    toward: bool
    algorithm: str
    explored: int
    _distance: NDArray[np.float64]
    _marks: NDArray[np.uint8]
    _clipped: bool

    @property
    def distance(self) -> NDArray[np.float64]:
        """A read-only float64 array in the maze's shape; inf where a cell was not reached."""
        distance = self.maze.ground.layout.inside(self._distance)
        distance.flags.writeable = False
        return distance

    def parent(self, cells: ArrayLike) -> Cells:
        """Return for a cell, or for each of several, the neighbour one move nearer a source.

        A source and a cell that was not reached are their own parents, so an agent there stays.
        """
        here = as_cells("cell", cells, self.maze.shape)
        indices = self.maze.ground.layout.flatten(here)
        moves = np.where(self._distance[indices] < math.inf, self._marks[indices] & MOVE_BITS, 0)
        parents: Cells = here - _STEPS[moves]
        return parents[0] if is_single(cells) else parents

    def route(self, cell: ArrayLike) -> Route:
        """Return the route from the nearest source to a cell or, with `toward`, from it."""
        indices = self.maze.ground.layout.flatten(as_cells("cell", cell, self.maze.shape))
        if len(indices) != 1:
            raise MazeError(f"a field's route takes one cell, not {len(indices)}.")
        index = int(indices[0])
        if self._distance[index] == math.inf:
            outcome: Outcome = "over-limit" if self._clipped else "unreachable"
            if bits_at(self.maze.ground.blocked, indices)[0]:
                outcome = "start-blocked" if self.toward else "goal-blocked"
            return no_route(outcome, self.algorithm, self.explored, self.maze)
        cells, cost, length, _, _ = follower(self).find(index, index, math.inf)
        assert cells is not None
        return Route(cells, cost, length, "found", True, self.algorithm, self.explored, self.maze)

    def __repr__(self) -> str:
        reached = self._distance[self._distance < math.inf]
        rows, cols = self.maze.shape
        return (
            f"<Field {rows} x {cols}, {len(reached):,} cells reached, "
            f"the farthest at {reached.max(initial=0):g}>"
        )

    def _repr_png_(self) -> bytes:
        from mazeway.show.notebook import field_png

        return field_png(self.maze, self.distance)


def spread(
    maze: Maze,
    sources: Indices,
    limit: float,
    toward: bool,
    memory: int,
    watch: Callable[[Finder], AbstractContextManager[object]] = nullcontext,
) -> Field:
    """Flood a maze from open cells, as flat indices without repeats, while `watch` is entered."""
    board = board_of(maze, backward=toward)
    flood = flood_for(board, field=True)
    table = 8 * board.size
    needed = memory_for(flood.kernel, board) + (table if flood.kernel.BYTES_PER_CELL < 8 else 0)
    if needed > memory:
        raise too_little(memory, needed)
    try:
        distance = np.full(board.size, math.inf)
        distance[sources] = 0
        searcher = flood.kernel(board, memory - table)
        with watch(searcher):
            explored, clipped = searcher.flood(sources, distance, limit)
    except MemoryError:
        raise too_little(memory, None) from None
    return Field(maze, toward, flood.algorithm, explored, distance, searcher.marks, clipped)


def follower(field: Field) -> Follower:
    """Return a searcher that reads a field's routes."""
    return Follower(board_of(field.maze), field._marks, field.toward)
