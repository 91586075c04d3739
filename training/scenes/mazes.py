"""The layout of a maze of walls: its plan, with doors and marks, scaled to fit a picture."""

from dataclasses import replace

import cv2
import numpy as np

from training.scenes.brushes import blob
from training.scenes.dice import Dice
from training.scenes.layout import WALL, Door, Layout
from training.scenes.plans import Plan, random_plan
from training.scenes.tilings import straight

# The reader enlarges a maze to the middle range. Of a finer one it needs only the pitch.
PITCHES = {(1.8, 8): 8, (8, 26): 58, (26, 100): 34}
THICKNESSES = {(0.03, 0.15): 48, (0.15, 0.5): 44, (0.5, 0.82): 8}  # of a wall, in pitches
DOORS_AND_MARKS = {
    (2, 0): 52,
    (0, 2): 19,
    (1, 1): 9,
    (2, 2): 5,
    (0, 0): 7,
    (1, 2): 2,
    (0, 1): 1,
    (0, 3): 1,
    (4, 0): 3,
    (1, 0): 3,
}
THINNEST = 0.5  # pixels: a hairline in a reduced picture is a pixel wide, but faint


def maze(dice: Dice, size: int, is_photo: bool) -> Layout:
    is_cropped = dice.chance(0.12 if is_photo else 0.45)
    margin = size * dice.uniform(0.03, 0.27 if is_photo else 0.18)
    if is_cropped:
        margin = size * dice.one_of([0, dice.uniform(0, 0.04)])
    side = max(3, round((size - 2 * margin) / dice.log_uniform(*dice.weighted(PITCHES))))
    plan = random_plan(dice, side)
    is_freehand = side < 20 and dice.chance(0.35 if is_photo else 0.08)
    is_tiled = plan.is_square and not is_freehand and dice.chance(0.06 if is_photo else 0.27)
    thickness = 0.5 if is_tiled else dice.log_uniform(*dice.weighted(THICKNESSES))
    if not plan.is_square:  # other cells have shorter edges, which a thick wall would close
        thickness = min(thickness, dice.uniform(0.2, 0.42))

    doors, marked = _choose_ends(dice, plan)
    ends = np.r_[marked, plan.rim_cells[doors]]
    outward = _outward(plan, doors)
    if not is_tiled and dice.chance(0.12):
        plan = _with_funnels(plan, doors, outward * dice.uniform(0.5, 1 + side / 8))
    is_open = dice.random(len(doors)) > 0.04
    closed = _closed_rim(dice, plan, doors[is_open], may_vary=not is_tiled and thickness < 0.3)

    low, high = plan.rim.min(axis=(0, 1)), plan.rim.max(axis=(0, 1))
    span = high - low + thickness
    pitch = (size - 2 * margin) / span.max()
    width = rim_width = max(THINNEST, thickness * pitch)
    if not is_tiled and dice.chance(0.25):
        rim_width = max(width, min(width * dice.uniform(1, 4), 0.5 * pitch))

    def place(points: np.ndarray) -> np.ndarray:
        return (points - (low + high) / 2) * pitch + (size - 1) / 2

    is_square = is_tiled or (plan.is_square and not is_freehand and dice.chance(0.75))
    walls = np.r_[plan.walls, _scribbles(dice, plan)] if is_freehand else plan.walls
    drawn = _unsteady(dice, walls) if is_freehand or (not is_square and dice.chance(0.1)) else walls
    coverage = _pen(size, place(closed), rim_width, is_square)
    for strokes, scale in _pens(dice, drawn, may_vary=not is_tiled and thickness < 0.3):
        coverage = np.maximum(coverage, _pen(size, place(strokes), width * scale, is_square))
    if is_tiled and dice.chance(0.4):  # a post stands at every corner, even with no wall
        posts = plan.passages[:, [0, 0]]
        coverage = np.maximum(coverage, _pen(size, place(posts), width, is_square))

    # A gap is floor through the whole thickness of the outer wall.
    is_floor = _pen(size, place(plan.rim), rim_width, is_square) > 127
    labels = (_enclosed(size, place(plan.rim)) | is_floor).astype(np.uint8)
    labels[coverage > 120] = WALL
    for lines in walls, closed:  # so that no wall leaks, however thin or badly joined
        cv2.polylines(labels, place(lines).round().astype(np.int32, order="C"), False, WALL)

    points = place(plan.rim[doors].mean(axis=1))
    return Layout(
        labels,
        coverage,
        box=np.array([size - span * pitch, size + span * pitch]) / 2,
        pitch=pitch,
        width=width,
        marks=place(plan.centres[marked]),
        doors=list(map(Door, points, outward, is_open)),
        hub=place(plan.centres[[] if plan.hub is None else [plan.hub]]),
        spare_cells=place(plan.centres[np.setdiff1d(plan.cells, marked)]),
        passages=place(plan.passages),
        route=place(plan.route(*ends[:2]) if len(ends) > 1 else plan.centres[:0]),
        is_tiled=is_tiled,
        is_freehand=is_freehand,
    )


def _choose_ends(dice: Dice, plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """Return the lines of the rim that are doors, and the cells that have marks."""
    doors, marks = dice.weighted(DOORS_AND_MARKS)
    ends_at_hub = plan.hub is not None and dice.chance(0.7)
    if ends_at_hub:
        doors, marks = dice.weighted({(1, 0): 4, (1, 1): 4, (0, 2): 2})
    middles = plan.rim.mean(axis=1)
    in_corner = middles @ dice.choice([-1, 1], 2) + dice.random(len(middles)) * 0.6
    chosen = [in_corner.argmin() if dice.chance(0.35) else dice.integers(len(middles))]
    while len(chosen) < doors + marks:
        distances = np.linalg.norm(middles[:, None] - middles[chosen], axis=2).min(axis=1)
        luck = dice.random(len(middles)) ** dice.one_of([0.001, 0.3, 2, 30])
        if dice.chance(0.04):  # in and out side by side
            chosen.append(np.where(distances > 0.8, distances, np.inf).argmin())
        else:
            chosen.append((distances * (distances > 1.2) * luck).argmax())
    marked = plan.rim_cells[chosen[doors : doors + marks]]
    if dice.chance(0.5):
        marked = dice.choice(plan.cells, marks, replace=False)
    if ends_at_hub:
        marked[:1] = plan.hub
    return np.array(chosen[:doors], int), marked


def _outward(plan: Plan, doors: np.ndarray) -> np.ndarray:
    lines = plan.rim[doors]
    normals = (lines[:, -1] - lines[:, 0])[:, ::-1] * [1, -1]
    away = lines.mean(axis=1) - plan.centres[plan.rim_cells[doors]]
    normals = np.where((normals * away).sum(axis=1, keepdims=True) < 0, -normals, normals)
    return normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-6)


def _with_funnels(plan: Plan, doors: np.ndarray, reach: np.ndarray) -> Plan:
    """Move each door outward, to the end of a short corridor."""
    rim = plan.rim.copy()
    sides = [straight(rim[doors, end], rim[doors, end] + reach) for end in (0, -1)]
    rim[doors] += reach[:, None]
    return replace(plan, rim=np.concatenate([rim, *sides]))


def _closed_rim(dice: Dice, plan: Plan, gaps: np.ndarray, may_vary: bool) -> np.ndarray:
    """Return the outer wall without its gaps, which may be narrower or wider than a cell."""
    closed, lines = np.delete(plan.rim, gaps, axis=0), plan.rim[gaps]
    if not may_vary or not len(gaps):
        return closed
    first, last = lines[:, 0], lines[:, -1]
    match dice.weighted({"whole": 82, "narrow": 12, "wide": 6}):
        case "narrow":
            jamb = (last - first) * dice.uniform(0.05, 0.2)
            return np.r_[closed, straight(first, first + jamb), straight(last, last - jamb)]
        case "wide":  # the lines next to a gap lose the points that are nearest to it
            for end, inner in (0, 1), (-1, -2):
                to_gap = abs(closed[:, end, None] - np.r_[first, last]).sum(axis=2).min(axis=1)
                closed[to_gap < 1e-3, end] = closed[to_gap < 1e-3, inner]
    return closed


def _scribbles(dice: Dice, plan: Plan) -> np.ndarray:
    """Return curved walls that ignore the cells."""
    curves = [plan.walls[:0]]
    for _ in range(dice.weighted({0: 7, 2: 2, 5: 1})):
        centre = plan.centres[dice.one_of(plan.cells)]
        points = blob(dice, centre, dice.uniform(0.4, 1.5), 0.5)
        points = np.roll(points, dice.integers(24), axis=0)[: dice.integers(6, 24)]
        points = points.clip(plan.rim.min(axis=(0, 1)), plan.rim.max(axis=(0, 1)))
        curves.append(straight(points[:-1], points[1:]))
    return np.concatenate(curves)


def _unsteady(dice: Dice, lines: np.ndarray) -> np.ndarray:
    """Make each stroke a little too long or too short, and move it a little."""
    slack = dice.normal(0, 0.06, (len(lines), 1, 1)) * (lines - lines.mean(axis=1, keepdims=True))
    return lines + slack + dice.normal(0, 0.01, (len(lines), 1, 2))


def _pens(dice: Dice, lines: np.ndarray, may_vary: bool) -> list[tuple[np.ndarray, float]]:
    """Share the lines among one or two pens, each with its relative width."""
    if not may_vary or dice.chance(0.85):
        return [(lines, 1)]
    is_upright = np.ptp(lines[..., 0], axis=1) < 0.2
    is_thin = is_upright if dice.chance(0.3) else dice.random(len(lines)) < 0.5
    return [(lines[is_thin], dice.uniform(0.3, 0.8)), (lines[~is_thin], dice.uniform(1, 1.7))]


def _pen(size: int, lines: np.ndarray, width: float, is_square: bool) -> np.ndarray:
    """Return how much of each pixel some lines cover. They are drawn at twice the size."""
    mask, pixels = np.zeros((2 * size, 2 * size), np.uint8), max(1, round(2 * width))
    points = np.round(lines * 2 + 0.5).astype(np.int32, order="C")
    if is_square or pixels < 4:
        cv2.polylines(mask, points, False, 255)
        mask = cv2.dilate(mask, np.ones((pixels, pixels), np.uint8))
    else:
        cv2.polylines(mask, points, False, 255, pixels - 1)
    return cv2.resize(mask, (size, size), interpolation=cv2.INTER_AREA)


def _enclosed(size: int, rim: np.ndarray) -> np.ndarray:
    """Return the pixels that have an odd number of the rim's lines to their left."""
    (x0, y0), (x1, y1) = rim[:, :-1].reshape(-1, 2).T, rim[:, 1:].reshape(-1, 2).T
    heights = np.arange(size)[:, None] + 0.00137  # so that no row goes through a corner
    rows, lines = np.nonzero((y0 < heights) != (y1 < heights))
    along = (heights[rows, 0] - y0[lines]) / (y1 - y0)[lines]
    cols = np.ceil(x0[lines] + along * (x1 - x0)[lines]).astype(int).clip(0, size)
    crossings = np.zeros((size, size + 1), np.uint8)
    np.add.at(crossings, (rows, cols), 1)
    return crossings.cumsum(axis=1, dtype=np.uint8)[:, :size] % 2 == 1
