from .bits import Array
from .lists import Memory

class Visit:
    cost: float
    cell: int
    parent: int
    move: int

class Visits:
    items: Array[Visit]
    size: int

def new_visits(memory: Memory) -> Visits: ...
def visit(visits: Visits, cell: int, cost: float) -> int: ...
def forget(visits: Visits) -> None: ...
