"""One small maze for each kind of grid, with its graph, for the table in test_combinations.py."""

import itertools
from functools import cache, cached_property

import numpy as np

from mazeway import Maze
from tests.graph_oracle import HEXAGONS, Graph
from tests.terrain.oracle import SLOPES, metres

PLAN = "...#.... ...#.... ........ ...#.... ...#..## ...#..#."
"""Two rooms, the door between them, and a cell that is walled in."""

FLAT = np.array([[char == "#" for char in row] for row in PLAN.split()])
DEEP = np.array([FLAT, FLAT])
DEEP[0, 1, 5] = DEEP[1, 2, 1] = DEEP[1, 3, 5] = True
HEIGHTS = np.random.default_rng(4).integers(0, 4, FLAT.shape)
COSTS = np.random.default_rng(5).integers(1, 6, FLAT.shape)
STAIRS = [((0, 3, 1), (1, 4, 1), 3, False, 1)]

GRIDS = {
    "4": ("", {}),
    "8": ("", {"moves": 8}),
    "corners": ("corner", {"moves": 8, "cut_corners": "always"}),
    "diagonal": ("diagonal", {"moves": 8, "diagonal": 1}),
    "spacing": ("square cells", {"moves": 8, "spacing": (2, 1)}),
    "costs": ("cost", {"costs": COSTS}),
    "charge": ("cost", {"moves": 8, "costs": COSTS, "charge": "mean"}),
    "16": ("16 moves", {"moves": 16}),
    "knight": ("knight", {"moves": "knight"}),
    "jumps": ("jumps", {"moves": {(0, 1): 1, (1, 0): 2.5, (-1, -2): 1, (0, 3): 1.5}}),
    **{kind: (kind, {"moves": kind}) for kind in HEXAGONS},
    **{str(moves): ("3 dimensions", {"walls": DEEP, "moves": moves}) for moves in (6, 18, 26)},
    "floors": ("3 dimensions|links", {"walls": DEEP, "links": STAIRS}),
    "axes": (
        "4 dimensions|jumps",
        {
            "walls": DEEP[:, None, :, :6],
            "moves": dict.fromkeys([(1, 0, 0, 1), (0, 0, 1, 0), (0, 0, 0, 1), (-1, 0, -1, -1)], 1),
        },
    ),
    "wrap": ("wrap", {"wrap": (False, True)}),
    "links": ("links", {"links": [((4, 1), (0, 6), 0.5, False, 2)]}),
    "one-way": ("links", {"links": [((1, 1), (5, 7), 2, True, 0), ((0, 5), (1, 0), 0, True, 0)]}),
    "allow": ("allow", {"allow": lambda a, b: (b[0] != a[0] + 1) | (a[1] % 3 != 1)}),
    "step_cost": ("step_cost", {"step_cost": lambda a, b, cost: cost + (HEIGHTS[b] > HEIGHTS[a])}),
    "turn": ("turn", {"turn": 1.5}),
    "slope": ("slope", {"moves": 8, "heights": HEIGHTS / 4, "slope": "tobler"}),
    "degrees": ("on the globe", {"moves": 8, "transform": (0.5, 0, 5, 0, -0.5, 50), "crs": 4326}),
    "globe": ("on the globe", {"moves": 8, "transform": (45, 0, -180, 0, -5, 60), "crs": 4326}),
}
"""How a refusal must name each grid, and its arguments beside `walls=FLAT, moves=4`."""


class TerrainGraph(Graph):
    """Adds slopes and the globe, where pyproj measures each step."""

    def __init__(self, **given):
        if "transform" in given:
            given["wrap"] = False, given["transform"][0] * given["walls"].shape[1] == 360
        super().__init__(**given)

    def _edge(self, cell, step, length, way):
        other, rules = self._open(cell, step), self.rules
        if other and "transform" in rules:
            length = self.gap(cell, other)
        if (edge := super()._edge(cell, step, length, way)) and "slope" in rules:
            grade = (rules["heights"][other] - rules["heights"][cell]) / length
            return other, edge[1] * SLOPES[rules["slope"]](grade), *edge[2:]
        return edge

    def gap(self, cell, other):
        if "transform" in self.rules:
            return _metres(self.rules["transform"], self.rules["crs"], self.shape)[cell + other]
        return super().gap(cell, other)


@cache
def _metres(transform, crs, shape):
    pairs = np.indices(shape * 2).reshape(2, 2, -1)
    return metres(transform, crs, *pairs).reshape(shape * 2)


class Case:
    """A maze whose cheapest route would cost something else if any of its arguments were lost."""

    def __init__(self, name):
        self.name, (self.word, self.rules) = name, GRIDS[name]
        self.given = {"walls": FLAT, "moves": 4} | self.rules
        self.graph = TerrainGraph(**self.given)
        self.walls, self.cells = self.given["walls"], list(self.graph.edges)
        self.start, self.wall = (0,) * self.walls.ndim, (0,) * (self.walls.ndim - 2) + (4, 3)
        self.least = self.graph.distances([self.start])
        is_telling = np.isfinite(self.least)
        for lesser in self._lesser():
            is_telling &= ~np.isclose(TerrainGraph(**lesser).distances([self.start]), self.least)
        self.goal = max((cell for cell in self.cells if is_telling[cell]), key=self.least.item)
        self.cost = self.least[self.goal]
        self.maze = Maze(**self.given, start=self.start, goal=self.goal)

    def _lesser(self):
        for lost in self.rules.keys() - {"walls", "crs", "heights"}:
            yield {"moves": 4} | {name: value for name, value in self.given.items() if name != lost}

    @cached_property
    def sites(self):
        """A few cells from all over the maze."""
        return [self.start, self.goal, *self.cells[5 :: len(self.cells) // 3]]

    @cached_property
    def matrix(self):
        """The least cost from each of the `sites` to each."""
        return np.array([self.graph.distances([a])[*np.transpose(self.sites)] for a in self.sites])

    @cached_property
    def toward(self):
        """Each cell's least cost to the goal."""
        back = object.__new__(Graph)
        back.__dict__.update(self.graph.__dict__, edges={cell: [] for cell in self.cells})
        for cell, edges in self.graph.edges.items():
            for other, *rest in edges:
                back.edges[other].append((cell, *rest))
        return back.distances([self.goal])

    def with_walls(self, walls):
        return TerrainGraph(**self.given | {"walls": walls})

    def closing(self, *cells):
        walls = self.walls.copy()
        walls[*np.transpose(cells)] = True
        return self.with_walls(walls)

    def cheapest_routes(self):
        """List them, by following each step that keeps a route within the least cost."""
        ways, routes = [((self.start,), 0, None)], set()
        for cells, spent, heading in ways:
            routes |= {cells} if cells[-1] == self.goal else set()
            for other, cost, _, way in self.graph.edges[cells[-1]]:
                total = spent + cost + self.graph.turning(heading, way)
                if total + self.toward[other] <= self.cost * (1 + 1e-9):
                    ways.append(((*cells, other), total, way))
        return routes

    def least_gap(self):
        """The distance between the two closest centres."""
        corner = itertools.product((0, 1), repeat=2)
        cells = [self.start[:-2] + each for each in corner]
        return min(itertools.starmap(self.graph.gap, itertools.combinations(cells, 2)))
