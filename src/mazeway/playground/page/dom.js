// Small helpers for the page. Words only ever reach it as text, never as markup.

export const byId = (id) => document.getElementById(id);

export const reducedMotion = matchMedia("(prefers-reduced-motion)").matches;

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const formatNumber = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 2 : 0 });

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Of several buttons, show as pressed those that pass a test. */
export function press(buttons, test) {
  for (const button of buttons) button.ariaPressed = test(button);
}

const notice = byId("notice");
notice.querySelector("button").onclick = dismiss;

export function notify(message, isError = false) {
  notice.hidden = false;
  notice.classList.toggle("error", isError);
  notice.querySelector("p").textContent = message;
}

export function dismiss() {
  notice.hidden = true;
}

/** Wrap an action so that its failure is shown as a message. */
export function showingErrors(action) {
  return async (...given) => {
    dismiss();
    try {
      await action(...given);
    } catch (error) {
      notify(error.message, true);
    }
  };
}
