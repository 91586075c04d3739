"""Close accidental breaks in walls: pinholes, glare, seams and slips of the pen.

A break is much narrower than a corridor, and the maze has another route around it. So every narrow
place (a door) is closed. Then doors are reopened, widest first, if they join rooms that are not yet
connected (Kruskal, 1956).
"""

from collections import defaultdict
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cell, Mask
from mazeway.recognize.picture.masks import Regions, dilate, distance_to, morph

NARROW = 0.3  # a passage narrower than this fraction of a corridor may be a break in a wall


def find_doors(walls: Mask, floor: Mask, corridor: float, ends: list[Cell]) -> tuple[Mask, Mask]:
    """Return masks of the breaks in walls, and of the narrow places that must stay open."""
    reach, narrow = int(NARROW * (corridor + 2) / 2), np.zeros_like(walls)
    if not reach:
        return narrow, narrow
    line = np.ones((1, 2 * reach + 1), np.uint8)
    slant = np.eye(2 * round(reach / 2**0.5) + 1, dtype=np.uint8)
    for element in line, line.T, slant, slant[::-1].copy():
        narrow |= morph(np.pad(walls, reach), cv2.MORPH_CLOSE, element)[reach:-reach, reach:-reach]
    for end in ends:
        narrow[end] = False
    rooms = Regions(floor & ~narrow)
    real = rooms.sizes > (corridor / 2) ** 2
    real[[rooms.labels[end] for end in ends]] = True
    wide = rooms.mask(real)
    doors = Regions(shut := floor & ~wide)
    widths = np.zeros(len(doors.sizes), np.float32)
    np.maximum.at(widths, doors.labels[shut], distance_to(walls)[shut])

    needed, parents = np.zeros(len(widths), bool), list(range(len(real)))

    def find_root(room: int) -> int:
        while parents[room] != room:
            parents[room] = parents[parents[room]]
            room = parents[room]
        return room

    sides = _touching(doors, rooms.labels * wide)
    for door in sorted(sides, key=lambda door: -widths[door]):
        first, *others = set(map(find_root, sides[door]))
        for other in others:
            parents[other], needed[door] = first, True
    # A narrow place that touches the floor on only one side is a corner, not a door.
    sills = _touching(doors, Regions(dilate(shut, 1) & wide).labels)
    broken = ~needed
    broken[[door for door in sills if len(sills[door]) == 1]] = False
    return doors.mask(broken), doors.mask(needed)


def _touching(doors: Regions, labels: NDArray[Any]) -> dict[int, list[int]]:
    """List, for each door, the labels of its pixels' four neighbours."""
    rows, cols = np.nonzero(doors.labels)
    padded, count = np.pad(labels, 1), int(labels.max()) + 1
    near = [padded[rows + row, cols + col] for row, col in ((0, 1), (2, 1), (1, 0), (1, 2))]
    touching = defaultdict(list)
    for pair in np.unique(doors.labels[rows, cols].astype(np.int64) * count + near).tolist():
        if pair % count:
            touching[pair // count].append(pair % count)
    return touching
