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

/** Each row has a description, the keys to show, and an action for each value of `event.key`. */
const KEYS = [
  ["Play or pause", ["Space"], { " ": click("play") }],
  ["Step back, step forward", [",", "."], { ",": click("back"), ".": click("forward") }],
  [
    "First step, last step",
    ["Home", "End"],
    { Home: () => timeline.seek(0), End: () => timeline.seek(Infinity) },
  ],
  [
    "Another algorithm",
    ["[", "]"],
    { "[": () => cycleAlgorithm(-1), "]": () => cycleAlgorithm(1) },
  ],
  ["Race two algorithms", ["R"], { r: click("race") }],
  ["New maze", ["N"], { n: click("generate") }],
  ["Clear", ["C"], { c: click("clear") }],
  ["Open, download", ["O", "D"], { o: click("open"), d: click("download") }],
  [
    "Pick a tool",
    ["1 to 7"],
    Object.fromEntries(
      [...document.querySelectorAll("[data-tool]")].map((tool, i) => [i + 1, () => tool.click()]),
    ),
  ],
  [
    "Move the cursor",
    ["Arrows"],
    Object.fromEntries(Object.keys(ARROWS).map((key) => [key, moveCursor])),
  ],
  ["Use the tool", ["Enter"], { Enter: () => useHere(editor.tool) }],
  ["Draw while moving", ["Shift", "Arrows"], {}],
  ["Start or goal here", ["S", "G"], { s: () => useHere("start"), g: () => useHere("goal") }],
  [
    "Zoom in, out, to fit",
    ["+", "-", "0"],
    { "+": click("zoom-in"), "=": click("zoom-in"), "-": click("zoom-out"), 0: click("zoom-fit") },
  ],
  [
    "Undo",
    ["Ctrl", "Z"],
    { "Ctrl+z": (event) => (event.shiftKey ? editor.redo() : editor.undo()) },
  ],
  ["Redo", ["Ctrl", "Y"], { "Ctrl+y": () => editor.redo() }],
  ["Cancel, or close a message", ["Esc"], { Escape: closeAll }],
  ["These keys", ["?"], { "?": click("help") }],
];
const ACTIONS = new Map(KEYS.flatMap(([, , actions]) => Object.entries(actions)));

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
  const rows = KEYS.map(([meaning, shown]) =>
    element(
      "div",
      element("dt", ...shown.map((key) => element("kbd", key))),
      element("dd", meaning),
    ),
  );
  byId("keys")
    .querySelector("dl")
    .append(...rows);
  byId("help").onclick = () => byId("keys").showModal();

  document.onkeydown = (event) => {
    // Alt with Ctrl is AltGr, which some keyboards need for a bracket.
    const command = event.metaKey || (event.ctrlKey && !event.altKey) ? "Ctrl+" : "";
    const action = ACTIONS.get(
      command + (event.key?.length === 1 ? event.key.toLowerCase() : event.key),
    );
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
