"""Decide whether to ask the user instead of answering, since any picture gives some reading."""

import itertools
from dataclasses import dataclass

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cell, Shape
from mazeway.recognize.picture.check import has_bridges, is_fragmented
from mazeway.recognize.picture.choosing import PictureReading
from mazeway.recognize.picture.ends import GAP, Place
from mazeway.recognize.picture.ink import SHADES
from mazeway.recognize.readings import choose

MIN_MERIT = 0.58  # the minimum merit of a maze in a picture that is not crisp
MIN_MERIT_WITH_ENDS = 0.35  # the same, if its only marks are two dots or its ends are given
MIN_MERIT_IF_UNREACHABLE = 0.7  # the same, for reporting that there is no route
MAX_LISTED = 8
SAY_CELLS = "{}, in pixels from the top left."


class NoMaze(MazeError):
    """No reading of the picture looks like a maze."""


@dataclass(frozen=True)
class Questions:
    """The user's options, and facts about the picture: its `shape`, and its sheet's `zoom`."""

    options: Options
    shape: Shape
    zoom: int = 1
    is_crisp: bool = True
    noisy: bool = False

    def about(self, readings: list[PictureReading]) -> MazeError | None:
        """Return the question to ask before using the first reading, or None if there is none."""
        if not readings:
            advice = "Crop the picture to the maze, or name the shade of its walls with {wall}."
            return MazeError("the only way that was found crosses what looks like a wall.", advice)
        best, wall = readings[0], self.options.wall
        missing = self._not_given(start=ANY_CELL, goal=ANY_CELL)
        if not missing and (wall or not best.ends):
            return None
        marked = [place for place in best.layout.places if place.weight > GAP]
        has_ends = not missing or [place.is_dot for place in marked] == [True, True]
        min_merit = MIN_MERIT_WITH_ENDS if has_ends else MIN_MERIT
        is_unlike_a_maze = best.merit < min_merit and not self.is_crisp
        if is_unlike_a_maze and wall:  # the user says that it is one, but its ends are a guess
            return self._which_ends(best.layout.places, missing, "the ends are not clear.")
        if is_unlike_a_maze:
            advice = "If there is one, crop the picture to it, or say "
            advice += SAY_CELLS if missing else "{}."
            choices = [missing] if missing else [{"wall": each} for each in SHADES]
            return NoMaze("there seems to be no maze in this picture.", advice, choices)
        is_unreachable = best.route is not None and best.route.outcome == "unreachable"
        choice = self._choice(best) if best.ends else best.options | missing
        if not wall and (is_unreachable or not self.noisy) and has_bridges(best.layout):
            problem = "this maze seems to have bridges, and no route here can pass under one."
            return MazeError(problem, "To take them for walls, say {}.", choice)
        if not best.ends or (len(missing) == 2 and not best.route and not is_unreachable):
            return self._which_ends(best.layout.places, missing, "the ends are not clear.")
        try:
            choose(readings, "")
        except MazeError:
            choices = [self._choice(each) for each in readings]
            return MazeError("this picture can be read in more than one way.", "Say {}.", choices)
        is_poor = best.merit < MIN_MERIT_IF_UNREACHABLE and not self.is_crisp
        is_doubtful = is_unreachable and (is_poor or is_fragmented(best.layout))
        if is_unreachable and missing and (is_doubtful or not self.is_crisp):
            problem = "no way was found between the ends."
            return self._which_ends(best.layout.places, missing, problem)
        if is_doubtful:
            problem = "no way was found, but the picture may be misread, or have bridges."
            return MazeError(problem, "See {understood}. If it was read correctly, say {}.", choice)
        return None

    def full_size(self, place: Place) -> Cell:
        """Return the picture's pixel for a place on the sheet."""
        pairs = zip(place.cell, self.shape, strict=True)
        row, col = (min(at * self.zoom + self.zoom // 2, size - 1) for at, size in pairs)
        return row, col

    def _not_given(self, **choice: object) -> Choice:
        return {name: choice[name] for name in choice if getattr(self.options, name) is None}

    def _choice(self, reading: PictureReading) -> Choice:
        start, goal = map(self.full_size, reading.ends)
        return self._not_given(**reading.options, start=start, goal=goal)

    def _which_ends(self, places: list[Place], missing: Choice, problem: str) -> MazeError:
        """List the places, and offer each pair of them as a choice, the likeliest first."""
        descriptions = {self.full_size(place): place.what for place in places[:MAX_LISTED]}
        listed = [f"{what} at {row},{col}" for (row, col), what in descriptions.items()]
        listed += [f"{len(places) - MAX_LISTED} more"] if len(places) > MAX_LISTED else []
        if not places:
            problem = "the maze has no gaps in its outer wall and no marks."
            return MazeError(problem, "Say " + SAY_CELLS, missing)
        pairs = itertools.combinations(descriptions, min(len(missing), len(descriptions)))
        choices = [dict(zip(missing, pair, strict=False)) for pair in pairs if pair]
        return MazeError(
            problem, "There is {}. Say " + SAY_CELLS, "; ".join(listed), missing, *choices
        )
