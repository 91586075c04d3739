"""Tiles of a few cells, held to SciPy under every rule."""

import gc
import math
from concurrent.futures import Future

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeway
from mazeway import Maze, MazeError, tiled
from mazeway.model.spec import rules_of
from mazeway.recognize.numbers import as_numbers
from mazeway.tiled import blocks, solving
from mazeway.tiled.executors import ThreadExecutor
from mazeway.tiled.memory import MemoryPlan
from mazeway.tiled.tiling import Tiling
from mazeway.tiled.wavefront import Query
from tests.oracle import assert_walkable, scipy_cost
from tests.strategies import COSTS, cases, rules

ARCS = {"flooded": 0, "mixed": 12, "reduced": 10_000}


class BlocksOnThreads(ThreadExecutor):
    """Stands in for a cluster, which is too slow for thousands of mazes."""

    takes_blocks = True

    def submit_block(self, job, block, *arguments, keeps):
        given = [each.result() if isinstance(each, Future) else each for each in arguments]
        future = self._pool.submit(job, self.reader, block, *given)
        future.add_done_callback(self._done.put)
        self._count_start(block, arguments)
        return future


@pytest.fixture(autouse=True, scope="module", params=["tiles", "blocks"])
def jobs_of(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "blocks":
            patch.setattr(solving, "ThreadExecutor", BlocksOnThreads)
            patch.setattr(solving, "block_side", lambda plan, *_: 2 + plan.tiling.side % 2)
            patch.setattr(blocks, "VISITS", 1)
        yield


def solve(maze, start, goal, **options):
    reading = {} if maze.costs is None else {"costs": True, "wall": "none"}
    reading |= rules_of(maze)
    return tiled.solve(as_numbers(maze), start, goal, **reading, **options)


def check(maze, start, goal, **options):
    route = solve(maze, start, goal, **options)
    assert route.cost == pytest.approx(scipy_cost(maze, start, goal), rel=1e-9, abs=0)
    if route:
        assert route.shortest
        assert_walkable(maze, route, start, goal)
    else:
        assert route.outcome == mazeway.solve(maze, start, goal).outcome


@pytest.mark.parametrize("tiles", ARCS)
def test_costs_are_scipys_under_every_rule(tiles, monkeypatch):
    monkeypatch.setattr(MemoryPlan, "arcs", ARCS[tiles])

    @given(cases(), st.integers(2, 7), st.integers(1, 3))
    def run(case, side, workers):
        check(*case, tile=side, workers=workers)

    run()


@settings(max_examples=settings().max_examples // 2)
@given(
    st.sampled_from(["backtracker", "kruskal", "rooms", "cave"]),
    st.sampled_from([0, 0.3]),
    st.integers(1, 3),
    st.sampled_from(["none", "none", "none", "float", "zeros"]),
    rules(),
    st.integers(7, 24),
    st.integers(0, 2**32),
)
def test_corridors_of_any_width_are_reduced_without_loss(
    kind, loops, width, costs, rules, side, seed
):
    rng = np.random.default_rng(seed)
    walls = mazeway.generate(21, 25, kind, seed, loops=loops).walls
    walls = walls.repeat(width, 0).repeat(width, 1)
    start, goal = rng.choice(np.argwhere(~walls), 2)
    check(Maze(walls, costs=COSTS[costs](rng, walls.shape), **rules), start, goal, tile=side)


@pytest.mark.parametrize("costs", ["whole", "float", "zeros", "wide"])
@pytest.mark.parametrize("line_cache", [0, 10**9])
def test_a_flood_is_exact_with_its_cached_lines_or_without(costs, line_cache, monkeypatch):
    monkeypatch.setattr(MemoryPlan, "arcs", 0)
    monkeypatch.setattr(MemoryPlan, "line_cache", line_cache)
    rng = np.random.default_rng(5)
    walls = rng.random((150, 170)) < 0.2
    maze = Maze(walls, costs=COSTS[costs](rng, walls.shape), moves=8, charge="mean")
    for start, goal in rng.choice(np.argwhere(~walls), (3, 2)):
        check(maze, start, goal, tile=32)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("side", [1, 2, 3])
def test_a_diagonal_squeezes_through_the_corners_of_tiles(side, flip):
    walls = ~np.eye(7, dtype=bool)[:, :: -1 if flip else 1]
    ends = np.argwhere(~walls)[[0, -1]]
    route = tiled.solve(walls, *ends, moves=8, cut_corners="always", tile=side)
    assert route.cost == pytest.approx(6 * math.sqrt(2))
    assert tiled.solve(walls, *ends, moves=8, cut_corners="one", tile=side).outcome == "unreachable"


@settings(max_examples=settings().max_examples // 2)
@given(cases(ends=1), st.sampled_from([0.5, 0.999, 1, 1.5]))
def test_a_route_is_found_just_when_it_is_within_the_limit(case, share):
    cost = scipy_cost(*case)
    if 0 < cost < math.inf:
        route = solve(*case, tile=4, limit=cost * share)
        assert route.outcome == ("found" if share >= 1 else "over-limit")


@settings(max_examples=settings().max_examples // 4)
@given(cases(rows=(15, 25), cols=(15, 25)))
def test_probing_from_the_goal_changes_no_answer(case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solving, "MANY_TILES", 0)
        patch.setattr(solving, "FORWARD_VISITS", 1)
        check(*case, tile=3, workers=1)


def test_tables_and_a_route_that_outgrow_the_memory_go_to_scratch_files(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("mazeway.tiled.scratch.BLOCK", 1024)
    maze = mazeway.generate(401, 401, seed=2)
    route = solve(maze, maze.start, maze.goal, memory=120_000)
    assert isinstance(route.cells.base, np.memmap)
    assert route.cost == scipy_cost(maze, maze.start, maze.goal)
    assert_walkable(maze, route, maze.start, maze.goal)
    del route  # Windows lists a scratch file for as long as it is mapped
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_no_room_for_scratch_files_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    maze = mazeway.generate(401, 401, seed=2)
    with pytest.raises(MazeError, match=r"a scratch file in .*gone cannot be written"):
        solve(maze, maze.start, maze.goal, memory=120_000)


def test_a_corridor_maze_takes_one_reduction_and_one_retrace_for_each_tile():
    maze, tallies = mazeway.generate(301, 301, seed=1), []
    solve(maze, maze.start, maze.goal, tile=50, progress=tallies.append)
    assert tallies[-1].jobs <= 2 * 36 + 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": None}, "where is the start"),
        ({"goal": (9, 1)}, r"goal \(9, 1\) is outside"),
        ({"memory": 1000}, "memory is 1,000 bytes, but tiles of 64 cells"),
        ({"memory": "1MB"}, "memory is '1MB'"),
        ({"tile": 0}, "tile is 0"),
        ({"radius": 1}, "radius needs the whole maze"),
        ({"nearest": True}, "an option is 'nearest'"),
        ({"client": 3}, "client is 3"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(MazeError, match=message):
        tiled.solve(np.zeros((4, 4)), **{"start": (0, 0), "goal": (3, 3)} | options)


def test_another_kind_of_grid_is_refused_by_name():
    with pytest.raises(MazeError, match="tiles cannot take a maze with knight moves"):
        tiled.solve(np.zeros((4, 4)), (0, 0), (0, 2), moves="knight")


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ((0, 0), (0, 1), "The start (0, 0) is a wall."),
        ((0, 1), [(1, 1), (2, 2)], "Every goal is a wall."),
        ((0, 1), [], "No goal was given."),
    ],
)
def test_an_end_with_no_open_cell_is_named(start, goal, reason):
    assert tiled.solve(np.eye(4), start, goal).reason == reason


def test_blocks_over_costs_shrink_so_that_more_workers_have_a_job():
    plan, none = MemoryPlan(0, Tiling((20_000, 20_000), 1024), 1), np.empty((0, 2), np.int32)
    sides = [blocks.block_side(plan, Query(none, none), workers) for workers in (2, 4, 100)]
    assert sides == [4, 2, 1]
