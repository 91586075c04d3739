"""Calling a library that decodes files: its warnings are silenced, and its errors explained.

`warnings.catch_warnings` swaps the filters of the whole process, so two threads undo each other's
and the program's. Here one filter stays in place, and matches only in a thread that asked for it.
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
    """Stands for any user or runtime warning inside `quietly`, and for nothing elsewhere."""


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
    """Run a block quietly, and turn any error into a message: the `failure`, then its `cause`."""
    try:
        with quietly():
            yield
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # each decoder has its own, and GDAL's have no public class
        words = one_line(cause(error))
        raise MazeError(f"{failure} ({words.strip('. '):.160}).") from error
