"""The projects of the LDtk editor, which are plain JSON: https://ldtk.io/json."""

import json
from typing import Any

import numpy as np

from mazeway.errors import MazeError, naming, refusing
from mazeway.files import File, Options
from mazeway.formats.levels.level import (
    Layer,
    Level,
    ask,
    check_size,
    file_beside,
    maze_of,
    tiles_in,
)
from mazeway.formats.stored import DAMAGE
from mazeway.model import Maze
from mazeway.recognize.symbols import listing


def read(file: File, options: Options) -> Maze:
    """Read one level of a project, or a level that is saved in a file of its own."""
    with refusing("this is cut off, or not as LDtk writes it.", RecursionError, *DAMAGE):
        level = _chosen(json.loads(file.text()), options.level)
        summary, files = f"LDtk level {listing([level['identifier']])}", []
        if level["layerInstances"] is None:
            if not (other := file_beside(file, name := level["externalRelPath"])):
                problem = f"this level is saved in {listing([name])}, which is not in its folder."
                raise MazeError(problem, "Read that file itself.")
            with naming(other.name):
                level, files = json.loads(other.text()), [other.path] if other.path else []
        stored = level["layerInstances"][::-1]  # the file lists them from the top down
        check_size(sum(tiles_in(each["__cHei"], each["__cWid"]) for each in stored))
        layers = [_layer(each) for each in stored if each["__type"] != "Entities"]
        objects = [_entity(each, layer) for layer in stored for each in layer["entityInstances"]]
        found = Level(summary, layers, objects, lambda at, on: at // on.cell_size, files=files)
        return maze_of(found, options)


def _chosen(project: dict[str, Any], wanted: str | None) -> Any:
    worlds = [project, *project.get("worlds", ())]
    levels = [level for world in worlds for level in world.get("levels", ())] or [project]
    names = [level["identifier"] for level in levels]
    if wanted is None and len(levels) == 1:
        return levels[0]
    if wanted is None:
        raise ask("which level?", "level", names)
    by_name = [at for at, name in enumerate(names) if name.casefold() == wanted.casefold()]
    by_number = [at for at in range(len(names)) if str(at) == wanted]
    if len(found := by_name or by_number) == 1:
        return levels[found[0]]
    if found:
        raise ask(f"several levels are called {listing([wanted])}.", "level", list(map(str, found)))
    raise ask(f"it has no level called {listing([wanted])}.", "level", names)


def _layer(stored: dict[str, Any]) -> Layer:
    """Return an IntGrid's values, or else each tile's ID plus 1."""
    shape, size = (stored["__cHei"], stored["__cWid"]), stored["__gridSize"]
    tiles = np.zeros(shape, np.int64)
    if stored["__type"] == "IntGrid":
        tiles = np.array(stored["intGridCsv"], np.int64).reshape(shape)
    else:
        for tile in *stored["autoLayerTiles"], *stored["gridTiles"]:
            col, row = (pixels // size for pixels in tile["px"])
            if 0 <= row < shape[0] and 0 <= col < shape[1]:
                tiles[row, col] = tile["t"] + 1
    return Layer((stored["__identifier"],), tiles, size)


def _entity(entity: dict[str, Any], layer: dict[str, Any]) -> tuple[str, float, float]:
    """Return an entity's name, and the centre of the cell that the editor puts it in."""
    x, y = ((cell + 0.5) * layer["__gridSize"] for cell in entity["__grid"])
    return entity["__identifier"], y, x
