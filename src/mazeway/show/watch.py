"""Play a search, or a race of several, live in the terminal."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.segment import SegmentLines
from rich.table import Table
from rich.text import Text

from mazeway.errors import number
from mazeway.model import Maze, Route
from mazeway.search.compare import Comparison
from mazeway.show.placement import Placement
from mazeway.show.race import Lane, lanes_of
from mazeway.show.replay import CellState
from mazeway.show.screen import GLYPHS, HEAD, JUMP, ON_ROUTE, Screen

STEP_SECONDS = 0.1
MAX_SECONDS = 12
"""Unless a delay is given, a longer search is sped up to take this long."""

FRAME_SECONDS = 1 / 30
SPARE_LINES = 2
"""One line for the caption and one for the cursor, so that the last frame does not scroll."""

PANEL_GAP, CAPTION_LINES, CAPTION_WIDTH = 3, 2, 22
"""The columns between the panels of a race, and the size of the caption above each."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with status 1, which means "no route"


class Playback(NamedTuple):
    """The number of the last step, and a function `frame(step, solved)` that draws any step."""

    steps: int
    frame: Callable[[int, bool], RenderableType]


def play_search(
    maze: Maze, route: Route, delay: float | None = None, console: Console | None = None
) -> None:
    """Play a route's trace at `delay` seconds a step, and leave the last frame on the screen.

    Where the output is not a terminal, only the last frame is printed.
    """

    def make_playback(console: Console) -> Playback:
        screen = _screen(console, maze, route, console.width, console.height - SPARE_LINES)
        return Playback(screen.replay.steps, partial(_frame, screen, route))

    _play(make_playback, delay, console or _Console())


def play_race(
    comparison: Comparison, delay: float | None = None, console: Console | None = None
) -> None:
    """Like `play_search`, with a panel for each algorithm of the race."""
    maze, lanes = comparison.maze, lanes_of(comparison)

    def make_playback(console: Console) -> Playback:
        columns, width, lines = _panels(console, maze, len(lanes))
        screens = [_screen(console, maze, lane.route, width, lines) for lane in lanes]

        def frame(step: int, solved: bool) -> Table:
            table = Table.grid(padding=(0, PANEL_GAP, 0, 0))
            for _ in range(columns):
                table.add_column(width=width, no_wrap=True, overflow="crop")
            panels = [_panel(*each, step) for each in zip(screens, lanes, strict=True)]
            for first in range(0, len(panels), columns):
                table.add_row(*panels[first : first + columns])
            return table

        return Playback(max(lane.steps for lane in lanes), frame)

    _play(make_playback, delay, console or _Console())


def _play(
    make_playback: Callable[[Console], Playback], delay: float | None, console: Console
) -> None:
    """Play in real time: a slow terminal skips steps, and so still ends on time."""
    delay = None if delay is None else number("the delay in seconds", delay, 0, 10)
    playback, size = make_playback(console), console.size
    if console.is_interactive and playback.steps and delay != 0:
        delay = delay or min(STEP_SECONDS, MAX_SECONDS / playback.steps)
        with Live(console=console, screen=True, auto_refresh=False) as live:
            began, shown = time.monotonic(), -1
            while (step := int((time.monotonic() - began) / delay)) <= playback.steps:
                if console.size != size:
                    playback, size, shown = make_playback(console), console.size, -1
                if step != shown:
                    live.update(playback.frame(step, False), refresh=True)
                    shown = step
                wait = began + (step + 1) * delay - time.monotonic()
                time.sleep(min(max(wait, FRAME_SECONDS / 2), STEP_SECONDS))
    console.print(playback.frame(playback.steps, True))


def _screen(console: Console, maze: Maze, route: Route, width: int, lines: int) -> Screen:
    bounds = max(1, lines), max(1, width)
    rows, cols = Placement(maze._lattice, (math.inf, bounds[1])).shape
    if not console.is_terminal and cols <= width:
        bounds = max(bounds[0], min(rows, console.width)), bounds[1]  # piped output can scroll
    return Screen(maze, route, bounds, bool(console.color_system) and not console.no_color)


def _panels(console: Console, maze: Maze, count: int) -> tuple[int, int, int]:
    """Return the panels per row, and each panel's width and height, that show the maze largest."""
    rows, cols = Placement(maze._lattice, (console.height, console.width)).shape

    def bounds(across: int) -> tuple[int, int]:
        width = (console.width + PANEL_GAP) // across - PANEL_GAP
        lines = (console.height - 1) // math.ceil(count / across) - CAPTION_LINES
        return max(1, min(width, max(2 * cols, CAPTION_WIDTH))), max(1, lines)

    def score(across: int) -> tuple[float, ...]:
        width, lines = bounds(across)
        scale = min(1, width / cols, 2 * lines / rows)
        return width >= CAPTION_WIDTH, scale, rows <= lines, 2 * cols <= width, across

    across = max(range(1, count + 1), key=score)
    return across, *bounds(across)


def _panel(screen: Screen, lane: Lane, step: int) -> Group:
    lines = screen.lines(min(step, lane.steps), solved=step >= lane.steps)
    title = Text.assemble((lane.name, "bold"), f"  {lane.place}" if step >= lane.steps else "")
    count = Text(f"{min(step, lane.steps):,} search steps", "dim")
    return Group(title, count, SegmentLines(lines, new_lines=True))


def _frame(screen: Screen, route: Route, step: int, solved: bool) -> Group:
    caption = Text(no_wrap=True, overflow="crop")
    caption.append(route.algorithm, "bold")
    caption.append(f"  {screen.replay.explored[step]:,} explored")
    if not (screen.uses_half_blocks and screen.coloured):
        legend = {
            ON_ROUTE if solved else HEAD: "route" if solved else "current",
            CellState.FRONTIER: "stack" if screen.replay.depth_first else "frontier",
            CellState.VISITED: "visited",
        } | ({JUMP: "jump"} if solved and screen.has_jumps else {})
        for mark, meaning in legend.items():
            caption.append("   ").append(*GLYPHS[mark]).append(f" {meaning}", "dim")
    return Group(SegmentLines(screen.lines(step, solved), new_lines=True), caption)
