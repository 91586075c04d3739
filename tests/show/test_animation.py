import numpy as np
import pytest
from PIL import Image, ImageSequence

import mazeway
from mazeway.cli import main
from mazeway.show import palette
from mazeway.show.agents import COLOURS as AGENT_COLOURS


def frames_of(path):
    with Image.open(path) as gif:
        each = ImageSequence.Iterator(gif)
        return [(np.asarray(frame.convert("RGB")), frame.info.get("duration")) for frame in each]


def area(frame, colour):
    return np.count_nonzero((frame == colour).all(axis=2))


def animated(tmp_path, maze, **options):
    mazeway.save(tmp_path / "search.gif", maze, mazeway.solve(maze, **options))
    return frames_of(tmp_path / "search.gif")


def test_the_search_spreads_from_both_ends_and_then_the_route_appears(tmp_path):
    frames = animated(tmp_path, mazeway.parse("S.......G"), algorithm="parallel", trace=True)
    for colour in palette.EXPLORED:
        areas = [area(frame, colour) for frame, _ in frames]
        assert areas[0] == 0 < max(areas)
    assert area(frames[0][0], palette.ROUTE) == 0 < area(frames[-1][0], palette.ROUTE)
    assert frames[0][1] == 100
    assert frames[-1][1] >= 2000


@pytest.mark.parametrize("shape", [(3, 3), (3, 5001), (1201, 1201)])
def test_any_maze_makes_a_short_small_film(tmp_path, shape):
    maze = mazeway.generate(*shape, "kruskal", seed=1)
    mazeway.save(path := tmp_path / "a.gif", maze, mazeway.solve(maze, trace=True))
    with Image.open(path) as gif:
        assert 100 < max(gif.size) <= 720
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) < 12_000
    assert path.stat().st_size < 1_500_000


def test_without_a_trace_only_the_route_grows(tmp_path):
    frames = animated(tmp_path, mazeway.parse("S.......G"))
    assert area(frames[2][0], palette.ROUTE) < area(frames[-1][0], palette.ROUTE)
    assert not any(area(frame, palette.EXPLORED[0]) for frame, _ in frames)


def test_a_failed_search_shows_how_far_it_got(tmp_path):
    last, _ = animated(tmp_path, mazeway.parse("S...#...G"), algorithm="bfs", trace=True)[-1]
    left, right = np.array_split(last, 2, axis=1)
    assert area(left, palette.EXPLORED[0]) > area(right, palette.EXPLORED[0]) == 0
    assert not area(last, palette.ROUTE)


def test_the_command_traces_for_a_gif(tmp_path):
    (tmp_path / "maze.txt").write_text("S....\n.###.\n....G\n")
    assert main(["solve", str(tmp_path / "maze.txt"), "-o", str(tmp_path / "a.GIF")]) == 0
    assert any(area(frame, palette.FRONTIER[0]) for frame, _ in frames_of(tmp_path / "a.GIF"))


def with_thin_walls(rows, cols):
    """An open room whose pictures are enlarged, to leave space for thin walls."""
    clear = np.zeros((rows, cols), bool)
    return mazeway.Maze(walls_between=(clear, clear), start=(0, 0), goal=(rows - 1, cols - 1))


def test_among_thin_walls_an_agent_ends_on_its_goal(tmp_path):
    maze = with_thin_walls(20, 400)
    schedule = mazeway.solve_agents(maze, [(10, 397)], [(10, 398)])
    mazeway.save(path := tmp_path / "agents.gif", maze, schedule)
    last, _ = frames_of(path)[-1]
    centre = np.argwhere((last == AGENT_COLOURS[0]).all(axis=2)).mean(axis=0)
    assert centre * maze.shape / last.shape[:2] == pytest.approx((10.5, 398.5), abs=1)


def test_among_thin_walls_a_comparison_shows_the_whole_maze(tmp_path):
    maze = with_thin_walls(20, 250)
    mazeway.save(path := tmp_path / "a.png", maze, mazeway.compare(maze, algorithms="bfs"))
    [(sheet, _)] = frames_of(path)
    assert area(sheet, palette.START) > 0
    assert area(sheet, palette.GOAL) > 0
