"""The table of formats. A format's module is imported only when a file needs it.

A module has the functions that its row promises:

- `recognises`: `read(file: File, options: Options) -> Maze`. Where the ends are unclear it leaves
  them None, and puts the question to ask in the maze's `Source`. Its messages leave out the
  file's name, which `read` adds.
- `saves`: `write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None`,
  where `corners` are those of the smoothed route.
- `fields`: `write_field(path: Path, field: Field) -> None`.

The `path` is a scratch file with the output's suffix, which takes the output's place once whole.
"""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from mazeway.formats.file import File


@dataclass(frozen=True)
class Format:
    """One kind of file.

    `recognises` looks at content, never at a suffix. `takes` lists which of the options `wall`
    and `costs` mean something to the reader. `saves` and `fields` are the suffixes under which it
    writes mazes and distance fields.
    """

    name: str
    module: str
    recognises: Callable[[File], bool] | None = None
    takes: tuple[str, ...] = ()
    saves: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()

    def load(self) -> ModuleType:
        """Import the format's module."""
        return importlib.import_module(f"mazeway.formats.{self.module}")


def begins(pattern: bytes) -> Callable[[File], bool]:
    """Recognise the files whose first bytes match a regular expression."""
    return lambda file: re.match(pattern, file.head) is not None


def is_text(file: File) -> bool:
    """Say whether a file begins without the control codes that fill binary files."""
    return re.search(rb"[\x00-\x08\x0e-\x19]", file.head) is None


PICTURES = (".png", ".jpg", ".jpeg")

FORMATS = (
    Format("NumPy array", "npy", begins(rb"\x93NUMPY"), ("wall", "costs"), (".npy",), (".npy",)),
    Format("picture", "picture", None, ("wall",), PICTURES, PICTURES),
    Format("SVG drawing", "svg", saves=(".svg",)),
    Format("text", "text", is_text, ("wall", "costs")),
)
"""The first row that recognises a file reads it."""
