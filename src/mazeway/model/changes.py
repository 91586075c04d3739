"""How a changed copy of a maze is built: its cells, its body's margin and its step rules.

The true walls are those that the user gave. `inflate` and `fit` add a margin round them: the
positions at which the body would overlap one. A maze keeps both, so that a copy with other walls
or rules can be given a new margin. Functions that return None change a copy under construction.
"""

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, one_of
from mazeway.model.bodies.body import Body, clearance_rule
from mazeway.model.bodies.footprint import all_under
from mazeway.model.geo.units import in_metres
from mazeway.model.grid.cells import Shape
from mazeway.model.grid.ground import as_grids, make_ground
from mazeway.model.grid.kinds import STRAIGHT_MOVES
from mazeway.model.grid.lattice import Bitmap, Mask
from mazeway.model.grid.slopes import check_slope
from mazeway.model.grid.steps import Setting, StepRule, step_rule
from mazeway.model.grid.thin_walls import as_thin_walls, thin_wall_rule
from mazeway.model.shore import Shore
from mazeway.model.spec import refuse_at_any_angle
from mazeway.typing import MazeOptions

if TYPE_CHECKING:
    from mazeway.model.maze import Maze

M = TypeVar("M", bound="Maze")


def replaced(old: M, changes: dict[str, Any]) -> M:
    """Implement `Maze.replace`. The copy shares the old maze's cells where it can."""
    for name in changes:
        one_of("a change", name, MazeOptions.__annotations__)
    gains_crs = changes.get("crs") is not None and not old.crs and old.heights is not None
    if gains_crs or "heights" in changes or "height_unit" in changes:
        heights, unit = changes.get("heights", old.heights), changes.pop("height_unit", None)
        changes["heights"] = in_metres(heights, unit, changes.get("crs", old.crs or None))
    arrays, functions = (
        {name: changes.pop(name) for name in names if name in changes}
        for names in (("walls", "costs", "heights"), ("slope", "allow", "step_cost"))
    )
    if "walls_between" in changes:
        old = old._copy_with(_thin_walls=as_thin_walls(changes.pop("walls_between")))
        if old._body:
            check_no_thin_walls(old, "a maze from inflate or fit")
    maze = None if arrays else old._with_spec(old.shape, changes)
    needs_margin = bool(old._body and (maze is None or _geometry(maze) != _geometry(old)))
    if maze is None or needs_margin or maze._lattice.padded != old._lattice.padded:
        walls = arrays["walls"] if "walls" in arrays else _given_walls(old)
        shape, grids = as_grids(
            walls, arrays.get("costs", old.costs), arrays.get("heights", old.heights)
        )
        maze = maze or old._with_spec(shape, changes)
        maze._set(_ground=make_ground(maze._lattice, *grids))
    if arrays and old._unknown:
        same_shape = maze.shape == old.shape
        maze._set(_unknown=Bitmap.of(old._unknown.unpack() & maze.walls) if same_shape else None)
    if old._body and needs_margin:
        _add_margin(maze, old._body, _true_walls_after(old, maze))
    build_step_rules(maze, **functions)
    return maze


def grown_by(maze: M, body: Body) -> M:
    """Return a copy whose true walls have the margin of this body, in place of any other."""
    grown = copy(maze)
    _add_margin(grown, body, maze._true_walls)
    build_step_rules(grown)
    return grown


def with_cost_factors(maze: M, factors: NDArray[np.float64]) -> M:
    """Return a copy whose costs are multiplied by these factors, which it may overwrite."""
    if maze.costs is not None:
        factors *= maze.costs
    ground = make_ground(maze._lattice, _given_walls(maze), factors, maze.heights)
    priced = maze._copy_with(_ground=ground)
    build_step_rules(priced)
    return priced


def check_no_thin_walls(maze: "Maze", what: str) -> None:
    """Raise `MazeError` if a maze has thin walls, since no margin can be grown round them."""
    if maze._thin_walls:
        raise MazeError(f"{what} cannot take thin walls (walls_between). Draw them as cells.")


def build_step_rules(maze: "Maze", **changes: Any) -> None:
    """Evaluate `slope`, `allow` and `step_cost` on a maze's cells, reusing results that hold."""
    given = {"slope": maze._slope, **maze._step_rules, "walls_between": maze._thin_walls, **changes}
    slope, lattice = given["slope"], maze._lattice
    check_slope(slope, maze._ground.heights is not None)
    for name in "allow", "step_cost", "walls_between":
        if given.get(name) is not None:
            refuse_at_any_angle(maze, name)
    if slope is not None:
        if not isinstance(slope, str):
            refuse_at_any_angle(maze, "a function for slope")
        if len(maze.shape) > 2 or not (maze.moves in STRAIGHT_MOVES or lattice.moves.hexagons):
            problem = "needs rows and columns with 4, 8, 16 or any-angle moves, or hexagons."
            raise MazeError(problem, subject="slope")
        lattice = lattice.with_extras(lattice.links, lattice.metric, has_slopes=True)
    level = Setting(lattice, maze._ground, maze.charge)
    slope_name = slope if isinstance(slope, str) else None
    rules: dict[str, StepRule | None] = {
        "slope": None if slope_name else step_rule("slope", slope, level),
        "allow": _allow_rule(maze, given.get("allow"), level),
    }
    sloped = level._replace(slope=slope_name or rules["slope"])
    rules["step_cost"] = step_rule("step_cost", given.get("step_cost"), sloped)
    rules |= clearance_rule(maze._body, level) | thin_wall_rule(maze._thin_walls, level)
    maze._set(_step_rules={name: rule for name, rule in rules.items() if rule})
    maze._set(_lattice=lattice, _slope=slope_name)
    maze.__dict__.pop("_arcs", None)


def allow_for_block(rule: StepRule, sides: Shape, setting: Setting) -> StepRule:
    """Return `allow` for a unit of several cells, which takes a step only if all of them may."""
    tables = {step: all_under(setting.lattice, at, sides) for step, at in rule.by_step().items()}
    stricter = step_rule("allow", tables, setting)
    assert stricter
    return replace(stricter, function=rule.function)


def _allow_rule(maze: "Maze", given: Any, setting: Setting) -> StepRule | None:
    function = given.function if isinstance(given, StepRule) else given
    is_up_to_date = isinstance(given, StepRule) and given.holds_on(setting)
    if isinstance(function, Shore):
        shore = function.among(maze._true_walls, maze._lattice)
        if shore is not function:
            given, is_up_to_date = shore, False
    if given is None or is_up_to_date or not (maze._body and maze._body.size):
        return step_rule("allow", given, setting)
    without_margin = make_ground(maze._lattice, maze._true_walls.unpack(), None)
    rule = step_rule("allow", given, setting._replace(ground=without_margin))
    return rule and allow_for_block(rule, maze._body.sides(maze._lattice), setting)


def _add_margin(maze: "Maze", body: Body, true_walls: Bitmap) -> None:
    """Close exactly the positions at which the body would overlap one of the true walls."""
    lattice, ground, walls = maze._lattice, maze._ground, true_walls.unpack()
    closed = body.closed_by(lattice, walls, maze._unknown and maze._unknown.unpack())
    if ground.walls is not ground.blocked:
        # A cell that only its cost blocks must not become a wall, since new costs may open it.
        given = _given_walls(maze)
        closed = closed & (~walls if given is None else given | ~walls)
    ground = make_ground(lattice, closed, maze.costs, maze.heights)
    maze._set(_ground=ground, _body=body, _uninflated=true_walls)


def _true_walls_after(old: "Maze", new: "Maze") -> Bitmap:
    """Return the true walls of a copy that was given new arrays.

    If new walls or costs block all of the old margin, the user must have made them from
    `old.walls`. The margin is then left out, or it would be grown a second time.
    """
    if new.shape != old.shape or old._uninflated is None:
        return new._wall_bits
    margin = old.walls & ~old._uninflated.unpack()
    walls = np.zeros(old.shape, bool)
    numbers = (each for each in (new.costs, new.heights) if each is not None)
    for blocked in _given_walls(new), *(~np.isfinite(each) for each in numbers):
        if blocked is not None:
            walls |= blocked & ~margin if blocked[margin].all() else blocked
    return Bitmap.of(walls)


def _given_walls(maze: "Maze") -> Mask | None:
    """Return the argument `walls`, which lacks the cells that only their cost blocks."""
    return None if maze._ground.walls is None else maze._lattice.unpack(maze._ground.walls)


def _geometry(maze: "Maze") -> tuple[Any, ...]:
    """Return the rules on which the shape of a margin depends."""
    lattice = maze._lattice
    return maze.spacing, maze.wrap, lattice.space, lattice.moves.hexagons, lattice.metric
