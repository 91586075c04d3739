// Mouse, pen and fingers on a canvas.

import { BRUSHES } from "./brushes.js";
import { camera } from "./camera.js";
import { distance, midpoint } from "./cells.js";
import { clamp } from "./dom.js";
import { editor } from "./editor.js";
import { cursor, endAt, grab, use } from "./tools.js";

/** How far beside an end a finger may land to drag it, unless its tool draws there. */
const FINGER_SLACK = 10;
/** A finger that has gone further than this when a second lands was drawing, not pinching. */
const PINCH_DRIFT = 40;

export function listenToPointers(canvas) {
  const held = new Map();
  let drag = null;
  let drift = 0;

  const pointOf = (event) => {
    const { top, left } = canvas.getBoundingClientRect();
    return [event.clientY - top, event.clientX - left];
  };

  const hover = (event) => {
    const point = camera.toMaze(pointOf(event));
    const grips = drag ? canvas.style.cursor === "grabbing" : held.size > 0;
    const grabs = !drag && (editor.tool === "pan" || endAt(point, 0));
    canvas.style.cursor = grips ? "grabbing" : grabs ? "grab" : "crosshair";
    cursor.move(event.pointerType === "touch" || grips ? null : editor.maze.grid.cellAt(point));
  };

  canvas.onpointerdown = (event) => {
    if (!editor.maze) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointOf(event));
    if (drag && drift > PINCH_DRIFT) editor.finish();
    else if (drag) editor.abandon();
    [drag, drift] = [null, 0];
    if (held.size > 1) cursor.portal = null;
    else if (event.button === 0) {
      const point = camera.toMaze(pointOf(event));
      const draws = editor.tool in BRUSHES || editor.tool === "portal";
      const end = endAt(point, event.pointerType === "touch" && !draws ? FINGER_SLACK : 0);
      if (end) [drag, canvas.style.cursor] = [grab(end), "grabbing"];
      else if (editor.tool !== "pan") drag = use(editor.tool, point);
      // From afar an end's mark covers many cells, and its own tool can pick any of them.
      if (end?.end === editor.tool) drag(point);
    }
    hover(event);
  };

  canvas.onpointermove = (event) => {
    if (!editor.maze) return;
    if (held.has(event.pointerId)) {
      const before = pinchOf(held);
      held.set(event.pointerId, pointOf(event));
      const after = pinchOf(held);
      const moved = after.middle.map((at, i) => at - before.middle[i]);
      drift += Math.hypot(...moved);
      if (drag) drag(camera.toMaze(after.middle));
      else {
        camera.pan(moved);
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
function pinchOf(held) {
  const [one, other = one] = held.values();
  return { middle: midpoint(one, other), width: distance(one, other) };
}
