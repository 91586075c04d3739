"""Read pictures of mazes: drawn by programs or by hand, scanned or photographed.

`ruling` paints out grid lines, and `exact` reads a box in a few flat colours. Any other goes to a
small trained `network`, which labels each pixel and points out the ends:
    `looks` runs the network several times, at the scale at which the maze is legible.
    `blots` clears away coloured marks that would mislead it.
    `floor` combines the looks, mends their `flaws`, and says whether they agree on a route.
    `signs` finds the gaps and marks that they show.
    `learned` brings all that to the picture's size.
Where the network is unsure, an upright box may still be read by a `threshold`. Each of the three
gives a `layout` with its `places`. `reader` makes the maze of it, unless one of the `questions` has
to be asked.

The "pitch" is the distance from one corridor to the next.
"""
