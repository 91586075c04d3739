"""Heights from a separate source, resampled if they are on another grid than the maze."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.formats.raster.detection import IDENTITY_TRANSFORM
from mazeway.model import H, MazeSpec, World, with_source
from mazeway.model.geo import geodesy
from mazeway.model.geo.units import height_scale

ALIGNMENT_TOLERANCE = 0.01
"""Two grids are the same if their corners are no further apart than this, in cells."""

AT_ONCE = 1 << 16
"""The most cells that are resampled at once. Each needs about 200 bytes."""

READ_AT_ONCE = 1 << 22
"""The most heights that are read at once. This matters if their grid is much finer."""


def on_grid_of(maze: H, heights: MazeSpec, grid: Any) -> tuple[H, Any]:
    """Return the maze, and the `grid` of heights aligned with its cells.

    A maze that is not georeferenced takes the georeferencing of the heights.
    """
    own, other, summary = _georeference(maze), _georeference(heights), maze._source.summary
    if own and other and not _is_same_grid(own, other, maze, heights):
        grid = Resampled(grid, heights, maze)
        summary += ", heights resampled bilinearly"
    elif maze.shape != heights.shape:
        problem = f"has the shape {heights.shape}, not {maze.shape}."
        raise MazeError(problem, "To be resampled, both must be on a map.", subject="heights")
    if other and not own:
        maze = maze.replace(transform=other.transform, crs=other.crs)
        maze = with_source(maze, replace(maze._source, unit=heights.unit))
        maze = maze.replace(spacing=heights.spacing)
    elif own and other and other.crs and not own.crs:
        maze = maze.replace(crs=other.crs)
    files = (*maze._source.files, *heights._source.files)
    return with_source(maze, replace(maze._source, files=files, summary=summary)), grid


def to_metres(maze: H, heights: MazeSpec, height_unit: str | None) -> tuple[H, float]:
    """Return the maze with an updated summary, and the factor that converts heights to metres."""
    worlds = heights._source.world, maze._source.world
    crs = next((world.crs for world in worlds if world and world.crs), None)
    scale = height_scale(heights._source.value_unit, crs, maze.unit == "m", height_unit)
    summary = maze._source.summary + (f", heights in units of {scale:.6g} m" if scale != 1 else "")
    return with_source(maze, replace(maze._source, summary=summary)), scale


class Resampled:
    """Heights at the centres of a maze's cells, interpolated bilinearly a window at a time.

    A centre has no height if it lies outside the grid of heights, or in a cell with no data. Next
    to such a cell, only the neighbours that have data are used.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, grid: Any, heights: MazeSpec, maze: MazeSpec) -> None:
        own, other = maze._source.world, heights._source.world
        assert own and other
        self.grid, self.shape, self.own, self.other = grid, maze.shape, own, other
        self.wraps = heights.wrap == (False, True)
        self.in_memory = getattr(grid, "in_memory", True)
        self.chunk_bytes = getattr(grid, "chunk_bytes", 0)
        probes = np.stack(np.meshgrid(*(np.linspace(0, side - 1, 33) for side in self.shape)), -1)
        middle = other.to_world([np.subtract(heights.shape, 1) / 2])
        holds_middle = own.holding(middle, self.shape, own.crs and other.crs)[1].any()
        if not (holds_middle or self._to_heights_grid(probes.reshape(-1, 2))[1].any()):
            raise MazeError("covers no part of this map.", subject="heights")

    def __getitem__(self, window: tuple[slice, ...]) -> NDArray[Any]:
        rows, cols = (range(span.start, span.stop) for span in window)
        heights = np.empty((len(rows), len(cols)))
        self._fill(heights, rows, cols)
        return heights

    def _fill(self, heights: NDArray[np.float64], rows: range, cols: range) -> None:
        """Interpolate a window, splitting it in half until each part is within the size limits."""
        if heights.size <= AT_ONCE:
            cells = np.stack(np.meshgrid(rows, cols, indexing="ij"), axis=-1).reshape(-1, 2)
            places, is_inside = self._to_heights_grid(cells)
            places = places[is_inside]
            if not len(places) or np.prod(np.ptp(places, axis=0) + 2) <= READ_AT_ONCE:
                found = np.full(heights.size, np.nan)
                found[is_inside] = self._interpolate(places) if len(places) else np.nan
                heights[:] = found.reshape(heights.shape)
                return
        if len(rows) > len(cols):
            for half in np.s_[: len(rows) // 2, len(rows) // 2 :]:
                self._fill(heights[half], rows[half], cols)
        else:
            for half in np.s_[: len(cols) // 2, len(cols) // 2 :]:
                self._fill(heights[:, half], rows, cols[half])

    def _to_heights_grid(
        self, cells: NDArray[Any]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Return the cells' fractional positions in the heights, and which lie inside them."""
        other, shape = self.other, self.grid.shape
        points = other.own(self.own.to_world(cells), other.crs and self.own.crs)
        with np.errstate(invalid="ignore"):  # a point that cannot be projected is inf
            if lap := geodesy.lap(other.crs):
                west = other.corners(shape)[:, 0].min()
                points[:, 0] -= (points[:, 0] - west) // lap * lap
            places = other.places(points)
        return places, ((places >= 0) & (places < shape)).all(axis=1)

    def _interpolate(self, places: NDArray[np.float64]) -> NDArray[np.float64]:
        first = np.floor(places - 0.5).astype(np.int64)
        corners = first[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]
        weights = (1 - np.abs(places[:, None] - 0.5 - corners)).prod(axis=2)
        if self.wraps:
            corners[..., 1] %= self.grid.shape[1]
        corners = corners.clip(0, np.subtract(self.grid.shape, 1))
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1)) + 1
        window = self.grid[tuple(map(slice, low.tolist(), high.tolist()))]

        def at(cells: NDArray[Any]) -> NDArray[np.float64]:
            values = window[tuple(np.moveaxis(cells - low, -1, 0))].astype(float)
            return np.asarray(np.ma.filled(np.ma.masked_invalid(values), np.nan))

        values = at(corners)
        with np.errstate(invalid="ignore"):
            means = np.nansum(values * weights, axis=1) / weights.sum(1, where=~np.isnan(values))
        return np.where(np.isnan(at(places.astype(np.int64))), np.nan, means)


def _georeference(maze: MazeSpec) -> World | None:
    world = maze._source.world
    return world if world and world.transform != IDENTITY_TRANSFORM else None


def _is_same_grid(own: World, other: World, maze: MazeSpec, heights: MazeSpec) -> bool:
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * maze.shape
    points = own.own(other.corners(heights.shape), own.crs and other.crs)
    is_aligned = np.allclose(own.places(points), corners, 0, ALIGNMENT_TOLERANCE)
    return maze.shape == heights.shape and is_aligned
