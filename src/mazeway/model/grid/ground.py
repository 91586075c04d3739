"""Check a user's walls, costs and heights, and copy them into the form that kernels read."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.model.grid.cells import Shape, as_numpy, describe
from mazeway.model.grid.lattice import Bits, Lattice, Mask
from mazeway.model.grid.layout import Ground
from mazeway.model.grid.links import MAX_COST

MAX_AXES = 6

_ARRAY_OR_NONE = np.ndarray, type(None)

PLACE_ATTRIBUTES = ("crs", "crs_wkt", "spatial_ref", "grid_mapping", "transform", "GeoTransform")
"""The attributes in which rioxarray, GDAL and the CF conventions georeference an array."""

UNSCALED = {"scale_factor": 1, "scales": 1, "add_offset": 0, "offsets": 0}
"""The attributes that scale an array's values, each with the value that changes nothing."""


def as_grids(walls: Any, costs: Any, heights: Any = None) -> tuple[Shape, tuple[Any, ...]]:
    """Convert the arguments to arrays of one shape. Return the shape and the arrays."""
    if heights is not None:
        height_grid = as_grid("heights", heights)
        if costs is None and (walls is None or walls is False):
            walls = np.broadcast_to(np.zeros(height_grid.shape[-1], bool), height_grid.shape)
        shape, grids = as_grids(walls, costs)
        if height_grid.shape != shape:
            raise MazeError(f"has the shape {height_grid.shape}, not {shape}.", subject="heights")
        return shape, (*grids, height_grid)
    if costs is None:
        if walls is None:
            raise MazeError("a maze needs walls or costs: give Maze(walls) or Maze(costs=costs).")
        grid = as_grid("walls", walls)
        return grid.shape, (grid, None)
    cost_grid = as_grid("costs", costs)
    if walls is None:
        return cost_grid.shape, (None, cost_grid)
    if type(walls) is not np.ndarray and np.isscalar(walls):  # broadcasting a row saves memory
        walls = np.broadcast_to(np.full(cost_grid.shape[-1], walls), cost_grid.shape)
    grid = as_grid("walls", walls)
    if grid.shape != cost_grid.shape:
        raise MazeError(f"walls has the shape {grid.shape}, but costs has {cost_grid.shape}.")
    return grid.shape, (grid, cost_grid)


def make_ground(lattice: Lattice, walls: Any, costs: Any, heights: Any = None) -> Ground:
    """Check the values in arrays from `as_grids`, and copy them."""
    if heights is not None:
        return _with_heights(lattice, make_ground(lattice, walls, costs), heights)
    are_arrays = type(walls) in _ARRAY_OR_NONE and type(costs) in _ARRAY_OR_NONE
    ground = lattice.layout.ground_of(walls, costs) if are_arrays else None
    if ground is None:
        bits = None if walls is None else _pack_walls(lattice, walls)
        ground = Ground(bits, bits) if costs is None else _with_costs(lattice, bits, costs)
    if costs is not None and not 0 < ground.least <= ground.greatest <= MAX_COST:
        _check_costs(lattice, ground, lattice.inside(ground.costs))
    return ground


def check_grid(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Raise `MazeError` unless this is the shape and dtype of a 2-D array of real numbers."""
    if dtype.kind not in "biuf":
        raise MazeError(f"this array holds {dtype.name} values, but a maze holds real numbers.")
    if len(shape) != 2 or not all(side >= 1 for side in shape):
        raise MazeError(f"this array has the shape {shape}, but a maze has rows and columns.")


def check_bare(name: str, array: Any) -> None:
    """Raise `MazeError` if an array, such as xarray's, has attributes that change its meaning."""
    if not isinstance(attrs := getattr(array, "attrs", None), Mapping):
        return
    labels = [attrs, *(axis.attrs for axis in getattr(array, "coords", {}).values())]
    missing = [attrs.get(key) for key in ("_FillValue", "missing_value", "nodata", "nodatavals")]
    missing += [attrs.get(key) for key in ("valid_range", "valid_min", "valid_max")]
    if "_ARRAY_DIMENSIONS" in attrs:  # xarray treats the fill value of Zarr 2 as nodata
        missing.append(getattr(array, "fill_value", None))
    if any(key in each for each in labels for key in PLACE_ATTRIBUTES):
        lost = "a place in the world"
    # NaN is already a wall.
    elif any(str(value).strip("[(,)]") not in ("None", "nan") for value in missing):
        lost = "a value for missing data"
    elif any(np.any(np.not_equal(attrs.get(key, same), same)) for key, same in UNSCALED.items()):
        lost = "a scale or an offset"
    else:
        return
    raise MazeError(
        f"{name} has {lost}, which would be lost. Give it or its file to mazeway.read() or "
        "mazeway.tiled.solve(), or give its bare numbers with NaN where data is missing."
    )


def _is_masked(value: object) -> TypeGuard[NDArray[Any]]:
    """Return True for a masked array. This avoids `np.ma`, which adds 10% to NumPy's import."""
    return isinstance(value, np.ndarray) and hasattr(value, "mask")


def as_grid(name: str, value: Any) -> Any:
    """Convert an argument to an array of real numbers that could be a maze's cells."""
    is_array = type(value) is np.ndarray
    if is_array and value.dtype.kind in "biuf" and 2 <= value.ndim <= MAX_AXES and value.size:
        return value
    check_bare(name, value)
    try:
        grid = value if _is_masked(value) else as_numpy(name, value)
    except MazeError:
        raise
    except ValueError:
        raise MazeError(f"{name} is ragged: every row must have the same length.") from None
    if grid.dtype.kind in "SUT":
        raise MazeError(
            f"{name} holds text, not numbers: use mazeway.parse() for a typed maze, "
            "or mazeway.read() for a file."
        )
    if grid.size == 0:
        raise MazeError(f"{name} is empty: a maze needs at least one cell.")
    if not 2 <= grid.ndim <= MAX_AXES:
        raise MazeError(
            f"{name} must have 2 dimensions, rows and columns, or up to {MAX_AXES}, "
            f"but has {grid.ndim}."
        )
    if grid.dtype == object and all(np.isscalar(item) for item in grid.flat):
        grid = np.array(grid.tolist())
    if grid.dtype.kind not in "biuf":
        raise MazeError(f"{name} must hold real numbers, but holds {grid.dtype} values.")
    return grid


def as_wall_mask(name: str, grid: NDArray[Any]) -> Mask:
    """Return a new mask of the 1s in an array that must hold only 0 and 1."""
    return grid.copy() if type(grid) is np.ndarray and grid.dtype == bool else _walls_in(name, grid)


def _pack_walls(lattice: Lattice, grid: NDArray[Any]) -> Bits:
    if grid.itemsize == 1 and type(grid) is np.ndarray:
        bits = lattice.layout.solid()
        if lattice.layout.carve(bits, grid, 0):
            return bits
    return lattice.pack(partial(_walls_in, "walls", grid))


def _walls_in(name: str, grid: NDArray[Any], rows: slice = slice(0, None)) -> Mask:
    band = np.ma.filled(grid[rows], 1) if _is_masked(grid) else grid[rows]
    walls: Mask = band == 1
    if np.count_nonzero(band != 0) != np.count_nonzero(walls):
        first, *rest = cell = np.argwhere(~walls & (band != 0))[0]
        raise MazeError(
            f"{name} holds {band[*cell]} at {describe([rows.start + first, *rest])}, "
            "but 0 is open and 1 is a wall.",
            "If these numbers are the price of each cell, pass them as {costs}.",
        )
    return walls


def _with_costs(lattice: Lattice, walls: Bits | None, given: NDArray[Any]) -> Ground:
    if type(given) is not np.ndarray:  # a masked array
        given = np.ma.filled(given.astype(np.result_type(given, np.float32)), np.inf)
    ground = lattice.layout.with_costs(walls, given) if given.itemsize <= 8 else None
    if ground is not None:
        return ground
    stored = np.require(given, _storage_dtype(given), ["C_CONTIGUOUS", "ALIGNED"])
    ground = lattice.layout.with_costs(walls, stored)
    assert ground is not None
    return Ground(walls, ground.blocked, ground.costs, given.dtype, ground.least, ground.greatest)


def _with_heights(lattice: Lattice, ground: Ground, given: NDArray[Any]) -> Ground:
    flat = np.zeros(lattice.size, np.float32 if np.can_cast(given.dtype, np.float32) else float)
    heights = lattice.inside(flat)
    heights[...] = given
    if _is_masked(given):
        heights[np.ma.getmaskarray(given)] = np.nan
    blocked = ground.blocked | lattice.pack(lambda rows: ~np.isfinite(heights[rows]))
    if flat.itemsize > 4 and max(np.fmax.reduce(flat), -np.fmin.reduce(flat)) > MAX_COST:
        heights[np.isinf(heights)] = np.nan
        if np.nanmax(np.abs(flat)) > MAX_COST:
            raise MazeError("is past the limit of 1e100. Use NaN for no data.", subject="heights")
    return ground.with_blocked(ground.walls, blocked, flat)


def _storage_dtype(costs: NDArray[Any]) -> type[np.generic]:
    """Return a dtype that kernels can read and that holds the costs exactly."""
    if costs.dtype.kind == "f":
        return np.float32 if costs.itemsize <= 4 else np.float64
    least, greatest = float(costs.min()), float(costs.max())
    if least >= 0 and greatest <= 255:
        return np.uint8
    return np.float32 if max(-least, greatest) <= 2**24 else np.float64


def _check_costs(lattice: Lattice, ground: Ground, costs: NDArray[Any]) -> None:
    def first(wrong: Mask) -> str:
        cell = np.argwhere(wrong & ~lattice.unpack(ground.blocked))[0]
        return f"costs holds {costs[tuple(cell)]:g} at {describe(cell)}"

    if ground.least < 0:
        raise MazeError(f"{first(costs < 0)}, but a cost cannot be negative. Use inf for a wall.")
    if ground.greatest > MAX_COST:
        raise MazeError(f"{first(costs > MAX_COST)}, past the limit of 1e100. Use inf for a wall.")
    if ground.least == 0 and ground.walls is None:
        raise MazeError(
            f"{first(costs == 0)}, which may mean a wall or free ground. "
            "Pass walls=costs == 0 if it is a wall, or walls=False if it is free."
        )
