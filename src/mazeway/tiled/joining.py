"""Build the full route from its *stops*: the ports that the search across tiles passed through."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from mazeway.kernels.tiles.network import follow_moves
from mazeway.model import Cells, Route
from mazeway.tiled import jobs, scratch
from mazeway.tiled.tiling import Tile, Tiling

ALGORITHM = "tiled"

Retrace: TypeAlias = Callable[
    [Iterable[tuple[Tile, Cells, Cells]]], Iterator[tuple[Tile, jobs.Legs]]
]
"""Given the starts and goals of the legs in each tile, yields each tile with its `Legs`."""


def join(
    stops: Cells, colours: Cells, retrace: Retrace, tiling: Tiling, memory: int, explored: int
) -> Route:
    """Find the legs between the stops, with one job per tile, and join them into a route.

    `colours` holds, for each stop, the colour of the tile through which it was reached. A route
    of more than `memory` bytes goes to a scratch file.
    """
    starts, goals = stops[:-1], stops[1:]
    if seam := tiling.seam:  # a step across the seam joins two copies of one cell
        is_leg = (np.abs(goals - starts) != (0, seam)).any(axis=1)
        starts, goals, colours = starts[is_leg], goals[is_leg], colours[np.append(True, is_leg)]
    axes, legs = stops.shape[1], tiling.grouped(tiling.with_colour(goals, colours[1:]))
    work = ((tile, starts[group], goals[group]) for tile, group in legs.items())
    offsets, steps = np.zeros((2, len(goals)), np.int64)
    costs, lengths = [], []
    with tempfile.SpooledTemporaryFile(memory // 2) as spool:
        for tile, found in retrace(work):
            steps[legs[tile]] = found.steps
            offsets[legs[tile]] = spool.tell() + axes * (np.cumsum(found.steps) - found.steps)
            with scratch.explaining_disk():
                spool.write(found.moves.data)
            costs.append(found.cost)
            lengths.append(found.length)
            explored += found.explored

        def parts() -> Iterator[Cells]:
            yield stops[:1]
            for start, offset, count in zip(starts, offsets, steps, strict=True):
                spool.seek(offset)
                cells = follow_moves(start, spool.read(axes * count))
                if seam:
                    cells[:, -1] %= seam
                yield cells

        cells = scratch.concatenate(parts(), 1 + int(steps.sum()), (np.int32, axes), memory)
    return Route(cells, math.fsum(costs), math.fsum(lengths), "found", True, ALGORITHM, explored)
