"""Find the way through any maze or grid, exactly and fast."""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "ALGORITHMS",
    "Comparison",
    "Event",
    "Field",
    "Link",
    "Maze",
    "MazeError",
    "Route",
    "Schedule",
    "Solver",
    "Trial",
    "compare",
    "distances",
    "draw",
    "generate",
    "many",
    "mark",
    "parse",
    "poses",
    "read",
    "save",
    "smooth",
    "solve",
    "solve_agents",
    "tiled",
]

_MODULES = {
    "errors": "MazeError",
    "formats.reading": "parse read",
    "formats.saving": "save",
    "generators": "generate",
    "model": "Event Link Maze Route Schedule",
    "model.bodies.poses": "poses",
    "search.agents.solving": "solve_agents",
    "search.planner.algorithms": "ALGORITHMS",
    "search.api": "distances solve",
    "search.compare": "Comparison Trial compare",
    "search.fields.field": "Field",
    "search.smoothing": "smooth",
    "search.solver": "Solver",
    "show.text": "draw mark",
}
"""The names that each module defines. It is imported on first use, to keep the start quick."""

if TYPE_CHECKING:
    from mazeway import many, tiled
    from mazeway.errors import MazeError
    from mazeway.formats.reading import parse, read
    from mazeway.formats.saving import save
    from mazeway.generators import generate
    from mazeway.model import Event, Link, Maze, Route, Schedule
    from mazeway.model.bodies.poses import poses
    from mazeway.search.agents.solving import solve_agents
    from mazeway.search.api import distances, solve
    from mazeway.search.compare import Comparison, Trial, compare
    from mazeway.search.fields.field import Field
    from mazeway.search.planner.algorithms import ALGORITHMS
    from mazeway.search.smoothing import smooth
    from mazeway.search.solver import Solver
    from mazeway.show.text import draw, mark
else:

    def __getattr__(name):
        if name in ("many", "tiled"):
            return importlib.import_module(f"mazeway.{name}")
        for module, names in _MODULES.items():
            if name in names.split():
                globals()[name] = getattr(importlib.import_module(f"mazeway.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'mazeway' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
