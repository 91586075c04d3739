"""When to ask and not to answer, and what: any picture parts into wall and floor of some sort."""

import itertools
from dataclasses import dataclass

from mazeway.errors import ANY_CELL, Choice, MazeError
from mazeway.files import Options
from mazeway.model import Cell, Shape
from mazeway.recognize.picture.check import has_bridges, is_cut_up
from mazeway.recognize.picture.choosing import PictureReading
from mazeway.recognize.picture.ends import GAP, Place
from mazeway.recognize.picture.ink import SHADES
from mazeway.recognize.readings import choose

CREDIBLE = 0.58  # the least merit of a maze in a picture that is not crisp
CONCEIVABLE = 0.35  # or where its only marks are two dots, or its ends are given
SURE = 0.7  # or where it has no way through
MOST_LISTED = 8
SAY_CELLS = "{}, in pixels from the top left."


class NoMaze(MazeError):
    """No reading of the picture looks like a maze."""


@dataclass(frozen=True)
class Questions:
    """What the user has said, and the sheet's `zoom` in a picture of this `shape`."""

    options: Options
    shape: Shape
    zoom: int = 1
    crisp: bool = True
    noisy: bool = False

    def about(self, readings: list[PictureReading]) -> MazeError | None:
        """Return what must be asked before the first of these readings is taken, if anything."""
        if not readings:
            advice = "Crop the picture to the maze, or name the shade of its walls with {wall}."
            return MazeError("the only way that was found crosses what looks like a wall.", advice)
        best, wall = readings[0], self.options.wall
        missing = self._unsaid(start=ANY_CELL, goal=ANY_CELL)
        if not missing and (wall or not best.ends):
            return None
        marked = [place for place in best.layout.places if place.weight > GAP]
        is_meant = not missing or [place.is_dot for place in marked] == [True, True]
        if best.merit < (CONCEIVABLE if is_meant else CREDIBLE) and not (self.crisp or wall):
            advice = "If there is one, crop the picture to it, or say "
            advice += SAY_CELLS if missing else "{}."
            offers = [missing] if missing else [{"wall": each} for each in SHADES]
            return NoMaze("there seems to be no maze in this picture.", advice, offers)
        is_apart = best.route is not None and best.route.outcome == "unreachable"
        choice = self._choice(best) if best.ends else best.options | missing
        if not wall and (is_apart or not self.noisy) and has_bridges(best.layout):
            problem = "this maze seems to have bridges, and no route here can pass under one."
            return MazeError(problem, "To take them for walls, say {}.", choice)
        if not best.ends or (len(missing) == 2 and not best.route and not is_apart):  # or blocked
            return self._which_ends(best.layout.places, missing, "the ends are not clear.")
        try:
            choose(readings, "")
        except MazeError:
            offers = [self._choice(each) for each in readings]
            return MazeError("this picture can be read in more than one way.", "Say {}.", offers)
        is_poor = best.merit < SURE and not self.crisp
        is_doubtful = is_apart and (is_poor or is_cut_up(best.layout))
        if is_apart and missing and (is_doubtful or not self.crisp):
            problem = "no way was found between the ends."
            return self._which_ends(best.layout.places, missing, problem)
        if is_doubtful:
            problem = "no way was found, but the picture may be misread, or have bridges:"
            return MazeError(problem, "see {understood}. If it is read rightly, say {}.", choice)
        return None

    def full_size(self, place: Place) -> Cell:
        """Return the picture's pixel for a place on the sheet."""
        pairs = zip(place.cell, self.shape, strict=True)
        row, col = (min(at * self.zoom + self.zoom // 2, size - 1) for at, size in pairs)
        return row, col

    def _unsaid(self, **choice: object) -> Choice:
        return {name: choice[name] for name in choice if getattr(self.options, name) is None}

    def _choice(self, reading: PictureReading) -> Choice:
        start, goal = map(self.full_size, reading.ends)
        return self._unsaid(**reading.options, start=start, goal=goal)

    def _which_ends(self, places: list[Place], missing: Choice, problem: str) -> MazeError:
        """List the places, and offer each pair of them as a choice, the likeliest first."""
        whats = {self.full_size(place): place.what for place in places[:MOST_LISTED]}
        listed = [f"{what} at {row},{col}" for (row, col), what in whats.items()]
        listed += [f"{len(places) - MOST_LISTED} more"] if len(places) > MOST_LISTED else []
        problem += f" There is {'; '.join(listed)}."
        if not places:
            problem = "the maze has no gaps in its outer wall and no marks."
        pairs = itertools.combinations(whats, min(len(missing), len(whats)))
        offers = [dict(zip(missing, pair, strict=False)) for pair in pairs if pair]
        return MazeError(problem, "Say " + SAY_CELLS, missing, *offers)
