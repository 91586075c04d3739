"""Mazes larger than memory: `python -m benchmarks.tiled FOLDER [PART ...]`.

The mazes, some 2.5 GB, are made in FOLDER and left there for the next run.
"""

import contextlib
import io
import math
import sys
from functools import cache

import numpy as np
import rasterio
import zarr

import mazeway
from benchmarks import stores
from benchmarks.harness import agree, in_new_process, peak_resident, print_table, timed
from mazeway import tiled
from mazeway.cli import main

MIB = 2**20
MAZE_SIDES, RASTER_SIDES = (8001, 16_001, 40_001), (8001, 20_000)
WORK = "tiles", "reads a tile", "jobs a tile", "kB a tile"


def counted(path, *ends, **options):
    """Return the seconds, the route, and the columns of `WORK`."""
    tallies = []
    seconds, route = timed(lambda: tiled.solve(path, *ends, progress=tallies.append, **options))
    tally = tallies[-1]
    tiles = len(tally.tiles)
    return (
        seconds,
        route,
        [tiles, *(n / tiles for n in (tally.reads, tally.jobs, tally.traffic / 1e3))],
    )


def command(*arguments):
    """Run mazeway, and return the seconds, the process's peak in MiB, and what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        seconds, status = timed(lambda: main(list(map(str, arguments))))
    if status:
        sys.exit(status)
    facts = dict(line.split(": ") for line in out.getvalue().splitlines() if ": " in line)
    return seconds, peak_resident() / MIB, facts


def under(cells, read_band, rows):
    """Return the value under each of a route's cells, reading the maze a band at a time."""
    values, bands = np.empty(len(cells), np.float32), cells[:, 0] // 2048
    for band, top in enumerate(range(0, rows, 2048)):
        at = np.flatnonzero(bands == band)
        values[at] = read_band(top, min(top + 2048, rows))[cells[at, 0] - top, cells[at, 1]]
    return values


def check_only_route(path, route):
    """In a perfect maze, a walk between the ends that never turns back is the one route."""
    array, cells = zarr.open_array(path, mode="r"), route.cells
    header = array.attrs["mazeway"]
    if (
        cells[[0, -1]].tolist() != [header["start"], header["goal"]]
        or (np.abs(np.diff(cells, axis=0)).sum(axis=1) != 1).any()
        or (cells[2:] == cells[:-2]).all(axis=1).any()
        or under(cells, lambda top, bottom: array[top:bottom], array.shape[0]).any()
    ):
        sys.exit(f"the route through {path.name} is wrong")


@cache
def checked(path):
    """Do as `counted` on a perfect maze, once, and give its route's steps."""
    seconds, route, work = counted(path)
    check_only_route(path, route)
    return seconds, route.steps, work


def maze_memory(folder):
    side = MAZE_SIDES[-1]
    path, rows = folder / f"streamed-{side}.zarr", []
    seconds, peak, _ = in_new_process(command, "generate", side, "--seed", 1, "-o", path)
    rows.append(["generate", seconds, peak, None, None])
    seconds, peak, facts = in_new_process(command, "solve", path, "--memory", "256MB")
    rows.append(["solve --memory 256MB", seconds, peak, "512", facts["steps"]])
    print_table(f"A perfect maze of {side:,} a side", ["", "s", "MiB", "target", "steps"], rows)
    agree("the command", int(facts["steps"]), checked(path)[1])


def raster_memory(folder):
    side = RASTER_SIDES[-1]
    path, out = stores.geotiff(folder, side), folder / "route.csv"
    ends = "--start", "1,1", "--goal", f"{side - 2},{side - 2}"
    seconds, peak, facts = in_new_process(
        command, "solve", path, *ends, "--memory=256MB", "-o", out
    )
    cells = np.loadtxt(out, int, delimiter=",", skiprows=1, usecols=(0, 1))
    with rasterio.open(path) as file:
        costs = under(cells, lambda *rows: file.read(1, window=(rows, (0, side))), side)
    lengths = 30 * np.hypot(*np.diff(cells, axis=0).T)
    agree("the command", float(facts["cost"]), lengths @ (costs[1:].astype(float) + costs[:-1]) / 2)
    row = ["solve --memory 256MB", seconds, peak, "1024", facts["cost"]]
    print_table(f"A float32 GeoTIFF of {side:,} a side", ["", "s", "MiB", "target", "cost"], [row])


def against_whole(folder):
    def row(make, side):
        path = make(folder, side)
        whole, expected = timed(lambda: mazeway.solve(mazeway.read(path)))
        seconds, route, work = counted(path)
        agree(path.name, route.cost, expected.cost)
        return [path.stem, whole, seconds, seconds / whole, "5", *work]

    mazes = [(make, MAZE_SIDES[1]) for make in (stores.streamed, stores.backtracker)]
    mazes += [(make, RASTER_SIDES[0]) for make in (stores.terrain, stores.noise)]
    header = ["maze", "read whole and solved, s", "tiled, s", "ratio", "target", *WORK]
    print_table("Tiled beside whole", header, (row(*maze) for maze in mazes))


def growth(folder):
    def row(side):
        seconds, steps, work = checked(stores.streamed(folder, side))
        return [f"{side:,}", steps, seconds, seconds / side**2 * 1e9, *work]

    header = ["side", "steps", "s", "ns a cell", *WORK]
    print_table("Time against size", header, map(row, MAZE_SIDES))


def sparse(folder):
    def row(side, moves):
        path, middle = stores.sparse(folder, side), side // 2
        seconds, route, work = counted(path, (middle, middle), (middle, middle + 3000), moves=moves)
        agree(path.name, route.cost, 3000 + 2 * 501 * (1 if moves == 4 else math.sqrt(2) - 1))
        stored = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
        return [f"{side:,}", stored / 1e3, moves, route.steps, seconds, *work]

    rows = (row(side, moves) for side in (20_000, 1_000_000) for moves in (4, 8))
    header = ["side", "kB stored", "moves", "steps", "s", *WORK]
    print_table("A short query in a nearly empty world", header, rows)


if __name__ == "__main__":
    stores.run_parts(__doc__, maze_memory, raster_memory, against_whole, growth, sparse)
