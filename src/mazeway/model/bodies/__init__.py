"""Robots and large units: the space that they take, and their poses."""
