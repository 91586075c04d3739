"""`mazeway batch` with a route for each query, checked against any published lengths."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from click.exceptions import Exit

from mazeway.cli.app import GAVE_UP, NO_ROUTE, WRONG_LENGTH
from mazeway.cli.paths import open_output
from mazeway.cli.terminal import note, progress
from mazeway.formats.queries import Queries, column_names
from mazeway.formats.report import write_report
from mazeway.model import Maze, Route
from mazeway.model.shore import Shore
from mazeway.search.batch import Batch, Totals
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.search.planner.table import MAY_MISS
from mazeway.search.solver import Solver
from mazeway.typing import BatchOptions

TOLERANCE = 0.006
"""Some scenarios round their lengths to two decimals."""

PREPARE_SECONDS = 1e-6
"""Typical time per cell. On the Moving AI maps, `Solver.prepare` takes 0.03 to 6 microseconds."""

PREPARE_COSTS_SECONDS = 8e-6
"""The same for a maze with costs, which needs a distance field for each landmark."""

CHUNK_SECONDS = 0.2
"""Queries are solved in chunks, which grow until one takes this long."""

MIN_CHUNK, MAX_CHUNK = 16, 4096
"""Queries per chunk. If routes are kept, chunks do not grow: later routes may be much longer."""

TOTALS = "outcome", "steps", "cost", "length"


def write_routes(
    solver: Solver, queries: Queries, options: BatchOptions, out: Path | None, as_json: bool
) -> None:
    """Write a line for each query, and print how many have a route."""
    with open_output(out) as stream:
        began = time.perf_counter()
        found, checked, wrong = _write_lines(solver, queries, options, stream, as_json)
    count = len(queries.lines)
    note(f"{found:,} of {count:,} routes found in {time.perf_counter() - began:.2f} s.")
    if wrong:
        first = wrong[0]
        note(f"{len(wrong):,} of {checked:,} differ from the published length: see line {first}.")
    elif checked:
        note(f"All {checked:,} that were checked have the published length.")
    elif queries.published is not None:
        note("The published lengths are for shortest routes by other rules, and were not checked.")
    if wrong or found < count:
        not_found = GAVE_UP if ALGORITHMS[solver.algorithm].finds == MAY_MISS else NO_ROUTE
        raise Exit(not_found if found < count else WRONG_LENGTH)


def _write_lines(
    solver: Solver, queries: Queries, options: BatchOptions, stream: TextIO, as_json: bool
) -> tuple[int, int, list[int]]:
    """Write the answers. Return how many were found and checked, and the lines that differ."""
    maze, published = solver.maze, queries.published
    found, checked, wrong = 0, 0, []
    is_plain = all(value is None or value is False for value in options.values())
    is_comparable = is_plain and _has_benchmark_rules(maze)
    if not as_json:
        names = column_names(len(maze.shape), queries.goals.shape[1])
        print(*names, *TOTALS, *["published"] * (published is not None), sep=",", file=stream)
    # Lines that scroll by on a terminal show progress themselves.
    solving = partial(progress, "Solving", len(queries.lines), hidden=stream.isatty())
    with ExitStack() as bar:
        report = bar.enter_context(solving())

        def prepare() -> None:
            nonlocal report
            bar.close()
            with progress("Building an index"):
                solver._prepare()
            report = bar.enter_context(solving())

        for index, route in enumerate(_solve_in_chunks(solver, queries, options, as_json, prepare)):
            ends = {"start": queries.starts[index].tolist(), "goal": queries.goals[index].tolist()}
            extra = {} if published is None else {"published": float(published[index])}
            if as_json and isinstance(route, Route):
                write_report(stream, maze, route, None, **ends, **extra)
            else:
                stream.write(_csv_line([*ends["start"], *ends["goal"]], route, extra))
            found += route.outcome == "found"
            if extra and is_comparable and (route.shortest or route.steps is None):
                checked += 1
                if not math.isclose(route.length, extra["published"], abs_tol=TOLERANCE):
                    wrong.append(queries.lines[index])
            report(index + 1)
    return found, checked, wrong


def _solve_in_chunks(
    solver: Solver,
    queries: Queries,
    options: BatchOptions,
    keep_routes: bool,
    prepare: Callable[[], None],
) -> Iterator[Route | Totals]:
    """Solve in chunks, and build the index once it would save time on the remaining queries."""
    first, size, count = 0, MIN_CHUNK, len(queries.lines)
    may_prepare = solver.memory is None and options["avoid"] is None
    seconds_per_cell = PREPARE_COSTS_SECONDS if solver.maze.cost_range else PREPARE_SECONDS
    prepare_seconds = seconds_per_cell * math.prod(solver.maze.shape)
    while first < count:
        chunk = slice(first, first + size)
        began = time.perf_counter()
        ends = queries.starts[chunk], queries.goals[chunk]
        answers: Iterable[Route | Totals] = (
            solver.solve_many(*ends, **options)
            if keep_routes
            else Batch(solver._planner, solver.maze, *ends, **options).totals()
        )
        seconds = time.perf_counter() - began
        yield from answers
        first += size
        if may_prepare and seconds / size * (count - first) > 2 * prepare_seconds:
            prepare()
            prepare_seconds = math.inf
        if seconds < CHUNK_SECONDS and not keep_routes:
            size = min(2 * size, MAX_CHUNK)


def _has_benchmark_rules(maze: Maze) -> bool:
    rules = maze.moves, maze.diagonal, maze.cut_corners, maze.spacing
    others = maze.cost_range, maze._body, maze.wrap, maze.links, maze.turn
    if maze._step_rules and not isinstance(maze.allow, Shore):
        return False
    return rules == (8, None, "never", (1, 1)) and not any(others)


def _csv_line(ends: list[int], route: Route | Totals, extra: dict[str, Any]) -> str:
    totals = [route.steps, f"{route.cost:.12g}", f"{route.length:.12g}"]
    if route.steps is None:
        totals = [""] * 3
    published = [f"{value:.12g}" for value in extra.values()]
    return ",".join(map(str, [*ends, route.outcome, *totals, *published])) + "\n"
