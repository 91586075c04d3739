"""What `Solver.prepare` builds. docs/many-queries.md tells the same in words.

The regions come first, and answer the pairs that no route joins. The rest go to the first of
these that suits the maze and fits the memory: a forest, a hierarchy, landmarks, or `auto`'s own
search.
"""

import math
from contextlib import suppress

import numpy as np

from mazeway.kernels.general.connectivity import Connectivity
from mazeway.kernels.index.contraction import Contraction
from mazeway.kernels.index.forest import Forest, HasLoop, TreeQuery
from mazeway.kernels.index.hierarchy import BYTES_PER_NODE, Hierarchy
from mazeway.kernels.index.hierarchy_tables import pack_short_arcs, tabulate_core
from mazeway.kernels.index.subgoals import Subgoals
from mazeway.kernels.planar.census import Pattern, take_census
from mazeway.kernels.support.board import Board
from mazeway.search import auto
from mazeway.search.component_filter import ComponentFilter, Labels
from mazeway.search.landmarks import landmark_plan
from mazeway.search.plans import Plan, Query
from mazeway.search.table import KERNELS, PARTS
from mazeway.search.traits import Traits

MAX_SUBGOALS = 2_000_000
"""Each takes about 400 bytes while the hierarchy is built."""

ARCS_PER_CELL, MAX_ARCS = 3, 10_000_000
"""Pairs of subgoals in sight of each other. Scattered walls have fewer; facing staircases, more."""

WORK_PER_CELL, MAX_WORK = 4_000, 6_000_000_000
"""Arcs that contraction may look at, at about 5 ns each. Walls scattered on a tenth of the cells,
the hardest maze that gains much, use it all."""

REPAID_WITHIN, PROBES, MIN_WORK = 25_000, 16, 2_000_000
"""Nor may it look at more than would take as long as this many queries, or 10 ms."""

WORK_OF_EQUAL_STEP, WORK_OF_STEP = 2, 8
"""A cell of a distance field takes as long as this many arcs."""

MAX_CORE = 1 / 32
"""With a larger share of the subgoals in a core that has no tables, a plain search is as quick."""

PAIRS_PER_NODE, PAIRS_PER_CELL, MAX_PAIRS = 25, 16, 4096**2
"""The core's tables take 10 bytes for each pair of its nodes. Contraction aims for the first of
these sizes; if it stops short, the other two say whether a larger core may still have them."""


def index_plan(board: Board, traits: Traits, memory: int) -> Plan | None:
    """Index a board within `memory` bytes. Return None if nothing that fits would help."""
    if not traits <= PARTS["index"]:
        return None
    try:
        labels = _regions(board, memory)
    except MemoryError:
        return None
    held = 0 if labels is None else labels.nbytes
    plan = None
    with suppress(MemoryError, HasLoop):
        plan = _forest(board, memory - held)
    with suppress(MemoryError, OverflowError):
        if not plan and traits <= PARTS["hierarchy"]:
            plan = _hierarchy(board, traits, labels, memory - held)
        elif not plan and traits <= PARTS["landmarks"]:
            plan = _landmarks(board, traits, labels, memory - held)
    if plan and plan.memory > memory - held:
        plan = None
    if labels is None and (plan or board.costs is not None):
        return plan
    # A hierarchy that failed is not worth trying again, so even a plain search counts as prepared.
    plans = [plan] if plan else auto.choose(board, traits, Query(), shortest=True)
    inner = next((plan for plan in plans if plan.memory <= memory - held), None)
    return inner and _behind_filter(inner, labels)


def _regions(board: Board, memory: int) -> Labels | None:
    """Return each cell's region, unless there is only one."""
    kernel = Connectivity(board, True, memory)
    labels = kernel.regions()
    if (count := labels.max()) <= 1:
        return None
    narrow = np.min_scalar_type(count)
    fits = kernel.memory + narrow.itemsize * board.size <= memory
    return labels.astype(narrow) if fits else labels


def _behind_filter(inner: Plan, labels: Labels | None) -> Plan:
    if labels is None:
        return inner._replace(id="index", algorithm="index")
    return inner._replace(
        id="index",
        algorithm="index",
        make=lambda allowed: ComponentFilter(labels, inner.make(allowed - labels.nbytes)),
        memory=inner.memory + labels.nbytes,
    )


def _forest(board: Board, memory: int) -> Plan:
    forest = Forest(board, take_census(board).open, memory)
    return Plan(
        "forest",
        "index",
        lambda allowed: TreeQuery(forest, allowed - forest.memory),
        forest.memory + _scratch(board),
        shortest=True,
        reason="a maze with no loops has one way between two cells",
        effort=0.5,
    )


def _landmarks(board: Board, traits: Traits, labels: Labels | None, memory: int) -> Plan | None:
    """They are kept only if they help: where most costs are the least, the plain estimate does."""
    plain = _work_of(_plain(board, traits), board, labels, memory)
    floods = int(REPAID_WITHIN * plain / (WORK_OF_STEP * board.size))
    plan = landmark_plan(board, labels, floods, memory)
    return plan if plan and 2 * _work_of(plan, board, labels, memory) < plain else None


def _plain(board: Board, traits: Traits) -> Plan:
    return next(auto.choose(board, traits, Query(), shortest=True))


def _work_of(plan: Plan, board: Board, labels: Labels | None, memory: int) -> float:
    """Estimate the work of a query from a few, between cells that are spread over the board."""
    cells = np.flatnonzero(~board.walls).astype(np.int32)
    cells = np.random.default_rng(0).choice(cells, 2 * PROBES) if len(cells) else cells
    bits = np.unpackbits(board.walls[cells, None], axis=1, bitorder="little")
    starts, goals = (8 * cells + bits.argmin(axis=1).astype(np.int32)).reshape(2, -1)
    figures, _ = _behind_filter(plan, labels).make(memory).find_each(starts, goals, False, math.inf)
    work = plan.effort * (WORK_OF_EQUAL_STEP if board.equal_steps else WORK_OF_STEP)
    return float(work * figures[:, 2].sum() + figures[:, 3].sum()) / PROBES


def _hierarchy(board: Board, traits: Traits, labels: Labels | None, memory: int) -> Plan | None:
    # Among lone walls diagonals lead almost straight to the goal: on 512 x 512 cells, seconds of
    # contraction made queries no quicker.
    is_lone = Pattern.LONE_WALLS in auto.board_pattern(board)
    if is_lone and traits <= KERNELS["astar_octile"].handles:
        return None
    repaid = int(REPAID_WITHIN * _work_of(_plain(board, traits), board, labels, memory))
    subgoals = Subgoals(board, MAX_SUBGOALS, memory)
    nodes, work = len(subgoals), min(WORK_PER_CELL * board.size, MAX_WORK, max(repaid, MIN_WORK))
    pairs = min(PAIRS_PER_CELL * board.size, MAX_PAIRS, memory // 40)  # a quarter of the memory
    keep = min(math.isqrt(min(PAIRS_PER_NODE * nodes, pairs)), nodes // 4)
    core = _contract(subgoals, keep, work, memory - subgoals.memory)
    tabulated = core**2 <= pairs and tabulate_core(subgoals, core, work)
    if not tabulated and core > MAX_CORE * nodes:
        return None
    pack_short_arcs(subgoals)
    return Plan(
        "hierarchy",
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
    """Contract a graph and return the size of its core. Too many arcs raise OverflowError."""
    contraction = Contraction(subgoals, memory)
    contraction.connect(min(ARCS_PER_CELL * subgoals.board.size, MAX_ARCS))
    core = contraction.contract(keep, work)
    contraction.finish()
    return core
