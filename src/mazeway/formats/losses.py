"""What is lost when a maze is saved in a format that cannot store all of it."""

from collections.abc import Callable, Collection

import numpy as np

from mazeway.errors import Choice, MazeError
from mazeway.formats.table import GRID_DRAWING, Format
from mazeway.model import Maze, MazeSpec, name_of_moves, unsupported_features
from mazeway.model.plain import ON_THE_GLOBE
from mazeway.model.spec import STEP_RULES
from mazeway.recognize.numbers import can_number_ends
from mazeway.show.original import picture_of


def _features_not_held(maze: MazeSpec, holds: Collection[str] = ()) -> str:
    """Name the features beyond a plain grid that a format cannot store. `holds` is what it can."""
    if "any grid" in holds:
        return ""
    held, axes = [ON_THE_GLOBE], len(maze.shape)
    if "layers" in holds:
        held.append(f"{axes} dimensions")
    # An array with layers cannot be read without naming its moves, so none are lost silently.
    has_named_moves = not isinstance(maze._lattice.rules.moves, tuple)
    if "rules" in holds or ("layers" in holds and axes > 2 and has_named_moves):
        held.append(name_of_moves(maze))
    return unsupported_features(maze, held)


def check_held(file_format: Format, maze: MazeSpec) -> None:
    """Raise if a maze written in this format would read back as another kind of grid."""
    if file_format.holds is not None and (lost := _features_not_held(maze, file_format.holds)):
        raise MazeError(f"a {file_format.suffixes[0]} cannot hold a maze with {lost}. Use .json.")


def drawing_tag(maze: MazeSpec) -> str:
    """Return the tag for a drawing that must not be read back as a plain maze, or ""."""
    return GRID_DRAWING if _features_not_held(maze) and not picture_of(maze) else ""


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
    holds, has_costs = file_format.holds, bool(maze.cost_range)
    assert holds is not None
    lost = ["the costs"] if has_costs and "costs" not in holds else []
    if "scale" not in holds and (set(maze.spacing) != {1} or maze._source.world):
        lost.append("the size of a cell" + (" or its place" if maze._source.world else ""))
    if maze._body and "any grid" not in holds:
        lost.append("the radius or size that its walls were grown by")
    if "rules" in holds:
        return lost, {}
    options: Choice = {}
    if maze.cost_range and "costs" in holds:
        options = {"costs": True} if maze.cost_range[0] else {"costs": True, "wall": "none"}
    ends = _lost_ends(holds, maze)
    single = {name: tuple(cells[0]) for name, cells in ends.items() if len(cells) == 1}
    lost += [f"the {name}s" for name in ends if name not in single]
    options |= single
    are_in_walls = single and all(maze.walls[cell] for cell in single.values())
    if are_in_walls and "costs" in holds and not has_costs:
        options["wall"] = "1"  # or the 1s would be read as floor
    defaults = {"moves": file_format.moves if len(maze.shape) == 2 else None, **STEP_RULES}
    changed = [name for name, default in defaults.items() if getattr(maze, name) != default]
    return lost, options | {name: getattr(maze, name) for name in changed}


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
