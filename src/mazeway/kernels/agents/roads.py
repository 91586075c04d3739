"""The owner of the `Roadmap` that `lacam` and `lns` share."""

from typing import NamedTuple

import cython
import numpy as np
from cython.cimports.mazeway.kernels.agents import roadmap
from cython.cimports.mazeway.kernels.support import arrays, lists, pools
from cython.cimports.mazeway.kernels.support.workspace import Workspace

from mazeway.kernels.support.board import Board
from mazeway.model.grid.lattice import Indices


class Adjacency(NamedTuple):
    """A graph in CSR form. Nodes count from 1, and the steps from `n` start at `firsts[n]`."""

    firsts: Indices
    heads: Indices
    crossings: Indices


@cython.cclass
class Roads(Workspace):
    def __init__(
        self, board: Board, ahead: Adjacency, behind: Adjacency, starts: Indices, goals: Indices
    ) -> None:
        super().__init__(board)
        self.keep((ahead, behind, starts, goals))
        nodes = len(ahead.firsts) - 2
        self.places: int = int(ahead.crossings.max(initial=nodes))
        self.roads = roads = cython.cast(
            roadmap.Roadmap, pools.zeroed(self.scratch, cython.sizeof(roadmap.RoadmapData))
        )
        roads.nodes, roads.crossings = nodes, arrays.ints(ahead.crossings)
        roads.firsts, roads.heads = arrays.ints(ahead.firsts), arrays.ints(ahead.heads)
        roads.back_firsts, roads.tails = arrays.ints(behind.firsts), arrays.ints(behind.heads)
        roads.starts, roads.goals = arrays.ints(starts), arrays.ints(goals)
        roads.depths = arrays.ints(self.allocate(len(goals) * (nodes + 1), np.int32))
        roads.queue = arrays.ints(self.allocate(nodes + 1, np.int32))
        roads.frontiers = cython.cast(lists.Cells, lists.new_lists(self.scratch, len(goals)))
        agent: cython.int
        for agent in range(len(goals)):
            roadmap.depths_of(roads, agent)[roads.goals[agent]] = 1
            lists.push(roads.frontiers + agent, roads.goals[agent])

    def distance(self, agent: cython.int) -> int:
        """Return the fewest steps from an agent's start to its goal, or -1 if it is unreachable."""
        with cython.nogil:
            left = roadmap.steps_left(self.roads, agent, self.roads.starts[agent])
        return -1 if left == roadmap.NEVER else left
