"""Make a layout, at the picture's size, of what the network sees."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeway.model import Mask
from mazeway.recognize.picture.colours import (
    VIVID,
    Areas,
    shades_of,
    tint,
    usual_colour,
    where,
    with_dark_walls,
)
from mazeway.recognize.picture.floor import Floor
from mazeway.recognize.picture.layout import Layout
from mazeway.recognize.picture.looks import BEST_PITCH, SURVEY_SIDES, Sight, look, scaled, see
from mazeway.recognize.picture.masks import around, grown, resized
from mazeway.recognize.picture.signs import find_places
from mazeway.recognize.symbols import bounds

LEAST_CLARITY = 0.3  # below this, what the network sees is a texture or a guess
RIDGE = 200  # of 255: a pixel with less floor than this, and than its neighbours, is a thin wall
PURE = 0.9  # a colour is wall or floor if the network says so of this share of it


def read_learned(image: Image.Image, areas: Areas, shade: str | None) -> Layout | None:
    """Return None if the network sees no maze. With `areas`, the picture's colours are flat."""
    picture = image if image.mode in ("L", "RGB") else image.convert("RGB")
    layout = _layout(picture, see(picture), shade)
    if shade and layout is None:
        sight = see(with_dark_walls(picture, shade))
        layout = _layout(picture, sight, shade) or _layout(picture, _swapped(sight), shade)
    if layout and areas:
        _snap_to_colours(layout, picture, areas)
    return layout


def has_bridges(image: Image.Image, layout: Layout) -> bool:
    """Take one look at the middle of a maze that was read exactly."""
    rows, cols = bounds(~layout.blocked)
    zoom = BEST_PITCH / (1.5 * layout.corridor)
    middle = (rows.start + rows.stop) // 2, (cols.start + cols.stop) // 2
    rows, cols = around(middle, SURVEY_SIDES[0] / 2 / zoom)
    part = image.crop((cols.start, rows.start, *np.minimum((cols.stop, rows.stop), image.size)))
    return look(part.convert("RGB"), (0, 0, *part.size), zoom).has_bridges


def _swapped(sight: Sight | None) -> Sight | None:
    """Take the floor for the walls, and the walls for the floor."""
    if sight is None:
        return None
    return replace(sight, wall=sight.inside * (1 - sight.wall), inside=sight.wall)


def _layout(picture: Image.Image, sight: Sight | None, shade: str | None) -> Layout | None:
    """Return None if the sight has no walls or no floor, or its walls are not of this shade."""
    if sight is None or sight.clarity < LEAST_CLARITY:
        return None
    colours = np.asarray(scaled(picture, sight.box, sight.floor.shape))
    floor = Floor(sight, colours)
    if not (floor.is_open.any() and floor.is_wall.any()):
        return None
    shades = shades_of(usual_colour(colours, floor.is_wall), usual_colour(colours, floor.is_open))
    if shade not in (None, *shades):
        return None
    left, top, right, bottom = sight.box
    blocked, outside = (np.ones(picture.size[::-1], bool) for _ in range(2))
    window = np.s_[top:bottom, left:right]
    shape = blocked[window].shape
    blocked[window] = _thin_walls_kept(resized(floor.is_open * np.uint8(255), shape), sight)
    outside[window] = blocked[window] & (resized(floor.is_wall * np.uint8(255), shape) < 64)
    outside[window] &= resized(floor.is_outside * np.uint8(255), shape) > 0
    corridor, places = floor.corridor / sight.zoom.mean(), find_places(floor)
    return Layout(
        shade or shades[0], blocked, outside, corridor, places, False, sight.has_bridges, floor
    )


def _thin_walls_kept(share: NDArray[np.uint8], sight: Sight) -> Mask:
    """Decide each pixel by its share of floor. A wall that is thinner than a pixel stays whole."""
    blocked = share < 128
    if sight.zoom.max() > 1:
        for result, lines in (blocked, share), (blocked.T, share.T):
            before, here, after = lines[:-2], lines[1:-1], lines[2:]
            is_valley = (here <= before) & (here < after) & (here < RIDGE)
            result[1:-1] |= is_valley & (np.maximum(before, after) >= RIDGE)
    return blocked


def _snap_to_colours(layout: Layout, picture: Image.Image, areas: Areas) -> None:
    """Make the walls exact, by letting the network vote on each flat colour.

    A colour that is nearly always wall is wall everywhere, except at a mark, which may have a rim
    or be a letter. If the vote is split, as for a colour that draws numbers too, the colour decides
    only the edges of the walls, and the layout is not exact.
    """
    assert layout.floor
    blur = math.ceil(1.5 / layout.floor.sight.zoom.min())
    walls, floor = layout.blocked & ~layout.outside, ~layout.blocked
    near_wall, near_floor = grown(walls, blur), grown(floor, blur)
    at_mark = np.zeros_like(walls)
    for mark in [place for place in layout.places if place.kind == "mark"]:
        at_mark[around(mark.cell, layout.corridor)] = True
    exact, layout.is_exact = walls.copy(), True
    for colour in areas:
        pixels = where(picture, colour) & (near_floor | walls)
        is_mark = tint(colour) > VIVID and not (pixels & ~at_mark).any()
        is_wall = not is_mark and (pixels & walls).sum() > (pixels & floor).sum() / 2
        agreed = pixels & (near_wall if is_wall else near_floor)
        is_pure = is_mark or bool(agreed.sum() >= PURE * pixels.sum())
        exact[agreed] = is_wall
        if is_pure:
            exact[pixels & ~at_mark if is_wall else pixels] = is_wall
        layout.is_exact &= is_pure
    layout.outside = ~exact & (layout.outside | (walls & grown(layout.outside, blur)))
    layout.blocked = exact | layout.outside
