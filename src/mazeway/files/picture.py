"""Decode a picture file to pixels, handling any mode, transparency and rotation."""

import importlib
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, features
from PIL.TiffImagePlugin import IMAGELENGTH, ROWSPERSTRIP, STRIPOFFSETS, TILEOFFSETS, TiffImageFile

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import File, decoding
from mazeway.files.child import run_in_child
from mazeway.files.libtiff import checked_libtiff
from mazeway.files.signatures import HEIC, PICTURE_KINDS, TIFF
from mazeway.files.tiff import check_one_whole_page
from mazeway.show import palette

MAX_PIXELS, MAX_SIDE = 500_000_000, 30_000_000
"""Pillow cannot decode a row of 2**31 bits, which at 64 bits a pixel is just past that side."""

PLAN = "mazeway plan"
"""The key of a PNG text chunk. It marks a grid drawn with no margin, in mazeway's palette."""

HAS_FRAMES = "mazeway:has-frames"
"""The key in a decoded picture's `info` that is True if the file has more than one frame."""


def open_picture(file: File) -> Image.Image:
    """Decode the first frame of a picture, without rotating it or changing its mode."""
    if file.begins(HEIC):
        with needs_extra("heic", "reading a HEIC picture"):
            return run_in_child("this picture", _decode_heic, file)
    return _decode(file)


def _decode_heic(file: File) -> Image.Image:
    importlib.import_module("pillow_heif")  # or a missing library would be reported as damage
    return _decode(file)


def _decode(file: File) -> Image.Image:
    with file.open() as stream, _as_maze_errors():
        if is_tiff := file.begins(TIFF):
            check_one_whole_page(file)
        if file.head.startswith(b"MM\0+"):
            raise MazeError("this picture is a big-endian BigTIFF: save it as PNG.")
        image = _identify(file, stream)
        if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
            raise MazeError(
                f"a picture of {image.width:,} x {image.height:,} pixels is past the limit of "
                f"{MAX_PIXELS:,} pixels, or {MAX_SIDE:,} a side."
            )
        if isinstance(image, TiffImageFile):
            _check_strips(image)
        has_frames = not is_tiff and getattr(image, "is_animated", False)
        # The copy can be pickled, and does not keep the file open.
        with checked_libtiff():
            decoded = image.copy()
        if not is_tiff:  # the TIFF decoder has already applied the rotation
            decoded.getexif().update(image.getexif())
    decoded.info[HAS_FRAMES] = has_frames
    return decoded


def as_seen(image: Image.Image) -> Image.Image:
    """Make a picture upright and opaque, in mode 1, L, P or RGB."""
    with _as_maze_errors():
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            return _to_eight_bits(image)
        if image.has_transparency_data:
            return _on_background(image.convert("RGBA"))
        return image if image.mode in ("1", "L", "P", "RGB") else image.convert("RGB")


@contextmanager
def _as_maze_errors() -> Iterator[None]:
    too_large = "this picture is too large for its format: save it as PNG."
    damaged = "this picture is cut off or damaged"
    with decoding(damaged), refusing(too_large, Image.DecompressionBombError):
        yield


def _identify(file: File, stream: BinaryIO) -> Image.Image:
    """Like `Image.open`, but without its size limit, which can only be changed globally."""
    for reader, signature in PICTURE_KINDS.items():
        name = reader.removeprefix("PIL.").partition("ImagePlugin")[0].lower()
        if file.begins(signature) and (name not in ("avif", "webp") or features.check(name)):
            image: Image.Image = pkgutil.resolve_name(reader)(stream, "")
            return image
    raise MazeError("this is not a kind of picture that mazeway reads: save it as PNG or JPEG.")


def _check_strips(image: TiffImageFile) -> None:
    """Raise if a strip is missing. Pillow would leave its rows black, and libtiff would print."""
    tags = image.tag_v2
    rows, strips = tags[IMAGELENGTH], len(tags.get(STRIPOFFSETS, ()))
    if TILEOFFSETS not in tags and strips * tags.get(ROWSPERSTRIP, rows) < rows:
        raise EOFError("some of its rows are missing")


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit, 32-bit or float greys to the range 0 to 255. Pillow would clip them."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return Image.fromarray(values.round().astype(np.uint8))


def _on_background(image: Image.Image) -> Image.Image:
    """Put a transparent picture on white, or on a dark background if it has only light colours."""
    alpha = image.getchannel("A")
    greys = np.array(image.convert("L").histogram(alpha.point(lambda a: 255 * (a > 127))))
    light = greys[170:].sum() > 0.9 * greys.sum() and greys[:25].sum() < 0.003 * greys.sum()
    opaque = Image.new("RGB", image.size, palette.WALL if light else palette.FLOOR)
    opaque.paste(image, mask=alpha)
    return opaque
