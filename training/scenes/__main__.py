"""Draw a sheet of scenes, each above its labels: python -m training.scenes OUT.png [SEED]"""

import sys

import numpy as np
from PIL import Image

from training.scenes import Scene, random_scene
from training.scenes.brushes import polygon, stroke
from training.scenes.dice import Dice

ROWS, COLS, SIZE = 3, 8, 256
LABEL_COLOURS = np.array([[150, 150, 170], [255, 255, 255], [0, 0, 0]], np.uint8)
PLACE_COLOURS = np.array([[0, 170, 0], [255, 0, 0], [0, 0, 255], [255, 0, 255]])


def _with_labels(scene: Scene) -> np.ndarray:
    labels = LABEL_COLOURS[scene.labels]
    for kind, point in scene.places:
        stroke(labels, [polygon(point, 6 + 3 * kind)], PLACE_COLOURS[kind], 2, closed=True)
    return np.vstack(
        [np.where(scene.is_visible[..., None], x, 90) for x in (scene.picture, labels)]
    )


def main(path: str, seed: str = "0") -> None:
    dice = Dice(int(seed))
    rows = [[_with_labels(random_scene(dice, SIZE)) for _ in range(COLS)] for _ in range(ROWS)]
    Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(path)


if __name__ == "__main__":
    main(*sys.argv[1:])
