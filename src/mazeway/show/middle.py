"""Drawing a route down the middle of a picture's corridors. The shortest one touches the walls."""

import numpy as np
from scipy import ndimage

from mazeway.model import Cells, Maze
from mazeway.search.api import distances, solve
from mazeway.show.layout import Points

DETOUR = 1.5
"""In widths of a corridor. The line keeps within one of the route, unless it has cut a part off."""


def down_the_middle(maze: Maze, cells: Cells, corridor: float, keep_detours: bool = True) -> Points:
    """Search again, close to the route, with higher costs near the walls.

    A shortest route makes a detour only for a waypoint. One that wanders makes too many to keep.
    """
    margin = int(2 * corridor)
    top, left = corner = (cells.min(axis=0) - margin).clip(0)
    bottom, right = cells.max(axis=0) + margin + 1
    walls = maze.walls[top:bottom, left:right]
    inner = cells - corner
    rules = Maze(walls, moves=8, cut_corners=maze.cut_corners)
    near = np.isfinite(distances(rules, inner, limit=corridor).distance)
    clearance = ndimage.distance_transform_edt(np.pad(~walls, 1))[1:-1, 1:-1]
    costs = (corridor / clearance.clip(1, corridor)).astype(np.float32) ** 2
    line = solve(rules.replace(walls=~near, costs=costs), inner[0], inner[-1]).cells
    if keep_detours:
        gaps = distances(rules.replace(walls=~near), line).distance[*inner.T]
        if gaps[tip := gaps.argmax()] > DETOUR * corridor:
            legs = cells[: tip + 1], cells[tip:]
            return np.vstack([down_the_middle(maze, leg, corridor) for leg in legs])

    # Smooth out the pixels' steps, wherever that moves the line by less than its clearance.
    smooth = ndimage.gaussian_filter1d(line.astype(float), corridor / 6, axis=0, mode="nearest")
    safe = np.hypot(*(smooth - line).T) < clearance[tuple(line.T)] - 1
    safe[[0, -1]] = False
    keep = ~safe | (np.arange(len(line)) % max(1, int(corridor / 8)) == 0)
    return np.asarray(np.where(safe[:, None], smooth, line)[keep] + corner)
