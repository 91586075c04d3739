"""The index for a maze with loops and no costs: a contraction hierarchy of the cells at corners."""

import math
from contextlib import suppress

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
"""Limits on the pairs of subgoals in sight of each other. Scattered walls stay below them; long
diagonal walls that face each other may not."""

WORK_PER_CELL, MAX_WORK = 4_000, 6_000_000_000
"""Limits on the arcs that contraction may look at, at about 5 ns each. A maze with random walls on
10% of its cells needs all of that."""

MAX_CORE = 1 / 32
"""If a core without tables holds a larger share of the subgoals, a plain search is as fast."""

PAIRS_PER_NODE, PAIRS_PER_CELL, MAX_PAIRS = 25, 16, 4096**2
"""The core's tables have an entry for each pair of its nodes. Contraction aims for the first of
these sizes. If it stops early, the other two say how large a core may still get tables."""

BYTES_PER_PAIR = 10

HUBS_PER_NODE, HUBS_PER_CELL, MAX_HUBS = 200, 8, 4_000_000
"""Limits on the total size of the hub labels. Game and city maps stay below them. Random walls
reach the second, and a query there is no faster with 14."""

TABLE_SHARE = 1 / 4
"""The core's tables, and then the hub labels, may each take this share of the memory."""

MAX_LENGTH_RATIO = 2.0**50
"""The longest possible route over the shortest move. Beyond this, rounding can hide a whole step,
and the ways that the tables store could then go round in a circle."""

EXPANSION_TIME = 400
"""Nanoseconds."""

_TOO_MANY_CORNERS = "the walls have too many corners"


def hierarchy_of(board: Board, memory: int) -> Tables:
    """Build the hierarchy. Raises `NoIndex` if it would pass the limits above."""
    lengths = board.moves.lengths
    if board.size * max(lengths) > MAX_LENGTH_RATIO * min(lengths):
        raise NoIndex("its moves differ too widely in length")
    try:
        subgoals = Subgoals(board, MAX_SUBGOALS, memory)
        nodes, work = len(subgoals), min(WORK_PER_CELL * board.size, MAX_WORK)
        pairs = min(
            PAIRS_PER_CELL * board.size, MAX_PAIRS, int(TABLE_SHARE * memory) // BYTES_PER_PAIR
        )
        keep = min(math.isqrt(min(PAIRS_PER_NODE * nodes, pairs)), nodes // 4)
        core = _contract(subgoals, keep, work, memory - subgoals.memory)
    except OverflowError:
        raise NoIndex(_TOO_MANY_CORNERS) from None
    tabulated = core**2 <= pairs and tabulate_core(subgoals, core, work)
    if not tabulated and core > MAX_CORE * nodes:
        raise NoIndex(_TOO_MANY_CORNERS)
    store_moves(subgoals)
    searcher_bytes = BYTES_PER_NODE * nodes + scratch_bytes(board)
    if tabulated:
        with suppress(MemoryError):
            _add_hub_labels(subgoals, work, memory - subgoals.memory - searcher_bytes)
    return Tables(
        lambda allowed: Hierarchy(subgoals, allowed - subgoals.memory),
        subgoals.memory + searcher_bytes,
        EXPANSION_TIME,
    )


def _contract(subgoals: Subgoals, keep: int, work: int, memory: int) -> int:
    """Contract a graph and return the size of its core. Too many arcs raise OverflowError."""
    contraction = Contraction(subgoals, memory)
    contraction.connect(min(ARCS_PER_CELL * subgoals.board.size, MAX_ARCS))
    core = contraction.contract(keep, work)
    contraction.finish()
    return core


def _add_hub_labels(subgoals: Subgoals, work: int, memory: int) -> None:
    """Label as many nodes as there is room for. Queries are exact with any number."""
    hubs = min(HUBS_PER_NODE * len(subgoals), HUBS_PER_CELL * subgoals.board.size, MAX_HUBS)
    labelling = Labelling(subgoals, memory)
    labelling.label(min(hubs, int(TABLE_SHARE * memory) // BYTES_PER_HUB), work)
