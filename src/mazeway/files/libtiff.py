"""Capture the errors of Pillow's libtiff, which would otherwise be printed on the terminal.

Pillow does not always raise after one: a damaged fax would decode to wrong pixels. The handler is
a setting of the whole process, so errors outside `checked_libtiff` go on to the previous one.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from PIL import _imaging

_Handler = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p)
_failures: ContextVar[list[bytes] | None] = ContextVar("failures", default=None)


def _on_error(function: bytes | None, *message: Any) -> None:
    if (failures := _failures.get()) is not None:
        failures.append(function or b"")
    elif _previous:
        _previous(function, *message)


_handler, _previous = _Handler(_on_error), None
with suppress(AttributeError, OSError):  # a Pillow that links libtiff statically hides this
    _set_handler = ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler
    _set_handler.restype = _Handler
    _previous = _set_handler(_handler)


@contextmanager
def checked_libtiff() -> Iterator[None]:
    """Keep libtiff quiet in this thread, and raise afterward if one of its decoders failed."""
    failures: list[bytes] = []
    token = _failures.set(failures)
    try:
        yield
    finally:
        _failures.reset(token)
    if any(b"Decode" in function for function in failures):  # others are about unused tags
        raise OSError("some of its rows cannot be decoded")
