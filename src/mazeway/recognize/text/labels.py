"""The labels outside a maze's outer wall."""

import numpy as np

from mazeway.model import Mask
from mazeway.recognize.symbols import SPACE, Sheet, bounds, is_framed

Box = tuple[slice, slice]

ELLIPSIS = 3
"""More dots than this outside a wall are floor, and no part of a label."""

MOST_LABELS = 8
"""More lone characters than this outside a wall number its rows and columns."""


def crop(sheet: Sheet, box: Box) -> Sheet | None:
    """Cut off the labels around an outer wall, and move each lone mark into the gap it faces.

    Return None where there is floor outside the wall, or a letter that faces no gap.
    """
    if sheet[box].shape == sheet.shape:
        return sheet
    outside = sheet != SPACE
    outside[box] = False
    if (sheet[outside] == ord(".")).sum() > ELLIPSIS:
        return None
    inside = sheet[box].copy()
    word = np.zeros_like(outside)
    word[:, 1:] |= outside[:, :-1]
    word[:, :-1] |= outside[:, 1:]
    lone = np.argwhere(outside & ~word)
    if len(lone) > MOST_LABELS:
        return inside
    for row, col in lone.tolist():
        mark = chr(sheet[row, col])
        at = np.subtract((row, col), (box[0].start, box[1].start))
        nearest = np.clip(at, 0, np.subtract(inside.shape, 1))
        faced = chr(inside[tuple(nearest)]) if (at == nearest).any() else ""
        if mark.isalpha() and faced != " " and not faced.isalpha():
            return None
        if mark.isalpha() and faced == " " and mark not in "vV":  # a v is an arrow
            inside[tuple(nearest)] = ord(mark)
    return inside


def crop_to_frame(sheet: Sheet, walls: Mask) -> Sheet:
    """Return the part of a drawing within its outer wall, if it has one; otherwise all of it."""
    if walls.any() and walls[box := bounds(walls)].shape != walls.shape and is_framed(walls[box]):
        inside = crop(sheet, box)
        if inside is not None and not walls[box].all():
            return inside
    return sheet
