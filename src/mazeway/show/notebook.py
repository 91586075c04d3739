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
from mazeway.show.picture import render
from mazeway.show.race import events_of

LONGEST = 560
"""Pixels a side, at most: a notebook keeps every picture in its file."""

MOST_RACED = 5_000_000
"""Events. A longer race would hold up a cell for many seconds, so only its table is shown."""


def maze_png(maze: Maze, route: Route | None = None) -> bytes:
    """Draw a maze and its route, over what the search explored if it was traced."""
    if route is not None and route.trace is not None:
        return as_png(Frames(maze, route, LONGEST).solved())
    return as_png(render(maze, route, longest=LONGEST))


def field_png(maze: Maze, distance: NDArray[np.float64]) -> bytes:
    """Draw distances as a heat map."""
    return as_png(heat_map(maze, distance, longest=LONGEST))


def comparison_html(comparison: Comparison) -> str:
    """Show the race, and the table below it."""
    table = f"<pre>{html.escape(repr(comparison))}</pre>"
    if not comparison.racers or events_of(comparison) > MOST_RACED:
        return table
    animate_race(gif := io.BytesIO(), comparison)
    source = data_uri("gif", gif.getvalue())
    return f'<img alt="A race of {", ".join(comparison.racers)}" src="{source}">{table}'
