"""Floor plans of random mazes: which edges of a tiling are walls. The unit is one cell."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.sparse import coo_array, csgraph, csr_array

from training.scenes import tilings
from training.scenes.dice import Dice
from training.scenes.tilings import Tiling

SMALL = 7  # a maze of fewer cells a side has no room for an outline or for rings
SMALL_TILINGS = {tilings.squares: 65, tilings.rectangles: 35}
TILINGS = {
    tilings.squares: 60,
    tilings.rectangles: 7,
    tilings.rings: 13,
    tilings.hexagons: 7,
    tilings.triangles: 5,
    tilings.pebbles: 8,
}
OUTLINE_CHANCES = {tilings.squares: 0.22, tilings.rectangles: 0.15, tilings.rings: 0}


@dataclass(frozen=True)
class Plan:
    centres: np.ndarray
    walls: np.ndarray  # the inner lines that are closed
    passages: np.ndarray  # the inner lines that are open
    joins: np.ndarray  # the pair of cells on either side of each passage
    rim: np.ndarray  # the lines of the outer wall
    rim_cells: np.ndarray  # the cell inside each of them
    hub: int | None  # a cell in a wide room at the centre
    is_square: bool = False

    @property
    def cells(self) -> np.ndarray:
        return np.unique(self.joins)

    def route(self, start: int, goal: int) -> np.ndarray:
        """Return the centres of the cells on a shortest route."""
        graph = _graph(self.joins, len(self.centres))
        before = csgraph.breadth_first_order(graph, start, directed=False)[1]
        cells = [goal]
        while before[cells[-1]] >= 0:
            cells.append(before[cells[-1]])
        return self.centres[cells]


def random_plan(dice: Dice, side: int) -> Plan:
    """Return a maze of about `side` cells across."""
    kind = dice.weighted(SMALL_TILINGS if side < SMALL else TILINGS)
    tiling = kind(dice, side)
    has_outline = side > SMALL and dice.chance(OUTLINE_CHANCES.get(kind, 0.7))
    is_kept = _outline(dice, tiling.centres) if has_outline else np.ones(len(tiling.centres), bool)
    if kind is tilings.rings:
        return replace(_carve(dice, tiling, is_kept, hub_radius=0), hub=0)
    hub_radius = dice.uniform(1.2, 1.2 + side / 12) if side > SMALL and dice.chance(0.08) else 0
    plan = _carve(dice, tiling, is_kept, hub_radius)
    if has_outline and dice.chance(0.55):
        return _smoothed(plan, inner_too=kind is not tilings.triangles and dice.chance(0.4))
    return replace(plan, is_square=kind is tilings.squares)


def _graph(pairs: np.ndarray, count: int, weights: float | np.ndarray = 1.0) -> csr_array:
    return coo_array((weights * np.ones(len(pairs)), tuple(pairs.T)), (count, count)).tocsr()


def _outline(dice: Dice, centres: np.ndarray) -> np.ndarray:
    """Return which cells a shaped maze keeps."""
    unit = (centres - centres.min(axis=0)) / np.ptp(centres, axis=0).clip(1) * 2 - 1
    radius, angle = np.hypot(*unit.T), np.arctan2(*unit.T)
    match dice.weighted({"disc": 1, "polygon": 2, "notched": 1, "blob": 2, "limbs": 3}):
        case "disc":
            return radius < 1.02
        case "polygon":
            half = np.pi / dice.one_of([3, 4, 6, 6, 8])
            return radius * np.cos(angle % (2 * half) - half) < np.cos(half) * 1.05
        case "notched":
            to_corner = np.minimum(*(abs(unit - corner).max(axis=1) for corner in (-1, 1)))
            return to_corner > dice.uniform(0.1, 0.5)
        case "blob":
            waves = np.arange(2, 8)
            phases = waves * angle[:, None] + dice.uniform(0, 7, len(waves))
            return radius < 0.8 + np.cos(phases) @ dice.uniform(0, 0.3 / waves**0.6)
        case _:
            field = cv2.resize(dice.random((6, 6)), (64, 64), interpolation=cv2.INTER_CUBIC)
            heights = field[tuple(((unit + 1) * 31.4).astype(int).T)] - 0.25 * radius
            return heights > np.quantile(heights, dice.uniform(0.15, 0.55))


def _carve(dice: Dice, tiling: Tiling, is_kept: np.ndarray, hub_radius: float) -> Plan:
    """Make a maze on the largest connected part of the kept cells."""
    centres = tiling.centres
    linked = tiling.pairs[np.append(is_kept, False)[tiling.pairs].all(axis=1)]
    parts = csgraph.connected_components(_graph(linked, len(centres)), directed=False)[1]
    is_kept = parts == np.bincount(parts).argmax()
    sides = np.append(is_kept, False)[tiling.pairs]
    is_inner, is_rim = sides.all(axis=1), sides.sum(axis=1) == 1
    pairs, lines = tiling.pairs[is_inner], tiling.lines[is_inner]

    rim, rim_cells = tiling.lines[is_rim], np.where(sides[is_rim, 0], *tiling.pairs[is_rim].T)
    is_open = _spanning_tree(dice, pairs, lines, len(centres), rim_cells)
    most_loops = dice.weighted({0: 6, 0.15: 2, 0.55 if len(centres) < 150 else 0.3: 2})
    is_open |= dice.random(len(pairs)) < dice.uniform(0, most_loops)
    hub = None
    if hub_radius:
        cells = np.flatnonzero(is_kept)
        hub = int(cells[np.hypot(*(centres[cells] - centres[cells].mean(axis=0)).T).argmin()])
        is_open |= (abs(centres - centres[hub]).max(axis=1) < hub_radius)[pairs].all(axis=1)
    if dice.chance(0.07):  # some rooms are shut off
        is_open[1:] &= dice.random(len(pairs) - 1) > dice.uniform(0, 0.15)
    return Plan(centres, lines[~is_open], lines[is_open], pairs[is_open], rim, rim_cells, hub)


def _spanning_tree(
    dice: Dice, pairs: np.ndarray, lines: np.ndarray, count: int, rim_cells: np.ndarray
) -> np.ndarray:
    """Return which pairs are in a random tree: a backtracker's, or Kruskal's."""

    def keys(pairs: np.ndarray) -> np.ndarray:
        return pairs.min(axis=1).astype(np.int64) * count + pairs.max(axis=1)

    if dice.chance(0.55):
        pairs = dice.permutation(count)[pairs]  # the search visits neighbours by their numbers
        graph = _graph(np.r_[pairs, pairs[:, ::-1]], count)
        before = csgraph.depth_first_order(graph, pairs[0, 0])[1]
        tree = np.c_[np.arange(count), before][before >= 0]
    else:
        bias = dice.chance(0.33) * dice.uniform(-0.7, 0.7) * abs(lines[:, 0, 0] - lines[:, -1, 0])
        if dice.chance(0.25):  # corridors run round and round, so that an inner wall looks outer
            graph = _graph(pairs, count)
            depth = csgraph.dijkstra(graph, False, np.unique(rim_cells), min_only=True)
            bias = np.ptp(depth[pairs], axis=1) * dice.uniform(0.4, 1.2)
        weights = dice.random(len(pairs)) + bias + 3
        tree = np.transpose(csgraph.minimum_spanning_tree(_graph(pairs, count, weights)).nonzero())
    return np.isin(keys(pairs), keys(tree))


def _smoothed(plan: Plan, inner_too: bool) -> Plan:
    """Move corners toward their neighbours along the walls, so that the lines flow."""
    ends = np.r_[plan.rim, plan.walls][:, [0, -1]]
    points, ids = np.unique(ends.reshape(-1, 2).round(3) @ [1, 1j], return_inverse=True)
    ids, count = ids.reshape(-1, 2), len(plan.rim)
    on_rim = np.isin(np.arange(len(points)), ids[:count])
    for pairs, is_moved, rounds in (ids[:count], on_rim, 4), (ids[count:], ~on_rim, inner_too):
        links = _graph(np.r_[pairs, pairs[:, ::-1]], len(points))
        degree = links.sum(axis=1)
        for _ in range(rounds):
            between = links @ points / degree.clip(1)
            points = np.where(is_moved & (degree > 1), 0.65 * points + 0.35 * between, points)
    lines = tilings.straight(*np.c_[points.real, points.imag][ids.T])
    return replace(plan, rim=lines[:count], walls=lines[count:])
