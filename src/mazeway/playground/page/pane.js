// One algorithm: its menu, its search, its counts and its canvas.

import { ask, setup } from "./api.js";
import { byId, calm, element, figure, write } from "./dom.js";
import { editor } from "./editor.js";
import { paint } from "./painter.js";
import { Replay } from "./replay.js";

const PROMISES = {
  shortest: "Shortest route",
  "fewest moves": "Fewest moves",
  "any route": "Any route",
};
const REVEAL_MS = 700;

export class Pane {
  replay = null;
  #refusal = "";
  #running = null;
  #stale = false;
  #finishedAt = -Infinity;

  constructor(algorithm) {
    this.root = byId("pane").content.firstElementChild.cloneNode(true);
    this.canvas = this.#part("canvas");
    this.menu = this.#part("select");
    for (const [promise, label] of Object.entries(PROMISES)) {
      const names = Object.keys(setup.algorithms).filter(
        (name) => setup.algorithms[name][0] === promise,
      );
      this.menu.append(
        Object.assign(element("optgroup", ...names.map((name) => new Option(name))), { label }),
      );
    }
    this.menu.value = algorithm;
  }

  /** Search the maze as it now is. Edits made meanwhile share one more search, not one each. */
  search() {
    this.#stale = true;
    return (this.#running ??= this.#catchUp().finally(() => (this.#running = null)));
  }

  async #catchUp() {
    while (this.#stale) {
      this.#stale = false;
      const { maze } = editor;
      const [facts, arrays] = maze.request;
      let [replay, refusal] = [null, ""];
      try {
        if (!maze.missingEnd)
          replay = new Replay(
            await ask("search", { ...facts, algorithm: this.menu.value }, arrays),
          );
      } catch (error) {
        refusal = error.message;
      }
      if (maze !== editor.maze) continue;
      [this.replay, this.#refusal] = [replay, refusal];
      this.onsearch();
    }
  }

  forget() {
    [this.replay, this.#refusal] = [null, ""];
  }

  /** Draw a step, and say whether the picture is still moving. */
  draw(step, ground, cursor) {
    const { replay, canvas } = this;
    const wasSearching = replay && replay.step >= 0 && !replay.finished;
    replay?.seek(step);
    if (wasSearching && replay.finished && !calm) this.#finishedAt = performance.now();
    const share = Math.min(1, (performance.now() - this.#finishedAt) / REVEAL_MS);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    paint(canvas.getContext("2d"), { ground, replay, reveal: share * (2 - share), cursor });
    this.#describe(ground.maze, cursor);
    return share < 1;
  }

  showFirst(isFirst) {
    this.#part(".first").hidden = !isFirst;
  }

  #describe(maze, cursor) {
    const { replay } = this;
    const search = replay?.search;
    const solved = replay?.finished && search.found;
    const counts = {
      explored: replay && figure(replay.explored),
      holder: search?.depthFirst ? "Stack" : "Frontier",
      frontier: search?.traced && search.exact && figure(replay.frontier),
      steps: solved && figure(search.steps),
      cost: solved && figure(search.cost),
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
    this.#say(".message", this.#message(maze));
    this.#say(".cell", cursor && describeCell(maze, cursor.cell));
  }

  #message(maze) {
    if (maze.missingEnd) return `Click where the ${maze.missingEnd} is`;
    if (!this.replay) return this.#refusal;
    const { found, reason, traced } = this.replay.search;
    if (!found && this.replay.finished) return reason;
    return traced ? "" : "This search has too many steps to replay.";
  }

  #say(selector, text) {
    this.#part(selector).hidden = !text;
    write(this.#part(selector), text || "");
  }

  #part(selector) {
    return this.root.querySelector(selector);
  }
}

function verdictOn({ found, shortest, excess, cost }) {
  if (!found) return ["No route", "bad"];
  if (!excess) return [shortest ? "Shortest" : "Shortest, by luck", "good"];
  const percent = (100 * excess) / (cost - excess);
  return [
    percent >= 1 && percent < 1e6
      ? `${figure(Math.round(percent))}% over the best`
      : "Not the shortest",
    "warn",
  ];
}

function duration(seconds) {
  const [value, unit] =
    seconds < 1e-3 ? [seconds * 1e6, "µs"] : seconds < 1 ? [seconds * 1e3, "ms"] : [seconds, "s"];
  return `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
}

function describeCell(maze, cell) {
  const ground = maze.isWall(cell)
    ? " · wall"
    : maze.costs
      ? ` · cost ${figure(maze.costs[maze.index(cell)])}`
      : "";
  return `row ${cell[0]}, col ${cell[1]}${ground}`;
}
