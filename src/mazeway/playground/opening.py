"""From a maze's origin to the maze.

An origin is a file's `name` and the `options` to read it with. The page keeps the file's content
too, and so outlasts this server. Only a map that is more than one file, or too large to send,
stays here: its origin has the key of the `given` file.
"""

import hashlib
import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mazeway.errors import MazeError
from mazeway.files import File, Options, locate, parse_options
from mazeway.files.picture import as_seen, open_picture
from mazeway.files.signatures import PICTURE
from mazeway.formats.raster.detection import is_raster_picture
from mazeway.formats.reading import read_file
from mazeway.model import Maze, MazeSpec, as_cells, with_source
from mazeway.playground.mazes import LIMIT, MAX_CELLS, MAX_SIDE, to_page
from mazeway.playground.packet import Packet
from mazeway.show.original import corridor_of, picture_of

MAX_UPLOAD = 100_000_000
"""Bytes."""

LEAST_CORRIDOR = 8
"""In pixels, once scaled down. Beside a narrower corridor, a wall may have been lost."""


@dataclass(frozen=True)
class Given:
    """The file that the command line named, how to read it, and the maze that it then holds."""

    file: File
    options: Options
    maze: Maze

    @cached_property
    def origin(self) -> dict[str, Any]:
        """Its key tells it from the file of another run, even one of the same name."""
        options, maze = _as_keywords(self.options), self.maze
        digest = hashlib.blake2b(repr((maze, maze.source.world, options)).encode(), digest_size=16)
        for cells in maze.walls, maze.costs:
            digest.update(b"" if cells is None else cells.tobytes())
        return {"name": Path(self.file.name).name, "options": options, "given": digest.hexdigest()}

    @property
    def can_be_sent(self) -> bool:
        """Whether its bytes alone would be read as this maze. A raster's may lean on others."""
        source = self.maze.source
        is_alone = self.file.head and len(source.files) <= 1 and not source.world
        return bool(is_alone and self.file.size <= MAX_UPLOAD)


def read_packet(request: Packet, given: Given | None) -> Packet:
    """Read a maze for the page, with the origin and any new content that it is to keep."""
    origin = dict(request.facts["origin"])
    file, options = _opened(request, given)
    sends_file = "given" in origin and given is not None and given.can_be_sent
    if smaller := _scaled_down(file, options):
        file, options, origin["scaledFrom"] = smaller
    with _offering_shades():
        maze = _read(file, options, given)
        _check_picture(maze, options, origin.get("scaledFrom"))
    facts, arrays = to_page(maze, origin["name"])
    if smaller or sends_file:
        origin.pop("given", None)
        arrays["file"] = np.frombuffer(file.read(), np.uint8)
    if "scaledFrom" in origin:
        facts["summary"] += f", scaled down from {origin['scaledFrom']}"
    return Packet(facts | {"origin": origin | {"options": _as_keywords(options)}}, arrays)


def on_original(maze: Maze, request: Packet, given: Given | None) -> Maze:
    """Give an edited maze its file's picture, drawing or map again, unless that file is gone."""
    origin = request.facts.get("origin")
    if not origin or _is_gone(origin, given):
        return maze
    original = _read(*_opened(request, given), given)
    if maze.shape != original.shape:
        raise MazeError("this maze is not the size of its file.")
    return with_source(maze, original.source)


def _is_gone(origin: dict[str, Any], given: Given | None) -> bool:
    return "given" in origin and (given is None or origin["given"] != given.origin["given"])


def _opened(request: Packet, given: Given | None) -> tuple[File, Options]:
    origin = request.facts["origin"]
    options = parse_options(origin.get("options", {}))
    if _is_gone(origin, given):
        raise MazeError("to read it again, start mazeway play with this file.")
    if given and "given" in origin:
        return given.file, options
    if (content := request.arrays["file"]).nbytes > MAX_UPLOAD:
        raise MazeError(f"this is past the limit of {MAX_UPLOAD:,} bytes.")
    return File(str(origin["name"]), content.tobytes()), options


def _read(file: File, options: Options, given: Given | None) -> Maze:
    if given and file is given.file and _as_keywords(options) == given.origin["options"]:
        return given.maze
    return read_file(file, options)


def _as_keywords(options: Options) -> dict[str, Any]:
    """Return those that were given, as JSON would bring them back."""
    given = {
        key: value for key, value in asdict(options).items() if value is not getattr(Options, key)
    }
    return {key: np.asarray(value).tolist() for key, value in given.items()}


def _scaled_down(file: File, options: Options) -> tuple[File, Options, str] | None:
    """Make a picture that is past the page's limits fit them, and say what its size was."""
    if not file.begins(PICTURE) or is_raster_picture(file):
        return None
    stored = open_picture(file)
    excess = max(math.sqrt(stored.width * stored.height / MAX_CELLS), max(stored.size) / MAX_SIDE)
    if excess <= 1:
        return None
    image, factor = as_seen(stored), math.floor(excess) + 1
    shape = image.height, image.width
    changes: dict[str, Any] = {
        name: as_cells(name, locate(MazeSpec(shape), name, end), shape) // factor
        for name, end in (("start", options.start), ("goal", options.goal))
        if end is not None
    }
    changes["radius"] = options.radius and options.radius / factor
    smaller, stream = image.convert("RGB").reduce(factor), io.BytesIO()
    smaller.save(
        stream, "JPEG" if file.begins(rb"\xff\xd8") else "PNG", quality=95, compress_level=1
    )
    return File(file.name, stream.getvalue()), replace(options, **changes), "{} x {}".format(*shape)


def _check_picture(maze: Maze, options: Options, scaled_from: str | None) -> None:
    """Refuse a picture that is not worth the drawing that it would replace."""
    if not picture_of(maze):
        return
    if scaled_from and corridor_of(maze) < LEAST_CORRIDOR:
        problem = f"{scaled_from} pixels is past {LIMIT}, and its lines are too fine to scale down."
        raise MazeError(problem, "Use mazeway solve.")
    has_answers = options.wall or options.start is not None or options.goal is not None
    if (question := maze.source.question) and _sees_no_maze(question) and not has_answers:
        raise question


def _sees_no_maze(error: MazeError) -> bool:
    from mazeway.recognize.picture.questions import NoMaze

    return isinstance(error, NoMaze)


@contextmanager
def _offering_shades() -> Iterator[None]:
    """A picture that is not shown cannot be clicked on. Naming its walls' shade opens it."""
    try:
        yield
    except MazeError as error:
        if "start" in error.options and _sees_no_maze(error):
            shades = [{"wall": "dark"}, {"wall": "light"}]
            raise MazeError(error.problem, "If there is one, say {}.", shades) from None
        raise
