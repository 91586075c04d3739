"""One raster gives the same answer from every container, whole and in tiles."""

import contextlib
import errno
import os
import sqlite3

import h5py
import numpy as np
import pyproj
import pytest
import rasterio
import rasterio.shutil
import rioxarray
import xarray
import zarr
from PIL import Image

import mazeway
from mazeway import MazeError, tiled
from tests.terrain.oracle import PLACES, UTM, fields, graph, write

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning", "ignore::UserWarning")

SHAPE = 30, 41
ENDS = (2, 2), (27, 38)


def centres(transform, shape=SHAPE):
    a, _, c, _, e, f = transform
    return f + e * (np.arange(shape[0]) + 0.5), c + a * (np.arange(shape[1]) + 0.5)


def as_cf(stored, transform, crs, **attrs):
    """Label an array as the CF conventions say, with nothing of GDAL's or rioxarray's."""
    crs, (ys, xs) = pyproj.CRS(crs), centres(transform, stored.shape)
    axes = {each["axis"]: each for each in crs.cs_to_cf()}
    coords = {"north": ("north", ys, axes["Y"]), "east": ("east", xs, axes["X"])}
    cells = ("north", "east"), stored, attrs | {"grid_mapping": "system"}
    return xarray.Dataset({"cost": cells, "system": ((), 0, crs.to_cf())}, coords)


def netcdf(dataset, path):
    dataset.to_netcdf(path, engine="h5netcdf")
    return path


def group(dataset, path, zarr_format=3):
    dataset.to_zarr(path, zarr_format=zarr_format)
    return path


def translated(source, path, driver, **options):
    rasterio.shutil.copy(source, path, driver=driver, **options)
    return path


def containers(folder, stored, transform, crs, nodata, scale, offset):
    """Yield a name and a source for each container of one raster."""
    tiff = write(folder / "a.tif", stored, transform, crs, nodata=nodata)
    with rasterio.open(tiff, "r+") as raster:
        raster.scales, raster.offsets = [scale], [offset]
    packing = {"_FillValue": stored.dtype.type(nodata), "scale_factor": scale, "add_offset": offset}
    cf = as_cf(stored, transform, crs, **packing)
    yield "GeoTIFF", tiff
    if transform[4] < 0:  # the others hold only what is north-up, or are turned so
        yield "ASCII grid", translated(tiff, folder / "a.asc", "AAIGrid")
        yield "GDAL's NetCDF", (nc := translated(tiff, folder / "g.nc", "netCDF", format="NC4"))
        yield "GDAL's NetCDF by open_rasterio", rioxarray.open_rasterio(nc)
        yield "NetCDF", netcdf(cf, folder / "a.nc")
        turned = cf.transpose("east", "north").isel(north=np.s_[::-1])
        yield "NetCDF by columns from the south", netcdf(turned, folder / "b.nc")
        with rasterio.open(folder / "b.nc") as dataset:
            yield "open NetCDF", dataset
        if (scale, offset) == (1, 0):
            yield "GeoPackage", translated(tiff, folder / "a.gpkg", "GPKG", blocksize=16)
    with rasterio.open(tiff) as dataset, rasterio.MemoryFile(tiff.read_bytes()) as memory:
        yield "open dataset", dataset
        yield "dataset in memory", memory.open()
    yield "open_rasterio", (array := rioxarray.open_rasterio(tiff))
    yield "open_rasterio, decoded", rioxarray.open_rasterio(tiff, mask_and_scale=True)
    with xarray.open_dataset(netcdf(cf, folder / "c.nc"), decode_coords="all") as dataset:
        yield "open_dataset", dataset["cost"]
        yield "open_dataset, after arithmetic", dataset["cost"].chunk(20) * 1
    with xarray.open_dataset(folder / "c.nc") as dataset:
        yield "Dataset", dataset
        yield "open_dataset, without its grid mapping", dataset["cost"]
    yield "Zarr 2 group", group(cf, folder / "a2.zarr", 2)
    yield "Zarr 3 group", group(cf, folder / "a3.zarr", 3)
    yield "array in a Zarr 2 group", folder / "a2.zarr/cost"
    yield "open array in a Zarr 3 group", zarr.open_array(folder / "a3.zarr", path="cost")
    yield "open group in memory", zarr.open_group(group(cf, zarr.storage.MemoryStore()))
    yield "rioxarray's group", group(array.to_dataset(name="cost"), folder / "r.zarr")


@pytest.mark.parametrize(("seed", "place"), list(enumerate(["polar", "globe", "south up"])))
def test_every_container_gives_the_same_route(seed, place, tmp_path):
    random, (transform, crs) = np.random.default_rng(seed), PLACES[place]
    dtype, nodata = [("uint16", 65535), ("int16", -9999), ("float32", -9999)][seed % 3]
    scale, offset = (1, 0) if seed % 2 == 0 else random.uniform(0.01, 2, 2).round(3).tolist()
    is_missing = random.random(SHAPE) < 0.12
    is_missing[1:4, 1:4] = is_missing[-4:-1, -4:-1] = False
    stored = np.where(is_missing, nodata, random.integers(1, 200, SHAPE)).astype(dtype)
    costs = np.where(is_missing, np.inf, stored.astype(float) * scale + offset)
    right = fields(graph(costs, transform, crs), SHAPE, ENDS[0])[0][ENDS[1]]
    assert right < np.inf
    for name, source in containers(tmp_path, stored, transform, crs, nodata, scale, offset):
        maze = mazeway.read(source)
        assert np.array_equal(maze.walls, is_missing), name
        assert maze.transform == pytest.approx(transform), name
        assert maze.crs.to_epsg() == crs or name == "ASCII grid", name
        assert mazeway.solve(maze, *ENDS).cost == pytest.approx(right, 2e-5), name
        if name != "ASCII grid":
            assert tiled.solve(source, *ENDS, tile=21).cost == pytest.approx(right, 2e-5), name


def each_way(dataset, folder):
    """Yield a dataset as a file, as xarray opens that, and as a Zarr group."""
    yield netcdf(dataset, folder / "a.nc")
    for decodes in True, False:
        with xarray.open_dataset(folder / "a.nc", decode_coords="all", mask_and_scale=decodes) as d:
            yield d["cost"]
    yield group(dataset, folder / "a.zarr")


def costs_of(source, start, goal, **options):
    whole = mazeway.solve(mazeway.read(source, start=start, goal=goal, **options))
    return [whole.cost, tiled.solve(source, start, goal, tile=50, **options).cost]


@pytest.mark.parametrize("dims", [("j", "i"), ("i", "j")])
def test_axes_in_degrees_need_no_grid_mapping(dims, tmp_path):
    lat = "j", np.arange(-85, 90, 10, "f4"), {"units": "degrees_north"}
    lon = "i", np.arange(5, 360, 10, "f4"), {"units": "degrees_east"}
    dataset = xarray.Dataset({"cost": (("j", "i"), np.ones((18, 36)))}, {"j": lat, "i": lon})
    right = 3 * pyproj.Geod(ellps="WGS84").inv(5, 65, 15, 65)[2]
    for source in each_way(dataset.transpose(*dims), tmp_path):
        assert costs_of(source, (-15, 65), (15, 65), lonlat=True) == pytest.approx([right] * 2)
    with pytest.raises(MazeError, match="open_rasterio loses the axes"):
        mazeway.read(rioxarray.open_rasterio(tmp_path / "a.nc"))


@pytest.mark.parametrize(
    ("units", "crs", "metres", "unit"),
    [
        ("", None, 1, None),
        ("km", None, 1000, "m"),
        ("pc", None, 1, "pc"),
        ("kilometers", 32633, 1000, "m"),
        ("m", 2263, 1, "m"),
        ("US_survey_foot", 2263, 1200 / 3937, "m"),
    ],
)
def test_the_unit_of_the_axes_is_heeded(units, crs, metres, unit, tmp_path):
    attrs = {"units": units} if units else {}
    coords = {"y": ("y", [30, 20, 10], attrs), "x": ("x", [400, 420, 440], attrs)}
    dataset = xarray.Dataset({"cost": (("y", "x"), np.ones((3, 3)))}, coords)
    if crs:
        dataset = dataset.rio.write_crs(crs)
    for source in each_way(dataset, tmp_path):
        assert costs_of(source, (0, 0), (0, 2)) == pytest.approx([40 * metres] * 2)
        assert mazeway.read(source).unit == unit


def test_a_curvilinear_grid_is_refused():
    lat, lon = np.indices((3, 3)) ** 2
    coords = {"lat": (("y", "x"), lat), "lon": (("y", "x"), lon)}
    for axes in {}, {"y": range(3), "x": range(3)}:
        with pytest.raises(MazeError, match="not a regular grid"):
            mazeway.read(xarray.DataArray(np.ones((3, 3)), coords | axes, ("y", "x")))


def test_axes_whose_unit_does_not_fit_their_system_are_refused():
    dataset = as_cf(np.ones((3, 3)), UTM, 32633)
    for axis in "east", "north":
        dataset[axis].attrs["units"] = "rad"
    with pytest.raises(MazeError, match="axes are in 'rad'"):
        mazeway.read(dataset)


@pytest.mark.parametrize(
    ("row", "attrs", "cost"),
    [
        (np.int16([2, 101, 100]), {"valid_range": np.int16([2, 100]), "scale_factor": 0.1}, 0.2),
        (np.int16([2, 1, 100]), {"valid_min": np.int16(2), "add_offset": -1.0}, 1),
        (np.int16([2, 101, 100]), {"valid_range": [0.1, 10.01], "scale_factor": 0.1}, 0.2),
        (np.float32([2, 1e20, 2]), {"valid_max": np.float32(2)}, 2),
        (np.float32([2, 1e20, 2]), {"missing_value": np.float32(1e20)}, 2),
        (np.int8([-56, -1, 1]), {"_Unsigned": "true", "_FillValue": np.int8(-1)}, 200),
    ],
)
def test_what_cf_calls_missing_blocks(row, attrs, cost, tmp_path):
    for source in each_way(as_cf(np.array([row, row]), UTM, 32633, **attrs), tmp_path):
        assert mazeway.read(source).walls.tolist() == [[False, True, False]] * 2
        assert costs_of(source, (0, 0), (1, 0)) == pytest.approx([30 * cost] * 2)
        assert costs_of(source, (0, 0), (0, 2)) == [np.inf] * 2


def test_cells_that_netcdf_never_wrote_block(tmp_path):
    dataset = as_cf(np.float32([[1, 9.969209968386869e36]] * 2), UTM, 32633)
    dataset["cost"].encoding["_FillValue"] = None
    assert mazeway.read(netcdf(dataset, tmp_path / "a.nc")).walls.tolist() == [[False, True]] * 2


@pytest.mark.parametrize("decodes", [False, True])
def test_a_selected_band_has_its_own_scale(decodes, tmp_path):
    path = write(tmp_path / "a.tif", np.full((3, 2, 2), 100, "i2"), UTM, 32633)
    with rasterio.open(path, "r+") as raster:
        raster.scales, raster.offsets = (1, 0.01, 0.5), (0, 1, 0)
    array = rioxarray.open_rasterio(path, mask_and_scale=decodes)
    for part, band in (array.sel(band=2), None), (array[1:], 1), (array.sel(band=[2, 3, 1]), 1):
        assert costs_of(part, (0, 0), (0, 1), band=band) == pytest.approx([60, 60])
    if not decodes:
        with pytest.raises(MazeError, match="own band has no number"):
            mazeway.read(array.sel(band=2, drop=True))


def test_an_array_that_lost_its_files_mask_is_refused(tmp_path):
    path = write(tmp_path / "a.tif", np.ones((2, 2), "u1"), UTM, 32633)
    with rasterio.open(path, "r+") as raster:
        raster.write_mask(~np.eye(2, dtype=bool))
    with pytest.raises(MazeError, match="masked=True"):
        mazeway.read(rioxarray.open_rasterio(path))
    assert np.array_equal(mazeway.read(rioxarray.open_rasterio(path, masked=True)).walls, np.eye(2))


def test_a_group_of_several_rasters_names_them_and_is_never_written_into(tmp_path):
    dataset = as_cf(np.ones((2, 2)), UTM, 32633)
    path = group(dataset.assign(other=dataset["cost"]), tmp_path / "a.zarr")
    with pytest.raises(MazeError, match=r"2 rasters: (cost, other|other, cost)"):
        mazeway.read(path)
    with pytest.raises(MazeError, match="is an input"):
        tiled.convert(path / "other", path)


def test_a_field_written_to_zarr_is_read_in_its_place(tmp_path):
    maze = mazeway.Maze(costs=np.ones((2, 2)), transform=UTM, crs=32633)
    mazeway.save(tmp_path / "a.zarr", maze, mazeway.distances(maze, (0, 0)))
    back = mazeway.read(tmp_path / "a.zarr")
    assert (back.transform, back.crs.to_epsg(), back.costs[0, 1]) == (UTM, 32633, 30)


def test_a_column_that_repeats_the_first_costs_no_step(tmp_path):
    path = write(tmp_path / "a.tif", np.ones((3, 37), "u1"), (10, 0, -185, 0, -10, 15), 4326)
    right = pyproj.Geod(ellps="WGS84").inv(170, 0, -170, 0)[2]
    assert costs_of(path, (170, 0), (-170, 0), lonlat=True) == pytest.approx([right] * 2)
    assert mazeway.read(path, wrap=False).shape == (3, 37)


def test_a_netcdf_file_is_left_closed_and_can_go_to_a_cluster(tmp_path):
    from distributed import Client

    dataset = as_cf(np.ones(SHAPE), UTM, 32633)
    sources = netcdf(dataset, tmp_path / "a.nc"), group(dataset, tmp_path / "a.zarr")
    with Client(processes=False, dashboard_address=None, n_workers=2) as client:
        for source in sources:
            assert tiled.solve(source, (0, 0), (0, 40), client=client, tile=16).cost == 1200
    mazeway.read(sources[0])
    h5py.File(sources[0], "r+").close()


@pytest.mark.parametrize("way", ["storage", "link", "virtual", "axis"])
def test_a_netcdf_file_cannot_name_another(way, tmp_path):
    (secret := tmp_path / "secret").write_bytes(bytes(range(1, 5)))
    with h5py.File(other := tmp_path / "other.h5", "w") as hdf:
        hdf["cost"] = np.ones((2, 2), "u1")
    with h5py.File(path := tmp_path / "a.nc", "w") as hdf:
        if way == "storage":
            hdf.create_dataset("deep/cost", (2, 2), "u1", external=[(secret, 0, 4)])
        elif way == "axis":
            hdf["cost"] = np.ones((4, 4))
            hdf.create_dataset("x", (4,), "u1", external=[(secret, 0, 4)])
        elif way == "link":
            hdf["cost"] = h5py.ExternalLink(str(other), "cost")
        else:
            layout = h5py.VirtualLayout((2, 2), "u1")
            layout[:] = h5py.VirtualSource(str(other), "cost", (2, 2))
            hdf.create_virtual_dataset("cost", layout)
    with xarray.open_datatree(path, engine="h5netcdf", phony_dims="sort") as groups:
        for source in path, groups["deep/cost" if way == "storage" else "cost"]:
            with pytest.raises(MazeError, match="names another file"):
                mazeway.read(source)
    with pytest.raises(MazeError, match="names another file"):
        tiled.solve(path, (0, 0), (0, 1))


def test_a_zarr_array_of_pickles_is_never_decoded(tmp_path):
    path = group(as_cf(np.ones((2, 2)), UTM, 32633), tmp_path / "a.zarr", 2)
    metadata = path / "east/.zarray"
    metadata.write_text(
        metadata.read_text().replace('"filters": null', '"filters": [{"id": "pickle"}]')
    )
    for source in path, path / "cost":
        with pytest.raises(MazeError, match="pickles"):
            mazeway.read(source)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("damage", ["substr(tile_data, 1, length(tile_data) / 2)", "x'00'"])
def test_a_geopackage_with_a_damaged_tile_is_refused(dtype, damage, tmp_path, capfd):
    values = np.random.default_rng(0).integers(1, 200, (40, 70)).astype(dtype)
    tiff = write(tmp_path / "a.tif", values, UTM, 32633)
    kind = {"tile_format": "PNG"} if dtype == "uint8" else {}
    path = translated(tiff, tmp_path / "a.gpkg", "GPKG", blocksize=16, **kind)
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute(
            f"UPDATE a SET tile_data = {damage} WHERE tile_column = 3 AND tile_row = 1"
        )
    for use in mazeway.read, lambda each: tiled.solve(each, (16, 48), (17, 49), tile=8):
        with pytest.raises(MazeError, match="cut off or damaged"):
            use(path)
    assert tiled.solve(path, (0, 0), (0, 1), tile=8).found
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_cut_off_picture_with_a_world_file_is_refused(suffix, tmp_path):
    values = np.random.default_rng(0).integers(1, 200, (40, 70), np.uint8)
    Image.fromarray(values).save(path := tmp_path / f"a{suffix}")
    (tmp_path / "a.wld").write_text("30\n0\n0\n-30\n0\n0\n")
    assert mazeway.read(path).shape == values.shape
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(MazeError, match="raster is cut off or damaged"):
        mazeway.read(path)


def test_a_geopackage_whose_schema_is_not_utf8_is_refused(tmp_path, capfd):
    tiff = write(tmp_path / "a.tif", np.ones((2, 2), "f4"), UTM, 32633)
    path = translated(tiff, tmp_path / "a.gpkg", "GPKG")
    whole = path.read_bytes()
    for word in b"CREATE TABLE", b"pixel_x_size DOUBLE", b"RAISE(ABORT", b'PROJCS["WGS':
        path.write_bytes(whole.replace(word, word[:-1] + b"\xff", 1))
        with pytest.raises(MazeError, match="cut off or damaged"):
            mazeway.read(path)
    assert capfd.readouterr().err == ""


def test_a_name_that_is_not_utf8_is_the_stated_cause(tmp_path):
    tiff = write(tmp_path / "a.tif", np.ones((2, 2), "f4"), UTM, 32633)
    try:
        path = tiff.rename(tmp_path / os.fsdecode(b"h\xf6he.tif"))
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    with pytest.raises(MazeError, match="path is not UTF-8"):
        mazeway.read(path)


def test_a_full_disk_is_the_one_thing_said_of_a_geotiff(tmp_path, capfd):
    pytest.importorskip("resource")
    from tests.files.test_full_disk import files_limited_to

    costs = np.random.default_rng(0).uniform(1, 2, (300, 300))
    maze = mazeway.Maze(costs=costs, transform=UTM, crs=32633)
    field, path = mazeway.distances(maze, (0, 0)), tmp_path / "a.tif"
    mazeway.save(path, maze, field)
    whole = path.read_bytes()
    for room in 200, 1000, len(whole) // 2, len(whole) - 1:
        with files_limited_to(room), pytest.raises(OSError, match=os.strerror(errno.EFBIG)):
            mazeway.save(path, maze, field)
    assert (path.read_bytes(), capfd.readouterr().err) == (whole, "")
