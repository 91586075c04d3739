"""What the page can ask for. Each action takes a packet and returns one."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mazeway.errors import MazeError, one_of
from mazeway.formats.losses import how_to_read
from mazeway.formats.reading import naming, read_upload
from mazeway.formats.saving import save, suffixes
from mazeway.formats.table import FORMATS, PICTURES
from mazeway.generators import KINDS, generate
from mazeway.maze import Maze
from mazeway.playground.mazes import check_shape, from_page, on_original, to_page
from mazeway.playground.packet import Packet
from mazeway.playground.searches import search_packet, searched
from mazeway.search.algorithms import ALGORITHMS
from mazeway.show import palette

MAX_UPLOAD = 100_000_000
"""Bytes."""

_DRAWINGS = (*PICTURES, ".svg", ".gif", ".geojson")
_COLOURS = ("WALL", "FLOOR", "ROUTE", "START", "GOAL", "EXPLORED", "FRONTIER", "COSTLY")


@dataclass(frozen=True)
class Actions:
    """`given` is the maze that the command line named, if it did, and `name` is its file's."""

    given: Maze | None = None
    name: str = ""

    def by_name(self) -> dict[str, Callable[[Packet], Packet]]:
        """Return every action."""
        actions = self.setup, self.first, self.generate, self.read, self.search, self.save
        return {action.__name__: action for action in actions}

    def setup(self, request: Packet) -> Packet:
        """List the tables and the colours that the page is built from."""
        facts = {
            "algorithms": {name: [row.finds, row.summary] for name, row in ALGORITHMS.items()},
            "kinds": {name: kind.summary for name, kind in KINDS.items()},
            "reads": [row.name for row in FORMATS if row.recognises],
            "saves": {suffix: row.name for suffix, row in suffixes().items()},
            "colours": {name.lower(): getattr(palette, name) for name in _COLOURS},
            "maxUpload": MAX_UPLOAD,
            "given": self.given is not None,
        }
        return Packet(facts, {})

    def first(self, request: Packet) -> Packet:
        """Send the given maze."""
        return to_page(self._given(), self.name)

    def generate(self, request: Packet) -> Packet:
        """Make a maze."""
        rows, cols, kind, loops = (request.facts[key] for key in ("rows", "cols", "kind", "loops"))
        check_shape(rows, cols)
        return to_page(generate(rows, cols, kind, request.facts.get("seed"), loops=loops), kind)

    def read(self, request: Packet) -> Packet:
        """Read an uploaded file."""
        maze, name = _uploaded(request), str(request.facts["upload"]["name"])
        with naming(name):
            return to_page(maze, name)

    def search(self, request: Packet) -> Packet:
        """Search the page's maze."""
        return search_packet(from_page(request), request.facts["algorithm"])

    def save(self, request: Packet) -> Packet:
        """Write the page's maze and its route in a format, on its original if it has one."""
        facts, maze = request.facts, from_page(request)
        name = "maze" + one_of("the suffix", facts["suffix"], suffixes())
        if "file" in request.arrays:
            maze = on_original(maze, _uploaded(request))
        elif facts.get("given"):
            maze = on_original(maze, self._given())
        route = None
        if maze.start is not None and maze.goal is not None:
            route = searched(maze, facts["algorithm"])[1]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            try:
                save(path, maze, route)
            except MazeError as error:
                raise MazeError(str(error).replace(str(path), name)) from None
            content = np.fromfile(path, np.uint8)
        note = None if path.suffix in _DRAWINGS else how_to_read(name, maze)
        return Packet({"note": note and note.replace(name, "The file", 1)}, {"file": content})

    def _given(self) -> Maze:
        if self.given is None:
            raise MazeError("mazeway play was started without a file.")
        return self.given


def _uploaded(request: Packet) -> Maze:
    upload, content = request.facts["upload"], request.arrays["file"]
    if content.nbytes > MAX_UPLOAD:
        raise MazeError(f"this file is past the playground's limit of {MAX_UPLOAD:,} bytes.")
    options = {option: upload[option] for option in ("wall", "costs") if upload.get(option)}
    return read_upload(content.tobytes(), str(upload["name"]), **options)
