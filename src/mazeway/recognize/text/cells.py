"""Splitting the lines of one maze into cells, whether it is a table or a drawing."""

import textwrap
from dataclasses import replace

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.recognize.grid import Grid
from mazeway.recognize.rooms import of_bit_masks
from mazeway.recognize.symbols import is_number
from mazeway.recognize.text.blanks import with_margins
from mazeway.recognize.text.body import Body
from mazeway.recognize.text.drawn import drawn_grid
from mazeway.recognize.text.literal import unwrap
from mazeway.recognize.text.separated import find_separator, table_grid
from mazeway.recognize.walls import has_walls


def grid_in(body: Body, options: Options) -> tuple[Grid, Body]:
    """Split the lines of a maze into cells.

    Also return the body, with a note of what was skipped.
    """
    body = unwrap(body)
    if body.lines[0].startswith(("\t", " \t")) and not any("\t" in s.strip() for s in body.lines):
        body = replace(body, lines=textwrap.dedent("\n".join(body.lines)).split("\n"))
    separator = find_separator(body.sample())
    inner, body = table_grid(body, separator, options) if separator else drawn_grid(body, options)
    grid = with_margins(inner, body, options, is_table=separator not in (None, " "))
    if separator and any(body.sides) and grid is inner:
        body = body.without("empty columns")
    if options.costs and grid.prices is None and not any(map(is_number, grid.counts)):
        subject = "slope" if options.reads_heights else "costs"
        raise MazeError("does not apply to a maze without numbers.", subject=subject)
    if not (has_walls(options) or options.costs or options.prices):
        grid = of_bit_masks(grid) or grid
    return replace(grid, drawing=None) if grid.is_numbers and " " not in grid.counts else grid, body
