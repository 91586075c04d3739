"""A route as the plain values that JSON holds."""

import math
from typing import Any

import numpy as np

from mazeway.cells import Cells
from mazeway.maze import Maze
from mazeway.route import Route


def report(maze: Maze, route: Route, corners: Cells | None = None) -> dict[str, Any]:
    """Describe a route. Its ends are the cells that it joins, or else those that were asked for."""
    facts = {
        **totals(maze, route),
        "start": route.cells[0].tolist() if route else plain(maze.start),
        "goal": route.cells[-1].tolist() if route.found else plain(maze.goal),
        "cells": route.cells.tolist(),
    }
    if maze.source.world:
        facts["points"] = maze.to_world(route.cells).tolist()
    if corners is not None:
        facts["corners"] = corners.tolist()
        if maze.source.world:
            facts["corner_points"] = maze.to_world(corners).tolist()
    return facts


def totals(maze: Maze, route: Route) -> dict[str, Any]:
    """Describe a route, but for where it runs."""
    return {
        "found": route.found,
        "outcome": route.outcome,
        "steps": route.steps,
        "cost": float(route.cost) if math.isfinite(route.cost) else None,
        "length": float(route.length) if math.isfinite(route.length) else None,
        "unit": maze.unit,
        "shortest": bool(route.shortest),
        "algorithm": route.algorithm,
        "explored": int(route.explored),
    }


def plain(end: Any) -> Any:
    """Turn an end into lists, or None."""
    return np.asarray(end).tolist()
