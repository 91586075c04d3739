// The project's colours, for the canvas, for pixels and for the style sheets.

import { setup } from "./api.js";
import { between } from "./cells.js";

export const colours = setup.colours;

export const css = (colour, alpha = 1) => `rgb(${colour.join(" ")} / ${alpha})`;

export const mix = (from, to, fraction) => between(from, to, fraction).map(Math.round);

/** An opaque colour as one element of a Uint32Array over image data. */
export const pixel = (colour) => new Uint32Array(Uint8Array.of(...colour, 255).buffer)[0];

export const colourOf = (pixel) => [...new Uint8Array(Uint32Array.of(pixel).buffer, 0, 3)];

/** A gradient of `count` pixels from one colour to another. */
export const ramp = (from, to, count) =>
  Uint32Array.from({ length: count }, (_, i) => pixel(mix(from, to, i / (count - 1))));

// A pair of colours, for the two ends of a search, gives `--frontier` and `--far-frontier`.
const { style } = document.documentElement;
for (const [name, value] of Object.entries(colours)) {
  const [near, far] = Array.isArray(value[0]) ? value : [value];
  style.setProperty(`--${name}`, css(near));
  if (far) style.setProperty(`--far-${name}`, css(far));
}
