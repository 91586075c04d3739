"""Real Dask clusters, on this machine's loopback address."""

import logging
import os
import shutil
import socket

import numpy as np
import pytest

import mazeway
from mazeway import MazeError, tiled
from mazeway.cli import main
from tests.oracle import assert_walkable, scipy_cost

distributed = pytest.importorskip("distributed")


def local_cluster(**options):
    return distributed.LocalCluster(
        host="127.0.0.1",
        scheduler_port=0,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        threads_per_worker=1,
        silence_logs=logging.CRITICAL,
        **options,
    )


@pytest.fixture(scope="module")
def client():
    with (
        local_cluster(n_workers=2) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Corridors above, which are reduced, and open ground below, which is flooded."""
    maze = mazeway.generate(201, 201, seed=7)
    walls = maze.walls.copy()
    walls[120:-1, 1:-1] &= np.random.default_rng(1).random((80, 199)) < 0.1
    maze = maze.replace(walls=walls)
    mazeway.save(path := tmp_path_factory.mktemp("mixed") / "maze.zarr", maze)
    return maze, path, scipy_cost(maze, maze.start, maze.goal)


@pytest.mark.parametrize("form", ["path", "array", "dask", "persisted"])
def test_a_cluster_finds_the_shortest_route(form, client, mixed):
    maze, source, cost = mixed
    if form != "path":
        source = maze.walls
    if form in ("dask", "persisted"):
        source = pytest.importorskip("dask.array").from_array(source, 90)
    if form == "persisted":
        source = client.persist(source)
    route = tiled.solve(source, maze.start, maze.goal, client=client, tile=100)
    assert route.cost == cost
    assert_walkable(maze, route, maze.start, maze.goal)


def test_the_command_takes_a_schedulers_address(client, mixed, capsys):
    _, path, cost = mixed
    assert main(["solve", str(path), "--scheduler", client.scheduler.address]) == 0
    assert f"steps: {cost:g}\n" in capsys.readouterr().out


def test_a_workers_complaint_about_a_chunk_reaches_the_user(client, mixed, tmp_path):
    path = shutil.copytree(mixed[1], tmp_path / "maze.zarr")
    (path / "c/0/0").write_bytes(b"damaged")
    with pytest.raises(MazeError, match=r"maze\.zarr: the chunk c/0/0 of this store is damaged"):
        tiled.solve(path, client=client)


def test_one_job_carries_a_block_of_tiles(client, mixed):
    maze, path, cost = mixed
    tallies = []
    route = tiled.solve(path, client=client, tile=10, progress=tallies.append)
    assert route.cost == cost
    assert_walkable(maze, route, maze.start, maze.goal)
    assert tallies[-1].jobs < len(tallies[-1].tiles) / 2


def test_blocks_of_costs_meet_round_the_globe(client, tmp_path):
    rasterio = pytest.importorskip("rasterio")
    costs = 1 + 9 * np.random.default_rng(1).random((60, 180), np.float32)
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(2, 0, -180, 0, -2, 60)}
    with rasterio.open(
        path := tmp_path / "a.tif", "w", "GTiff", 180, 60, 1, dtype="float32", **place
    ) as f:
        f.write(costs, 1)
    route = tiled.solve(path, (5, 20), (50, 150), client=client, tile=8)
    assert route.cost == pytest.approx(mazeway.solve(mazeway.read(path), (5, 20), (50, 150)).cost)
    assert {0, 179} <= set(route.cells[:, 1])


@pytest.mark.parametrize("tile, victims", [(40, 1), (10, 1), (10, 2)])
def test_workers_killed_in_mid_solve_change_nothing(tile, victims, client, mixed):
    import psutil

    maze, path, cost = mixed
    client.wait_for_workers(2)
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    killed_after = []

    def kill(tally):
        for worker in workers[:victims] if tally.jobs == 20 else []:
            worker.kill()
        killed_after.append(tally.jobs - 20)

    route = tiled.solve(path, client=client, tile=tile, progress=kill)
    assert killed_after[-1] > 10
    assert route.cost == cost
    assert_walkable(maze, route, maze.start, maze.goal)


def test_a_scheduler_that_does_not_answer_is_a_clear_error(mixed, monkeypatch, capsys):
    monkeypatch.setattr("mazeway.tiled.cluster.ANSWER_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert main(["solve", str(mixed[1]), "--scheduler", address]) == 2
    assert f"the scheduler at {address} does not answer" in capsys.readouterr().err


def test_a_scheduler_that_stops_in_mid_solve_is_a_clear_error(mixed, monkeypatch):
    monkeypatch.setattr("mazeway.tiled.cluster.ANSWER_SECONDS", 2)
    with (
        local_cluster(n_workers=1, processes=False, protocol="tcp") as cluster,
        pytest.raises(MazeError, match="does not answer"),
    ):
        address = cluster.scheduler_address
        tiled.solve(mixed[1], client=address, tile=40, progress=lambda tally: cluster.close())


def test_a_cluster_without_workers_is_a_clear_error(mixed, monkeypatch):
    monkeypatch.setattr("mazeway.tiled.cluster.WORKER_SECONDS", 0.5)
    with local_cluster(n_workers=0) as cluster, pytest.raises(MazeError, match="no worker"):
        tiled.solve(mixed[1], client=cluster.scheduler_address)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("import mazeway.tiled.cluster as own; own.VERSION = '0.0'", "has another version"),
        ("import sys; sys.modules['mazeway'] = None", "has no mazeway"),
    ],
)
def test_a_worker_without_this_mazeway_is_named_at_once(change, message, mixed):
    with (
        local_cluster(n_workers=1) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.run(exec, change, {})
        with pytest.raises(MazeError, match=f"the worker at tcp.* {message}"):
            tiled.solve(mixed[1], client=client)
