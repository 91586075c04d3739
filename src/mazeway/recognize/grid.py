"""A grid of symbols, be they characters, numbers or words, before any is taken for a wall."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Mask, Maze
from mazeway.recognize.symbols import (
    FRAME,
    SPACE,
    Sheet,
    border,
    census,
    characters,
    equal_to,
    is_number,
)
from mazeway.show.text import Drawing

MOST_NUMBERS = 1000
"""An array with more different numbers holds measurements, of which only named ones are symbols."""

_SPELLINGS = {"true": "1", "false": "0", "nan": "inf", "null": "inf", "none": "inf", "": " "}


@dataclass(frozen=True, eq=False)
class Grid:
    """Each of `cells` holds the code of a symbol. `counts` has the commonest symbol first.

    `closed` cells are walls whatever they hold. `stated` are the starts and goals that numbers
    beside the grid may mean. `rooms` names the style of a maze with cells for its thin walls.
    """

    cells: NDArray[Any]
    codes: dict[str, Any]
    counts: dict[str, int]
    is_numbers: bool = False
    closed: Mask | None = None
    stated: Sequence[Cells] = ()
    rooms: str = ""
    drawing: Drawing | None = None
    prices: NDArray[Any] | None = None

    @classmethod
    def of_characters(cls, sheet: Sheet) -> "Grid":
        """Take each character for a symbol."""
        counts = characters(sheet)
        codes = {char: ord(char) for char in counts}
        return cls(sheet, codes, counts, _are_numbers(counts), drawing=Drawing.of(sheet))

    @classmethod
    def of_words(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        """Take strings for symbols. `1`, `1.0` and `true` are one; so are `Wall` and `wall`."""
        words = dict.fromkeys(chain.from_iterable(rows))
        firsts = {word.lower(): word for word in reversed(words) if word[1:]}
        symbols = {word: spelling(firsts.get(word.lower(), word)) for word in words}
        names = list(dict.fromkeys(symbols.values()))
        codes = {name: code for code, name in enumerate(names)}
        cells = np.array([[codes[symbols[word]] for word in row] for row in rows], np.uint32)
        counts = {names[code]: count for code, count in census(cells).items()}
        return cls(cells, codes, counts, _are_numbers(counts))

    @classmethod
    def of_numbers(cls, array: NDArray[Any], named: Iterable[str], are_costs: bool) -> "Grid":
        """Take each number for a symbol; among costs, only those that an option has `named`."""
        cells = np.asarray(array.astype(np.uint8) if array.dtype == bool else array)
        if cells.dtype.kind == "f" and np.isnan(cells.max()):
            cells = np.where(np.isnan(cells), np.inf, cells)
        closed = np.ma.getmaskarray(array) if hasattr(array, "mask") else None
        seen = cells if closed is None else cells[~closed]
        counts = {} if are_costs else census(seen, MOST_NUMBERS)
        for number in {float(symbol) for symbol in named if is_number(symbol)} - counts.keys():
            counts[number] = int(np.count_nonzero(equal_to(seen, [number])))
        codes = {spelling(str(number)): number for number, count in counts.items() if count}
        counts = {symbol: counts[number] for symbol, number in codes.items()}
        return cls(cells, codes, counts, True, closed, prices=array)

    @classmethod
    def of_floors(cls, floors: Sequence["Grid"]) -> "Grid":
        """Stack grids of one shape."""
        rows = [row for floor in floors for row in floor.spelt()]
        flat, shape = cls.of_words(rows), (len(floors), *floors[0].cells.shape)
        closed = np.array([floor.walls([]) for floor in floors])
        cells, rooms = flat.cells.reshape(shape), floors[0].rooms
        return cls(cells, flat.codes, flat.counts, flat.is_numbers, closed, rooms=rooms)

    @property
    def is_counted(self) -> bool:
        """Whether every cell has a symbol, as those of an array of measurements do not."""
        closed = 0 if self.closed is None else np.count_nonzero(self.closed)
        return bool(sum(self.counts.values()) + closed >= self.cells.size)

    @cached_property
    def route(self) -> list[str]:
        """The 2, if it marks a route among 0 and 1 as a saved one does: in one piece."""
        if self.counts.get("2", 0) < 2 or self.counts.keys() - {*"012"} or self.is_framed("2"):
            return []
        twos = self.where("2").any(axis=tuple(range(self.cells.ndim - 2)))
        pieces = Maze(~twos, moves=8, cut_corners="always").regions().max()
        return ["2"] if pieces == 1 else []

    def cells_at(self, places: Cells) -> Cells:
        """Turn the file's own coordinates, which count rooms if it has them, into cells."""
        return 2 * places + 1 if self.rooms else places

    def spelt(self) -> list[list[str]]:
        """Return the rows as lists of symbols."""
        symbols = {code: symbol for symbol, code in self.codes.items()}
        return [[symbols.get(code) or str(code) for code in row] for row in self.cells.tolist()]

    def where(self, symbols: Iterable[str]) -> Mask:
        """Say which cells hold one of these symbols."""
        found = equal_to(self.cells, [self.codes[each] for each in symbols if each in self.codes])
        return found if self.closed is None else found & ~self.closed

    def walls(self, symbols: Iterable[str]) -> Mask:
        """Say which cells are blocked if these symbols are."""
        return self.where(symbols) if self.closed is None else self.where(symbols) | self.closed

    def part(self, index: tuple[Any, ...]) -> "Grid":
        """Return some of the cells."""
        closed = None if self.closed is None else self.closed[index]
        return replace(self, cells=self.cells[index], closed=closed)

    def padded(self, widths: tuple[tuple[int, int], ...]) -> "Grid":
        """Return the grid with so many blank rows above and below, and columns left and right."""
        if self.drawing:
            return Grid.of_characters(np.pad(self.cells, widths, constant_values=SPACE))
        return Grid.of_words(np.pad(np.array(self.spelt()), widths, constant_values=" ").tolist())

    def is_framed(self, symbols: Iterable[str]) -> bool:
        """Say whether these symbols make an outer wall, on each floor."""
        shape = self.cells.shape[-2:]
        rim = self.part((..., *border(shape))).walls(symbols)
        return min(shape) > 2 and bool(rim.mean() >= FRAME)

    def find(self, symbols: Sequence[str]) -> dict[str, Cells]:
        """Return the cells of each of these symbols, all in reading order."""
        places = np.flatnonzero(self.where(symbols)) if symbols else np.zeros(0, int)
        order = np.argsort(codes := self.cells.flat[places], kind="stable")
        cells = np.transpose(np.unravel_index(places[order], self.cells.shape)).astype(np.int32)
        kinds, firsts = np.unique(codes[order], return_index=True)
        found = dict(zip(kinds.tolist(), np.split(cells, firsts[1:]), strict=False))
        pairs = [(each, found[self.codes[each]]) for each in symbols if self.codes[each] in found]
        return dict(sorted(pairs, key=lambda pair: pair[1][0].tolist()))

    def costs(self) -> NDArray[Any]:
        """Return each cell's number, or 1 where it holds something else."""
        if self.prices is not None:
            return self.prices
        table = np.ones(max(self.codes.values()) + 1)
        for symbol in filter(is_number, self.codes):
            table[self.codes[symbol]] = float(symbol)
        is_small = np.isin(table, np.arange(256)).all()
        return np.asarray(table.astype(np.uint8 if is_small else float)[self.cells])


@lru_cache
def spelling(word: str) -> str:
    """Write each number in one way."""
    word = _SPELLINGS.get(word.lower(), word)
    return str(float(word) + 0).removesuffix(".0") if is_number(word) else word


def _are_numbers(counts: dict[str, int]) -> bool:
    """Say whether most of what is written is numbers."""
    written = sum(counts.values()) - counts.get(" ", 0)
    return 2 * sum(count for each, count in counts.items() if is_number(each)) >= max(1, written)
