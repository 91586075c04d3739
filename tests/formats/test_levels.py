"""Levels of Tiled and LDtk, written here as the editors' references describe them."""

import base64
import gzip
import json
import zlib

import numpy as np
import pytest

import mazeway
from mazeway import MazeError

tiled = pytest.importorskip("mazeway.formats.levels.tiled", exc_type=MazeError)

FLIPPED = 0xA0000000
WALLS = np.array([[0, 7, 0, 0], [0, 7 + FLIPPED, 0, 9], [0, 0, 0, 0]], np.uint32)
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": tiled.zstd.compress}
MAP = 'orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16"'


def packed(tiles, compression):
    return base64.b64encode(PACKERS[compression](tiles.astype("<u4").tobytes())).decode()


def tmx_layer(name, tiles, encoding="csv"):
    if encoding == "xml":
        data = "<data>" + "".join(f'<tile gid="{t}"/>' if t else "<tile/>" for t in tiles.flat)
    elif encoding == "csv":
        data = '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in tiles)
    else:
        data = f'<data encoding="base64" compression="{encoding}">\n  {packed(tiles, encoding)}\n'
    return f'<layer id="1" name="{name}" width="4" height="3">{data}</data></layer>'


def tmx(folder, *parts, attributes=MAP, name="level.tmx"):
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<map version="1.10" {attributes}>'
    tileset = '<tileset firstgid="1" source="../missing.tsx"/><imagelayer name="sky"/>'
    (path := folder / name).write_text(f"{head}{tileset}{''.join(parts)}</map>", "utf-8")
    return path


def tmj(folder, *layers, **more):
    stored = {"height": 3, "layers": layers, "orientation": "orthogonal", "tilesets": []}
    stored |= {"tileheight": 16, "tilewidth": 16, "width": 4} | more
    (path := folder / "level.tmj").write_text(json.dumps(stored))
    return path


def tmj_layer(name, tiles, **more):
    size = {"height": len(tiles), "width": tiles.shape[1]}
    return {"data": tiles.ravel().tolist(), "name": name, "type": "tilelayer"} | size | more


def objects(*attributes):
    return (
        "<objectgroup name='units'>"
        + "".join(f"<object {a}/>" for a in attributes)
        + "</objectgroup>"
    )


@pytest.mark.parametrize("encoding", ["xml", "csv", *PACKERS])
def test_every_encoding_gives_the_same_walls(tmp_path, encoding):
    paths = [tmx(tmp_path, tmx_layer("Walls", WALLS, encoding))]
    if encoding in PACKERS:
        more = {"encoding": "base64", "data": packed(WALLS, encoding)}
        more |= {"compression": encoding} if encoding else {}
        paths.append(tmj(tmp_path, tmj_layer("Walls", WALLS, **more)))
    for path in paths:
        assert np.array_equal(mazeway.read(path).walls, WALLS > 0)
        assert np.argwhere(mazeway.read(path, wall=7).walls).tolist() == [[0, 1], [1, 1]]


def test_layers_are_asked_for_and_named_alone_or_by_their_group(tmp_path):
    trees = np.eye(3, 4, dtype=int)
    group = f"<group name='Solid'>{tmx_layer('Walls', WALLS)}{tmx_layer('2', trees)}</group>"
    path = tmx(tmp_path, tmx_layer("Ground", 1 + 0 * trees), group)
    with pytest.raises(MazeError, match="which layers") as asked:
        mazeway.read(path)
    assert asked.value.choices == [{"wall_layers": name} for name in ("Ground", "Walls", "2")]
    for names in ["walls", "2"], "Solid":
        assert np.array_equal(mazeway.read(path, wall_layers=names).walls, WALLS + trees > 0)
    with pytest.raises(MazeError, match=r"no layer of tiles called 'Wall'.*Walls"):
        mazeway.read(path, wall_layers="Wall")
    with pytest.raises(MazeError, match="every cell has a tile"):
        mazeway.read(path, wall_layers="Ground")


def test_objects_mark_the_cell_of_their_middle(tmp_path):
    (tmp_path / "key.tx").write_text(
        '<template><object name="key" gid="3" width="16" height="16"/></template>'
    )
    (tmp_path / "level").mkdir()
    units = objects(
        'name="Start" x="1.5" y="2"', 'name="goal" x="32" y="0" width="16" height="16"',
        'name="orc" gid="2" x="0" y="48" width="16" height="16"', 'name="orc" x="-5" y="0"',
        'name="orc" x="32" y="32" width="16" height="16" rotation="90"',
        'template="key.tx" x="48" y="48"', 'template="../key.tx" x="0" y="32"',
    )  # fmt: skip
    maze = mazeway.read(tmx(tmp_path, tmx_layer("Walls", WALLS), units))
    assert (maze.start, maze.goal, mazeway.solve(maze).steps) == ((0, 0), (0, 2), 6)
    assert maze.find("orc").tolist() == [[2, 0], [2, 1]]
    assert maze.find("key").tolist() == [[2, 3]]
    inner = mazeway.read(tmx(tmp_path / "level", tmx_layer("Walls", WALLS), units))
    assert "key" not in inner._source.marks
    assert "outside its folder" in inner.source.summary


def test_an_infinite_map_starts_at_its_first_chunk(tmp_path):
    tiles = np.eye(16, dtype=int)
    chunks = [{"x": x, "y": y, "width": 16, "height": 16} for x, y in [(-16, 0), (0, 16)]]
    as_xml = "".join(
        '<chunk x="{x}" y="{y}" width="16" height="16">{0}</chunk>'.format(
            packed(tiles, "zlib"), **c
        )
        for c in chunks
    )
    data = f'<data encoding="base64" compression="zlib">\n{as_xml}</data>'
    layer = f'<layer name="W" width="4" height="3">{data}</layer>'
    as_json = {"type": "tilelayer", "name": "W", "width": 32, "height": 32}
    as_json["chunks"] = [chunk | {"data": tiles.ravel().tolist()} for chunk in chunks]
    hero = {"type": "objectgroup", "objects": [{"name": "hero", "x": -8, "y": 8}]}
    for path in (
        tmx(tmp_path, layer, objects('name="hero" x="-8" y="8"')),
        tmj(tmp_path, as_json, hero),
    ):
        maze = mazeway.read(path)
        assert np.array_equal(maze.walls, np.eye(32))
        assert maze.find("hero").tolist() == [[0, 15]]


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", "xy")
def test_a_hexagonal_map_has_hexagons_and_its_objects_lie_in_them(tmp_path, axis, index):
    """The centres follow the editor's renderer: lines lie (32 + 16) / 2 pixels apart."""
    marks = []
    for cell in np.ndindex(3, 4):
        line, along = cell if axis == "y" else cell[::-1]
        centre = 24 * line + 16, 28 * along + 14 + 14 * (line % 2 == (index == "odd"))
        y, x = centre if axis == "y" else centre[::-1]
        marks += [{"name": str(cell), "x": x + by, "y": y - by} for by in (-8, 0, 8)]
    sizes = dict(
        zip(("tileheight", "tilewidth"), (32, 28) if axis == "y" else (28, 32), strict=True)
    )
    layout = {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index} | sizes
    units = {"type": "objectgroup", "objects": marks}
    maze = mazeway.read(tmj(tmp_path, tmj_layer("W", WALLS), units, hexsidelength=16, **layout))
    assert maze.moves == f"hex-{index}-{'r' if axis == 'y' else 'q'}"
    for cell in np.ndindex(3, 4):
        assert maze.find(str(cell)).tolist() == [list(cell)] * 3


def ldtk_level(name):
    common = {"__cWid": 3, "__cHei": 2, "__gridSize": 16, "intGridCsv": [], "entityInstances": []}
    common |= {"autoLayerTiles": [], "gridTiles": []}
    hero = {"__identifier": "Hero", "__grid": [5, 3], "__worldX": None}
    layers = [
        {"__identifier": "Units", "__type": "Entities", "__gridSize": 8, "entityInstances": [hero]},
        {"__identifier": "Ground", "__type": "IntGrid", "intGridCsv": [0, 1, 0, 0, 2, 0]},
        {"__identifier": "Props", "__type": "Tiles", "gridTiles": [{"px": [32, 0], "t": 0}]},
    ]
    return {"identifier": name, "layerInstances": [common | layer for layer in layers]}


def test_an_ldtk_project_has_levels_classes_and_entities(tmp_path):
    (tmp_path / "world").mkdir()
    (tmp_path / "world" / "Cave.ldtkl").write_text(json.dumps(ldtk_level("Cave")))
    away = {"identifier": "Cave", "layerInstances": None, "externalRelPath": "world/Cave.ldtkl"}
    outside = away | {"identifier": "Far", "externalRelPath": "../Cave.ldtkl"}
    path = tmp_path / "world.ldtk"
    path.write_text(json.dumps({"defs": {}, "levels": [ldtk_level("Town"), away, outside]}))
    with pytest.raises(MazeError, match=r'level="Town", level="Cave"'):
        mazeway.read(path)
    for level in "Town", "cave", 1:
        maze = mazeway.read(path, level=level, wall_layers="Ground", prices={0: 1, 1: np.inf, 2: 5})
        assert mazeway.solve(maze, (0, 0), "Hero").cost == 7
    assert np.argwhere(mazeway.read(path, level=0, wall_layers="Props").walls).tolist() == [[0, 2]]
    with pytest.raises(MazeError, match="not in its folder"):
        mazeway.read(path, level="Far")


def test_damage_and_bombs_get_one_error(tmp_path):
    whole = tmx(tmp_path, tmx_layer("W", WALLS, "zlib")).read_text()
    bomb = whole.replace(packed(WALLS, "zlib"), packed(np.zeros(10**7), "zlib"))
    short = whole.replace(packed(WALLS, "zlib"), packed(WALLS[:2], "zlib"))
    huge = whole.replace('name="W" width="4" height="3"', 'width="99999" height="99999"')
    for text in whole[:-20], bomb, short, huge, whole.replace("orthogonal", "staggered"):
        (tmp_path / "bad.tmx").write_text(text)
        with pytest.raises(MazeError, match=r"bad.tmx: .*(Tiled writes|limit|staggered)"):
            mazeway.read(tmp_path / "bad.tmx")


@pytest.mark.parametrize("side", [[[]], "a", 1.5])
def test_a_size_that_is_no_whole_number_is_damage(tmp_path, side):
    level = ldtk_level("Town")
    level["layerInstances"][1] |= {"__cHei": side, "__cWid": 10**11}
    (tmp_path / "bad.ldtk").write_text(json.dumps(level))
    tiles = tmj(tmp_path, tmj_layer("W", WALLS, height=side, width=10**11))
    for path in tmp_path / "bad.ldtk", tiles:
        with pytest.raises(MazeError, match="not as"):
            mazeway.read(path)


@pytest.mark.parametrize("size", [0, 1e-320])
def test_tiles_of_no_size_are_damage(tmp_path, size):
    units = {"type": "objectgroup", "objects": [{"name": "start", "x": 1, "y": 7}]}
    with pytest.raises(MazeError, match="not as Tiled"):
        mazeway.read(tmj(tmp_path, tmj_layer("W", WALLS), units, tileheight=size))
