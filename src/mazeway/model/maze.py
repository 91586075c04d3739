"""The maze: cells, rules of movement and ends."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError, number, one_of
from mazeway.model.cells import Cells, read_only
from mazeway.model.clearance import caution, too_close
from mazeway.model.footprint import all_under, check_size
from mazeway.model.ground import Ground, as_grids, make_ground
from mazeway.model.header import GRID, NO_SOURCE, PLACE, RULES, Charge, Header, goes_round, place
from mazeway.model.kinds import Corners
from mazeway.model.lattice import Bitmap, Mask, bits_at, lattice_of
from mazeway.model.links import MAX_COST
from mazeway.model.marks import marked
from mazeway.model.patches import by_patches
from mazeway.model.slopes import Slope, check_slope
from mazeway.model.steps import Arcs, Setting, StepRule, arcs_of, step_rule

_CELLS, _FUNCTIONS = ("walls", "costs", "heights"), ("slope", "allow", "step_cost")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Maze(Header):
    """A grid of walls or costs, with its rules and its ends. It is immutable and owns its data.

    Args:
        walls: 0 or False is open, 1 or True is a wall. It has two to six axes.
        costs: the price of each cell for a unit of distance; inf, NaN and masked cells block.
        moves: 4 (the default with two axes), 8, 16 or "knight"; 6, 18 or 26 in a volume; a kind
            of hexagon, such as "hex-odd-r"; or jumps, as a list or a dict with their lengths.
        diagonal: a diagonal's length in straight steps, from 1 to 2; by default its true length.
        cut_corners: how many walls may stand beside a diagonal: "never", "one" or "always".
        charge: a step costs its length times the cell entered ("enter") or both cells' "mean".
        spacing: the length of a step, or one for each axis.
        wrap: whether the edges meet, or a flag for each axis; by default, if they do on the globe.
        links: portals and stairs, each a `Link`.
        allow: `allow(a, b)` says which moves may be made, between tuples of index arrays.
        step_cost: `step_cost(a, b, cost)` gives their costs, from what they would have been.
        turn: the cost of turning by a right angle.
        transform, crs: its place in the world, as in rasterio. They set the size of a cell.
        heights: the height of each cell, in the maze's unit; NaN and masked cells block.
        slope: what slopes cost: "tobler" (seconds of walking), "surface" (distance over the
            ground), or a function from grades to the cost of a level unit.
        start, goal: the default ends, each one cell, several, or shapes.

    >>> Maze([[0, 1, 0], [0, 0, 0]], moves=8, start=(0, 0))
    <Maze 2 x 3, 8 moves, start (0, 0)>
    """

    ground: Ground
    step_rules: dict[str, StepRule]
    uninflated: Bitmap | None
    _slope = None

    def __init__(
        self,
        walls: ArrayLike | None = None,
        *,
        costs: ArrayLike | None = None,
        moves: Any = None,
        diagonal: float | None = None,
        cut_corners: Corners = "never",
        charge: Charge = "enter",
        spacing: ArrayLike = 1,
        wrap: ArrayLike | None = None,
        links: Iterable[Any] = (),
        allow: Callable[..., ArrayLike] | None = None,
        step_cost: Callable[..., ArrayLike] | None = None,
        turn: float = 0,
        transform: Any = None,
        crs: Any = None,
        heights: ArrayLike | None = None,
        slope: Slope | None = None,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
    ) -> None:
        shape, grids = as_grids(walls, costs, heights)
        source = NO_SOURCE
        if transform is not None or crs is not None:
            source, spacing, wrap = place(shape, source, transform, crs, spacing, wrap)
        rules = moves, diagonal, cut_corners, spacing, wrap, charge, turn
        self._describe(shape, rules, links, start, goal, source)
        fields = self.__dict__
        fields["ground"] = make_ground(self.lattice, *grids)
        fields["step_rules"], fields["uninflated"] = {}, None
        if not (allow is step_cost is slope is heights is None):
            self._set_step_rules({"slope": slope, "allow": allow, "step_cost": step_cost})

    @property
    def walls(self) -> Mask:
        """True at each cell that cannot be entered, for a wall or for its cost."""
        return read_only(self.wall_bits.unpack())

    @property
    def wall_bits(self) -> Bitmap:
        """`walls` as it is stored, to look up a few cells or to keep."""
        return Bitmap(self.lattice, self.ground.blocked)

    @property
    def costs(self) -> NDArray[Any] | None:
        """The price of each cell, or None where only walls were given."""
        if self.ground.costs is None:
            return None
        stored = self.lattice.inside(self.ground.costs)
        return read_only(stored.astype(self.ground.dtype, copy=False))

    @property
    def cost_range(self) -> tuple[float, float] | None:
        """The least and the greatest cost of an open cell, or None where only walls were given."""
        return None if self.ground.costs is None else (self.ground.least, self.ground.greatest)

    @property
    def heights(self) -> NDArray[Any] | None:
        """The height of each cell, or None."""
        heights = self.ground.heights
        return None if heights is None else read_only(self.lattice.inside(heights))

    @property
    def slope(self) -> Slope | None:
        """What slopes cost: a name, or a function. Pickling keeps only a function's results."""
        return self.step_rules["slope"].function if "slope" in self.step_rules else self._slope

    @property
    def allow(self) -> Callable[..., ArrayLike] | None:
        """The function that says which moves may be made. Saving keeps only its results."""
        return self.step_rules["allow"].function if "allow" in self.step_rules else None

    @property
    def step_cost(self) -> Callable[..., ArrayLike] | None:
        """The function that says what moves cost. Saving keeps only its results."""
        return self.step_rules["step_cost"].function if "step_cost" in self.step_rules else None

    @cached_property
    def arcs(self) -> Arcs | None:
        """The steps by links and across seams that can be made."""
        setting = Setting(self.lattice, self.ground, self.charge, self._slope)
        return arcs_of(setting, list(self.step_rules.values()))

    @property
    def nbytes(self) -> int:
        """The memory that its cells take."""
        arrays = self.ground.blocked, self.ground.costs, self.ground.heights
        tables = (each for rule in self.step_rules.values() for each in (rule.allowed, rule.costs))
        return sum(array.nbytes for array in (*arrays, *tables) if array is not None)

    def replace(self, **changes: Any) -> Self:
        """Return a copy with these arguments changed, as in `maze.replace(moves=8)`."""
        for name in changes:
            one_of("a change", name, (*_CELLS, *RULES, *GRID, *PLACE, *_FUNCTIONS, "start", "goal"))
        cells, functions = (
            {name: changes.pop(name) for name in names if name in changes}
            for names in (_CELLS, _FUNCTIONS)
        )
        maze = None if cells else self._with_header(self.shape, changes)
        if maze is None or maze.lattice.padded != self.lattice.padded:
            walls = cells["walls"] if "walls" in cells else self._given_walls()
            shape, grids = as_grids(
                walls, cells.get("costs", self.costs), cells.get("heights", self.heights)
            )
            maze = maze or self._with_header(shape, changes)
            maze._set(ground=make_ground(maze.lattice, *grids))
        if "walls" in cells or maze.shape != self.shape:
            maze._set(uninflated=None)
        maze._set_step_rules({"slope": self._slope} | self.step_rules | functions)
        return maze

    def inflate(self, radius: float, *, soft: float = 0) -> Self:
        """Close each cell where a disc of this radius, on its centre, would overlap a wall.

        The radius is in the maze's units. The disc may touch a wall. Over the distance `soft`
        beyond that, costs are multiplied by a factor that falls evenly from 10 to 1.
        """
        radius, soft = number("radius", radius), number("soft", soft, 0, MAX_COST)
        walls = self.walls
        if not (radius or soft) or not walls.any():
            return self
        closed = by_patches(too_close, self.lattice, walls, radius) if radius else walls
        changes: dict[str, Any] = {"walls": closed}
        if soft and radius < np.inf:
            factors = by_patches(caution, self.lattice, walls, radius, soft)
            changes["costs"] = factors if self.costs is None else factors * self.costs
        return self._narrowed(changes)

    def fit(self, size: ArrayLike) -> Self:
        """Return the maze for a unit of `size` cells, one number or one for each axis.

        The unit is placed by its first corner, whose costs it pays, and lies wholly on the map.
        """
        sides = check_size(self.lattice, size)
        if max(sides) == 1:
            return self
        changes: dict[str, Any] = {"walls": ~all_under(self.lattice, ~self.walls, sides)}
        if rule := self.step_rules.get("allow"):
            tables = rule.by_step().items()
            changes["allow"] = {step: all_under(self.lattice, x, sides) for step, x in tables}
        return self._narrowed(changes)

    def find(self, mark: str) -> Cells:
        """Return the cells of a typed maze that hold this mark, shaped `(n, 2)`; perhaps none."""
        if not isinstance(mark, str) or not mark:
            raise MazeError(f"is {mark!r:.60}, but must be a character.", subject="mark")
        if self.source.symbols is not None:
            return self.source.symbols.find(mark)
        return marked(self.source.marks, "mark", mark, len(self.shape)).copy()

    def regions(self) -> NDArray[np.int32]:
        """Label the connected regions from 1, and walls 0.

        Two cells share a label if each can reach the other.
        """
        from mazeway.search.connectivity import regions

        return regions(self)

    def __repr__(self) -> str:
        parts = [" x ".join(map(str, self.shape)), name_of_moves(self), *extras_of(self)]
        if self.ground.costs is not None:
            parts.append(f"costs {self.ground.least:g} to {self.ground.greatest:g}")
        for name, end in ("start", self._start), ("goal", self._goal):
            if end is not None:
                parts.append(f"{name} {end}" if isinstance(end, tuple) else f"{len(end)} {name}s")
        return f"<Maze {', '.join(parts)}>"

    def _repr_png_(self) -> bytes:
        from mazeway.show.notebook import maze_png

        return maze_png(self)

    def _narrowed(self, changes: dict[str, Any]) -> Self:
        maze = self.replace(**changes)
        maze._set(uninflated=self.uninflated or self.wall_bits)
        return maze

    def _set_step_rules(self, given: dict[str, Any]) -> None:
        slope, lattice = given["slope"], self.lattice
        check_slope(slope, self.ground.heights is not None)
        if slope is not None:
            if len(self.shape) > 2 or not (self.moves in (4, 8, 16) or lattice.moves.hexagons):
                problem = "needs rows and columns with 4, 8 or 16 moves, or hexagons."
                raise MazeError(problem, subject="slope")
            lattice = lattice.with_extras(lattice.links, lattice.metric, has_slopes=True)
        level = Setting(lattice, self.ground, self.charge)
        named = slope if isinstance(slope, str) else None
        rules = {
            "slope": None if named else step_rule("slope", slope, level),
            "allow": step_rule("allow", given.get("allow"), level),
        }
        sloped = level._replace(slope=named or rules["slope"])
        rules["step_cost"] = step_rule("step_cost", given.get("step_cost"), sloped)
        self._set(step_rules={name: rule for name, rule in rules.items() if rule})
        self._set(lattice=lattice, _slope=named)
        self.__dict__.pop("arcs", None)

    def _given_walls(self) -> Mask | None:
        return None if self.ground.walls is None else self.lattice.unpack(self.ground.walls)


def as_maze(maze: Maze | ArrayLike) -> Maze:
    """Accept a maze or bare walls."""
    return maze if isinstance(maze, Maze) else Maze(maze)


def cropped(maze: Maze, corner: Sequence[int], shape: tuple[int, ...]) -> Maze:
    """Return a rectangle of a plain grid's cells, under the same rules."""
    lattice, ground, (top, left), (rows, cols) = maze.lattice, maze.ground, corner, shape
    firsts = np.arange(top, top + rows, dtype=np.int32) * lattice.strides[0] + lattice.origin
    walls = bits_at(
        ground.blocked, np.add.outer(firsts, np.arange(left, left + cols, dtype=np.int32))
    )
    costs = ground.costs
    if costs is not None:
        costs = lattice.inside(costs)[top : top + rows, left : left + cols]
    part, smaller = object.__new__(Maze), lattice_of(shape, lattice.rules)
    part._set(**maze.__dict__)
    part._set(lattice=smaller, source=NO_SOURCE, _start=None, _goal=None, uninflated=None)
    part._set(ground=make_ground(smaller, walls, costs))
    return part


def name_of_moves(maze: Header) -> str:
    """Name a maze's kind of grid: `8 moves`, `hex-odd-r moves`, `12 jumps`."""
    moves = maze.lattice.rules.moves
    return f"{len(moves)} jumps" if isinstance(moves, tuple) else f"{moves} moves"


def extras_of(maze: Header) -> list[str]:
    """Name the arguments beyond `RULES` that a maze uses, but for what its place implies."""
    used = [name for name in GRID if getattr(maze, name)][goes_round(maze) :]
    if isinstance(maze, Maze):
        used += ["slope"] * bool(maze._slope) + list(maze.step_rules)
    return used


def beyond_plain(maze: Header, globe_is_plain: bool = False) -> str:
    """Name what makes a maze more than rows and columns with 4 or 8 moves, if anything does."""
    axes = [f"{len(maze.shape)} dimensions"] * (len(maze.shape) > 2)
    moves = [name_of_moves(maze)] * (maze.lattice.rules.moves not in (4, 8))
    globe = ["lengths on the globe"] * bool(maze.lattice.metric and not globe_is_plain)
    return " and ".join(axes + moves + extras_of(maze) + globe)


def check_plain(maze: Header, what: str) -> None:
    """Refuse a maze that is beyond plain, other than by lying on the globe."""
    if beyond := beyond_plain(maze, globe_is_plain=True):
        raise MazeError(f"{what} cannot take a maze with {beyond}.")
