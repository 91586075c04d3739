// Every change to the maze, and the history that undoes it.
//
// Events: "load" for another maze, "paint" for cells (with the first and last flat index),
// "change" after anything that needs a new search, "begin", "finish" and "abandon" for a gesture,
// "reread" when a picture has been read again, and "tool".

import { BRUSHES, swept } from "./brushes.js";

const HISTORY_STEPS = 200;
const HISTORY_BYTES = 300e6;

class Editor extends EventTarget {
  maze = null;
  tool = "wall";
  width = 1;
  cost = 5;
  past = [];
  future = [];
  /** The maze and the redo list as they were `before` the gesture in hand. */
  #gesture = null;
  #latestLoad = 0;

  /** Listen to an event, or to several whose names are parted by spaces. */
  on(names, listener) {
    for (const name of names.split(" "))
      this.addEventListener(name, (event) => listener(event.detail));
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  pick(tool) {
    this.tool = tool;
    this.#emit("tool");
  }

  /** Note that another maze is on its way. The test says whether it is still the one wanted. */
  expect() {
    const mine = ++this.#latestLoad;
    return () => mine === this.#latestLoad;
  }

  load(maze, isNew = true) {
    if (this.maze) this.#remember(this.maze);
    this.expect();
    this.#show(maze, isNew);
  }

  undo() {
    this.#restore(this.past, this.future);
  }

  redo() {
    this.#restore(this.future, this.past);
  }

  /** Begin a gesture, which is undone as one. */
  begin() {
    this.#gesture = { before: this.maze.copy(), future: this.future, hasChanged: false };
    this.#emit("begin");
  }

  finish() {
    const hasChanged = this.#gesture?.hasChanged;
    this.#gesture = null;
    if (hasChanged) this.#emit("finish");
  }

  /** Take back the gesture in hand, as if it had not been made. */
  abandon() {
    const { future, hasChanged } = this.#gesture ?? {};
    this.#gesture = null;
    if (!hasChanged) return;
    this.future = future;
    this.#show(this.past.pop(), false);
    this.#emit("abandon");
  }

  /** Use one of `BRUSHES` on every cell of a stroke. No wall covers an end or a portal. */
  stroke(brush, from, to, width) {
    if (!this.#gesture) return;
    const [{ maze }, { before }] = [this, this.#gesture];
    const portals = maze.links.flatMap(({ a, b }) => [a, b]);
    const marked = [...maze.ends.start, ...maze.ends.goal, ...portals];
    const spared = new Set(marked.map((cell) => maze.index(cell)));
    const costs = { least: maze.least, painted: this.cost * (maze.least || 1) };
    const linkCount = maze.links.length;
    let [first, last] = [Infinity, -1];
    for (const cell of swept(maze.grid, from, to, width)) {
      const index = maze.index(cell);
      if (!maze.contains(cell) || (brush === "wall" && spared.has(index))) continue;
      if (brush === "erase" && spared.has(index)) this.#dropLinks(cell);
      const was = { wall: before.walls[index], cost: before.costAt(index) };
      if (maze.set(index, ...BRUSHES[brush](was, costs)))
        [first, last] = [Math.min(first, index), Math.max(last, index)];
    }
    if (last >= 0) this.#emit("paint", [first, last]);
    if (last >= 0 || maze.links.length < linkCount) this.#changed();
  }

  /** Move an end to a cell. Of several, `which` moves one alone; without it, one replaces all. */
  place(end, cell, which) {
    const { ends, picture } = this.maze;
    const moved = which === undefined ? [cell] : ends[end].with(which, cell);
    if (!this.#gesture || String(moved) === String(ends[end])) return;
    ends[end] = moved;
    this.maze.unsettled = Boolean(picture);
    this.#changed();
  }

  /** Join two cells by a portal, in place of any that this gesture has made. */
  link(a, b) {
    if (!this.#gesture) return;
    const { links, least } = this.#gesture.before;
    this.maze.links = [...links, { a, b, cost: least || 1, one_way: false, length: 0 }];
    this.#changed();
  }

  unlink(cell) {
    this.#dropLinks(cell);
    this.#changed();
  }

  /** Take the ends of another reading of the same picture, and its walls where they differ. */
  reread({ walls: read, origin }, chooseEnds) {
    const { maze } = this;
    let [first, last] = [Infinity, -1];
    for (let i = 0; i < read.length; i++) {
      if (read[i] === maze.wallsAsRead[i]) continue;
      maze.walls[i] = read[i];
      [first, last] = [Math.min(first, i), i];
    }
    Object.assign(maze, { origin, wallsAsRead: read, unsettled: false });
    maze.ends = chooseEnds();
    if (last >= 0) this.#emit("paint", [first, last]);
    this.#emit("reread");
  }

  setRules(rules) {
    const maze = this.maze.copy();
    Object.assign(maze.rules, rules);
    this.#remember(this.maze);
    this.#show(maze, false);
  }

  clear() {
    const maze = Object.assign(this.maze.copy(), {
      name: "drawing",
      summary: "",
      origin: null,
      source: null,
      wallsAsRead: null,
      unsettled: false,
      question: null,
      marks: {},
      costs: null,
      forbidden: null,
      barriers: null,
      unit: null,
      links: [],
      least: 1,
      greatest: 1,
    });
    maze.walls.fill(0);
    maze.rules.spacing = [1, 1];
    delete maze.rules.place;
    this.load(maze, false);
  }

  #dropLinks(cell) {
    const dropped = this.maze.linksAt(cell);
    this.maze.links = this.maze.links.filter((link) => !dropped.includes(link));
  }

  #changed() {
    if (!this.#gesture.hasChanged) this.#remember(this.#gesture.before);
    this.#gesture.hasChanged = true;
    this.#emit("change");
  }

  #remember(maze) {
    const { past } = this;
    past.push(maze);
    this.future = [];
    const bytes = () => past.reduce((sum, kept) => sum + kept.bytes, 0);
    while (past.length > HISTORY_STEPS || (past.length > 1 && bytes() > HISTORY_BYTES))
      past.shift();
  }

  #restore(from, to) {
    if (!from.length) return;
    to.push(this.maze);
    this.expect();
    this.#show(from.pop(), false);
  }

  #show(maze, isNew) {
    const reshaped = String(maze.grid.extent) !== String(this.maze?.grid.extent);
    this.maze = maze;
    this.#gesture = null;
    this.#emit("load", { isNew, reshaped });
  }
}

export const editor = new Editor();
