"""Text in several blocks, which may be one maze with empty lines, its floors, or several mazes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mazeway.errors import Choice, MazeError, counted
from mazeway.files import Options
from mazeway.recognize.conventions import FLOOR_SYMBOLS, usual_pairs
from mazeway.recognize.grid import Grid
from mazeway.recognize.passages import AS_FLOORS
from mazeway.recognize.symbols import MIN_FRAME_SHARE, bounds, characters, is_framed
from mazeway.recognize.text.blanks import with_outside
from mazeway.recognize.text.body import BLANK, Body
from mazeway.recognize.text.captions import inner_captions
from mazeway.recognize.text.cells import grid_in
from mazeway.recognize.text.lineart import line_art
from mazeway.recognize.walls import floor_of, has_blank_walls, likely_walls, reserved_symbols

MAX_COMPARED = 4
"""Only the first few blocks and the last are compared, since a text may have thousands."""


def read_floors(body: Body, options: Options) -> tuple[Grid, Body]:
    """Read the blocks between empty lines or captions as the floors of one maze."""
    captions = inner_captions(body)
    blocks = _blocks(body, captions)
    grids = [with_outside(grid_in(block, options)[0], options) for block in blocks]
    for block, grid in zip(blocks, grids, strict=True):
        if grid.cells.shape != grids[0].cells.shape:
            sizes = (*grid.cells.shape, *grids[0].cells.shape)
            raise block.error(0, "this floor is {} x {}, but the first is {} x {}.".format(*sizes))
    between = f"{counted(len(captions), 'line')} between the floors"
    return Grid.of_floors(grids), body.without(between) if captions else body


def read_one_floor(whole: Body, options: Options) -> tuple[Grid, Body]:
    """Read the lines as one flat maze, or ask if they may be several mazes or floors.

    An empty line between the rows is a row of floor if the floor is blank. Otherwise it is skipped
    if the rows are clearly one maze.
    """
    if whole.is_nested:
        _check_one_maze(_blocks(whole, []), options)
        raise MazeError("this array is nested three deep.", "For floors, say {}.", AS_FLOORS)
    if len(whole.lines[::2]) > 2 and not any(map(str.strip, whole.lines[1::2])):
        whole = whole.rows(range(0, len(whole.lines), 2))  # its line ends were doubled
    body, captions = whole.filled(), inner_captions(whole) if whole.numbers else []
    parts = _check_one_maze(_blocks(whole, captions), options)
    if captions:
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
    has_walled_part = any(part.is_framed(symbols) for part in parts)
    if has_blank_walls(options) or (" " in floor and not is_framed(walls) and not has_walled_part):
        return grid_in(whole, options)
    heights = [len(block.lines) for block in _blocks(whole, [])]
    solid = walls.mean(axis=1) > MIN_FRAME_SHARE
    has_one_frame = is_framed(walls) and not (solid[1:] & solid[:-1]).any()
    has_one_start = len({*heights}) > 1 and any(grid.counts.get(mark) == 1 for mark in "Ss2")
    are_all_walled = bool(parts) and all(part.is_framed(symbols) for part in parts)
    if (has_one_frame or has_one_start or 1 in heights) and not are_all_walled:
        return grid, body
    problem = "this line is empty, so the rows may be one maze, several, or floors."
    advice = "Remove it, or keep one maze in a file. For floors, say {}."
    raise whole.error(heights[0], problem, advice, [*_stairs_choice(grid, len(heights)), AS_FLOORS])


def _check_one_maze(blocks: list[Body], options: Options) -> list[Grid]:
    """Refuse blocks that are separate mazes, or copies of one. Return the grids of a few blocks.

    Joined as rows or as floors, such blocks would make a maze that nobody drew.
    """
    blocks = [block for block in blocks if len(block.lines) > 1]
    if len(blocks) < 2 or " " in (options.open or ""):  # the user says that empty lines are floor
        return []
    compared = [*blocks[:-1][:MAX_COMPARED], blocks[-1]]
    try:
        grids = [_grid_of_block(block, options) for block in compared]
    except MazeError:
        return []  # a block that cannot be read alone is only part of a maze
    first, *others = grids
    # A middle floor often repeats the first. But a blank row may cut each copy into several blocks.
    copies = others if " " in first.counts and not first.rooms else others[-1:]
    has_copy = any(_is_copy(first, other, options) for other in copies)
    if has_copy or any(_both_have_ends(first, other) for other in others):
        advice = "Keep one maze in a file. If these are the floors of one maze, use {floors}."
        if blocks[1].numbers is None:
            raise MazeError("this array holds several mazes.", advice)
        raise blocks[1].error(0, "a second maze begins here.", advice)
    return grids


def _grid_of_block(block: Body, options: Options) -> Grid:
    """Split a block into cells, without asking whether the blanks beside it are floor."""
    try:
        return grid_in(block, options)[0]
    except MazeError:
        return grid_in(block, replace(options, open=" "))[0]


def _both_have_ends(first: Grid, second: Grid) -> bool:
    """Return whether each grid has a usual start and goal, or both have the same two lone marks."""
    lone = [{mark for mark, count in grid.counts.items() if count == 1} for grid in (first, second)]
    have_same_pair = lone[0] == lone[1] and len(lone[0]) == 2
    return have_same_pair or bool(usual_pairs(first.counts) and usual_pairs(second.counts))


def _is_copy(first: Grid, second: Grid, options: Options) -> bool:
    """Return whether one grid repeats the other, perhaps with marks or a route added."""
    plainer, fuller = sorted((first, second), key=lambda grid: len(grid.counts))
    symbols = likely_walls(plainer, options)
    walls = plainer.walls(symbols)
    # Floors with equal walls differ in their marks: only one has the start.
    if not walls.any() or not plainer.counts.keys() <= fuller.counts.keys():
        return False
    # Between given ends, equal blocks on a blank floor may be shelves with aisles between them.
    is_open_floor = " " in floor_of(plainer, symbols, options) and not is_framed(walls)
    if is_open_floor and options.start is not None and not usual_pairs(fuller.counts):
        return False
    others = fuller.walls(symbols)
    if is_open_floor and others.any():  # a mark in a blank margin makes its grid larger
        walls, others = walls[bounds(walls)], others[bounds(others)]
    return np.array_equal(walls, others)


def _stairs_choice(grid: Grid, floors: int) -> list[Choice]:
    """Offer the rare marks as stairs, if each has another directly above or below it."""
    taken = reserved_symbols(grid, Options()) | {*FLOOR_SYMBOLS}
    stairs = "".join(s for s, count in grid.counts.items() if count < 2 * floors and s not in taken)
    if not stairs or len(grid.cells) % floors:
        return []
    counts = grid.where(stairs).reshape(floors, -1).sum(axis=0)
    return [] if (counts == 1).any() else [{"floors": True, "link": stairs}]


def _blocks(body: Body, captions: list[int]) -> list[Body]:
    """Split the lines at the empty ones and at the `captions`."""
    cuts = {row for row, line in enumerate(body.lines) if not line.strip(BLANK)} | {*captions}
    edges = pairwise([-1, *sorted(cuts), len(body.lines)])
    bare = replace(body, margins=(0, 0))
    return [bare.rows(range(above + 1, below)) for above, below in edges if below - above > 1]
