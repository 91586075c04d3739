"""Several looks at a picture, each turned and scaled differently, brought to one grid."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from training.reading.network import UNIT_PITCH, Network, sigmoid

FIRST_SIDE = 320  # pixels along the longer side at the first look: a size that it was trained on
LEAST_SIDE = 256
BEST_PITCH = 22
LEGIBLE_PITCH = 10  # at a finer one the network is taught little but the pitch
AMPLE_PIXELS = 700_000  # in a look: more are spent only to make a maze legible
MOST_PIXELS = 2_000_000
MARGIN = 0.2  # of the maze's longer side: what is kept round it, for arrows and captions
# Whether to transpose, which axes to reverse, and the scale.
VIEWS = (False, (), 1.0), (True, (0,), 0.87), (False, (0, 1), 0.76), (True, (1,), 0.93)

Box = tuple[int, int, int, int]  # left, top, right and bottom, in the picture's pixels


@dataclass(frozen=True)
class Sight:
    """Probabilities on a grid that covers `box`. The first axis of each array is the look."""

    box: Box
    wall: np.ndarray
    inside: np.ndarray
    places: np.ndarray  # the last axis is gap, mark and hub; the grid is a quarter of the size
    pitch: float

    @property
    def zoom(self) -> np.ndarray:
        """The grid's rows and columns to one of the picture's."""
        left, top, right, bottom = self.box
        return np.divide(self.wall.shape[1:], (bottom - top, right - left))

    def to_grid(self, pixel: np.ndarray) -> np.ndarray:
        return (pixel + 0.5 - self.box[1::-1]) * self.zoom - 0.5

    def to_picture(self, point: np.ndarray) -> np.ndarray:
        return (point + 0.5) / self.zoom + self.box[1::-1] - 0.5


def see(network: Network, picture: Image.Image) -> Sight | None:
    """Look at the maze in an RGB picture. Return None if there is none, or it is too fine."""
    box = 0, 0, *picture.size
    sight = _look(network, picture, box, FIRST_SIDE / max(picture.size))
    while True:
        if not sight.inside.max() > 0.5:
            return None
        box, pitch = _round_maze(sight), sight.pitch / sight.zoom.mean()
        width, height = box[2] - box[0], box[3] - box[1]
        ample, most = np.sqrt(np.divide([AMPLE_PIXELS, MOST_PIXELS], width * height))
        # The pitch of a maze that was not legible is only a bound, so measure it again.
        if sight.pitch > 0.6 * LEGIBLE_PITCH or sight.zoom.mean() > 0.9 * most:
            break
        sight = _look(network, picture, box, min(most, 0.9 * LEGIBLE_PITCH / pitch))
    zoom = max(min(BEST_PITCH / pitch, ample), LEAST_SIDE / max(width, height) / VIEWS[2][2])
    zoom = min(max(zoom, 1.35 * LEGIBLE_PITCH / pitch), most)
    if pitch * zoom < 0.8 * LEGIBLE_PITCH:
        return None
    looks = [_look(network, picture, box, zoom, view) for view in VIEWS]
    return Sight(
        box,
        np.concatenate([look.wall for look in looks]),
        np.concatenate([look.inside for look in looks]),
        np.concatenate([look.places for look in looks]),
        float(np.median([look.pitch for look in looks])),
    )


def resized(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.asarray(Image.fromarray(plane).resize(shape[::-1], Image.Resampling.BILINEAR))


def _look(
    network: Network,
    picture: Image.Image,
    box: Box,
    zoom: float,
    view: tuple[bool, tuple[int, ...], float] = VIEWS[0],
) -> Sight:
    is_transposed, reversed_axes, scale = view
    extent = np.array([box[3] - box[1], box[2] - box[0]]) * zoom
    # Multiples of 4, so that the places cover the same part of the picture as the labels.
    shape, seen = (tuple(4 * max(1, round(side * by / 4)) for side in extent) for by in (1, scale))
    colours = np.asarray(picture.resize(seen[::-1], _filter(picture, zoom), box, reducing_gap=2))
    colours = np.flip(colours.swapaxes(0, 1) if is_transposed else colours, reversed_axes)
    outputs = [np.flip(output, reversed_axes) for output in network(colours)]
    labels, places = (output.swapaxes(0, 1) if is_transposed else output for output in outputs)

    wall, inside = (sigmoid(resized(labels[..., kind], shape)) for kind in (0, 1))
    is_floor = (labels[2::4, 2::4, 1] > 0) & (labels[2::4, 2::4, 0] < 0)
    pitch = UNIT_PITCH * 2 ** np.median(places[is_floor, 3] if is_floor.any() else places[..., 3])
    coarse = shape[0] // 4, shape[1] // 4
    heat = sigmoid(np.dstack([resized(places[..., kind], coarse) for kind in range(3)]))
    return Sight(box, wall[None], inside[None], heat[None], float(pitch) / scale)


def _filter(picture: Image.Image, zoom: float) -> Image.Resampling:
    """Keep the squares of a picture that has a pixel or so to a cell."""
    is_grid = zoom > 4 and picture.getcolors(4) is not None
    return Image.Resampling.NEAREST if is_grid else Image.Resampling.BICUBIC


def _round_maze(sight: Sight) -> Box:
    """Return a box that holds the maze and a margin, within the box that was seen."""
    is_floor = sight.inside[0] * (1 - sight.wall[0]) > 0.3
    if not is_floor.any():
        return sight.box
    low, high = sight.to_picture(np.quantile(np.argwhere(is_floor), [0.002, 0.998], axis=0))
    margin = MARGIN * max(high - low) + sight.pitch / sight.zoom.mean()
    top, left = np.maximum(low - margin, sight.box[1::-1]).astype(int).tolist()
    bottom, right = np.minimum(high + margin + 1, sight.box[:1:-1]).astype(int).tolist()
    return left, top, right, bottom
