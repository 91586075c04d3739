"""Routes and schedules as JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any, TextIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model import Cells, MazeSpec, Route, Schedule, corners_to_show
from mazeway.show.own import OwnCells

Blocks: TypeAlias = Iterator[NDArray[Any]]

BLOCK = 1 << 16
"""A route is written this many cells at a time, since a list of them all may not fit in memory."""


def write_report(
    out: TextIO, maze: MazeSpec, route: Route, corners: Cells | None = None, **extra: Any
) -> None:
    """Write a route as a line of JSON. With no route found, the ends are those of the maze."""
    start = plain(route.cells[0] if route else maze.start)
    goal = plain(route.cells[-1] if route.found else maze.goal)
    fields = totals(maze, route) | {"start": start, "goal": goal}
    fields |= {"snapped": True} if route.snapped else {}
    lists = {"cells": in_blocks(route.cells)}
    if maze._source.world:
        lists["points"] = map(maze.to_world, in_blocks(route.cells))
    if (corners := corners_to_show(route, corners)) is not None:
        lists["corners"] = in_blocks(corners)
        if maze._source.world:
            lists["corner_points"] = map(maze.to_world, in_blocks(corners))
    _write_object(out, fields | extra, lists)


def write_schedule_report(out: TextIO, maze: MazeSpec, schedule: Schedule) -> None:
    """Write a schedule as a line of JSON, with its attributes as the keys."""
    names = "found", "outcome", "reason", "cost", "lower_bound", "makespan"
    fields = {
        name: None if (value := getattr(schedule, name)) == math.inf else value for name in names
    }
    lists = {"cells": (cells[None] for cells in schedule.cells)}
    if maze._source.world:
        lists["points"] = (maze.to_world(cells)[None] for cells in schedule.cells)
    _write_object(out, fields, lists)


def _write_object(out: TextIO, fields: dict[str, Any], lists: Mapping[str, Blocks]) -> None:
    """Write a JSON object with `fields` and then `lists`. Each list is given in blocks."""
    out.write(json.dumps(fields)[:-1])
    for name, blocks in lists.items():
        out.write(f', "{name}": [')
        texts = (json.dumps(block.tolist())[1:-1] for block in blocks)
        out.writelines(f", {text}" if at else text for at, text in enumerate(texts))
        out.write("]")
    out.write("}\n")


def in_blocks(cells: Cells) -> Blocks:
    """Yield cells a few at a time."""
    return (cells[first : first + BLOCK] for first in range(0, len(cells), BLOCK))


def totals(maze: MazeSpec, route: Route) -> dict[str, Any]:
    """Describe a route, without its cells."""
    if isinstance(route, OwnCells):
        raise MazeError("cells of your own have no cost to report. Use .csv, .txt or a picture.")
    return {
        "found": route.found,
        "outcome": route.outcome,
        "steps": route.steps,
        "cost": float(route.cost) if math.isfinite(route.cost) else None,
        "length": float(route.length) if math.isfinite(route.length) else None,
        "unit": maze.unit,
        "shortest": bool(route.shortest),
        "algorithm": route.algorithm,
        "explored": int(route.explored),
    }


def plain(end: Any) -> Any:
    """Convert an array or a tuple to nested lists, for JSON. None stays None."""
    return np.asarray(end).tolist()
