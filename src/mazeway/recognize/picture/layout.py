"""Build a layout: where a route may go in a picture, and the candidates for its ends."""

import math
from dataclasses import dataclass, field

import numpy as np

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.doors import find_doors
from mazeway.recognize.picture.ends import (
    DECOY,
    HINT,
    MARK,
    REACH,
    Place,
    find_places,
    obvious_ends,
)
from mazeway.recognize.picture.hints import blots_of, centre_room, closed_gaps, weigh_blots
from mazeway.recognize.picture.marks import RIM, rims_of
from mazeway.recognize.picture.masks import Patch, Regions, around, dilate, flood
from mazeway.recognize.picture.outline import trace_outline
from mazeway.recognize.picture.scene import Scene

NARROW_CORRIDOR = 4  # in pixels: too narrow to hold a letter, a bridge or a wider room


@dataclass(eq=False)
class Layout:
    """`blocked` is the walls plus the `outside`. `narrow_doors` are those that had to stay open."""

    shade: str
    blocked: Mask
    outside: Mask
    corridor: float
    gaps: list[Cell]
    places: list[Place]
    blots: list[Patch] = field(default_factory=list)
    openings: list[Cell] = field(default_factory=list)
    narrow_doors: Mask | None = None

    def join(self, end: Cell) -> None:
        """Connect an end to the floor, if it is on a letter or a blot, or just outside a gap."""
        if self.outside[end]:
            return self._lead_in(end)
        if self.corridor > NARROW_CORRIDOR:
            self._clear_letter(end)
        for blot in self.blots:
            if blot.distance(end) <= RIM and (self.blocked[blot.centre] or self.blocked[end]):
                self._clear_blot(blot)

    def _lead_in(self, end: Cell) -> None:
        """Open the outside between an end and its nearest gap, but not near other gaps."""
        ways_in = self.gaps + self.openings
        gap = min(ways_in, key=lambda gap: math.dist(gap, end), default=None)
        if gap is None or math.dist(gap, end) > REACH * max(self.corridor, NARROW_CORRIDOR):
            return
        window = around(gap, reach := math.dist(gap, end) + RIM)
        cells = Patch(window, self.outside[window]).cells
        distance = np.hypot(*(cells - gap).T)
        mine = distance <= reach
        for other in set(self.gaps) - {gap}:
            mine &= np.hypot(*(cells - other).T) > distance + RIM
        self.blocked[tuple(np.vstack([cells[mine], [end]]).T)] = False

    def _clear_letter(self, end: Cell) -> None:
        """Remove a free-standing shape at an end, with its holes, if it fits in a room."""
        window = around(end, 2 * self.corridor)
        rooms = Regions(~self.blocked[window])
        things = Regions(~rooms.mask(rooms.extents > self.corridor), diagonals=True)
        number = things.labels[end[0] - window[0].start, end[1] - window[1].start]
        low, high = things.corners[number], things.corners[number] + things.shapes[number]
        is_free = low.all() and (high < rooms.labels.shape).all()
        if is_free and things.extents[number] <= self.corridor:
            self.blocked[window] &= things.labels != number

    def _clear_blot(self, blot: Patch) -> None:
        """Open a blot to the floor of its own room, but not through a wall that it touches.

        The floor beyond such a wall has only a small contact with the blot. So each piece of floor
        is opened only at its widest contact, and only if that is at least half as wide as the
        widest of all.
        """
        rooms = Regions(~self.blocked).labels[blot.window]
        here, near = self.blocked[blot.window], dilate(blot.mask, RIM)
        contacts = Regions(near & ~blot.mask & ~here, diagonals=True)
        wide = contacts.patches(contacts.sizes > contacts.sizes.max() / 2)
        opened = np.zeros_like(here)
        for contact in {rooms[each.centre]: each for each in reversed(wide)}.values():
            opened |= flood(~here, contact.centre) & near & ~blot.mask
        others = ~here & ~blot.mask & ~dilate(opened, RIM + 1)
        here &= ~(blot.mask | near & dilate(opened, RIM)) | dilate(others, 1)


def build_layout(scene: Scene, given: list[Cell]) -> Layout:
    """Trace a scene's outline at full size, find its ends, and connect them to the floor."""
    body, corridor, marks = scene.body, scene.body.corridor, scene.marks
    rims = rims_of(marks, body.walls, body.wall)
    frame = body.frame & ~rims
    outline = trace_outline(frame, body.core & frame, corridor, body.is_scattered)
    walls = _with_gaps_cleared(body.walls & ~rims & ~outline.outside, frame, outline.gaps, corridor)
    gaps = [*map(Place, outline.gaps)]
    blots, has_room = [], outline.walled and corridor > NARROW_CORRIDOR
    if has_room:
        blots = blots_of(walls | scene.shade.highlights(body.frame, outline.main), body, outline)
    hints = weigh_blots(blots, body, scene.scores["even_width"])
    hints += [Place(cell, "an opening", HINT if gaps else DECOY) for cell in outline.openings]
    places = find_places(gaps, hints, marks, outline.floor, corridor)
    known = max(len(gaps), len(given), sum(place.weight == MARK for place in places))
    if has_room and known < 2:
        gaps += closed_gaps(body, outline)
        hints += centre_room(body, outline) if len(gaps) == 1 else []
        places = find_places(gaps, hints, marks, outline.floor, corridor)

    blocked, outside = walls | ~outline.floor, ~walls & ~outline.floor
    layout = Layout(scene.shade.name, blocked, outside, corridor, outline.gaps, places)
    layout.blots, layout.openings = blots, outline.openings
    cells = given + [place.cell for place in obvious_ends(places) if len(given) < 2]
    for cell in cells:
        layout.join(cell)
    if outline.walled or not scene.shade.sheet.is_crisp:
        lines = blocked & walls & ~body.letters
        breaks, layout.narrow_doors = find_doors(lines, ~blocked, corridor, cells)
        blocked |= breaks
    return layout


def _with_gaps_cleared(walls: Mask, frame: Mask, gaps: list[Cell], corridor: float) -> Mask:
    """Remove letters and arrowheads from gaps. Pieces further in are kept, as they may be wall."""
    mouths = np.zeros_like(walls)
    for gap in gaps:
        window = around(gap, corridor)
        mouths[around(gap, corridor / 2)] = True
        loose = Regions(walls[window] & ~frame[window], diagonals=True)
        walls[window] = frame[window] | loose.mask(loose.count(mouths[window]) == 0)
    return walls
