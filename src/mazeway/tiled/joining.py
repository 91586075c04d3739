"""Build the full route from its *stops*: the ports that the search across tiles passed through."""

import math
import tempfile
from collections.abc import Iterator

import numpy as np

from mazeway.model import Cells, Route
from mazeway.tiled import jobs, scratch
from mazeway.tiled.executors import TileExecutor
from mazeway.tiled.memory import MemoryPlan

ALGORITHM = "tiled"


def join(
    stops: Cells, colours: Cells, executor: TileExecutor, plan: MemoryPlan, explored: int
) -> Route:
    """Find the legs between the stops, with one job per tile, and join them into a route.

    `colours` holds, for each stop, the colour of the tile through which it was reached.
    """
    starts, goals = stops[:-1], stops[1:]
    if seam := plan.tiling.seam:  # a step across the seam joins two copies of one cell
        is_leg = (np.abs(goals - starts) != (0, seam)).any(axis=1)
        starts, goals, colours = starts[is_leg], goals[is_leg], colours[np.append(True, is_leg)]
    axes, legs = stops.shape[1], plan.tiling.grouped(plan.tiling.with_colour(goals, colours[1:]))
    work = ((tile, starts[group], goals[group]) for tile, group in legs.items())
    offsets, steps = np.zeros((2, len(goals)), np.int64)
    costs, lengths = [], []
    with tempfile.SpooledTemporaryFile(plan.table // 2) as spool:
        for tile, found in executor.each(jobs.retrace, work):
            steps[legs[tile]] = found.steps
            offsets[legs[tile]] = spool.tell() + axes * (np.cumsum(found.steps) - found.steps)
            with scratch.explaining_disk():
                spool.write(found.moves.data)
            costs.append(found.cost)
            lengths.append(found.length)
            explored += found.explored

        def blocks() -> Iterator[Cells]:
            yield stops[:1]
            for start, offset, count in zip(starts, offsets, steps, strict=True):
                spool.seek(offset)
                moves = np.frombuffer(spool.read(axes * count), np.int8).reshape(-1, axes)
                cells = moves.cumsum(axis=0, dtype=np.int32) + start
                cells[:, -1] %= seam or plan.tiling.shape[-1]
                yield cells

        cells = scratch.concatenate(blocks(), 1 + int(steps.sum()), (np.int32, axes), plan.table)
    return Route(cells, math.fsum(costs), math.fsum(lengths), "found", True, ALGORITHM, explored)
