"""True distances from a visibility graph that Shapely builds, and the true cost of a line."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

TOUCH = 1e-7


class Sight:
    """Where a line may go among walls: anywhere on open cells or, for a body, between centres."""

    def __init__(self, walls, has_body=False):
        is_open = np.pad(~walls, 1)
        a, b, c, d = is_open[:-1, :-1], is_open[:-1, 1:], is_open[1:, :-1], is_open[1:, 1:]
        self.centres = np.argwhere(~walls).astype(float)
        self.pinches = shapely.multipoints(np.argwhere((a == d) & (b == c) & (a != b)) - 0.5)
        self.corners = np.argwhere(np.sum([a, b, c, d], axis=0) == 3) - 0.5
        boxes = [(self.centres - 0.5, (1, 1))]
        if has_body:
            self.corners = self.corners[:0]
            parts = {(1, 1): a & b & c & d, (0, 1): a & b, (1, 0): a & c, (0, 0): a}
            boxes = [(np.argwhere(where) - 1.0, size) for size, where in parts.items()]
        shapes = [shapely.box(*(low - TOUCH).T, *(low + size + TOUCH).T) for low, size in boxes]
        self.free = shapely.union_all(np.concatenate(shapes))
        shapely.prepare(self.free)

    def is_free(self, starts, ends):
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1))
        return shapely.covers(self.free, lines) & ~shapely.dwithin(self.pinches, lines, TOUCH)

    def distances(self, shape, sources, spacing=1):
        """Return a field from each source."""
        points = np.vstack([self.centres, self.corners])
        is_turn = np.arange(len(points)) >= len(self.centres) * (len(self.corners) > 0)
        firsts = [(points == source).all(axis=1).argmax() for source in sources]
        is_turn[firsts] = True
        graph = np.zeros((len(points),) * 2)
        for at in np.flatnonzero(is_turn):
            lengths = np.linalg.norm((points - points[at]) * spacing, axis=1)
            graph[at] = lengths * self.is_free(points[at], points)
        fields = np.full((len(sources), *shape), np.inf)
        found = dijkstra(graph, indices=firsts)
        fields[:, *self.centres.astype(int).T] = found[:, : len(self.centres)]
        return fields


def pieces(maze, corners):
    """Cut a line at every face. Return each piece's middle and its length."""
    middles, lengths = [np.empty((0, corners.shape[1]))], [np.empty(0)]
    for a, b in pairwise(corners):
        if maze.wrap and np.isin(np.abs(b - a) / maze.shape, (0, 1)).all():
            continue  # from one side of a seam to the other
        faces = [
            (np.arange(-1, n) + 0.5 - p) / (q - p)
            for p, q, n in zip(a, b, maze.shape, strict=True)
            if p != q
        ]
        times = np.unique(np.concatenate([[0, 1], *faces]).clip(0, 1))
        is_real = np.diff(times) > 1e-11
        middles.append(a + np.outer((times[:-1] + times[1:])[is_real] / 2, b - a))
        lengths.append(np.diff(times)[is_real] * np.linalg.norm((b - a) * maze.spacing))
    return np.concatenate(middles), np.concatenate(lengths)


def assert_true_line(maze, route, start=None, goal=None):
    """The line crosses no wall, its cells hold it and share sides, and its totals are true."""
    corners, cells = route.corners, route.cells
    assert np.array_equal(corners[[0, -1]], cells[[0, -1]])
    for end, cell in (start, cells[0]), (goal, cells[-1]):
        assert end is None or cell.tolist() in np.reshape(end, (-1, len(cell))).tolist()
    assert not maze.walls[*cells.T].any()
    steps = np.abs(np.diff(cells, axis=0))
    assert ((steps > 0).sum(axis=1) <= 1).all()
    assert ((steps <= 1) | (steps == np.subtract(maze.shape, 1) * maze.wrap)).all()
    middles, lengths = pieces(maze, corners)
    apart = np.abs(middles[:, None] - cells)
    apart = np.minimum(apart, np.where(maze.wrap, np.abs(apart - maze.shape), np.inf))
    assert (apart.max(axis=2) <= 0.5 + 1e-9).any(axis=1).all()
    assert route.length == pytest.approx(lengths.sum(), rel=1e-9)
    least, greatest = maze.cost_range or (1, 1)
    prices = least if least == greatest else maze.costs[*middles.round().astype(int).T]
    assert route.cost == pytest.approx((lengths * prices).sum(), rel=1e-9)
