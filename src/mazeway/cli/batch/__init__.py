"""`mazeway batch`. Each of its three modes has a module: routes, matrix and together."""

from pathlib import Path
from typing import Any

import click

from mazeway.cli.avoiding import cells_to_avoid
from mazeway.cli.batch.matrix import write_matrix
from mazeway.cli.batch.routes import write_routes
from mazeway.cli.batch.together import write_schedule
from mazeway.cli.help import Command
from mazeway.cli.loading import load, load_queries
from mazeway.cli.maze_options import maze_options
from mazeway.cli.options import (
    ALGORITHM,
    ANY_ROUTE,
    AVOID,
    FACING,
    FILE,
    LIMIT,
    MEMORY,
    NEAREST,
    SNAP,
    WORKERS,
    forbid_with,
    forbid_without,
    option,
    output,
)
from mazeway.cli.paths import open_input
from mazeway.cli.sites import with_inputs
from mazeway.errors import MazeError
from mazeway.files import Options, check_output
from mazeway.formats.saving import writer
from mazeway.search.queries.ends import headings_of
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, BatchOptions, Heading

PER_QUERY_OPTIONS = "--algorithm", "--any", "--nearest"
"""The options that apply only where each query has a search of its own."""


@click.command(cls=Command)
@FILE
@click.argument("queries_file", metavar="QUERIES")
@output("Write the answers: .csv, .jsonl. With --together: .csv, .json, .gif.")
@option("--json", "as_json", is_flag=True, help="Print JSON lines, with the routes.")
@option(
    "--matrix",
    is_flag=True,
    help="Give the cost from every start to every goal. QUERIES may list sites.",
)
@option("--together", is_flag=True, help="Each query is an agent, and all move at once.")
@option("--agents", type=click.IntRange(1), metavar="N", help="Use only the first N queries.")
@option(
    "--seconds", type=float, metavar="S", help="The time to improve the schedule; 1 by default."
)
@option(
    "--timeout", type=float, metavar="S", help="The time to find a first schedule; 10 by default."
)
@option("--seed", type=int, metavar="N", help="The random seed for ties; 0 by default.")
@maze_options("start", "goal")
@ALGORITHM
@ANY_ROUTE
@LIMIT
@FACING
@AVOID
@SNAP
@NEAREST
@MEMORY
@WORKERS
def command(
    *,
    file: str,
    queries_file: str,
    out: Path | None,
    as_json: bool,
    matrix: bool,
    together: bool,
    options: Options,
    algorithm: AlgorithmName,
    any_route: bool,
    limit: float | None,
    facing: Heading | None,
    avoid: tuple[str, ...],
    snap: float | None,
    nearest: bool,
    memory: int | None,
    workers: int | None,
    **scheduling: Any,
) -> None:
    """Answer many queries on one maze.

    QUERIES is a Moving AI .scen, or a CSV of start_row,start_col,goal_row,goal_col.
    In a maze with layers, each cell has a number for every axis.
    """
    forbid_without("--together", "--agents", "--seconds", "--timeout", "--seed")
    forbid_with(
        "--together",
        "--matrix",
        *PER_QUERY_OPTIONS,
        "--snap",
        "--limit",
        "--facing",
        "--memory",
        "--workers",
    )
    forbid_with("--matrix", *PER_QUERY_OPTIONS)
    if out:
        _check_suffix(out, as_json, together)
        as_json = out.suffix.lower() == ".jsonl"
    if file == queries_file == "-":
        raise MazeError("only one of the maze and the queries can come from standard input.")
    source = open_input(queries_file)
    maze = with_inputs(load(open_input(file), options), [source.path] if source.path else [])
    headings_of(maze, facing)
    maze, avoided = cells_to_avoid(maze, avoid, options.frame)
    if out:
        check_output(out, maze._source.files)
    if together:
        settings = {name: value for name, value in scheduling.items() if value is not None}
        queries = load_queries(source, maze, options.frame)
        write_schedule(maze, queries, avoided, out, as_json, **settings)
        return
    solver = Solver(maze, algorithm, shortest=not any_route, memory=memory, workers=workers)
    if matrix:
        write_matrix(
            solver,
            source,
            options.frame,
            out,
            as_json,
            limit=limit,
            facing=facing,
            avoid=avoided,
            snap=snap,
        )
    else:
        search_options = BatchOptions(
            limit=limit, nearest=nearest, facing=facing, avoid=avoided, snap=snap
        )
        write_routes(
            solver, load_queries(source, maze, options.frame), search_options, out, as_json
        )


def _check_suffix(out: Path, as_json: bool, together: bool) -> None:
    if together:
        if writer(out, "schedule").module != "json" and as_json:
            raise MazeError("--json writes a .json.", file=str(out))
    elif out.suffix.lower() not in ((".jsonl",) if as_json else (".csv", ".jsonl")):
        raise MazeError("batch writes .csv, or .jsonl for JSON lines.", file=str(out))
