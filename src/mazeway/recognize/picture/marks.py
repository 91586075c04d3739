"""Find coloured marks: patches whose colour differs from both the walls and the background.

A colour's tint is its distance from grey in the Cb, Cr plane.
"""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mazeway.model import Mask, Maze
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.masks import Bytes, Patch, Regions, depth_in, dilate, morph, rim_of
from mazeway.recognize.picture.sheet import NEUTRAL, Sheet, tint_of
from mazeway.search.api import distances

TINTED = 16  # the minimum tint at a mark's edge
PALE = 18  # the minimum tint of a large mark
VIVID = 36  # a patch with more tint is certainly a mark
SMALLEST, LARGE, LARGEST = 1 / 400, 1 / 40, 1 / 4  # as fractions of the picture's side
SLENDER = 12  # a patch whose length is over this many times its thickness is a line
STUBBY = 3  # a patch whose length is under this many times its thickness is not a line
SAME_HUE = 25  # in degrees, where red and orange are 35 apart
SAME_WIDTH, SAME_TINT, TWINS = 1.2, 1.5, 1.3  # the ratios within which marks count as alike
SAME_COLOUR = 20  # lighting and compression vary one colour by this many levels
FEW_MARKS = 3  # among this many marks, two may be the ends
MAX_MARKS = 40  # any more are a texture
# Wall colours are sampled from pieces with this fraction of the longest perimeter.
LONG_WALL = 1 / 4
SAMPLE_SIZE = 20_000  # the number of pixels in that sample
MANY_HUES = 3  # lines in this many hues are taken to be multicoloured walls
# The background colour is a median filter of size `GROUND` on a copy of size `THUMBNAIL`.
THUMBNAIL, GROUND = 96, 41
RIM = 2  # blur and compression spread a colour by this many pixels
SOLID = 4 * RIM  # a thicker mark shows its true colour
DILUTED = 3  # the factor by which the tint varies along a thin line
HAIRLINE = 1 / 2  # the widest rim, in walls
TRACE, MOSTLY = 0.15, 0.7  # fractions of a mark's colour in a pixel
STRONGEST = 0.925  # the quantile of a mark's tints that represents it
# Limits on the fraction of wall in a rim pixel that is cleared, tried in turn.
WALL_SHARES = (0.25, 0.35, 0.5, 0.7)
UNBRANCHED = 3.5  # a line's perimeter is under this many times its length; a tree's is more

HUES = {"green": 225, "cyan": 283, "blue": 345, "magenta": 50, "yellow": 170, "orange": 143}
HUES["red"] = 108
"""Angles in the Cb, Cr plane, with the likeliest colour of a start first and of a goal last."""


class Mark:
    """A coloured patch, with `colour` as Y, Cb and Cr. A trail is a route that is already drawn."""

    def __init__(self, patch: Patch, colour: Any, tint: float) -> None:
        self.patch, self.colour, self.tint = patch, np.array(colour, np.float32), tint
        self.thickness = 2 * float(depth_in(patch.mask).max())
        self.extent = int(np.ptp(patch.cells, axis=0).max()) + 1
        self.sides = sum(int(np.diff(np.pad(patch.mask, 1), axis=axis).sum()) for axis in (0, 1))
        self.is_dot = 2 * RIM < self.extent <= SAME_WIDTH * self.thickness + 1
        self.is_trail = False
        self.name = min(HUES, key=lambda name: _angle_between(_hue(self.colour), HUES[name]))

    @property
    def is_certain(self) -> bool:
        """True if it is certainly a mark."""
        return self.tint > VIVID and not self.is_trail

    def touches(self, other: "Mark") -> bool:
        """Return True if its centre is on the other mark, or on that mark's rim."""
        return other.patch.distance(self.patch.centre) <= 2 * RIM


def find_marks(sheet: Sheet) -> list[Mark]:
    """Return the marks anywhere in the picture, and any trail."""
    if sheet.is_grey:
        return []
    tint = np.minimum(tint_of(sheet.colours, _background(sheet)), tint_of(sheet.colours))
    hues = [_blots_and_lines(each, sheet, tint) for each in _by_hue(sheet, tint > TINTED)]
    vivid = [lines for _, lines in hues if any(line.is_certain for line in lines)]
    walls = [line for lines in vivid for line in lines if len(vivid) >= MANY_HUES]
    marks = []
    for blots, lines in hues:
        lines_and_walls = lines + walls
        blots = [b for b in blots if not any(_is_part_of_line(b, line) for line in lines_and_walls)]
        marks += [each for each in blots if _stands_out(each, sheet)]
        if len(lines) == 1 and not walls and lines[0].is_certain and _is_trail(lines[0]):
            lines[0].is_trail = True
            marks += lines
    for mark in [each for each in marks if each.thickness > SOLID and len(marks) <= FEW_MARKS]:
        marks += [each for each in _similar_marks(mark, sheet) if not any(map(each.touches, marks))]
    marks = sorted(marks, key=lambda mark: -len(mark.patch.cells))[:MAX_MARKS]
    if sheet.is_crisp:
        return marks
    return [mark for mark in marks if not any(_is_fringe(mark, other) for other in marks)]


def without_wall_marks(marks: list[Mark], sheet: Sheet, ink: Mask) -> list[Mark]:
    """Drop the marks that are about as thin as the walls, if much of the walls has their colour."""
    if not marks:
        return marks
    pieces = Regions(ink, diagonals=True)
    sides = pieces.count(rim_of(ink))
    walls = pieces.mask(sides > LONG_WALL * sides.max())
    step = 1 + np.count_nonzero(walls) // SAMPLE_SIZE
    colours, width = sheet.colours[walls][::step], masks.width_of(walls, walls)
    hues, tints = _hue(colours), tint_of(colours[None])[0]

    def is_wall(mark: Mark) -> bool:
        alike = abs(colours - mark.colour).max(axis=1) < SAME_COLOUR
        if mark.thickness <= 2 * RIM and not mark.is_dot:  # blur leaves a thin line only its hue
            same_hue = _angle_between(hues, _hue(mark.colour)) <= SAME_HUE
            alike |= same_hue & (tints > mark.tint / DILUTED)
        is_common = step * np.count_nonzero(alike) > SLENDER * len(mark.patch.cells)
        return bool(is_common and mark.thickness <= width + 2 * RIM)

    return [mark for mark in marks if not is_wall(mark)]


def erase_mark(ink: Mask, mark: Mark, sheet: Sheet, depth: Bytes) -> None:
    """Remove a mark from the ink, but keep the walls that it touches.

    A mark's blurred rim looks like a thin wall, so each pixel there is unmixed into its fractions
    of floor, wall and mark. Only enough is removed to connect the mark to the floor.
    """
    window, blot = mark.patch.window, mark.patch.mask
    here, near = ink[window], dilate(blot, RIM)
    colours, others = sheet.colours[window].astype(np.float32), here & ~near
    if sheet.is_crisp or not others.any() or (here | near).all():
        here[blot if sheet.is_crisp or others.any() else near] = False
        return
    floor = np.median(colours[~here & ~near], axis=0)
    wall = colours[others][depth[window][others].argmax()]
    unmix = np.linalg.pinv(np.array([wall - floor, mark.colour - floor]))
    walled, marked = np.moveaxis((colours - floor) @ unmix, 2, 0)
    here[blot & (marked > MOSTLY)] = False
    for most in WALL_SHARES:
        here[near & (marked > TRACE) & (walled < most)] = False
        rooms = Regions(~here)
        if rooms.count(~near)[rooms.count(blot & (marked > MOSTLY)) > 0].sum() > mark.thickness:
            return


def rims_of(marks: list[Mark], walls: Mask, width: float) -> Mask:
    """Find the dark rims that sharpening adds around marks, which are far thinner than walls."""
    rims = np.zeros_like(walls)
    for mark in marks:
        here = walls[mark.patch.window]
        thin = Regions(here & ~morph(here, cv2.MORPH_OPEN, HAIRLINE * width / 2), diagonals=True)
        rims[mark.patch.window] |= thin.mask(thin.count(~dilate(mark.patch.mask, RIM + 1)) == 0)
    return rims


def _background(sheet: Sheet) -> NDArray[Any]:
    """Return the local background colour at each pixel."""
    small = cv2.resize(sheet.colours, (THUMBNAIL,) * 2, interpolation=cv2.INTER_NEAREST)
    small = cv2.medianBlur(np.pad(small, [(GROUND,), (GROUND,), (0,)], "reflect"), GROUND)
    return cv2.resize(small[GROUND:-GROUND, GROUND:-GROUND], sheet.colours.shape[1::-1])


def _blots_and_lines(coloured: Mask, sheet: Sheet, tint: Bytes) -> tuple[list[Mark], list[Mark]]:
    regions, longest = Regions(coloured, diagonals=True), LARGEST * sheet.side
    least = 1 if sheet.is_crisp else max(RIM, SMALLEST * sheet.side) ** 2
    parts = [_mark(each, sheet, tint) for each in regions.patches(regions.sizes >= least, 2 * RIM)]
    lines = [each for each in parts if each.extent > min(longest, SLENDER * each.thickness)]
    return [each for each in parts if each not in lines], lines


def _by_hue(sheet: Sheet, tinted: Mask) -> Iterator[Mask]:
    """Split the tinted pixels by hue, to separate a mark from a coloured wall beside it."""
    hues = _hue(sheet.colours).astype(np.intp) % 360
    counts = np.bincount(hues[tinted], minlength=360)
    while counts.any():
        taken = (_angle_between(np.arange(360), counts.argmax()) <= SAME_HUE) & (counts > 0)
        counts[taken] = 0
        yield tinted & taken.take(hues)


def _mark(patch: Patch, sheet: Sheet, tint: Bytes) -> Mark:
    """Make a mark of the pixels in a patch that have at least half of its tint."""
    tints = tint[patch.window]
    strong = float(np.quantile(tints[patch.mask], STRONGEST))
    blot = patch.mask & (tints >= strong / 2)
    core = blot & ~rim_of(blot)
    colour = np.median(sheet.colours[patch.window][core if core.any() else blot], axis=0)
    return Mark(Patch(patch.window, blot), colour, strong)


def _stands_out(mark: Mark, sheet: Sheet) -> bool:
    """Return True if a mark has a sharp edge all around, unlike a stain or a coloured corridor."""
    blot, beyond = mark.patch.mask, ~dilate(mark.patch.mask, RIM)
    steps = np.linalg.norm(sheet.colours[mark.patch.window] - mark.colour, axis=2)
    ring, alike = beyond & dilate(blot, 2 * RIM), Regions(steps < TINTED / 2)
    edged = np.count_nonzero(steps[ring] > VIVID) >= MOSTLY * ring.sum()
    edged &= alike.count(ring)[alike.count(blot) > 0].sum() < mark.thickness
    return bool(edged) and mark.tint > (PALE if mark.thickness > LARGE * sheet.side else VIVID)


def _similar_marks(mark: Mark, sheet: Sheet) -> list[Mark]:
    """Find the patches with a mark's colour and size, itself included, on any background.

    If part of a repeated pattern were missed, the rest might be mistaken for the ends.
    """
    low, high = mark.colour - SAME_COLOUR, mark.colour + SAME_COLOUR
    alike = Regions(cv2.inRange(sheet.colours, low, high) > 0)
    ratios = np.array([alike.extents / mark.extent, np.sqrt(alike.sizes / len(mark.patch.cells))])
    patches = alike.patches((ratios.min(0) > 1 / TWINS) & (ratios.max(0) < TWINS), 2 * RIM)
    return [Mark(patch, mark.colour, mark.tint) for patch in patches]


def _is_part_of_line(mark: Mark, line: Mark) -> bool:
    """Return True if a mark is no thicker or more vivid than a line. A dot must also be near it."""
    width = mark.thickness if mark.is_dot else 2 * len(mark.patch.cells) / mark.sides
    is_thin = width < SAME_WIDTH * line.thickness < line.extent / STUBBY
    if not is_thin or mark.tint > SAME_TINT * line.tint:
        return False
    return not mark.is_dot or line.patch.distance(mark.patch.centre) < SLENDER / 2 * mark.extent


def _is_fringe(mark: Mark, other: Mark) -> bool:
    """Return True for a sliver beside a thick mark: a wall that the mark's colour has bled into."""
    return mark.thickness <= 2 * RIM < other.thickness and mark.touches(other)


def _is_trail(mark: Mark) -> bool:
    """Return True if a mark is one line without branches, and not just a border."""
    blot, width = mark.patch.mask, mark.thickness
    if mark.extent < SLENDER * width or depth_in(masks.hull(blot))[blot].max() < 2 * width:
        return False
    line, tip = Maze(~dilate(blot, 1)), np.argwhere(blot)[0]
    for _ in "there", "back":
        distance = np.nan_to_num(distances(line, tip).distance, posinf=0)
        tip = np.argwhere(distance == distance.max())[0]
    return bool(mark.sides < UNBRANCHED * distance.max())


def _hue(colours: NDArray[Any]) -> Any:
    chroma = np.subtract(colours, NEUTRAL, dtype=np.float32)
    return np.degrees(np.arctan2(chroma[..., 2], chroma[..., 1])) % 360


def _angle_between(one: Any, other: Any) -> Any:
    return np.abs((one - other + 180) % 360 - 180)
