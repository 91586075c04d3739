// Helpers that draw strokes and text on a canvas whose unit is one cell.

export function fill(pen, colour, ...path) {
  pen.fillStyle = colour;
  pen.fill(...path);
}

export function outline(pen, colour, width, ...path) {
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.stroke(...path);
}

/** Stroke the pen's path in dashes. */
export function dashes(pen, colour, width) {
  pen.setLineDash([1.5 * width, 2.5 * width]);
  outline(pen, colour, width);
  pen.setLineDash([]);
}

/** Begin a path with a circle. */
export function circle(pen, [y, x], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Add an arc between two points to the path. It shows a jump, as opposed to a walk. */
export function addArc(pen, from, to) {
  const [[y, x], [lastY, lastX]] = String(from) < String(to) ? [from, to] : [to, from];
  pen.moveTo(x, y);
  const bend = [(x + lastX) / 2 + (lastY - y) / 6, (y + lastY) / 2 - (lastX - x) / 6];
  pen.quadraticCurveTo(...bend, lastX, lastY);
}

/** Draw text. Browsers reject a font size below one pixel, so a larger font is scaled down. */
export function letter(pen, text, [y, x], size) {
  pen.save();
  pen.transform(size / 20, 0, 0, size / 20, x, y);
  pen.fillText(text, 0, 7.2);
  pen.restore();
}
