"""Tell walls from floor, in any light, without leaks through thin or faint lines.

A pixel is ink where it is half as far from the paper around it as the walls nearby are. That keeps
walls at their true width, but would break a thin or faint line, so the crest of every line that
stands clear of the noise is ink too. Last, pinholes far narrower than a corridor are stopped.
"""

import numpy as np
from PIL import Image, ImageFilter

from mazeway.formats.picture.masks import (
    ACROSS,
    DIRECTIONS,
    DOWN,
    Bytes,
    close,
    regions,
    shrink,
    spread,
)
from mazeway.formats.picture.sheet import Sheet
from mazeway.formats.picture.survey import noise_of
from mazeway.layout import Mask

FAINTEST = 0.17
"""The faintest wall, as a share of the usual one. JPEG's ringing and ruled paper stay below it."""


def find_ink(sheet: Sheet, dark_walls: bool, marked: int) -> Mask:
    """Return the pixels of the walls' shade. `marked` pixels in all belong to coloured marks."""
    dark, light = sheet.dark.level(sheet.grey), sheet.light.level(sheet.grey)
    slack = 0.08 * (light - dark)
    between = sheet.shades[int(dark + slack) + 1 : int(light - slack)].sum()
    if sheet.crisp and between <= marked:
        middle = int(dark + light) // 2
        return sheet.grey <= middle if dark_walls else sheet.grey > middle

    walls, floor = sheet.walls_and_floor(dark_walls)
    grey = sheet.grey if dark_walls else ~sheet.grey
    if noise_of(grey) > 0.02 * (light - dark) and floor.width > 4:
        grey = np.asarray(Image.fromarray(grey).filter(ImageFilter.GaussianBlur(0.6)))
    reach = int(1.5 * walls.width + floor.width / 2) + 2
    paper = close(grey, reach)
    depth = ((paper - grey) * np.uint16(255) // np.maximum(paper, 32)).astype(np.uint8)
    usual = walls.level(depth)
    bare, grain = _bare_paper(depth, usual, reach)
    nearby = spread(depth, 2 * reach).clip(int(0.6 * usual), int(usual))
    ink = depth > nearby // 2 + np.uint8(bare / 2)
    faintest = max(FAINTEST * (usual - bare), 4.5 * grain)
    ink |= _crests(depth, int(walls.width) + 2, faintest) & (depth > bare + faintest)
    ink |= _solids(ink, paper, walls.level(grey), floor.level(paper))
    return ink


def stop_pinholes(ink: Mask, corridor: float, wall: float) -> Mask:
    """Bridge the breaks in lines that are far too narrow to be doors."""
    reach = int(min(corridor / 10, wall + 1))
    stopped = ink.copy()
    for direction in DIRECTIONS:
        stopped |= close(ink, reach if 0 in direction else reach * 2 // 3, direction)
    return stopped


def _bare_paper(depth: Bytes, usual: float, reach: int) -> tuple[float, float]:
    """Return the middle and the deviation of the depths between the walls."""
    ink = depth > usual / 2
    floor = depth[spread(ink, reach) & ~spread(ink, 1)]
    if not floor.size:
        return 0, 0
    low, middle = np.quantile(floor[:: 1 + floor.size // 50_000], [0.16, 0.5])
    return middle, middle - low


def _crests(depth: Bytes, reach: int, faintest: float) -> Mask:
    """Every row or column that crosses a line has a deepest pixel, and these touch one another."""
    crests = np.zeros(depth.shape, bool)
    for direction in DOWN, ACROSS:
        base = spread(shrink(depth, reach, direction), reach, direction)
        rise = depth - base
        crests |= (rise > faintest) & (rise >= spread(rise, 1, direction))
    return crests


def _solids(ink: Mask, paper: Bytes, wall: float, floor: float) -> Mask:
    """Wide dark areas pass for paper in shadow. Those with no lines on them are solid wall."""
    dim = paper < wall + 0.35 * (floor - wall)
    if not dim.any():
        return dim
    labels, sizes = regions(dim)
    solid = np.bincount(labels[ink], minlength=len(sizes)) < 0.02 * sizes
    return spread(solid[labels], 1)
