"""The options that say how to read a maze. Each is a keyword of `read`."""

import functools
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args

import click

from mazeway.cli.options import Callback, option
from mazeway.cli.paths import PATH
from mazeway.cli.sites import ENDS, GivenEnds
from mazeway.cli.wording import flag
from mazeway.files import Options, parse_options
from mazeway.model import KINDS, SLOPES, Charge, Corners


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


def _flag(text: str) -> dict[str, Any]:
    return {"is_flag": True, "help": text}


def _value(metavar: str | None, text: str, kind: Any = str) -> dict[str, Any]:
    return {"metavar": metavar, "help": text, "type": kind}


def _values(metavar: str, text: str, kind: Any = str) -> dict[str, Any]:
    return {**_value(metavar, f"{text} May be repeated.", kind), "multiple": True}


_SETTINGS = {
    "start": _values("END", "Where to start: row,col from 0, or a mark such as S."),
    "goal": _values("END", "Where to go. Either end may also be a CSV or GeoJSON file of sites."),
    "world": _flag("Ends are x,y on the map."),
    "lonlat": _flag("Ends are longitude,latitude."),
    "wall": _value(
        "WALLS",
        "All the characters or numbers that are walls, or none. "
        "In a picture: dark, light or coloured.",
    ),
    "open": _value("FLOOR", "All the characters or numbers that are not walls."),
    "skip": _value("N", "Skip this many lines of text before the maze.", click.IntRange(0)),
    "page": _value("N", "The page of a PDF to read.", click.IntRange(1)),
    "wall_layers": _values("NAME", "A layer of a Tiled or LDtk level whose tiles are walls."),
    "level": _value("NAME", "The level of an LDtk project to read."),
    "link": _values("MARK", "A portal joins the two cells with this mark."),
    "one_way": _flag("A cell marked <, >, ^ or v can be left only in that direction."),
    "floors": _flag("Empty lines separate floors. An end is then layer,row,col."),
    "costs": _flag("The numbers in the file are the cost of each cell."),
    "prices": _values(
        "CLASS=COST", "The cost of a number or character; inf is a wall.", _parse_price
    ),
    "band": _value("N", "The band of a raster to read.", click.IntRange(1)),
    "slope": _value(
        None,
        "The cost of slopes: walking time in seconds (tobler), or distance over the ground.",
        click.Choice(SLOPES),
    ),
    "heights": _value("FILE", "The heights for --slope, if the maze's own file holds costs.", PATH),
    "height_unit": _value("UNIT", "The unit of the heights, if the file has none: m, ft."),
    "moves": _value(
        "KIND",
        f"One of: {', '.join(map(str, KINDS))}. "
        "8 adds diagonals; any-angle gives true distances; 6, 18 and 26 are for a volume.",
        click.Choice(KINDS),
    ),
    "spacing": _value(
        "LENGTH", "A step's length, or one for each axis, such as 2,1,1.", _parse_lengths
    ),
    "wrap": _flag("Opposite edges are joined."),
    "turn": _value("COST", "The cost of turning by a right angle.", float),
    "diagonal": _value("LENGTH", "A diagonal's length, from 1 to 2 steps.", float),
    "cut_corners": _value(
        None,
        "Whether a diagonal step may pass the corners of walls.",
        click.Choice(get_args(Corners)),
    ),
    "charge": _value(
        None,
        "A step costs the value of the cell entered, or the mean of both cells.",
        click.Choice(get_args(Charge)),
    ),
    "radius": _value("DISTANCE", "The robot's radius: keep this far from every wall.", float),
    "soft": _value("DISTANCE", "Prefer to keep this much further from walls.", float),
    "unknown": _value("WHAT", "How to treat unexplored cells: wall, open or a cost."),
}


def maze_options(*exclude: str) -> Callable[[Callback], Callback]:
    """Give a command the options for reading a maze, which it receives together as `options`."""
    names = [name for name in _SETTINGS if name not in exclude]

    def decorate(command: Callback) -> Callback:
        def gather(**given: Any) -> None:
            options = _as_options({name: given.pop(name) for name in names})
            command(options=options, **given)

        run: Callback = functools.update_wrapper(gather, command)
        for name in names:
            run = option(flag(name), name, **_SETTINGS[name])(run)
        return run

    return decorate


def _as_options(values: dict[str, Any]) -> Options:
    frame = Options(world=values["world"], lonlat=values["lonlat"]).frame
    values = {name: value for name, value in values.items() if value != () and value is not False}
    if "prices" in values:
        values["prices"] = _merge_prices(values["prices"])
    ends = {name: GivenEnds.of(values[name], frame) for name in ENDS if name in values}
    return parse_options(values | ends)
