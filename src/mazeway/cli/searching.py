"""The options of the commands that search."""

import re
from typing import Annotated

import typer

from mazeway.errors import MazeError
from mazeway.search.algorithms import ALGORITHMS

PANEL = "Search"

Algorithm = Annotated[
    str,
    typer.Option(
        "--algorithm",
        "-a",
        metavar="NAME",
        help=f"One of: {', '.join(ALGORITHMS)}.",
        rich_help_panel=PANEL,
    ),
]
AnyRoute = Annotated[
    bool,
    typer.Option("--any", help="Any route will do, if that is quicker.", rich_help_panel=PANEL),
]
Limit = Annotated[
    float | None, typer.Option(metavar="COST", help="Go no further.", rich_help_panel=PANEL)
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="The most to use, such as 256MB.", rich_help_panel=PANEL),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="The most threads to use.", rich_help_panel=PANEL)
]


def in_bytes(size: str | None) -> int | None:
    """Read `--memory`: a kilobyte is 1000 bytes, and a KiB is 1024."""
    if size is None:
        return None
    parts = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])(i?))?b?", size.strip().lower())
    if not parts:
        raise MazeError(f"--memory is {size!r}, but must be a size such as 256MB or 2GiB.")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " "))
