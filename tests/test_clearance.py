"""A robot of some radius, held to the distance from its centre to each wall's square."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeway
from mazeway import Maze
from tests.graph_oracle import HEXAGONS


def clearance(maze, points):
    gaps = np.abs(points[:, None] - np.argwhere(maze.walls)) - 0.5
    return np.linalg.norm(gaps.clip(0) * maze.spacing, axis=2).min(axis=1, initial=np.inf)


@st.composite
def rooms(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    walls = rng.random(rng.integers(1, 30, 2)) < draw(st.sampled_from([0.005, 0.02, 0.1]))
    spacing = draw(st.sampled_from([(1, 1), (0.1, 0.1), (1, 2.5), (3, 0.7)]))
    maze = Maze(walls, moves=draw(st.sampled_from([4, 8])), spacing=spacing)
    return maze, rng.uniform(0, draw(st.sampled_from([1, 3, 50]))) * spacing[0], rng


@given(rooms())
def test_a_cell_closes_where_the_disc_would_overlap_a_wall(room):
    maze, radius, _ = room
    gaps = clearance(maze, np.argwhere(np.ones(maze.shape)))
    assert np.array_equal(maze.inflate(radius).walls.ravel(), gaps < radius)


def copies(walls, wrap, laps):
    """List the walls, and their copies so many laps beyond each seam."""
    turns = itertools.product(*(range(-laps, laps + 1) if wraps else [0] for wraps in wrap))
    return np.concatenate([np.argwhere(walls) + np.multiply(turn, walls.shape) for turn in turns])


def hexagon_centres(kind, cells):
    """Red Blob Games' hexagon to pixel, turned so that the tops are pointed, in steps."""
    line, place = cells.T[:: -1 if kind.endswith("q") else 1]
    shift = line / 2 if kind == "hex-axial" else line % 2 / (2 if "odd" in kind else -2)
    return place + shift + 1j * line * np.sqrt(3) / 2


def to_hexagons(points, centres):
    """Measure to the nearest point on each of the six sides."""
    corners = np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)) / np.sqrt(3)
    sides = np.roll(corners, 1) - corners
    apart = (points[:, None] - centres)[..., None] - corners
    gaps = np.abs(apart - (apart / sides).real.clip(0, 1) * sides)
    return gaps.min(axis=(1, 2), initial=np.inf)


@pytest.mark.parametrize("moves", [4, 16, "knight", 6, 26, *HEXAGONS])
def test_volumes_hexagons_floors_and_seams_close_as_brute_force_says(moves):
    rng, space = np.random.default_rng(1), 3 if moves in (6, 26) else 2
    for trial in range(120):
        sides = rng.integers(
            1, [7, 7, 150 if trial % 10 == 0 and moves not in HEXAGONS else 12][-space:]
        )
        wrap = (rng.random(space) < 0.5).tolist()
        sides += sides % 2 * wrap * (moves in HEXAGONS and moves != "hex-axial")
        spacing = rng.choice([0.5, 1, 2.3], 1 if moves in HEXAGONS else space) * np.ones(space)
        walls = np.zeros((2, *sides), bool)
        walls[0].flat[rng.integers(0, walls[0].size, rng.integers(1, 4))] = True
        radius = rng.uniform(0, rng.choice([1, 3, sides.max(), 3 * sides.max()])) * spacing[-1]
        cells = np.argwhere(np.ones(sides))
        if moves in HEXAGONS:
            others = copies(walls[0], wrap, 1 + sides.max() // sides.min() // 2)
            gaps = to_hexagons(*(hexagon_centres(moves, each) for each in (cells, others)))
            gaps *= spacing[-1]
        else:
            apart = np.abs(cells[:, None] - copies(walls[0], wrap, 1)) - 0.5
            gaps = np.linalg.norm(apart.clip(0) * spacing, axis=2).min(axis=1)
        closed = Maze(walls, moves=moves, spacing=spacing, wrap=wrap).inflate(radius).walls
        most = radius
        if moves in HEXAGONS and radius > spacing[-1] / 12**0.5:  # the middle of a step counts too
            most = np.hypot(radius, spacing[-1] / 2)
        assert (closed[0] >= walls[0] | (gaps < radius).reshape(sides)).all(), trial
        assert (closed[0] <= walls[0] | (gaps < most).reshape(sides)).all(), trial
        assert not closed[1].any()


@pytest.mark.parametrize("moves", HEXAGONS)
@pytest.mark.parametrize("radius", [0.28, 0.3, 0.5, 1.2, 2, 2.05, 3.77])
def test_a_disc_is_clear_between_hexagons_and_no_cell_closes_without_need(moves, radius):
    walls = np.zeros((15, 15), bool)
    walls[7, 7] = True
    centres = hexagon_centres(moves, np.argwhere(np.ones_like(walls)))
    tails, heads = np.nonzero(np.isclose(np.abs(centres[:, None] - centres), 1))
    points = np.linspace(centres[tails], centres[heads], 11)
    gaps = to_hexagons(points.ravel(), centres[walls.ravel()]).reshape(points.shape)
    is_hit = gaps.min(axis=0) < radius - 1e-6
    closed = Maze(walls, moves=moves, spacing=3).inflate(3 * radius).walls.ravel()
    assert (closed[tails] | closed[heads])[is_hit].all()
    assert set(np.flatnonzero(closed)) <= set(tails[is_hit])


@given(rooms())
def test_a_smoothed_route_keeps_its_clearance(room):
    maze, radius, rng = room
    inflated = maze.inflate(radius)
    floor = np.argwhere(~inflated.walls)
    for _ in range(5 if len(floor) else 0):
        corners = mazeway.smooth(inflated, mazeway.solve(inflated, *rng.choice(floor, 2)))
        points = np.linspace(corners[:-1], corners[1:], 200).reshape(-1, 2)
        assert (clearance(maze, points) >= radius * (1 - 1e-6)).all()


@pytest.mark.parametrize(
    ("radius", "fits"), [(0.15, True), (0.151, False), (0.19, False), (1e308, False)]
)
def test_a_robot_passes_only_a_door_as_wide_as_itself(radius, fits):
    walls = np.zeros((15, 15), bool)
    walls[7, :6] = walls[7, 9:] = True
    maze = Maze(walls, moves=8, spacing=(0.1, 0.1)).inflate(radius)
    assert mazeway.solve(maze, (0, 7), (14, 7)).found == fits
