"""The table of kinds of maze, and `generate`."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Mapping
from numbers import Integral
from types import MappingProxyType
from typing import NamedTuple, cast

import numpy as np

from mazeway.errors import MazeError, number, one_of, whole_number
from mazeway.generators import carved, noise
from mazeway.kernels.generating.carving import Carver
from mazeway.model import Maze, lattice_of
from mazeway.typing import MazeKind, Seed


class Kind(NamedTuple):
    """One row of `KINDS`. `make` takes the rows, the columns and a 64-bit seed."""

    summary: str
    make: Callable[[int, int, int], Maze]


PERFECT = {
    "backtracker": Kind("long, winding corridors", carved.perfect(Carver.backtracker)),
    "kruskal": Kind("many short dead ends", carved.perfect(Carver.kruskal)),
    "prim": Kind("branches that spread from one room", carved.perfect(Carver.prim)),
    "wilson": Kind("every perfect maze is equally likely", carved.perfect(Carver.wilson)),
    "division": Kind("long straight walls", carved.perfect(Carver.division)),
}
"""The kinds in which just one route joins any two cells."""

KINDS: Mapping[str, Kind] = MappingProxyType(
    {
        **PERFECT,
        "rooms": Kind("a dungeon of rooms and passages", carved.rooms),
        "cave": Kind("rounded caverns", noise.cave),
        "scattered": Kind("30% of the cells are walls, at random", noise.scattered),
        "terrain": Kind("no walls, and smooth costs from 1 to 10", noise.terrain),
    }
)

ALIASES = {
    "dfs": "backtracker",
    "depthfirst": "backtracker",
    "depthfirstsearch": "backtracker",
    "backtracking": "backtracker",
    "dungeon": "rooms",
    "cellularautomaton": "cave",
    "random": "scattered",
}
"""Other names that books and courses give to the kinds."""


def kind_named(name: str) -> MazeKind:
    """Return the key in `KINDS` of a name as people type it.

    >>> kind_named("DFS"), kind_named("Prim's algorithm"), kind_named("recursive-division")
    ('backtracker', 'prim', 'division')
    """
    letters = re.sub(r"[^a-z]|recursive|randomi[sz]ed|algorithm", "", str(name).lower())
    known = (ALIASES.get(each, each) for each in (letters, letters.removesuffix("s")))
    kind = next((each for each in known if each in KINDS), name)
    return cast(MazeKind, one_of("kind", kind, KINDS))


def random_generator(seed: Seed | None) -> np.random.Generator:
    """Check the argument `seed`."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        problem = f"is {seed!r:.60}, but must be a whole number from 0 up, or a NumPy generator."
        raise MazeError(problem, subject="seed") from None


def generate(
    rows: int,
    cols: int,
    kind: MazeKind = "backtracker",
    seed: Seed | None = None,
    *,
    loops: float = 0,
) -> Maze:
    """Make a random maze, with a start and a goal that a route joins.

    In a perfect maze, exactly one route joins any two cells. A backtracker has long corridors,
    Kruskal's many short dead ends, Prim's branches from one room, and a division long walls.
    Wilson's is any such maze, each equally likely. At an even size their last wall is thicker.
    "scattered" has 30% walls, and "terrain" has smooth costs from 1 to 10.

    Args:
        rows, cols: its size in cells, including the walls.
        kind: "backtracker", "kruskal", "prim", "wilson" or "division" for a perfect maze; or
            "rooms", "cave", "scattered" or "terrain". Common other names such as "dfs" work too.
        seed: a whole number, or whatever else `np.random.default_rng` takes. The same seed gives
            the same maze, and None gives a new one each time.
        loops: the share of dead ends to open, from 0 to 1.

    >>> generate(11, 21, "kruskal", seed=1)
    <Maze 11 x 21, 4 moves, start (1, 1), goal (9, 19)>
    """
    rows, cols = whole_number("rows", rows, 3), whole_number("cols", cols, 3)
    lattice_of((rows, cols)).check_size()
    make, loops = KINDS[kind_named(kind)].make, number("loops", loops, 0, 1)
    is_whole = isinstance(seed, Integral)
    text = b"%x" % whole_number("seed", seed) if is_whole else random_generator(seed).bytes(8)
    state = int.from_bytes(hashlib.blake2b(text, digest_size=8).digest())
    maze = make(rows, cols, state)
    if not loops:
        return maze
    walls = maze.walls.astype(np.uint8, order="C")
    Carver(walls, state ^ 1).braid(loops)
    return maze.replace(walls=walls)
