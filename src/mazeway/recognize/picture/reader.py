"""From a picture to a maze whose cells are its pixels."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from mazeway.errors import MazeError, one_of
from mazeway.files import End, Options, locate
from mazeway.files.picture import PLAN, as_seen
from mazeway.model import Bitmap, Cell, Maze, MazeSpec, Shape, Source, as_cells, with_source
from mazeway.recognize.picture.colours import SHADES, flat_colours
from mazeway.recognize.picture.exact import is_plain_grid, read_box, read_grid, read_plan
from mazeway.recognize.picture.layout import NARROW, REACH, Layout
from mazeway.recognize.picture.learned import has_bridges, read_learned
from mazeway.recognize.picture.places import Place, choose_ends
from mazeway.recognize.picture.questions import question_about
from mazeway.recognize.picture.ruling import unruled
from mazeway.recognize.picture.threshold import read_faded_box, read_two_tones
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
    layouts = [read_plan(image)] if is_plan else _layouts(unruled(image), shade, starts, goals)
    layout, ends, question = _first_settled(layouts, starts, goals, options)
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


def _first_settled(
    layouts: Iterable[Layout], starts: list[Cell], goals: list[Cell], options: Options
) -> tuple[Layout, list[Place], MazeError | None]:
    """Return the first layout that raises no question, or else the first, with its ends."""
    unsettled = []
    for layout in layouts:
        ends = _joined_ends(layout, starts, goals)
        if not (question := question_about(layout, ends, options)):
            return layout, ends, None
        unsettled.append((layout, ends, question))
    return unsettled[0]


def _layouts(
    image: Image.Image, shade: str | None, starts: list[Cell], goals: list[Cell]
) -> Iterator[Layout]:
    """Read the picture exactly if that settles it, else with the network, else by a threshold.

    A second layout is asked for only if the first raises a question.
    """
    areas = flat_colours(image)
    box = read_box(image, areas, shade)
    grid = box or read_grid(image, areas, shade)
    if grid and (_settles(box, image, starts, goals) if box else is_plain_grid(grid)):
        yield grid
    elif learned := read_learned(image, areas, shade):
        yield learned
        # A threshold sees neither marks nor bridges.
        has_marks = any(place.kind == "mark" for place in learned.places)
        if not (grid or has_marks or learned.has_bridges) and (box := read_faded_box(image, shade)):
            yield box
    else:
        yield grid or read_faded_box(image, shade) or read_two_tones(image, shade)


def _settles(box: Layout, image: Image.Image, starts: list[Cell], goals: list[Cell]) -> bool:
    """Return True if the network could do no better than this exact reading."""
    if box.corridor <= NARROW:
        return True
    if not (ends := [end.cell for end in _joined_ends(box, starts, goals)]):
        return _joins_several(box)  # the network could only guess which two are meant
    if not solve(box.blocked, *ends, shortest=False):
        return False
    box.has_bridges = has_bridges(image, box)
    return True


def _joins_several(box: Layout) -> bool:
    """Return True if there are three or more places, and only one maze joins any of them."""
    if len(box.places) < 3:
        return False
    rooms = Maze(box.blocked).regions()
    counts = np.bincount([rooms[place.cell] for place in box.places])
    return bool(np.count_nonzero(counts > 1) == 1)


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
