"""Making mazes."""

from mazeway.generators.kinds import KINDS, PERFECT, generate, kind_named, random_generator

__all__ = ["KINDS", "PERFECT", "generate", "kind_named", "random_generator"]
