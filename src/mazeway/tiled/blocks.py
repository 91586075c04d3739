"""The search on a cluster, where each job is a *block* of tiles.

The caller runs the usual search across tiles, but with blocks for tiles. Within a block, a worker
runs that search again, on the real tiles. So the caller sees only the blocks' borders and sends
few jobs, and all that a block has found stays on the workers until its next visit.
"""

import itertools
import math
import pickle
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mazeway.kernels.tiles.network import Distances, Network
from mazeway.model import Cells, Indices, are_among
from mazeway.tiled import jobs
from mazeway.tiled.contracting import contract
from mazeway.tiled.executors import InlineExecutor, JobResult, TileExecutor, TileReader
from mazeway.tiled.memory import MemoryPlan
from mazeway.tiled.tiling import Tile, colour_of
from mazeway.tiled.wavefront import Executor, Query, Wavefront

USUAL_TILES, MOST_TILES = 16, 64
"""Tiles in a block. With the first, a job takes sixty times what it costs the caller. Larger
blocks save more of the caller's memory, but a short search reads more that it does not need."""

FEWEST_BLOCKS, AMPLE_BLOCKS = 16, 400
"""Blocks are smaller than usual to make the first number, and larger only past the second."""

WORKERS_FED = 8
"""The workers that the caller can keep busy, for each tile of a block's side."""

VISITS = 2
"""A job ends after this many visits for each tile, so that the neighbouring blocks can start."""

ROUNDING = 1e-12
"""The share of a distance by which a difference of distances may be wrong."""


def block_side(plan: MemoryPlan, query: Query, workers: int) -> int:
    """Return the tiles along each side of a block: the most that keep as many workers busy."""
    tiles, axes = math.prod(plan.tiling.counts), len(plan.tiling.shape)
    count = max(min(USUAL_TILES, tiles // FEWEST_BLOCKS), min(MOST_TILES, tiles // AMPLE_BLOCKS))

    def busy(side: int) -> float:
        blocks = tiles / side**axes
        # With no heuristic there are costs, so only the blocks on the search's front can run.
        at_once = blocks if query.lattice else blocks ** (1 - 1 / axes)
        return float(min(workers, at_once / 2, WORKERS_FED * side))

    return max(range(max(1, int((count + 0.5) ** (1 / axes))), 0, -1), key=busy)


class BlockWavefront(Wavefront):
    """The caller's search. Its `tiling` is that of the blocks, which have `side` tiles a side."""

    def __init__(self, plan: MemoryPlan, query: Query, limit: float, side: int) -> None:
        self._tile_plan, self._side = plan, side
        blocks = replace(plan.tiling, side=side * plan.tiling.side)
        super().__init__(replace(plan, tiling=blocks), query, limit)
        self._latest: dict[Tile, Any] = {}  # the future of each block's last visit

    def retracer(self, executor: TileExecutor) -> Callable[[Tile, Cells, Cells], None]:
        latest, submit = self._latest, partial(executor.submit_block, _retrace, keeps=False)
        return lambda block, *legs: submit(block, latest[block], *legs)

    def _has_room(self, executor: Executor) -> bool:
        """Queue no job behind another: it would be stale, and would hold up the other's result."""
        return 2 * len(executor.running) < executor.slots

    def _submit(self, executor: Executor, key: float, tile: Tile) -> None:
        assert isinstance(executor, TileExecutor)
        ends, ports = self.ports(tile)
        known = self.network.distances(ports)
        reached = np.flatnonzero(known < math.inf).astype(np.int32)
        before = self._latest.get(tile) or partial(
            Block, self._tile_plan, self._side, *self._part(ends)
        )
        arguments = reached, known[reached], key, min(self.best, self._limit)
        self._latest[tile] = executor.submit_block(_visit, tile, before, *arguments, keeps=True)

    def _part(self, ends: Cells) -> tuple[Query, Cells]:
        """Return the query with only the goals that are among a block's ends, and those ends."""
        is_goal = are_among(ends, self.query.goals)
        return self.query._replace(starts=ends[~is_goal], goals=ends[is_goal]), ends


class Block(Wavefront):
    """A worker's search within one block. Its sources are the block's ports."""

    def __init__(self, plan: MemoryPlan, side: int, query: Query, ends: Cells, block: Tile) -> None:
        # The caller's search crosses the seam.
        super().__init__(replace(plan, tiling=replace(plan.tiling, seam=0)), query, math.inf)
        self._block, self._side, self._block_ends, self._key = block, side, ends, 0.0
        self._arcs: list[tuple[Cells, Distances, int]] = []  # every crossing of a tile so far
        spans = zip(block, self.tiling.counts, strict=True)
        self._tiles = set(
            itertools.product(*(range(at * side, min((at + 1) * side, end)) for at, end in spans))
        )

    def __sizeof__(self) -> int:
        arcs = sum(pairs.nbytes + costs.nbytes for pairs, costs, _ in self._arcs)
        return arcs + self.network.nbytes + self._lines.used

    @property
    def _ports(self) -> Cells:
        blocks = replace(self.tiling, side=self._side * self.tiling.side)
        return np.concatenate([blocks.border(self._block), self._block_ends])

    def reduce(self, executor: InlineExecutor) -> jobs.Reduced | None:
        """Return one graph between the block's ports, if every tile is of corridors."""
        for tile in sorted(self._tiles):
            self._submit(executor, 0, tile)
            self._merge(*executor.take())
            if not self._is_reducing:
                return None
        pairs, costs = (np.concatenate([each[at] for each in self._arcs]) for at in (0, 1))
        graph = contract(pairs, costs, self._ports, self.tiling.shape)
        return jobs.Reduced(*graph, self.explored, min(self._flood_from.values()))

    def flood(
        self,
        executor: InlineExecutor,
        reached: Indices,
        distances: Distances,
        key: float,
        limit: float,
    ) -> jobs.Flooded:
        """Search on from the ports that the caller has `reached`, at these `distances`."""
        ports, self._key, self._limit = self._ports, key, limit
        known = np.full(len(ports), math.inf)
        known[reached] = distances
        is_new = known < self.network.distances(ports) * jobs.IMPROVEMENT
        self.start_at(ports[is_new], known[is_new])
        self.run(executor, VISITS * len(self._tiles))
        found = self.network.distances(ports)
        is_better = found < known * jobs.IMPROVEMENT
        pairs = np.stack([self.network.origins(ports[is_better]), ports[is_better]], axis=1)
        unfinished = min(self._keys.values(), default=math.inf)
        return jobs.Flooded(pairs, found[is_better], None, self.explored, self.clipped, unfinished)

    def retrace(self, executor: InlineExecutor, starts: Cells, goals: Cells) -> jobs.Legs:
        """Find each leg among the crossings of tiles, and then its cells within each tile."""
        network = Network(len(self._block), np.zeros)
        for pairs, costs, colour in self._arcs:
            network.join(pairs, costs, colour)
        trails = [network.route(*leg) for leg in zip(starts, goals, strict=True)]
        tails = np.concatenate([stops[:-1] for stops, _, _ in trails])
        heads = np.concatenate([stops[1:] for stops, _, _ in trails])
        colours = np.concatenate([colours[1:] for _, _, colours in trails])
        moves, totals = [np.empty(0)] * len(tails), []
        for tile, group in self.tiling.grouped(self.tiling.with_colour(heads, colours)).items():
            executor.submit(jobs.retrace, tile, tails[group], heads[group])
            legs = executor.take()[1]
            for at, part in zip(
                group, np.split(legs.moves, np.cumsum(legs.steps[:-1])), strict=True
            ):
                moves[at] = part
            totals.append((legs.cost, legs.length, legs.explored))
        firsts = np.cumsum([0] + [len(trail[0]) - 1 for trail in trails[:-1]])
        steps = np.add.reduceat([len(part) for part in moves], firsts).tolist()
        cost, length, explored = map(math.fsum, zip(*totals, strict=True))
        return jobs.Legs(np.concatenate(moves), steps, cost, length, int(explored))

    def _merge(self, tile: Tile, result: jobs.Reduced | jobs.Flooded) -> None:
        if isinstance(result, jobs.Reduced):
            costs = result.costs
        else:
            before = self.network.distances(np.ascontiguousarray(result.pairs[:, 0]))
            costs = result.distances * (1 + ROUNDING) - before
        self._arcs.append((result.pairs, costs, colour_of(tile)))
        super()._merge(tile, result)

    def _push(self, tile: Tile, key: float) -> None:
        if tile in self._tiles:
            super()._push(tile, key)

    def _neighbours(self, tile: Tile) -> list[Tile]:
        return [each for each in self.tiling.neighbours(tile) if each in self._tiles]

    def _must_wait(self, tile: Tile, running: Collection[Tile]) -> bool:
        """Leave a tile's very costly cells until the caller's search has become as costly."""
        return self._flood_from.get(tile, 0) > self._key


def _visit(
    reader: TileReader, index: Tile, before: JobResult | Callable[[Tile], Block], *known: Any
) -> JobResult:
    """Reduce a new block if possible, and otherwise flood it. The last visit's result is left as it
    was, because Dask may run this job again."""
    executor, is_new = InlineExecutor(reader), callable(before)
    block = before(index) if callable(before) else pickle.loads(pickle.dumps(before.kept))
    block.explored = 0
    result = (is_new and block.reduce(executor)) or block.flood(executor, *known)
    return JobResult(index, result, executor.work, block)


def _retrace(reader: TileReader, index: Tile, last: JobResult, *legs: Cells) -> JobResult:
    executor = InlineExecutor(reader)
    return JobResult(index, last.kept.retrace(executor, *legs), executor.work)
