"""The short cut for pictures whose few colours say it all, and which may be huge.

Such is a PNG that mazeway drew, a maze in an upright box, as programs draw them, and a grid of a
pixel or so to a cell that fills the picture.
"""

from typing import Any

import cv2
import numpy as np
from PIL import Image

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.ends import Place, clear_ends, find_places
from mazeway.recognize.picture.layout import FINEST, Layout
from mazeway.recognize.picture.marks import Mark
from mazeway.recognize.picture.masks import Regions, Window, around, bounds, width_of
from mazeway.recognize.picture.outline import MOST_GAPS
from mazeway.recognize.picture.sheet import AMPLE_PIXELS, FEW_SHADES, tint_of
from mazeway.show import palette

GLANCE = 300  # the pixels that are looked at to measure a width, and the most across a mark
SOLID = 0.6  # the least share of a line along the outer wall that is wall
MARGIN = 3  # an outer wall of more corridors than this is the paper about some lines
LARGEST_MARK = 3  # in corridors
MOST_MARKS = 8  # more may be stretches of wall in another colour
STREWN = 0.05  # a grid with no margin has this share of wall along each side of the picture


def read_plan(image: Image.Image) -> Layout:
    """Read a grid that mazeway drew from edge to edge, in the palette's colours."""
    box, marks = np.s_[0 : image.height, 0 : image.width], [palette.START, palette.GOAL]
    return _layout("dark", _where(image, palette.WALL), box, _marks(image, marks))


def is_shaded(image: Image.Image) -> bool:
    """Say whether a plan shows more than its walls and its ends."""
    plain = {palette.FLOOR, palette.WALL, palette.START, palette.GOAL}
    colours = image.convert("RGB").getcolors(len(plain))
    return colours is None or not plain.issuperset(colour for _, colour in colours)


def read_box(image: Image.Image, shade: str | None, given: list[Cell]) -> Layout | None:
    """Read two greys, one of which makes a box with a few gaps, and a few coloured marks."""
    grey, marks = image.convert("L"), []
    shades = _by_area(grey)
    if len(shades) > 2:
        first, second, *_ = shades
        blots = Regions((np.asarray(grey) != first) & (np.asarray(grey) != second))
        if len(blots.sizes) > MOST_MARKS + 1 or blots.extents.max() > GLANCE:
            return None
        marks = _marks(image, list(_by_area(image.convert("RGB")))[2:])
    marked = sum(len(mark.patch.cells) for mark in marks if mark.is_plain)
    if len(shades) < 2 or marked != sum(list(shades.values())[2:]):
        return None
    greys, boxes = np.asarray(grey), []
    levels = dict(zip(("dark", "light"), sorted(list(shades)[:2]), strict=True))
    for name, level in levels.items():
        ink = greys == level if shade in (name, None) else None
        if ink is not None and (wall := _outer_wall(ink, box := bounds(ink))):
            layout = _layout(name, ink, box, marks)
            boxes += [layout] if wall <= MARGIN * layout.corridor else []
    if not boxes and (name := shade or "dark") in levels:
        ink = greys == levels[name]
        if min(side.mean() for side in (ink[0], ink[-1], ink.T[0], ink.T[-1])) > STREWN:
            grid = _layout(name, ink, bounds(ink), marks)
            boxes = [grid] if grid.corridor <= FINEST else []
    boxes = [each for each in boxes if len(each.gaps) == 2] or boxes
    if len(boxes) != 1 or any(mark.extent > LARGEST_MARK * boxes[0].corridor for mark in marks):
        return None
    layout = boxes[0]
    found = [place.cell for place in clear_ends(layout.places)]
    for end in given + found:
        layout.join(end)
    # A small picture is worth a closer look, for blots and for weaker signs of its ends.
    is_plain = (found or len(given) > 1) and not any(layout.blocked[end] for end in given)
    return layout if is_plain or layout.corridor <= FINEST or greys.size > AMPLE_PIXELS else None


def _by_area(image: Image.Image) -> dict[Any, int]:
    counts: list[tuple[int, Any]] = list(image.getcolors(FEW_SHADES) or [])
    return {colour: count for count, colour in sorted(counts, reverse=True)}


def _outer_wall(ink: Mask, box: Window) -> int:
    """Return the width of the wall along a window's sides, or 0 if there is none."""
    inner, gaps, widths, branched = ink[box], len(_gaps_along(ink, box)), [], False
    if not inner[[0, 0, -1, -1], [0, -1, 0, -1]].all() or gaps > MOST_GAPS:
        return 0
    for side in inner, inner[::-1], inner.T, inner.T[::-1]:
        widths.append(int((side[:GLANCE].mean(axis=1) > SOLID).argmin()))
        # Walls branch from an outer wall, and none from the frame round a page.
        branched |= int(np.count_nonzero(np.diff(side[widths[-1]]))) > 2
    return max(widths) if branched and min(widths) else 0


def _layout(shade: str, walls: Mask, box: Window, marks: list[Mark]) -> Layout:
    outside, gaps = np.zeros(walls.shape, bool), _gaps_along(walls, box)
    gaps = gaps if len(gaps) <= MOST_GAPS else []
    if walls[box].size < walls.size:
        outside[:], outside[box] = True, False
        walls |= outside
    row, col = ((side.start + side.stop) // 2 for side in box)
    middle = ~walls[around((row, col), GLANCE)]
    corridor = width_of(middle, middle)
    places = find_places([*map(Place, gaps)], [], marks, ~walls if marks else walls, corridor)
    return Layout(shade, walls, outside, corridor, gaps, places)


def _where(image: Image.Image, colour: palette.Colour) -> Mask:
    return np.asarray(cv2.inRange(np.asarray(image.convert("RGB")), colour, colour) > 0)


def _marks(image: Image.Image, colours: list[palette.Colour]) -> list[Mark]:
    marks = []
    for colour in colours:
        shade = np.asarray(Image.new("RGB", (1, 1), colour).convert("YCbCr"))
        blots, tint = Regions(_where(image, colour)), tint_of(shade).item()
        marks += [Mark(patch, shade[0, 0], tint) for patch in blots.patches(blots.sizes > 0)]
    return marks


def _gaps_along(ink: Mask, box: Window) -> list[Cell]:
    """Return the middle of each stretch of floor along the four sides of a window."""

    def middles(line: Mask, first: int) -> list[int]:
        edges = np.flatnonzero(np.diff(line, prepend=True, append=True)).reshape(-1, 2)
        return [first + (start + stop) // 2 for start, stop in edges.tolist()]

    rows, cols = box
    gaps = {(r, c) for r in (rows.start, rows.stop - 1) for c in middles(ink[r, cols], cols.start)}
    gaps |= {(r, c) for c in (cols.start, cols.stop - 1) for r in middles(ink[rows, c], rows.start)}
    return sorted(gaps, key=lambda gap: (sum(gap), gap))
