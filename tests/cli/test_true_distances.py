"""Any-angle moves and isochrones, on the command."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from pyproj import Geod

import mazeway


def test_solve_prints_the_corners_and_refuses_rules_for_steps(run):
    np.save("volume.npy", np.zeros((3, 4, 5), np.uint8))
    solve = "solve volume.npy --start 0,0,0 --goal 2,3,4 --moves any-angle"
    out = run(f"{solve} -o volume.png").out
    assert "length: 5.385164" in out
    assert "corners: (0.0, 0.0, 0.0) (2.0, 3.0, 4.0)" in out
    assert run(f"{solve} --charge enter").status == 2


def test_areas_are_cut_at_the_180th_meridian(run):
    globe = mazeway.Maze(np.zeros((90, 180)), transform=(2, 0, -180, 0, -2, 90), crs=4326)
    mazeway.save("world.json", globe)
    distances = "distances world.json --moves any-angle --lonlat --start 179,1 --levels 2e6,3e6"
    assert run(distances).status == 2
    assert run(f"{distances} -o areas.geojson").status == 0
    features = json.loads(Path("areas.geojson").read_text())["features"]
    assert [feature["properties"]["cost"] for feature in features] == [2e6, 3e6]
    for feature in features:
        area, radius = shapely.geometry.shape(feature["geometry"]), feature["properties"]["cost"]
        assert area.is_valid and len(area.geoms) == 2
        size = Geod(ellps="WGS84").geometry_area_perimeter(area)[0]
        assert size == pytest.approx(np.pi * radius**2, rel=0.03)
