"""The index for a maze with loops and no costs: a contraction hierarchy of the cells at corners."""

import math

from mazeway.kernels.index.contraction import Contraction
from mazeway.kernels.index.hierarchy import BYTES_PER_NODE, Hierarchy
from mazeway.kernels.index.hierarchy_tables import store_moves, tabulate_core
from mazeway.kernels.index.hub_labels import BYTES_PER_HUB, Labelling
from mazeway.kernels.index.subgoals import Subgoals
from mazeway.kernels.support.board import Board
from mazeway.search.index.tables import NoIndex, Tables, scratch_bytes

MAX_SUBGOALS = 2_000_000
"""Each takes about 400 bytes while the hierarchy is built."""

ARCS_PER_CELL, MAX_ARCS = 3, 10_000_000
"""Pairs of subgoals in sight of each other. Scattered walls have fewer; facing staircases, more."""

WORK_PER_CELL, MAX_WORK = 4_000, 6_000_000_000
"""Arcs that contraction may look at, at about 5 ns each. Walls scattered on a tenth of the cells,
the hardest maze that gains much, use it all."""

MAX_CORE = 1 / 32
"""With a larger share of the subgoals in a core that has no tables, a plain search is as quick."""

PAIRS_PER_NODE, PAIRS_PER_CELL, MAX_PAIRS = 25, 16, 4096**2
"""The core's tables take 10 bytes for each pair of its nodes. Contraction aims for the first of
these sizes; if it stops short, the other two say whether a larger core may still have them."""

HUBS_PER_NODE, HUBS_PER_CELL, MAX_HUBS = 200, 8, 8_000_000

EXPANSION_TIME = 400
"""Nanoseconds."""

_TOO_MANY = "the walls have too many corners"


def hierarchy_of(board: Board, memory: int) -> Tables:
    try:
        subgoals = Subgoals(board, MAX_SUBGOALS, memory)
        nodes, work = len(subgoals), min(WORK_PER_CELL * board.size, MAX_WORK)
        pairs = min(PAIRS_PER_CELL * board.size, MAX_PAIRS, memory // 40)  # a quarter of the memory
        keep = min(math.isqrt(min(PAIRS_PER_NODE * nodes, pairs)), nodes // 4)
        core = _contract(subgoals, keep, work, memory - subgoals.memory)
    except OverflowError:
        raise NoIndex(_TOO_MANY) from None
    tabulated = core**2 <= pairs and tabulate_core(subgoals, core, work)
    if not tabulated and core > MAX_CORE * nodes:
        raise NoIndex(_TOO_MANY)
    store_moves(subgoals)
    if tabulated:
        spare = memory - subgoals.memory
        hubs = min(HUBS_PER_NODE * nodes, HUBS_PER_CELL * board.size, MAX_HUBS)
        Labelling(subgoals, spare).label(min(hubs, spare // 4 // BYTES_PER_HUB), work // 4)
    return Tables(
        lambda allowed: Hierarchy(subgoals, allowed - subgoals.memory),
        subgoals.memory + BYTES_PER_NODE * nodes + scratch_bytes(board),
        EXPANSION_TIME,
    )


def _contract(subgoals: Subgoals, keep: int, work: int, memory: int) -> int:
    """Contract a graph and return the size of its core. Too many arcs raise OverflowError."""
    contraction = Contraction(subgoals, memory)
    contraction.connect(min(ARCS_PER_CELL * subgoals.board.size, MAX_ARCS))
    core = contraction.contract(keep, work)
    contraction.finish()
    return core
