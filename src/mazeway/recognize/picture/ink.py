"""Propose which pixels are wall. Each proposal is a mask called an ink.

For each shade of wall (dark, light or coloured) there are several inks, from the most pixels to the
fewest. A pixel's depth is its contrast with the local background, which a morphological closing
estimates under any lighting. A pixel is ink if it has half the depth of the lines nearby. That
keeps walls at their true width, but would break a thin or faint one. So the crest (the ridge) of
every line is ink too.
"""

from typing import cast

import cv2
import numpy as np

from mazeway.model import Mask
from mazeway.recognize.picture.masks import Bytes, Regions, dilate, hull, morph
from mazeway.recognize.picture.sheet import BOLDEST, MAX_PIXELS, SAMPLING, Sheet, noise_of, tint_of

# The minimum depth for each shade. Coloured walls need more, since any ink has some tint.
SHADES = {"dark": 16, "light": 16, "coloured": 48}
WIDEST = 1 / 12  # half the widest wall, as a fraction of the picture's side
NEARBY = 1 / 60  # the distance within which lines are compared, as such a fraction
THIN = 1 / 120  # half the width of a thin line, as such a fraction
TOP = 7 / 8  # a flat crest includes the pixels with this fraction of its peak depth
JOINT = 2 / 3  # a joint of two lines has at least this fraction of their depth
TINT_DEPTH = 3 / 4  # the depth that a tint adds. It makes yellow on white half as deep as black
# Depth is relative to the background, unless that is darker than this and so mostly noise.
DIMMEST = 24
NOISY, BLUR = 2, 0.8  # noise with a greater standard deviation is blurred by this many pixels
GRAIN = 4  # a crest rises this many standard deviations above the noise
RINGING = 20  # a crest is deeper than this, the ringing that compression leaves beside a line
BARE = 1 / 4  # at least this fraction of a picture is bare floor
ENCLOSED = 1 / 3  # the minimum fraction of all the floor that a board encloses

LEVELS = ((0.25, 0.12), (0.35, 0.25), (0.5, 0.45))
"""The minimum depth of an area and of a crest, as fractions of the boldest lines' depth. The first
pair is just above JPEG's ringing, and the last is above ruled paper and shadows."""


class Shade:
    """A picture, interpreted as having dark, light or coloured walls."""

    def __init__(self, sheet: Sheet, name: str) -> None:
        self.sheet, self.name = sheet, name
        rows, cols = (side // 4 for side in sheet.colours.shape[:2])
        middle = sheet.colours[rows : -rows or None : SAMPLING, cols : -cols or None : SAMPLING]
        greys = {"dark": middle[..., 0], "light": ~middle[..., 0]}.get(name, 0 * middle[..., 0])
        self.floor = np.median(middle[greys >= np.median(greys)], axis=0)
        self.grey = self.walls_dark(sheet.colours)
        if not sheet.is_crisp and noise_of(self.grey) > NOISY:
            self.grey = cast(Bytes, cv2.GaussianBlur(self.grey, (0, 0), BLUR))
        _, self.depth = self.background_and_depth(WIDEST * sheet.side / sheet.size_ratio)

    def walls_dark(self, colours: Bytes) -> Bytes:
        """Return greys in which the walls are dark. Colour adds depth to a wall of any shade."""
        grey = ~colours[..., 0] if self.name == "light" else colours[..., 0].copy()
        tint = np.zeros_like(grey) if self.sheet.is_grey else tint_of(colours, self.floor)
        if self.name == "coloured":
            return ~cast(Bytes, cv2.add(tint, tint))
        left = 255 - cv2.convertScaleAbs(tint, alpha=TINT_DEPTH)
        return cast(Bytes, cv2.multiply(grey, left, scale=1 / 255))

    def background_and_depth(self, reach: float) -> tuple[Bytes, Bytes]:
        """Return the background, without lines up to `2 * reach` wide, and the depth below it."""
        ground = morph(self.grey, cv2.MORPH_CLOSE, reach + 1)
        depth = cast(Bytes, cv2.divide(ground - self.grey, ground.clip(DIMMEST), scale=255))
        # The closing follows the peaks of the noise, so that even bare floor has some depth.
        bare = np.uint8(np.quantile(depth[::SAMPLING, ::SAMPLING], BARE))
        return ground, depth.clip(bare) - bare

    def inks(self) -> list[Mask]:
        """Return the proposed walls: lines at each of `LEVELS`, then solid blocks of any size."""
        boldest = float(np.quantile(self.depth[::SAMPLING], BOLDEST))
        if boldest < SHADES[self.name]:
            return []
        blocks = self.grey <= cv2.threshold(self.grey, 0, 255, cv2.THRESH_OTSU)[0]
        if self.grey.size > MAX_PIXELS:
            return [blocks]
        half = dilate(self.depth, NEARBY * self.sheet.side) // 2
        crests, grain = self._crests(), max(RINGING, GRAIN * noise_of(self.depth))
        clear = self.depth > dilate(self.depth, 1) // 2
        inks = []
        for area, crest in LEVELS:
            bold = self.depth > half.clip(int(area * boldest))
            thin = (crests > max(crest * boldest, grain)) & ~bold
            # The blur round the tip of a bold line has a crest too, which leads nowhere.
            inks.append(bold | thin & dilate(thin & clear, 2))
        blocks |= inks[1]
        # For grainy lines, as of chalk.
        inks.append(morph(inks[1], cv2.MORPH_CLOSE, THIN * self.sheet.side / 2 + 1))
        return [*inks, blocks if self.sheet.is_crisp else self._near_floor(blocks)]

    def highlights(self, walls: Mask, floor: Mask) -> Mask:
        """Return the floor pixels that are about as much lighter than usual as walls are darker."""
        if not floor.any():
            return floor
        wall, usual = (np.median(self.grey[mask][::SAMPLING]) for mask in (walls, floor))
        return np.asarray(floor & (self.grey > usual + JOINT * abs(usual - wall)))

    def _crests(self) -> Bytes:
        """Return the depth on the crests of lines: the deepest pixel of each cross-section."""
        reach = int(THIN * self.sheet.side) + 2
        line = np.ones(2 * reach + 1, np.uint8)
        # Where two lines meet, neither has a crest, but nothing near is much deeper.
        crests = morph(self.depth, cv2.MORPH_TOPHAT, reach)
        crests *= self.depth > cv2.convertScaleAbs(dilate(self.depth, 2), alpha=JOINT)
        for shape in (1, -1), (-1, 1):
            rise = morph(self.depth, cv2.MORPH_TOPHAT, line.reshape(shape))
            peak = morph(rise, cv2.MORPH_DILATE, line[:3].reshape(shape))
            crests = np.maximum(crests, rise * (rise >= cv2.convertScaleAbs(peak, alpha=TOP)))
        return crests

    def _near_floor(self, ink: Mask) -> Mask:
        """Keep only the ink near an enclosed floor, for a background that is as dark as walls."""
        rooms = Regions(~ink)
        clear = ((rooms.corners > 0) & (rooms.corners + rooms.shapes < ink.shape)).all(axis=1)
        enclosed = rooms.sizes * clear
        if enclosed.sum() <= ENCLOSED * rooms.sizes.sum():
            return ink
        board = hull(rooms.mask(enclosed > ENCLOSED * enclosed.max()))
        return ink & dilate(board, 2 * NEARBY * self.sheet.side)
