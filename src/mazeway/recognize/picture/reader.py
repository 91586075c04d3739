"""From a picture to a maze whose cells are its pixels."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from mazeway.errors import one_of
from mazeway.files import End, Options, locate
from mazeway.files.picture import PLAN, as_seen
from mazeway.model import Bitmap, Cell, Maze, MazeSpec, Shape, Source, as_cells, with_source
from mazeway.recognize.picture.colours import SHADES, flat_colours, with_dark_walls
from mazeway.recognize.picture.exact import is_plain_grid, read_box, read_grid, read_plan
from mazeway.recognize.picture.layout import NARROW, REACH, Layout
from mazeway.recognize.picture.learned import has_bridges, read_learned
from mazeway.recognize.picture.places import Place, choose_ends
from mazeway.recognize.picture.questions import question_about
from mazeway.recognize.picture.ruling import unruled
from mazeway.search.api import solve
from mazeway.show import palette
from mazeway.show.original import Picture

MAX_END_CELLS = 50  # an end with more cells is a region, and is not joined to the floor
APART = 3 * REACH  # corridors: the outside round two ends that are nearer could join them
PLAIN_PLAN = {palette.FLOOR, palette.WALL, palette.START, palette.GOAL}


def read_picture(stored: Image.Image, options: Options, what: str) -> Maze:
    """Read a picture. If its ends are unclear, they are None and `source.question` is set."""
    shade = options.wall and one_of("wall", options.wall.lower(), SHADES)
    is_plan, image = PLAN in stored.info and not shade, as_seen(stored)
    shape = image.height, image.width
    starts = _given("start", options.start, options, shape)
    goals = _given("goal", options.goal, options, shape)
    layout = read_plan(image) if is_plan else _read(unruled(image), shade, starts, goals)
    ends = _joined_ends(layout, starts, goals)
    question = question_about(layout, ends, options)
    if question and options.start is not None and options.goal is not None:
        raise question

    start, goal = (None, None) if question or not ends else (end.cell for end in ends)
    maze = Maze(layout.blocked, start=start, goal=goal)
    summary = f"{what} with {layout.shade} walls"
    if start and options.start is None and options.goal is None:
        summary += f", from {ends[0].what} to {ends[1].what}"
    if is_plan and not PLAIN_PLAN.issuperset(flat_colours(image) or [None]):
        summary += ", its shading of costs or margins skipped"
    outside = Bitmap.of(layout.outside & layout.blocked) if layout.outside.any() else None
    original = Picture(image, maze._wall_bits, layout.corridor, outside)
    return with_source(maze, Source(summary=summary, original=original, question=question))


def _read(image: Image.Image, shade: str | None, starts: list[Cell], goals: list[Cell]) -> Layout:
    """Read the picture exactly if that settles it, else with the network, else by a threshold."""
    areas = flat_colours(image)
    if box := read_box(image, areas, shade):
        if box.corridor <= NARROW:
            return box
        ends = [end.cell for end in _joined_ends(box, starts, goals)]
        if ends and solve(box.blocked, *ends, shortest=False):
            box.has_bridges = has_bridges(image, box)
            return box
        if not ends and _joins_several(box):  # the network could only guess which two are meant
            return box
    grid = box or read_grid(image, areas, shade)
    if grid and not box and is_plain_grid(grid):
        return grid
    return read_learned(image, areas, shade) or grid or _by_threshold(image, shade)


def _joins_several(box: Layout) -> bool:
    """Return True if there are three or more places, and only one maze joins any of them."""
    if len(box.places) < 3:
        return False
    rooms = Maze(box.blocked).regions()
    counts = np.bincount([rooms[place.cell] for place in box.places])
    return bool(np.count_nonzero(counts > 1) == 1)


def _by_threshold(image: Image.Image, shade: str | None) -> Layout:
    """Read what is too fine for the network, or no maze to it, as if it had two colours."""
    two_tone = with_dark_walls(image, shade or "dark").point(lambda grey: 255 * (grey > 127))
    if box := read_box(two_tone, flat_colours(two_tone), shade and "dark"):
        return replace(box, shade=shade or box.shade)
    walls = np.asarray(two_tone) == 0
    return Layout(shade or "dark", walls, np.zeros_like(walls), 1, [], is_exact=False)


def _joined_ends(layout: Layout, starts: list[Cell], goals: list[Cell]) -> list[Place]:
    ends = choose_ends(layout.places, next(iter(starts), None), next(iter(goals), None))
    for cell in [*(end.cell for end in ends), *starts, *goals]:
        layout.join(cell)
    cells = [end.cell for end in ends]
    is_apart = layout.floor and cells and math.dist(*cells) > APART * layout.corridor
    for cell in cells if is_apart and not solve(layout.blocked, *cells, shortest=False) else []:
        layout.widen(cell)
    return ends


def _given(name: str, end: End | None, options: Options, shape: Shape) -> list[Cell]:
    if end is None or options.world:
        return []
    cells = as_cells(name, locate(MazeSpec(shape), name, end), shape)
    return [(row, col) for row, col in cells.tolist()] if len(cells) <= MAX_END_CELLS else []
