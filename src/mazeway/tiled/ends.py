"""A query's ends and obstacles in a large maze. Cells are coordinates here, not flat indices."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Cells, Mask, Maze, MazeSpec, are_among
from mazeway.model.geo.shapes import is_shapes
from mazeway.model.spec import barrier_cells, cells_in
from mazeway.search.queries.snapping import box_around, nearest_open, widest_margin
from mazeway.tiled import jobs
from mazeway.tiled.executors import TileExecutor, TileReader
from mazeway.tiled.tiling import corner_of

FIRST_REACH, MAX_WINDOW = 16, 2**23
"""`snap` reads this many cells each way, and doubles that up to a window of this many cells."""


class Avoided(NamedTuple):
    """The cells to avoid. Those that are `listed` never block a query's ends, but `zones` do."""

    listed: Cells
    zones: Cells

    @classmethod
    def of(cls, spec: MazeSpec, *obstacles: Any) -> "Avoided":
        """Check and combine values of `avoid`."""
        none = np.empty((0, len(spec.shape)), np.int32)
        parts = [(none, none)]
        for each in obstacles:
            if isinstance(each, Maze):
                problem = "is a map, which does not work tile by tile. Give cells or shapes."
                raise MazeError(problem, subject="avoid")
            if is_shapes(each):
                parts.append(barrier_cells(spec, each))
            elif each is not None:
                parts.append((cells_in(spec, "avoid", each), none))
        return cls(*(np.concatenate(cells).astype(np.int32) for cells in zip(*parts, strict=True)))

    def closed_for(self, ends: Cells) -> Cells:
        """Return the cells that are closed to a query with these ends."""
        return np.concatenate([self.listed[~are_among(self.listed, ends)], self.zones])


def opened(spec: MazeSpec, cells: Cells, snap: float, executor: TileExecutor) -> tuple[Cells, Mask]:
    """Move blocked cells by up to `snap`. Return the cells, and True for each that is now open."""
    tiling = executor.reader.tiling
    groups, is_open = tiling.grouped(tiling.owning(cells)), np.zeros(len(cells), bool)
    work = ((tile, cells[at]) for tile, at in groups.items())
    for tile, found in executor.each(partial(executor.submit, jobs.are_open), work):
        is_open[groups[tile]] = found
    moved = cells.copy()
    for row in np.flatnonzero(~is_open) if snap else ():
        moved[row] = _snapped(spec, executor.reader, cells[row, None], snap)
    return moved, is_open | (moved != cells).any(axis=1)


def _snapped(spec: MazeSpec, reader: TileReader, cell: Cells, snap: float) -> Cells:
    """Return the nearest open cell within `snap`, or else the cell itself."""
    most, reach = widest_margin(spec), FIRST_REACH
    while True:
        first, stop, inner = box_around(spec, cell, np.minimum(reach, most))
        if np.prod(stop - first) > MAX_WINDOW:
            problem = f"finds no open cell within {reach // 2:,} cells, the limit tile by tile."
            raise MazeError(problem, subject="snap")
        window = tuple(map(slice, first.tolist(), stop.tolist()))
        radius, own = snap if reach >= most.max() else min(snap, inner), cell - corner_of(window)
        found = nearest_open(reader.read(window).maze, own, radius, None)
        if radius == snap or (found != own).any():
            return np.asarray((found + first) % spec.shape)
        reach *= 2
