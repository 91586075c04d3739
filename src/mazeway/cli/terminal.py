"""The size of the terminal, and notes and progress bars on standard error."""

import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

PROGRESS_DELAY = 1.0
"""Seconds of work before progress is shown."""

MAX_SCREENS = 3
"""A maze is drawn if it is no wider than the terminal, and this many screens tall at most."""


def fits(lines: int, columns: int) -> bool:
    """Return True if a drawing of this size is small enough to print."""
    screen = shutil.get_terminal_size()
    return columns <= screen.columns and lines <= MAX_SCREENS * screen.lines


def printable(text: str) -> str:
    """Escape the characters that are not printable, such as terminal control codes."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def note(line: str) -> None:
    """Print one line on standard error."""
    print(printable(line), file=sys.stderr, flush=True)


@contextmanager
def progress(
    label: str, total: int | None = None, hidden: bool = False
) -> Iterator[Callable[[float], None]]:
    """Show a progress bar on a terminal, once the block has run for a second.

    Yields a function to call with how much of `total` is done. The block must not print.
    """
    done = 0.0

    def report(count: float) -> None:
        nonlocal done
        done = count

    def show() -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.markup import escape
        from rich.progress import Progress

        console = Console(stderr=True)
        bar = Progress(console=console)
        task = bar.add_task(escape(printable(label)), total=total)

        def render() -> Progress:
            bar.update(task, completed=done)
            return bar

        live = Live(console=console, get_renderable=render, transient=True, redirect_stdout=False)
        shown.enter_context(live)

    if hidden or not sys.stderr.isatty():
        yield report
        return
    with ExitStack() as shown:
        timer = threading.Timer(PROGRESS_DELAY, show)
        try:
            with suppress(RuntimeError):  # no thread can be started
                timer.start()
            yield report
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
