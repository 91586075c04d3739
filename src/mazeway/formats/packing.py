"""Missing data and scaled values in another program's array, by the CF conventions."""

import base64
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import refusing
from mazeway.recognize.number_rules import names_of
from mazeway.recognize.symbols import equal_to


@dataclass(frozen=True)
class Packing:
    """The stored values that mean "no data", and what turns the others into true values."""

    missing: list[float]
    scale: float
    offset: float

    @property
    def summary(self) -> str:
        """What to add to the line on how the array was read."""
        names = " and ".join(names_of(self.missing))
        scaled = f", scaled by {self.scale:g} plus {self.offset:g}" if self._is_scaled else ""
        return (f", no data at {names}" if names else "") + scaled

    @property
    def _is_scaled(self) -> bool:
        return (self.scale, self.offset) != (1, 0)

    def scaled(self, stored: NDArray[Any]) -> NDArray[Any]:
        """Return the true values."""
        with np.errstate(all="ignore"):  # nodata is often the largest number of its type
            return stored * self.scale + self.offset if self._is_scaled else stored

    def unpack(self, stored: NDArray[Any]) -> NDArray[Any]:
        """Return the true values, masked where they are missing."""
        values = self.scaled(stored)
        if not self.missing:
            return values
        return np.ma.MaskedArray(values, equal_to(stored, self.missing) | np.isnan(stored))


def packing_of(attrs: Mapping[str, Any], *also_missing: Any) -> Packing:
    """Read an array's attributes as xarray does."""
    missing = attrs.get("_FillValue"), attrs.get("missing_value"), *also_missing
    problem = "its _FillValue, missing_value, scale_factor or add_offset is not a number."
    with refusing(problem, TypeError, ValueError, OverflowError, struct.error):
        values = [_number(each) for value in missing for each in _listed(value)]
        [scale] = map(_number, _listed(attrs.get("scale_factor", 1)))
        [offset] = map(_number, _listed(attrs.get("add_offset", 0)))
        if not np.isfinite([scale, offset]).all():
            raise ValueError
    return Packing(list(dict.fromkeys(values)), scale, offset)


def _listed(value: Any) -> list[Any]:
    return [] if value is None else np.ravel(np.array(value, object)).tolist()


def _number(value: Any) -> float:
    if isinstance(value, str) and value.endswith("="):  # how xarray writes a float in Zarr 3
        [value] = struct.unpack("<d", base64.b64decode(value))
    return float(value)
