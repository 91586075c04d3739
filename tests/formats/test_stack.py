"""A TIFF stack gives the values and the voxel size that were written, however it is stored."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
import tifffile

import mazeway
from mazeway import MazeError

FLAVOURS = {
    "plain": {"metadata": None},
    "shaped": {},
    "ImageJ": {"imagej": True, "metadata": {"axes": "ZYX"}},
    "OME": {"ome": True, "metadata": {"axes": "ZYX"}},
    "tiled BigTIFF": {"bigtiff": True, "tile": (16, 16)},
}
ONE_DIRECTORY = {
    "ImageJ": FLAVOURS["ImageJ"] | {"truncate": True},
    "shaped": {"truncate": True},
    "volumetric": {"volumetric": True},
}
DTYPES = "u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"
IMAGEJ_DTYPES = "u1", "u2", "i2", "f4"


def costs(dtype, shape=(5, 6, 7)):
    """Random costs that use every byte of their type, so that swapped bytes would show."""
    rng = np.random.default_rng(0)
    most = np.iinfo(dtype).max if np.dtype(dtype).kind in "iu" else 1000
    return rng.uniform(1, most, shape).astype(dtype)


def written(folder, values, **options):
    tifffile.imwrite(path := folder / "stack.tif", values, photometric="minisblack", **options)
    return path


@pytest.mark.parametrize("flavour", FLAVOURS)
@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "zstd"])
def test_the_values_are_those_that_were_written(flavour, compression, tmp_path):
    dtypes = IMAGEJ_DTYPES if flavour == "ImageJ" else DTYPES
    predictors = [False, True] if compression in ("lzw", "zlib") else [False]
    for byteorder, dtype, predictor in itertools.product("<>", dtypes, predictors):
        storage = {"byteorder": byteorder, "compression": compression, "predictor": predictor}
        path = written(tmp_path, costs(dtype), **storage, **FLAVOURS[flavour])
        maze = mazeway.read(path, moves=6, costs=True)
        assert np.array_equal(maze.costs, costs(dtype)), (dtype, storage)
        assert maze.unit is None


@pytest.mark.parametrize("flavour", ONE_DIRECTORY)
@pytest.mark.parametrize("byteorder", "<>")
def test_one_directory_may_hold_every_slice(flavour, byteorder, tmp_path):
    path = written(tmp_path, costs("u2"), byteorder=byteorder, **ONE_DIRECTORY[flavour])
    assert np.array_equal(mazeway.read(path, moves=6, costs=True).costs, costs("u2"))
    with pytest.raises(MazeError, match="5 pages"):
        mazeway.read(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(MazeError, match="cut off"):
        mazeway.read(path)


@pytest.mark.parametrize("flavour", ["shaped", "ImageJ", "OME"])
@pytest.mark.parametrize(("axes", "shape"), [("CYX", (2, 6, 7)), ("ZCYX", (5, 2, 6, 7))])
def test_channels_are_not_layers(flavour, axes, shape, tmp_path):
    options = FLAVOURS[flavour] | {"metadata": {"axes": axes}}
    with pytest.raises(MazeError, match="channels"):
        mazeway.read(written(tmp_path, costs("u1", shape), **options), moves=6, costs=True)


def imagej(**metadata):
    return {"imagej": True, "resolution": (4, 2), "metadata": {"axes": "ZYX"} | metadata}


def ome(**sizes):
    sizes = {f"PhysicalSize{name}": value for name, value in sizes.items()}
    return {"ome": True, "metadata": {"axes": "ZYX"} | sizes}


@pytest.mark.parametrize(
    ("options", "depth", "unit"),
    [
        (imagej(spacing=3, unit="um"), 3, "µm"),
        (imagej(spacing=-3, unit="\\u00B5m"), 3, "µm"),
        (imagej(unit="mm"), 1, "mm"),
        (imagej(spacing=300, unit="micron", zunit="nm"), 0.3, "µm"),
        (imagej(spacing=3, unit="furlong"), 3, "furlong"),
        (imagej(spacing=3), 3, None),
        (ome(X=0.25, Y=0.5, Z=3), 3, "µm"),
        (ome(X=0.25, XUnit="mm", Y=500, Z=0.3, ZUnit="cm"), 3, "mm"),
    ],
)
def test_a_stated_voxel_size_is_the_spacing(options, depth, unit, tmp_path):
    path = written(tmp_path, np.zeros((5, 6, 7), "u1"), **options)
    maze = mazeway.read(path, moves=6)
    assert maze.unit == unit
    for goal, length in ((4, 0, 0), 4 * depth), ((0, 4, 0), 2), ((0, 0, 4), 1):
        assert mazeway.solve(maze, (0, 0, 0), goal).length == pytest.approx(length)
    assert mazeway.read(path, moves=6, spacing=2).unit is None


@pytest.mark.parametrize(
    "options",
    [ome(X=1, Y=1), ome(X=1, Y=1, Z=1, ZUnit="pixel"), imagej(unit="um", spacing=0)],
)
def test_a_voxel_size_that_cannot_be_used_is_asked_for(options, tmp_path):
    path = written(tmp_path, np.zeros((5, 6, 7), "u1"), **options)
    with pytest.raises(MazeError, match="spacing="):
        mazeway.read(path, moves=6)
    maze = mazeway.read(path, moves=6, spacing=(3, 1, 1))
    assert mazeway.solve(maze, (0, 0, 0), (4, 0, 0)).length == 12


def test_a_missing_codec_names_its_extra(tmp_path):
    path = written(tmp_path, costs("u1"), compression="lzw")
    code = (
        "import sys, mazeway; sys.modules['imagecodecs'] = None; mazeway.read(sys.argv[1], moves=6)"
    )
    command = [sys.executable, "-c", code, path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "needs the [volumes] extra" in result.stderr
