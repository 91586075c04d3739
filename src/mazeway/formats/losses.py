"""What a maze loses in a format that has no room for all of it."""

from collections.abc import Callable, Collection

import numpy as np

from mazeway.errors import Choice, MazeError
from mazeway.formats.table import GRID_DRAWING, Format
from mazeway.model import Maze, MazeSpec, extras_of, name_of_moves
from mazeway.recognize.numbers import can_number_ends
from mazeway.show.original import picture_of


def _beyond_plain(maze: MazeSpec, holds: Collection[str] = ()) -> list[str]:
    """Name what makes a maze more than rows and columns with 4 or 8 moves, unless it is held.

    Layers cannot be read without their kind of moves being named, so that is never lost unseen.
    """
    has_layers, moves = len(maze.shape) > 2, maze._lattice.rules.moves
    is_asked_for = has_layers and "layers" in holds and not isinstance(moves, tuple)
    axes = [f"{len(maze.shape)} dimensions"] * (has_layers and "layers" not in holds)
    kind = [name_of_moves(maze)] * (moves not in (4, 8) and not ("rules" in holds or is_asked_for))
    return [] if "any grid" in holds else axes + kind + extras_of(maze)


def check_held(row: Format, maze: MazeSpec) -> None:
    """Refuse to write a maze that would read back as another kind of grid."""
    if row.holds is not None and (lost := _beyond_plain(maze, row.holds)):
        raise MazeError(
            f"a {row.suffixes[0]} cannot hold a maze with {' and '.join(lost)}. Use .json."
        )


def drawing_tag(maze: MazeSpec) -> str:
    """Return what marks a drawing that must not be read back as a plain maze, or nothing."""
    return GRID_DRAWING if _beyond_plain(maze) and not picture_of(maze) else ""


def how_to_read(row: Format, maze: Maze, say: Callable[[Choice], str]) -> str | None:
    """Finish a sentence on a saved maze: what it lacks, and which options make up for that."""
    if row.holds is None:
        return "is a picture of the maze. To keep its very cells, use .json."
    options: Choice = {}
    lost = ["the costs"] if maze.cost_range and "costs" not in row.holds else []
    if "scale" not in row.holds and (set(maze.spacing) != {1} or maze.source.world):
        lost.append("the size of a cell" + (" or its place" if maze.source.world else ""))
    if maze._body and "any grid" not in row.holds:
        lost.append("the radius or size that its walls were grown by")
    if "rules" not in row.holds:
        if maze.cost_range and "costs" in row.holds:
            options = {"costs": True} if maze.cost_range[0] else {"costs": True, "wall": "none"}
        for name, cells in _lost_ends(row.holds, maze).items():
            if len(cells) == 1:
                options[name] = tuple(cells[0])
            else:
                lost.append(f"the {name}s")
        lost_ends = [options[name] for name in ("start", "goal") if name in options]
        if "costs" in row.holds and lost_ends and all(maze.walls[end] for end in lost_ends):
            options |= {} if maze.cost_range else {"wall": "1"}  # or the 1s would pass for floor
        usual = {"moves": row.moves, "diagonal": None, "cut_corners": "never", "charge": "enter"}
        usual["moves"] = row.moves if len(maze.shape) == 2 else None
        options |= {name: own for name in usual if (own := getattr(maze, name)) != usual[name]}
    notes = [f"does not hold {', nor '.join(lost)} (.json would)"] if lost else []
    notes += [f"reads back as this maze with {say(options)}"] if options else []
    return f"{'; otherwise it '.join(notes)}." if notes else None


def _lost_ends(holds: Collection[str], maze: Maze) -> dict[str, list[list[int]]]:
    given = {"start": maze.start, "goal": maze.goal}
    rows = -1, len(maze.shape)
    ends = {name: np.reshape(end, rows) for name, end in given.items() if end is not None}
    if not ends or ("numbered ends" in holds and can_number_ends(maze)):
        return {}
    if "ends" in holds:
        # A mark cannot share its cell with a wall, or with the other mark.
        cells = np.concatenate([np.unique(each, axis=0) for each in ends.values()])
        if len(np.unique(cells, axis=0)) == len(cells) and not maze.walls[tuple(cells.T)].any():
            return {}
    return {name: cells.tolist() for name, cells in ends.items()}
