"""The features of a maze and of a query: all that the choice of a kernel may depend on."""

from enum import IntEnum, auto
from typing import Any, TypeAlias

Features: TypeAlias = int
"""A set of features, one bit each."""


class Feature(IntEnum):
    """Each is one bit. Combining them with `|` gives a plain integer, which is quick."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> int:
        return 1 << count

    # Demands. A kernel is given only the queries whose every demand it handles.
    FOUR_MOVES = auto()
    EIGHT_MOVES = auto()
    OTHER_MOVES = auto()  # anything but a flat grid with 4 or 8 moves and no further rules
    ANY_ANGLE = auto()
    ARCS = auto()  # links, or moves across a seam
    FORBIDDEN_STEPS = auto()
    STEP_COSTS = auto()  # some step does not cost its length times the price of its two ends
    TURNS = auto()
    UNEQUAL_LENGTHS = auto()
    CUT_CORNERS = auto()
    STRETCHED_DIAGONAL = auto()  # its length is not that of a square's diagonal
    TIED_DIAGONAL = auto()  # it is as long as one straight move, or as two
    NEARLY_TIED_DIAGONAL = auto()
    COSTS = auto()  # cells differ in cost
    BOTH_CELLS_CHARGED = auto()
    FREE_STEPS = auto()
    SEVERAL_ENDS = auto()  # more than one start or goal
    LIMIT = auto()
    AVOID = auto()
    TRACE = auto()
    TEXTBOOK = auto()  # cells must be expanded in the order that the algorithm's name says
    FIELD = auto()  # the distance of every cell is wanted
    INITIAL_VALUES = auto()  # a field's sources start at different distances

    # Opportunities. Some kernels need one, and the others ignore it.
    EQUAL_STEPS = auto()  # every step costs the same
    HEURISTIC = auto()  # no step toward the goal is free, so a heuristic says something
    ZERO_ONE = auto()  # every step costs 0 or 1
    SMALL_COSTS = auto()  # the costs are whole numbers below 128, stored in bytes
    NARROW_COSTS = auto()  # a small maze, whose dearest step costs at most 60 of the cheapest
    THIN_WALLS = auto()  # a flat grid with 4 or 8 moves, whose only extra rule is `walls_between`
    ROOMS = auto()  # a classic maze: every other cell of every other row is a wall
    LONG_CORRIDORS = auto()  # a classic maze with costs and few junctions
    OPEN_GROUND = auto()  # not just corridors
    ROOM_TO_JUMP = auto()  # open ground whose walls have few corners
    UNUSABLE_DIAGONALS = auto()  # there are 8 moves, but no diagonal step is legal anywhere
    TWO_AXES = auto()  # of a maze with `ANY_ANGLE`
    BODY = auto()  # such a maze's lines must keep between open centres
    FEW_MOVES = auto()  # at most 32, on at most three axes
    FITS_CACHE = auto()  # a table of distances is small enough to fill in any order
    ANY_ROUTE = auto()  # the route need not be a shortest one
    FAR_ENDS = auto()  # the ends are far enough apart to repay a second thread, and one is free
    ONE_OFF = auto()  # no solver keeps a kernel's tables, so they are built for this query
    LARGE = auto()  # building them takes longer than a short search
    PREPARED = auto()  # the solver has an index
    BY_NAME = auto()  # the user has named the algorithm


DEMANDS: Features = Feature.EQUAL_STEPS - 1

EXTRAS: Features = Feature.ARCS | Feature.FORBIDDEN_STEPS | Feature.STEP_COSTS | Feature.TURNS
"""A maze with none of these is fully described by its lattice, its charge and its cells."""
