"""`mazeway distances`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click
import numpy as np
from click.exceptions import Exit
from numpy.typing import ArrayLike

from mazeway.cli.app import NO_ROUTE
from mazeway.cli.avoiding import avoid_needs_memory, cells_to_avoid, cells_to_avoid_in_tiles
from mazeway.cli.help import Command
from mazeway.cli.large import open_in_tiles
from mazeway.cli.loading import load
from mazeway.cli.maze_options import maze_options
from mazeway.cli.options import (
    AVOID,
    FACING,
    FILE,
    LIMIT,
    MEMORY,
    PIXELS,
    SCHEDULER,
    SNAP,
    WORKERS,
    check_distinct_output,
    option,
    output,
)
from mazeway.cli.paths import PATH, open_input
from mazeway.cli.sites import NamedSites
from mazeway.cli.terminal import fits, note, progress
from mazeway.errors import ANY_CELL, MazeError
from mazeway.files import Options, check_output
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


@click.command(cls=Command)
@FILE
@output(
    f"Write the distances: {', '.join(suffixes('field'))}; or .geojson for --levels.", multiple=True
)
@option(
    "--sources",
    "sources_out",
    type=PATH,
    metavar="OUT",
    help="Write which start is nearest to each cell.",
)
@option("--levels", metavar="COSTS", help="Write the areas within these costs, such as 600,1200.")
@maze_options()
@option("--toward", is_flag=True, help="Measure to the goal, not from the start.")
@LIMIT
@FACING
@AVOID
@SNAP
@PIXELS
@MEMORY
@WORKERS
@SCHEDULER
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
    kinds = _check_outputs(tuple(path for path in outputs if path not in areas), sources_out)
    drawing = DrawingOptions(pixels).checked([writer(path, "field") for path in kinds])
    if options.goal is not None and (options.start is not None or not toward):
        raise MazeError("distances run from --start, or with --toward to --goal: give one of them.")
    source = open_input(file)
    large = open_in_tiles(
        source,
        options,
        memory,
        scheduler,
        [*kinds, *areas],
        is_field=True,
        avoid_needs_memory=avoid_needs_memory(avoid, toward),
    )
    if large:
        large, closed = cells_to_avoid_in_tiles(large, avoid, options.frame)
    maze, avoided = large.spec if large else load(source, options), None
    if isinstance(maze, Maze):
        maze, avoided = cells_to_avoid(maze, avoid, options.frame)
    costs = check_levels(maze, _parse_levels(levels)) if levels is not None else []
    for path in *kinds, *areas:
        check_output(path, maze._source.files)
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
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise MazeError(
            f"is {text!r}, but must be costs, such as 600,1200.", subject="levels"
        ) from None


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


def _check_outputs(outputs: tuple[Path, ...], sources: Path | None) -> dict[Path, Kind]:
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
