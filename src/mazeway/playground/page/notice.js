// The bar that says what went wrong. It has its own space in the layout, so it covers no cell.

import { byId } from "./dom.js";

const notice = byId("notice");
notice.querySelector("button").onclick = dismiss;

let complaint = "";
let warning = "";

function show() {
  notice.hidden = !complaint && !warning;
  notice.querySelector("p").textContent = complaint || warning;
}

/** Say why the last action failed. The next action removes this. */
export function complain(message) {
  complaint = message;
  show();
}

/** Say what is wrong for longer than one action. */
export function warn(message) {
  warning = message;
  show();
}

export function dismiss() {
  complaint = warning = "";
  show();
}

/** Wrap an action so that its failure is shown as a message. */
export function showingErrors(action) {
  return async (...args) => {
    complain("");
    try {
      await action(...args);
    } catch (error) {
      complain(error.message);
    }
  };
}
