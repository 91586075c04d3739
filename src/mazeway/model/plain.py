"""Names the features that make a maze more than a plain grid, for messages.

A plain grid has rows and columns, 4 or 8 moves, and no other rule than walls and costs.
"""

from collections.abc import Collection

from mazeway.errors import MazeError
from mazeway.model.spec import GRID, MazeSpec, goes_round

ON_THE_GLOBE = "lengths on the globe"


def name_of_moves(maze: MazeSpec) -> str:
    """Return the name of a maze's kind of grid, such as "8 moves" or "12 jumps"."""
    moves = maze._lattice.rules.moves
    if isinstance(moves, tuple):
        return "1 jump" if len(moves) == 1 else f"{len(moves)} jumps"
    return f"{moves} moves"


def extras_of(maze: MazeSpec) -> list[str]:
    """Return the names of the arguments that a maze uses and a plain grid does not.

    `wrap` is left out where it only follows from a map that goes all round the globe.
    """
    used = [name for name in GRID if getattr(maze, name)]
    if goes_round(maze):
        used.remove("wrap")
    rules = "slope", "allow", "step_cost", "walls_between"
    return used + [name for name in rules if maze._has_rule(name)]


def unsupported_features(maze: MazeSpec, supported: Collection[str] = ()) -> str:
    """List a maze's features that are neither plain nor `supported`; "" if there are none."""
    features = []
    if len(maze.shape) > 2:
        features.append(f"{len(maze.shape)} dimensions")
    if maze._lattice.rules.moves not in (4, 8):
        features.append(name_of_moves(maze))
    features += extras_of(maze)
    if maze._lattice.metric:
        features.append(ON_THE_GLOBE)
    return " and ".join(name for name in features if name not in supported)


def check_plain(maze: MazeSpec, what: str, supported: Collection[str] = (ON_THE_GLOBE,)) -> None:
    """Raise a `MazeError` if a maze has features that `what` does not support."""
    if features := unsupported_features(maze, supported):
        raise MazeError(f"{what} cannot take a maze with {features}.")
