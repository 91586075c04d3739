"""The layout of a weave maze, whose corridors are tubes that may pass under one another."""

import numpy as np

from training.scenes.dice import Dice
from training.scenes.layout import FLOOR, WALL, Door, Layout

Room = tuple[int, int]
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def weave(dice: Dice, size: int, is_photo: bool) -> Layout:
    """Some have no bridge, so that tubes alone are not taken for bridges."""
    margin = size * dice.uniform(0.03, 0.15)
    side = max(4, round((size - 2 * margin) / dice.log_uniform(13, 45)))
    pitch = (size - 2 * margin) / side
    passages, tunnels = _carve(dice, side, dice.one_of([0, 0.5, 1, 1]))
    first, last = (int(col) for col in dice.integers(side, size=2))
    doors = np.array([[(-0.5, first), (0, first)], [(side - 0.5, last), (side - 1, last)]])
    pen = max(1, pitch * dice.uniform(0.04, 0.12))
    half = min(pitch * dice.uniform(0.22, 0.38), pitch / 2 - pen)

    def place(rooms: np.ndarray) -> np.ndarray:
        return (rooms + 0.5) * pitch + margin

    def cover(mask: np.ndarray, lines: np.ndarray, reach: float, value: int) -> None:
        for line in place(lines):
            low, high = np.round([line.min(axis=0) - reach, line.max(axis=0) + reach]).clip(0)
            mask[int(low[0]) : int(high[0]), int(low[1]) : int(high[1])] = value

    box, whole = np.array([[margin] * 2, [size - margin] * 2]), np.array([[[0, 0], [side - 1] * 2]])
    labels, coverage = np.zeros((2, size, size), np.uint8)
    cover(labels, whole, pitch / 2, WALL)
    cover(coverage, whole, pitch / 2, dice.one_of([0, 255]))
    bridges, tubes = tunnels.mean(axis=1), np.r_[passages, tunnels]
    cover(coverage, tubes, half + pen, 255)
    for mask, value in (coverage, 0), (labels, FLOOR):
        cover(mask, np.r_[tubes, doors], half, value)
    across = (tunnels[:, 1] - tunnels[:, 0])[:, ::-1] / 2  # the way that each bridge runs
    for sign in -1, 1:
        middles = bridges + sign * across[:, ::-1] * (half + pen / 2) / pitch
        rails = np.stack([middles - across * half / pitch, middles + across * half / pitch], 1)
        cover(coverage, rails, pen / 2, 255)
        cover(labels, rails, pen / 2, WALL)
    ways_in = [Door(place(at)[::-1], (at - room)[::-1] * 2, True) for at, room in doors]
    layout = Layout(labels, coverage, box, pitch, pitch - 2 * half, np.zeros((0, 2)), ways_in)
    layout.bridges = place(bridges)[:, ::-1]
    return layout


def _carve(dice: Dice, side: int, tunnelling: float) -> tuple[np.ndarray, np.ndarray]:
    """Return a backtracker's passages, and its tunnels under straight ones, as pairs of rooms."""
    exits: dict[Room, set[Room]] = {(0, 0): set()}
    stack, passages, tunnels = [(0, 0)], [], []
    while stack:
        row, col = here = stack[-1]
        ways = []
        for down, across in STEPS:
            near = row + down, col + across
            is_crossable = exits.get(near) == {(across, down), (-across, -down)}
            if is_crossable and dice.chance(tunnelling):
                near = row + 2 * down, col + 2 * across
            if near not in exits and min(near) >= 0 and max(near) < side:
                ways.append((near, (down, across), is_crossable))
        if not ways:
            stack.pop()
            continue
        there, (down, across), is_tunnel = dice.one_of(ways)
        exits[here].add((down, across))
        exits[there] = {(-down, -across)}
        if is_tunnel:
            exits[row + down, col + across] |= set(STEPS)
        (tunnels if is_tunnel else passages).append((here, there))
        stack.append(there)
    return np.array(passages, float), np.array(tunnels, float).reshape(-1, 2, 2)
