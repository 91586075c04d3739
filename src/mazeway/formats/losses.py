"""What is lost when a maze is saved in a format that cannot store all of it."""

from collections.abc import Callable, Collection

import numpy as np

from mazeway.errors import Choice, MazeError
from mazeway.formats.table import GRID_DRAWING, Format
from mazeway.model import Maze, MazeSpec, extras_of, name_of_moves
from mazeway.recognize.numbers import can_number_ends
from mazeway.show.original import picture_of


def _unsupported_features(maze: MazeSpec, holds: Collection[str] = ()) -> list[str]:
    """List the features beyond a 2-D grid with 4 or 8 moves that a format cannot store.

    `holds` is what it can store. An array with layers cannot be read back without naming its moves,
    so a named kind of moves is never lost silently.
    """
    has_layers, moves = len(maze.shape) > 2, maze._lattice.rules.moves
    reader_asks_for_moves = has_layers and "layers" in holds and not isinstance(moves, tuple)
    axes = [f"{len(maze.shape)} dimensions"] * (has_layers and "layers" not in holds)
    kind = [name_of_moves(maze)] * (
        moves not in (4, 8) and not ("rules" in holds or reader_asks_for_moves)
    )
    return [] if "any grid" in holds else axes + kind + extras_of(maze)


def check_held(file_format: Format, maze: MazeSpec) -> None:
    """Raise if a maze written in this format would read back as another kind of grid."""
    if file_format.holds is not None and (lost := _unsupported_features(maze, file_format.holds)):
        raise MazeError(
            f"a {file_format.suffixes[0]} cannot hold a maze with {' and '.join(lost)}. Use .json."
        )


def drawing_tag(maze: MazeSpec) -> str:
    """Return the tag for a drawing that must not be read back as a plain maze, or ""."""
    return GRID_DRAWING if _unsupported_features(maze) and not picture_of(maze) else ""


def how_to_read(
    file_format: Format, maze: Maze, format_options: Callable[[Choice], str]
) -> str | None:
    """Describe what a saved maze lacks, and which options restore it. Return None if nothing.

    The text is meant to follow the name of the file.
    """
    if file_format.holds is None:
        return "is a picture of the maze. To keep its exact cells, use .json."
    lost, options = losses_of(file_format, maze)
    notes = [f"does not hold {', nor '.join(lost)} (.json would)"] if lost else []
    notes += [f"reads back as this maze with {format_options(options)}"] if options else []
    return f"{'; otherwise it '.join(notes)}." if notes else None


def losses_of(file_format: Format, maze: Maze) -> tuple[list[str], Choice]:
    """Return what a saved maze loses for good, and the options that restore the rest."""
    assert file_format.holds is not None
    options: Choice = {}
    lost = ["the costs"] if maze.cost_range and "costs" not in file_format.holds else []
    if "scale" not in file_format.holds and (set(maze.spacing) != {1} or maze._source.world):
        lost.append("the size of a cell" + (" or its place" if maze._source.world else ""))
    if maze._body and "any grid" not in file_format.holds:
        lost.append("the radius or size that its walls were grown by")
    if "rules" not in file_format.holds:
        if maze.cost_range and "costs" in file_format.holds:
            options = {"costs": True} if maze.cost_range[0] else {"costs": True, "wall": "none"}
        for name, cells in _lost_ends(file_format.holds, maze).items():
            if len(cells) == 1:
                options[name] = tuple(cells[0])
            else:
                lost.append(f"the {name}s")
        lost_ends = [options[name] for name in ("start", "goal") if name in options]
        if "costs" in file_format.holds and lost_ends and all(maze.walls[end] for end in lost_ends):
            options |= {} if maze.cost_range else {"wall": "1"}  # or the 1s would be read as floor
        defaults = {
            "moves": file_format.moves,
            "diagonal": None,
            "cut_corners": "never",
            "charge": "enter",
        }
        defaults["moves"] = file_format.moves if len(maze.shape) == 2 else None
        options |= {
            name: value for name in defaults if (value := getattr(maze, name)) != defaults[name]
        }
    return lost, options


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
