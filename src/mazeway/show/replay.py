"""Replay a route's trace step by step, for the terminal, the GIF and the playground.

A step is one expansion (with the cells that it queued), one backtrack, or one restart. The frontier
of a depth-first search is its stack: a cell stays on it until the search backtracks from it.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mazeway.model import TRACE, Cell, Cells, Event, MazeSpec, Route, Shape
from mazeway.show.placement import Placement, placement_of

MAX_EVENTS = 30_000_000
"""A longer trace takes gigabytes to replay, so it is recorded only if the user asks for it."""


class CellState(IntEnum):
    """A cell's state in a search. The search from the goal uses the start's value plus one."""

    UNSEEN = 0
    FRONTIER = 1
    GOAL_FRONTIER = 2
    VISITED = 3
    GOAL_VISITED = 4


class Replay:
    """Plays a trace onto a grid of states. The grid is the mosaic, reduced to `shape` if given.

    Attributes:
        grid: each cell's state after the last `seek`.
        cells: for each event, the flat index that it changes in the first view.
        states: for each event, the new state of that cell.
        restarts: the events before which the whole grid is cleared.
        stops: for each step from 0, the number of events up to its end.
        heads: for each step, the flat index of the current cell; -1 for step 0.
        explored: for each step, the number of expansions so far.
    """

    def __init__(
        self,
        maze: MazeSpec,
        route: Route,
        shape: Shape | None = None,
        placement: Placement | None = None,
    ) -> None:
        trace = np.empty(0, TRACE) if route.trace is None else np.asarray(route.trace)
        events = np.ascontiguousarray(trace["event"])
        self.depth_first = _is_depth_first(route)
        self._placement = placement or placement_of(maze)
        self.grid = np.zeros(shape or self._placement.shape, np.uint8)
        self._event_indices = self.indices(trace["cell"] if len(trace) else route.cells[:0])
        self.cells = self._event_indices[0]
        expanded = CellState.FRONTIER if self.depth_first else CellState.VISITED
        by_event = [CellState.FRONTIER, expanded, CellState.VISITED, CellState.UNSEEN]
        self.states: NDArray[np.uint8] = np.array(by_event, np.uint8)[events] + trace["side"]

        step_events = np.flatnonzero(events != Event.QUEUED)
        self.stops = np.append(step_events, len(events)).astype(np.int32)
        kinds = events[step_events]
        self._head_events = _stack_tops(kinds, step_events) if self.depth_first else step_events
        self.heads = np.insert(self.cells[self._head_events], 0, -1)
        self.explored = np.insert(np.cumsum(kinds == Event.EXPANDED, dtype=np.int32), 0, 0)
        self.restarts = step_events[kinds == Event.RESTARTED].astype(np.int32)
        self._played = 0

    @property
    def steps(self) -> int:
        """The number of the last step."""
        return len(self.stops) - 1

    def seek(self, step: int) -> NDArray[np.uint8]:
        """Update `grid` to the end of any step, earlier or later, and return it."""
        stop = int(self.stops[step])
        restart = int(self.restarts[self.restarts < stop].max(initial=0))
        if not restart < self._played <= stop:
            self.grid.fill(CellState.UNSEEN)
            self._played = restart
        states = self.states[self._played : stop]
        for cells in self._event_indices:
            if self._placement.is_projected:  # on a line of sight, visited cells hide the frontier
                np.maximum.at(self.grid.reshape(-1), cells[self._played : stop], states)
            else:  # where an index repeats, `put` leaves the last value
                self.grid.put(cells[self._played : stop], states)
        self._played = stop
        return self.grid

    def head_slots(self, step: int) -> list[Cell]:
        """Return the position in `grid` of the current cell after a step, in each view."""
        views = self._event_indices[: len(self._placement.views)] if step else []
        return [divmod(int(at[self._head_events[step - 1]]), self.grid.shape[1]) for at in views]

    def indices(self, cells: Cells) -> list[NDArray[np.int32]]:
        """Return the cells' flat indices in `grid`: an array for each view and slot of a cell."""
        placement = self._placement
        down, across = (
            ((np.arange(side) + 0.5) * (small / side)).astype(np.int32)
            for side, small in zip(placement.shape, self.grid.shape, strict=True)
        )
        down *= self.grid.shape[1]
        return [
            down[row:][slots[:, 0]] + across[col:][slots[:, 1]]
            for slots in ([cells] if placement.is_plain else placement.slots(cells))
            for row, col in np.ndindex(placement.span)
        ]


def estimate_events(route: Route) -> int:
    """Estimate how many events the trace of this search would have."""
    return route.explored * (3 if _is_depth_first(route) else 2)


def is_too_long(route: Route) -> bool:
    """Return True if the trace of this search would have more than about `MAX_EVENTS` events."""
    return estimate_events(route) > MAX_EVENTS


def _is_depth_first(route: Route) -> bool:
    return route.algorithm in ("dfs", "guided-dfs", "iddfs", "wall-follower")


def _stack_tops(kinds: NDArray[np.uint8], events: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the top of the stack after each step: the last event that entered the same depth."""
    entered = kinds == Event.EXPANDED
    depths = np.cumsum(entered.astype(np.int8) - (kinds == Event.BACKED_OUT), dtype=np.int32)
    order = np.argsort(depths, kind="stable")
    is_entry = (entered | (depths == 0))[order]
    latest = np.maximum.accumulate(np.where(is_entry, np.arange(len(order)), 0))
    tops = np.empty_like(events)
    tops[order] = events[order[latest]]
    return tops
