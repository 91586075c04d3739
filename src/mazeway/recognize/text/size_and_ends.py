"""The numbers around a maze: its size, and perhaps its ends."""

import re
from dataclasses import replace

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.recognize.grid import Grid
from mazeway.recognize.text.body import Body
from mazeway.recognize.walls import has_walls_and_ends

_LABELS = "start|entr|source", "end|exit|goal|finish|dest|target"
_CELL = r"[a-z_ ]{0,20}+[^\w\n]{1,9}+([0-9]{1,9})[^\w\n]{1,9}+([0-9]{1,9})"

END_NUMBERS = 4
"""It takes this many numbers to give a start and a goal."""


def labelled_ends(text: str) -> list[int]:
    """Return the numbers of `start = (1, 1)` and `goal: 3, 5`, if a text has both."""
    found = [re.search(rf"(?i)\b(?:{label}){_CELL}", text) for label in _LABELS]
    return [int(n) for match in found if match for n in match.groups()] * all(found)


def with_size_and_ends(grid: Grid, body: Body, options: Options) -> Grid:
    """Check the size that the captions state, and record any ends that they state.

    The size is the first or the last of the numbers, and four more are the start and the goal.
    These may be row,col or x,y, and may count from 0 or from 1, so all four readings are recorded.
    """
    numbers, (rows, cols) = list(body.stated), grid.cells.shape[-2:]
    count = len(numbers) % END_NUMBERS
    if grid.cells.ndim > 2 or count > 2:
        return grid
    sizes = [{rows, cols}, {rows // 2, cols // 2}, {len(body.lines), len(body.lines[0].rstrip())}]

    def is_size(size: list[int]) -> bool:
        return any({*size} == each if size[1:] else {*size} <= each for each in sizes)

    size, rest = numbers[:count], numbers[count:]
    if not is_size(size) and is_size(numbers[-count:]):
        size, rest = numbers[-count:], numbers[:-count]
    # One number above a drawing may be its level, so it need not match the size.
    is_checked = body.size_line and (size[1:] or grid.is_numbers) and len(rest) <= END_NUMBERS
    is_cut_off = cols in size and max(size) > rows and rows not in size
    if is_checked and not is_size(size) and (is_cut_off or not has_walls_and_ends(options)):
        problem = f"{' '.join(map(str, size))} is neither a whole row nor the size of the maze"
        problem += f" below, which is {rows} x {cols}. Is the file cut off?"
        skip = {"skip": (body.numbers or [1])[0] - 1}
        raise MazeError(problem, "If not, say {}.", skip, line=body.size_line)
    if len(rest) != END_NUMBERS or (not count and is_size(rest[:2])):
        return grid
    pairs = np.reshape(rest, (2, 2))
    ways = [pairs[:, ::order] - first for first in (0, 1) for order in (1, -1)]
    return replace(grid, stated=[grid.cells_at(way) for way in ways])
