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
    """Do as `click.option`, but refuse a second value where Click would drop the first."""
    if multiple or settings.get("is_flag"):
        return click.option(*names, multiple=multiple, **settings)
    default = settings.pop("default", None)

    def only(context: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.UsageError(f"{names[0]} is given {len(values)} times, but takes one value")
        return values[0] if values else default

    return click.option(*names, multiple=True, callback=only, **settings)


def output(text: str, multiple: bool = False) -> Callable[[Callback], Callback]:
    """Give a command `-o`, which it receives as `out` or, if there may be several, `outputs`."""
    name, text = ("outputs", f"{text} May be repeated.") if multiple else ("out", text)
    return option("--out", "-o", name, type=PATH, metavar="OUT", multiple=multiple, help=text)


def in_bytes(size: str) -> int:
    """Read `--memory`: a kilobyte is 1000 bytes, and a KiB is 1024."""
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
    help="Keep off these cells, given as an end is or as a ROS keep-out map. May be repeated.",
)
FACING = option("--facing", type=click.Choice(DIRECTIONS), help="The first heading, for --turn.")
LIMIT = option("--limit", type=float, metavar="COST", help="Search no further than this cost.")
NEAREST = option("--nearest", is_flag=True, help="If there is no route, get as close as possible.")
SNAP = option(
    "--snap",
    type=float,
    metavar="DISTANCE",
    help="Move a blocked end up to this far, to the floor.",
)

MEMORY = option("--memory", type=in_bytes, metavar="SIZE", help="The most to use, such as 256MB.")
WORKERS = option("--workers", type=int, metavar="N", help="The most threads to use.")
SCHEDULER = option("--scheduler", metavar="ADDRESS", help="Work tile by tile on this Dask cluster.")

PIXELS = option("--pixels", type=int, metavar="N", help="The length of a picture's longer side.")
SPEED = option("--speed", type=float, metavar="TIMES", help="How fast a GIF plays: 0.5 is slower.")
WATCH = option("--watch", is_flag=True, help="Play the search in the terminal.")
DELAY = option(
    "--delay",
    type=click.FloatRange(0, 10),
    metavar="SECONDS",
    help="The time for a step of --watch.",
)


def in_use(*flags: str) -> list[str]:
    """Return those of these options that the running command has, with other than their default."""
    context = click.get_current_context()
    values = {each.opts[0]: context.params[each.name or ""] for each in context.command.params}
    values = {flag: value for flag, value in values.items() if value is not False}  # 0 is a value
    return [flag for flag in flags if values.get(flag) not in (None, (), "auto")]


def refuse_with(mode: str, *flags: str) -> None:
    """Refuse these options if the option `mode` is in use."""
    if in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} does not go with {mode}.")


def refuse_without(mode: str, *flags: str) -> None:
    """Refuse these options unless the option `mode` is in use."""
    if not in_use(mode) and (others := in_use(*flags)):
        raise MazeError(f"{others[0]} goes only with {mode}.")


def refuse_same_name(flag: str, path: Path | None, outputs: Iterable[Path]) -> None:
    """Refuse an option's output that is also among those of `-o`."""
    if path and path.resolve() in map(Path.resolve, outputs):
        raise MazeError(f"{path}: -o would replace what {flag} writes. Give two names.")
