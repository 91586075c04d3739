"""Fast path for pictures with only a few exact colours, which may be huge.

It reads a PNG that mazeway drew (a plan), a maze in an axis-aligned box as programs draw them, and
a grid of about one pixel per cell that fills the picture.
"""

from typing import Any

import cv2
import numpy as np
from PIL import Image

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.ends import Place, find_places, obvious_ends
from mazeway.recognize.picture.layout import NARROW_CORRIDOR, Layout
from mazeway.recognize.picture.marks import Mark
from mazeway.recognize.picture.masks import Regions, Window, around, bounds, width_of
from mazeway.recognize.picture.outline import MAX_GAPS
from mazeway.recognize.picture.sheet import FEW_SHADES, TARGET_PIXELS, tint_of
from mazeway.show import palette

SAMPLE_RADIUS = 300  # in pixels: how far to look when measuring a width, and the largest mark
SOLID = 0.6  # the minimum fraction of wall in a line along the outer wall
MARGIN = 3  # in corridors: a thicker outer wall is really the paper around some lines
LARGEST_MARK = 3  # in corridors
MAX_MARKS = 8  # any more may be parts of walls in another colour
MIN_EDGE_WALLS = 0.05  # a grid without a margin has this fraction of wall along each side


def read_plan(image: Image.Image) -> Layout:
    """Read a grid that mazeway drew from edge to edge, in the palette's colours."""
    box, marks = np.s_[0 : image.height, 0 : image.width], [palette.START, palette.GOAL]
    return _layout("dark", _where(image, palette.WALL), box, _marks(image, marks))


def is_shaded(image: Image.Image) -> bool:
    """Return True if a plan shows more than its walls and its ends."""
    plain = {palette.FLOOR, palette.WALL, palette.START, palette.GOAL}
    colours = image.convert("RGB").getcolors(len(plain))
    return colours is None or not plain.issuperset(colour for _, colour in colours)


def read_box(image: Image.Image, shade: str | None, given: list[Cell]) -> Layout | None:
    """Read two greys, one of which forms a box with a few gaps, plus marks; or return None."""
    grey, marks = image.convert("L"), []
    shades = _by_area(grey)
    if len(shades) > 2:
        first, second, *_ = shades
        blots = Regions((np.asarray(grey) != first) & (np.asarray(grey) != second))
        if len(blots.sizes) > MAX_MARKS + 1 or blots.extents.max() > SAMPLE_RADIUS:
            return None
        marks = _marks(image, list(_by_area(image.convert("RGB")))[2:])
    marked = sum(len(mark.patch.cells) for mark in marks if mark.is_certain)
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
        if min(side.mean() for side in (ink[0], ink[-1], ink.T[0], ink.T[-1])) > MIN_EDGE_WALLS:
            grid = _layout(name, ink, bounds(ink), marks)
            boxes = [grid] if grid.corridor <= NARROW_CORRIDOR else []
    boxes = [each for each in boxes if len(each.gaps) == 2] or boxes
    if len(boxes) != 1 or any(mark.extent > LARGEST_MARK * boxes[0].corridor for mark in marks):
        return None
    layout = boxes[0]
    found = [place.cell for place in obvious_ends(layout.places)]
    for end in given + found:
        layout.join(end)
    # If a small picture has no clear ends, the slow path may find blots or weaker signs.
    is_settled = (found or len(given) > 1) and not any(layout.blocked[end] for end in given)
    is_settled = is_settled or layout.corridor <= NARROW_CORRIDOR or greys.size > TARGET_PIXELS
    return layout if is_settled else None


def _by_area(image: Image.Image) -> dict[Any, int]:
    counts: list[tuple[int, Any]] = list(image.getcolors(FEW_SHADES) or [])
    return {colour: count for count, colour in sorted(counts, reverse=True)}


def _outer_wall(ink: Mask, box: Window) -> int:
    """Return the width of the wall along a window's sides, or 0 if there is none."""
    inner, gaps, widths, branched = ink[box], len(_gaps_along(ink, box)), [], False
    if not inner[[0, 0, -1, -1], [0, -1, 0, -1]].all() or gaps > MAX_GAPS:
        return 0
    for side in inner, inner[::-1], inner.T, inner.T[::-1]:
        widths.append(int((side[:SAMPLE_RADIUS].mean(axis=1) > SOLID).argmin()))
        # Walls branch from an outer wall, but not from a frame around the page.
        branched |= int(np.count_nonzero(np.diff(side[widths[-1]]))) > 2
    return max(widths) if branched and min(widths) else 0


def _layout(shade: str, walls: Mask, box: Window, marks: list[Mark]) -> Layout:
    outside, gaps = np.zeros(walls.shape, bool), _gaps_along(walls, box)
    gaps = gaps if len(gaps) <= MAX_GAPS else []
    if walls[box].size < walls.size:
        outside[:], outside[box] = True, False
        walls |= outside
    row, col = ((side.start + side.stop) // 2 for side in box)
    middle = ~walls[around((row, col), SAMPLE_RADIUS)]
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
