"""List the files that a maze can be saved as, and write one."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, naming, one_of
from mazeway.formats.losses import check_held, losses_of
from mazeway.formats.saving import save, suffixes, writer
from mazeway.formats.table import Format
from mazeway.model import Maze
from mazeway.playground.searches import run_search
from mazeway.playground.wording import RULES
from mazeway.show.worksheet import refusal
from mazeway.typing import AlgorithmName

SUFFIXES = [suffix for suffix in suffixes() if suffix != ".zarr"]
"""Every format except Zarr, which is a folder."""


class Offer(NamedTuple):
    """An entry of "Save as". If `reopens`, it can be read back.

    `note` says what would be lost or, if it `is_refused`, why it cannot be written.
    """

    suffix: str
    name: str
    has_route: bool = False
    reopens: bool = False
    note: str = ""
    is_refused: bool = False


WORKSHEET = Offer(".pdf", "Worksheet, and its answer")

EXPORTS = (
    Offer(".png", "Picture, with the route", has_route=True),
    Offer(".jpg", "Picture, with the route", has_route=True),
    Offer(".svg", "Drawing, with the route", has_route=True),
    Offer(".gif", "Animation of the search", has_route=True),
    Offer(".txt", "Text, with the route", has_route=True),
    Offer(".csv", "The route's cells", has_route=True),
    Offer(".json", "The route and its totals", has_route=True),
    Offer(".geojson", "The route on the globe", has_route=True),
    WORKSHEET,
    Offer(".png", "Picture, unsolved"),
    Offer(".svg", "Drawing, unsolved"),
)


def offers_for(maze: Maze, has_route: bool, has_picture: bool = False) -> list[Offer]:
    """List the files that can be written: those that can be read back first, lossless on top."""
    readable = []
    for suffix in SUFFIXES:
        row = writer("maze" + suffix)
        if row.holds is not None and _can_write(maze, offer := Offer(suffix, row.name)):
            readable.append(offer._replace(reopens=True, note=_losses(row, maze, has_picture)))
    readable.sort(key=lambda offer: (offer.suffix != ".json", bool(offer.note)))
    exports = [each for each in EXPORTS if has_route >= each.has_route and _can_write(maze, each)]
    if reason := refusal(maze):
        refused = WORKSHEET._replace(note=f"{reason.capitalize()}.", is_refused=True)
        exports[exports.index(WORKSHEET)] = refused
    return readable + exports


def download(maze: Maze, suffix: str, algorithm: AlgorithmName | None) -> NDArray[np.uint8]:
    """Return the bytes of a file of the maze, with an algorithm's route if one is named."""
    name = "maze" + one_of("the suffix", suffix, SUFFIXES)
    route = run_search(maze, algorithm, traced=suffix == ".gif")[1] if algorithm else None
    with tempfile.TemporaryDirectory() as folder, naming(name):
        save(path := Path(folder, name), maze, route)
        return np.fromfile(path, np.uint8)


def _losses(file_format: Format, maze: Maze, has_picture: bool) -> str:
    """Return a sentence that says what a file would lose, or ""."""
    lost, options = losses_of(file_format, maze)
    lost = ["the picture"] * has_picture + lost
    lost += [f"the {end}" for end in ("start", "goal") if end in options]
    lost += ["the rules"] * any(rule in options for rule in RULES)
    listed = " and ".join(filter(None, [", ".join(lost[:-1]), *lost[-1:]]))
    return listed and f"It loses {listed}."


def _can_write(maze: Maze, offer: Offer) -> bool:
    if offer.suffix == ".geojson":
        return bool(maze._source.world and maze._source.world.crs)
    row = writer("maze" + offer.suffix)
    if offer.has_route or row.holds is None:
        return True
    try:
        check_held(row, maze)
    except MazeError:
        return False
    return maze.costs is None or "costs" in row.holds
