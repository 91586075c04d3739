"""How the memory that a user allows is shared out."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from mazeway.errors import MazeError, whole_number
from mazeway.search.planner.planner import check_memory
from mazeway.search.planner.threads import thread_count
from mazeway.tiled.sources import LargeMaze
from mazeway.tiled.tiling import Tiling

DEFAULT_MEMORY = 256_000_000
SMALL_CHUNK = 16 << 20
MIN_SIDE, MAX_SIDE = 64, 16_384

WALLS_SIDE, COSTS_SIDE = 2048, 1024
"""The quickest tiles. Reducing gains from a short border, and flooding from fitting the cache."""

WORKING_SHARE = 0.5
"""The share for the tiles being worked on. The rest is for what is kept between jobs."""

FEWEST_ARCS, MOST_ARCS = 12, 32
"""For each cell of a tile's side. A perfect maze needs 2, or 10 with rooms on the borders."""

FLOOD_BYTES, COST_COPIES = 13, 3
"""For each cell of a tile: its distance, its mark and its share of a queue; and its cost as read,
as checked and as stored."""

FIELD_BYTES = 24
"""For each cell of a tile that is being written: its distance, its source, and their copies."""

HEIGHT_BYTES, TABLE_BYTES = 24, 256
"""For each cell: heights of their own; and the steps that a function for slopes is asked about."""

ARC_BYTES = 32
"""An arc with its share of a node."""


class Resources(NamedTuple):
    """What a user allows the work to use. These are keywords of `tiled.solve`."""

    memory: int | None = None
    client: Any = None
    workers: int | None = None
    tile: int | None = None


@dataclass(frozen=True)
class Budget:
    """The tiles and threads that fit `memory`, and the bytes for each thing that is kept."""

    memory: int
    tiling: Tiling
    threads: int

    @property
    def tile_cache(self) -> int:
        """Tiles that were read, and may soon be visited again."""
        return self.memory // 8

    @property
    def line_cache(self) -> int:
        """The distances that each flood leaves for the next."""
        return self.memory // 10

    @property
    def table(self) -> int:
        """One of the network's four tables, or the route. A larger one goes to a scratch file."""
        return self.memory // 8

    @property
    def arcs(self) -> int:
        """The most arcs that a tile may be reduced to."""
        each = self.memory // 4 // ARC_BYTES // math.prod(self.tiling.counts)
        side = self.tiling.side
        return min(max(each, FEWEST_ARCS * side), MOST_ARCS * side)


def plan_budget(maze: LargeMaze, resources: Resources, is_field: bool = False) -> Budget:
    """Pick the largest tiles that let two threads work, then as many threads as fit."""
    memory, client, workers, side = resources
    if client is not None and workers is not None:
        raise MazeError("counts local threads, but a Dask cluster has its own.", subject="workers")
    memory = DEFAULT_MEMORY if memory is None else check_memory(memory)
    threads = thread_count(workers)
    if maze.grid.chunk_bytes > max(memory, SMALL_CHUNK):
        problem = (
            f"is {memory:,} bytes, but one chunk of this maze takes {maze.grid.chunk_bytes:,}."
        )
        raise MazeError(problem, "Allow more, or store it in smaller chunks.", subject="memory")
    cell_bytes = FLOOD_BYTES + COST_COPIES * max(maze.dtype.itemsize, 4) * maze.numbers.has_costs
    cell_bytes += HEIGHT_BYTES * bool(maze.heights) + TABLE_BYTES * callable(maze.slope)
    cell_bytes += FIELD_BYTES * is_field

    def room_for(side: int) -> int:
        return int(WORKING_SHARE * memory / (cell_bytes * (side + 3) ** 2))

    if side is None:
        side = COSTS_SIDE if maze.numbers.has_costs or maze.slope or is_field else WALLS_SIDE
        while side > MIN_SIDE and room_for(side) < min(threads, 2):
            side //= 2
    elif whole_number("tile", side, 1) > MAX_SIDE:
        raise MazeError(f"is {side}, past the limit of {MAX_SIDE:,} cells a side.", subject="tile")
    if not room_for(side):
        least = math.ceil(cell_bytes * (side + 3) ** 2 / WORKING_SHARE)
        problem = f"is {memory:,} bytes, but tiles of {side} cells a side need {least:,}."
        raise MazeError(problem, subject="memory")
    rows, cols = maze.grid.shape
    seam = cols if maze.header.wrap else 0
    tiling = Tiling((rows, cols + bool(seam)), int(side), seam)
    return Budget(memory, tiling, min(threads, room_for(side)))
