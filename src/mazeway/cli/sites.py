"""Starts and goals from files of sites, and reporting them by their names and coordinates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mazeway.cli.paths import open_input
from mazeway.cli.terminal import note
from mazeway.files import File, Frame, locate
from mazeway.formats.sites import SUFFIXES, UNREAD_SUFFIXES, Shapes, SiteFile, read_sites
from mazeway.model import MazeSpec, Sites, describe, sites_in
from mazeway.model.geo.geodesy import LONLAT

ENDS = "start", "goal"

MAX_NAMED = 10
"""A note on skipped sites lists this many, and counts the rest."""


class GivenEnds(tuple[Any, ...]):
    """The values of `--start` or `--goal`, with each file name replaced by the sites in it."""

    given: list[str | SiteFile]

    @classmethod
    def of(cls, values: Iterable[str | SiteFile], frame: Frame) -> "GivenEnds":
        given = [
            load_sites(open_input(each), frame)
            if isinstance(each, str) and each.lower().endswith(SUFFIXES + UNREAD_SUFFIXES)
            else each
            for each in values
        ]
        ends = cls(end for each in given for end in _ends_in(each))
        ends.given = given
        return ends


def load_sites(file: File, frame: Frame) -> SiteFile:
    """Read a file of sites, and note on standard error what was skipped."""
    sites = read_sites(file, frame)
    if sites.summary:
        note(f"{file.name}: {sites.summary}")
    return sites


def _ends_in(value: str | SiteFile) -> Sequence[Any]:
    return value.ends if isinstance(value, SiteFile) else [value]


@dataclass(frozen=True)
class NamedSites:
    """Sites with their names.

    `role` is the word for a site in messages, such as "start". `in_world` is True if the sites
    were given as positions, in the coordinate system `crs`.
    """

    maze: MazeSpec
    role: str
    sites: Sites
    names: list[str]
    in_world: bool = False
    crs: Any = None

    @classmethod
    def of(cls, maze: MazeSpec, role: str, ends: Any, frame: Frame) -> "NamedSites":
        """Build from an option's values or, if it was not given, from the maze's own end."""
        space = maze._lattice.space if role == "goal" else None
        crs = LONLAT if frame == "lonlat" else None
        if not isinstance(ends, GivenEnds):
            sites = sites_in(maze, role, getattr(maze, role), space)
            return cls(maze, role, sites, [""] * sites.total, bool(frame), crs)
        cells, owners, total = [], [], 0
        names: list[str] = []
        for each in ends.given:
            for end in _ends_in(each):
                part = sites_in(maze, role, locate(maze, role, end, frame), space)
                cells.append(part.cells)
                owners.append(part.owners + total)
                total += part.total
            names += each.names if isinstance(each, SiteFile) else []
            names += [""] * (total - len(names))
        sites = Sites(np.concatenate(cells), np.concatenate(owners), total)
        systems = [end.crs for end in ends if isinstance(end, Shapes)]
        return cls(maze, role, sites, names, bool(frame or systems), systems[0] if systems else crs)

    def position(self, cell: ArrayLike) -> str:
        """Format a cell's position, in the same coordinates as the sites were given in."""
        if not self.in_world:
            return describe(cell)
        return "({:.9g}, {:.9g})".format(*self.maze.to_world(cell, self.crs))

    def name_and_position(self, cell: ArrayLike) -> str:
        """Format the name of the site at a cell, followed by the cell's position."""
        owners = self.sites.owners[(self.sites.cells == cell).all(axis=1)]
        return f"{self.names[owners[0]] if len(owners) else ''} {self.position(cell)}".strip()

    def note_skipped(self, skipped: Sequence[int]) -> None:
        """Print a note on the sites that were not used, given their indices."""
        on_map = set(self.sites.owners.tolist()) if len(skipped) else set()
        for reason, is_on_map in ("blocked", True), ("off the map", False):
            if found := [index for index in skipped if (index in on_map) == is_on_map]:
                named = [f"{at} {self.names[at]}".strip() for at in found[:MAX_NAMED]]
                more = f" and {len(found) - MAX_NAMED:,} more" * (len(found) > MAX_NAMED)
                note(f"{self.role}s skipped as {reason}, counting from 0: {', '.join(named)}{more}")

    def note_off_map(self) -> None:
        """Print a note on the sites that lie outside the map."""
        self.note_skipped(np.setdiff1d(range(self.sites.total), self.sites.owners).tolist())
