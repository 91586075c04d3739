"""Put the steps together, and decide whether the walls are the dark strokes or the light.

Nothing in a single pixel says which. Walls are mostly the thinner; where they are not, the right
choice is the one that gives a wall all round one floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mazeway.cells import Cell
from mazeway.errors import MazeError
from mazeway.formats.picture.body import find_body
from mazeway.formats.picture.box import box_outline, gaps_along
from mazeway.formats.picture.ink import FAINTEST, find_ink, is_two_tone, stop_pinholes
from mazeway.formats.picture.lifting import Doubts, lift_marks
from mazeway.formats.picture.marks import Mark, lie_on_light
from mazeway.formats.picture.masks import bounds, holds, hull
from mazeway.formats.picture.outline import Outline, trace_outline
from mazeway.formats.picture.sheet import NO_LINES, Sheet
from mazeway.formats.picture.survey import corridor_width
from mazeway.layout import Mask

CLEARLY_THINNER, SURELY_THINNER = 1.8, 6
"""Ratios of the two shades' widths, past which the thinner is tried first, or trusted."""


@dataclass(frozen=True)
class Scene:
    """One reading of a sheet. `doubts` are from `lift_marks`, and `alone` from `find_body`."""

    dark_walls: bool
    outline: Outline
    doubts: Doubts
    alone: bool = True


def find_scene(
    sheet: Sheet, marks: list[Mark], dark_walls: bool | None, hints: Sequence[Cell]
) -> Scene:
    """Return the likeliest reading. `hints` are the ends that the user gave."""
    ratio = sheet.light.width / sheet.dark.width
    clear = not 1 / CLEARLY_THINNER < ratio < CLEARLY_THINNER
    shades = [False, True] if clear and ratio < 1 else [True, False]
    if dark_walls is not None:
        shades = [dark_walls]
    sure = max(ratio, 1 / ratio) >= SURELY_THINNER or len(marks) >= 2

    if is_two_tone(sheet, marks):
        boxes = [_boxed(sheet, marks, shade) for shade in (shades[:1] if clear else shades)]
        if any(boxes):
            return _innermost(list(filter(None, boxes)), marks, sheet)
    first = _traced(sheet, marks, shades[0], hints)
    if first is None:
        raise MazeError(NO_LINES)
    if len(shades) == 1 or (clear and first.outline.sound and (sure or first.outline.gaps)):
        return first
    second = _traced(sheet, marks, shades[1], hints)
    if not second or not second.outline.sound or second.outline.whole < 0.8:
        return first
    if clear:
        # Thin corridors in a solid block, or else thin walls with no wall round them.
        paths = len(second.outline.gaps) == 2 or (
            not first.outline.sound and first.outline.whole < 0.5
        )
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

    def oddness(scene: Scene) -> tuple[bool, bool, int]:
        gaps = len(scene.outline.gaps)
        return gaps != 2, gaps > 2, scene.outline.area

    inner = min(scenes, key=oddness)
    if len(scenes) == 1:
        return inner
    box = bounds(inner.outline.walls)
    dark_walls = lie_on_light([mark for mark in marks if holds(box, mark.centre)], sheet)
    return next((scene for scene in scenes if scene.dark_walls == dark_walls), inner)


def _ink(
    sheet: Sheet, marks: list[Mark], dark_walls: bool, faintest: float = FAINTEST[0]
) -> tuple[Mask, Doubts]:
    ink = find_ink(sheet, dark_walls, marks, faintest)
    return ink, lift_marks(ink, marks, sheet, dark_walls)


def _boxed(sheet: Sheet, marks: list[Mark], dark_walls: bool) -> Scene | None:
    ink, doubts = _ink(sheet, marks, dark_walls)
    outline = box_outline(ink, sheet.walls_and_floor(dark_walls)[0].width) if ink.any() else None
    return Scene(dark_walls, outline, doubts) if outline else None


def _traced(
    sheet: Sheet, marks: list[Mark], dark_walls: bool, hints: Sequence[Cell]
) -> Scene | None:
    """Count faint lines as walls, unless they shred or litter the floor, as ruled paper does."""
    wall = sheet.walls_and_floor(dark_walls)[0].width
    ends = [*hints, *(mark.centre for mark in marks if not mark.trail)]
    first = None
    for faintest in FAINTEST[:1] if is_two_tone(sheet, marks) else FAINTEST:
        ink, doubts = _ink(sheet, marks, dark_walls, faintest)
        if not ink.any():
            break
        body = find_body(ink, wall, hints)
        if not sheet.crisp:
            frame = stop_pinholes(body.frame, body.corridor, wall)
            body = replace(body, walls=body.walls | frame, frame=frame)
        outline = trace_outline(body)
        if not outline.walled:
            outside = _around_open_maze(body.walls, ends)
            walls = ink if outside is None else body.walls
            outline = replace(outline, walls=walls, outside=outside, gaps=[])
        scene = Scene(dark_walls, outline, doubts, body.alone)
        littered = np.count_nonzero(body.walls) > 1.1 * np.count_nonzero(body.frame)
        if not (outline.shredded or littered):
            return scene
        first = first or scene
    return first


def _around_open_maze(walls: Mask, ends: list[Cell]) -> Mask | None:
    """With no outer wall, the maze ends where its walls do. A map of obstacles has no outside."""
    box, inside = bounds(walls), hull(walls)
    if inside[box].mean() > 0.8:
        inside[box] = True
    return ~inside if all(inside[end] for end in ends) else None
