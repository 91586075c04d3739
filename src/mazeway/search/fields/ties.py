"""Counts and marks all the cheapest routes of a field to some cells.

A step is tight if its cost equals the rise in distance along it. The cheapest routes are exactly
those made of tight steps. A step leads from its tail to its head, which are states. A state is
normally a cell. With a turn cost, a cell has two states for each heading: one for having arrived
with that heading, and one for being ready to leave with it.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.kernels.general.connectivity import sorted_back
from mazeway.kernels.general.listing import Listed, StepLister
from mazeway.model import MAX_CELLS, Indices, Mask, describe
from mazeway.search.planner.boards import board_of

if TYPE_CHECKING:
    from mazeway.search.fields.field import Field

TOLERANCE = 1e-9
"""Costs count as equal if their relative difference is less than this."""

BLOCK = 1 << 16
"""The steps of this many cells are listed at a time."""

Numbers = NDArray[Any]


class TightSteps(NamedTuple):
    """The graph of tight steps, with the states at which routes begin and end."""

    cells: Numbers  # of each state
    tails: Numbers
    heads: Numbers
    firsts: Numbers
    lasts: Numbers


def count_routes(field: "Field", targets: Indices) -> int:
    ties, order, firsts, tails = _in_order(field, targets)
    if field.maze.turn and field.maze._arcs:
        return _count_by_cells(ties, order, firsts, tails)
    spans = firsts[order].tolist(), firsts[order + 1].tolist()
    counts, before = [0] * len(ties.cells), tails.tolist()
    for state in ties.firsts.tolist():
        counts[state] = 1
    is_used = np.zeros(len(counts), bool)
    is_used[order] = True
    uses = np.bincount(np.append(tails[np.repeat(is_used, np.diff(firsts))], ties.lasts)).tolist()
    for state, first, stop in zip(order.tolist(), *spans, strict=True):
        for tail in before[first:stop]:
            counts[state] += counts[tail]
            uses[tail] -= 1
            if not uses[tail]:  # free it, since a count may have thousands of digits
                counts[tail] = 0
    return sum(counts[state] for state in ties.lasts.tolist())


def _count_by_cells(ties: TightSteps, order: Indices, firsts: Indices, tails: Indices) -> int:
    """Count each route once, although a link or a seam may join two cells by several headings.

    It works backward, and merges into one group the states that share the same cells from there on.
    """
    ranks = dict(zip(order.tolist(), range(0, -len(order), -1), strict=True))
    counts: dict[tuple[int, ...], int] = {}
    waiting: list[tuple[int, tuple[int, ...]]] = []
    sources, total = set(ties.firsts.tolist()), 0

    def reach(states: Iterable[int], count: int) -> None:
        in_order = sorted((ties.cells[state], state) for state in states)
        for _, pairs in groupby(in_order, key=itemgetter(0)):
            if (group := tuple(state for _, state in pairs)) not in counts:
                heapq.heappush(waiting, (min(map(ranks.__getitem__, group)), group))
            counts[group] = counts.get(group, 0) + count

    reach(ties.lasts.tolist(), 1)
    while waiting:
        count = counts.pop(group := heapq.heappop(waiting)[1])
        total += 0 if sources.isdisjoint(group) else count
        before = (tails[firsts[state] : firsts[state + 1]].tolist() for state in group)
        reach(set().union(*before), count)
    return total


def cells_on_routes(field: "Field", targets: Indices) -> Mask:
    ties, order, _, _ = _in_order(field, targets)
    mask = np.zeros(field.maze.shape, bool)
    mask[*field._tree.unflatten(ties.cells[order].astype(np.int32)).T] = True
    return mask


def _in_order(field: "Field", targets: Indices) -> tuple[TightSteps, Indices, Indices, Indices]:
    """Return the tight steps, the routes' states in topological order, and the steps by head.

    The tails of the steps into a state are `tails[firsts[state] : firsts[state + 1]]`.
    """
    tree = field._tree
    targets = np.unique(targets[tree.distance[targets] < math.inf])
    most = tree.distance[targets].min(initial=math.inf)
    targets = targets[_is_at_most(tree.distance[targets], most)]
    ties = (_between_cells if tree.labels is None else _between_headings)(field, targets, most)
    count = len(ties.cells)
    pairs = np.sort(ties.heads.astype(np.int64) * count + ties.tails, kind="stable")
    heads, tails = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(count, 1))
    firsts = np.append(0, np.bincount(heads, minlength=count).cumsum()).astype(np.int32)
    tails = tails.astype(np.int32)
    order, looped = sorted_back(firsts, tails, ties.lasts.astype(np.int32))
    if looped >= 0:
        cell = describe(tree.unflatten(ties.cells[[looped]])[0])
        raise MazeError(f"the cheapest routes have no end: a cycle of no cost passes {cell}.")
    return ties, order, firsts, tails


def _is_at_most(costs: Any, least: Any) -> Mask:
    """Return which costs are no more than `least`, allowing for rounding."""
    return np.asarray((costs < math.inf) & (costs <= least + np.abs(least) * TOLERANCE))


def _is_tight(before: Any, costs: Any, after: Any) -> Mask:
    """Return which steps are tight. A tiny step counts only in the direction of rising distance."""
    is_onward: Mask = (before < after) | (before + costs == before)
    return _is_at_most(before + costs, after) & is_onward


def _steps_into(field: "Field", cells: Indices) -> Iterator[tuple[Numbers, Listed]]:
    """Yield the steps into these cells. They are listed backward, so `heads` are their origins."""
    tree, board = field._tree, board_of(field._tree.maze)
    lister = StepLister(board if tree.toward else board.reverse(), tree.marks)
    for first in range(0, len(cells) + 1, BLOCK):
        steps = lister.steps_from(cells[first : first + BLOCK])
        yield steps.rows + first, steps


def _between_cells(field: "Field", targets: Indices, most: float) -> TightSteps:
    tree, parts = field._tree, []
    cells = np.flatnonzero(_is_at_most(tree.distance, most) & (most < math.inf)).astype(np.int32)
    numbers = np.full(len(tree.distance), -1, np.int32)
    numbers[cells] = np.arange(len(cells))
    for heads, steps in _steps_into(field, cells):
        tails = numbers[steps.heads]
        is_tight = _is_tight(tree.distance[steps.heads], steps.costs, tree.distance[cells[heads]])
        is_tight &= tails >= 0
        parts.append((tails[is_tight], heads[is_tight]))
    sources, values = field._seeds()
    sources = numbers[sources[_is_at_most(values, tree.distance[sources])]]
    tails, heads = map(np.concatenate, zip(*parts, strict=True))
    return TightSteps(cells, tails, heads, sources[sources >= 0], numbers[targets])


def _between_headings(field: "Field", targets: Indices, most: float) -> TightSteps:
    tree, lattice = field._tree, field._tree.maze._lattice
    assert tree.labels is not None
    turns = tree.maze.turn * lattice.moves.angles
    labels = tree.labels[1:][_is_at_most(tree.labels["cost"][1:], most) & (most < math.inf)]
    cells = np.union1d(labels["cell"], targets)
    if 2 * len(cells) * (heading_count := len(turns)) > MAX_CELLS:
        raise MazeError("this field has too many cells and headings to count its routes.")
    numbers = np.full(len(tree.distance), -1, np.int32)
    numbers[cells] = np.arange(len(cells))
    arrived, ready = np.full((2, len(cells), heading_count), math.inf)
    for heading in range(heading_count):
        turned = labels["cost"] + turns[labels["heading"], heading]
        np.minimum.at(ready[:, heading], numbers[labels["cell"]], turned)
    seeds = labels[labels["parent"] == 0]
    np.minimum.at(arrived, seeded := (numbers[seeds["cell"]], seeds["heading"]), seeds["cost"])
    parts = []
    for heads, steps in _steps_into(field, cells):
        tails, headings = numbers[steps.heads], steps.headings
        before = np.where(tails >= 0, ready[tails, headings], math.inf)
        np.minimum.at(arrived, (heads, headings), before + steps.costs)
        is_tight = _is_tight(before, steps.costs, arrived[heads, headings])
        tails, heads, headings = tails[is_tight], heads[is_tight], headings[is_tight]
        parts.append(
            (arrived.size + tails * heading_count + headings, heads * heading_count + headings)
        )
    for heading in range(heading_count):
        rows, onward = np.nonzero(_is_at_most(arrived[:, heading, None] + turns[heading], ready))
        parts.append((rows * heading_count + heading, arrived.size + rows * heading_count + onward))
    # A `toward` field searches backward, so the turn from `facing` is paid at the targets.
    facing = field._facing if tree.toward and field._facing else (heading_count - 1,) * 2
    totals = arrived[numbers[targets]] + turns[np.take(facing, lattice.parities(targets))]
    rows, arrivals = np.nonzero(_is_at_most(totals, most))
    firsts = (seeded[0] * heading_count + seeded[1])[_is_at_most(seeds["cost"], arrived[seeded])]
    tails, heads = map(np.concatenate, zip(*parts, strict=True))
    lasts = numbers[targets[rows]] * heading_count + arrivals
    return TightSteps(np.tile(cells.repeat(heading_count), 2), tails, heads, firsts, lasts)
