// The geometry of square cells. hexagons.js has the same methods for hexagons.
//
// Lengths are in units of the distance between two neighbours' centres.

export class Squares {
  /** Whether an enlarged image with one pixel per cell shows each cell in its true shape. */
  matchesPixels = true;

  constructor(shape) {
    this.extent = shape;
  }

  centre([row, col]) {
    return [row + 0.5, col + 0.5];
  }

  cellAt(point) {
    return point.map(Math.floor);
  }

  /** The cells of a line, with no diagonal steps, so that a route cannot slip through it. */
  *line([row, col], [lastRow, lastCol]) {
    const [rise, run] = [Math.abs(lastRow - row), Math.abs(lastCol - col)];
    for (let [downs, acrosses] = [0, 0]; ;) {
      yield [row, col];
      if (downs === rise && acrosses === run) return;
      if ((downs + 0.5) * run < (acrosses + 0.5) * rise)
        [row, downs] = [row + Math.sign(lastRow - row), downs + 1];
      else [col, acrosses] = [col + Math.sign(lastCol - col), acrosses + 1];
    }
  }

  /** Split a box into boxes that are each drawn as one rectangle, `[x, y, width, height]`. */
  *strips(box) {
    yield [box, [box.left, box.top, box.right - box.left, box.bottom - box.top]];
  }

  /** Add one cell's outline to a path. */
  trace(path, [row, col]) {
    path.roundRect(col, row, 1, 1, 0.18);
  }

  /** The lines between the cells of a box, as a path to stroke. */
  gridLines({ top, left, bottom, right }) {
    const path = new Path2D();
    for (let row = top; row <= bottom; row++) path.rect(left, row, right - left, 0);
    for (let col = left; col <= right; col++) path.rect(col, top, 0, bottom - top);
    return path;
  }

  /** The walls within a box as one path, with their outer corners rounded. */
  walls(maze, { top, left, bottom, right }) {
    const path = new Path2D();
    const isWall = (row, col) => !maze.contains([row, col]) || maze.isWall([row, col]);
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right; col++) {
        if (!isWall(row, col)) continue;
        const first = col;
        while (col + 1 < right && isWall(row, col + 1)) col++;
        // A corner that touches another wall stays square, so that it does not look like a gap.
        const radius = (down, at, across) =>
          isWall(row + down, at) || isWall(row, at + across) || isWall(row + down, at + across)
            ? 0
            : 0.24;
        const upper = [radius(-1, first, -1), radius(-1, col, 1)];
        const lower = [radius(1, col, 1), radius(1, first, -1)];
        path.roundRect(first, row, col + 1 - first, 1, [...upper, ...lower]);
      }
    }
    return path;
  }
}
