"""Many small mazes of one shape at once, as for a data set: `(n, rows, cols)`."""

from mazeway.many.fields import Fields, distances
from mazeway.many.generating import generate
from mazeway.many.routes import Routes, solve

__all__ = ["Fields", "Routes", "distances", "generate", "solve"]
