"""The pictures that Jupyter shows for a maze, a route, a field and a comparison."""

import html
import io

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Maze, Route
from mazeway.search.compare import Comparison
from mazeway.show.frames import Frames
from mazeway.show.gallery import animate_race
from mazeway.show.heat import heat_map
from mazeway.show.mosaic import as_png, data_uri
from mazeway.show.picture import picture_size, render
from mazeway.show.race import estimate_race_events

MAX_SIDE = 560
"""The limit on a picture's longer side, in pixels. A notebook stores every picture in its file."""

MAX_RACE_EVENTS = 5_000_000
"""A race with more trace events would take many seconds to draw, so only its table is shown."""


def maze_png(maze: Maze, route: Route | None = None) -> bytes:
    """Draw a maze and its route, over what the search explored if it was traced."""
    if route is not None and route.trace is not None:
        return as_png(Frames(maze, route, picture_size(maze, MAX_SIDE)).solved())
    return as_png(render(maze, route, longest=MAX_SIDE))


def field_png(maze: Maze, distance: NDArray[np.float64]) -> bytes:
    """Draw distances as a heat map."""
    return as_png(heat_map(maze, distance, longest=MAX_SIDE))


def comparison_html(comparison: Comparison) -> str:
    """Show the race, and the table below it."""
    table = f"<pre>{html.escape(repr(comparison))}</pre>"
    if not comparison.racers or estimate_race_events(comparison) > MAX_RACE_EVENTS:
        return table
    animate_race(gif := io.BytesIO(), comparison)
    source = data_uri("gif", gif.getvalue())
    return f'<img alt="A race of {", ".join(comparison.racers)}" src="{source}">{table}'
