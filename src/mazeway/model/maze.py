"""The maze: cells, rules of movement and ends."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, number
from mazeway.model.bodies.body import Body
from mazeway.model.bodies.footprint import check_size
from mazeway.model.changes import (
    M,
    allow_for_block,
    build_step_rules,
    check_no_thin_walls,
    grown_by,
    replaced,
    with_cost_factors,
)
from mazeway.model.geo.units import in_metres
from mazeway.model.grid.cells import Cells, read_only
from mazeway.model.grid.ground import as_grids, make_ground
from mazeway.model.grid.lattice import Bitmap, Mask
from mazeway.model.grid.layout import Ground
from mazeway.model.grid.links import MAX_COST
from mazeway.model.grid.shortcut import with_shortcut
from mazeway.model.grid.steps import Arcs, Setting, StepRule, arcs_of
from mazeway.model.grid.thin_walls import as_thin_walls
from mazeway.model.marks import marked
from mazeway.model.plain import extras_of, name_of_moves
from mazeway.model.shore import land_of
from mazeway.model.spec import NO_SOURCE, MazeSpec, place
from mazeway.typing import (
    Allow,
    CellsLike,
    Charge,
    Corners,
    MazeLike,
    MazeOptions,
    Moves,
    Slope,
    StepCost,
    ThinWalls,
)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Maze(MazeSpec):
    """A grid of walls or costs, with its rules and its ends. It copies its data, and is immutable.

    Args:
        walls: 0 or False is open, 1 or True is a wall. The array has two to six axes.
        costs: each cell's cost per unit of distance. inf, NaN and masked cells are walls.
        moves: 4 (the default in 2-D), 8, 16 or "knight"; 6, 18 or 26 in a volume; a layout of
            hexagons, such as "hex-odd-r"; a list of jumps, or a dict of jumps and lengths; or
            "any-angle", for straight lines in any direction.
        diagonal: a diagonal's length in straight steps, from 1 to 2; by default its true length.
        cut_corners: how many walls may stand beside a diagonal: "never", "one" or "always".
        charge: whether a step pays the cost of the cell that it enters ("enter"), or the mean
            of both cells ("mean").
        spacing: the length of a step, or one length for each axis.
        wrap: whether opposite edges meet, or a flag for each axis. By default they meet only on
            a map that goes all round the globe.
        links: portals and stairs, each a `Link`.
        allow: a function `allow(a, b)` that returns True for each step that may be taken from
            the cells `a` to the cells `b`. Both are tuples of index arrays.
        step_cost: a function `step_cost(a, b, cost)` that returns the cost of each step, given
            what it would cost otherwise.
        walls_between: thin walls, as a mask for each axis, such as `(below, right)`. Each is True
            where a wall stands between a cell and the next one along that axis.
        turn: the cost of turning by a right angle.
        transform, crs: its place in the world, as in rasterio. They set the size of a cell.
        heights: the height of each cell. NaN and masked cells are walls. Heights are in the
            vertical unit of `crs`, or else in the maze's unit.
        height_unit: the unit of the heights, such as "ft". They are converted to metres.
        slope: what slopes cost: "tobler" (seconds of walking), "surface" (distance over the
            ground), or a function from grades to the cost per unit of level distance.
        start, goal: the default ends, each one cell, several cells, or shapes.

    >>> Maze([[0, 1, 0], [0, 0, 0]], moves=8, start=(0, 0))
    <Maze 2 x 3, 8 moves, start (0, 0)>
    """

    _ground: Ground
    _step_rules: dict[str, StepRule]
    _body: Body | None = None  # the robot or unit, from `inflate` and `fit`
    _uninflated: Bitmap | None = None  # the walls before its margin was added
    _unknown: Bitmap | None = None  # the walls that are a robot map's unexplored cells
    _thin_walls: tuple[Mask, ...] | None = None
    _slope = None  # its name, if it is not a function
    _features = 0  # cached by the planner's `features_of`

    @with_shortcut
    def __init__(
        self,
        walls: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        moves: Moves | None = None,
        diagonal: float | None = None,
        cut_corners: Corners = "never",
        charge: Charge = "enter",
        spacing: ArrayLike = 1,
        wrap: ArrayLike | None = None,
        links: Iterable[Sequence[Any]] = (),
        allow: Allow | None = None,
        step_cost: StepCost | None = None,
        walls_between: ThinWalls | None = None,
        turn: float = 0,
        transform: Any = None,
        crs: Any = None,
        heights: ArrayLike | None = None,
        height_unit: str | None = None,
        slope: Slope | None = None,
        start: CellsLike | None = None,
        goal: CellsLike | None = None,
    ) -> None:
        if heights is not None or height_unit is not None:
            heights = in_metres(heights, height_unit, crs)
        fields = self.__dict__
        if walls_between is not None:
            fields["_thin_walls"] = thin = as_thin_walls(walls_between)
            if thin and walls is None and costs is None:
                walls = np.zeros(thin[0].shape, bool)
        shape, grids = as_grids(walls, costs, heights)
        source = NO_SOURCE
        if transform is not None or crs is not None:
            source, spacing, wrap = place(shape, source, transform, crs, spacing, wrap)
        rules = moves, diagonal, cut_corners, spacing, wrap, charge, turn
        self._initialize(shape, rules, links, start, goal, source)
        fields["_ground"] = make_ground(self._lattice, *grids)
        fields["_step_rules"] = {}
        if any(each is not None for each in (allow, step_cost, slope, heights, walls_between)):
            build_step_rules(self, slope=slope, allow=allow, step_cost=step_cost)

    @property
    def walls(self) -> Mask:
        """True at each cell that cannot be entered, because of a wall or an infinite cost."""
        return read_only(self._wall_bits.unpack())

    @property
    def _wall_bits(self) -> Bitmap:
        """`walls` as packed bits, without a copy."""
        return Bitmap(self._lattice, self._ground.blocked)

    @property
    def _true_walls(self) -> Bitmap:
        """The walls without the margin that `inflate` and `fit` add."""
        return self._uninflated or self._wall_bits

    @property
    def costs(self) -> NDArray[Any] | None:
        """The cost of each cell, or None where only walls were given."""
        if self._ground.costs is None:
            return None
        stored = self._lattice.inside(self._ground.costs)
        return read_only(stored.astype(self._ground.dtype, copy=False))

    @property
    def cost_range(self) -> tuple[float, float] | None:
        """The least and the greatest cost of an open cell, or None where only walls were given."""
        return None if self._ground.costs is None else (self._ground.least, self._ground.greatest)

    @property
    def heights(self) -> NDArray[Any] | None:
        """The height of each cell, or None."""
        heights = self._ground.heights
        return None if heights is None else read_only(self._lattice.inside(heights))

    @property
    def slope(self) -> Slope | None:
        """What slopes cost: a name, or a function. Pickling keeps only a function's results."""
        return self._step_rules["slope"].function if "slope" in self._step_rules else self._slope

    @property
    def allow(self) -> Allow | None:
        """The function that says which moves may be made. Saving keeps only its results."""
        return self._step_rules["allow"].function if "allow" in self._step_rules else None

    @property
    def step_cost(self) -> StepCost | None:
        """The function that says what moves cost. Saving keeps only its results."""
        return self._step_rules["step_cost"].function if "step_cost" in self._step_rules else None

    @property
    def walls_between(self) -> tuple[Mask, ...] | None:
        """The thin walls, as a mask for each axis; or None."""
        return self._thin_walls and tuple(map(read_only, self._thin_walls))

    @cached_property
    def _arcs(self) -> Arcs | None:
        """The usable steps along links, and across seams (where edges wrap round)."""
        setting = Setting(self._lattice, self._ground, self.charge, self._slope)
        return arcs_of(setting, list(self._step_rules.values()))

    @property
    def nbytes(self) -> int:
        """The bytes that its walls, costs, heights and step rules take."""
        arrays: tuple[Any, ...] = self._ground.blocked, self._ground.costs, self._ground.heights
        arrays += self._thin_walls or ()
        tables = (each for rule in self._step_rules.values() for each in (rule.allowed, rule.costs))
        return sum(array.nbytes for array in (*arrays, *tables) if array is not None)

    def replace(self, **changes: Unpack[MazeOptions]) -> Self:
        """Return a copy with these arguments changed, as in `maze.replace(moves=8)`.

        After `inflate` or `fit`, new walls get the same margin as the old.
        """
        return replaced(self, dict(changes))

    def inflate(self, radius: float, *, soft: float = 0, unknown: bool = True) -> Self:
        """Return the maze for a round robot: a disc of this radius, on a cell's centre.

        A cell becomes a wall if the disc would overlap a wall there; touching is allowed. Among
        hexagons, so does a cell from which a step would graze a wall. Queries keep the whole
        disc off the cells that they `avoid`. Inflating again adds to the radius.

        Args:
            radius: in the maze's units.
            soft: over this distance beyond the radius, costs are multiplied by a factor that
                falls evenly from 10 to 1.
            unknown: False lets the disc overlap the unexplored cells of a robot map.
        """
        radius, soft = number("radius", radius), number("soft", soft, 0, MAX_COST)
        if not isinstance(unknown, bool | np.bool_):
            problem = "says whether to keep clear of unexplored cells too: give True or False."
            raise MazeError(problem, subject="unknown")
        check_no_thin_walls(self, "inflate")
        maze, body = self, self._body or Body()
        if radius:
            to_unknown = body.unknown_radius + (radius if unknown else 0)
            body = replace(body, radius=body.radius + radius, unknown_radius=to_unknown)
            maze = grown_by(self, body)
        if not soft or body.radius == np.inf:
            return maze
        walls = self._true_walls.unpack()
        if self._unknown and not unknown:
            walls = walls & ~self._unknown.unpack()
        if not walls.any():
            return maze
        return with_cost_factors(maze, body.soft_costs(self._lattice, walls, soft))

    def fit(self, size: ArrayLike) -> Self:
        """Return the maze for a unit of `size` cells, one number or one for each axis.

        The unit's position is its top left cell, whose cost it pays. All of the unit must lie on
        the map, and queries keep all of it off the cells that they `avoid`. It takes that cell's
        links, and `allow` must permit a step for all its cells. Hexagons are refused.
        """
        lattice, body = self._lattice, self._body or Body()
        sides = check_size(lattice, size)
        check_no_thin_walls(self, "fit")
        if max(sides) == 1:
            return self
        total = tuple(a + b - 1 for a, b in zip(body.sides(lattice), sides, strict=True))
        maze = grown_by(self, replace(body, size=total[-lattice.space :]))
        if rule := self._step_rules.get("allow"):
            allow = allow_for_block(rule, sides, Setting(maze._lattice, maze._ground, maze.charge))
            maze._set(_step_rules=maze._step_rules | {"allow": allow})
        return maze

    def find(self, mark: str) -> Cells:
        """Return the cells of a typed maze that hold this mark, shaped `(n, 2)`. n may be 0."""
        if not isinstance(mark, str) or not mark:
            raise MazeError(f"is {mark!r:.60}, but must be a character.", subject="mark")
        if self._source.symbols is not None:
            return self._source.symbols.find(mark)
        return marked(self._source.marks, "mark", mark, len(self.shape)).copy()

    def regions(self) -> NDArray[np.int32]:
        """Label the connected regions from 1, and walls 0.

        Two cells share a label if each can reach the other.
        """
        from mazeway.search.connectivity import regions

        return regions(self)

    def sees(self, a: CellsLike, b: CellsLike) -> Any:
        """Return whether the straight line between the centres of two cells is free.

        It may pass a wall's corner as `cut_corners` says, and with any-angle moves it may graze
        one. After `inflate` or `fit`, the whole body must stay clear. Where edges meet, it takes
        the shorter way. Arrays of cells are paired row by row, and give an array.
        """
        from mazeway.search.sight import sees

        return sees(self, a, b)

    def __repr__(self) -> str:
        parts = [" x ".join(map(str, self.shape)), name_of_moves(self), *extras_of(self)]
        if self._ground.costs is not None:
            parts.append(f"costs {self._ground.least:g} to {self._ground.greatest:g}")
        for name, end in ("start", self._start), ("goal", self._goal):
            if end is not None:
                parts.append(f"{name} {end}" if isinstance(end, tuple) else f"{len(end)} {name}s")
        return f"<Maze {', '.join(parts)}>"

    def _repr_png_(self) -> bytes:
        from mazeway.show.notebook import maze_png

        return maze_png(self)

    def _has_rule(self, name: str) -> bool:
        return name in self._step_rules or (name == "slope" and self._slope is not None)

    @property
    def _is_plain(self) -> bool:
        """Whether it is a plain grid. `unsupported_features` says why not."""
        return self._lattice.is_square_2d and not (self._step_rules or self.turn)

    @cached_property
    def _land(self) -> Maze | None:
        """The land as a plain grid, if a shore is this maze's only extra rule."""
        return land_of(self)

    def _set(self, **values: object) -> None:
        """Set fields of a copy that is under construction, and clear its cached values."""
        self.__dict__.update(values)
        self.__dict__.pop("_features", None)
        self.__dict__.pop("_land", None)

    def _narrowed(self, changes: dict[str, Any]) -> Self:
        """Like `replace`, but new walls count as part of the margin, and get none of their own."""
        maze = with_body(self, None, None).replace(**changes)
        return with_body(maze, self._body, self._true_walls)


def as_maze(maze: MazeLike) -> Maze:
    """Return a maze as it is, or make one from an array of walls."""
    return maze if isinstance(maze, Maze) else Maze(maze)


def with_body(maze: M, body: Body | None, uninflated: Bitmap | None) -> M:
    """Return a copy with this body and these true walls. Its walls already have the margin."""
    maze = maze._copy_with(_body=body, _uninflated=uninflated)
    build_step_rules(maze)
    return maze


def with_unknown(maze: Maze, cells: Mask) -> Maze:
    """Return a copy of a robot map in which these cells are marked as unexplored."""
    return maze._copy_with(_unknown=Bitmap.of(cells & maze.walls))
