"""The data: lattices, mazes, routes and world positions, and the checks on them."""

from mazeway.model.cells import Cell, Cells, Shape, as_cells, describe, keys_of
from mazeway.model.ground import MAX_AXES, check_bare, check_grid
from mazeway.model.header import (
    GRID,
    RULES,
    Charge,
    H,
    Header,
    cells_in,
    goes_round,
    rules_of,
    sites_in,
    with_source,
)
from mazeway.model.kinds import KINDS, Corners
from mazeway.model.lattice import MAX_CELLS, Bitmap, Indices, Lattice, Mask, bits_at, lattice_of
from mazeway.model.links import MAX_COST, Link, check_links
from mazeway.model.maze import Maze, as_maze, beyond_plain, check_plain, extras_of, name_of_moves
from mazeway.model.moves import SQUARE
from mazeway.model.route import TRACE, Event, Route, check_route, no_route
from mazeway.model.schedule import Schedule
from mazeway.model.shapes import Sites, is_shapes
from mazeway.model.slopes import SLOPES, Slope
from mazeway.model.source import Source
from mazeway.model.world import World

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
    "Header",
    "Indices",
    "Lattice",
    "Link",
    "Mask",
    "Maze",
    "Route",
    "Schedule",
    "Shape",
    "Sites",
    "Slope",
    "Source",
    "World",
    "as_cells",
    "as_maze",
    "beyond_plain",
    "bits_at",
    "cells_in",
    "check_bare",
    "check_grid",
    "check_links",
    "check_plain",
    "check_route",
    "describe",
    "extras_of",
    "goes_round",
    "is_shapes",
    "keys_of",
    "lattice_of",
    "name_of_moves",
    "no_route",
    "rules_of",
    "sites_in",
    "with_source",
]  # fmt: skip
