// Puts the page together, and shows the first maze.

import { setup } from "./api.js";
import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { editor } from "./editor.js";
import { generate, setUpGenerating } from "./generating.js";
import { loadDrawing, saveEachChange } from "./keeping.js";
import { setUpKeys } from "./keys.js";
import { read, setUpOpening } from "./opening.js";
import { setUpRules } from "./rules.js";
import { setUpSaving } from "./saving.js";
import { setUpSettings } from "./settings.js";
import { toggleRace } from "./stage.js";
import { cursor } from "./tools.js";

const ZOOM = 1.6;
const zoom = (factor) =>
  camera.glide(
    factor,
    cursor.cell ? camera.toPane(editor.maze.grid.centre(cursor.cell)) : undefined,
  );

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

// The drawing comes back. The command line's file then opens over it, unless this tab had it.
const given = setup.given?.given;
const kept = await loadDrawing();
saveEachChange(given);
editor.past = kept.mazes.slice(0, -1);
if (kept.mazes.length) editor.load(kept.mazes.at(-1));
else await generate();
if (given && !(kept.isOwn && kept.given === given)) await read(setup.given);
