// Sets up the page, and shows the first maze.

import { setup } from "./api.js";
import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { editor } from "./editor.js";
import { generate, setUpGenerating } from "./generating.js";
import { loadDrawing, saveEachChange } from "./storage.js";
import { setUpKeys } from "./keys.js";
import { read, setUpOpening } from "./opening.js";
import { setUpRules } from "./rules.js";
import { setUpSaving } from "./saving.js";
import { setUpSettings } from "./settings.js";
import { toggleRace } from "./stage.js";
import { cursor } from "./tools.js";

const ZOOM = 1.6;

function zoom(factor) {
  const point = cursor.cell ? camera.toPane(editor.maze.grid.centre(cursor.cell)) : undefined;
  camera.glide(factor, point);
}

byId("zoom-in").onclick = () => zoom(ZOOM);
byId("zoom-out").onclick = () => zoom(1 / ZOOM);
byId("zoom-fit").onclick = () => camera.fit();
byId("race").onclick = toggleRace;

setUpSettings();
setUpRules();
setUpGenerating();
setUpOpening();
setUpSaving();
setUpKeys();

// Restore the saved drawing. Then open the command line's file, unless this tab already had it.
const given = setup.given?.given;
const restored = await loadDrawing();
saveEachChange(given);
editor.past = restored.mazes.slice(0, -1);
if (restored.mazes.length) editor.load(restored.mazes.at(-1));
else await generate();
if (given && !(restored.isOwn && restored.given === given)) await read(setup.given);
