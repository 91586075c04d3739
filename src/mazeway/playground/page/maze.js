// The maze that is being edited. A cell is [row, col]; walls and costs are flat, row after row.

import { Layer } from "./layer.js";

export class Maze {
  /** Take a maze as the server describes it, with the `origin` and the `file` that it came from. */
  constructor(described) {
    Object.assign(this, { costs: null }, described);
    this.walls = described.walls.slice();
    this.costs &&= described.costs.slice();
    if (described.picture) {
      this.wallsAsRead = described.walls.slice();
      this.picture = new Layer(this.rows, this.cols);
      new Uint8Array(this.picture.pixels.buffer).set(described.picture);
      this.picture.touch();
    }
  }

  copy() {
    const { walls, costs, ends, rules } = this;
    return Object.assign(
      Object.create(Maze.prototype),
      this,
      structuredClone({ walls, costs, ends, rules }),
    );
  }

  /** About what keeping it for undo takes. */
  get bytes() {
    return this.walls.length * (this.picture ? 4 : 1) + (this.costs?.byteLength ?? 0);
  }

  /** "start" or "goal", if one has yet to be placed. */
  get missingEnd() {
    return ["start", "goal"].find((end) => !this.ends[end].length);
  }

  /** The facts and the arrays that the server needs to build it. */
  get request() {
    const { rows, cols, rules, ends, walls, costs } = this;
    return [
      { rows, cols, rules, ends },
      { walls, costs },
    ];
  }

  index([row, col]) {
    return row * this.cols + col;
  }

  contains([row, col]) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  isWall(cell) {
    return this.contains(cell) && this.walls[this.index(cell)] === 1;
  }

  costAt(index) {
    return this.costs ? this.costs[index] : this.least;
  }

  /** Set one cell, and say whether that changed it. */
  set(index, wall, cost) {
    if (this.walls[index] === wall && this.costAt(index) === cost) return false;
    this.walls[index] = wall;
    if (cost !== this.costAt(index)) {
      this.costs ??= new Uint8Array(this.walls.length).fill(this.least);
      this.costs[index] = cost;
      if (this.costs[index] !== cost) (this.costs = Float64Array.from(this.costs))[index] = cost;
    }
    return true;
  }

  /** The open cell whose centre is nearest a point, within `reach` cells; or undefined. */
  nearestOpen([y, x], reach) {
    const under = [Math.floor(y), Math.floor(x)];
    if (this.contains(under) && !this.isWall(under)) return under;
    let [nearest, least] = [undefined, Infinity];
    for (let row = Math.floor(y) - reach; row <= y + reach; row++) {
      for (let col = Math.floor(x) - reach; col <= x + reach; col++) {
        const distance = Math.hypot(row + 0.5 - y, col + 0.5 - x);
        if (distance < least && this.contains([row, col]) && !this.isWall([row, col])) {
          [nearest, least] = [[row, col], distance];
        }
      }
    }
    return nearest;
  }
}
