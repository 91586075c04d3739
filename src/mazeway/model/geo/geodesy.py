"""Coordinate systems, through pyproj. A system is given as well-known text (WKT). x is first."""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra

Points: TypeAlias = NDArray[np.float64]
"""Positions `(x, y)`, along the last axis."""

LONLAT = "OGC:CRS84"


def _pyproj() -> Any:
    with needs_extra("geo", "a coordinate system"):
        import pyproj
    return pyproj


def as_wkt(crs: Any) -> str:
    """Return the WKT of a coordinate system in any form that pyproj accepts, such as 4326."""
    text = crs.to_wkt() if hasattr(crs, "to_wkt") else crs
    if not isinstance(text, str | int | np.integer) or not (known := system(str(text))):
        problem = f"is {crs!r:.60}, which is no known coordinate system. Give a code, such as 4326."
        raise MazeError(problem, subject="crs")
    return str(text if str(text).rstrip().endswith("]") else known.to_wkt())  # keep WKT unchanged


@lru_cache(64)
def system(crs: str) -> Any:
    """Return pyproj's `CRS`, or None if it cannot read this one."""
    pyproj = _pyproj()
    try:
        return pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError:
        return None


def is_on_globe(crs: str | None) -> bool:
    """Return True if the system is geographic (in angles) or projected, and so not local."""
    known = crs and system(crs)
    return bool(known and (known.is_geographic or known.is_projected))


def is_geographic(crs: str | None) -> bool:
    return bool(crs and system(crs) and system(crs).is_geographic)


def unit_size(crs: str) -> float:
    """Return the size of the system's unit in metres, or in degrees if it is geographic."""
    size = float(system(crs).axis_info[0].unit_conversion_factor) if system(crs) else 1.0
    return round(math.degrees(size), 13) if is_geographic(crs) else size


def vertical_axis(crs: str | None) -> Any:
    """Return pyproj's `Axis` for the heights of a compound or 3-D system, or else None."""
    axes = system(crs).axis_info if crs and system(crs) else []
    return next((axis for axis in axes if axis.direction in ("up", "down")), None)


def units_of_length() -> dict[str, float]:
    """Return the metres in each unit that PROJ knows, by its name and by its abbreviation."""
    units = _pyproj().database.get_units_map(category="linear").values()
    return {name: u.conv_factor for u in units for name in (u.name, u.proj_short_name) if name}


def converted(points: Points, source: str, target: str) -> Points:
    """Convert points to another system. A point outside that system's domain becomes inf."""
    if source == target:
        return points
    rows = points.reshape(-1, 2)
    # Pyproj treats an array of one item as a scalar, and warns.
    xs, ys = _transformer(source, target).transform(*(rows.T if len(rows) != 1 else rows[0]))
    return np.stack([xs, ys], axis=-1).reshape(points.shape)


@lru_cache(64)
def _transformer(source: str, target: str) -> Any:
    pyproj = _pyproj()
    if is_on_globe(source) == is_on_globe(target):  # PROJ would take x and y in a system of heights
        with suppress(pyproj.exceptions.ProjError):
            return pyproj.Transformer.from_crs(source, target, always_xy=True)
    first, second = (getattr(system(each), "name", "unknown") for each in (source, target))
    raise MazeError(f"coordinates do not convert from {first!r} to {second!r}.")


def on_ellipsoid(points: Points, crs: str) -> Points:
    """Return longitude and latitude in degrees on the system's ellipsoid, or NaN if invalid."""
    angles = crs if is_geographic(crs) else _geodetic(crs)
    degrees = converted(points, crs, angles) * unit_size(angles)
    degrees[~(np.abs(degrees[..., 1]) < 90 + 1e-5)] = np.nan
    degrees[..., 1] = degrees[..., 1].clip(-90, 90)
    return degrees


@lru_cache(64)
def _geodetic(crs: str) -> str:
    return str(system(crs).geodetic_crs.to_wkt())


def geodesics(tails: Points, heads: Points, crs: str) -> NDArray[np.float64]:
    """Return the geodesic distance in metres between pairs of points, or NaN if one is invalid."""
    ends = (axis for each in (tails, heads) for axis in on_ellipsoid(each, crs).reshape(-1, 2).T)
    return np.reshape(system(crs).get_geod().inv(*ends)[2], tails.shape[:-1])


def geocentric(points: Points, crs: str) -> NDArray[np.float64]:
    """Return geocentric coordinates: metres from the globe's centre, along three axes."""
    lon, lat = np.radians(on_ellipsoid(points, crs)).T
    globe = system(crs).get_geod()
    normal = globe.a / np.sqrt(1 - globe.es * np.sin(lat) ** 2)
    across, up = normal * np.cos(lat), normal * (1 - globe.es) * np.sin(lat)
    return np.stack([across * np.cos(lon), across * np.sin(lon), up], axis=-1)


@lru_cache(64)
def lap(crs: str | None) -> float | None:
    """Return the period of x: what 360 degrees of longitude add to it. None if that varies."""
    if crs is None or not is_on_globe(crs):
        return None
    if is_geographic(crs):
        return 360 / unit_size(crs)
    degrees = np.array([[(lon, lat) for lon in range(-175, 180, 50)] for lat in (-50, 10, 60)])
    try:
        points = converted(degrees / unit_size(_geodetic(crs)), _geodetic(crs), crs)
    except MazeError:
        return None
    if not np.isfinite(points).all():
        return None
    gains = np.sort(np.diff(points[..., 0]))[:, 1:]  # one of each row may cross the map's edge
    is_even = gains.min() > 0 and np.ptp(gains) < 1e-9 * gains.min()
    return float(gains.mean() * 360 / 50) if is_even else None
