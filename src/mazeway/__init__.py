"""Find the way through any maze or grid, exactly and fast."""

from mazeway.errors import MazeError
from mazeway.formats.reading import parse, read
from mazeway.formats.saving import save
from mazeway.maze import Maze
from mazeway.route import Event, Route
from mazeway.show.text import draw, mark

__all__ = ["Event", "Maze", "MazeError", "Route", "draw", "mark", "parse", "read", "save"]
