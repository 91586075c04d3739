// The timeline that all panes share: play, pause, step and seek.

import { byId, clamp, formatNumber, write } from "./dom.js";

const SLOWEST_RATE = 20;
const CRAWL_RATE = 4;
const SEARCH_SECONDS = 6;

class Timeline {
  steps = 0;
  /** How far a step back or forward goes: the fewest steps that can change what is shown. */
  stride = 1;
  playing = false;
  onchange = () => {};
  /** Infinity means the last step, even if an edit changes the length of the search. */
  #position = Infinity;
  #lastTick = 0;

  get step() {
    return Math.floor(Math.min(this.#position, this.steps));
  }

  /** Return a function that restores the current position and playing state. */
  snapshot() {
    const [position, playing] = [this.#position, this.playing];
    return () => {
      this.seek(position);
      if (playing) this.play();
    };
  }

  play() {
    if (this.step === this.steps) this.#position = 0;
    [this.playing, this.#lastTick] = [true, performance.now()];
    this.onchange();
  }

  toggle() {
    if (this.playing) this.seek(this.step);
    else this.play();
  }

  /** Pause at a step. */
  seek(step) {
    this.playing = false;
    this.#position = step > 0 && step >= this.steps ? Infinity : Math.max(0, step);
    this.onchange();
  }

  /** Advance by the time since the last frame, and show the position. */
  tick() {
    if (this.playing) {
      const [now, speed] = [performance.now(), byId("speed").value];
      const normalRate = Math.max(SLOWEST_RATE, this.steps / SEARCH_SECONDS);
      const rate = speed === "crawl" ? CRAWL_RATE : speed * normalRate;
      this.#position += rate * clamp((now - this.#lastTick) / 1000, 0, 0.25);
      this.#lastTick = now;
      if (this.#position >= this.steps) [this.playing, this.#position] = [false, Infinity];
    }
    Object.assign(byId("scrub"), { max: this.steps, value: this.step });
    write(byId("step"), `${formatNumber(this.step)} / ${formatNumber(this.steps)}`);
    byId("step").style.width = `${2 * formatNumber(this.steps).length + 2}ch`;
    const label = this.playing ? "Pause" : "Play";
    if (byId("play").ariaLabel === label) return;
    byId("play").ariaLabel = label;
    byId("play").querySelector("use").setAttribute("href", `icons.svg#${label.toLowerCase()}`);
  }
}

export const timeline = new Timeline();

byId("play").onclick = () => timeline.toggle();
byId("back").onclick = () => timeline.seek(timeline.step - timeline.stride);
byId("forward").onclick = () => timeline.seek(timeline.step + timeline.stride);
byId("scrub").oninput = (event) => timeline.seek(event.target.valueAsNumber);
