"""The size of a voxel, as the ImageJ or OME metadata of a TIFF stack states it."""

import math
from typing import Any, NamedTuple

import tifffile

from mazeway.errors import MazeError, one_line

METRES_PER_UNIT = {
    "pm": 1e-12,
    "Å": 1e-10,
    "nm": 1e-9,
    "µm": 1e-6,
    "mm": 1e-3,
    "cm": 0.01,
    "m": 1,
    "in": 0.0254,
}
"""The units that can be converted, where the axes have different ones."""

SPELLINGS = {
    **dict.fromkeys(["um", "μm", "\\u00b5m", "micron", "microns", "micrometer"], "µm"),
    **dict.fromkeys(["å", "\\u00c5", "\\u212b", "angstrom"], "Å"),
    **dict.fromkeys(["pixel", "pixels", "px"], ""),
    "meter": "m",
    "inch": "in",
}

MAX_UNIT_LENGTH = 20


class Length(NamedTuple):
    """One side of a voxel. `size` is None if the file leaves it out, and `unit` may be empty."""

    size: Any
    unit: str


def voxel_size(tiff: Any, axes: str) -> tuple[list[float] | None, str | None]:
    """Return the spacing along each axis and its unit, or None for what the file does not state.

    `axes` are tifffile's letters, such as "ZYX". With no Z, the axis before Y is the depth. Any
    further axis, such as time, has a spacing of 1.
    """
    sides = _from_ome(tiff) if tiff.is_ome else _from_imagej(tiff) if tiff.is_imagej else {}
    if all(side.size is None for side in sides.values()):
        return None, None
    unit = sides["X"].unit
    axes = axes if "Z" in axes else f"{axes[:-3]}ZYX"
    spacing = [_in_unit(axis, sides[axis], unit) if axis in sides else 1.0 for axis in axes]
    return (spacing, unit or None) if unit or set(spacing) != {1} else (None, None)


def _from_imagej(tiff: Any) -> dict[str, Length]:
    """ImageJ stores pixels per unit in the TIFF's own tags, and leaves out a depth of 1."""
    metadata = tiff.imagej_metadata
    if not {"unit", "spacing"} & metadata.keys():
        return {}
    across, down = tiff.pages.first.resolution
    sizes = {"X": across and 1 / across, "Y": down and 1 / down, "Z": metadata.get("spacing", 1)}
    unit = metadata.get("unit", "")
    return {
        axis: Length(size, _unit_symbol(metadata.get(f"{axis.lower()}unit", unit)))
        for axis, size in sizes.items()
    }


def _from_ome(tiff: Any) -> dict[str, Length]:
    """OME gives each axis a size and a unit, which is micrometres by default."""
    images = tifffile.xml2dict(tiff.ome_metadata)["OME"].get("Image") or [{}]
    pixels = (images[0] if isinstance(images, list) else images).get("Pixels", {})
    return {
        axis: Length(
            pixels.get(f"PhysicalSize{axis}"),
            _unit_symbol(pixels.get(f"PhysicalSize{axis}Unit", "µm")),
        )
        for axis in "XYZ"
    }


def _unit_symbol(unit: object) -> str:
    """Return the usual symbol for a unit. An unknown one keeps its name."""
    name = one_line(str(unit))[:MAX_UNIT_LENGTH]
    return SPELLINGS.get(name.lower(), name)


def _in_unit(axis: str, side: Length, unit: str) -> float:
    """Convert one side of a voxel to `unit`."""
    advice = "Give the size of a voxel with {spacing}."
    if not isinstance(side.size, int | float) or not 0 < abs(side.size) < math.inf:
        raise MazeError(f"this TIFF states the size of a voxel, but not along {axis}.", advice)
    size = float(abs(side.size))  # a stack that was scanned downwards may have a negative depth
    if side.unit == unit:
        return size
    if not {side.unit, unit} <= METRES_PER_UNIT.keys():
        problem = f"its voxels are measured in {unit!r} along X, but in {side.unit!r} along {axis}."
        raise MazeError(problem, advice)
    return size * METRES_PER_UNIT[side.unit] / METRES_PER_UNIT[unit]
