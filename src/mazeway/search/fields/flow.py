"""A field's flow: for each cell, the move to its parent."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.kernels.general.marking import ELSEWHERE
from mazeway.model import Indices, Maze, refuse_at_any_angle
from mazeway.search.planner.boards import board_of


def check_has_parents(maze: Maze, what: str) -> None:
    """Raise `MazeError` unless each cell of a field has one parent, as `what` requires."""
    refuse_at_any_angle(maze, what)
    if maze.turn:
        raise MazeError("where turning costs, a step depends on the heading: use route.")


def check_has_steps(maze: Maze) -> None:
    """Raise `MazeError` if a cell's way to its parent need not be one of the maze's moves."""
    check_has_parents(maze, "step")
    if maze.links:
        raise MazeError("a link is not a move, so a maze with links has no step: use parent.")


def steps_to_parents(
    maze: Maze, marks: NDArray[np.uint8], parents: Indices | None, toward: bool
) -> NDArray[Any]:
    """Read a flood's marks as vectors, shaped `(*maze.shape, axes)`, in the least integer type."""
    lattice, is_backward = maze._lattice, toward and board_of(maze).reverse().backward
    moves = lattice.moves.cell_steps if is_backward else lattice.moves.back_steps
    dtype = np.min_scalar_type(-1 - int(np.abs(moves).max(initial=0)))
    table = np.zeros((2, ELSEWHERE + 1, len(maze.shape)), dtype)
    table[:, 1 : 1 + len(lattice.moves)][:, : ELSEWHERE - 1] = moves[:, : ELSEWHERE - 1]
    codes = lattice.inside(marks) & ELSEWHERE
    steps: NDArray[Any] = table[0].take(codes, axis=0)
    if hexagons := lattice.moves.hexagons:
        odd = np.s_[..., 1::2, :] if hexagons.axis == -2 else np.s_[..., 1::2]
        steps[*odd, :] = table[1].take(codes[odd], axis=0)
    if parents is not None:
        cells = np.argwhere(codes == ELSEWHERE).astype(np.int32)
        steps[*cells.T] = _steps_between(maze, cells, parents[lattice.flatten(cells)], toward)
    return steps


def _steps_between(maze: Maze, cells: NDArray[Any], parents: Indices, toward: bool) -> Any:
    """Return the move from each cell to its parent, for those that are too rare for a mark."""
    lattice, arcs = maze._lattice, maze._arcs
    steps = lattice.unflatten(parents) - cells
    if arcs is None:
        return steps
    own, other = (arcs.tails, arcs.heads) if toward else (arcs.heads, arcs.tails)
    keys = own.astype(np.int64) << 32 | other
    order = np.lexsort((arcs.costs, keys))
    wanted = lattice.flatten(cells).astype(np.int64) << 32 | parents
    found = order[keys[order].searchsorted(wanted).clip(0, len(keys) - 1)]
    is_seam, arc = keys[found] == wanted, found[keys[found] == wanted]
    across = lattice.moves.cell_steps[lattice.parities(arcs.tails[arc]), arcs.headings[arc]]
    steps[is_seam] = across if toward else -across
    return steps
