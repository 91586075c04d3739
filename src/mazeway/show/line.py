"""The line that stands for a route, and the marks at its ends and at links."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazeway.model import Cells, Mask, Maze, MazeSpec, Route, keys_of
from mazeway.show.layout import Points, Room, layout_of
from mazeway.show.original import corridor_of
from mazeway.show.own import OwnCells

BOW = 0.2
"""How far a jump's arc stands off from the straight line, as a share of its length."""

WIDE_CORRIDOR = 3
"""Cells. From this width a corridor has a middle, which is not beside a wall."""

MOST_LINK_MARKS = 200
"""More links than this are a rule of movement, as on ice, and no portals to point out."""


class Line(NamedTuple):
    """Points shaped `(views, n, 2)`, and for each step between two of them whether it is a jump.

    A jump is drawn as an arc, unless the points are a user's own, among which it is a gap.
    """

    points: Points
    jumps: Mask
    has_arcs: bool = True

    def runs(self) -> Iterator[Points]:
        """Yield the stretches that are walked."""
        for view in self.points:
            yield from (
                run for run in np.split(view, np.flatnonzero(self.jumps) + 1) if len(run) > 1
            )

    def arcs(self, size: Room) -> Points:
        """Return each jump as a quadratic curve's three points. It bows to the drawing's middle."""
        arcs = self.jumps & self.has_arcs
        tails, heads = (
            each[:, arcs].reshape(-1, 2) for each in (self.points[:, :-1], self.points[:, 1:])
        )
        middles, aside = (tails + heads) / 2, (heads - tails)[:, ::-1] * [-2 * BOW, 2 * BOW]
        aside[(aside * (np.divide(size, 2) - middles)).sum(axis=1) < 0] *= -1
        return np.stack([tails, (middles + aside).clip(0, size), heads], axis=1)

    def first_part(self, share: float) -> "Line":
        """Return the first `share` of its length, in which a jump counts as one cell."""
        lengths = np.linalg.norm(np.diff(self.points, axis=1), axis=2).mean(axis=0)
        along = np.append(0, np.where(self.jumps, 1, lengths).cumsum())
        count = np.count_nonzero(along <= share * along[-1])
        if count == len(along) or self.jumps[count - 1]:
            return Line(self.points[:, :count], self.jumps[: count - 1], self.has_arcs)
        tips = [[[np.interp(share * along[-1], along, a) for a in view.T]] for view in self.points]
        points = np.concatenate([self.points[:, :count], tips], axis=1)
        return Line(points, self.jumps[:count], self.has_arcs)


def line_of(maze: Maze, route: Route | None, corners: ArrayLike | None = None) -> Line:
    """Return the line through `corners` if they are given, or else along the route."""
    layout, axes = layout_of(maze), len(maze.shape)
    if corners is not None or not route:
        points = layout.centres(np.reshape(() if corners is None else corners, (-1, axes)))
        return Line(points, np.zeros(points[0, 1:].shape[0], bool))
    if isinstance(route, OwnCells):  # each twice, so that a cell on its own is a dot
        cells = route.cells.repeat(2, axis=0)
        gaps = jumps_in(maze, cells) | (np.abs(np.diff(cells, axis=0)) > 1).any(axis=1)
        gaps[1::2] |= not route.is_ordered
        return Line(layout.centres(cells), gaps, has_arcs=False)
    is_plain = maze._lattice.is_square_2d and not (maze._step_rules or maze.turn)
    if is_plain and corridor_of(maze) >= WIDE_CORRIDOR and len(route.cells) > 2:
        from mazeway.show.middle import down_the_middle

        middle = down_the_middle(maze, route.cells, corridor_of(maze), route.shortest)
        return Line(layout.centres_at(middle)[None], np.zeros(len(middle) - 1, bool))
    jumps, keep = jumps_in(maze, route.cells), np.ones(len(route.cells), bool)
    turns = np.diff(maze._lattice.places(route.cells), 2, axis=0).any(axis=1)
    keep[1:-1] = turns | jumps[:-1] | jumps[1:]
    return Line(layout.centres(route.cells[keep]), jumps[keep[:-1]])


def jumps_in(maze: Maze, cells: Cells) -> Mask:
    """Say which steps do not pass over the ground: by links, seams, other layers and leaps."""
    lattice = maze._lattice
    if lattice.is_square_2d:
        return np.zeros(len(cells[1:]), bool)
    steps = np.abs(np.diff(cells, axis=0))
    reach = 2 if maze.moves == 16 else 1
    jumps = np.asarray((steps > reach).any(axis=1) | steps[:, : -lattice.space].any(axis=1))
    if arcs := maze._arcs:
        flat = lattice.flatten(cells)
        pairs = np.column_stack([arcs.tails, arcs.heads])[np.isin(arcs.tails, flat)]
        is_arc = np.isin(keys_of(np.column_stack([flat[:-1], flat[1:]])), keys_of(pairs))
        jumps |= is_arc & (steps.sum(axis=1) > 1)
    return jumps


def cells_crossed(maze: Maze, route: Route) -> Cells:
    """Return a route's cells and, with 16 moves, the two that each long step passes through."""
    cells = route.cells
    if maze.moves != 16 or isinstance(route, OwnCells):
        return cells
    steps = np.diff(cells, axis=0)
    is_seam = (np.abs(steps) > 2) & maze._lattice.rules.wrap
    steps -= is_seam * np.sign(steps) * maze.shape
    is_long = (np.square(steps).sum(axis=1) == 5) & ~steps[:, :-2].any(axis=1)
    at = np.flatnonzero(is_long & (is_seam.any(axis=1) | ~jumps_in(maze, cells)))
    halves = (steps[at] / 2).astype(int)
    between = cells[at, None] + np.stack([halves, steps[at] - halves], axis=1)
    return np.insert(cells, (at + 1).repeat(2), between.reshape(-1, cells.shape[1]) % maze.shape, 0)


def ends_of(maze: MazeSpec, route: Route | None) -> tuple[Cells, Cells]:
    """Return the starts and the goals to mark: the route's own, or else the maze's."""
    starts, goals = (
        np.reshape(() if end is None else end, (-1, len(maze.shape))).astype(np.int32)
        for end in (maze.start, maze.goal)
    )
    if route and not isinstance(route, OwnCells):
        return route.cells[:1], route.cells[-1:] if route.found else goals
    return starts, goals


def link_ends(maze: MazeSpec) -> Points:
    """Return the centres of the cells to mark as portals and stairs."""
    axes = len(maze.shape)
    ends = [np.reshape(end, (-1, axes)) for link in maze.links for end in link[:2]]
    if not 0 < sum(map(len, ends)) <= 2 * MOST_LINK_MARKS:
        return np.empty((0, 2))
    return layout_of(maze).centres(np.concatenate(ends)).reshape(-1, 2)


def line_width(maze: MazeSpec) -> float:
    """Scale the line to the corridor, but keep it visible on a large open map."""
    corridor = corridor_of(maze)
    if corridor < WIDE_CORRIDOR:
        return 0.4 * corridor
    return max(1.5, min(0.3 * corridor, max(maze.shape) / 60))


def mark_radius(maze: MazeSpec, bold: bool) -> float:
    """Unless bold, a mark hides no wall, so that the picture can be read as a maze again."""
    layout = layout_of(maze)
    side = max(layout.size)
    fitting = (0.33 if layout.hexagons else 0.4) * min(corridor_of(maze), max(1, side / 15))
    return max(fitting, side / 130) if bold else fitting
