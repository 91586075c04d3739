"""Score every proposed body of every ink by how much it looks like a maze."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mazeway.model import Cell
from mazeway.recognize.picture import masks
from mazeway.recognize.picture.body import SAME_BODY_TOLERANCE, Body, Pieces
from mazeway.recognize.picture.ends import REACH
from mazeway.recognize.picture.ink import Shade
from mazeway.recognize.picture.marks import RIM, Mark, erase_mark, without_wall_marks
from mazeway.recognize.picture.masks import Regions, around, distance_to, rim_of, share, shrink
from mazeway.recognize.picture.outline import DISC, SLIP, Outline, trace_outline

FEATURE_SCORES: dict[str, dict[float, float]] = {
    "thin": {0.3: 1, 0.5: 0.9, 0.7: 0.6, 0.95: 0.1},  # the walls' share of the maze
    "large": {0: 0.1, 0.01: 0.6, 0.06: 1},  # the maze's share of the picture
    # Edges followed, relative to the most.
    "complete": {0: 0.2, 0.1: 0.5, 0.3: 0.75, 0.6: 0.92, 1: 1},
    "sharp": {0: 0.4, 0.3: 0.75, 0.7: 0.94, 0.95: 1},  # the walls' perimeter on detected edges
    "tidy": {0.7: 0.92, 0.98: 1},  # the ink's perimeter that is not from specks
    "even_width": {0.4: 0.75, 0.95: 1},  # the walls that are at most twice the usual width
    "roomy": {0: 0.1, 3: 0.5, 7: 0.95, 30: 1},  # the floor's area, in square corridors
    "even": {0.3: 0.5, 0.9: 1},  # the floor that is within a corridor of a wall
    "bare": {0.3: 0.5, 0.7: 0.88, 1: 1},  # the edges inside that do not lie across the floor
    "walled": {0: 0.65, 0.7: 0.7, 0.88: 0.97, 1: 1},  # the outline that is wall
    "convex": {0.5: 0.87, 0.9: 1},  # the convex hull that is wall
    "anchored": {0.4: 0.83, 0.9: 1},  # the walls joined to the outer one (none, for a frame)
    "connected": {0: 0.2, 0.25: 0.75, 0.5: 0.87, 0.9: 1},  # the floor in its largest piece
    "ends": {-1: 0.7, 0: 0.8, 1: 0.87, 2: 0.95, 3: 1},  # 2: gaps, 3: marks, -1: one is missed
}
"""For each feature, the score at some values of its measure, to be interpolated linearly. Most
measures are fractions. They were tuned on real pictures, with `benchmarks.pictures`."""

SHADE_SCORES = {"dark": 1, "light": 0.92, "coloured": 0.88}  # the score of each shade of wall
# Each sparser ink scores this much of the last, since no feature detects a lost short wall.
SPARSER_INK_FACTOR = 0.98
MIN_RELATIVE_MERIT = 0.8  # a scene with less than this fraction of the best merit is dropped
MAX_TRACED = 14  # the limit on outlines traced for one shade. Tracing is the slow step
MAX_ALIKE = 5  # the limit for bodies of one size, so that a page's frame cannot use them all
ONE_SIZE = 1 / 2  # bodies are of one size if their areas differ by less than this fraction
MAX_WORK = 8e6  # pixels traced in all, which takes about half a second
MEASURING = 1 / 4  # the cost of measuring a body at full size, relative to tracing it
# A fuller ink has this fraction of a sparser one's lines; a negative has none.
MIN_SHARED_LINES = 1 / 2
CERTAIN_SCORE = 0.96  # a feature with this score leaves no doubt
ROUGH_CORRIDOR = 8  # outlines are traced on a copy where a corridor is about this many pixels


@dataclass(frozen=True, eq=False)
class Scene:
    """One proposal: a body, the marks that were erased from its ink, and its features' scores."""

    shade: Shade
    body: Body
    marks: list[Mark]
    scores: dict[str, float]

    @property
    def merit(self) -> float:
        """The product of the scores, so that one very low score rules the scene out."""
        return math.prod(self.scores.values())

    def rate(self, **measures: float) -> None:
        """Score some features, given their measures."""
        for name, value in measures.items():
            curve = FEATURE_SCORES[name]
            self.scores[name] = float(np.interp(value, [*curve], [*curve.values()]))


def find_scenes(shades: list[Shade], marks: list[Mark], given: list[Cell]) -> list[Scene]:
    """Return the scenes that could be the best, best first. Only promising ones are traced."""
    proposed = [scene for shade in shades for scene in _proposed(shade, marks)]
    most = dict.fromkeys(shades, 1.0)
    for scene in proposed:
        most[scene.shade] = max(most[scene.shade], scene.body.traced)
    for scene in proposed:
        # Also compare within the shade, since another shade may have traced only texture.
        scene.rate(complete=scene.body.traced / math.sqrt(most[scene.shade] * max(most.values())))
    traced, best, work = list[Scene](), 0.0, 0.0
    for scene in sorted(proposed, key=lambda scene: (scene.body.is_scattered, -scene.merit)):
        plain = [mark.patch.centre for mark in scene.marks if mark.is_certain]
        ends = given if len(given) == 2 else plain
        if scene.body.is_scattered:
            should_trace = len(ends) == 2 and scene.merit * FEATURE_SCORES["walled"][0] > best
            should_trace &= not any(map(_is_certainly_a_maze, traced))
        else:
            is_promising = scene.merit > MIN_RELATIVE_MERIT * best
            should_trace = is_promising and work < MAX_WORK and _is_new(scene, traced)
        if should_trace:
            work += _trace(scene, ends, len(given) == 2)
            traced.append(scene)
            best = max(best, scene.merit)
    scenes = [
        scene for scene in traced if given or not any(_closes_gaps(of, scene) for of in traced)
    ]
    scenes.sort(key=lambda scene: -scene.merit)
    return [scene for scene in scenes if scene.merit > MIN_RELATIVE_MERIT * scenes[0].merit]


def _proposed(shade: Shade, marks: list[Mark]) -> Iterator[Scene]:
    if not (inks := shade.inks()):
        return
    last, marks = None, without_wall_marks(marks, shade.sheet, inks[len(inks) // 2])
    for rank, ink in enumerate(inks):
        for mark in marks:
            if not (mark.is_trail and shade.name == "coloured"):
                erase_mark(ink, mark, shade.sheet, shade.depth)
        if ink.any() and (last is None or not np.array_equal(ink, last)):
            last = ink
            for body in Pieces(ink, shade.sheet.edges).bodies():
                prior = SHADE_SCORES[shade.name] * SPARSER_INK_FACTOR**rank
                scene = Scene(shade, body, marks, {"usual": prior})
                thin = body.pieces.sizes[body.chosen].sum() / body.area
                scene.rate(thin=thin, large=body.area / ink.size, sharp=body.traced / body.sides)
                scene.rate(tidy=body.sides / body.pieces.sides[body.chosen].sum())
                yield scene


def _is_new(scene: Scene, traced: list[Scene]) -> bool:
    """Return True if a scene may differ from those of its shade that were already traced."""
    same_shade = [each for each in traced if each.shade is scene.shade]
    alike = [each for each in same_shade if each.body.covers(scene.body, ONE_SIZE)]
    is_within_limits = len(same_shade) < MAX_TRACED and len(alike) < MAX_ALIKE
    return is_within_limits and not any(_makes_redundant(each, scene) for each in alike)


def _makes_redundant(traced: Scene, other: Scene) -> bool:
    """A sparser ink of the same lines can be better only if the fuller ink splits the floor."""
    alike = math.isclose(traced.body.traced, other.body.traced, rel_tol=SAME_BODY_TOLERANCE)
    is_no_better = traced.body.pieces is other.body.pieces or traced.scores["connected"] == 1
    return alike and is_no_better and traced.body.covers(other.body)


def _is_certainly_a_maze(scene: Scene) -> bool:
    """Return True if a scene must not be read as scattered obstacles with a route around them."""
    features = "complete", "roomy", "walled", "connected"
    return min(scene.scores[name] for name in features) > CERTAIN_SCORE


def _closes_gaps(fuller: Scene, other: Scene) -> bool:
    """Return True if the gaps in `other` seem to be faint walls, which `fuller` includes."""
    is_closed = (
        fuller.scores["ends"] == FEATURE_SCORES["ends"][0] and fuller.scores.get("anchored") == 1
    )
    is_better = fuller.merit / fuller.scores["ends"] > other.merit / other.scores["ends"]
    if not (is_closed and is_better and other.scores["ends"] <= FEATURE_SCORES["ends"][2]):
        return False
    ink, lines = fuller.body.pieces.ink, other.body
    is_more = ink is not lines.pieces.ink and fuller.body.traced > lines.traced
    return is_more and share(ink, lines.frame) > MIN_SHARED_LINES


def _trace(scene: Scene, ends: list[Cell], given: bool) -> float:
    """Score the features that need the scene's outline. Return the work done, in pixels."""
    body, step = scene.body, max(1, int(scene.body.corridor / ROUGH_CORRIDOR))
    corridor, frame = body.corridor / step, shrink(body.frame, step)
    wall = body.wall / step + RIM - 1 / 2  # blur and shrinking have widened it
    outline = trace_outline(frame, frame, corridor, body.is_scattered)
    clearance, edges = distance_to(frame), shrink(scene.shade.sheet.edges, step)
    scene.rate(
        even_width=1 - share(masks.dilate(distance_to(~frame) > wall, wall), frame),
        roomy=np.count_nonzero(outline.main) / corridor**2,
        even=1 if body.is_scattered else share(clearance <= corridor + 1, outline.main),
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
    """Return the measure of the feature "ends": see `FEATURE_SCORES`."""
    ways_in = outline.gaps + outline.openings * given

    def is_reachable(cell: Cell) -> bool:
        at_gap = any(math.dist(cell, gap) < REACH * corridor for gap in ways_in)
        return at_gap or not outline.outside[cell]

    reachable = sum(map(is_reachable, ends))
    near = sum(given or not outline.outside[around(cell, DISC * corridor)].all() for cell in ends)
    if reachable < near <= 2:
        return -1
    if reachable < len(ends) == 2:
        return 0
    gaps = len(outline.gaps)  # more than two gaps count for less
    on_floor = sum(outline.main[around(cell, 1)].any() for cell in ends)
    if reachable == 2:
        return 2 + on_floor / 2
    return min(2, min(gaps, 4 / max(gaps, 1)) + (reachable > 0))
