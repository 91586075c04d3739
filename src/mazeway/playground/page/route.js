// A route as a line. Through a portal it leaps, and at a seam it leaves and comes in again.

import { camera } from "./camera.js";
import { isSame, midpoint } from "./cells.js";
import { colours, css } from "./colours.js";
import { bow, dashes, outline } from "./pen.js";

/** Past this many corners, a route that is seen from afar is drawn thin. */
const CROWDED = 5000;

export class Route {
  /** Where the line bends: at which `step`, and whether it `leaps` or is only `lifted` to there. */
  #corners = [];

  /** `cells` are flat pairs, and `jumps` flags each step that does not pass over the ground. */
  constructor(maze, cells, jumps) {
    const { grid } = maze;
    const cellAt = (step) => [cells[2 * step], cells[2 * step + 1]];
    for (let step = 0; step < cells.length / 2; step++) {
      const point = grid.centre(cellAt(step));
      if (!jumps[step - 1]) this.#extend(step, point);
      else if (!crossesSeam(maze, cellAt(step - 1), cellAt(step)))
        this.#corners.push({ step, point, lifted: true, leaps: true });
      else {
        const [leaving, entering] = seamPoints(maze, cellAt(step - 1), cellAt(step));
        this.#extend(step - 0.5, leaving);
        this.#corners.push({ step: step - 0.5, point: entering, lifted: true });
        this.#extend(step, point);
      }
    }
  }

  /** Draw a share of it, from its start. */
  draw(pen, share) {
    const corners = this.#corners;
    if (corners.length < 2) return;
    const last = share * corners.at(-1).step;
    const crowded = corners.length > CROWDED && camera.scale < 2;
    const width = Math.max(0.32, (crowded ? 1.5 : 3) / camera.scale);
    const [[top, left], [bottom, right]] = camera.view(2 * width);
    const [line, near] = [new Path2D(), 0.75 / camera.scale];
    let [[y, x], joined] = [corners[0].point, false];
    pen.beginPath();
    // What is out of view, or finer than a pixel, is left out: a route may turn 100,000 times.
    for (let i = 1; i < corners.length && corners[i - 1].step < last; i++) {
      const { step, point, lifted, leaps } = corners[i];
      const [row, col] = step > last && !lifted ? between(corners[i - 1], corners[i], last) : point;
      if (leaps) bow(pen, corners[i - 1].point, point);
      if (!lifted && step < last && Math.abs(row - y) + Math.abs(col - x) < near) continue;
      const seen =
        !lifted &&
        Math.max(y, row) >= top &&
        Math.min(y, row) <= bottom &&
        Math.max(x, col) >= left &&
        Math.min(x, col) <= right;
      if (seen && !joined) line.moveTo(x, y);
      if (seen) line.lineTo(col, row);
      [y, x, joined] = [row, col, seen];
    }
    dashes(pen, css(colours.route), Math.max(width / 4, 2 / camera.scale));
    if (!crowded) outline(pen, css(colours.floor, 0.9), width * 1.55, line);
    outline(pen, css(colours.route), width, line);
  }

  /** Go on to a point. A corner that the line runs straight through is dropped. */
  #extend(step, point) {
    const [before, last] = [this.#corners.at(-2), this.#corners.at(-1)];
    const corner = { step, point };
    const isOnTheWay = (at, i) => Math.abs(at - last.point[i]) < 1e-6;
    if (before && !last.lifted && between(before, corner, last.step).every(isOnTheWay))
      this.#corners.pop();
    this.#corners.push(corner);
  }
}

function between(from, to, step) {
  const share = (step - from.step) / (to.step - from.step);
  return from.point.map((at, i) => at + (to.point[i] - at) * share);
}

/** A cell, or its copy beyond a seam if that is closer to the cell `near`. */
const beyond = ({ rows, cols, rules }, cell, near) =>
  [rows, cols].map((side, i) =>
    rules.wrap[i] ? cell[i] - side * Math.round((cell[i] - near[i]) / side) : cell[i],
  );

const crossesSeam = (maze, from, to) =>
  !isSame(beyond(maze, to, from), to) &&
  !maze.linksAt(from).some(({ a, b }) => isSame(a, to) || isSame(b, to));

/** Where a step across a seam leaves the maze, and where it comes in again. */
function seamPoints(maze, from, to) {
  const { grid } = maze;
  const halfway = (one, other) => midpoint(grid.centre(one), grid.centre(other));
  return [halfway(from, beyond(maze, to, from)), halfway(to, beyond(maze, from, to))];
}
