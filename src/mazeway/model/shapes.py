"""Points, lines and polygons as cells.

A point has the cell that holds it, and a line every cell that it touches. A polygon has the cells
whose centres it holds, as in GIS tools; or, if there are none, those that it touches.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.model import geodesy
from mazeway.model.cells import Cells, Shape
from mazeway.model.geodesy import LONLAT, Points
from mazeway.model.world import World

BAND_CELLS = 1 << 24
"""A shape is drawn on at most this many cells at a time, however far it reaches."""

FAR = 1e15
"""Cells from the map. GDAL never finishes drawing a shape that has a vertex much farther off."""

_FAILURES = AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError


class Sites(NamedTuple):
    """The cells of `total` features, and the index of the feature that each belongs to."""

    cells: Cells
    owners: NDArray[np.intp]
    total: int


class Part(NamedTuple):
    """A feature's "Point", "LineString" or "Polygon": its vertices, or those of each ring."""

    owner: int
    kind: str
    rings: list[Points]


def is_shapes(value: Any) -> bool:
    """Tell GeoJSON, what has a `__geo_interface__`, and a list or an array of such things."""
    if isinstance(value, Sites):
        return True
    if _is_collection(value):
        value = next((each for each in value if each is not None), None)
    return isinstance(value, Mapping) or _has_interface(value)


def _is_collection(value: Any) -> bool:
    """Tell a list, an array of objects, and GeoPandas' array, which has only its `crs`."""
    if isinstance(value, np.ndarray):
        return value.dtype == object and value.ndim == 1
    is_bare = hasattr(value, "crs") and np.iterable(value) and not _has_interface(value)
    return isinstance(value, list | tuple) or (is_bare and not hasattr(value, "dims"))


def _has_interface(value: Any) -> bool:
    """Look at the class first: a GeoDataFrame works out its whole interface when asked."""
    return hasattr(type(value), "__geo_interface__") or hasattr(value, "__geo_interface__")


def cells_of_shapes(
    name: str, shapes: Any, world: World, shape: Shape, crs: Any = None, may_miss: bool = False
) -> Sites:
    """Find the cells of each feature. What lies off the map has none.

    If all of it does, that is an error; with `may_miss`, only where it looks like a mistake.
    """
    problem = f"{name} must be points, lines or polygons: GeoJSON, or with a __geo_interface__."
    with refusing(problem, *_FAILURES):
        features = _features(shapes)
        parts = [part for at, each in enumerate(features) for part in _parts(at, each)]
        crs = system_of(shapes) if crs is None else crs
    dots = [part for part in parts if part.kind == "Point"]
    points = np.reshape([part.rings[0] for part in dots], (-1, 2))
    cells, is_inside = world.holding(points, shape, crs)
    found = [cells[is_inside]]
    owners = [np.array([part.owner for part in dots], np.intp)[is_inside]]
    for part in parts:
        if part.kind != "Point":
            found.append(_draw(part, world, shape, crs))
            owners.append(np.full(len(found[-1]), part.owner))
    cells, owner = np.concatenate(found), np.concatenate(owners)
    if parts and not len(cells):
        vertex = parts[0].rings[0][0]
        remedy = "so: with a crs, as GeoJSON, or in columns named lon and lat"
        if not may_miss or world.hint(vertex, shape, crs, remedy):
            error = world.outside(vertex, shape, crs, remedy)
            error.problem = f"misses the map: {error.problem}"
            error.subject = name
            raise error
    order = np.argsort(owner, kind="stable")
    return Sites(cells[order], owner[order], len(features))


def barriers_of_shapes(shapes: Any, world: World, shape: Shape) -> tuple[Cells, Cells]:
    """Return the cells of points, and the cells that lines and polygons close."""
    cells_of_shapes("avoid", shapes, world, shape, may_miss=True)
    parts = [part for at, each in enumerate(_features(shapes)) for part in _parts(at, each)]
    crs, closed = system_of(shapes), [np.empty((0, 2), np.int32)]
    points = np.reshape([part.rings[0] for part in parts if part.kind == "Point"], (-1, 2))
    cells, is_inside = world.holding(points, shape, crs)
    closed += [_draw(part, world, shape, crs, True) for part in parts if part.kind != "Point"]
    return cells[is_inside], np.concatenate(closed)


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
    """Return the GeoJSON of a line that is cut at its jumps, and where it crosses between the
    `edges` of the world. There both parts get the point of crossing."""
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
    lines = [line * (2 if len(line) == 1 else 1) for line in lines]  # a line has two ends
    if len(lines) == 1:
        return {"type": "LineString", "coordinates": lines[0]}
    return {"type": "MultiLineString", "coordinates": lines}


def system_of(shapes: Any) -> Any:
    """Return the shapes' own system, which an older GeoJSON may name. None is the maze's."""
    if _is_collection(shapes) and not hasattr(shapes, "crs"):
        return system_of(shapes[0]) if len(shapes) else None
    if not isinstance(shapes, Mapping):
        return getattr(shapes, "crs", None) or None
    return shapes["crs"]["properties"]["name"] if shapes.get("crs") else LONLAT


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
            yield Part(owner, kind, vertices)


def _draw(part: Part, world: World, shape: Shape, crs: Any, is_barrier: bool = False) -> Cells:
    """Draw a line or a polygon, and its copies a lap to the east and to the west."""
    rings = [world.own(ring, crs) for ring in part.rings]
    lap, found = geodesy.lap(world.crs), np.empty((0, 2), np.int32)
    if not all(np.isfinite(ring).all() for ring in rings):
        return found
    shifts = (0, -lap, lap) if lap else (0,)
    copies = [[world.places(np.add(ring, (shift, 0))) for ring in rings] for shift in shifts]
    if not all((np.abs(ring) < FAR).all() for ring in copies[0]):
        raise MazeError(f"a shape has a vertex past the limit of {FAR:g} cells from the map.")
    for all_touched in (False, True) if part.kind == "Polygon" and not is_barrier else (True,):
        bands = [band for each in copies for band in _burn(part.kind, each, shape, all_touched)]
        if len(found := np.concatenate([found, *bands])):
            break
    return found


def _burn(kind: str, rings: list[Points], shape: Shape, all_touched: bool) -> Iterator[Cells]:
    """Rasterize rings of rows and columns, a band of their box at a time."""
    with needs_extra("geo", "a line or a polygon"):
        from rasterio import Affine, features
    top, left = np.floor(rings[0].min(axis=0)).clip(0, shape).astype(int).tolist()
    bottom, right = (np.floor(rings[0].max(axis=0)) + 1).clip(0, shape).astype(int).tolist()
    if right == left:
        return
    # A ring of too few vertices would be skipped.
    lines = [ring[:, ::-1].tolist() + [ring[-1, ::-1].tolist()] * 3 for ring in rings]
    geometry = {"type": kind, "coordinates": lines if kind == "Polygon" else lines[0]}
    height = max(1, BAND_CELLS // (right - left))
    for row in range(top, bottom, height):
        size, at = (min(height, bottom - row), right - left), Affine.translation(left, row)
        drawn = features.rasterize(
            [geometry], size, transform=at, all_touched=all_touched, dtype="uint8"
        )
        yield np.add(np.argwhere(drawn), (row, left)).astype(np.int32)
