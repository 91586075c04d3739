"""Mazeway's own JSON format: an object with the arguments of `Maze` as its keys."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, number, refusing
from mazeway.files import Options
from mazeway.files.options import FUNCTIONS, MARKS
from mazeway.formats.arrays import check_readable
from mazeway.formats.json.foreign import check_is_whole_maze, read_grid, with_other_keys
from mazeway.formats.report import plain
from mazeway.formats.stored import (
    DAMAGE,
    measurement_keys,
    parse_moves,
    parse_world,
    plain_rules,
    with_stored_measurement,
)
from mazeway.model import GRID, Bitmap, Link, Maze, Source, with_source
from mazeway.model.bodies.body import Body
from mazeway.model.bodies.footprint import check_size
from mazeway.model.geo.units import CONVERTED
from mazeway.model.maze import with_body
from mazeway.recognize.numbers import read_numbers
from mazeway.recognize.text.body import with_skipped

_EXTRAS = *GRID, *FUNCTIONS, "walls_between"


def read_object(given: dict[str, Any], options: Options) -> Maze:
    """Read the arguments of `Maze`."""
    for name in *MARKS, "prices":
        if getattr(options, name):
            raise MazeError("does not apply to JSON with walls or costs by name.", subject=name)
    with refusing("its moves, links, allow or step_cost are not as mazeway writes them.", *DAMAGE):
        given = given | {"moves": parse_moves(given.get("moves"))}
        extras = _parse_extras(given)
    if options.wall is not None and (extras.keys() & set(FUNCTIONS) or "body" in given):
        raise MazeError("would open cells for which this file has no rule.", subject="wall")
    used = ["walls", "costs", "unit", "transform", "crs", "on_ground", "body", *_EXTRAS]
    used += ["heights", "slope"] * ("slope" in extras)
    if "walls" not in given and isinstance(given["costs"], list):
        check_is_whole_maze(given, "costs", given["costs"], used)
    maze = with_other_keys(_read_cells(given, options), given, used, options, is_own=True)
    maze = with_stored_measurement(maze, given)
    return _with_stored_body(maze.replace(**extras), given.get("body"))


def as_object(maze: Maze) -> dict[str, Any]:
    """Return everything that defines a maze, as values that JSON can hold."""
    walls, world = maze.walls, maze._source.world
    true_walls = (maze._uninflated or maze._wall_bits).unpack()
    stored = plain_rules(maze) | {"start": plain(maze.start), "goal": plain(maze.goal)}
    stored |= {"unit": maze.unit} | (asdict(world) if world else {}) | measurement_keys(maze)
    links = [dict(zip(Link._fields, map(plain, link), strict=True)) for link in maze.links]
    extras = {"wrap": maze.wrap, "turn": maze.turn, "links": links}
    stored |= {name: value for name, value in extras.items() if value}
    stored["walls"] = walls.astype(np.uint8).tolist()
    if maze.walls_between:
        stored["walls_between"] = np.array(maze.walls_between, np.uint8).tolist()
    if maze.costs is not None:
        stored["costs"] = np.where(true_walls, 0, maze.costs).tolist()
    if isinstance(maze.slope, str) and maze.heights is not None:
        stored |= {"slope": maze.slope, "heights": np.where(true_walls, 0, maze.heights).tolist()}
    for name, rule in maze._step_rules.items():
        if name in ("clearance", "walls_between"):  # they follow from other keys
            continue
        # A slope function cannot be stored, so the step costs that it gave are stored instead.
        stored["step_cost" if name == "slope" else name] = [
            {"step": step, "from": _table_as_lists(at)} for step, at in rule.by_step().items()
        ]
    if maze._body and maze._uninflated:
        # The key "walls" is already inflated by the body, so the true walls are stored here.
        stored["body"] = asdict(maze._body) | {"walls": true_walls.astype(np.uint8).tolist()}
    return stored


def _with_stored_body(maze: Maze, stored: Any) -> Maze:
    """Give a maze the body that is stored under the key "body", if any."""
    if stored is None:
        return maze
    with refusing("its body is not as mazeway writes it.", *DAMAGE):
        radius, to_unknown = (number(key, stored[key]) for key in ("radius", "unknown_radius"))
        size = check_size(maze._lattice, stored["size"]) if stored["size"] else ()
        walls = np.array(stored["walls"], bool)
        if walls.shape != maze.shape:
            raise ValueError
    body = Body(radius, size[-maze._lattice.space :], min(radius, to_unknown))
    return with_body(maze, body, Bitmap.of(walls & maze.walls))


def _table_as_lists(table: NDArray[Any]) -> Any:
    """Convert a table of steps to lists: 1 if allowed, or the cost, with null for inf."""
    if table.dtype == bool:
        return table.astype(np.uint8).tolist()
    return np.where(np.isinf(table), np.array(None), table).tolist()


def _parse_extras(given: dict[str, Any]) -> dict[str, Any]:
    extras = {name: given[name] for name in _EXTRAS if given.get(name) is not None}
    if "heights" in given and given.get("slope") is not None:
        extras |= {"heights": np.array(given["heights"], float), "slope": given["slope"]}
        extras["height_unit"] = CONVERTED
    if links := extras.get("links"):
        extras["links"] = [Link(**link) if isinstance(link, dict) else link for link in links]
    for name in filter(extras.__contains__, FUNCTIONS):
        tables = {tuple(each["step"]): np.array(each["from"], float) for each in extras[name]}
        extras[name] = {step: np.where(np.isnan(at), np.inf, at) for step, at in tables.items()}
    return extras


def _read_cells(given: dict[str, Any], options: Options) -> Maze:
    problem = "a number in it is too large, or its transform is not an affine."
    moves = options.moves if given["moves"] is None else given["moves"]
    with refusing(problem, ArithmeticError, TypeError, ValueError):
        if "costs" not in given and (options.wall is not None or options.costs):
            maze = _read_numbers(given["walls"], options, moves)
        elif options.wall is not None:
            maze = _read_numbers(given["costs"], replace(options, costs=True), moves)
            maze = with_skipped(maze, ["the key 'walls'"] if given.get("walls") else [])
        else:
            maze = Maze(given.get("walls"), costs=given.get("costs"), moves=moves)
            maze = with_source(maze, Source("JSON costs" if "costs" in given else "JSON walls"))
        crs = _printable_or_none(given.get("crs"))
        world = parse_world(given["transform"], crs) if "transform" in given else None
    unit = _printable_or_none(given.get("unit")) or maze.unit
    return with_source(maze, replace(maze._source, unit=unit, world=world))


def _read_numbers(rows: Any, options: Options, moves: Any) -> Maze:
    match rows:
        case [[list(), *_], *_]:
            with refusing("its layers must be grids of numbers, all of one size.", ValueError):
                layers = np.array(rows, float)
            check_readable(layers.shape, layers.dtype, moves)
            return read_numbers(layers, replace(options, moves=moves))
    return read_grid(rows, options)


def _printable_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value.isprintable() else None
