"""The labels beside a maze: the numbers of its rows, and whatever is outside its outer wall."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mazeway.model import Mask
from mazeway.recognize.symbols import SPACE, Sheet, among, bounds, is_framed
from mazeway.recognize.text.body import Body

Box = tuple[slice, slice]

CODE_COUNT = 4
"""The codes 0 to 3 may be in order by chance. A longer run of counting numbers is labels."""

MAX_LABEL_DOTS = 3
"""A label may end in an ellipsis. More dots than that outside the wall are floor."""

MAX_LABELS = 8
"""If there are more single characters than this outside the wall, they are a ruler, not ends."""

_NUMBERED = re.compile(r"^ *+([0-9]{1,9}+):? ")


def are_counting(labels: Iterable[str]) -> bool:
    """Return whether labels count up from 0 or 1, or down to it.

    They may show only the last digit.
    """
    found = [label.strip(' "[,]:') for label in labels]
    runs = ([str(at) for at in range(first, first + len(found))] for first in (0, 1))
    ways = (way for run in runs for way in (run, run[::-1], [number[-1] for number in run]))
    return len({*found[:2]}) == 2 and found in ways


def without_row_numbers(body: Body) -> Body:
    """Remove the numbers to the left of a drawing's rows, and any unnumbered line above them."""
    if not _NUMBERED.match(body.lines[-1]):
        return body
    rows = body if _NUMBERED.match(body.lines[0]) else body.rows(range(1, len(body.lines)))
    labels = [found[1] if (found := _NUMBERED.match(line)) else "" for line in rows.lines]
    if len(labels) <= CODE_COUNT or not are_counting(labels):
        return body
    return replace(rows, lines=[_NUMBERED.sub("", s) for s in rows.lines]).without("row labels")


def crop(sheet: Sheet, box: Box) -> Sheet | None:
    """Cut off the labels outside `box`, and move each single letter into the gap that it faces.

    Return None if there is floor outside the wall, or a letter that faces no gap.
    """
    if sheet[box].shape == sheet.shape:
        return sheet
    outside = sheet != SPACE
    outside[box] = False
    if (sheet[outside] == ord(".")).sum() > MAX_LABEL_DOTS:
        return None
    inside = sheet[box].copy()
    word = np.zeros_like(outside)
    word[:, 1:] |= outside[:, :-1]
    word[:, :-1] |= outside[:, 1:]
    word[:, :-2] |= among(sheet[:, 2:], "=")  # as in a legend
    lone = np.argwhere(outside & ~word)
    if len(lone) > MAX_LABELS:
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
