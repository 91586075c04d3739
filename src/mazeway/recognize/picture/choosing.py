"""Turn the best scenes into complete readings, for `readings.choose` to pick from."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Cell, Maze, Route
from mazeway.recognize.picture.body import SAME_BODY_TOLERANCE
from mazeway.recognize.picture.check import crosses_a_wall
from mazeway.recognize.picture.ends import GAP, MARK, Place, obvious_ends
from mazeway.recognize.picture.ink import SHADES, Shade
from mazeway.recognize.picture.layout import Layout, build_layout
from mazeway.recognize.picture.marks import find_marks
from mazeway.recognize.picture.masks import dilate, has_line_of_sight
from mazeway.recognize.picture.scene import find_scenes
from mazeway.recognize.picture.sheet import Sheet
from mazeway.recognize.readings import CLEAR_LEAD, Reading, Signs
from mazeway.search.api import solve

CLEARLY_LESS = 0.93  # a scene with less than this fraction of the best merit has clearly lost
CONFIDENT_MERIT = 0.8  # the minimum merit for taking two marks of one colour as the ends
MAX_READINGS = 4  # the number of scenes for which a layout is built
# The penalty, in multiples of `CLEAR_LEAD`, for having no route between the ends.
NO_ROUTE_PENALTY = 2
SAME_PLACE = 2  # ends and routes within this many corridors are the same
SAME_AREA = 0.15  # mazes whose areas differ by less than this fraction are the same

Given: TypeAlias = tuple[Cell | None, Cell | None]


@dataclass(frozen=True, eq=False)
class PictureReading(Reading):
    """One interpretation of a picture. `ends` holds its start and its goal, or is empty."""

    layout: Layout
    ends: list[Place]
    merit: float

    @property
    def score(self) -> float:
        """The logarithm of the merit, because a reading's score is a sum and merit is a product."""
        is_unreachable = self.route is not None and not self.route
        leads = math.log(self.merit, 1 / CLEARLY_LESS) - NO_ROUTE_PENALTY * is_unreachable
        return CLEAR_LEAD * leads

    @cached_property
    def route(self) -> Route | None:
        """The route between the ends, or None if there are no ends."""
        return solve(self.maze) if self.ends else None

    @cached_property
    def route_quality(self) -> int:
        """0 if there is no route, 1 if the route passes through a very narrow place, else 2."""
        if not self.route or self.layout.narrow_doors is None:
            return 2 * bool(self.route)
        skip = int(SAME_PLACE * self.layout.corridor)
        return 1 if self.layout.narrow_doors[tuple(self.route.cells[skip:-skip].T)].any() else 2

    def has_same_ends(self, other: "PictureReading") -> bool:
        """Return True if both readings have two ends, at about the same positions."""
        reach = SAME_PLACE * self.layout.corridor
        same = [a for a in self.ends if any(math.dist(a.cell, b.cell) < reach for b in other.ends)]
        return len(same) == 2

    def improves_on(self, other: "PictureReading", is_smaller: bool) -> bool:
        """Return True if this is the maze of `other` without its ruled lines, creases or frame."""
        is_within = bool(is_smaller and self.route and self.layout.gaps)
        is_easier = self.route_quality + is_within > other.route_quality
        return is_easier and self.options == other.options and self.has_same_ends(other)

    def agrees_with(self, other: "PictureReading") -> bool:
        """Return True if both give about the same route, or no option could tell them apart."""
        if not (self.route and other.route and self.has_same_ends(other)):
            return False
        near = np.zeros_like(self.layout.blocked)
        near[tuple(other.route.cells.T)] = True
        near = dilate(near, SAME_PLACE * self.layout.corridor)
        return self.options == other.options or bool(near[tuple(self.route.cells.T)].all())


def reading_of(layout: Layout, given: Given, merit: float = 1) -> PictureReading:
    """Choose a layout's ends. If the user gave one, the other is the found end farther from it."""
    ends = obvious_ends(layout.places)
    is_pair = ends and ends[0].weight == MARK and ends[0].what == ends[1].what
    if is_pair and (
        merit < CONFIDENT_MERIT or has_line_of_sight(layout.blocked, ends[0].cell, ends[1].cell)
    ):
        ends = []  # they may be two letters of a word, or two corners of a board
    if cell := given[0] or given[1]:
        far = sorted(ends, key=lambda place: math.dist(place.cell, cell))[1:]
        ends = [end for each in given for end in ([Place(each)] if each else far)]
    ends = ends if len(ends) == 2 else []
    start, goal = [end.cell for end in ends] or (None, None)
    maze = Maze(layout.blocked, start=start, goal=goal)
    return PictureReading(maze, {"wall": layout.shade}, Signs(), layout, ends, merit)


def readings_of(sheet: Sheet, wall: str | None, given: Given) -> list[PictureReading]:
    """Return the distinct readings, best first, except those whose route crosses a wall."""
    cells, marks = [end for end in given if end], find_marks(sheet)
    shades = [Shade(sheet, name) for name in SHADES if wall in (None, name)]
    if not (scenes := find_scenes(shades, marks, cells)):
        raise MazeError("there is no maze in this picture: it has no lines.")
    readings, first = list[PictureReading](), scenes[0].body
    for scene in scenes[: math.ceil(MAX_READINGS / sheet.size_ratio)]:
        best = readings[0] if readings else None
        if best and (
            not best.ends or (best.route_quality == 2 and scene.merit < CLEARLY_LESS * best.merit)
        ):
            break
        body, new = scene.body, reading_of(build_layout(scene, cells), given, scene.merit)
        if new.route and crosses_a_wall(scene, new.layout, new.route.cells):
            continue
        is_other_ink = scene.shade is scenes[0].shade and body.pieces is not first.pieces
        is_fuller = body.traced > (1 + SAME_BODY_TOLERANCE) * first.traced
        if not best or new.improves_on(best, is_smaller=body.area < (1 - SAME_AREA) * first.area):
            readings[:1] = [new]
        elif not new.ends and is_fuller and len(new.layout.gaps) > 2 and best.ends[0].weight == GAP:
            return [new]  # the best may be only a part of the maze
        elif new.route and not (is_other_ink and body.covers(first, SAME_AREA)):
            readings += [] if any(map(new.agrees_with, readings)) else [new]
    return sorted(readings, key=lambda reading: -reading.score)
