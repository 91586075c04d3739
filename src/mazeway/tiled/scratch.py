"""Arrays that are too large for memory, in temporary files that are deleted when unmapped."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError

BLOCK = 1 << 20


def concatenate(blocks: Iterable[NDArray[Any]], count: int, dtype: Any, limit: int) -> NDArray[Any]:
    """Join blocks into an array of `count` items: in memory up to `limit` bytes, else on disk."""
    if count * np.dtype(dtype).itemsize <= limit:
        array, done = np.empty(count, dtype), 0
        for block in blocks:
            array[done : done + len(block)] = block
            done += len(block)
        return array
    # Write the file before mapping it: that reports a full disk, and keeps no pages in RAM.
    with explaining_disk(), tempfile.TemporaryFile() as file:
        for block in blocks:
            file.write(block.data)
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+", shape=count))


def zeros(count: int, dtype: Any, limit: int) -> NDArray[Any]:
    """Return an array of zeros: in memory up to `limit` bytes, else on disk."""
    if count * np.dtype(dtype).itemsize <= max(limit, BLOCK):
        return np.zeros(count, dtype)
    blocks = (np.zeros(min(BLOCK // 16, count - at), dtype) for at in range(0, count, BLOCK // 16))
    return concatenate(blocks, count, dtype, limit)


@contextmanager
def explaining_disk() -> Iterator[None]:
    """Turn an `OSError` into a `MazeError` that says where the scratch files are."""
    try:
        yield
    except OSError as error:
        raise MazeError(
            f"a scratch file in {tempfile.tempdir or 'the temporary folder'} cannot be written: "
            f"{error.strerror}. Make room there, set TMPDIR, or allow more memory."
        ) from error
