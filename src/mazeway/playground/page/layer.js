// An image with one pixel per cell. Only the rows that changed are copied to its canvas.

export class Layer {
  #image;
  #canvas = document.createElement("canvas");
  #first = Infinity;
  #last = -1;

  /** The layer starts transparent, or with the RGBA `bytes` if they are given. */
  constructor(rows, cols, bytes) {
    const data = new Uint8ClampedArray(bytes?.buffer ?? 4 * rows * cols);
    this.#image = new ImageData(data, cols, rows);
    Object.assign(this.#canvas, { width: cols, height: rows });
    this.pixels = new Uint32Array(this.#image.data.buffer);
    if (bytes) this.touch();
  }

  /** Mark the pixels between two flat indices as changed. */
  touch(first = 0, last = this.pixels.length - 1) {
    this.#first = Math.min(this.#first, first);
    this.#last = Math.max(this.#last, last);
  }

  /** The pixel at these fractions of the height and the width. */
  at(down, across) {
    const { width, height } = this.#image;
    return this.pixels[Math.floor(down * height) * width + Math.floor(across * width)];
  }

  get canvas() {
    if (this.#first <= this.#last) {
      const { width } = this.#image;
      const [top, bottom] = [this.#first, this.#last].map((index) => Math.floor(index / width));
      const pen = this.#canvas.getContext("2d");
      pen.putImageData(this.#image, 0, 0, 0, top, width, bottom - top + 1);
      [this.#first, this.#last] = [Infinity, -1];
    }
    return this.#canvas;
  }
}
