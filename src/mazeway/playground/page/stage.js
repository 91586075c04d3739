// The panes, one or two: keeps their searches in step with the maze, and draws when need be.

import { camera } from "./camera.js";
import { byId, calm } from "./dom.js";
import { editor } from "./editor.js";
import { Ground } from "./ground.js";
import { Pane } from "./pane.js";
import { cursor, follow } from "./pointer.js";
import { timeline } from "./timeline.js";

const [first, rival] = [new Pane("astar"), new Pane("bidirectional")];
const PANE_HEADER = 90;

let panes = [first];
let ground = null;
let frame = 0;
let latest = 0;

export function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  if (!ground) return;
  timeline.tick();
  const moving = panes.map((pane) => pane.draw(timeline.step, ground, cursor.shown));
  for (const pane of panes) pane.showFirst(hasWon(pane));
  if (timeline.playing || moving.includes(true)) redraw();
}

function hasWon({ replay }) {
  const comparable = panes.every((pane) => pane.replay?.search.exact && pane.replay.search.traced);
  return comparable && replay.finished && replay.search.found && replay.steps < timeline.steps;
}

/** Search again in every pane, and either play that from its beginning or show how it ends. */
async function search(play) {
  const mine = ++latest;
  play &&= !calm;
  timeline.seek(play ? 0 : Infinity);
  await Promise.all(panes.map((pane) => pane.search()));
  if (play && mine === latest && timeline.step === 0) timeline.play();
}

function measure() {
  timeline.steps = Math.max(...panes.map((pane) => pane.replay?.steps ?? 0));
  redraw();
}

/** Set two panes side by side or one above the other, whichever shows the maze larger. */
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

function lay() {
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
  search(racing);
}

/** Take the next algorithm on the first pane's menu, or the one before. */
export function cycleAlgorithm(by) {
  const { menu } = first;
  menu.selectedIndex = (menu.selectedIndex + by + menu.length) % menu.length;
  search(true);
}

for (const pane of [first, rival]) {
  pane.onsearch = measure;
  pane.menu.onchange = () => search(true);
  follow(pane.canvas);
}
byId("panes").append(first.root);
byId("as-read").onchange = lay;
camera.onchange = timeline.onchange = cursor.onchange = redraw;
const resizes = new ResizeObserver(() => requestAnimationFrame(arrange));
for (const part of [byId("panes"), first.canvas]) resizes.observe(part);
arrange();

editor.on("load", ({ isNew, resized }) => {
  lay();
  if (isNew || resized) {
    for (const pane of panes) pane.forget();
    cursor.move(null);
    camera.fit([editor.maze.rows, editor.maze.cols]);
    arrange();
    measure();
  }
  search(isNew);
});
editor.on("paint", (span) => ground.repaint(...span));
editor.on("reread", () => search(true));
editor.on("change", () => search(timeline.steps === 0));
