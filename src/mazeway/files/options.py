"""The options for reading a file."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazeway.errors import MazeError, number, one_of, whole_number
from mazeway.files.ends import End, Frame, locate
from mazeway.model import GRID, MAX_COST, RULES, H, Maze
from mazeway.model.spec import links_in
from mazeway.typing import Allow, Charge, Corners, Moves, ReadOptions, Slope, StepCost

NUMBERS = ("wall", "costs", "prices")
"""The options that apply to any grid of numbers."""

MARKS = ("open", "link", "one_way")
"""The options that give a meaning to symbols in a typed maze."""

TEXT_OPTIONS = (*NUMBERS, *MARKS, "skip", "floors")

READER_OPTIONS = (*TEXT_OPTIONS, "band", "page", "wall_layers", "level", "unknown")
"""The options that a format's reader takes, if its row in the table lists them."""

FUNCTIONS = ("allow", "step_cost")

_SWITCHES = {
    "costs": "the file's numbers are costs",
    "world": "the ends are positions x,y",
    "lonlat": "the ends are longitudes and latitudes",
    "one_way": "arrows are one-way cells",
    "floors": "empty lines separate floors",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read` and `parse`. None means the format's default.

    A format's reader takes `READER_OPTIONS`, and need not look for the ends if `start` and
    `goal` are given. `apply_options` applies the rest to the maze that the reader returns.
    """

    moves: Moves | None = None
    diagonal: float | None = None
    cut_corners: Corners | None = None
    charge: Charge | None = None
    spacing: ArrayLike | None = None
    wrap: ArrayLike | None = None
    links: Iterable[Any] | None = None
    allow: Allow | None = None
    step_cost: StepCost | None = None
    turn: float | None = None
    wall: str | None = None
    open: str | None = None
    costs: bool = False
    prices: Mapping[str, float] | None = None
    band: int | None = None
    heights: Any = None
    height_unit: str | None = None
    slope: Slope | None = None
    skip: int | None = None
    page: int | None = None
    wall_layers: Sequence[str] | None = None
    level: str | None = None
    link: str | Sequence[str] | None = None
    one_way: bool = False
    floors: bool = False
    unknown: str | float | None = None
    radius: float | None = None
    soft: float | None = None
    start: End | None = None
    goal: End | None = None
    world: bool = False
    lonlat: bool = False

    @property
    def frame(self) -> Frame:
        """The coordinates in which the ends are given."""
        return "lonlat" if self.lonlat else "world" if self.world else None

    @property
    def reads_heights(self) -> bool:
        """Whether the file's own numbers are the heights."""
        return self.slope is not None and self.heights is None


def parse_options(given: Mapping[str, Any]) -> Options:
    """Check the keywords of `read`."""
    for name in given:
        one_of("an option", name, ReadOptions.__annotations__)
    checked = dict(given)
    for name in "moves", "links", "start", "goal":
        if isinstance(given.get(name), Iterator):  # it is read more than once
            checked[name] = list(given[name])
    for name in "wall", "open":
        if given.get(name) is not None:
            checked[name] = _as_text(name, given[name])
    for name, least in ("skip", 0), ("page", 1), ("band", 1):
        if given.get(name) is not None:
            checked[name] = whole_number(name, given[name], least)
    if (layers := given.get("wall_layers")) is not None:
        is_list = isinstance(layers, Iterable) and not isinstance(layers, str)
        checked["wall_layers"] = tuple(map(str, layers if is_list else [layers]))
        if not checked["wall_layers"]:
            raise MazeError("is empty, but must name a layer.", subject="wall_layers")
    if given.get("level") is not None:
        checked["level"] = str(given["level"])
    for name, meaning in _SWITCHES.items():
        if not isinstance(given.get(name), bool | np.bool_ | None):
            raise MazeError(f"says whether {meaning}: give True or False.", subject=name)
        checked[name] = bool(given.get(name))
    if given.get("prices") is not None:
        checked["prices"] = _as_prices(given["prices"])
    options = Options(**checked)
    if options.height_unit is not None and options.slope is None:
        raise MazeError("is the unit of the heights.", "Give {slope} too.", subject="height_unit")
    meanings = {"costs": options.costs, "prices": options.prices, "slope": options.reads_heights}
    first, *others = [name for name, is_given in meanings.items() if is_given] or [""]
    if others:
        problem = f"gives the file's numbers another meaning than {others[-1]} does."
        advice = "Give {heights} too." if "slope" in others else "Leave one out."
        raise MazeError(problem, advice, subject=first)
    return options


def _as_prices(prices: Any) -> dict[str, float]:
    """Check `prices`, and turn its keys into strings. A price of NaN is a wall, as a cost is."""
    if not hasattr(prices, "items") or not len(prices):
        problem = f"is {prices!r:.60}, but must give a cost for each class, such as {{1: 5}}."
        raise MazeError(problem, subject="prices")
    checked: dict[str, float] = {}
    for key, cost in prices.items():
        symbol = _as_text("prices", key)
        blocks = isinstance(cost, Real) and not cost < np.inf
        price = np.inf if blocks else number(f"the price of {symbol!r}", cost, 0, MAX_COST)
        checked |= dict.fromkeys(symbol.split("\n"), price)
    return checked


def _as_text(name: str, wall: Any) -> str:
    """Join symbols into one string. They are separated by line feeds, which no cell can hold."""
    if isinstance(wall, np.ndarray) and wall.ndim == 0:
        wall = wall[()]
    is_list = isinstance(wall, Iterable) and not isinstance(wall, str | bytes | Mapping)
    parts = []
    for item in wall if is_list else [wall]:
        if isinstance(item, bool | np.bool_):
            parts.append(str(int(item)))
        elif isinstance(item, Real):
            parts.append(str(item).removesuffix(".0"))
        elif isinstance(item, str | bytes) and item:
            parts.append(os.fsdecode(item))
        else:
            allowed = "characters or numbers, a list of them, or 'none'"
            raise MazeError(f"is {wall!r:.60}, but must be {allowed}.", subject=name)
    return "\n".join(parts) or "none"


def check_taken(options: Options, takes: Collection[str], kind: str) -> None:
    """Raise a `MazeError` if an option was given that this kind of input does not take."""
    for name in READER_OPTIONS:
        if getattr(options, name) is not getattr(Options, name) and name not in takes:
            raise MazeError(f"does not apply to {kind}.", subject=name)


def apply_options(maze: H, options: Options) -> H:
    """Give a maze the rules and the ends that the user asked for."""
    if options.frame and maze._source.world is None:
        problem = "needs a robot map or a raster: this maze has only row,col."
        raise MazeError(problem, subject=options.frame)
    terrain = ("heights", "height_unit", "slope") if isinstance(maze, Maze) else ()
    given = {name: getattr(options, name) for name in (*RULES, *GRID, *FUNCTIONS, *terrain)}
    rules = {name: value for name, value in given.items() if value is not None}
    if "links" in rules:
        rules["links"] = maze.links + links_in(maze, rules["links"])
    for name in FUNCTIONS:
        if name in rules and isinstance(maze, Maze) and name in maze._step_rules:
            problem = "would undo the rule that this file sets. To do that, use maze.replace."
            raise MazeError(problem, subject=name)
    maze = maze.replace(**rules) if rules else maze
    ends = {name: end for name in ("start", "goal") if (end := getattr(options, name)) is not None}
    cells: dict[str, Any] = {name: locate(maze, name, ends[name], options.frame) for name in ends}
    return maze.replace(**cells)
