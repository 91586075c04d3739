"""16 moves, volumes, `avoid` and `snap` in tiles, against a graph that is built cell by cell."""

import numpy as np
import pytest
import shapely
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError, tiled
from tests.graph_oracle import Graph
from tests.strategies import COSTS

FEWER = settings(max_examples=settings().max_examples // 2)


@st.composite
def queries(draw):
    """Draw walls, costs and rules, two open ends, cells to avoid, and the side of a tile."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    moves = draw(st.sampled_from([8, 16, 16, 6, 18, 26]))
    shape = tuple(rng.integers(1, 15, 2) if moves in (8, 16) else rng.integers(1, 8, 3))
    walls = rng.random(shape) < rng.choice([0, 0.2, 0.4])
    ends, avoid = rng.integers(0, shape, (2, len(shape))), np.argwhere(rng.random(shape) < 0.1)
    walls[*ends.T] = False
    rules = {
        "costs": COSTS[draw(st.sampled_from(["none", "float", "zeros"]))](rng, shape),
        "cut_corners": draw(st.sampled_from(["never", "one", "always"])),
        "charge": draw(st.sampled_from(["enter", "mean"])),
        "spacing": tuple(rng.choice([1, 1, 2.5], len(shape))),
    }
    return (
        walls,
        moves,
        rules,
        ends,
        avoid[: draw(st.sampled_from([0, 99]))],
        draw(st.integers(1, 5)),
    )


def as_source(walls, rules):
    if rules["costs"] is None:
        return walls, rules | {"costs": False}
    return np.where(walls, np.inf, rules["costs"]), rules | {"costs": True, "wall": "none"}


def closed(walls, avoid, ends):
    walls = walls.copy()
    walls[*avoid.T], walls[*ends.T] = True, False
    return walls


@given(queries())
def test_a_route_costs_what_the_graph_says(query):
    walls, moves, rules, ends, avoid, side = query
    source, options = as_source(walls, rules)
    route = tiled.solve(source, *ends, moves=moves, avoid=avoid, tile=side, **options)
    walls = closed(walls, avoid, ends)
    least = Graph(walls, moves, **rules).distances([tuple(ends[0])])[*ends[1]]
    assert route.cost == pytest.approx(least)
    if route:
        assert (route.cells[[0, -1]] == ends).all() and not walls[*route.cells.T].any()
        assert np.abs(np.diff(route.cells, axis=0)).max(initial=0) <= 1 + (moves == 16)


@FEWER
@given(queries())
def test_a_field_is_the_graph_s(tmp_path_factory, query):
    walls, moves, rules, ends, avoid, side = query
    source, options = as_source(walls, rules)
    path = tmp_path_factory.mktemp("field") / "a.zarr"
    tiled.distances(source, ends, path, moves=moves, avoid=avoid, tile=side + 2, **options)
    least = Graph(closed(walls, avoid, ends), moves, **rules).distances(list(map(tuple, ends)))
    assert xarray.open_zarr(path).distance.values == pytest.approx(least)


@pytest.mark.parametrize("order", "CF")
def test_a_volume_is_read_from_a_file_in_either_order(tmp_path, order):
    walls = np.random.default_rng(1).random((9, 11, 13)) < 0.3
    walls[0, 0, 0] = walls[-1, -1, -1] = False
    np.save(path := tmp_path / "rock.npy", np.asarray(walls, order=order))
    route = tiled.solve(path, (0, 0, 0), (8, 10, 12), moves=18, tile=4)
    assert route.cost == pytest.approx(Graph(walls, 18).distances([(0, 0, 0)])[8, 10, 12])
    with pytest.raises(MazeError, match="3 dimensions"):
        tiled.solve(path, (0, 0, 0), (8, 10, 12), moves=4)


def globe(costs):
    rows, cols = costs.shape
    lat, lon = 60 - 120 * (np.arange(rows) + 0.5) / rows, 360 * (np.arange(cols) + 0.5) / cols
    return xarray.DataArray(costs, {"lat": lat, "lon": lon - 180})


@pytest.mark.parametrize("moves", [8, 16])
@pytest.mark.parametrize("side", [2, 5, 9])
def test_the_seam_is_crossed_and_a_zone_on_it_avoided_as_in_memory(moves, side):
    raster = globe(np.random.default_rng(side).uniform(1, 3, (12, 36)))
    for avoid in None, shapely.box(-180, -25, -172, 35), [(5, 35), (6, 0), (6, 1)]:
        expected = mazeway.solve(mazeway.read(raster, moves=moves), (6, 33), (5, 2), avoid=avoid)
        route = tiled.solve(raster, (6, 33), (5, 2), moves=moves, avoid=avoid, tile=side)
        assert route.cost == pytest.approx(expected.cost)
        assert (np.abs(np.diff(route.cells[:, 1])) > 2).sum() == 1


@FEWER
@given(st.integers(0, 2**32), st.sampled_from([0.5, 3, 30, 1e9]))
def test_an_end_snaps_to_the_nearest_open_cell(seed, snap):
    rng = np.random.default_rng(seed)
    walls, start = np.zeros((70, 80), bool), rng.integers(10, 50, 2)
    top, left = start - rng.integers(0, 30, 2)
    walls[max(top, 1) : start[0] + rng.integers(1, 19), max(left, 1) : start[1] + 25] = True
    route = tiled.solve(walls, start, (0, 0), spacing=(1, 0.7), snap=snap, tile=16)
    nearest = np.hypot(*((np.argwhere(~walls) - start) * (1, 0.7)).T).min()
    assert (bool(route), route.snapped) == (nearest <= snap,) * 2
    if route:
        assert np.hypot(*(route.cells[0] - start) * (1, 0.7)) == pytest.approx(nearest)


def test_an_end_snaps_across_the_seam_and_out_of_a_zone():
    costs = np.ones((12, 36))
    costs[:, :3] = np.nan
    assert tiled.solve(globe(costs), (6, 0), (6, 30), snap=2e6, tile=5).cells[0].tolist() == [6, 35]
    zone = shapely.box(1, -29, 19, 29)
    assert "avoid" in tiled.solve(globe(costs), (6, 18), (6, 30), avoid=zone).reason
    route = tiled.solve(globe(costs), (6, 18), (6, 30), avoid=zone, snap=2e6)
    assert route.cells[0].tolist() == [6, 17]


def test_what_avoid_cannot_be_is_refused(tmp_path):
    walls = np.zeros((4, 4))
    with pytest.raises(MazeError, match="avoid is a map"):
        tiled.solve(walls, (0, 0), (3, 3), avoid=Maze(walls))
    with pytest.raises(MazeError, match="avoid must be lines or polygons"):
        tiled.distances(walls, (0, 0), tmp_path / "a.zarr", avoid=[(1, 1)], toward=True)


def test_xarray_opens_a_field_with_its_place_and_what_it_adds_is_kept(tmp_path, recwarn):
    import rioxarray

    raster = rioxarray.open_rasterio("examples/dem.tif")[0]
    tiled.distances("examples/dem.tif", (3, 4), path := tmp_path / "a.zarr", tile=64)
    tiled.distances("examples/dem.tif", (3, 5), path, tile=64)
    field = xarray.open_zarr(path).distance
    assert (field.rio.crs, field.rio.transform()) == (raster.rio.crs, raster.rio.transform())
    assert field.sel(x=raster.x[5], y=raster.y[3]) == 0
    assert not [each for each in recwarn if "onsolidated" in str(each.message)]
    (2 * field).to_dataset(name="both_ways").drop_encoding().to_zarr(
        path, mode="a", consolidated=False
    )
    with pytest.raises(MazeError):
        tiled.distances("examples/dem.tif", (3, 4), path)
    assert (path / "both_ways").is_dir()
