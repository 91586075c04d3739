// Draws a route as a line, with an arc for each portal and a break at each wrapped edge.

import { camera } from "./camera.js";
import { between, isSame } from "./cells.js";
import { colours, css } from "./colours.js";
import { addArc, dashes, outline } from "./pen.js";

/** With more corners, the line is drawn thinner when zoomed out. */
const MANY_CORNERS = 5000;

export class Route {
  /** Each has a `step` and a `point`. No line leads to an `isBreak`; an arc leads to an `isArc`. */
  #corners = [];

  /** `cells` is a flat array of rows and columns. `jumps` is 1 for each step that is a jump. */
  constructor(maze, cells, jumps) {
    const { grid } = maze;
    const cellAt = (step) => [cells[2 * step], cells[2 * step + 1]];
    for (let step = 0; step < cells.length / 2; step++) {
      const point = grid.centre(cellAt(step));
      if (!jumps[step - 1]) this.#extend(step, point);
      else if (!crossesSeam(maze, cellAt(step - 1), cellAt(step)))
        this.#corners.push({ step, point, isBreak: true, isArc: true });
      else {
        const [leaving, entering] = seamPoints(maze, cellAt(step - 1), cellAt(step));
        this.#extend(step - 0.5, leaving);
        this.#corners.push({ step: step - 0.5, point: entering, isBreak: true });
        this.#extend(step, point);
      }
    }
  }

  /** Draw a fraction of the route, from its start. */
  draw(pen, fraction) {
    const corners = this.#corners;
    if (corners.length < 2) return;
    const last = fraction * corners.at(-1).step;
    const crowded = corners.length > MANY_CORNERS && camera.scale < 2;
    const width = Math.max(0.32, (crowded ? 1.5 : 3) / camera.scale);
    const [[top, left], [bottom, right]] = camera.view(2 * width);
    const [line, near] = [new Path2D(), 0.75 / camera.scale];
    let [[y, x], joined] = [corners[0].point, false];
    pen.beginPath();
    // Skip segments that are out of view or shorter than a pixel: there may be 100,000.
    for (let i = 1; i < corners.length && corners[i - 1].step < last; i++) {
      const { step, point, isBreak, isArc } = corners[i];
      const [row, col] =
        step > last && !isBreak ? pointAt(corners[i - 1], corners[i], last) : point;
      if (isArc) addArc(pen, corners[i - 1].point, point);
      if (!isBreak && step < last && Math.abs(row - y) + Math.abs(col - x) < near) continue;
      const seen =
        !isBreak &&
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

  /** Extend the line to a point. The previous corner is dropped if the line is straight there. */
  #extend(step, point) {
    const [before, last] = [this.#corners.at(-2), this.#corners.at(-1)];
    const corner = { step, point };
    const isOnTheWay = (at, i) => Math.abs(at - last.point[i]) < 1e-6;
    if (before && !last.isBreak && pointAt(before, corner, last.step).every(isOnTheWay))
      this.#corners.pop();
    this.#corners.push(corner);
  }
}

/** The point that the line between two corners has reached at a step. */
const pointAt = (from, to, step) =>
  between(from.point, to.point, (step - from.step) / (to.step - from.step));

/** A cell, or its copy across a wrapped edge if that is closer to the cell `near`. */
const nearestCopy = ({ rows, cols, rules }, cell, near) =>
  [rows, cols].map((side, i) =>
    rules.wrap[i] ? cell[i] - side * Math.round((cell[i] - near[i]) / side) : cell[i],
  );

const crossesSeam = (maze, from, to) =>
  !isSame(nearestCopy(maze, to, from), to) &&
  !maze.linksAt(from).some(({ a, b }) => isSame(a, to) || isSame(b, to));

/** The points where a step across a wrapped edge leaves the maze and enters it again. */
function seamPoints(maze, from, to) {
  const { grid } = maze;
  const halfway = (one, other) => between(grid.centre(one), grid.centre(other), 0.5);
  return [halfway(from, nearestCopy(maze, to, from)), halfway(to, nearestCopy(maze, from, to))];
}
