"""The entry point. It runs a command, and turns any error into a message and an exit status."""

import atexit
import gc
import importlib
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

import click

from mazeway.cli.help import Group
from mazeway.cli.streams import flush_streams, is_closed_pipe, prepare_streams
from mazeway.cli.terminal import note
from mazeway.cli.wording import worded
from mazeway.errors import MazeError

COMMANDS = ("solve", "compare", "distances", "batch", "generate", "convert", "play")
"""Each is a module of this package, with a Click `command`."""

NO_ROUTE, BAD_INPUT, WRONG_LENGTH, UNEXPECTED, GAVE_UP = 1, 2, 3, 4, 5
INTERRUPTED, CLOSED_PIPE = 130, 141


def main(args: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if args is None:
        _collect_garbage_rarely()
    args = sys.argv[1:] if args is None else list(args)
    try:
        prepare_streams()
        status = _run(args or ["--help"])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except (MazeError, OSError, MemoryError, click.ClickException) as error:
        status = CLOSED_PIPE if is_closed_pipe(error) else BAD_INPUT
        if status == BAD_INPUT:
            _print_error(error, _explain(error, args))
    except (Exception, SystemExit) as error:  # noqa: BLE001 - either would exit with status 1
        status = UNEXPECTED
        _print_error(error, f"unexpected {error!r:.200}. Set MAZEWAY_TRACEBACK=1 to see where.")
    flush_streams()
    return status


def _print_error(error: BaseException, message: str) -> None:
    with suppress(OSError):
        if os.environ.get("MAZEWAY_TRACEBACK"):
            traceback.print_exception(error)
        note(f"mazeway: {message}")


def _run(args: list[str]) -> int:
    """Run a command. Click's own `main` would give a closed pipe the status of "no route"."""
    # This import loads NumPy. It is here so that it runs after `main` has tuned the garbage
    # collector and can catch Ctrl-C.
    from mazeway.files import cleanup_on_signal

    group = _group(args)
    try:
        with cleanup_on_signal(), group.make_context("mazeway", list(args)) as context:
            group.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0


def _collect_garbage_rarely() -> None:
    """Reduce garbage collection, which otherwise takes a sixth of the time of a small solve."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _group(args: Sequence[str]) -> click.Group:
    """Build the command group. Only the command that will run is imported, for a fast start."""
    names = args[:1] if args and args[0] in COMMANDS else COMMANDS
    group = Group(
        commands={name: importlib.import_module(f"mazeway.cli.{name}").command for name in names},
        help="Find the way through any maze or grid. Each command has its own --help.",
        epilog="Exit status: 0 found, 1 no route, 2 bad input or usage, 4 an unexpected error.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(package_name="mazeway", message="mazeway %(version)s")(group)


def _explain(error: Exception, args: Sequence[str]) -> str:
    if isinstance(error, MazeError):
        return worded(error, args)
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for this maze."
    if isinstance(error, click.ClickException):
        message = error.format_message()
        return f"{message}{'' if message.endswith(('.', '?', '?)', '.)')) else '.'} See --help."
    return str(error)
