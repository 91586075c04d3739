"""Cleaning up when the program is told to stop."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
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

    def stop(first: bool) -> None:
        if first:  # a second signal must not cut the cleaning short
            raise Terminated

    fatal = [number for number in _TERMINATING if signal.getsignal(number) == signal.SIG_DFL]
    with _postponing(fatal, stop):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and the terminating signals until a short block is over."""
    handled = [
        number for number in (signal.SIGINT, *_TERMINATING) if callable(signal.getsignal(number))
    ]
    with _postponing(handled, lambda first: None):
        yield


@contextmanager
def _postponing(numbers: Iterable[int], meanwhile: Callable[[bool], None]) -> Iterator[None]:
    """Catch these signals inside the block, and send the first of them again after it."""
    caught: list[int] = []

    def catch(number: int, frame: FrameType | None) -> None:
        caught.append(number)
        meanwhile(len(caught) == 1)

    try:
        with ExitStack() as restore:
            for number in numbers if threading.current_thread() is threading.main_thread() else ():
                restore.callback(signal.signal, number, signal.getsignal(number))
                signal.signal(number, catch)
            yield
    finally:
        if caught:
            signal.raise_signal(caught[0])
