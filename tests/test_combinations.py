"""Every query and output, on every kind of grid: it is right, or it refuses the grid by name.

The rows are the `GRIDS` of grid_cases.py. Each column is a function, under a line that says which
rows it refuses. Random mixtures of the rules are tried in search/test_any_grid.py.
"""

import io
import json
import math
import pickle
import warnings
import xml.etree.ElementTree as ET
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest
import rasterio
import resvg_py
import zarr
from PIL import Image
from rich.console import Console

import mazeway
from mazeway import ALGORITHMS, Event, MazeError, Solver
from mazeway.playground.mazes import from_page, to_page
from mazeway.playground.packet import pack, unpack
from mazeway.playground.searches import search_packet
from mazeway.show import palette
from mazeway.show.agents import COLOURS as AGENT_COLOURS
from mazeway.show.placement import placement_of
from mazeway.show.watch import play_search
from tests.graph_oracle import HEXAGONS
from tests.grid_cases import GRIDS, Case
from tests.search.test_agents import check as check_schedule
from tests.search.test_agents import is_legal, tuples
from tests.terrain.oracle import write

ALL = set(GRIDS)
PRICED, PLACED = {"costs", "charge"}, {"degrees", "globe"}
PLAIN = {"4", "8", "corners", "diagonal", "spacing", *PRICED}
VOLUMES = {"6", "18", "26"}
LAYERED = {*VOLUMES, "floors", "axes"}
RULED = {"floors", "wrap", "links", "one-way", "allow", "step_cost", "turn", "slope"}
"""These have more than cells and a table of moves."""

COLUMNS = {}
case_of, close = cache(Case), partial(pytest.approx, rel=1e-6)


def column(refuses=(), needs=None, name=None):
    """Add a column. `needs` maps words to the rows that are refused for lacking that thing."""

    def add(check):
        words = {row: word for word, rows in (needs or {}).items() for row in rows}
        COLUMNS[name or check.__name__] = check, words | {row: GRIDS[row][0] for row in refuses}
        return check

    return add


def assert_is_route(case, route, cost, graph=None, facing=None):
    assert route.cost == close(cost)
    if route:
        walks = (graph or case.graph).walks(route.cells, facing, cost * (1 + 1e-5))
        assert close((route.cost, route.length)) in walks


def assert_is_the_grid(maze, graph, sources):
    assert np.array_equal(maze.walls, graph.walls)
    for source in sources:
        assert mazeway.distances(maze, source).distance == close(graph.distances([source]))


def route_of(case, **query):
    return mazeway.solve(case.maze, **query)


def crossed(case, route):
    """Return the cells that a route's line passes through: more than its own with 16 moves."""
    if case.maze.moves != 16:
        return route.cells
    along = np.linspace(route.cells[:-1], route.cells[1:], 6)
    return np.unique(along.round().astype(int).reshape(-1, 2), axis=0)


# Queries


def algorithm(name, case):
    route, finds = route_of(case, algorithm=name), ALGORITHMS[name].finds
    assert (route.found and tuples(route.cells[[0, -1]])) == (case.start, case.goal)
    assert_is_route(case, route, case.cost if route.shortest else route.cost)
    assert route.shortest or finds != "shortest"
    if finds == "fewest moves":
        assert route.steps == case.graph.cost([case.start], [case.goal], count_moves=True)


ZERO_ONE = {"4", "diagonal", "knight", *HEXAGONS, "6", "axes", "wrap", "allow"}
ALGORITHM_REFUSES = {
    **dict.fromkeys(["parallel", "compact", "wall-follower"], (ALL - PLAIN, {})),
    "jps": (ALL - {"4", "8", "spacing"}, {"8 moves": {"4"}}),
    "zero-one": ({"turn"}, {"0 or 1": ALL - ZERO_ONE}),
}
for name in ALGORITHMS:
    column(*ALGORITHM_REFUSES.get(name, ()), name=name)(partial(algorithm, name))


@column()
def via(case):
    stops = case.sites[2:4]
    least = case.graph.cost([case.start], [case.goal], via=stops)
    assert_is_route(case, route_of(case, via=stops), least)


@column()
def limit(case):
    assert route_of(case, limit=case.cost * 1.001).cost == close(case.cost)
    assert route_of(case, limit=case.cost * 0.999).outcome == "over-limit"
    field = mazeway.distances(case.maze, None, limit=(most := case.cost * 0.61))
    assert field.distance == close(np.where(case.least <= most, case.least, math.inf))


@column()
def nearest(case):
    route = route_of(case, goal=case.wall, nearest=True)
    gaps = {x: case.graph.gap(x, case.wall) for x in case.cells if case.least[x] < math.inf}
    closest = [cell for cell, gap in gaps.items() if gap == close(min(gaps.values()))]
    assert (route.outcome, list(route)[-1] in closest) == ("nearest", True)
    assert_is_route(case, route, min(case.least[cell] for cell in closest))


@column()
def avoid(case):
    cell = list(route_of(case))[1]
    graph, solver = case.closing(cell), Solver(case.maze)
    least = graph.distances([case.start])
    assert_is_route(case, solver.solve(avoid=[cell]), least[case.goal], graph)
    assert solver.distances(None, avoid=[cell]).distance == close(least)
    assert solver.cost_many(case.start, [case.goal], avoid=[cell]) == close([least[case.goal]])


@column()
def snap(case):
    gap = min(case.graph.gap(case.wall, cell) for cell in case.cells)
    route = route_of(case, start=case.wall, goal=case.wall, snap=gap * 1.05)
    assert route.snapped and case.graph.gap(case.wall, *route) == close(gap)
    assert route_of(case, start=case.wall, snap=gap * 0.95).outcome == "start-blocked"


@column(needs={"turn": ALL - {"turn"}})
def facing(case):
    route = route_of(case, facing=(0, -1))
    least = case.graph.cost([case.start], [case.goal], facing=(0, -1))
    assert least > case.cost
    assert_is_route(case, route, least, facing=(0, -1))


@column(refuses=ALL - PLAIN - PLACED - {"16"})
def smooth(case):
    route = route_of(case, goal=(4, 1) if case.name == "globe" else None)  # not across its edge
    corners = mazeway.smooth(case.maze, route)
    assert tuples(corners[[0, -1]]) == tuples(route.cells[[0, -1]])
    assert set(tuples(corners)) < set(route)
    for a, b in pairwise(corners):
        assert not case.walls[*np.linspace(a, b, 98).round().astype(int).T].any()


@column(
    refuses={"knight", "jumps", *HEXAGONS, "wrap", "links", "one-way", *PLACED},
    needs={"axes": LAYERED},
)
def poses(case):
    down, across = case.graph.spacing[-2:]
    given = {"transform": (across, 0, 0, 0, -down, 0)} | case.given | {"spacing": 1}
    maze = mazeway.Maze(**given)
    route = mazeway.solve(maze, case.start, case.goal)
    points = mazeway.poses(maze, route, 0.37)[:, :2]
    assert tuples(maze.to_cell(points[[0, -1]])) == (case.start, case.goal)
    assert not case.walls[*maze.to_cell(points).T].any()


@column()
def trace(case):
    route = route_of(case, algorithm="dijkstra", trace=True)
    expanded = route.trace.cell[route.trace.event == Event.EXPANDED]
    nearer = {cell for cell in case.cells if case.least[cell] < case.cost * 0.999}
    assert nearer <= set(tuples(expanded))
    assert (case.least[*expanded.T] <= case.cost * 1.001).all()
    assert len(expanded) == route.explored


@column()
def distances(case):
    field = mazeway.distances(case.maze, None)
    assert field.distance == close(case.least)
    assert field.to_xarray().values == close(case.least)
    assert_is_route(case, field.route(case.goal), case.cost)


@column()
def toward(case):
    field = mazeway.distances(case.maze, None, toward=True)
    assert field.distance == close(case.toward)
    assert_is_route(case, field.route(case.start), case.cost)


@column(refuses={"turn"})
def initial(case):
    ahead = -0.3 * case.cost
    field = mazeway.distances(case.maze, [case.start, case.goal], initial=[0, ahead])
    assert field.distance == close(
        np.minimum(case.least, case.graph.distances([case.goal]) + ahead)
    )


@column()
def source(case):
    each = np.array(
        [case.least, case.graph.distances([case.goal]), np.full_like(case.least, np.inf)]
    )
    nearest = mazeway.distances(case.maze, [case.start, case.goal]).source
    assert np.choose(nearest % 3, each) == close(each.min(axis=0))
    assert np.array_equal(nearest < 0, each.min(axis=0) == math.inf)


@column()
def count_and_on_routes(case):
    field, routes = mazeway.distances(case.maze, None), case.cheapest_routes()
    assert field.count(case.goal) == len(routes)
    assert set(tuples(np.argwhere(field.on_routes(case.goal)))) == set().union(*routes)


@column(refuses={"turn"})
def parent(case):
    cell = tuple(mazeway.distances(case.maze, None, toward=True).parent(case.start).tolist())
    step = min(cost for other, cost, *_ in case.graph.edges[case.start] if other == cell)
    assert step + case.toward[cell] == close(case.cost)


@column(refuses={"turn"})
def advance(case):
    crowd = tuple(case.cells[:12])
    after = tuples(mazeway.distances(case.maze, None, toward=True).advance(crowd))
    assert after != crowd and is_legal(case.graph, crowd, after)
    assert all(case.toward[b] <= case.toward[a] for a, b in zip(crowd, after, strict=True))


@column()
def batches(case, solver=None):
    solver, count = solver or Solver(case.maze), len(case.sites)
    starts, goals = np.repeat(case.sites, count, axis=0), case.sites * count
    assert solver.cost_many(starts, goals) == close(case.matrix.ravel())
    for route, cost in zip(solver.solve_many(starts, goals), case.matrix.ravel(), strict=True):
        assert_is_route(case, route, cost)


@column()
def cost_matrix(case):
    assert Solver(case.maze).cost_matrix(case.sites) == close(case.matrix)


@column()
def prepare(case):
    with warnings.catch_warnings(action="ignore"):  # most grids get no index
        solver = Solver(case.maze).prepare()
    assert_is_route(case, solver.solve(), case.cost)
    batches(case, solver)


@column()
def chokepoints(case):
    found = set(tuples(np.argwhere(Solver(case.maze).chokepoints())))
    # Each is on every route, or is needed as the corner of a step.
    suspects = found.union(set.intersection(*map(set, case.cheapest_routes())))
    for cell in sorted(suspects - {case.start, case.goal})[:: 1 + 2 * (case.name in VOLUMES)]:
        assert (cell in found) == (case.closing(cell).cost([case.start], [case.goal]) == math.inf)


@column()
def regions(case):
    labels = case.maze.regions()
    is_joined = np.isfinite(case.graph.distances([case.goal]) + case.toward)
    assert np.array_equal(labels == labels[case.goal], is_joined)
    assert np.array_equal(labels == 0, case.walls)


@column()
def inflate(case):
    """A disc a little wider than a cell reaches just the closest neighbours."""
    gap, walls = case.least_gap(), case.walls.copy()
    for cell in case.cells:
        walls[cell] = (
            min(case.graph.gap(cell, x) for x in tuples(np.argwhere(case.walls))) < 1.2 * gap
        )
    assert_is_the_grid(case.maze.inflate(0.6 * gap), case.with_walls(walls), [case.start])


@column(needs={"hexagons": HEXAGONS})
def fit(case):
    size = (1,) * (case.walls.ndim - 1) + (2,)
    fitted, walls = case.maze.fit(size), case.walls.copy()
    for cell in case.cells:
        walls[cell] = not case.graph._open(cell, (0, 1))
    given = case.given | {"walls": walls}
    if allow := given.get("allow"):
        given["allow"] = lambda a, b: allow(a, b) & allow((a[0], a[1] + 1), (b[0], b[1] + 1))
    if case.name == "16":  # a body's long step needs the other two corners of its box too
        given["allow"] = lambda a, b: ~walls[a[0], b[1]] & ~walls[b[0], a[1]]
    assert_is_the_grid(fitted, type(case.graph)(**given), [case.start])


@column()
def replace(case):
    plain = mazeway.Maze(case.walls, moves=4)
    assert_is_the_grid(plain.replace(**case.rules), case.graph, case.sites[:2])
    graph = case.closing(case.cells[1])
    assert_is_the_grid(case.maze.replace(walls=graph.walls), graph, [case.start])


@column()
def pickling(case):
    solver = Solver(case.maze)
    things = case.maze, solver, solver.solve(), solver.distances(None)
    maze, solver, route, field = pickle.loads(pickle.dumps(things))
    assert_is_the_grid(maze, case.graph, case.sites[:2])
    for each in route, solver.solve(), field.route(case.goal):
        assert_is_route(case, each, case.cost)


@column()
def compare(case):
    comparison = mazeway.compare(case.maze)
    assert comparison.least_cost == close(case.cost)
    assert set(comparison.skipped) == {name for name in ALGORITHMS if case.name in COLUMNS[name][1]}
    for name, trial in comparison.items():
        assert_is_route(case, trial.route, case.cost + comparison.excess(name))


def two_agents(case):
    starts, goals = [case.start, case.cells[1]], [case.goal, list(route_of(case))[-2]]
    return mazeway.solve_agents(case.maze, starts, goals, seconds=0), starts, goals


NO_AGENTS = {*PRICED, "16", "step_cost", "turn", "slope"}


@column(refuses=NO_AGENTS)
def solve_agents(case):
    schedule, starts, goals = two_agents(case)
    check_schedule(case.graph, schedule, starts, goals)
    pairs = zip(starts, goals, strict=True)
    assert schedule.lower_bound == sum(
        case.graph.cost([a], [b], count_moves=True) for a, b in pairs
    )


# Tiles


def in_tiles(case):
    """Return a source of the maze's cells, and the options that make the rest of it."""
    given = dict(case.given)
    walls, costs = given.pop("walls"), given.pop("costs", None)
    cells = walls if costs is None else np.where(walls, np.inf, costs)
    if "transform" in given:
        place = given.pop("transform"), given.pop("crs")
        return write("map.tif", np.where(walls, np.inf, 1), *place), given | {"costs": True}
    return cells, given | {"costs": costs is not None}


NOT_TILED = ALL - PLAIN - PLACED - VOLUMES - {"slope", "16"}


@column(refuses=NOT_TILED)
def tiled_solve(case):
    cells, options = in_tiles(case)
    route = mazeway.tiled.solve(cells, case.start, case.goal, tile=3, **options)
    assert_is_route(case, route, case.cost)


@column(refuses=NOT_TILED)
def tiled_distances(case):
    cells, options = in_tiles(case)
    mazeway.tiled.distances(cells, case.goal, "field.zarr", toward=True, tile=4, **options)
    assert zarr.open_group("field.zarr")["distance"][:] == close(case.toward)


@column(refuses={*NOT_TILED, *VOLUMES, "slope"})
def tiled_convert(case):
    cells, options = in_tiles(case)
    mazeway.tiled.convert(cells, "maze.zarr", **options)
    assert_is_the_grid(mazeway.read("maze.zarr"), case.graph, case.sites[:2])


@column(refuses={*NOT_TILED, "slope"})
def tiled_store(case):
    mazeway.save("maze.zarr", case.maze)
    assert_is_route(case, mazeway.tiled.solve("maze.zarr", tile=3), case.cost)


# A maze in a file


def maze_file(suffix, case):
    """A file of bare cells keeps no rule for steps. The command says which to give again."""
    mazeway.save(path := f"maze{suffix}", case.maze)
    if suffix in (".json", ".zarr"):
        maze = mazeway.read(path)
        assert (maze.start, maze.goal) == (case.start, case.goal)
    else:
        maze = mazeway.read(path, moves=case.given["moves"], costs=case.name in PRICED)
        lost = "cut_corners", "diagonal", "spacing", "charge", "transform", "crs"
        maze = maze.replace(**{name: case.rules[name] for name in lost if name in case.rules})
    assert_is_the_grid(maze, case.graph, case.sites[:2])


NOT_SQUARES = ALL - PLAIN - PLACED
for suffix, refuses in {
    ".json": (),
    ".zarr": RULED,
    ".npy": NOT_SQUARES - VOLUMES,
    ".csv": NOT_SQUARES,
    ".txt": NOT_SQUARES | PRICED,
    ".map": NOT_SQUARES | PRICED,
}.items():
    column(refuses, name=f"maze{suffix}")(partial(maze_file, suffix))


@column(needs={"no picture holds": NOT_SQUARES}, name="maze.png")
def maze_picture(case):
    """Any is drawn, but only squares are read back, at a cell for each pixel."""
    mazeway.save("maze.png", case.maze, pixels=96)
    assert np.array_equal(mazeway.read("maze.png").walls, case.walls.repeat(12, 0).repeat(12, 1))


@column(refuses=ALL - {"4", "8", "diagonal", "spacing"})
def worksheet(case):
    mazeway.save("sheet.svg", case.maze, worksheet=True)
    assert ET.parse("sheet.svg").getroot().get("aria-label") == "A maze to solve"


# A route, a field and a schedule in a file


def saved(case, path, thing=None, **looks):
    mazeway.save(path, case.maze, route_of(case) if thing is None else thing, **looks)
    return path


def text_of(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


@column()
def route_csv(case):
    table = np.loadtxt(saved(case, "route.csv"), delimiter=",", skiprows=1)
    assert table.shape[1] == case.walls.ndim + 2 * (case.name in PLACED)
    assert table[:, : case.walls.ndim].tolist() == route_of(case).cells.tolist()


@column()
def route_json(case):
    report = json.loads(text_of(saved(case, "route.json")))
    walks = case.graph.walks(np.array(report["cells"]), None, case.cost * 1.001)
    assert close((case.cost, report["length"])) in walks
    assert (report["cost"], report["goal"]) == (close(case.cost), list(case.goal))


@column()
def route_npy(case):
    expected = case.walls.astype(int)
    expected[*crossed(case, route_of(case)).T] = 2
    assert np.array_equal(np.load(saved(case, "route.npy")), expected)


@column(needs={"coordinate system": ALL - PLACED})
def route_geojson(case):
    line = json.loads(text_of(saved(case, "route.geojson")))["geometry"]["coordinates"]
    points = np.vstack(line).tolist()
    transform = np.reshape(case.rules["transform"], (2, 3))
    assert all((transform @ (c + 0.5, r + 0.5, 1)).tolist() in points for r, c in route_of(case))


@column()
def route_text(case):
    text = mazeway.draw(case.maze, route := route_of(case))
    assert text_of(saved(case, "route.txt")) == text + "\n"
    counts = [text.count(char) for char in "#•SG"]
    assert counts == [case.walls.sum(), len(crossed(case, route)) - 2, 1, 1]


@column(refuses=NO_AGENTS)
def schedule_files(case):
    schedule, axes = two_agents(case)[0], case.walls.ndim
    table = np.loadtxt(saved(case, "agents.csv", schedule), delimiter=",", skiprows=1)
    assert np.array_equal(table[:, 2 : 2 + axes], schedule.cells.reshape(-1, axes))
    report = json.loads(text_of(saved(case, "agents.json", schedule)))
    assert report["cells"] == schedule.cells.tolist()
    image = last_frame(saved(case, "agents.gif", schedule, pixels=200, speed=100))
    if case.name not in VOLUMES:  # where one agent may hide the other
        assert_shows(case, image, AGENT_COLOURS[0], [case.goal])


def field_file(suffix, load, case):
    path = saved(case, f"field{suffix}", mazeway.distances(case.maze, None))
    assert load(path) == close(case.least)


def load_raster(path):
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).filled(np.inf)


for suffix, load, refusals in [
    (".npy", np.load, {}),
    (".zarr", lambda path: zarr.open_group(path)["distance"][:], {}),
    (".csv", partial(np.loadtxt, delimiter=","), {"refuses": LAYERED}),
    (".tif", load_raster, {"needs": {"coordinates": ALL - PLACED}}),
]:
    column(**refusals, name=f"field{suffix}")(partial(field_file, suffix, load))


# Pictures. show/test_grids.py holds the layout, which says where a cell is drawn, to geometry.


def assert_shows(case, image, colour, cells):
    """Look at the centres of cells. A heat map has its scale below, and may have margins."""
    placement = placement_of(case.maze)
    centres = placement.centres(np.array(cells)).reshape(-1, 2) * image.width / placement.size[1]
    pixels = np.asarray(image.convert("RGB"), int)[*centres.astype(int).T]
    assert np.abs(pixels - colour).max() < 60


def assert_shows_route(case, image, route):
    cells, placement = route.cells, placement_of(case.maze)
    assert_shows(case, image, palette.GOAL, [case.goal])
    slots = placement.slots(cells)
    is_hidden = (slots[:, :, None] == slots[:, None, [0, -1]]).all(axis=3).any(axis=(0, 2))
    if not is_hidden.all():
        assert_shows(case, image, palette.ROUTE, cells[~is_hidden])


def last_frame(source):
    with Image.open(source) as image:
        image.seek(getattr(image, "n_frames", 1) - 1)
        return image.convert("RGB")


def route_picture(suffix, case):
    looks = {"speed": 30} if suffix == ".gif" else {}
    route = route_of(case, trace=suffix == ".gif")
    path = saved(case, f"route{suffix}", route, pixels=280, **looks)
    assert_shows_route(case, last_frame(path), route)


for suffix in ".png", ".jpg", ".gif":
    column(name=f"route{suffix}")(partial(route_picture, suffix))


@column()
def route_svg(case):
    route = route_of(case)
    png = resvg_py.svg_to_bytes(
        svg_string=text_of(saved(case, "route.svg", route, pixels=280)), skip_system_fonts=True
    )
    assert_shows_route(case, last_frame(io.BytesIO(png)), route)


@column()
def heat_map(case):
    field = mazeway.distances(case.maze, None)
    image = last_frame(saved(case, "field.png", field, pixels=400))
    assert_shows(case, image, palette.HEAT[0], [case.start])
    if case.name not in VOLUMES:
        farthest = max(case.cells, key=lambda cell: np.nan_to_num(case.least[cell], posinf=0))
        assert_shows(case, image, palette.HEAT[-1], [farthest])
        assert_shows(case, image, palette.WALL, np.argwhere(case.walls))


@column()
def notebook(case):
    route = route_of(case)
    assert_shows_route(case, last_frame(io.BytesIO(route._repr_png_())), route)
    assert_shows(case, last_frame(io.BytesIO(case.maze._repr_png_())), palette.GOAL, [case.goal])
    field = last_frame(io.BytesIO(mazeway.distances(case.maze, None)._repr_png_()))
    assert (np.asarray(field) == palette.HEAT[0]).all(axis=2)[: field.height // 2].any()


@column()
def race(case):
    comparison = mazeway.compare(case.maze, algorithms="astar")
    for path, looks in ("race.gif", {"speed": 100}), ("explored.png", {}):
        image = np.asarray(last_frame(saved(case, path, comparison, pixels=100, **looks)))
        assert all((image == colour).all(axis=2).any() for colour in (palette.ROUTE, palette.GOAL))


@column()
def watching(case):
    route, out = route_of(case, trace=True), io.StringIO()
    play_search(case.maze, route, 0, Console(file=out, width=100, height=50))
    *drawing, caption = out.getvalue().splitlines()
    marks = sum("".join(drawing).count(char) for char in "•◇SG")
    views = placement_of(case.maze).slots(crossed(case, route))
    assert marks == sum(len(set(tuples(view))) for view in views)
    assert f"{route.explored} explored" in caption


@column(refuses={*LAYERED, "step_cost", "slope"})
def playground(case):
    maze = from_page(unpack(pack(to_page(case.maze, "maze"))))
    assert_is_the_grid(maze, case.graph, case.sites[:2])
    assert search_packet(maze, "astar").facts["cost"] == close(case.cost)


@pytest.mark.parametrize("row", GRIDS)
@pytest.mark.parametrize("name", COLUMNS)
def test_it_is_right_or_refuses_the_grid_by_name(name, row, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (check, refusals), case = COLUMNS[name], case_of(row)
    if row not in refusals:
        return check(case)
    with pytest.raises(MazeError, match=refusals[row]):
        check(case)
