"""Sites, slopes and fields on the command."""

import csv
import json
from pathlib import Path

import geopandas
import numpy as np
import pytest
import rasterio

from mazeway.cli import large
from tests.terrain.oracle import UTM, fields, graph, hills, write
from tests.terrain.test_sites import SITES, TO_DEGREES, centres

HEIGHTS = hills(0, UTM, 32633)
LONS, LATS = TO_DEGREES(*centres(SITES))


@pytest.fixture
def hike(run):
    """Write dem.tif, and return the seconds from each site to each cell."""
    write(Path("dem.tif"), HEIGHTS, UTM, 32633)
    return fields(graph(np.ones(HEIGHTS.shape), UTM, 32633, HEIGHTS, "tobler"), (30, 41), SITES)


def table(heading, line, xs=LONS, ys=LATS):
    rows = enumerate(zip(xs, ys, strict=True))
    return heading + "".join(line.format(n=f"site {at}", x=x, y=y) for at, (x, y) in rows)


TABLES = {
    "plain": table("name,lon,lat\n", "{n},{x},{y}\n"),
    "latitude first": table("\ufeffLatitude,Longitude,Name\r\n", '{y},{x},"{n}, north"\r\n\r\n'),
    "semicolons": table("Sites of 2024\n\nname;lng;lat\n", "{n};{x};{y}\n").replace(".", ","),
    "tabs": table("X\tY\n", "{x}\t{y}\n", *centres(SITES)),
    "cells": table("row,col\n", "{x},{y}\n", *np.transpose(SITES)),
    "bare cells": table("# sites\n", "{x}, {y}\n", *np.transpose(SITES)),
}


@pytest.mark.parametrize("style", TABLES)
def test_a_matrix_from_sites_as_people_save_them(style, run, hike):
    Path("sites.csv").write_bytes(TABLES[style].encode())
    result = run("batch dem.tif sites.csv --slope tobler --matrix")
    costs = [row[1:] for row in csv.reader(result.out.splitlines()[1:])]
    assert result.status == 0, result.err
    assert np.array(costs, float) == pytest.approx(hike[:, *np.transpose(SITES)])


def test_a_hike_opens_in_geopandas(run, hike):
    ends = f"--start {LONS[0]},{LATS[0]} --goal {LONS[1]},{LATS[1]}"
    result = run(f"solve dem.tif --slope tobler --lonlat {ends} -o a.geojson --json")
    answer, line = json.loads(result.out), geopandas.read_file("a.geojson").to_crs(32633)
    assert answer["cost"] == pytest.approx(hike[0][SITES[1]]) == line["cost"][0]
    assert answer["lonlat"][-1] == pytest.approx([LONS[1], LATS[1]])
    assert line.geometry[0].coords[0] == pytest.approx(centres(SITES[0]), abs=1e-3)


@pytest.mark.parametrize("in_tiles", [False, True])
def test_the_nearest_site_and_which_it_is(in_tiles, run, hike, monkeypatch):
    monkeypatch.setattr(large, "MAX_FIELD_BYTES", 0 if in_tiles else 1e9)
    points = geopandas.points_from_xy([0, *LONS], [0, *LATS], crs=4326)
    geopandas.GeoDataFrame({"name": list("Xabcd")}, geometry=points).to_file("sites.geojson")
    result = run("distances dem.tif --slope tobler --start sites.geojson -o a.tif --sources b.tif")
    assert (
        "tile by tile" in result.err
    ) == in_tiles and "off the map, counting from 0: 0 X" in result.err
    with rasterio.open("a.tif") as seconds, rasterio.open("b.tif") as which:
        assert seconds.read(1) == pytest.approx(hike.min(axis=0))
        assert np.array_equal(which.read(1), 1 + hike.argmin(axis=0))
        assert (which.crs.to_epsg(), which.transform[:6]) == (32633, UTM)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("solve dem.tif --slope tobler --world --start 15.001,45.15 --goal 0,0", "say --lonlat"),
        ("solve dem.tif --slope tobler --start 0,0 --goal swapped.csv", "did you mean (15.0"),
        ("solve dem.tif --slope tobler --start 0,0 --goal sites.csv -o sites.csv", "is an input"),
        ("solve dem.tif --slope tobler --start 0,0 --goal broken.csv", "broken.csv, line 3"),
        ("solve dem.tif --slope tobler --price 1=2", "Give --heights too"),
        ("solve hills.asc --heights dem.tif --slope tobler", "--heights covers no part"),
        ("solve hills.asc --price 1=2 --price 1=3", "two costs"),
        ("distances hills.asc --start 0,0 --sources a.png", "--sources writes numbers"),
    ],
)
def test_what_is_refused(line, problem, run, hike):
    Path("sites.csv").write_text(TABLES["plain"])
    Path("swapped.csv").write_text(table("lat,lon\n", "{x},{y}\n"))
    Path("broken.csv").write_text("lon,lat\n15,45\n15,\n")
    result = run(line)
    assert result.status == 2 and problem in result.err, result.err
