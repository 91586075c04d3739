// The project's colours, for the canvas, for pixels and for the style sheets.

import { setup } from "./api.js";

export const colours = setup.colours;

export const css = (colour, alpha = 1) => `rgb(${colour.join(" ")} / ${alpha})`;

export const mix = (from, to, share) =>
  from.map((value, i) => Math.round(value + (to[i] - value) * share));

/** An opaque colour as one element of a Uint32Array over image data. */
export const pixel = (colour) => new Uint32Array(Uint8Array.of(...colour, 255).buffer)[0];

export const colourOf = (pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)];

/** A gradient of `count` pixels from one colour to another. */
export const ramp = (from, to, count) =>
  Uint32Array.from({ length: count }, (_, i) => pixel(mix(from, to, i / (count - 1))));

const { start, goal, route, costly, explored, frontier } = colours;
const shared = {
  start,
  goal,
  route,
  costly,
  explored: explored[0],
  frontier: frontier[0],
  "far-explored": explored[1],
  "far-frontier": frontier[1],
};
for (const [name, colour] of Object.entries(shared)) {
  document.documentElement.style.setProperty(`--${name}`, css(colour));
}
