// Mouse, pen and fingers on a canvas, and the cursor that they share with the keyboard.

import { camera } from "./camera.js";
import { clamp } from "./dom.js";
import { editor } from "./editor.js";
import { endRadius } from "./painter.js";

const ENDS = ["start", "goal"];
const SNAP_PIXELS = 30;

export const cursor = {
  cell: null,
  onchange: () => {},

  move(cell) {
    this.cell = cell && editor.maze.contains(cell) ? cell : null;
    this.onchange();
  },

  get shown() {
    return this.cell && { cell: this.cell, width: isBrush(editor.tool) ? brushWidth() : 1 };
  },
};

const isBrush = (tool) => ["wall", "mud", "erase"].includes(tool);

/** However far one zooms out, a stroke is a few pixels wide. */
const brushWidth = () => (editor.width * Math.max(1, Math.round(3 / camera.scale))) | 1;

const cellAt = (point) => point.map(Math.floor);

/**
 * Begin to use a tool at a point of the maze, and return what to call as the point moves.
 * If it `toggles`, the wall tool erases where it begins on a wall.
 */
export function use(tool, point, toggles = true) {
  editor.begin();
  if (ENDS.includes(tool)) return carry(tool, undefined, point);
  if (!isBrush(tool)) return () => {};
  let last = cellAt(point);
  if (toggles && tool === "wall" && editor.maze.isWall(last) && brushWidth() === 1) tool = "erase";
  const drag = (to) => {
    editor.stroke(tool, last, cellAt(to), brushWidth());
    last = cellAt(to);
  };
  drag(point);
  return drag;
}

/** An end follows the pointer, and steps aside from walls. */
function carry(end, which, point) {
  const drag = (to) => {
    const cell = editor.maze.nearestOpen(to, Math.min(300, Math.ceil(SNAP_PIXELS / camera.scale)));
    // In a picture, what seems a wall may be a letter or the margin: the server will look again.
    const { picture } = editor.maze;
    if (cell || (picture && editor.maze.contains(cellAt(to))))
      editor.place(end, cell ?? cellAt(to), which);
  };
  if (point) drag(point);
  return drag;
}

/** The end under a point, as its name and its place among several. */
function endAt([y, x], slack) {
  const reach = Math.max(0.5, endRadius() + slack / camera.scale);
  const near = ENDS.flatMap((end) =>
    editor.maze.ends[end].map(([row, col], which) => {
      return { end, which, distance: Math.max(Math.abs(row + 0.5 - y), Math.abs(col + 0.5 - x)) };
    }),
  );
  return near
    .filter(({ distance }) => distance <= reach)
    .sort((a, b) => a.distance - b.distance)[0];
}

export function follow(canvas) {
  const held = new Map();
  let drag = null;

  const pointOf = (event) => {
    const { top, left } = canvas.getBoundingClientRect();
    return [event.clientY - top, event.clientX - left];
  };

  const hover = (event) => {
    const point = camera.toMaze(pointOf(event));
    const grips = drag ? canvas.style.cursor === "grabbing" : held.size > 0;
    const grabs = !drag && (editor.tool === "pan" || endAt(point, 0));
    canvas.style.cursor = grips ? "grabbing" : grabs ? "grab" : "crosshair";
    cursor.move(event.pointerType === "touch" || grips ? null : cellAt(point));
  };

  canvas.onpointerdown = (event) => {
    if (!editor.maze) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    // A second finger shows that the first was the start of a pinch, not of a stroke.
    if (drag) editor.abandon();
    drag = null;
    if (held.size === 1 && event.button === 0) {
      const point = camera.toMaze(pointOf(event));
      const grabbed =
        !editor.maze.missingEnd && endAt(point, event.pointerType === "touch" ? 10 : 0);
      if (grabbed) {
        editor.begin();
        drag = carry(grabbed.end, grabbed.which);
        canvas.style.cursor = "grabbing";
      } else if (editor.tool !== "pan") drag = use(editor.tool, point);
    }
    hover(event);
  };

  canvas.onpointermove = (event) => {
    if (!editor.maze) return;
    if (held.has(event.pointerId)) {
      const before = spread(held);
      held.set(event.pointerId, pointOf(event));
      const after = spread(held);
      if (drag) drag(camera.toMaze(after.middle));
      else {
        camera.pan(after.middle.map((at, i) => at - before.middle[i]));
        if (before.width && after.width) camera.zoom(after.width / before.width, after.middle);
      }
    }
    hover(event);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!held.delete(event.pointerId)) return;
    drag = null;
    editor.finish();
    hover(event);
  };

  canvas.onpointerleave = () => cursor.move(null);
  canvas.oncontextmenu = (event) => event.preventDefault();

  const zoom = (event) => {
    event.preventDefault();
    // A wheel may count in lines, and a pinch on a touchpad arrives as a fine scroll with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    camera.zoom(Math.exp(-clamp(pixels, -150, 150) / 450), pointOf(event));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

/** The middle of the pointers that are down, and how far apart the first two are. */
function spread(held) {
  const [one, other = one] = held.values();
  return {
    middle: one.map((at, i) => (at + other[i]) / 2),
    width: Math.hypot(one[0] - other[0], one[1] - other[1]),
  };
}
