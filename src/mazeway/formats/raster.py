"""Cost rasters through rasterio: GeoTIFF and ESRI ASCII."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import numpy as np

from mazeway.errors import MazeError, needs_extra
from mazeway.formats.file import MAX_BYTES, File
from mazeway.formats.geotags import WORLD_FILES, check_tags
from mazeway.formats.numbers import check_not_negative, equal_to, wall_values
from mazeway.formats.options import Options
from mazeway.maze import Maze, with_source
from mazeway.source import Source, World

if TYPE_CHECKING:
    from mazeway.search.field import Field

with needs_extra("geo", "a raster"):
    import rasterio
    from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
    from rasterio.io import MemoryFile

EARTH_RADIUS = 6_371_008.8
"""The mean radius, in metres."""

_VALUES = re.compile(
    rb"(?:\s*+[-+]?+(?:(?:\d++[.,]?+\d*+|[.,]\d++)(?:e[-+]?+\d++)?+|nan|null)(?!\S))*+\s*+"
)


def read(file: File, options: Options) -> Maze:
    """Read band 1 as costs: nodata blocks, with 8 moves that pay the mean of their two cells."""
    with _opened(file) as (raster, sidecars):
        if raster.height * raster.width * np.dtype(raster.dtypes[0]).itemsize > MAX_BYTES:
            raise MazeError(
                f"its {raster.height:,} x {raster.width:,} cells are past the limit of "
                f"{MAX_BYTES:,} bytes."
            )
        spacing, source = geometry(raster)
        costs, nodata = raster.read(1), raster.read_masks(1) == 0
        walls = nodata | equal_to(costs, wall_values(options.wall)[0])
        if (raster.scales[0], raster.offsets[0]) != (1, 0):
            costs = costs * raster.scales[0] + raster.offsets[0]
        band = f"band 1 of {raster.count}" if raster.count > 1 else "raster"
    check_not_negative(costs, walls)
    maze = Maze(walls, costs=costs, moves=8, charge="mean", spacing=spacing)
    summary = (
        f"{band}, {source.summary}, costs {maze.ground.least:g} to {maze.ground.greatest:g}, "
        f"{np.count_nonzero(maze.walls):,} cells blocked"
    )
    return with_source(maze, replace(source, summary=summary, files=sidecars))


def check_opened(raster: Any, tiff: File | None) -> None:
    """Refuse an open raster that cannot be read as costs, before any of its cells is read."""
    # GDAL would open that file, with any driver, as soon as it looks for a mask.
    if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
        raise MazeError("it names another file as its overview, which mazeway never opens.")
    if tiff is not None:
        check_tags(tiff)
    if "complex" in raster.dtypes[0]:
        raise MazeError("its values are complex numbers, not costs.")


def geometry(raster: Any) -> tuple[tuple[float, float], Source]:
    """Return the length of a step down and across, in metres if it can be known, and the world."""
    a, b, c, d, e, f = map(float, raster.transform[:6])
    x, y, unit = 1.0, 1.0, None
    if raster.crs and raster.crs.is_geographic:
        radians = raster.crs.units_factor[1]
        latitude = (d * raster.width / 2 + e * raster.height / 2 + f) * radians
        if not abs(latitude) < math.pi / 2:
            raise MazeError("it claims to be in degrees, but its latitudes lie beyond the poles.")
        x, y, unit = EARTH_RADIUS * radians * math.cos(latitude), EARTH_RADIUS * radians, "m"
    elif raster.crs and raster.crs.is_projected:
        x, y, unit = raster.crs.linear_units_factor[1], raster.crs.linear_units_factor[1], "m"
    down, across = math.hypot(b * x, e * y), math.hypot(a * x, d * y)
    if not abs(a * b * x * x + d * e * y * y) < 1e-3 * down * across or not math.isfinite(c + f):
        raise MazeError("its cells are not rectangles. Warp it to a north-up grid first.")
    if math.isclose(down, across, rel_tol=1e-9):
        across = down
    summary = f"cells of {down:g} x {across:g} {unit or 'map units'}"
    world = World((a, b, c, d, e, f), raster.crs.to_wkt() if raster.crs else None)
    return (down, across), Source(summary, unit=unit, world=world)


def write_field(path: Path, field: "Field") -> None:
    """Write the distances as a GeoTIFF in the maze's coordinates, with nodata where unreached."""
    if (world := field.maze.source.world) is None:
        raise MazeError("a GeoTIFF needs a raster's or a map's coordinates. Use .npy or .csv.")
    rows, cols = field.maze.shape
    profile = {"count": 1, "dtype": "float64", "nodata": math.nan, "compress": "deflate"}
    place = {"crs": world.crs, "transform": rasterio.Affine(*world.transform)}
    # In memory, GDAL can neither leave a sidecar nor hide a full disk.
    with explaining("it cannot be written"), MemoryFile() as memory:
        with memory.open("GTiff", cols, rows, **profile, **place, bigtiff="if_safer") as raster:
            raster.write(np.where(np.isinf(field.distance), np.nan, field.distance), 1)
        path.write_bytes(memory.getbuffer())


@contextmanager
def _opened(file: File) -> Iterator[tuple[Any, tuple[Path, ...]]]:
    """Open a copy in memory, so that GDAL sees only the files that we hand it."""
    is_tiff = file.head[:2] in (b"II", b"MM")
    content = file.read() if is_tiff else _checked_ascii(file.text())
    name, folder = "raster.tif" if is_tiff else "raster.asc", uuid4().hex
    with explaining("this raster is cut off or damaged"), ExitStack() as stack:
        sidecars = sidecars_of(file.path, name) if file.path else {}
        for copy, path in sidecars.items():
            stack.enter_context(MemoryFile(File.at(path).read(), dirname=folder, filename=copy))
        memory = stack.enter_context(MemoryFile(content, dirname=folder, filename=name))
        driver = {"driver": "GTiff"} if is_tiff else {"driver": "AAIGrid", "datatype": "Float64"}
        raster = stack.enter_context(rasterio.open(memory.name, **driver))
        check_opened(raster, file if is_tiff else None)
        yield raster, tuple(path.resolve() for path in sidecars.values())


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """Turn what rasterio raises inside the block into a message that opens with `failure`."""
    try:
        with rasterio.Env(), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            yield
    except (RasterioError, CRSError, UnicodeDecodeError) as error:
        cause = re.sub(r"\S*raster\.(tif|asc)\S*\s*", "", str(error.__cause__ or error))
        raise MazeError(f"{failure} ({cause.strip('. '):.120}).") from error


def sidecars_of(path: Path, name: str) -> dict[str, Path]:
    """Find the files beside a raster that give its coordinates, its nodata or its mask."""
    beside = {f"{name}{tail}": [Path(f"{path}{tail}")] for tail in (".aux.xml", ".msk")}
    for suffix in ".prj", *WORLD_FILES:
        beside[f"raster{suffix}"] = [path.with_suffix(suffix), path.with_suffix(suffix.upper())]
    found = {copy: path for copy, paths in beside.items() for path in paths if path.is_file()}
    if (mask := found.get(f"{name}.msk")) and not re.match(rb"II[*+]\0|MM\0", File.at(mask).head):
        raise MazeError(f"its mask {mask.name!r} is not a TIFF.")
    return found


def _checked_ascii(text: str) -> bytes:
    """Refuse what GDAL would read without a word: a wrong size, or a word taken for 0."""
    text = text.lstrip()
    header = re.match(r"(?i)(?:[ \t]*(?!nan|null|inf)[a-z_]+[ \t]+\S+\s*\n)*+", text[:2000])
    keys = (
        dict(line.lower().split() for line in header[0].splitlines() if line.strip())
        if header
        else {}
    )
    if not header or not all(
        re.fullmatch("[0-9]{1,12}", keys.get(k, "")) for k in ("nrows", "ncols")
    ):
        raise MazeError("its header must give ncols and nrows.")
    values = text[header.end() :].lower().encode()
    if (end := _VALUES.match(values).end()) < len(values):  # type: ignore[union-attr]
        line = header[0].count("\n") + values.count(b"\n", 0, end) + 1
        raise MazeError(f"line {line}: it holds something that is not a number.")
    in_value = np.frombuffer(b" " + values, np.uint8) > ord(" ")
    count = np.count_nonzero(in_value[1:] > in_value[:-1])
    if count != int(keys["nrows"]) * int(keys["ncols"]):
        raise MazeError(
            f"its header says {keys['nrows']} x {keys['ncols']}, but it holds {count:,} values."
        )
    return "".join(f"{key} {value}\n" for key, value in keys.items()).encode() + values
