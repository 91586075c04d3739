// Carries packets to a worker that runs the library. It replaces the page's own transport.js.

/** A search that is no longer wanted may run this long. Then the worker is started anew. */
const PATIENCE_MS = 1000;

/** How JPEG, WebP, AVIF and HEIC begin, as text. Each of JPEG's first bytes is invalid UTF-8. */
const FOR_THE_BROWSER = /^(\ufffd{3}|RIFF.+WEBP|.{4}ftyp)/s;

/** There is no server to lose. */
export const server = Object.assign(new EventTarget(), { isOffline: false });

const progress = Object.assign(document.createElement("progress"), { id: "loading" });
progress.ariaLabel = progress.title = "Loading the searches";
document.getElementById("about").after(progress);

/** The actions whose first answer is a file, so that a maze is drawn before the library loads. */
const prepared = new Set(["setup", "generate"]);

let worker;
let onReply;
let queue = Promise.resolve();

function startWorker() {
  worker?.terminate();
  Object.assign(progress, { value: 0.05, hidden: false });
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => {
    if (!data.progress) onReply(data);
    else Object.assign(progress, { value: data.progress, hidden: data.progress === 1 });
  };
}

async function exchange(action, body, signal) {
  signal?.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers();
  let waitedMs = 0;
  const watching = setInterval(() => {
    waitedMs += signal?.aborted && progress.hidden ? PATIENCE_MS / 10 : 0;
    if (waitedMs < PATIENCE_MS) return;
    startWorker();
    reject(signal.reason);
  }, PATIENCE_MS / 10);
  onReply = resolve;
  worker.postMessage({ action, body });
  return promise.finally(() => clearInterval(watching));
}

/** Send a packet to an action, and return the reply's bytes as `packet`, or its `error`. */
export async function send(action, body, signal) {
  if (prepared.delete(action) && !progress.hidden)
    return { packet: await (await fetch(`${action}.bin`)).arrayBuffer() };
  const reply = queue.then(() => exchange(action, body, signal));
  queue = reply.catch(() => {});
  return reply;
}

/** Return a file in a form that the library can read. Here Pillow has no codec for photographs. */
export async function readable(file) {
  if (!FOR_THE_BROWSER.test(await file.slice(0, 12).text().catch(() => ""))) return file;
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name}: this browser cannot decode this picture. Is it damaged?`);
  });
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d").drawImage(picture, 0, 0);
  return canvas.convertToBlob();
}

startWorker();
