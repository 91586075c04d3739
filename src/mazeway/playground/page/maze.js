// The maze that is being edited. A cell is [row, col]; walls and costs are flat, row after row.
//
// It is plain data, so that IndexedDB can store it. All copies share one `source`, which edits
// never change: the `file` that the maze was read from, and the pixels of its `picture`, if any.

import { setup } from "./api.js";
import { around, isSame, nearest } from "./cells.js";
import { Hexagons } from "./hexagons.js";
import { Squares } from "./squares.js";

export const ENDS = ["start", "goal"];

export class Maze {
  name = "drawing";
  costs = null;
  /** The range of the costs, as they were loaded. */
  least = 1;
  greatest = 1;
  links = [];
  marks = {};
  corridor = 1;
  /** The steps that the file forbids: a bit mask of moves per cell, and the strokes to draw. */
  forbidden = null;
  barriers = null;
  origin = null;
  source = null;
  /** Whether an end has moved on a picture, so that the picture must be read again. */
  unsettled = false;
  /** The settings that it was generated with, if it was. */
  recipe = null;
  isEdited = false;

  constructor(fields) {
    Object.assign(this, fields);
  }

  /** Build a maze from the server's reply. `sent` is the file that was uploaded, if any. */
  static from({ walls, costs, forbidden, barriers, picture, file, ...facts }, sent) {
    // Copy the arrays: they share one buffer, and each would keep all of it in memory.
    const source = facts.origin && {
      id: crypto.randomUUID(),
      file: file?.slice() ?? sent,
      picture: picture?.slice(),
    };
    for (const [name, array] of Object.entries({ walls, costs, forbidden, barriers }))
      if (array) facts[name] = array.slice();
    return new Maze({ ...facts, source, wallsAsRead: picture && walls.slice() });
  }

  copy() {
    const { walls, costs, ends, rules, links } = this;
    return new Maze({ ...this, ...structuredClone({ walls, costs, ends, rules, links }) });
  }

  get picture() {
    return this.source?.picture;
  }

  /** The geometry of its cells. */
  get grid() {
    const [shape, hexagons] = [[this.rows, this.cols], setup.hexagons[this.rules.moves]];
    return hexagons ? new Hexagons(shape, hexagons) : new Squares(shape);
  }

  /** The approximate memory that it takes in the undo history. */
  get bytes() {
    return this.walls.length * (this.picture ? 4 : 1) + (this.costs?.byteLength ?? 0);
  }

  /** "start" or "goal", if one has yet to be placed. */
  get missingEnd() {
    return ENDS.find((end) => !this.ends[end].length);
  }

  /** An end on a picture's wall waits for the next reading: the wall may be a printed letter. */
  get canBeSearched() {
    const { start, goal } = this.ends;
    const isWaiting = this.unsettled && [...start, ...goal].some((cell) => this.isWall(cell));
    return !this.missingEnd && !isWaiting;
  }

  /** While an end is missing, the cells that the file's reader suggests for it. */
  get candidates() {
    const choices = (this.missingEnd && this.question?.choices) || [];
    const cells = choices.flatMap(({ start, goal }) => [start, goal]).filter(Array.isArray);
    return cells.filter((cell, i) => cells.findIndex((other) => isSame(cell, other)) === i);
  }

  /** The facts and the arrays that the server needs to build it. */
  get request() {
    const { rows, cols, rules, links, ends, corridor, walls, costs, forbidden } = this;
    return [
      { rows, cols, rules, links, ends, corridor },
      { walls, costs, forbidden },
    ];
  }

  get portalCells() {
    return this.links.flatMap(({ a, b }) => [a, b]);
  }

  /** The cells that have an end or a portal. */
  get markedCells() {
    return [...this.ends.start, ...this.ends.goal, ...this.portalCells];
  }

  /** Only an even number of staggered lines can meet at a seam, so this may repeat the last. */
  setRules(rules) {
    const { moves, wrap } = Object.assign(this.rules, rules);
    const [axis, shift] = setup.hexagons[moves] ?? [];
    const [rows, cols] = [this.rows, this.cols];
    if (!shift || !wrap.at(axis) || [rows, cols].at(axis) % 2 === 0) return;
    this[axis === -2 ? "rows" : "cols"]++;
    const before = (i) =>
      Math.min(Math.floor(i / this.cols), rows - 1) * cols + Math.min(i % this.cols, cols - 1);
    const grown = (cells) =>
      cells && new cells.constructor(this.rows * this.cols).map((_, i) => cells[before(i)]);
    [this.walls, this.costs] = [grown(this.walls), grown(this.costs)];
    this.origin = this.source = null; // it no longer has the shape of its file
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

  isOpen(cell) {
    return this.contains(cell) && !this.isWall(cell);
  }

  linksAt(cell) {
    return this.links.filter(({ a, b }) => isSame(a, cell) || isSame(b, cell));
  }

  /** A wall has a cost too, which applies once the wall is erased. */
  costAt(index) {
    return this.costs ? this.costs[index] : this.least;
  }

  /** Set one cell. Returns true if that changed it. */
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
  nearestOpen(point, reach) {
    const { grid } = this;
    const under = grid.cellAt(point);
    if (this.isOpen(under)) return under;
    const open = [...around(under, reach)].filter((cell) => this.isOpen(cell));
    return nearest(grid, open, point);
  }
}
