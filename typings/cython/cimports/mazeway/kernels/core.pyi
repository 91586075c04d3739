from .bits import Bytes, Doubles, Ints
from .grids import Grid
from .lists import Cells, Memory

ROUNDING: float
DRIFT: float
QUEUED: int
EXPANDED: int
BACKED_OUT: int
RESTARTED: int
FROM_GOAL: int
MOVE: int
GOAL: int
START: int
CLOSED: int
WALL: int
REACHED: int
POLL_EVERY: int

class Search:
    grid: Grid
    memory: Memory
    starts: Cells
    goals: Cells
    route: Cells
    trace: Cells
    limit: float
    max_moves: int
    clipped: int
    explored: int
    next_poll: int
    log: Ints
    log_mask: int
    marks: Bytes
    distance: Doubles
    partner: Bytes
    halted: int
    unsettled: int

def new_search(scratch: Memory, results: Memory) -> Search: ...
def record(search: Search, cell: int, event: int) -> int: ...
def expand(search: Search, cell: int) -> int: ...
def count_expanded(search: Search, cells: Ints, count: int) -> None: ...
def poll(search: Search) -> int: ...
def settle(search: Search) -> int: ...
def heed_signals(search: Search) -> int: ...
def look_up(search: Search) -> int: ...
