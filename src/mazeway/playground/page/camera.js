// Which part of the maze is in view. All panes have the same size, and share one camera.
//
// A point is [y, x]: in cells within the maze, or in CSS pixels within a pane.

import { clamp, reducedMotion } from "./dom.js";

const MAX_CELL_PIXELS = 96;
const GLIDE_MS = 160;

class Camera {
  size = [1, 1];
  shape = [1, 1];
  centre = [0, 0];
  scale = 1;
  fitted = true;
  onchange = () => {};
  #glide = 0;

  get margin() {
    return this.size[1] < 500 ? 6 : 14;
  }

  /** The scale that shows the whole maze, rounded to whole pixels per cell if that loses little. */
  get fitScale() {
    const scales = this.size.map((side, i) => (side - 2 * this.margin) / this.shape[i]);
    const scale = Math.min(MAX_CELL_PIXELS, ...scales);
    const pixels = scale * devicePixelRatio;
    return Math.max(1e-3, pixels % 1 < pixels / 25 ? Math.floor(pixels) / devicePixelRatio : scale);
  }

  toMaze(point) {
    return point.map((at, i) => this.centre[i] + (at - this.size[i] / 2) / this.scale);
  }

  toPane(point) {
    return point.map((at, i) => this.size[i] / 2 + (at - this.centre[i]) * this.scale);
  }

  /** The top left and bottom right points in view, extended by `extra` cells. */
  view(extra) {
    const [first, last] = [this.toMaze([0, 0]), this.toMaze(this.size)];
    return [first.map((at) => at - extra), last.map((at) => at + extra)];
  }

  resize(size) {
    this.size = size;
    if (this.fitted) this.fit();
    else this.onchange();
  }

  fit(shape = this.shape) {
    this.shape = shape;
    const middle = shape.map((side) => side / 2);
    this.#move(middle, this.fitScale);
    this.fitted = true;
  }

  pan(pixels) {
    this.#move(this.centre.map((at, i) => at - pixels[i] / this.scale));
  }

  /** Zoom around a fixed point of the pane. */
  zoom(factor, point = this.size.map((side) => side / 2)) {
    const anchor = this.toMaze(point);
    const scale = clamp(this.scale * factor, this.fitScale / 2, MAX_CELL_PIXELS);
    const centre = anchor.map((at, i) => at - (point[i] - this.size[i] / 2) / scale);
    this.#move(centre, scale);
  }

  /** Zoom with a short animation. */
  glide(factor, point) {
    if (reducedMotion) return this.zoom(factor, point);
    const [began, from] = [performance.now(), this.scale];
    const frame = () => {
      const progress = Math.min(1, (performance.now() - began) / GLIDE_MS);
      this.zoom((from * factor ** (1 - (1 - progress) ** 2)) / this.scale, point);
      if (progress < 1) this.#glide = requestAnimationFrame(frame);
    };
    frame();
  }

  /** Pan just enough to show the cell at a point. */
  reveal(point) {
    const centre = this.toPane(point);
    const room = this.scale / 2;
    const shift = centre.map((at, i) => clamp(at, room, this.size[i] - room) - at);
    if (shift.some(Boolean)) this.pan(shift);
  }

  #move(centre, scale = this.scale) {
    cancelAnimationFrame(this.#glide);
    this.centre = centre.map((at, i) => clamp(at, 0, this.shape[i]));
    [this.scale, this.fitted] = [scale, false];
    this.onchange();
  }
}

export const camera = new Camera();
