// One algorithm: its menu, its search, its counts and its canvas.

import { ask, setup } from "./api.js";
import { byId, element, formatNumber, reducedMotion, write } from "./dom.js";
import { editor } from "./editor.js";
import { paint } from "./painter.js";
import { Replay } from "./replay.js";
import { server } from "./transport.js";

const GROUP_LABELS = {
  shortest: "Shortest route",
  "fewest moves": "Fewest moves",
  "any route": "Any route",
};
const REVEAL_MS = 700;

export class Pane {
  replay = null;
  #errorText = "";
  #setAside = null;
  /** The running search: its `promise`, its `stopper`, and whether an edit has made it stale. */
  #run = null;
  #finishedAt = -Infinity;

  constructor(algorithm) {
    this.root = byId("pane").content.firstElementChild.cloneNode(true);
    this.canvas = this.#part("canvas");
    this.menu = this.#part("select");
    const groups = Map.groupBy(Object.entries(setup.algorithms), ([, [finds]]) => finds);
    for (const [finds, rows] of groups) {
      const group = element("optgroup", ...rows.map(([name]) => new Option(name)));
      this.menu.append(Object.assign(group, { label: GROUP_LABELS[finds] ?? finds }));
    }
    this.menu.value = algorithm;
  }

  /** Only auto can search at any angle. The algorithm from before returns with other moves. */
  suit({ rules }) {
    const { menu } = this;
    if (menu.disabled === (rules.moves === "any-angle")) return;
    menu.disabled = !menu.disabled;
    if (menu.disabled) this.#setAside = menu.value;
    menu.value = menu.disabled ? "auto" : this.#setAside;
  }

  /** Search the current maze. All edits made during a search cause only one more search. */
  search() {
    const isRunning = Boolean(this.#run);
    this.#run ??= { ...Promise.withResolvers(), stopper: new AbortController() };
    this.#run.isStale = true;
    if (!isRunning) this.#runUntilCurrent(this.#run);
    return this.#run.promise;
  }

  /** Wait until no search is running. */
  async idle() {
    while (this.#run) await this.#run.promise;
  }

  async #runUntilCurrent(run) {
    this.root.ariaBusy = true;
    while (run.isStale && run === this.#run) {
      run.isStale = false;
      const { maze } = editor;
      const [replay, errorText] = await this.#ask(maze, run.stopper.signal);
      if (run !== this.#run || maze !== editor.maze) continue;
      [this.replay, this.#errorText] = [replay, errorText];
      this.onsearch();
    }
    if (run === this.#run) [this.#run, this.root.ariaBusy] = [null, false];
    run.resolve();
  }

  async #ask(maze, signal) {
    if (!maze.canBeSearched) return [null, ""];
    const [facts, arrays] = maze.request;
    try {
      const search = await ask("search", { ...facts, algorithm: this.menu.value }, arrays, signal);
      return [new Replay(search, maze), ""];
    } catch (error) {
      return [null, server.isOffline ? "" : error.message];
    }
  }

  /** Discard the search that is shown, and any that is still running. */
  forget() {
    this.#run?.stopper.abort();
    [this.replay, this.#errorText, this.#run] = [null, "", null];
  }

  /** Draw a step. Returns true while the route is still being animated. */
  draw(step, ground, cursor) {
    const { replay, canvas } = this;
    const wasSearching = replay && replay.step >= 0 && !replay.finished;
    replay?.seek(step);
    if (wasSearching && replay.finished && !reducedMotion) this.#finishedAt = performance.now();
    const progress = Math.min(1, (performance.now() - this.#finishedAt) / REVEAL_MS);
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    paint(canvas.getContext("2d"), { ground, replay, reveal: progress * (2 - progress), cursor });
    this.#describe(ground.maze, cursor);
    return progress < 1;
  }

  /** In a race, show the number of search steps, and the `place` once it is known. */
  showPlace(isRacing, place) {
    const taken = this.replay?.step ?? null;
    this.#part(".standing").hidden = !isRacing;
    const atLeast = this.replay?.finished && !this.replay.search.traced ? "at least " : "";
    write(this.#part("[data-count=taken]"), taken === null ? "–" : atLeast + formatNumber(taken));
    this.#showText(".place", place);
    this.#part(".place").dataset.mood = place === "Second" ? "" : "good";
  }

  #describe(maze, cursor) {
    const { replay } = this;
    const search = replay?.search;
    const solved = replay?.finished && search.found;
    const counts = {
      explored: replay && formatNumber(replay.explored),
      holder: search?.depthFirst ? "Stack" : "Frontier",
      frontier: search?.traced && search.exact && formatNumber(replay.frontier),
      steps: solved && formatNumber(search.steps),
      cost: solved && formatNumber(search.cost),
      time: replay?.finished && duration(search.seconds),
    };
    for (const [name, text] of Object.entries(counts))
      write(this.#part(`[data-count=${name}]`), text || "–");

    const chosen =
      this.menu.value === "auto" && search && `chose ${search.algorithm}: ${search.choice}`;
    write(this.#part(".summary"), chosen || setup.algorithms[this.menu.value][1]);
    const [verdict, mood] = replay?.finished ? verdictOn(search) : ["", ""];
    write(this.#part(".verdict"), verdict);
    this.#part(".verdict").dataset.mood = mood;
    this.#showText(".message", cursor.refusal || this.#message());
    this.#showText(".cell", cursor.cell && describeCell(maze, cursor.cell));
  }

  #message() {
    if (!this.replay) return this.#errorText;
    const { found, reason, traced } = this.replay.search;
    if (!found && this.replay.finished) return reason;
    return traced ? "" : "This search has too many steps to replay.";
  }

  #showText(selector, text) {
    this.#part(selector).hidden = !text;
    write(this.#part(selector), text || "");
  }

  #part(selector) {
    return this.root.querySelector(selector);
  }
}

function verdictOn({ found, outcome, lucky, excess, cost, algorithm }) {
  if (!found) return outcome === "gave-up" ? ["Gave up", "warn"] : ["No route", "bad"];
  if (algorithm === "marching") return ["Nearly shortest", "good"];
  if (!excess) return [lucky ? "Shortest, by luck" : "Shortest", "good"];
  const percent = (100 * excess) / (cost - excess);
  if (percent < 1 || percent >= 1e6) return ["Not the shortest", "warn"];
  return [`${formatNumber(Math.round(percent))}% over the best`, "warn"];
}

function duration(seconds) {
  const [value, unit] =
    seconds < 1e-3 ? [seconds * 1e6, "µs"] : seconds < 1 ? [seconds * 1e3, "ms"] : [seconds, "s"];
  return `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
}

function describeCell(maze, cell) {
  const place = `row ${cell[0]}, col ${cell[1]}`;
  if (maze.isWall(cell)) return `${place} · wall`;
  return maze.costs ? `${place} · cost ${formatNumber(maze.costs[maze.index(cell)])}` : place;
}
