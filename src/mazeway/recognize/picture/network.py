"""The trained network, a residual U-Net, run with NumPy. Arrays are `(row, col, channel)`.

The project's `training` folder has the same network in PyTorch, and makes `weights.npz`.
"""

from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mazeway.recognize.picture.masks import Floats

WEIGHTS = resources.files("mazeway.recognize.picture") / "weights.npz"
GAP, MARK, HUB, BRIDGE = range(4)  # the kinds of place that it points out
LEVELS = 5  # below the first, which is at half the picture's size
MULTIPLE = 2 ** (LEVELS + 1)  # a picture is padded to this
LEAST_SPREAD = 8  # grey levels: added to a picture's spread, so that a blank one stays blank
UNIT_PITCH = 16  # pixels: the network gives log2 of the pitch over this
BAND = 2048  # pixels that are convolved at once, so that their patches stay in the cache

multiply = np.matmul
"""The static playground replaces this, because NumPy has no BLAS in a browser."""


class Network:
    def __init__(self, weights: Traversable) -> None:
        with weights.open("rb") as file, np.load(file) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored.files}

    def __call__(self, colours: NDArray[np.uint8]) -> tuple[Floats, Floats]:
        """Return the labels and the places of an RGB picture.

        The labels are the logits of wall and of inside. The places are at a quarter of the size:
        a logit for each kind, and last log2 of the pitch over `UNIT_PITCH`.
        """
        rows, cols = colours.shape[:2]
        x, skips = _relu(self._convolve("stem", _fold(_standardised(colours)))), []
        for level in range(LEVELS):
            skips.append(x)
            x = self._block(f"down.{level}", self._dense(f"shrink.{level}", _fold(x)))
        for level in range(LEVELS - 1, 0, -1):
            grown = _unfold(self._dense(f"grow.{level}", x))
            x = self._block(f"up.{level - 1}", skips.pop() + grown)
        fine = _relu(self._convolve("last", skips.pop() + _unfold(self._dense("grow.0", x))))
        labels, places = _unfold(self._dense("labels", fine)), self._dense("places", x)
        return labels[:rows, :cols], places[: -(-rows // 4), : -(-cols // 4)]

    def _block(self, name: str, x: Floats) -> Floats:
        change = self._convolve(f"{name}.second", _relu(self._convolve(f"{name}.first", x)))
        if f"{name}.gate.weight" in self._weights:
            change *= sigmoid(self._dense(f"{name}.gate", x.mean(axis=(0, 1))))
        change += x
        return _relu(change)

    def _dense(self, name: str, x: Floats) -> Floats:
        weight = self._weights[f"{name}.weight"]
        result: Floats = multiply(x.reshape(-1, weight[0].size), weight.reshape(len(weight), -1).T)
        result += self._weights[f"{name}.bias"]
        return result.reshape(*x.shape[:-1], -1)

    def _convolve(self, name: str, x: Floats) -> Floats:
        rows, cols, channels = x.shape
        padded = np.pad(x, ((1, 1), (1, 1), (0, 0)))
        patches = sliding_window_view(padded, (3, 3, channels))
        result, band = np.empty_like(x), max(1, BAND // cols)
        for top in range(0, rows, band):
            part = patches[top : top + band].reshape(-1, cols, 9 * channels)
            result[top : top + band] = self._dense(name, part)
        return result


@cache
def trained_network() -> Network:
    return Network(WEIGHTS)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def _standardised(colours: NDArray[np.uint8]) -> Floats:
    """Return the colours with one mean and spread, then a plane that is 0 in the padding."""
    rows, cols = colours.shape[:2]
    centred = colours - np.float32(colours.mean())
    planes = np.zeros((rows + -rows % MULTIPLE, cols + -cols % MULTIPLE, 4), np.float32)
    planes[:rows, :cols, :3] = centred / (centred.std() + LEAST_SPREAD)
    planes[:rows, :cols, 3] = 1
    return planes


def _relu(x: Floats) -> Floats:
    np.maximum(x, 0, out=x)
    return x


def _fold(x: Floats) -> Floats:
    """Halve the size, by moving each 2 x 2 pixels into the channels."""
    rows, cols = len(x) // 2, x.shape[1] // 2
    return x.reshape(rows, 2, cols, -1).swapaxes(1, 2).reshape(rows, cols, -1)


def _unfold(x: Floats) -> Floats:
    rows, cols = x.shape[:2]
    return x.reshape(rows, cols, 2, -1).swapaxes(1, 2).reshape(2 * rows, 2 * cols, -1)
