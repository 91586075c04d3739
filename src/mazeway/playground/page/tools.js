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
  /** Why the tool did nothing at the last cell that it was used on. */
  refusal: "",
  onchange: () => {},

  move(cell) {
    this.cell = cell && editor.maze.contains(cell) ? cell : null;
    this.onchange();
  },

  cancelPortal() {
    [this.portal, this.refusal] = [null, ""];
    this.onchange();
  },

  get width() {
    return editor.tool in BRUSHES ? brushWidth() : 1;
  },
};

editor.on("tool load", () => cursor.cancelPortal());
editor.on("begin", () => (cursor.refusal = ""));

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

/** An end follows the pointer. It moves off walls, and stays off other marks. */
function dragEnd(end, which) {
  const { maze } = editor;
  const { grid, candidates } = maze;
  const others = [...maze.ends[ENDS.find((each) => each !== end)], ...maze.portalCells];
  return (point) => {
    // In a picture, a wall may really be a letter or the margin, so let the reader decide.
    const cell =
      ringAt(maze, candidates, point) ??
      (maze.picture ? grid.cellAt(point) : maze.nearestOpen(point, snapReach()));
    if (!cell || !maze.contains(cell)) return;
    const isTaken = nearest(grid, others, grid.centre(cell), endRadius());
    cursor.refusal = isTaken ? `The ${end} needs a cell of its own.` : "";
    if (!isTaken) editor.place(end, cell, which);
  };
}

/** The candidate whose ring is at a point, unless the point is on floor with a wall between. */
function ringAt(maze, candidates, point) {
  const { grid } = maze;
  const [cell, ring] = [grid.cellAt(point), nearest(grid, candidates, point, candidateRadius())];
  const isParted = () => [...grid.line(cell, ring)].some((each) => maze.isWall(each));
  return ring && (maze.isWall(cell) || !isParted()) ? ring : undefined;
}

/** A drag or two clicks create a portal. A click on a portal removes it. */
function dragPortal(cell) {
  const { maze } = editor;
  const hasPortal = !cursor.portal && maze.linksAt(cell).length > 0;
  if (hasPortal) editor.unlink(cell);
  if (hasPortal || (cursor.portal && isSame(cursor.portal, cell))) {
    cursor.cancelPortal();
    return () => {};
  }
  const [first, marked] = [cursor.portal ?? cell, maze.markedCells];
  const isFree = (each) => maze.isOpen(each) && !marked.some((other) => isSame(each, other));
  let last = null;
  return (point) => {
    const second = maze.grid.cellAt(point);
    if (!editor.isInGesture || (last && isSame(second, last))) return;
    last = second;
    const areFree = isFree(first) && isFree(second);
    const isWhole = areFree && !isSame(first, second);
    if (isWhole) editor.link(first, second);
    else editor.restart();
    cursor.portal = isWhole || !isFree(first) ? null : first;
    cursor.refusal = areFree ? "" : "Each end of a portal needs an empty cell.";
  };
}
