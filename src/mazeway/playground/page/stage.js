// Manages one or two panes: searches again when the maze changes, and redraws when needed.

import { camera } from "./camera.js";
import { byId, reducedMotion } from "./dom.js";
import { editor } from "./editor.js";
import { Ground } from "./ground.js";
import { Pane } from "./pane.js";
import { listenToPointers } from "./pointer.js";
import { keep, recall } from "./storage.js";
import { timeline } from "./timeline.js";
import { cursor } from "./tools.js";
import { server } from "./transport.js";

const { algorithms = ["astar", "bfs"], isRacing = false } = recall("stage") ?? {};
const [first, rival] = algorithms.map((name) => new Pane(name));
/** About the pixels of a racing pane's height that its canvas does not get. */
const PANE_FRAME = 130;

let panes = [];
let ground = null;
let frame = 0;
let latest = 0;
let resume = null;

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  if (!ground) return;
  timeline.tick();
  const step = timeline.step < timeline.steps ? timeline.step : Infinity;
  const moving = panes.map((pane) => pane.draw(step, ground, cursor));
  for (const pane of panes) pane.showPlace(panes.length > 1, placeOf(pane));
  if (timeline.playing || moving.includes(true)) redraw();
}

/** Of two panes, the one that reaches the goal in fewer steps of its search is first. */
function placeOf(pane) {
  const [own, other] = [pane.replay, panes.find((each) => each !== pane)?.replay];
  if (!own?.finished || !own.search.found || !other) return "";
  const lead = other.search.found ? other.steps - own.steps : Infinity;
  // A search with no trace may have taken more steps than it reports.
  const mayBeBehind = (replay, by) => !replay.search.traced && by >= 0 && by < Infinity;
  if (mayBeBehind(own, lead) || mayBeBehind(other, -lead)) return "";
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

/** Wait for the first pane's search, and return its algorithm if it has found a route. */
export async function solvedBy() {
  await first.idle();
  return first.replay?.search.found ? first.menu.value : null;
}

const keepChoices = () =>
  keep("stage", { algorithms: [first.menu.value, rival.menu.value], isRacing: panes.length > 1 });

function changeAlgorithm(pane) {
  keepChoices();
  pane.forget();
  countSteps();
  search(play);
}

/** A search with no trace has nothing to play, but in a race it must take its time. */
function countSteps() {
  const replays = panes.map((pane) => pane.replay);
  const timed = replays.filter((each) => each && (each.search.traced || panes.length > 1));
  timeline.steps = Math.max(0, ...timed.map((each) => each.steps));
  timeline.stride = timed.length ? Math.min(...timed.map((each) => each.stride)) : 1;
  redraw();
}

/** Place two panes side by side or one above the other, whichever shows the maze larger. */
function arrange() {
  const { clientWidth: width, clientHeight: height } = byId("panes");
  const scale = (down, across) =>
    Math.min((down - PANE_FRAME) / camera.shape[0], across / camera.shape[1]);
  const isNarrow = width < Math.min(640, height);
  const isLargerStacked = scale(height / 2, width) > scale(height, width / 2);
  byId("panes").classList.toggle("stacked", isNarrow || isLargerStacked);
  camera.resize([first.canvas.clientHeight, first.canvas.clientWidth]);
}

function redrawGround() {
  ground = new Ground(editor.maze, byId("as-read").checked);
  redraw();
}

function showPanes(racing) {
  panes = racing ? [first, rival] : [first];
  if (racing) byId("panes").append(rival.root);
  else rival.root.remove();
  byId("race").ariaPressed = racing;
  arrange();
}

export function toggleRace() {
  const racing = panes.length === 1;
  if (racing && rival.menu.value === first.menu.value && !rival.menu.disabled)
    rival.menu.value = first.menu.value === "bfs" ? "dfs" : "bfs";
  rival.forget();
  showPanes(racing);
  keepChoices();
  countSteps();
  search(racing ? play : showEnd);
}

/** Select the next algorithm in the first pane's menu, or with -1 the previous one. */
export function cycleAlgorithm(by) {
  const { menu } = first;
  if (menu.disabled) return;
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
showPanes(isRacing);

editor.on("load", ({ isNew, reshaped }) => {
  redrawGround();
  for (const pane of [first, rival]) pane.suit(editor.maze);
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
