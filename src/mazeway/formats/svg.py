"""SVG drawings, which are read as pictures."""

from pathlib import Path

from mazeway.errors import MazeError
from mazeway.files import File, Options, create_text
from mazeway.formats.losses import drawing_tag
from mazeway.model import Cells, Maze, Route
from mazeway.show.svg import svg
from mazeway.show.worksheet import Worksheet


def read(file: File, options: Options) -> Maze:
    """Read a drawing, with libraries that writing one does not need."""
    from mazeway.files.documents import draw_svg
    from mazeway.recognize.picture.reader import read_picture

    return read_picture(draw_svg(file), options, "an SVG drawing")


def write(
    path: Path,
    maze: Maze,
    route: Route | None,
    corners: Cells | None,
    pixels: int | None = None,
    worksheet: bool = False,
) -> None:
    """Draw the maze and its route, or a worksheet."""
    if not worksheet:
        text = svg(maze, route, corners=corners, tag=drawing_tag(maze), pixels=pixels)
    elif route is None:
        text = Worksheet(maze).svg()
    else:
        raise MazeError("a worksheet in SVG is one page, with no answer. Use .pdf.")
    with create_text(path) as out:
        out.write(text)
