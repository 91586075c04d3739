// The controls that generate a new maze. They also describe the maze that is shown.

import { ask, setup } from "./api.js";
import { camera } from "./camera.js";
import { byId, press } from "./dom.js";
import { editor } from "./editor.js";
import { Maze } from "./maze.js";
import { showingErrors } from "./notice.js";

const HUGE = 1001;
const NARROW = 700;
const sizes = byId("sizes").children;
const noKind = Object.assign(new Option("", ""), { hidden: true });

/** The settings of the next maze. A `size` is the pixels per cell, and replaces rows and cols. */
let recipe = { kind: Object.keys(setup.kinds)[0], loops: 0.35, size: "22" };

export const generate = showingErrors(async (changes) => {
  const isWanted = editor.startLoad();
  const wanted = (recipe = { ...recipe, ...changes });
  const [rows, cols] = shapeOf(wanted);
  const maze = Maze.from(await ask("generate", { ...wanted, rows, cols }));
  if (!isWanted()) return;
  // Keep the current rules, except those that came from a file.
  const { spacing, place, moves, ...rules } = editor.maze?.rules ?? {};
  maze.setRules({ ...rules, ...(moves && !Array.isArray(moves) && { moves }) });
  editor.load(Object.assign(maze, { recipe: wanted }));
});

/** The rows and columns of a recipe. A size fills the pane. */
function shapeOf({ size, rows, cols }) {
  if (!size) return [rows, cols];
  const pixels = size * (camera.size[1] < NARROW ? 0.65 : 1);
  const cells = (side) => Math.max(7, Math.floor((side - 2 * camera.margin) / pixels - 1) | 1);
  return size === "huge" ? [HUGE, HUGE] : camera.size.map(cells);
}

function show() {
  const { maze } = editor;
  recipe = maze.recipe ?? recipe;
  noKind.text = maze.origin ? "from a file" : "drawn";
  byId("kind").value = maze.recipe?.kind ?? "";
  byId("kind-summary").textContent = setup.kinds[maze.recipe?.kind] ?? "";
  for (const side of ["rows", "cols"])
    if (byId(side) !== document.activeElement) byId(side).value = maze[side];
  byId("loops").value = recipe.loops;
  press(sizes, (button) => button.value === maze.recipe?.size);
}

export function setUpGenerating() {
  const numberIn = (id) => Number(byId(id).value);
  byId("kind").append(...Object.keys(setup.kinds).map((kind) => new Option(kind)), noKind);
  byId("generate").onclick = () => generate();
  byId("kind").onchange = ({ target }) => generate({ kind: target.value });
  byId("loops").onchange = () => generate({ loops: numberIn("loops") });
  byId("rows").onchange = byId("cols").onchange = () =>
    generate({ size: null, rows: numberIn("rows"), cols: numberIn("cols") });
  for (const button of sizes) button.onclick = () => generate({ size: button.value });
  editor.on("load", show);
}
