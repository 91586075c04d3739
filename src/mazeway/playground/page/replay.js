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

  constructor(search, maze) {
    this.search = search;
    this.steps = search.stops.length - 1;
    this.layer = new Layer(...search.shape);
    this.grid = new Uint8Array(this.layer.pixels.length);
    this.route = new Route(maze, search.route, search.jumps);
  }

  get finished() {
    return this.step === this.steps;
  }

  get explored() {
    return this.finished ? this.search.explored : this.search.counts[this.step];
  }

  /** The steps that the search has taken so far, if that is known. */
  get taken() {
    const { traced, exact, searchSteps } = this.search;
    return traced && this.finished ? searchSteps : traced && exact ? this.step : null;
  }

  /** The current cell of the search, `ago` steps back, if that is known. */
  head(ago = 0) {
    const { heads, shape, exact } = this.search;
    const index = heads[this.step - ago];
    return exact && index >= 0 ? [Math.floor(index / shape[1]), index % shape[1]] : null;
  }

  seek(step) {
    step = Math.min(step, this.steps);
    if (step === this.step) return;
    const { cells, states, stops, restarts } = this.search;
    const { grid, layer } = this;
    const stop = stops[step];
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
    [this.step, this.#played, this.frontier] = [step, stop, frontier];
  }
}
