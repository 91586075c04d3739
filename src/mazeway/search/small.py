"""A lone query that making a solver would take far longer than: a short one, or on a small maze.

Searchers are kept for each kind of maze instead, and are given each new maze's cells.
"""

import math
from functools import partial

import numpy as np

from mazeway.kernels.general.probing import GaveUp
from mazeway.kernels.planar.census import pattern_of
from mazeway.kernels.support.board import UNLIMITED
from mazeway.model.maze import Maze
from mazeway.model.route import Route
from mazeway.search import auto
from mazeway.search.answers import searched
from mazeway.search.boards import board_of
from mazeway.search.plans import ONE_PAIR, plan
from mazeway.search.pool import IdleSearchers, Pool
from mazeway.search.table import KERNELS
from mazeway.search.traits import traits_of

MAX_CELLS = 1 << 17
"""Beside a search of this many cells, a new solver's 50 microseconds matter little."""

NEARBY_FROM = 1 << 13
"""Cells. With fewer, laying a searcher's tables takes under two microseconds."""

MAX_KINDS = 32
"""Each keeps a megabyte or two at most."""

_LIMITED_PAIR = ONE_PAIR._replace(limited=True)
_pools: dict[tuple[object, ...], Pool] = {}
_nearby: dict[tuple[object, ...], IdleSearchers] = {}


def solve_at_once(maze: Maze, start: int, goal: int, limit: float, shortest: bool) -> Route | None:
    """Answer between two flat indices of a plain grid, or return None if that takes a solver."""
    size = maze.lattice.size
    route = _solve_nearby(maze, start, goal, limit) if size >= NEARBY_FROM else None
    if route is None and size <= MAX_CELLS:
        return _solve_small(maze, start, goal, limit, shortest)
    return route


def _solve_nearby(maze: Maze, start: int, goal: int, limit: float) -> Route | None:
    idle = _nearby.get(kind := (maze.lattice, maze.charge))
    if idle is None:
        if len(_nearby) >= MAX_KINDS:
            _nearby.clear()
        bare = board_of(maze)._replace(walls=np.zeros(1, np.uint8), costs=None)
        idle = _nearby[kind] = IdleSearchers(plan(KERNELS["nearby"], bare, ""), UNLIMITED)
    searcher = idle.take()
    try:
        route = searched(
            maze, start, goal, idle.plan, searcher.try_on(maze.ground, start, goal, limit)
        )
    except GaveUp:
        route = None
    idle.searchers.append(searcher)
    return route


def _solve_small(maze: Maze, start: int, goal: int, limit: float, shortest: bool) -> Route:
    lattice, ground = maze.lattice, maze.ground
    pattern = pattern_of(lattice, ground.blocked, ground.costs, ground.least, ground.greatest)
    pool = _pools.get(kind := (lattice, maze.charge, pattern, shortest))
    if pool is None:
        if len(_pools) >= MAX_KINDS:
            _pools.clear()
        board = board_of(maze)
        plans = partial(auto.choose, board, traits_of(board), shortest=shortest)
        pool = _pools[kind] = Pool(plans, None)
    query = ONE_PAIR if limit == math.inf else _LIMITED_PAIR
    plan, answer = pool.run(query, "find_on", ground, start, goal, limit)
    return searched(maze, start, goal, plan, answer)
