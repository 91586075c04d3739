"""JSON objects: a maze with its rules and ends, or a route. `text.py` reads bare number arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, refusing
from mazeway.files import File, Options, create_text
from mazeway.formats.json import foreign, own
from mazeway.formats.report import write_report, write_schedule_report
from mazeway.model import Cells, Maze, MazeSpec, Route, Schedule
from mazeway.recognize.symbols import listing


def read(file: File, options: Options) -> Maze:
    """Read mazeway's own JSON, or another program's object with a grid in it."""
    failures = RecursionError, ValueError
    with refusing("this JSON is nested too deeply, or holds too long a number.", *failures):
        try:
            value = json.loads(file.text(), object_pairs_hook=_dict_without_conflicts)
        except json.JSONDecodeError as error:
            problem = f"this is cut off or not JSON: {error.msg}."
            raise MazeError(problem, line=error.lineno) from None
    pairs = value.items() if isinstance(value, dict) else [("grid", value)]
    given = _dict_without_conflicts([(key.lower(), value) for key, value in pairs])
    if "outcome" in given or "geometry" in given:
        raise MazeError("this describes a route, and is not a maze.")
    is_own = not foreign.has_named_grid(given) and ("walls" in given or "costs" in given)
    return own.read_object(given, options) if is_own else foreign.read_object(given, options)


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write a route with its totals or, with no route, the whole maze."""
    with create_text(path) as out:
        if route is None:
            print(json.dumps(own.as_object(maze), allow_nan=False), file=out)
        else:
            write_report(out, maze, route, corners)


def write_poses(
    path: Path, maze: MazeSpec, route: Route, corners: Cells | None, poses: NDArray[np.float64]
) -> None:
    """Write a route, with its poses as one more key."""
    with create_text(path) as out:
        write_report(out, maze, route, corners, poses=poses.tolist())


def write_schedule(path: Path, maze: Maze, schedule: Schedule) -> None:
    """Write every agent's cell at every turn, with the totals."""
    with create_text(path) as out:
        write_schedule_report(out, maze, schedule)


def _dict_without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict, but refuse a key with two different values, since one would be lost."""
    found = dict(pairs)
    for key, value in pairs if len(found) < len(pairs) else ():
        if value != found[key]:
            raise MazeError(f"it has the key {listing([key])} twice. Keep one.")
    return found
