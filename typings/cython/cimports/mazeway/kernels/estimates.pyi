from .core import Search
from .grids import Grid

class Estimate:
    saving: float

def toward_goals(search: Search, price: float) -> Estimate: ...
def remaining(estimate: Estimate, grid: Grid, cell: int) -> float: ...
