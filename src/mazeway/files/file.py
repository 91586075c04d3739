"""An input, from a path or from bytes."""

import io
import os
import re
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from mazeway.errors import MazeError
from mazeway.files.paths import FilePath, as_path, is_store, names_store

MAX_BYTES = 2**31
"""The most that is read into memory at once."""

HEAD_BYTES = 1 << 14
"""How much of a file is looked at to tell its format."""


class File:
    """What a format reads.

    `path` is None for an upload, a pipe or a string. A reader then opens nothing else, so that
    content from a stranger cannot name another file.
    """

    def __init__(self, name: str, content: Path | bytes) -> None:
        self.name = name
        self.path = content if isinstance(content, Path) else None
        self._content = content

    @classmethod
    def at(cls, path: FilePath) -> "File":
        """Take a file by its path; a pipe is read at once, since it can be read only once."""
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
        """Take all that is left in a stream."""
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
        """Open the content from its beginning."""
        content = self._content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    @cached_property
    def head(self) -> bytes:
        """The first bytes; none for a store, which is a folder."""
        if is_store(self.path):
            return b""
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def begins(self, pattern: bytes) -> bool:
        """Say whether the first bytes match a regular expression."""
        return re.match(pattern, self.head, re.DOTALL) is not None

    def begins_text(self, pattern: bytes) -> bool:
        """Say whether a text opens with a match, in either case, after any blank lines."""
        return self.begins(rb"(?i)(?:\xef\xbb\xbf)?\s*+(?:" + pattern + b")")

    def is_text(self) -> bool:
        """Say whether it begins without the control codes that fill binary files."""
        return re.search(rb"[\x00-\x08\x0e-\x19]", self.head) is None

    def read(self) -> bytes:
        """Return all the bytes."""
        if self.size > MAX_BYTES:
            raise MazeError(f"its {self.size:,} bytes are past the limit of {MAX_BYTES:,}.")
        with self.open() as stream:
            return stream.read()

    def text(self) -> str:
        """Return the content as text, with a line feed for each kind of line end."""
        try:
            text = self.read().decode("utf-8-sig")
        except UnicodeDecodeError as error:
            problem = f"this is not UTF-8 text (see byte {error.start}). Save it again as UTF-8."
            raise MazeError(problem) from None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
