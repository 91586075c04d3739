"""From a maze to the board that kernels search."""

from functools import cache

from mazeway.kernels.board import MOVES, Board
from mazeway.maze import Maze, step_lengths

WALLS_BESIDE = {"never": 0, "one": 1, "always": 2}


def board_of(maze: Maze, backward: bool = False) -> Board:
    """Describe a maze to the kernels, sharing its arrays.

    A `backward` search follows routes from their last cell, so it pays for the cell that it leaves.
    """
    ground = maze.ground
    down, across, diagonal = step_lengths(maze)
    enter = 0.5 if maze.charge == "mean" else 0.0 if backward else 1.0
    return Board(
        *maze.shape,
        walls=ground.blocked,
        costs=ground.costs if ground.least < ground.greatest else None,
        least=ground.least,
        greatest=ground.greatest,
        leave=1 - enter,
        enter=enter,
        lengths=(down, down, across, across, *[diagonal] * (maze.moves - 4)),
        legal=legal_moves(maze.cut_corners),
    )


@cache
def legal_moves(cut_corners: str) -> bytes:
    """Tabulate the corner rule, for `Board.legal`."""

    def is_legal(down: int, across: int, walls: int) -> bool:
        if not (down and across):
            return True
        beside = sum(walls >> MOVES.index(side) & 1 for side in ((down, 0), (0, across)))
        return beside <= WALLS_BESIDE[cut_corners]

    return bytes(
        sum(is_legal(*move, walls) << bit for bit, move in enumerate(MOVES)) for walls in range(16)
    )
