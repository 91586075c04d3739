"""Any-angle moves: their errors against analytic answers, and their speed.

Run `python -m benchmarks.true_distances [errors] [fields] [queries]`.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import mazeway
from benchmarks.harness import best_time, in_new_process, peak_growth, print_table, samples, timed
from mazeway import Maze, Solver

FAR = 20
"""Errors are measured from this many cells from the source."""


class Case(NamedTuple):
    """The arguments of a maze, its true field, and the relative errors that are aimed for."""

    given: dict[str, Any]
    source: tuple[int, ...]
    true: np.ndarray
    field_target: float = 0.0025
    route_target: float = 0.01


def rising_speed(spacing, side, small=False):
    """Speed rises evenly in one direction, so that rays are arcs of circles."""
    side = side // (5 if len(spacing) == 2 else 3) if small else side
    shape = tuple(max(round(side * min(spacing) / step), 2 * FAR) for step in spacing)
    source = tuple(length // 3 for length in shape)
    offsets = np.moveaxis(np.indices(shape), 0, -1) - source
    offsets, extent = offsets * spacing, max(np.multiply(shape, spacing))
    gradient = np.array([0.5, -0.2, 0.3])[: len(shape)] / extent
    speed, steepness = 1 + offsets @ gradient, np.linalg.norm(gradient)
    true = np.arccosh(1 + steepness**2 * np.square(offsets).sum(axis=-1) / (2 * speed)) / steepness
    # A true ray may bulge off the map, so the cells along its edges are left out.
    inner = tuple(slice(length // 10, -length // 10) for length in shape)
    known = np.full(shape, np.nan)
    known[inner] = true[inner]
    return Case(
        {"costs": 1 / speed, "spacing": spacing}, source, known, 0.0025 if len(shape) == 2 else 0.01
    )


def globe(transform, shape, crs, source, small=False):
    """Geodesics, to those cells that no geodesic leaves the map to reach."""
    from pyproj import Geod

    given = {"walls": np.zeros(shape, bool), "transform": transform, "crs": crs}
    cells, maze = np.argwhere(~given["walls"]), Maze(**given)
    (lons, lats), (lon, lat) = maze.to_world(cells, 4326).T, maze.to_world(source, 4326)
    geod, starts = Geod(ellps="WGS84"), (np.full(len(cells), lon), np.full(len(cells), lat))
    azimuth, _, true = geod.inv(*starts, lons, lats)
    is_known = np.ones(len(cells), bool)
    for share in np.linspace(0.1, 0.9, 9):
        points = np.column_stack(geod.fwd(*starts, azimuth, share * true)[:2])
        is_known &= maze._source.world.holding(points, shape, 4326)[1] & (np.abs(points[:, 1]) < 75)
    return Case(
        given, source, np.where(is_known & (np.abs(lats) < 75), true, np.nan).reshape(shape)
    )


def tobler_plane(grade, small=False):
    """The best way is straight, or else a zigzag: the cost is the convex hull of the straight."""
    from scipy.spatial import ConvexHull

    side, uphill = 101 if small else 301, np.array([0.6, 0.8]) * grade
    offsets = np.moveaxis(np.indices((side, side)), 0, -1) - side // 2
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    hull = ConvexHull(ways / (0.6 * np.exp(3.5 * np.abs(ways @ uphill + 0.05)))[:, None]).equations
    true = (offsets @ (hull[:, :2] / -hull[:, 2:]).T).max(axis=-1)
    target = 0.03 if grade <= 0.2 else 1
    return Case(
        {"heights": offsets @ uphill, "slope": "tobler"}, (side // 2,) * 2, true, target, target
    )


def example_dem(small=False):
    """Against the same ground on cells a fifth of the size."""
    from scipy.ndimage import zoom

    dem = mazeway.read(Path(__file__).parent.parent / "examples" / "dem.tif", slope="tobler")
    heights, times = (
        np.where(dem.walls, np.nanmin(dem.heights[~dem.walls]), dem.heights),
        3 if small else 5,
    )
    fine = zoom(heights, (np.subtract(dem.shape, 1) * times + 1) / dem.shape, order=1)
    source, spacing = (dem.shape[0] // 2, dem.shape[1] // 3), np.array(dem.spacing)
    truth = Maze(heights=fine, slope="tobler", moves="any-angle", spacing=spacing / times)
    true = mazeway.distances(truth, np.multiply(source, times)).distance[::times, ::times]
    return Case(
        {"heights": heights, "slope": "tobler", "spacing": spacing}, source, true, 0.03, 0.03
    )


CASES = {
    "smooth costs": partial(rising_speed, (1, 1), 1000),
    "smooth costs, cells of 1 by 2": partial(rising_speed, (1, 2), 1000),
    "smooth costs, cells of 5 by 1": partial(rising_speed, (5, 1), 1000),
    "degrees, at 60 north": partial(globe, (0.1, 0, 0, 0, -0.1, 70), (200, 300), 4326, (100, 90)),
    "the whole globe": partial(globe, (1, 0, -180, 0, -1, 90), (180, 360), 4326, (54, 319)),
    "a sinusoidal map": partial(
        globe, (2e4, 0, 1e6, 0, -2e4, 6e6), (200, 200), "ESRI:54008", (90, 70)
    ),
    "a volume with smooth costs": partial(rising_speed, (1, 1, 1), 128),
    "the same, voxels of 5 by 1 by 1": partial(rising_speed, (5, 1, 1), 200),
    "Tobler, on a plane of 20%": partial(tobler_plane, 0.2),
    "Tobler, on a plane of 40%": partial(tobler_plane, 0.4),
    "Tobler, on examples/dem.tif": example_dem,
}


def errors_of(case, moves):
    """Return the worst relative errors of a field, and of the costs of 40 of its routes."""
    rules = {"moves": moves} | ({} if moves == "any-angle" else {"charge": "mean"})
    field = mazeway.distances(Maze(**case.given, **rules), case.source)
    apart = np.linalg.norm(np.moveaxis(np.indices(case.true.shape), 0, -1) - case.source, axis=-1)
    is_far = (apart >= FAR) & np.isfinite(case.true)
    goals = np.random.default_rng(0).choice(np.argwhere(is_far), 40)
    costs = [field.route(goal).cost for goal in goals]
    worst = field.distance[is_far] / case.true[is_far], costs / case.true[*goals.T]
    return [float(np.abs(each - 1).max()) for each in worst]


def errors():
    def rows():
        for name, make in CASES.items():
            case = make()
            grid = errors_of(case, 8 if case.true.ndim == 2 else 26)[0]
            yield name, *(100 * each for each in (grid, *errors_of(case, "any-angle")))

    print_table("The worst error, %", ["ground", "8 or 26 moves", "a field", "a route"], rows())


def smooth_maze(shape):
    from scipy.ndimage import gaussian_filter

    noise = gaussian_filter(np.random.default_rng(0).random(shape), shape[0] / 16, truncate=2)
    return Maze(costs=1 + 2 * (noise - noise.min()) / np.ptp(noise), moves="any-angle")


def field_bytes(shape):
    maze = smooth_maze(shape)
    return peak_growth(partial(mazeway.distances, maze, [side // 3 for side in shape]))[0]


def fields():
    import skfmm

    def field_of(costs, source):
        return mazeway.distances(Maze(costs=costs, moves="any-angle"), source)

    def rows():
        for shape in (1001, 1001), (128, 128, 128):
            costs, source = smooth_maze(shape).costs.copy(), tuple(side // 3 for side in shape)
            front = np.ones(shape)
            front[source] = -1
            theirs, _ = timed(partial(skfmm.travel_time, front, 1 / costs), 2)
            ours, _ = timed(partial(field_of, costs, source), 3)
            size = in_new_process(field_bytes, shape) / costs.size
            yield (
                " x ".join(map(str, shape)),
                1e3 * ours,
                1e3 * theirs,
                f"{theirs / ours:.1f}x",
                size,
            )

    header = "smooth costs", "mazeway", "scikit-fmm", "gain", "bytes a cell"
    print_table("A field, ms", header, rows())


def queries():
    def rows():
        for path in sorted((samples() / "movingai").glob("*.map")):
            grid = Maze(mazeway.read(path).walls, moves=8)
            if max(grid.shape) < 200:
                continue
            regions, rng = grid.regions(), np.random.default_rng(0)
            cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
            pairs, times = rng.choice(cells, (50, 2)).tolist(), []
            for maze in grid.replace(moves="any-angle"), grid:
                for call in partial(mazeway.solve, maze), Solver(maze).solve:
                    times.append(2e4 * best_time(lambda: [call(*pair) for pair in pairs]))  # noqa: B023
            field = partial(mazeway.distances, grid.replace(moves="any-angle"), pairs[0][0])
            yield (
                path.stem,
                times[0],
                times[0] / times[2],
                times[1] / times[3],
                1e6 * best_time(field),
            )

    header = "map", "a query", "over 8 moves", "the same on ready solvers", "a field"
    print_table("Exact, among walls, µs", header, rows())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (errors, fields, queries)}
    for name in sys.argv[1:] or parts:
        parts[name]()
