// Requests to the server. The format of a packet is described in packet.py.

import { dismiss, notify } from "./dom.js";

const OFFLINE = "The server does not answer. Is mazeway play still running?";
const RETRY_MS = 700;

const TYPES = {
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

const padding = (length) => -length & 7;

function pack(facts, arrays) {
  const typeOf = (array) => Object.keys(TYPES).find((type) => array instanceof TYPES[type]);
  const present = Object.entries(arrays).filter(([, array]) => array);
  const listed = present.map(([name, array]) => [name, typeOf(array), array.length]);
  const head = new TextEncoder().encode(JSON.stringify({ facts, arrays: listed }));
  const parts = [Uint32Array.of(head.length), head, new Uint8Array(padding(4 + head.length))];
  for (const [, array] of present) parts.push(array, new Uint8Array(padding(array.byteLength)));
  return new Blob(parts);
}

function unpack(buffer) {
  let at = 4 + new DataView(buffer).getUint32(0, true);
  const { facts, arrays } = JSON.parse(new TextDecoder().decode(buffer.slice(4, at)));
  for (const [name, type, count] of arrays) {
    at += padding(at);
    facts[name] = new TYPES[type](buffer, at, count);
    at += facts[name].byteLength;
  }
  return facts;
}

/** Return an error's message, options and choices. Only mazeway's own errors are JSON. */
async function readError(response) {
  const isJson = response.headers.get("Content-Type") === "application/json";
  return isJson ? response.json() : { message: await response.text() };
}

/** Emits "back" when the server answers again after being offline. */
export const server = Object.assign(new EventTarget(), { isOffline: false });

const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");

/** The token gives access to the server's file. All tabs share the newest, to survive a restart. */
function token() {
  try {
    if (tokenInAddress()) localStorage.setItem("token", tokenInAddress());
    history.replaceState(null, "", location.pathname);
    return localStorage.getItem("token") ?? "";
  } catch {
    return tokenInAddress() ?? ""; // storage is disabled
  }
}

// Pasting a URL with a new token changes only the hash, which does not reload the page.
addEventListener("hashchange", () => tokenInAddress() && location.reload());

const post = (action, body) =>
  fetch(`api/${action}`, { method: "POST", body, headers: { token: token() } });

async function waitForServer() {
  server.isOffline = true;
  while (!(await post("setup", pack({}, {})).catch(() => null))?.ok)
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  server.isOffline = false;
  dismiss();
  server.dispatchEvent(new Event("back"));
}

let waiting = 0;

/** Run one of the server's actions, and return its facts and its arrays as one object. */
export async function ask(action, facts = {}, arrays = {}) {
  const body = pack(facts, arrays);
  document.body.ariaBusy = ++waiting > 0;
  try {
    const response = await post(action, body).catch(() => {
      notify(OFFLINE, true);
      if (!server.isOffline) waitForServer();
      throw new Error(OFFLINE);
    });
    if (!response.ok) throw Object.assign(new Error(), await readError(response));
    return unpack(await response.arrayBuffer());
  } finally {
    document.body.ariaBusy = --waiting > 0;
  }
}

/** The server's tables of algorithms, kinds and formats, and its colours. */
export const setup = await ask("setup");
