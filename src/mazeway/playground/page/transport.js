// Carries packets to the local server and back, and notices when it stops answering.

import { dismiss, warn } from "./notice.js";
import { pack } from "./packet.js";

const OFFLINE = "The server does not answer. Is mazeway play still running?";
const RETRY_MS = 700;
/** A busy server still answers a small request within this time. A suspended one does not. */
const ANSWER_MS = 3000;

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

const post = (action, body, signal) =>
  fetch(`api/${action}`, { method: "POST", body, signal, headers: { token: token() } });

const answers = () =>
  post("setup", pack({}, {}), AbortSignal.timeout(ANSWER_MS)).then(
    ({ ok }) => ok,
    () => false,
  );

async function waitForServer() {
  warn(OFFLINE);
  if (server.isOffline) return;
  server.isOffline = true;
  while (!(await answers())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  server.isOffline = false;
  dismiss();
  server.dispatchEvent(new Event("back"));
}

/** Return the reply's bytes as `packet`, or its `error`. Only mazeway's own errors are JSON. */
async function read(response) {
  if (response.ok) return { packet: await response.arrayBuffer() };
  const isJson = response.headers.get("Content-Type") === "application/json";
  return { error: isJson ? await response.json() : { message: await response.text() } };
}

/** Send a packet to an action, and return what `read` does. `signal` can cancel it. */
export async function send(action, body, signal) {
  const check = async () => server.isOffline || (await answers()) || waitForServer();
  const checking = setInterval(check, ANSWER_MS);
  try {
    return await read(await post(action, body, signal));
  } catch {
    signal?.throwIfAborted();
    waitForServer();
    throw new Error(OFFLINE);
  } finally {
    clearInterval(checking);
  }
}

/** Return a file in a form that the library can read. The server has every decoder. */
export const readable = async (file) => file;
