"""One query on two threads: one searches from the start, the other from the goal."""

import math
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from mazeway.kernels.general.marking import MarkingSearcher
from mazeway.kernels.general.searcher import FROM_GOAL, HALTED, Answer, Searcher
from mazeway.kernels.planar import meeting
from mazeway.kernels.planar.rooms import Rooms
from mazeway.kernels.support.board import Board
from mazeway.model import Event, Indices
from mazeway.search.planner.threads import run_tasks

Kernel = TypeVar("Kernel", bound=Searcher)

MIN_LEVELS_FOR_THREAD = 20_000
"""Walking back through this many rooms takes 0.1 ms, which is as long as starting a thread."""

_NO_GOALS = np.empty(0, np.int32)


class SearcherPair(Generic[Kernel]):
    """Two searchers that act as one. The calling thread runs the forward one, and sees Ctrl-C."""

    def __init__(self, kernel: type[Kernel], boards: tuple[Board, Board], memory: int) -> None:
        sides: dict[int, Kernel] = {}

        def make(side: int) -> None:
            sides[side] = kernel(boards[side], memory // 2)

        run_tasks([partial(make, 0), partial(make, 1)], 2)
        self.forward, self.backward = sides[0], sides[1]

    @property
    def memory(self) -> int:
        return self.forward.memory + self.backward.memory

    def halt(self) -> None:
        self.forward.halt()
        self.backward.halt()

    def use_regions(self, labels: Any) -> None:
        self.forward.use_regions(labels)

    def avoid(self, cells: Indices, *ends: Any) -> None:
        self.forward.avoid(cells, *ends)
        self.backward.avoid(cells, *ends)

    def reopen(self) -> None:
        self.forward.reopen()
        self.backward.reopen()

    def find_each(
        self, starts: Indices, goals: Indices, keep: bool, limit: float
    ) -> tuple[Any, ...]:
        """In a batch each thread has its own queries, so the forward searcher works alone."""
        return self.forward.find_each(starts, goals, keep, limit)


class ParallelRooms(SearcherPair[Rooms]):
    """The search of a classic maze's rooms, on two threads."""

    def __init__(self, board: Board, memory: int) -> None:
        super().__init__(Rooms, (board, board), memory)

    def find(self, start: int, goal: int, limit: float) -> Answer:
        forward, backward = self.forward, self.backward
        answers: dict[Rooms, Answer] = {}

        def search(side: Rooms) -> None:
            answers[side] = side.find(start, goal, limit)
            self.halt()

        forward.pair_with(backward)
        run_tasks([partial(search, forward), partial(search, backward)], 2, self.halt)
        forward.unpair()
        backward.unpair()
        # A side that was not halted has found the whole route, or that there is none.
        finished = [answers[side] for side in (forward, backward) if answers[side][4] != HALTED]
        cells, cost, length, _, status = finished[0] if finished else self.join()
        return cells, cost, length, answers[forward][3] + answers[backward][3], status

    def join(self) -> Answer:
        """Return the route after the two searches have met. Each thread writes its own half."""
        forward, backward = self.forward, self.backward
        room = forward.meeting_room(backward)
        # A half has two cells for each level, the room of its end, and the end if that is a door.
        middle = 2 * forward.levels + 2
        cells = np.empty((middle + 2 * backward.levels + 2, 2), np.int32)
        halves = (
            partial(forward.write_first_half, room, cells[:middle]),
            partial(backward.write_second_half, room, cells[middle:]),
        )
        run_tasks(halves, 2 if backward.levels >= MIN_LEVELS_FOR_THREAD else 1)
        before, after, cost, length = forward.join_halves(backward)
        return cells[middle - before : middle + after], cost, length, 0, 0


class Parallel(SearcherPair[MarkingSearcher]):
    """A search from the start, and a flood from the goal to meet it, each with a mark per cell."""

    def __init__(self, kernel: type[MarkingSearcher], board: Board, memory: int) -> None:
        super().__init__(kernel, (board, board.reverse()), memory)

    def find(self, starts: int | Indices, goals: int | Indices, limit: float) -> Answer:
        forward, backward = self.forward, self.backward
        answers: list[Answer] = []

        def search_forward() -> None:
            answers.append(forward.find(starts, goals, limit))
            backward.halt()

        def search_backward() -> None:
            status = backward.find(goals, _NO_GOALS, math.inf)[4]
            # With a limit, only the forward side may decide that there is no route. Otherwise the
            # outcome, "unreachable" or "over-limit", would depend on which thread ended first.
            if status == HALTED or limit == math.inf:
                forward.halt()

        pairs = (forward, backward), (backward, forward)
        run_tasks([partial(meeting.pair, *sides) for sides in pairs], 2)
        run_tasks([search_forward, search_backward], 2, self.halt)
        meeting.unpair(forward)
        meeting.unpair(backward)
        cells, cost, length, explored, status = answers[0]
        if status == HALTED:
            return meeting.join(forward, backward, limit)
        return cells, cost, length, explored + meeting.explored(backward), status

    def trace(self, starts: Any, goals: Any, limit: float) -> tuple[Answer, Indices]:
        """Trace each side by itself, and merge the two as if they had run at the same speed.

        So the trace does not depend on how the system schedules the threads.
        """
        (cells, cost, length, _, status), from_start = self.forward.trace(starts, goals, limit)
        _, from_goal = self.backward.trace(goals, _NO_GOALS, math.inf)
        events = _interleave(from_start, from_goal)
        explored = np.count_nonzero(events[:, 1] % FROM_GOAL == Event.EXPANDED)
        return (cells, cost, length, int(explored), status), events


def _interleave(forward: Indices, backward: Indices) -> Indices:
    """Merge two traces, one expansion each in turn, up to the first cell that both expand."""
    traces = forward, backward
    from_start, from_goal = (trace[trace[:, 1] == Event.EXPANDED, 0] for trace in traces)
    _, forward_turn, backward_turn = np.intersect1d(from_start, from_goal, return_indices=True)
    last = (np.maximum(forward_turn, backward_turn) + 1).min(initial=len(from_start))
    turns = np.concatenate([np.cumsum(trace[:, 1] == Event.EXPANDED) for trace in traces])
    events: Indices = np.concatenate([forward, backward + np.array([0, FROM_GOAL], np.int32)])
    order = np.argsort(turns, kind="stable")
    return events[order[: np.count_nonzero(turns <= last)]]
