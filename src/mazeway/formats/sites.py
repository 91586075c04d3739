"""Files of sites: GeoJSON, and CSV with a position or a cell on each line."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mazeway.errors import MazeError, axis_names, naming, one_line, refusing
from mazeway.files import File, Frame
from mazeway.formats.columns import (
    COL,
    LATITUDE,
    LONGITUDE,
    ROW,
    X,
    Y,
    describe_skipped,
    find_columns,
    find_heading,
    lines_of,
    read_table,
    split,
    without_comments,
)
from mazeway.model import MAX_AXES
from mazeway.model.geo.geodesy import LONLAT
from mazeway.model.geo.shapes import system_of

SUFFIXES = (".geojson", ".json", ".csv", ".tsv")

UNREAD_SUFFIXES = (".gpkg", ".shp", ".fgb", ".kml", ".kmz", ".gpx", ".parquet", ".xlsx", ".zip")
"""Formats that often hold sites but are not read. GDAL's ogr2ogr can convert them."""

NAMES = ("name", "title", "label", "site", "id")
"""The properties or columns that name a site, in order of preference."""

CELLS = [(*axis_names(axes)[:-2], ROW, COL) for axes in range(MAX_AXES, 1, -1)]
"""The column names of a cell, for each number of axes from the most down to two."""


@dataclass(frozen=True, eq=False)
class Shapes:
    """A file's features. `crs` is None for the maze's own coordinates."""

    __geo_interface__: dict[str, Any]
    crs: Any


@dataclass(frozen=True, eq=False)
class SiteFile:
    """A file's sites: `ends` holds its shapes, or else each cell as text, such as "3,4".

    A site with no name has the name "".
    `summary` says what was skipped, if anything was.
    """

    path: Path | None
    ends: list[Shapes] | list[str]
    names: list[str]
    summary: str = ""


def read_sites(file: File, frame: Frame) -> SiteFile:
    """Read a file of sites. `frame` gives the meaning of columns with no heading, or x and y."""
    with naming(file.name):
        if file.name.lower().endswith(UNREAD_SUFFIXES):
            problem = "sites are read only from GeoJSON and CSV."
            raise MazeError(problem, "Convert this file, as with ogr2ogr sites.geojson FILE.")
        return _read_geojson(file) if file.begins_text(rb"\{") else _read_csv(file, frame)


def has_sites(file: File) -> bool:
    """Return True if a file lists sites, and not queries, which have two ends on a line."""
    if file.begins_text(rb"\{") or file.name.lower().endswith(UNREAD_SUFFIXES):
        return True
    lines = lines_of(file)
    if find_heading(lines, _find_site_columns)[0]:
        return True
    last = list(without_comments(lines).items())[-1:]
    return any(sum(map(bool, split(at, line, 2))) == 2 for at, line in last)


def _read_geojson(file: File) -> SiteFile:
    failures = AttributeError, LookupError, RecursionError, TypeError, ValueError
    with refusing("this is cut off, or is not GeoJSON.", *failures):
        given = json.loads(file.text())
        features = given["features"] if given["type"] == "FeatureCollection" else [given]
        names = [_name(each.get("properties") or {"id": each.get("id")}) for each in features]
        shapes = Shapes(given, system_of(given))
    if not features:
        raise MazeError("it holds no sites.")
    return SiteFile(file.path, [shapes], names)


def _name(properties: dict[str, Any]) -> str:
    known = {key.strip().lower(): value for key, value in properties.items()}
    name = next((known[key] for key in NAMES if known.get(key) not in (None, "")), "")
    return one_line(str(name))


def _read_csv(file: File, frame: Frame) -> SiteFile:
    table = read_table(lines_of(file), _find_site_columns, 2, "lon,lat or x,y or row,col")
    if not table.rows:
        raise MazeError("it holds no sites.")
    names = [_name(dict(zip(table.names, row, strict=False))) for row in table.rows.values()]
    points, summary = table.numbers.tolist(), describe_skipped(table.skipped)
    in_degrees = find_columns(table.names, (LONGITUDE, LATITUDE))
    if in_degrees or find_columns(table.names, (X, Y)):
        features = [{"geometry": {"type": "Point", "coordinates": point}} for point in points]
        crs = LONLAT if in_degrees or frame == "lonlat" else None
        shapes = Shapes({"type": "FeatureCollection", "features": features}, crs)
        return SiteFile(file.path, [shapes], names, summary)
    if table.heading and frame:
        problem = "these columns are row,col:"
        raise MazeError(problem, "leave out {}.", {frame: True}, line=table.heading)
    ends = [",".join(str(each).removesuffix(".0") for each in point) for point in points]
    return SiteFile(file.path, ends, names, summary)


def _find_site_columns(names: list[str]) -> list[int] | None:
    found = (find_columns(names, axes) for axes in [(LONGITUDE, LATITUDE), (X, Y), *CELLS])
    return next(filter(None, found), None)
