"""Files of sites: GeoJSON, and CSV with a position or a cell on each line."""

import json
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Any

from mazeway.errors import MazeError, naming, refusing
from mazeway.files import File, Frame
from mazeway.formats.queries import LATITUDE, LONGITUDE, fields_of, lines_of, numbers_in
from mazeway.model.geodesy import LONLAT
from mazeway.model.shapes import system_of

SUFFIXES = (".geojson", ".json", ".csv", ".tsv")

NAMES = ("name", "title", "label", "site", "id")
"""The properties or columns that name a site, the best first."""

COLUMNS = {
    "degrees": (f"(decimal)?({LONGITUDE})", f"(decimal)?({LATITUDE})"),
    "map": ("x|easting|east|pointx|xcoord", "y|northing|north|pointy|ycoord"),
    "cells": ("row|r", "col|column|c"),
}

_NUMBER = re.compile(r"\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*")


@dataclass(frozen=True, eq=False)
class Shapes:
    """A file's features. `crs` is None for the maze's own coordinates."""

    __geo_interface__: dict[str, Any]
    crs: Any


@dataclass(frozen=True, eq=False)
class SiteFile:
    """`ends` are its shapes, or else each line as an end is typed. A site may have the name ""."""

    path: Path | None
    ends: list[Shapes] | list[str]
    names: list[str]


def read_sites(file: File, frame: Frame) -> SiteFile:
    """Read a file of sites. `frame` says what columns are that do not say so themselves."""
    with naming(file.name):
        return _geojson(file) if file.begins_text(rb"\{") else _table(file, frame)


def has_sites(file: File) -> bool:
    """Tell a file of sites from one of queries, which has two ends on a line."""
    if file.begins_text(rb"\{"):
        return True
    rows = [fields_of(at, line, least=2) for at, line in list(lines_of(file, False).items())[:20]]
    return any(map(_columns, rows)) or (bool(rows) and len(list(filter(None, rows[-1]))) == 2)


def _geojson(file: File) -> SiteFile:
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
    return "".join(filter(str.isprintable, " ".join(str(name).split())))


def _table(file: File, frame: Frame) -> SiteFile:
    lines = lines_of(file, False)
    heading, names, usual = 0, [], ""
    kind, columns = "typed", [0, 1]
    for at, line in lines.items():
        usual = max(",;\t", key=line.count)
        if found := _columns(names := fields_of(at, line, usual, 2)):
            heading, (kind, columns) = at, found
            break
    else:
        lines = dict(
            dropwhile(
                lambda item: not re.search(r"\d[\s\"]*[,;\s][\s\"]*[-+.\d]", item[1]), lines.items()
            )
        )
        usual = ";" if any(";" in line for line in lines.values()) else "\t"
    rows = {at: fields_of(at, line, usual, 2) for at, line in lines.items() if at > heading}
    if not rows:
        raise MazeError("it holds no sites.")
    for at, fields in rows.items() if not heading else ():
        if len(list(filter(None, fields))) != 2 or not all(map(_NUMBER.fullmatch, fields[:2])):
            problem = "give two numbers on a line, or a heading: lon,lat or x,y or row,col."
            raise MazeError(problem, line=at)
    points = numbers_in(rows, columns).tolist()
    labels = [
        _name(dict(zip(names, row, strict=False))) if heading else "" for row in rows.values()
    ]
    if kind == "cells" and frame:
        raise MazeError("these columns are row,col:", "leave out {}.", {frame: True}, line=heading)
    if kind in ("cells", "typed"):
        ends = [",".join(str(each).removesuffix(".0") for each in point) for point in points]
        return SiteFile(file.path, ends, labels)
    features = [{"geometry": {"type": "Point", "coordinates": point}} for point in points]
    crs = LONLAT if kind == "degrees" or frame == "lonlat" else None
    return SiteFile(
        file.path, [Shapes({"type": "FeatureCollection", "features": features}, crs)], labels
    )


def _columns(fields: list[str]) -> tuple[str, list[int]] | None:
    names = [re.sub(r"\(.*\)|[\W_]", "", field.lower()) for field in fields]
    for kind, axes in COLUMNS.items():
        found = [[at for at, name in enumerate(names) if re.fullmatch(each, name)] for each in axes]
        if all(len(each) == 1 for each in found):
            return kind, [each[0] for each in found]
    return None
