// Draws one frame of a pane. Once the transform is set, one unit is one cell.

import { camera } from "./camera.js";
import { cellsIn } from "./cells.js";
import { colourOf, colours, css } from "./colours.js";
import { clamp } from "./dom.js";
import { drawCandidates, drawCursor, drawEnds, drawPortals, drawSeams } from "./marks.js";
import { circle, fill, letter, outline } from "./pen.js";

/** From this many pixels per cell, grid lines appear and the walls are drawn as shapes. */
const DETAIL_SCALE = 9;
/** From this many pixels per cell, each cell shows its cost. */
const COST_TEXT_SCALE = 20;
const TRAIL_LENGTH = 8;

/** `reveal` is the fraction of the route to draw. */
export function paint(pen, { ground, replay, reveal, cursor }) {
  const { maze, grid } = ground;
  const ratio = devicePixelRatio;
  const [y, x] = camera.toPane([0, 0]).map((at) => Math.round(at * ratio));
  pen.reset();
  pen.setTransform(camera.scale * ratio, 0, 0, camera.scale * ratio, x, y);
  pen.lineCap = pen.lineJoin = "round";
  pen.font = "600 20px system-ui, sans-serif";
  pen.textAlign = "center";

  drawCells(pen, ground, replay, visible(maze, grid));
  outline(pen, css(colours.wall), Math.max(0.08, 1 / camera.scale), ground.barriers);
  drawSeams(pen, grid, maze.rules.wrap);
  if (maze.missingEnd) drawCandidates(pen, grid, maze);
  if (replay?.finished) replay.route.draw(pen, reveal);
  drawPortals(pen, grid, maze.links, cursor.portal);
  drawEnds(pen, grid, maze.ends);
  if (replay && !replay.finished) drawHead(pen, grid, replay);
  if (cursor.cell) drawCursor(pen, grid, cursor);
}

/** The box of cells that is in view. */
function visible({ rows, cols }, grid) {
  const [[top, left], [bottom, right]] = camera.view(1);
  const cells = [top, bottom].flatMap((y) => [left, right].map((x) => grid.cellAt([y, x])));
  const [cellRows, cellCols] = [0, 1].map((axis) => cells.map((cell) => cell[axis]));
  return {
    top: clamp(Math.min(...cellRows), 0, rows),
    left: clamp(Math.min(...cellCols), 0, cols),
    bottom: clamp(Math.max(...cellRows) + 1, 0, rows),
    right: clamp(Math.max(...cellCols) + 1, 0, cols),
  };
}

function drawCells(pen, ground, replay, box) {
  const { maze, grid, picture, costs, walls } = ground;
  const detailed = camera.scale >= DETAIL_SCALE && !picture;
  const byShape = detailed && !grid.matchesPixels;
  const draw = (layer, alpha = 1) => {
    pen.globalAlpha = alpha;
    (byShape ? fillShapes : drawImage)(pen, layer, ground, box);
    pen.globalAlpha = 1;
  };

  pen.fillStyle = css(colours.floor);
  if (byShape) pen.fill(ground.paths(box).gridLines);
  else for (const [, place] of grid.strips(box, pixelsPerCell())) pen.fillRect(...place);
  if (picture) draw(picture);
  if (costs) draw(costs);
  if (picture) draw(walls);
  // The search is translucent over a picture or costs, so that they stay visible.
  if (replay) draw(replay.layer, picture ? 0.58 : costs ? 0.66 : 1);
  if (detailed) {
    outline(pen, "rgb(20 45 90 / 0.085)", 1 / camera.scale, ground.paths(box).gridLines);
    if (maze.costs && camera.scale >= COST_TEXT_SCALE) writeCosts(pen, ground, box);
    fill(pen, css(colours.wall), ground.paths(box).walls);
  } else if (!picture) {
    // When zoomed out, fade the walls: black ones would turn everything between them grey.
    draw(walls, clamp(0.35 + camera.scale / 11, 0, 1));
  }
}

const pixelsPerCell = () => camera.scale * devicePixelRatio;

function drawImage(pen, { canvas }, { maze, grid }, box) {
  const [down, across] = [canvas.height / maze.rows, canvas.width / maze.cols];
  const pixels = pixelsPerCell() / across;
  pen.imageSmoothingEnabled = pixels < 2.5;
  pen.imageSmoothingQuality = pixels < 1 && grid.matchesPixels ? "medium" : "low";
  for (const [{ top, left, bottom, right }, place] of grid.strips(box, pixelsPerCell())) {
    const part = [left * across, top * down, (right - left) * across, (bottom - top) * down];
    pen.drawImage(canvas, ...part, ...place);
  }
}

/** Fill each cell's shape with the colour of its pixel in a layer, one colour at a time. */
function fillShapes(pen, layer, { maze, grid }, box) {
  const paths = new Map();
  for (const cell of cellsIn(box)) {
    const pixel = layer.at((cell[0] + 0.5) / maze.rows, (cell[1] + 0.5) / maze.cols);
    if (!pixel) continue;
    if (!paths.has(pixel)) paths.set(pixel, new Path2D());
    grid.trace(paths.get(pixel), cell);
  }
  for (const [pixel, path] of paths) fill(pen, css(colourOf(pixel)), path);
}

function writeCosts(pen, { maze, grid }, box) {
  pen.fillStyle = css(colours.wall, 0.55);
  for (const cell of cellsIn(box)) {
    const cost = maze.costAt(maze.index(cell));
    if (cost === maze.least || maze.isWall(cell)) continue;
    const hasDecimal = cost < 10 && camera.scale > 2 * COST_TEXT_SCALE;
    const text = String(hasDecimal ? Number(cost.toFixed(1)) : Math.round(cost));
    letter(pen, text, grid.centre(cell), Math.min(0.42, 1.3 / text.length));
  }
}

/** Draw a ring on the current cell, and fading dots on the previous ones. */
function drawHead(pen, grid, replay) {
  const radius = Math.max(0.3, 3.5 / camera.scale);
  for (let ago = camera.scale >= DETAIL_SCALE ? TRAIL_LENGTH : 0; ago >= 0; ago--) {
    const cell = replay.head(ago);
    if (!cell) continue;
    const strength = 1 - ago / (TRAIL_LENGTH + 1);
    circle(pen, grid.centre(cell), ago ? 0.6 * radius * strength : radius);
    fill(pen, ago ? css(colours.route, 0.5 * strength) : css(colours.floor));
    if (!ago) outline(pen, css(colours.route), radius / 2);
  }
}
