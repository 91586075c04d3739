"""Move a route to the middle of a picture's corridors. A shortest route touches the walls."""

import numpy as np

from mazeway.model import Cells, Maze
from mazeway.model.bodies.distance import wall_distances
from mazeway.search.api import distances, solve
from mazeway.show.placement import Points

DETOUR = 1.5
"""In corridor widths. A line that is further than this from the route has skipped a detour."""


def down_the_middle(maze: Maze, cells: Cells, corridor: float, keep_detours: bool = True) -> Points:
    """Return a line along the route, found by searching near it with higher costs near walls.

    With `keep_detours`, the line follows the route into dead ends. A shortest route enters one only
    to visit a waypoint. Other routes may enter too many, so turn it off for them.
    """
    margin = int(2 * corridor)
    top, left = corner = (cells.min(axis=0) - margin).clip(0)
    bottom, right = cells.max(axis=0) + margin + 1
    walls = maze.walls[top:bottom, left:right]
    inner = cells - corner
    cropped = Maze(walls, moves=8, cut_corners=maze.cut_corners)
    near = np.isfinite(distances(cropped, inner, limit=corridor).distance)
    clearance = wall_distances(np.pad(walls, 1, constant_values=True), [1, 1], corridor) + 0.5
    clearance = clearance[1:-1, 1:-1]
    costs = (corridor / clearance.clip(1, corridor)).astype(np.float32) ** 2
    line = solve(cropped.replace(walls=~near, costs=costs), inner[0], inner[-1]).cells
    if keep_detours:
        gaps = distances(cropped.replace(walls=~near), line).distance[*inner.T]
        if gaps[farthest := gaps.argmax()] > DETOUR * corridor:
            legs = cells[: farthest + 1], cells[farthest:]
            return np.vstack([down_the_middle(maze, leg, corridor) for leg in legs])

    # Smooth the pixel staircase, except where that would move the line into a wall.
    smooth = _blurred(line, corridor / 6)
    safe = np.hypot(*(smooth - line).T) < clearance[tuple(line.T)] - 1
    safe[[0, -1]] = False
    keep = ~safe | (np.arange(len(line)) % max(1, int(corridor / 8)) == 0)
    return np.asarray(np.where(safe[:, None], smooth, line)[keep] + corner)


def _blurred(line: Cells, sigma: float) -> Points:
    """Apply a Gaussian filter along a line."""
    reach = int(4 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    padded = np.pad(line, ((reach, reach), (0, 0)), "edge")
    return np.column_stack(
        [np.convolve(axis, weights / weights.sum(), "valid") for axis in padded.T]
    )
