"""From a picture to a maze whose cells are its pixels."""

from PIL import Image

from mazeway.errors import one_of
from mazeway.files import End, Options, locate
from mazeway.files.picture import PLAN, as_seen
from mazeway.model import Bitmap, Cell, Maze, MazeSpec, Shape, Source, as_cells, with_source
from mazeway.recognize.picture.choosing import reading_of, readings_of
from mazeway.recognize.picture.exact import is_shaded, read_box, read_plan
from mazeway.recognize.picture.ink import SHADES
from mazeway.recognize.picture.masks import enlarge
from mazeway.recognize.picture.questions import Questions
from mazeway.recognize.picture.ruling import unruled
from mazeway.recognize.picture.sheet import Sheet
from mazeway.show.original import Picture

MAX_END_CELLS = 50  # an end with more cells is a region, and is not connected to the floor


def read_picture(stored: Image.Image, options: Options, what: str) -> Maze:
    """Read a picture. If its ends are unclear, they are None and `source.question` is set."""
    wall = options.wall and one_of("wall", options.wall.lower(), SHADES)
    is_plan, image = PLAN in stored.info and not wall, as_seen(stored)
    shape = image.height, image.width
    starts = _given("start", options.start, options, shape)
    goals = _given("goal", options.goal, options, shape)
    plain = image if is_plan else unruled(image)
    if layout := read_plan(image) if is_plan else read_box(plain, wall, starts + goals):
        questions = Questions(options, shape)
        readings = [reading_of(layout, (_first(starts, 1), _first(goals, 1)))]
    else:
        sheet = Sheet(plain)
        questions = Questions(options, shape, sheet.zoom, sheet.is_crisp, sheet.is_noisy)
        readings = readings_of(sheet, wall, (_first(starts, sheet.zoom), _first(goals, sheet.zoom)))
        for row, col in starts[1:] + goals[1:] if readings else []:
            readings[0].layout.join((row // sheet.zoom, col // sheet.zoom))

    question = None if is_plan and readings[0].ends else questions.about(readings)
    if question and (not readings or (options.start is not None and options.goal is not None)):
        raise question
    layout, ends, zoom = readings[0].layout, [] if question else readings[0].ends, questions.zoom
    start, goal = [*map(questions.full_size, ends)] or (None, None)
    maze = Maze(enlarge(layout.blocked, zoom, shape), start=start, goal=goal)
    summary = f"{what} with {layout.shade} walls"
    if ends and options.start is None and options.goal is None:
        summary += f", from {ends[0].what} to {ends[1].what}"
    if is_plan and is_shaded(image):
        summary += ", its shading of costs or margins skipped"
    closed = layout.outside & layout.blocked if layout.outside.any() else None
    outside = None if closed is None else Bitmap.of(enlarge(closed, zoom, shape))
    original = Picture(image, maze._wall_bits, layout.corridor * zoom, outside)
    return with_source(maze, Source(summary=summary, original=original, question=question))


def _given(name: str, end: End | None, options: Options, shape: Shape) -> list[Cell]:
    if end is None or options.world:
        return []
    cells = as_cells(name, locate(MazeSpec(shape), name, end), shape)
    return [(row, col) for row, col in cells.tolist()] if len(cells) <= MAX_END_CELLS else []


def _first(cells: list[Cell], zoom: int) -> Cell | None:
    return (cells[0][0] // zoom, cells[0][1] // zoom) if cells else None
