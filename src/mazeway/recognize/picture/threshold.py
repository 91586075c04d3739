"""Read a picture by a threshold, where the network finds it too fine or is unsure."""

import numpy as np
from PIL import Image, ImageOps

from mazeway.recognize.picture.colours import flat_colours, with_dark_walls
from mazeway.recognize.picture.exact import only_box, read_box
from mazeway.recognize.picture.layout import Layout

# Greys. A wall that is thinner than a pixel fades, so the threshold is nearer white than black.
SURE_WALL, FAINT_WALL, SURE_FLOOR = 140, 170, 200
CLIPPED = 1, 25  # percent of the pixels become black and white, so that noise does not set either


def read_faded_box(image: Image.Image, shade: str | None) -> Layout | None:
    """Read a maze in an upright box that has been scaled or compressed, or return None."""
    boxes = []
    for each in [shade] if shade else ["dark", "light"]:
        grey = np.asarray(ImageOps.autocontrast(with_dark_walls(image, each), CLIPPED))
        two_tone = Image.fromarray(grey >= FAINT_WALL).convert("L")
        if box := read_box(two_tone, flat_colours(two_tone), "dark"):
            box.shade, box.doubtful = each, (grey >= SURE_WALL) & (grey < SURE_FLOOR)
            boxes.append(box)
    return only_box(boxes)


def read_two_tones(image: Image.Image, shade: str | None) -> Layout:
    """Part any picture into walls and floor. It is solved only if the user insists."""
    walls = np.asarray(with_dark_walls(image, shade or "dark")) < 128
    return Layout(shade or "dark", walls, np.zeros_like(walls), 1, [], is_exact=False)
