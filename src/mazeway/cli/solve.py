"""`mazeway solve`."""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import mazeway
from mazeway.cells import Cells, as_cells
from mazeway.cli.answer import print_answer, print_maze
from mazeway.cli.app import NO_ROUTE
from mazeway.cli.large import Scheduler, in_tiles, solve_in_tiles
from mazeway.cli.options import MazeFile, load, open_input, with_maze_options
from mazeway.cli.searching import PANEL, Algorithm, AnyRoute, Limit, Memory, Workers, in_bytes
from mazeway.cli.terminal import progress
from mazeway.errors import MazeError
from mazeway.formats.options import Options, locate
from mazeway.formats.output import check_output, whole_file
from mazeway.formats.report import report
from mazeway.formats.saving import save, suffixes, writer
from mazeway.maze import Maze
from mazeway.route import Route

Via = Annotated[
    list[str] | None,
    typer.Option(
        metavar="END", help="Pass here; repeat for more, in order.", rich_help_panel=PANEL
    ),
]
Nearest = Annotated[
    bool,
    typer.Option(
        "--nearest", help="With no route, get as close as one can.", rich_help_panel=PANEL
    ),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--out",
        "-o",
        metavar="OUT",
        help=f"Write the result; may be repeated: {', '.join(suffixes())}.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
Smooth = Annotated[bool, typer.Option("--smooth", help="Also straighten the route, at any angle.")]
Watch = Annotated[bool, typer.Option("--watch", help="Play the search in the terminal.")]
Delay = Annotated[float | None, typer.Option(metavar="SECONDS", help="For each step of --watch.")]
Understood = Annotated[
    Path | None, typer.Option(metavar="FILE.png", help="Draw the walls and ends as they were read.")
]


@with_maze_options
def command(
    file: MazeFile,
    options: Options,
    out: Outputs = None,
    as_json: Json = False,
    smooth: Smooth = False,
    watch: Watch = False,
    delay: Delay = None,
    understood: Understood = None,
    algorithm: Algorithm = "auto",
    any_route: AnyRoute = False,
    via: Via = None,
    limit: Limit = None,
    nearest: Nearest = False,
    memory: Memory = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the shortest route through a maze."""
    outputs, most_bytes = out or [], in_bytes(memory)
    for path in outputs:
        writer(path)
    if watch and as_json:
        raise MazeError("--json prints one object alone, so it cannot go with --watch.")
    if delay is not None and not watch:
        raise MazeError("--delay sets the pace of --watch: add that.")
    trace = watch or any(path.suffix.lower() == ".gif" for path in outputs)
    source = open_input(file)
    whole_only = {"--algorithm": algorithm != "auto", "--via": via, "--nearest": nearest}
    whole_only |= {"--smooth": smooth, "--watch": watch, "--understood": bool(understood)}
    if large := in_tiles(source, options, most_bytes, scheduler, outputs, whole_only):
        route = solve_in_tiles(large, outputs, as_json, limit, most_bytes, workers, scheduler)
        raise typer.Exit(0 if route.found else NO_ROUTE)
    maze = load(source, options)
    for path in outputs:
        check_output(path, maze.source.files)
    if understood:
        _save_understood(understood, maze)
    waypoints = [_waypoint(maze, stop, options.world) for stop in via or ()]
    with progress("Solving"):
        solver = mazeway.Solver(
            maze, algorithm, shortest=not any_route, memory=most_bytes, workers=workers
        )
        route = solver.solve(limit=limit, nearest=nearest, via=waypoints or (), trace=trace)
        corners = mazeway.smooth(maze, route) if smooth else None
    for path in outputs:
        with progress(f"Writing {path}"):
            save(path, maze, route, corners=corners)
    if as_json:
        print(json.dumps(report(maze, route, corners)))
    else:
        if watch:
            _play(maze, route, delay)
        else:
            print_maze(maze, route)
        print_answer(maze, route, corners)
    if not route.found:
        raise typer.Exit(NO_ROUTE)


def _waypoint(maze: Maze, stop: str, world: bool) -> Cells:
    cells = as_cells("via", locate(maze, "via", stop, world), maze.shape)
    if len(cells) != 1:
        raise MazeError(f"via is {stop!r}, which marks {len(cells)} cells. Give one, as row,col.")
    return np.reshape(cells, 2)


def _play(maze: Maze, route: Route, delay: float | None) -> None:
    from mazeway.show.watch import watch

    watch(maze, route, delay)


def _save_understood(path: Path, maze: Maze) -> None:
    from mazeway.show.understood import understood

    if path.suffix.lower() != ".png":
        raise MazeError(f"{path}: --understood writes a .png.")
    with progress(f"Writing {path}"), whole_file(path, maze.source.files) as scratch:
        understood(maze).save(scratch)
