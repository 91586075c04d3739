"""A maze's body as JSON holds it, beside walls that are grown by it already."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mazeway.errors import number, refusing
from mazeway.formats.stored import DAMAGE
from mazeway.model import Bitmap, Maze
from mazeway.model.bodies.body import Body
from mazeway.model.bodies.footprint import check_size
from mazeway.model.maze import with_body


def body_facts(maze: Maze) -> dict[str, Any]:
    """Return the key `body`, with the true walls, if the maze has one."""
    if not (maze._body and maze._uninflated):
        return {}
    walls = maze._uninflated.unpack().astype(np.uint8).tolist()
    return {"body": asdict(maze._body) | {"walls": walls}}


def with_stored_body(maze: Maze, stored: Any) -> Maze:
    """Give a maze the body that `body_facts` wrote, if any."""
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
