"""`mazeway batch --matrix`."""

import csv
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from click.exceptions import Exit

from mazeway.cli.app import NO_ROUTE
from mazeway.cli.loading import load_queries
from mazeway.cli.paths import open_output
from mazeway.cli.sites import GivenEnds, NamedSites, load_sites
from mazeway.cli.terminal import note, progress
from mazeway.errors import naming
from mazeway.files import File, Frame
from mazeway.formats.sites import has_sites
from mazeway.model import Maze, sites_in
from mazeway.search.solver import Solver


def write_matrix(
    solver: Solver, file: File, frame: Frame, out: Path | None, as_json: bool, **search_options: Any
) -> None:
    """Write a row of costs for each start, with a column for each goal."""
    snaps = search_options.get("snap") is not None
    starts, goals = _starts_and_goals(solver.maze, file, frame, snaps)
    with open_output(out) as stream:
        with progress("Solving"):
            costs = solver.cost_matrix(starts.sites, goals.sites, **search_options)
        rows, columns = (
            [name or str(at) for at, name in enumerate(each.names)] for each in (starts, goals)
        )
        if as_json:
            for name, row in zip(rows, costs.tolist(), strict=True):
                listed = [cost if cost < math.inf else None for cost in row]
                print(json.dumps({"start": name, "goals": columns, "costs": listed}), file=stream)
        else:
            table = csv.writer(stream, lineterminator="\n")
            table.writerow(["start", *map(_escape_formula, columns)])
            for name, row in zip(rows, costs.tolist(), strict=True):
                table.writerow([_escape_formula(name), *(f"{cost:.10g}" for cost in row)])
    found = np.count_nonzero(costs < math.inf)
    note(f"{found:,} of {costs.size:,} routes found.")
    if found < costs.size:
        raise Exit(NO_ROUTE)


def _starts_and_goals(
    maze: Maze, file: File, frame: Frame, snaps: bool
) -> tuple[NamedSites, NamedSites]:
    """Return the starts and goals: from a file of queries, or from sites that serve as both."""
    if has_sites(file):
        ends = GivenEnds.of([load_sites(file, frame)], frame)
        with naming(file.name):
            named = NamedSites.of(maze, "site", ends, frame)
        sites = named.sites
        usable = sites.owners if snaps else sites.owners[~maze._wall_bits.at(sites.cells)]
        named.note_skipped(np.setdiff1d(range(sites.total), usable).tolist())
        return named, named
    queries = load_queries(file, maze, frame)
    names = [f"line {at}" for at in queries.lines]
    space = maze._lattice.space
    starts, goals = (
        NamedSites(maze, "site", sites_in(maze, "goal", cells, space), names)
        for cells in (queries.starts, queries.goals)
    )
    return starts, goals


def _escape_formula(name: str) -> str:
    """Prevent a spreadsheet from interpreting a name as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
