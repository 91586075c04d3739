// Opens files from the button, a drop or a paste, and has the controls for how they are read.

import { ask, setup, whileBusy } from "./api.js";
import { byId, element, formatNumber } from "./dom.js";
import { editor } from "./editor.js";
import { ENDS, Maze } from "./maze.js";
import { complain, showingErrors } from "./notice.js";
import { showQuestion } from "./question.js";
import { snapReach } from "./tools.js";
import { readable, server } from "./transport.js";

/** The `origin`, the `file` and the `error` of an unreadable file, until that is dismissed. */
let failed = null;
const controls = {};

/** The file that the controls and the question are about, if there is one. */
function currentFile() {
  const { origin, source } = editor.maze ?? {};
  return failed ?? (origin && { origin, file: source.file });
}

/** Read a file. Nothing changes until the server succeeds, so a bad file loses no drawing. */
export async function read(origin, file, isWanted = editor.startLoad()) {
  complain("");
  try {
    const maze = Maze.from(await ask("read", { origin }, { file }), file);
    if (isWanted()) editor.load(maze);
  } catch (error) {
    if (isWanted() && !server.isOffline) failed = { origin, file, error };
    show();
  }
}

function readWith(changes) {
  const { origin, file } = currentFile();
  const question = `Read ${origin.name} again, without your changes? Undo can bring them back.`;
  if (!failed && editor.maze.isEdited && !confirm(question)) return show();
  const options = Object.entries({ ...origin.options, ...changes });
  read(
    { ...origin, options: Object.fromEntries(options.filter(([, value]) => value !== null)) },
    file,
  );
}

const open = showingErrors(async (file) => {
  const isWanted = editor.startLoad();
  if (file.size > setup.maxUpload) {
    const limit = formatNumber(setup.maxUpload / 1e6);
    throw new Error(`${file.name}: this is past the playground's limit of ${limit} MB.`);
  }
  const content = await whileBusy((await whileBusy(readable(file))).arrayBuffer()).catch(() => {
    throw new Error(`${file.name}: this cannot be read. Is it a folder?`);
  });
  await read({ name: file.name, options: {} }, new Uint8Array(content), isWanted);
});

function openOne(files) {
  if (files.length > 1) complain("Open one file at a time.");
  else if (files.length) open(files[0]);
}

/** The latest call of `rereadForEnds`. */
export let rereading = null;

/** Read a picture again with its new ends: the reader can tell a letter or a margin from a wall. */
async function rereadForEnds() {
  const { maze } = editor;
  if (!maze.unsettled || maze.missingEnd) return;
  const [requested, reach] = [{ ...maze.ends }, snapReach()];
  const origin = { ...maze.origin, options: { ...maze.origin.options, ...requested } };
  const isCurrent = () =>
    maze === editor.maze && ENDS.every((end) => maze.ends[end] === requested[end]);
  try {
    const again = await ask("read", { origin }, { file: maze.source.file });
    const offWall = (cell) => maze.nearestOpen(maze.grid.centre(cell), reach) ?? cell;
    const ends = () => Object.fromEntries(ENDS.map((end) => [end, again.ends[end].map(offWall)]));
    if (isCurrent()) editor.reread({ walls: again.walls.slice(), origin: again.origin }, ends);
  } catch (error) {
    if (server.isOffline || !isCurrent()) return;
    editor.reread({ walls: maze.wallsAsRead, origin: maze.origin }, () => requested);
    complain(error.message);
  }
}

function show() {
  const { name, options = {} } = currentFile()?.origin ?? {};
  byId("reads").textContent = name
    ? `These apply to ${name}.`
    : `Drop or paste one file. The formats are: ${setup.reads.join(", ")}.`;
  for (const [option, input] of Object.entries(controls)) {
    const value = String(options[option] ?? "").replaceAll("\n", " ");
    Object.assign(input, { value, checked: options[option] === true, disabled: !name });
  }
  const others = Object.entries(options).filter(([option]) => !(option in controls));
  byId("answers").replaceChildren(...others.map(answerButton));
  showQuestion(failed?.error, readWith);
}

/** Show an answer that has no control, as a button that takes it back. */
function answerButton([option, value]) {
  const text = `${option.replaceAll("_", " ")} ${value === true ? "" : value} ✕`;
  const onclick = () => readWith({ [option]: null });
  return Object.assign(element("button", text), { title: "Read the file without this", onclick });
}

/** A control's value, or null. Quotes are removed, because people copy them from messages. */
function valueOf({ type, value, checked }) {
  if (type === "checkbox") return checked || null;
  if (!value) return null;
  return type === "number" ? Number(value) : value.replace(/^['"‘“](.+)['"’”]$/, "$1");
}

function addControls() {
  for (const [option, [label, type]] of Object.entries(setup.reading)) {
    const input = Object.assign(element("input"), {
      id: `read-${option}`,
      type,
      spellcheck: false,
    });
    const isCheckbox = type === "checkbox";
    input.onchange = () => readWith({ [option]: valueOf(input) });
    const row = element("label", ...(isCheckbox ? [input, label] : [label, input]));
    row.classList.toggle("check", isCheckbox);
    byId("answers").before(row);
    controls[option] = input;
  }
}

export function setUpOpening() {
  addControls();
  const dismissFailure = () => {
    failed = null;
    show();
  };
  byId("dismiss-failure").onclick = dismissFailure;
  editor.on("load", dismissFailure);
  editor.on("finish reread", show);
  const reread = () => (rereading = rereadForEnds());
  editor.on("load finish", reread);
  server.addEventListener("back", reread);

  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    openOne(target.files);
    target.value = "";
  };
  document.ondragover = (event) => {
    event.preventDefault();
    byId("drop").hidden = !event.dataTransfer.types.includes("Files");
  };
  document.ondragleave = (event) => (byId("drop").hidden ||= !event.relatedTarget);
  document.ondrop = (event) => {
    event.preventDefault();
    byId("drop").hidden = true;
    openOne(filesIn(event.dataTransfer, "dropped"));
  };
  document.onpaste = ({ target, clipboardData }) => {
    if (!target.matches?.("[type=text], [type=number]")) openOne(filesIn(clipboardData, "pasted"));
  };
}

/** Cells copied from a spreadsheet arrive both as text and as a picture. Prefer the text. */
function filesIn(transfer, name) {
  const text = transfer.getData("text");
  const isGrid = text.trim().includes("\n") && !transfer.types.includes("text/uri-list");
  return text && (isGrid || !transfer.files.length) ? [new File([text], name)] : transfer.files;
}
