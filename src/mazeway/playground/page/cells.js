// Cells, which are [row, col], and points, which are [y, x].

export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

export const midpoint = (one, other) => one.map((at, i) => (at + other[i]) / 2);

/** The cells that lie at most `reach` rows and columns from a cell. */
export function* around([row, col], reach) {
  for (let down = -reach; down <= reach; down++)
    for (let across = -reach; across <= reach; across++) yield [row + down, col + across];
}

/** The cell whose centre is nearest to a point, if it is `within` that distance; or undefined. */
export function nearest(grid, cells, point, within = Infinity) {
  let best;
  for (const cell of cells) {
    const gap = distance(grid.centre(cell), point);
    if (best ? gap < within : gap <= within) [best, within] = [cell, gap];
  }
  return best;
}
