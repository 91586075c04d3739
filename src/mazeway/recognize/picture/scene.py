"""Score every proposed body of every ink by the same signs of a maze."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mazeway.model import Cell
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.body import ALIKE, Body, Pieces
from mazeway.recognize.picture.ends import REACH
from mazeway.recognize.picture.ink import Shade
from mazeway.recognize.picture.marks import RIM, Mark, apart_from_walls, lift
from mazeway.recognize.picture.masks import Regions, around, distance_to, rim_of, share, shrink
from mazeway.recognize.picture.outline import DISC, SLIP, Outline, trace_outline

SIGNS: dict[str, dict[float, float]] = {
    "thin": {0.3: 1, 0.5: 0.9, 0.7: 0.6, 0.95: 0.1},  # the walls' share of the maze
    "large": {0: 0.1, 0.01: 0.6, 0.06: 1},  # the maze's share of the picture
    "complete": {0: 0.2, 0.1: 0.5, 0.3: 0.75, 0.6: 0.92, 1: 1},  # edges traced, against the most
    "sharp": {0: 0.4, 0.3: 0.75, 0.7: 0.94, 0.95: 1},  # the walls' sides that are edges
    "tidy": {0.7: 0.92, 0.98: 1},  # the ink's sides that are not those of specks
    "one_pen": {0.4: 0.75, 0.95: 1},  # the walls that are at most twice as thick as is usual
    "roomy": {0: 0.1, 3: 0.5, 7: 0.95, 30: 1},  # the floor's area, in square corridors
    "even": {0.3: 0.5, 0.9: 1},  # the floor that is within a corridor of a wall
    "bare": {0.3: 0.5, 0.7: 0.88, 1: 1},  # the edges inside that do not lie across the floor
    "walled": {0: 0.65, 0.7: 0.7, 0.88: 0.97, 1: 1},  # the outline that is wall
    "convex": {0.5: 0.87, 0.9: 1},  # the convex hull that is wall
    "anchored": {0.4: 0.83, 0.9: 1},  # the walls joined to the outer one, as none is to a frame
    "connected": {0: 0.2, 0.25: 0.75, 0.5: 0.87, 0.9: 1},  # the floor in its largest piece
    "ends": {-1: 0.7, 0: 0.8, 1: 0.87, 2: 0.95, 3: 1},  # 2 for gaps, 3 for marks, -1 to miss one
}
"""Each sign's worth at some values of its measure, most of which are shares; and in proportion
between those. They were set on real pictures, and `benchmarks.pictures` measures the result."""

USUAL = {"dark": 1, "light": 0.92, "coloured": 0.88}  # the worth of each shade of wall
SPARER = 0.98  # of an ink against the next fuller: a short wall that is lost shows in no other sign
RUNNING = 0.8  # a scene with less than this share of the best merit is out of the running
MOST_TRACED = 14  # bodies of one shade whose outlines are traced, which is the slow step
MOST_ALIKE = 5  # and of those, of one size: a frame round the page must leave the maze its turn
ONE_SIZE = 1 / 2  # which is to say that their areas are within this share
MOST_WORK = 8e6  # pixels traced in all, which takes about half a second
MEASURING = 1 / 4  # the work of measuring a body at full size, against that of tracing it
HOLDS = 1 / 2  # a fuller ink has this share of a sparer one's lines, where a negative has none
PLAINLY = 0.96  # a sign of this worth leaves no doubt
ROUGH_CORRIDOR = 8  # they are traced on a copy in which a corridor has about this many pixels


@dataclass(frozen=True, eq=False)
class Scene:
    """One body of one ink, the marks that were lifted from the ink, and its signs' worths."""

    shade: Shade
    body: Body
    marks: list[Mark]
    signs: dict[str, float]

    @property
    def merit(self) -> float:
        """The product of the signs, so that to lack any one of them is fatal."""
        return math.prod(self.signs.values())

    def rate(self, **measures: float) -> None:
        """Add some signs."""
        for name, value in measures.items():
            self.signs[name] = float(np.interp(value, [*SIGNS[name]], [*SIGNS[name].values()]))


def find_scenes(shades: list[Shade], marks: list[Mark], given: list[Cell]) -> list[Scene]:
    """Return the scenes that are in the running, the best first. Only such are traced."""
    proposed = [scene for shade in shades for scene in _proposed(shade, marks)]
    most = dict.fromkeys(shades, 1.0)
    for scene in proposed:
        most[scene.shade] = max(most[scene.shade], scene.body.traced)
    for scene in proposed:
        # The most within its shade counts too, as another shade may trace mere texture.
        scene.rate(complete=scene.body.traced / math.sqrt(most[scene.shade] * max(most.values())))
    traced, best, work = list[Scene](), 0.0, 0.0
    for scene in sorted(proposed, key=lambda scene: (scene.body.scattered, -scene.merit)):
        plain = [mark.patch.centre for mark in scene.marks if mark.is_plain]
        ends = given if len(given) == 2 else plain
        if scene.body.scattered:
            is_due = len(ends) == 2 and scene.merit * SIGNS["walled"][0] > best
            is_due &= not any(map(_is_plainly_a_maze, traced))
        else:
            is_due = scene.merit > RUNNING * best and work < MOST_WORK and _is_new(scene, traced)
        if is_due:
            work += _trace(scene, ends, len(given) == 2)
            traced.append(scene)
            best = max(best, scene.merit)
    scenes = [scene for scene in traced if given or not any(_closes(of, scene) for of in traced)]
    scenes.sort(key=lambda scene: -scene.merit)
    return [scene for scene in scenes if scene.merit > RUNNING * scenes[0].merit]


def _proposed(shade: Shade, marks: list[Mark]) -> Iterator[Scene]:
    if not (inks := shade.inks()):
        return
    last, marks = None, apart_from_walls(marks, shade.sheet, inks[len(inks) // 2])
    for rank, ink in enumerate(inks):
        for mark in marks:
            if not (mark.is_trail and shade.name == "coloured"):
                lift(ink, mark, shade.sheet, shade.depth)
        if ink.any() and (last is None or not np.array_equal(ink, last)):
            last = ink
            for body in Pieces(ink, shade.sheet.edges).bodies():
                scene = Scene(shade, body, marks, {"usual": USUAL[shade.name] * SPARER**rank})
                thin = body.pieces.sizes[body.chosen].sum() / body.area
                scene.rate(thin=thin, large=body.area / ink.size, sharp=body.traced / body.sides)
                scene.rate(tidy=body.sides / body.pieces.sides[body.chosen].sum())
                yield scene


def _is_new(scene: Scene, traced: list[Scene]) -> bool:
    """Say whether a scene may show what those of its shade that were traced have not."""
    kin = [each for each in traced if each.shade is scene.shade]
    alike = [each for each in kin if each.body.covers(scene.body, ONE_SIZE)]
    has_turn = len(kin) < MOST_TRACED and len(alike) < MOST_ALIKE
    return has_turn and not any(_stands_for(each, scene) for each in alike)


def _stands_for(traced: Scene, other: Scene) -> bool:
    """A sparer ink of the same lines can do better only if the fuller has cut the floor up."""
    alike = math.isclose(traced.body.traced, other.body.traced, rel_tol=ALIKE)
    is_no_better = traced.body.pieces is other.body.pieces or traced.signs["connected"] == 1
    return alike and is_no_better and traced.body.covers(other.body)


def _is_plainly_a_maze(scene: Scene) -> bool:
    """Such is never taken for obstacles in the open, about which a route could go."""
    return min(scene.signs[name] for name in ("complete", "roomy", "walled", "connected")) > PLAINLY


def _closes(fuller: Scene, other: Scene) -> bool:
    """Gaps may be faint walls that were lost, if a fuller ink without any is otherwise better."""
    is_closed = fuller.signs["ends"] == SIGNS["ends"][0] and fuller.signs.get("anchored") == 1
    is_better = fuller.merit / fuller.signs["ends"] > other.merit / other.signs["ends"]
    if not (is_closed and is_better and other.signs["ends"] <= SIGNS["ends"][2]):
        return False
    ink, lines = fuller.body.pieces.ink, other.body
    is_more = ink is not lines.pieces.ink and fuller.body.traced > lines.traced
    return is_more and share(ink, lines.frame) > HOLDS


def _trace(scene: Scene, ends: list[Cell], given: bool) -> float:
    """Add the signs that need its outline. Return the work that this took, in pixels."""
    body, step = scene.body, max(1, int(scene.body.corridor / ROUGH_CORRIDOR))
    corridor, frame = body.corridor / step, shrink(body.frame, step)
    wall = body.wall / step + RIM - 1 / 2  # which blur and the shrinking have widened
    outline = trace_outline(frame, frame, corridor, body.scattered)
    clearance, edges = distance_to(frame), shrink(scene.shade.sheet.edges, step)
    scene.rate(
        one_pen=1 - share(masks.dilate(distance_to(~frame) > wall, wall), frame),
        roomy=np.count_nonzero(outline.main) / corridor**2,
        even=1 if body.scattered else share(clearance <= corridor + 1, outline.main),
        bare=1 - share(outline.main & (clearance > RIM), edges & ~outline.outside),
        walled=outline.walled,
        connected=share(outline.main, outline.floor),
        ends=_count_ends(outline, corridor, [(r // step, c // step) for r, c in ends], given),
    )
    if outline.walled:
        pieces = Regions(frame, diagonals=True)
        scene.rate(anchored=share(pieces.mask(pieces.count(rim_of(~outline.outside)) > 0), frame))
        scene.rate(convex=share(clearance < SLIP * corridor + 1, rim_of(masks.hull(frame))))
    return frame.size + MEASURING * body.frame.size


def _count_ends(outline: Outline, corridor: float, ends: list[Cell], given: bool) -> float:
    ways_in = outline.gaps + outline.openings * given

    def is_held(cell: Cell) -> bool:
        at_gap = any(math.dist(cell, gap) < REACH * corridor for gap in ways_in)
        return at_gap or not outline.outside[cell]

    held = sum(map(is_held, ends))
    near = sum(given or not outline.outside[around(cell, DISC * corridor)].all() for cell in ends)
    if held < near <= 2:
        return -1
    if held < len(ends) == 2:
        return 0
    gaps = len(outline.gaps)  # which count for less once there are more than two
    on_floor = sum(outline.main[around(cell, 1)].any() for cell in ends)
    return 2 + on_floor / 2 if held == 2 else min(2, min(gaps, 4 / max(gaps, 1)) + (held > 0))
