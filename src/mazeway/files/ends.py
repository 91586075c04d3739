"""Convert a start or a goal to cells. It may be given as marks, cells, positions or shapes."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError, axis_names
from mazeway.model import Cells, MazeSpec, cells_in, is_shapes
from mazeway.model.geo.geodesy import LONLAT
from mazeway.model.marks import marked

End: TypeAlias = str | Sequence[str] | ArrayLike
Frame: TypeAlias = Literal["world", "lonlat"] | None
"""The coordinates of an end: map x,y, longitude and latitude, or None for row,col."""

_IN_ANY_LAYER = "goal", "avoid"
_NUMBER = r"\s*([-+]?(?:[0-9]{1,30}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)\s*"
_POSITION = re.compile(rf"\s*[(\[]?({_NUMBER}(?:,{_NUMBER})+)[)\]]?\s*")


def marks_of(end: End | None) -> list[str]:
    """Return the marks in an end, such as "S", leaving out cells and positions."""
    return [
        text
        for text in _strings_and_shapes(end)
        if isinstance(text, str) and not _POSITION.fullmatch(text)
    ]


def locate(maze: MazeSpec, name: str, end: End, frame: Frame = None) -> ArrayLike:
    """Return the cells of an end, given as marks, `"row,col"`, cells, shapes or positions."""
    space = maze._lattice.space if name in _IN_ANY_LAYER else None
    found = [
        _locate_text(maze, name, part, frame) if isinstance(part, str) else part
        for part in _strings_and_shapes(end)
    ]
    if len(found) > 1:
        return np.concatenate([cells_in(maze, name, cells, space) for cells in found])
    if found:
        return found[0]
    return cells_at(maze, end, frame) if frame and not is_shapes(end) else end


def cells_at(maze: MazeSpec, points: ArrayLike, frame: Frame) -> Cells:
    """Return the cells at positions whose coordinates are in `frame`."""
    if maze._source.world is None:
        return maze.to_cell(points)
    crs = LONLAT if frame == "lonlat" else None
    return maze._source.world.to_cell(points, maze.shape, crs, {"lonlat": True})


def cell_form(axes: int) -> str:
    """Describe how to type a cell, such as "two integers, row,col"."""
    return f"{'two' if axes == 2 else axes} integers, {','.join(axis_names(axes))}"


def _strings_and_shapes(end: End | None) -> list[Any]:
    """Return the distinct strings and shapes in an end, or [] if it holds anything else."""
    parts = end if isinstance(end, list | tuple) else [end]
    if not all(isinstance(part, str) or is_shapes(part) for part in parts):
        return []
    return list({part if isinstance(part, str) else id(part): part for part in parts}.values())


def _locate_text(maze: MazeSpec, name: str, end: str, frame: Frame) -> ArrayLike:
    if not (position := _POSITION.fullmatch(end)):
        return _locate_mark(maze, name, end)
    parts, axes = "".join(position[1].split()).split(","), len(maze.shape)
    if frame:
        return cells_at(maze, [float(part) for part in parts], frame)
    problem = f"is {end!r}, but a cell is {cell_form(axes)}."
    if len(parts) != axes and (name not in _IN_ANY_LAYER or len(parts) != maze._lattice.space):
        raise MazeError(problem, subject=name)
    try:
        return [int(part) for part in parts]
    except ValueError:
        if maze._source.world is None:
            raise MazeError(problem, subject=name) from None
        advice = "For a position x,y on the map, add {}."
        frames = [{"world": True}] + [{"lonlat": True}] * bool(maze._source.world.crs)
        raise MazeError(problem, advice, frames, subject=name) from None


def _locate_mark(maze: MazeSpec, name: str, mark: str) -> ArrayLike:
    marks = maze._source.marks
    mark = mark.swapcase() if mark not in marks and mark.swapcase() in marks else mark
    cells = marked(marks, name, mark, len(maze.shape))
    return cells[0] if len(cells) == 1 else cells
