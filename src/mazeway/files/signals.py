"""Cleaning up when the program is told to stop."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_TERMINATING = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
"""Windows has no SIGHUP, and sends SIGBREAK for Ctrl-Break."""


class Terminated(BaseException):
    """Unwinds the stack after a terminating signal, as KeyboardInterrupt does after Ctrl-C."""


@contextmanager
def cleanup_on_signal() -> Iterator[None]:
    """Let the block's `finally` clauses run before a terminating signal ends the process.

    A signal that the program handles itself, or ignores, is left as it is.
    """
    fatal = [number for number in _TERMINATING if signal.getsignal(number) == signal.SIG_DFL]
    with _postponing(fatal, unwinds=True):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Delay Ctrl-C and the terminating signals until the end of a short block."""
    handled = [
        number for number in (signal.SIGINT, *_TERMINATING) if callable(signal.getsignal(number))
    ]
    with _postponing(handled, unwinds=False):
        yield


@contextmanager
def _postponing(numbers: Iterable[int], unwinds: bool) -> Iterator[None]:
    """Catch these signals inside the block, and raise the first one again after it.

    If it `unwinds`, the first signal also ends the block, by raising `Terminated`.
    """
    caught: list[int] = []

    def catch(number: int, frame: FrameType | None) -> None:
        caught.append(number)
        if unwinds and len(caught) == 1:  # a second signal must not interrupt the cleanup
            raise Terminated

    try:
        with ExitStack() as restore:
            for number in numbers if threading.current_thread() is threading.main_thread() else ():
                restore.callback(signal.signal, number, signal.getsignal(number))
                signal.signal(number, catch)
            yield
    finally:
        if caught:
            signal.raise_signal(caught[0])
