"""The right answers on any grid: SciPy's Dijkstra on a graph that is built cell by cell.

It reads the arguments of `Maze`, and never a maze, so that it shares no geometry with mazeway.
"""

import itertools
import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

# Red Blob Games' tables, as (row, col), in order round the hexagon: from even lines, then from odd.
BACK = [(0, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
FORTH = [(0, 1), (-1, 1), (-1, 0), (0, -1), (1, 0), (1, 1)]
AXIAL = [(0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)]
HEXAGONS = {
    "hex-odd-r": (-2, BACK, FORTH),
    "hex-even-r": (-2, FORTH, BACK),
    "hex-odd-q": (-1, *([step[::-1] for step in steps] for steps in (BACK, FORTH))),
    "hex-even-q": (-1, *([step[::-1] for step in steps] for steps in (FORTH, BACK))),
    "hex-axial": (-2, AXIAL, AXIAL),
}
KNIGHT = [(r, c) for r in (-2, -1, 1, 2) for c in (-2, -1, 1, 2) if abs(r) != abs(c)]


class Graph:
    """`edges[cell]` lists `(other, cost, length, way)`; `way` is a unit vector, or None."""

    def __init__(self, walls, moves, costs=None, links=(), turn=0, **rules):
        self.walls, self.moves, self.turn, self.rules = walls, moves, turn, rules
        self.shape, self.axes = walls.shape, walls.ndim
        self.costs = np.ones(self.shape) if costs is None else costs.astype(float)
        self.spacing = np.broadcast_to(rules.get("spacing", 1), self.axes).astype(float)
        self.wrap = rules.get("wrap", (False,) * self.axes)
        self.edges = {cell: [] for cell in np.ndindex(self.shape) if not walls[cell]}
        for cell, edges in self.edges.items():
            edges += filter(None, (self._edge(cell, *move) for move in self.moves_at(cell)))
        for a, b, cost, one_way, length in links:
            for tail, head in [(a, b), (b, a)][: 2 - one_way]:
                if tail in self.edges and head in self.edges and tail != head:
                    self.edges[tail].append((head, cost, length, None))

    def moves_at(self, cell):
        """Yield each move's step, length, and direction."""
        if isinstance(self.moves, dict):
            yield from ((step, length, step) for step, length in self.moves.items() if any(step))
        elif self.moves in HEXAGONS:
            axis, *tables = HEXAGONS[self.moves]
            for sixth, step in enumerate(tables[cell[axis] % 2]):
                way = math.cos(sixth * math.pi / 3), math.sin(sixth * math.pi / 3)
                yield self._padded(step), self.spacing[-1], way
        else:
            space, most = {4: (2, 1), 6: (3, 1), 18: (3, 2), 26: (3, 3)}.get(self.moves, (2, 2))
            box = [s for s in itertools.product((-1, 0, 1), repeat=space) if any(s)]
            steps = [step for step in box if np.count_nonzero(step) <= most]
            for step in {16: steps + KNIGHT, "knight": KNIGHT}.get(self.moves, steps):
                way = self._padded(step) * self.spacing
                length = 1 if self.moves == "knight" else math.hypot(*way)
                if (
                    self.rules.get("diagonal")
                    and np.count_nonzero(step) > 1
                    and self.moves != "knight"
                ):
                    length = self.rules["diagonal"] * self.spacing[-1]
                yield self._padded(step), length, way

    def _padded(self, step):
        return (0,) * (self.axes - len(step)) + tuple(step)

    def _open(self, cell, step):
        """Return the cell that a step leads to, if it is open."""
        parts = zip(cell, self._padded(step), self.shape, self.wrap, strict=True)
        other = tuple((at + by) % side if wraps else at + by for at, by, side, wraps in parts)
        return other if other in self.edges else None

    def _edge(self, cell, step, length, way):
        if (other := self._open(cell, step)) in (None, cell):
            return None
        paid = [other] + [cell] * (self.rules.get("charge") == "mean")
        if self.moves == 16 and max(map(abs, step)) == 2:
            r, c = step[-2:]
            middle = [(r // 2, 0), (r // 2, c)] if abs(r) == 2 else [(0, c // 2), (r, c // 2)]
            paid += [self._open(cell, each) for each in middle]
        elif self.moves in (8, 16, 18, 26) and not self._passes_corner(cell, step):
            return None
        if None in paid:
            return None
        cost = length * sum(self.costs[each] for each in paid) / len(paid)
        a, b = (tuple(np.array([at]) for at in end) for end in (cell, other))
        if "allow" in self.rules and not self.rules["allow"](a, b)[0]:
            return None
        if "step_cost" in self.rules:
            cost = self.rules["step_cost"](a, b, np.array([cost]))[0]
        return cost < math.inf and (other, cost, length, _unit(way))

    def _passes_corner(self, cell, step):
        axes = [axis for axis, part in enumerate(step) if part]
        detours = [
            all(
                self._open(cell, [part * (axis in order[:count]) for axis, part in enumerate(step)])
                for count in range(1, len(axes))
            )
            for order in itertools.permutations(axes)
        ]
        rule = self.rules.get("cut_corners", "never")
        return {"never": all(detours), "one": any(detours), "always": True}[rule]

    def gap(self, cell, other):
        """Return how far apart two centres of one layer are, by the nearest lap round the seams."""
        space = 3 if self.moves in (6, 18, 26) else 2
        if cell[:-space] != other[:-space]:
            return math.inf
        laps = itertools.product(*(range(-4, 5) if wraps else [0] for wraps in self.wrap[-space:]))
        copies = (np.multiply(lap, self.shape[-space:]) + other[-space:] for lap in laps)
        return min(math.dist(self._centre(far), self._centre(cell[-space:])) for far in copies)

    def _centre(self, at):
        if isinstance(self.moves, dict) or self.moves not in HEXAGONS:
            return np.multiply(at, self.spacing[-len(at) :])
        line, along = at if self.moves[-1] != "q" else at[::-1]
        shift = line if "axial" in self.moves else line % 2 * (1 if "odd" in self.moves else -1)
        return np.array([line * math.sqrt(3) / 2, along + shift / 2]) * self.spacing[-1]

    def heading(self, cell, facing):
        """Return the direction of the move with this step, from a cell or from the next line."""
        if facing is None:
            return None
        near = (cell, tuple(at + 1 for at in cell))
        return next(
            _unit(way) for at in near for step, _, way in self.moves_at(at) if step == facing
        )

    def turning(self, heading, way):
        if heading is None or way is None or not self.turn:
            return 0
        apart, along = (np.linalg.norm(np.add(heading, np.multiply(s, way))) for s in (-1, 1))
        return self.turn * 2 * math.atan2(apart, along) / (math.pi / 2)

    def distances(self, starts, facing=None, via=(), count_moves=False):
        """Return the least cost of each cell from any start, after passing `via`."""

        def state(cell, heading, passed):
            while passed < len(via) and cell == via[passed]:
                passed += 1
            return cell, heading if self.turn else None, passed

        firsts = {
            state(cell, self.heading(cell, facing), 0) for cell in starts if cell in self.edges
        }
        states, numbers, weights = list(firsts), {each: n for n, each in enumerate(firsts)}, {}
        for tail, (cell, heading, passed) in enumerate(states):
            for other, cost, _, way in self.edges[cell]:
                head = numbers.setdefault(after := state(other, way, passed), len(states))
                states += [after] * (head == len(states))
                weight = 1 if count_moves else cost + self.turning(heading, way)
                weights[tail, head] = min(weight, weights.get((tail, head), math.inf))
        least = np.full(self.shape, math.inf)
        if states:
            ends = np.array(list(weights), np.int32).reshape(-1, 2).T
            matrix = csr_array((np.array(list(weights.values()), float), ends), (len(states),) * 2)
            found = dijkstra(matrix, indices=range(len(firsts)), min_only=True)
            for (cell, _, passed), cost in zip(states, found, strict=True):
                least[cell] = min(least[cell], cost if passed == len(via) else math.inf)
        return least

    def cost(self, starts, goals, **query):
        least = self.distances(starts, **query)
        return min((least[goal] for goal in goals), default=math.inf)

    def walks(self, cells, facing, most):
        """Return the `(cost, length)` of each legal way to take a route's steps."""
        cells = list(map(tuple, cells.tolist()))
        walks = {(0.0, 0.0, self.heading(cells[0], facing))}
        for cell, following in itertools.pairwise(cells):
            walks = {
                (spent + cost + self.turning(heading, way), gone + length, way)
                for spent, gone, heading in walks
                for other, cost, length, way in self.edges[cell]
                if other == following
            }
            walks = {
                (round(a, 11), round(b, 11), way) if 1 < a < 1e4 else (a, b, way)
                for a, b, way in walks
                if a <= most
            }
        return [walk[:2] for walk in walks]


def _unit(way):
    return tuple(np.divide(way, math.hypot(*way)).round(15).tolist())
