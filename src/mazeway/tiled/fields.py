"""`tiled.distances`: find the distances on all tile borders, then fill in and write each tile."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import ANY_CELL, MazeError, naming
from mazeway.files import FilePath, as_path, atomic_write, locate, parse_options, suffix_of
from mazeway.formats.fields import FIELD_FILES, Kind
from mazeway.formats.saving import writer
from mazeway.model import Cell, Cells, MazeSpec, Sites, keys_of, sites_in
from mazeway.search.fields.sources import Origins, limit_of, origins_of
from mazeway.search.queries.snapping import snap_distance
from mazeway.tiled import jobs
from mazeway.tiled.ends import Avoided, opened
from mazeway.tiled.executors import OnJob, TileExecutor
from mazeway.tiled.memory import Resources, plan_memory
from mazeway.tiled.solving import executor_for, refusing_many_borders
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown
from mazeway.tiled.tiling import Tile, Tiling, corner_of, shape_of
from mazeway.tiled.wavefront import Query, Wavefront
from mazeway.typing import Avoid, CellsLike, Readable, TiledOptions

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
        """Include the distances of one tile, whose first cell is `corner`."""
        is_reached = distance < math.inf
        self.reached += int(np.count_nonzero(is_reached))
        if (farthest := distance.max(initial=-math.inf, where=is_reached)) > self.farthest:
            at = np.unravel_index((distance == farthest).argmax(), distance.shape)
            self.farthest, self.at = float(farthest), tuple(np.add(corner, at).tolist())


class FieldQuery(NamedTuple):
    """The arguments of `distances` that say which field is wanted."""

    sites: Sites
    avoided: Avoided
    limit: float | None
    toward: bool
    snap: float | None
    initial: ArrayLike | None = None


@explaining_shutdown()
def distances(
    source: Readable | ArrayLike,
    sources: CellsLike | None,
    path: FilePath,
    *,
    source_path: FilePath | None = None,
    limit: float | None = None,
    toward: bool = False,
    avoid: Avoid | None = None,
    snap: float | None = None,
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
        sources, limit, toward, avoid, snap, initial: as for `mazeway.distances`.
        path: the GeoTIFF or Zarr group to write. It is written atomically.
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
    query = FieldQuery(sites, Avoided.of(maze.spec, avoid), limit, bool(toward), snap, initial)
    return write_field(maze, query, outputs, resources, progress)


def write_field(
    maze: LargeMaze,
    query: FieldQuery,
    outputs: list[tuple[FilePath, Kind]],
    resources: Resources,
    progress: OnJob | None = None,
) -> Summary:
    """Like `distances`, for a maze that is already open."""
    sites, avoided, limit, toward, snap, initial = query
    if toward and len(avoided.listed):
        problem = "must be lines or polygons for a field toward its sources, tile by tile."
        raise MazeError(problem, subject="avoid")
    within, closed = snap_distance(snap), avoided.closed_for(sites.cells)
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
            file = writer(path, "field").load().field_writer(scratch, spec, DTYPES[kind])
            with naming(os.fspath(path)):
                writers.append(stack.enter_context(file))
        executor = stack.enter_context(
            executor_for(maze, plan, closed, resources.client, progress, toward)
        )
        with naming(maze.name):
            cells, is_open = opened(spec, sites.cells, within, executor)
            origins = origins_of(sites, keys_of(cells, spec.shape), is_open, initial)
            keys, bound = origins.initial - origins.floor, bound - origins.floor
            starts, keys = cells[origins.rows][keys <= bound], keys[keys <= bound]
            with refusing_many_borders(spec):
                wavefront = Wavefront(plan, Query(starts, starts[:0]), bound)
                wavefront.start_at(starts, keys)
                wavefront.run(executor)
        has_owners = any(kind == "source" for _, kind in outputs)
        owner = _Owners(spec, cells, origins) if has_owners else None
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

    def __init__(self, spec: MazeSpec, cells: Cells, origins: Origins) -> None:
        self.shape, keys = spec.shape, keys_of(cells[origins.rows], spec.shape)
        order = keys.argsort()
        self.keys, self.owners = keys[order], origins.owners[order].astype(np.int32)

    def of(self, cells: Cells) -> NDArray[np.int32]:
        return self.owners.take(self.keys.searchsorted(keys_of(cells, self.shape)), mode="clip")


def _fill(
    wavefront: Wavefront,
    executor: TileExecutor,
    tiling: Tiling,
    owner: _Owners | None,
    limit: float,
) -> Iterator[tuple[Cell, jobs.Filled]]:
    """Yield each reached tile's distances, without the border that belongs to the next tiles."""

    def submit(tile: Tile) -> None:
        ends, ports = wavefront.ports(tile)
        owners = owner.of(wavefront.network.origins(ports)) if owner else None
        executor.submit(jobs.fill, tile, ends, wavefront.network.distances(ports), owners, limit)

    for tile, filled in executor.each(submit, ((tile,) for tile in wavefront.visited)):
        window = tiling.own_window(tile)
        part = tuple(map(slice, shape_of(window)))
        yield (
            tuple(corner_of(window).tolist()),
            jobs.Filled(filled.distance[part], filled.source[part] if owner else None),
        )
