"""ROS occupancy maps: a YAML file and its picture, read by map_server's rules."""

import math
import os
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from mazeway.errors import MazeError, number, one_of
from mazeway.files import File, Options, as_path
from mazeway.files.picture import open_picture
from mazeway.model import Mask, Maze, Source, World, with_source
from mazeway.model.bodies.clearance import MAX_INFLATION_COST
from mazeway.model.maze import with_unknown

MAX_YAML_BYTES = 1 << 16

UNKNOWN = 205
"""The grey that map savers write for unexplored cells. Nav2 saved its maps for years with a
`free_thresh` of 0.25, under which this grey would be free."""

OCCUPIED = "0.65"
"""The `occupied_thresh` that map savers write, for a file that gives none."""

_BOOLEANS = dict.fromkeys(("0", "false", "no", "n", "off"), False)
_BOOLEANS |= dict.fromkeys(("1", "true", "yes", "y", "on"), True)


def read(file: File, options: Options) -> Maze:
    """Read a map in metres, with 8 moves. By default only free cells are open."""
    settings, unknown = _settings(file), _unknown_cost(options.unknown)
    mode = _text("mode", settings.get("mode", "trinary")).lower()
    if one_of("mode", mode, ("trinary", "scale", "raw")) == "trinary" and options.costs:
        problem = "needs a graded map, of mode scale or raw, but this one is trinary."
        raise MazeError(problem, subject="costs")
    resolution = _number("resolution", settings["resolution"], 1e-9, 1e9)
    if not isinstance(origin := settings["origin"], list) or len(origin) not in (2, 3):
        raise MazeError("origin must be [x, y, yaw].")
    x, y, yaw = (_number("origin", part, -1e12, 1e12) for part in [*origin, "0"][:3])
    if file.path is None:
        raise MazeError("a ROS map names its picture, so it must be read from its own folder.")
    path = _picture_path(file.path.parent, _text("image", settings["image"]))
    try:
        shade, opaque = _read_shades(File.at(path))
    except MazeError as error:
        raise MazeError(f"its picture {path.name!r}: {error}") from error
    occupancy = _occupancy(shade, opaque, settings, mode)
    is_unknown = np.isnan(occupancy)
    is_known_open = occupancy < 1 if options.costs else occupancy == 0
    cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
    height = len(occupancy)
    world = World((cos, sin, x - sin * height, sin, -cos, y + cos * height))
    summary = f"ROS map at {resolution:g} m a cell, {np.count_nonzero(occupancy == 0):,} cells free"
    if graded := np.count_nonzero((occupancy > 0) & (occupancy < 1)):
        summary += f", {graded:,} graded as {'costs' if options.costs else 'walls'}"
    if unknown < math.inf:
        summary += f", {np.count_nonzero(is_unknown):,} unknown at a cost of {unknown:g}"
    costs = None
    if options.costs or unknown not in (1, math.inf):
        costs = 1 + (MAX_INFLATION_COST - 1) * occupancy.astype(float)
        costs[is_unknown] = unknown
    is_open = is_known_open | (is_unknown & (unknown < math.inf))
    maze = Maze(~is_open, costs=costs, moves=8, spacing=(resolution, resolution))
    source = Source(summary, (path.resolve(),), "m", world)
    return with_source(with_unknown(maze, is_unknown), source)


def _picture_path(folder: Path, image: str) -> Path:
    """Return the path of the map's picture. A map saved on Windows has backslashes in it."""
    path = folder / as_path(image.replace("\\", "/"))
    if not os.path.isfile(path):
        is_beside = os.path.isfile(folder / path.name)
        hint = f" If it is the one beside this file, write image: {path.name}" if is_beside else ""
        raise MazeError(f"its picture {str(path)!r} is missing.{hint}")
    return path


def _settings(file: File) -> dict[str, Any]:
    if file.size > MAX_YAML_BYTES:
        raise MazeError(f"a map's YAML may have at most {MAX_YAML_BYTES:,} bytes.")
    try:
        # This loader makes only strings, lists and mappings.
        loaded = yaml.load(file.text(), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise MazeError(f"this is not YAML: {error.problem}.", line=line) from None
    except (yaml.YAMLError, RecursionError):
        raise MazeError("this is not YAML: it is too deep, or holds a control character.") from None
    pairs = loaded.items() if isinstance(loaded, dict) else ()
    settings = {key.lower(): value for key, value in pairs}
    needed = ["image", "resolution", "origin"]
    needed += [] if str(settings.get("mode")).lower() == "raw" else ["free_thresh", "negate"]
    if missing := [key for key in needed if key not in settings]:
        raise MazeError(f"a ROS map must also give: {', '.join(missing)}.")
    return settings


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.isprintable() or not value:
        raise MazeError(f"{name} must be one plain value.")
    return value


def _number(name: str, value: object, least: float, most: float) -> float:
    value = _text(name, value)
    with suppress(ValueError):
        value = float(value)
    return number(name, value, least, most)


def _read_shades(file: File) -> tuple[NDArray[np.float32], Mask | bool]:
    """Return each pixel's mean over its colours, from 0 to 255, and whether it is opaque."""
    image = open_picture(file)
    if image.mode.startswith("I"):
        return np.asarray(image, np.float32) / np.float32(257), True
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return np.asarray(image.convert("L"), np.float32), True
    pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., :3].mean(axis=2, dtype=np.float32), pixels[..., 3] == 255


def _occupancy(
    shade: NDArray[np.float32], opaque: Mask | bool, settings: dict[str, Any], mode: str
) -> NDArray[np.float32]:
    """Return how occupied each cell is, from 0 for free to 1, or NaN where that is unknown."""
    if mode == "raw":
        return np.where(opaque & (shade < 100.5), shade.round() / 100, np.nan)
    negate = _BOOLEANS[one_of("negate", _text("negate", settings["negate"]).lower(), _BOOLEANS)]
    occupied = 255 * _number("occupied_thresh", settings.get("occupied_thresh", OCCUPIED), 0, 1)
    free = 255 * _number("free_thresh", settings["free_thresh"], 0, 1)
    free = min(free, occupied) if "occupied_thresh" in settings else free
    dark = shade if negate else 255 - shade
    # The tolerance makes a shade exactly on a threshold count as reaching it, despite rounding.
    is_free, is_occupied = dark <= free + 1e-4, dark >= occupied - 1e-4
    percent = np.rint(100 * (dark - free) / max(occupied - free, 1e-4))  # as Nav2 rounds it
    between = percent / 100 if mode == "scale" else np.nan
    occupancy = np.where(is_free, 0, np.where(is_occupied, 1, between)).astype(np.float32)
    is_grey = np.abs(shade - UNKNOWN) <= 0.5
    # In a map with other intermediate shades, 205 is an ordinary shade and not "unknown".
    is_graded = (occupancy > 0) & (occupancy < 1)
    if (is_graded & ~is_grey).any():
        is_grey &= ~is_graded
    return np.where(opaque & ~is_grey, occupancy, np.nan)


def _unknown_cost(given: object) -> float:
    """Read the option `unknown`."""
    if given is None or isinstance(given, str):
        if (word := (given or "wall").strip().lower()) in ("wall", "open"):
            return math.inf if word == "wall" else 1.0
        with suppress(ValueError):
            given = float(word)
    if isinstance(given, Real) and not isinstance(given, bool) and float(given) >= 0:
        return number("unknown", given)
    problem = f"is {given!r:.60}, but must be wall, open, or a cost from 0 up."
    raise MazeError(problem, subject="unknown")
