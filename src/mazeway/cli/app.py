"""The table of commands, and the one place where an error becomes a line and an exit status."""

import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence

import typer

from mazeway.cli.terminal import note
from mazeway.errors import MazeError

COMMANDS = (
    "solve",
    "compare",
    "distances",
    "batch",
    "generate",
    "convert",
    "play",
)
"""Each is a module of this package, with a function `command` that Typer can run.

A command ends with `raise typer.Exit(NO_ROUTE)` where there is no route.
"""

NO_ROUTE, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(args: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if args is None:
        _spare_the_collector()
    args = sys.argv[1:] if args is None else list(args)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # so that a redirected maze can be read back
    try:
        return _run(args)
    except typer.Exit as end:
        return end.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except (MazeError, OSError, MemoryError, typer.TyperException) as error:
        note(f"mazeway: {_explain(error)}")
        return BAD_INPUT


def _run(args: Sequence[str]) -> int:
    if len(args) == 2 and args[0] == "solve" and not args[1].startswith("-"):
        # There is nothing to parse, and Typer's parser takes as long to load as NumPy does.
        importlib.import_module("mazeway.cli.solve").command(file=args[1])
        return 0
    return int(_app(args)(args or ["--help"], prog_name="mazeway", standalone_mode=False) or 0)


def _spare_the_collector() -> None:
    """Keep the cycle collector off the modules that are loading, and off them again at exit.

    They are never garbage, and looking them over is a sixth of the time of a small solve.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _app(args: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_mazeway)
    # Only the command that will run is imported, which keeps the start quick.
    for name in args[:1] if args and args[0] in COMMANDS else COMMANDS:
        app.command(name)(importlib.import_module(f"mazeway.cli.{name}").command)
    return app


def _mazeway() -> None:
    """Find the way through any maze or grid.

    Exit status: 0 found, 1 no route, 2 bad input or usage.
    """


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "there is not enough memory for this maze."
    if isinstance(error, typer.TyperException):
        return f"{error.format_message().rstrip('.')}. See --help."
    return str(error)
