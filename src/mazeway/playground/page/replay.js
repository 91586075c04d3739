// Replays a search from the server, to any step. show/replay.py describes the arrays.

import { colours, mix, ramp } from "./colours.js";
import { Layer } from "./layer.js";
import { Route } from "./route.js";

const AGES = 64;
const isFrontier = Uint8Array.of(0, 1, 1, 0, 0);

// A colour for each state and age. Cells that are visited later are darker.
const PIXELS = Uint32Array.from([
  ...new Uint32Array(AGES),
  ...colours.frontier.flatMap((colour) => [...ramp(colour, colour, AGES)]),
  ...colours.explored.flatMap((colour, side) => [
    ...ramp(mix(colour, colours.floor, 0.1), mix(colour, colours.frontier[side], 0.36), AGES),
  ]),
]);

export class Replay {
  step = -1;
  frontier = 0;
  #played = 0;
  /** The index into the search's arrays. A long search has fewer of these frames than steps. */
  #frame = -1;

  constructor(search, maze) {
    this.search = search;
    this.steps = search.searchSteps;
    /** The steps from one frame to the next. */
    this.stride = Math.ceil(this.steps / Math.max(1, search.stops.length - 1)) || 1;
    this.layer = new Layer(...search.shape);
    this.grid = new Uint8Array(this.layer.pixels.length);
    this.route = new Route(maze, search.route, search.jumps);
  }

  get finished() {
    return this.step === this.steps;
  }

  get explored() {
    const { explored, traced, counts } = this.search;
    return this.finished ? explored : traced ? counts[this.#frame] : this.step;
  }

  /** The current cell of the search, `ago` steps back, if that is known. */
  head(ago = 0) {
    const { heads, shape, exact } = this.search;
    const index = heads[this.step - ago];
    return exact && index >= 0 ? [Math.floor(index / shape[1]), index % shape[1]] : null;
  }

  seek(step) {
    const { cells, states, stops, restarts } = this.search;
    const { grid, layer } = this;
    this.step = Math.min(step, this.steps);
    const frame = Math.floor((this.step * (stops.length - 1)) / (this.steps || 1));
    if (frame === this.#frame) return;
    const stop = stops[frame];
    const restart = restarts.findLast((event) => event < stop) ?? 0;
    if (this.#played > stop || (restart && this.#played <= restart)) {
      grid.fill(0);
      layer.pixels.fill(0);
      layer.touch();
      [this.#played, this.frontier] = [restart, 0];
    }
    const [pixels, ageing] = [layer.pixels, AGES / cells.length];
    let [first, last, frontier] = [grid.length, -1, this.frontier];
    for (let event = this.#played; event < stop; event++) {
      const cell = cells[event];
      const state = states[event];
      frontier += isFrontier[state] - isFrontier[grid[cell]];
      grid[cell] = state;
      pixels[cell] = PIXELS[state * AGES + Math.floor(event * ageing)];
      if (cell < first) first = cell;
      if (cell > last) last = cell;
    }
    layer.touch(first, last);
    [this.#frame, this.#played, this.frontier] = [frame, stop, frontier];
  }
}
