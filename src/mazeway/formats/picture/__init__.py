"""Pictures of mazes."""

from mazeway.formats.picture.writing import write, write_field

__all__ = ["write", "write_field"]
