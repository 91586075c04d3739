"""Several looks at a picture, each turned and scaled differently, brought to one grid."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from mazeway.model import Cell
from mazeway.recognize.picture.blots import tidied
from mazeway.recognize.picture.masks import Floats, cell_at, resized
from mazeway.recognize.picture.network import BRIDGE, UNIT_PITCH, sigmoid, trained_network

Box: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom, in the picture's pixels

SURVEY_SIDES = 320, 640, 1150  # pixels along the longer side, tried in turn to find the maze
LEAST_SIDE = 440  # of the first look: at the network's usual size, thin lines would fade away
# Pitches in a look's pixels: where the network is best, and the finest that it reads and measures.
BEST_PITCH, AMPLE_PITCH, LEGIBLE_PITCH, MEASURABLE_PITCH = 22, 13, 8, 5
# Pixels in a look. More than the first are spent only on `AMPLE_PITCH`, more than the second only
# on `LEGIBLE_PITCH`. A million take 0.7 s.
USUAL_PIXELS, MANY_PIXELS, MOST_PIXELS = 500_000, 1_200_000, 5_000_000
PIXELS_IN_ALL = 2_600_000  # no third or fourth look is taken past this
CLEAR = 0.6  # the least `Sight.clarity` of a look that has found a maze
BRIDGE_SEEN = 0.5  # the probability of a bridge from which a maze is asked about
MARGIN = 0.2  # of the maze's longer side: what is kept round it, for arrows and captions


class View(NamedTuple):
    is_transposed: bool = False
    reversed_axes: tuple[int, ...] = ()
    scale: float = 1


VIEWS = View(), View(True, (0,), 0.9), View(False, (0, 1), 0.72), View(True, (1,), 0.96)


@dataclass(frozen=True, eq=False)
class Sight:
    """Probabilities on a grid that covers `box`. The first axis of each array is the look."""

    box: Box
    wall: Floats
    inside: Floats
    places: Floats  # the last axis is the kind of place; the grid is a quarter of the size
    pitch: float

    @property
    def zoom(self) -> Floats:
        """The grid's rows and columns to one of the picture's."""
        left, top, right, bottom = self.box
        return np.asarray(np.divide(self.wall.shape[1:], (bottom - top, right - left)))

    @cached_property
    def floor(self) -> Floats:
        """The probability of floor, over all the looks."""
        return np.asarray((self.inside * (1 - self.wall)).mean(axis=0))

    @property
    def clarity(self) -> float:
        """The share of what may be floor that surely is, or 0 if there is next to none."""
        sure, possible = (np.count_nonzero(self.floor > least) for least in (0.8, 0.2))
        return float(sure / (possible + MEASURABLE_PITCH**2 * 16))

    @property
    def has_bridges(self) -> bool:
        return bool(self.places[..., BRIDGE].mean(axis=0).max() > BRIDGE_SEEN)

    def to_grid(self, pixels: ArrayLike) -> Floats:
        return np.asarray((np.subtract(pixels, self.box[1::-1]) + 0.5) * self.zoom - 0.5)

    def to_picture(self, points: ArrayLike) -> Floats:
        return np.asarray(np.add(points, 0.5) / self.zoom + self.box[1::-1] - 0.5)

    def pixel_at(self, point: ArrayLike) -> Cell:
        left, top, right, bottom = self.box
        return cell_at(self.to_picture(point).clip((top, left)), (bottom, right))


def see(picture: Image.Image) -> Sight | None:
    """Look at the maze in a picture. Return None if there is none, or it is too fine to read."""
    survey = _survey(picture)
    if not (survey.floor > 0.5).any():
        return None
    left, top, right, bottom = box = _round_maze(survey)
    area, pitch = (right - left) * (bottom - top), survey.pitch / survey.zoom.mean()
    usual, many, most = np.sqrt(np.divide([USUAL_PIXELS, MANY_PIXELS, MOST_PIXELS], area))
    zoom = max(
        LEAST_SIDE / max(right - left, bottom - top),
        min(BEST_PITCH / pitch, usual),
        min(AMPLE_PITCH / pitch, many),
        LEGIBLE_PITCH / VIEWS[1].scale / pitch,
    )
    if zoom > most:
        return None
    pixels = np.cumsum([area * (zoom * view.scale) ** 2 for view in VIEWS])
    views = VIEWS[: max(2, int(np.count_nonzero(pixels <= PIXELS_IN_ALL)))]
    looks, seen = [first := look(picture, box, zoom)], box
    colours = np.asarray(scaled(picture, box, first.floor.shape))
    if (redrawn := tidied(colours, first.wall[0], first.inside[0])) is not None:
        picture = Image.fromarray(redrawn)
        looks, seen, zoom = [], (0, 0, *picture.size), 1
    looks += [look(picture, seen, zoom, view) for view in views[len(looks) :]]
    return Sight(
        box,
        np.concatenate([each.wall for each in looks]),
        np.concatenate([each.inside for each in looks]),
        np.concatenate([each.places for each in looks]),
        float(np.median([each.pitch for each in looks])),
    )


def look(picture: Image.Image, box: Box, zoom: float, view: View = VIEWS[0]) -> Sight:
    """Run the network once on a part of a picture, which is scaled by `zoom`."""
    extent = np.array([box[3] - box[1], box[2] - box[0]]) * zoom
    # Multiples of 4, so that the places cover the same part of the picture as the labels.
    shape, seen = ([4 * max(1, round(side * by / 4)) for side in extent] for by in (1, view.scale))
    colours = np.asarray(scaled(picture, box, (seen[0], seen[1])))
    colours = np.flip(colours.swapaxes(0, 1) if view.is_transposed else colours, view.reversed_axes)
    outputs = [np.flip(output, view.reversed_axes) for output in trained_network()(colours)]
    labels, places = (each.swapaxes(0, 1) if view.is_transposed else each for each in outputs)

    wall, inside = (sigmoid(resized(labels[..., kind], tuple(shape))) for kind in (0, 1))
    is_inside = labels[2::4, 2::4, 1] > 0
    pitches = places[is_inside, -1] if is_inside.any() else places[..., -1]
    coarse = shape[0] // 4, shape[1] // 4
    heat = sigmoid(np.dstack([resized(places[..., kind], coarse) for kind in range(BRIDGE + 1)]))
    pitch = UNIT_PITCH * 2 ** float(np.median(pitches)) / view.scale
    return Sight(box, wall[None], inside[None], heat[None], pitch)


def scaled(picture: Image.Image, box: Box, shape: tuple[int, ...]) -> Image.Image:
    """Return a part of a picture in RGB, with this many rows and columns."""
    size, smoothing = (shape[1], shape[0]), Image.Resampling.BICUBIC
    return picture.resize(size, smoothing, box, reducing_gap=2).convert("RGB")


def _survey(picture: Image.Image) -> Sight:
    """Look ever closer at the whole picture, until a maze is clear and has a measurable pitch."""
    looks = []
    for side in SURVEY_SIDES:
        looks.append(sight := look(picture, (0, 0, *picture.size), side / max(picture.size)))
        if sight.clarity > CLEAR and sight.pitch > MEASURABLE_PITCH:
            return sight
        if len(looks) > 1 and not (sight.inside > 0.5).any():
            break
    is_too_fine = sight.pitch <= MEASURABLE_PITCH
    return sight if is_too_fine else max(looks, key=lambda each: each.clarity)


def _round_maze(sight: Sight) -> Box:
    """Return a box that holds the maze and a margin, within the box that was seen."""
    cells = np.argwhere(sight.floor > 0.3)
    low, high = sight.to_picture(np.quantile(cells, [0.002, 0.998], axis=0))
    margin = MARGIN * max(high - low) + sight.pitch / sight.zoom.mean()
    top, left = np.maximum(low - margin, sight.box[1::-1]).astype(int).tolist()
    bottom, right = np.minimum(high + margin + 1, sight.box[:1:-1]).astype(int).tolist()
    return left, top, right, bottom
