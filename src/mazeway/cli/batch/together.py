"""`mazeway batch --together`."""

import sys
from pathlib import Path
from typing import Any

from click.exceptions import Exit

from mazeway.cli.app import GAVE_UP, NO_ROUTE
from mazeway.cli.terminal import note, progress
from mazeway.errors import MazeError, counted
from mazeway.formats.csv import write_schedule_table
from mazeway.formats.queries import Queries
from mazeway.formats.report import write_schedule_report
from mazeway.formats.saving import write_as
from mazeway.model import Maze
from mazeway.search.agents.solving import solve_agents
from mazeway.search.queries.avoiding import with_closed
from mazeway.search.queries.obstacles import Obstacles


def write_schedule(
    maze: Maze,
    queries: Queries,
    avoid: Obstacles | None,
    out: Path | None,
    as_json: bool,
    agents: int | None = None,
    **settings: Any,
) -> None:
    """Schedule an agent for each of the first queries, and write the schedule."""
    if agents and agents > len(queries.lines):
        lines = counted(len(queries.lines), "line")
        problem = f"is {agents:,}, but the file has only {lines} to use."
        raise MazeError(problem, subject="agents")
    starts, goals = queries.starts[:agents], queries.goals[:agents]
    if goals.shape != starts.shape:
        raise MazeError("agents that move together need a goal each, so name the goal's layer.")
    if avoid is not None:
        ends = map(maze._lattice.flatten, (starts, goals))
        maze = with_closed(maze, avoid.closed_for(maze, *ends))
    with progress("Scheduling"):
        schedule = solve_agents(maze, starts, goals, **settings)
    if out:
        with progress(f"Writing {out}"):
            write_as("schedule", out, maze, schedule)
    else:
        (write_schedule_report if as_json else write_schedule_table)(sys.stdout, maze, schedule)
    if not schedule:
        note(f"{schedule.outcome}: {schedule.reason}")
        raise Exit(GAVE_UP if schedule.outcome == "timeout" else NO_ROUTE)
    note(
        f"{counted(len(starts), 'agent')} in {counted(len(schedule.cells) - 1, 'turn')}, at a cost "
        f"of {schedule.cost:,}; with nobody in the way, {schedule.lower_bound:,}."
    )
