// All changes to the maze, with undo and redo.
//
// Events:
//   load                    another maze is shown
//   paint                   cells changed; gives the first and the last flat index
//   change                  the maze needs a new search
//   begin, finish, abandon  a gesture (one click or drag) began, ended or was cancelled
//   reread                  a picture was read again
//   tool                    another tool was picked

import { BRUSHES, strokeCells } from "./brushes.js";
import { Maze } from "./maze.js";

const HISTORY_STEPS = 200;
const HISTORY_BYTES = 300e6;

class Editor extends EventTarget {
  maze = null;
  tool = "wall";
  width = 1;
  cost = 5;
  past = [];
  future = [];
  /** The current gesture, with the maze and the redo list from before it. */
  #gesture = null;
  #latestLoad = 0;

  /** Listen to one event, or to several whose names are separated by spaces. */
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

  /** Start loading a maze. Returns a function that is true until a later load replaces this one. */
  startLoad() {
    const id = ++this.#latestLoad;
    return () => id === this.#latestLoad;
  }

  load(maze, isNew = true) {
    if (this.maze) this.#remember(this.maze);
    this.startLoad();
    this.#show(maze, isNew);
  }

  undo() {
    this.#restore(this.past, this.future);
  }

  redo() {
    this.#restore(this.future, this.past);
  }

  /** Begin a gesture. All its changes are one undo step. */
  begin() {
    this.#gesture = { before: this.maze.copy(), future: this.future, hasChanged: false };
    this.#emit("begin");
  }

  finish() {
    const hasChanged = this.#gesture?.hasChanged;
    this.#gesture = null;
    if (hasChanged) this.#emit("finish");
  }

  /** Cancel the current gesture, and leave no trace of it in the history. */
  abandon() {
    const { future, hasChanged } = this.#gesture ?? {};
    this.#gesture = null;
    if (!hasChanged) return;
    this.future = future;
    this.#show(this.past.pop(), false);
    this.#emit("abandon");
  }

  /** Take back what the current gesture has changed, and let it go on. */
  restart() {
    this.abandon();
    this.begin();
  }

  get isInGesture() {
    return this.#gesture !== null;
  }

  /** Apply one of `BRUSHES` to every cell of a stroke. Walls never cover an end or a portal. */
  stroke(brush, from, to, width) {
    if (!this.#gesture) return;
    const [{ maze }, { before }] = [this, this.#gesture];
    const protectedCells = new Set(maze.markedCells.map((cell) => maze.index(cell)));
    const costs = { least: maze.least, painted: this.cost * (maze.least || 1) };
    const linkCount = maze.links.length;
    let [first, last] = [Infinity, -1];
    for (const cell of strokeCells(maze.grid, from, to, width)) {
      const index = maze.index(cell);
      if (!maze.contains(cell) || (brush === "wall" && protectedCells.has(index))) continue;
      if (brush === "erase" && protectedCells.has(index)) this.#dropLinks(cell);
      const was = { wall: before.walls[index], cost: before.costAt(index) };
      if (maze.set(index, ...BRUSHES[brush](was, costs)))
        [first, last] = [Math.min(first, index), Math.max(last, index)];
    }
    if (last >= 0) this.#emit("paint", [first, last]);
    if (last >= 0 || maze.links.length < linkCount) this.#changed();
  }

  /** Move the start or goal to a cell. If there are several, move only `which`, or replace all. */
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

  /** Apply a new reading of the same picture: its ends, and the walls that it reads differently. */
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
    const maze = Object.assign(this.maze.copy(), { isEdited: true });
    maze.setRules(rules);
    this.#remember(this.maze);
    this.#show(maze, false);
  }

  /** Start an empty drawing of the same size, with the same ends and rules of movement. */
  clear() {
    const { rows, cols, walls, ends, rules, isEdited } = this.maze.copy();
    rules.spacing = [1, 1];
    delete rules.place;
    this.load(new Maze({ rows, cols, walls: walls.fill(0), ends, rules, isEdited }), false);
  }

  #dropLinks(cell) {
    const dropped = this.maze.linksAt(cell);
    this.maze.links = this.maze.links.filter((link) => !dropped.includes(link));
  }

  #changed() {
    if (!this.#gesture.hasChanged) this.#remember(this.#gesture.before);
    this.#gesture.hasChanged = this.maze.isEdited = true;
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
    this.startLoad();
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
