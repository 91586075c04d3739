"""Where a route may go in a picture, and the places that may be its ends."""

import math
from dataclasses import dataclass, field

import numpy as np

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.doors import find_doors
from mazeway.recognize.picture.ends import HINT, MARK, ODDITY, REACH, Place, clear_ends, find_places
from mazeway.recognize.picture.hints import blots_of, centre_room, shut_gaps, weigh_blots
from mazeway.recognize.picture.marks import RIM, rims_of
from mazeway.recognize.picture.masks import Patch, Regions, around, dilate, flood
from mazeway.recognize.picture.outline import trace_outline
from mazeway.recognize.picture.scene import Scene

FINEST = 4  # corridors of no more pixels have no room for a letter, a bridge or a wider room


@dataclass(eq=False)
class Layout:
    """`blocked` is the walls and the `outside`. `narrows` are the doors that had to be opened."""

    shade: str
    blocked: Mask
    outside: Mask
    corridor: float
    gaps: list[Cell]
    places: list[Place]
    blots: list[Patch] = field(default_factory=list)
    openings: list[Cell] = field(default_factory=list)
    narrows: Mask | None = None

    def join(self, end: Cell) -> None:
        """Open the way to the floor from an end on a letter or a blot, or just outside a gap."""
        if self.outside[end]:
            return self._lead_in(end)
        if self.corridor > FINEST:
            self._clear_letter(end)
        for blot in self.blots:
            if blot.distance(end) <= RIM and (self.blocked[blot.centre] or self.blocked[end]):
                self._clear_blot(blot)

    def _lead_in(self, end: Cell) -> None:
        """Open the outside around the nearest gap as far as the end, but none nearer another."""
        ways_in = self.gaps + self.openings
        gap = min(ways_in, key=lambda gap: math.dist(gap, end), default=None)
        if gap is None or math.dist(gap, end) > REACH * max(self.corridor, FINEST):
            return
        window = around(gap, reach := math.dist(gap, end) + RIM)
        cells = Patch(window, self.outside[window]).cells
        distance = np.hypot(*(cells - gap).T)
        mine = distance <= reach
        for other in set(self.gaps) - {gap}:
            mine &= np.hypot(*(cells - other).T) > distance + RIM
        self.blocked[tuple(np.vstack([cells[mine], [end]]).T)] = False

    def _clear_letter(self, end: Cell) -> None:
        """Open what stands free of the walls there, with its holes, if it fits in a room."""
        window = around(end, 2 * self.corridor)
        rooms = Regions(~self.blocked[window])
        things = Regions(~rooms.mask(rooms.extents > self.corridor), diagonals=True)
        number = things.labels[end[0] - window[0].start, end[1] - window[1].start]
        low, high = things.corners[number], things.corners[number] + things.shapes[number]
        is_free = low.all() and (high < rooms.labels.shape).all()
        if is_free and things.extents[number] <= self.corridor:
            self.blocked[window] &= things.labels != number

    def _clear_blot(self, blot: Patch) -> None:
        """Open a blot to the floor of its own room, and not through a wall that it touches.

        Beyond such a wall the floor only grazes the blot. So each piece of floor is opened only
        about its widest contact, and only if that is at least half the widest of all.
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


def lay_out(scene: Scene, given: list[Cell]) -> Layout:
    """Trace a scene at full size, find its places, and join its ends to the floor."""
    body, corridor, marks = scene.body, scene.body.corridor, scene.marks
    rims = rims_of(marks, body.walls, body.wall)
    frame = body.frame & ~rims
    outline = trace_outline(frame, body.core & frame, corridor, body.scattered)
    walls = _with_gaps_cleared(body.walls & ~rims & ~outline.outside, frame, outline.gaps, corridor)
    gaps = [*map(Place, outline.gaps)]
    blots, has_room = [], outline.walled and corridor > FINEST
    if has_room:
        blots = blots_of(walls | scene.shade.highlights(body.frame, outline.main), body, outline)
    hints = weigh_blots(blots, body, scene.signs["one_pen"])
    hints += [Place(cell, "an opening", HINT if gaps else ODDITY) for cell in outline.openings]
    places = find_places(gaps, hints, marks, outline.floor, corridor)
    known = max(len(gaps), len(given), sum(place.weight == MARK for place in places))
    if has_room and known < 2:
        gaps += shut_gaps(body, outline)
        hints += centre_room(body, outline) if len(gaps) == 1 else []
        places = find_places(gaps, hints, marks, outline.floor, corridor)

    blocked, outside = walls | ~outline.floor, ~walls & ~outline.floor
    layout = Layout(scene.shade.name, blocked, outside, corridor, outline.gaps, places)
    layout.blots, layout.openings = blots, outline.openings
    cells = given + [place.cell for place in clear_ends(places) if len(given) < 2]
    for cell in cells:
        layout.join(cell)
    if outline.walled or not scene.shade.sheet.crisp:
        lines = blocked & walls & ~body.letters
        breaks, layout.narrows = find_doors(lines, ~blocked, corridor, cells)
        blocked |= breaks
    return layout


def _with_gaps_cleared(walls: Mask, frame: Mask, gaps: list[Cell], corridor: float) -> Mask:
    """Remove the letters and arrowheads in gaps. What is further in may be a loose bit of wall."""
    mouths = np.zeros_like(walls)
    for gap in gaps:
        window = around(gap, corridor)
        mouths[around(gap, corridor / 2)] = True
        loose = Regions(walls[window] & ~frame[window], diagonals=True)
        walls[window] = frame[window] | loose.mask(loose.count(mouths[window]) == 0)
    return walls
