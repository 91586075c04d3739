"""A route's trace as a series of steps, for the terminal, the GIF and the playground alike.

A step is one expansion with the cells that it queued, one backing out, or one restart. The frontier
of a depth-first search is its stack: a cell stays on it until the search backs out of that cell.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mazeway.model import TRACE, Cell, Cells, Event, MazeSpec, Route, Shape
from mazeway.show.layout import Layout, layout_of

MOST_EVENTS = 30_000_000
"""A longer trace takes gigabytes to replay, so it is made only where a user asks for it."""


class CellState(IntEnum):
    """What a search knows of a cell. The goal's side of a search has the next number."""

    UNSEEN = 0
    FRONTIER = 1
    GOAL_FRONTIER = 2
    VISITED = 3
    GOAL_VISITED = 4


class Replay:
    """Plays a trace onto a grid of states: the layout's mosaic or, given `shape`, fewer spots.

    Attributes:
        grid: each cell's state, as of the last `seek`.
        cells, states: for each event, the flat index that it writes in the first view, and what.
        restarts: the events before which the whole grid is wiped.
        stops: for each step from 0, how many events have happened by its end.
        heads: for each step, the flat index where the search stands; -1 before it begins.
        explored: for each step, the expansions so far.
    """

    def __init__(
        self, maze: MazeSpec, route: Route, shape: Shape | None = None, layout: Layout | None = None
    ) -> None:
        trace = np.empty(0, TRACE) if route.trace is None else np.asarray(route.trace)
        events = np.ascontiguousarray(trace["event"])
        self.depth_first = _is_depth_first(route)
        self._layout = layout or layout_of(maze)
        self.grid = np.zeros(shape or self._layout.shape, np.uint8)
        self._copies = self.indices(trace["cell"] if len(trace) else route.cells[:0])
        self.cells = self._copies[0]
        expanded = CellState.FRONTIER if self.depth_first else CellState.VISITED
        by_event = np.array(
            [CellState.FRONTIER, expanded, CellState.VISITED, CellState.UNSEEN], np.uint8
        )
        self.states: NDArray[np.uint8] = by_event[events] + trace["side"]

        moves = np.flatnonzero(events != Event.QUEUED)
        self.stops = np.append(moves, len(events)).astype(np.int32)
        kinds = events[moves]
        self._head_events = _tops(kinds, moves) if self.depth_first else moves
        self.heads = np.insert(self.cells[self._head_events], 0, -1)
        self.explored = np.insert(np.cumsum(kinds == Event.EXPANDED, dtype=np.int32), 0, 0)
        self.restarts = moves[kinds == Event.RESTARTED].astype(np.int32)
        self._played = 0

    @property
    def steps(self) -> int:
        """The number of the last step."""
        return len(self.stops) - 1

    def seek(self, step: int) -> NDArray[np.uint8]:
        """Bring `grid` to the end of a step, earlier or later, and return it."""
        stop = int(self.stops[step])
        restart = int(self.restarts[self.restarts < stop].max(initial=0))
        if not restart < self._played <= stop:
            self.grid.fill(CellState.UNSEEN)
            self._played = restart
        states = self.states[self._played : stop]
        for cells in self._copies:
            if self._layout.is_projected:  # what was visited hides the frontier around it
                np.maximum.at(self.grid.reshape(-1), cells[self._played : stop], states)
            else:  # where an index repeats, `put` leaves the last value
                self.grid.put(cells[self._played : stop], states)
        self._played = stop
        return self.grid

    def head_spots(self, step: int) -> list[Cell]:
        """Return the spot of `grid` where the search stands after a step, in each view."""
        views = self._copies[: len(self._layout.views)] if step else []
        return [divmod(int(at[self._head_events[step - 1]]), self.grid.shape[1]) for at in views]

    def indices(self, cells: Cells) -> list[NDArray[np.int32]]:
        """Return the flat indices in `grid` of these cells, for each view or each spot."""
        layout = self._layout
        down, across = (
            ((np.arange(side) + 0.5) * (small / side)).astype(np.int32)
            for side, small in zip(layout.shape, self.grid.shape, strict=True)
        )
        down *= self.grid.shape[1]
        return [
            down[row:][spots[:, 0]] + across[col:][spots[:, 1]]
            for spots in ([cells] if layout.is_plain else layout.spots(cells))
            for row, col in np.ndindex(layout.span)
        ]


def events_in(route: Route) -> int:
    """Say, from a search that was not traced, about how many events its trace would hold."""
    return route.explored * (3 if _is_depth_first(route) else 2)


def is_too_long(route: Route) -> bool:
    """Say, from a search that was not traced, whether its trace would be past `MOST_EVENTS`."""
    return events_in(route) > MOST_EVENTS


def _is_depth_first(route: Route) -> bool:
    return route.algorithm in ("dfs", "guided-dfs", "iddfs", "wall-follower")


def _tops(kinds: NDArray[np.uint8], events: NDArray[np.intp]) -> NDArray[np.intp]:
    """Find the top of the stack after each step: the event that last entered the same depth."""
    entered = kinds == Event.EXPANDED
    depths = np.cumsum(entered.astype(np.int8) - (kinds == Event.BACKED_OUT), dtype=np.int32)
    order = np.argsort(depths, kind="stable")
    own = (entered | (depths == 0))[order]
    latest = np.maximum.accumulate(np.where(own, np.arange(len(order)), 0))
    tops = np.empty_like(events)
    tops[order] = events[order[latest]]
    return tops
