"""Places in the world: coordinate systems, units, and shapes as cells."""
