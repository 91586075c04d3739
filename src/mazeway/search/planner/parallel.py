"""One query on two threads: one searches from the start, the other from the goal."""

import math
from functools import partial
from typing import Any

import numpy as np

from mazeway.kernels.general.marking import MarkingSearcher
from mazeway.kernels.general.searcher import FROM_GOAL, HALTED, Answer
from mazeway.kernels.planar import meeting
from mazeway.kernels.planar.rooms import Rooms
from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices
from mazeway.model.route import Event
from mazeway.search.planner.threads import run_tasks

_NO_GOALS = np.empty(0, np.int32)


class SearcherPair:
    """Two searchers that act as one. The calling thread runs the forward one, and sees Ctrl-C."""

    def __init__(self, kernel: Any, boards: tuple[Board, Board], memory: int) -> None:
        sides = {}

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


class ParallelRooms(SearcherPair):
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
        cells, cost, length, _, status = finished[0] if finished else self._join()
        return cells, cost, length, answers[forward][3] + answers[backward][3], status

    def _join(self) -> Answer:
        forward, backward = self.forward, self.backward
        room = forward.meeting_room(backward)
        run_tasks([partial(s.write_half, room, s is forward) for s in (forward, backward)], 2)
        answer: Answer = forward.join_halves(backward)
        return answer


class Parallel(SearcherPair):
    """A search that keeps a mark for each cell, on two threads."""

    def __init__(self, kernel: type[MarkingSearcher], board: Board, memory: int) -> None:
        super().__init__(kernel, (board, board.reverse()), memory)

    def find(self, starts: int | Indices, goals: int | Indices, limit: float) -> Answer:
        forward, backward = self.forward, self.backward
        answers: list[Answer] = []

        def go_out() -> None:
            answers.append(forward.find(starts, goals, limit))
            backward.halt()

        def come_back() -> None:
            status = backward.find(goals, _NO_GOALS, math.inf)[4]
            # Under a limit the forward side alone decides that there is no route, or the quicker
            # thread would choose between "unreachable" and "over-limit".
            if status == HALTED or limit == math.inf:
                forward.halt()

        pairs = (forward, backward), (backward, forward)
        run_tasks([partial(meeting.ready, *pair) for pair in pairs], 2)
        run_tasks([go_out, come_back], 2, self.halt)
        meeting.part(forward)
        meeting.part(backward)
        cells, cost, length, explored, status = answers[0]
        if status == HALTED:
            return meeting.join(forward, backward, limit)
        return cells, cost, length, explored + meeting.explored(backward), status

    def trace(self, starts: Any, goals: Any, limit: float) -> tuple[Answer, Indices]:
        """Trace each side alone, then show both at one pace until they meet: a trace that
        depended on how the threads happened to be scheduled would teach nothing."""
        (cells, cost, length, _, status), ahead = self.forward.trace(starts, goals, limit)
        _, back = self.backward.trace(goals, _NO_GOALS, math.inf)
        events = _side_by_side(ahead, back)
        explored = np.count_nonzero(events[:, 1] % FROM_GOAL == Event.EXPANDED)
        return (cells, cost, length, int(explored), status), events


def _side_by_side(ahead: Indices, back: Indices) -> Indices:
    """Merge two traces, one expansion each in turn, up to the first cell that both expand."""
    ours, others = (trace[trace[:, 1] == Event.EXPANDED, 0] for trace in (ahead, back))
    _, mine, theirs = np.intersect1d(ours, others, return_indices=True)
    last = np.maximum(mine + 1, theirs + 1).min(initial=len(ours))
    turns = np.concatenate([np.cumsum(trace[:, 1] == Event.EXPANDED) for trace in (ahead, back)])
    events: Indices = np.concatenate([ahead, back + np.array([0, FROM_GOAL], np.int32)])
    order = np.argsort(turns, kind="stable")
    return events[order[: np.count_nonzero(turns <= last)]]
