"""The table of the ways to answer a query, quickest first.

`auto` takes the first row that can answer the query and suits it. A named algorithm takes the first
such row with its name. A row gets a query only if it handles all of the query's demands. So no
kernel meets a new demand until someone has checked that it copes, and has added it to the row.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeAlias

from mazeway.kernels.angles.marching import BYTES_PER_CELL, Marching
from mazeway.kernels.angles.visibility import Visibility
from mazeway.kernels.general.best_first import AStar, Dijkstra
from mazeway.kernels.general.bfs import Bfs, Bidirectional
from mazeway.kernels.general.buckets import Buckets
from mazeway.kernels.general.dfs import Dfs, GuidedDfs, Iddfs
from mazeway.kernels.general.first_touch import BidirectionalFirstTouch, FirstTouch
from mazeway.kernels.general.greedy import Greedy
from mazeway.kernels.general.sparse_astar import SparseAStar
from mazeway.kernels.general.three_levels import ThreeLevels
from mazeway.kernels.general.turning import TurningAStar, TurningDijkstra
from mazeway.kernels.general.zero_one import ZeroOne
from mazeway.kernels.planar.astar_octile import OctileAStar
from mazeway.kernels.planar.compact import Compact
from mazeway.kernels.planar.corridors import Corridors
from mazeway.kernels.planar.dial import Dial
from mazeway.kernels.planar.jps import Jps
from mazeway.kernels.planar.ring import Ring
from mazeway.kernels.planar.rooms import Rooms
from mazeway.kernels.planar.two_stacks import TwoStacks
from mazeway.kernels.planar.wall_follower import WallFollower
from mazeway.kernels.support.features import DEMANDS, Features
from mazeway.kernels.support.features import Feature as F
from mazeway.search.planner.parallel import Parallel, ParallelRooms

Promise: TypeAlias = Literal[
    "shortest", "nearly shortest", "fewest moves", "any route", "a route, or gives up"
]
MAY_MISS: Promise = "a route, or gives up"


@dataclass(frozen=True, eq=False)
class Method:
    """One row of the table.

    Attributes:
        algorithm: the name that its routes report.
        kernel: makes a searcher from a board and the bytes that it may use. A prepared solver
            brings its own for the index.
        reason: why `auto` would choose it.
        handles: the demands that it copes with.
        needs: the features without which it would be wrong, or must not be chosen.
        suits: the features without which it is slower than the rows below.
        finds: what it promises.
        time: the nanoseconds of an expansion, and what each of the lattice's moves adds to that.
        bytes_per_cell: the size of its tables.
        both_ends: whether it searches from the goal too, and so notices if the goal is walled in.
        reports_progress: whether it says how near it has come, so that it can run under a budget.
    """

    name: str
    algorithm: str
    kernel: Any
    reason: str
    handles: Features
    needs: Features = 0
    suits: Features = 0
    finds: Promise = "shortest"
    time: tuple[float, float] = (10, 2)
    bytes_per_cell: float = 1
    both_ends: bool = False
    reports_progress: bool = False

    @property
    def is_sparse(self) -> bool:
        """Whether most of its memory comes as it explores, and so cannot be known beforehand."""
        return self.kernel in (SparseAStar, ThreeLevels)

    def takes(self, features: Features) -> bool:
        return not (features & DEMANDS & ~self.handles or self.needs & ~features)

    def is_shortest(self, features: Features) -> bool:
        is_equal = bool(features & F.EQUAL_STEPS)
        return self.finds == "shortest" or (self.finds == "fewest moves" and is_equal)


# Sets of demands on moves and costs.
_OCTILE = F.EIGHT_MOVES | F.UNEQUAL_LENGTHS | F.STRETCHED_DIAGONAL
_PLANAR_MOVES = _OCTILE | F.FOUR_MOVES | F.CUT_CORNERS | F.TIED_DIAGONAL | F.NEARLY_TIED_DIAGONAL
_COSTS = F.COSTS | F.BOTH_CELLS_CHARGED | F.FREE_STEPS
PLANAR = _PLANAR_MOVES | _COSTS
_ANY_STEPS = PLANAR | F.OTHER_MOVES | F.ARCS | F.FORBIDDEN_STEPS | F.STEP_COSTS
_ONE_LENGTH = _ANY_STEPS & ~(F.UNEQUAL_LENGTHS | F.ARCS | F.STEP_COSTS)

# Sets of demands of a query.
_ONE_PAIR = F.LIMIT | F.AVOID | F.TRACE
_ANY_ENDS = _ONE_PAIR | F.SEVERAL_ENDS
_TEXTBOOK = _ANY_ENDS | F.TEXTBOOK
_EVERYTHING = _ANY_STEPS | F.TURNS | _TEXTBOOK
_LINES = F.ANY_ANGLE | F.OTHER_MOVES | F.UNEQUAL_LENGTHS | F.ARCS | _ANY_ENDS
_LINES |= F.FIELD | F.INITIAL_VALUES

ASKED = "it was asked for"

_SPARSE = Method(
    "sparse_astar", "astar", SparseAStar, "the heuristic may lead the way",
    handles=_ANY_STEPS | _ANY_ENDS & ~F.TRACE, suits=F.HEURISTIC,
    time=(45, 9), bytes_per_cell=1 / 4, reports_progress=True,
)  # fmt: skip
_BIDIRECTIONAL = Method(
    "bidirectional", "bidirectional", Bidirectional, "every step costs the same",
    handles=_EVERYTHING, finds="fewest moves", time=(0, 1.4), both_ends=True,
)  # fmt: skip
_BFS = Method(
    "bfs", "bfs", Bfs, "every step costs the same",
    handles=_EVERYTHING | F.FIELD, finds="fewest moves", time=(0, 1.4),
)  # fmt: skip
_FIRST_TOUCH = Method(
    "first_touch", "dijkstra", FirstTouch, "every way into a cell costs the same",
    handles=_ONE_LENGTH | _ANY_ENDS | F.FIELD, suits=F.FITS_CACHE, time=(15, 1.6),
)  # fmt: skip
_BUCKETS = Method(
    "buckets", "dijkstra", Buckets, "steps differ in cost",
    handles=_ANY_STEPS | _ANY_ENDS | F.FIELD | F.INITIAL_VALUES, time=(10, 5.5), bytes_per_cell=9,
)  # fmt: skip


def _on_two_threads(flood: Method, needs: Features = 0) -> Method:
    return Method(
        f"parallel_{flood.name}", "parallel", partial(Parallel, flood.kernel),
        "the ends are far apart, and no heuristic leads the way",
        handles=flood.handles & PLANAR | _TEXTBOOK, needs=needs, suits=F.FAR_ENDS,
        time=(flood.time[0] / 2, flood.time[1] / 2),
        bytes_per_cell=2 * flood.bytes_per_cell, both_ends=True,
    )  # fmt: skip


def _by_name(name: str, kernel: Any, finds: Promise, handles: Features, **more: Any) -> Method:
    """Make a row that `auto` never chooses."""
    needs = F.BY_NAME | more.pop("needs", 0)
    return Method(name, name.replace("_", "-"), kernel, ASKED, handles, needs, finds=finds, **more)


_WALL_FOLLOWER = _by_name("wall_follower", WallFollower, MAY_MISS, PLANAR | _TEXTBOOK)

# fmt: off
METHODS = (
    Method(
        "visibility", "visibility", Visibility, "among walls, a line turns only at their corners",
        handles=_LINES, needs=F.ANY_ANGLE | F.TWO_AXES, time=(400, 0), bytes_per_cell=4,
    ),
    Method(
        "marching", "marching", Marching, "a line may bend anywhere on this ground",
        handles=_LINES | _COSTS | F.STEP_COSTS, needs=F.ANY_ANGLE, finds="nearly shortest",
        time=(0, 30), bytes_per_cell=BYTES_PER_CELL,
    ),
    Method(
        "index", "index", None, "the solver was prepared",
        handles=PLANAR | F.LIMIT, needs=F.PREPARED, both_ends=True,
    ),
    replace(
        _SPARSE, name="first_try", suits=F.ONE_OFF | F.LARGE,
        reason="the search may be over before another kernel had built its tables",
    ),
    Method(
        "parallel_rooms", "parallel", ParallelRooms,
        "routes turn only in rooms, and the ends are far apart",
        handles=F.FOUR_MOVES | F.FREE_STEPS | F.AVOID, needs=F.ROOMS, suits=F.FAR_ENDS,
        time=(2.5, 0), bytes_per_cell=1 / 2, both_ends=True,
    ),
    Method(
        "rooms", "bidirectional", Rooms, "routes turn only in rooms, on every other row and column",
        handles=F.FOUR_MOVES | F.FREE_STEPS | F.AVOID, needs=F.ROOMS,
        time=(5, 0), bytes_per_cell=1 / 4, both_ends=True,
    ),
    Method(
        "guided_dfs", "guided-dfs", GuidedDfs, "any route will do on open ground",
        handles=_EVERYTHING, suits=F.OPEN_GROUND, finds="any route",
    ),
    replace(_BIDIRECTIONAL, name="any_route", suits=F.ANY_ROUTE, reason="any route will do"),
    Method(
        "turning_astar", "astar", TurningAStar, "a route's cost depends on its headings",
        handles=_EVERYTHING, needs=F.TURNS, time=(60, 10), bytes_per_cell=5,
    ),
    Method(
        "jps", "jps", Jps, "there is room to jump from corner to corner",
        handles=_OCTILE | _TEXTBOOK, suits=F.ROOM_TO_JUMP, time=(150, 0),
    ),
    Method(
        "astar_octile", "astar", OctileAStar, "the heuristic may lead the way, with no jumps",
        handles=_OCTILE | F.CUT_CORNERS | F.TIED_DIAGONAL | _ONE_PAIR,
        time=(28, 0), reports_progress=True,
    ),
    Method(
        "two_stacks", "astar", TwoStacks, "the heuristic may lead the way",
        handles=F.FOUR_MOVES | F.FREE_STEPS | _ONE_PAIR, time=(10, 0), reports_progress=True,
    ),
    Method(
        "three_levels", "astar", ThreeLevels, "the heuristic may lead the way",
        handles=F.OTHER_MOVES | F.FORBIDDEN_STEPS | F.LIMIT | F.AVOID,
        needs=F.FEW_MOVES | F.HEURISTIC,
        time=(50, 1.2), bytes_per_cell=1 / 8, reports_progress=True,
    ),
    _SPARSE,
    Method(
        "corridors", "dijkstra", Corridors, "long corridors can be followed with no queue",
        handles=F.FOUR_MOVES | F.UNEQUAL_LENGTHS | _COSTS | F.LIMIT | F.AVOID, needs=F.ROOMS,
        suits=F.LONG_CORRIDORS, time=(9, 0),
    ),
    _on_two_threads(_BFS, needs=F.EQUAL_STEPS),
    _on_two_threads(_FIRST_TOUCH),
    _on_two_threads(_BUCKETS),
    Method(
        "dial", "dijkstra", Dial, "the costs are small whole numbers",
        handles=_PLANAR_MOVES & ~F.UNEQUAL_LENGTHS | F.COSTS | _ONE_PAIR, needs=F.SMALL_COSTS,
        time=(3, 0.8),
    ),
    _BIDIRECTIONAL,
    replace(
        _BIDIRECTIONAL, name="unit_dijkstra", algorithm="dijkstra", finds="shortest",
        handles=_ANY_STEPS | _ANY_ENDS, needs=F.BY_NAME | F.EQUAL_STEPS,
    ),
    replace(
        _FIRST_TOUCH, name="bidirectional_touch", kernel=BidirectionalFirstTouch,
        handles=_ONE_LENGTH | _ANY_ENDS, suits=0, both_ends=True,
    ),
    _BFS,
    _FIRST_TOUCH,
    Method(
        "ring", "dijkstra", Ring, "steps differ in cost, but not widely",
        handles=PLANAR & ~F.FREE_STEPS | _ANY_ENDS & ~F.TRACE | F.FIELD,
        needs=F.NARROW_COSTS, time=(10, 2.5), bytes_per_cell=9,
    ),
    _BUCKETS,
    Method(
        "turning_dijkstra", "dijkstra", TurningDijkstra, "a route's cost depends on its headings",
        handles=_EVERYTHING | F.FIELD, needs=F.TURNS, time=(60, 10), bytes_per_cell=5,
    ),
    Method(
        "compact", "compact", Compact, "nothing quicker fits the memory",
        handles=PLANAR | _TEXTBOOK, finds="fewest moves", bytes_per_cell=3 / 8,
    ),
    _by_name("astar", AStar, "shortest", _EVERYTHING & ~F.TURNS, bytes_per_cell=9, time=(100, 8)),
    _by_name("dijkstra", Dijkstra, "shortest", _EVERYTHING & ~F.TURNS, bytes_per_cell=9),
    _by_name(
        "zero_one", ZeroOne, "shortest", _EVERYTHING & ~F.TURNS, needs=F.ZERO_ONE, bytes_per_cell=9
    ),
    _by_name("iddfs", Iddfs, "fewest moves", _EVERYTHING, bytes_per_cell=5),
    _by_name("dfs", Dfs, "any route", _EVERYTHING),
    _by_name("greedy", Greedy, "any route", _EVERYTHING),
    _WALL_FOLLOWER,
    replace(
        _WALL_FOLLOWER, name="thin_wall_follower", needs=F.BY_NAME | F.THIN_WALLS,
        handles=_WALL_FOLLOWER.handles | F.OTHER_MOVES | F.FORBIDDEN_STEPS,
    ),
)
# fmt: on

METHOD_NAMED = {method.name: method for method in METHODS}
