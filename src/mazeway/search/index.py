"""What `Solver.prepare` builds. docs/many-queries.md tells the same in words.

The regions come first, and answer the pairs that no route joins. The rest go to the first of
these that suits the maze and fits the memory: a forest, a hierarchy, or `auto`'s own search.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mazeway.kernels.board import Board
from mazeway.kernels.census import take_census
from mazeway.kernels.contraction import Contraction
from mazeway.kernels.forest import Climber, Forest
from mazeway.kernels.hierarchy import BYTES_PER_NODE, Hierarchy
from mazeway.kernels.regions import Regions
from mazeway.kernels.speedups import pack_short_links, tabulate_summit
from mazeway.kernels.subgoals import Subgoals
from mazeway.kernels.turns import can_prune
from mazeway.search import auto
from mazeway.search.plans import Plan, Query
from mazeway.search.sieve import Labels, Sieve

MAX_SUBGOALS = 2_000_000
"""Each takes about 400 bytes while the hierarchy is built."""

LINKS_PER_CELL, MAX_LINKS = 3, 10_000_000
"""Pairs of subgoals in sight of each other. Scattered walls have fewer; facing staircases, more."""

WORK_PER_CELL, MAX_WORK = 4_000, 6_000_000_000
"""Links that contraction may look at, at about 5 ns each. Walls scattered on a tenth of the cells,
the hardest maze that gains much, use it all."""

MAX_CORE = 1 / 32
"""With a larger share of the subgoals in a core that has no tables, a plain search is as quick."""

PAIRS_PER_NODE, PAIRS_PER_CELL, MAX_PAIRS = 25, 16, 4096**2
"""The summit's tables take 10 bytes for each pair of its nodes. Contraction aims for the first of
these sizes; if it stops short, the other two say whether its core may still be the summit."""


def index_plan(board: Board, memory: int) -> Plan | None:
    """Index a board within `memory` bytes. Return None if nothing that fits would help."""
    try:
        labels, loops = _regions(board, memory)
    except MemoryError:
        return None
    held = 0 if labels is None else labels.nbytes
    plan = None
    with suppress(MemoryError, OverflowError):
        plan = _hierarchy(board, memory - held) if loops else _forest(board, memory - held)
    if plan and plan.memory > memory - held:
        plan = None
    if labels is None and (plan or board.costs is not None):
        return plan
    # A hierarchy that failed is not worth trying again, so even a plain search counts as prepared.
    plans = [plan] if plan else auto.choose(board, Query(), shortest=True)
    inner = next((plan for plan in plans if plan.memory <= memory - held), None)
    return inner and _behind_sieve(inner, labels)


def _regions(board: Board, memory: int) -> tuple[Labels | None, bool]:
    """Return each cell's region, unless there is only one, and whether the maze has loops."""
    regions = Regions(board, memory)
    labels, count, loops = regions.survey()
    if count <= 1:
        return None, loops
    narrow = np.min_scalar_type(count)
    fits = regions.memory + narrow.itemsize * board.size <= memory
    return labels.astype(narrow) if fits else labels, loops


def _behind_sieve(inner: Plan, labels: Labels | None) -> Plan:
    if labels is None:
        return replace(inner, algorithm="index")
    return replace(
        inner,
        algorithm="index",
        make=lambda allowed: Sieve(labels, inner.make(allowed - labels.nbytes)),
        memory=inner.memory + labels.nbytes,
    )


def _forest(board: Board, memory: int) -> Plan:
    forest = Forest(board, take_census(board).open, memory)
    return Plan(
        "index",
        lambda allowed: Climber(forest, allowed - forest.memory),
        forest.memory + _scratch(board),
        shortest=True,
        reason="a maze with no loops has one way between two cells",
        effort=0.5,
    )


def _hierarchy(board: Board, memory: int) -> Plan | None:
    # Among lone walls diagonals lead almost straight to the goal: on 512 x 512 cells, seconds of
    # contraction made queries no quicker.
    if board.costs is not None or (can_prune(board) and take_census(board).has_lone_walls):
        return None
    subgoals = Subgoals(board, MAX_SUBGOALS, memory)
    nodes, work = len(subgoals), min(WORK_PER_CELL * board.size, MAX_WORK)
    pairs = min(PAIRS_PER_CELL * board.size, MAX_PAIRS, memory // 40)  # a quarter of the memory
    keep = min(math.isqrt(min(PAIRS_PER_NODE * nodes, pairs)), nodes // 4)
    core = _contract(subgoals, keep, work, memory - subgoals.memory)
    tabulated = core**2 <= pairs and tabulate_summit(subgoals, core, work)
    if not tabulated and core > MAX_CORE * nodes:
        return None
    pack_short_links(subgoals)
    return Plan(
        "index",
        lambda allowed: Hierarchy(subgoals, allowed - subgoals.memory),
        subgoals.memory + BYTES_PER_NODE * nodes + _scratch(board),
        shortest=True,
        reason="the solver was prepared",
        effort=80 if board.equal_steps else 10,
    )


def _scratch(board: Board) -> int:
    """Estimate a searcher's log and its short lists."""
    return board.size // 64 + 16_384


def _contract(subgoals: Subgoals, keep: int, work: int, memory: int) -> int:
    """Contract a graph and return the size of its core. Too many links raise OverflowError."""
    contraction = Contraction(subgoals, memory)
    contraction.link(min(LINKS_PER_CELL * subgoals.board.size, MAX_LINKS))
    core = contraction.contract(keep, work)
    contraction.finish()
    return core
