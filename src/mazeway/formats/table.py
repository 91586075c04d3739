"""The table of formats. A format's module is imported only when a file needs it.

A module defines these functions, according to its row in the table:

- `recognises`: `read(file: File, options: Options) -> Maze`. Where the ends are unclear it leaves
  them None, and puts the question to ask in the maze's `Source`. Its messages leave out the
  file's name, which `read` adds.
- `writes` "maze": `write(path, maze, route, corners)`. The route may be None, and so may `corners`,
  which are those of the smoothed route.
- "field": `write_field(path, maze, values)`, and `field_writer` if tiles can be written to it.
- "poses": `write_poses(path, maze, route, corners, poses)`.
- "areas": `write_areas(path, maze, field, levels)`.
- "schedule" and "comparison": `write_schedule(path, maze, schedule)`, and likewise.

`path` is a temporary file with the output's suffix. It replaces the output once it is complete.
"""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Literal, TypeAlias

from mazeway.files import File, is_store
from mazeway.files.options import MARKS, NUMBERS, TEXT_OPTIONS
from mazeway.files.signatures import PICTURE, SVG, TIFF
from mazeway.formats.raster.detection import is_esri_grid, is_gis_file, is_raster_picture
from mazeway.formats.raster.opening import TAKES
from mazeway.formats.raster.xyz import is_point_table

Output: TypeAlias = Literal["maze", "field", "poses", "schedule", "comparison", "areas"]
Holds: TypeAlias = tuple[
    Literal["ends", "numbered ends", "rules", "costs", "scale", "layers", "any grid"], ...
]


@dataclass(frozen=True)
class Format:
    """A file format.

    Attributes:
        name: what messages call it.
        module: its module in this package.
        recognises: returns True for a file in this format. It looks at the content.
        takes: which of `READER_OPTIONS` its reader accepts.
        suffixes: the suffixes that select it for writing.
        writes: the kinds of output that it can write.
        holds: what it stores of a maze besides the walls, or None if it is only a picture.
        moves: the moves of a maze that is read back, unless the format stores the rules.
        drawing: which `DrawingOptions` its writers accept as keywords.
    """

    name: str
    module: str
    recognises: Callable[[File], bool] | None = None
    takes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    writes: tuple[Output, ...] = ("maze",)
    holds: Holds | None = None
    moves: int = 4
    drawing: tuple[str, ...] = ()

    def load(self) -> ModuleType:
        """Import the format's module."""
        return importlib.import_module(f"mazeway.formats.{self.module}")


def begins(pattern: bytes) -> Callable[[File], bool]:
    """Return a test for files whose first bytes match a regular expression."""
    return lambda file: file.begins(pattern)


def begins_text(pattern: bytes) -> Callable[[File], bool]:
    """Return a test for text that starts with a match, ignoring case and leading white space."""
    return lambda file: file.begins_text(pattern)


def has_keys(*keys: str) -> Callable[[File], bool]:
    """Return a test for a JSON object that has these keys, at any depth."""
    return lambda file: (
        file.begins_text(rb"\{") and all(f'"{key}"'.encode() in file.read() for key in keys)
    )


def is_tiled_level(file: File) -> bool:
    """Return True for a map of the Tiled editor, as XML or as JSON."""
    return file.begins_text(TMX) or has_keys("tilewidth", "layers")(file)


def has_windows(file: File) -> bool:
    """Return True if a file can be read a window at a time, and so tile by tile."""
    if file.path is None:
        return False
    is_array = is_store(file.path) or file.head.startswith(NPY)
    return is_array or is_gis_file(file) or is_raster_picture(file)


def is_tiff_stack(file: File) -> bool:
    """Return True if a file is a TIFF of several pages."""
    if not file.begins(TIFF):
        return False
    from mazeway.files.tiff import is_stack

    return is_stack(file)


def is_ros_map(file: File) -> bool:
    """Return True if a text has at least two of the keys of a map's YAML."""
    keys = re.findall(rb"(image|resolution|origin|free_thresh)[\"' ]{0,8}:", file.head.lower())
    return len(set(keys)) >= 2 and file.is_text()


GRID_DRAWING = "mazeway grid"
"""Marks a PNG or an SVG of something other than a plain square grid, which would be misread."""

NPY = b"\x93NUMPY"
PICTURES = (".png", ".jpg", ".jpeg")
MAZE_AND_RULES: Holds = ("ends", "rules", "costs", "scale", "layers")
JSON = rb'((//|#|```)[^\n]*+\s*+)*+[\[\s]*+\{\s*+"[^"]*+"\s*+:'
TMX = rb"\s*(<\?xml.*)?<map\s[^>]*tilewidth"
LEVEL_OPTIONS = ("wall", "prices", "wall_layers")
PYAMAZE = rb"(?i)(?:[^\n]*+\n){0,9}?\W*+cell\W++E\W++W\W++N\W++S\b"
MOVING_AI = (
    rb"type[ \t]+octile|(height|width)[ \t]+\d+\s+(height|width)[ \t]+\d+\s+map|"
    rb"version[ \t]+\d\S*+\s++\d++[ \t]\S*\.map"
)

UNREAD = {
    rb"(\xef\xbb\xbf)?\s*(<[?!].*)?<VRTDataset": (
        "a VRT, which may name any file or server. Make a GeoTIFF of it with gdal_translate"
    ),
    # GDAL reports no error if a file in these two formats is truncated.
    rb"CDF[\x01\x02\x05]": "a NetCDF 3 file. Make a GeoTIFF of it with gdal_translate",
    rb"EHFA_HEADER_TAG": "an Erdas Imagine raster. Make a GeoTIFF of it with gdal_translate",
    rb"(\x89PNG.{,99}tEXt|<svg[^>]*>\s*<metadata>)" + GRID_DRAWING.encode(): (
        "a drawing of a grid that no picture holds, such as hexagons. Save the maze as .json"
    ),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive. Save it as CSV, or unpack it",
    rb"(?!%b|%b)\s*<(\?xml|!DOCTYPE|html)" % (SVG, TMX): "a web page or XML. Save it as PDF or PNG",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it again as UTF-8",
}
"""Common files that no format reads, and what to do with each."""

FORMATS = (
    Format("Zarr store", "store", lambda file: is_store(file.path), TAKES,
           (".zarr",), ("maze", "field"), MAZE_AND_RULES),
    Format("NumPy array", "npy", begins(NPY), NUMBERS,
           (".npy",), ("maze", "field"), ("costs", "layers")),
    Format("TIFF stack", "stack", is_tiff_stack, NUMBERS),
    Format("GeoTIFF", "raster.opening", is_raster_picture, TAKES),
    Format("picture", "picture", begins(PICTURE), ("wall",),
           PICTURES, ("maze", "field", "comparison"), drawing=("pixels",)),
    Format("PDF", "pdf", begins(rb"%PDF-"), ("wall", "page"), (".pdf",), drawing=("worksheet",)),
    Format("SVG drawing", "svg", begins(SVG), ("wall",),
           (".svg",), drawing=("pixels", "worksheet")),
    Format("ESRI ASCII grid", "raster.opening", is_esri_grid, TAKES),
    Format("raster", "raster.opening", is_gis_file, TAKES),
    Format("XYZ table", "raster.xyz", is_point_table, NUMBERS),
    Format("Moving AI map", "movingai", begins_text(MOVING_AI), ("wall",),
           (".map",), holds=(), moves=8),
    Format("Tiled level", "levels.tiled", is_tiled_level, LEVEL_OPTIONS),
    Format("LDtk level", "levels.ldtk", has_keys("layerInstances"), (*LEVEL_OPTIONS, "level")),
    Format("JSON", "json", begins_text(JSON), NUMBERS + MARKS,
           (".json",), ("maze", "poses", "schedule"), (*MAZE_AND_RULES, "any grid")),
    Format("pyamaze table", "pyamaze", begins(PYAMAZE)),
    Format("ROS map", "ros", is_ros_map, ("costs", "unknown")),
    Format("GeoTIFF", "raster.geotiff", suffixes=(".tif", ".tiff"), writes=("field",)),
    Format("GeoJSON", "geojson", suffixes=(".geojson",), writes=("maze", "areas")),
    Format("CSV", "csv", suffixes=(".csv",), writes=("maze", "field", "poses", "schedule"),
           holds=("numbered ends", "costs")),
    Format("animation", "gif", suffixes=(".gif",), writes=("maze", "schedule", "comparison"),
           drawing=("pixels", "speed")),
    Format("text", "text", File.is_text, TEXT_OPTIONS, (".txt",), holds=("ends",)),
)  # fmt: skip
"""The first row that recognises a file reads it."""
