"""The large mazes that `benchmarks.tiled` solves, each made once in a folder."""

import sys
from pathlib import Path

import numpy as np
import rasterio
import zarr

import mazeway
from mazeway import tiled

PATTERN = 4001
"""The side of the terrain that is mirrored to fill a GeoTIFF."""


def streamed(folder: Path, side: int) -> Path:
    """A perfect maze as `mazeway generate` streams it."""
    if not (path := folder / f"streamed-{side}.zarr").exists():
        tiled.generate(path, side, side, seed=1)
    return path


def backtracker(folder: Path, side: int) -> Path:
    """A perfect maze carved in one piece, which knows nothing of blocks."""
    if not (path := folder / f"backtracker-{side}.zarr").exists():
        mazeway.save(path, mazeway.generate(side, side, seed=1))
    return path


def terrain(folder: Path, side: int) -> Path:
    """Smooth float32 costs from 1 to 10, under a raster's rules."""
    if not (path := folder / f"terrain-{side}.zarr").exists():
        maze = mazeway.generate(side, side, "terrain", seed=1)
        mazeway.save(path, maze.replace(moves=8, charge="mean"))
    return path


def noise(folder: Path, side: int) -> Path:
    """Float32 costs from 1 to 10 at random, where routes weave across the borders."""
    if not (path := folder / f"noise-{side}.zarr").exists():
        costs = 1 + 9 * np.random.default_rng(1).random((side, side), np.float32)
        ends = {"start": (1, 1), "goal": (side - 2, side - 2)}
        tiled.convert(costs, path, costs=True, moves=8, charge="mean", **ends)
    return path


def geotiff(folder: Path, side: int) -> Path:
    """Terrain in a tiled GeoTIFF with cells of 30 m."""
    if (path := folder / f"terrain-{side}.tif").exists():
        return path
    costs = mazeway.generate(PATTERN, PATTERN, "terrain", seed=1).costs
    mirrored = np.pad(np.arange(PATTERN), (0, side), "reflect")[:side]
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 200_000, 0, -30, 5_000_000)}
    part = path.with_suffix(".part")
    with rasterio.open(
        part, "w", "GTiff", side, side, 1, dtype="float32", tiled=True, **place
    ) as file:
        for top in range(0, side, 1024):
            band = costs[mirrored[top : top + 1024]][:, mirrored]
            file.write(band, 1, window=((top, top + len(band)), (0, side)))
    return part.rename(path)


def sparse(folder: Path, side: int) -> Path:
    """Open ground, but for a wall of 1001 cells, 1500 cells to the right of the middle."""
    if not (path := folder / f"sparse-{side}.zarr").exists():
        world = zarr.create_array({}, shape=(side, side), chunks=(512, 512), dtype="uint8")
        middle = side // 2
        world[middle - 500 : middle + 501, middle + 1500] = 1
        tiled.convert(world, path)
    return path


def run_parts(usage, *functions):
    """Run the parts that the command line names, or all, with the folder that it gives."""
    parts = {part.__name__: part for part in functions}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(f"{usage}The parts are: {', '.join(parts)}.")
    Path(sys.argv[1]).mkdir(exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
