"""What the commands do with a maze that is too large to hold."""

import math
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mazeway.cli.loading import SMALL, check_rules_used, describe_maze
from mazeway.cli.options import in_use
from mazeway.cli.sites import with_site_files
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
"""The outputs that need no more of the maze than its route."""

WHOLE_FIELD = 800_000_000
"""Bytes. A field that needs more goes tile by tile, although that takes twice as long or more."""

ASSUMED_MEMORY = 8 << 30
"""Bytes, for a system that does not report its memory."""

WHOLE_ONLY = (
    *("--algorithm", "--via", "--nearest", "--smooth", "--watch", "--understood"),
    *("--avoid", "--snap", "--radius", "--soft", "--wrap"),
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
) -> "LargeMaze | None":
    """Open a file to be solved tile by tile, or return None if it is better read whole."""
    if scheduler is None and (options.moves in VOLUME_MOVES or not has_windows(file)):
        return None
    streamed = FIELD_FILES if is_field else ROUTE_FILES
    whole_only = _whole_only(options)
    whole_only += [f"-o {path}" for path in outputs if path.suffix.lower() not in streamed]
    why = "--scheduler solves tile by tile"
    if scheduler is None:
        if not (maze := _try_open(file, options)):
            return None
        header = maze.header
        missing = (options.start or header.start) is None, (options.goal or header.goal) is None
        must_find_ends = (all(missing) if is_field else any(missing)) and not is_store(file.path)
        room = _room(file, memory, is_field, prefers_whole=bool(whole_only) or must_find_ends)
        if (need := _whole_bytes(maze, options)) <= min(room, _machine_memory() / 2):
            return None
        size = "too much" if need == math.inf else f"about {need / 1e6:,.0f} MB"
        why = f"{file.name} would take {size}, and so is solved tile by tile"
    if whole_only:
        raise MazeError(f"{whole_only[0]} needs the whole maze in memory, but {why}.")
    maze = _open(file, options)
    note(f"{file.name}: {describe_maze(maze.header)}, tile by tile")
    return maze


def convert_in_windows(file: File, out: Path, options: Options) -> bool:
    """Copy a large array to a store or a `.npy` file a window at a time, or return False."""
    is_array = out.suffix.lower() == ".npy"
    if not (is_array or names_store(out)) or not has_windows(file) or _whole_only(options):
        return False
    from mazeway.tiled.converting import write_array, write_store

    if not (maze := _try_open(file, options)) or _whole_bytes(maze, options) <= SMALL:
        return False
    maze = _open(file, options)
    note(f"{file.name}: {describe_maze(maze.header)}")
    with progress(f"Writing {out}", 1) as report:
        (write_array if is_array else write_store)(maze, out, report)
    if is_array:
        flags = " It reads back with --costs --wall none." if maze.numbers.has_costs else ""
        note(f"{out} holds the cells alone, without ends, rules or scale.{flags}")
    return True


def _whole_only(options: Options) -> list[str]:
    """Name what was asked for that tiles cannot do."""
    marks = [f"the mark {mark!r}" for mark in marks_of(options.start) + marks_of(options.goal)]
    turn = ["--turn"] if options.turn else []
    moves = [] if options.moves in (None, 4, 8) else [f"--moves {options.moves}"]
    return [*in_use(*WHOLE_ONLY), *marks, *turn, *moves]


def _room(file: File, memory: int | None, is_field: bool, prefers_whole: bool) -> float:
    """Return the most bytes that a maze may need, and still be read whole."""
    from mazeway.tiled.budget import DEFAULT_MEMORY

    if prefers_whole:
        return math.inf if memory is None else max(memory, SMALL)
    if is_store(file.path):
        return memory or DEFAULT_MEMORY
    return memory or (WHOLE_FIELD if is_field else math.inf)


def _open(file: File, options: Options) -> "LargeMaze":
    from mazeway.tiled.sources import open_file

    maze = open_file(file, options)
    check_rules_used(maze.header, options)
    return replace(maze, header=with_site_files(maze.header, options.start, options.goal))


def _try_open(file: File, options: Options) -> "LargeMaze | None":
    """Open a file to learn its size. If that fails, reading it whole will say why."""
    from mazeway.tiled.sources import open_file

    costs = options.costs or options.reads_heights
    with suppress(MazeError):
        return open_file(file, Options(costs=costs, prices=options.prices, band=options.band))
    return None


def _whole_bytes(maze: "LargeMaze", options: Options) -> float:
    """Estimate the peak of reading a maze whole and solving it; inf past the limits for that."""
    from mazeway.tiled.budget import HEIGHT_BYTES

    (rows, cols), size = maze.grid.shape, maze.grid.dtype.itemsize
    if maze.header._lattice.size > MAX_CELLS or rows * cols * size > MAX_BYTES:
        return math.inf
    each = 3 * max(size, 4) + 12 if maze.numbers.has_costs else size + 7
    return rows * cols * (each + HEIGHT_BYTES * (options.heights is not None))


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
