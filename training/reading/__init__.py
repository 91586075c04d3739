"""From a picture to a maze, with the trained network, NumPy and Pillow.

`looks` runs the `network` on the picture several times. `ends` finds the ends in what it saw,
`floor` joins them to the maze, and `reader` returns the maze if nothing on its route is doubtful.
"""
