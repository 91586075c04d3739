"""Read pictures of mazes: drawn by programs or by hand, scanned or photographed.

`exact` reads a picture that has only a few exact colours. For any other picture, many
interpretations (readings) are proposed and scored, in these steps:
    `sheet` scales the picture down.
    `marks` finds coloured marks.
    `ink` proposes which pixels are wall.
    `body` proposes which connected pieces of those pixels are the maze.
    `scene` scores each proposal.
    `layout` builds the best few in full, with `outline`, `ends`, `hints` and `doors`.
    `choosing` keeps those that pass `check`.
    `questions` decides whether to ask the user.
    `reader` makes the maze.

Lengths are often measured in "corridors" or "walls": multiples of the typical width of each.
"""

from mazeway.errors import refusing

with refusing(
    "reading a picture needs OpenCV: run pip install opencv-python-headless. "
    "It has no wheel for free-threaded Python, so use an ordinary Python for pictures.",
    ModuleNotFoundError,
):
    import cv2  # noqa: F401
