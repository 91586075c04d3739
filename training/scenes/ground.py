"""What lies on the floor, and blocks no route."""

import numpy as np

from training.scenes import brushes
from training.scenes.brushes import blend, fill, polygon, stroke
from training.scenes.colours import WHITE, any_colour, unlike, vivid
from training.scenes.dice import Dice
from training.scenes.layout import OUTSIDE, WALL
from training.scenes.page import Effects, Page

MOST_ITEMS = 300  # on the floor of one scene, to bound the time that it takes


def grain(dice: Dice, page: Page) -> None:
    page.picture = brushes.texture(dice, page.layout.size, page.floor, 22 * dice.random() ** 1.5)


def pattern(dice: Dice, page: Page) -> None:
    """A chequered floor, or a board with rows of holes or pegs."""
    layout = page.layout
    if layout.corridor > 10 and layout.width > 2:
        period = max(5, layout.corridor * dice.uniform(0.35, 1))
        down, across = np.sin(np.ogrid[: layout.size][None] * 2 * np.pi / period + [[1], [2]])
        if dice.chance(0.5):
            mask, colour = down[:, None] * across > 0, page.shade(dice.uniform(0.05, 0.25))
        else:
            mask = down[:, None] + across > dice.uniform(0.8, 1.7)
            colour = unlike(dice, any_colour, page.ink, by=110)
        blend(page.picture, colour, mask * np.uint8(255))


def patches(dice: Dice, page: Page) -> None:
    """Parts of the floor in another colour, such as what a search has explored."""
    colour = (page.floor + unlike(dice, vivid, page.ink, by=150) * 0.6) / 1.6
    field = brushes.noise(dice, page.layout.size, dice.log_uniform(30, 200))
    blend(page.picture, colour, (field > dice.uniform(0, 1)) * np.uint8(255))


def other_paper(dice: Dice, page: Page) -> None:
    paper = WHITE if dice.chance(0.5) else any_colour(dice)
    blend(page.picture, paper, (page.layout.labels == OUTSIDE) * np.uint8(255))


def solid_surround(dice: Dice, page: Page) -> None:
    """Fill the outside with the walls' paint, so that the maze is drawn by its corridors."""
    layout = page.layout
    if layout.width < 0.25 * layout.pitch:
        return
    is_solid = (layout.labels == OUTSIDE).view(np.uint8)
    for door in layout.doors:
        if door.is_open:  # its corridor runs on, to the edge of the picture
            side = door.outward[::-1] * [1, -1] * (layout.corridor - 1) / 2
            far = door.point + door.outward * layout.size
            corners = [door.point + side, far + side, far - side, door.point - side]
            fill(is_solid, np.array(corners), np.zeros(1))
    layout.coverage[(is_solid > 0) | (layout.labels == WALL)] = 255


def ruling(dice: Dice, page: Page) -> None:
    """Ruled or chequered paper, or the joints of a tiled floor."""
    if page.layout.pitch > 12 and page.layout.width > 1:
        steps = np.arange(-dice.uniform(0, 9), page.layout.size + 70, dice.log_uniform(7, 70))
        lines = brushes.grid_lines(steps, steps)[: len(steps) if dice.chance(0.4) else None]
        stroke(page.picture, lines, page.shade(dice.uniform(0.05, 0.28)) + dice.normal(0, 8, 3), 1)


def cell_borders(dice: Dice, page: Page) -> None:
    layout = page.layout
    if layout.pitch > 12 and layout.width > 1.5 and not layout.is_tiled:
        stroke(page.picture, layout.passages, page.shade(dice.uniform(0.06, 0.25)), 1)


def numbers(dice: Dice, page: Page) -> None:
    if (corridor := page.layout.corridor) > 18:
        font, height = dice.one_of(brushes.FONTS), corridor * dice.uniform(0.25, 0.45)
        colour = page.ink if dice.chance(0.6) else any_colour(dice)
        for number, cell in enumerate(page.layout.spare_cells[:MOST_ITEMS]):
            digits = brushes.lettering(str(number % 99), font)
            brushes.stamp(page.picture, digits, cell, colour, height)


def pellets(dice: Dice, page: Page) -> None:
    """Dots, coins or holes, which are too many to be ends."""
    cells = dice.permutation(page.layout.spare_cells)[:MOST_ITEMS]
    if page.layout.corridor > 8:
        colour = page.ink if dice.chance(0.4) else dice.one_of([any_colour, vivid])(dice)
        radius = page.layout.corridor * dice.uniform(0.06, 0.28)
        for cell in cells[: max(6, round(len(cells) * dice.one_of([1, 1, 0.3, 0.1, 0])))]:
            fill(page.picture, polygon(cell, radius, 12), colour)


def dust(dice: Dice, page: Page) -> None:
    largest = 0.5 + min(1.5, page.layout.corridor / 15)
    for centre in dice.uniform(0, page.layout.size, (dice.integers(MOST_ITEMS // 3), 2)):
        speck = polygon(centre, dice.uniform(0.3, largest), 6)
        fill(page.picture, speck, page.shade(dice.random()))


def drawn_route(dice: Dice, page: Page) -> None:
    if page.layout.corridor > 4 and len(page.layout.route):
        colour = unlike(dice, vivid, page.floor, page.ink, by=110)
        width = page.layout.corridor * dice.log_uniform(0.1, 0.7)
        stroke(page.picture, [page.layout.route], colour, width)


GROUND: Effects = {
    grain: (0.15, 0.6),
    pattern: (0.03, 0.06),
    patches: (0.05, 0.02),
    other_paper: (0.12, 0.1),
    solid_surround: (0.14, 0.04),
    ruling: (0.03, 0.16),
    cell_borders: (0.07, 0.03),
    numbers: (0.08, 0.03),
    pellets: (0.1, 0.08),
    dust: (0.05, 0.12),
    drawn_route: (0.1, 0.04),
}
