"""Code that all formats share: opening files, the options for reading, and safe writing.

`picture.py` and `tiff.py` load Pillow, so they are imported only where they are needed.
"""

from mazeway.files.ends import End, Frame, locate, marks_of
from mazeway.files.file import MAX_BYTES, File
from mazeway.files.options import Options, apply_options, parse_options
from mazeway.files.output import (
    atomic_write,
    check_output,
    check_store,
    create_binary,
    create_text,
)
from mazeway.files.paths import FilePath, as_path, is_store, names_store, suffix_of
from mazeway.files.quiet import decoding, quietly
from mazeway.files.signals import cleanup_on_signal, uninterrupted

__all__ = [
    "MAX_BYTES", "End", "File", "FilePath", "Frame", "Options", "apply_options", "as_path",
    "atomic_write", "check_output", "check_store", "cleanup_on_signal", "create_binary",
    "create_text", "decoding", "is_store", "locate", "marks_of", "names_store", "parse_options",
    "quietly", "suffix_of", "uninterrupted",
]  # fmt: skip
