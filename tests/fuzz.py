"""Fuzz one parser with atheris: any outcome but a result or a `MazeError` is a fault.

    python tests/fuzz.py KIND -max_total_time=60

`PARSERS` lists the kinds. Further arguments go to libFuzzer. A fault is saved as `crash-*`; pass
that file to see it again.
"""

import io
import json
import re
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np
import rasterio
import tifffile
import xarray
from PIL import Image

with atheris.instrument_imports(include=["mazeway"]):
    import mazeway
    from mazeway.files import File, locate, parse_options
    from mazeway.files.picture import as_seen, open_picture
    from mazeway.files.svg import render
    from mazeway.formats.queries import read_queries
    from mazeway.formats.reading import read_file
    from mazeway.formats.sites import has_sites, read_sites
    from mazeway.formats.table import FORMATS
    from mazeway.model import sites_in

    for row in FORMATS:
        row.load()

TEXTS = {
    "typed": [
        "Title\n5 3\n#####\n#S.G#\n#####\n",
        " S\n# ###\n#   #\n\n#   # <-\n#####",
        "%%%%%\n%P .%\n%%%%%",
        "S . #\n. . G",
        "██████\n██S   \n██████",
        "⬛⬛⬛\n⬜S ⬜\n⬛G ⬛",
        "█ ▀▀█\n█▄▄ █\n▀▀▀ ▀",
        "###\n# S\n# ###\n#   #\n###G#",
        "3 3 X E S\nXSX\nX X\nXEX",
        "S.#\n..G\n\nS.#\n#.G",
    ],
    "art": [
        "+--+--+\n|S |  |\n+  +  +\n|    G|\n+--+--+",
        "o---o   o\n|       |\no   o - o",
        " _ ___\n|S |_|\n|_ _G|",
        "┌─┬─┐\n⇨ │ │\n│ ╵ │\n│   ⇨\n└───┘",
        "╷ ╶─┐\n│ ╷ │\n└─┘ ╵",
    ],
    "numbers": [
        "3 3\n2 0 1\n1 0 1\n1 0 3",
        ",0,1,2\n0,S,0,1\n1,1,0,G",
        '"1,5";2\n;;\ninf;-1e3',
        "010\n000\n110",
        "m = [[0, 1], # a\n [1, 0]]",
        "['S.#', \"..G\"]",
        "{{'#','S'},{'G',' '}};",
        "[0 1; 1 0]",
        "X\t\tS\nG\t\tX",
        "-1,-2147483641,-1\n-1,7,2684354567",
    ],
    "json": [
        '{"walls":[[0,1]],"costs":[[1,2]],"moves":8,"spacing":[1,2],"start":[0,0],"goal":[[0,1]]}',
        '{"walls":[[0]],"transform":[1,0,0,0,-1,0],"unit":"m","crs":null,"diagonal":1}',
        '{"grid":["S.","#."],"start":{"x":0,"y":0},"end":[1,1]}',
        '{"maze":[[0,"G"],[true,null]]}',
    ],
    "tiled": [
        *(
            f'<?xml version="1.0"?><map orientation="{kind}" width="3" height="1" tilewidth="8" '
            'tileheight="8" staggeraxis="y" staggerindex="odd"><tileset firstgid="1"/>'
            f'<group name="a" offsetx="1"><layer name="b" width="3" height="1">{data}</layer>'
            '</group><objectgroup><object name="start" gid="1" x="2" y="6" width="4" height="4" '
            'rotation="9"/></objectgroup></map>'
            for kind, data in [
                ("orthogonal", '<data encoding="csv">0,1,0</data>'),
                ("isometric", '<data><tile/><tile gid="1"/><tile/></data>'),
                ("hexagonal", '<data encoding="base64">AAAAAAEAAAAAAAAA</data>'),
            ]
        ),
        (
            '{"orientation":"orthogonal","tileheight":8,"tilewidth":8,"tilesets":[{"firstgid":1}],'
            '"layers":[{"type":"tilelayer","name":"a","chunks":[{"x":-2,"y":0,"width":3,'
            '"height":1,"data":[0,1,0]}]},{"type":"objectgroup","offsetx":1,"objects":'
            '[{"name":"goal","gid":1,"x":1,"y":7,"width":2,"height":2,"rotation":0}]}]}'
        ),
    ],
    "ldtk": [
        '{"__header__":{"app":"LDtk"},"defs":{},"levels":[{"identifier":"a","layerInstances":'
        f'[{{"__identifier":"b","__type":"{kind}","__cWid":3,"__cHei":1,"__gridSize":8,'
        '"intGridCsv":[0,1,0],"autoLayerTiles":[],"gridTiles":[{"px":[8,0],"t":0}],'
        '"entityInstances":[{"__identifier":"Start","__grid":[0,0]}]}]}]}'
        for kind in ("IntGrid", "Tiles")
    ],
    "map": ["type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n"],
    "pyamaze": ['  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,1,0,0\n'],
    "esri": [
        "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\nNODATA_value -1\n1 2\n-1 inf",
        "x,y,z\n0,0,1\n1,0,2\n0,1,3\n1,1,4",
    ],
    "queries": [
        "version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t2.41\n",
        "Trips\nsx,sy,gx,gy\n0,0,1,1",
        "0;0;1,0;1",
        "# lon1 lat1 lon2 lat2\n15.05 44.95 15.15 44.85",
        "sz,sr,sc,gr,gc\n0,0,0,1,1",
    ],
    "sites": [
        'name,lon,lat\n"a, b",15.05,44.95',
        "Huts\nX (m);Y (m)\n15,05;44,95",
        "layer,row,col\n0,0,1",
        "0 1\n1 2",
        (
            '{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"name":"a"},'
            '"geometry":{"type":"LineString","coordinates":[[15.05,44.95],[15.2,44.9]]}}]}'
        ),
        (
            '{"type":"Polygon","crs":{"properties":{"name":"EPSG:4326"}},'
            '"coordinates":[[[15,45],[15.2,45],[15,44.8],[15,45]]]}'
        ),
        '{"type":"GeometryCollection","geometries":[{"type":"MultiPoint","coordinates":[[15,45]]}]}',
    ],
    "ends": ["0,1", "(1, 2)", "15.05,44.95", "[0,1,1]", "S"],
    "ros": [
        "image: map.pgm\nresolution: 0.5\norigin: [-1, 2, 0.1]\nnegate: 0\nfree_thresh: 0.2\n"
        f"occupied_thresh: 0.65\nmode: {mode}"
        for mode in ("trinary", "scale", "raw")
    ],
    "svg": [
        (
            '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"><path id="a" '
            'd="M0 0H9V9" stroke="red"/><use href="#a" x="2"/><image href="data:image/png,"/></svg>'
        ),
        (
            '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"><style>:root{--a:red}'
            "@media screen{g>path{stroke:var(--a,blue)!important}}</style><g><path "
            'style="transform:scale(2)" clip-path="url(#b)" d="M0 0H9V9"/></g></svg>'
        ),
    ],
    "xarray": [
        (
            '{"scale_factor":2,"add_offset":1,"_FillValue":3,"nodata":0,"units":"ft",'
            '"transform":[1,0,5,0,-1,5],"crs":"EPSG:4326"}'
        ),
        '{"GeoTransform":"5 1 0 5 0 -1","scales":[2],"nodatavals":[1],"grid_mapping":"a"}',
        '{"transform":[1,0,5,0,-1,5],"grid_mapping_name":"latitude_longitude"}',
    ],
}
OPTIONS = [
    {},
    {},
    {},
    {"costs": True},
    {"wall": "0"},
    {"wall": "#|"},
    {"start": "1,1", "goal": "3"},
    {"moves": 6},
    {"slope": "tobler"},
    {"prices": {0: 1, 1: 2}},
]
ODD_VALUES = [
    *b'null true 0 -1 2 7 0.5 1e-320 1e308 NaN Infinity "" "a" [] [[]] [0] [1,1] {}'.split(),
    b"9" * 10,
    b"9" * 400,
]

GRID = np.array([[0, 0, 0], [0, 1, 0]], np.uint8)
FLAT, VOLUME = mazeway.Maze(GRID), mazeway.Maze([GRID, GRID], moves=6)
PLACE = {"transform": (0.1, 0, 15, 0, -0.1, 45), "crs": 4326}
GLOBE = mazeway.Maze(GRID, costs=GRID + 2.5, start=(0, 0), goal=(1, 2), **PLACE)
CASES = [(FLAT, None), (VOLUME, None), (GLOBE, None), (GLOBE, "world"), (GLOBE, "lonlat")]


def pick(choices, data):
    """The length picks the options, so that a crash file is just the input."""
    return choices[len(data) % len(choices)]


def use(maze):
    assert all(line.replace("\u3000", " ").isprintable() for line in mazeway.draw(maze).split("\n"))
    corners = [0] * len(maze.shape), np.subtract(maze.shape, 1)
    mazeway.draw(maze, mazeway.solve(maze, *corners if maze.start is None else ()))


def upload(data):
    use(read_file(File("fuzz", data), parse_options(pick(OPTIONS, data))))


def queries(data):
    read_queries(File("fuzz", data), *pick(CASES, data))


def sites(data):
    (maze, frame), file = pick(CASES, data), File("fuzz", data)
    has_sites(file)
    for end in read_sites(file, frame).ends:
        sites_in(maze, "start", locate(maze, "start", end, frame))


def ends(data):
    maze, frame = pick(CASES, data)
    sites_in(maze, "goal", locate(maze, "goal", data.decode(errors="replace"), frame))


def ros(data):
    if b"/" not in data and b"\\" not in data:  # so that its picture is in our folder
        (folder / "map.yaml").write_bytes(data)
        use(mazeway.read(folder / "map.yaml", **pick([{}, {"costs": True}, {"unknown": 5}], data)))


def store(data):
    (folder / "a.zarr" / "zarr.json").write_bytes(data)
    use(mazeway.read(folder / "a.zarr", **pick(OPTIONS, data)))


def attributes(data):
    attrs = None
    with suppress(ValueError, RecursionError):
        attrs = json.loads(data)
    if isinstance(attrs, dict):
        use(mazeway.read(xarray.DataArray(GRID + 1, attrs=attrs), **pick(OPTIONS, data)))


def written(write, *arguments, **settings):
    write(stream := io.BytesIO(), *arguments, **settings)
    return stream.getvalue()


def saved(name, maze, inner=""):
    mazeway.save(folder / name, maze)
    return json.dumps(json.loads((folder / name / inner).read_bytes()), separators=",:").encode()


def saved_seeds():
    rules = {"links": [((0, 0), (1, 2))], "turn": 1, "wrap": True, "allow": lambda a, b: a[0] < 1}
    jumps = {"moves": {(0, 1): 2, (1, 0): 1}, "step_cost": lambda a, b, cost: cost + 1}
    extras = rules, jumps, {"heights": GRID, "slope": "tobler"}, {"moves": "hex-odd-r"}
    extras += {"walls_between": (GRID, GRID)}, {"moves": "any-angle"}
    mazes = GLOBE, VOLUME, FLAT.inflate(0.6).fit((1, 2)), *(FLAT.replace(**x) for x in extras)
    return [saved("a.json", each) for each in mazes]


def store_seeds():
    own = [saved("a.zarr", maze, "zarr.json") for maze in (GLOBE, FLAT)]
    packed = {"attributes": {"_FillValue": "AAAAAAAA+H8=", "scale_factor": 2, "missing_value": [1]}}
    return [*own, json.dumps(json.loads(own[1]) | packed).encode()]


def tiff_seeds():
    place = {"transform": rasterio.Affine(*PLACE["transform"]), "crs": 4326, "nodata": 0}
    with rasterio.open(folder / "a.tif", "w", "GTiff", 3, 2, 1, dtype="int16", **place) as raster:
        raster.write(GRID + 1, 1)
    styles = {}, {"imagej": True}, {"bigtiff": True, "compression": "zlib"}
    stacks = [
        written(tifffile.imwrite, np.eye(5, dtype="u1")[None].repeat(2, 0), **x) for x in styles
    ]
    return [(folder / "a.tif").read_bytes(), *stacks]


def picture_seeds():
    image = Image.fromarray(GRID * 255)
    kinds = "PNG", "GIF", "BMP", "PPM", "JPEG", "WEBP", "TIFF"
    return [written(image.save, kind) for kind in kinds] + [
        written(image.convert("LA").save, "PNG")
    ]


def drawing_seeds():
    """Pictures with no compression, so that most changes reach the reader of their pixels."""
    walls = mazeway.generate(7, 7, seed=1).walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    images = (Image.fromarray(~walls.repeat(scale, 0).repeat(scale, 1)) for scale in (1, 2, 5))
    return [written(image.convert(mode).save, "PPM") for image in images for mode in ("L", "RGB")]


PARSERS = {
    **dict.fromkeys(["typed", "art", "numbers", "json", "saved", "map", "pyamaze"], upload),
    **dict.fromkeys(["tiled", "ldtk", "esri", "npy", "tiff", "drawing"], upload),
    "queries": queries,
    "sites": sites,
    "ends": ends,
    "ros": ros,
    "store": store,
    "xarray": attributes,
    "svg": lambda data: render(data, 64),  # in this process, where its coverage is seen
    "picture": lambda data: as_seen(open_picture(File("fuzz", data))),
}
FILES = {
    "saved": saved_seeds,
    "store": store_seeds,
    "npy": lambda: [written(np.save, each) for each in (GRID, GRID / 2, [GRID, GRID], GRID.T > 0)],
    "tiff": tiff_seeds,
    "picture": picture_seeds,
    "drawing": drawing_seeds,
}


def mutate(data, size, seed):
    """Half the time, put an odd value in place of one in JSON: few random bytes would parse."""
    random = np.random.default_rng(seed)
    values = list(
        re.finditer(rb'(?=(?<=[:,\[])\s*(\[[^][]*\]|{[^{}]*}|"[^"]*"(?!:)|[-\w.]+))', data)
    )
    if not data.startswith(b"{") or not values or seed % 2:
        return atheris.Mutate(data, size)
    first, end = values[random.integers(len(values))].span(1)
    return (data[:first] + ODD_VALUES[random.integers(len(ODD_VALUES))] + data[end:])[:size]


def one_input(data):
    try:
        PARSERS[kind](data)
    except mazeway.MazeError as error:
        assert str(error).replace("\u3000", " ").isprintable(), ascii(str(error))


if __name__ == "__main__":
    program, kind, *arguments = sys.argv
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (corpus := folder / "corpus").mkdir()
        Image.fromarray(GRID * 205).save(folder / "map.pgm")
        seeds = FILES[kind]() if kind in FILES else [text.encode() for text in TEXTS[kind]]
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        limits = [f"-max_len={max(map(len, seeds)) + 450}", "-timeout=10"]
        inputs = [str(corpus)] if all(argument.startswith("-") for argument in arguments) else []
        warnings.simplefilter("error")
        atheris.Setup([program, *limits, *arguments, *inputs], one_input, custom_mutator=mutate)
        atheris.Fuzz()
