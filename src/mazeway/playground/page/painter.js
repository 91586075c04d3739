// Draws one frame of a pane. Once the transform is set, one unit is one cell.

import { camera } from "./camera.js";
import { colours, css } from "./colours.js";
import { clamp } from "./dom.js";

/** From this many pixels a cell, there is a grid and the walls are drawn as shapes. */
const DETAILED = 9;
/** From this many, a cell's cost is written in it. */
const LETTERED = 20;
const TRAIL = 8;

export const endRadius = () => Math.max(0.44, 7 / camera.scale);

/** `reveal` is the share of the route to draw, and `cursor` is `{cell, width}` or null. */
export function paint(pen, { ground, replay, reveal, cursor }) {
  const { maze } = ground;
  const ratio = devicePixelRatio;
  const [y, x] = camera.toPane([0, 0]).map((at) => Math.round(at * ratio));
  pen.reset();
  pen.setTransform(camera.scale * ratio, 0, 0, camera.scale * ratio, x, y);
  Object.assign(pen, {
    lineCap: "round",
    lineJoin: "round",
    font: "600 20px system-ui, sans-serif",
    textAlign: "center",
  });

  const box = visible(maze);
  const detailed = camera.scale >= DETAILED && !ground.picture;
  pen.fillStyle = css(colours.floor);
  pen.fillRect(box.left, box.top, box.right - box.left, box.bottom - box.top);
  if (ground.picture) drawLayer(pen, ground.picture, maze, box);
  if (ground.costs) drawLayer(pen, ground.costs, maze, box);
  if (ground.picture) drawLayer(pen, ground.walls, maze, box);
  if (replay) {
    // The ground shows through where it has something to show.
    pen.globalAlpha = ground.picture ? 0.58 : ground.costs ? 0.66 : 1;
    drawLayer(pen, replay.layer, maze, box);
    pen.globalAlpha = 1;
  }
  if (detailed) drawGrid(pen, box);
  if (detailed && maze.costs && camera.scale >= LETTERED) drawCosts(pen, maze, box);
  pen.fillStyle = css(colours.wall);
  if (detailed) pen.fill(ground.outline(box));
  else if (!ground.picture) {
    // From afar, walls in full black would grey everything between them.
    pen.globalAlpha = clamp(0.35 + camera.scale / 11, 0, 1);
    drawLayer(pen, ground.walls, maze, box);
    pen.globalAlpha = 1;
  }
  if (maze.missingEnd) drawMarks(pen, maze.marks);

  if (replay?.finished) drawRoute(pen, replay, reveal, box);
  drawEnds(pen, maze.ends);
  if (replay && !replay.finished) drawHead(pen, replay);
  if (cursor) drawCursor(pen, cursor);
}

function visible({ rows, cols }) {
  const [[top, left], [bottom, right]] = [
    camera.toMaze([-1, -1]),
    camera.toMaze(camera.size.map((side) => side + 1)),
  ];
  return {
    top: clamp(Math.floor(top), 0, rows),
    left: clamp(Math.floor(left), 0, cols),
    bottom: clamp(Math.ceil(bottom), 0, rows),
    right: clamp(Math.ceil(right), 0, cols),
  };
}

function drawLayer(pen, { canvas }, maze, { top, left, bottom, right }) {
  const [down, across] = [canvas.height / maze.rows, canvas.width / maze.cols];
  const [height, width] = [bottom - top, right - left];
  const pixels = (camera.scale * devicePixelRatio) / across;
  pen.imageSmoothingEnabled = pixels < 2.5;
  pen.imageSmoothingQuality = pixels < 1 ? "medium" : "low";
  pen.drawImage(
    canvas,
    left * across,
    top * down,
    width * across,
    height * down,
    left,
    top,
    width,
    height,
  );
}

function drawGrid(pen, { top, left, bottom, right }) {
  const hair = 1 / camera.scale;
  pen.fillStyle = "rgb(20 45 90 / 0.075)";
  for (let row = top; row <= bottom; row++) pen.fillRect(left, row, right - left, hair);
  for (let col = left; col <= right; col++) pen.fillRect(col, top, hair, bottom - top);
}

function drawCosts(pen, maze, { top, left, bottom, right }) {
  pen.fillStyle = css(colours.wall, 0.55);
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) {
      const cost = maze.costAt(maze.index([row, col]));
      if (cost === maze.least) continue;
      const text = String(
        cost < 10 && camera.scale > 2 * LETTERED ? Number(cost.toFixed(1)) : Math.round(cost),
      );
      letter(pen, text, [row, col], Math.min(0.42, 1.3 / text.length));
    }
  }
}

function drawMarks(pen, marks) {
  pen.fillStyle = css(colours.route);
  for (const [mark, cells] of Object.entries(marks))
    for (const cell of cells) letter(pen, mark, cell, 0.75);
}

/** Browsers will not set a font of less than a pixel, so a larger one is scaled down. */
function letter(pen, text, [row, col], size) {
  pen.save();
  pen.transform(size / 20, 0, 0, size / 20, col + 0.5, row + 0.5);
  pen.fillText(text, 0, 7.2);
  pen.restore();
}

function drawRoute(pen, { search: { route }, turns }, reveal, box) {
  if (route.length < 4) return;
  const last = reveal * (route.length / 2 - 1);
  const crowded = turns.length > 5000 && camera.scale < 2;
  const width = Math.max(0.32, (crowded ? 1.5 : 3) / camera.scale);
  const [near, reach] = [0.75 / camera.scale, 2 * width];
  let [y, x, joined] = [route[0], route[1], false];
  pen.beginPath();
  // What is out of view, or finer than a pixel, is left out: a route may turn 100,000 times.
  for (const turn of turns) {
    const at = Math.min(turn, last);
    const [from, to] = [2 * Math.floor(at), 2 * Math.ceil(at)];
    const row = route[from] + (route[to] - route[from]) * (at % 1);
    const col = route[from + 1] + (route[to + 1] - route[from + 1]) * (at % 1);
    if (turn < last && Math.abs(row - y) + Math.abs(col - x) < near) continue;
    const seen =
      Math.max(y, row) + reach >= box.top &&
      Math.min(y, row) - reach <= box.bottom &&
      Math.max(x, col) + reach >= box.left &&
      Math.min(x, col) - reach <= box.right;
    if (seen && !joined) pen.moveTo(x + 0.5, y + 0.5);
    if (seen) pen.lineTo(col + 0.5, row + 0.5);
    [y, x, joined] = [row, col, seen];
    if (turn >= last) break;
  }
  if (!crowded) outline(pen, css(colours.floor, 0.9), width * 1.55);
  outline(pen, css(colours.route), width);
}

function drawEnds(pen, { start, goal }) {
  const radius = endRadius();
  for (const [cells, colour, corner] of [
    [goal, colours.goal, 0.3],
    [start, colours.start, 1],
  ]) {
    pen.beginPath();
    for (const [row, col] of cells) {
      pen.roundRect(
        col + 0.5 - radius,
        row + 0.5 - radius,
        2 * radius,
        2 * radius,
        corner * radius,
      );
    }
    outline(pen, css(colours.floor), radius * 0.4);
    pen.fillStyle = css(colour);
    pen.fill();
    if (radius * camera.scale < 7 || cells.length > 100) continue;
    pen.fillStyle = css(cells === start ? colours.floor : colours.wall);
    for (const cell of cells) letter(pen, cells === start ? "S" : "G", cell, 1.3 * radius);
  }
}

/** A ring where the search stands, and fading dots where it has just been. */
function drawHead(pen, replay) {
  const radius = Math.max(0.3, 3.5 / camera.scale);
  for (let ago = camera.scale >= DETAILED ? TRAIL : 0; ago >= 0; ago--) {
    const cell = replay.head(ago);
    if (!cell) continue;
    const fresh = 1 - ago / (TRAIL + 1);
    pen.beginPath();
    pen.arc(cell[1] + 0.5, cell[0] + 0.5, ago ? 0.6 * radius * fresh : radius, 0, 2 * Math.PI);
    pen.fillStyle = ago ? css(colours.route, 0.5 * fresh) : css(colours.floor);
    pen.fill();
    if (!ago) outline(pen, css(colours.route), radius / 2);
  }
}

function drawCursor(pen, { cell: [row, col], width }) {
  pen.beginPath();
  pen.roundRect(
    col + 0.5 - width / 2,
    row + 0.5 - width / 2,
    width,
    width,
    width > 3 ? width / 2 : 0.18,
  );
  outline(pen, css(colours.floor), 3.5 / camera.scale);
  outline(pen, css(colours.start), 1.75 / camera.scale);
}

function outline(pen, colour, width) {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.stroke();
}
