"""From a file to a maze: pick the format, let it read, then apply the user's options."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mazeway.errors import MazeError, naming
from mazeway.files import File, Options, apply_options, is_store, parse_options
from mazeway.files.options import check_taken
from mazeway.formats.heights import on_grid_of
from mazeway.formats.raster.objects import is_raster, raster_of
from mazeway.formats.table import FORMATS, UNREAD, Format
from mazeway.model import Maze, with_source
from mazeway.recognize.ends import ask_for_ends


def read(file: Any, **options: Any) -> Maze:
    """Read a maze from a file of any known format, which is told by its content.

    Where the file has no clear ends, `start` and `goal` are None, and solving asks for them.

    Args:
        file: the path of a typed maze, number grid, picture, map or raster; or an xarray
            `DataArray`, or an open dataset of rasterio's.
        moves, diagonal, cut_corners, charge, spacing, wrap, turn: as for `Maze`; by default, the
            file's own rules. An array with more than two axes needs `moves`.
        links, allow, step_cost: as for `Maze`. The links are added to the file's own.
        wall: the characters or numbers that are walls, as a string or a list; or "none".
        open: those that are floor, where that is the shorter list.
        skip: how many lines of a text come before the maze.
        page: which page of a PDF to read, from 1.
        link: a mark in a text, or several; the two cells that bear one are linked.
        one_way: whether a cell marked with an arrow is left only that way.
        floors: whether blocks of text parted by empty lines are layers.
        costs: whether the numbers are the price of each cell.
        prices: a cost for each class or character, such as `{1: 5, 2: inf}`.
        band: which band of a raster to read, from 1.
        heights, slope: as for `Maze`. The heights may be anything that this function reads;
            with `slope` alone, they are the file's own numbers.
        unknown: what a robot map's unexplored cells are: "wall", "open", or a cost.
        radius, soft: as for `Maze.inflate`.
        start, goal: a cell, several cells, or a mark in the text such as "S".
        world: whether `start` and `goal` are positions `(x, y)` on a map.
        lonlat: whether they are longitudes and latitudes.
    """
    given = _with_paths(options)
    if raster := raster_of(file, given):
        return _read_with_options(lambda _: raster.whole(), given, None)
    path = os.fspath(file) if isinstance(file, os.PathLike) else file
    if not isinstance(path, str) or "\0" in path:
        advice = "For a maze's text use parse, and for an array use Maze."
        raise MazeError(f"read takes a path, not {file!r:.60}.", advice)
    return read_file(File.at(path), given)


def parse(text: str, **options: Any) -> Maze:
    """Read a maze from a string, with the options of `read`.

    >>> parse("S.#\\n..G")
    <Maze 2 x 3, 4 moves, start (0, 0), goal (1, 2)>
    """
    if not isinstance(text, str):
        raise MazeError(f"parse takes a string, not {type(text).__name__}: for a file, use read.")
    text = text.removeprefix("\n")  # after opening triple quotes, it is not an empty row
    return read_file(File("the text", text.encode(errors="replace")), _with_paths(options))


def read_file(file: File, options: Options) -> Maze:
    """Read a maze, and name the file in whatever goes wrong."""
    with naming(file.name):
        row = _format_of(file, options)
    # A JSON maze names its own heights.
    if options.reads_heights and "costs" in row.takes and row.module != "json":
        options = replace(options, costs=True)
    return _read_with_options(lambda given: row.load().read(file, given), options, file)


def _read_with_options(
    reader: Callable[[Options], Maze], options: Options, file: File | None
) -> Maze:
    """Run a reader, and apply the options that are not its own."""
    terrain, name = None, file.name if file else ""
    if isinstance(options.heights, os.PathLike) or is_raster(options.heights):
        terrain = read(options.heights, slope="surface")
    with naming(name):
        if options.heights is None:
            maze = reader(options)
        else:
            maze = reader(replace(options, heights=None, slope=None))
        if terrain:
            maze = on_grid_of(maze, terrain)
            options = replace(options, heights=np.ma.MaskedArray(terrain.heights, terrain.walls))
        source = maze.source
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


def _with_paths(options: dict[str, Any]) -> Options:
    """Only a caller's own text is a path: never one that came with an upload."""
    heights = options.get("heights")
    return parse_options(options | ({"heights": Path(heights)} if isinstance(heights, str) else {}))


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
