"""A level of any editor: layers of tiles and named objects, and the maze that they make."""

import operator
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.files import File, Options
from mazeway.model import Cells, Mask, Maze, Source, with_source
from mazeway.recognize.number_rules import wall_numbers
from mazeway.recognize.prices import price_numbers
from mazeway.recognize.symbols import listing

MAX_TILES = 50_000_000
"""In all the layers of a level together."""

MAX_OFFERED = 30
NO_LAYERS = "this level has no layer of tiles."


class Layer(NamedTuple):
    """A number for each cell, which is 0 where it is empty.

    `names` are the layer's own and those of the groups that hold it. `cell_size` is in pixels.
    """

    names: tuple[str, ...]
    tiles: NDArray[Any]
    cell_size: float = 1


class Level(NamedTuple):
    """What an editor's file holds.

    Attributes:
        layers: from the bottom up.
        objects: the name and the position of each.
        locate: gives the cells at some positions, on the grid of a layer.
        files: the other files that were read.
    """

    summary: str
    layers: list[Layer]
    objects: list[tuple[str, float, float]]
    locate: Callable[[NDArray[np.float64], Layer], NDArray[Any]]
    moves: Any = 4
    files: Sequence[Path] = ()


def maze_of(level: Level, options: Options) -> Maze:
    """Make the maze whose walls are the tiles of the chosen layers, and mark its objects."""
    layers = _chosen(level.layers, options.wall_layers)
    if len({(layer.tiles.shape, layer.cell_size) for layer in layers}) > 1:
        raise MazeError("names layers whose cells differ in size.", subject="wall_layers")
    walls, costs = _walls(layers, options), None
    if options.prices is not None:
        classes = layers[0].tiles
        for layer in layers[1:]:
            classes = np.where(layer.tiles, layer.tiles, classes)
        costs = price_numbers(classes, walls, options.prices)
    marks = _marks(level, layers[0])
    named = {name.lower(): cells[0] if len(cells) == 1 else cells for name, cells in marks.items()}
    maze = Maze(
        walls, costs=costs, moves=level.moves, start=named.get("start"), goal=named.get("goal")
    )
    summary = f"{level.summary}, walls from {listing(layer.names[0] for layer in layers)}"
    return with_source(maze, Source(summary, tuple(level.files), marks=marks))


def file_beside(file: File, name: str) -> File | None:
    """Return a file that a level names, unless it is missing or outside the level's folder tree."""
    if file.path is None:
        return None
    folder = file.path.absolute().parent.resolve()
    path = (folder / name.replace("\\", "/")).resolve()
    return File(name, path) if path.is_relative_to(folder) and path.is_file() else None


def tiles_in(rows: Any, cols: Any) -> int:
    """Multiply a size from a file. A list or a string would be repeated, so that is a TypeError."""
    return abs(operator.index(rows) * operator.index(cols))


def check_size(tiles: int) -> None:
    if tiles > MAX_TILES:
        raise MazeError(f"its {tiles:,} tiles are past the limit of {MAX_TILES:,}.")


def ask(question: str, option: str, names: Sequence[str]) -> MazeError:
    """Return a question whose answers are the names of a level's parts."""
    choices = [{option: name} for name in dict.fromkeys(names)]
    more = f" It has {len(choices) - MAX_OFFERED:,} more." * (len(choices) > MAX_OFFERED)
    return MazeError(question, "Say {}.{}", choices[:MAX_OFFERED], more)


def _chosen(layers: list[Layer], wanted: Sequence[str] | None) -> list[Layer]:
    if not layers:
        raise MazeError(NO_LAYERS)
    own_names = [layer.names[0] for layer in layers]
    if wanted is None and len(layers) > 1:
        raise ask("which layers hold the walls?", "wall_layers", own_names)
    if wanted is None:
        return layers
    known, names = {name for layer in layers for name in layer.names}, set()
    for name in wanted:
        alike = {name} & known or {each for each in known if each.casefold() == name.casefold()}
        if not alike:
            raise ask(
                f"it has no layer of tiles called {listing([name])}.", "wall_layers", own_names
            )
        names |= alike
    return [layer for layer in layers if names.intersection(layer.names)]


def _walls(layers: list[Layer], options: Options) -> Mask:
    tiles = np.array([layer.tiles for layer in layers])
    if options.wall is not None:
        return np.asarray(np.isin(tiles, wall_numbers(options.wall)).any(axis=0))
    if options.prices is not None:
        return np.zeros(tiles.shape[1:], bool)
    if (walls := np.asarray(tiles.any(axis=0))).all():
        numbers = list(map(str, np.unique(tiles[tiles != 0])))
        raise ask("every cell has a tile. Which tiles are the walls?", "wall", numbers)
    return walls


def _marks(level: Level, layer: Layer) -> dict[str, Cells]:
    """Return the cells of the objects with each name. Those off the map are left out."""
    positions = np.array([each[1:] for each in level.objects], float).reshape(-1, 2)
    with np.errstate(over="raise", divide="raise", invalid="raise"):  # tiles may have no size
        cells, found = level.locate(positions, layer), dict[str, list[Any]]()
    is_inside = np.asarray(((cells >= 0) & (cells < layer.tiles.shape)).all(axis=1))
    for (name, *_), cell, inside in zip(level.objects, cells, is_inside, strict=True):
        if name and inside:
            found.setdefault(name, []).append(cell)
    return {name: np.array(each, np.int32) for name, each in found.items()}
