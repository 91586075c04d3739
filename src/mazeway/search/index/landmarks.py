"""The index for a maze with costs: each cell's distance from landmarks spread over its region."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mazeway.kernels.index.landmarks import (
    BYTES_PER_CELL,
    MIN_LANDMARKS,
    PATCH,
    LandmarkAStar,
    metric_of,
)
from mazeway.kernels.support.board import UNLIMITED, Board
from mazeway.kernels.support.features import Features
from mazeway.model import Indices
from mazeway.search.index.tables import Labels, NoIndex, Tables
from mazeway.search.planner.plans import field_plan

MAX_LANDMARKS, MAX_TABLE_BYTES = 192, 1 << 28
"""On smooth 512 x 512 costs, a query is 25% slower with 64 landmarks, and no faster with 256."""

MAX_UNIT = 1 / 4
"""The largest unit of distance, in cheapest steps. With more, many cells are expanded twice."""

BUILD_BYTES_PER_CELL = 70
"""The memory that building the table needs, besides the table itself."""

EXPANSION_TIME = 130
"""Nanoseconds."""


def landmarks_of(board: Board, features: Features, labels: Labels | None, memory: int) -> Tables:
    """Measure as many landmarks as fit. Raises MemoryError if too few do, or `NoIndex`."""
    (rows, cols), (tall, wide) = board.lattice.padded, PATCH
    down, across = math.ceil(rows / tall), math.ceil(cols / wide)
    table_bytes = min(MAX_TABLE_BYTES, memory - BUILD_BYTES_PER_CELL * board.size)
    bytes_per_cell = table_bytes // (down * tall * across * wide)
    if bytes_per_cell // 2 < MIN_LANDMARKS:
        raise MemoryError
    fields = _fields(metric_of(board), features, labels)
    farthest = (first := next(fields)).max()
    dtypes = (
        each
        for each in (np.uint16, np.uint32)
        if farthest / np.iinfo(each).max <= MAX_UNIT * board.cheapest
    )
    if not farthest or not (dtype := next(dtypes, None)):
        raise NoIndex("the costs span too wide a range for landmarks")
    count = min(bytes_per_cell // np.dtype(dtype).itemsize, MAX_LANDMARKS)
    if count < MIN_LANDMARKS:
        raise MemoryError
    unit, table = farthest / np.iinfo(dtype).max, np.empty((down, across, count, *PATCH), dtype)
    units = np.zeros((down * tall, across * wide), dtype)
    for landmark, field in zip(range(count), chain([first], fields), strict=False):
        # If distances are clipped, their differences are still lower bounds.
        units[:rows, :cols] = np.minimum(field / unit, np.iinfo(dtype).max).reshape(rows, cols)
        table[:, :, landmark] = units.reshape(down, tall, across, wide).swapaxes(1, 2)
    return Tables(
        lambda allowed: LandmarkAStar(board, table, unit, allowed - table.nbytes),
        table.nbytes + (BYTES_PER_CELL + 1) * board.size + 32_768,
        EXPANSION_TIME,
    )


def _fields(
    board: Board, features: Features, labels: Labels | None
) -> Iterator[NDArray[np.float64]]:
    """Yield the distances from one landmark after another, with 0 at walls.

    A landmark has one cell in each region: the cell that is farthest from all earlier landmarks.
    """
    searcher = field_plan(board.lattice, features).make(board, UNLIMITED)
    cells = np.flatnonzero(board.lattice.open_among(board.walls)).astype(np.int32)
    regions = np.zeros_like(cells) if labels is None else labels[cells]
    cells = cells[np.argsort(regions, kind="stable")]
    sizes = np.unique(regions, return_counts=True)[1]
    firsts = sizes.cumsum() - sizes

    def flood(sources: Indices) -> NDArray[np.float64]:
        distance = np.full(board.size, math.inf)
        distance[sources] = 0
        searcher.flood(sources, distance, math.inf)
        distance[distance == math.inf] = 0
        return distance

    gaps = flood(cells[firsts])[cells]
    while True:
        farthest = np.flatnonzero(gaps == np.maximum.reduceat(gaps, firsts).repeat(sizes))
        yield (field := flood(cells[farthest[np.searchsorted(farthest, firsts)]]))
        np.minimum(gaps, field[cells], out=gaps)
