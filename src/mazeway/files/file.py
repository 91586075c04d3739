"""An input file, given as a path or as bytes."""

import io
import os
import re
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from mazeway.errors import MazeError
from mazeway.files.paths import FilePath, as_path, is_store, names_store

MAX_BYTES = 2**31
"""The largest input that is read into memory at once."""

HEAD_BYTES = 1 << 14
"""The number of bytes at the start of a file that are used to detect its format."""


class File:
    """The input to a format's reader.

    `path` is None for an upload, a pipe or a string. A reader then opens no other file, so
    untrusted content cannot make it read the disk.
    """

    def __init__(self, name: str, content: Path | bytes) -> None:
        self.name = name
        self.path = content if isinstance(content, Path) else None
        self._content = content

    @classmethod
    def at(cls, path: FilePath) -> "File":
        """Return the file at a path. A pipe is read immediately, since it can be read only once."""
        name, path = os.fspath(path), as_path(path)
        if path.is_file() or is_store(path):
            return cls(name, path)
        if path.is_dir() and names_store(path):
            raise MazeError("this store has no zarr.json. Copy or write it again.", file=name)
        if path.is_dir():
            raise MazeError("this is a folder, not a file.", file=name)
        with path.open("rb") as stream:
            return cls.of_stream(name, stream)

    @classmethod
    def of_stream(cls, name: str, stream: BinaryIO) -> "File":
        """Read the rest of a stream into memory."""
        content = io.BytesIO()
        while block := stream.read(1 << 20):
            content.write(block)
            if content.tell() > MAX_BYTES:
                raise MazeError(f"this is past the limit of {MAX_BYTES:,} bytes.", file=name)
        return cls(name, content.getvalue())

    @property
    def size(self) -> int:
        """The length in bytes."""
        content = self._content
        return len(content) if isinstance(content, bytes) else content.stat().st_size

    def open(self) -> BinaryIO:
        """Return a new binary stream, positioned at the start."""
        content = self._content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    @cached_property
    def head(self) -> bytes:
        """The first bytes of the file. Empty for a Zarr store, which is a folder."""
        if is_store(self.path):
            return b""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def begins(self, pattern: bytes) -> bool:
        """Return True if the first bytes match a regular expression."""
        return re.match(pattern, self.head, re.DOTALL) is not None

    def begins_text(self, pattern: bytes) -> bool:
        """Return True if the text starts with a match, ignoring case and leading white space."""
        return self.begins(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:" + pattern + b")")

    def is_text(self) -> bool:
        """Return True if the first bytes have none of the control codes of binary files."""
        return re.search(rb"[\x00-\x08\x0e-\x19]", self.head) is None

    def read(self) -> bytes:
        """Return all the bytes."""
        if self.size > MAX_BYTES:
            raise MazeError(f"its {self.size:,} bytes are past the limit of {MAX_BYTES:,}.")
        with self.open() as stream:
            return stream.read()

    def text(self) -> str:
        """Decode the content as UTF-8, and convert every line ending to a line feed."""
        try:
            text = self.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            problem = f"this is not UTF-8 text (see byte {error.start}). Save it again as UTF-8."
            raise MazeError(problem) from None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
