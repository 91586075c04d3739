"""From a file to pixels, whatever its suffix, mode, transparency or rotation."""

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

MAX_PIXELS = 500_000_000

PLAN = "mazeway plan"
"""A PNG with a text of this name is a grid drawn edge to edge, in the palette's colours."""

HAS_FRAMES = "mazeway:has-frames"
"""The key, in a decoded picture's `info`, that says whether its file has further frames."""


def open_picture(file: File) -> Image.Image:
    """Decode a picture's first frame as it is stored, or say why that cannot be done."""
    if file.begins(HEIC):
        with needs_extra("heic", "reading a HEIC picture"):
            return run_in_child("this picture", _decode_heic, file)
    return _decode(file)


def _decode_heic(file: File) -> Image.Image:
    importlib.import_module("pillow_heif")  # here, so that its absence is not taken for damage
    return _decode(file)


def _decode(file: File) -> Image.Image:
    with file.open() as stream, _explaining():
        if is_tiff := file.begins(TIFF):
            check_one_whole_page(file)
        if file.head.startswith(b"MM\0+"):
            raise MazeError("this picture is a big-endian BigTIFF: save it as PNG.")
        image = _identify(file, stream)
        if image.width * image.height > MAX_PIXELS:
            raise MazeError(
                f"a picture of {image.width:,} x {image.height:,} pixels is past the limit of "
                f"{MAX_PIXELS:,} pixels."
            )
        if isinstance(image, TiffImageFile):
            _check_strips(image)
        has_frames = not is_tiff and getattr(image, "is_animated", False)
        # A plain image, which can be pickled and holds no file.
        with checked_libtiff():
            plain = image.copy()
        if not is_tiff:  # whose decoder has turned it already
            plain.getexif().update(image.getexif())
    plain.info[HAS_FRAMES] = has_frames
    return plain


def as_seen(image: Image.Image) -> Image.Image:
    """Make a picture upright and opaque, in mode 1, L, P or RGB."""
    with _explaining():
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            return _eight_bits(image)
        if image.has_transparency_data:
            return _on_background(image.convert("RGBA"))
        return image if image.mode in ("1", "L", "P", "RGB") else image.convert("RGB")


@contextmanager
def _explaining() -> Iterator[None]:
    too_large = "this picture is too large for its format: save it as PNG."
    damaged = "this picture is cut off or damaged"
    with decoding(damaged), refusing(too_large, Image.DecompressionBombError):
        yield


def _identify(file: File, stream: BinaryIO) -> Image.Image:
    """Do as `Image.open` does, without its size guard, which is a setting of the whole program."""
    for reader, signature in PICTURE_KINDS.items():
        name = reader.removeprefix("PIL.").partition("ImagePlugin")[0].lower()
        if file.begins(signature) and (name not in ("avif", "webp") or features.check(name)):
            image: Image.Image = pkgutil.resolve_name(reader)(stream, "")
            return image
    raise MazeError("this is not a kind of picture that mazeway reads: save it as PNG or JPEG.")


def _check_strips(image: TiffImageFile) -> None:
    """Pillow would leave the rows of a missing strip black, and libtiff would print."""
    tags = image.tag_v2
    strips = len(tags.get(STRIPOFFSETS, ()))
    if (
        TILEOFFSETS not in tags
        and strips * tags.get(ROWSPERSTRIP, tags[IMAGELENGTH]) < tags[IMAGELENGTH]
    ):
        raise EOFError("some of its rows are missing")


def _eight_bits(image: Image.Image) -> Image.Image:
    """Stretch deep greys over 0 to 255, where Pillow would clip them."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return Image.fromarray(values.round().astype(np.uint8))


def _on_background(image: Image.Image) -> Image.Image:
    """Lay a transparent picture on white, unless it is drawn in light colours alone."""
    alpha = image.getchannel("A")
    greys = np.array(image.convert("L").histogram(alpha.point(lambda a: 255 * (a > 127))))
    light = greys[170:].sum() > 0.9 * greys.sum() and greys[:25].sum() < 0.003 * greys.sum()
    opaque = Image.new("RGB", image.size, palette.WALL if light else palette.FLOOR)
    opaque.paste(image, mask=alpha)
    return opaque
