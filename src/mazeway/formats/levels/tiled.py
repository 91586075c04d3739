"""The maps of the Tiled editor, as XML or JSON: https://doc.mapeditor.org/en/stable/reference.

XML is first converted to the form of Tiled's JSON. Libraries for these maps open every tileset and
template, wherever it is, and decompress layers with no limit, so none is used.
"""

import base64
import cmath
import json
import math
import re
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, needs_extra, refusing
from mazeway.files import File, Options
from mazeway.formats.levels.level import (
    NO_LAYERS,
    Layer,
    Level,
    check_size,
    file_beside,
    maze_of,
    tiles_in,
)
from mazeway.formats.stored import DAMAGE
from mazeway.model import Maze
from mazeway.model.grid.kinds import KINDS

with needs_extra("levels", "reading a Tiled level"):
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

TILE_BITS = 0x0FFFFFFF
"""The four bits above these say how a tile is flipped or turned."""

_FAILURES = *DAMAGE, RuntimeError, EOFError, ElementTree.ParseError, zlib.error, zstd.ZstdError
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_TEXTS = "name", "template", "source"
_THREE_BY_THREE = np.argwhere(np.ones((3, 3))) - 1


def read(file: File, options: Options) -> Maze:
    """Read a map. Row 0 and column 0 of an infinite one are those of its first chunks."""
    with refusing("this is cut off, or not as Tiled writes it.", *_FAILURES):
        return maze_of(_Reader(file).level(), options)


class _Reader:
    """Reads one map, and keeps count of its tiles and of the other files that it names."""

    def __init__(self, file: File) -> None:
        self.file, self.map = file, _load(file)
        self.orientation = self.map.get("orientation")
        if self.orientation == "staggered":
            problem = "this is a staggered isometric map, whose rows are not those of a grid."
            raise MazeError(problem)
        self.opened: dict[str, Any] = {}
        self.files: list[Path] = []
        self.tiles = 0

    def level(self) -> Level:
        moves, tiled, objects = self.moves(), [], []
        for names, (down, across), layer in self.leaves(self.map, (), np.zeros(2)):
            if layer["type"] == "tilelayer":
                tiled.append((names, self.chunks(layer)))
            for each in map(self.with_template, layer.get("objects", ())):
                y, x = self.centre(each)
                objects.append((str(each.get("name", "")), y + down, x + across))
        boxes = [(at, at + tiles.shape) for _, chunks in tiled for at, tiles in chunks]
        if not boxes:
            raise MazeError(NO_LAYERS)
        first = np.min(boxes, axis=(0, 1)) // 2 * 2  # so that odd rows of hexagons stay odd
        shape = (np.max(boxes, axis=(0, 1)) - first).tolist()
        check_size(len(tiled) * math.prod(shape))
        layers = [Layer(names, np.zeros(shape, np.uint32)) for names, _ in tiled]
        for layer, (_, chunks) in zip(layers, tiled, strict=True):
            for at, tiles in chunks:
                layer.tiles[*map(slice, at - first, at - first + tiles.shape)] = tiles & TILE_BITS
        summary = "Tiled level" + f" from its x {first[1]}, y {first[0]}" * bool(first.any())
        if missing := [name for name, found in self.opened.items() if found is None]:
            summary += f", {len(missing)} of its other files missing or outside its folder"
        return Level(summary, layers, objects, partial(self.locate, first), moves, self.files)

    def moves(self) -> Any:
        if self.orientation != "hexagonal":
            return 4
        return f"hex-{self.map['staggerindex']}-{'r' if self.map['staggeraxis'] == 'y' else 'q'}"

    def leaves(self, group: Any, names: tuple[str, ...], offset: Any) -> Iterator[tuple[Any, ...]]:
        """Yield every layer, with its name and those of its groups, and its offset in pixels."""
        for layer in group.get("layers", ()):
            shift = layer.get("offsety", 0), layer.get("offsetx", 0)
            inner = (str(layer.get("name", "")), *names), offset + shift
            yield from self.leaves(layer, *inner) if "layers" in layer else [(*inner, layer)]

    def chunks(self, layer: dict[str, Any]) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """Return the first cell and the tiles of each chunk. A finite layer is one chunk."""
        chunks = layer["chunks"] if "chunks" in layer else [layer | {"x": 0, "y": 0}]
        self.tiles += sum(tiles_in(chunk["height"], chunk["width"]) for chunk in chunks)
        check_size(self.tiles)
        return [(np.array([each["y"], each["x"]]), _decode_tiles(each, layer)) for each in chunks]

    def other_file(self, name: str) -> Any:
        if name not in self.opened:
            file = file_beside(self.file, name)
            self.opened[name] = file and _load(file)
            self.files += [file.path] if file and file.path else []
        return self.opened[name]

    def with_template(self, stored: dict[str, Any]) -> dict[str, Any]:
        template = self.other_file(stored["template"]) if "template" in stored else None
        return dict(template["object"] | stored) if template else stored

    def centre(self, stored: dict[str, Any]) -> tuple[float, float]:
        """Return the `(y, x)` of an object's middle. It is turned about its own position."""
        width, height = stored.get("width", 0), stored.get("height", 0)
        anchor = self.anchor(stored["gid"] & TILE_BITS) if "gid" in stored else "topleft"
        across = ("left" in anchor) - ("right" in anchor)
        down = ("top" in anchor) - ("bottom" in anchor)
        if "gid" in stored and self.orientation == "isometric":
            # A picture stands upright on the screen, so its cell is the one just above its foot.
            return stored["y"] - down**2, stored["x"] - down**2
        turn = cmath.rect(1, math.radians(stored.get("rotation", 0)))
        middle = complex(across * width, down * height) / 2 * turn
        return stored["y"] + middle.imag, stored["x"] + middle.real

    def anchor(self, tile: int) -> str:
        """Return the point of a tile's picture that an object's position stands for."""
        earlier = [each for each in self.map.get("tilesets", ()) if each["firstgid"] <= tile]
        tileset: Any = max(earlier, key=lambda each: each["firstgid"], default={})
        tileset = (self.other_file(tileset["source"]) or {}) if "source" in tileset else tileset
        alignment = str(tileset.get("objectalignment", "unspecified"))
        return "bottomleft" if alignment == "unspecified" else alignment

    def locate(self, first: NDArray[Any], positions: NDArray[Any], _: Layer) -> NDArray[Any]:
        """Return the cells at positions in pixels. Of hexagons, that with the nearest centre."""
        size = np.array([self.map["tileheight"], self.map["tilewidth"]], float)
        if not (hexagons := KINDS[self.moves()].hexagons):
            pitch = size[0] if self.orientation == "isometric" else size
            return np.asarray(positions // pitch - first)
        pitch = size / 2  # of `Hexagons.doubled`
        pitch[hexagons.axis] += self.map.get("hexsidelength", 0) / 2
        origin = size / 2
        origin[-3 - hexagons.axis] *= 2 if hexagons.shift < 0 else 1
        places = np.nan_to_num((positions - origin) / pitch).clip(-(2**31), 2**31)
        nearby = hexagons.halved(places.astype(np.int64))[:, None] + _THREE_BY_THREE
        gaps = np.linalg.norm((hexagons.doubled(nearby) - places[:, None]) * pitch, axis=2)
        return np.asarray(nearby[np.arange(len(nearby)), gaps.argmin(axis=1)] - first)


def _decode_tiles(chunk: dict[str, Any], layer: dict[str, Any]) -> NDArray[np.uint32]:
    """Return a chunk's rows of tiles. It is decompressed to at most its stated size."""
    data, shape = chunk["data"], (chunk["height"], chunk["width"])
    if layer.get("encoding") != "base64":
        return np.array(data, np.uint32).reshape(shape)
    data = base64.b64decode(data)
    if compression := layer.get("compression"):
        inflater: Any = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(47)
        data = inflater.decompress(data, 4 * tiles_in(*shape) + 4)
        if not inflater.eof:
            raise ValueError
    return np.frombuffer(data, "<u4", len(data) // 4).reshape(shape)


def _load(file: File) -> Any:
    """Read a map, a tileset or a template into the form of Tiled's JSON."""
    if file.begins_text(rb"\{"):
        return json.loads(file.text())
    return _as_json(ElementTree.fromstring(file.read()))


def _as_json(element: ElementTree.Element) -> dict[str, Any]:
    stored: dict[str, Any] = {
        key: json.loads(text)
        if key not in _TEXTS and re.fullmatch(r"-?\d[\d.e+-]*", text)
        else text
        for key, text in element.attrib.items()
        if "version" not in key and key not in ("type", "class")
    }
    if element.tag in ("map", "group"):
        layers = (each for each in element if each.tag in _LAYER_TYPES)
        stored["layers"] = [_as_json(each) | {"type": _LAYER_TYPES[each.tag]} for each in layers]
        stored["tilesets"] = list(map(_as_json, element.findall("tileset")))
    elif element.tag == "objectgroup":
        stored["objects"] = list(map(_as_json, element.findall("object")))
    elif element.tag == "template":
        stored["object"] = _as_json(element.findall("object")[0])
    elif element.tag == "layer":
        (data,) = element.findall("data")
        read_data = partial(_data_in, encoding=data.get("encoding"))
        stored |= data.attrib | {"data": read_data(data)}
        if not stored["data"]:
            chunks = data.findall("chunk")
            stored["chunks"] = [_as_json(chunk) | {"data": read_data(chunk)} for chunk in chunks]
    return stored


def _data_in(element: ElementTree.Element, encoding: str | None) -> Any:
    if encoding is None:
        return [int(tile.get("gid", 0)) for tile in element.findall("tile")]
    text = (element.text or "").strip()
    return text if encoding == "base64" else json.loads(f"[{text}]")
