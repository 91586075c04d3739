"""The project's colours.

Everything related to the start is blue, and everything related to the goal is amber. People with
any common kind of colour blindness can tell these apart. The two also differ in shape: the start is
a disc and the goal a square.
"""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

WALL: Colour = (33, 33, 33)
FLOOR: Colour = (255, 255, 255)
ROUTE: Colour = (220, 50, 32)
START: Colour = (0, 90, 181)
GOAL: Colour = (255, 176, 0)

EXPLORED: tuple[Colour, Colour] = ((190, 220, 245), (255, 232, 175))
"""Cells that a search has expanded: from the start, and from the goal."""

FRONTIER: tuple[Colour, Colour] = ((70, 160, 230), (230, 145, 0))
"""Cells that a search has queued: from the start, and from the goal."""

COSTLY: Colour = (150, 130, 100)
"""The cells with the highest cost. Cheaper cells fade to `FLOOR`."""

CLOSED: Colour = (200, 200, 205)
"""Floor that a route may not use: outside the maze, too near a wall, or out of reach."""

JUMP: Colour = (150, 60, 200)
"""Links, and the jumps in a route."""

BETWEEN: Colour = (228, 231, 238)
"""The background between layers and around hexagons."""

EDGE: Colour = (165, 168, 176)
"""The outline of a hexagon."""

CAPTION: Colour = (100, 100, 110)

HEAT: tuple[Colour, ...] = (
    (253, 231, 37),
    (94, 201, 98),
    (33, 145, 140),
    (59, 82, 139),
    (110, 40, 140),
)
"""From near to far: viridis, with its dark end made lighter than `WALL`."""


def css(colour: Colour) -> str:
    """Return a colour as `#rrggbb`."""
    return "#{:02x}{:02x}{:02x}".format(*colour)
