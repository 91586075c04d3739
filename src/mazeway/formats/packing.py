"""Missing data and scaled values in another program's array, by the CF conventions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import needs_extra, refusing
from mazeway.files import quietly
from mazeway.recognize.number_rules import names_of
from mazeway.recognize.symbols import equal_to

ANY_NUMBER = (-math.inf, math.inf)

NETCDF_RANGES = {
    "int16": (-(2**15) + 2, math.inf),
    "int32": (-(2**31) + 2, math.inf),
    "uint16": (-math.inf, 2**16 - 2),
    "uint32": (-math.inf, 2**32 - 2),
    "float32": (-math.inf, 9.9e36),
    "float64": (-math.inf, 9.9e36),
}
"""The valid range of a NetCDF variable with no fill value. The default fill is just outside it."""


@dataclass(frozen=True)
class Packing:
    """How to convert stored numbers to true values.

    `coding` holds the attributes that xarray decodes: "missing_value" and "_Unsigned". True
    values outside `valid`, which xarray ignores, are missing too.
    """

    scale: float = 1
    offset: float = 0
    coding: Mapping[str, Any] = field(default_factory=dict)
    valid: tuple[float, float] = ANY_NUMBER

    @property
    def summary(self) -> str:
        """Text to append to the description of how the array was read."""
        names = " and ".join(names_of(self.coding.get("missing_value", ())))
        scaled = f", scaled by {self.scale:g} plus {self.offset:g}" if self._is_scaled else ""
        return (f", no data at {names}" if names else "") + scaled

    @property
    def _is_scaled(self) -> bool:
        return (self.scale, self.offset) != (1, 0)

    def unpack(self, stored: NDArray[Any], walls: Sequence[float] = ()) -> NDArray[Any]:
        """Return the true values, masked where they are missing or were stored as `walls`."""
        if self == Packing() and not walls:
            return stored
        values, missing = np.asarray(stored), np.ma.getmaskarray(stored)
        if self.coding:
            decoded = _decoded(values, self.coding)
            missing = missing | np.isnan(decoded)
            values = decoded if "_Unsigned" in self.coding else values
        missing = missing | equal_to(values, walls)
        with np.errstate(all="ignore"):  # nodata is often the largest number of its type
            values = values * self.scale + self.offset if self._is_scaled else values
            if self.valid != ANY_NUMBER:
                missing |= (values < self.valid[0]) | (values > self.valid[1])
        return np.ma.MaskedArray(values, missing)


def packing_of(attrs: Mapping[str, Any], dtype: np.dtype[Any], encoding: Any = None) -> Packing:
    """Read the packing from an array's attributes. `encoding` has those that xarray has applied."""
    encoding = encoding or {}
    problem = "its fill value, valid range, scale_factor or add_offset is not a number."
    with refusing(problem, Exception):  # base 64 has errors of its own
        listed = (_as_list(attrs.get(key)) for key in ("_FillValue", "missing_value", "nodata"))
        missing = list(dict.fromkeys(_number(each) for values in listed for each in values))
        coding: dict[str, Any] = {"missing_value": missing} if missing else {}
        if str(attrs.get("_Unsigned")).lower() == "true" and dtype.kind == "i":
            modulus = 1 << 8 * dtype.itemsize
            coding = {key: [each % modulus for each in missing] for key in coding}
            coding["_Unsigned"] = "true"
        valid = _valid_range({**encoding, **attrs}, encoding.get("dtype", dtype))
        return Packing(*_scale_and_offset(attrs), coding, valid)


def _scale_and_offset(attrs: Mapping[str, Any]) -> tuple[float, float]:
    [scale], [offset] = _as_list(attrs.get("scale_factor", 1)), _as_list(attrs.get("add_offset", 0))
    if not math.isfinite(float(scale) + float(offset)):
        raise ValueError
    return float(scale), float(offset)


def _valid_range(attrs: Mapping[str, Any], stored_type: Any) -> tuple[float, float]:
    """Return the least and the greatest true value. `attrs` includes the encoding."""
    dtype, is_unsigned = np.dtype(stored_type), str(attrs.get("_Unsigned")).lower() == "true"
    has_default_fill = "chunksizes" in attrs and "_FillValue" not in attrs and not is_unsigned
    low, high = NETCDF_RANGES.get(dtype.name, ANY_NUMBER) if has_default_fill else ANY_NUMBER
    ends = attrs.get("valid_min", low), attrs.get("valid_max", high)
    low, high = _as_list(attrs.get("valid_range", ends))
    if dtype.kind in "iu":
        # CF gives the range in the stored type. Older files give true values, in floats. But
        # rioxarray makes floats of any list.
        has_floats = any(isinstance(each, float) and math.isfinite(each) for each in (low, high))
        if has_floats and "rasterio_dtype" not in attrs:
            return float(low), float(high)
        high += (1 << 8 * dtype.itemsize) * (is_unsigned and high < 0)
        low, high = float(low) - 0.5, float(high) + 0.5  # a margin for rounding after scaling
    scale, offset = _scale_and_offset(attrs)
    low, high = sorted(float(each) * scale + offset for each in (low, high))
    return low, high


def _decoded(stored: NDArray[Any], coding: Mapping[str, Any]) -> NDArray[Any]:
    """Return the numbers with NaN for missing data."""
    with needs_extra("big", "an array with missing data"):
        import xarray
    with quietly():
        cells = xarray.decode_cf(xarray.Dataset({"v": ("cell", stored.ravel(), coding)}))["v"]
        return cells.to_numpy().reshape(stored.shape)


def _as_list(value: Any) -> list[Any]:
    """Return a list of Python numbers, which NumPy compares in the dtype of the array."""
    items: Any = [] if value is None else np.ravel(np.array(value, object))
    return [each.item() if isinstance(each, np.generic) else each for each in items]


def _number(value: Any) -> Any:
    if isinstance(value, str) and value.endswith("="):  # how xarray writes a float in Zarr 3
        from xarray.backends.zarr import FillValueCoder

        return FillValueCoder.decode(value, "float64")
    number = float(value)  # which raises for an integer that no array could hold
    return value if isinstance(value, int) else number
