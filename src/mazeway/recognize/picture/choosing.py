"""Make whole readings of the best scenes, for the chooser that typed mazes share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Cell, Maze, Route
from mazeway.recognize.picture.body import ALIKE
from mazeway.recognize.picture.check import crosses_a_wall
from mazeway.recognize.picture.ends import GAP, MARK, Place, clear_ends
from mazeway.recognize.picture.ink import SHADES, Shade
from mazeway.recognize.picture.layout import Layout, lay_out
from mazeway.recognize.picture.marks import find_marks
from mazeway.recognize.picture.masks import dilate, in_sight
from mazeway.recognize.picture.scene import find_scenes
from mazeway.recognize.picture.sheet import Sheet
from mazeway.recognize.readings import CLEAR_LEAD, Reading, Signs
from mazeway.search.api import solve

CLEARLY_LESS = 0.93  # a scene with this share of the best one's merit is clearly beaten
UNDOUBTED = 0.8  # the least merit of a maze whose ends are two marks of one colour
MOST_READINGS = 4  # the scenes that are laid out
APART = 2  # the clear leads that a reading loses if its own ends are apart
SAME_PLACE = 2  # ends and routes within this many corridors are the same
SAME_AREA = 0.15  # and so are mazes within this share

Given: TypeAlias = tuple[Cell | None, Cell | None]


@dataclass(frozen=True, eq=False)
class PictureReading(Reading):
    """`ends` are its start and its goal, or else empty."""

    layout: Layout
    ends: list[Place]
    merit: float

    @property
    def score(self) -> float:
        """The signs of a picture are multiplied, so it is their logarithms that add."""
        is_apart = self.route is not None and not self.route
        return CLEAR_LEAD * (math.log(self.merit, 1 / CLEARLY_LESS) - APART * is_apart)

    @cached_property
    def route(self) -> Route | None:
        """The way between its ends."""
        return solve(self.maze) if self.ends else None

    @cached_property
    def ease(self) -> int:
        """0 with no route, 1 if that squeezes through a narrow place on its way, and else 2."""
        if not self.route or self.layout.narrows is None:
            return 2 * bool(self.route)
        skip = int(SAME_PLACE * self.layout.corridor)
        return 1 if self.layout.narrows[tuple(self.route.cells[skip:-skip].T)].any() else 2

    def has_ends_of(self, other: "PictureReading") -> bool:
        """Say whether both have a route's ends, and much the same."""
        reach = SAME_PLACE * self.layout.corridor
        same = [a for a in self.ends if any(math.dist(a.cell, b.cell) < reach for b in other.ends)]
        return len(same) == 2

    def mends(self, other: "PictureReading", is_smaller: bool) -> bool:
        """Say whether it is the other without the ruled lines, the creases or the frame."""
        is_within = bool(is_smaller and self.route and self.layout.gaps)
        is_easier = self.ease + is_within > other.ease
        return is_easier and self.options == other.options and self.has_ends_of(other)

    def agrees_with(self, other: "PictureReading") -> bool:
        """Say whether both give much the same answer, or no option could tell them apart."""
        if not (self.route and other.route and self.has_ends_of(other)):
            return False
        near = np.zeros_like(self.layout.blocked)
        near[tuple(other.route.cells.T)] = True
        near = dilate(near, SAME_PLACE * self.layout.corridor)
        return self.options == other.options or bool(near[tuple(self.route.cells.T)].all())


def reading_of(layout: Layout, given: Given, merit: float = 1) -> PictureReading:
    """Give a layout its ends. Where one is given, the other is the one found further from it."""
    ends = clear_ends(layout.places)
    is_pair = ends and ends[0].weight == MARK and ends[0].what == ends[1].what
    if is_pair and (merit < UNDOUBTED or in_sight(layout.blocked, ends[0].cell, ends[1].cell)):
        ends = []  # they may be two letters of a word, or two corners of a board
    if cell := given[0] or given[1]:
        far = sorted(ends, key=lambda place: math.dist(place.cell, cell))[1:]
        ends = [end for each in given for end in ([Place(each)] if each else far)]
    ends = ends if len(ends) == 2 else []
    start, goal = [end.cell for end in ends] or (None, None)
    maze = Maze(layout.blocked, start=start, goal=goal)
    return PictureReading(maze, {"wall": layout.shade}, Signs(), layout, ends, merit)


def readings_of(sheet: Sheet, wall: str | None, given: Given) -> list[PictureReading]:
    """Return the readings that differ, the best first, without any whose route crosses a wall."""
    cells, marks = [end for end in given if end], find_marks(sheet)
    shades = [Shade(sheet, name) for name in SHADES if wall in (None, name)]
    if not (scenes := find_scenes(shades, marks, cells)):
        raise MazeError("there is no maze in this picture: it has no lines.")
    readings, first = list[PictureReading](), scenes[0].body
    for scene in scenes[: math.ceil(MOST_READINGS / sheet.bulk)]:
        best = readings[0] if readings else None
        if best and (not best.ends or (best.ease == 2 and scene.merit < CLEARLY_LESS * best.merit)):
            break
        body, new = scene.body, reading_of(lay_out(scene, cells), given, scene.merit)
        if new.route and crosses_a_wall(scene, new.layout, new.route.cells):
            continue
        is_other_ink = scene.shade is scenes[0].shade and body.pieces is not first.pieces
        is_fuller = body.traced > (1 + ALIKE) * first.traced
        if not best or new.mends(best, is_smaller=body.area < (1 - SAME_AREA) * first.area):
            readings[:1] = [new]
        elif not new.ends and is_fuller and len(new.layout.gaps) > 2 and best.ends[0].weight == GAP:
            return [new]  # the best may be only a part of the maze
        elif new.route and not (is_other_ink and body.covers(first, SAME_AREA)):
            readings += [] if any(map(new.agrees_with, readings)) else [new]
    return sorted(readings, key=lambda reading: -reading.score)
