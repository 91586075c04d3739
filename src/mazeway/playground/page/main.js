// Puts the page together, and shows the first maze.

import { setup } from "./api.js";
import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { offerFiles, openGiven } from "./files.js";
import { generate, offerKinds } from "./generating.js";
import { offerKeys } from "./keys.js";
import { cursor } from "./pointer.js";
import { offerSettings } from "./settings.js";
import { toggleRace } from "./stage.js";

const ZOOM = 1.6;
const zoom = (factor) =>
  camera.glide(factor, cursor.cell ? camera.toPane(cursor.cell.map((at) => at + 0.5)) : undefined);

byId("zoom-in").onclick = () => zoom(ZOOM);
byId("zoom-out").onclick = () => zoom(1 / ZOOM);
byId("zoom-fit").onclick = () => camera.fit();
byId("race").onclick = toggleRace;

offerSettings();
offerKinds();
offerFiles();
offerKeys();
await (setup.given ? openGiven() : generate());
