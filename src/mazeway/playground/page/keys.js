// The keyboard, from one table that also fills the list of keys.

import { camera } from "./camera.js";
import { byId, clamp, dismiss, element } from "./dom.js";
import { editor } from "./editor.js";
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
  // The maze takes the focus, so that Enter no longer presses whatever had it.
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
  dismiss();
  showPanel(false);
  if (!byId("dismiss-failure").hidden) byId("dismiss-failure").click();
}

/** Each row: its meaning, its keys as shown, and what each value of `event.key` does. */
const KEYS = [
  ["Play or pause", ["Space"], { " ": click("play") }],
  ["Step back, step on", [",", "."], { ",": click("back"), ".": click("forward") }],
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
  ["Close a message", ["Esc"], { Escape: closeAll }],
  ["These keys", ["?"], { "?": click("help") }],
];
const ACTIONS = new Map(KEYS.flatMap(([, , actions]) => Object.entries(actions)));

/** Whether a key means something to the control that has the focus. */
function isTaken({ target, key }, isCommand) {
  if (document.querySelector("dialog[open]")) return true;
  if (target.closest("dialog")) return false;
  if (target.matches("[type=text]")) return key !== "Escape";
  if (target.matches("select, [type=number]")) return key !== "Escape" && !isCommand;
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
    if (!action || !editor.maze || isTaken(event, Boolean(command))) return;
    if (event.altKey && !"[]".includes(event.key)) return;
    event.preventDefault();
    if (!(event.key in ARROWS)) endStroke();
    action(event);
  };
  document.onkeyup = ({ key }) => {
    if (key === "Shift") endStroke();
  };

  // What the pointer has just used gives the focus back, so that Space plays and arrows move.
  let pointed = false;
  document.addEventListener("pointerdown", () => (pointed = true), true);
  document.addEventListener("keydown", () => (pointed = false), true);
  document.onclick = ({ target }) => pointed && target.closest("button")?.blur();
  document.onchange = ({ target }) => pointed && target.matches("select") && target.blur();
}
