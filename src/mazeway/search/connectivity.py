"""Regions and chokepoints."""

from collections.abc import Callable

import numpy as np

from mazeway.errors import MazeError
from mazeway.kernels.general.connectivity import Connectivity
from mazeway.kernels.support.board import Board
from mazeway.model import Indices, Mask, Maze, describe
from mazeway.search.fields.field import Field, compute_field
from mazeway.search.planner.boards import board_of, is_two_way
from mazeway.search.planner.pool import too_little
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.ends import End, end_at, why_blocked
from mazeway.search.queries.obstacles import without
from mazeway.typing import Moves


def regions(maze: Maze) -> Indices:
    """Implement `Maze.regions`."""
    board = _simplified_board(maze)
    return board.lattice.inside(Connectivity(board, is_two_way(maze)).regions())


def chokepoints(maze: Maze, start: End, goal: End, memory: int) -> Mask:
    """Implement `Solver.chokepoints`."""
    if not len(start.given) or not len(goal.given):
        raise MazeError("chokepoints needs at least one start and one goal.")
    if len(walled := without(start.given, start.open)) or goal.is_blocked:
        end = end_at(maze, "start", walled[:1]) if len(walled) else goal
        raise MazeError(f"a start is cut off already. {why_blocked(maze, end)}")
    board = _simplified_board(maze)
    lattice = board.lattice
    starts, goals = (lattice.flatten(maze._lattice.unflatten(end.open)) for end in (start, goal))
    try:
        found, cut_off = Connectivity(board, is_two_way(maze), memory).chokepoints(starts, goals)
    except MemoryError:
        raise too_little(memory) from None
    if len(cut_off):
        cell = describe(lattice.unflatten(cut_off)[0])
        raise MazeError(f"the start {cell} is cut off already: no route joins it to a goal.")
    found[starts] = found[goals] = False
    if lattice.moves.most_sets:
        _add_corners(maze.replace(turn=0), start, goal, found, memory)
    return lattice.inside(found)


def _simplified_board(maze: Maze) -> Board:
    """Return a board with the same connections and as few moves as possible.

    A diagonal that needs an open cell beside it joins nothing that straight steps do not join.
    That no longer holds if a rule such as `allow` may forbid the straight steps.
    """
    if maze._lattice.moves.most_sets and not maze._step_rules:
        straight: Moves = 4 if maze._lattice.space == 2 else 6
        maze = maze.replace(moves=8 if maze.cut_corners == "always" else straight)
    return board_of(maze)._replace(turn=0.0)


def _add_corners(maze: Maze, start: End, goal: End, found: Mask, memory: int) -> None:
    """Add the chokepoints that a route need not enter, but whose corners it must pass.

    Each lies on or beside any one route, so those cells are tested, by bisection.
    """

    def field_without(cells: Indices) -> Field:
        return compute_field(with_closed(maze, cells), goal, np.inf, True, memory)

    def cuts(cells: Indices) -> bool:
        return bool(np.isinf(field_without(cells)._tree.distance[start.open]).any())

    lattice, field = maze._lattice, field_without(start.open[:0])
    passed = np.zeros(lattice.size, bool)
    for cell in lattice.unflatten(start.open):
        passed[lattice.flatten(field.route(cell).cells)] = True
    cells = lattice.unflatten(np.flatnonzero(passed).astype(np.int32))
    for move in range(len(lattice.moves)):
        beside, is_inside = lattice.neighbours(cells, move)
        passed[lattice.flatten(beside[is_inside])] = True
    lattice.inside(passed)[maze.walls | lattice.inside(found)] = False
    candidates = without(np.flatnonzero(passed).astype(np.int32), start.open, goal.open)
    found[_bisect(cuts, candidates)] = True


def _bisect(cuts: Callable[[Indices], bool], cells: Indices) -> list[int]:
    """Return each cell whose closing alone cuts off a start."""
    if not len(cells) or not cuts(cells):
        return []
    if len(cells) == 1:
        return [int(cells[0])]
    return [cell for half in np.array_split(cells, 2) for cell in _bisect(cuts, half)]
