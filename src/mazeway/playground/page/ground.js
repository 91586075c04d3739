// The maze as layers: its walls, its costs, and the picture that it was read from.

import { colours, mix, pixel, ramp } from "./colours.js";
import { Layer } from "./layer.js";

const SHADES = ramp(colours.floor, mix(colours.floor, colours.costly, 0.9), 256);
const [WALL, FLOOR] = [colours.wall, colours.floor].map(pixel);
const MAX_BRUSH_COST = 20;

export class Ground {
  #paths = {};

  /** Over a picture, only the edits are drawn, unless `asRead` asks for all the walls. */
  constructor(maze, asRead) {
    this.maze = maze;
    this.grid = maze.grid;
    this.picture = maze.picture && !asRead ? new Layer(maze.rows, maze.cols, maze.picture) : null;
    this.walls = new Layer(maze.rows, maze.cols);
    this.costs = null;
    this.barriers = pathOf(maze.barriers ?? []);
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
    this.#paths = {};
    if (!costs) return;

    // Use a logarithmic scale, so that a few costly cells do not make all the others pale.
    const unit = least || greatest / 10 || 1;
    const range = greatest > least ? greatest - least : (MAX_BRUSH_COST - 1) * unit;
    const logRange = Math.log1p(range / unit);
    const shades = (this.costs ??= new Layer(rows, cols)).pixels;
    for (let i = first; i <= last; i++) {
      const fraction = Math.min(1, Math.log1p((costs[i] - least) / unit) / logRange);
      shades[i] = fraction ? SHADES[Math.round(fraction * 255)] : 0;
    }
    this.costs.touch(first, last);
  }

  /** The paths of the `walls` and the `gridLines` within a box of cells. They are cached. */
  paths(box) {
    const { maze, grid } = this;
    const key = String(Object.values(box));
    if (this.#paths.key !== key)
      this.#paths = { key, walls: grid.walls(maze, box), gridLines: grid.gridLines(box) };
    return this.#paths;
  }
}

/** A path of strokes with three points each, from a flat array of y and x. */
function pathOf(strokes) {
  const path = new Path2D();
  for (let i = 0; i < strokes.length; i += 2)
    path[i % 6 ? "lineTo" : "moveTo"](strokes[i + 1], strokes[i]);
  return path;
}
