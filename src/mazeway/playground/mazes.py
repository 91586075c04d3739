"""Convert a maze to the packet that the page edits, and back."""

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
from mazeway.model.grid.proximity import nearest_true
from mazeway.model.spec import STEP_RULES
from mazeway.playground.packet import Packet
from mazeway.playground.wording import error_fields
from mazeway.recognize.numbers import float_type
from mazeway.show.barriers import barriers_of
from mazeway.show.line import ends_of
from mazeway.show.original import corridor_width, picture_of

MAX_CELLS = 25_000_000
MAX_SIDE = 16_384
"""The longest canvas that browsers support."""

LIMIT = f"the playground's limit of {MAX_CELLS:,} cells and {MAX_SIDE:,} a side"

MAX_LINKS = 5000

MAX_MARKS = 50
"""When the user must choose the ends: the most letters to show, and the most cells of each."""


def check_shape(rows: int, cols: int) -> None:
    """Raise `MazeError` if the maze is too large for a browser."""
    rows, cols = whole_number("rows", rows, 1), whole_number("cols", cols, 1)
    if rows * cols > MAX_CELLS or max(rows, cols) > MAX_SIDE:
        raise MazeError(f"{rows:,} x {cols:,} cells is past {LIMIT}.", "Use mazeway solve.")


def check_grid(maze: Maze) -> None:
    """Raise `MazeError` if the page cannot represent the maze, and so would solve it wrongly."""
    unsupported = [f"{len(maze.shape)} dimensions"] * (len(maze.shape) > 2)
    unsupported += [name for name in extras_of(maze) if name in ("slope", "step_cost")]
    if "allow" in maze._step_rules and len(maze._lattice.moves) > 8:
        unsupported.append("forbidden steps among more than 8 moves")
    if sum(np.size(link.cost) for link in maze.links) > MAX_LINKS:
        unsupported.append(f"more than {MAX_LINKS:,} portals")
    if unsupported:
        problem = f"the playground cannot show a maze with {' and '.join(unsupported)}."
        raise MazeError(problem, "Use mazeway solve.")


def to_page(maze: Maze, name: str) -> Packet:
    """Return a maze as a packet. Custom moves are sent as pairs of a step and its length."""
    check_grid(maze)
    check_shape(*maze.shape)
    least, greatest = maze.cost_range or (1, 1)
    starts, goals = ends_of(maze, None)
    marks = islice(maze._source.marks.items(), MAX_MARKS)
    facts = {
        "name": name,
        "rows": maze.shape[0],
        "cols": maze.shape[1],
        "rules": maze._lattice.rules._asdict()
        | {"charge": maze.charge, "turn": maze.turn}
        | ({"place": asdict(metric.world)} if (metric := maze._lattice.metric) else {}),
        "links": [each._asdict() for link in maze.links for each in _split_link(link)],
        "ends": {"start": starts.tolist(), "goal": goals.tolist()},
        "least": least,
        "greatest": greatest,
        "corridor": corridor_width(maze),
        "summary": maze._source.summary,
        "question": maze._source.question and error_fields(maze._source.question),
        "marks": {mark: cells[:MAX_MARKS].tolist() for mark, cells in marks},
    }
    arrays: dict[str, Any] = {"walls": maze.walls.astype(np.uint8)}
    if maze.costs is not None:
        arrays["costs"] = _costs_under_walls(maze, maze.costs, least, greatest)
    if maze._step_rules:
        arrays |= {"forbidden": _forbidden(maze), "barriers": barriers_of(maze, thin_walls=True)}
    if picture := picture_of(maze):
        arrays["picture"] = np.asarray(picture.image.convert("RGBA"))
    return Packet(facts, arrays)


def from_page(packet: Packet) -> Maze:
    """Build the maze that a packet from the page describes."""
    facts, arrays = packet
    shape = facts["rows"], facts["cols"]
    check_shape(*shape)
    start, goal = (facts["ends"][name] for name in ("start", "goal"))
    rules = {rule: facts["rules"][rule] for rule in (*RULES, "wrap", "turn")}
    rules["moves"] = parse_moves(rules["moves"])
    rules |= STEP_RULES if rules["moves"] == "any-angle" else {}
    maze = Maze(
        arrays["walls"].reshape(shape),
        costs=arrays["costs"].reshape(shape) if "costs" in arrays else None,
        **rules,
        links=[Link(**link) for link in facts["links"]],
        start=start[0] if len(start) == 1 else start or None,
        goal=goal[0] if len(goal) == 1 else goal or None,
    )
    if place := facts["rules"].get("place"):
        maze = _with_metric(maze, place)
    if "forbidden" not in arrays:
        return maze
    allowed, steps = ~arrays["forbidden"].reshape(shape), maze._lattice.moves.steps
    tables: Any = {step: allowed >> move & 1 for move, step in enumerate(steps)}
    return maze.replace(allow=tables)


def _with_metric(maze: Maze, place: dict[str, Any]) -> Maze:
    """Restore the geodesic step lengths of the raster that the maze was read from."""
    metric = scale_of(world_of(place["transform"], place["crs"]), maze.shape).metric
    return with_source(maze, Source(metric=metric))


def _forbidden(maze: Maze) -> NDArray[np.uint8]:
    """Return a bit mask for each cell of the moves that `allow` or a thin wall forbids.

    A wall has no bits set, so it allows every move once it is erased.
    """
    bits = np.zeros(maze.shape, np.uint8)
    for rule in maze._step_rules.values():
        for move, steps in rule.setting.all_steps():
            tails = steps.tails[~rule.allows(maze._lattice.flatten(steps.tails), move)]
            bits[tuple(tails.T)] |= 1 << move
    return bits


def _split_link(link: Link) -> list[Link]:
    """Split a link with many pairs of cells into one link per pair."""
    if np.ndim(link.a) == 1:
        return [link]
    return [Link(*row) for row in zip(*(np.asarray(part).tolist() for part in link), strict=True)]


def _costs_under_walls(
    maze: Maze, costs: NDArray[Any], least: float, greatest: float
) -> NDArray[Any]:
    """Return costs in which walls have one too, for when they are erased.

    A wall keeps its own cost if that is in range, and otherwise takes that of the nearest cell.
    """
    dtype = np.uint8 if costs.dtype.kind != "f" and greatest < 256 else float_type(costs.dtype)
    missing = maze.walls & ~((costs >= least) & (costs <= greatest))
    if least == greatest or missing.all():
        return np.full(maze.shape, least, dtype)
    if missing.any():
        costs = costs.take(nearest_true(~missing))
    return costs.astype(dtype)
