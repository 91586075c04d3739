"""Units of length, as files name them, and the unit of a maze's heights."""

import math
import re
from functools import cache
from typing import Any

from mazeway.errors import MazeError
from mazeway.model.geo import geodesy
from mazeway.model.grid.ground import as_grids

SPELLINGS = {"feet": "foot", "inches": "inch", "meter": "metre", "ftus": "us ft"}
"""Other spellings of the words in PROJ's names for units."""

ALIASES = {"Foot_US": "us-ft", "survey foot": "us-ft", "international foot": "ft", "mile": "mi"}
"""Names that PROJ does not list, such as Esri's."""

SAME_WITHIN = 1e-5
"""Units this close are treated as equal: files often confuse the international and US feet."""

CONVERTED = "metres upward"
"""The `height_unit` of heights that a reader has converted, so that `crs` no longer applies."""

USUAL_UNITS = [{"height_unit": unit} for unit in ("m", "ft")]


def metres_in(unit: str) -> float | None:
    """Return the size of a unit such as "km", "US survey feet" or "0.3048 m"; None if unknown."""
    match = re.fullmatch(r"\s*(?:(\d+\.?\d*)\s+)?(.*)", unit, re.DOTALL)
    assert match
    words = _words(match[2])
    size = 1 if words in (("m",), ("metre",)) else _known_units().get(words)
    return (size and size * float(match[1] or 1)) or None


def _words(name: str) -> tuple[str, ...]:
    """Normalize a unit's name to sorted words, ignoring case, plurals and spelling."""
    name = re.sub("|".join(SPELLINGS), lambda word: SPELLINGS[word[0]], name.lower())
    return tuple(
        sorted(re.sub(r"(?<=\w{3})s$", "", word) for word in re.findall(r"[^\s_-]+", name))
    )


@cache
def _known_units() -> dict[tuple[str, ...], float]:
    sizes = geodesy.units_of_length()
    sizes |= {"dm": 0.1, "decimeter": 0.1}  # PROJ 9.5 lists it as 0.01
    sizes |= {alias: sizes[name] for alias, name in ALIASES.items()}
    return {_words(name): size for name, size in sizes.items()}


def height_scale(stated: str, crs: str | None, in_metres: bool, height_unit: Any) -> float:
    """Return the factor that turns heights into metres. It is negative for depths.

    Args:
        stated: the unit that the heights' file gives them, or "".
        crs: their coordinate system, whose vertical axis may give a unit too.
        in_metres: whether the maze's steps are known to be in metres.
        height_unit: the user's argument, or None. It must not contradict a known unit.
    """
    axis = geodesy.vertical_axis(crs)
    sizes = {stated: metres_in(stated)} if stated not in ("", "1") else {}
    sizes |= {axis.unit_name: axis.unit_conversion_factor} if axis else {}
    known, names = [size for size in sizes.values() if size], " and ".join(map(repr, sizes))
    if height_unit is not None:
        size = _check_height_unit(height_unit)
        if known and not any(math.isclose(size, each, rel_tol=SAME_WITHIN) for each in known):
            problem = f"is {height_unit!r}, but these heights are stated to be in {names}."
            raise MazeError(problem, "Leave it out.", subject="height_unit")
    elif not sizes:
        size = 1
        if crs and not geodesy.is_geographic(crs) and geodesy.unit_size(crs) != 1:
            unit = geodesy.system(crs).axis_info[0].unit_name
            raise _unit_needed(f"the heights state no unit, and the map's own is the {unit}.")
    elif len(known) < len(sizes):
        raise _unit_needed(f"the heights are in {stated!r:.60}, which is no known unit of length.")
    elif not math.isclose(size := known[-1], known[0], rel_tol=SAME_WITHIN):
        raise _unit_needed(f"the heights are stated to be in both {names}.")
    elif size != 1 and not in_metres:
        problem = f"the heights are in {names}, but the cells' size has no known unit."
        advice = "Say {}, and give {spacing} in metres unless the cells are measured in metres."
        raise MazeError(problem, advice, {"height_unit": next(iter(sizes))})
    return size * _sign(crs)


def _sign(crs: str | None) -> int:
    """Return -1 if a coordinate system measures depths, and otherwise 1."""
    axis = geodesy.vertical_axis(crs)
    return -1 if axis and axis.direction == "down" else 1


def in_metres(heights: Any, height_unit: Any, crs: Any) -> Any:
    """Convert the argument `heights` to metres. `height_unit` overrides the unit of `crs`."""
    if heights is None:
        if height_unit is not None:
            raise MazeError("needs heights.", "Give {heights}.", subject="height_unit")
        return None
    if height_unit is CONVERTED:
        return heights
    crs = None if crs is None else geodesy.as_wkt(crs)
    if height_unit is None:
        scale = height_scale(stated_unit(heights), crs, crs is not None, None)
    else:
        scale = _check_height_unit(height_unit) * _sign(crs)
    return heights if scale == 1 else as_grids(None, None, heights)[1][2] * scale


def stated_unit(array: Any) -> str:
    """Return the attribute "units" of an xarray or Zarr array, or an empty string."""
    return str(getattr(array, "attrs", {}).get("units") or "").strip()


def _check_height_unit(height_unit: Any) -> float:
    if isinstance(height_unit, str) and (size := metres_in(height_unit)):
        return size
    problem = f"is {height_unit!r:.60}, which is no known unit of length, such as m, cm or ft."
    raise MazeError(problem, subject="height_unit")


def _unit_needed(problem: str) -> MazeError:
    return MazeError(problem, "Say {}.", USUAL_UNITS)
