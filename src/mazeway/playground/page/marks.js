// Draws the marks on the maze: ends, portals, wrapped edges, candidate ends and the cursor.

import { camera } from "./camera.js";
import { colours, css } from "./colours.js";
import { addArc, circle, dashes, fill, letter, outline } from "./pen.js";

/** With more portals, no lines join them: the lines would hide the maze. */
const MAX_JOINED_PORTALS = 12;

export const endRadius = () => Math.max(0.44, 7 / camera.scale);
export const candidateRadius = () => Math.max(0.5, 15 / camera.scale);

export function drawEnds(pen, grid, { start, goal }) {
  const radius = endRadius();
  for (const [cells, colour, corner, name, ink] of [
    [goal, colours.goal, 0.3, "G", colours.wall],
    [start, colours.start, 1, "S", colours.floor],
  ]) {
    const centres = cells.map((cell) => grid.centre(cell));
    pen.beginPath();
    for (const [y, x] of centres)
      pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, corner * radius);
    outline(pen, css(colours.floor), radius * 0.4);
    fill(pen, css(colour));
    pen.fillStyle = css(ink);
    if (cells.length <= 100) for (const centre of centres) letter(pen, name, centre, 1.3 * radius);
  }
}

/** Both ends of a portal show the same number. The exit of a one-way portal is hollow. */
export function drawPortals(pen, grid, links, pending) {
  if (links.length <= MAX_JOINED_PORTALS) {
    pen.beginPath();
    for (const { a, b } of links) addArc(pen, grid.centre(a), grid.centre(b));
    dashes(pen, css(colours.jump, 0.5), 1.5 / camera.scale);
  }
  const radius = 0.9 * endRadius();
  for (const [i, { a, b, one_way }] of links.entries()) {
    badge(pen, grid.centre(a), radius, i + 1, colours.jump, false);
    badge(pen, grid.centre(b), radius, i + 1, colours.jump, one_way);
  }
  if (pending) badge(pen, grid.centre(pending), radius, "?", colours.jump, true);
}

/** Draw a dashed line along each edge that wraps around. */
export function drawSeams(pen, { extent: [height, width] }, [down, across]) {
  const gap = 3 / camera.scale;
  pen.beginPath();
  for (const y of down ? [-gap, height + gap] : []) [pen.moveTo(0, y), pen.lineTo(width, y)];
  for (const x of across ? [-gap, width + gap] : []) [pen.moveTo(x, 0), pen.lineTo(x, height)];
  dashes(pen, css(colours.jump), gap);
}

/** Draw the letters of a text maze, and a numbered ring on each cell that may be an end. */
export function drawCandidates(pen, grid, { marks, candidates }) {
  pen.fillStyle = css(colours.route);
  for (const [mark, cells] of Object.entries(marks))
    for (const cell of cells) letter(pen, mark, grid.centre(cell), 0.75);
  for (const [i, cell] of candidates.entries())
    badge(pen, grid.centre(cell), 0.8 * candidateRadius(), i + 1, colours.route, true);
}

export function drawCursor(pen, grid, { cell, width }) {
  pen.beginPath();
  if (width > 1) circle(pen, grid.centre(cell), width / 2);
  else grid.trace(pen, cell);
  outline(pen, css(colours.floor), 3.5 / camera.scale);
  outline(pen, css(colours.start), 1.75 / camera.scale);
}

function badge(pen, centre, radius, text, colour, isHollow) {
  circle(pen, centre, radius);
  fill(pen, isHollow ? css(colours.floor, 0.85) : css(colour));
  outline(pen, css(colour), radius / 5);
  pen.fillStyle = css(isHollow ? colour : colours.floor);
  letter(pen, text, centre, radius * Math.min(1.3, 2.4 / String(text).length));
}
