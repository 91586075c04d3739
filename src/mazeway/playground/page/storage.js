// Saves the drawing and its recent history in IndexedDB, so that they survive a reload or restart.
//
// Each tab has a record in "drawings". A maze's source is large and never changes, so it is
// written once, in "sources".

import { editor } from "./editor.js";
import { Maze } from "./maze.js";
import { warn } from "./notice.js";

const STORES = ["drawings", "sources"];
const MAX_DRAWINGS = 10;
/** Every change rewrites the history, so only the last step and this many bytes more are saved. */
const HISTORY_BYTES = 8e6;

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database = null;
let tab = null;
let hasWarned = false;
const written = new Set();

function warnOnce(error) {
  if (!hasWarned) warn(`This browser will not keep the drawing (${error.name}): download it.`);
  hasWarned = true;
}

/**
 * Return the saved drawing of this tab, or else of the most recent tab: `mazes` (the history,
 * ending with the current maze), `given` (the key of the command line's file), and `isOwn`
 * (whether it is this tab's).
 */
export async function loadDrawing() {
  try {
    const opening = indexedDB.open("mazeway");
    opening.onupgradeneeded = () => {
      for (const name of STORES) opening.result.createObjectStore(name, { keyPath: "id" });
    };
    database = await resultOf(opening);
    // A duplicated tab inherits the tab's id, but must not write to the same record.
    const before = sessionStorage.getItem("tab");
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    sessionStorage.setItem("tab", (tab = (isReload && before) || crypto.randomUUID()));
    return await load(before);
  } catch (error) {
    database = null;
    warnOnce(error);
    return { mazes: [] };
  }
}

async function load(name) {
  const [drawings, sources] = stores(database.transaction(STORES, "readwrite"));
  const records = (await resultOf(drawings.getAll())).sort((a, b) => b.time - a.time);
  const record = records.find(({ id }) => id === name) ?? records[0];
  if (!record) return { mazes: [] };

  for (const { id } of records.splice(MAX_DRAWINGS)) drawings.delete(id);
  const sourcesOf = ({ mazes }) => mazes.map(({ source }) => source).filter(Boolean);
  const needed = new Set([record, ...records].flatMap(sourcesOf));
  for (const id of await resultOf(sources.getAllKeys())) if (!needed.has(id)) sources.delete(id);

  const found = new Map();
  for (const id of new Set(sourcesOf(record))) found.set(id, await resultOf(sources.get(id)));
  const mazes = record.mazes.map((fields) => {
    const source = found.get(fields.source);
    return new Maze({ ...fields, source, origin: source ? fields.origin : null });
  });
  return { mazes, given: record.given, isOwn: record.id === name };
}

/** From now on, save every change. `given` is the key of the command line's file, if any. */
export function saveEachChange(given) {
  editor.on("load finish reread", () => {
    if (!database) return;
    try {
      write(given);
    } catch (error) {
      warnOnce(error);
    }
  });
}

function write(given) {
  const mazes = [editor.maze];
  let bytes = 0;
  for (const maze of editor.past.toReversed()) {
    if (mazes.length > 1 && (bytes += maze.bytes) > HISTORY_BYTES) break;
    mazes.unshift(maze);
  }
  const transaction = database.transaction(STORES, "readwrite");
  const [drawings, sources] = stores(transaction);
  for (const { source } of mazes) {
    if (source && !written.has(source.id)) sources.put(source);
    written.add(source?.id);
  }
  const fields = mazes.map((maze) => ({ ...maze, source: maze.source?.id }));
  drawings.put({ id: tab, time: Date.now(), given, mazes: fields });
  transaction.onabort = () => {
    written.clear();
    warnOnce(transaction.error);
  };
  // Commit now, because the page may be about to close.
  transaction.commit();
}

const stores = (transaction) => STORES.map((name) => transaction.objectStore(name));

/** Return a small value that this tab has kept over a reload, or undefined. */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name)) ?? undefined;
  } catch {
    return undefined; // storage is disabled
  }
}

export function keep(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch (error) {
    warnOnce(error);
  }
}
