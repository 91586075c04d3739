// Small helpers for the page. Strings are always inserted as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export const reducedMotion = matchMedia("(prefers-reduced-motion)").matches;

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const formatNumber = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 2 : 0 });

export function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Show the buttons that pass `test` as pressed, and the others as not pressed. */
export function press(buttons, test) {
  for (const button of buttons) button.ariaPressed = test(button);
}
