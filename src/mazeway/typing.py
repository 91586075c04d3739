"""The types of mazeway's arguments, for editors, type checkers and your own annotations.

They describe the usual spellings. At run time, looser ones such as `algorithm="A*"` work too.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from mazeway.model.maze import Maze


class Geometry(Protocol):
    """An object that can describe itself as GeoJSON, as those of Shapely and GeoPandas can."""

    @property
    def __geo_interface__(self) -> Any: ...


class Raster(Protocol):
    """An xarray `DataArray` or `Dataset`, or a Zarr array or group."""

    @property
    def attrs(self) -> Any: ...


class RasterioDataset(Protocol):
    """A file that was opened with `rasterio.open`."""

    @property
    def transform(self) -> Any: ...


Shapes: TypeAlias = Geometry | Mapping[str, Any] | Iterable[Geometry | Mapping[str, Any] | None]
"""Points, lines and polygons: GeoJSON, objects with a `__geo_interface__`, or a list of those."""

CellsLike: TypeAlias = ArrayLike | Iterable[Any] | Geometry
"""One cell, several cells, a boolean mask, a mark of a typed maze, a `Route`, or shapes."""

MazeLike: TypeAlias = Union["Maze", ArrayLike]
"""A `Maze`, or just its walls: 0 is open and 1 is a wall."""

Avoid: TypeAlias = Union[CellsLike, "Maze"]
"""Obstacles for one query: cells, or a keep-out map whose walls are the obstacles."""

Readable: TypeAlias = str | PathLike[str] | Raster | RasterioDataset
"""What `read` accepts: a path, or a raster that is already open."""

Symbols: TypeAlias = str | float | Iterable[str | float]
"""Characters or numbers that appear in a maze's file."""

AlgorithmName: TypeAlias = Literal[
    "auto", "bfs", "bidirectional", "parallel", "compact", "iddfs", "dfs", "guided-dfs",
    "wall-follower", "greedy", "astar", "dijkstra", "zero-one", "jps",
]  # fmt: skip
"""A key of `ALGORITHMS`."""

MazeKind: TypeAlias = Literal[
    "backtracker", "kruskal", "prim", "wilson", "division", "rooms", "cave", "scattered", "terrain"
]
"""A kind of maze that `generate` makes."""

GridName: TypeAlias = Literal[
    4, 8, 16, 6, 18, 26, "any-angle",
    "knight", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial",
]  # fmt: skip

Moves: TypeAlias = GridName | Iterable[Iterable[int]]
"""A kind of grid; or your own jumps, as a list or as a dict that gives their lengths."""

Corners: TypeAlias = Literal["never", "one", "always"]
"""How many walls may stand beside a diagonal step: none, one or both."""

Charge: TypeAlias = Literal["enter", "mean"]
"""Whether a step pays the cost of the cell that it enters, or the mean of both cells."""

Slope: TypeAlias = Literal["tobler", "surface"] | Callable[[NDArray[np.float64]], ArrayLike]
"""What slopes cost: a name, or a function from grades to the cost of a unit of level distance."""

Heading: TypeAlias = Literal["up", "down", "left", "right"] | Sequence[int] | NDArray[np.integer]
"""The value of `facing`: a direction on the page, or one of the maze's moves."""

Allow: TypeAlias = Callable[[Any, Any], ArrayLike]
"""`allow(a, b)` returns True for each step that may be taken. Both are tuples of index arrays."""

StepCost: TypeAlias = Callable[[Any, Any, NDArray[np.float64]], ArrayLike]
"""`step_cost(a, b, cost)` returns the cost of each step, given what it would cost otherwise."""

ThinWalls: TypeAlias = Iterable[ArrayLike]
"""A mask for each axis: True where a wall stands between a cell and the next along that axis."""

Seed: TypeAlias = Union[
    int, Sequence[int], NDArray[np.integer],
    "np.random.SeedSequence", "np.random.BitGenerator", "np.random.Generator",
]  # fmt: skip
"""Whatever `np.random.default_rng` takes."""


class _StepOptions(TypedDict, total=False):
    moves: Moves | None
    diagonal: float | None
    cut_corners: Corners
    charge: Charge
    spacing: ArrayLike
    height_unit: str | None
    slope: Slope | None


class _GridOptions(TypedDict, total=False):
    wrap: ArrayLike | None
    links: Iterable[Sequence[Any]]
    turn: float
    allow: Allow | None
    step_cost: StepCost | None


class _Ends(TypedDict, total=False):
    start: CellsLike | None
    goal: CellsLike | None


class MazeOptions(_StepOptions, _GridOptions, _Ends, total=False):
    """The keywords of `Maze` and `Maze.replace`."""

    walls: ArrayLike | None
    costs: ArrayLike | None
    heights: ArrayLike | None
    walls_between: ThinWalls | None
    transform: Any
    crs: Any


class ManyOptions(TypedDict, total=False):
    """The keywords of the functions in `mazeway.many`. Every maze gets the same rules."""

    moves: Moves
    diagonal: float | None
    cut_corners: Corners
    charge: Charge
    spacing: ArrayLike
    wrap: ArrayLike | None
    turn: float
    costs: ArrayLike | None
    walls_between: ThinWalls | None
    workers: int | None


class TiledOptions(_StepOptions, total=False):
    """The keywords of `read` that also work tile by tile, as in `tiled.solve`."""

    wall: Symbols | None
    costs: bool
    prices: Mapping[Any, float] | None
    band: int | None
    heights: Readable | ArrayLike | None
    world: bool
    lonlat: bool


class ConvertOptions(TiledOptions, _Ends, total=False):
    """The keywords of `tiled.convert`."""


class ReadOptions(ConvertOptions, _GridOptions, total=False):
    """The keywords of `read` and `parse`."""

    open: Symbols | None
    skip: int | None
    page: int | None
    wall_layers: str | Sequence[str] | None
    level: str | int | None
    link: str | Sequence[str] | None
    one_way: bool
    floors: bool
    unknown: Literal["wall", "open"] | float | None
    radius: float | None
    soft: float | None


class BatchOptions(TypedDict, total=False):
    """The keywords of `Solver.solve_many` and `Solver.cost_many`."""

    limit: float | None
    nearest: bool
    facing: Heading | None
    avoid: Avoid | None
    snap: float | None
