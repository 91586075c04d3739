// Manages one or two panes: searches again when the maze changes, and redraws when needed.

import { server } from "./api.js";
import { camera } from "./camera.js";
import { byId, reducedMotion } from "./dom.js";
import { editor } from "./editor.js";
import { Ground } from "./ground.js";
import { Pane } from "./pane.js";
import { listenToPointers } from "./pointer.js";
import { timeline } from "./timeline.js";
import { cursor } from "./tools.js";

const [first, rival] = [new Pane("astar"), new Pane("bfs")];
const PANE_HEADER = 90;

let panes = [first];
let ground = null;
let frame = 0;
let latest = 0;
let resume = null;

export function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  if (!ground) return;
  timeline.tick();
  const moving = panes.map((pane) => pane.draw(timeline.step, ground, cursor));
  for (const pane of panes) pane.showPlace(panes.length > 1, placeOf(pane));
  if (timeline.playing || moving.includes(true)) redraw();
}

/** Of two panes, the one that reaches the goal in fewer steps of its search is first. */
function placeOf(pane) {
  const [own, other] = [pane.replay, panes.find((each) => each !== pane)?.replay];
  if (!own?.finished || !own.search.found || !own.search.traced || !other?.search.traced) return "";
  const lead = other.search.found ? other.search.searchSteps - own.search.searchSteps : 1;
  return lead > 0 ? "First" : lead < 0 ? "Second" : "Tie";
}

const showEnd = () => {};
const play = () => timeline.step === 0 && timeline.play();

/** Search again in every pane, and call `then` afterwards to set the timeline. */
async function search(then = showEnd) {
  const id = ++latest;
  if (then === play && reducedMotion) then = showEnd;
  timeline.seek(then === play ? 0 : Infinity);
  await Promise.all(panes.map((pane) => pane.search()));
  if (id === latest) then();
}

/** The first pane's algorithm, if it has found a route. */
export const solvedBy = () => (first.replay?.search.found ? first.menu.value : null);

function changeAlgorithm(pane) {
  pane.forget();
  countSteps();
  search(play);
}

function countSteps() {
  timeline.steps = Math.max(...panes.map((pane) => pane.replay?.steps ?? 0));
  redraw();
}

/** Place two panes side by side or one above the other, whichever shows the maze larger. */
function arrange() {
  const { clientWidth: width, clientHeight: height } = byId("panes");
  const scale = (down, across) =>
    Math.min((down - PANE_HEADER) / camera.shape[0], across / camera.shape[1]);
  byId("panes").classList.toggle(
    "stacked",
    width < 640 || scale(height / 2, width) > scale(height, width / 2),
  );
  camera.resize([first.canvas.clientHeight, first.canvas.clientWidth]);
}

function redrawGround() {
  ground = new Ground(editor.maze, byId("as-read").checked);
  redraw();
}

export function toggleRace() {
  const racing = panes.length === 1;
  panes = racing ? [first, rival] : [first];
  if (racing && rival.menu.value === first.menu.value)
    rival.menu.value = first.menu.value === "bfs" ? "dfs" : "bfs";
  if (racing) byId("panes").append(rival.root);
  else rival.root.remove();
  byId("race").ariaPressed = racing;
  rival.forget();
  arrange();
  countSteps();
  search(racing ? play : showEnd);
}

/** Select the next algorithm in the first pane's menu, or with -1 the previous one. */
export function cycleAlgorithm(by) {
  const { menu } = first;
  menu.selectedIndex = (menu.selectedIndex + by + menu.length) % menu.length;
  changeAlgorithm(first);
}

for (const pane of [first, rival]) {
  pane.onsearch = countSteps;
  pane.menu.onchange = () => changeAlgorithm(pane);
  listenToPointers(pane.canvas);
}
byId("panes").append(first.root);
byId("as-read").onchange = redrawGround;
camera.onchange = timeline.onchange = cursor.onchange = redraw;
const resizes = new ResizeObserver(() => requestAnimationFrame(arrange));
for (const part of [byId("panes"), first.canvas]) resizes.observe(part);
arrange();

editor.on("load", ({ isNew, reshaped }) => {
  redrawGround();
  if (isNew || reshaped) {
    for (const pane of panes) pane.forget();
    cursor.move(null);
    camera.fit(ground.grid.extent);
    arrange();
    countSteps();
  }
  search(isNew ? play : showEnd);
});
editor.on("paint", (span) => ground.repaint(...span));
editor.on("change reread", () => search(timeline.steps === 0 ? play : showEnd));
editor.on("begin", () => (resume = timeline.snapshot()));
editor.on("abandon", () => search(resume));
server.addEventListener("back", () => search());
