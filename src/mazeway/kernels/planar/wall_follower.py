"""The wall follower: walk with the right hand on a wall, by straight moves.

It needs no memory to find the way, and marks cells only to cut the dead ends out of its route. If
it comes back to the place where it first touched the wall, it has gone round an island, or round a
region with the goal on an island inside. It then gives up: there may be a route all the same.
"""

import cython
from cython.cimports.mazeway.kernels.general import state, steps
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import grids, lists


@cython.final
@cython.cclass
class WallFollower(MarkingSearcher):
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def run(self) -> cython.bint:
        search = self.search
        if self.mark_ends():
            return True
        for i in range(search.starts.size):
            if self.follow(search.starts.items[i]):
                return True
            if search.stopped:
                break
            while search.route.size:
                self.back_out()
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def follow(self, cell: cython.int) -> cython.bint:
        """Walk from one start. `hand` is the wall's side, in quarter turns clockwise from up."""
        self.enter(cell)
        hand: cython.int = 0
        while hand < 4 and not self.is_wall(cell, hand):
            hand += 1
        while not self.is_wall(cell, hand):  # in the open, walk up to a wall
            cell += self.offset(hand)
            if self.enter(cell):
                return True
        first_cell, first_hand = cell, hand & 3
        while True:
            if state.is_due(self.search) and self.must_stop():
                return False
            if self.is_wall(cell, hand - 1):
                hand -= 1
            elif self.enter(cell := cell + self.offset(hand - 1)):
                return True
            while not self.is_wall(cell, hand):  # round a corner, or twice round a thin wall's end
                if self.enter(cell := cell + self.offset(hand)):
                    return True
                hand += 1
            hand &= 3
            if cell == first_cell and hand == first_hand:
                return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def enter(self, cell: cython.int) -> cython.bint:
        """Step onto a cell, and say whether it is a goal. The route's cells are marked CLOSED."""
        search, route = self.search, self.search.route
        if search.marks[cell] & state.CLOSED:
            while route.items[route.size - 1] != cell:
                self.back_out()
            return False
        search.marks[cell] |= state.CLOSED
        if route.size:
            state.record(search, cell, state.QUEUED)
        lists.push(route, cell)
        state.expand(search, cell)
        return search.marks[cell] & state.GOAL != 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def back_out(self) -> cython.int:
        cell = lists.pop(self.search.route)
        self.search.marks[cell] &= ~state.CLOSED
        return state.record(self.search, cell, state.BACKED_OUT)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def offset(self, side: cython.int) -> cython.int:
        return (1 if side + 1 & 2 else -1) * (1 if side & 1 else self.grid.width)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_wall(self, cell: cython.int, side: cython.int) -> cython.bint:
        near = cell + self.offset(side)
        move: cython.int = grids.LEFT if side & 1 else grids.UP
        move += near > cell
        if self.search.marks[near] & state.WALL:
            return True
        return not steps.is_allowed(self.grid, cell, near, move)
