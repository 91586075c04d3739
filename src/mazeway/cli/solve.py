"""`mazeway solve`."""

import sys
from pathlib import Path

import numpy as np
from click.exceptions import Exit

import mazeway
from mazeway.cli.answer import Answer, can_hold_poses, print_maze
from mazeway.cli.app import GAVE_UP, NO_ROUTE
from mazeway.cli.avoiding import is_map, obstacles_in_memory, obstacles_in_tiles
from mazeway.cli.large import open_in_tiles
from mazeway.cli.loading import load
from mazeway.cli.options import (
    check_distinct_output,
    forbid_with,
    forbid_without,
    in_use,
    option,
    outputs_option,
    repeated,
    switch,
)
from mazeway.cli.paths import PATH, check_outputs, open_input
from mazeway.cli.shared_options import maze_command
from mazeway.cli.sites import ENDS, GivenEnds, NamedSites
from mazeway.cli.terminal import note, progress
from mazeway.errors import MazeError, number
from mazeway.files import Frame, Options, atomic_write, locate
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.saving import suffixes, writer
from mazeway.model import Cells, Maze, MazeSpec, Route, cells_in
from mazeway.search.queries.ends import headings_of
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, Heading


@maze_command(
    outputs_option(f"Write the result: {', '.join(suffixes())}."),
    repeated("--via", "END", "Pass through here, in the order given."),
    switch("--smooth", "Also straighten the route, at any angle."),
    option("--poses", "SPACING", "List x, y and yaw, at most this far apart.", float),
    option("--understood", "FILE.png", "Draw the walls and ends as they were read.", PATH),
)
def command(
    *,
    file: str,
    outputs: tuple[Path, ...],
    as_json: bool,
    options: Options,
    algorithm: AlgorithmName,
    any_route: bool,
    limit: float | None,
    facing: Heading | None,
    via: tuple[str, ...],
    avoid: tuple[str, ...],
    snap: float | None,
    nearest: bool,
    smooth: bool,
    poses: float | None,
    watch: bool,
    delay: float | None,
    pixels: int | None,
    speed: float | None,
    understood: Path | None,
    memory: int | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Find the shortest route through a maze.

    FILE is a typed maze, a grid of numbers, a picture, a map or a raster; - is standard input.
    Most files need no options.

    \b
      mazeway solve maze.txt
      mazeway solve photo.jpg -o solved.png
      mazeway solve grid.csv --start 0,0 --goal 9,9
    """
    drawing = DrawingOptions(pixels, speed).checked([writer(path) for path in outputs])
    check_distinct_output("--understood", understood, outputs)
    forbid_with("--json", "--watch")
    forbid_without("--watch", "--delay")
    source = open_input(file)
    has_map = any(map(is_map, avoid))
    large = open_in_tiles(source, options, memory, scheduler, outputs, avoid_needs_memory=has_map)
    maze = large.spec if large else load(source, options)
    headings_of(maze, facing)
    if isinstance(maze, Maze):
        avoided = obstacles_in_memory(maze, avoid, options.frame)
    else:
        closed = obstacles_in_tiles(maze, avoid, options.frame)
    waypoints = {stop: GivenEnds.of([stop], options.frame) for stop in via}
    ends = _ends_on_map(maze, options)
    check_outputs(maze, *outputs)

    corners = pose_table = None
    if isinstance(maze, Maze):
        if understood:
            _save_understood(understood, maze)
        stops = [_waypoint(maze, stop, waypoints[stop], options.frame) for stop in via]
        trace = watch or any(path.suffix.lower() == ".gif" for path in outputs)
        with progress("Solving"):
            solver = Solver(maze, algorithm, shortest=not any_route, memory=memory, workers=workers)
            route = solver.solve(
                limit=limit, nearest=nearest, via=stops or (), facing=facing,
                avoid=avoided, snap=snap, trace=trace,
            )  # fmt: skip
            corners = mazeway.smooth(maze, route) if smooth else None
    elif large:
        from mazeway.tiled.memory import Resources
        from mazeway.tiled.solving import solve_maze

        with progress("Solving"):
            route = solve_maze(large, Resources(memory, scheduler, workers), limit, closed, snap)
    if route.snapped:
        note("a blocked end was moved to the nearest open cell")
    if poses is not None:
        pose_table = mazeway.poses(maze, route, number("poses", poses, 1e-9), corners=corners)

    answer = Answer(maze, route, corners, pose_table, ends)
    for path in outputs:
        answer.save(path, drawing)
    if as_json:
        answer.print_json()
    else:
        if isinstance(maze, Maze):
            _show(maze, route, watch, delay)
        answer.print_text(with_poses=not any(map(can_hold_poses, outputs)))
    if maze._source.world and route.outcome in ("start-blocked", "goal-blocked"):
        _advise_on_blocked_end(ends)
    if not route.found:
        raise Exit(GAVE_UP if route.outcome == "gave-up" else NO_ROUTE)


def _ends_on_map(maze: MazeSpec, options: Options) -> list[NamedSites]:
    """Return the ends that were given for a map, and print a note on any that lie outside it."""
    ends = [
        NamedSites.of(maze, role, given, options.frame)
        for role in ENDS
        if maze._source.world and (given := getattr(options, role))
    ]
    for end in ends:
        end.note_off_map()
    return ends


def _advise_on_blocked_end(ends: list[NamedSites]) -> None:
    """Print a hint. Common causes are map coordinates read as cells, and a robot near a wall."""
    sys.stdout.flush()
    if not all(end.in_world for end in ends):
        note("Ends are row,col here. For x,y on the map, add --world.")
    elif not in_use("--snap"):
        note("To move a blocked end to an open cell nearby, add --snap DISTANCE.")


def _waypoint(maze: MazeSpec, stop: str, ends: GivenEnds, frame: Frame) -> Cells:
    cells = np.concatenate([cells_in(maze, "via", locate(maze, "via", end, frame)) for end in ends])
    if len(cells) != 1:
        problem = f"is {stop!r}, which marks {len(cells)} cells. Give one cell."
        raise MazeError(problem, subject="via")
    return cells.ravel()


def _show(maze: Maze, route: Route, watch: bool, delay: float | None) -> None:
    if not watch:
        return print_maze(maze, route)
    from mazeway.show.watch import play_search

    play_search(maze, route, delay)


def _save_understood(path: Path, maze: Maze) -> None:
    from mazeway.formats.picture import save_image
    from mazeway.show.understood import understood

    if path.suffix.lower() != ".png":
        raise MazeError("--understood writes a .png.", file=str(path))
    check_outputs(maze, path)
    with progress(f"Writing {path}"), atomic_write(path) as scratch:
        save_image(scratch, understood(maze))
