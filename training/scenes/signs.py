"""Marks on the floor, and signs at the doors. Each is recorded among the page's places."""

import cv2
import numpy as np

from training.scenes import brushes
from training.scenes.brushes import blob, fill, polygon, stamp
from training.scenes.colours import any_colour, unlike, vivid
from training.scenes.dice import Dice
from training.scenes.layout import BRIDGE, GAP, HUB, MARK, WALL, Door
from training.scenes.page import Page

WORDS = [
    ("S", "G"),
    ("S", "E"),
    ("S", "F"),
    ("A", "B"),
    ("X", "O"),
    ("start", "finish"),
    ("Start", "End"),
    ("START", "GOAL"),
    ("IN", "OUT"),
    ("enter", "exit"),
    ("Entrada", "Salida"),
    ("Start", "Ziel"),
]
MARKS = {
    "disc": 31,
    "cell": 10,
    "room": 16,
    "blot": 12,
    "word": 16,
    "figure": 9,
    "star": 4,
    "ring": 5,
}
MARKS_ON_TILES = {"disc": 15, "cell": 65, "word": 7, "figure": 10, "star": 3}
SIGNS = {"none": 32, "mark": 18, "bar": 4, "arrow": 22, "word": 15, "figure": 9}
SIGNS_AT_CLOSED_DOORS = {"arrow": 2, "word": 1}


def draw_ends(dice: Dice, page: Page) -> None:
    layout, pen = page.layout, _Pen(dice, page)
    page.places += [(HUB, point) for point in layout.hub]
    page.places += [(BRIDGE, point) for point in layout.bridges]
    page.places += [(GAP, door.point) for door in layout.doors if door.is_open]
    for number, point in enumerate(layout.marks):
        is_in_hub = number == 0 and np.array_equal(layout.hub, [point])
        pen.mark(number, point, layout.corridor * (dice.uniform(1, 2) if is_in_hub else 1))
    if dice.chance(0.07):
        for door in layout.doors:
            pen.cap(door)
    sign = dice.weighted(SIGNS)
    for number, door in enumerate(layout.doors[: max(0, 2 - len(layout.marks))], len(layout.marks)):
        pen.sign(number, door, sign if door.is_open else dice.weighted(SIGNS_AT_CLOSED_DOORS))


class _Pen:
    """Draws the ends of one page in one manner."""

    def __init__(self, dice: Dice, page: Page) -> None:
        self.dice, self.page, corridor = dice, page, page.layout.corridor
        self.style = dice.weighted(MARKS_ON_TILES if page.layout.is_tiled else MARKS)
        self.is_plain = dice.chance({"cell": 0, "room": 0, "word": 0.5}.get(self.style, 0.12))
        self.words, self.font = dice.one_of(WORDS), dice.one_of(brushes.FONTS)
        self.radius = dice.log_uniform(min(0.25, 1.8 / corridor), 0.6) ** 0.85  # in corridors
        self.length = max(corridor * dice.uniform(0.5, 1.1), dice.log_uniform(8, 60))
        self.has_rim, self.is_ringed = dice.chance(0.15), dice.chance(0.1)
        makers = [dice.weighted({vivid: 6, any_colour: 1}) for _ in range(3)]
        self.colours = [unlike(dice, make, page.floor, page.ink, by=90) for make in makers]
        if dice.chance(0.2):
            self.colours = self.colours[:1] * 3

    def mark(self, number: int, point: np.ndarray, space: float) -> None:
        dice, picture = self.dice, self.page.picture
        colour = self.page.ink if self.is_plain else self.colours[number]
        radius = space * min(self.radius, 0.28 if self.is_plain else 1)
        if self.style not in ("cell", "room"):
            point = point + dice.uniform(-0.6, 0.6, 2) * max(0, space / 2 - radius) * dice.random()
        match self.style:
            case "word" if space > 8:
                word = self.words[number % 2][: None if space > 40 else 1]
                letters = brushes.lettering(word, self.font)
                stamp(picture, letters, point, colour, space * dice.uniform(0.35, 0.8), space * 0.9)
            case "figure" if space > 10:
                brushes.figure(dice, picture, point, max(5, radius * 1.2), self.page.ink)
            case "cell":
                half = space / 2 if self.page.layout.is_tiled else max(radius, space * 0.3)
                fill(picture, brushes.rectangle(point, min(half, space / 2) - 0.5), colour)
            case "room":
                self._fill_room(point, space / 2 + self.page.layout.width * 0.4, colour)
            case "star":
                fill(picture, polygon(point, radius * np.tile([1.2, 0.55], 5), 10), colour)
            case "ring" if radius > 4:
                brushes.stroke(picture, [polygon(point, radius * 0.8)], colour, radius * 0.3, True)
            case "blot":
                fill(picture, blob(dice, point, radius, 0.35), colour)
            case _:
                fill(picture, polygon(point, radius), colour)
                if radius > 4 and self.has_rim:
                    brushes.stroke(picture, [polygon(point, radius)], self.page.ink, 1, True)
                if radius > 4 and dice.chance(0.2):  # a ball's highlight
                    fill(picture, polygon(point - radius * 0.25, radius * 0.3), colour * 0.3 + 178)
        self.page.places.append((MARK, point))

    def _fill_room(self, point: np.ndarray, reach: float, colour: np.ndarray) -> None:
        """Paint the floor round a point, right up to the walls."""
        layout, area = self.page.layout, np.zeros_like(self.page.layout.labels)
        is_square = self.dice.chance(0.7)
        fill(
            area,
            brushes.rectangle(point, reach) if is_square else polygon(point, reach),
            np.ones(1),
        )
        _, parts = cv2.connectedComponents(area * (layout.labels != WALL), connectivity=4)
        if part := parts[tuple(point[::-1].astype(int).clip(0, layout.size - 1))]:
            brushes.blend(self.page.picture, colour, (parts == part) * ~layout.coverage)

    def cap(self, door: Door) -> None:
        """Shut a gap from outside, as people do to keep a solver from going round the maze."""
        dice, layout = self.dice, self.page.layout
        radius = layout.pitch * dice.uniform(0.55, 1.1)
        turn = np.arctan2(*door.outward[::-1]) - np.pi / 2
        corners = dice.one_of([6, 24])
        arc = polygon(door.point + door.outward * layout.width / 2, radius, corners, turn)
        width = min(layout.width, radius / 3) * dice.uniform(0.5, 1.5)
        brushes.stroke(self.page.picture, [arc[: corners // 2 + 1]], self.page.ink, width)

    def sign(self, number: int, door: Door, kind: str) -> None:
        """Draw a mark in or near a gap, which is itself the end, or a sign that points at it."""
        dice, page, layout, length = self.dice, self.page, self.page.layout, self.length
        colour = page.ink if self.words[0] < "S" or self.radius > 0.45 else self.colours[number]

        def beyond(distance: float) -> np.ndarray:
            return door.point + door.outward * (distance + layout.width / 2)

        match kind:
            case "none":
                return
            case "mark":
                distance = dice.weighted({0: 4, 0.4: 2, -0.5: 3, dice.uniform(0.5, 1.5): 2})
                point = door.point + door.outward * distance * layout.corridor
                return self.mark(number, point.clip(1, layout.size - 2), layout.corridor)
            case "bar":
                centre, half = door.point, door.outward[::-1] * [1, -1] * layout.corridor * 0.45
                depth = door.outward * max(1, layout.width / 2, layout.corridor * self.radius / 3)
                corners = [-half - depth, half - depth, half + depth, depth - half]
                fill(page.picture, centre + np.array(corners), self.colours[number])
            case "arrow":
                fits = door.is_open and length < layout.corridor * 1.3
                slant = dice.weighted({0: 3, dice.uniform(-1, 1): 1})
                away = door.outward + door.outward[::-1] * [slant, -slant]
                away /= np.hypot(*away)
                centre = beyond(0) + away * length * dice.uniform(0 if fits else 0.55, 0.9)
                reach = away * (number - 0.5) * length
                brushes.arrow(dice, page.picture, centre, reach, colour)
            case "word":
                word, height = self.words[number], min(length * 0.6, 28)
                widest = height * 0.8 * len(word) + 2
                centre = beyond(height * 0.8 + abs(door.outward[0]) * (widest - height) / 2)
                letters = brushes.lettering(word, self.font)
                centre += door.outward[::-1] * dice.uniform(-0.3, 0.3) * height * 2
                stamp(page.picture, letters, centre, colour, height, widest)
                if self.is_ringed:
                    ring = (blob(dice, np.zeros(2), 1, 0.1) * [widest / 2, height * 0.8]) + centre
                    brushes.stroke(page.picture, [ring], page.ink, dice.uniform(1, 2.5), True)
            case _:
                centre = beyond(length * 1.1)
                brushes.figure(dice, page.picture, centre, length, page.ink)
        if centre.min() > 0 and centre.max() < layout.size:
            inward = 0 if door.is_open else layout.pitch / 2
            page.places.append((MARK, door.point - door.outward * inward))
