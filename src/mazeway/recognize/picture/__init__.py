"""Pictures of mazes: drawn by programs or by hand, scanned or photographed.

`exact` reads a picture whose few colours say it all. Of any other, many readings are proposed:
`sheet` reduces it, `marks` finds its coloured blots, `ink` proposes which pixels are wall and
`body` which of those are the maze, and `scene` scores each proposal. `layout` traces the best few,
with `outline`, `ends`, `hints` and `doors`. `choosing` keeps those that pass `check`, `questions`
says when to ask, and `reader` makes the maze.
"""

from mazeway.errors import refusing

with refusing(
    "reading a picture needs OpenCV: run pip install opencv-python-headless. "
    "It has no wheel for free-threaded Python, so use an ordinary Python for pictures.",
    ModuleNotFoundError,
):
    import cv2  # noqa: F401
