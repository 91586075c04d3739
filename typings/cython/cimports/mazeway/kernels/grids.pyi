from typing import Any

from .bits import Bytes, Doubles, Ints

UP: int
DOWN: int
LEFT: int
RIGHT: int

class Grid:
    width: int
    size: int
    per_width: float
    walls: Bytes
    costs: Any
    cost_size: int
    least: float
    leave: float
    enter: float
    cheapest: float
    dearest: float
    moves: int
    offsets: Ints
    lengths: Doubles
    legal: Bytes

def row_of(grid: Grid, cell: int) -> int: ...
def col_of(grid: Grid, cell: int) -> int: ...
def stride(one: int, other: int) -> int: ...
def cost_at(grid: Grid, cell: int) -> float: ...
def price(grid: Grid, cell: int, near: int) -> float: ...
def legal_moves(grid: Grid, cell: int) -> int: ...
