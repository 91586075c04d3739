"""Run a search, and pack it for the page to replay."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.formats.report import totals
from mazeway.model import Mask, Maze, Route, lattice_of, seam_jumps
from mazeway.playground.packet import Packet
from mazeway.search.api import solve
from mazeway.search.compare import Trial, excess, is_lucky, run_trial
from mazeway.show.line import jumps_in, middle_line
from mazeway.show.mosaic import size_of
from mazeway.show.placement import Placement
from mazeway.show.replay import Replay, is_too_long
from mazeway.typing import AlgorithmName

EXACT_EVENTS = 4_000_000
"""A longer trace is sent as `FRAMES` steps on a grid of at most `COARSE_SIDE` cells per side."""

FRAMES, COARSE_SIDE = 400, 1400


def run_search(maze: Maze, algorithm: AlgorithmName, traced: bool) -> tuple[Trial, Route]:
    """Time an algorithm. If `traced`, run it again with a trace, unless that would be too long."""
    trial = run_trial(maze, algorithm)
    if not traced or is_too_long(trial.route):
        return trial, trial.route
    return trial, solve(maze, algorithm=algorithm, trace=True)


def search_packet(maze: Maze, algorithm: AlgorithmName, corridor: float = 1) -> Packet:
    """Run an algorithm, and return its route and every step of its search.

    `corridor` is the width of a picture's corridors. Without a trace, the cells that were explored
    stand for the search's steps, of which there are at least as many.
    """
    trial, route = run_search(maze, algorithm, traced=True)
    best = solve(maze) if route and not route.shortest and not route._line else route
    exact = route.trace is None or len(route.trace) <= EXACT_EVENTS
    # The page gives each cell its shape, so even hexagons are sent as plain rows and columns.
    placement, shape = Placement(lattice_of(maze.shape)), maze.shape
    if not exact and max(shape) > COARSE_SIDE:
        shape = size_of(placement, pixels=COARSE_SIDE)[::-1]
    replay = Replay(maze, route, shape, placement)
    facts = {
        **totals(maze, route),
        "reason": route.reason,
        "choice": trial.reason,
        "excess": excess(route, best.cost),
        "lucky": is_lucky(maze, route, best.cost),
        "searchSteps": route.explored if route.trace is None else replay.steps,
        "seconds": trial.seconds,
        "shape": shape,
        "traced": route.trace is not None,
        "exact": exact,
        "depthFirst": replay.depth_first,
    }
    arrays: dict[str, Any] = {"cells": replay.cells, "states": replay.states, "stops": replay.stops}
    arrays |= {"restarts": replay.restarts, "heads": replay.heads, "counts": replay.explored}
    points, jumps = _line_of(maze, route, corridor)
    line: dict[str, Any] = {"route": points, "jumps": jumps.astype(np.uint8)}
    return Packet(facts, line | (arrays if exact else _sampled_steps(replay)))


def _line_of(maze: Maze, route: Route, corridor: float) -> tuple[NDArray[Any], Mask]:
    """Return the points of the line to draw, and True for each of its steps that is a jump."""
    if route._line:
        return route.corners, seam_jumps(route.corners, maze._lattice.laps)
    if (middle := middle_line(maze, route, min(corridor, *maze.shape))) is not None:
        return middle, np.zeros(len(middle) - 1, bool)
    return route.cells, jumps_in(maze, route.cells)


def _sampled_steps(replay: Replay) -> dict[str, NDArray[Any]]:
    """Return `FRAMES` evenly spaced steps, each with only the cells that changed."""
    steps = np.linspace(0, replay.steps, min(FRAMES, replay.steps + 1), dtype=int).tolist()
    before, cells, states = replay.grid.flatten(), [], []
    for step in steps:
        after = replay.seek(step).ravel()
        changed = np.flatnonzero(after != before).astype(np.int32)
        before[changed] = after[changed]
        cells.append(changed)
        states.append(after[changed])
    return {
        "cells": np.concatenate(cells),
        "states": np.concatenate(states),
        "restarts": np.empty(0, np.int32),
        "stops": np.cumsum([len(changed) for changed in cells], dtype=np.int32),
        "heads": replay.heads[steps],
        "counts": replay.explored[steps],
    }
