"""The search across tiles, which keeps only the distances of their borders.

Tiles are visited cheapest border first. A tile of corridors is reduced to a small graph on its
first visit, and that graph then carries every later change at once. Any other tile is flooded, and
again whenever a neighbour improves its border. Where walls are only very dear, a tile is reduced as
if they were walls, and flooded too if the search gets as dear as they are.

The search ends when no queued border could lead to the goal for less than the best so far.
"""

import heapq
import math
from collections import deque
from functools import partial

import numpy as np

from mazeway.kernels.tiles.network import Distances, Network
from mazeway.model import Cells
from mazeway.tiled import jobs, scratch
from mazeway.tiled.budget import Budget
from mazeway.tiled.cache import TileCache
from mazeway.tiled.executors import TileExecutor
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.tiling import Tile, by_tile, colour_of

TIE_BREAK = 1 + 1e-10
"""Stretches the estimate past rounding errors, so that of equal tiles the nearest goes first."""

Ends = tuple[Cells, Cells]

_NO_CELLS = np.empty((0, 2), np.int32)


class Wavefront:
    """One search from open cells to open cells. `best` is the least cost to a goal so far, and
    `clipped` says whether the limit hid anything. With no goals it reaches every border."""

    def __init__(
        self,
        maze: LargeMaze,
        executor: TileExecutor,
        budget: Budget,
        ends: Ends,
        limit: float,
        initial: Distances | None = None,
    ) -> None:
        starts, goals = ends
        self.network = Network(partial(scratch.zeros, limit=budget.table))
        self.best, self.explored, self.clipped = math.inf, 0, False
        self.goals = goals
        self._maze, self._executor = maze, executor
        self._budget, self._tiling = budget, budget.tiling
        self._limit = limit * TIE_BREAK**2
        self._box = (goals.min(axis=0), goals.max(axis=0)) if len(goals) else None
        both = np.concatenate(ends)
        which, tiles = self._tiling.holding(both)
        self._ends = {tile: both[which[group]] for tile, group in by_tile(tiles).items()}
        self._beyond: dict[Tile, float] = {}  # of each tile visited: 0 if it was not reduced
        self._is_reducing = False
        self._lines: TileCache[Distances] = TileCache(budget.line_cache)
        self._waiting: dict[Tile, float] = {}
        self._queue: list[tuple[float, Tile]] = []
        self._prefetch: deque[Tile] = deque()
        self._needed: set[Tile] = set()
        self.network.start_at(starts, np.zeros(len(starts)) if initial is None else initial)
        self._propagate(by_tiles=False)

    def ports(self, tile: Tile) -> tuple[Cells, Cells]:
        """Return a tile's ends, and its border with those."""
        ends = self._ends.get(tile, _NO_CELLS)
        return ends, np.concatenate([self._tiling.ring(tile), ends])

    @property
    def visited(self) -> list[Tile]:
        return sorted(self._beyond)

    def run(self, visits: float = math.inf) -> bool:
        """Make about this many more visits, and say whether the search is over."""
        while True:
            while visits > 0 and self._has_room() and self._send_next():
                visits -= 1
            if not self._executor.running:
                return visits > 0
            self._merge(*self._executor.take())

    def _has_room(self) -> bool:
        """Reductions are independent, but a flood that starts too soon must be redone."""
        executor = self._executor
        return len(executor.running) < (executor.batch if self._is_reducing else executor.slots)

    def _send_next(self) -> bool:
        """Visit the cheapest queued tile or else, ahead of need, one beside a reduced tile."""
        if tile := self._cheapest():
            self._needed.add(tile)
        elif not (tile := self._next_prefetch()):
            return False
        ends, ports = self.ports(tile)
        known = self.network.distances(ports)
        arcs = 0 if tile in self._beyond else self._budget.arcs
        limit = min(self.best, self._limit)
        self._executor.submit(jobs.visit, tile, ends, known, self._lines.take(tile), limit, arcs)
        return True

    def _cheapest(self) -> Tile | None:
        busy, chosen = [], None
        while self._queue and not chosen:
            key, tile = entry = heapq.heappop(self._queue)
            if self._waiting.get(tile) != key:
                continue
            if key >= self.best or key > self._limit:
                self.clipped = True
                del self._waiting[tile]
            elif self._must_wait(tile):
                busy.append(entry)
            else:
                chosen = tile
                del self._waiting[tile]
        for entry in busy:
            heapq.heappush(self._queue, entry)
        return chosen

    def _must_wait(self, tile: Tile) -> bool:
        """Say whether a running job is on this tile, or is likely to change its border."""
        beside = [] if self._is_reducing else self._tiling.around(tile)
        return not self._executor.running.isdisjoint([tile, *beside])

    def _next_prefetch(self) -> Tile | None:
        while self._prefetch and (self._needed or self._waiting):
            tile = self._prefetch.popleft()
            if tile not in self._beyond and tile not in self._executor.running:
                return tile
        return None

    def _merge(self, tile: Tile, result: jobs.Reduced | jobs.Flooded) -> None:
        self._needed.discard(tile)
        self._is_reducing = isinstance(result, jobs.Reduced)
        beyond = result.beyond if isinstance(result, jobs.Reduced) else 0
        # A field may end on a dear cell, and so not pay for it.
        self._beyond.setdefault(tile, beyond if len(self.goals) or beyond == math.inf else 0)
        self.explored += result.explored
        pairs = np.ascontiguousarray(result.pairs)
        if isinstance(result, jobs.Reduced):
            self.network.join(pairs, result.costs, colour_of(tile))
            self._waiting.pop(tile, None)
            self._wait(tile, self._beyond[tile])
            self._prefetch.extend(self._tiling.around(tile))
        else:
            self.network.offer(pairs, result.distances, colour_of(tile))
            self.clipped |= result.clipped
            if result.lines is not None:
                self._lines.put(tile, result.lines, result.lines.nbytes)
        self._propagate(by_tiles=True)

    def _propagate(self, by_tiles: bool) -> None:
        """Pass on every improvement, also across the seam, where no tile is what led to a cell."""
        seam = self._tiling.seam
        while True:
            cells, distances, colours = self.network.propagate()
            self._enqueue(cells, distances, colours if by_tiles else np.full_like(colours, -1))
            if not seam or not (on_seam := cells[:, 1] % seam == 0).any():
                return
            pairs = np.stack([cells[on_seam]] * 2, axis=1)
            pairs[:, 1, 1] = seam - pairs[:, 1, 1]
            self.network.offer(pairs, distances[on_seam], 0)
            by_tiles = False

    def _enqueue(self, cells: Cells, distances: Distances, colours: Cells) -> None:
        """Queue the tiles that hold these improved cells, but for the one that improved each."""
        self.best = float(self.network.distances(self.goals).min(initial=math.inf))
        which, tiles = self._tiling.holding(cells)
        others = np.flatnonzero(colour_of(tiles.T) != colours[which])
        which = which[others]
        keys = distances[which] + self._estimate(cells.take(which, 0))
        for tile, group in by_tile(tiles.take(others, 0)).items():
            self._wait(tile, max(float(keys[group].min()), self._beyond.get(tile, 0)))

    def _wait(self, tile: Tile, key: float) -> None:
        if key < self._waiting.get(tile, math.inf):
            self._waiting[tile] = key
            heapq.heappush(self._queue, (key, tile))

    def _estimate(self, cells: Cells) -> Distances | float:
        """Return a lower bound on the cost to a goal. Among costs, a tile not read may be free."""
        maze, lattice = self._maze, self._maze.header._lattice
        if maze.numbers.has_costs or maze.slope or self._tiling.seam or not self._box:
            return 0.0
        gaps = np.maximum(np.maximum(self._box[0] - cells, cells - self._box[1]), 0)
        return lattice.heuristic(gaps) * lattice.stretch[0] * TIE_BREAK
