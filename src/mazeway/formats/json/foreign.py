"""Read another program's JSON object, which has a grid and perhaps ends among its keys."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from mazeway.errors import ANY_CELL, MazeError, counted
from mazeway.files import Options
from mazeway.formats.json.shapes import (
    as_grid,
    as_rows,
    as_whole_number,
    cell_of,
    cells_in,
    first_of,
    grid_from_wall_list,
    is_cell_list,
)
from mazeway.model import GRID, RULES, Cells, Maze, with_source
from mazeway.recognize import judging
from mazeway.recognize.asking import asks_once
from mazeway.recognize.grid import Grid
from mazeway.recognize.symbols import listing
from mazeway.recognize.text.blanks import with_outside
from mazeway.recognize.text.body import with_skipped

GRIDS = ("maze", "grid", "map", "board", "layout", "matrix", "rows", "cells", "tiles", "data")
ENDS = {
    "start": ("start", "starts", "source", "entrance", "entry", "player"),
    "goal": ("goal", "goals", "end", "exit", "finish", "target", "destination"),
}
HEIGHTS, WIDTHS = ("rows", "height", "h", "sizey"), ("cols", "columns", "width", "w", "sizex")
SIZES, ROUTES = (*HEIGHTS, *WIDTHS, "size"), ("path", "route", "solution")
WALL_LISTS = ("walls", "obstacles", "blocked")
OBSTACLES = (*WALL_LISTS, "costs", "weights", "terrain", "portals", "links")
"""Keys whose lists would change the route, and so cannot be skipped."""

_OBSTACLE_WORD = re.compile("wall|obstacle|block|barrier|cost|weight|terrain|portal|link")


def has_named_grid(given: dict[str, Any]) -> bool:
    """Return True if an object holds a grid in another program's layout."""
    size = _size(given)
    has_rows = any(as_rows(given.get(key), size) for key in GRIDS)
    return has_rows or is_cell_list(given.get("walls"), size)


@asks_once
def read_object(given: dict[str, Any], options: Options) -> Maze:
    """Find the grid and the ends among an object's keys, and read it as a typed maze."""
    given = _flattened(given)
    size, ends = _size(given), _end_keys(given, options)
    key = _grid_key({k: v for k, v in given.items() if k not in ends.values()}, size)
    orders = [1, -1]  # a bare pair may be row,col or x,y
    if size and key not in GRIDS and is_cell_list(given[key], size):
        # If the size is given as "rows", pairs are row,col. If it is a "width", they are x,y.
        orders = [1 if "rows" in given or "size" in given else -1]
        grid = grid_from_wall_list(cells_in(given[key], orders[0]), size, options)
        options = replace(options, wall=options.wall or "1")
    else:
        rows = as_rows(given[key], size) or []
        if key not in GRIDS:
            check_is_whole_maze(given, key, rows, ends.values())
        grid = as_grid(rows, options)
    stated = {name: given[key] for name, key in ends.items() if getattr(options, name) is None}
    maze = _with_ends(grid, stated, orders, options)
    return with_other_keys(maze, given, [key, *ends.values()], options, is_own=False)


def with_other_keys(
    maze: Maze, given: dict[str, Any], used: list[str], options: Options, is_own: bool
) -> Maze:
    """Apply the rules in an object, and also its ends if `is_own`. Record the skipped keys."""
    maze = maze.replace(**{rule: given[rule] for rule in RULES if given.get(rule) is not None})
    for name, key in _end_keys(given, options).items() if is_own else ():
        value = given[key]
        if getattr(options, name) is None:
            end: dict[str, Any] = {name: cell_of(value) if isinstance(value, dict) else value}
            maze = maze.replace(**end)
        used += [key]
    sizes = [*maze.shape, *(side // 2 for side in maze.shape)]
    used += [*RULES, *(key for key in SIZES if as_whole_number(given.get(key)) in sizes)]
    return with_skipped(maze, _skipped_keys(given, used))


@asks_once
def read_grid(rows: Any, options: Options) -> Maze:
    """Read rows of numbers or characters."""
    if not (rows := as_rows(rows, None)):
        raise MazeError("its grid must be a list of rows.")
    return judging.read_grid(as_grid(rows, options), options)


def check_is_whole_maze(
    given: dict[str, Any], key: str, rows: list[Any], used: Iterable[str]
) -> None:
    """Raise if the other keys suggest that `rows` are only a part of the maze.

    This is needed when the name of the key does not identify it as the grid, because a list of
    `[row, col, cost]` also looks like a grid.
    """
    skipped = {key, *used, *ROUTES, *RULES, *ENDS["start"], *ENDS["goal"]}
    others = [name for name, value in given.items() if name not in skipped and _is_table(value)]
    if others:
        problem = f"{listing([key, *others])} may each hold a part of the maze."
        raise MazeError(problem, 'Give the whole maze as one list of rows, named "maze".')
    sides = (as_whole_number(first_of(given, (*names, "size"))) for names in (HEIGHTS, WIDTHS))
    height, width = cell_of(given.get("size")) or sides
    if height and width and not {len(rows), len(rows) // 2} & {height, width}:
        problem = f"{listing([key])} has {counted(len(rows), 'row')}"
        advice = 'If it is the whole maze, name it "maze".'
        raise MazeError(f"{problem}, but the maze is {height} x {width}.", advice)


def _is_table(value: Any) -> bool:
    """Return True if a value is a list of lists or of objects, as a list of cells is."""
    return isinstance(value, list) and any(isinstance(item, list | dict) for item in value)


def _skipped_keys(given: dict[str, Any], used: list[str]) -> list[str]:
    """Describe the keys that were not read. Refuse one that may hold a part of the maze."""
    keys = [key for key, value in given.items() if key not in used and value not in (None, [], {})]
    for key in keys:
        is_named_list = key in OBSTACLES and isinstance(given[key], list)
        if is_named_list or (_OBSTACLE_WORD.search(key) and _is_table(given[key])):
            raise MazeError(
                f"it holds {listing([key])} beside its grid, and mazeway cannot tell how the two "
                'combine. Remove one, or give just two grids, named "walls" and "costs".'
            )
    return [f"the key{'s' * (len(keys) > 1)} {listing(keys)}"] if keys else []


def _flattened(given: dict[str, Any]) -> dict[str, Any]:
    """Move the keys of inner objects, such as "level", to the top. Join "startX" and "startY"."""
    pairs: list[tuple[str, Any]] = []
    joined: dict[str, dict[str, Any]] = {}
    for key, value in given.items():
        inner = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(inner, dict) and not cell_of(inner):
            pairs += _flattened({name.lower(): each for name, each in inner.items()}).items()
        elif part := re.fullmatch(rf"({'|'.join(sum(ENDS.values(), ()))})_?(x|y|row|col)", key):
            joined.setdefault(part[1], {})[part[2]] = value
        else:
            pairs.append((key, value))
    pairs += joined.items()
    return dict(pairs) if len(dict(pairs)) == len(pairs) else given


def _size(given: dict[str, Any]) -> tuple[int, int] | None:
    """Return the numbers of rows and columns that the object gives, or None.

    If it has exactly two numbers and their keys are unknown, they are the width and the height.
    """
    others = [key for key in given if key not in (*RULES, *GRID, "on_ground")]
    numbers = {key: number for key in others if (number := as_whole_number(given[key]))}
    rows, cols = (first_of(numbers, (*keys, "size")) for keys in (HEIGHTS, WIDTHS))
    if len(numbers) == 2 and not rows and not cols:
        cols, rows = numbers.values()
    return cell_of(given.get("size")) or ((rows, cols) if rows and cols else None)


def _grid_key(given: dict[str, Any], size: tuple[int, int] | None) -> str:
    """Return the key of the grid.

    A usual name comes first, then any key with rows, and then a list of walls.
    """
    lists = [key for key, value in given.items() if is_cell_list(value, size)]
    grids = {key: rows for key, value in given.items() if (rows := as_rows(value, size))}
    plain = [key for key in grids if key not in (*lists, *ROUTES)]
    for keys in (
        [key for key in grids if key in GRIDS],
        [key for key in plain if len({*map(len, grids[key])}) == 1] or plain,
        [key for key in lists if key in WALL_LISTS] or [key for key in lists if key not in ROUTES],
    ):
        if len(keys) == 1:
            return keys[0]
        if keys:
            break
    raise MazeError('it must hold one grid, as a list of rows named "maze" or "grid".')


def _end_keys(given: dict[str, Any], options: Options) -> dict[str, str]:
    """Return the keys that hold the start and the goal.

    If no key has a known name and exactly two keys hold cells, use those two.
    """
    cells = [key for key, value in given.items() if cell_of(value) and key not in (*RULES, *SIZES)]
    found: dict[str, str] = {}
    for name, aliases in ENDS.items():
        named = [key for key in aliases if given.get(key) is not None]
        keys = [key for key in named if isinstance(given[key], list | dict)]
        keys = keys or [key for key in cells if key.startswith(aliases)] or named[:1]
        if any(given[key] != given[keys[0]] for key in keys) and getattr(options, name) is None:
            raise MazeError(f"{listing(keys)} both give the {name}.", "Say {}.", {name: ANY_CELL})
        found |= {name: keys[0]} if keys else {}
    return found or (dict(zip(ENDS, cells, strict=True)) if len(cells) == 2 else {})


def _with_ends(grid: Grid, stated: dict[str, Any], orders: list[int], options: Options) -> Maze:
    """Read the grid with the ends that the object states.

    A bare pair may be row,col or x,y, which are the `orders` 1 and -1. It is used if only one order
    fits the grid, or if the walls or a mark confirm one. Otherwise the user is asked.
    """
    readings = [
        {name: grid.cells_at(cells_in(value, order)) for name, value in stated.items()}
        for order in orders
    ]
    readings = [ends for ends in readings if _are_inside(ends, grid)] or readings[:1]
    first, last = readings[0], readings[-1]
    clear = [name for name, at in first.items() if len(at) and np.array_equal(at, last[name])]
    if all(len(first.get(name, ())) == 1 for name in ENDS):
        grid = replace(grid, stated=[np.vstack([ends["start"], ends["goal"]]) for ends in readings])
    given_ends: dict[str, Any] = {name: first[name].squeeze() for name in clear}
    options = replace(options, **given_ends)
    maze = judging.read_grid(with_outside(grid, options), options)
    for name in [name for name in stated if name not in clear]:
        known = [*(ends[name] for ends in readings), *maze._source.marks.values()]
        if not any(np.array_equal(np.squeeze(each), getattr(maze, name)) for each in known):
            problem = f"its {name} is {json.dumps(stated[name]):.40}, but is that row,col or x,y?"
            question = maze._source.question or MazeError(problem, "Say {}.", {name: ANY_CELL})
            no_end: dict[str, Any] = {name: None}
            maze = with_source(maze.replace(**no_end), replace(maze._source, question=question))
    return maze


def _are_inside(ends: dict[str, Cells], grid: Grid) -> bool:
    return all((cells < grid.cells.shape).all() for cells in ends.values())
