// The maze as layers: its walls, its costs, and the picture that it was read from.

import { colours, mix, pixel, ramp } from "./colours.js";
import { Layer } from "./layer.js";

const SHADES = ramp(colours.floor, mix(colours.floor, colours.costly, 0.9), 256);
const [WALL, FLOOR] = [colours.wall, colours.floor].map(pixel);
const DEAREST_BRUSH = 20;

export class Ground {
  #rounded = {};

  /** Over a picture, only the edits are drawn, unless the walls are wanted `asRead`. */
  constructor(maze, asRead) {
    this.maze = maze;
    this.picture = asRead ? null : maze.picture;
    this.walls = new Layer(maze.rows, maze.cols);
    this.costs = null;
    this.repaint(0, maze.walls.length - 1);
  }

  repaint(first, last) {
    const { walls, wallsAsRead, costs, rows, cols, least, greatest } = this.maze;
    const { pixels } = this.walls;
    for (let i = first; i <= last; i++) {
      if (this.picture) pixels[i] = walls[i] === wallsAsRead[i] ? 0 : walls[i] ? WALL : FLOOR;
      else pixels[i] = walls[i] ? WALL : 0;
    }
    this.walls.touch(first, last);
    this.#rounded = {};
    if (!costs) return;

    // By the logarithm, so that a few dear cells do not bleach all the others.
    const unit = least || greatest / 10 || 1;
    const dearest = Math.log1p(
      ((greatest > least ? greatest : least + (DEAREST_BRUSH - 1) * unit) - least) / unit,
    );
    const shades = (this.costs ??= new Layer(rows, cols)).pixels;
    for (let i = first; i <= last; i++) {
      const share = Math.min(1, Math.log1p((costs[i] - least) / unit) / dearest);
      shades[i] = share ? SHADES[Math.round(share * 255)] : 0;
    }
    this.costs.touch(first, last);
  }

  /** The walls within a box of cells as one path, with their outer corners rounded. */
  outline({ top, left, bottom, right }) {
    const key = String([top, left, bottom, right]);
    if (this.#rounded.key === key) return this.#rounded.path;
    const path = new Path2D();
    const isWall = (row, col) => !this.maze.contains([row, col]) || this.maze.isWall([row, col]);
    for (let row = top; row < bottom; row++) {
      for (let col = left; col < right; col++) {
        if (!isWall(row, col)) continue;
        const first = col;
        while (col + 1 < right && isWall(row, col + 1)) col++;
        // A corner that touches another wall stays square, so as not to look like a way through.
        const radius = (down, at, across) =>
          isWall(row + down, at) || isWall(row, at + across) || isWall(row + down, at + across)
            ? 0
            : 0.24;
        const radii = [
          radius(-1, first, -1),
          radius(-1, col, 1),
          radius(1, col, 1),
          radius(1, first, -1),
        ];
        path.roundRect(first, row, col + 1 - first, 1, radii);
      }
    }
    this.#rounded = { key, path };
    return path;
  }
}
