"""Scenes as tensors, in an order that depends only on the seed and the step."""

import warnings
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from training.scenes import Scene, random_scene
from training.scenes.dice import Dice
from training.scenes.layout import FLOOR, PLACES, WALL

# A step has two batches of about equal work, as (size, count): the usual one, and another.
USUAL = 256, 4
OTHERS = (384, 2), (192, 7), (320, 3), (512, 1), (256, 4)
WINDOW = 60  # a step that draws no scenes takes them from this many of the last that did
PLACE_SCALE = 4  # pixels to one of the network's places
EDGE, PLAIN, FLOOR_RIDGE, WALL_RIDGE = 1, 2, 4, 7  # weights: a route is decided at the ridges


class Batch(NamedTuple):
    planes: Tensor  # red, green, blue, label and weight; the weight is 0 in the padding
    nearness: Tensor  # to each kind of place: 255 at one, and 0 from two radii away
    pitch: Tensor


def place_radius(pitch: float | Tensor) -> Tensor:
    """Return the radius of a place, in pixels."""
    return (0.33 * torch.as_tensor(pitch)).clamp(4.5, 18)


def steps(
    seed: int, start: int, stop: int, *, scale: int, uses: int, workers: int
) -> Iterator[list[Batch]]:
    """Yield the batches of each step, `scale` times the usual size. One step in `uses` is new."""
    drawn = range(max(0, (start - 1) // uses + 1 - WINDOW), (stop - 1) // uses + 1)
    loader = DataLoader(_Drawings(seed, scale), None, sampler=drawn, num_workers=workers)
    recent: deque[list[Batch]] = deque(maxlen=WINDOW)
    for number, arrays in zip(drawn, loader, strict=True):
        recent.append([Batch(*(tensor.clone() for tensor in batch)) for batch in arrays])
        for step in range(max(start, number * uses), min(stop, (number + 1) * uses)):
            yield Dice(seed, step, 1).one_of(recent) if step % uses else recent[-1]


def varied(dice: Dice, batch: Batch) -> Batch:
    """Turn or mirror a batch and perhaps swap its colours, so that a second use differs."""
    planes, nearness, pitch = batch
    if dice.chance(0.5):
        planes, nearness = planes.transpose(1, 2), nearness.transpose(1, 2)
    axes = [axis for axis in (1, 2) if dice.chance(0.5)]
    if dice.chance(0.3):
        planes = torch.stack([planes[..., plane] for plane in (*dice.permutation(3), 3, 4)], 3)
    return Batch(planes.flip(axes).contiguous(), nearness.flip(axes).contiguous(), pitch)


@dataclass
class _Drawings(Dataset):
    seed: int
    scale: int

    def __getitem__(self, number: int) -> list[Batch]:
        cv2.setNumThreads(0)
        dice = Dice(self.seed, number, 0)
        shapes = USUAL, OTHERS[number % len(OTHERS)]
        return [
            _batch([_scene(dice, size) for _ in range(count * self.scale)])
            for size, count in shapes
        ]


def _scene(dice: Dice, size: int) -> Scene:
    """Draw again after one failure, or a rare shape would stop every resumed run at one step."""
    try:
        return random_scene(dice, size)
    except (ValueError, IndexError, cv2.error) as error:
        warnings.warn(f"a scene could not be drawn: {error!r}", stacklevel=1)
        return random_scene(dice, size)


def _batch(scenes: list[Scene]) -> Batch:
    planes = [np.dstack([scene.picture, scene.labels, _weights(scene)]) for scene in scenes]
    pitches = np.array([scene.pitch for scene in scenes], np.float32)
    arrays = np.stack(planes), np.stack([_nearness(scene) for scene in scenes]), pitches
    return Batch(*map(torch.from_numpy, arrays))


def _weights(scene: Scene) -> np.ndarray:
    square = np.ones((3, 3), np.uint8)
    is_edge = cv2.morphologyEx(scene.labels, cv2.MORPH_GRADIENT, square) > 0
    weights = np.where(is_edge, np.uint8(EDGE), np.uint8(PLAIN))
    for label, weight in (FLOOR, FLOOR_RIDGE), (WALL, WALL_RIDGE):
        mask = (scene.labels == label).view(np.uint8)
        depth = cv2.distanceTransform(mask, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
        is_ridge = depth > cv2.morphologyEx(depth, cv2.MORPH_OPEN, square)
        weights[is_ridge] = weight
    return weights * scene.is_visible


def _nearness(scene: Scene) -> np.ndarray:
    size, radius = len(scene.labels), float(place_radius(scene.pitch))
    centres = np.arange(0, size, PLACE_SCALE) + (PLACE_SCALE - 1) / 2
    nearness = np.zeros((len(centres), len(centres), len(PLACES)))
    for kind, (x, y) in scene.places:
        cone = 1 - np.hypot(centres - x, centres[:, None] - y) / (2 * radius)
        nearness[..., kind] = np.maximum(nearness[..., kind], cone)
    return (nearness * 255).astype(np.uint8)
