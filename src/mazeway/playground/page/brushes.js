// What each brush makes of a cell, and which cells a stroke covers.

import { around, distance } from "./cells.js";

/**
 * From a cell as it was before the stroke, to whether it is a wall now and what it costs.
 * A wall stands on its ground, which is as it was once the wall is gone.
 */
export const BRUSHES = {
  wall: ({ cost }) => [1, cost],
  unwall: ({ cost }) => [0, cost],
  costly: ({ wall, cost }, { painted }) => [wall, wall ? cost : Math.max(cost, painted)],
  erase: ({ wall, cost }, { least }) => [0, wall ? cost : least],
};

/** The cells under a round brush, `width` cells across, on its way between two cells. */
export function* swept(grid, from, to, width) {
  const reach = Math.ceil(width * 0.6); // lines of hexagons lie closer than a step
  for (const middle of grid.line(from, to)) {
    const centre = grid.centre(middle);
    for (const cell of around(middle, reach))
      if (distance(grid.centre(cell), centre) <= width / 2) yield cell;
  }
}
