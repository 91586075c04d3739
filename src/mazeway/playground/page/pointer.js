// Handles mouse, pen and touch input on a canvas.

import { BRUSHES } from "./brushes.js";
import { camera } from "./camera.js";
import { between, distance } from "./cells.js";
import { clamp } from "./dom.js";
import { editor } from "./editor.js";
import { cursor, endAt, grab, use } from "./tools.js";

/** A touch within this many pixels of an end drags it, unless the tool draws. */
const TOUCH_TOLERANCE = 10;
/** A finger that moved this many pixels before a second one touched was drawing, not pinching. */
const PINCH_DRIFT = 40;

export function listenToPointers(canvas) {
  const pointers = new Map();
  let drag = null;
  let drift = 0;

  const pointOf = (event) => {
    const { top, left } = canvas.getBoundingClientRect();
    return [event.clientY - top, event.clientX - left];
  };

  const hover = (event) => {
    const point = camera.toMaze(pointOf(event));
    const isGrabbing = drag ? canvas.style.cursor === "grabbing" : pointers.size > 0;
    const canGrab = !drag && (editor.tool === "pan" || endAt(point, 0));
    canvas.style.cursor = isGrabbing ? "grabbing" : canGrab ? "grab" : "crosshair";
    const hidesCursor = event.pointerType === "touch" || isGrabbing;
    cursor.move(hidesCursor ? null : editor.maze.grid.cellAt(point));
  };

  canvas.onpointerdown = (event) => {
    if (!editor.maze) return;
    // A field applies what was typed when it loses the focus. That must come before the gesture.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    if (drag && drift > PINCH_DRIFT) editor.finish();
    else if (drag) editor.abandon();
    [drag, drift] = [null, 0];
    if (pointers.size > 1) cursor.cancelPortal();
    else if (event.button === 0) {
      const point = camera.toMaze(pointOf(event));
      const draws = editor.tool in BRUSHES || editor.tool === "portal";
      const slack = event.pointerType === "touch" && !draws ? TOUCH_TOLERANCE : 0;
      const end = !cursor.portal && endAt(point, slack);
      if (end) [drag, canvas.style.cursor] = [grab(end), "grabbing"];
      else if (editor.tool !== "pan") drag = use(editor.tool, point);
      // When zoomed out, an end's mark covers many cells. Its own tool can choose any of them.
      if (end?.end === editor.tool) drag(point);
    }
    hover(event);
  };

  canvas.onpointermove = (event) => {
    if (!editor.maze) return;
    if (pointers.has(event.pointerId)) {
      const before = pinchOf(pointers);
      pointers.set(event.pointerId, pointOf(event));
      const after = pinchOf(pointers);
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
    if (!pointers.delete(event.pointerId)) return;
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

/** The midpoint of the first two pointers that are down, and the distance between them. */
function pinchOf(pointers) {
  const [one, other = one] = pointers.values();
  return { middle: between(one, other, 0.5), width: distance(one, other) };
}
