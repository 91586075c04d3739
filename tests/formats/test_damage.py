"""Damaged metadata gives one message, and no hang, warning or traceback."""

import io
import json
import struct

import numpy as np
import pytest
import tifffile

import mazeway
from mazeway import MazeError
from tests.uploads import read_upload

pytestmark = pytest.mark.filterwarnings("error")


def test_a_stack_whose_last_page_leads_back_to_its_first():
    tifffile.imwrite(stream := io.BytesIO(), np.zeros((2, 5, 5), np.uint8), metadata=None)
    with tifffile.TiffFile(io.BytesIO(stream.getvalue())) as tiff:
        stream.seek(tiff.pages.next_page_offset)
        stream.write(struct.pack("<I", tiff.pages[0].offset))
    with pytest.raises(MazeError, match="damaged"):
        read_upload(stream.getvalue(), "a", moves=6)


def test_a_tiff_picture_with_too_few_strips_for_its_height(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", np.zeros((4, 5), np.uint8), rowsperstrip=2)
    with tifffile.TiffFile(path, mode="r+") as tiff:
        tiff.pages[0].tags["ImageLength"].overwrite(5)
    with pytest.raises(MazeError, match="rows are missing"):
        mazeway.read(path)


def test_a_store_whose_attributes_are_no_object(tmp_path):
    mazeway.save(tmp_path / "a.zarr", [[0, 1]])
    path = tmp_path / "a.zarr" / "zarr.json"
    path.write_bytes(json.dumps(json.loads(path.read_bytes()) | {"attributes": 0.5}).encode())
    with pytest.raises(MazeError, match="damaged"):
        mazeway.read(path.parent)


@pytest.mark.parametrize("far", ["1e308", "NaN", "9" * 400], ids=len)
def test_a_stored_transform_that_is_out_of_range(far):
    with pytest.raises(MazeError, match="transform"):
        mazeway.parse(f'{{"walls": [[0]], "crs": "EPSG:4326", "transform": [1,0,0,{far},-1,0]}}')


@pytest.mark.parametrize(
    "attrs",
    [
        {"transform": 2},
        {"transform": ["", 0, 5, 0, -1, 5]},
        {"GeoTransform": "5 1 0"},
        {"GeoTransform": [10**400] * 6},
        {"GeoTransform": "5 1 0 5 0 -1", "grid_mapping_name": {}},
        {"scale_factor": "half"},
        {"scales": ["a"], "nodatavals": [1, []]},
    ],
    ids=lambda attrs: " ".join(attrs),
)
def test_an_array_whose_attributes_make_no_sense(attrs):
    xarray = pytest.importorskip("xarray")
    with pytest.raises(MazeError, match=r"^its "):
        mazeway.read(xarray.DataArray(np.ones((2, 2)), attrs=attrs))


def test_nodata_may_overflow_when_it_is_scaled():
    xarray = pytest.importorskip("xarray")
    least = np.finfo(np.float32).min
    array = xarray.DataArray(np.float32([[least, 2]]), attrs={"nodata": least, "scale_factor": 10})
    maze = mazeway.read(array)
    assert (maze.walls.tolist(), maze.costs[0, 1]) == ([[True, False]], 20)


def test_an_array_that_python_2_saved():
    header = b"{'descr':'|u1','fortran_order':False,'shape':(1L,2L)}"
    content = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + b"\0\1"
    assert read_upload(content, "a").walls.tolist() == [[False, True]]


@pytest.mark.parametrize("space", [" ", "\u00a0", "\x1d"], ids=ascii)
def test_any_space_in_a_typed_cell(space):
    assert mazeway.parse("S.G", goal=f"0,{space}1").goal == (0, 1)


@pytest.mark.parametrize(
    "text", ["cell,E,W,N,S\n(1,1),2,0,0,0\n(1,2),0,1,0,0", "celléE,W,N,S\n(1,1),0,0,0,0"]
)
def test_a_mistyped_table_of_pyamaze(text):
    with pytest.raises(MazeError, match="flag"):
        mazeway.parse(text)
