// The controls that generate a new maze.

import { ask, setup } from "./api.js";
import { camera } from "./camera.js";
import { byId, press, showingErrors } from "./dom.js";
import { editor } from "./editor.js";
import { Maze } from "./maze.js";

const HUGE = 1001;
const NARROW = 700;
const sizes = byId("sizes").children;

export const generate = showingErrors(async () => {
  const isWanted = editor.startLoad();
  applySize();
  const [rows, cols, loops] = ["rows", "cols", "loops"].map((id) => Number(byId(id).value));
  const maze = Maze.from(await ask("generate", { rows, cols, loops, kind: byId("kind").value }));
  if (!isWanted()) return;
  // Keep the current rules, except those that came from a file.
  const { spacing, place, moves, ...rules } = editor.maze?.rules ?? {};
  Object.assign(maze.rules, rules, moves && !Array.isArray(moves) && { moves });
  editor.load(maze);
});

/** Set the rows and columns that fill the pane. A size button's value is the pixels per cell. */
function applySize() {
  const size = [...sizes].find((button) => button.ariaPressed === "true")?.value;
  const pixels = size * (camera.size[1] < NARROW ? 0.65 : 1);
  const cells = (side) => Math.max(7, Math.floor((side - 2 * camera.margin) / pixels - 1) | 1);
  if (size)
    [byId("rows").value, byId("cols").value] =
      size === "huge" ? [HUGE, HUGE] : camera.size.map(cells);
}

function describeKind() {
  byId("kind-summary").textContent = setup.kinds[byId("kind").value];
}

export function setUpGenerating() {
  byId("kind").append(...Object.keys(setup.kinds).map((kind) => new Option(kind)));
  describeKind();
  applySize();
  byId("generate").onclick = byId("loops").onchange = generate;
  byId("kind").onchange = () => {
    describeKind();
    generate();
  };
  byId("rows").onchange = byId("cols").onchange = () => {
    press(sizes, () => false);
    generate();
  };
  for (const button of sizes) {
    button.onclick = () => {
      press(sizes, (other) => other === button);
      generate();
    };
  }
}
