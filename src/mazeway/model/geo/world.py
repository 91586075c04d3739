"""Where a maze's cells lie in the world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import Choice, MazeError
from mazeway.model.geo import geodesy
from mazeway.model.geo.geodesy import LONLAT, Points
from mazeway.model.grid.cells import Cells, Shape


@dataclass(frozen=True)
class World:
    """The georeferencing of a map.

    `transform` is the affine `(a, b, c, d, e, f)` of GIS: the top left corner of a cell is at
    `x = a * col + b * row + c` and `y = d * col + e * row + f`. `crs` is well-known text.
    A method's `crs` argument is the system of its points, or None for the map's system.
    """

    transform: tuple[float, float, float, float, float, float]
    crs: str | None = None

    def to_world(self, cells: ArrayLike, crs: Any = None) -> Points:
        """Return the `(x, y)` of each cell's centre. Cells may be fractions, and off the map."""
        matrix = np.reshape(self.transform, (2, 3))
        points: Points = (np.asarray(cells)[..., ::-1] + 0.5) @ matrix[:, :2].T + matrix[:, 2]
        if crs is None:
            return points
        return geodesy.converted(points, self._own_crs(), geodesy.as_wkt(crs))

    def to_cell(self, points: ArrayLike, shape: Shape, crs: Any, remedy: Choice) -> Cells:
        """Return the `(row, col)` that contains each point, or raise `MazeError` if it is outside.

        `remedy` is the option to suggest if the point seems to be in degrees.
        """
        try:
            given = np.asarray(points, float)
        except (TypeError, ValueError):
            given = np.empty(0)
        if given.ndim not in (1, 2) or given.shape[-1] != 2 or not np.isfinite(given).all():
            raise MazeError(f"{points!r:.60} is not a point (x, y), or points shaped (n, 2).")
        flat = given.reshape(-1, 2)
        cells, is_inside = self.holding(flat, shape, crs)
        if not is_inside.all():
            raise self.outside_error(flat[is_inside.argmin()], shape, crs, remedy)
        return cells.reshape(given.shape)

    def holding(self, points: Points, shape: Shape, crs: Any) -> tuple[Cells, NDArray[np.bool_]]:
        """Return the cell of each point, and a mask of the points that are on the map."""

        def inside(places: Points) -> NDArray[np.bool_]:
            return np.asarray(((places >= 0) & (places < shape)).all(axis=1))

        points = self.own(points, crs)
        places = self.places(points)
        if not inside(places).all() and (lap := geodesy.lap(self.crs)):
            west = self.corners(shape)[:, 0].min()
            with np.errstate(invalid="ignore"):
                wrapped = np.column_stack([west + (points[:, 0] - west) % lap, points[:, 1]])
            places = np.where(inside(places)[:, None], places, self.places(wrapped))
        is_inside = inside(places)
        return np.where(is_inside[:, None], places, 0).astype(np.int32), is_inside

    def own(self, points: Points, crs: Any) -> Points:
        """Convert points to this world's system."""
        if crs is None:
            return points
        return geodesy.converted(points, geodesy.as_wkt(crs), self._own_crs())

    def places(self, points: Points) -> Points:
        """Return fractional rows and columns, measured from the map's corner."""
        return self.in_cells(points - self.transform[2::3])

    def in_cells(self, offsets: Points) -> Points:
        """Convert differences in x and y to differences in rows and columns."""
        matrix = np.reshape(self.transform, (2, 3))[:, :2]
        return np.linalg.solve(matrix, offsets.reshape(-1, 2).T).T[:, ::-1].reshape(offsets.shape)

    def outside_error(
        self, point: Points, shape: Shape, crs: Any, remedy: Choice | str
    ) -> MazeError:
        """Return the error for a point that is off the map, with the map's extent in its system."""
        edges = np.linspace(0, 1, 33)[:, None, None] * np.diag(shape)
        rim = self.to_world(np.vstack([edges, shape - edges]).reshape(-1, 2) - 0.5, crs)
        rim = rim[np.isfinite(rim).all(axis=1)]
        problem = f"the point ({point[0]:.10g}, {point[1]:.10g}) is outside this map"
        if len(rim):
            (west, south), (east, north) = rim.min(axis=0), rim.max(axis=0)
            in_degrees = crs is not None and geodesy.is_geographic(geodesy.as_wkt(crs))
            x, y = ("longitude", "latitude") if in_degrees else "xy"
            digits = ".10g" if crs is None else ".7g"
            problem += f", where {x} runs from {west:{digits}} to {east:{digits}}"
            problem += f" and {y} from {south:{digits}} to {north:{digits}}"
        return MazeError(f"{problem}.", *self.advice(point, shape, crs, remedy))

    def advice(
        self, point: Points, shape: Shape, crs: Any, remedy: Choice | str
    ) -> tuple[Any, ...]:
        """Return advice if swapping x and y, or using another system, puts the point on the map."""

        def fits(point: Points, crs: Any) -> bool:
            try:
                return bool(self.holding(point[None], shape, crs)[1][0])
            except MazeError:
                return False

        if fits(point[::-1], crs):
            advice = "A point is x,y, with longitude before latitude: did you mean {}?"
            return advice, f"({point[1]:.10g}, {point[0]:.10g})"
        if crs is not None and fits(point, None):
            return ("It would fit in the map's own coordinates, so its system may be wrong.",)
        if crs is None and not geodesy.is_geographic(self.crs):
            if fits(point, LONLAT):
                return "If it is a longitude and a latitude, say {}.", remedy
            if fits(point[::-1], LONLAT):
                return "If it is a latitude and a longitude, swap them and say {}.", remedy
        return ()

    def corners(self, shape: Shape) -> Points:
        """Return the `(x, y)` of the map's four corners."""
        return self.to_world(np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * shape - 0.5)

    def _own_crs(self) -> str:
        if self.crs is None:
            raise MazeError("this maze has no coordinate system, so it takes only its own x,y.")
        return self.crs


def world_of(transform: Any, crs: Any) -> World:
    """Check the arguments `transform` and `crs` of `Maze`."""
    if transform is None:
        raise MazeError("needs a transform too, to place the cells.", subject="crs")
    try:
        a, b, c, d, e, f, *rest = map(float, transform)
        is_valid = rest in ([], [0, 0, 1]) and np.isfinite(1 / (a * e - b * d))
        # GDAL's order is (west, width, 0, north, 0, -height), and `west` may be 0.
        is_gdal_order = b and not c and not e and (a or (f < 0 and abs(d) != abs(b)))
        is_valid &= not is_gdal_order
        is_valid &= (np.abs([a, b, c, d, e, f]) <= 1e100).all()
    except (ArithmeticError, TypeError, ValueError):
        is_valid = False
    if not is_valid:
        raise MazeError(
            f"is {transform!r:.80}, but must be an affine (a, b, c, d, e, f) in rasterio's order, "
            "such as (30, 0, west, 0, -30, north).",
            subject="transform",
        )
    return World((a, b, c, d, e, f), None if crs is None else geodesy.as_wkt(crs))
