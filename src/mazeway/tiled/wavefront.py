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
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from mazeway.kernels.tiles.network import Distances, Network
from mazeway.model import Cells, Lattice
from mazeway.tiled import jobs, scratch
from mazeway.tiled.cache import TileCache
from mazeway.tiled.executors import InlineExecutor, TileExecutor
from mazeway.tiled.memory import MemoryPlan
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.tiling import Tile, colour_of

TIE_BREAK = 1 + 1e-10
"""Scales the heuristic by more than any rounding error, so ties go to the tile nearest the goal."""

Executor: TypeAlias = TileExecutor | InlineExecutor


class Query(NamedTuple):
    """The open ends of a search.

    `goal_box` has the corners of a box round all the goals, and is None for a field. `lattice`
    gives the heuristic, and is None if there is none: with costs, unread cells may be free.
    """

    starts: Cells
    goals: Cells
    goal_box: Cells | None = None
    lattice: Lattice | None = None

    @classmethod
    def between(cls, maze: LargeMaze, starts: Cells, goals: Cells) -> "Query":
        is_plain = not (maze.numbers.has_costs or maze.slope or maze.spec.wrap)
        box = np.array([goals.min(axis=0), goals.max(axis=0)])
        return cls(starts, goals, box, maze.spec._lattice if is_plain else None)

    def heuristic(self, cells: Cells) -> Distances | float:
        """Return a lower bound on the cost from each cell to a goal."""
        if self.lattice is None or self.goal_box is None:
            return 0.0
        gaps = np.maximum(np.maximum(self.goal_box[0] - cells, cells - self.goal_box[1]), 0)
        return self.lattice.heuristic(gaps) * self.lattice.stretch[0] * TIE_BREAK


class Wavefront:
    """One search, from the cells that `start_at` names. With no goals, it reaches every border.

    Attributes:
        best: the least cost to a goal so far.
        clipped: whether any part of the search was cut off by the limit.
    """

    def __init__(self, plan: MemoryPlan, query: Query, limit: float) -> None:
        self.plan, self.tiling, self.query = plan, plan.tiling, query
        self.network = Network(len(plan.tiling.shape), partial(scratch.zeros, limit=plan.table))
        self.best, self.explored, self.clipped = math.inf, 0, False
        self._limit = limit * TIE_BREAK**2
        both = np.concatenate([query.starts, query.goals])
        which, tiles = self.tiling.containing(both)
        self._ends = {tile: both[which[at]] for tile, at in self.tiling.grouped(tiles).items()}
        # For each visited tile, the cost from which it must be flooded: 0 if it was not reduced.
        self._flood_from: dict[Tile, float] = {}
        self._is_reducing = False
        self._lines: TileCache[Distances] = TileCache(plan.line_cache)
        self._keys: dict[Tile, float] = {}
        self._queue: list[tuple[float, Tile]] = []
        self._prefetch: deque[Tile] = deque()
        self._needed: set[Tile] = set()

    def start_at(self, cells: Cells, distances: Distances | None = None) -> None:
        """Make these ports sources, by default at no cost."""
        self.network.start_at(cells, np.zeros(len(cells)) if distances is None else distances)
        self._propagate(by_tiles=False)

    def ports(self, tile: Tile) -> tuple[Cells, Cells]:
        """Return the starts and goals in a tile, and all its ports: its border, then those."""
        ends = self._ends.get(tile, self.query.goals[:0])
        return ends, np.concatenate([self.tiling.border(tile), ends])

    @property
    def visited(self) -> list[Tile]:
        return sorted(self._flood_from)

    def run(self, executor: Executor, visits: float = math.inf) -> bool:
        """Make about this many more visits. Return True if the search has finished."""
        while True:
            while visits > 0 and self._has_room(executor) and self._submit_next(executor):
                visits -= 1
            if not executor.running:
                return visits > 0
            self._merge(*executor.take())

    def retracer(self, executor: TileExecutor) -> Callable[[Tile, Cells, Cells], None]:
        """Return a function that submits a job to find some legs of the route within a tile."""
        return partial(executor.submit, jobs.retrace)

    def _has_room(self, executor: Executor) -> bool:
        """Return True if another job may start.

        Reductions are independent, so more may run. A flood that starts too early must be redone.
        """
        return len(executor.running) < (executor.batch if self._is_reducing else executor.slots)

    def _submit_next(self, executor: Executor) -> bool:
        """Submit the cheapest queued tile, or else prefetch one. Return False if there is none."""
        if cheapest := self._cheapest(executor.running):
            self._needed.add(cheapest[1])
            self._submit(executor, *cheapest)
        elif tile := self._next_prefetch(executor.running):
            self._submit(executor, 0, tile)
        return bool(cheapest or tile)

    def _submit(self, executor: Executor, key: float, tile: Tile) -> None:
        ends, ports = self.ports(tile)
        known, lines = self.network.distances(ports), self._lines.take(tile)
        arcs = 0 if tile in self._flood_from else self.plan.arcs
        executor.submit(jobs.visit, tile, ends, known, lines, min(self.best, self._limit), arcs)

    def _cheapest(self, running: Collection[Tile]) -> tuple[float, Tile] | None:
        busy, chosen = [], None
        while self._queue and not chosen:
            key, tile = entry = heapq.heappop(self._queue)
            if self._keys.get(tile) != key:
                continue
            if key >= self.best or key > self._limit:
                self.clipped = True
                del self._keys[tile]
            elif self._must_wait(tile, running):
                busy.append(entry)
            else:
                chosen = entry
                del self._keys[tile]
        for entry in busy:
            heapq.heappush(self._queue, entry)
        return chosen

    def _must_wait(self, tile: Tile, running: Collection[Tile]) -> bool:
        """Return True if a running job is on this tile, or is likely to change its border."""
        beside = [] if self._is_reducing else self._neighbours(tile)
        return any(each in running for each in (tile, *beside))

    def _neighbours(self, tile: Tile) -> list[Tile]:
        return self.tiling.neighbours(tile)

    def _next_prefetch(self, running: Collection[Tile]) -> Tile | None:
        """Return a tile to reduce in advance. The more workers are idle, the further it may be."""
        while self._prefetch and (self._needed or self._keys):
            tile = self._prefetch.popleft()
            if tile not in self._flood_from and tile not in running:
                self._prefetch.extend(self._neighbours(tile) if self._is_reducing else [])
                return tile
        return None

    def _merge(self, tile: Tile, result: jobs.Reduced | jobs.Flooded) -> None:
        """Add a job's result to the network, and queue the tiles that it improves."""
        self._needed.discard(tile)
        self._is_reducing = isinstance(result, jobs.Reduced)
        omitted_cost = result.omitted_cost if isinstance(result, jobs.Reduced) else 0
        # A field also measures routes that end on a costly cell, which may not pay its cost.
        is_exact = self.query.goal_box is not None or omitted_cost == math.inf
        self._flood_from.setdefault(tile, omitted_cost if is_exact else 0)
        self.explored += result.explored
        if isinstance(result, jobs.Reduced):
            self.network.join(result.pairs, result.costs, colour_of(tile))
            self._keys.pop(tile, None)
            self._push(tile, self._flood_from[tile])
            self._prefetch.extend(self._neighbours(tile))
        else:
            self.network.offer(result.pairs, result.distances, colour_of(tile))
            self.clipped |= result.clipped
            self._push(tile, result.unfinished)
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
            which, copies = self.tiling.twins(cells)
            if not len(which):
                return
            self.network.offer(np.stack([cells[which], copies], axis=1), distances[which], 0)
            by_tiles = False

    def _enqueue(self, cells: Cells, distances: Distances, colours: Cells) -> None:
        """Queue the tiles that contain these improved cells, except the one that improved each."""
        self.best = float(self.network.distances(self.query.goals).min(initial=math.inf))
        which, tiles = self.tiling.containing(cells)
        others = np.flatnonzero(colour_of(tiles.T) != colours[which])
        which = which[others]
        keys = distances[which] + self.query.heuristic(cells.take(which, 0))
        for tile, group in self.tiling.grouped(tiles.take(others, 0)).items():
            self._push(tile, max(float(keys[group].min()), self._flood_from.get(tile, 0)))

    def _push(self, tile: Tile, key: float) -> None:
        """Queue a tile, or lower its key."""
        if key < self._keys.get(tile, math.inf):
            self._keys[tile] = key
            heapq.heappush(self._queue, (key, tile))
