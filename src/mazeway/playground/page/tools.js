// What each tool does at a point of the maze, and the cursor that pointer and keyboard share.

import { BRUSHES } from "./brushes.js";
import { camera } from "./camera.js";
import { isSame, nearest } from "./cells.js";
import { editor } from "./editor.js";
import { candidateRadius, endRadius } from "./marks.js";
import { ENDS } from "./maze.js";

const SNAP_PIXELS = 30;

export const cursor = {
  cell: null,
  /** The first end of a portal, until its second is chosen. */
  portal: null,
  onchange: () => {},

  move(cell) {
    this.cell = cell && editor.maze.contains(cell) ? cell : null;
    this.onchange();
  },

  get width() {
    return editor.tool in BRUSHES ? brushWidth() : 1;
  },
};

editor.on("tool load", () => {
  cursor.portal = null;
  cursor.onchange();
});

/** The brush width in cells. At any zoom, a stroke is at least a few pixels wide. */
const brushWidth = () => (editor.width * Math.max(1, Math.round(3 / camera.scale))) | 1;

/** How many cells an end may be moved to get off a wall. */
export const snapReach = () => Math.min(300, Math.ceil(SNAP_PIXELS / camera.scale));

/**
 * Begin to use a tool at a point of the maze, and return what to call as the point moves.
 * If it `toggles`, the wall tool erases where it begins on a wall.
 */
export function use(tool, point, toggles = true) {
  editor.begin();
  const cell = editor.maze.grid.cellAt(point);
  let drag = () => {};
  if (ENDS.includes(tool)) drag = dragEnd(tool);
  if (tool === "portal") drag = dragPortal(cell);
  if (tool in BRUSHES) {
    const erasesWalls = tool === "erase" || (tool === "wall" && toggles);
    drag = paint(erasesWalls && editor.maze.isWall(cell) ? "unwall" : tool, cell);
  }
  drag(point);
  return drag;
}

/** Begin to drag an end that `endAt` found. */
export function grab({ end, which }) {
  editor.begin();
  return dragEnd(end, which);
}

/** The end within `slack` pixels of a point: "start" or "goal", and its index among several. */
export function endAt(point, slack) {
  const { ends, grid, missingEnd } = editor.maze;
  const reach = endRadius() + slack / camera.scale;
  const cells = missingEnd ? [] : [...ends.start, ...ends.goal];
  const under = grid.cellAt(point);
  const cell = cells.find((each) => isSame(each, under)) ?? nearest(grid, cells, point, reach);
  const end = ENDS.find((name) => ends[name].includes(cell));
  return end && { end, which: ends[end].indexOf(cell) };
}

function paint(brush, last) {
  return (point) => {
    const cell = editor.maze.grid.cellAt(point);
    editor.stroke(brush, last, cell, brushWidth());
    last = cell;
  };
}

/** An end follows the pointer. It snaps to a nearby candidate, and moves off walls. */
function dragEnd(end, which) {
  const { maze } = editor;
  const { grid, candidates } = maze;
  return (point) => {
    // In a picture, a wall may really be a letter or the margin, so let the reader decide.
    const cell =
      nearest(grid, candidates, point, candidateRadius()) ??
      (maze.picture ? grid.cellAt(point) : maze.nearestOpen(point, snapReach()));
    if (cell && maze.contains(cell)) editor.place(end, cell, which);
  };
}

/** A drag or two clicks create a portal. A click on a portal removes it. */
function dragPortal(cell) {
  const { maze } = editor;
  const first = cursor.portal ?? cell;
  const isCancelled = cursor.portal && isSame(first, cell);
  const hasPortal = !cursor.portal && maze.linksAt(cell).length > 0;
  if (hasPortal) editor.unlink(cell);
  cursor.portal = hasPortal || isCancelled || !maze.isOpen(first) ? null : first;
  if (!cursor.portal) return () => {};
  let last = first;
  return (point) => {
    const second = maze.grid.cellAt(point);
    if (!maze.isOpen(second) || isSame(second, first) || isSame(second, last)) return;
    [cursor.portal, last] = [null, second];
    editor.link(first, second);
  };
}
