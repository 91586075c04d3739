"""A maze as the JSON object that mazeway writes: the arguments of `Maze` by name."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, refusing
from mazeway.files import Options
from mazeway.files.options import FUNCTIONS
from mazeway.formats.arrays import check_readable
from mazeway.formats.body import body_facts, with_stored_body
from mazeway.formats.json.foreign import check_is_whole_maze, read_grid, with_other_keys
from mazeway.formats.report import plain
from mazeway.formats.stored import (
    DAMAGE,
    ground_facts,
    on_ground,
    parse_moves,
    parse_world,
    plain_rules,
)
from mazeway.model import GRID, Link, Maze, Source, with_source
from mazeway.recognize.numbers import read_numbers
from mazeway.recognize.text.body import with_skipped


def read_object(given: dict[str, Any], options: Options) -> Maze:
    """Read the arguments of `Maze`."""
    with refusing("its moves, links, allow or step_cost are not as mazeway writes them.", *DAMAGE):
        given = given | {"moves": parse_moves(given.get("moves"))}
        extras = _parse_extras(given)
    if options.prices is not None:
        raise MazeError("does not apply to JSON with walls or costs by name.", subject="prices")
    if options.wall is not None and (extras.keys() & set(FUNCTIONS) or "body" in given):
        raise MazeError("would open cells for which this file has no rule.", subject="wall")
    used = ["walls", "costs", "unit", "transform", "crs", "on_ground", "body", *GRID, *FUNCTIONS]
    used += ["heights", "slope"] * ("slope" in extras)
    if "walls" not in given and isinstance(given["costs"], list):
        check_is_whole_maze(given, "costs", given["costs"], used)
    maze = with_other_keys(_read_cells(given, options), given, used, options, is_own=True)
    maze = on_ground(maze, given)
    return with_stored_body(maze.replace(**extras), given.get("body"))


def as_object(maze: Maze) -> dict[str, Any]:
    """Return everything that defines a maze, as values that JSON can hold."""
    walls, world = maze.walls, maze.source.world
    solid = (maze._uninflated or maze._wall_bits).unpack()
    facts = plain_rules(maze) | {"start": plain(maze.start), "goal": plain(maze.goal)}
    facts |= {"unit": maze.unit} | (asdict(world) if world else {}) | ground_facts(maze)
    links = [dict(zip(Link._fields, map(plain, link), strict=True)) for link in maze.links]
    extras = {"wrap": maze.wrap, "turn": maze.turn, "links": links}
    facts |= {name: value for name, value in extras.items() if value}
    facts["walls"] = walls.astype(np.uint8).tolist()
    if maze.costs is not None:
        facts["costs"] = np.where(solid, 0, maze.costs).tolist()
    if isinstance(maze.slope, str) and maze.heights is not None:
        facts |= {"slope": maze.slope, "heights": np.where(solid, 0, maze.heights).tolist()}
    for name, rule in maze._step_rules.items():
        if name == "clearance":  # it follows from the body
            continue
        # A slope function cannot be stored, so the step costs that it gave are stored instead.
        facts["step_cost" if name == "slope" else name] = [
            {"step": step, "from": _listed(at)} for step, at in rule.by_step().items()
        ]
    return facts | body_facts(maze)


def _listed(table: NDArray[Any]) -> Any:
    """Convert a table of steps to lists: 1 if allowed, or the cost, with null for inf."""
    if table.dtype == bool:
        return table.astype(np.uint8).tolist()
    return np.where(np.isinf(table), np.array(None), table).tolist()


def _parse_extras(given: dict[str, Any]) -> dict[str, Any]:
    extras = {name: given[name] for name in (*GRID, *FUNCTIONS) if given.get(name) is not None}
    if "heights" in given and given.get("slope") is not None:
        extras |= {"heights": np.array(given["heights"], float), "slope": given["slope"]}
        extras["height_unit"] = "m"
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
        crs = _text(given.get("crs"))
        world = parse_world(given["transform"], crs) if "transform" in given else None
    unit = _text(given.get("unit")) or maze.unit
    return with_source(maze, replace(maze.source, unit=unit, world=world))


def _read_numbers(rows: Any, options: Options, moves: Any) -> Maze:
    match rows:
        case [[list(), *_], *_]:
            with refusing("its layers must be grids of numbers, all of one size.", ValueError):
                layers = np.array(rows, float)
            check_readable(layers.shape, layers.dtype, moves)
            return read_numbers(layers, replace(options, moves=moves))
    return read_grid(rows, options)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value.isprintable() else None
