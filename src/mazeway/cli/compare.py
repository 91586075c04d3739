"""`mazeway compare`."""

import json
from pathlib import Path
from typing import Any

import click
from click.exceptions import Exit

from mazeway.cli.app import NO_ROUTE
from mazeway.cli.avoiding import cells_to_avoid
from mazeway.cli.help import Command
from mazeway.cli.loading import load
from mazeway.cli.maze_options import maze_options
from mazeway.cli.options import (
    AVOID,
    DELAY,
    FACING,
    FILE,
    JSON,
    LIMIT,
    PIXELS,
    SNAP,
    SPEED,
    WATCH,
    forbid_with,
    forbid_without,
    option,
    output,
)
from mazeway.cli.paths import open_input
from mazeway.cli.terminal import progress
from mazeway.files import Options, check_output
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.report import plain, totals
from mazeway.formats.saving import write_as, writer
from mazeway.search.compare import Comparison, compare
from mazeway.typing import AlgorithmName, Heading


@click.command(cls=Command)
@FILE
@output("Draw the explored cells (.png, .jpg), or animate the searches (.gif).", multiple=True)
@JSON
@maze_options()
@LIMIT
@FACING
@AVOID
@SNAP
@option(
    "--algorithm",
    "-a",
    "names",
    multiple=True,
    metavar="NAMES",
    help="Run only these algorithms, such as bfs,dfs.",
)
@WATCH
@DELAY
@PIXELS
@SPEED
def command(
    *,
    file: str,
    outputs: tuple[Path, ...],
    as_json: bool,
    options: Options,
    limit: float | None,
    facing: Heading | None,
    avoid: tuple[str, ...],
    snap: float | None,
    names: tuple[AlgorithmName, ...],
    watch: bool,
    delay: float | None,
    pixels: int | None,
    speed: float | None,
) -> None:
    """Run every algorithm on a maze, side by side."""
    drawing = DrawingOptions(pixels, speed).checked(writer(path, "comparison") for path in outputs)
    forbid_with("--json", "--watch")
    forbid_without("--watch", "--delay")
    maze, avoided = cells_to_avoid(load(open_input(file), options), avoid, options.frame)
    for path in outputs:
        check_output(path, maze._source.files)
    with progress("Comparing"):
        comparison = compare(
            maze, algorithms=names, limit=limit, facing=facing, avoid=avoided, snap=snap
        )
    for path in outputs:
        with progress(f"Writing {path}"):
            write_as("comparison", path, maze, comparison, drawing=drawing)
    if watch:
        from mazeway.show.watch import play_race

        play_race(comparison, delay)
    print(json.dumps(_report(comparison)) if as_json else comparison)
    if comparison.least_cost == float("inf"):
        raise Exit(NO_ROUTE)


def _report(comparison: Comparison) -> dict[str, Any]:
    maze = comparison.maze
    trials = {
        name: {
            **totals(maze, trial.route),
            "excess": comparison.excess(name),
            "seconds": trial.seconds,
            "memory": trial.memory,
            "reason": trial.reason,
        }
        for name, trial in comparison.items()
    }
    ends = {"start": plain(maze.start), "goal": plain(maze.goal)}
    return {**ends, "algorithms": trials, "skipped": dict(comparison.skipped)}
