"""The layouts of a grid in JSON: rows, a flat list, objects for cells, or a list of walls."""

import json
import math
import re
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.model import Cells, describe, lattice_of
from mazeway.recognize.conventions import is_cell_word, meaning
from mazeway.recognize.grid import Grid
from mazeway.recognize.numbers import grid_of
from mazeway.recognize.rooms import of_sides
from mazeway.recognize.symbols import listing
from mazeway.recognize.text import grid_in
from mazeway.recognize.text.body import Body
from mazeway.recognize.text.literal import as_line

AXES = ("row", "r", "y"), ("col", "column", "c", "x")
SIDES = [
    tuple(names.split())
    for names in ("north n top up", "east e right", "south s bottom down", "west w left")
]
COSTS = ("cost", "weight")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}(\.0)?")


def as_rows(value: Any, size: tuple[int, int] | None) -> list[Any] | None:
    """Return the rows that a value holds, or None. A flat list needs the grid's `size`."""
    if isinstance(value, str):
        value = value.strip("\n").split("\n") if "\n" in value.strip() else list(value) * bool(size)
        has_lines = any(row[1:] for row in value)
        return as_rows(value, size) if has_lines else _split_into_rows(value, size)
    if not isinstance(value, list) or not value:
        return None
    if all(isinstance(item, dict) for item in value):
        inner = [[each for each in item.values() if isinstance(each, list | str)] for item in value]
        if cell_of(value[0]) or any(len(each) != 1 for each in inner):
            return _arrange_by_position(value) or _split_into_rows(value, size)
        value = [each[0] for each in inner]
    is_flat = not any(isinstance(item, list) for item in value)
    rows = value if all(isinstance(item, list | str) for item in value) else None
    return (_split_into_rows(value, size) if is_flat and size and size[1] > 1 else None) or rows


def as_grid(rows: list[Any], options: Options) -> Grid:
    """Build a grid from rows of characters, numbers, words or objects."""
    if all(row and isinstance(row, list) and isinstance(row[0], dict) for row in rows):
        cells = [_fields(cell) for row in rows for cell in row]
        if len({len(row) for row in rows}) > 1:
            raise MazeError("its rows differ in length.")
        sides = [[first_of(cell, names) for cell in cells] for names in SIDES]
        if all(flag in (0, 1) for side in sides for flag in side):
            return of_sides(np.array(sides, bool).reshape(len(SIDES), len(rows), -1), "wall flags")
        rows = np.reshape(np.array(_symbols(cells, options), object), (len(rows), -1)).tolist()
    if any(isinstance(row, list) and row and isinstance(row[0], list | dict) for row in rows):
        raise MazeError("its grid is nested three deep, but must be a list of rows.")
    lines = [
        row if isinstance(row, str) else as_line(json.dumps(row, ensure_ascii=False)[1:-1])
        for row in rows
    ]
    if not any(line.strip(' ,"') for line in lines):
        raise MazeError("every row is empty.")
    return grid_in(Body(lines), options)[0]


def grid_from_wall_list(cells: Cells, size: tuple[int, int], options: Options) -> Grid:
    """Build a grid in which only these cells are walls."""
    lattice_of(size).check_size()
    if len(outside := cells[(cells >= size).any(axis=1)]):
        raise MazeError(
            "its wall {} is outside its {} x {} cells.".format(describe(outside[0]), *size)
        )
    walls = np.zeros(size, np.uint8)
    walls[tuple(cells.T)] = 1
    return grid_of(walls, options)


def is_cell_list(value: Any, size: tuple[int, int] | None) -> bool:
    """Return True if a value is a list of cells, and not a grid of this size with two columns."""
    if not isinstance(value, list) or not value or size in (None, (len(value), 2)):
        return False
    return all(cell_of(each) and len(each) == 2 for each in value)


def cells_in(value: Any, order: int) -> Cells:
    """Read a cell or a list of cells.

    A bare pair is row,col if `order` is 1, and x,y if it is -1.
    """
    items = value if isinstance(value, list) and not cell_of(value) else [value]
    cells = [(cell_of(item) or ())[:: order if isinstance(item, list) else 1] for item in items]
    return np.array(cells if all(cells) else [], np.int32).reshape(-1, 2)


def cell_of(value: Any) -> tuple[int, int] | None:
    """Read a pair, or an object with a row and a column. Return None for any other value."""
    if isinstance(value, dict):
        fields = {str(key).lower(): each for key, each in value.items()}
        value = [first_of(fields, names) for names in AXES]
    numbers = [as_whole_number(number) for number in value] if isinstance(value, list) else []
    first, second = numbers if len(numbers) == 2 else (None, None)
    return None if first is None or second is None else (first, second)


def as_whole_number(value: Any) -> int | None:
    """Return a value such as 1, 1.0 or "1" as a non-negative integer, or None if it is not one."""
    is_whole = isinstance(value, int | float | str) and _WHOLE_NUMBER.fullmatch(str(value))
    return int(float(value)) if is_whole else None


def _split_into_rows(items: list[Any], size: tuple[int, int] | None) -> list[Any] | None:
    if not size or len(items) != math.prod(size) or not items:
        return None
    return [items[first : first + size[1]] for first in range(0, len(items), size[1])]


def _arrange_by_position(items: list[Any]) -> list[Any] | None:
    """Arrange objects in rows by their own coordinates, if they fill a rectangle."""
    by_position = {cell: item for item in items if (cell := cell_of(item))}
    if len(by_position) < len(items) or len(items[0]) <= len(AXES):
        return None
    size = len({row for row, _ in by_position}), len({col for _, col in by_position})
    return _split_into_rows([by_position[cell] for cell in sorted(by_position)], size)


def _fields(cell: Any) -> dict[str, Any]:
    """Flatten a cell's object, and simplify its keys: `isWall` to `wall`, `topWall` to `top`."""
    if not isinstance(cell, dict):
        raise MazeError("its rows mix objects with other values.")
    fields: dict[str, Any] = {}
    for key, value in cell.items():
        if isinstance(value, dict):
            fields |= _fields(value)
        elif isinstance(value, list) and key.lower() == "walls" and len(value) == len(SIDES):
            fields |= {names[0]: flag for names, flag in zip(SIDES, value, strict=True)}
        else:
            name = re.sub(r"^(is|has)_?", "", key.lower())
            fields[re.sub(r"^wall_?|_?wall$", "", name) or name] = value
    return fields


def first_of(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    """Return the value of the first of `names` that is in `fields`, or None."""
    return next((fields[name] for name in names if name in fields), None)


def _symbols(cells: list[dict[str, Any]], options: Options) -> list[Any]:
    """Return a symbol for each cell, from a flag that is set or from the one field that varies."""
    names = {name for cell in cells for name in cell} - {*AXES[0], *AXES[1], "id"}
    varied = sorted(name for name in names if len({str(cell.get(name)) for cell in cells}) > 1)
    flags = [
        name
        for name in varied
        if is_cell_word(name) and all(cell.get(name) in (0, 1, None) for cell in cells)
    ]
    others = [name for name in varied if name not in flags]
    others = [name for name in others if name in COSTS or not flags]
    if others[1:]:
        problem = f"its cells differ in {listing(others)}, but each must be one kind or one number."
        raise MazeError(problem, "Keep only one of these keys.")
    if others and others[0] in COSTS and not (options.costs or options.prices):
        problem = f"its cells differ in {listing(others)}."
        raise MazeError(problem, "To read that as each cell's cost, say {}.", {"costs": True})
    flags.sort(key=lambda name: meaning(name) == ".")
    unset = "#" if flags and meaning(flags[-1]) == "." else "."
    rest = [cell.get(others[0]) if others else unset for cell in cells]
    return [
        next((meaning(flag).upper() for flag in flags if cell.get(flag)), default)
        for cell, default in zip(cells, rest, strict=True)
    ]
