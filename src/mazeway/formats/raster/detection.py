"""Distinguish rasters from pictures. GDAL is slow to import, so only likely files go to it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from mazeway.errors import MazeError
from mazeway.files import File
from mazeway.files.signatures import PICTURE, TIFF

IDENTITY_TRANSFORM = (1, 0, 0, 0, 1, 0)
"""The transform of a raster that is not georeferenced."""

DAMAGED = "this raster is cut off or damaged"

SQLITE = rb"SQLite format 3\0"

GEOREFERENCED_JPEG_2000 = rb"\0{3}\x0cjP.*(uuid\xb1\x4b\xf8\xbd|uuid\x96\xa9\xf1\xf1|gml\.data)"
"""The boxes of GeoJP2, of a world file and of GMLJP2."""


def is_raster_file(file: File) -> bool:
    """Return True if a file is a raster in any supported format."""
    return is_gis_file(file) or is_esri_grid(file) or is_raster_picture(file)


def is_netcdf(file: File) -> bool:
    """Return True if a file is NetCDF 4, or any other HDF5."""
    return file.begins(rb"\x89HDF\r\n")


def require_path(file: File) -> Path:
    """Return the absolute path of a file. Raise if it is an upload or a pipe."""
    if file.path is None:
        advice = "Give its path, or make a GeoTIFF of it with gdal_translate."
        raise MazeError("this kind of raster is read only from its own folder.", advice)
    return file.path.absolute()


def is_gis_file(file: File) -> bool:
    """Return True for a GeoPackage, NetCDF 4 or an SRTM tile, which is known only by its name."""
    is_srtm = file.name.lower().endswith(".hgt") and not file.is_text()
    return is_srtm or file.begins(SQLITE) or is_netcdf(file)


def is_esri_grid(file: File) -> bool:
    """Return True if a text starts with an ESRI header key, or has `xllcorner` near the top."""
    first, corner = rb"(ncols|nrows|[xy]ll\w+|cellsize)[ \t]", rb"xllc(orner|enter)[ \t:=,;]"
    return file.begins_text(first) or file.begins_text(rb"(?:[^\n]*+\n\s*+){0,12}" + corner)


def is_raster_picture(file: File) -> bool:
    """Return True if a file in a picture format is georeferenced, or holds measurements."""
    may_be_georeferenced = file.begins(PICTURE) and (
        bool(sidecars(file.path)) or file.begins(GEOREFERENCED_JPEG_2000)
    )
    if not (may_be_georeferenced or file.begins(TIFF)):
        return False
    with suppress(MazeError):
        from mazeway.formats.raster.gdal import Dataset

        return Dataset(file).is_raster()
    # GDAL is missing or rejects the file. The raster reader will report which.
    from mazeway.files.tiff import has_raster_tags

    return may_be_georeferenced or has_raster_tags(file)


def sidecars(path: Path | None) -> list[Path]:
    """List the files beside a raster that may hold its georeferencing, mask or overviews."""
    if path is None:
        return []
    stem, suffix = re.escape(path.stem), re.escape(path.suffix)
    short = re.escape(path.suffix[:2] + path.suffix[-1:])
    endings = rf"{suffix}w|{short}w|\.wld|\.prj|\.tab|({suffix})?(\.aux\.xml|\.aux|\.msk|\.ovr)+"
    pattern = re.compile(f"{stem}({endings})", re.IGNORECASE)
    names: list[str] = []
    with suppress(PermissionError):  # a folder may let its files be read, but not listed
        names = os.listdir(path.parent)
    found = (path.with_name(name) for name in names if pattern.fullmatch(name))
    # Other programs, such as LaTeX, write .aux files too, which GDAL ignores.
    return sorted(
        each
        for each in found
        if each.is_file()
        and (each.suffix.lower() != ".aux" or File.at(each).head.upper().startswith(b"EHFA"))
    )
