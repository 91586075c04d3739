"""From a maze to the packet that the page edits, and back."""

from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, whole_number
from mazeway.formats.stored import parse_moves
from mazeway.model import RULES, Link, Maze, Source, extras_of, with_source
from mazeway.model.geo.metric import scale_of
from mazeway.model.geo.world import world_of
from mazeway.playground.packet import Packet
from mazeway.playground.wording import question_fields
from mazeway.recognize.numbers import float_type
from mazeway.show.barriers import barriers_of
from mazeway.show.line import ends_of
from mazeway.show.original import picture_of

MAX_CELLS = 25_000_000
MAX_SIDE = 16_384
"""Browsers make no longer canvas."""

LIMIT = f"the playground's limit of {MAX_CELLS:,} cells and {MAX_SIDE:,} a side"

MAX_LINKS = 5000

MOST_MARKS = 50
"""The letters shown to a user who is asked for the ends, and the cells shown of each."""


def check_shape(rows: int, cols: int) -> None:
    """Refuse a maze that a browser could not hold."""
    rows, cols = whole_number("rows", rows, 1), whole_number("cols", cols, 1)
    if rows * cols > MAX_CELLS or max(rows, cols) > MAX_SIDE:
        raise MazeError(f"{rows:,} x {cols:,} cells is past {LIMIT}.", "Use mazeway solve.")


def check_grid(maze: Maze) -> None:
    """Refuse a maze that the page would show, and so solve, as another."""
    beyond = [f"{len(maze.shape)} dimensions"] * (len(maze.shape) > 2)
    beyond += [name for name in extras_of(maze) if name in ("slope", "step_cost")]
    if "allow" in maze._step_rules and len(maze._lattice.moves) > 8:
        beyond.append("forbidden steps among more than 8 moves")
    if sum(np.size(link.cost) for link in maze.links) > MAX_LINKS:
        beyond.append(f"more than {MAX_LINKS:,} portals")
    if beyond:
        problem = f"the playground cannot show a maze with {' and '.join(beyond)}."
        raise MazeError(problem, "Use mazeway solve.")


def to_page(maze: Maze, name: str) -> Packet:
    """Describe a maze. Its own jumps go as pairs of a step and its length."""
    check_grid(maze)
    check_shape(*maze.shape)
    least, greatest = maze.cost_range or (1, 1)
    starts, goals = ends_of(maze, None)
    marks = islice(maze.source.marks.items(), MOST_MARKS)
    facts = {
        "name": name,
        "rows": maze.shape[0],
        "cols": maze.shape[1],
        "rules": maze._lattice.rules._asdict()
        | {"charge": maze.charge, "turn": maze.turn}
        | ({"place": asdict(metric.world)} if (metric := maze._lattice.metric) else {}),
        "links": [each._asdict() for link in maze.links for each in _pairs(link)],
        "ends": {"start": starts.tolist(), "goal": goals.tolist()},
        "least": least,
        "greatest": greatest,
        "unit": maze.unit,
        "summary": maze.source.summary,
        "question": maze.source.question and question_fields(maze.source.question),
        "marks": {mark: cells[:MOST_MARKS].tolist() for mark, cells in marks},
    }
    arrays: dict[str, Any] = {"walls": maze.walls.astype(np.uint8)}
    if maze.costs is not None:
        arrays["costs"] = _costs_everywhere(maze, maze.costs, least, greatest)
    if maze._step_rules:
        arrays |= {"forbidden": _forbidden(maze), "barriers": barriers_of(maze)}
    if picture := picture_of(maze):
        arrays["picture"] = np.asarray(picture.image.convert("RGBA"))
    return Packet(facts, arrays)


def from_page(packet: Packet) -> Maze:
    """Build the maze as the page now has it."""
    facts, arrays = packet
    shape = facts["rows"], facts["cols"]
    check_shape(*shape)
    start, goal = (facts["ends"][name] for name in ("start", "goal"))
    rules = {rule: facts["rules"][rule] for rule in (*RULES, "wrap", "turn")}
    rules["moves"] = parse_moves(rules["moves"])
    maze = Maze(
        arrays["walls"].reshape(shape),
        costs=arrays["costs"].reshape(shape) if "costs" in arrays else None,
        **rules,
        links=[Link(**link) for link in facts["links"]],
        start=start[0] if len(start) == 1 else start or None,
        goal=goal[0] if len(goal) == 1 else goal or None,
    )
    if place := facts["rules"].get("place"):
        maze = _on_ground(maze, place)
    if "forbidden" not in arrays:
        return maze
    allowed, steps = ~arrays["forbidden"].reshape(shape), maze._lattice.moves.steps
    return maze.replace(allow={step: allowed >> move & 1 for move, step in enumerate(steps)})


def _on_ground(maze: Maze, place: dict[str, Any]) -> Maze:
    """Measure steps on the ground again, as in the raster that was opened."""
    metric = scale_of(world_of(place["transform"], place["crs"]), maze.shape).metric
    return with_source(maze, Source(metric=metric))


def _forbidden(maze: Maze) -> NDArray[np.uint8]:
    """Give each cell a bit for each move that `allow` forbids. An erased wall will allow all."""
    rule, bits = maze._step_rules["allow"], np.zeros(maze.shape, np.uint8)
    for move, steps in rule.setting.all_steps():
        tails = steps.tails[~rule.allows(maze._lattice.flatten(steps.tails), move)]
        bits[tuple(tails.T)] |= 1 << move
    return bits


def _pairs(link: Link) -> list[Link]:
    """Part a link of many pairs into one for each."""
    if np.ndim(link.a) == 1:
        return [link]
    return [Link(*row) for row in zip(*(np.asarray(part).tolist() for part in link), strict=True)]


def _costs_everywhere(maze: Maze, costs: NDArray[Any], least: float, most: float) -> NDArray[Any]:
    """Give a wall the cost that it has once erased: its own, or else that of the nearest ground."""
    dtype = np.uint8 if costs.dtype.kind != "f" and most < 256 else float_type(costs.dtype)
    lacking = maze.walls & ~((costs >= least) & (costs <= most))
    if least == most or lacking.all():
        return np.full(maze.shape, least, dtype)
    if lacking.any():
        from scipy.ndimage import distance_transform_cdt

        nearest = distance_transform_cdt(lacking, return_distances=False, return_indices=True)
        costs = costs[tuple(nearest)]
    return costs.astype(dtype)
