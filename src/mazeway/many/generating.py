"""Many different mazes, each with random ends."""

from __future__ import annotations

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, whole_number
from mazeway.generators import generate as generate_one
from mazeway.generators import kind_named, random_generator
from mazeway.many.stack import Stack
from mazeway.model import Cells, Mask, Maze, lattice_of
from mazeway.typing import ManyOptions, MazeKind, Seed

MAX_CELLS = 1 << 34

MAX_REPEATS = 2000
"""After this many repeats in a row, under a thousandth of what a generator makes is still new."""


def generate(
    n: int,
    rows: int,
    cols: int,
    kind: MazeKind = "backtracker",
    seed: Seed | None = None,
    *,
    loops: float = 0,
    **options: Unpack[ManyOptions],
) -> tuple[Mask, Cells, Cells]:
    """Make `n` mazes, no two alike, and return their `walls`, `starts` and `goals`.

    Two calls may make the same maze, so split one call's result for training and for testing.
    It is an error if the kind does not have `n` different mazes of this size.

    Args:
        n: how many.
        rows, cols, kind, seed, loops: as for `mazeway.generate`. "terrain" has no walls, and is
            refused.
        **options: as for `mazeway.many.distances`. Under these rules, a route joins each start to
            its goal. Both are drawn at random from the maze's largest region.

    >>> [each.shape for each in generate(100, 9, 11, "kruskal", seed=1)]
    [(100, 9, 11), (100, 2), (100, 2)]
    """
    n, rng = whole_number("n", n), random_generator(seed)
    shape = whole_number("rows", rows, 3), whole_number("cols", cols, 3)
    if kind_named(kind) == "terrain":
        raise MazeError("is 'terrain', which has costs and no walls.", subject="kind")
    if n * lattice_of(shape).size > MAX_CELLS:
        raise MazeError(f"{n:,} such mazes are past the limit of {MAX_CELLS:,} cells.")
    stack = Stack(walls := np.empty((n, *shape), bool), options)
    _fill_with_distinct(walls, kind, loops, rng)
    ends, chances = np.empty((2, n, 2), np.int32), rng.random((2, n))

    def choose_ends(part: slice, maze: Maze) -> None:
        ends[:, part] = _joined_pairs(maze, chances[:, part])

    stack.for_each_chunk(choose_ends)
    return walls, ends[0], ends[1]


def _fill_with_distinct(
    walls: Mask, kind: MazeKind, loops: float, rng: np.random.Generator
) -> None:
    count, rows, cols = walls.shape
    seen: set[bytes] = set()
    repeats = 0
    while len(seen) < count:
        maze = generate_one(rows, cols, kind, rng, loops=loops)
        if (key := maze._wall_bits.bits.tobytes()) not in seen:
            walls[len(seen)], repeats = maze.walls, 0
            seen.add(key)
        elif (repeats := repeats + 1) == MAX_REPEATS:
            raise MazeError(
                f"is {count:,}, but only {len(seen):,} different mazes of this kind and size were "
                "found. Make them larger, or take another kind.",
                subject="n",
            )


def _joined_pairs(maze: Maze, chances: NDArray[np.float64]) -> Cells:
    """Pick two cells of each layer's largest region, given two numbers in [0, 1) for each."""
    labels = maze.regions().reshape(len(chances[0]), -1)
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    largest = np.take_along_axis(labels, sizes[labels].argmax(axis=1, keepdims=True), axis=1)
    counts, ranks = sizes[largest[:, 0]], (labels == largest).cumsum(axis=1)
    first = (chances[0] * counts).astype(int)
    second = (first + 1 + (chances[1] * (counts - 1)).astype(int)) % counts
    flat = [(ranks > rank[:, None]).argmax(axis=1) for rank in (first, second)]
    return np.stack(np.divmod(flat, maze.shape[-1]), axis=-1).astype(np.int32)
