// The controls that show and set the editor's tool and brush.

import { camera } from "./camera.js";
import { byId, press } from "./dom.js";
import { editor } from "./editor.js";
import { complain } from "./notice.js";

const tools = document.querySelectorAll("[data-tool]");

/** With fewer pixels per cell, a drag is more likely meant to pan than to draw. */
const MIN_DRAWING_SCALE = 4;

const defaultTool = () =>
  editor.maze.missingEnd ??
  (editor.maze.picture || camera.fitScale < MIN_DRAWING_SCALE ? "pan" : "wall");

let lastMissingEnd;

function showMaze() {
  const { maze, past, future } = editor;
  const facts = [maze.name, `${maze.rows} × ${maze.cols}`, maze.summary];
  byId("about").textContent = byId("about").title = facts.filter(Boolean).join(" · ");
  byId("picture-row").hidden = !maze.picture;
  [byId("undo").disabled, byId("redo").disabled] = [!past.length, !future.length];
}

/** While an end is missing, pick the tool that places it. Afterwards, pick the default tool. */
function pickNextTool(loaded) {
  if (loaded?.isNew || lastMissingEnd !== editor.maze.missingEnd) editor.pick(defaultTool());
  lastMissingEnd = editor.maze.missingEnd;
}

function showBrush() {
  [editor.width, editor.cost] = [byId("width").valueAsNumber, byId("cost").valueAsNumber];
  [byId("width-shown").value, byId("cost-shown").value] = [editor.width, `${editor.cost}×`];
}

export function showPanel(open) {
  byId("settings").ariaExpanded = byId("panel").classList.toggle("open", open);
}

export function setUpSettings() {
  for (const button of tools) button.onclick = () => editor.pick(button.dataset.tool);
  for (const action of ["undo", "redo", "clear"]) byId(action).onclick = () => editor[action]();
  byId("width").oninput = byId("cost").oninput = showBrush;
  byId("settings").onclick = () => showPanel();
  byId("stage").addEventListener("pointerdown", closePanelFirst, true);
  showBrush();

  editor.on("tool", () => press(tools, (button) => button.dataset.tool === editor.tool));
  editor.on("load change", showMaze);
  editor.on("load finish", pickNextTool);
  editor.on("load finish", () => complain(""));
}

/** A tap beside the open panel closes it, and draws nothing. */
function closePanelFirst(event) {
  if (!byId("panel").classList.contains("open") || !byId("settings").offsetParent) return;
  showPanel(false);
  event.stopPropagation();
}
