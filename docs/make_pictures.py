"""Makes the manual's pictures: run `python docs/make_pictures.py`.

search.gif is a search from both ends of a generated maze. solved.png is a round maze, drawn here
as a plain picture and then read and solved as any other picture would be. grids.png sets four
kinds of grid side by side. The pictures of the guides are what their own examples write.
"""

import math
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from run_examples import run_page
from scipy import ndimage

import mazeway
from mazeway.show.picture import render

FOLDER = Path(__file__).parent / "pictures"

WRITTEN = {
    "students.md": ["explored.png"],
    "games.md": ["dungeon.png"],
    "robots.md": ["office.png", "warehouse.gif"],
    "gis.md": ["hike.png", "seconds.png"],
}

ROOMS = (1, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64)
"""How many rooms each ring has, from the centre out."""

SIDE, FINER = 720, 4
PITCH, STROKE = 27.5, 5
PAPER, INK = (253, 250, 243), (35, 42, 66)


def inward(ring, room):
    return ring - 1, room * ROOMS[ring - 1] // ROOMS[ring]


def onward(ring, room):
    return ring, (room + 1) % ROOMS[ring]


def carve(seed):
    """Return the doors of a perfect round maze, each as the set of the two rooms that it joins."""
    rooms = [(ring, room) for ring, count in enumerate(ROOMS) for room in range(count)]
    beside = {room: [] for room in rooms}
    for room in rooms[1:]:
        for other in inward(*room), onward(*room):
            beside[room].append(other)
            beside[other].append(room)
    dice, doors, stack, seen = random.Random(seed), set(), [rooms[0]], {rooms[0]}
    while stack:
        if fresh := [room for room in beside[stack[-1]] if room not in seen]:
            room = fresh[int(dice.random() * len(fresh))]
            doors.add(frozenset((stack[-1], room)))
            seen.add(room)
            stack.append(room)
        else:
            stack.pop()
    return doors


def round_maze(seed):
    """Draw a round maze with one gap, at the top."""
    image = Image.new("RGB", (SIDE * FINER, SIDE * FINER), PAPER)
    pen, doors = ImageDraw.Draw(image), carve(seed)

    def wall(radii, turns):
        for share in range(201):
            radius, turn = (a + (b - a) * share / 200 for a, b in (radii, turns))
            reach, angle = (radius + 0.3) * PITCH, turn * math.tau
            x, y = SIDE / 2 + reach * math.sin(angle), SIDE / 2 - reach * math.cos(angle)
            pen.circle((x * FINER, y * FINER), STROKE * FINER / 2, INK)

    for ring, count in list(enumerate(ROOMS))[1:]:
        for room in range(count):
            first, last = room / count, (room + 1) / count
            if {(ring, room), inward(ring, room)} not in doors:
                wall((ring, ring), (first, last))
            if {(ring, room), onward(ring, room)} not in doors:
                wall((ring, ring + 1), (last, last))
            if ring == len(ROOMS) - 1 and room:
                wall((ring + 1, ring + 1), (first, last))
    return image.reduce(FINER)


def grids():
    """Solve hexagons, a tunnel, a volume and three floors, and put the pictures on one sheet."""
    dice = np.random.default_rng(4)
    hexagons, tunnel = dice.random((9, 11)) < 0.3, mazeway.generate(11, 15, seed=2).walls.copy()
    rock = ndimage.gaussian_filter(dice.random((20, 30, 40)), 2) > 0.5
    hexagons[0, 0] = hexagons[-1, -1] = tunnel[5, 0] = tunnel[5, -1] = False
    pores = np.argwhere(~rock)
    floors = [mazeway.generate(9, 17, seed=seed).walls for seed in range(3)]
    stairs = [((0, 7, 15), (1, 7, 15)), ((1, 1, 1), (2, 1, 1))]
    panels = {
        (0, 0, 310): mazeway.Maze(hexagons, moves="hex-odd-r", start=(0, 0), goal=(8, 10)),
        (322, 0, 300): mazeway.Maze(tunnel, wrap=True, start=(9, 3), goal=(1, 11)),
        (640, 0, 280): mazeway.Maze(rock, moves=26, start=pores[0], goal=pores[-1]),
        (0, 250, 900): mazeway.Maze(
            floors, moves=4, links=stairs, start=(0, 1, 1), goal=(2, 7, 15)
        ),
    }
    sheet = Image.new("RGB", (910, 446), "white")
    for (left, top, longest), maze in panels.items():
        sheet.paste(render(maze, mazeway.solve(maze), longest=longest), (left, top))
    return sheet


def main(folder=FOLDER):
    folder.mkdir(exist_ok=True)
    maze = mazeway.generate(45, 45, "wilson", seed=7, loops=0.1)
    mazeway.save(folder / "search.gif", maze, mazeway.solve(maze, algorithm="parallel", trace=True))

    grids().save(folder / "grids.png")

    walls = np.random.default_rng(4).random((9, 13)) < 0.3
    walls[0, 0] = walls[-1, -1] = False
    maze = mazeway.Maze(walls, moves="hex-odd-r", start=(0, 0), goal=(8, 12))
    mazeway.save(folder / "hexagons.png", maze, mazeway.solve(maze), pixels=480)

    for page, names in WRITTEN.items():
        with tempfile.TemporaryDirectory() as scratch:
            run_page(FOLDER.parent / page, scratch)
            for name in names:
                shutil.copy(Path(scratch, name), folder)

    with tempfile.TemporaryDirectory() as scratch:
        round_maze(seed=3).save(path := Path(scratch, "round.png"))
        maze = mazeway.read(path)
    mazeway.save(folder / "solved.png", maze, mazeway.solve(maze))


if __name__ == "__main__":
    main()
