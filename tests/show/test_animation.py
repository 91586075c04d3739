import numpy as np
import pytest
from PIL import Image, ImageSequence

import mazeway
from mazeway.cli import main
from mazeway.show import palette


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
