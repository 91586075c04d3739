"""The data: lattices, mazes, routes and world positions, and the checks on them."""

from mazeway.model.geo.shapes import Sites, is_shapes
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import Cell, Cells, Shape, as_cells, describe, keys_of
from mazeway.model.grid.ground import MAX_AXES, check_bare, check_grid
from mazeway.model.grid.kinds import KINDS
from mazeway.model.grid.lattice import (
    MAX_CELLS,
    Bitmap,
    Indices,
    Lattice,
    Mask,
    bits_at,
    lattice_of,
)
from mazeway.model.grid.links import MAX_COST, Link
from mazeway.model.grid.moves import SQUARE
from mazeway.model.grid.slopes import SLOPES
from mazeway.model.maze import Maze, as_maze
from mazeway.model.plain import check_plain, extras_of, name_of_moves, unsupported_features
from mazeway.model.polyline import seam_jumps
from mazeway.model.route import TRACE, Event, Route, check_route, corners_to_show, no_route
from mazeway.model.schedule import Schedule
from mazeway.model.source import Source
from mazeway.model.spec import (
    GRID,
    RULES,
    H,
    MazeSpec,
    cells_in,
    goes_round,
    points_in,
    rules_of,
    sites_in,
    with_source,
)
from mazeway.typing import Charge, Corners, Slope

__all__ = [
    "GRID",
    "KINDS",
    "MAX_AXES",
    "MAX_CELLS",
    "MAX_COST",
    "RULES",
    "SLOPES",
    "SQUARE",
    "TRACE",
    "Bitmap",
    "Cell",
    "Cells",
    "Charge",
    "Corners",
    "Event",
    "H",
    "Indices",
    "Lattice",
    "Link",
    "Mask",
    "Maze",
    "MazeSpec",
    "Route",
    "Schedule",
    "Shape",
    "Sites",
    "Slope",
    "Source",
    "World",
    "as_cells",
    "as_maze",
    "bits_at",
    "cells_in",
    "check_bare",
    "check_grid",
    "check_plain",
    "check_route",
    "corners_to_show",
    "describe",
    "extras_of",
    "goes_round",
    "is_shapes",
    "keys_of",
    "lattice_of",
    "name_of_moves",
    "no_route",
    "points_in",
    "rules_of",
    "seam_jumps",
    "sites_in",
    "unsupported_features",
    "with_source",
]  # fmt: skip
