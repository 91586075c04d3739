"""Silence the warnings of a decoding library, and convert its errors to `MazeError`.

`warnings.catch_warnings` swaps the filters of the whole process, so it is not thread-safe. Here one
filter stays installed, and matches only in a thread that is inside `quietly`.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mazeway.errors import MazeError, one_line

_is_quiet = ContextVar("is_quiet", default=False)


class _MatchesWhileQuiet(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _is_quiet.get() and issubclass(category, UserWarning | RuntimeWarning)


class Silenced(Warning, metaclass=_MatchesWhileQuiet):
    """Matches any user or runtime warning inside `quietly`, and nothing outside it."""


@contextmanager
def quietly() -> Iterator[None]:
    """Ignore each `UserWarning` and `RuntimeWarning` that this thread raises inside the block."""
    if not warnings.filters or warnings.filters[0][2] is not Silenced:
        warnings.simplefilter("ignore", Silenced)
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


@contextmanager
def decoding(failure: str, cause: Callable[[Exception], str] = str) -> Iterator[None]:
    """Silence warnings in a block, and raise any error as `MazeError("failure (cause).")`."""
    try:
        with quietly():
            yield
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # each decoder has its own, and GDAL's have no public class
        detail = one_line(cause(error))
        raise MazeError(f"{failure} ({detail.strip('. '):.160}).") from error
