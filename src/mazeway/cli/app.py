"""The table of commands, and the one place where an error becomes a line and an exit status."""

import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

import click

from mazeway.cli.terminal import note
from mazeway.errors import MazeError

COMMANDS = ("solve", "compare", "distances", "batch", "generate", "convert", "play")
"""Each is a module of this package, with a Click `command`."""

NO_ROUTE, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(args: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if args is None:
        _spare_the_collector()
    args = sys.argv[1:] if args is None else list(args)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # so that a redirected maze can be read back
    try:
        return int(_group(args)(args or ["--help"], "mazeway", standalone_mode=False) or 0)
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except (MazeError, OSError, MemoryError, click.ClickException) as error:
        note(f"mazeway: {_explain(error)}")
        return BAD_INPUT


def _spare_the_collector() -> None:
    """Keep the cycle collector off the modules that are loading, and off them again at exit.

    They are never garbage, and looking them over is a sixth of the time of a small solve.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _group(args: Sequence[str]) -> click.Group:
    """Gather the commands. Only the one that will run is imported, which keeps the start quick."""
    names = args[:1] if args and args[0] in COMMANDS else COMMANDS
    group = click.Group(
        commands={name: importlib.import_module(f"mazeway.cli.{name}").command for name in names},
        help="Find the way through any maze or grid.",
        epilog="Exit status: 0 found, 1 no route, 2 bad input or usage.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(package_name="mazeway", message="mazeway %(version)s")(group)


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for this maze."
    if isinstance(error, click.ClickException):
        return f"{error.format_message().rstrip('.')}. See --help."
    return str(error)
