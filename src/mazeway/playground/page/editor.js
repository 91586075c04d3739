// Every change to the maze, and the history that undoes it.
//
// Events: "load" for another maze, "paint" for cells (with the first and last flat index),
// "change" after anything that needs a new search, "placed" once an end is let go,
// "reread" when that changed how a picture is read, and "tool".

const HISTORY_STEPS = 200;
const HISTORY_BYTES = 300e6;

class Editor extends EventTarget {
  maze = null;
  tool = "wall";
  width = 1;
  cost = 5;
  past = [];
  future = [];
  #unchanged = null;
  #endMoved = false;

  on(name, listener) {
    this.addEventListener(name, (event) => listener(event.detail));
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  pick(tool) {
    this.tool = tool;
    this.#emit("tool");
  }

  load(maze) {
    if (this.maze) this.#remember(this.maze);
    this.#show(maze, true);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Begin a gesture, which is undone as one. */
  begin() {
    this.#unchanged = this.maze.copy();
  }

  finish() {
    if (this.#endMoved) this.#emit("placed");
    this.#endMoved = false;
  }

  /** Take back the gesture in hand, as if it had not been made. */
  abandon() {
    if (!this.#unchanged) this.#show(this.past.pop(), false);
  }

  /** Use a tool on every cell under a round brush, `width` cells across, between two cells. */
  stroke(tool, from, to, width) {
    const { maze } = this;
    const spared = new Set([...maze.ends.start, ...maze.ends.goal].map((cell) => maze.index(cell)));
    const [wall, cost] = [
      Number(tool === "wall"),
      tool === "mud" ? this.cost * (maze.least || 1) : maze.least,
    ];
    let [first, last] = [Infinity, -1];
    for (const cell of swept(from, to, width)) {
      const index = maze.index(cell);
      if (
        !maze.contains(cell) ||
        (wall && spared.has(index)) ||
        (tool === "mud" && maze.walls[index])
      )
        continue;
      if (maze.set(index, wall, cost))
        [first, last] = [Math.min(first, index), Math.max(last, index)];
    }
    if (last < 0) return;
    this.#emit("paint", [first, last]);
    this.#changed();
  }

  /** Move an end to a cell. Of several, `which` moves one alone; without it, one replaces all. */
  place(end, cell, which) {
    const { ends } = this.maze;
    const moved = which === undefined ? [cell] : ends[end].with(which, cell);
    if (String(moved) === String(ends[end])) return;
    ends[end] = moved;
    this.#endMoved = true;
    this.#changed();
  }

  /** Take the walls from another reading of the same picture, where it differs from the last. */
  reread({ walls: read, origin }) {
    const { walls, wallsAsRead } = this.maze;
    Object.assign(this.maze, { origin, wallsAsRead: read });
    let [first, last] = [Infinity, -1];
    for (let i = 0; i < read.length; i++) {
      if (read[i] === wallsAsRead[i]) continue;
      walls[i] = read[i];
      [first, last] = [Math.min(first, i), i];
    }
    if (last < 0) return;
    this.#emit("paint", [first, last]);
    this.#emit("reread");
  }

  setRule(name, value) {
    this.begin();
    this.maze.rules[name] = value;
    this.#changed();
  }

  clear() {
    const blank = {
      name: "drawing",
      summary: "",
      picture: null,
      origin: null,
      file: null,
      costs: null,
      unit: null,
    };
    const maze = Object.assign(this.maze.copy(), blank, { least: 1, greatest: 1 });
    maze.walls.fill(0);
    maze.rules.spacing = [1, 1];
    this.#remember(this.maze);
    this.#show(maze, false);
  }

  #changed() {
    if (this.#unchanged) this.#remember(this.#unchanged);
    this.#unchanged = null;
    this.#emit("change");
  }

  #remember(maze) {
    const { past } = this;
    past.push(maze);
    this.future.length = 0;
    const bytes = () => past.reduce((sum, kept) => sum + kept.bytes, 0);
    while (past.length > HISTORY_STEPS || (past.length > 1 && bytes() > HISTORY_BYTES))
      past.shift();
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.maze);
    this.#show(from.pop(), false);
  }

  #show(maze, isNew) {
    const resized = maze.rows !== this.maze?.rows || maze.cols !== this.maze?.cols;
    this.maze = maze;
    this.#unchanged = null;
    this.#emit("load", { isNew, resized });
  }
}

/** The cells under a brush that moves by straight steps, so that no diagonal slips through. */
function* swept([row, col], [lastRow, lastCol], width) {
  const [rise, run, reach] = [
    Math.abs(lastRow - row),
    Math.abs(lastCol - col),
    Math.floor(width / 2),
  ];
  for (let [downs, acrosses] = [0, 0]; ;) {
    for (let down = -reach; down <= reach; down++) {
      for (let across = -reach; across <= reach; across++) {
        if (Math.hypot(down, across) <= width / 2) yield [row + down, col + across];
      }
    }
    if (downs === rise && acrosses === run) return;
    if ((downs + 0.5) * run < (acrosses + 0.5) * rise)
      [row, downs] = [row + Math.sign(lastRow - row), downs + 1];
    else [col, acrosses] = [col + Math.sign(lastCol - col), acrosses + 1];
  }
}

export const editor = new Editor();
