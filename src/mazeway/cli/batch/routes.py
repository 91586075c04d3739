"""`mazeway batch` with a route for each query, checked against any published lengths."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from click.exceptions import Exit

from mazeway.cli.app import GAVE_UP, NO_ROUTE, OTHER_LENGTH
from mazeway.cli.paths import open_output
from mazeway.cli.terminal import note, progress
from mazeway.formats.queries import Queries, column_names
from mazeway.formats.report import write_report
from mazeway.model import Maze, Route
from mazeway.model.shore import Shore
from mazeway.search.batch import Batch, BatchOptions, Totals
from mazeway.search.planner.algorithms import ALGORITHMS
from mazeway.search.planner.table import MAY_MISS
from mazeway.search.solver import Solver

TOLERANCE = 0.006
"""Some scenarios round their lengths to two decimals."""

PREPARE_SECONDS = 1e-6
"""A middle value: on the Moving AI maps, `Solver.prepare` takes 0.03 to 6 microseconds a cell."""

PREPARE_COSTS_SECONDS = 8e-6
"""The same over costs, where it makes a distance field for each landmark."""

CHUNK_SECONDS = 0.2
"""Queries go in chunks that grow until they take this long."""

FIRST_CHUNK, LAST_CHUNK = 16, 4096
"""Chunks whose routes are kept do not grow: short routes say nothing of how long the next are."""

TOTALS = "outcome", "steps", "cost", "length"


def write_routes(
    solver: Solver, queries: Queries, asked: BatchOptions, out: Path | None, as_json: bool
) -> None:
    """Write a line for each query, and say how many have a route."""
    with open_output(out, solver.maze.source.files) as stream:
        began = time.perf_counter()
        found, checked, wrong = _write_lines(solver, queries, asked, stream, as_json)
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
        missing = GAVE_UP if ALGORITHMS[solver.algorithm].finds == MAY_MISS else NO_ROUTE
        raise Exit(missing if found < count else OTHER_LENGTH)


def _write_lines(
    solver: Solver, queries: Queries, asked: BatchOptions, stream: TextIO, as_json: bool
) -> tuple[int, int, list[int]]:
    """Write the answers. Return how many were found and checked, and the lines that differ."""
    maze, published = solver.maze, queries.published
    found, checked, wrong = 0, 0, []
    is_plain = _has_benchmark_rules(maze) and all(x is None or x is False for x in asked.values())
    if not as_json:
        names = column_names(len(maze.shape), queries.goals.shape[1])
        print(*names, *TOTALS, *["published"] * (published is not None), sep=",", file=stream)
    # Lines that scroll by on a terminal show progress themselves.
    solving = partial(progress, "Solving", len(queries.lines), hidden=stream.isatty())
    with ExitStack() as bar:
        done = bar.enter_context(solving())

        def prepare() -> None:
            nonlocal done
            bar.close()
            with progress("Building an index"):
                solver._prepare()
            done = bar.enter_context(solving())

        for index, route in enumerate(_solve_in_chunks(solver, queries, asked, as_json, prepare)):
            ends = {"start": queries.starts[index].tolist(), "goal": queries.goals[index].tolist()}
            extra = {} if published is None else {"published": float(published[index])}
            if as_json and isinstance(route, Route):
                write_report(stream, maze, route, None, **ends, **extra)
            else:
                stream.write(_csv_line([*ends["start"], *ends["goal"]], route, extra))
            found += route.outcome == "found"
            if extra and is_plain and (route.shortest or route.steps is None):
                checked += 1
                if not math.isclose(route.length, extra["published"], abs_tol=TOLERANCE):
                    wrong.append(queries.lines[index])
            done(index + 1)
    return found, checked, wrong


def _solve_in_chunks(
    solver: Solver,
    queries: Queries,
    asked: BatchOptions,
    keep_routes: bool,
    prepare: Callable[[], None],
) -> Iterator[Route | Totals]:
    """Solve chunk by chunk, and build the index once the queries that remain would repay it."""
    first, size, count = 0, FIRST_CHUNK, len(queries.lines)
    may_prepare = solver.memory is None and asked["avoid"] is None
    for_a_cell = PREPARE_COSTS_SECONDS if solver.maze.cost_range else PREPARE_SECONDS
    to_prepare = for_a_cell * math.prod(solver.maze.shape)
    while first < count:
        chunk = slice(first, first + size)
        began = time.perf_counter()
        ends = queries.starts[chunk], queries.goals[chunk]
        answers: Iterable[Route | Totals] = (
            solver.solve_many(*ends, **asked)
            if keep_routes
            else Batch(solver._planner, solver.maze, *ends, **asked).totals()
        )
        seconds = time.perf_counter() - began
        yield from answers
        first += size
        if may_prepare and seconds / size * (count - first) > 2 * to_prepare:
            prepare()
            to_prepare = math.inf
        if seconds < CHUNK_SECONDS and not keep_routes:
            size = min(2 * size, LAST_CHUNK)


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
