"""Input just past each limit of docs/limits.md is refused by name, before memory is set aside."""

import io
import json
import os
import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
import zarr
from shapely import LineString

import mazeway
from mazeway import Maze, MazeError, tiled
from mazeway.files import File
from mazeway.playground import mazes as playground

LITTLE_MEMORY = 100e6
"""Bytes. Each large input below would take gigabytes if it were read."""

ROOM = Maze(np.zeros((3, 3)), start=(0, 0), goal=(2, 2))
MAP = Maze(np.zeros((1, 2)), start=(0, 0), goal=(0, 1), transform=(1, 0, 0, 0, -1, 0))
GLOBE = MAP.replace(transform=(1, 0, 0, 0, -1, 0), crs=4326)


def ground(*shape):
    return np.broadcast_to(False, shape)


def file_of(content, size=None):
    """Write a file, with a hole after its content."""
    if size and os.name == "nt":
        pytest.skip("needs a sparse file")
    Path("a").write_bytes(content)
    os.truncate("a", size or len(content))
    return "a"


def npy(*shape):
    header = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    return file_of(stream.getvalue(), stream.tell() + int(np.prod(shape)))


def store(shape, dtype="u1", chunks=(512, 512)):
    zarr.create_array("a.zarr", shape=shape, dtype=dtype, chunks=chunks)
    return "a.zarr"


def raster(rows, cols, dtype):
    settings = {"transform": rasterio.Affine.scale(2, -2), "tiled": True, "sparse_ok": True}
    rasterio.open("a.tif", "w", "GTiff", cols, rows, 1, dtype=dtype, **settings).close()
    return "a.tif"


def tiff(*shape, **settings):
    if np.prod(shape) > LITTLE_MEMORY and os.name == "nt":
        pytest.skip("needs a sparse file")
    tifffile.imwrite("a.tif", shape=shape, dtype="u1", **settings)
    return "a.tif"


def png(rows, cols):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + zlib.crc32(content).to_bytes(4)

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", cols, rows, 8, 0, 0, 0, 0))
    return file_of(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))


def level(rows, cols):
    layer = {"type": "tilelayer", "height": rows, "width": cols, "data": []}
    stored = {"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [layer]}
    return file_of(json.dumps(stored | {"tilesets": []}).encode())


def codes(count):
    np.savetxt("a.csv", np.pad(np.arange(count)[None], ((4, 5), (0, 0))), "%d", ",")
    return mazeway.read("a.csv")


def agents(count, rows, cols):
    cells = np.transpose(np.unravel_index(range(count), (rows, cols)))
    return mazeway.solve_agents(ground(rows, cols), cells, cells)


def gif(**options):
    mazeway.save("a.gif", ROOM, mazeway.solve(ROOM, trace=True), **options)


read, save = mazeway.read, mazeway.save
REFUSALS = {
    "cells": (lambda: Maze(ground(46_339, 46_339)), "2,147,482,624 cells"),
    "cells of an array": (lambda: read(npy(46_339, 46_339)), "2,147,482,624 cells"),
    "cells of a store": (lambda: read(store((46_339, 46_339))), "2,147,482,624 cells"),
    "cells of a raster": (lambda: read(raster(46_339, 46_339, "uint8")), "2,147,482,624 cells"),
    "cells generated": (lambda: mazeway.generate(46_339, 46_339), "2,147,482,624 cells"),
    "cells of a list of walls": (
        lambda: mazeway.parse('{"width": 46339, "height": 46339, "obstacles": [[0, 1]]}'),
        "2,147,482,624 cells",
    ),
    "axes": (lambda: Maze(ground(*[1] * 7), moves=4), "up to 6"),
    "axes of a file": (lambda: read(npy(*[1] * 7), moves=4), "limit of 6"),
    "jumps": (lambda: ROOM.replace(moves=[(1, n) for n in range(1025)]), "1,024 jumps"),
    "a jump": (lambda: ROOM.replace(moves=[(0, 2**30 + 1)]), "1,073,741,824"),
    "a cost": (lambda: Maze(costs=[[1.1e100]]), "1e100"),
    "a cost in a file": (lambda: mazeway.parse("1,1.1e100", costs=True), "1e100"),
    "a height": (lambda: Maze(heights=[[-1.1e100]], slope="surface"), "1e100"),
    "wide spacing": (lambda: ROOM.replace(spacing=1.1e100), "1e+100"),
    "fine spacing": (lambda: ROOM.replace(spacing=0.9e-100), "1e-100"),
    "a file": (lambda: read(file_of(b"#" * 20_000, 2**31 + 1)), "2,147,483,648"),
    "a band": (lambda: read(raster(16_384, 16_385, "float64")), "2,147,483,648 bytes"),
    "a stack": (lambda: read(tiff(2, 32_768, 32_769), moves=6), "2,147,483,648 bytes"),
    "a store": (lambda: read(store((16_384, 16_385), "f8")), "2,147,483,648 bytes"),
    "pages": (lambda: read(tiff(2, 5, 5)), "2 pages"),
    "yaml": (lambda: read(file_of(b"image: a\norigin: b\n".ljust(65_537))), "65,536 bytes"),
    "short rows": (lambda: mazeway.parse("#" * 2000 + "\n#" * 2000), "far longer"),
    "codes": (lambda: codes(21), "wall"),
    "a picture": (lambda: read(png(20_000, 25_001)), "500,000,000 pixels"),
    "a picture's side": (lambda: read(png(2, 30_000_001)), "30,000,000 a side"),
    "a level": (lambda: read(level(7072, 7071)), "50,000,000"),
    "many mazes": (lambda: mazeway.many.generate(2**24 + 1, 32, 32), "17,179,869,184"),
    "isochrones": (lambda: mazeway.distances(MAP, (0, 0)).isochrones(range(1001)), "1,000 costs"),
    "a coordinate": (lambda: MAP.mask(LineString([(0, 0), (0, 1.1e15)])), "1e+15"),
    "an edge": (lambda: GLOBE.mask(LineString([(0, 0), (1_000_001, 0)])), "1,000,000 degrees"),
    "snap in tiles": (
        lambda: tiled.solve(np.broadcast_to(True, (9999, 9999)), (5000, 5000), (0, 0), snap=5000),
        "1,024 cells",
    ),
    "a tiff picture": (lambda: read(tiff(13_378, 13_378)), "save it as PNG"),
    "a jpeg": (lambda: save("a.jpg", ground(1, 65_501)), "65,500 pixels"),
    "few pixels": (lambda: save("a.png", ROOM, pixels=15), "from 16"),
    "many pixels": (lambda: save("a.png", ROOM, pixels=10_001), "10,000"),
    "a gif's frame": (lambda: gif(pixels=2001), "4,000,000"),
    "low speed": (lambda: gif(speed=0.009), "from 0.01 to 100"),
    "high speed": (lambda: gif(speed=101), "from 0.01 to 100"),
    "a worksheet": (lambda: save("a.pdf", mazeway.generate(202, 5)), "201 cells"),
    "open cells of agents": (lambda: agents(1, 4096, 4097), "16,777,216 cells"),
    "agents": (lambda: agents(1025, 1024, 1024), "1,073,741,824"),
    "poses": (lambda: mazeway.poses(MAP, mazeway.solve(MAP), 1e-7), "10,000,000"),
    "cells in the playground": (lambda: playground.check_shape(5000, 5001), "25,000,000 cells"),
    "a side in the playground": (lambda: playground.check_shape(1, 16_385), "16,384 a side"),
    "portals in the playground": (
        lambda: playground.check_grid(ROOM.replace(links=[([(0, 0)] * 5001, [(1, 1)] * 5001)])),
        "5,000 portals",
    ),
    "a side in tiles": (
        lambda: tiled.solve(store((1, 2_000_000_001)), (0, 0), (0, 1)),
        "2,000,000,000",
    ),
    "a tile": (lambda: tiled.solve(ground(9, 9), (0, 0), (0, 1), tile=16_385), "16,384 cells"),
    "a chunk": (
        lambda: tiled.solve(store((9, 9), "u1", (4096, 4097)), (0, 0), (0, 1), memory=2**24),
        "one chunk",
    ),
    "a generated store": (lambda: tiled.generate("a.zarr", 3_000_000, 3_000_000), "3e12"),
    "a generated cave": (lambda: tiled.generate("a.zarr", 46_339, 46_339, "scattered"), "whole"),
}


@pytest.mark.parametrize("limit", REFUSALS)
def test_input_past_a_limit_is_refused_at_once(limit, tmp_path, monkeypatch):
    attempt, words = REFUSALS[limit]
    monkeypatch.chdir(tmp_path)
    tracemalloc.start()
    try:
        with pytest.raises(MazeError) as refusal:
            attempt()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        Path("a").unlink(missing_ok=True)
        Path("a.tif").unlink(missing_ok=True)
    assert words in str(refusal.value) and peak < LITTLE_MEMORY


def test_an_endless_pipe_is_read_only_as_far_as_the_limit(monkeypatch):
    class Endless:
        def read(self, size):
            return b"#" * size

    monkeypatch.setattr("mazeway.files.file.MAX_BYTES", 5_000_000)
    with pytest.raises(MazeError, match="5,000,000 bytes"):
        File.of_stream("a pipe", Endless())
