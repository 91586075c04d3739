"""The metadata of a store, which is kept in its array's "mazeway" attribute."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError, one_of, refusing, whole_number
from mazeway.formats.report import plain
from mazeway.formats.stored import (
    DAMAGE,
    measurement_keys,
    parse_moves,
    parse_world,
    plain_rules,
    with_stored_measurement,
)
from mazeway.model import RULES, MazeSpec, Shape, Source

KEY = "mazeway"
VERSION = 2
"""Version 2 adds layers, any moves and the globe. A store that needs none is written as 1."""

UNFINISHED = {"version": 1, "stored": None}
"""The value of the attribute until the last chunk is written."""


@dataclass(frozen=True, eq=False)
class Manifest:
    """The parsed metadata of a store.

    `stored` has a row `(first, count)` for each run of chunks that must exist. Chunks are numbered
    in row-major order.
    """

    spec: MazeSpec
    has_costs: bool
    stored: NDArray[np.int64]

    def must_exist(self, chunks: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return a mask of the chunks, given by number, that must exist."""
        firsts, counts = self.stored.T
        run = np.searchsorted(firsts, chunks, "right")
        return np.asarray(chunks < np.append(0, firsts + counts)[run])

    def as_attribute(self, chunk_shape: Shape) -> dict[str, Any]:
        """Return the manifest as a dict that can be written as JSON."""
        spec, world = self.spec, self.spec._source.world
        return {
            "version": 1 if spec._lattice.is_square_2d else VERSION,
            "cells": "costs" if self.has_costs else "walls",
            "rules": plain_rules(spec),
            "start": plain(spec.start),
            "goal": plain(spec.goal),
            "unit": spec.unit,
            **({"value_unit": spec._source.value_unit} if spec._source.value_unit else {}),
            "world": world and asdict(world),
            **measurement_keys(spec),
            "shape": spec.shape,
            "chunk_shape": chunk_shape,
            "stored": self.stored.tolist(),
        }


def parse_manifest(given: Any, shape: Shape, chunk_shape: Shape) -> Manifest:
    """Parse the attribute, and check it against its array. Unknown keys are ignored."""
    with refusing(f'the attribute "{KEY}" of this store is damaged.', *DAMAGE):
        if (version := whole_number("its version", given["version"], 1)) > VERSION:
            raise MazeError(
                f"this store has format version {version}, but this mazeway reads only up to "
                f"version {VERSION}. Upgrade mazeway."
            )
        if given["stored"] is None:
            raise MazeError("this store was cut off while it was written. Write it again.")
        if (tuple(given["shape"]), tuple(given["chunk_shape"])) != (shape, chunk_shape):
            raise MazeError(
                "this store was resized or rechunked, so a lost chunk would not be detected. "
                f'Remove its attribute "{KEY}" to read it as a plain array.'
            )
        cells = one_of("cells", given["cells"], ("walls", "costs"))
        chunks = math.prod(chunk_counts(shape, chunk_shape))
        spec, runs = _parse_spec(given, shape), _parse_runs(given["stored"], chunks)
        return Manifest(spec, cells == "costs", runs)


def chunk_counts(shape: Shape, chunk_shape: Shape) -> Shape:
    """Count the chunks along each axis."""
    return tuple(-(-side // chunk) for side, chunk in zip(shape, chunk_shape, strict=True))


def runs_of(chunks: NDArray[np.int64]) -> NDArray[np.int64]:
    """Turn the numbers of some chunks into rows of `(first, count)`."""
    chunks = np.unique(chunks)
    firsts = np.flatnonzero(np.diff(chunks, prepend=-2) > 1)
    return np.stack([chunks[firsts], np.diff(firsts, append=len(chunks))], axis=1)


def _parse_spec(given: Any, shape: Shape) -> MazeSpec:
    summary, unit = f"store of {given['cells']}", _check_printable(given.get("unit"))
    world = None
    if place := given.get("world"):
        world = parse_world(place["transform"], _check_printable(place.get("crs")))
    source = Source(summary, unit=unit, world=world, value_unit=str(given.get("value_unit", "")))
    rules = {rule: given["rules"][rule] for rule in RULES}
    rules["moves"] = parse_moves(rules["moves"])
    rules["wrap"] = given.get("wrap", False)
    ends = {name: given.get(name) for name in ("start", "goal")}
    return with_stored_measurement(MazeSpec(shape, **rules, **ends, source=source), given)


def _check_printable(value: Any) -> str | None:
    if value is not None and not "".join(value.split()).isprintable():
        raise ValueError
    return None if value is None else str(value)


def _parse_runs(given: Any, chunks: int) -> NDArray[np.int64]:
    runs = np.array(given, np.int64).reshape(len(given), 2)
    bounds = np.concatenate([[0], runs.cumsum(axis=1).ravel(), [chunks]])
    if (np.diff(bounds) < 0).any():
        raise ValueError
    return runs
