"""The rows of the planner's table, to be run whether or not the planner would choose them."""

from mazeway.kernels.support.board import UNLIMITED
from mazeway.kernels.support.features import Feature
from mazeway.search.planner.boards import board_of
from mazeway.search.planner.features import features_of
from mazeway.search.planner.table import METHODS

_REPEATS = "first_try", "any_route", "thin_wall_follower"
FORCED = [row for row in METHODS if row.name not in ("index", *_REPEATS)]
"""The index has tests of its own, and the other rows that are left out repeat a kernel."""


def takes(row, maze, query=0):
    return row.takes(features_of(maze) | Feature.BY_NAME | query)


def searcher_of(row, maze):
    return row.kernel(board_of(maze), UNLIMITED)
