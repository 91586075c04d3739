// How each brush changes a cell, and which cells a stroke covers.

import { around, distance } from "./cells.js";

/**
 * Each brush maps a cell, as it was before the stroke, to its new [wall, cost].
 * A wall keeps the cost of the cell under it, which returns when the wall is erased.
 */
export const BRUSHES = {
  wall: ({ cost }) => [1, cost],
  unwall: ({ cost }) => [0, cost],
  costly: ({ wall, cost }, { painted }) => [wall, wall ? cost : Math.max(cost, painted)],
  erase: ({ wall, cost }, { least }) => [0, wall ? cost : least],
};

/** The cells that a round brush, `width` cells wide, covers between two cells. */
export function* strokeCells(grid, from, to, width) {
  const reach = Math.ceil(width * 0.6); // rows of hexagons are less than one cell apart
  for (const middle of grid.line(from, to)) {
    const centre = grid.centre(middle);
    for (const cell of around(middle, reach))
      if (distance(grid.centre(cell), centre) <= width / 2) yield cell;
  }
}
