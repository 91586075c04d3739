"""The search across tiles, which keeps only the distances on their borders.

Tiles are visited in the order of their cheapest border cell. A tile of corridors is *reduced* to a
small graph on its first visit, and later improvements pass through that graph without another
visit. Any other tile is *flooded* (searched cell by cell), and flooded again whenever a neighbour
improves its border. If a tile's walls are really very costly cells, it is reduced as if they were
walls, and also flooded if the search reaches their cost.

The search ends when no queued tile could give a cheaper route to a goal.
"""

import heapq
import math
from collections import deque
from functools import partial

import numpy as np

from mazeway.kernels.tiles.network import Distances, Network
from mazeway.model import Cells
from mazeway.tiled import jobs, scratch
from mazeway.tiled.cache import TileCache
from mazeway.tiled.executors import TileExecutor
from mazeway.tiled.memory import MemoryPlan
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.tiling import Tile, colour_of

TIE_BREAK = 1 + 1e-10
"""Scales the heuristic by more than any rounding error, so ties go to the tile nearest the goal."""

Ends = tuple[Cells, Cells]


class Wavefront:
    """One search from open starts to open goals. With no goals, it reaches every border.

    Attributes:
        best: the least cost to a goal so far.
        clipped: whether any part of the search was cut off by the limit.
    """

    def __init__(
        self,
        maze: LargeMaze,
        executor: TileExecutor,
        plan: MemoryPlan,
        ends: Ends,
        limit: float,
        initial: Distances | None = None,
    ) -> None:
        starts, goals = ends
        self.network = Network(len(maze.spec.shape), partial(scratch.zeros, limit=plan.table))
        self.best, self.explored, self.clipped = math.inf, 0, False
        self.goals = goals
        self._maze, self._executor = maze, executor
        self._plan, self._tiling = plan, plan.tiling
        self._limit = limit * TIE_BREAK**2
        self._goal_box = (goals.min(axis=0), goals.max(axis=0)) if len(goals) else None
        both = np.concatenate(ends)
        which, tiles = self._tiling.containing(both)
        self._ends = {tile: both[which[at]] for tile, at in self._tiling.grouped(tiles).items()}
        # For each visited tile, the cost from which it must be flooded: 0 if it was not reduced.
        self._flood_from: dict[Tile, float] = {}
        self._is_reducing = False
        self._lines: TileCache[Distances] = TileCache(plan.line_cache)
        self._keys: dict[Tile, float] = {}
        self._queue: list[tuple[float, Tile]] = []
        self._prefetch: deque[Tile] = deque()
        self._needed: set[Tile] = set()
        self.network.start_at(starts, np.zeros(len(starts)) if initial is None else initial)
        self._propagate(by_tiles=False)

    def ports(self, tile: Tile) -> tuple[Cells, Cells]:
        """Return the starts and goals in a tile, and all its ports: its border, then those."""
        ends = self._ends.get(tile, self.goals[:0])
        return ends, np.concatenate([self._tiling.border(tile), ends])

    @property
    def visited(self) -> list[Tile]:
        return sorted(self._flood_from)

    def run(self, visits: float = math.inf) -> bool:
        """Make about this many more visits. Return True if the search has finished."""
        while True:
            while visits > 0 and self._has_room() and self._submit_next():
                visits -= 1
            if not self._executor.running:
                return visits > 0
            self._merge(*self._executor.take())

    def _has_room(self) -> bool:
        """Return True if another job may start.

        Reductions are independent, so more may run. A flood that starts too early must be redone.
        """
        executor = self._executor
        return len(executor.running) < (executor.batch if self._is_reducing else executor.slots)

    def _submit_next(self) -> bool:
        """Submit the cheapest queued tile, or else prefetch one. Return False if there is none."""
        if tile := self._cheapest():
            self._needed.add(tile)
        elif not (tile := self._next_prefetch()):
            return False
        ends, ports = self.ports(tile)
        known = self.network.distances(ports)
        arcs = 0 if tile in self._flood_from else self._plan.arcs
        limit = min(self.best, self._limit)
        self._executor.submit(jobs.visit, tile, ends, known, self._lines.take(tile), limit, arcs)
        return True

    def _cheapest(self) -> Tile | None:
        busy, chosen = [], None
        while self._queue and not chosen:
            key, tile = entry = heapq.heappop(self._queue)
            if self._keys.get(tile) != key:
                continue
            if key >= self.best or key > self._limit:
                self.clipped = True
                del self._keys[tile]
            elif self._must_wait(tile):
                busy.append(entry)
            else:
                chosen = tile
                del self._keys[tile]
        for entry in busy:
            heapq.heappush(self._queue, entry)
        return chosen

    def _must_wait(self, tile: Tile) -> bool:
        """Return True if a running job is on this tile, or is likely to change its border."""
        beside = [] if self._is_reducing else self._tiling.neighbours(tile)
        return not self._executor.running.isdisjoint([tile, *beside])

    def _next_prefetch(self) -> Tile | None:
        while self._prefetch and (self._needed or self._keys):
            tile = self._prefetch.popleft()
            if tile not in self._flood_from and tile not in self._executor.running:
                return tile
        return None

    def _merge(self, tile: Tile, result: jobs.Reduced | jobs.Flooded) -> None:
        """Add a job's result to the network, and queue the tiles that it improves."""
        self._needed.discard(tile)
        self._is_reducing = isinstance(result, jobs.Reduced)
        omitted_cost = result.omitted_cost if isinstance(result, jobs.Reduced) else 0
        # A field also measures routes that end on a costly cell, which may not pay its cost.
        self._flood_from.setdefault(
            tile, omitted_cost if len(self.goals) or omitted_cost == math.inf else 0
        )
        self.explored += result.explored
        pairs = np.ascontiguousarray(result.pairs)
        if isinstance(result, jobs.Reduced):
            self.network.join(pairs, result.costs, colour_of(tile))
            self._keys.pop(tile, None)
            self._push(tile, self._flood_from[tile])
            self._prefetch.extend(self._tiling.neighbours(tile))
        else:
            self.network.offer(pairs, result.distances, colour_of(tile))
            self.clipped |= result.clipped
            if result.lines is not None:
                self._lines.put(tile, result.lines, result.lines.nbytes)
        self._propagate(by_tiles=True)

    def _propagate(self, by_tiles: bool) -> None:
        """Spread every improvement through the network and across the seam.

        `by_tiles` is False if no tile made the improvements: at the starts, and across the seam.
        """
        while True:
            cells, distances, colours = self.network.propagate()
            self._enqueue(cells, distances, colours if by_tiles else np.full_like(colours, -1))
            which, copies = self._tiling.twins(cells)
            if not len(which):
                return
            self.network.offer(np.stack([cells[which], copies], axis=1), distances[which], 0)
            by_tiles = False

    def _enqueue(self, cells: Cells, distances: Distances, colours: Cells) -> None:
        """Queue the tiles that contain these improved cells, except the one that improved each."""
        self.best = float(self.network.distances(self.goals).min(initial=math.inf))
        which, tiles = self._tiling.containing(cells)
        others = np.flatnonzero(colour_of(tiles.T) != colours[which])
        which = which[others]
        keys = distances[which] + self._heuristic(cells.take(which, 0))
        for tile, group in self._tiling.grouped(tiles.take(others, 0)).items():
            self._push(tile, max(float(keys[group].min()), self._flood_from.get(tile, 0)))

    def _push(self, tile: Tile, key: float) -> None:
        """Queue a tile, or lower its key."""
        if key < self._keys.get(tile, math.inf):
            self._keys[tile] = key
            heapq.heappush(self._queue, (key, tile))

    def _heuristic(self, cells: Cells) -> Distances | float:
        """Return a lower bound on the cost to a goal: 0 with costs, as unread cells may be free."""
        maze, lattice = self._maze, self._maze.spec._lattice
        if maze.numbers.has_costs or maze.slope or self._tiling.seam or not self._goal_box:
            return 0.0
        gaps = np.maximum(np.maximum(self._goal_box[0] - cells, cells - self._goal_box[1]), 0)
        return lattice.heuristic(gaps) * lattice.stretch[0] * TIE_BREAK
