// The controls that show and set the rules of movement.

import { setup } from "./api.js";
import { byId, formatNumber } from "./dom.js";
import { editor } from "./editor.js";

const HEXAGONS = {
  "hex-even-r": "6: hexagons, even rows shifted",
  "hex-odd-q": "6: hexagons, odd columns shifted",
  "hex-even-q": "6: hexagons, even columns shifted",
  "hex-axial": "6: hexagons, slanting",
};

/** A menu's values are JSON. These label a value from a file that is not on the menu yet. */
const CUSTOM_LABELS = {
  moves: (moves) => (Array.isArray(moves) ? `${moves.length} jumps of its own` : HEXAGONS[moves]),
  diagonal: (length) => `${formatNumber(length)} steps`,
};
const MENUS = ["moves", "diagonal", "cut_corners", "charge", "wrap"];

function show() {
  const { rules, costs, picture, forbidden } = editor.maze;
  for (const rule of MENUS) {
    const [menu, value] = [byId(rule), JSON.stringify(rules[rule])];
    if (![...menu].some((option) => option.value === value))
      menu.append(new Option(CUSTOM_LABELS[rule](rules[rule]), value));
    menu.value = value;
  }
  byId("turn").value = rules.turn;
  const isSquare = rules.spacing[0] === rules.spacing[1];
  for (const option of byId("moves"))
    option.disabled = JSON.parse(option.value) in setup.hexagons && Boolean(picture || !isSquare);
  byId("diagonal").disabled = rules.moves !== 8 || !isSquare;
  // The forbidden steps are stored per move, so the moves cannot change.
  byId("moves").disabled = byId("wrap").disabled = Boolean(forbidden);
  byId("cut_corners").disabled = ![8, 16].includes(rules.moves) || Boolean(forbidden);
  byId("charge").disabled = !costs || rules.moves === "any-angle";
}

export function setUpRules() {
  for (const rule of MENUS) {
    byId(rule).onchange = () => {
      const changes = { [rule]: JSON.parse(byId(rule).value) };
      editor.setRules(changes.moves === 16 ? { ...changes, diagonal: null } : changes);
    };
  }
  byId("turn").onchange = ({ target }) =>
    editor.setRules({ turn: Math.max(0, target.valueAsNumber || 0) });
  editor.on("load finish", show);
}
