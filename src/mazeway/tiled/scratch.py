"""Arrays too large to hold, in scratch files that the system removes once they are unmapped."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError

BLOCK = 1 << 20


def concatenate(blocks: Iterable[NDArray[Any]], count: int, dtype: Any, limit: int) -> NDArray[Any]:
    """Join blocks into an array of `count` items: in memory if it fits `limit` bytes."""
    if count * np.dtype(dtype).itemsize <= limit:
        array, done = np.empty(count, dtype), 0
        for block in blocks:
            array[done : done + len(block)] = block
            done += len(block)
        return array
    # Writing, unlike mapping an empty file, reports a full disk and leaves no page resident.
    with explaining_disk(), tempfile.TemporaryFile() as file:
        for block in blocks:
            file.write(block.data)
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+", shape=count))


def zeros(count: int, dtype: Any, limit: int) -> NDArray[Any]:
    """Return zeros: in memory if they fit `limit` bytes."""
    if count * np.dtype(dtype).itemsize <= max(limit, BLOCK):
        return np.zeros(count, dtype)
    blocks = (np.zeros(min(BLOCK // 16, count - at), dtype) for at in range(0, count, BLOCK // 16))
    return concatenate(blocks, count, dtype, limit)


@contextmanager
def explaining_disk() -> Iterator[None]:
    """Say where the scratch files are, if one cannot be written."""
    try:
        yield
    except OSError as error:
        raise MazeError(
            f"a scratch file in {tempfile.tempdir or 'the temporary folder'} cannot be written: "
            f"{error.strerror}. Make room there, set TMPDIR, or allow more memory."
        ) from error
