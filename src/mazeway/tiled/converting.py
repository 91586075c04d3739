"""Copy a maze into a Zarr store or a `.npy` file, one window at a time."""

from __future__ import annotations

import errno
import math
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.lib.format import open_memmap
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, naming
from mazeway.files import FilePath, atomic_write, check_store, uninterrupted
from mazeway.model import Cell, Cells, MazeSpec
from mazeway.recognize.number_rules import GOAL, START, Counts
from mazeway.recognize.numbers import float_type
from mazeway.search.planner.threads import thread_count
from mazeway.tiled.sources import LargeMaze, open_maze
from mazeway.tiled.threads import explaining_shutdown, thread_pool
from mazeway.tiled.windows import SIDE, CountChecker, all_corners, used_corners, window_at
from mazeway.typing import ConvertOptions, Readable

Progress: TypeAlias = Callable[[float], None]

MAX_THREADS = 4
"""Each thread holds a window and its copies, so this limits the memory."""

MAX_MARKS = 100_000
"""The maximum number of cells marked 3 that a store can list as its goals."""


@explaining_shutdown()
def convert(
    source: Readable | ArrayLike, path: FilePath, **options: Unpack[ConvertOptions]
) -> None:
    """Write a maze to a Zarr store without loading all of it into memory.

    Args:
        source: a path or an array, as for `solve`.
        path: the store to write, named `*.zarr`. It is written atomically.
        options: the rules and ends to store, and how to read the numbers, as for `solve`.
    """
    write_store(open_maze(source, **options), path)


def write_store(maze: LargeMaze, path: FilePath, progress: Progress | None = None) -> None:
    """Write a maze to a Zarr store. `progress` is called with the fraction that is done."""
    from mazeway.formats.store.writer import Writer

    check_store(path)
    if len(maze.grid.shape) > 2:
        raise MazeError("convert cannot take 3 dimensions tile by tile. Solve the array as it is.")
    marks: dict[int, list[Cells]] = {START: [], GOAL: []}

    def put(corner: Cell, numbers: NDArray[Any], cells: NDArray[Any], counts: Counts) -> None:
        writer.put(corner[0], corner[1], cells)
        for mark, found in marks.items():
            if counts.cells[mark] and sum(map(len, found)) <= MAX_MARKS:
                found.append(np.argwhere((numbers == mark) & ~cells)[: MAX_MARKS + 1] + corner)

    with atomic_write(path, maze.spec._source.files) as folder, naming(maze.name):
        writer = Writer(folder, maze.grid.shape, maze.dtype if maze.numbers.has_costs else None)
        _copy(maze, *used_corners(maze, SIDE), put, progress)
        writer.finish(_with_marked_ends(maze.spec, marks))


def write_array(maze: LargeMaze, path: Path, progress: Progress | None = None) -> None:
    """Write a `.npy` file of 0 and 1, or of costs with inf for the walls."""
    shape = maze.grid.shape
    dtype = float_type(maze.dtype) if maze.numbers.has_costs else np.dtype("u1")

    def put(corner: Cell, numbers: NDArray[Any], cells: NDArray[Any], counts: Counts) -> None:
        with scratch.open("r+b") as file:
            for row, line in enumerate(cells.astype(dtype), corner[0]):
                file.seek(offset + (row * shape[1] + corner[1]) * dtype.itemsize)
                file.write(line.tobytes())

    with atomic_write(path, maze.spec._source.files) as scratch, naming(maze.name):
        if math.prod(shape) * dtype.itemsize > shutil.disk_usage(scratch).free:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        offset = open_memmap(scratch, "w+", dtype, shape).offset
        _copy(maze, *all_corners(maze, SIDE), put, progress)


def _copy(
    maze: LargeMaze,
    corners: Iterable[Cell],
    count: int,
    put: Callable[..., None],
    progress: Progress | None,
) -> None:
    """Read the windows at `corners` on threads, and call `put` with each.

    All threads have finished when this returns or raises.
    """
    if maze.slope is not None:
        raise MazeError("cannot be stored. Give it when you solve.", subject="slope")

    def copy(corner: Cell) -> Counts:
        numbers = window_at(maze, corner, SIDE)
        cells, counts = maze.numbers.read_window(numbers, corner)
        put(corner, numbers, cells, counts)
        return counts

    threads, checker = min(thread_count(None), MAX_THREADS), CountChecker(maze)
    running: deque[Future[Counts]] = deque()
    with thread_pool(threads) as pool:
        for sent, corner in enumerate(corners, 1):
            with uninterrupted():  # or a thread could start that the pool does not wait for
                running.append(pool.submit(copy, corner))
            if len(running) > threads:
                checker.add(running.popleft().result())
                if progress:
                    progress((sent - threads) / count)
        for future in running:
            checker.add(future.result())


def _with_marked_ends(spec: MazeSpec, marks: dict[int, list[Cells]]) -> MazeSpec:
    """Use the cell marked 2 as the start and those marked 3 as the goals, unless given."""
    starts, goals = (np.concatenate([np.empty((0, 2), int), *marks[n]]) for n in (START, GOAL))
    if spec.start is None and len(starts) == 1 and len(goals):
        spec = spec.replace(start=starts[0])
    if spec.goal is None and len(starts) <= 1 and len(goals):
        if len(goals) > MAX_MARKS:
            problem = f"the cells marked 3 are past the limit of {MAX_MARKS:,} goals for a store."
            raise MazeError(problem, "Give the goal with {goal}.")
        spec = spec.replace(goal=goals[0] if len(goals) == 1 else np.unique(goals, axis=0))
    return spec
