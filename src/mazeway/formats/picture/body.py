"""Which of the ink is the maze? Captions, arrows, frames and the table's edge are not.

The maze grows from the piece of ink that branches most. It takes in each piece that reaches into
its convex hull, and each long piece that runs beside it, as the outer ring of a round maze does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from mazeway.cells import Cell
from mazeway.formats.picture.masks import Labels, hull, regions, within
from mazeway.formats.picture.survey import corridor_width
from mazeway.layout import Mask


@dataclass(frozen=True)
class Body:
    """`walls` is all of the maze's ink, and `frame` leaves out specks, letters and arrowheads.

    `share` is the maze's part of all the picture's branching lines.
    """

    walls: Mask
    frame: Mask
    corridor: float
    share: float


def find_body(ink: Mask, wall: float, hints: Sequence[Cell]) -> Body:
    """Pick out one maze, with walls about this wide; of several, the one at the `hints`."""
    labels, sizes = regions(ink, diagonals=True)
    windows = ndimage.find_objects(labels)
    boxes = np.array([(0, 0, 0, 0), *((r.start, c.start, r.stop, c.stop) for r, c in windows)])
    spans = boxes[:, 2:] - boxes[:, :2]
    extents = spans.max(axis=1)
    edges = _edges(labels, ink, len(sizes))
    # A plain ring of any convex shape has just four edges for each row and column that it spans.
    branching = edges - 4 * spans.sum(axis=1)
    eligible = edges >= edges.max() / 10
    for hint in hints:
        slack = extents[:, None] / 4
        there = ((boxes[:, :2] - slack <= hint) & (hint <= boxes[:, 2:] + slack)).all(axis=1)
        eligible &= there if (eligible & there).any() else True
    seed = np.flatnonzero(eligible)[branching[eligible].argmax()]

    chosen = np.arange(len(sizes)) == seed
    long = extents >= extents[seed] / 4
    inked = labels[ink]
    while True:
        walls = np.zeros_like(ink)
        walls[ink] = chosen[inked]
        span = hull(walls)
        corridor = corridor_width(ink & span)
        inner = np.bincount(labels[span & ink], minlength=len(sizes))
        joining = (inner > sizes / 2) | (inner > sizes / 20) & (extents > 2.5 * corridor)
        if (long & ~chosen & ~joining).any():
            near = within(span, 1.5 * corridor + 2 * wall)
            close = np.bincount(labels[near & ink], minlength=len(sizes))
            joining |= long & (close > sizes * np.where(branching > extents, 0.05, 0.7))
        if not (joining & ~chosen).any():
            break
        chosen |= joining

    frame = np.zeros_like(ink)
    frame[ink] = (chosen & (long | (extents > 1.5 * corridor)))[inked]
    rivals = np.where(long, branching.clip(0), 0)
    share = rivals[chosen].sum() / rivals.sum() if rivals.any() else 1
    return Body(walls, frame, corridor_width(frame), share)


def _edges(labels: Labels, ink: Mask, count: int) -> NDArray[np.intp]:
    """Count the sides of pixels at which each piece ends."""
    padded = np.pad(ink, 1)
    firsts = labels[ink & ~padded[:-2, 1:-1]], labels[ink & ~padded[1:-1, :-2]]
    return 2 * np.bincount(np.concatenate(firsts), minlength=count)
