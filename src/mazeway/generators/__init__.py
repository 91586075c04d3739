"""Making mazes."""

from mazeway.generators.kinds import KINDS, PERFECT, generate, kind_named

__all__ = ["KINDS", "PERFECT", "generate", "kind_named"]
