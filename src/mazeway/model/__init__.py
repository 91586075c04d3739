"""The data: lattices, mazes, routes and world positions, and the checks on them.

`__all__` has the public names. The others are gathered here for the layers above.
"""

# mypy: implicit-reexport
# ruff: noqa: F401

from mazeway.model.bodies.body import Body
from mazeway.model.geo.shapes import Sites, is_shapes
from mazeway.model.geo.world import World
from mazeway.model.grid.cells import (
    Cell,
    Cells,
    Places,
    Shape,
    are_among,
    as_cells,
    describe,
    keys_of,
)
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
from mazeway.model.grid.steps import Setting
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
    is_one_cell,
    points_in,
    refuse_at_any_angle,
    rules_of,
    sites_in,
    with_source,
)
from mazeway.typing import Charge, Corners, Slope

__all__ = ["Event", "Link", "Maze", "Route", "Schedule"]
