"""`mazeway batch`. Each of its three modes has a module: routes, matrix and together."""

from pathlib import Path
from typing import Any

import click

from mazeway.cli.avoiding import obstacles_in_memory
from mazeway.cli.batch.matrix import write_matrix
from mazeway.cli.batch.routes import write_routes
from mazeway.cli.batch.together import write_schedule
from mazeway.cli.loading import load, load_queries
from mazeway.cli.options import forbid_with, forbid_without, option, output_option, switch
from mazeway.cli.paths import check_outputs, open_input
from mazeway.cli.shared_options import maze_command
from mazeway.cli.sites import ENDS
from mazeway.errors import MazeError
from mazeway.files import Options
from mazeway.formats.saving import writer
from mazeway.search.queries.ends import headings_of
from mazeway.search.solver import Solver
from mazeway.typing import AlgorithmName, BatchOptions, Heading

PER_QUERY_OPTIONS = "--algorithm", "--any", "--nearest"
"""The options that apply only where each query has a search of its own."""

NOT_FOR_AGENTS = "--snap", "--limit", "--facing", "--memory", "--workers"
"""The other options that `--together` does not take."""


@maze_command(
    click.Argument(["queries_file"], metavar="QUERIES"),
    output_option("Write the answers: .csv, .jsonl. With --together: .csv, .json, .gif."),
    switch("--json as_json", "Print JSON lines, with the routes."),
    switch("--matrix", "Give the cost from every start to every goal. QUERIES may list sites."),
    switch("--together", "Each query is an agent, and all move at once."),
    option("--agents", "N", "Use only the first N queries.", click.IntRange(1)),
    option("--seconds", "S", "The time to improve the schedule; 1 by default.", float),
    option("--timeout", "S", "The time to find a first schedule; 10 by default.", float),
    option("--seed", "N", "The random seed for ties; 0 by default.", int),
    without=ENDS,
)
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
    forbid_with("--together", "--matrix", *PER_QUERY_OPTIONS, *NOT_FOR_AGENTS)
    forbid_with("--matrix", *PER_QUERY_OPTIONS)
    if out:
        _check_suffix(out, as_json, together)
        as_json = out.suffix.lower() == ".jsonl"
    if file == queries_file == "-":
        raise MazeError("only one of the maze and the queries can come from standard input.")
    source = open_input(queries_file)
    maze = load(open_input(file), options)
    headings_of(maze, facing)
    avoided = obstacles_in_memory(maze, avoid, options.frame)
    check_outputs(maze, out)
    if together:
        settings = {name: value for name, value in scheduling.items() if value is not None}
        queries = load_queries(source, maze, options.frame)
        write_schedule(maze, queries, avoided, out, as_json, **settings)
        return
    solver = Solver(maze, algorithm, shortest=not any_route, memory=memory, workers=workers)
    search = BatchOptions(limit=limit, facing=facing, avoid=avoided, snap=snap)
    if matrix:
        write_matrix(solver, source, options.frame, out, as_json, **search)
    else:
        queries = load_queries(source, maze, options.frame)
        write_routes(solver, queries, search | {"nearest": nearest}, out, as_json)


def _check_suffix(out: Path, as_json: bool, together: bool) -> None:
    if together:
        if writer(out, "schedule").module != "json" and as_json:
            raise MazeError("--json writes a .json.", file=str(out))
    elif out.suffix.lower() not in ((".jsonl",) if as_json else (".csv", ".jsonl")):
        raise MazeError("batch writes .csv, or .jsonl for JSON lines.", file=str(out))
