"""The compiled path from plain arrays to a `Maze`, without which a small one is slow to make.

It caches the checked rules for each shape, and declines anything unusual or wrong.
"""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np
from cython.cimports.mazeway.model.grid.layout import Ground, Layout

from mazeway.model.grid.links import MAX_COST

MAX_CACHED = 256

_MAX_COST = cython.declare(cython.double, MAX_COST)
_ARRAY = np.ndarray
_cache = cython.declare(dict, {})


def checked_rules(shape: Any, rules: tuple[Any, ...], check: Callable[..., Any]) -> Any:
    """Return `check(shape, *rules)`, from the cache if the rules are all single values."""
    cached = _cached(shape, rules)
    if cached is not None:
        return cached
    fields = check(shape, *rules)
    if _are_single(rules):
        if len(_cache) >= MAX_CACHED:
            _cache.clear()
        _cache[shape, rules] = rules, fields
    return fields


def fill_plain(fields: dict[str, Any], walls: Any, costs: Any, rules: tuple[Any, ...]) -> bool:
    """Fill in a new maze's fields, if its arrays are plain and its shape and rules are cached."""
    first = costs if walls is None else walls
    if type(first) is not _ARRAY:
        return False
    shape = first.shape
    if costs is not None and (type(costs) is not _ARRAY or costs.shape != shape):
        return False
    checked = _cached(shape, rules)
    if checked is None:
        return False
    layout: Layout = checked["_lattice"].layout
    ground: Ground = layout.lay_out(walls, costs)
    if ground is None or not (ground.least > 0 and ground.greatest <= _MAX_COST):
        return False
    fields.update(checked)
    fields["_ground"], fields["_step_rules"] = ground, {}
    return True


@cython.cfunc
def _cached(shape: Any, rules: tuple[Any, ...]) -> Any:
    """A cached rule must have the same type too, since `True == 1 == 1.0`."""
    found = _cache.get((shape, rules)) if _are_single(rules) else None
    if found is None:
        return None
    known: tuple[Any, ...] = found[0]
    for i in range(len(rules)):
        if type(rules[i]) is not type(known[i]):
            return None
    return found[1]


@cython.cfunc
def _are_single(rules: tuple[Any, ...]) -> cython.bint:
    for rule in rules:
        kind = type(rule)
        if not (rule is None or kind is int or kind is str or kind is float or kind is bool):
            return False
    return True
