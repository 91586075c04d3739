"""The common form of all rasters, and reading one as a maze: whole, or a window at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.formats.arrays import check_readable
from mazeway.formats.packing import Packing
from mazeway.model import Maze, MazeSpec, Shape, World, rules_of, with_source
from mazeway.model.geo.metric import repeats_first_column
from mazeway.model.geo.units import metres_in
from mazeway.model.source import Axes
from mazeway.recognize.building import describe_costs
from mazeway.recognize.number_rules import NumberRules, wall_numbers
from mazeway.recognize.prices import price_numbers


@dataclass(frozen=True, kw_only=True)
class Band:
    """One georeferenced layer of numbers.

    Attributes:
        read: returns the stored numbers of a window, masked where the file has no data.
        packing: converts the stored numbers to true values.
        unit: the stated unit of the true values, or "".
        map_unit: the stated unit of the coordinates, where there is no coordinate system; or "".
        count: how many bands there were to choose from.
        files, axes: as in a `Source`.
        in_memory, chunk_bytes: as in a `Grid` that is read in tiles.
    """

    read: Callable[[tuple[slice, ...]], NDArray[Any]]
    shape: Shape
    dtype: np.dtype[Any]
    packing: Packing
    unit: str
    world: World
    map_unit: str = ""
    count: int
    files: tuple[Path, ...]
    axes: Axes = ()
    in_memory: bool
    chunk_bytes: int


def check_band(band: int | None, count: int) -> int:
    """Return the band to read, counting from 1."""
    if band is not None and band > count:
        raise MazeError(f"is {band}, but this raster has only {count}.", subject="band")
    return band or 1


class Raster:
    """A band as a grid of true values, in which walls are masked.

    `spec` has its georeferencing and its rules: 8 moves, each costing the mean of its two cells.
    """

    def __init__(self, band: Band, options: Options) -> None:
        self.band, self.walls = band, wall_numbers(options.wall)
        self.numbers = NumberRules.of(options, has_costs=True, wall="none")
        self.shape, self.in_memory, self.chunk_bytes = band.shape, band.in_memory, band.chunk_bytes
        if options.wrap is not False and repeats_first_column(band.world, band.shape):
            self.shape = band.shape[0], band.shape[1] - 1  # or the seam would cost an extra step
        self.dtype = band.packing.unpack(np.zeros(0, band.dtype)).dtype
        wrap = False if options.wrap is False else None
        spec = MazeSpec(self.shape, moves=8, charge="mean")
        spec = spec.replace(transform=band.world.transform, crs=band.world.crs, wrap=wrap)
        unit = spec.unit or band.map_unit or None
        if band.map_unit and (size := metres_in(band.map_unit)):
            spec, unit = spec.replace(spacing=np.multiply(spec.spacing, size)), "m"
        name = f"band {options.band or 1} of {band.count}" if band.count > 1 else "raster"
        summary = f"{name}, cells of {spec.spacing[0]:g} x {spec.spacing[1]:g}"
        summary += f" {unit or 'map units'}"
        summary += " at its middle, measured on the ground" if spec._source.metric else ""
        source = replace(spec._source, summary=summary, unit=unit, value_unit=band.unit)
        sides = zip(band.axes, self.shape, strict=False)
        axes = tuple((axis, centres[:side]) for (axis, centres), side in sides)
        self.spec = with_source(spec, replace(source, files=band.files, axes=axes))

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        return self.band.packing.unpack(self.band.read(window), self.walls)

    def whole(self) -> Maze:
        """Read the whole raster as a maze. Heights are not yet converted to metres."""
        spec, (rows, cols) = self.spec, self.shape
        check_readable(self.shape, self.band.dtype, spec.moves)
        grid = self[0:rows, 0:cols]
        values, walls = np.asarray(grid), np.ma.getmaskarray(grid)
        if self.numbers.are_heights:
            cells: dict[str, Any] = {"heights": values, "slope": "surface"}
        elif self.numbers.prices:
            cells = {"costs": price_numbers(values, walls, self.numbers.prices)}
        else:
            self.numbers.check_costs(values, walls)
            cells = {"costs": values}
        maze = Maze(walls, **cells, **rules_of(spec), wrap=spec.wrap)
        blocked = np.count_nonzero(maze.walls)
        summary = f"{spec._source.summary}, {describe_costs(maze)}, {blocked:,} cells blocked"
        return with_source(maze, replace(spec._source, summary=summary))
