"""`tiled.distances`: find the distances on all tile borders, then fill in and write each tile."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import ANY_CELL, MazeError, naming, refusing
from mazeway.files import FilePath, as_path, atomic_write, locate, parse_options, suffix_of
from mazeway.formats.fields import FIELD_FILES, Kind
from mazeway.formats.saving import writer
from mazeway.model import Cell, Cells, Sites, keys_of, sites_in
from mazeway.search.fields.sources import Origins, limit_of, origins_of
from mazeway.tiled import jobs
from mazeway.tiled.executors import OnJob, TileExecutor
from mazeway.tiled.memory import Resources, plan_memory
from mazeway.tiled.solving import are_open, executor_for
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.tiling import Tiling
from mazeway.tiled.wavefront import Wavefront
from mazeway.typing import CellsLike, Readable, TiledOptions

DTYPES: dict[Kind, np.dtype[Any]] = {"distance": np.dtype(np.float64), "source": np.dtype(np.int32)}


@dataclass
class Summary:
    """A summary of a distance field that was written.

    Attributes:
        skipped: the indices of the sources that were skipped.
        reached: the number of cells that were reached.
        farthest: the greatest distance.
        at: the cell that has that distance.
    """

    skipped: NDArray[np.intp]
    reached: int = 0
    farthest: float = -math.inf
    at: Cell | None = None

    def add(self, corner: Cell, distance: NDArray[np.float64]) -> None:
        """Include the distances of one tile, whose top left cell is `corner`."""
        is_reached = distance < math.inf
        self.reached += int(np.count_nonzero(is_reached))
        if (farthest := distance.max(initial=-math.inf, where=is_reached)) > self.farthest:
            at = np.unravel_index((distance == farthest).argmax(), distance.shape)
            self.farthest, self.at = float(farthest), tuple(np.add(corner, at).tolist())


@explaining_shutdown()
def distances(
    source: Readable | ArrayLike,
    sources: CellsLike | None,
    path: FilePath,
    *,
    source_path: FilePath | None = None,
    limit: float | None = None,
    toward: bool = False,
    initial: ArrayLike | None = None,
    memory: int | None = None,
    client: Any = None,
    workers: int | None = None,
    tile: int | None = None,
    progress: OnJob | None = None,
    **options: Unpack[TiledOptions],
) -> Summary:
    """Write the least cost from the nearest source to every cell, a tile at a time.

    Args:
        source: the maze, as for `solve`.
        sources, limit, toward, initial: as for `mazeway.distances`.
        path: the GeoTIFF or Zarr array to write. It is written atomically.
        source_path: a second file to write, with the index of each cell's nearest source.
        memory, client, workers, tile, progress, options: as for `solve`.
    """
    maze, name = open_maze(source, **options), "goal" if toward else "start"
    given: Any = getattr(maze.spec, name) if sources is None else sources
    if given is None:
        raise MazeError("measure from where?", "Say {}.", {"sources": ANY_CELL}, file=maze.name)
    frame = parse_options(options).frame
    sites = sites_in(maze.spec, "source", locate(maze.spec, "source", given, frame))
    outputs: list[tuple[FilePath, Kind]] = [(path, "distance")]
    outputs += [(source_path, "source")] if source_path is not None else []
    resources = Resources(memory, client, workers, tile)
    return write_field(maze, sites, outputs, limit, bool(toward), initial, resources, progress)


def write_field(
    maze: LargeMaze,
    sites: Sites,
    outputs: list[tuple[FilePath, Kind]],
    limit: float | None,
    toward: bool,
    initial: ArrayLike | None,
    resources: Resources,
    progress: OnJob | None = None,
) -> Summary:
    """Like `distances`, for a maze that is already open."""
    bound, spec = limit_of(limit, initial), maze.spec
    plan = plan_memory(maze, resources, is_field=True)
    if len({as_path(path).resolve() for path, _ in outputs}) < len(outputs):
        raise MazeError("two outputs have the same name.")
    with ExitStack() as stack:
        writers = []
        for path, kind in outputs:
            if suffix_of(path) not in FIELD_FILES:
                raise MazeError(
                    "a field in tiles is written as .tif or .zarr.", file=os.fspath(path)
                )
            scratch = stack.enter_context(atomic_write(path, spec._source.files))
            opened = writer(path, "field").load().field_writer(scratch, spec, DTYPES[kind])
            with naming(os.fspath(path)):
                writers.append(stack.enter_context(opened))
        executor = stack.enter_context(executor_for(maze, plan, resources.client, progress, toward))
        with naming(maze.name):
            is_open = are_open(sites.cells, executor, plan)
            origins = origins_of(sites, keys_of(sites.cells), is_open, initial)
            keys, bound = origins.initial - origins.floor, bound - origins.floor
            starts, keys = sites.cells[origins.rows][keys <= bound], keys[keys <= bound]
            with refusing("this field is past the limit of 2**29 border cells.", OverflowError):
                wavefront = Wavefront(maze, executor, plan, (starts, starts[:0]), bound, keys)
                wavefront.run()
        owner = _Owners(sites, origins) if any(kind == "source" for _, kind in outputs) else None
        summary = Summary(origins.skipped)
        for corner, part in _fill(wavefront, executor, plan.tiling, owner, bound):
            part = part._replace(distance=part.distance + origins.floor)
            summary.add(corner, part.distance)
            for (path, kind), write in zip(outputs, writers, strict=True):
                with naming(os.fspath(path)):
                    write(corner, getattr(part, kind))
    return summary


class _Owners:
    """Looks up the index of the source that each source cell belongs to."""

    def __init__(self, sites: Sites, origins: Origins) -> None:
        keys = keys_of(sites.cells[origins.rows])
        order = keys.argsort()
        self.keys, self.owners = keys[order], origins.owners[order].astype(np.int32)

    def of(self, cells: Cells) -> NDArray[np.int32]:
        return self.owners.take(self.keys.searchsorted(keys_of(cells)), mode="clip")


def _fill(
    wavefront: Wavefront,
    executor: TileExecutor,
    tiling: Tiling,
    owner: _Owners | None,
    limit: float,
) -> Iterator[tuple[Cell, jobs.Filled]]:
    """Yield each reached tile's distances, without the border that belongs to the next tiles."""
    waiting = wavefront.visited[::-1]
    while waiting or executor.running:
        # On a cluster, `each` would send every job at once, and so hold every result in memory.
        while waiting and len(executor.running) <= executor.slots:
            ends, ports = wavefront.ports(tile := waiting.pop())
            owners = owner.of(wavefront.network.origins(ports)) if owner else None
            executor.submit(
                jobs.fill, tile, ends, wavefront.network.distances(ports), owners, limit
            )
        tile, filled = executor.take()
        rows, cols = tiling.own_window(tile)
        part = np.s_[: rows.stop - rows.start, : cols.stop - cols.start]
        yield (
            (rows.start, cols.start),
            jobs.Filled(filled.distance[part], filled.source[part] if owner else None),
        )
