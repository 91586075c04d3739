"""The Zarr store: one chunked array of walls or costs. docs/large-mazes.md gives the format."""

from dataclasses import replace
from pathlib import Path

from mazeway.errors import MazeError
from mazeway.files import File, Options
from mazeway.files.options import NUMBERS, check_taken
from mazeway.formats.arrays import check_readable
from mazeway.formats.raster.opening import open_raster
from mazeway.formats.store.fields import field_writer, write_field
from mazeway.formats.store.groups import store_of
from mazeway.formats.store.writer import Writer
from mazeway.model import Cells, Maze, Route, rules_of, with_source
from mazeway.model.geo.units import stated_unit
from mazeway.recognize.numbers import as_numbers, read_numbers

__all__ = ["field_writer", "read", "write", "write_field"]


def read(file: File, options: Options) -> Maze:
    """Read a whole store. Another program's array is a raster if georeferenced, or else numbers."""
    if raster := open_raster(file, options):
        return raster.whole()
    check_taken(options, NUMBERS, "a Zarr array with no coordinates")
    store = store_of(file)
    moves = store.manifest.spec.moves if store.manifest else options.moves
    check_readable(store.shape, store.dtype, moves)
    grid = store[tuple(slice(0, side) for side in store.shape)]
    if store.manifest is None:
        maze = read_numbers(grid, options)
        summary, unit = maze._source.summary + store.packing.summary, stated_unit(store)
        return with_source(maze, replace(maze._source, summary=summary, value_unit=unit))
    spec, has_costs = store.manifest.spec, store.manifest.has_costs
    is_reinterpreted = options.wall is not None or options.prices or options.reads_heights
    if is_reinterpreted or (options.costs and not has_costs):
        options = replace(options, moves=moves, costs=options.costs or has_costs, world=False)
        if spec._source.world:  # the ends are located later, once the maze is georeferenced
            options = replace(options, lonlat=False, start=None, goal=None)
        maze = read_numbers(grid, options)
    else:
        maze = Maze(False, costs=grid, moves=moves) if has_costs else Maze(grid, moves=moves)
    maze = maze.replace(**rules_of(spec), wrap=spec.wrap, start=spec.start, goal=spec.goal)
    return with_source(maze, spec._source)


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write a maze with its rules, its ends and its georeferencing."""
    if route is not None:
        raise MazeError("a Zarr store holds a maze, not a route: write it with mazeway convert.")
    costs = maze.costs
    writer = Writer(path, maze.shape, None if costs is None else costs.dtype)
    cells = maze.walls if costs is None else as_numbers(maze)
    if cells.ndim == 2:
        writer.put(0, 0, cells)
    else:
        writer.put_all(cells)
    writer.finish(maze)
