"""Cost rasters, and the GeoJSON and GeoTIFF that are written for them."""

import contextlib
import json
import math
import re

import numpy as np
import pytest

import mazeway
from mazeway import MazeError
from mazeway.formats.reading import read_upload
from mazeway.formats.saving import save_field

rasterio = pytest.importorskip("rasterio")

UTM = (30, 0, 499_985, 0, -30, 15)
ASCII = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9\n"
ASCII += "1 0 -9\n2.1 3 4\n"


@pytest.fixture
def tiff(tmp_path):
    def write(values, dtype="float32", transform=UTM, crs="EPSG:32632", tags=None, **profile):
        values, path = np.array(values, dtype), tmp_path / "in.tif"
        profile |= {"crs": crs, "transform": rasterio.Affine(*transform), "dtype": dtype}
        with rasterio.open(path, "w", "GTiff", *values.shape[::-1], 1, **profile) as out:
            out.write(values, 1)
            if tags:
                out.update_tags(ns="OVERVIEWS", **tags)
        return path

    return write


@pytest.mark.parametrize("nodata", [0, math.nan, -9999])
def test_nodata_blocks(tiff, nodata):
    assert not mazeway.solve(mazeway.read(tiff([[1, nodata, 1]], nodata=nodata)), (0, 0), (0, 2))


def test_any_other_zero_is_free_and_a_step_pays_the_mean(tiff):
    route = mazeway.solve(mazeway.read(tiff([[1, 0, 3]], "uint8", bigtiff="yes")), (0, 0), (0, 2))
    assert (route.cost, route.length) == (30 * 0.5 + 30 * 1.5, 60)


@pytest.mark.parametrize(
    ("crs", "transform", "spacing"),
    [
        ("EPSG:2263", (100, 0, 0, 0, -100, 0), (30.48, 30.48)),
        ("EPSG:4326", (0.001, 0, 9, 0, -0.001, 60.0005), (111.2, 55.6)),
        ("EPSG:32632", (6, 8, 0, 8, -6, 0), (10, 10)),
    ],
)
def test_spacing_is_in_metres(tiff, crs, transform, spacing):
    maze = mazeway.read(tiff([[1, 1]], crs=crs, transform=transform))
    assert (maze.spacing, maze.unit) == (pytest.approx(spacing, rel=1e-4), "m")


@pytest.mark.parametrize("text", [ASCII, "\ufeff\n" + ASCII.upper().replace("\n", " \r\n")])
def test_an_esri_grid(text):
    maze = mazeway.parse(text, start="105,215", world=True)
    assert np.where(maze.walls, None, maze.costs).tolist() == [[1, 0, None], [2.1, 3, 4]]
    assert (maze.start, maze.spacing, maze.unit) == ((0, 0), (10, 10), None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("nrows 2", "nrows 46341", "46341 x 3, but it holds 6 values"),
        ("ncols 3", "ncols 2", "2 x 2, but it holds 6 values"),
        ("2.1", "n/a", "line 8: it holds something that is not a number"),
        ("2.1", "-", "line 8: it holds something that is not a number"),
        ("2.1", "-1", "--wall -1"),
        ("cellsize 10\n", "", "damaged"),
        ("cellsize 10", "cellsize 0", "not rectangles"),
    ],
)
def test_a_bad_esri_grid_is_refused(old, new, cause):
    with pytest.raises(MazeError, match=re.escape(cause)):
        mazeway.parse(ASCII.replace(old, new))


def test_a_cut_off_tiff_is_refused(tiff):
    with pytest.raises(MazeError, match="cut off or damaged"):
        read_upload(tiff(np.ones((60, 60))).read_bytes()[:5000], "a.tif")


def test_a_tiff_that_lost_its_last_tags_is_refused_or_read_right(tiff):
    path = tiff(np.arange(1, 37).reshape(6, 6))
    with rasterio.open(path, "r+") as raster:  # an edit moves the tags to the end of the file
        raster.transform, raster.nodata = rasterio.Affine(30, 0, 500, 0, -20, 900), 7
    whole = path.read_bytes()
    for lost in range(1, 500, 7):
        with contextlib.suppress(MazeError):
            maze = read_upload(whole[:-lost], "a.tif")
            assert (maze.spacing, np.argwhere(maze.walls).tolist()) == ((20, 30), [[1, 0]]), lost


def test_sidecars_count_for_a_file_and_never_for_an_upload(tmp_path):
    (tmp_path / "a.asc").write_text(ASCII)
    (tmp_path / "a.prj").write_text(rasterio.CRS.from_epsg(32632).to_wkt(version="WKT1_ESRI"))
    assert mazeway.read(tmp_path / "a.asc").unit == "m"
    assert read_upload(ASCII.encode(), str(tmp_path / "a.asc")).unit is None


def test_a_raster_cannot_name_another_file(tiff):
    path = tiff([[1, 1]], tags={"OVERVIEW_FILE": "other.vrt"})
    with pytest.raises(MazeError, match="names another file"):
        read_upload(path.read_bytes(), "a.tif")
    source = f"<SimpleSource><SourceFilename>{path}</SourceFilename></SimpleSource>"
    band = f'<VRTRasterBand dataType="Float32" band="1">{source}</VRTRasterBand>'
    with pytest.raises(MazeError):
        read_upload(
            f'<VRTDataset rasterXSize="2" rasterYSize="1">{band}</VRTDataset>'.encode(), "a.tif"
        )


def test_geojson_is_in_longitude_and_latitude(tiff, tmp_path):
    maze = mazeway.read(tiff([[1, 1]]))
    mazeway.save(tmp_path / "a.geojson", maze, mazeway.solve(maze, (0, 0), (0, 1)))
    feature = json.loads((tmp_path / "a.geojson").read_text())
    # The first cell lies where zone 32's central meridian, 9 degrees east, meets the equator.
    expected = [[9, 0], [9 + 30 / 0.9996 / 111_319.49, 0]]
    assert np.array(feature["geometry"]["coordinates"]) == pytest.approx(
        np.array(expected), abs=1e-8
    )
    assert feature["properties"]["cost"] == 30


def test_geojson_needs_a_coordinate_system(tmp_path):
    maze = mazeway.parse(ASCII)
    with pytest.raises(MazeError, match="no coordinate system"):
        mazeway.save(tmp_path / "a.geojson", maze, mazeway.solve(maze, (0, 0), (0, 1)))


def test_distances_are_written_in_the_rasters_coordinates(tiff, tmp_path):
    maze = mazeway.read(tiff([[1, 3, -1]], nodata=-1))
    save_field(tmp_path / "out.tif", mazeway.distances(maze, (0, 0)))
    with rasterio.open(tmp_path / "out.tif") as out:
        assert (out.crs, out.transform[:6]) == ("EPSG:32632", UTM)
        assert out.read(1, masked=True).tolist() == [[0, 60, None]]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.tif", "out.tif"]
