"""Draw one step of a search as coloured characters that fit a terminal.

A cell takes two columns if there is space, so that it looks square, and otherwise one. A maze that
is still too large is drawn in half blocks (two pixels per character), and reduced if necessary.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style

from mazeway.model import Maze, Route, Shape
from mazeway.show import palette
from mazeway.show.frames import TINTS
from mazeway.show.line import cells_crossed, ends_of, jumps_in
from mazeway.show.mosaic import resized
from mazeway.show.palette import css
from mazeway.show.picture import cell_mosaic, with_avoided_cells
from mazeway.show.placement import Placement
from mazeway.show.replay import CellState, Replay
from mazeway.show.text import ROUTE
from mazeway.show.thick_walls import on_thick_walls, with_thick_walls

Glyph: TypeAlias = tuple[str, str]
"""A character and its Rich style."""

ON_ROUTE, JUMP, START, GOAL, HEAD = range(len(CellState), len(CellState) + 5)
"""The marks that are drawn over a cell. Their numbers follow those of `CellState`."""

GLYPHS: dict[int, Glyph] = {
    CellState.FRONTIER: ("o", f"bold {css(palette.FRONTIER[0])}"),
    CellState.GOAL_FRONTIER: ("o", f"bold {css(palette.FRONTIER[1])}"),
    CellState.VISITED: ("x", f"dim {css(palette.FRONTIER[0])}"),
    CellState.GOAL_VISITED: ("x", f"dim {css(palette.FRONTIER[1])}"),
    ON_ROUTE: (ROUTE, f"bold {css(palette.FLOOR)} on {css(palette.ROUTE)}"),
    JUMP: ("◇", f"bold {css(palette.FLOOR)} on {css(palette.JUMP)}"),
    START: ("S", f"bold {css(palette.FLOOR)} on {css(palette.START)}"),
    GOAL: ("G", f"bold {css(palette.WALL)} on {css(palette.GOAL)}"),
    HEAD: ("◎", "bold bright_red"),
}
WALL: Glyph = ("█", "bright_black")
FLOOR: Glyph = ("·", "dim")
"""Marks the floor where a blank could also be a gap between layers or around hexagons."""

_SHADES = " ░▒▓█"
_GREYS = 16
_MARK_COLOURS = (*TINTS, palette.ROUTE, palette.JUMP, palette.START, palette.GOAL, palette.ROUTE)
_WALL_VISIBILITY = (1, 0.2, 0.2, 0.4, 0.4, 0, 0, 0, 0, 0)
"""For each mark, how much of the wall in a reduced pixel shows through it."""

_PRIORITY = np.array([0, 2, 2, 1, 1, 3, 4, 5, 5, 6])
"""For each mark, its priority when two cells share one character."""


class Screen:
    """Draws the steps of one search. `bounds` gives the lines and columns available."""

    def __init__(self, maze: Maze, route: Route, bounds: Shape, coloured: bool) -> None:
        if maze.walls_between:
            closed = with_avoided_cells(maze, route)
            maze, route = with_thick_walls(closed), on_thick_walls(maze, route)
        lines, columns = bounds
        self._placement = placement = _fitting_placement(maze, bounds)
        rows, cols = placement.shape
        self.uses_half_blocks = rows > lines or cols > columns
        self.coloured = coloured
        self._wide = not self.uses_half_blocks and 2 * cols <= columns and placement.span[1] == 1
        scale = min(1, 2 * lines / rows, columns / cols)
        shape = max(1, int(rows * scale + 1e-9)), max(1, int(cols * scale + 1e-9))
        self._reduced = shape != placement.shape
        self.replay = Replay(maze, route, shape, placement)
        jumps = np.flatnonzero(jumps_in(maze, route.cells))
        self.has_jumps = len(jumps) > 0
        jump_ends = route.cells[np.append(jumps, jumps + 1)]
        marked = cells_crossed(maze, route), jump_ends, *ends_of(maze, route)
        self._marked = [np.concatenate(self.replay.indices(cells)) for cells in marked]
        ground = cell_mosaic(with_avoided_cells(maze, route), placement)
        light = np.asarray(resized(ground, shape[::-1]).convert("L"), float)
        self._darkness = ((255 - light) / (255 - palette.WALL[0])).clip(0, 1)

    def lines(self, step: int, solved: bool = False) -> Iterator[list[Segment]]:
        """Draw a step, with the current cell or, if `solved`, the route."""
        marks = self.replay.seek(step).copy()
        for mark, indices in zip((ON_ROUTE, JUMP, START, GOAL), self._marked, strict=True):
            if solved or mark >= START:
                marks.put(indices, mark)
        for head in () if solved else self.replay.head_slots(step):
            marks[head] = HEAD
        rows = self._half_blocks(marks) if self.uses_half_blocks else self._characters(marks)
        for row in rows:
            yield [
                Segment("".join(text for text, _ in run), Style.parse(style))
                for style, run in groupby(row, key=lambda glyph: glyph[1])
            ]

    def _characters(self, marks: NDArray[np.uint8]) -> list[list[Glyph]]:
        width = 1 + self._wide
        glyphs = {mark: (text.ljust(width), style) for mark, (text, style) in GLYPHS.items()}
        ground = [(shade * width, css(palette.COSTLY)) for shade in _SHADES[:-1]]
        ground.append((WALL[0] * width, WALL[1]))
        shades = (self._darkness * 4).round().astype(int)
        sheet = [
            [glyphs.get(mark) or ground[shade] for mark, shade in zip(row, under, strict=True)]
            for row, under in zip(marks.tolist(), shades.tolist(), strict=True)
        ]
        if not self._placement.is_plain:
            self._separate_cells(sheet, marks, shades)
        return sheet

    def _separate_cells(
        self, sheet: list[list[Glyph]], marks: NDArray[np.uint8], shades: NDArray[Any]
    ) -> None:
        """Draw the floor as dots, keep one mark per hexagon, and write the layers' captions."""
        placement, width = self._placement, 1 + self._wide
        for row, col in np.argwhere(placement.first_slots & (marks == 0) & (shades == 0)).tolist():
            sheet[row][col] = FLOOR[0].ljust(width), FLOOR[1]
        is_upright = placement.span[0] == 2  # a second line would join a hexagon to the one below
        for row, col in np.argwhere(~placement.first_slots & ((marks > 0) | is_upright)).tolist():
            sheet[row][col] = " " * width, "" if is_upright else sheet[row][col][1]
        for text, (row, col), max_width in placement.captions():
            length = min(max_width, placement.shape[1] - col)
            line = text[: length * width].ljust(length * width)
            for at in range(length):
                sheet[row - 1][col + at] = line[at * width : (at + 1) * width], "dim"

    def _half_blocks(self, marks: NDArray[np.uint8]) -> Iterator[list[Glyph]]:
        upper, lower = _halves(marks)
        shown = np.where(_PRIORITY[upper] >= _PRIORITY[lower], upper, lower)
        greys = (self._darkness * _GREYS).round().astype(int)
        above, below = _halves(marks.astype(int) * (_GREYS + 1) + greys)
        draw = _pixels if self.coloured else _shade if self._reduced else _block
        lettered = shown >= (START if self.coloured else CellState.FRONTIER)
        for row in np.stack([shown * lettered, above, below], axis=2).tolist():
            yield [_letter(mark) if mark else draw(top, bottom) for mark, top, bottom in row]


def _fitting_placement(maze: Maze, bounds: Shape) -> Placement:
    """Return the first placement that fits: two columns per cell, one column, or half blocks."""
    lines, columns = bounds
    for height, width in (lines, 2), (lines, 1), (2 * lines, 1):
        placement = Placement(maze._lattice, (height, columns), width)
        if placement.shape[0] <= height and placement.shape[1] * width <= columns:
            break
    return placement


def _halves(grid: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    even = np.pad(grid, ((0, len(grid) % 2), (0, 0)), "edge")
    return even[::2], even[1::2]


def _letter(mark: int) -> Glyph:
    text, style = GLYPHS[mark]
    return text, f"{style} on {css(palette.FLOOR)}" if mark == HEAD else style


@cache
def _pixels(top: int, bottom: int) -> Glyph:
    return "▀", f"{_colour(top)} on {_colour(bottom)}"


def _colour(pixel: int) -> str:
    mark, grey = divmod(pixel, _GREYS + 1)
    wall = _WALL_VISIBILITY[mark] * grey / _GREYS
    mixed = np.average([_MARK_COLOURS[mark], palette.WALL], axis=0, weights=[1 - wall, wall])
    return css(mixed.astype(int).tolist())


def _block(top: int, bottom: int) -> Glyph:
    return " ▀▄█"[(top == _GREYS) + 2 * (bottom == _GREYS)], ""


def _shade(top: int, bottom: int) -> Glyph:
    return _SHADES[round((top + bottom) * 2 / _GREYS)], ""
