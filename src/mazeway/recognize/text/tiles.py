"""Tile numbers that carry flags, as the Tiled map editor exports them.

Tiled records that a tile is flipped or rotated in the top four bits of its 32-bit number, which it
writes as signed in CSV and as unsigned in JSON. A rotated wall is still a wall.
"""

import re

from mazeway.files import Options
from mazeway.recognize.walls import named_in

FLAGS = 0xF000_0000

MAX_TILE = 0xFFFF
"""Tile sets are smaller than this, and other large numbers, such as 10**9, are left alone."""

_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_LARGE_NUMBER = re.compile(r"(?<![\w.-])-?[0-9]{9,10}(?![\w.])")
_EMPTY_TILE = re.compile(r"-1\b")


def without_flags(lines: list[str], options: Options) -> list[str]:
    """Replace each flipped or rotated tile by its plain number, unless an option names it."""
    # A flag takes nine digits or more. This finds them faster than a regular expression does.
    if options.costs or not any("0" * 9 in line.translate(_DIGITS_TO_ZERO) for line in lines):
        return lines
    named = {*named_in(options.wall), *named_in(options.open), *(options.prices or ())}
    # Tile 0 exists only where -1 is the empty cell. Elsewhere 2**30 or -2**31 stands for infinity.
    first_tile = 0 if any(map(_EMPTY_TILE.search, lines)) else 1

    def plain(match: re.Match[str]) -> str:
        number = int(match[0])
        tile = number % 2**32 & ~FLAGS
        is_tile = -(2**31) <= number < 2**32 and first_tile <= tile <= MAX_TILE
        return str(tile) if is_tile and match[0] not in named else match[0]

    return [_LARGE_NUMBER.sub(plain, line) for line in lines]
