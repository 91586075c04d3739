"""The options of the commands that search."""

import re

import click

from mazeway.errors import MazeError
from mazeway.search.algorithms import ALGORITHMS

ALGORITHM = click.option(
    "--algorithm", "-a", default="auto", metavar="NAME", help=f"One of: {', '.join(ALGORITHMS)}."
)
ANY_ROUTE = click.option(
    "--any", "any_route", is_flag=True, help="Any route will do, if that is quicker."
)
LIMIT = click.option("--limit", type=float, metavar="COST", help="Go no further than this.")
MEMORY = click.option(
    "--memory",
    metavar="SIZE",
    callback=lambda context, option, size: in_bytes(size),
    help="The most to use, such as 256MB.",
)
WORKERS = click.option("--workers", type=int, metavar="N", help="The most threads to use.")


def in_bytes(size: str | None) -> int | None:
    """Read `--memory`: a kilobyte is 1000 bytes, and a KiB is 1024."""
    if size is None:
        return None
    parts = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])(i?))?b?", size.strip().lower())
    if not parts:
        raise MazeError(f"--memory is {size!r}, but must be a size such as 256MB or 2GiB.")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " "))
