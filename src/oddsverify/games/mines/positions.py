"""The positions of a mines game: sets of revealed cells, as bits with the first cell lowest."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.spaces.boards import Boards, Cell, board_masks, cell_index
from oddsverify.errors import LimitError

Price = Callable[[int], Fraction | None]  # From boards left to the multiplier; None where a cell is disabled.
Prospect = Callable[[int], int]  # From a position to the highest rank that can be banked there or later; 0 for none.

_TABLE_CELLS = 20


class Positions:
    """On a board with no window rule, only the number of cells revealed matters."""

    def __init__(self, boards: Boards) -> None:
        self.boards, self.area = boards, len(boards.cells)
        self._known: dict[int, int] = {}

    def cells(self, mask: int) -> frozenset[Cell]:
        return frozenset(cell for index, cell in enumerate(self.boards.cells) if mask >> index & 1)

    def mask(self, cells: Iterable[Cell]) -> int:
        return sum({1 << cell_index(self.boards, cell) for cell in cells})

    def representative(self, mask: int) -> int:
        """One position for all that are alike."""
        return (1 << mask.bit_count()) - 1

    def compatible(self, mask: int) -> int:
        if (key := self.representative(mask)) not in self._known:
            self._known[key] = self.boards.compatible(self.cells(key))
        return self._known[key]

    def open_cells(self, mask: int, price: Price) -> Iterator[int]:
        for index in range(self.area):
            if not mask >> index & 1 and price(self.compatible(mask | 1 << index)) is not None:
                yield index

    def reachable(self, price: Price) -> tuple[int, list[int], Any]:
        """How many positions can be reached, the numbers of boards left in those that can be banked, and a
        record of which they are, for `prospect`.
        """
        left: list[int] = []
        for revealed in range(1, self.area + 1):
            count = self.compatible((1 << revealed) - 1)
            if price(count) is None:
                break
            left.append(count)
        return sum(math.comb(self.area, revealed) for revealed in range(len(left) + 1)), left, left

    def prospect(self, reached: Any, ranks: Mapping[int, int]) -> Prospect:
        ahead = [0, *(ranks[count] for count in reached)]
        return partial(_highest_ahead, ahead)


def _highest_ahead(ranks_by_reveals: list[int], mask: int) -> int:
    return max(ranks_by_reveals[mask.bit_count() :], default=0)


class ConstrainedPositions(Positions):
    """With a window rule every set of cells differs, so each has an entry in an array."""

    def __init__(self, boards: Boards, max_cells: int) -> None:
        super().__init__(boards)
        self._max_cells = max_cells

    def representative(self, mask: int) -> int:
        return mask

    def compatible(self, mask: int) -> int:
        if self.area <= _TABLE_CELLS or "table" in vars(self):
            return int(self.table.item(mask))
        return super().compatible(mask)

    @cached_property
    def table(self) -> NDArray[Any]:
        if self.area > self._max_cells:
            raise LimitError(
                f"a board of {self.area} cells with a window rule has 2**{self.area} positions, past the limit of "
                f"2**{self._max_cells}: use a smaller board, or raise max_cells= (each cell doubles time and memory)",
                option="max_cells",
            )
        # A board is compatible with every subset of its safe cells. No count exceeds the number of boards.
        counts = np.zeros(1 << self.area, np.min_scalar_type(self.boards.size))
        counts[board_masks(self.boards) ^ (1 << self.area) - 1] = 1
        for without, within in _halves(counts):
            without += within
        return counts

    def _by_count(self, values: Mapping[int, Any], dtype: Any) -> NDArray[Any]:
        lookup = np.zeros(self.boards.size + 1, dtype)
        lookup[list(values)] = list(values.values())
        return np.asarray(lookup[self.table])

    def _distinct(self, counts: NDArray[Any]) -> list[int]:
        seen = np.zeros(self.boards.size + 1, bool)
        seen[counts] = True
        return list(np.flatnonzero(seen).tolist())

    def reachable(self, price: Price) -> tuple[int, list[int], Any]:
        enabled = {count: price(count) is not None for count in self._distinct(self.table[1:])}
        reached = self._by_count(enabled, bool)
        reached[0] = True
        # Usually a cell is disabled when few boards are left. Then every enabled position's subsets are enabled
        # too, and any order of reveals gets there. Under other quotes, positions must be reached step by step.
        closed = list(enabled.values()) == sorted(enabled.values())
        if not closed:
            allowed, reached = reached, np.zeros_like(reached)
            reached[0], found = True, 0
            while found < np.count_nonzero(reached):
                found = int(np.count_nonzero(reached))
                for (before, after), (_, may) in zip(_halves(reached), _halves(allowed), strict=True):
                    after |= before & may
        return int(np.count_nonzero(reached)), self._distinct(self.table[1:][reached[1:]]), (reached, closed)

    def prospect(self, reached: Any, ranks: Mapping[int, int]) -> Prospect:
        reached, closed = reached
        ahead = self._by_count(ranks, np.min_scalar_type(max(ranks.values())))
        ahead *= reached
        ahead[0] = 0
        for _ in range(1 if closed else self.area):
            for (here, later), (may, _) in zip(_halves(ahead), _halves(reached), strict=True):
                np.maximum(here, later if closed else later * may, out=here)
        return ahead.item


def _halves(table: NDArray[Any]) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """For each cell, views of the positions without it, and of the same positions with it."""
    for index in range(len(table).bit_length() - 1):
        pairs = table.reshape(-1, 2, 1 << index)
        if index < 3:  # numpy is slow on very short rows, so these go column by column.
            yield from ((pairs[:, 0, column], pairs[:, 1, column]) for column in range(1 << index))
        else:
            yield pairs[:, 0], pairs[:, 1]


def positions_of(boards: Boards, max_cells: int) -> Positions:
    return ConstrainedPositions(boards, max_cells) if boards.window else Positions(boards)
