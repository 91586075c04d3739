import numpy as np
import pytest

import mazeway
from mazeway import Event
from mazeway.show.replay import CellState, Replay

MAZE = mazeway.generate(13, 17, "kruskal", seed=3, loops=0.3)
TRACED = [name for name in mazeway.ALGORITHMS if name != "jps"]


def played_by_hand(route):
    """The grid and the search's place after each step, one event at a time."""
    grid, stack, here = np.zeros(MAZE.shape, int), [], None
    deep = route.algorithm.endswith(("dfs", "follower"))
    for row, col, event, side, _ in route.trace.tolist():
        if event != Event.QUEUED:
            yield grid.copy(), here
            here = row, col
        if event == Event.RESTARTED:
            grid[:] = 0
        elif event == Event.QUEUED or (deep and event == Event.EXPANDED):
            grid[row, col] = CellState.FRONTIER + side
        else:
            grid[row, col] = CellState.VISITED + side
        if event == Event.EXPANDED:
            stack.append(here)
        if event == Event.BACKED_OUT:
            stack.pop()
            here = stack[-1] if stack else here
    yield grid, here


@pytest.mark.parametrize("algorithm", TRACED)
def test_any_step_in_any_order_is_the_trace_played_up_to_there(algorithm):
    route = mazeway.solve(MAZE, algorithm=algorithm, trace=True)
    replay, expected = Replay(MAZE, route), list(played_by_hand(route))
    assert replay.steps == len(expected) - 1
    assert replay.explored[-1] == route.explored
    for step in [*range(len(expected)), *np.random.default_rng(0).permutation(len(expected))]:
        assert (replay.seek(step) == expected[step][0]).all()
        assert replay.head_slots(step) == [expected[step][1]][:step]


def test_depth_first_search_walks_out_of_dead_ends_without_a_jump():
    replay = Replay(MAZE, mazeway.solve(MAZE, algorithm="dfs", trace=True))
    walk = np.array([replay.head_slots(step)[0] for step in range(1, replay.steps + 1)])
    assert len(np.unique(walk, axis=0)) < len(walk)
    assert (np.abs(np.diff(walk, axis=0)).sum(axis=1) == 1).all()


def test_a_smaller_grid_covers_just_the_blocks_that_were_reached():
    maze = mazeway.Maze(np.zeros((40, 60)))
    route = mazeway.solve(maze, (0, 0), (9, 9), algorithm="bfs", trace=True)
    reached = np.zeros(maze.shape, bool)
    reached[route.trace.row, route.trace.col] = True
    replay = Replay(maze, route, (10, 15))
    assert ((replay.seek(replay.steps) > 0) == reached.reshape(10, 4, 15, 4).any((1, 3))).all()


@pytest.mark.parametrize("trace", [False, True])
def test_a_search_that_never_ran_has_no_steps(trace):
    replay = Replay(MAZE, mazeway.solve(MAZE, (0, 0), algorithm="dfs", trace=trace))
    assert (replay.steps, replay.head_slots(0), replay.seek(0).any()) == (0, [], False)
