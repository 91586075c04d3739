"""The ends of a query: from what a user gives to the flat indices of open cells."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from mazeway.errors import MazeError, one_of
from mazeway.model import (
    SQUARE,
    Indices,
    Maze,
    MazeSpec,
    bits_at,
    cells_in,
    describe,
    name_of_moves,
)
from mazeway.model.route import blocked_reason
from mazeway.typing import CellsLike, Heading

DIRECTIONS = dict(zip(("up", "down", "left", "right"), SQUARE, strict=False))


class End(NamedTuple):
    """The start, the goal or a waypoint of a query, as flat indices.

    Attributes:
        given: all its cells, in the order given.
        open: those that are not blocked, without repeats.
        is_avoided: whether `avoid` closed any of them.
    """

    name: str
    given: Indices
    open: Indices
    is_avoided: bool = False

    @property
    def is_blocked(self) -> bool:
        return len(self.given) > 0 and not len(self.open)


def end_of(maze: Maze, name: str, cells: CellsLike | None, any_layer: bool = False) -> End:
    """Check an end. With `any_layer`, a `(row, col)` stands for that cell in every layer."""
    if cells is None:
        unknown = f"this maze has no {name} of its own: give one as (row, col)."
        raise copy(maze._source.question) or MazeError(unknown)
    return end_at(maze, name, indices_of(maze, name, cells, any_layer))


def with_ends(maze: Maze, start: CellsLike | None, goal: CellsLike | None) -> Maze:
    """Return the maze with these ends in place of its own, where they are given."""
    return maze.replace(
        start=maze.start if start is None else start, goal=maze.goal if goal is None else goal
    )


def indices_of(maze: Maze, name: str, cells: CellsLike, any_layer: bool = False) -> Indices:
    """Check cells in any form that a user may give, and return their flat indices in order."""
    listed = [cells] if type(cells) is tuple or getattr(cells, "ndim", 0) == 1 else cells
    if (indices := maze._lattice.layout.flatten_all(listed)) is not None:
        return indices
    space = maze._lattice.space if any_layer else None
    return maze._lattice.flatten(cells_in(maze, name, cells, space))


def paired(firsts: Indices, lasts: Indices, one: str, other: str) -> tuple[Indices, Indices]:
    """Pair two lists of cells row by row. `one` and `other` name them in the error."""
    if len(firsts) != len(lasts) and 1 not in (len(firsts), len(lasts)):
        raise MazeError(
            f"there are {len(firsts)} {one} and {len(lasts)} {other}, but they pair row by row: "
            "give as many of each, or a single cell for one of them."
        )
    firsts, lasts = np.broadcast_arrays(firsts, lasts)
    return firsts, lasts


def waypoints_of(maze: Maze, via: CellsLike | None) -> list[End]:
    """Check `via`, in which marks and cells may be mixed. A mark must name a single cell."""
    has_marks = isinstance(via, list | tuple) and any(isinstance(part, str) for part in via)
    parts: Any = via if has_marks else [] if via is None else [via]
    found = [indices_of(maze, "via", part) for part in parts]
    for part, cells in zip(parts, found, strict=True):
        if isinstance(part, str) and len(cells) > 1:
            problem = f"is {part!r}, which marks {len(cells)} cells. Give one cell."
            raise MazeError(problem, subject="via")
    return [end_at(maze, "waypoint", cell) for cells in found for cell in cells[:, None]]


def end_at(maze: Maze, name: str, given: Indices) -> End:
    """Make an end from flat indices that are already checked."""
    usable = given[~bits_at(maze._ground.blocked, given)]
    if len(usable) > 1:
        usable = usable[np.sort(np.unique(usable, return_index=True)[1])]
    return End(name, given, usable)


def without_avoided(closed: Maze, end: End) -> End:
    """Drop the cells of an end that `avoid` has blocked in the maze `closed`."""
    is_closed = bits_at(closed._ground.blocked, end.open)
    return end._replace(open=end.open[~is_closed], is_avoided=True) if is_closed.any() else end


def why_blocked(maze: Maze | None, end: End) -> str:
    """Return why none of an end's cells can be used.

    The tiled solver passes no maze, and an end that holds cells in place of flat indices.
    """
    cells, what = maze._lattice.unflatten(end.given) if maze else end.given, "a wall"
    if end.is_avoided:
        what = "in an area to avoid, or too close to one"
    elif maze and maze._uninflated and not maze._uninflated.at(cells).all():
        what = "too close to a wall" if len(cells) == 1 else "a wall or too close to one"
        what += " or to the edge" * bool(maze._body and maze._body.size)
    return blocked_reason(end.name, cells, what)


def headings_of(maze: MazeSpec, facing: Heading | None) -> tuple[int, int] | None:
    """Return the index of the move that `facing` names; None if the maze has no turn cost.

    There are two, for even and for odd lines, since staggered hexagons step differently on each.
    """
    if facing is None:
        return (len(maze._lattice.moves),) * 2 if maze.turn else None
    if not maze.turn:
        problem = "is the heading at the start, which matters only with a turn cost."
        raise MazeError(problem, "Give {turn} too.", subject="facing")
    steps = maze._lattice.moves.cell_steps.tolist()
    is_named = isinstance(facing, str)
    step = _step_toward(maze, str(facing)) if is_named else np.asarray(facing, object).tolist()
    if isinstance(step, list):
        step = [0] * (len(maze.shape) - len(step)) + step
    found = [each.index(step) for each in steps if step in each]
    if not found:
        known = ", ".join(map(describe, steps[0][:8])) + ", ..." * (len(steps[0]) > 8)
        problem = f"is {facing!r:.60}, but must be one of the maze's moves: {known}."
        raise MazeError(problem, subject="facing")
    return found[0], found[-1]


def _step_toward(maze: MazeSpec, direction: str) -> list[int]:
    """Return the move that goes in a direction such as "up"."""
    way = DIRECTIONS[one_of("facing", direction.lower(), DIRECTIONS)]
    moves = maze._lattice.moves
    for vector, step in zip(np.sign(moves.vectors).tolist(), moves.cell_steps[0], strict=True):
        if vector == [0] * (len(maze.shape) - 2) + list(way):
            return list(map(int, step))
    problem = f"is {direction}, but none of the {name_of_moves(maze)} goes that way."
    raise MazeError(problem, subject="facing")
