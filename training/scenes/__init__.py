"""Random pictures of mazes, each with what every pixel is and where the ends are.

`mazes`, `maps` or `weaves` makes a `Layout`. `ground`, `surroundings`, `walls` and `signs` paint it
on a `Page`, and `camera` turns that into a file. Probabilities and ranges are not measurements:
they are set wide, so that real pictures fall inside them. Look at the result with
`python -m training.scenes OUT.png`.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from training.scenes import brushes, colours, maps, mazes, weaves
from training.scenes.camera import CAMERA
from training.scenes.dice import Dice
from training.scenes.ground import GROUND
from training.scenes.layout import OUTSIDE, Layout
from training.scenes.page import Page, apply_some
from training.scenes.signs import draw_ends
from training.scenes.surroundings import SURROUNDINGS, desk
from training.scenes.walls import WALLS

LAYOUTS = {mazes.maze: 86, maps.tiles: 7, maps.obstacles: 3, weaves.weave: 4}
PHOTOS = 0.42
NO_MAZE = 0.02
CLOSE_UPS = 0.07  # parts of a larger scene, which is all that one pixel of a large maze can see


@dataclass
class Scene:
    picture: np.ndarray
    labels: np.ndarray  # OUTSIDE, FLOOR or WALL
    is_visible: np.ndarray  # False in the padding round a picture that is not square
    places: list[tuple[int, np.ndarray]]  # each one of `PLACES`, and its (x, y)
    pitch: float


def random_scene(dice: Dice, size: int) -> Scene:
    if not dice.chance(CLOSE_UPS):
        return _whole_scene(dice, size)
    whole = _whole_scene(dice, size * 3 // 2)
    x, y = corner = dice.choice([0, size // 4, size // 2], 2)
    part = np.s_[y : y + size, x : x + size]
    places = [(kind, point - corner) for kind, point in whole.places]
    return Scene(
        whole.picture[part], whole.labels[part], whole.is_visible[part], places, whole.pitch
    )


def _whole_scene(dice: Dice, size: int) -> Scene:
    if dice.chance(NO_MAZE):
        labels = np.full((size, size), OUTSIDE, np.uint8)
        picture = desk(dice, size) if dice.chance(0.6) else _clouds(dice, size)
        return Scene(picture, labels, np.ones((size, size), bool), [], size / 4)
    is_photo = dice.chance(PHOTOS)
    layout = dice.weighted(LAYOUTS)(dice, size, is_photo)
    floor, ink = _colours(dice, layout)
    page = Page(layout, brushes.flat(size, floor), floor, ink, is_photo)
    apply_some(dice, page, GROUND)
    if layout.margin > 6:
        ground = page.picture.copy()
        apply_some(dice, page, SURROUNDINGS)
        cv2.copyTo(ground, layout.labels, page.picture)
    apply_some(dice, page, WALLS)
    draw_ends(dice, page)
    apply_some(dice, page, CAMERA)
    return Scene(page.picture, layout.labels, _visible(dice, page), page.places, layout.pitch)


def _clouds(dice: Dice, size: int) -> np.ndarray:
    grain = dice.log_uniform(1, 30)
    planes = [brushes.noise(dice, size, grain) for _ in range(dice.one_of([1, 3]))]
    return brushes.to_bytes(np.dstack((planes * 3)[:3]) * dice.uniform(15, 90) + 128)


def _colours(dice: Dice, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Where walls are as wide as corridors, they are usually the darker of the two."""
    floor, ink = colours.floor_and_wall(dice)
    share = layout.width / layout.pitch
    is_light = (ink - floor) @ colours.LUMA > 0
    if share > 0.38 and is_light and dice.chance(0.8 if share <= 0.5 else 0.97):
        return ink, floor
    return floor, ink


def _visible(dice: Dice, page: Page) -> np.ndarray:
    """Cut the picture down on some sides. The reader pads one to a size that the network takes."""
    labels = page.layout.labels
    is_visible = np.ones(labels.shape, bool)
    is_tight = page.layout.margin < 8 and dice.chance(0.85)
    for axis in 0, 1:
        used = np.flatnonzero(labels.any(axis=1 - axis))
        if len(used) and (is_tight or dice.chance(0.4)):
            spare = [page.layout.margin] * 2 if is_tight else dice.uniform(0, 60, 2)
            lines = np.moveaxis(is_visible, axis, 0)
            lines[: max(0, int(used[0] - spare[0]))] = lines[int(used[-1] + 1 + spare[1]) :] = False
    return is_visible
