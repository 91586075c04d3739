"""Mazes as text: from its lines to a grid of symbols, in whichever way the cells are written."""

import textwrap
from dataclasses import replace
from itertools import pairwise

from mazeway.errors import Choice, MazeError, counted
from mazeway.files import Options
from mazeway.model import Maze
from mazeway.recognize.grid import Grid
from mazeway.recognize.judging import read_grid
from mazeway.recognize.passages import AS_FLOORS
from mazeway.recognize.rooms import of_bit_masks
from mazeway.recognize.symbols import FRAME, characters, is_framed, is_number
from mazeway.recognize.text.blanks import with_margins, with_outside
from mazeway.recognize.text.body import BLANK, Body, tidy, with_skipped
from mazeway.recognize.text.captions import find_body, inner_captions
from mazeway.recognize.text.drawn import drawn_grid
from mazeway.recognize.text.lineart import line_art
from mazeway.recognize.text.literal import find_literal, from_markdown, unwrap
from mazeway.recognize.text.separated import find_separator, table_grid
from mazeway.recognize.text.stated import with_stated
from mazeway.recognize.walls import floor_of, has_blank_walls, has_walls, likely_walls, spoken_for
from mazeway.show.text import ROUTE_ON_LINE


def read_text(text: str, options: Options) -> Maze:
    """Find the maze in a text, and read it."""
    text = from_markdown(tidy(text).replace(ROUTE_ON_LINE, "_"))
    rest = text.split("\n", options.skip or 0)[-1]
    body = find_literal(rest, options.floors) or find_body(text, options)
    del text, rest
    if not any(line.strip(BLANK) for line in body.lines):
        raise MazeError("every row is empty.")
    grid, body = _floors(body, options) if options.floors else _one_floor(body, options)
    grid = with_outside(with_stated(grid, body, options), options)
    return with_skipped(read_grid(grid, options), body.skipped)


def grid_in(body: Body, options: Options) -> tuple[Grid, Body]:
    """Split the lines of a maze into cells. The body that is returned notes what was left out."""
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


def _floors(body: Body, options: Options) -> tuple[Grid, Body]:
    """Read the blocks that empty lines or captions part."""
    captions = inner_captions(body)
    blocks = _blocks(body, captions)
    grids = [with_outside(grid_in(block, options)[0], options) for block in blocks]
    for block, grid in zip(blocks, grids, strict=True):
        if grid.cells.shape != grids[0].cells.shape:
            sizes = (*grid.cells.shape, *grids[0].cells.shape)
            raise block.error(0, "this floor is {} x {}, but the first is {} x {}.".format(*sizes))
    between = f"{counted(len(captions), 'line')} between the floors"
    return Grid.of_floors(grids), body.without(between) if captions else body


def _one_floor(whole: Body, options: Options) -> tuple[Grid, Body]:
    """Decide whether empty lines are open rows, strays, or what parts one maze from the next."""
    if len(whole.lines[::2]) > 2 and not any(map(str.strip, whole.lines[1::2])):
        whole = whole.rows(range(0, len(whole.lines), 2))  # its line ends were doubled
    body = whole.filled()
    if whole.numbers and (captions := inner_captions(whole)):
        advice = "Keep one maze in a file. If these are floors, say {}."
        problem = "this caption has rows above and below it."
        raise whole.error(captions[0], problem, advice, [AS_FLOORS])
    empty = len(whole.lines) - len(body.lines)
    # Line art without posts has an empty line wherever no wall runs across.
    if not empty or ("-" in whole.lines[0] and line_art(sheet := whole.sheet(), characters(sheet))):
        return grid_in(whole, options)
    grid, body = grid_in(body.without(counted(empty, "empty line")), options)
    symbols = likely_walls(grid, options)
    walls, floor = grid.walls(symbols), floor_of(grid, symbols, options)
    if has_blank_walls(options) or (" " in floor and not is_framed(walls)):
        return grid_in(whole, options)
    heights = [len(block.lines) for block in _blocks(whole, [])]
    solid = walls.mean(axis=1) > FRAME
    has_one_frame = is_framed(walls) and not (solid[1:] & solid[:-1]).any()
    has_one_start = len({*heights}) > 1 and any(grid.counts.get(mark) == 1 for mark in "Ss2")
    if has_one_frame or has_one_start or 1 in heights:
        return grid, body
    problem = "this line is empty, so the rows may be one maze, several, or floors."
    advice = "Remove it, or keep one maze in a file. For floors, say {}."
    raise whole.error(heights[0], problem, advice, [*_with_stairs(grid, len(heights)), AS_FLOORS])


def _with_stairs(grid: Grid, floors: int) -> list[Choice]:
    """Offer as stairs the rare marks, if each has another just above or below it."""
    taken = spoken_for(grid, Options())
    stairs = "".join(s for s, count in grid.counts.items() if count < 2 * floors and s not in taken)
    if not stairs or len(grid.cells) % floors:
        return []
    counts = grid.where(stairs).reshape(floors, -1).sum(axis=0)
    return [] if (counts == 1).any() else [{"floors": True, "link": stairs}]


def _blocks(body: Body, captions: list[int]) -> list[Body]:
    cuts = {row for row, line in enumerate(body.lines) if not line.strip(BLANK)} | {*captions}
    edges = pairwise([-1, *sorted(cuts), len(body.lines)])
    bare = replace(body, margins=(0, 0))
    return [bare.rows(range(above + 1, below)) for above, below in edges if below - above > 1]
