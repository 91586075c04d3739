// The geometry of hexagonal cells, with the same methods as squares.js.
//
// Hexagons lie in lines, which are rows or columns. See model/grid/moves.py for `axis` and `shift`.

import { between, cellsIn, distance, nearest } from "./cells.js";

const RADIUS = 1 / Math.sqrt(3);
const PITCH = 1.5 * RADIUS;
const CORNERS = [0, 1, 2, 3, 4, 5].map((sixth) =>
  [Math.cos, Math.sin].map((part) => RADIUS * part((sixth * Math.PI) / 3)),
);

export class Hexagons {
  matchesPixels = false;
  #shift;
  #corners;
  /** Converts [row, col] to [line, position in the line], and back. Also works for points. */
  #orient;

  constructor(shape, [axis, shift]) {
    this.#orient = axis === -2 ? (pair) => pair : ([one, other]) => [other, one];
    [this.#shift, this.#corners] = [shift, CORNERS.map(this.#orient)];
    const [lines, places] = this.#orient(shape);
    const indent = shift ? 0.5 : this.#indent(lines - 1);
    this.extent = this.#orient([(lines - 1) * PITCH + 2 * RADIUS, places + indent]);
  }

  centre(cell) {
    const [line, place] = this.#orient(cell);
    return this.#orient([RADIUS + line * PITCH, place + 0.5 + this.#indent(line)]);
  }

  cellAt(point) {
    const [across, along] = this.#orient(point);
    const before = Math.floor((across - RADIUS) / PITCH);
    const cells = [before, before + 1].map((line) =>
      this.#orient([line, Math.floor(along - this.#indent(line))]),
    );
    return nearest(this, cells, point);
  }

  *line(first, last) {
    const [from, to] = [this.centre(first), this.centre(last)];
    // Sample at most half a cell apart, so no cell is skipped. The 1e-6 avoids exact edges.
    const count = 2 * Math.ceil(distance(from, to)) + 1;
    for (let i = 0; i <= count; i++)
      yield this.cellAt(between(from, to, i / count).map((at) => at + 1e-6));
  }

  /** Draw each line as a rectangle on whole pixels. When zoomed out, several lines share one. */
  *strips({ top, left, bottom, right }, pixels) {
    const [[first, from], [last, to]] = [this.#orient([top, left]), this.#orient([bottom, right])];
    const edge = (line) => Math.round((RADIUS + (line - 0.5) * PITCH) * pixels) / pixels;
    const count = Math.ceil(2 / pixels);
    for (let line = first; line < last; line += count) {
      const next = Math.min(last, line + count);
      const [[top, left], [bottom, right]] = [this.#orient([line, from]), this.#orient([next, to])];
      const [y, x] = this.#orient([edge(line), from + this.#indent(line)]);
      const [height, width] = this.#orient([edge(next) - edge(line), to - from]);
      yield [{ top, left, bottom, right }, [x, y, width, height]];
    }
  }

  trace(path, cell) {
    const [y, x] = this.centre(cell);
    const [down, across] = this.#corners.at(-1);
    path.moveTo(x + across, y + down);
    for (const [down, across] of this.#corners) path.lineTo(x + across, y + down);
  }

  gridLines(box) {
    return this.#path(box, () => true);
  }

  walls(maze, box) {
    return this.#path(box, (cell) => maze.isWall(cell));
  }

  #path(box, test) {
    const path = new Path2D();
    for (const cell of cellsIn(box)) if (test(cell)) this.trace(path, cell);
    return path;
  }

  /** The offset of a line's first cell from the edge. */
  #indent(line) {
    return (this.#shift ? (line & 1) ^ (this.#shift < 0) : line) / 2;
  }
}
