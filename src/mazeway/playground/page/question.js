// The bar above the maze, which asks for its ends or says why a file could not be read.
// It has its own space in the layout, so it covers no cell.

import { setup } from "./api.js";
import { isSame } from "./cells.js";
import { byId, element, write } from "./dom.js";
import { editor } from "./editor.js";
import { showPanel } from "./settings.js";

const MAX_CHOICES = 6;

/** Show a file's `error`, or else the maze's own question. `choose` gets the options chosen. */
export function showQuestion(error, choose) {
  const { missingEnd, question, candidates } = editor.maze ?? {};
  const { message = "", options = [], choices = [], labels } = error ?? question ?? {};
  byId("question").hidden = !error && !missingEnd;
  byId("question").classList.toggle("error", Boolean(error));
  byId("dismiss-failure").hidden = !error;
  byId("prompt").hidden = Boolean(error);
  write(byId("prompt"), missingEnd ? `Click where the ${missingEnd} is.` : "");
  write(byId("problem"), message);

  const buttons = choices.slice(0, MAX_CHOICES).map((choice, i) => {
    const label = (!error && byNumber(choice, candidates)) || labels[i];
    return Object.assign(element("button", label), { onclick: () => choose(choice) });
  });
  if (options.some((option) => option in setup.reading))
    buttons.push(
      Object.assign(element("button", "How to read a file…"), { onclick: showControls }),
    );
  byId("choices").replaceChildren(...buttons);
}

/** Label a choice of cells with the numbers that their rings show. */
function byNumber(choice, candidates) {
  const words = { start: "from", goal: "to" };
  const parts = Object.entries(choice).map(([end, cell]) => {
    const number = Array.isArray(cell) && candidates.findIndex((other) => isSame(other, cell)) + 1;
    return number && `${words[end]} ${number}`;
  });
  return parts.every(Boolean) && parts.join(" ");
}

function showControls() {
  showPanel(true);
  byId("reading").open = true;
  byId("reading").scrollIntoView({ block: "nearest" });
}
