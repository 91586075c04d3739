"""Put the steps together, and decide whether the walls are the dark strokes or the light.

Nothing in a single pixel says which. Walls are mostly the thinner; where they are not, the right
choice is the one that gives a wall all round one floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mazeway.cells import Cell
from mazeway.formats.picture.body import find_body
from mazeway.formats.picture.box import box_outline, gaps_along
from mazeway.formats.picture.ink import find_ink, stop_pinholes
from mazeway.formats.picture.marks import Mark, lie_on_light, lift_marks
from mazeway.formats.picture.masks import bounds, holds, hull
from mazeway.formats.picture.outline import Outline, trace_outline
from mazeway.formats.picture.sheet import Sheet
from mazeway.formats.picture.survey import corridor_width
from mazeway.layout import Mask

CLEARLY_THINNER = 1.8


@dataclass(frozen=True)
class Scene:
    """One reading of a sheet. `doubts` are from `lift_marks`, and `share` from `find_body`."""

    dark_walls: bool
    outline: Outline
    doubts: list[NDArray[np.intp]]
    share: float = 1


def find_scene(
    sheet: Sheet, marks: list[Mark], dark_walls: bool | None, hints: Sequence[Cell]
) -> Scene | None:
    """Return the likeliest reading, or None if there is no ink. `hints` are the ends given."""
    ratio = sheet.light.width / sheet.dark.width
    clear = not 1 / CLEARLY_THINNER < ratio < CLEARLY_THINNER
    shades = [False, True] if clear and ratio < 1 else [True, False]
    if dark_walls is not None:
        shades = [dark_walls]

    if sheet.crisp:
        boxes = [_boxed(sheet, marks, shade) for shade in (shades[:1] if clear else shades)]
        if any(boxes):
            return _innermost(list(filter(None, boxes)), marks, sheet)
    first = _traced(sheet, marks, shades[0], hints)
    if len(shades) == 1 or (first and clear and first.outline.sound):
        return first
    second = _traced(sheet, marks, shades[1], hints)
    if not first or not second:
        return first or second
    if not second.outline.sound or second.outline.whole < 0.8:
        return first
    if clear:
        # Thin corridors in a solid block, or else thin walls with no wall round them.
        paths = len(second.outline.gaps) == 2 or first.outline.whole < 0.5
        return second if paths else first
    return _innermost([first, second], marks, sheet) if first.outline.sound else second


def plan_scene(sheet: Sheet, marks: list[Mark]) -> Scene:
    """Read a grid that mazeway drew itself, where nothing has to be guessed."""
    ink = sheet.grey < 90
    for mark in marks:
        ink[mark.window] &= ~mark.blot
    gaps = gaps_along(ink, (slice(0, ink.shape[0]), slice(0, ink.shape[1])))
    corridor = corridor_width(ink) if ink.any() else 1
    return Scene(True, Outline(ink, None, gaps, corridor, ink.size), [])


def _innermost(scenes: list[Scene], marks: list[Mark], sheet: Sheet) -> Scene:
    """A margin, read as wall, is a closed wall too: the true one is within it, and bears no mark."""
    inner = min(scenes, key=lambda scene: (len(scene.outline.gaps) > 2, scene.outline.area))
    if len(scenes) == 1:
        return inner
    box = bounds(inner.outline.walls)
    dark_walls = lie_on_light([mark for mark in marks if holds(box, mark.centre)], sheet)
    return next((scene for scene in scenes if scene.dark_walls == dark_walls), inner)


def _ink(sheet: Sheet, marks: list[Mark], dark_walls: bool) -> tuple[Mask, list[NDArray[np.intp]]]:
    ink = find_ink(sheet, dark_walls, sum(int(mark.blot.sum()) for mark in marks))
    return ink, lift_marks(ink, marks, sheet, dark_walls)


def _boxed(sheet: Sheet, marks: list[Mark], dark_walls: bool) -> Scene | None:
    ink, doubts = _ink(sheet, marks, dark_walls)
    outline = box_outline(ink, sheet.walls_and_floor(dark_walls)[0].width) if ink.any() else None
    return outline and Scene(dark_walls, outline, doubts)


def _traced(
    sheet: Sheet, marks: list[Mark], dark_walls: bool, hints: Sequence[Cell]
) -> Scene | None:
    ink, doubts = _ink(sheet, marks, dark_walls)
    if not ink.any():
        return None
    wall = sheet.walls_and_floor(dark_walls)[0].width
    body = find_body(ink, wall, hints)
    if not sheet.crisp:
        frame = stop_pinholes(body.frame, body.corridor, wall)
        body = replace(body, walls=body.walls | frame, frame=frame)
    outline = trace_outline(body)
    if outline.unwalled >= 0.3:
        ends = [*hints, *(mark.centre for mark in marks)]
        outside = _around_open_maze(body.walls, ends)
        walls = ink if outside is None else body.walls
        outline = replace(outline, walls=walls, outside=outside, gaps=[])
    return Scene(dark_walls, outline, doubts, body.share)


def _around_open_maze(walls: Mask, ends: list[Cell]) -> Mask | None:
    """With no outer wall, the maze ends where its walls do. A map of obstacles has no outside."""
    box, inside = bounds(walls), hull(walls)
    if inside[box].mean() > 0.8:
        inside[box] = True
    return ~inside if all(inside[end] for end in ends) else None
