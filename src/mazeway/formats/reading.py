"""From a file to a maze: pick the format, let it read, then apply the user's options."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from mazeway.errors import MazeError, naming
from mazeway.files import File, Options, apply_options, is_store, parse_options
from mazeway.files.options import check_taken
from mazeway.formats.heights import on_grid_of, to_metres
from mazeway.formats.raster.opening import open_raster
from mazeway.formats.table import FORMATS, UNREAD, Format
from mazeway.model import Maze, MazeSpec, with_source
from mazeway.model.geo.units import CONVERTED
from mazeway.model.grid.slopes import check_slope
from mazeway.recognize.ends import ask_for_ends
from mazeway.typing import Readable, ReadOptions


def read(file: Readable, **options: Unpack[ReadOptions]) -> Maze:
    """Read a maze from a file of any known format. The format is detected from its content.

    If the file has no clear ends, the maze's `start` and `goal` are None, and `solve` needs them.

    Args:
        file: the path of a typed maze, number grid, picture, level, map or raster; or a raster as
            an xarray `DataArray` or `Dataset`, an open rasterio dataset, or a Zarr group.
        moves, diagonal, cut_corners, charge, spacing, wrap, turn: as for `Maze`; by default, the
            file's own rules. An array with more than two axes needs `moves`.
        links, allow, step_cost: as for `Maze`. The links are added to the file's own.
        wall: the characters or numbers that are walls, as a string or a list; or "none".
        open: the characters or numbers that are floor; all others are then walls.
        skip: how many lines of a text come before the maze.
        page: which page of a PDF to read, from 1.
        wall_layers: the layers of a Tiled or LDtk level whose tiles are walls, by name.
        level: which level of an LDtk project to read: its name, or its index from 0.
        link: a mark in a text, or several; the two cells with that mark become a portal.
        one_way: whether a cell with an arrow can be left only in that direction.
        floors: whether blocks of text separated by empty lines are layers.
        costs: whether the numbers are the cost of each cell.
        prices: a cost for each class or character, such as `{1: 5, 2: inf}`.
        band: which band of a raster to read, from 1.
        heights, slope: as for `Maze`. The heights may be anything that this function reads,
            and a raster on another grid is resampled. With `slope` alone, they are the file's
            own numbers.
        height_unit: the unit of the heights if their file gives none, such as "ft".
        unknown: what a robot map's unexplored cells are: "wall", "open", or a cost.
        radius, soft: as for `Maze.inflate`.
        start, goal: a cell, several cells, or a mark in the text such as "S".
        world: whether `start` and `goal` are positions `(x, y)` on a map.
        lonlat: whether they are longitudes and latitudes.
    """
    given = _with_paths(options)
    if raster := open_raster(file, given):
        given = replace(given, costs=given.reads_heights)
        return _read_with_options(lambda _: raster.whole(), given, None)
    path = os.fspath(file) if isinstance(file, os.PathLike) else file
    if not isinstance(path, str) or "\0" in path:
        advice = "For a maze's text use parse, and for an array use Maze."
        raise MazeError(f"read takes a path, not {file!r:.60}.", advice)
    return read_file(File.at(path), given)


def parse(text: str, **options: Unpack[ReadOptions]) -> Maze:
    """Read a maze from a string, with the options of `read`.

    >>> parse("S.#\\n..G")
    <Maze 2 x 3, 4 moves, start (0, 0), goal (1, 2)>
    """
    if not isinstance(text, str):
        raise MazeError(f"parse takes a string, not {type(text).__name__}: for a file, use read.")
    text = text.removeprefix("\n")  # after opening triple quotes, it is not an empty row
    return read_file(File("the text", text.encode(errors="replace")), _with_paths(options))


def read_file(file: File, options: Options) -> Maze:
    """Read a maze. Any `MazeError` names the file."""
    with naming(file.name):
        row = _format_of(file, options)
    # A file's numbers are read as costs, and turned into heights later. JSON stores heights apart.
    if options.reads_heights and "costs" in row.takes and row.module != "json":
        options = replace(options, costs=True)
    return _read_with_options(lambda given: row.load().read(file, given), options, file)


def _read_with_options(
    reader: Callable[[Options], Maze], options: Options, file: File | None
) -> Maze:
    """Run a format's reader, then apply the options that do not depend on the format."""
    name, terrain = file.name if file else "", _open_heights(options.heights)
    with naming(name):
        if options.heights is None:
            maze = reader(options)
        else:
            maze = reader(replace(options, heights=None, slope=None))
        maze, options = _with_heights_in_metres(maze, terrain, options)
        source = maze._source
        files = (file.path.resolve(), *source.files) if file and file.path else source.files
        question = source.question
        if maze.start is None or maze.goal is None:
            question = question or ask_for_ends(maze, options)
            question.file, question.axes = name, len(maze.shape)
        maze = with_source(
            maze, replace(source, files=tuple(dict.fromkeys(files)), question=question)
        )
        maze = apply_options(maze, options)
        if options.radius is None and options.soft is None:
            return maze
        return maze.inflate(options.radius or 0, soft=options.soft or 0)


def _open_heights(heights: Any) -> tuple[MazeSpec, Any] | None:
    """Open heights that are a file or a raster, and return their spec and their grid."""
    source = File.at(heights) if isinstance(heights, os.PathLike) else heights
    options = Options(slope="surface")
    with naming(source.name if isinstance(source, File) else ""):
        if raster := open_raster(source, options):
            return raster.spec, raster
        if not isinstance(source, File):
            return None
        row = _format_of(source, options)
        maze = row.load().read(source, replace(options, costs=row.module != "json"))
        check_slope("surface", maze.heights is not None)
    files = (*maze._source.files, *filter(None, [source.path and source.path.resolve()]))
    unit = "m" if row.module == "json" else maze._source.value_unit
    maze = with_source(maze, replace(maze._source, files=files, value_unit=unit))
    return maze, np.ma.MaskedArray(maze.heights, maze.walls)


def _with_heights_in_metres(
    maze: Maze, terrain: tuple[MazeSpec, Any] | None, options: Options
) -> tuple[Maze, Options]:
    """Convert the heights to metres on the maze's grid, and put them in the options."""
    if terrain:
        spec, grid = terrain
        maze, grid = on_grid_of(maze, spec, grid)
        heights = grid[tuple(slice(0, side) for side in maze.shape)]
    elif options.reads_heights and options.costs:  # not JSON, whose heights are metres already
        spec, heights = maze, maze.heights
    else:
        return maze, options
    maze, scale = to_metres(maze, spec, options.height_unit)
    return maze, replace(options, heights=heights * scale, height_unit=CONVERTED)


def _with_paths(options: ReadOptions) -> Options:
    """Check the options, and take a string for `heights` as a path.

    `parse_options` must not do that, or an upload to the playground could name a local file.
    """
    heights = options.get("heights")
    return parse_options(
        options | {"heights": Path(heights)} if isinstance(heights, str) else options
    )


def _format_of(file: File, options: Options) -> Format:
    if not file.head and not is_store(file.path):
        raise MazeError("it is empty.")
    for pattern, advice in UNREAD.items():
        if file.begins(pattern):
            raise MazeError(f"this is {advice}.")
    for row in FORMATS:
        if row.recognises and row.recognises(file):
            check_taken(options, row.takes, f"a {row.name}")
            return row
    raise MazeError("this is neither UTF-8 text nor a format that mazeway reads.")
