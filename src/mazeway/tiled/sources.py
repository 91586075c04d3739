"""Open a file or an array as a maze, without reading its cells."""

import math
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from mazeway.errors import MazeError, naming
from mazeway.files import File, Options, apply_options, is_store, parse_options
from mazeway.files.options import FUNCTIONS, NUMBERS, check_taken
from mazeway.formats.arrays import check_array
from mazeway.formats.heights import on_grid_of, to_metres
from mazeway.formats.lazy import is_dask, source_arrays
from mazeway.formats.npy import check_header
from mazeway.formats.raster.opening import VOLUME_MOVES, is_a, open_raster
from mazeway.formats.table import has_windows
from mazeway.model import (
    MazeSpec,
    Slope,
    Source,
    check_bare,
    check_plain,
    with_source,
)
from mazeway.model.geo.units import stated_unit
from mazeway.model.grid.slopes import check_slope
from mazeway.model.plain import ON_THE_GLOBE
from mazeway.recognize.building import describe_walls
from mazeway.recognize.number_rules import NumberRules, names_of, wall_numbers
from mazeway.recognize.prices import price_type
from mazeway.tiled.grids import Grid, grid_of

MOVES = (4, 8, 16, *VOLUME_MOVES)
"""The moves that work tile by tile."""


@dataclass(frozen=True, eq=False)
class LargeMaze:
    """A maze whose cells are read one window at a time.

    Attributes:
        spec: its shape, rules and ends.
        grid: its numbers.
        numbers: the rules that say what those numbers mean.
        name: the name of its file, if it has one.
        slope: the cost of slopes, if any.
        heights: a separate grid of heights. Without it, `slope` uses `grid` as the heights.
    """

    spec: MazeSpec
    grid: Grid
    numbers: NumberRules
    name: str = ""
    slope: Slope | None = None
    heights: "LargeMaze | None" = None

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of its costs."""
        return price_type(self.numbers.prices) if self.numbers.prices else self.grid.dtype


def open_maze(source: Any, **options: Any) -> LargeMaze:
    """Open a path or an array, with the options of `mazeway.read`."""
    given = parse_options(options)
    if isinstance(source, str | os.PathLike):
        return open_file(File.at(source), given)
    return _with_options(_open(source, given), given)


def open_file(file: File, options: Options) -> LargeMaze:
    with naming(file.name):
        return _with_options(_open(file, options), options)


def _open(source: Any, options: Options) -> LargeMaze:
    """Open a `File` or an array, applying only the options that say what its numbers mean."""
    is_file = isinstance(source, File)
    if is_file and not has_windows(source):
        raise MazeError(
            "only a Zarr store, a .npy file or a binary raster can be read tile by tile. "
            "Make a store with mazeway convert."
        )
    if not _is_bare_data_array(source) and (raster := open_raster(source, options)):
        maze = LargeMaze(raster.spec, raster, raster.numbers)
    else:
        check_taken(options, NUMBERS, "an array")
        maze = _open_array(source, options)
    return replace(_with_inputs(maze, [source.path]), name=source.name) if is_file else maze


def _is_bare_data_array(source: Any) -> bool:
    """Return True for a `DataArray` with no georeference, nodata value or scale factor."""
    if is_a(source, "xarray", "DataArray"):
        from mazeway.formats.raster.xarray_band import is_placed

        with suppress(MazeError):
            check_bare("the source", source)
            return not is_placed(source)
    return False


def _open_array(array: Any, options: Options) -> LargeMaze:
    if is_a(array, "zarr", "Array", "Group") or (isinstance(array, File) and is_store(array.path)):
        from mazeway.formats.store.groups import store_of

        store = store_of(array)
        return _with_inputs(_open_store(store, options), [store.folder])
    if isinstance(array, File):
        with array.open() as stream:
            check_header(stream, array.size)
        array = np.load(str(array.path), mmap_mode="r")
    if not (hasattr(array, "shape") and hasattr(array, "dtype")):
        raise MazeError(
            f"the source is a {type(array).__name__}, but must be a path or an array. "
            "For a maze in memory, use mazeway.solve."
        )
    check_array(array.shape, np.dtype(array.dtype))
    check_bare("the source", array)
    if is_dask(array):
        maze = _open_dask(getattr(array, "data", array), options)
    else:
        maze = _with_inputs(
            _open_numbers(grid_of(array), options), [getattr(array, "filename", None)]
        )
    return _with_source(maze, value_unit=stated_unit(array) or maze.spec._source.value_unit)


def _open_dask(array: Any, options: Options) -> LargeMaze:
    """Open a Dask array, and check the Zarr stores that it reads.

    Dask itself ignores a store's attributes, and silently fills in a missing chunk.
    """
    stores = source_arrays(array, (sys.modules["zarr"].Array,) if sys.modules.get("zarr") else ())
    if not stores:
        return _open_numbers(grid_of(array), options)
    from mazeway.formats.store.manifest import KEY
    from mazeway.formats.store.reader import Store, folder_of

    if array.name.startswith("from-zarr-") and len(stores) == 1:  # the store itself, unchanged
        maze = _open_numbers(store := Store(stores[0]), options, store.packing.summary)
    else:
        for each in stores:
            if KEY in each.attrs:
                Store(each).check_complete()
        maze = _open_numbers(grid_of(array), options)
    return _with_inputs(maze, map(folder_of, stores))


def _open_store(store: Any, options: Options) -> LargeMaze:
    if store.manifest is None:
        return _open_numbers(store, options, store.packing.summary)
    has_costs = store.manifest.has_costs
    wall = "none" if has_costs and options.wall is None else options.wall
    numbers = NumberRules.of(options, has_costs or options.costs, wall)
    return LargeMaze(store.manifest.spec, store, numbers)


def _open_numbers(grid: Grid, options: Options, note: str = "") -> LargeMaze:
    rules = NumberRules.of(options, options.costs, options.wall)
    walls = describe_walls(names_of(rules.walls))
    kind = "heights" if rules.are_heights else "costs" if rules.has_costs else "numbers"
    source = Source(f"{kind}, {walls}{note}", value_unit=stated_unit(grid))
    moves = 4 if len(grid.shape) == 2 else options.moves
    return LargeMaze(MazeSpec(grid.shape, moves=moves, source=source), grid, rules)


def _with_inputs(maze: LargeMaze, paths: Iterable[str | Path | None]) -> LargeMaze:
    """Record the files that the maze is read from, so that no output overwrites them."""
    files = (Path(path).resolve() for path in paths if path)
    return _with_source(maze, files=(*files, *maze.spec._source.files))


def _with_source(maze: LargeMaze, **changes: Any) -> LargeMaze:
    return replace(maze, spec=with_source(maze.spec, replace(maze.spec._source, **changes)))


def _with_options(maze: LargeMaze, options: Options) -> LargeMaze:
    for name in "radius", "soft", *FUNCTIONS:
        if getattr(options, name) is not None:
            problem = "needs the whole maze in memory, so it does not work tile by tile."
            raise MazeError(problem, subject=name)
    wall_numbers(options.wall)
    check_slope(options.slope, options.reads_heights or options.heights is not None)
    if options.heights is not None:
        is_path = isinstance(options.heights, str | os.PathLike)
        source = File.at(options.heights) if is_path else options.heights
        heights = _open(source, Options(slope="surface"))
        spec, grid = on_grid_of(maze.spec, heights.spec, heights.grid)
        spec, scale = to_metres(spec, heights.spec, options.height_unit)
        heights = replace(heights, grid=grid, numbers=replace(heights.numbers, height_scale=scale))
        maze = replace(maze, spec=spec, heights=heights)
    elif options.reads_heights:
        spec, scale = to_metres(maze.spec, maze.spec, options.height_unit)
        maze = replace(maze, spec=spec, numbers=replace(maze.numbers, height_scale=scale))
    spec = apply_options(maze.spec, options)
    supported = [ON_THE_GLOBE, *(f"{moves} moves" for moves in MOVES)]
    check_plain(spec, "work in tiles", supported + ["3 dimensions"] * (spec.moves in VOLUME_MOVES))
    if math.prod(spec.shape) >= 2**63:
        raise MazeError("this volume is past the limit of 2**63 cells.")
    return replace(maze, spec=spec, slope=options.slope)
