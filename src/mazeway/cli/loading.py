"""Read the input files, and print a line that describes how each was interpreted."""

import math

import click
import numpy as np

from mazeway.cli.terminal import note, progress
from mazeway.cli.wording import flag
from mazeway.errors import MazeError, counted
from mazeway.files import File, Frame, Options
from mazeway.formats.arrays import check_memory, memory_limit
from mazeway.formats.queries import Queries, read_queries
from mazeway.formats.reading import read_file
from mazeway.formats.sites import has_sites
from mazeway.model import Maze, MazeSpec, describe, extras_of, goes_round, name_of_moves
from mazeway.model.spec import STEP_RULES, refuse_at_any_angle

SMALL = 64_000_000
"""Bytes. The program itself uses about this much, so a smaller maze can always be loaded."""

RULE_DESCRIPTIONS = {
    "wrap": "edges that meet",
    "allow": "some steps forbidden",
    "walls_between": "thin walls",
    "step_cost": "priced steps",
    "slope": "slopes priced",
}


def load(file: File, options: Options) -> Maze:
    """Read a maze, and describe it on standard error."""
    memory = click.get_current_context().params.get("memory") or math.inf
    with progress(f"Reading {file.name}"), memory_limit(max(memory, SMALL)):
        if file.is_text():
            check_memory((file.size,), np.dtype(np.uint8))
        maze = read_file(file, options)
    check_rules_used(maze, options)
    note(f"{file.name}: {describe_maze(maze)}")
    for name, end in ("start", maze.start), ("goal", maze.goal):
        if isinstance(end, np.ndarray) and len(walls := end[maze.walls[tuple(end.T)]]):
            note(f"{name}s skipped for being walls: {len(walls):,}, first {describe(walls[0])}")
    return maze


def load_queries(file: File, maze: Maze, frame: Frame) -> Queries:
    """Read a file of queries, and note on standard error what was skipped."""
    try:
        queries = read_queries(file, maze, frame)
    except MazeError as error:
        if has_sites(file):
            error.advice = f"{error.advice} If it lists sites, use --matrix.".lstrip()
        raise
    if queries.summary:
        note(f"{file.name}: {queries.summary}")
    return queries


def check_rules_used(maze: MazeSpec, options: Options) -> None:
    """Raise if a rule was given that would have no effect."""
    for name in STEP_RULES:
        if getattr(options, name) is not None:
            refuse_at_any_angle(maze, flag(name))
    if not maze._lattice.has_diagonals and (options.diagonal is not None or options.cut_corners):
        raise MazeError("--diagonal and --cut-corners are rules for diagonal steps: add --moves 8.")


def describe_maze(maze: MazeSpec) -> str:
    """Describe in one line how a maze was read."""
    parts = [f"{' x '.join(map(str, maze.shape))} cells", maze._source.summary]
    if maze.moves != 4:
        parts.append(name_of_moves(maze))
    parts += ["round the globe"] * goes_round(maze)
    parts += [_describe_rule(maze, name) for name in extras_of(maze)]
    for name, end in ("start", maze.start), ("goal", maze.goal):
        if end is not None:
            parts.append(f"{len(end)} {name}s" if isinstance(end, np.ndarray) else f"{name} {end}")
    return ", ".join(filter(None, parts))


def _describe_rule(maze: MazeSpec, name: str) -> str:
    if name == "links":
        return counted(sum(np.size(link.cost) for link in maze.links), "link")
    return f"turns at {maze.turn:g}" if name == "turn" else RULE_DESCRIPTIONS[name]
