"""The `.map` files of the Moving AI benchmarks: https://movingai.com/benchmarks/formats.html."""

import re
from pathlib import Path

import numpy as np

from mazeway.errors import MazeError, counted
from mazeway.files import File, Options
from mazeway.model import Cells, Maze, Route, Source, with_source
from mazeway.model.shore import Shore
from mazeway.recognize.symbols import among, characters, listing, not_found
from mazeway.recognize.text.body import Body, with_skipped

LAND, WATER, BLOCKED = ".GS", "W", "@OT"
""""." and "G" are ground, "S" swamp, "W" water, "@" and "O" out of bounds, and "T" trees."""


def read(file: File, options: Options) -> Maze:
    """Read a map, with the benchmarks' rules: 8 moves, and no cutting of corners."""
    text = file.text()
    if re.match(r"(?i)\s*version", text):
        raise MazeError("this is a list of queries, not a map. Run: mazeway batch MAP QUERIES.")
    map_line = re.search(r"(?im)^[ \t]*map[ \t]*$", text[:2000])
    header = text[: map_line.start()] if map_line else ""
    height, width = (
        re.search(rf"(?im)^[ \t]*{key}[ \t]+([0-9]{{1,12}})[ \t]*$", header)
        for key in ("height", "width")
    )
    if not (map_line and height and width):
        raise MazeError("its header must have the lines 'height N', 'width N' and 'map'.")
    lines = [line.strip() for line in text[map_line.end() :].split("\n")]
    first = header.count("\n") + 1
    body = Body(lines, range(first, first + len(lines))).filled()
    _check_shape(body, int(height[1]), int(width[1]))
    sheet = body.sheet()
    chars = characters(sheet)
    named = "" if options.wall is None or options.wall.lower() == "none" else options.wall
    if options.wall is not None:
        walls = [char for char in chars if char in named]
        if named and not walls and any(char.upper() not in LAND for char in chars):
            problem = f"is {named!r}, but this map is drawn with {listing(chars)}."
            raise MazeError(problem, subject="wall")
    else:
        walls = [char for char in chars if char.upper() in BLOCKED]
        if unknown := [char for char in chars if char.upper() not in LAND + WATER + BLOCKED]:
            row = next(row for row, line in enumerate(body.lines) if unknown[0] in line)
            problem = f"{listing(unknown[:1])} is not a terrain of a Moving AI map."
            raise body.error(row, problem, "Name all the walls with {wall}.")
    summary = f"Moving AI map, {f'walls {listing(walls)}' if walls else 'no walls'}"
    maze = Maze(among(sheet, walls), moves=8)
    waters = [char for char in chars if char.upper() == WATER and options.wall is None]
    if waters and any(char.upper() in LAND for char in chars):
        summary += f", water {listing(waters)} that joins no land"
        maze = maze.replace(allow=Shore(among(sheet, waters)))
    maze = with_source(maze, Source(summary + not_found(named, chars)))
    extra = len(re.findall(r"\S.*", header)) - 2 - ("octile" in header.lower())
    return with_skipped(maze, [counted(extra, "header line")] if extra else [])


def write(path: Path, maze: Maze, route: Route | None, corners: Cells | None) -> None:
    """Write the walls."""
    if route is not None:
        raise MazeError("a .map holds no route. Use .txt, .csv, .json or a picture.")
    if maze.costs is not None:
        raise MazeError("a .map holds no costs. Use .npy, .csv or .json.")
    sheet = np.full((maze.shape[0], maze.shape[1] + 1), ord("\n"), np.uint8)
    sheet[:, :-1] = np.where(maze.walls, np.uint8(ord("@")), np.uint8(ord(".")))
    header = "type octile\nheight {}\nwidth {}\nmap\n".format(*maze.shape)
    path.write_bytes(header.encode() + sheet.tobytes())


def _check_shape(body: Body, height: int, width: int) -> None:
    if len(body.lines) != height or not height:
        raise MazeError(f"its header says {height} x {width}, but it has {len(body.lines)} rows.")
    for row, line in enumerate(body.lines):
        if len(line) != width:
            raise body.error(row, f"this row has {len(line)} cells, but the header says {width}.")
