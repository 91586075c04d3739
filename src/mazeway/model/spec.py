"""Everything about a maze except its cells. A maze that is solved in tiles keeps only this."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self, TypeAlias, TypeVar, Unpack, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, number, one_of
from mazeway.model.geo import geodesy
from mazeway.model.geo.metric import Metric, repeats_first_column, scale_of
from mazeway.model.geo.shapes import Sites, barriers_of_shapes, cells_of_shapes, is_shapes
from mazeway.model.geo.world import World, world_of
from mazeway.model.grid.cells import (
    Cell,
    Cells,
    Shape,
    as_array,
    as_cells,
    axes_of,
    describe,
    is_route,
    is_single,
    read_only,
)
from mazeway.model.grid.kinds import ANY_ANGLE, STRAIGHT_MOVES
from mazeway.model.grid.lattice import Lattice, lattice_of
from mazeway.model.grid.links import MAX_COST, Link, check_link, not_a_link
from mazeway.model.grid.rules import check_rules
from mazeway.model.marks import marked
from mazeway.model.source import Source, SourceInfo
from mazeway.typing import CellsLike, Charge, Corners, MazeOptions, Moves, Shapes

MaybeNone: TypeAlias = Any
"""None, in a result that users need not be made to check. Python's own stubs do the same."""

RULES = ("moves", "diagonal", "cut_corners", "charge", "spacing")
"""The arguments of `Maze` that say how one may move, and what a step costs, on any plain grid."""

STEP_RULES = {"diagonal": None, "cut_corners": "never", "charge": "enter"}
"""The rules that mean nothing for a line at any angle, with their defaults."""

GRID = ("wrap", "links", "turn")
"""The other rules that a `MazeSpec` holds."""

PLACE = ("transform", "crs")
"""The arguments that give it a place in the world."""

MAX_SIDE = 2_000_000_000
"""Coordinates are 32-bit."""

NO_SOURCE = Source()


@dataclass(frozen=True, init=False, eq=False, repr=False)
class MazeSpec:
    """A maze's shape, rules, ends and source file, without its cells."""

    _lattice: Lattice
    charge: Charge
    turn: float
    _source: Source
    _start: Cell | Cells | None
    _goal: Cell | Cells | None

    def __init__(
        self,
        shape: Shape,
        *,
        moves: Moves | None = None,
        diagonal: float | None = None,
        cut_corners: Corners = "never",
        charge: Charge = "enter",
        spacing: ArrayLike = 1,
        wrap: ArrayLike = False,
        links: Iterable[Sequence[Any]] = (),
        turn: float = 0,
        start: CellsLike | None = None,
        goal: CellsLike | None = None,
        source: Source = NO_SOURCE,
    ) -> None:
        rules = moves, diagonal, cut_corners, spacing, wrap, charge, turn
        self._initialize(shape, rules, links, start, goal, source)

    @property
    def shape(self) -> Shape:
        """The number of cells along each axis; the last two are rows and columns."""
        return self._lattice.shape

    @property
    def moves(self) -> Any:
        """The kind of grid; or the jumps, as a list or, if any length is not 1, as a dict."""
        if not isinstance(moves := self._lattice.rules.moves, tuple):
            return moves
        return list(dict(moves)) if all(length == 1 for _, length in moves) else dict(moves)

    @property
    def diagonal(self) -> float | None:
        """A diagonal's length in straight steps, or None for its true length."""
        return self._lattice.rules.diagonal

    @property
    def cut_corners(self) -> Corners:
        """How many walls may stand beside a diagonal step."""
        return self._lattice.rules.cut_corners

    @property
    def spacing(self) -> tuple[float, ...]:
        """The length of a step along each axis."""
        return self._lattice.rules.spacing

    @property
    def wrap(self) -> tuple[bool, ...] | bool:
        """False if no edges meet, or else a flag for each axis."""
        return any(self._lattice.rules.wrap) and self._lattice.rules.wrap

    @property
    def links(self) -> tuple[Link, ...]:
        """The portals and stairs."""
        return self._lattice.links

    @property
    def start(self) -> Cell | Cells | MaybeNone:
        """The default start: a cell, an array of several, or None."""
        return read_only(self._start) if isinstance(self._start, np.ndarray) else self._start

    @property
    def goal(self) -> Cell | Cells | MaybeNone:
        """The default goal: a cell, an array of several, or None."""
        return read_only(self._goal) if isinstance(self._goal, np.ndarray) else self._goal

    @property
    def source(self) -> SourceInfo:
        """How the maze's file was read: a `summary`, and a `question` if its ends were unclear."""
        return SourceInfo(self._source.summary, self._source.question)

    @property
    def unit(self) -> str | None:
        """The unit of length, if the maze's file or coordinate system has one."""
        return self._source.unit

    @property
    def transform(self) -> tuple[float, ...] | None:
        """The affine `(a, b, c, d, e, f)` from a cell's corner to the world, as in rasterio."""
        return self._source.world.transform if self._source.world else None

    @property
    def crs(self) -> Any:
        """The coordinate system, as pyproj's `CRS`; or None."""
        world = self._source.world
        return world and world.crs and geodesy.system(world.crs)

    def to_world(self, cells: CellsLike, crs: Any = None) -> NDArray[np.float64]:
        """Return the world position `(x, y)` of the centre of a cell, or of each of several.

        Floats are points between centres, as in `route.corners`.
        `crs` asks for another coordinate system than the maze's, such as 4326.
        """
        points = self._world().to_world(points_in(self, "cell", cells), crs)
        return points[0] if is_one_cell(cells, len(points)) else points

    def to_cell(self, points: ArrayLike, crs: Any = None) -> Cells:
        """Return the cell that holds a world position `(x, y)`, or each of several.

        `crs` is their coordinate system, if it is not the maze's.
        """
        return self._world().to_cell(points, self.shape, crs, {"crs": 4326})

    def mask(self, shapes: Shapes, crs: Any = None) -> NDArray[np.bool_]:
        """Return True at the cells of points, lines and polygons. `crs` is their system."""
        mask = np.zeros(self.shape, bool)
        found = cells_of_shapes("shapes", shapes, self._world(), self.shape, crs, may_miss=True)
        mask[tuple(found.cells.T)] = True
        return mask

    def replace(self, **changes: Unpack[MazeOptions]) -> Self:
        """Return a copy with other rules or ends."""
        return self._with_spec(self.shape, dict(changes))

    def _with_spec(self, shape: Shape, changes: dict[str, Any]) -> Self:
        kept = {name: getattr(self, name) for name in (*RULES, *GRID, "start", "goal")}
        if len(shape) != len(self.shape) and len(set(self.spacing)) == 1:
            kept["spacing"] = self.spacing[0]
        if isinstance(moves := changes.get("moves"), str) and moves == ANY_ANGLE:
            kept |= STEP_RULES
        other = copy.copy(self)
        source = self._source if shape == self.shape else NO_SOURCE
        if changes.keys() & PLACE:
            own = self.transform, source.world and source.world.crs
            transform, crs = map(changes.pop, PLACE, own)
            spacing, wrap = changes.pop("spacing", 1), changes.pop("wrap", None)
            if wrap is None and not goes_round(self):
                wrap = self.wrap or None
            source, kept["spacing"], kept["wrap"] = place(
                shape, source, transform, crs, spacing, wrap
            )
        MazeSpec.__init__(other, shape, source=source, **(kept | changes))
        return other

    def _initialize(
        self,
        shape: Shape,
        rules: tuple[Any, ...],
        links: Any,
        start: Any,
        goal: Any,
        source: Source,
    ) -> None:
        are_single = all(isinstance(each, int | float | str | None) for each in rules)
        fields = self.__dict__
        fields.update((_checked_once if are_single else _checked_fields)(shape, *rules))
        fields["_source"] = source
        if type(links) is not tuple or links or source.metric:
            metric = _metric_for(self._lattice, source.metric)
            fields["_lattice"] = self._lattice.with_extras(links_in(self, links), metric)
        if self._lattice.is_any_angle:
            _check_any_angle(self)
        if start is not None or goal is not None:
            fields["_start"] = _end(self, "start", start)
            fields["_goal"] = _end(self, "goal", goal, self._lattice.space)

    def _set(self, **values: object) -> None:
        self.__dict__.update(values)

    def _copy_with(self, **values: object) -> Self:
        """Return a copy with these fields changed, and nothing checked or recomputed."""
        other = copy.copy(self)
        other._set(**values)
        return other

    def _has_rule(self, name: str) -> bool:
        """Return whether it has a rule for single steps, such as `allow`, as only a `Maze` can."""
        return False

    def _world(self) -> World:
        if self._source.world is None:
            raise MazeError(
                "this maze has no world positions: only robot maps, rasters and mazes with a "
                "transform do."
            )
        return self._source.world


H = TypeVar("H", bound=MazeSpec)

_CHARGES = get_args(Charge)


def with_source(maze: H, source: Source) -> H:
    """Return a copy of a maze that records the file that it was read from."""
    other = maze._copy_with(_source=source)
    return other if source.metric == maze._source.metric else other.replace()


def place(
    shape: Shape, source: Source, transform: Any, crs: Any, spacing: Any, wrap: Any
) -> tuple[Source, Any, Any]:
    """Return the source, the spacing and the wrap of a maze that is given a place in the world."""
    if transform is None and crs is None:
        return replace(source, unit=None, world=None, metric=None), spacing, wrap
    if len(shape) != 2:
        raise MazeError(f"places rows and columns, not {len(shape)} axes.", subject="transform")
    if not np.array_equal(spacing, 1):
        raise MazeError("sets the size of a cell.", "Leave out {spacing}.", subject="transform")
    scale = scale_of(world := world_of(transform, crs), shape)
    if wrap is None and repeats_first_column(world, shape):
        problem = "the last column is at the same longitude as the first, so it would count twice."
        raise MazeError(problem, "Leave that column out, or say {}.", {"wrap": False})
    source = replace(source, unit=scale.unit, world=world, metric=scale.metric)
    return source, scale.spacing, (False, scale.wraps) if wrap is None else wrap


def goes_round(maze: MazeSpec) -> bool:
    """Return whether a maze wraps only because it goes all round the globe."""
    world = maze._source.world
    return maze.wrap == (False, True) and world is not None and scale_of(world, maze.shape).wraps


def cells_in(maze: MazeSpec, name: str, value: Any, space: int | None = None) -> Cells:
    """Like `as_cells`, but also accepts marks, routes, shapes and whole floats."""
    if is_shapes(value):
        return sites_in(maze, name, value).cells
    return as_cells(name, as_index_array(maze, name, value), maze.shape, space)


def points_in(maze: MazeSpec, name: str, value: Any) -> NDArray[Any]:
    """Like `cells_in`, but also accepts floats, in which the centres of cells are whole numbers."""
    value = list(value) if isinstance(value, Iterator) else value
    try:
        points = np.asarray(value if isinstance(value, np.ndarray | list | tuple) else None)
    except ValueError:
        points = np.empty(0, object)
    axes = len(maze.shape)
    are_floats = points.dtype.kind == "f" and points.ndim <= 2 and points.shape[-1:] == (axes,)
    if not are_floats or maze._lattice.moves.hexagons:  # between hexagons there are no coordinates
        return cells_in(maze, name, value)
    points = points.reshape(-1, axes).astype(float)
    is_inside = ((points >= -0.5) & (points + 0.5 <= maze.shape)).all(axis=1)
    if not is_inside.all():
        point = describe(points[is_inside.argmin()])
        problem = f"{point} is outside this maze of {maze.shape} cells."
        advice = "If it is a world position, convert it with maze.to_cell()."
        raise MazeError(problem, advice * bool(maze._source.world), subject=name)
    return points


def is_one_cell(value: Any, count: int) -> bool:
    """Return whether a value that stands for `count` cells is a single cell, not a list of one."""
    if count != 1 or is_route(value):
        return False
    return isinstance(value, str) or is_shapes(value) or is_single(value)


def sites_in(maze: MazeSpec, name: str, value: Any, space: int | None = None) -> Sites:
    """Like `cells_in`, but also records which given cell or feature each cell came from."""
    if isinstance(value, Sites):
        return value
    if is_shapes(value):
        return cells_of_shapes(name, value, maze._world(), maze.shape, may_miss=name == "avoid")
    value = as_index_array(maze, name, value)
    cells = as_cells(name, value, maze.shape, space)
    total = len(cells)
    if total and axes_of(value) < len(maze.shape):
        total //= math.prod(maze.shape[: -maze._lattice.space])  # each was repeated in every layer
    return Sites(cells, np.arange(len(cells)) % max(total, 1), total)


def links_in(maze: MazeSpec, links: Any) -> tuple[Link, ...]:
    """Check the argument `links`. The ends of a `Link` may be given in any way that cells can."""
    if links is None:
        return ()
    if not isinstance(links, Iterable):
        raise not_a_link(links)

    def checked(link: Any) -> Link:
        if isinstance(link, Link):
            link = Link._make([*(_end(maze, "a link's end", end) for end in link[:2]), *link[2:]])
        return check_link(link, maze.shape)

    return tuple(map(checked, [links] if isinstance(links, Link) else links))


def barrier_cells(maze: MazeSpec, shapes: Any) -> tuple[Cells, Cells]:
    """Return the cells of points, and the cells that lines and polygons close as a barrier.

    A polygon closes each cell whose interior it overlaps, and a line each cell that it touches.
    No step can then cross either, under any corner rule. A jump could, and so it is refused.
    """
    points, closed = barriers_of_shapes(shapes, maze._world(), maze.shape)
    if len(closed) and maze.moves != 16 and (np.abs(maze._lattice.moves.cell_steps) > 1).any():
        raise MazeError(
            "has a line or a polygon, which this maze's moves could jump over. To keep them "
            "only from landing on it, avoid maze.mask(shapes).",
            subject="avoid",
        )
    return points, closed


def as_index_array(maze: MazeSpec, name: str, value: Any) -> Any:
    """Turn marks, routes, sets and whole floats into integers. `as_cells` checks the result."""
    axes = len(maze.shape)
    value = list(value) if isinstance(value, Iterator) else value
    if isinstance(value, str):
        return marked(maze._source.marks, name, value, axes)
    if is_route(value):
        return _cells_of_route(maze, name, value)
    kinds = set(map(type, value)) if isinstance(value, list | tuple | AbstractSet) else ()
    if any(map(_names_cells, kinds)):
        return np.concatenate([cells_in(maze, name, part) for part in value])
    array = as_array(name, value, axes)
    if array.dtype.kind != "f" or not array.size:
        return array if isinstance(value, AbstractSet) else value  # errors quote it as given
    if maze._source.world:  # even whole numbers may be positions
        raise MazeError(
            "holds floats, but cells are integers, (row, col). If these are world positions, "
            "convert them with maze.to_cell(); if they are cells, with int().",
            subject=name,
        )
    is_whole = (np.abs(array) < 2**53).all() and (array == array.round()).all()
    return array.astype(np.int64) if is_whole else array


def _names_cells(kind: type) -> bool:
    """Return whether this is the type of a mark or of a route."""
    return issubclass(kind, str) or hasattr(kind, "outcome")


def _cells_of_route(maze: MazeSpec, name: str, route: Any) -> Cells:
    """Return a route's cells or, if it was found on another map, this map's cells under it."""
    ours, theirs = maze._source.world, route._place
    if route and ours and theirs and ours != theirs:
        return cells_of_shapes(name, route, ours, maze.shape, theirs.crs, name == "avoid").cells
    return as_cells(name, route.cells if route else [], maze.shape)


def refuse_at_any_angle(maze: MazeSpec, what: str) -> None:
    """Raise `MazeError` if a maze's routes are lines, since `what` needs steps between cells."""
    if maze._lattice.is_any_angle:
        problem = f"{what} needs steps from cell to cell, so it cannot go with any-angle moves."
        raise MazeError(problem, "Say {}.", {"moves": 8 if maze._lattice.space == 2 else 26})


def _check_any_angle(maze: MazeSpec) -> None:
    for name, default in (STEP_RULES | {"links": (), "turn": 0}).items():
        if getattr(maze, name) != default:
            refuse_at_any_angle(maze, name)


def _metric_for(lattice: Lattice, metric: Metric | None) -> Metric | None:
    """Return the metric for lengths on the globe, or None if the user's rules replace it."""
    rules = lattice.rules
    if metric is None or rules.spacing != metric.spacing or rules.moves not in STRAIGHT_MOVES:
        return None
    if rules.diagonal is not None:
        problem = "does not go with lengths on the ground."
        raise MazeError(problem, "For cells of one size, give {spacing}.", subject="diagonal")
    return metric


def rules_of(maze: MazeSpec) -> dict[str, Any]:
    """Return a maze's rules as keywords of `Maze`."""
    return {name: getattr(maze, name) for name in RULES}


def _checked_fields(shape: Shape, *rules: Any) -> dict[str, Any]:
    *geometry, charge, turn = rules
    if max(shape) > MAX_SIDE:
        raise MazeError(f"a side of {max(shape):,} cells is past the limit of {MAX_SIDE:,}.")
    return {
        "_lattice": lattice_of(shape, check_rules(shape, *geometry)),
        "charge": one_of("charge", charge, _CHARGES),
        "turn": number("turn", turn, 0, MAX_COST),
        "_start": None,
        "_goal": None,
    }


_checked_once = lru_cache(256, typed=True)(_checked_fields)
"""For single values only. The cache would not tell `(1,)` from `(True,)`."""


def _end(maze: MazeSpec, name: str, value: Any, space: int | None = None) -> Cell | Cells | None:
    if value is None:
        return None
    cells = cells_in(maze, name, value, space)
    return tuple(cells[0].tolist()) if is_one_cell(value, len(cells)) else cells
