"""The options that several commands share, and checks on how options are combined."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from mazeway.cli.paths import PATH
from mazeway.errors import MazeError
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.search.queries.ends import DIRECTIONS

Callback = Callable[..., None]


def option(*names: str, multiple: bool = False, **settings: Any) -> Callable[[Callback], Callback]:
    """Like `click.option`, but a repeated option is an error. Click would keep only the last."""
    if multiple or settings.get("is_flag"):
        return click.option(*names, multiple=multiple, **settings)
    default = settings.pop("default", None)

    def single_value(
        context: click.Context, parameter: click.Parameter, values: tuple[Any, ...]
    ) -> Any:
        if len(set(values)) > 1:
            raise click.UsageError(f"{names[0]} is given {len(values)} times, but takes one value")
        return values[0] if values else default

    return click.option(*names, multiple=True, callback=single_value, **settings)


def output(text: str, multiple: bool = False) -> Callable[[Callback], Callback]:
    """Give a command `-o`, which it receives as `out` or, if there may be several, `outputs`."""
    name, text = ("outputs", f"{text} May be repeated.") if multiple else ("out", text)
    return option("--out", "-o", name, type=PATH, metavar="OUT", multiple=multiple, help=text)


def in_bytes(size: str) -> int:
    """Parse a size such as "256MB". A kB is 1000 bytes, and a KiB is 1024."""
    parts = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])(i?))?b?", size.strip().lower())
    if not parts:
        raise click.UsageError(f"--memory is {size!r}, but must be a size such as 256MB or 2GiB.")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " "))


FILE = click.argument("file")
JSON = option("--json", "as_json", is_flag=True, help="Print the answer as one JSON object.")

ALGORITHM = option(
    "--algorithm", "-a", default="auto", metavar="NAME", help=f"One of: {', '.join(ALGORITHMS)}."
)
ANY_ROUTE = option("--any", "any_route", is_flag=True, help="Accept any route, if that is quicker.")
AVOID = option(
    "--avoid",
    multiple=True,
    metavar="END",
    help="Avoid these cells, given like --start or as a ROS keep-out map. May be repeated.",
)
FACING = option("--facing", type=click.Choice(DIRECTIONS), help="The first heading, for --turn.")
LIMIT = option("--limit", type=float, metavar="COST", help="Search no further than this cost.")
NEAREST = option("--nearest", is_flag=True, help="If there is no route, get as close as possible.")
SNAP = option(
    "--snap",
    type=float,
    metavar="DISTANCE",
    help="Move a blocked end to an open cell within this distance.",
)

MEMORY = option("--memory", type=in_bytes, metavar="SIZE", help="The memory limit, such as 256MB.")
WORKERS = option("--workers", type=int, metavar="N", help="The maximum number of threads.")
SCHEDULER = option("--scheduler", metavar="ADDRESS", help="Work tile by tile on this Dask cluster.")

PIXELS = option("--pixels", type=int, metavar="N", help="The length of a picture's longer side.")
SPEED = option("--speed", type=float, metavar="TIMES", help="How fast a GIF plays: 0.5 is slower.")
WATCH = option("--watch", is_flag=True, help="Animate the search in the terminal.")
DELAY = option(
    "--delay",
    type=click.FloatRange(0, 10),
    metavar="SECONDS",
    help="The time for a step of --watch.",
)


def in_use(*flags: str) -> list[str]:
    """Return those of `flags` that the running command was given, with a non-default value."""
    context = click.get_current_context()
    values = {each.opts[0]: context.params[each.name or ""] for each in context.command.params}
    values = {flag: value for flag, value in values.items() if value is not False}  # 0 is a value
    return [flag for flag in flags if values.get(flag) not in (None, (), "auto")]


def forbid_with(mode: str, *flags: str) -> None:
    """Raise if any of these options is given together with the option `mode`."""
    if in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} cannot be used with {mode}.")


def forbid_without(mode: str, *flags: str) -> None:
    """Raise if any of these options is given without the option `mode`."""
    if not in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} can be used only with {mode}.")


def check_distinct_output(flag: str, path: Path | None, outputs: Iterable[Path]) -> None:
    """Raise if the output file of `flag` is also one of the files given with `-o`."""
    if path and path.resolve() in map(Path.resolve, outputs):
        raise MazeError(f"{path}: -o would replace what {flag} writes. Give two names.")
