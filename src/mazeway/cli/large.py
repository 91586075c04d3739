"""Support for mazes that are too large to load into memory."""

import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mazeway.cli.loading import SMALL, check_rules_used, describe_maze
from mazeway.cli.options import in_use
from mazeway.cli.terminal import note, progress
from mazeway.errors import MazeError
from mazeway.files import MAX_BYTES, File, Options, is_store, marks_of, names_store
from mazeway.formats.fields import FIELD_FILES
from mazeway.formats.raster.opening import VOLUME_MOVES
from mazeway.formats.table import has_windows
from mazeway.model import MAX_CELLS

if TYPE_CHECKING:
    from mazeway.tiled.sources import LargeMaze

ROUTE_FILES = (".csv", ".geojson", ".json")
"""The output formats that need only the route, and not the maze's cells."""

MAX_FIELD_BYTES = 800_000_000
"""A field that needs more memory is computed tile by tile, which is at least twice as slow."""

ASSUMED_MEMORY = 8 << 30
"""Bytes, for a system that does not report its memory."""

IN_MEMORY_OPTIONS = (
    *("--algorithm", "--via", "--nearest", "--smooth", "--watch", "--understood"),
    *("--radius", "--soft", "--wrap"),
)
"""The options that need the whole maze in memory."""

CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def open_in_tiles(
    file: File,
    options: Options,
    memory: int | None,
    scheduler: str | None,
    outputs: Sequence[Path],
    is_field: bool = False,
    avoid_needs_memory: bool = False,
) -> "LargeMaze | None":
    """Open a file to be solved tile by tile, or return None if it should be loaded into memory."""
    if scheduler is None and not has_windows(file):
        return None
    streamed = FIELD_FILES if is_field else ROUTE_FILES
    unsupported = _unsupported_in_tiles(options) + ["--avoid"] * avoid_needs_memory
    unsupported += [f"-o {path}" for path in outputs if path.suffix.lower() not in streamed]
    reason = "--scheduler solves tile by tile"
    if scheduler is None:
        if not (maze := _try_open(file, options)):
            return None
        spec = maze.spec
        missing = (options.start or spec.start) is None, (options.goal or spec.goal) is None
        must_find_ends = (all(missing) if is_field else any(missing)) and not is_store(file.path)
        prefers_memory = bool(unsupported) or must_find_ends
        limit = _memory_limit(file, memory, is_field, prefers_memory)
        if (need := _bytes_in_memory(maze, options)) <= min(limit, _machine_memory() / 2):
            return None
        size = "too much" if need == math.inf else f"about {need / 1e6:,.0f} MB"
        reason = f"{file.name} would take {size}, and so is solved tile by tile"
    if unsupported:
        raise MazeError(f"{unsupported[0]} needs the whole maze in memory, but {reason}.")
    maze = _open(file, options)
    note(f"{file.name}: {describe_maze(maze.spec)}, tile by tile")
    return maze


def convert_in_windows(file: File, out: Path, options: Options) -> bool:
    """Copy a large array to a store or a `.npy` file a window at a time, or return False."""
    is_array = out.suffix.lower() == ".npy"
    can_stream = (is_array or names_store(out)) and has_windows(file)
    if not can_stream or _unsupported_in_tiles(options):
        return False
    from mazeway.tiled.converting import write_array, write_store

    maze = _try_open(file, options)
    if not maze or len(maze.grid.shape) > 2 or _bytes_in_memory(maze, options) <= SMALL:
        return False
    maze = _open(file, options)
    note(f"{file.name}: {describe_maze(maze.spec)}")
    with progress(f"Writing {out}", 1) as report:
        (write_array if is_array else write_store)(maze, out, report)
    if is_array:
        flags = " It reads back with --costs --wall none." if maze.numbers.has_costs else ""
        note(f"{out} holds the cells alone, without ends, rules or scale.{flags}")
    return True


def _unsupported_in_tiles(options: Options) -> list[str]:
    """List the requested options that are not supported tile by tile."""
    from mazeway.tiled.sources import MOVES

    marks = [f"the mark {mark!r}" for mark in marks_of(options.start) + marks_of(options.goal)]
    turn = ["--turn"] if options.turn else []
    moves = [] if options.moves in (None, *MOVES) else [f"--moves {options.moves}"]
    return [*in_use(*IN_MEMORY_OPTIONS), *marks, *turn, *moves]


def _memory_limit(file: File, memory: int | None, is_field: bool, prefers_memory: bool) -> float:
    """Return the most bytes that a maze may need and still be loaded into memory."""
    from mazeway.tiled.memory import DEFAULT_MEMORY

    if prefers_memory:
        return math.inf if memory is None else max(memory, SMALL)
    if is_store(file.path):
        return memory or DEFAULT_MEMORY
    return memory or (MAX_FIELD_BYTES if is_field else math.inf)


def _open(file: File, options: Options) -> "LargeMaze":
    from mazeway.tiled.sources import open_file

    maze = open_file(file, options)
    check_rules_used(maze.spec, options)
    return maze


def _try_open(file: File, options: Options) -> "LargeMaze | None":
    """Open a file to learn its size. Return None on an error, which loading it will report."""
    from mazeway.tiled.sources import open_file

    costs = options.costs or options.reads_heights
    moves = options.moves if options.moves in VOLUME_MOVES else None
    for_size = Options(moves=moves, costs=costs, prices=options.prices, band=options.band)
    with suppress(MazeError):
        return open_file(file, for_size)
    return None


def _bytes_in_memory(maze: "LargeMaze", options: Options) -> float:
    """Estimate the peak memory to load and solve a maze, or return inf if it is too large."""
    from mazeway.tiled.memory import HEIGHT_BYTES

    cells, size = math.prod(maze.grid.shape), maze.grid.dtype.itemsize
    if maze.spec._lattice.size > MAX_CELLS or cells * size > MAX_BYTES:
        return math.inf
    bytes_per_cell = 3 * max(size, 4) + 12 if maze.numbers.has_costs else size + 7
    return cells * (bytes_per_cell + HEIGHT_BYTES * (options.heights is not None))


def _machine_memory() -> int:
    """Return the bytes that the machine, its container and the process's own limit allow."""
    if sys.platform == "win32":
        return ASSUMED_MEMORY
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for name in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text()))
    return min(limit for limit in limits if limit > 0)
