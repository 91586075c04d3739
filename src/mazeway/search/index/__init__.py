"""What `Solver.prepare` builds. docs/many-queries.md describes it for users.

The connected regions are labelled first, which answers any pair of cells that no route joins. For
the other pairs, a maze with no loops gets a forest, one without costs gets a contraction hierarchy,
and one with costs gets landmarks.
"""

from contextlib import suppress

import numpy as np

from mazeway.kernels.general.connectivity import Connectivity
from mazeway.kernels.index.forest import Forest, HasLoop, TreeQuery
from mazeway.kernels.planar.census import count_cells
from mazeway.kernels.support.board import Board
from mazeway.kernels.support.features import Feature as F
from mazeway.model import Maze, unsupported_features
from mazeway.search.index.hierarchy import hierarchy_of
from mazeway.search.index.landmarks import landmarks_of
from mazeway.search.index.tables import Labels, NoIndex, Tables, scratch_bytes
from mazeway.search.planner.boards import board_of, is_two_way
from mazeway.search.planner.features import features_of
from mazeway.search.planner.planner import Index
from mazeway.search.planner.table import METHOD_NAMED

FOREST_TIME = 5
"""Nanoseconds for each cell of a route."""


def build_index(maze: Maze, memory: int) -> Index:
    """Build an index within `memory` bytes. If there can be none, the result says why."""
    board, labels = board_of(maze), None
    try:
        if is_two_way(maze):
            labels = _regions(board._replace(turn=0.0), memory)
        label_bytes = 0 if labels is None else labels.nbytes
        tables = _tables(maze, board, labels, memory - label_bytes)
        if tables.memory > memory - label_bytes:
            raise MemoryError
    except MemoryError:
        return Index(maze, labels, why_none="it would not fit the memory")
    except NoIndex as reason:
        return Index(maze, labels, why_none=str(reason))
    return Index(
        maze,
        labels,
        lambda _, allowed: tables.make(allowed - label_bytes),
        tables.memory + label_bytes,
        tables.time,
    )


def _tables(maze: Maze, board: Board, labels: Labels | None, memory: int) -> Tables:
    features = features_of(maze)
    if not METHOD_NAMED["index"].takes(features | F.PREPARED):
        raise NoIndex(
            f"an index needs a plain grid, and this maze has {unsupported_features(maze)}"
        )
    with suppress(MemoryError, HasLoop):
        forest = Forest(board, count_cells(board).open, memory)
        return Tables(
            lambda allowed: TreeQuery(forest, allowed - forest.memory),
            forest.memory + scratch_bytes(board),
            FOREST_TIME,
        )
    if not features & F.COSTS:
        return hierarchy_of(board, memory)
    if features & F.FREE_STEPS:
        raise NoIndex("landmarks cannot serve a maze in which some cells cost nothing")
    return landmarks_of(board, features, labels, memory)


def _regions(board: Board, memory: int) -> Labels | None:
    """Return the label of each cell's region, or None if there is only one region."""
    kernel = Connectivity(board, True, memory)
    labels = kernel.regions()
    if (count := labels.max()) <= 1:
        return None
    narrow = np.min_scalar_type(count)
    fits = kernel.memory + narrow.itemsize * board.size <= memory
    return labels.astype(narrow) if fits else labels
