"""Reading a maze from text.

`literal` or `captions` finds the lines that hold the maze, `blocks` decides what empty lines
between them mean, and `cells` splits them into a grid of symbols. `judging.read_grid` does the
rest.
"""

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Maze
from mazeway.recognize.judging import read_grid
from mazeway.recognize.text.blanks import with_outside
from mazeway.recognize.text.blocks import read_floors, read_one_floor
from mazeway.recognize.text.body import BLANK, normalize_text, with_skipped
from mazeway.recognize.text.captions import find_body
from mazeway.recognize.text.cells import grid_in
from mazeway.recognize.text.literal import find_literal, from_markdown
from mazeway.recognize.text.size_and_ends import with_size_and_ends
from mazeway.show.text import ROUTE_ON_LINE

__all__ = ["grid_in", "read_text"]


def read_text(text: str, options: Options) -> Maze:
    """Find the maze in a text, and read it."""
    text = from_markdown(normalize_text(text).replace(ROUTE_ON_LINE, "_"))
    rest = text.split("\n", options.skip or 0)[-1]
    body = find_literal(rest, options.floors) or find_body(text, options)
    del text, rest
    if not any(line.strip(BLANK) for line in body.lines):
        raise MazeError("every row is empty.")
    grid, body = read_floors(body, options) if options.floors else read_one_floor(body, options)
    grid = with_outside(with_size_and_ends(grid, body, options), options)
    return with_skipped(read_grid(grid, options), body.skipped)
