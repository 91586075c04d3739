"""Validate an ESRI ASCII grid, since GDAL would accept a wrong size or a stray word."""

import re

import numpy as np

from mazeway.errors import MazeError

DEFAULT_NODATA = "-9999"
"""ESRI's default, which GDAL does not apply."""

_KEY = r"ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata(?:_value)?"
_NUMBER = r"[-+]?+(?:(?:\d++[.,]?+\d*+|[.,]\d++)(?:e[-+]?+\d++)?+|nan|inf)"
_VALUES = re.compile(rf"(?:\s*+{_NUMBER}(?!\S))*+\s*+".encode())
_DECIMAL_COMMA = re.compile(rb"\s(?![-+]?[1-9]\d{0,2},\d{3}(?!\S))[^\s,]*+,")
"""A number whose comma cannot be a thousands separator, such as 0,5."""

_SMALL_INTEGER = re.compile(rb"\s[-+]?\d{1,3}(?!\S)")
_HEADER_LINE = re.compile(rf"\s*({_KEY})([ \t:=,]+)(\S+?)[ \t,]*\n")


def checked_grid(text: str) -> bytes:
    """Return the grid in a form that GDAL reads correctly, or refuse it. A title is skipped."""
    text = text.rstrip("\x1a").lower().replace("null", "nan").replace("infinity", "inf")
    text = text.replace(";", " ").replace("\xa0", " ")
    keys, start, has_commas = _parse_header(text)
    # The space keeps GDAL from taking a first value of inf for a key.
    values = b" " + text[start:].encode().replace(b"+inf", b"inf").replace(b"-nan", b"nan")
    values = values.replace(b",", b" ") if has_commas else values
    end = _VALUES.match(values).end()  # type: ignore[union-attr]
    if end < len(values):
        line = text.count("\n", 0, start) + values.count(b"\n", 0, end) + 1
        raise MazeError("it holds something that is not a number.", line=line)
    if b"," in values:
        _check_commas(values, keys)
    in_value = np.frombuffer(values, np.uint8) > ord(" ")
    count = np.count_nonzero(in_value[1:] > in_value[:-1])
    if count != int(keys["nrows"]) * int(keys["ncols"]):
        raise MazeError(
            f"its header says {keys['nrows']} x {keys['ncols']}, but it holds {count:,} values."
        )
    keys["nodata_value"] = keys.pop("nodata_value", DEFAULT_NODATA)  # GDAL needs another key first
    return "".join(f"{key} {value}\n" for key, value in keys.items()).encode() + values


def _check_commas(values: bytes, keys: dict[str, str]) -> None:
    """Raise if the commas may separate thousands. GDAL reads every comma as a decimal mark."""
    if b"." in values:
        raise MazeError("its numbers have both points and commas. Remove those between thousands.")
    is_decimal = "," in "".join(keys.values()) or _DECIMAL_COMMA.search(values)
    if not is_decimal and _SMALL_INTEGER.search(values):
        raise MazeError("its commas may mark thousands or decimals. Write 1200 or 1.2, not 1,200.")


def _parse_header(text: str) -> tuple[dict[str, str], int, bool]:
    """Return the header's values, where it ends, and whether commas separate the fields."""
    keys: dict[str, str] = {}
    first = re.search(rf"(?m)^[ \t]*(?:{_KEY})\b", text)
    at, has_commas = first.start() if first else 0, False
    while match := _HEADER_LINE.match(text, at):
        key = "nodata_value" if match[1].startswith("nodata") else match[1]
        if key in keys or not re.fullmatch(_NUMBER, match[3]):
            line = text.count("\n", 0, match.end())
            raise MazeError(f"its header must give {key} once, as a number.", line=line)
        keys[key], at, has_commas = match[3], match.end(), "," in match[2]
    if not all(re.fullmatch("[0-9]{1,12}", keys.get(key, "")) for key in ("nrows", "ncols")):
        raise MazeError("its header must give ncols and nrows, as whole numbers.")
    if any((f"xll{point}" in keys) != (f"yll{point}" in keys) for point in ("corner", "center")):
        raise MazeError("its header must give xllcorner and yllcorner, or xllcenter and yllcenter.")
    return keys, at, has_commas
