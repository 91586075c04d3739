"""Pictures of mazes, and drawings of mazes, routes and distance fields as PNG or JPEG."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from mazeway.errors import MazeError
from mazeway.files import File, Options, create_binary
from mazeway.files.picture import HAS_FRAMES, PLAN, open_picture
from mazeway.formats.losses import drawing_tag
from mazeway.model import Cells, Maze, Route
from mazeway.search.compare import Comparison
from mazeway.show.heat import heat_map
from mazeway.show.original import picture_of
from mazeway.show.picture import render

MAX_JPEG_SIDE = 65_500


def read(file: File, options: Options) -> Maze:
    """Read a picture, with modules that writing one does not need."""
    from mazeway.recognize.picture.reader import read_picture

    image = open_picture(file)
    frame = "the first frame of " if image.info[HAS_FRAMES] else ""
    return read_picture(image, options, f"{frame}a picture")


def write(
    path: Path, maze: Maze, route: Route | None, corners: Cells | None, pixels: int | None = None
) -> None:
    """Draw the maze and its route, on the original where it was read from a picture."""
    texts = PngImagePlugin.PngInfo()
    if tag := drawing_tag(maze):
        texts.add_text(tag, "")
    elif route is None and not picture_of(maze) and (not pixels or pixels >= max(maze.shape)):
        texts.add_text(PLAN, "{} x {}".format(*maze.shape))
    save_image(path, render(maze, route, corners=corners, pixels=pixels), pnginfo=texts)


def write_field(path: Path, maze: Maze, values: NDArray[Any], pixels: int | None = None) -> None:
    """Draw a heat map with its scale."""
    save_image(path, heat_map(maze, values, pixels=pixels))


def write_comparison(
    path: Path, maze: Maze, comparison: Comparison, pixels: int | None = None
) -> None:
    """Draw what each algorithm explored."""
    from mazeway.show.gallery import gallery

    save_image(path, gallery(comparison, pixels))


def save_image(path: Path, image: Image.Image, **options: Any) -> None:
    """Write a PNG or a JPEG."""
    kind = "PNG" if path.suffix == ".png" else "JPEG"
    if kind == "JPEG" and max(image.size) > MAX_JPEG_SIDE:
        raise MazeError(f"a JPEG has at most {MAX_JPEG_SIDE:,} pixels a side: save it as PNG.")
    with create_binary(path) as out:
        image.save(out, kind, quality=92, subsampling=0, **options)
