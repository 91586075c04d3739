// Runs the actions of actions.py.

import { pack, unpack } from "./packet.js";
import { send } from "./transport.js";

let waiting = 0;

/** Mark the page as busy until a promise settles, and return its result. */
export function whileBusy(promise) {
  document.body.ariaBusy = ++waiting > 0;
  return promise.finally(() => (document.body.ariaBusy = --waiting > 0));
}

/** Run an action, and return its facts and its arrays as one object. `signal` can cancel it. */
export async function ask(action, facts = {}, arrays = {}, signal = undefined) {
  const { packet, error } = await whileBusy(send(action, pack(facts, arrays), signal));
  if (error) throw Object.assign(new Error(), error);
  return unpack(packet);
}

/** The library's tables of algorithms, kinds and formats, and its colours. */
export const setup = await ask("setup");
