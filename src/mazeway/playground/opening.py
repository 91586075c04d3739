"""Read a maze from its *origin*: a file's `name`, and the `options` to read it with.

The page also keeps the file's content, so it still works after the server restarts. The exception
is a map that has several files or is too large to send. That stays on the server, and its origin
has a key, `given`, that identifies the command line's file.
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
from mazeway.show.original import corridor_width, picture_of

MAX_UPLOAD = 100_000_000
"""Bytes."""

MIN_CORRIDOR = 8
"""In pixels, after scaling down. If corridors are narrower, thin walls may have been lost."""


@dataclass(frozen=True)
class StartupFile:
    """The file that was named on the command line, its options, and the maze that was read."""

    file: File
    options: Options
    maze: Maze

    @cached_property
    def origin(self) -> dict[str, Any]:
        """Its origin. The key is a hash, so another file of the same name has another key."""
        options, maze = _as_keywords(self.options), self.maze
        digest = hashlib.blake2b(repr((maze, maze._source.world, options)).encode(), digest_size=16)
        for cells in maze.walls, maze.costs:
            digest.update(b"" if cells is None else cells.tobytes())
        return {"name": Path(self.file.name).name, "options": options, "given": digest.hexdigest()}

    @property
    def can_be_sent(self) -> bool:
        """True if the file is small enough to send, and needs no other files, as a raster may."""
        source = self.maze._source
        is_self_contained = self.file.head and len(source.files) <= 1 and not source.world
        return bool(is_self_contained and self.file.size <= MAX_UPLOAD)


def read_packet(request: Packet, given: StartupFile | None) -> Packet:
    """Read a maze for the page. The packet includes its origin and any new file content."""
    origin = dict(request.facts["origin"])
    file, options = _file_and_options(request, given)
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


def with_original(maze: Maze, request: Packet, given: StartupFile | None) -> Maze:
    """Attach the original picture, text or map to an edited maze, if that file is available."""
    origin = request.facts.get("origin")
    if not origin or _is_unavailable(origin, given):
        return maze
    original = _read(*_file_and_options(request, given), given)
    if maze.shape != original.shape:
        raise MazeError("this maze is not the size of its file.")
    return with_source(maze, original._source)


def _is_unavailable(origin: dict[str, Any], given: StartupFile | None) -> bool:
    return "given" in origin and (given is None or origin["given"] != given.origin["given"])


def _file_and_options(request: Packet, given: StartupFile | None) -> tuple[File, Options]:
    origin = request.facts["origin"]
    options = parse_options(origin.get("options", {}))
    if _is_unavailable(origin, given):
        raise MazeError("to read it again, start mazeway play with this file.")
    if given and "given" in origin:
        return given.file, options
    if (content := request.arrays["file"]).nbytes > MAX_UPLOAD:
        raise MazeError(f"this is past the limit of {MAX_UPLOAD:,} bytes.")
    return File(str(origin["name"]), content.tobytes()), options


def _read(file: File, options: Options, given: StartupFile | None) -> Maze:
    if given and file is given.file and _as_keywords(options) == given.origin["options"]:
        return given.maze
    return read_file(file, options)


def _as_keywords(options: Options) -> dict[str, Any]:
    """Return the options that are not defaults, as they would be after a round trip in JSON."""
    given = {
        key: value for key, value in asdict(options).items() if value is not getattr(Options, key)
    }
    return {key: np.asarray(value).tolist() for key, value in given.items()}


def _scaled_down(file: File, options: Options) -> tuple[File, Options, str] | None:
    """Scale down a picture that exceeds the page's limits, or return None if it fits.

    Returns the new file, the scaled options, and the original size as text.
    """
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
    """Raise if the picture is unusable, so that it does not replace the user's drawing."""
    if not picture_of(maze):
        return
    if scaled_from and corridor_width(maze) < MIN_CORRIDOR:
        problem = f"{scaled_from} pixels is past {LIMIT}, and its lines are too fine to scale down."
        raise MazeError(problem, "Use mazeway solve.")
    has_answers = options.wall or options.start is not None or options.goal is not None
    if (question := maze._source.question) and _is_no_maze(question) and not has_answers:
        raise question


def _is_no_maze(error: MazeError) -> bool:
    from mazeway.recognize.picture.questions import NoMaze

    return isinstance(error, NoMaze)


@contextmanager
def _offering_shades() -> Iterator[None]:
    """When no maze is found in a picture, offer `wall="dark"` and `wall="light"`.

    The reader's own advice is to give the ends, but the user cannot click on a picture that is not
    shown.
    """
    try:
        yield
    except MazeError as error:
        if "start" in error.options and _is_no_maze(error):
            shades = [{"wall": "dark"}, {"wall": "light"}]
            advice = "If there is one, say {}."
            raise MazeError(error.problem, advice, shades + error.choices) from None
        raise
