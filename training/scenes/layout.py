"""Where everything in a scene is, in pixels, before any of it has a colour."""

from dataclasses import dataclass, field

import numpy as np

OUTSIDE, FLOOR, WALL = range(3)
GAP, MARK, HUB, BRIDGE = PLACES = range(4)  # a route may end at the first three


def _no_points() -> np.ndarray:
    return np.zeros((0, 2))


@dataclass(frozen=True)
class Door:
    """A place in the outer wall that is open, or that is closed but has a sign."""

    point: np.ndarray
    outward: np.ndarray
    is_open: bool


@dataclass
class Layout:
    labels: np.ndarray  # OUTSIDE, FLOOR or WALL
    coverage: np.ndarray  # how much of each pixel the walls' paint covers, from 0 to 255
    box: np.ndarray  # the maze's top left and bottom right corners
    pitch: float  # from one corridor to the next
    width: float  # of a wall
    marks: np.ndarray  # the ends that are on the floor
    doors: list[Door] = field(default_factory=list)
    hub: np.ndarray = field(default_factory=_no_points)  # the centre of a wide room, if any
    bridges: np.ndarray = field(default_factory=_no_points)
    spare_cells: np.ndarray = field(default_factory=_no_points)  # centres that have no mark
    passages: np.ndarray = field(default_factory=_no_points)  # lines between joined cells
    route: np.ndarray = field(default_factory=_no_points)
    is_tiled: bool = False  # walls and floor are squares, half a pitch wide
    is_freehand: bool = False

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def corridor(self) -> float:
        return self.pitch - self.width

    @property
    def margin(self) -> float:
        return float(self.box[0].min())
