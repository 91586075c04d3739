"""Making mazes."""

from mazeway.generators.kinds import KINDS, generate

__all__ = ["KINDS", "generate"]
