"""The geometry of a grid, and its cells in the form that kernels read."""
