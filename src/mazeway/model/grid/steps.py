"""Evaluate `allow`, `step_cost` and `slope` for every step, and list links and seam steps."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mazeway.errors import MazeError
from mazeway.model.grid.cells import Cells, describe
from mazeway.model.grid.lattice import Indices, Lattice, Mask, bits_at
from mazeway.model.grid.layout import Ground
from mazeway.model.grid.links import MAX_COST
from mazeway.model.grid.moves import Step
from mazeway.model.grid.slopes import SLOPES

BLOCK = 1 << 20
"""A user's function is called once per move for each block of this many cells."""


class Steps(NamedTuple):
    """One move, made from many cells. Each step goes from its tail to its head."""

    tails: Cells
    heads: Cells
    costs: NDArray[np.float64]
    lengths: NDArray[np.float64]


class Setting(NamedTuple):
    """Everything that determines the steps before `allow` and `step_cost` are applied.

    `slope` is a name in `SLOPES`, or the stored results of a user's slope function.
    """

    lattice: Lattice
    ground: Ground
    charge: str
    slope: "str | StepRule | None" = None

    def can_make(self, tails: Cells, move: int) -> Mask:
        """Return a mask of the cells from which walls and the corner rule let a move be made."""

        def is_open(move: int) -> Mask:
            heads, inside = self.lattice.neighbours(tails, move)
            return inside & ~bits_at(self.ground.blocked, self.lattice.flatten(heads))

        return self.lattice.can_make(move, is_open)

    def steps_from(self, tails: Cells, move: int) -> Steps:
        """Return the legal steps that a move makes from these open cells."""
        lattice = self.lattice

        def heads_of(move: int) -> Cells:
            return lattice.neighbours(tails, move)[0]

        tails = tails[self.can_make(tails, move) & (heads_of(move) != tails).any(axis=1)]
        if isinstance(self.slope, StepRule):
            tails = tails[self.slope.allows(lattice.flatten(tails), move)]
        charged = [heads := heads_of(move), *[tails] * (self.charge == "mean")]
        if lattice.moves.rows[move].crosses:
            crossed = lattice.moves.beside[move][0]
            charged += [heads_of(bit) for bit in range(crossed.bit_length()) if crossed >> bit & 1]
        cell_cost = np.full(len(tails), self.ground.least)
        if (costs := self.ground.costs) is not None:
            cell_cost = np.mean(
                [costs[lattice.flatten(cells)] for cells in charged], axis=0, dtype=float
            )
        lengths = lattice.lengths_from(tails, move)
        steps = Steps(tails, heads, lengths * cell_cost, lengths)
        if isinstance(self.slope, str):
            steps.costs[:] *= SLOPES[self.slope].of(self.grades(steps))
        elif self.slope and self.slope.costs is not None:
            steps.costs[:] = self.slope.costs[lattice.flatten(tails), move]
        return steps

    def grades(self, steps: Steps) -> NDArray[np.float64]:
        """Return each step's rise over its run."""
        heights = self.ground.heights
        assert heights is not None
        low, high = (heights[self.lattice.flatten(ends)].astype(float) for ends in steps[:2])
        return np.asarray((high - low) / steps.lengths)

    def all_steps(self) -> Iterator[tuple[int, Steps]]:
        """Yield each move with its legal steps, one block of cells at a time."""
        for first in range(0, self.lattice.size, BLOCK):
            walls = self.ground.blocked[first // 8 : (first + BLOCK) // 8]
            indices = np.flatnonzero(np.unpackbits(~walls, bitorder="little")) + first
            tails = self.lattice.unflatten(indices.astype(np.int32))
            for move in range(len(self.lattice.moves)):
                if len((steps := self.steps_from(tails, move)).tails):
                    yield move, steps

    def seam_steps(self) -> Iterator[tuple[int, Steps]]:
        """Yield each move with its legal steps across a seam."""
        lattice = self.lattice
        edges = [np.empty(0, np.int32)]
        for axis in np.flatnonzero(lattice.rules.wrap):
            spans = [np.arange(side, dtype=np.int32) for side in lattice.shape]
            reach = lattice.margins[axis]
            spans[axis] = np.union1d(spans[axis][:reach], spans[axis][::-1][:reach])
            cells = np.stack(np.meshgrid(*spans, indexing="ij"), axis=-1)
            edges.append(lattice.flatten(cells.reshape(-1, len(spans))))
        indices = np.unique(np.concatenate(edges))
        tails = lattice.unflatten(indices[~bits_at(self.ground.blocked, indices)])
        for move in range(len(lattice.moves) if len(tails) else 0):
            beyond = lattice.step(tails, move)
            leaves = ((beyond < 0) | (beyond >= lattice.shape)).any(axis=1)
            yield move, self.steps_from(tails[leaves], move)


@dataclass(frozen=True, eq=False)
class StepRule:
    """The stored results of `allow`, `step_cost` or `slope`, usable without the function.

    Attributes:
        allowed: for each flat index, a bit for each move.
        costs: for each flat index, the cost of each move; None for `allow`.
        cheapest, dearest: the minimum and maximum of those costs.
        least_price: the minimum cost per unit of length.
    """

    name: str
    function: Callable[..., ArrayLike] | None
    setting: Setting
    allowed: NDArray[np.uint8]
    costs: NDArray[np.float64] | None = None
    cheapest: float = math.inf
    dearest: float = 0.0
    least_price: float = math.inf

    def allows(self, tails: Indices, move: int) -> Mask:
        return np.asarray(self.allowed[tails, move // 8] >> move % 8 & 1, bool)

    def of_move(self, move: int) -> Mask:
        """Return a mask of the cells from which this move is allowed."""
        flags = self.setting.lattice.inside(self.allowed[:, move // 8])
        return np.asarray(flags >> move % 8 & 1, bool)

    def by_step(self) -> dict[Step, NDArray[Any]]:
        """Return an array of results for each move. `Maze` accepts this in place of a function."""
        lattice, tables = self.setting.lattice, {}
        for move, step in enumerate(lattice.moves.steps):
            tables[step] = self.of_move(move)
            if self.costs is not None:
                tables[step] = np.where(tables[step], lattice.inside(self.costs[:, move]), np.inf)
        return tables

    def holds_on(self, setting: Setting) -> bool:
        """Return True if the stored results cover every step of `setting`, and are still valid."""
        lattice, ground, charge, _ = setting
        old_lattice, old_ground, old_charge, _ = self.setting
        rules, old_rules = lattice.rules, old_lattice.rules
        if self.costs is None:
            rules = rules._replace(diagonal=old_rules.diagonal, spacing=old_rules.spacing)
        if (lattice.shape, rules) != (old_lattice.shape, old_rules):
            return False
        if ground is not old_ground and (old_ground.blocked & ~ground.blocked).any():
            return False
        if self.costs is not None and not _is_same_terrain(setting, self.setting):
            return False
        if self.costs is None or ground is old_ground:
            return self.costs is None or charge == old_charge
        is_open = lattice.open_among(ground.blocked)
        before, after = (
            1 if each.costs is None else each.costs[is_open] for each in (old_ground, ground)
        )
        return charge == old_charge and bool(np.all(before == after))

    def __reduce__(self) -> tuple[Any, ...]:
        return StepRule, tuple(vars(replace(self, function=None)).values())


def _is_same_terrain(one: Setting, other: Setting) -> bool:
    if (one.lattice.metric, one.slope) != (other.lattice.metric, other.slope):
        return False
    first, second = one.ground.heights, other.ground.heights
    if first is None or second is None or first is second:
        return first is second
    return np.array_equal(first, second, equal_nan=True)


def step_rule(name: str, given: Any, setting: Setting) -> StepRule | None:
    """Build a rule from a function, from the arrays of `by_step`, or from an existing rule."""
    if isinstance(given, StepRule):
        if given.holds_on(setting):
            return given
        if (given := given.function) is None:
            raise MazeError(
                f"this change adds steps that {name} was never called for, and its function was "
                f"not saved with the maze. Give {name} again."
            )
    if given is None:
        return None
    if name == "slope" and not callable(given):
        raise MazeError(f"is {given!r:.60}, but must be a name or a function.", subject=name)
    if not callable(given) and not isinstance(given, Mapping):
        raise MazeError(f"{name} is {given!r:.60}, but must be a function of the cells a and b.")
    lattice, is_allow = setting.lattice, name == "allow"
    allowed = np.zeros((lattice.size, (len(lattice.moves) + 7) // 8), np.uint8)
    table = None if is_allow else np.zeros((lattice.size, len(lattice.moves)))
    cheapest, dearest, least_price = math.inf, 0.0, math.inf
    for move, steps in setting.all_steps():
        tails = lattice.flatten(steps.tails)
        results = _checked(name, _evaluate(name, given, setting, move, steps), steps)
        is_legal = results if is_allow else results < np.inf
        allowed[tails[is_legal], move // 8] |= 1 << move % 8
        if table is not None and len(costs := results[is_legal]):
            table[tails, move] = results
            cheapest, dearest = min(cheapest, float(costs.min())), max(dearest, float(costs.max()))
            if length := lattice.moves.lengths[move]:
                least_price = min(least_price, float(costs.min()) / length)
    function = given if callable(given) else None
    return StepRule(name, function, setting, allowed, table, cheapest, dearest, least_price)


def _evaluate(name: str, given: Any, setting: Setting, move: int, steps: Steps) -> Any:
    """Return what a user's function or arrays give for each of the steps."""
    lattice, (a, b) = setting.lattice, (tuple(np.array(ends.T, np.intp)) for ends in steps[:2])
    if not callable(given):
        if np.shape(table := given.get(step := lattice.moves.steps[move])) != lattice.shape:
            raise MazeError(f"{name} has no array of the maze's shape for the move {step}.")
        return np.asarray(table)[a]
    try:
        if name == "slope":
            return given(setting.grades(steps))
        return given(a, b) if name == "allow" else given(a, b, steps.costs)
    except ValueError as error:
        if "truth value" not in str(error):  # NumPy has no class for an array used as a bool
            raise
        raise MazeError(
            f"{name} is called with arrays of many steps at once. So write (x) | (y) for or, "
            "(x) & (y) for and, ~ for not, and np.where for if."
        ) from error


def _checked(name: str, answer: Any, steps: Steps) -> NDArray[Any]:
    """Check a rule's answer. Return a mask for `allow`, and otherwise the cost of each step."""
    results, is_allow = np.asarray(answer), name == "allow"
    if results.shape not in ((), steps.costs.shape) or results.dtype.kind not in "biuf":
        raise MazeError(
            f"{name} returned {answer!r:.60} for {len(steps.costs):,} steps, but must return "
            f"{'True or False' if is_allow else 'a cost'} for each."
        )
    results = np.broadcast_to(results, steps.costs.shape).astype(float)
    if is_allow:
        is_valid = (results == 0) | (results == 1)
    else:
        is_valid = (results >= 0) & ((results <= MAX_COST) | (results == np.inf))
    if not is_valid.all():
        wrong = is_valid.argmin()
        expected = "True or False" if is_allow else "a cost from 0 to 1e100, or inf"
        raise MazeError(
            f"{name} returned {results[wrong]:g} for the step from {describe(steps.tails[wrong])} "
            f"to {describe(steps.heads[wrong])}, but must return {expected}."
        )
    if name == "slope":
        np.multiply(results, steps.costs, out=results, where=results < np.inf)
    return results > 0 if is_allow else results


class Arcs(NamedTuple):
    """The steps that are not a fixed offset: links, and moves across a seam.

    `tails` and `heads` are flat indices. `headings` holds each arc's move, or the number of moves
    if the arc is a link.
    """

    tails: Indices
    heads: Indices
    costs: NDArray[np.float64]
    lengths: NDArray[np.float64]
    headings: Indices


def arcs_of(setting: Setting, rules: list[StepRule]) -> Arcs | None:
    """Return the arcs between open cells that the rules allow, or None if there are none."""
    lattice = setting.lattice
    parts: list[tuple[NDArray[Any], ...]] = []
    for link in lattice.links:
        a, b = (lattice.flatten(np.reshape(end, (-1, len(lattice.shape)))) for end in link[:2])
        cost, one_way, length = (np.atleast_1d(value) for value in link[2:])
        heading, back = np.full(len(a), len(lattice.moves)), ~one_way
        parts.append((a, b, cost, length, heading))
        parts.append((b[back], a[back], cost[back], length[back], heading[back]))
    for move, steps in setting.seam_steps() if any(lattice.rules.wrap) else ():
        tails, heads = lattice.flatten(steps.tails), lattice.flatten(steps.heads)
        costs, is_legal = steps.costs, np.ones(len(tails), bool)
        for rule in rules:
            is_legal &= rule.allows(tails, move)
            costs = costs if rule.costs is None else rule.costs[tails, move]
        lengths, heading = steps.lengths, np.full(len(tails), move)
        parts.append(tuple(each[is_legal] for each in (tails, heads, costs, lengths, heading)))
    if not parts:
        return None
    tails, heads, costs, lengths, headings = map(np.concatenate, zip(*parts, strict=True))
    walls = setting.ground.blocked
    usable = (tails != heads) & ~bits_at(walls, tails) & ~bits_at(walls, heads)
    columns = tails, heads, costs.astype(float), lengths.astype(float), headings.astype(np.int32)
    return Arcs(*(column[usable] for column in columns)) if usable.any() else None
