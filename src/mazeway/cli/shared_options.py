"""The options that several commands share. A command takes one by having a parameter for it."""

import functools
import inspect
import math
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, get_args

import click

from mazeway.cli.help import Command
from mazeway.cli.options import in_bytes, option, repeated, switch
from mazeway.cli.paths import PATH
from mazeway.cli.sites import ENDS, GivenEnds
from mazeway.files import Options, parse_options
from mazeway.model import KINDS, SLOPES, Charge, Corners
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.search.queries.ends import DIRECTIONS


def _parse_lengths(text: str) -> float | tuple[float, ...]:
    try:
        lengths = tuple(map(float, text.split(",")))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number, or one for each axis") from None
    return lengths[0] if len(lengths) == 1 else lengths


def _parse_price(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(cost)
    raise click.BadParameter(f"{text!r} is not a class and its cost, such as 1=5")


def _merge_prices(pairs: tuple[tuple[str, float], ...]) -> dict[str, float]:
    prices = dict(pairs)
    for name, cost in pairs:
        if cost != prices[name] and not math.isnan(cost):
            raise click.UsageError(f"--price gives {name!r} two costs")
    return prices


def _by_name(*parameters: click.Parameter) -> dict[str, click.Parameter]:
    return {parameter.name or "": parameter for parameter in parameters}


MAZE_OPTIONS = _by_name(
    repeated("--start", "END", "Where to start: row,col from 0, or a mark such as S."),
    repeated(
        "--goal", "END", "Where to go. Either end may also be a CSV or GeoJSON file of sites."
    ),
    switch("--world", "Ends are x,y on the map."),
    switch("--lonlat", "Ends are longitude,latitude."),
    option(
        "--wall",
        "WALLS",
        "All the characters or numbers that are walls, or none. "
        "In a picture: dark, light or coloured.",
    ),
    option("--open", "FLOOR", "All the characters or numbers that are not walls."),
    option("--skip", "N", "Skip this many lines of text before the maze.", click.IntRange(0)),
    option("--page", "N", "The page of a PDF to read.", click.IntRange(1)),
    repeated(
        "--wall-layer wall_layers",
        "NAME",
        "A layer of a Tiled or LDtk level whose tiles are walls.",
    ),
    option("--level", "NAME", "The level of an LDtk project to read."),
    repeated("--link", "MARK", "A portal joins the two cells with this mark."),
    switch("--one-way", "A cell marked <, >, ^ or v can be left only in that direction."),
    switch("--floors", "Empty lines separate floors. An end is then layer,row,col."),
    switch("--costs", "The numbers in the file are the cost of each cell."),
    repeated(
        "--price prices",
        "CLASS=COST",
        "The cost of a number or character; inf is a wall.",
        _parse_price,
    ),
    option("--band", "N", "The band of a raster to read.", click.IntRange(1)),
    option(
        "--slope",
        None,
        "The cost of slopes: walking time in seconds (tobler), or distance over the ground.",
        click.Choice(SLOPES),
    ),
    option(
        "--heights", "FILE", "The heights for --slope, if the maze's own file holds costs.", PATH
    ),
    option("--height-unit", "UNIT", "The unit of the heights, if the file has none: m, ft."),
    option(
        "--moves",
        "KIND",
        f"One of: {', '.join(map(str, KINDS))}. "
        "8 adds diagonals; any-angle gives true distances; 6, 18 and 26 are for a volume.",
        click.Choice(KINDS),
    ),
    option(
        "--spacing",
        "LENGTH",
        "A step's length, or one for each axis, such as 2,1,1.",
        _parse_lengths,
    ),
    switch("--wrap", "Opposite edges are joined."),
    option("--turn", "COST", "The cost of turning by a right angle.", float),
    option("--diagonal", "LENGTH", "A diagonal's length, from 1 to 2 steps.", float),
    option(
        "--cut-corners",
        None,
        "Whether a diagonal step may pass the corners of walls.",
        click.Choice(get_args(Corners)),
    ),
    option(
        "--charge",
        None,
        "A step costs the value of the cell entered, or the mean of both cells.",
        click.Choice(get_args(Charge)),
    ),
    option("--radius", "DISTANCE", "The robot's radius: keep this far from every wall.", float),
    option("--soft", "DISTANCE", "Prefer to keep this much further from walls.", float),
    option("--unknown", "WHAT", "How to treat unexplored cells: wall, open or a cost."),
)
"""The keywords of `read`. A command receives them together, as `options`."""

SHARED = _by_name(
    click.Argument(["file"]),
    switch("--json as_json", "Print the answer as one JSON object."),
    option("--algorithm -a", "NAME", f"One of: {', '.join(ALGORITHMS)}.", default="auto"),
    switch("--any any_route", "Accept any route, if that is quicker."),
    repeated("--avoid", "END", "Avoid these cells, given like --start or as a ROS keep-out map."),
    option("--facing", None, "The first heading, for --turn.", click.Choice(DIRECTIONS)),
    option("--limit", "COST", "Search no further than this cost.", float),
    switch("--nearest", "If there is no route, get as close as possible."),
    option("--snap", "DISTANCE", "Move a blocked end to an open cell within this distance.", float),
    option("--memory", "SIZE", "The memory limit, such as 256MB.", in_bytes),
    option("--workers", "N", "The maximum number of threads.", int),
    option("--scheduler", "ADDRESS", "Work tile by tile on this Dask cluster."),
    option("--pixels", "N", "The length of a picture's longer side.", int),
    option("--speed", "TIMES", "How fast a GIF plays: 0.5 is slower.", float),
    switch("--watch", "Animate the search in the terminal."),
    option("--delay", "SECONDS", "The time for a step of --watch.", click.FloatRange(0, 10)),
)


def maze_command(
    *own: click.Parameter, without: Collection[str] = (), epilog: str | None = None
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function into a command that reads a maze.

    The command takes its `own` parameters, those in `SHARED` that the function names, and all of
    `MAZE_OPTIONS` but those that it is `without`.
    """
    reading = {name: each for name, each in MAZE_OPTIONS.items() if name not in without}

    def decorate(function: Callable[..., None]) -> click.Command:
        @functools.wraps(function)
        def run(**given: Any) -> None:
            options = _as_options({name: given.pop(name) for name in reading})
            function(options=options, **given)

        names = inspect.signature(function).parameters
        shared = {name: SHARED[name] for name in names if name in SHARED}
        parameters = shared | _by_name(*own) | reading
        return click.command(cls=Command, params=[*parameters.values()], epilog=epilog)(run)

    return decorate


def _as_options(values: dict[str, Any]) -> Options:
    frame = Options(world=values["world"], lonlat=values["lonlat"]).frame
    values = {name: value for name, value in values.items() if value != () and value is not False}
    if "prices" in values:
        values["prices"] = _merge_prices(values["prices"])
    ends = {name: GivenEnds.of(values[name], frame) for name in ENDS if name in values}
    return parse_options(values | ends)
