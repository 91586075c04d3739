"""The jobs that run on one tile.

A job depends only on its arguments, so any worker can run or rerun it. Cells in arguments and
results are coordinates in the whole maze. A tile's *ports* are its border cells, followed by any
starts and goals inside it.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.kernels.general.buckets import Buckets
from mazeway.kernels.general.follower import Follower
from mazeway.kernels.support.board import Board
from mazeway.kernels.tiles.network import Distances
from mazeway.model import Cells, Indices, Lattice, Mask, Maze
from mazeway.recognize.number_rules import Counts
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.planner import Planner
from mazeway.tiled.reducing import reduce_tile, without_barriers
from mazeway.tiled.tiling import border_of, overlap_for

IMPROVEMENT = 1 - 1e-12
"""A distance counts as improved only below this factor. A smaller change is a rounding error."""

PARTS = 256
"""A flood saves the distances on the grid lines that cut a tile into about this many parts."""

MAZE_CHANGED = "the maze changed while it was being solved."


class LoadedTile(NamedTuple):
    """A tile as a maze, with its top left cell in the whole maze and the counts of its values."""

    maze: Maze
    corner: Cells
    counts: Counts
    toward: bool

    @property
    def board(self) -> Board:
        return board_of(self.maze).reverse() if self.toward else board_of(self.maze)

    def flatten(self, cells: Cells) -> Indices:
        return self.maze._lattice.flatten(cells - self.corner)

    def unflatten(self, indices: Indices) -> Cells:
        return self.maze._lattice.unflatten(indices) + self.corner


class Reduced(NamedTuple):
    """A tile as a graph of arcs: `pairs` of cells, and the `costs` from the first to the second.

    Any route through the tile that the arcs omit costs at least `omitted_cost`.
    """

    pairs: Cells
    costs: Distances
    explored: int
    omitted_cost: float


class Flooded(NamedTuple):
    """The result of a flood (Dijkstra's algorithm within a tile).

    Attributes:
        pairs: for each improved port, the port that it was reached from, and the port itself.
        distances: the new distances of the improved ports.
        lines: the distances on the ports and on a coarse grid of lines. The next flood starts with
            these, so it enters only the parts where something changes.
        explored: the number of cells that were expanded.
        clipped: whether the limit stopped the flood.
        unfinished: the key of any work that is left for another visit. Only a block leaves any.
    """

    pairs: Cells
    distances: Distances
    lines: Distances | None
    explored: int
    clipped: bool
    unfinished: float = math.inf


class Filled(NamedTuple):
    """A tile's part of a field."""

    distance: Distances
    source: Indices | None


class Legs(NamedTuple):
    """The parts of a route within one tile: their moves, concatenated, and the `steps` in each."""

    moves: NDArray[np.int8]
    steps: list[int]
    cost: float
    length: float
    explored: int


def are_open(tile: LoadedTile, cells: Cells) -> Mask:
    return ~tile.maze._wall_bits.at(cells - tile.corner)


def visit(
    tile: LoadedTile,
    ends: Cells,
    known: Distances,
    lines: Distances | None,
    limit: float,
    arcs: int,
) -> Reduced | Flooded:
    """Reduce the tile to at most `arcs` arcs if possible, and otherwise flood it from its ports.

    `ends` are the starts and goals in the tile, and `known` holds the ports' distances so far.
    """
    ports = _ports(tile, ends)
    is_reducible = arcs and tile.maze.moves in (4, 8) and not tile.maze._step_rules
    if is_reducible and not (board := tile.board).backward:
        is_kept, omitted_cost = without_barriers(board, tile.flatten(ends))
        if graph := reduce_tile(board, is_kept, np.unique(ports[is_kept[ports]]), arcs):
            return Reduced(tile.unflatten(graph[0]), graph[1], int(is_kept.sum()), omitted_cost)
    return _flood(tile, ports, known, lines, limit)


def retrace(tile: LoadedTile, starts: Cells, goals: Cells) -> Legs:
    """Find the cells of each leg that the route takes through this tile."""
    if not are_open(tile, np.concatenate([starts, goals])).all():
        raise MazeError(MAZE_CHANGED)
    planner, moves, totals = Planner(workers=1), [], np.zeros(3)
    for start, goal in zip(
        tile.flatten(starts).tolist(), tile.flatten(goals).tolist(), strict=True
    ):
        if not (leg := planner.find(tile.maze, start, goal, np.inf)):
            raise MazeError(MAZE_CHANGED)
        moves.append(np.diff(leg.cells, axis=0).astype(np.int8))
        totals += leg.cost, leg.length, leg.explored
    cost, length, explored = totals.tolist()
    return Legs(np.concatenate(moves), list(map(len, moves)), cost, length, int(explored))


def fill(
    tile: LoadedTile, ends: Cells, known: Distances, owners: Indices | None, limit: float
) -> Filled:
    """Return each cell's distance, from the final distances of the ports.

    If `owners` gives each port's nearest source, also return each cell's nearest source.
    """
    board, ports, lattice = tile.board, _ports(tile, ends), tile.maze._lattice
    distance, is_reached = np.full(board.size, np.inf), known * IMPROVEMENT < limit
    is_reached |= known == 0
    distance[ports[is_reached]] = known[is_reached]
    searcher = Buckets(board)
    searcher.flood(np.unique(ports[is_reached]), distance, limit)
    if owners is None:
        return Filled(lattice.inside(distance), None)
    labels = np.full(board.size, -1, np.int32)
    labels[ports[is_reached]] = owners[is_reached]
    Follower(board, searcher.marks, None, False).label(labels)
    return Filled(lattice.inside(distance), lattice.inside(labels))


def _ports(tile: LoadedTile, ends: Cells) -> Indices:
    lattice = tile.maze._lattice
    border = border_of(lattice.shape, overlap_for(lattice))
    return np.append(lattice.flatten(border), tile.flatten(ends))


def _flood(
    tile: LoadedTile, ports: Indices, known: Distances, lines: Distances | None, limit: float
) -> Flooded:
    board, saved = tile.board, np.append(ports, _grid_lines(tile.maze._lattice))
    before = np.full(len(saved), np.inf) if lines is None else lines
    improved = np.flatnonzero(known < before[: len(ports)] * IMPROVEMENT)
    if not len(improved):
        return Flooded(np.empty((0, 2, len(tile.corner)), np.int32), np.empty(0), lines, 0, False)
    distance = np.full(board.size, np.inf)
    distance[saved] = before * IMPROVEMENT
    distance[ports[improved]] = known[improved]
    sources = np.unique(ports[improved])
    searcher = Buckets(board)
    explored, clipped = searcher.flood(sources, distance, limit)
    after = np.where(distance[saved] < before * IMPROVEMENT, distance[saved], before)
    del distance
    better = after[: len(ports)] < np.minimum(known, before[: len(ports)]) * IMPROVEMENT
    origins, heads = np.full(board.size, -1, np.int32), ports[better]
    Follower(board, searcher.marks, searcher.parents, toward=False).label(origins, heads)
    pairs = np.stack([origins[heads], heads], axis=1)
    return Flooded(tile.unflatten(pairs), after[: len(ports)][better], after, explored, clipped)


@lru_cache(8)
def _grid_lines(lattice: Lattice) -> Indices:
    """Return the flat indices of the lines that cut a tile into parts."""
    thickness, axes = overlap_for(lattice), len(lattice.shape)
    gap = max(3, int(max(lattice.shape) / PARTS ** (1 / axes))) * thickness
    lines = np.zeros(lattice.size, bool)
    inner = lattice.inside(lines)[(slice(thickness, -thickness),) * axes]
    for axis, side in enumerate(inner.shape):
        np.moveaxis(inner, axis, 0)[np.arange(side) % gap >= gap - thickness] = True
    return np.flatnonzero(lines).astype(np.int32)
