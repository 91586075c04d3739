"""The table of kernels. `auto`, the named algorithms, the index and the tests all read it.

A kernel is given only the mazes whose every trait its row names. So a new trait shuts out every
kernel, until someone has made sure that it copes.
"""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

from mazeway.kernels.general.best_first import AStar, Dijkstra
from mazeway.kernels.general.bfs import Bfs, Bidirectional
from mazeway.kernels.general.buckets import Buckets
from mazeway.kernels.general.dfs import Dfs, GuidedDfs, Iddfs
from mazeway.kernels.general.first_touch import BidirectionalFirstTouch, FirstTouch
from mazeway.kernels.general.greedy import Greedy
from mazeway.kernels.general.marking import needs_parents
from mazeway.kernels.general.probing import ProbingAStar
from mazeway.kernels.general.turning import TurningAStar, TurningDijkstra
from mazeway.kernels.general.zero_one import ZeroOne
from mazeway.kernels.planar.astar_octile import OctileAStar
from mazeway.kernels.planar.compact import Compact
from mazeway.kernels.planar.dial import Dial
from mazeway.kernels.planar.jps import Jps
from mazeway.kernels.planar.nearby import Nearby
from mazeway.kernels.planar.rooms import Rooms
from mazeway.kernels.planar.two_stacks import TwoStacks
from mazeway.kernels.planar.wall_follower import WallFollower
from mazeway.kernels.support.board import Board
from mazeway.search.traits import Trait as T
from mazeway.search.traits import Traits

Promise: TypeAlias = Literal["shortest", "fewest moves", "any route", "a route, or gives up"]
MAY_MISS: Promise = "a route, or gives up"


class Kernel(NamedTuple):
    """`algorithm` is the name that its routes bear. `effort` is the time of one expansion, in
    cells of a distance field on the same board."""

    id: str
    algorithm: str
    searcher: Any
    finds: Promise
    handles: Traits
    bytes_per_cell: float = 1
    effort: float = 1
    needs: Traits = frozenset()

    def takes(self, traits: Traits) -> bool:
        return self.needs <= traits <= self.handles

    def memory_for(self, board: Board) -> int:
        """Estimate its tables, its log, and a frontier a few times as large as the border."""
        shape = board.lattice.shape
        border = sum(board.size // side for side in board.lattice.padded) + 32 * len(shape)
        tables = self.bytes_per_cell + 1 / 64 + 4 * needs_parents(board)
        return int(tables * board.size) + (48 if board.equal_steps else 512) * border

    def is_shortest(self, board: Board) -> bool:
        return self.finds == "shortest" or (self.finds == "fewest moves" and board.equal_steps)


_ORDINARY = frozenset({T.NOT_ZERO_ONE, T.NOT_SMALL_BYTES, T.NOT_ROOMS})
_ANY_COSTS = _ORDINARY | {T.COSTS, T.CELL_LEFT_CHARGED, T.BOTH_CELLS_CHARGED, T.FREE_STEPS}
_OCTILE = _ORDINARY | {T.EIGHT_MOVES, T.UNEQUAL_LENGTHS, T.STRETCHED_DIAGONAL}
_PLANAR_MOVES = frozenset(
    {T.FOUR_MOVES, T.EIGHT_MOVES, T.UNEQUAL_LENGTHS, T.CUT_CORNERS}
    | {T.STRETCHED_DIAGONAL, T.TIED_DIAGONAL, T.NEARLY_TIED_DIAGONAL}
)
_SEVERAL, _TURNS = frozenset({T.SEVERAL_ENDS}), frozenset({T.TURNS})
PLANAR = _PLANAR_MOVES | _ANY_COSTS | _SEVERAL
_ANY_STEPS = PLANAR | {T.OTHER_MOVES, T.ARCS, T.FORBIDDEN_STEPS, T.STEP_COSTS}
GENERAL = _ANY_STEPS | {T.TURNS}

_ZERO_ONE = _ANY_STEPS - {T.NOT_ZERO_ONE}
_TWO_STACKS = _ORDINARY | {T.FOUR_MOVES, T.FREE_STEPS}
_OCTILE_ASTAR = _OCTILE | {T.CUT_CORNERS, T.TIED_DIAGONAL}
_PROBING = _ANY_STEPS - {T.FREE_STEPS, T.SEVERAL_ENDS}
_FIRST_TOUCH = _ANY_STEPS - {T.UNEQUAL_LENGTHS, T.ARCS, T.STEP_COSTS}
_DIAL = _PLANAR_MOVES - {T.UNEQUAL_LENGTHS} | {T.COSTS, T.NOT_ZERO_ONE, T.NOT_ROOMS}
_ROOMS = _TWO_STACKS - {T.NOT_ROOMS}

_ROWS = (
    Kernel("bfs", "bfs", Bfs, "fewest moves", GENERAL),
    Kernel("bidirectional", "bidirectional", Bidirectional, "fewest moves", GENERAL),
    Kernel("dfs", "dfs", Dfs, "any route", GENERAL),
    Kernel("guided_dfs", "guided-dfs", GuidedDfs, "any route", GENERAL, effort=3),
    Kernel("greedy", "greedy", Greedy, "any route", GENERAL),
    Kernel("wall_follower", "wall-follower", WallFollower, MAY_MISS, PLANAR),
    Kernel("iddfs", "iddfs", Iddfs, "fewest moves", GENERAL, 5),
    Kernel("dijkstra", "dijkstra", Dijkstra, "shortest", _ANY_STEPS, 9),
    Kernel("astar", "astar", AStar, "shortest", _ANY_STEPS, 9, effort=5),
    Kernel("turning_dijkstra", "dijkstra", TurningDijkstra, "shortest", GENERAL, 5, 0, _TURNS),
    Kernel("turning_astar", "astar", TurningAStar, "shortest", GENERAL, 5, 0, _TURNS),
    Kernel("probing_astar", "astar", ProbingAStar, "shortest", _PROBING),
    Kernel("nearby", "astar", Nearby, "shortest", PLANAR - _SEVERAL, 0, effort=5),
    Kernel("zero_one", "zero-one", ZeroOne, "shortest", _ZERO_ONE, 9),
    Kernel("compact", "compact", Compact, "fewest moves", PLANAR, 3 / 8, effort=3),
    Kernel("rooms", "bidirectional", Rooms, "shortest", _ROOMS, 1 / 4),
    Kernel("two_stacks", "astar", TwoStacks, "shortest", _TWO_STACKS),
    Kernel("astar_octile", "astar", OctileAStar, "shortest", _OCTILE_ASTAR, effort=0.7),
    Kernel("jps", "jps", Jps, "shortest", _OCTILE | _SEVERAL, effort=6),
    Kernel("buckets", "dijkstra", Buckets, "shortest", _ANY_STEPS, 9),
    Kernel("first_touch", "dijkstra", FirstTouch, "shortest", _FIRST_TOUCH),
    Kernel("bidirectional_touch", "dijkstra", BidirectionalFirstTouch, "shortest", _FIRST_TOUCH),
    Kernel("dial", "dijkstra", Dial, "shortest", _DIAL, effort=0.5),
)
KERNELS = {row.id: row for row in _ROWS}

PARTS = {
    "parallel": PLANAR,
    "index": PLANAR - _SEVERAL,
    "hierarchy": PLANAR - _SEVERAL - {T.COSTS},
    "landmarks": PLANAR - _SEVERAL - {T.FREE_STEPS},
    "tiles": PLANAR,
}
"""What the kernels handle that are no one search."""


def first_for(traits: Traits, ids: Iterable[str]) -> Kernel:
    """Return the first of these kernels that handles the traits. The last must be general."""
    return next(KERNELS[each] for each in ids if KERNELS[each].takes(traits))
