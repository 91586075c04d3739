"""Files of volumes, hexagons, links and the rest. test_combinations.py tries every format."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
import zarr
from PIL import Image

import mazeway
from mazeway import Link, Maze, MazeError
from tests.graph_oracle import Graph
from tests.oracle import scipy_cost

RNG = np.random.default_rng(3)
FLAT, DEEP = RNG.random((6, 8)) < 0.15, RNG.random((3, 6, 8)) < 0.15
FLAT[0, 0] = DEEP[0, 0, 0] = DEEP[:, 5, 7] = False
HEIGHTS = RNG.integers(0, 4, FLAT.shape)

RULES = {
    "allow": lambda a, b: HEIGHTS[b[-2:]] <= HEIGHTS[a[-2:]] + 1,
    "step_cost": lambda a, b, cost: np.where(HEIGHTS[b[-2:]] < 3, cost + a[-1] / 3, np.inf),
    "wrap": (False, True),
    "links": [((0, 0), (5, 7), 2.5, True, 4), ((2, 2), (4, 1), 0, False, 0)],
    "turn": 1.5,
}
GRIDS = {
    "hex-odd-r": (FLAT, {"moves": "hex-odd-r"}),
    "16 moves": (FLAT, {"moves": 16}),
    "knight": (FLAT, {"moves": "knight"}),
    "2 jumps": (FLAT, {"moves": {(0, 1): 0.5, (1, -1): 3}}),
    **{name: (FLAT, {"moves": 4, name: rule}) for name, rule in RULES.items()},
    "hex-even-q": (FLAT, {"moves": "hex-even-q", **RULES}),
}


def assert_is_the_grid(maze, walls, rules):
    """Hold the distances from several cells to those of the graph built from the arguments."""
    graph = Graph(walls, **rules)
    for cell in list(graph.edges)[::9]:
        assert mazeway.distances(maze, cell).distance == pytest.approx(graph.distances([cell]))


def test_an_svg_of_hexagons_is_not_taken_for_a_plain_maze(tmp_path):
    mazeway.save(path := tmp_path / "maze.svg", Maze(FLAT, moves="hex-odd-r"))
    with pytest.raises(MazeError, match="no picture holds"):
        mazeway.read(path)


@pytest.mark.parametrize("moves", [[], [(1, 2)], {(0, 1): 2.5, (1, 0): 1}, 18, "hex-axial"])
def test_json_gives_back_every_argument(moves, tmp_path):
    ends = np.argwhere(~DEEP)
    maze = Maze(
        DEEP,
        costs=RNG.random(DEEP.shape) + 0.1,
        **RULES
        | {"wrap": (True, False, True), "links": [Link(ends[:3], ends[-3:], [1, 2, 3]), ends[3:5]]},
        moves=moves,
        spacing=(3, 2, 2),
        charge="mean",
        start=ends[0],
        goal=(1, 5, 7) if moves == 18 else (5, 7),
    )
    mazeway.save(tmp_path / "a.json", maze)
    mazeway.save(tmp_path / "b.json", again := mazeway.read(tmp_path / "a.json"))
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()
    for name in "moves", "spacing", "charge", "wrap", "turn", "links", "start", "goal", "walls":
        np.testing.assert_equal(getattr(again, name), getattr(maze, name))
    assert np.array_equal(*(mazeway.distances(each, ends[::7]).distance for each in (maze, again)))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"allow": True}, "not as mazeway writes"),
        ({"allow": [{"step": [0, 1], "from": [[1, 1]]}]}, "no array of the maze's shape"),
        ({"step_cost": [{"step": [0, 1]}]}, "not as mazeway writes"),
        ({"links": [{"a": [0, 0], "to": [0, 1]}]}, "not as mazeway writes"),
        ({"links": [{"a": [0, 0], "b": [0, 2]}]}, "outside"),
        ({"moves": [[[0, 1], "far"]]}, "must be a number"),
        ({"wrap": "yes"}, "wrap is 'yes'"),
        ({"walls": [[[0, 0]], [[0, 0]]]}, "moves=6"),
    ],
)
def test_json_with_a_damaged_rule_is_refused(keys, cause):
    with pytest.raises(MazeError, match=cause):
        mazeway.parse(json.dumps({"walls": [[0, 0]]} | keys))


@pytest.mark.parametrize("name", GRIDS)
def test_parse_takes_the_arguments_of_a_maze(name):
    text = "\n".join(" ".join(map(str, row)) for row in FLAT.astype(int))
    assert_is_the_grid(mazeway.parse(text, **GRIDS[name][1]), *GRIDS[name])


def test_a_files_own_links_and_rules_are_not_lost_to_the_keywords(tmp_path):
    maze = Maze([[0, 1, 0, 1, 0]], links=[((0, 0), (0, 2))], allow=lambda a, b: True)
    mazeway.save(path := tmp_path / "maze.json", maze)
    again = mazeway.read(path, links=[((0, 2), (0, 4))], spacing=2)
    assert mazeway.solve(again, (0, 0), (0, 4)).steps == 2
    for option in {"allow": lambda a, b: True}, {"wall": "none"}:
        with pytest.raises(MazeError, match=next(iter(option))):
            mazeway.read(path, **option)


def by_pillow(**options):
    def write(path, array):
        first, *rest = map(Image.fromarray, array)
        first.save(path, "TIFF", save_all=True, append_images=rest, **options)

    return write


def page_by_page(path, array):
    with tifffile.TiffWriter(path) as tiff:
        for page in array:
            tiff.write(page)


def by_tifffile(**options):
    return lambda path, array: tifffile.imwrite(path, array, photometric="minisblack", **options)


WRITERS = {
    "npy": lambda path, array: np.save(path.open("wb"), np.asfortranarray(array)),
    "zarr": lambda path, array: zarr.create_array(path, data=array, chunks=(2, 4, 4)),
    "pillow": by_pillow(),
    "lzw": by_pillow(compression="tiff_lzw"),
    "packbits": by_pillow(compression="packbits"),
    "tifffile": by_tifffile(compression="zlib", byteorder=">"),
    "bigtiff": by_tifffile(bigtiff=True, tile=(16, 16)),
    "ome": by_tifffile(ome=True, metadata={"axes": "ZYX"}),
    "page by page": page_by_page,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_volume_is_read_as_a_grid_of_numbers_is(writer, tmp_path):
    def read(array, **options):
        WRITERS[writer](path := tmp_path / str(len(list(tmp_path.iterdir()))), array)
        return mazeway.read(path, **options)

    assert np.array_equal(read(DEEP, moves=6).walls, DEEP)
    assert np.array_equal(read(~DEEP * np.uint8(255), moves=6, wall=0).walls, DEEP)
    costs = np.where(DEEP, np.nan, RNG.random(DEEP.shape) + 1).astype(np.float32)
    maze = read(costs, moves=26, costs=True)
    assert np.array_equal(maze.walls, DEEP)
    assert np.array_equal(maze.costs[~DEEP], costs[~DEEP])
    marked = DEEP.astype(np.uint16)
    marked[0, 0, 0], marked[2, 5, 7] = 2, 3
    maze = read(marked, moves=6)
    assert (maze.start, maze.goal) == ((0, 0, 0), (2, 5, 7))
    marked[1, 2, 3] = 9
    with pytest.raises(MazeError, match=r'goal="3" or .*goal="9"'):
        mazeway.solve(read(marked, moves=6))
    with pytest.raises(MazeError, match=r"the 0 at \(0, \d, \d\)"):
        read(marked, moves=6, costs=True)
    with pytest.raises(MazeError, match="moves=6"):
        read(DEEP)
    with pytest.raises(MazeError, match=r"start=\(layer, row, col\)"):
        mazeway.solve(read(DEEP, moves=6))


def test_a_stack_keeps_its_axes_and_its_doubles(tmp_path):
    costs = RNG.random((2, 5, 6, 7)) + 1
    tifffile.imwrite(path := tmp_path / "a.tif", costs)
    assert np.array_equal(mazeway.read(path, moves=6, costs=True).costs, costs)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: by_pillow()(path, np.zeros((2, 6, 8, 3), np.uint8)), "colours"),
        (
            lambda path: tifffile.imwrite(path, np.zeros((5, 2, 6, 8), "u1"), imagej=True),
            "channels",
        ),
        (lambda path: by_pillow()(path, [FLAT, FLAT, FLAT[1:]]), "differ in size"),
    ],
)
def test_pages_that_are_no_volume_are_refused(write, cause, tmp_path):
    write(path := tmp_path / "a.tif")
    with pytest.raises(MazeError, match=cause):
        mazeway.read(path, moves=6)


@pytest.mark.parametrize("writer", ["pillow", "lzw", "tifffile", "ome", "page by page"])
def test_a_stack_that_is_cut_off_is_never_a_smaller_volume(writer, tmp_path, capfd):
    WRITERS[writer](path := tmp_path / "a.tif", DEEP.astype(np.uint8))
    whole = path.read_bytes()
    for length in range(8, len(whole), 13):
        path.write_bytes(whole[:length])
        try:
            walls = mazeway.read(path, moves=6).walls
        except MazeError:
            continue
        assert np.array_equal(walls, DEEP)
    assert capfd.readouterr().err == ""


def test_a_store_of_a_volume_misses_a_lost_chunk(tmp_path):
    maze = Maze(costs=RNG.integers(1, 5, (70, 70, 70)), moves=6, start=(1, 2, 3))
    mazeway.save(path := tmp_path / "rock.zarr", maze)
    again = mazeway.read(path)
    assert np.array_equal(again.costs, maze.costs)
    assert (again.moves, again.start) == (6, (1, 2, 3))
    (path / "c/1/0/0").unlink()
    with pytest.raises(MazeError, match="c/1/0/0 of this store is lost"):
        mazeway.read(path)


def moving_ai(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows)


def test_water_joins_water_and_never_land():
    maze = mazeway.parse(moving_ai(["WWW.", "...W"]))
    assert mazeway.solve(maze, (0, 0), (0, 2)).steps == 2
    assert mazeway.solve(maze, (0, 0), (1, 0)).outcome == "unreachable"
    assert mazeway.solve(maze, (1, 0), (0, 0)).outcome == "unreachable"


@pytest.mark.parametrize(
    "rules",
    [
        *({"moves": 8, "cut_corners": rule} for rule in ("never", "one", "always")),
        *({"moves": moves} for moves in (4, 16, "knight", "hex-odd-r")),
        {"moves": 16, "wrap": (True, True), "cut_corners": "one"},
    ],
    ids=str,
)
def test_water_is_a_wall_to_a_walker_and_land_is_one_to_a_boat(rules):
    chars = np.random.default_rng(0).choice(list("..SWWWT"), (10, 12))
    maze = mazeway.parse(moving_ai(list(map("".join, chars))), **rules)
    for own in ".S", "W":
        assert_is_the_grid(maze, ~np.isin(chars, list(own)), rules)


def test_the_land_beside_water_is_searched_as_a_plain_grid():
    chars = np.random.default_rng(0).choice(list("......WT"), (30, 30))
    maze, land = mazeway.parse(moving_ai(list(map("".join, chars)))), Maze(chars != ".", moves=8)
    solver = mazeway.Solver(maze).prepare()
    starts, goals = np.random.default_rng(0).choice(np.argwhere(chars == "."), (2, 20))
    for start, goal, other in zip(starts, goals, solver.solve_many(starts, goals), strict=True):
        route = solver.solve(start, goal)
        assert route.algorithm == other.algorithm == "index"
        assert route.cost == other.cost == pytest.approx(scipy_cost(land, start, goal))
        assert np.array_equal(mazeway.smooth(maze, route), mazeway.smooth(land, route))


def test_a_geojson_line_is_cut_at_a_link(tmp_path):
    hills = Path(__file__).parents[2] / "examples" / "hills.asc"
    maze = mazeway.read(hills, links=[((0, 1), (23, 34), 0)])
    mazeway.save(path := tmp_path / "a.geojson", maze, mazeway.solve(maze, (0, 0), (23, 35)))
    assert list(map(len, json.loads(path.read_text())["geometry"]["coordinates"])) == [2, 2]
    assert json.loads(path.read_text())["geometry"]["type"] == "MultiLineString"
