"""Validate a GeoPackage. GDAL reads a damaged tile as zeros, and reports no error."""

import re
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from mazeway.errors import MazeError

_TILES_WITHIN = """
    SELECT tile_data FROM "{table}" AS tile, gpkg_tile_matrix AS level, gpkg_tile_matrix_set AS map
    WHERE level.table_name = :table AND map.table_name = :table
    AND level.zoom_level = (SELECT max(zoom_level) FROM "{table}")
    AND tile.zoom_level = level.zoom_level
    AND tile_column > (:west - min_x) / (tile_width * pixel_x_size) - 1
    AND tile_column < (:east - min_x) / (tile_width * pixel_x_size)
    AND tile_row > (max_y - :north) / (tile_height * pixel_y_size) - 1
    AND tile_row < (max_y - :south) / (tile_height * pixel_y_size)
"""


def check_text(path: Path) -> None:
    """Raise if there is no raster, or if the schema or the metadata is not UTF-8.

    GDAL would quote such text in a message that rasterio cannot decode.
    """
    with _connected(path) as database:
        for kind, name, *_ in database.execute("SELECT * FROM sqlite_master").fetchall():
            if kind == "table" and re.fullmatch(r"gpkg_\w+", name):
                deque(database.execute(f"SELECT * FROM {name}"), maxlen=0)
        if not _tables(database):
            raise MazeError("this GeoPackage holds no raster.")


def tiles_within(path: Path, bounds: tuple[float, ...]) -> Iterator[bytes]:
    """Yield the encoded tiles, at full resolution, that overlap (west, south, east, north)."""
    edges = dict(zip(("west", "south", "east", "north"), bounds, strict=True))
    with _connected(path) as database:
        for table in _tables(database):
            query = _TILES_WITHIN.format(table=table.replace('"', '""'))
            yield from (tile for [tile] in database.execute(query, edges | {"table": table}))


def _tables(database: sqlite3.Connection) -> list[str]:
    kinds = "'tiles', '2d-gridded-coverage'"
    query = f"SELECT table_name FROM gpkg_contents WHERE data_type IN ({kinds})"
    return [table for [table] in database.execute(query)]


def _connected(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))
