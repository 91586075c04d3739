"""Read a picture of a few flat colours by its pixels alone. It may be huge.

That serves a PNG that mazeway drew (a plan), a maze in an upright box as programs draw them, and a
grid of about one pixel to a cell that fills the picture.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.colours import VIVID, Areas, hue_of, shades_of, tint, where
from mazeway.recognize.picture.layout import NARROW, SOLID, Layout
from mazeway.recognize.picture.masks import Window, around, clusters, width_of
from mazeway.recognize.picture.places import COLOURED_MARK, Place
from mazeway.recognize.symbols import bounds
from mazeway.search.api import solve
from mazeway.show import palette
from mazeway.show.palette import Colour

SAMPLE_RADIUS = 300  # pixels: how far to look when measuring a width
MARGIN = 3  # corridors: a thicker outer wall is really the paper round some lines
LARGEST_MARK = 3  # corridors
MARKS_SHARE = 0.05  # of the picture: a colour with more is no mark
MAX_MARKS = 8  # any more may be parts of walls in another colour
MAX_GAPS = 8  # with more, the border is not a real outer wall, so gaps cannot mark the ends
MIN_EDGE_WALLS = 0.05  # a grid with no margin has this share of wall along each side
MAX_BLOCKS = 0.42  # the share of wall on a board; with more, the dark colour may be the floor
CLUSTER_SIDE = 1000  # marks are told apart on a grid of at most this many squares a side


def read_plan(image: Image.Image) -> Layout:
    """Read a grid that mazeway drew from edge to edge, in the palette's colours."""
    layout = _layout("dark", where(image, palette.WALL), np.s_[0 : image.height, 0 : image.width])
    _add_marks(layout, image, [palette.START, palette.GOAL])
    return layout


def read_box(image: Image.Image, areas: Areas, shade: str | None) -> Layout | None:
    """Read two colours, one of which forms a box with a few gaps, and any marks; or return None."""
    boxes = []
    for name, ink in _inks(image, areas, shade):
        if thickness := _outer_wall(ink, box := bounds(ink)):
            layout = _layout(name, ink, box)
            boxes += [layout] if thickness <= MARGIN * (layout.corridor + 1) else []
    only = only_box(boxes)
    return only if only and _add_marks(only, image, _mark_colours(areas)) else None


def only_box(boxes: list[Layout]) -> Layout | None:
    """Return the one reading with two gaps or more, or else the one reading; or None."""
    boxes = [each for each in boxes if len(each.places) >= 2] or boxes
    return boxes[0] if len(boxes) == 1 else None


def read_grid(image: Image.Image, areas: Areas, shade: str | None) -> Layout | None:
    """Read two colours and any marks as a grid that fills the picture, or return None."""
    if len(areas) - len(_mark_colours(areas)) != 2:
        return None
    for name, ink in _inks(image, areas, shade or "dark"):
        layout = _layout(name, ink, np.s_[0 : image.height, 0 : image.width])
        return layout if _add_marks(layout, image, _mark_colours(areas)) else None
    return None


def is_plain_grid(grid: Layout) -> bool:
    """Return True if a grid has no margin, and is a pixel to a cell or a board with two marks."""
    walls, marks = grid.blocked, [place.cell for place in grid.places if place.kind == "mark"]
    if any(edge.mean() < MIN_EDGE_WALLS for edge in (walls[0], walls[-1], walls.T[0], walls.T[-1])):
        return False
    is_board = len(marks) == 2 and walls.mean() < MAX_BLOCKS
    return (
        grid.corridor <= NARROW or width_of(walls) < 1 or (is_board and solve(walls, *marks).found)
    )


def _inks(image: Image.Image, areas: Areas, shade: str | None) -> Iterator[tuple[str, Mask]]:
    """Yield the shade and the pixels of each of the two main colours, if any others are marks."""
    main = [colour for colour in areas if colour not in _mark_colours(areas)]
    if len(main) == 3:  # one may be only a margin
        main = [colour for colour in main if not _is_margin(where(image, colour))]
    if len(main) == 2:
        for wall, floor in main, main[::-1]:
            if shade in (None, *(shades := shades_of(wall, floor))):
                yield shade or shades[0], where(image, wall)


def _is_margin(pixels: Mask) -> bool:
    return not pixels[bounds(~pixels)].any()


def _mark_colours(areas: Areas) -> list[Colour]:
    """Return the vivid colours of little area, other than the floor's and the walls'."""
    vivid = [colour for colour in list(areas)[1:] if tint(colour) >= VIVID]
    most = min(SAMPLE_RADIUS**2, MARKS_SHARE * sum(areas.values()))
    has_grey_walls = len(vivid) < len(areas) - 1
    return [colour for colour in vivid[not has_grey_walls :] if areas[colour] <= most]


def _outer_wall(ink: Mask, box: Window) -> int:
    """Return the width of the wall along a window's sides, or 0 if there is none."""
    inner, gaps, widths, branched = ink[box], len(_gaps_along(ink, box)), [], False
    if not inner[[0, 0, -1, -1], [0, -1, 0, -1]].all() or gaps > MAX_GAPS:
        return 0
    for side in inner, inner[::-1], inner.T, inner.T[::-1]:
        widths.append(int((side[:SAMPLE_RADIUS].mean(axis=1) > SOLID).argmin()))
        # Walls branch from an outer wall, but not from a frame round the page.
        branched |= int(np.count_nonzero(np.diff(side[widths[-1]]))) > 2
    return max(widths) if branched and min(widths) else 0


def _layout(shade: str, walls: Mask, box: Window) -> Layout:
    outside, gaps = np.zeros(walls.shape, bool), _gaps_along(walls, box)
    if walls[box].size < walls.size:
        outside[:], outside[box] = True, False
        walls |= outside
    row, col = ((side.start + side.stop) // 2 for side in box)
    corridor = max(1, width_of(~walls[around((row, col), SAMPLE_RADIUS)]))
    return Layout(shade, walls, outside, corridor, [*map(Place, gaps)] * (len(gaps) <= MAX_GAPS))


def _gaps_along(ink: Mask, box: Window) -> list[Cell]:
    """Return the middle of each stretch of floor along the four sides of a window."""

    def middles(line: Mask, first: int) -> list[int]:
        edges = np.flatnonzero(np.diff(line, prepend=True, append=True)).reshape(-1, 2)
        return [first + (start + stop) // 2 for start, stop in edges.tolist()]

    rows, cols = box
    gaps = {(r, c) for r in (rows.start, rows.stop - 1) for c in middles(ink[r, cols], cols.start)}
    gaps |= {(r, c) for c in (cols.start, cols.stop - 1) for r in middles(ink[rows, c], rows.start)}
    return sorted(gaps, key=lambda gap: (sum(gap), gap))


def _add_marks(layout: Layout, image: Image.Image, colours: list[Colour]) -> bool:
    """Put the blots of some colours before the gaps. Return False if they are unlike marks."""
    step, marks, are_marks = max(1, max(image.size) / CLUSTER_SIDE), [], True
    for colour in colours:
        pixels = np.argwhere(where(image, colour)).astype(np.int32)
        for blot in clusters(pixels, step)[: MAX_MARKS + 1]:
            row, col = blot[np.hypot(*(blot - blot.mean(axis=0)).T).argmin()].tolist()
            marks.append(Place((row, col), "mark", COLOURED_MARK, hue_of(colour)))
            are_marks &= np.ptp(blot, axis=0).max() < LARGEST_MARK * layout.corridor
            are_marks &= not layout.outside[row, col]
            layout.places = [
                gap
                for gap in layout.places
                if np.hypot(*(blot - gap.cell).T).min() > layout.corridor
            ]
    layout.places = marks + layout.places
    return bool(are_marks) and len(marks) <= MAX_MARKS
