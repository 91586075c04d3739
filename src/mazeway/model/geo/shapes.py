"""Convert points, lines and polygons to cells.

A point gets the cell that contains it, and a line every cell that it touches. A polygon used as a
barrier gets every cell whose interior it overlaps. Any other polygon gets the cells whose centres
it contains, as in GIS tools; or, if there are none, the cells that it overlaps.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, refusing
from mazeway.model.geo import geodesy
from mazeway.model.geo.geodesy import LONLAT, Points
from mazeway.model.geo.projection import Projector, cells_at
from mazeway.model.geo.rasterize import Integers, Segments
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cells, Shape, is_route

MAX_COORDINATE = 1e15
"""The limit for lines and polygons. Beyond it, a float cannot tell one cell from the next."""

MIN_WIDTH_RATIO = 1e-10
"""A polygon narrower than this fraction of its length is treated as a line."""

HOW_TO_GIVE_DEGREES = "so: with a crs, as GeoJSON, or in columns named lon and lat"
"""The end of the advice that begins: If it is a longitude and a latitude, say"""

_PARSE_ERRORS = AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError


class Sites(NamedTuple):
    """The cells of `total` features, and the index of the feature that each belongs to."""

    cells: Cells
    owners: NDArray[np.intp]
    total: int

    def skipped(self, is_open: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Return the features that have no open cell, given a flag for each of `cells`."""
        return np.flatnonzero(np.bincount(self.owners[is_open], minlength=self.total) == 0)


class Part(NamedTuple):
    """One "Point", "LineString" or "Polygon" of the feature `owner`, as arrays of vertices."""

    owner: int
    kind: str
    rings: list[Points]


def is_shapes(value: Any) -> bool:
    """Return True if a value is GeoJSON, has a `__geo_interface__`, or is a collection of those.

    A `Route` has that interface too, but is treated as its cells.
    """
    if isinstance(value, Sites):
        return True
    if _is_collection(value):
        value = next((each for each in value if each is not None), None)
    return isinstance(value, Mapping) or (_has_interface(value) and not is_route(value))


def _is_collection(value: Any) -> bool:
    """Return True if a value is a list, an array of objects, or a `GeometryArray` of GeoPandas."""
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.ndim == 1
    only_has_crs = hasattr(value, "crs") and np.iterable(value) and not _has_interface(value)
    return isinstance(value, list | tuple) or (only_has_crs and not hasattr(value, "dims"))


def _has_interface(value: Any) -> bool:
    """Return True if there is a `__geo_interface__`, without making a GeoDataFrame compute it."""
    return hasattr(type(value), "__geo_interface__") or hasattr(value, "__geo_interface__")


def cells_of_shapes(
    name: str, shapes: Any, world: World, shape: Shape, crs: Any = None, may_miss: bool = False
) -> Sites:
    """Return the cells of each feature. Parts that are off the map have no cells.

    Raises `MazeError` if all of them are off the map. With `may_miss`, it is raised only if the
    coordinates look like a mistake.
    """
    parts, total, crs = _read(name, shapes, crs)
    cells, which = _cells_on_map(name, parts, Projector(world, shape, crs), may_miss)
    owners = np.array([part.owner for part in parts], np.intp)[which]
    order = np.argsort(owners, kind="stable")
    return Sites(cells[order], owners[order], total)


def barriers_of_shapes(shapes: Any, world: World, shape: Shape) -> tuple[Cells, Cells]:
    """Return the cells of the points, and the cells that the lines and polygons block."""
    parts, _, crs = _read("avoid", shapes, None)
    projector = Projector(world, shape, crs)
    cells, which = _cells_on_map("avoid", parts, projector, may_miss=True, is_barrier=True)
    is_point = np.array([part.kind == "Point" for part in parts], bool)[which]
    return cells[is_point], cells[~is_point]


def line_through(world: World, cells: Cells) -> dict[str, Any]:
    """Return the GeoJSON of a route in its world's own coordinates."""
    down, across = np.abs(np.diff(cells, axis=0)).T
    jumps, edges = np.maximum(down, across) > 2, None
    if jumps.any() and (lap := geodesy.lap(world.crs)):
        width, _, first = world.transform[:3]
        jumps &= (down > 2) | ((across + 2.5) * abs(width) < lap)
        edges = (first, first + lap) if width > 0 else (first - lap, first)
    return as_line(world.to_world(cells), jumps, edges)


def as_line(
    points: Points, jumps: NDArray[np.bool_], edges: tuple[float, float] | None
) -> dict[str, Any]:
    """Return the GeoJSON of a line, cut at its jumps and where it crosses the world's seam.

    `edges` are the x of the seam's two sides. Both parts get the point at which it crosses.
    """
    west, east = edges or (-math.inf, math.inf)
    crossings = (np.abs(np.diff(points[:, 0])) > (east - west) / 2) & ~jumps
    cuts = np.flatnonzero(jumps | crossings)
    lines = [part.tolist() for part in np.split(points, cuts + 1)]
    for (before, after), cut in zip(pairwise(lines), cuts, strict=True):
        if crossings[cut]:
            (x, y), (next_x, next_y) = before[-1], after[0]
            out, back = (east, west) if x > next_x else (west, east)
            level = round(y + (next_y - y) * (out - x) / ((out - x + next_x - back) or 1), 9)
            before.append([out, level])
            after.insert(0, [back, level])
    lines = [line * (2 if len(line) == 1 else 1) for line in lines]  # GeoJSON needs two points
    if len(lines) == 1:
        return {"type": "LineString", "coordinates": lines[0]}
    return {"type": "MultiLineString", "coordinates": lines}


def system_of(shapes: Any) -> Any:
    """Return the shapes' coordinate system, or None for the maze's. Older GeoJSON may name one."""
    if _is_collection(shapes) and not hasattr(shapes, "crs"):
        return system_of(next((each for each in shapes if each is not None), None))
    if not isinstance(shapes, Mapping):
        return getattr(shapes, "crs", None) or None
    return shapes["crs"]["properties"]["name"] if shapes.get("crs") else LONLAT


def _read(name: str, shapes: Any, crs: Any) -> tuple[list[Part], int, str | None]:
    """Return the parts of all features, the number of features, and their system."""
    problem = f"{name} must be points, lines or polygons: GeoJSON, or with a __geo_interface__."
    with refusing(problem, *_PARSE_ERRORS):
        features = _features(shapes)
        parts = [part for at, each in enumerate(features) for part in _parts(at, each)]
        crs = system_of(shapes) if crs is None else crs
    return parts, len(features), None if crs is None else geodesy.as_wkt(crs)


def _features(shapes: Any) -> list[Any]:
    """List each feature's geometry."""
    if _is_collection(shapes):
        if len({str(system_of(each)) for each in shapes if each is not None}) > 1:
            raise MazeError("these shapes are in several coordinate systems: convert them to one.")
        return [feature for each in shapes for feature in _features(each)]
    given = getattr(shapes, "__geo_interface__", shapes)
    if given is not None and given["type"] == "FeatureCollection":
        return [each["geometry"] for each in given["features"]]
    return [given["geometry"] if given is not None and given["type"] == "Feature" else given]


def _parts(owner: int, geometry: Any) -> Iterator[Part]:
    """Yield the single points, lines and polygons of a geometry."""
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for each in geometry["geometries"]:
            yield from _parts(owner, each)
        return
    kind, given = geometry["type"].removeprefix("Multi"), geometry["coordinates"]
    for each in given if kind != geometry["type"] else [given]:
        rings = {"Point": [[each]], "LineString": [each], "Polygon": each}[kind]
        if len(each):
            vertices = [np.array([(x, y) for x, y, *_ in ring], float) for ring in rings]
            if not all(len(ring) and np.isfinite(ring).all() for ring in vertices):
                raise ValueError
            if kind != "Point" and any(np.abs(ring).max() > MAX_COORDINATE for ring in vertices):
                raise MazeError(f"a shape has a coordinate past the limit of {MAX_COORDINATE:g}.")
            is_line = kind == "Polygon" and _is_flat(vertices[0])
            yield Part(owner, "LineString" if is_line else kind, vertices)


def _is_flat(ring: Points) -> bool:
    """Return True if all of a ring's vertices lie on one straight line."""
    offsets = ring - ring[0]
    x, y = offsets[np.abs(offsets).max(axis=1).argmax()]
    return bool(np.abs(offsets @ (y, -x)).max() <= MIN_WIDTH_RATIO * (x * x + y * y))


def _cells_on_map(
    name: str, parts: list[Part], projector: Projector, may_miss: bool, is_barrier: bool = False
) -> tuple[Cells, Integers]:
    """Like `_cells_of`, but raise the error that `cells_of_shapes` describes."""
    cells, which = _cells_of(parts, projector, is_barrier)
    if parts and not len(cells) and (not may_miss or _looks_mistaken(parts, projector)):
        world, shape, crs = projector.world, projector.shape, projector.crs
        error = world.outside_error(parts[0].rings[0][0], shape, crs, HOW_TO_GIVE_DEGREES)
        error.problem, error.subject = f"misses the map: {error.problem}", name
        raise error
    return cells, which


def _cells_of(parts: list[Part], projector: Projector, is_barrier: bool) -> tuple[Cells, Integers]:
    """Return the cells of all parts, and the index of the part that each belongs to."""
    point_parts = np.flatnonzero([part.kind == "Point" for part in parts])
    points = np.reshape([parts[at].rings[0] for at in point_parts], (-1, 2))
    cells, is_inside = projector.world.holding(points, projector.shape, projector.crs)
    found, which = [cells[is_inside]], [point_parts[is_inside]]
    other_parts = [at for at, part in enumerate(parts) if part.kind != "Point"]
    edges = [_edges(parts[at]) for at in other_parts]
    for at, own_edges, outline in zip(other_parts, edges, projector.outlines(edges), strict=True):
        indices = outline.touched
        if parts[at].kind == "Polygon":
            indices = projector.centres_within(own_edges, outline.touched)
            if is_barrier or not len(indices):
                is_new = ~np.isin(outline.entered, indices, assume_unique=True)
                indices = np.append(indices, outline.entered[is_new])
        found.append(cells_at(indices, projector.shape))
        which.append(np.full(len(indices), at))
    return np.concatenate(found), np.concatenate(which)


def _edges(part: Part) -> Segments:
    """Return a part's edges. A ring is closed, and a line of one vertex is an edge of no length."""
    lines = [np.vstack([ring, ring[0 if part.kind == "Polygon" else -1]]) for ring in part.rings]
    return np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in lines])


def _looks_mistaken(parts: list[Part], projector: Projector) -> bool:
    """Return True if shapes off the map seem to be in another system, or in the order y, x."""
    world, shape, crs = projector.world, projector.shape, projector.crs
    vertices = parts[0].rings[0]
    if geodesy.is_geographic(crs or world.crs):
        is_swapped = world.holding(vertices[:1, ::-1], shape, crs)[1][0]
        return bool(is_swapped or (np.abs(vertices[:, 1]) > 90).all())
    if crs is None and geodesy.is_on_globe(world.crs) and np.abs(vertices).max() <= 360:
        with suppress(MazeError):  # the map may be of another planet
            if len(_cells_of(parts[:1], Projector(world, shape, LONLAT), is_barrier=True)[0]):
                return True
    return bool(world.advice(vertices[0], shape, crs, HOW_TO_GIVE_DEGREES))
