"""`mazeway compare`."""

import json
from pathlib import Path
from typing import Any

from click.exceptions import Exit

from mazeway.cli.app import NO_ROUTE
from mazeway.cli.avoiding import obstacles_in_memory
from mazeway.cli.loading import load
from mazeway.cli.options import forbid_with, forbid_without, outputs_option, repeated
from mazeway.cli.paths import check_outputs, open_input
from mazeway.cli.shared_options import maze_command
from mazeway.cli.terminal import progress
from mazeway.files import Options
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.report import plain, totals
from mazeway.formats.saving import write_as, writer
from mazeway.search.compare import Comparison, compare
from mazeway.typing import AlgorithmName, Heading


@maze_command(
    outputs_option("Draw the explored cells (.png, .jpg), or animate the searches (.gif)."),
    repeated("--algorithm -a names", "NAMES", "Run only these algorithms, such as bfs,dfs."),
)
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
    maze = load(open_input(file), options)
    avoided = obstacles_in_memory(maze, avoid, options.frame)
    check_outputs(maze, *outputs)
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
