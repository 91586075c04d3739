// The "Save as" dialog: the formats that the maze can be saved in, and what each would lose.

import { ask } from "./api.js";
import { byId, element } from "./dom.js";
import { editor } from "./editor.js";
import { showingErrors } from "./notice.js";
import { rereading } from "./opening.js";
import { solvedBy } from "./stage.js";

/** Long enough for any browser to have begun the download. */
const LINK_MS = 60_000;

const showOffers = showingErrors(async () => {
  await rereading;
  const algorithm = await solvedBy();
  const { maze } = editor;
  const [facts, arrays] = maze.request;
  const askWithFile = (action, more) =>
    ask(action, { ...facts, origin: maze.origin, ...more }, { ...arrays, file: maze.source?.file });
  // The list does not depend on the picture, which is slow to read again, so do not send it.
  const { offers } = await (maze.picture
    ? ask("offers", { ...facts, algorithm, picture: true }, arrays)
    : askWithFile("offers", { algorithm }));

  const save = showingErrors(async ({ suffix, has_route }) => {
    byId("save-as").close();
    const { file } = await askWithFile("save", { suffix, algorithm: has_route ? algorithm : null });
    download(file, `${maze.name.replace(/\.[^.]*$/, "")}${has_route ? "-solved" : ""}${suffix}`);
  });
  const buttons = (reopens) =>
    offers.filter((each) => each.reopens === reopens).map((each) => button(each, save));
  byId("reopening").replaceChildren(...buttons(true));
  byId("exports").replaceChildren(...buttons(false));
  byId("save-as").showModal();
  byId("reopening").firstChild?.focus();
});

function button(offer, save) {
  const { name, suffix, note, has_route, is_refused } = offer;
  const node = element("button", element("span", name), element("code", suffix));
  if (note) node.append(element("small", note));
  return Object.assign(node, {
    value: (has_route ? "solved" : "") + suffix,
    disabled: is_refused,
    onclick: () => save(offer),
  });
}

function download(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_MS);
}

export function setUpSaving() {
  byId("download").onclick = showOffers;
}
