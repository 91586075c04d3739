"""Breadth-first fields of layers that no step joins, such as a stack of small mazes.

A few layers are flooded at a time. That is few enough to stay in the fastest cache, and enough to
keep the processor busy where each has only one corridor to follow.
"""

import math

import cython
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.mazeway.kernels.general import state, touching
from cython.cimports.mazeway.kernels.general.marking import MarkingSearcher
from cython.cimports.mazeway.kernels.support import arrays, bits, grids, interrupts
from numpy.typing import NDArray

from mazeway.model.grid.lattice import Indices

GROUP_CELLS = 8192
"""Layers are flooded in groups of about this many cells."""


@cython.final
@cython.cclass
class Layers(MarkingSearcher):
    """Its board has three axes, steps of one cost, and no arcs."""

    queue: bits.Ints
    depths: bits.Ints  # for each cell of a group; -1 where it was not reached

    def flood_each(self, sources: Indices, distance: NDArray[np.float64]) -> None:
        """Fill `distance`, which has the maze's shape. The sources are open, and in order."""
        grid, (layers, rows, cols) = self.grid, distance.shape
        each: cython.Py_ssize_t = math.ceil(GROUP_CELLS / grid.strides[0])
        size: cython.Py_ssize_t = min(each, layers) * grid.strides[0]
        self.queue = arrays.ints(self.allocate(2 * size + 8, np.int32))
        self.depths = arrays.ints(self.allocate(size, np.int32))
        source, out = arrays.ints(sources), arrays.doubles(distance)
        end: bits.Ints = source + len(sources)
        count: cython.Py_ssize_t = layers
        height: cython.Py_ssize_t = rows
        width: cython.Py_ssize_t = cols
        origin = grid.margins[1] * grid.width + grid.margins[2]
        table = np.append(math.inf, np.arange(rows * cols) * (grid.cheapest if grid.moves else 0))
        cost_of = arrays.doubles(table) + 1
        with cython.nogil:
            for group in range((count + each - 1) // each):
                source = self.flood_group(source, end, group * size, size)
                for layer in range(min(each, count - group * each)):
                    for row in range(height):
                        depth = self.depths + layer * grid.strides[0] + origin + row * grid.width
                        for col in range(width):
                            out[col] = cost_of[depth[col]]
                        out += width
                interrupts.tick(self.interrupt, size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def flood_group(
        self, source: bits.Ints, end: bits.Ints, first: cython.Py_ssize_t, size: cython.Py_ssize_t
    ) -> bits.Ints:
        """Flood `size` cells from the index `first`. Return the first source beyond them."""
        by, head, tail = touching.toucher(self.search, state.START), self.queue, self.queue
        memset(self.depths, -1, size * cython.sizeof(cython.int))
        while source < end and source[0] < first + size:
            by.marks[source[0]], tail[0] = state.START, source[0]
            source, tail = source + 1, tail + 1
        depths, depth = self.depths, cython.cast(cython.int, 0)
        while head < tail:
            stop = tail
            for i in range(stop - head):
                depths[head[i] - first] = depth
            if by.square == 4:
                head, tail = stop, _touch_four_each(by, head, stop)
            while head < stop:
                tail += touching.touch_around(by, head[0], tail).count
                head += 1
            depth += 1
        return source


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _touch_four_each(by: touching.Toucher, head: bits.Ints, stop: bits.Ints) -> bits.Ints:
    """Queue the new neighbours of a level after it, and return the queue's new end.

    Cells are taken in pairs, so that the loads of one need not wait for the stores of the other.
    If both touch the same new cell, it is queued twice, which does no harm.
    """
    by.stamp, by.across, half = state.START, 1, (stop - head) // 2
    mark, down, count = by.marks, by.down, cython.cast(cython.int, 0)
    for i in range(half):
        cell: cython.Py_ssize_t = head[half + i]
        above, below = mark[cell - down], mark[cell + down]
        left, right = mark[cell - 1], mark[cell + 1]
        count += touching.touch_four(by, head[i], stop + count).count
        count = touching.touch(by, cell - down, above, grids.UP, stop, count)
        count = touching.touch(by, cell + down, below, grids.DOWN, stop, count)
        count = touching.touch(by, cell - 1, left, grids.LEFT, stop, count)
        count = touching.touch(by, cell + 1, right, grids.RIGHT, stop, count)
    if head + 2 * half < stop:
        count += touching.touch_four(by, head[2 * half], stop + count).count
    return stop + count
