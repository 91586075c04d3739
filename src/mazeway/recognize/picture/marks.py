"""Coloured marks: blots of a colour that is neither the walls' nor the ground's about them."""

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

TINTED, PALE, VIVID = 16, 18, 36  # the tint at a mark's edge, of a large mark, and beyond doubt
SMALLEST, LARGE, LARGEST = 1 / 400, 1 / 40, 1 / 4  # marks' sizes, as shares of the picture's side
SLENDER = 12  # what is more times as long as it is thick is a line
STUBBY = 3  # and what is fewer is a mere patch
SAME_HUE = 25  # in degrees, where red and orange are 35 apart
SAME_WIDTH, SAME_TINT, TWINS = 1.2, 1.5, 1.3  # as factors
SAME_COLOUR = 20  # in levels, by which light and compression vary one paint
FEW_MARKS = 3  # two of so many may be the ends
MOST_MARKS = 40  # more are a texture
LONG_WALL = 1 / 4  # ink with this share of the longest piece's sides shows the walls' colours
AMPLE_SAMPLE = 20_000  # and so many of its pixels do
MANY_HUES = 3  # lines of this many hues are walls of many colours
THUMBNAIL, GROUND = 96, 41  # in a copy so wide, the ground's colour is the median over so much
RIM = 2  # blur and compression spread a colour by this many pixels
SOLID = 4 * RIM  # a thicker mark shows its true colour
DILUTED = 3  # the factor by which the tint varies along a thin line
HAIRLINE = 1 / 2  # the widest rim, in walls
TRACE, MOSTLY = 0.15, 0.7  # shares of a mark in a pixel
STRONGEST = 0.925  # the quantile of its tints that stands for a mark
WALL_SHARES = (0.25, 0.35, 0.5, 0.7)  # in a rim's pixel that may be floor, as tried
UNBRANCHED = 3.5  # a line's sides are fewer times the way from tip to tip, and a tree's are more

HUES = {"green": 225, "cyan": 283, "blue": 345, "magenta": 50, "yellow": 170, "orange": 143}
HUES["red"] = 108
"""Angles in the Cb, Cr plane, with the likeliest colour of a start first and of a goal last."""


class Mark:
    """`colour` is its Y, Cb and Cr. A trail is a route that is drawn already: floor, but no end."""

    def __init__(self, patch: Patch, colour: Any, tint: float) -> None:
        self.patch, self.colour, self.tint = patch, np.array(colour, np.float32), tint
        self.thickness = 2 * float(depth_in(patch.mask).max())
        self.extent = int(np.ptp(patch.cells, axis=0).max()) + 1
        self.sides = sum(int(np.diff(np.pad(patch.mask, 1), axis=axis).sum()) for axis in (0, 1))
        self.is_dot = 2 * RIM < self.extent <= SAME_WIDTH * self.thickness + 1
        self.is_trail = False
        self.name = min(HUES, key=lambda name: _turn(_hue(self.colour), HUES[name]))

    @property
    def is_plain(self) -> bool:
        """Whether it is a mark beyond doubt."""
        return self.tint > VIVID and not self.is_trail

    def touches(self, other: "Mark") -> bool:
        """Say whether its middle is on the other, or on the other's rim."""
        return other.patch.distance(self.patch.centre) <= 2 * RIM


def find_marks(sheet: Sheet) -> list[Mark]:
    """Return the marks anywhere in the picture, and any trail."""
    if sheet.is_grey:
        return []
    tint = np.minimum(tint_of(sheet.colours, _ground(sheet)), tint_of(sheet.colours))
    hues = [_blots_and_lines(each, sheet, tint) for each in _by_hue(sheet, tint > TINTED)]
    vivid = [lines for _, lines in hues if any(line.is_plain for line in lines)]
    walls = [line for lines in vivid for line in lines if len(vivid) >= MANY_HUES]
    marks = []
    for blots, lines in hues:
        blots = [each for each in blots if not any(_is_bit(each, line) for line in lines + walls)]
        marks += [each for each in blots if _stands_out(each, sheet)]
        if len(lines) == 1 and not walls and lines[0].is_plain and _winds(lines[0]):
            lines[0].is_trail = True
            marks += lines
    for mark in [each for each in marks if each.thickness > SOLID and len(marks) <= FEW_MARKS]:
        marks += [each for each in _twins(mark, sheet) if not any(map(each.touches, marks))]
    marks = sorted(marks, key=lambda mark: -len(mark.patch.cells))[:MOST_MARKS]
    return [each for each in marks if sheet.crisp or not any(_is_fringe(each, of) for of in marks)]


def apart_from_walls(marks: list[Mark], sheet: Sheet, ink: Mask) -> list[Mark]:
    """Drop the marks that are hardly thicker than the walls, far more of which has their colour."""
    if not marks:
        return marks
    pieces = Regions(ink, diagonals=True)
    sides = pieces.count(rim_of(ink))
    walls = pieces.mask(sides > LONG_WALL * sides.max())
    step = 1 + np.count_nonzero(walls) // AMPLE_SAMPLE
    colours, width = sheet.colours[walls][::step], masks.width_of(walls, walls)
    hues, tints = _hue(colours), tint_of(colours[None])[0]

    def is_wall(mark: Mark) -> bool:
        alike = abs(colours - mark.colour).max(axis=1) < SAME_COLOUR
        if mark.thickness <= 2 * RIM and not mark.is_dot:  # blur leaves a thin line only its hue
            alike |= (_turn(hues, _hue(mark.colour)) <= SAME_HUE) & (tints > mark.tint / DILUTED)
        is_common = step * np.count_nonzero(alike) > SLENDER * len(mark.patch.cells)
        return bool(is_common and mark.thickness <= width + 2 * RIM)

    return [mark for mark in marks if not is_wall(mark)]


def lift(ink: Mask, mark: Mark, sheet: Sheet, depth: Bytes) -> None:
    """Clear a mark from the ink, and leave the walls that it touches.

    Its blurred rim looks much like a thin wall, so each pixel there is split into its shares of
    floor, wall and mark. No more is cleared than joins the mark to the floor.
    """
    window, blot = mark.patch.window, mark.patch.mask
    here, near = ink[window], dilate(blot, RIM)
    colours, others = sheet.colours[window].astype(np.float32), here & ~near
    if sheet.crisp or not others.any() or (here | near).all():
        here[blot if sheet.crisp or others.any() else near] = False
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
    """Find the dark rims that sharpening gives to marks: far thinner than a wall, and no longer."""
    rims = np.zeros_like(walls)
    for mark in marks:
        here = walls[mark.patch.window]
        thin = Regions(here & ~morph(here, cv2.MORPH_OPEN, HAIRLINE * width / 2), diagonals=True)
        rims[mark.patch.window] |= thin.mask(thin.count(~dilate(mark.patch.mask, RIM + 1)) == 0)
    return rims


def _ground(sheet: Sheet) -> NDArray[Any]:
    """Return the usual colour about each pixel."""
    small = cv2.resize(sheet.colours, (THUMBNAIL,) * 2, interpolation=cv2.INTER_NEAREST)
    small = cv2.medianBlur(np.pad(small, [(GROUND,), (GROUND,), (0,)], "reflect"), GROUND)
    return cv2.resize(small[GROUND:-GROUND, GROUND:-GROUND], sheet.colours.shape[1::-1])


def _blots_and_lines(coloured: Mask, sheet: Sheet, tint: Bytes) -> tuple[list[Mark], list[Mark]]:
    regions, longest = Regions(coloured, diagonals=True), LARGEST * sheet.side
    least = 1 if sheet.crisp else max(RIM, SMALLEST * sheet.side) ** 2
    parts = [_mark(each, sheet, tint) for each in regions.patches(regions.sizes >= least, 2 * RIM)]
    lines = [each for each in parts if each.extent > min(longest, SLENDER * each.thickness)]
    return [each for each in parts if each not in lines], lines


def _by_hue(sheet: Sheet, tinted: Mask) -> Iterator[Mask]:
    """Part the tinted pixels by hue, so that a mark is told from a coloured wall beside it."""
    hues = _hue(sheet.colours).astype(np.intp) % 360
    counts = np.bincount(hues[tinted], minlength=360)
    while counts.any():
        taken = (_turn(np.arange(360), counts.argmax()) <= SAME_HUE) & (counts > 0)
        counts[taken] = 0
        yield tinted & taken.take(hues)


def _mark(patch: Patch, sheet: Sheet, tint: Bytes) -> Mark:
    """A mark ends where its tint falls to half."""
    tints = tint[patch.window]
    strong = float(np.quantile(tints[patch.mask], STRONGEST))
    blot = patch.mask & (tints >= strong / 2)
    core = blot & ~rim_of(blot)
    colour = np.median(sheet.colours[patch.window][core if core.any() else blot], axis=0)
    return Mark(Patch(patch.window, blot), colour, strong)


def _stands_out(mark: Mark, sheet: Sheet) -> bool:
    """A mark has an edge most of the way round, where a stain fades and a corridor goes on."""
    blot, beyond = mark.patch.mask, ~dilate(mark.patch.mask, RIM)
    steps = np.linalg.norm(sheet.colours[mark.patch.window] - mark.colour, axis=2)
    ring, alike = beyond & dilate(blot, 2 * RIM), Regions(steps < TINTED / 2)
    edged = np.count_nonzero(steps[ring] > VIVID) >= MOSTLY * ring.sum()
    edged &= alike.count(ring)[alike.count(blot) > 0].sum() < mark.thickness
    return bool(edged) and mark.tint > (PALE if mark.thickness > LARGE * sheet.side else VIVID)


def _twins(mark: Mark, sheet: Sheet) -> list[Mark]:
    """Find the blots of a mark's colour and size, itself included, whatever ground they lie on.

    If some of a pattern were missed, the rest might pass for the ends.
    """
    low, high = mark.colour - SAME_COLOUR, mark.colour + SAME_COLOUR
    alike = Regions(cv2.inRange(sheet.colours, low, high) > 0)
    ratios = np.array([alike.extents / mark.extent, np.sqrt(alike.sizes / len(mark.patch.cells))])
    patches = alike.patches((ratios.min(0) > 1 / TWINS) & (ratios.max(0) < TWINS), 2 * RIM)
    return [Mark(patch, mark.colour, mark.tint) for patch in patches]


def _is_bit(mark: Mark, line: Mark) -> bool:
    """What is no thicker than a line, and hardly more vivid, is a bit of it; a dot only if near."""
    width = mark.thickness if mark.is_dot else 2 * len(mark.patch.cells) / mark.sides
    is_thin = width < SAME_WIDTH * line.thickness < line.extent / STUBBY
    if not is_thin or mark.tint > SAME_TINT * line.tint:
        return False
    return not mark.is_dot or line.patch.distance(mark.patch.centre) < SLENDER / 2 * mark.extent


def _is_fringe(mark: Mark, other: Mark) -> bool:
    """A sliver beside a thick mark is a wall into which the mark's colour has run."""
    return mark.thickness <= 2 * RIM < other.thickness and mark.touches(other)


def _winds(mark: Mark) -> bool:
    """Say whether a mark is one line without branches, and no mere border."""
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


def _turn(one: Any, other: Any) -> Any:
    return np.abs((one - other + 180) % 360 - 180)
