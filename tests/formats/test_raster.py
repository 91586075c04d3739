"""Cost rasters, and the GeoJSON and GeoTIFF that are written for them."""

import contextlib
import json
import math
import re
import socket
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import mazeway
from mazeway import Maze, MazeError, tiled
from tests.uploads import read_upload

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
        ("EPSG:4326", (0.001, 0, 9, 0, -0.001, 60.0005), (111.412, 55.8)),
        ("EPSG:32632", (6, 8, 0, 8, -6, 0), (10, 10)),
    ],
)
def test_spacing_is_in_metres(tiff, crs, transform, spacing):
    maze = mazeway.read(tiff([[1, 1]], crs=crs, transform=transform))
    assert (maze.spacing, maze.unit) == (pytest.approx(spacing, rel=1e-4), "m")


@pytest.mark.parametrize(
    "text",
    [
        ASCII,
        "\ufeff\n" + ASCII.upper().replace("\n", " \r\n"),
        "Costs of the valley\n\n" + ASCII + "\x1a",
        ASCII.replace(" ", ";").replace(".", ","),
        ASCII.replace(" ", ",").replace("ncols,3", "ncols,3,"),
        "NODATA: -9\n" + ASCII.replace("NODATA_value -9\n", ""),
        ASCII.replace("value -9", "value 3.4028234663852886e+38").replace("-9", "3.40282e+38"),
    ],
)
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
        ("2.1", "-1", 'wall="-1"'),
        ("cellsize 10\n", "", "damaged"),
        ("4", "1,200", "both points and commas"),
        ("100", "west", "line 3: its header must give xllcorner once, as a number"),
        ("cellsize 10", "cellsize 10\ncellsize 3", "give cellsize once"),
        ("yllcorner 200\n", "", "xllcorner and yllcorner"),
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
    mazeway.save(tmp_path / "out.tif", maze, mazeway.distances(maze, (0, 0)))
    with rasterio.open(tmp_path / "out.tif") as out:
        assert (out.crs, out.transform[:6]) == ("EPSG:32632", UTM)
        assert out.read(1, masked=True).tolist() == [[0, 60, None]]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.tif", "out.tif"]


def copy(source, path, driver, **options):
    pytest.importorskip("rasterio.shutil").copy(source, path, driver=driver, **options)
    return path


def bands(path, values, dtype, **profile):
    values = np.array(values, dtype)
    profile = {"crs": "EPSG:32632", "transform": rasterio.Affine(*UTM), "dtype": dtype} | profile
    with rasterio.open(path, "w", "GTiff", *values.shape[::-1], **profile) as out:
        out.write(values)
    return path


SOLVERS = {
    "whole": lambda path, *ends: mazeway.solve(mazeway.read(path), *ends),
    "tiled": lambda path, *ends: tiled.solve(path, *ends, tile=2),
}
both_ways = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
ACROSS = (0, 0), (0, 2)
WORLD_FILE = "30\n0\n0\n-30\n500000\n0\n"


@both_ways
@pytest.mark.parametrize("dtype", ["float32", "int16", "uint8"])
def test_an_alpha_of_0_blocks(solve, dtype, tiff, tmp_path):
    from rasterio.vrt import WarpedVRT

    wider = {"transform": rasterio.Affine(*UTM), "width": 3, "height": 1}
    with (
        rasterio.open(tiff([[1, 3]], dtype)) as source,
        WarpedVRT(source, add_alpha=True, **wider) as warped,
    ):
        path = copy(warped, tmp_path / "warped.tif", "GTiff")
    assert solve(path, (0, 0), (0, 1)).cost == 60
    assert solve(path, *ACROSS).outcome == "goal-blocked"


@both_ways
@pytest.mark.parametrize("internal", [True, False])
def test_a_mask_and_nodata_both_block(solve, internal, tiff):
    path = tiff([[1, 7, 1, 1, 1]], nodata=7)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal), rasterio.open(path, "r+") as raster:
        raster.write_mask(np.array([[True, True, True, False, True]]))
    outcomes = [solve(path, (0, 2), (0, col)).outcome for col in range(4)]
    assert outcomes == ["unreachable", "goal-blocked", "found", "goal-blocked"]


def test_a_tiff_that_lost_its_mask_is_refused_or_read_right(tiff):
    path = tiff(np.ones((6, 6)))
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(path, "r+") as raster:
        raster.write_mask(~np.eye(6, dtype=bool))
    whole = path.read_bytes()
    for lost in range(1, 300, 7):
        with contextlib.suppress(MazeError):
            assert np.array_equal(read_upload(whole[:-lost], "a.tif").walls, np.eye(6)), lost


@both_ways
@pytest.mark.parametrize(
    "names",
    [
        "a.tif a.tfw a.prj",
        "a.tiff a.tiffw a.prj",
        "a.tif a.TFW a.PRJ",
        "A.TIF a.wld a.prj",
        "a.png a.pgw a.prj",
        "a.jp2 a.j2w a.prj",
        "a.tif a.tif.aux.xml",
        "a.png a.png.aux.xml",
        "a.jp2 a.jp2.aux.xml",
    ],
)
def test_a_picture_that_a_sidecar_places_is_a_raster_in_metres(solve, names, tmp_path):
    path, *beside = (tmp_path / name for name in names.split())
    Image.fromarray(np.uint8([[1, 3, 5]])).save(path)
    wkt = rasterio.CRS.from_epsg(2263).to_wkt(version="WKT1_ESRI")  # in feet
    place = f"<SRS>{wkt}</SRS><GeoTransform>0,30,0,0,0,-30</GeoTransform>"
    texts = {".prj": wkt, ".xml": f"<PAMDataset>{place}</PAMDataset>"}
    for sidecar in beside:
        sidecar.write_text(texts.get(sidecar.suffix.lower(), WORLD_FILE))
    assert solve(path, *ACROSS).cost == pytest.approx((2 + 4) * 30 * 1200 / 3937)
    assert set(mazeway.read(path)._source.files) == {path, *beside}


def test_a_prj_that_cannot_be_read_is_refused(tiff, tmp_path):
    (tmp_path / "in.prj").write_text("UTM, probably")
    with pytest.raises(MazeError, match=r"'in\.prj' beside it holds no coordinate system"):
        mazeway.read(tiff([[1]], crs=None))


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_a_sidecar_of_statistics_leaves_a_picture_a_picture(suffix, tmp_path):
    Image.open("examples/maze.png").save(path := tmp_path / f"a{suffix}")
    (tmp_path / f"a{suffix}.aux.xml").write_text("<PAMDataset></PAMDataset>")
    assert "a picture" in mazeway.read(path).source.summary


@both_ways
@pytest.mark.parametrize(
    ("name", "driver", "options"),
    [
        ("a.tif", "GTiff", {"bigtiff": "yes", "endianness": "big"}),
        ("a #1?!.tif", "COG", {"blocksize": 128, "overview_count": 2}),
        ("a.jp2", "JP2OpenJPEG", {"reversible": "yes", "quality": 100}),
        ("a.gpkg", "GPKG", {}),
        ("a.nc", "netCDF", {"format": "NC4"}),
    ],
)
def test_other_containers_hold_the_same_raster(solve, name, driver, options, tiff, tmp_path):
    source = tiff(np.tile([1, 3, 5, 9], (40, 40)), "uint16", nodata=9)
    path = copy(source, tmp_path / name, driver, **options)
    assert solve(path, *ACROSS).cost == (2 + 4) * 30
    assert solve(path, (0, 0), (0, 3)).outcome == "goal-blocked"


def test_an_srtm_tile(tmp_path):
    heights = np.full((1201, 1201), 5, ">i2")
    heights[3, 4] = -32768
    heights.tofile(tmp_path / "N00E009.hgt")
    maze = mazeway.read(tmp_path / "N00E009.hgt")
    assert (np.argwhere(maze.walls).tolist(), maze.unit) == ([[3, 4]], "m")
    assert maze.to_world((0, 0)) == pytest.approx([9, 1])


@pytest.mark.parametrize(
    ("driver", "options", "named"),
    [
        ("VRT", {}, "a VRT"),
        ("HFA", {}, "Erdas"),
        ("netCDF", {}, "NetCDF 3"),
        ("XYZ", {}, "x, y and value"),
        ("XYZ", {"add_header_line": "yes", "column_separator": ","}, "x, y and value"),
    ],
)
@pytest.mark.parametrize("shape", [(2, 2), (3, 900), (900, 3)])
def test_a_format_that_is_not_read_is_named(driver, options, named, shape, tiff, tmp_path):
    path = copy(tiff(np.ones(shape)), tmp_path / "a.nc", driver, **options)
    with pytest.raises(MazeError, match=f"{named}.*gdal_translate"):
        mazeway.read(path, costs=True)


@pytest.mark.parametrize("text", ["0 0 1\n1 0 0\n0 1 0\n1 1 0", "1 5 1\n1 2 1\n1 7 1\n1 3 1"])
def test_a_maze_of_three_columns_is_no_table_of_points(text):
    assert mazeway.parse(text, costs=True, wall=0).shape == (4, 3)


@both_ways
def test_colours_control_points_and_pages_are_refused(solve, tmp_path):
    with pytest.raises(MazeError, match="colours, not costs"):
        solve(bands(tmp_path / "rgb.tif", np.ones((3, 1, 3)), "uint8", photometric="rgb"), *ACROSS)
    point = rasterio.control.GroundControlPoint
    points = {"gcps": [point(0, 0, 0, 0), point(0, 3, 90, 0), point(1, 0, 0, -30)]}
    with pytest.raises(MazeError, match="control points"):
        solve(bands(tmp_path / "a.tif", [[[1, 1, 1]]], "uint8", transform=None, **points), *ACROSS)
    page = Image.fromarray(np.ones((1, 3), np.float32))
    page.save(tmp_path / "pages.tif", save_all=True, append_images=[page] * 4)
    with pytest.raises(MazeError, match="5 pages"):
        solve(tmp_path / "pages.tif", *ACROSS)


def test_other_bands_are_named(tmp_path):
    maze = mazeway.read(bands(tmp_path / "a.tif", np.ones((3, 1, 3)), "float32"))
    assert maze.source.summary.startswith("band 1 of 3")


@pytest.mark.parametrize("value", ["-9999", "null", "inf", "+Infinity", "NaN", "-nan"])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_an_esri_grid_without_a_nodata_value(value, gap):
    header = ASCII[: ASCII.index("NODATA")]
    maze = mazeway.parse(header + gap.join([value, "1", "2", "3", value, "4"]))
    assert np.where(maze.walls, None, maze.costs).tolist() == [[None, 1, 2], [3, None, 4]]


def test_a_raster_in_xarray_is_refused_by_maze_and_its_bare_numbers_are_not(tiff):
    rioxarray = pytest.importorskip("rioxarray")
    path = tiff([[1, 255, 1], [1, 1, 1]], "uint8", nodata=255)
    placed = rioxarray.open_rasterio(path).squeeze()
    masked = rioxarray.open_rasterio(path, masked=True).squeeze()
    for array in placed, masked, placed.drop_vars("spatial_ref"), placed.chunk(2):
        with pytest.raises(MazeError, match=r"mazeway\.read"):
            Maze(costs=array)
        assert tiled.solve(array, *ACROSS).cost == mazeway.solve(mazeway.read(path), *ACROSS).cost
    bare = type(masked)(masked.values)
    assert mazeway.solve(Maze(costs=bare), *ACROSS).cost == 4
    for array in bare, bare.chunk(2):
        assert tiled.solve(array, *ACROSS, costs=True).cost == 4


@pytest.mark.parametrize(
    "way", ["itself", "tag", "aux.xml", "msk", "ovr", "MSK", "aux", "mask's tag", "overview's tag"]
)
def test_no_file_makes_us_open_an_address(way, tiff, tmp_path, monkeypatch):
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"/vsicurl/http://127.0.0.1:{server.getsockname()[1]}/a.tif"
        source = f"<SimpleSource><SourceFilename>{url}</SourceFilename></SimpleSource>"
        flags = '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
        vrt = f'<VRTDataset rasterXSize="3" rasterYSize="1">{flags}{band}</VRTDataset>'
        named = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{url}</MDI></Metadata>'
        tagged = tiff([[1, 1, 1]], "uint8", tags={"OVERVIEW_FILE": "x" * len(url)}).read_bytes()
        tagged = tagged.replace(b"x" * len(url), url.encode())  # or GDAL calls while it writes
        tail, content = {
            "itself": ("", vrt.encode()),
            "tag": ("", tagged),
            "aux.xml": (".aux.xml", f"<PAMDataset>{named}</PAMDataset>".encode()),
            "aux": (".aux", f"EHFA_HEADER_TAG{vrt}".encode()),
            "mask's tag": (".msk", tagged),
            "overview's tag": (".ovr", tagged),
        }.get(way, (f".{way}", vrt.encode()))
        path = tiff([[1, 1, 1]])
        (tmp_path / f"in.tif{tail}").write_bytes(content)
        for solve in SOLVERS.values():
            with pytest.raises(MazeError):
                solve(path, *ACROSS)
        with pytest.raises(MazeError):
            read_upload(content, str(path))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_upload_never_reaches_a_driver_that_opens_paths(tiff, tmp_path):
    path = copy(tiff([[1, 1]]), tmp_path / "a.gpkg", "GPKG")
    with pytest.raises(MazeError, match="only from its own folder"):
        read_upload(path.read_bytes(), str(path))


def run(program, *arguments):
    command = [sys.executable, "-c", f"import sys, mazeway\n{program}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_without_gdal_a_raster_is_not_taken_for_a_picture(tiff, tmp_path):
    placed = tiff([[1, 1]], "uint8")
    big = copy(placed, tmp_path / "big.tif", "GTiff", bigtiff="yes", endianness="big")
    for name in "a.png", "plain.tif":
        Image.open("examples/maze.png").save(tmp_path / name)
    (tmp_path / "a.pgw").write_text(WORLD_FILE)
    program = """sys.modules["rasterio"] = None
for path in sys.argv[1:]:
    try: print(mazeway.read(path).source.summary)
    except mazeway.MazeError as error: print(error)"""
    *rasters, plain = run(
        program, placed, big, tmp_path / "a.png", tmp_path / "plain.tif"
    ).splitlines()
    assert ["[geo] extra" in line for line in rasters] == [True] * 3
    assert plain.startswith("a picture")


def test_an_ordinary_picture_does_not_load_gdal():
    assert run("mazeway.read('examples/maze.png'); print('rasterio' in sys.modules)") == "False\n"


def test_an_esri_comma_is_a_decimal_mark_unless_it_may_separate_thousands(tmp_path):
    def costs(values, cell_size="1"):
        path = tmp_path / "grid.asc"
        header = f"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize {cell_size}\n"
        path.write_text(header + values)
        return mazeway.read(path).costs[0].tolist()

    with pytest.raises(mazeway.MazeError, match="thousands or decimals"):
        costs("1,200 950")
    assert costs("1,200 950", cell_size="0,5") == [1.2, 950]
    assert costs("1,200 0,5") == [1.2, 0.5]
    assert costs("1,200 2,500") == [1.2, 2.5]
    assert costs("1,200 -9999")[0] == 1.2
