"""Agents that can collide between cells: detecting collisions, and moving a crowd by one turn.

In a turn all agents move at once, each in a straight line at constant speed. Relative to another
agent, each also moves in a straight line, and the two collide if that line comes too near.
With 16 moves even a point needs this, since a long step passes through two other cells.
"""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeway.errors import MazeError
from mazeway.kernels.general.listing import StepLister
from mazeway.model import Body, Cells, Lattice, Mask, Maze, Places, describe
from mazeway.model.bodies.clearance import TOUCHING
from mazeway.model.geo.segments import gaps_to_box, meets_box, ranges
from mazeway.search.planner.boards import board_of

if TYPE_CHECKING:
    from mazeway.search.fields.field import Field


class Candidates(NamedTuple):
    """The moves that agents may make in a turn: first each agent's wait, then steps, best first.

    `heads` are the cells that they lead to. `steps` are vectors in the units of `Lattice.places`,
    and are zero for a wait and for a link.
    """

    agents: NDArray[np.int64]
    heads: Cells
    steps: Places


def could_collide(maze: Maze) -> bool:
    """Return whether two bodies could collide while obeying the rules for single cells.

    Those rules only keep the centres apart, and only in steps to neighbouring cells.
    """
    body, lattice = maze._body, maze._lattice
    if body is None or body.size or np.abs(lattice.moves.cell_steps).max(initial=0) > 1:
        return body is not None
    steps = lattice.moves.vectors_and_zero[:, -lattice.space :]
    relative = np.unique((steps[:, None] - steps).reshape(-1, lattice.space), axis=0)
    around = np.argwhere(np.ones((5,) * lattice.space))
    starts = lattice.places(around) - lattice.places([2] * lattice.space)
    scale = np.multiply(lattice.moves.scale[-lattice.space :], lattice.stretch[0])
    pairs = np.repeat(starts, len(relative), axis=0), np.tile(relative, (len(starts), 1))
    gaps = gaps_to_box(pairs[0] * scale, pairs[1] * scale, 0 * scale)
    return bool(gaps[gaps > 1e-9 * scale.min()].min() < TOUCHING * 2 * body.radius)


def advance_bodies(field: "Field", cells: Cells) -> Cells:
    """Implement `Field.advance` for bodies. An agent waits if all its steps would collide."""
    candidates, count = _candidates(field, cells), len(cells)
    firsts, seconds = _collisions(field.maze._lattice, field.maze._body or Body(), candidates)
    if (overlaps := (firsts < count) & (seconds < count)).any():
        a, b = (describe(cells[each[overlaps][0]]) for each in (firsts, seconds))
        raise MazeError(f"the agents at {a} and {b} overlap, but each needs room for its body.")
    agents, chosen = candidates.agents.tolist(), list(range(count))
    rivals: list[list[int]] = [[] for _ in agents]
    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        rivals[first].append(second)
        rivals[second].append(first)
    steps_of: dict[int, list[int]] = {}
    for candidate in range(count, len(agents)):
        steps_of.setdefault(agents[candidate], []).append(candidate)

    def choose(agent: int) -> Iterator[int]:
        """Take the best free step. Yield each agent in the way, to let it choose first."""
        for candidate in steps_of.pop(agent, ()):
            yield from (rival for rival in rivals[candidate] if rival in steps_of)
            if all(chosen[agents[rival]] != rival for rival in rivals[candidate]):
                chosen[agent] = candidate
                return

    choosing = [iter(range(count))]  # in place of recursion, since a queue may be long
    while choosing:
        if (agent := next(choosing[-1], None)) is None:
            choosing.pop()
        else:
            choosing.append(choose(agent))
    return candidates.heads[chosen]


def _candidates(field: "Field", cells: Cells) -> Candidates:
    """List the steps that lead nearer a source: the step to the parent, then by total cost."""
    tree = field._tree
    lattice, tails = tree.maze._lattice, tree.flatten(cells)
    reached = np.flatnonzero(tree.distance[tails] < np.inf)
    tails = tails[reached]
    steps = StepLister(board_of(tree.maze), tree.marks).steps_from(tails)
    is_parent = steps.heads == tree.follower().parents_of(tails)[steps.rows]
    gains = tree.distance[tails[steps.rows]] - tree.distance[steps.heads]
    order = np.lexsort((steps.costs - gains, ~is_parent))
    order = order[(is_parent | (gains > 0))[order]]
    return Candidates(
        np.append(np.arange(len(cells)), reached[steps.rows[order]]),
        np.vstack([cells, tree.unflatten(steps.heads[order])]),
        np.vstack(
            [0 * cells, lattice.moves.vectors_and_zero[steps.headings[order]]], dtype=np.int64
        ),
    )


def _collisions(
    lattice: Lattice, body: Body, candidates: Candidates
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the pairs of candidates that two agents cannot both take."""
    longest = np.abs(lattice.moves.cell_steps).max(axis=(0, 1), initial=0)
    widest = Body(2 * body.radius / lattice.stretch[0], body.size)
    firsts, seconds = _near_pairs(lattice, candidates.heads, widest.reach(lattice) + 2 * longest)
    is_pair = candidates.agents[firsts] < candidates.agents[seconds]
    firsts, seconds = firsts[is_pair], seconds[is_pair]
    origins, shape = candidates.heads[seconds], np.array(lattice.shape)
    apart = candidates.heads[firsts] - origins
    apart = np.where(lattice.rules.wrap, (apart + shape // 2) % shape - shape // 2, apart)
    ends = lattice.places(origins + apart) - lattice.places(origins)
    backward = candidates.steps[seconds] - candidates.steps[firsts]
    is_hit = _overlap(lattice, body, origins, ends, backward)
    return firsts[is_hit], seconds[is_hit]


def _overlap(lattice: Lattice, body: Body, cells: Cells, starts: Places, steps: Places) -> Mask:
    """Return whether a moving body overlaps one that stands at `cells`, taken as the origin."""
    sides = np.array(body.sides(lattice))
    point = TOUCHING / 2 if lattice.rules.moves == 16 else 1e-9  # its whole cell, or its centre
    is_hit = meets_box(starts, steps, TOUCHING * sides if body.size else point)
    if not body.radius:
        return is_hit
    space, scale = lattice.space, np.array(lattice.moves.scale)
    if lattice.metric:  # moves 0 and 2 go along the rows and the columns
        scale = np.column_stack([lattice.lengths_from(cells, move) for move in (0, 2)])
    gaps = gaps_to_box(*((each * scale)[..., -space:] for each in (starts, steps, sides - 1)))
    is_same_layer = ~starts[:, :-space].any(axis=1)
    return is_hit | (is_same_layer & (gaps < TOUCHING * 2 * body.radius))


def _near_pairs(
    lattice: Lattice, cells: Cells, reach: Places
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pair all cells that are within `reach` along each axis, by sorting them into buckets."""
    shape = np.array(lattice.shape)
    counts = np.maximum(shape // np.maximum(reach, 1), 1)
    buckets = cells * counts // shape
    keys = np.ravel_multi_index(buckets.T, counts)
    order = keys.argsort()
    keys, pairs = keys[order], []
    for shift in product(*({0, 1 % count, -1 % count} for count in counts.tolist())):
        wanted = np.ravel_multi_index((buckets + shift).T, counts, "wrap")
        firsts, seconds = ranges(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))
        apart = np.abs(cells[firsts] - cells[order[seconds]])
        is_near = (np.minimum(apart, shape - apart) <= reach).all(axis=1)
        pairs.append(np.stack([firsts[is_near], order[seconds[is_near]]]))
    firsts, seconds = np.hstack(pairs)
    return firsts, seconds
