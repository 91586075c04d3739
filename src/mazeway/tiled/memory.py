"""Divide the memory limit among tiles, threads and caches."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from mazeway.errors import MazeError, whole_number
from mazeway.search.planner.planner import check_memory
from mazeway.search.planner.threads import thread_count
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.tiling import Tiling, overlap_for

DEFAULT_MEMORY = 256_000_000
SMALL_CHUNK = 16 << 20
"""A chunk of up to this many bytes is read even if the memory limit is lower."""
MIN_SIDE, MAX_SIDE = 64, 16_384

WALLS_SIDE, COSTS_SIDE = 2048, 1024
"""The fastest tile sides. Reducing prefers large tiles, whose borders are relatively short.
Flooding prefers tiles that fit in the CPU cache.
"""

VOLUME_SIDE, MIN_VOLUME_SIDE = 128, 16
"""A tile of a volume has about as many cells as a flat one."""

WORKING_FRACTION = 0.5
"""The fraction of memory for running jobs. The rest holds the data that is kept between jobs."""

MIN_ARCS, MAX_ARCS = 12, 32
"""Arcs per cell of a tile's side. A perfect maze needs 2, or 10 with rooms on the borders."""

FLOOD_BYTES, COST_COPIES = 13, 3
"""Bytes per cell for a flood (distance, mark and queue), and how many copies of each cost exist (as
read, as checked and as stored).
"""

FIELD_BYTES = 24
"""Bytes per cell to write a field: the distance, the source, and their copies."""

HEIGHT_BYTES, TABLE_BYTES = 24, 256
"""Bytes per cell for a separate grid of heights, and for the step costs of a `slope` function."""

ARC_BYTES = 32
"""Bytes per arc, including its part of a node."""


class Resources(NamedTuple):
    """The keywords of `tiled.solve` that limit what it may use."""

    memory: int | None = None
    client: Any = None
    workers: int | None = None
    tile: int | None = None


@dataclass(frozen=True)
class MemoryPlan:
    """The tiles and threads that fit in `memory`, and the bytes for each cache and table."""

    memory: int
    tiling: Tiling
    threads: int

    @property
    def tile_cache(self) -> int:
        """Bytes for the cache of loaded tiles."""
        return self.memory // 8

    @property
    def line_cache(self) -> int:
        """Bytes for the distances that a flood saves for the next flood of the same tile."""
        return self.memory // 10

    @property
    def table(self) -> int:
        """Bytes for the route or for one table of the network. More goes to a scratch file."""
        return self.memory // 8

    @property
    def arcs(self) -> int:
        """The maximum number of arcs in a reduced tile."""
        per_tile = self.memory // 4 // ARC_BYTES // math.prod(self.tiling.counts)
        side = self.tiling.side
        return min(max(per_tile, MIN_ARCS * side), MAX_ARCS * side)


def plan_memory(maze: LargeMaze, resources: Resources, is_field: bool = False) -> MemoryPlan:
    """Choose the largest tiles that let two threads work, and then as many threads as fit."""
    memory, client, workers, side = resources
    if client is not None and workers is not None:
        raise MazeError("counts local threads, but a Dask cluster has its own.", subject="workers")
    memory = DEFAULT_MEMORY if memory is None else check_memory(memory)
    threads = thread_count(workers)
    if maze.grid.chunk_bytes > max(memory, SMALL_CHUNK):
        problem = (
            f"is {memory:,} bytes, but one chunk of this maze takes {maze.grid.chunk_bytes:,}."
        )
        raise MazeError(
            problem, "Allow more memory, or store the maze in smaller chunks.", subject="memory"
        )
    cell_bytes = FLOOD_BYTES + COST_COPIES * max(maze.dtype.itemsize, 4) * maze.numbers.has_costs
    cell_bytes += HEIGHT_BYTES * bool(maze.heights) + TABLE_BYTES * callable(maze.slope)
    cell_bytes += FIELD_BYTES * is_field

    shape, overlap = maze.grid.shape, overlap_for(maze.spec._lattice)

    def bytes_needed(side: int) -> int:
        return int(cell_bytes * (side + 3 * overlap) ** len(shape) / WORKING_FRACTION)

    if side is None:
        side = COSTS_SIDE if maze.numbers.has_costs or maze.slope or is_field else WALLS_SIDE
        side, least = (side, MIN_SIDE) if len(shape) == 2 else (VOLUME_SIDE, MIN_VOLUME_SIDE)
        while side > least and memory // bytes_needed(side) < min(threads, 2):
            side //= 2
    elif whole_number("tile", side, 1) > MAX_SIDE:
        raise MazeError(f"is {side}, past the limit of {MAX_SIDE:,} cells a side.", subject="tile")
    side = max(int(side), overlap)
    if (needed := bytes_needed(side)) > memory:
        problem = f"is {memory:,} bytes, but tiles of {side} cells a side need {needed:,}."
        raise MazeError(problem, subject="memory")
    seam = shape[-1] if maze.spec.wrap else 0
    tiling = Tiling((*shape[:-1], shape[-1] + overlap * bool(seam)), side, overlap, seam)
    return MemoryPlan(memory, tiling, min(threads, memory // needed))
