"""`mazeway distances`."""

import math
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from click.exceptions import Exit
from numpy.typing import ArrayLike

from mazeway.cli.app import NO_ROUTE
from mazeway.cli.avoiding import is_map, obstacles_in_memory, obstacles_in_tiles
from mazeway.cli.large import open_in_tiles
from mazeway.cli.loading import load
from mazeway.cli.options import check_distinct_output, option, outputs_option, switch
from mazeway.cli.paths import PATH, check_outputs, open_input
from mazeway.cli.shared_options import maze_command
from mazeway.cli.sites import NamedSites
from mazeway.cli.terminal import fits, note, progress
from mazeway.errors import ANY_CELL, MazeError
from mazeway.files import Options
from mazeway.formats.drawing_options import DrawingOptions
from mazeway.formats.fields import Kind
from mazeway.formats.saving import suffixes, write_as, writer
from mazeway.formats.table import PICTURES
from mazeway.model import Maze
from mazeway.model.geo.isochrones import check_levels
from mazeway.model.route import blocked_reason
from mazeway.search.fields.field import Field
from mazeway.search.queries.ends import headings_of, why_blocked
from mazeway.search.solver import Solver
from mazeway.show.labels import draw_labels, has_prices
from mazeway.typing import Heading

if TYPE_CHECKING:
    from mazeway.tiled.fields import FieldQuery
    from mazeway.tiled.memory import Resources
    from mazeway.tiled.sources import LargeMaze

MAX_LAYERS_ACROSS = 8
"""The most layers that can be printed side by side, with their captions."""


FIELD_SUFFIXES = ", ".join(suffixes("field"))


@maze_command(
    outputs_option(f"Write the distances: {FIELD_SUFFIXES}; or .geojson for --levels."),
    option("--sources sources_out", "OUT", "Write which start is nearest to each cell.", PATH),
    option("--levels", "COSTS", "Write the areas within these costs, such as 600,1200."),
    switch("--toward", "Measure to the goal, not from the start."),
)
def command(
    *,
    file: str,
    outputs: tuple[Path, ...],
    sources_out: Path | None,
    levels: str | None,
    options: Options,
    toward: bool,
    limit: float | None,
    facing: Heading | None,
    avoid: tuple[str, ...],
    snap: float | None,
    pixels: int | None,
    memory: int | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Find how far every cell is from the start, or to the goal."""
    areas = [path for path in outputs if path.suffix.lower() in suffixes("areas")]
    if bool(areas) != (levels is not None):
        raise MazeError("--levels and an output in .geojson go together: give both.")
    kinds = _field_files([path for path in outputs if path not in areas], sources_out)
    drawing = DrawingOptions(pixels).checked([writer(path, "field") for path in kinds])
    if options.goal is not None and (options.start is not None or not toward):
        raise MazeError("distances run from --start, or with --toward to --goal: give one of them.")
    source = open_input(file)
    paths, needs_memory = [*kinds, *areas], any(toward or is_map(each) for each in avoid)
    large = open_in_tiles(
        source, options, memory, scheduler, paths, is_field=True, avoid_needs_memory=needs_memory
    )
    maze = large.spec if large else load(source, options)
    if isinstance(maze, Maze):
        avoided = obstacles_in_memory(maze, avoid, options.frame)
    else:
        closed = obstacles_in_tiles(maze, avoid, options.frame)
    costs = check_levels(maze, _parse_levels(levels)) if levels is not None else []
    check_outputs(maze, *paths)
    name = "goal" if toward and options.start is None else "start"
    if getattr(maze, name) is None:
        question = MazeError("measure from where?", "Say {}.", {name: ANY_CELL}, file=source.name)
        question.axes = len(maze.shape)
        raise question
    sources = NamedSites.of(maze, name, getattr(options, name), options.frame)
    headings_of(maze, facing)
    if large:
        from mazeway.tiled.fields import FieldQuery
        from mazeway.tiled.memory import Resources

        query = FieldQuery(sources.sites, closed, limit, toward, snap)
        _measure_in_tiles(large, sources, query, kinds, Resources(memory, scheduler, workers))
        return
    assert isinstance(maze, Maze)
    with progress("Measuring"):
        field = Solver(maze, memory=memory, workers=workers).distances(
            sources.sites, limit=limit, toward=toward, facing=facing, avoid=avoided, snap=snap
        )
    _report(field, sources, kinds, drawing)
    for path in areas:
        with progress(f"Writing {path}"):
            write_as("areas", path, maze, field, costs)


def _parse_levels(text: str) -> list[float]:
    with suppress(ValueError):
        return [float(part) for part in text.split(",")]
    raise MazeError(f"is {text!r}, but must be costs, such as 600,1200.", subject="levels")


def _measure_in_tiles(
    large: "LargeMaze",
    sources: NamedSites,
    query: "FieldQuery",
    kinds: dict[Path, Kind],
    resources: "Resources",
) -> None:
    from mazeway.tiled.fields import write_field

    with progress("Measuring"):
        summary = write_field(large, query, list(kinds.items()), resources)
    sources.note_skipped(summary.skipped.tolist())
    if summary.at is None:
        print(f"unreachable: {blocked_reason(sources.role, sources.sites.cells)}")
        raise Exit(NO_ROUTE)
    is_length = not large.numbers.has_costs and not large.slope
    print(f"reached: {summary.reached} cells")
    _print_farthest(sources, summary.farthest, summary.at, is_length)


def _report(
    field: Field, sources: NamedSites, kinds: dict[Path, Kind], drawing: DrawingOptions
) -> None:
    """Write a field that is in memory, and print its summary."""
    maze, reached = field.maze, np.isfinite(field.distance)
    if maze._source.world:
        sources.note_skipped(field.skipped.tolist())
    if not reached.any():
        print(f"unreachable: {why_blocked(maze, field._sources._replace(name=sources.role))}")
        raise Exit(NO_ROUTE)
    for path, kind in kinds.items():
        with progress(f"Writing {path}"):
            write_as("field", path, maze, getattr(field, kind), drawing=drawing)
    if "distance" not in kinds.values():
        _print_table(field)
    farthest = np.unravel_index(np.where(reached, field.distance, -1).argmax(), maze.shape)
    print(f"reached: {np.count_nonzero(reached)} of {np.count_nonzero(~maze.walls)} open cells")
    if field._hint:
        note("The corner rule stops it: --cut-corners always would reach more cells.")
    _print_farthest(sources, field.distance[farthest], farthest, not has_prices(maze))


def _field_files(outputs: list[Path], sources: Path | None) -> dict[Path, Kind]:
    """Return what each output is to hold: the distances, or which source is nearest."""
    kinds: dict[Path, Kind] = dict.fromkeys(outputs, "distance")
    check_distinct_output("--sources", sources, outputs)
    if sources and sources.suffix.lower() in PICTURES:
        raise MazeError("--sources writes numbers: .tif, .zarr, .npy or .csv.", file=str(sources))
    kinds |= {sources: "source"} if sources else {}
    return kinds


def _print_farthest(sources: NamedSites, distance: float, cell: ArrayLike, is_length: bool) -> None:
    unit = f" {sources.maze.unit}" if sources.maze.unit and is_length else ""
    print(f"farthest: {distance:.10g}{unit} at {sources.position(cell)}")


def _print_table(field: Field) -> None:
    """Print the distances, with `#` for a wall and `.` for a cell not reached, if they fit."""
    *layers, rows, cols = field.maze.shape
    if not fits(rows, 2 * cols - 1) or not fits(math.prod(layers) * rows // MAX_LAYERS_ACROSS, 0):
        return
    numbers = [f"{round(value, 1):g}" for value in field.distance.ravel().tolist()]
    unreached = np.where(field.maze.walls, "#", ".")
    table = np.where(np.isinf(field.distance), unreached, np.reshape(numbers, unreached.shape))
    lines = draw_labels(field.maze, table).split("\n")
    if fits(len(lines), max(map(len, lines))):
        print(*lines, sep="\n")
