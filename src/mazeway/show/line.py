"""The line that is drawn for a route, and the marks at its ends and at links."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazeway.model import Cells, Mask, Maze, MazeSpec, Route, are_among, corners_to_show, seam_jumps
from mazeway.show.original import corridor_width
from mazeway.show.own import OwnCells
from mazeway.show.placement import Points, Size, placement_of

BULGE = 0.2
"""How far a jump's arc bulges from the straight line, as a fraction of its length."""

WIDE_CORRIDOR = 3
"""In cells. A corridor at least this wide has a centre line that touches no wall."""

MAX_LINK_MARKS = 200
"""With more links, none is marked: they are a rule of movement (as on ice), not portals."""


class Line(NamedTuple):
    """A line through `points`, shaped `(views, n, 2)`.

    A step that is True in `jumps` is drawn as an arc or, if `has_arcs` is False, left as a gap.
    """

    points: Points
    jumps: Mask
    has_arcs: bool = True

    def runs(self) -> Iterator[Points]:
        """Yield the parts of the line between jumps."""
        for view in self.points:
            parts = np.split(view, np.flatnonzero(self.jumps) + 1)
            yield from (part for part in parts if len(part) > 1)

    def arcs(self, size: Size) -> Points:
        """Return each jump as a quadratic Bézier curve that bulges toward the drawing's centre."""
        at = np.flatnonzero(self.jumps & self.has_arcs)
        tails, heads = self.points[:, at].reshape(-1, 2), self.points[:, at + 1].reshape(-1, 2)
        middles, sideways = (tails + heads) / 2, (heads - tails)[:, ::-1] * [-2 * BULGE, 2 * BULGE]
        sideways[(sideways * (np.divide(size, 2) - middles)).sum(axis=1) < 0] *= -1
        return np.stack([tails, (middles + sideways).clip(0, size), heads], axis=1)

    def first_part(self, fraction: float) -> "Line":
        """Return the given fraction of the line, from its start. A jump counts as one cell."""
        lengths = np.linalg.norm(np.diff(self.points, axis=1), axis=2).mean(axis=0)
        along = np.append(0, np.where(self.jumps, 1, lengths).cumsum())
        end = fraction * along[-1]
        count = np.count_nonzero(along <= end)
        if count == len(along) or self.jumps[count - 1]:
            return Line(self.points[:, :count], self.jumps[: count - 1], self.has_arcs)
        tips = [[[np.interp(end, along, axis) for axis in view.T]] for view in self.points]
        points = np.concatenate([self.points[:, :count], tips], axis=1)
        return Line(points, self.jumps[:count], self.has_arcs)


def line_of(maze: Maze, route: Route | None, corners: ArrayLike | None = None) -> Line:
    """Return the line through `corners` if they are given, or else along the route."""
    placement, axes = placement_of(maze), len(maze.shape)
    if (corners := corners_to_show(route, corners)) is not None or not route:
        points = np.reshape(() if corners is None else corners, (-1, axes))
        gaps = seam_jumps(points, maze._lattice.laps)
        return Line(placement.points(points), gaps, has_arcs=False)
    if isinstance(route, OwnCells):  # repeat each, so that a single cell is drawn as a dot
        cells = route.cells.repeat(2, axis=0)
        gaps = jumps_in(maze, cells) | (np.abs(np.diff(cells, axis=0)) > 1).any(axis=1)
        gaps[1::2] |= not route.is_ordered
        return Line(placement.centres(cells), gaps, has_arcs=False)
    if (middle := middle_line(maze, route, corridor_width(maze))) is not None:
        return Line(placement.centres_at(middle)[None], np.zeros(len(middle) - 1, bool))
    jumps, keep = jumps_in(maze, route.cells), np.ones(len(route.cells), bool)
    turns = np.diff(maze._lattice.places(route.cells), 2, axis=0).any(axis=1)
    keep[1:-1] = turns | jumps[:-1] | jumps[1:]
    return Line(placement.centres(route.cells[keep]), jumps[keep[:-1]])


def middle_line(maze: Maze, route: Route, corridor: float) -> Points | None:
    """Return a line down the middle of corridors of this width, or None if they have no middle."""
    if not maze._is_plain or corridor < WIDE_CORRIDOR or len(route.cells) <= 2:
        return None
    from mazeway.show.middle import down_the_middle

    return down_the_middle(maze, route.cells, corridor, route.shortest)


def jumps_in(maze: Maze, cells: Cells) -> Mask:
    """Return True for each step that is a jump.

    A jump uses a link, crosses a wrapped edge, changes layer, or is a long custom move.
    """
    lattice = maze._lattice
    if lattice.is_square_2d:
        return np.zeros(len(cells[1:]), bool)
    steps = np.abs(np.diff(cells, axis=0))
    reach = 2 if maze.moves == 16 else 1
    jumps = np.asarray((steps > reach).any(axis=1) | steps[:, : -lattice.space].any(axis=1))
    if arcs := maze._arcs:
        flat = lattice.flatten(cells)
        pairs = np.column_stack([arcs.tails, arcs.heads])[np.isin(arcs.tails, flat)]
        is_arc = are_among(np.column_stack([flat[:-1], flat[1:]]), pairs)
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
    """Return the starts and the goals to mark: the route's if there is one, or else the maze's."""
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
    if not 0 < sum(map(len, ends)) <= 2 * MAX_LINK_MARKS:
        return np.empty((0, 2))
    return placement_of(maze).centres(np.concatenate(ends)).reshape(-1, 2)


def line_width(maze: MazeSpec) -> float:
    """Return the line's width in cells: it fits the corridors, but stays visible on a large map."""
    corridor = corridor_width(maze)
    if corridor < WIDE_CORRIDOR:
        return 0.4 * corridor
    return max(1.5, min(0.3 * corridor, max(maze.shape) / 60))


def mark_radius(maze: MazeSpec, bold: bool) -> float:
    """Return the radius of a start or goal mark, in cells.

    Unless `bold`, the mark covers no wall, so that the picture can be read as a maze again.
    """
    placement = placement_of(maze)
    side = max(placement.size)
    fitting = (0.33 if placement.hexagons else 0.4) * min(corridor_width(maze), max(1, side / 15))
    return max(fitting, side / 130) if bold else fitting
