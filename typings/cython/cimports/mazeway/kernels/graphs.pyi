from .bits import Array, Doubles, Ints, Words
from .grids import Grid
from .lines import Stops
from .lists import Entries, EntryArray, Memory

DIRECT: int

class Shorts(Array[int]): ...

class NodeData:
    row: int
    col: int
    first: int
    stop: int

class Node(Array[NodeData]): ...

class Graph:
    stops: Stops
    subgoals: Words
    before: Ints
    numbers: Ints
    size: int
    nodes: Node
    links: EntryArray
    summit: int
    between: Doubles
    last_but_one: Shorts
    down: float
    across: float
    saving: float

def new_graph(memory: Memory) -> Graph: ...
def cell_of(graph: Graph, grid: Grid, node: int) -> int: ...
def row_for(graph: Graph, node: int) -> Doubles: ...
def apart(graph: Graph, down: int, across: int) -> float: ...
def link_if_subgoal(graph: Graph, grid: Grid, cell: int, links: Entries) -> int: ...
def look_around(graph: Graph, grid: Grid, cell: int, reach: int, links: Entries) -> bool: ...
