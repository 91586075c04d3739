// Cells, which are [row, col], and points, which are [y, x].
//
// A box is the cells from `top` and `left` (inclusive) to `bottom` and `right` (exclusive).

export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** The point at a fraction of the way from one point to another. It also mixes colours. */
export const between = (from, to, fraction) => from.map((at, i) => at + (to[i] - at) * fraction);

export function* cellsIn({ top, left, bottom, right }) {
  for (let row = top; row < bottom; row++)
    for (let col = left; col < right; col++) yield [row, col];
}

/** The cells that lie at most `reach` rows and columns from a cell. */
export const around = ([row, col], reach) =>
  cellsIn({ top: row - reach, left: col - reach, bottom: row + reach + 1, right: col + reach + 1 });

/** The cell whose centre is nearest to a point, if it is `within` that distance; or undefined. */
export function nearest(grid, cells, point, within = Infinity) {
  let best;
  for (const cell of cells) {
    const gap = distance(grid.centre(cell), point);
    if (best ? gap < within : gap <= within) [best, within] = [cell, gap];
  }
  return best;
}
