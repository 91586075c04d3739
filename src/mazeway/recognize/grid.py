"""A grid of symbols (characters, numbers or words), before any of them is taken for a wall."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeway.model import Cells, Mask, Maze
from mazeway.recognize.symbols import (
    MIN_FRAME_SHARE,
    SPACE,
    Sheet,
    border,
    characters,
    count_values,
    equal_to,
    is_number,
)
from mazeway.show.text import Drawing

MAX_NUMBERS = 1000
"""An array with more distinct numbers than this holds measurements, and not symbols.

Only the numbers that an option names are then counted as symbols.
"""

_SPELLINGS = {"true": "1", "false": "0", "nan": "inf", "null": "inf", "none": "inf", "": " "}


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of a maze as they were written.

    Attributes:
        cells: the code of each cell's symbol.
        codes: the code of each symbol.
        counts: how many cells hold each symbol, the commonest first.
        is_numbers: whether most of the symbols that are written are numbers.
        closed: the cells that are walls whatever they hold, such as blanks outside the outer wall.
        stated: each way to read the coordinates that the file gives for its start and goal.
        rooms: the name of the style, if the maze was drawn as rooms with thin walls between them.
        drawing: the original text, for drawing a route on.
        prices: each cell's number, if the grid came from an array.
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
        """Make a grid in which each character is a symbol."""
        counts = characters(sheet)
        codes = {char: ord(char) for char in counts}
        return cls(sheet, codes, counts, _are_numbers(counts), drawing=Drawing.of(sheet))

    @classmethod
    def of_words(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        """Make a grid of strings.

        `1`, `1.0` and `true` are one symbol, as are `Wall` and `wall`.
        """
        words = dict.fromkeys(chain.from_iterable(rows))
        firsts = {word.lower(): word for word in reversed(words) if word[1:]}
        symbols = {word: normalize_symbol(firsts.get(word.lower(), word)) for word in words}
        names = list(dict.fromkeys(symbols.values()))
        codes = {name: code for code, name in enumerate(names)}
        cells = np.array([[codes[symbols[word]] for word in row] for row in rows], np.uint32)
        counts = {names[code]: count for code, count in count_values(cells).items()}
        return cls(cells, codes, counts, _are_numbers(counts))

    @classmethod
    def of_numbers(cls, array: NDArray[Any], named: Iterable[str], are_costs: bool) -> "Grid":
        """Make a grid in which each number is a symbol.

        If they `are_costs`, only `named` ones are.
        """
        cells = np.asarray(array.astype(np.uint8) if array.dtype == bool else array)
        if cells.dtype.kind == "f" and np.isnan(cells.max()):
            cells = np.where(np.isnan(cells), np.inf, cells)
        closed = np.ma.getmaskarray(array) if hasattr(array, "mask") else None
        seen = cells if closed is None else cells[~closed]
        counts = {} if are_costs else count_values(seen, MAX_NUMBERS)
        for number in {float(symbol) for symbol in named if is_number(symbol)} - counts.keys():
            counts[number] = int(np.count_nonzero(equal_to(seen, [number])))
        codes = {normalize_symbol(str(number)): number for number, count in counts.items() if count}
        counts = {symbol: counts[number] for symbol, number in codes.items()}
        return cls(cells, codes, counts, True, closed, prices=array)

    @classmethod
    def of_floors(cls, floors: Sequence["Grid"]) -> "Grid":
        """Stack grids of one shape."""
        rows = [row for floor in floors for row in floor.symbol_rows()]
        flat, shape = cls.of_words(rows), (len(floors), *floors[0].cells.shape)
        closed = np.array([floor.walls([]) for floor in floors])
        cells, rooms = flat.cells.reshape(shape), floors[0].rooms
        return cls(cells, flat.codes, flat.counts, flat.is_numbers, closed, rooms=rooms)

    @property
    def has_symbol_for_every_cell(self) -> bool:
        """Whether `counts` covers all the cells. It does not for measurements or costs."""
        closed = 0 if self.closed is None else np.count_nonzero(self.closed)
        return bool(sum(self.counts.values()) + closed >= self.cells.size)

    @cached_property
    def route(self) -> list[str]:
        """`["2"]` if the 2s among 0 and 1 form one line, as a saved route does; else `[]`."""
        if self.counts.get("2", 0) < 2 or self.counts.keys() - {*"012"} or self.is_framed("2"):
            return []
        twos = self.where("2").any(axis=tuple(range(self.cells.ndim - 2)))
        pieces = Maze(~twos, moves=8, cut_corners="always").regions().max()
        return ["2"] if pieces == 1 else []

    def cells_at(self, places: Cells) -> Cells:
        """Convert the file's own coordinates to cells.

        In a maze of rooms, the file counts rooms.
        """
        return 2 * places + 1 if self.rooms else places

    def symbol_rows(self) -> list[list[str]]:
        """Return the rows as lists of symbols."""
        symbols = {code: symbol for symbol, code in self.codes.items()}
        return [[symbols.get(code) or str(code) for code in row] for row in self.cells.tolist()]

    def where(self, symbols: Iterable[str]) -> Mask:
        """Return a mask of the cells that hold one of these symbols."""
        found = equal_to(self.cells, [self.codes[each] for each in symbols if each in self.codes])
        return found if self.closed is None else found & ~self.closed

    def walls(self, symbols: Iterable[str]) -> Mask:
        """Return the cells that are blocked if these symbols are the walls."""
        return self.where(symbols) if self.closed is None else self.where(symbols) | self.closed

    def part(self, index: tuple[Any, ...]) -> "Grid":
        """Return the grid of the cells at an index. Its `counts` remain those of the whole grid."""
        closed = None if self.closed is None else self.closed[index]
        return replace(self, cells=self.cells[index], closed=closed)

    def padded(self, widths: tuple[tuple[int, int], ...]) -> "Grid":
        """Return the grid with blank cells around it. `widths` is as for `np.pad`."""
        if self.drawing:
            return Grid.of_characters(np.pad(self.cells, widths, constant_values=SPACE))
        symbols = np.pad(np.array(self.symbol_rows()), widths, constant_values=" ")
        return Grid.of_words(symbols.tolist())

    def is_framed(self, symbols: Iterable[str]) -> bool:
        """Return whether these symbols make an outer wall, on each floor."""
        shape = self.cells.shape[-2:]
        rim = self.part((..., *border(shape))).walls(symbols)
        return min(shape) > 2 and bool(rim.mean() >= MIN_FRAME_SHARE)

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
def normalize_symbol(word: str) -> str:
    """Return the standard form of a number or a special word: `1` for `1.0` and for `true`."""
    word = _SPELLINGS.get(word.lower(), word)
    return str(float(word) + 0).removesuffix(".0") if is_number(word) else word


def _are_numbers(counts: dict[str, int]) -> bool:
    """Return whether most of what is written is numbers."""
    written = sum(counts.values()) - counts.get(" ", 0)
    return 2 * sum(count for each, count in counts.items() if is_number(each)) >= max(1, written)
