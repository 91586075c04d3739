INT_MAX: int
