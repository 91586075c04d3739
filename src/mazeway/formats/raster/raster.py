"""One band of numbers with a place in the world, as a maze: whole, or a window at a time."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.formats.arrays import check_readable
from mazeway.formats.packing import Packing
from mazeway.model import Header, Mask, Maze, Shape, World, rules_of, with_source
from mazeway.model.source import Axes
from mazeway.recognize.building import describe_costs
from mazeway.recognize.number_rules import NumberRules, wall_numbers
from mazeway.recognize.prices import price_numbers
from mazeway.recognize.symbols import equal_to

FEET = ("ft", "foot", "feet", "us survey foot", "ftus", "us-ft")
METRES_IN_A_FOOT = 0.3048


class Band(Protocol):
    """Numbers as they are stored. `unit` is that of the scaled values, and `count` how many
    bands there were to choose from. `in_memory` and `chunk_bytes` are those of a tiled `Grid`."""

    shape: Shape
    dtype: np.dtype[Any]
    packing: Packing
    unit: str
    count: int
    world: World
    files: tuple[Path, ...]
    axes: Axes
    in_memory: bool
    chunk_bytes: int

    def read(self, window: tuple[slice, slice] | None) -> tuple[NDArray[Any], Mask]:
        """Return the numbers of a window, or of the whole, and where they are missing."""


def check_band(band: int | None, count: int) -> int:
    """Return the band to read, counting from 1."""
    if band is not None and band > count:
        raise MazeError(f"is {band}, but this raster has only {count}.", subject="band")
    return band or 1


class Raster:
    """A band as a grid: scaled, and masked where it blocks. `header` has the rules and the place.

    There are 8 moves, which pay the mean of their two cells.
    """

    def __init__(self, band: Band, options: Options) -> None:
        self.band, self.walls = band, wall_numbers(options.wall)
        self.numbers = NumberRules.of(options, has_costs=True, wall="none")
        self.shape, self.in_memory, self.chunk_bytes = band.shape, band.in_memory, band.chunk_bytes
        header = Header(self.shape, moves=8, charge="mean")
        header = header.replace(transform=band.world.transform, crs=band.world.crs)
        is_in_feet = options.reads_heights and header.unit and band.unit.lower() in FEET
        factor = METRES_IN_A_FOOT if is_in_feet else 1
        self.packing = Packing([], band.packing.scale * factor, band.packing.offset * factor)
        self.dtype = self.packing.scaled(np.zeros(0, band.dtype)).dtype
        name = f"band {options.band or 1} of {band.count}" if band.count > 1 else "raster"
        summary = f"{name}, {_describe_cells(header)}{', feet taken to metres' * bool(is_in_feet)}"
        source = replace(header.source, summary=summary, files=band.files, axes=band.axes)
        self.header = with_source(header, source)

    def __getitem__(self, window: tuple[slice, slice]) -> NDArray[Any]:
        return np.ma.MaskedArray(*self._cells(window))

    def whole(self) -> Maze:
        """Read it all. Its heights, if that is what it holds, are left to be given a slope."""
        check_readable(self.shape, self.band.dtype, self.header.moves)
        (values, walls), header = self._cells(None), self.header
        if self.numbers.are_heights:
            cells: dict[str, Any] = {"heights": values, "slope": "surface"}
        elif self.numbers.prices:
            cells = {"costs": price_numbers(values, walls, self.numbers.prices)}
        else:
            self.numbers.check_costs(values, walls)
            cells = {"costs": values}
        maze = Maze(walls, **cells, **rules_of(header), wrap=header.wrap)
        blocked = np.count_nonzero(maze.walls)
        summary = f"{header.source.summary}, {describe_costs(maze)}, {blocked:,} cells blocked"
        return with_source(maze, replace(header.source, summary=summary))

    def _cells(self, window: tuple[slice, slice] | None) -> tuple[NDArray[Any], Mask]:
        values, missing = self.band.read(window)
        return self.packing.scaled(values), missing | equal_to(values, self.walls)


def _describe_cells(maze: Header) -> str:
    """Give the size of a cell, for the line on how a raster was read."""
    size = f"cells of {maze.spacing[0]:g} x {maze.spacing[1]:g} {maze.unit or 'map units'}"
    return size + " at its middle, measured on the ground" * bool(maze.source.metric)
