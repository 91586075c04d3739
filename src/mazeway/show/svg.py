"""Draw any maze as SVG. One SVG unit is one cell."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mazeway.model import Mask, Maze, MazeSpec, Route
from mazeway.show import palette, thin_walls
from mazeway.show.barriers import THICKNESS, barriers_of
from mazeway.show.line import ends_of, line_of, line_width, link_ends, mark_radius
from mazeway.show.mosaic import as_png, caption_size, data_uri, enlarge, runs_of, size_of
from mazeway.show.original import picture_of
from mazeway.show.palette import css
from mazeway.show.picture import DOT_SPACING, background_mosaic, with_avoided_cells
from mazeway.show.placement import Placement, Points, Size, placement_of

MAX_VECTOR_CELLS = 500_000
"""Browsers are slow to draw a path of many more walls, so larger mazes are embedded as PNG."""

MAX_VECTOR_HEXAGONS = 50_000
"""The limit is lower for hexagons, because each one needs its own outline."""


def svg(
    maze: Maze,
    route: Route | None = None,
    *,
    corners: ArrayLike | None = None,
    tag: str = "",
    pixels: int | None = None,
) -> str:
    """Draw the maze, its start and goal, and the route (or the line through `corners`).

    `tag` is stored in the SVG's metadata.
    """
    maze, placement = with_avoided_cells(maze, route), placement_of(maze)
    parts = [f"<metadata>{tag}</metadata>"] if tag else []
    parts += [*_background(maze, placement), *_captions(placement), *_rules(maze)]
    parts += [*_line(maze, route, corners), *_ends(maze, route)]
    label = f"A maze of {' by '.join(map(str, maze.shape))} cells"
    return document(parts, size_of(placement, pixels=pixels), placement.size[::-1], label)


def document(parts: Iterable[str], size: Sequence[int | str], view: Size, label: str) -> str:
    """Return an SVG file. Its width and height are `size` on a page, and `view` in SVG units."""
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {view[0]:.10g} {view[1]:.10g}" role="img" aria-label="{label}">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _background(maze: Maze, placement: Placement) -> list[str]:
    whole = f'width="{placement.size[1]:.10g}" height="{placement.size[0]:.10g}"'
    paper = palette.FLOOR if placement.is_plain else palette.BETWEEN
    sheet, count = f'<rect {whole} fill="{css(paper)}"/>', math.prod(maze.shape)
    if placement.hexagons and count <= MAX_VECTOR_HEXAGONS:
        return [sheet, *_hexagons(maze, placement)]
    has_values = maze.costs is not None or maze.heights is not None
    has_shades = has_values or maze._uninflated is not None or placement.is_projected
    if not (has_shades or placement.hexagons or picture_of(maze)) and count <= MAX_VECTOR_CELLS:
        floor = [] if placement.is_plain else [_squares(placement.inside, palette.FLOOR)]
        return [sheet, *floor, _squares(placement.arrange(maze.walls, False), palette.WALL)]
    image = background_mosaic(maze)
    image = enlarge(image, placement, size_of(placement)) if placement.hexagons else image
    link = data_uri("png", as_png(image))
    return [f'<image {whole} style="image-rendering:pixelated" href="{link}"/>']


def _squares(squares: Mask, colour: palette.Colour) -> str:
    """Return a path with one rectangle for each run of squares along a row."""
    ends = runs_of(squares).reshape(-1, 4).tolist()
    runs = "".join(f"M{left} {row}H{right + 1}v1H{left}z" for row, left, _, right in ends)
    return f'<path fill="{css(colour)}" shape-rendering="crispEdges" d="{runs}"/>'


def _hexagons(maze: Maze, placement: Placement) -> Iterator[str]:
    """Yield one path for the hexagons of each colour."""
    colours = np.asarray(background_mosaic(maze))[placement.first_slots]
    corners = placement.centres_at(np.argwhere(placement.first_slots)) + placement.outline[0]
    sides = _format_points(np.diff(placement.outline, axis=0))
    edge = f'stroke="{css(palette.EDGE)}" stroke-width="0.03"'
    shades, which = np.unique(colours, axis=0, return_inverse=True)
    for index, colour in enumerate(shades.tolist()):
        starts = _format_points(corners[which.ravel() == index]).split()
        path = "".join(f"M{first}l{sides}z" for first in starts)
        yield f'<path fill="{css(colour)}" {edge} d="{path}"/>'


def _captions(placement: Placement) -> Iterator[str]:
    scale = placement.scale(size_of(placement))
    size = caption_size(placement, scale) / scale
    font = f'font-family="sans-serif" font-size="{size:.3g}" fill="{css(palette.CAPTION)}"'
    for text, slot, _ in placement.captions() if size else ():
        down, across = slot * placement.pitch
        yield f'<text x="{across:.2f}" y="{down - size / 4:.2f}" {font}>{text}</text>'


def _rules(maze: Maze) -> Iterator[str]:
    if maze.walls_between and not (placement := placement_of(maze)).is_projected:
        strokes = thin_walls.wall_strokes(maze, placement).astype(int).tolist()
        path = "".join(f"M{x} {y}L{to_x} {to_y}" for (y, x), (to_y, to_x) in strokes)
        pen = _pen(palette.WALL, thin_walls.THICKNESS)
        yield f'<path {pen} stroke-linecap="square" d="{path}"/>'
    if path := "".join(f"M{_format_points(stroke)}" for stroke in barriers_of(maze)):
        yield f'<path {_pen(palette.WALL, THICKNESS)} d="{path}"/>'
    radius = mark_radius(maze, bold=False)
    yield from _circles(link_ends(maze), 7 / 8 * radius, _pen(palette.JUMP, radius / 4))


def _line(maze: Maze, route: Route | None, corners: ArrayLike | None) -> Iterator[str]:
    placement, line, width = placement_of(maze), line_of(maze, route, corners), line_width(maze)
    arcs = line.arcs(placement.size)
    if path := "".join(f"M{_format_points(arc[:1])}Q{_format_points(arc[1:])}" for arc in arcs):
        dot = max(width / 3, max(placement.size) / 450)
        dots = f'stroke-linecap="round" stroke-dasharray="0 {DOT_SPACING * dot:.3g}"'
        yield f'<path {_pen(palette.JUMP, dot)} {dots} d="{path}"/>'
    yield from _circles(arcs[:, ::2], width / 2, f'fill="{css(palette.ROUTE)}"')
    pen = f'{_pen(palette.ROUTE, width)} stroke-linejoin="round" stroke-linecap="round"'
    for run in line.runs():
        yield f'<polyline {pen} points="{_format_points(run)}"/>'


def _ends(maze: MazeSpec, route: Route | None) -> Iterator[str]:
    radius = mark_radius(maze, bold=route is not None)
    starts, goals = map(placement_of(maze).centres, ends_of(maze, route))
    yield from _circles(starts, radius, f'fill="{css(palette.START)}"')
    for y, x in goals.reshape(-1, 2).tolist():
        yield (
            f'<rect x="{x - radius:.2f}" y="{y - radius:.2f}" width="{2 * radius:g}" '
            f'height="{2 * radius:g}" fill="{css(palette.GOAL)}"/>'
        )


def _circles(centres: Points, radius: float, style: str) -> Iterator[str]:
    for y, x in centres.reshape(-1, 2).round(3).tolist():
        yield f'<circle cx="{x}" cy="{y}" r="{radius:g}" {style}/>'


def _pen(colour: palette.Colour, width: float) -> str:
    return f'fill="none" stroke="{css(colour)}" stroke-width="{width:g}"'


def _format_points(points: Points) -> str:
    return " ".join(f"{x},{y}" for y, x in points.round(3).tolist())
