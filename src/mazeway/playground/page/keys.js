// Keyboard shortcuts. One table defines them and fills the help dialog.

import { camera } from "./camera.js";
import { byId, clamp, element } from "./dom.js";
import { editor } from "./editor.js";
import { dismiss } from "./notice.js";
import { showPanel } from "./settings.js";
import { cycleAlgorithm } from "./stage.js";
import { timeline } from "./timeline.js";
import { cursor, use } from "./tools.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const click = (id) => () => byId(id).click();
const centre = (cell) => editor.maze.grid.centre(cell);
const inside = ([row, col]) => [
  clamp(row, 0, editor.maze.rows - 1),
  clamp(col, 0, editor.maze.cols - 1),
];
const here = () => cursor.cell ?? inside(editor.maze.grid.cellAt(camera.centre));

let stroke = null;

function endStroke() {
  if (stroke) editor.finish();
  stroke = null;
}

function useHere(tool) {
  use(tool, centre(here()));
  editor.finish();
  cursor.move(here());
}

function moveCursor({ key, shiftKey, target }) {
  // Focus the canvas, so that Enter no longer presses the button that had the focus.
  if (!target.matches("canvas")) document.querySelector("canvas").focus();
  const from = here();
  const stride = Math.ceil(8 / camera.scale);
  const to = inside(from.map((at, i) => at + ARROWS[key][i] * stride));
  if (shiftKey) (stroke ??= use(editor.tool, centre(from), false))(centre(to));
  else endStroke();
  cursor.move(to);
  camera.reveal(centre(to));
}

function closeAll() {
  editor.abandon();
  cursor.cancelPortal();
  dismiss();
  showPanel(false);
  if (!byId("dismiss-failure").hidden) byId("dismiss-failure").click();
}

const eachArrow = Object.fromEntries(Object.keys(ARROWS).map((key) => [key, moveCursor]));
const eachTool = Object.fromEntries(
  [...document.querySelectorAll("[data-tool]")].map((tool, i) => [i + 1, () => tool.click()]),
);
const [zoomIn, zoomOut, fit] = ["zoom-in", "zoom-out", "zoom-fit"].map(click);

/**
 * Each row has a description, an action for each value of `event.key` (with letters in capitals),
 * and the keys to show if they differ from those values.
 */
const KEYS = [
  ["Play or pause", { " ": click("play") }, ["Space"]],
  ["Step back, step forward", { ",": click("back"), ".": click("forward") }],
  ["First step, last step", { Home: () => timeline.seek(0), End: () => timeline.seek(Infinity) }],
  ["Another algorithm", { "[": () => cycleAlgorithm(-1), "]": () => cycleAlgorithm(1) }],
  ["Race two algorithms", { R: click("race") }],
  ["New maze", { N: click("generate") }],
  ["Clear", { C: click("clear") }],
  ["Open, download", { O: click("open"), D: click("download") }],
  ["Pick a tool", eachTool, ["1 to 7"]],
  ["Move the cursor", eachArrow, ["Arrows"]],
  ["Use the tool", { Enter: () => useHere(editor.tool) }],
  ["Draw while moving", {}, ["Shift", "Arrows"]],
  ["Start or goal here", { S: () => useHere("start"), G: () => useHere("goal") }],
  ["Zoom in, out, to fit", { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit }, ["+", "-", "0"]],
  ["Undo", { "Ctrl+Z": ({ shiftKey }) => editor[shiftKey ? "redo" : "undo"]() }, ["Ctrl", "Z"]],
  ["Redo", { "Ctrl+Y": () => editor.redo() }, ["Ctrl", "Y"]],
  ["Cancel, or close a message", { Escape: closeAll }, ["Esc"]],
  ["These keys", { "?": click("help") }],
];
const ACTIONS = new Map(KEYS.flatMap(([, actions]) => Object.entries(actions)));

/** Whether the focused control needs this key itself. */
function isUsedByControl({ target, key }, isCommand) {
  if (document.querySelector("dialog[open]")) return true;
  if (target.closest("dialog")) return false;
  if (target.matches("[type=text], [type=number]")) return key !== "Escape";
  if (target.matches("select")) return key !== "Escape" && !isCommand;
  if (target.matches("[type=range]")) return key in ARROWS || key === "Home" || key === "End";
  return target.matches("button, summary, input") && (key === " " || key === "Enter");
}

export function setUpKeys() {
  const list = byId("keys").querySelector("dl");
  for (const [meaning, actions, shown = Object.keys(actions)] of KEYS) {
    const keys = shown.map((key) => element("kbd", key));
    list.append(element("div", element("dt", ...keys), element("dd", meaning)));
  }
  byId("help").onclick = () => byId("keys").showModal();

  document.onkeydown = (event) => {
    // Alt with Ctrl is AltGr, which some keyboards need for a bracket.
    const command = event.metaKey || (event.ctrlKey && !event.altKey) ? "Ctrl+" : "";
    const key = event.key?.length === 1 ? event.key.toUpperCase() : event.key;
    const action = ACTIONS.get(command + key);
    if (!action || !editor.maze || isUsedByControl(event, Boolean(command))) return;
    if (event.altKey && !"[]".includes(event.key)) return;
    event.preventDefault();
    if (!(event.key in ARROWS)) endStroke();
    action(event);
  };
  document.onkeyup = ({ key }) => {
    if (key === "Shift") endStroke();
  };

  // Remove the focus from a clicked control, so that Space and the arrows remain shortcuts.
  let usedPointer = false;
  document.addEventListener("pointerdown", () => (usedPointer = true), true);
  document.addEventListener("keydown", () => (usedPointer = false), true);
  document.onclick = ({ target }) => usedPointer && target.closest("button")?.blur();
  document.onchange = ({ target }) => usedPointer && target.matches("select") && target.blur();
}
