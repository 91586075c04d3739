"""From a picture to a maze whose cells are its pixels."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cell, Shape, as_cells
from mazeway.errors import MazeError, one_of
from mazeway.formats.file import File
from mazeway.formats.options import Options, locate
from mazeway.formats.picture.decode import as_seen, open_picture
from mazeway.formats.picture.ends import Place, find_ends
from mazeway.formats.picture.given import way_in
from mazeway.formats.picture.marks import find_marks
from mazeway.formats.picture.masks import regions
from mazeway.formats.picture.scene import Scene, find_scene, plan_scene
from mazeway.formats.picture.sheet import sheet_of
from mazeway.formats.picture.writing import PLAN
from mazeway.layout import Layout, Mask
from mazeway.maze import Maze, with_source
from mazeway.show.original import Picture
from mazeway.source import Source

MOST_LISTED = 8


def read(file: File, options: Options) -> Maze:
    """Read a picture. Where its ends are unclear they are None, and its source has the question."""
    wall = options.wall and one_of("wall", options.wall.lower(), ("dark", "light"))
    stored = open_picture(file)
    image = as_seen(stored)
    shape = image.height, image.width
    sheet = sheet_of(image)
    zoom = sheet.zoom
    given = [(row // zoom, col // zoom) for row, col in _given_ends(options, shape)]
    marks = find_marks(sheet)
    if PLAN in stored.info and not wall:
        scene: Scene | None = plan_scene(sheet, marks)
    else:
        scene = find_scene(sheet, marks, wall == "dark" if wall else None, given)
    if scene is None:
        raise MazeError("there is no maze in this picture: it has no lines.")

    outline = scene.outline
    blocked = outline.walls if outline.outside is None else outline.walls | outline.outside
    places, found = find_ends(outline, marks, blocked)
    found &= scene.share > 0.7 or bool(given)
    width = sheet.walls_and_floor(scene.dark_walls)[0].width
    for cells in [way_in(cell, outline, blocked, width) for cell in given]:
        blocked[tuple(cells.T)] = False
    ends = _others(places, given, options) if found else []
    _settle(blocked, scene.doubts, [*given, *(place.cell for place in ends)])

    places = [replace(place, cell=_full_size(place.cell, zoom, shape)) for place in places]
    start, goal = (_full_size(place.cell, zoom, shape) for place in ends) if found else (None, None)
    outside = None
    if outline.outside is not None:
        outside = Layout(*shape).pack(_enlarged(outline.outside & blocked, zoom, shape).__getitem__)
    source = Source(
        summary=_summary(scene, ends, options),
        original=Picture(image, outline.corridor * zoom, outside),
        question=None if found else _question(scene, places),
    )
    return with_source(Maze(_enlarged(blocked, zoom, shape), start=start, goal=goal), source)


def _given_ends(options: Options, shape: Shape) -> list[Cell]:
    ends: list[Cell] = []
    for name, end in ("start", options.start), ("goal", options.goal):
        if end is not None and not options.world:
            cells = as_cells(name, locate(Maze([[0]]), name, end), shape)
            ends += [(row, col) for row, col in cells.tolist()] if len(cells) == 1 else []
    return ends


def _others(pair: list[Place], given: list[Cell], options: Options) -> list[Place]:
    """Where one end is given, the other is the one found that is further from it."""
    if len(given) != 1:
        return pair
    near, far = sorted(pair, key=lambda place: np.hypot(*np.subtract(place.cell, given[0])))
    return [near, far] if options.start is not None else [far, near]


def _settle(blocked: Mask, doubts: list[NDArray[np.intp]], ends: list[Cell]) -> None:
    """Close as much of the marks' doubtful edges as leaves the ends joined."""
    if len(ends) < 2:
        return
    for cells in reversed(doubts):
        closing = tuple(cells[~blocked[tuple(cells.T)]].T)
        if len(closing[0]):
            blocked[closing] = True
            rooms, _ = regions(~blocked)
            if not rooms[ends[0]] or any(rooms[end] != rooms[ends[0]] for end in ends):
                blocked[closing] = False
                return


def _full_size(cell: Cell, zoom: int, shape: Shape) -> Cell:
    row, col = (min(at * zoom + zoom // 2, size - 1) for at, size in zip(cell, shape, strict=True))
    return row, col


def _enlarged(mask: Mask, zoom: int, shape: Shape) -> Mask:
    return mask if zoom == 1 else mask.repeat(zoom, 1).repeat(zoom, 0)[: shape[0], : shape[1]]


def _summary(scene: Scene, ends: list[Place], options: Options) -> str:
    summary = f"a picture with {'dark' if scene.dark_walls else 'light'} walls"
    if ends and options.start is None and options.goal is None:
        summary += f", from {ends[0].what} to {ends[1].what}"
    return summary


def _question(scene: Scene, places: list[Place]) -> str:
    ask = "Say --start ROW,COL --goal ROW,COL, in pixels from the top left."
    if scene.share <= 0.7:
        return f"this picture seems to hold more than one maze. Crop it, or give the ends. {ask}"
    if not places:
        if scene.outline.sound:
            return f"the maze has no gaps in its outer wall and no coloured marks. {ask}"
        return f"there seems to be no maze here: no outer wall, and no coloured marks. {ask}"
    listed = [f"{place.what} at {place.cell[0]},{place.cell[1]}" for place in places[:MOST_LISTED]]
    if len(places) > MOST_LISTED:
        listed.append(f"{len(places) - MOST_LISTED} more")
    return f"the ends are not clear. There is {'; '.join(listed)}. {ask}"
