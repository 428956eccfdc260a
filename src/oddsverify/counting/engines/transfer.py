"""Counting boards of mines cell by cell, by the transfer-matrix method.

The sweep decides one cell at a time, row by row. A later window can see only the last few cells, so partial boards
that agree on those have the same completions, and are merged into one *state*. A state is an integer with a bit for
each of those cells, 1 for a mine. The bit's position is the cell's *age*: 0 for the cell that was decided last.

Each state has a count for every number of mines so far. Those counts lie side by side in one long integer, in fields
of equal width, so that one shift adds a mine to all of them.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError, OddsError

_Cell = tuple[int, int]


class WindowRule:
    """The shape of a window, and the user's function `allow`, which is asked only once about each block of cells."""

    def __init__(self, height: int, width: int, allow: Callable[[tuple[int, ...]], object]) -> None:
        self.height = height
        self.width = width
        self._allow = allow
        self._answers: dict[tuple[int, ...], bool] = {}

    def allows(self, block: tuple[int, ...]) -> bool:
        """Return whether a window may hold these cells, given row by row. Raises `OddsError` if `allow` gives None."""
        if block not in self._answers:
            answer = self._allow(block)
            if answer is None:
                raise OddsError(f"allow returned None for the block {block}: return True or False")
            self._answers[block] = bool(answer)
        return self._answers[block]


def count_boards(
    rows: int, columns: int, rule: WindowRule, safe: frozenset[_Cell], max_mines: int, limit: int
) -> list[int]:
    """Return the numbers of boards with 0, 1, ... `max_mines` mines that keep the rule and have none on a `safe` cell.

    Raises `LimitError` if that takes more than `limit` states at once.
    """
    height = rule.height
    width = rule.width
    window = list(product(range(height), range(width)))  # Its cells, in the order in which the rule takes them.
    remembered_by_rows = (height - 1) * columns + width
    remembered_by_columns = (width - 1) * rows + height
    if remembered_by_columns < remembered_by_rows:  # Transpose everything, and sweep that way.
        rows, columns = columns, rows
        height, width = width, height
        window = [(column, row) for row, column in window]
        safe = frozenset((column, row) for row, column in safe)
    # The age of each of a window's cells, at the moment when its last cell has been decided.
    ages = [(height - 1 - row) * columns + (width - 1 - column) for row, column in window]

    sweep = _BoardSweep(rows * columns, max_mines, remembered=max(ages))
    with progress(rows * columns, "cells") as advance:
        for row, column in product(range(rows), range(columns)):
            sweep.add_cell(may_be_mine=(row, column) not in safe)
            completes_a_window = row >= height - 1 and column >= width - 1
            if completes_a_window:
                sweep.keep_allowed(rule, ages)
            sweep.merge()
            if len(sweep.states) > limit:
                raise LimitError(
                    f"counting these boards holds {len(sweep.states):,} patterns or more at once, past the limit of "
                    f"{limit:,}: use a narrower board or window, or raise limit= on Boards",
                    option="limit",
                )
            advance(1)
    return sweep.totals()


class _BoardSweep:
    """The `states` of the partial boards so far, which remember so many cells, each with its packed counts."""

    def __init__(self, area: int, max_mines: int, remembered: int) -> None:
        self._max_mines = max_mines
        self._remembered_bits = (1 << remembered) - 1
        # No count exceeds 2**area, nor (area + 1)**max_mines, so none spills into the next field.
        self._field_width = min(area, max_mines * (area + 1).bit_length()) + 1
        self._can_have_too_many = max_mines < area
        self._all_fields = (1 << self._field_width * (max_mines + 1)) - 1
        # A state has one more bit while a cell is added, and that must leave the sign's bit free.
        self.states: NDArray[Any] = np.zeros(1, np.int64 if remembered < 62 else object)
        self._counts: NDArray[Any] = np.ones(1, object)

    def add_cell(self, may_be_mine: bool) -> None:
        """Extend every state by an empty cell and, if the cell may hold one, by a mine. `merge` counts the mine."""
        aged = self.states << 1
        if may_be_mine:
            self.states = np.concatenate([aged, aged | 1])
            self._counts = np.concatenate([self._counts, self._counts])
        else:
            self.states = aged

    def keep_allowed(self, rule: WindowRule, ages: Sequence[int]) -> None:
        """Drop the states in which the rule does not allow the block of cells that have these ages."""
        window_bits = sum(1 << age for age in ages)
        blocks, block_of_state = np.unique(self.states & window_bits, return_inverse=True)
        is_allowed = [rule.allows(tuple((block >> age) & 1 for age in ages)) for block in blocks.tolist()]
        self._keep(np.array(is_allowed, bool)[block_of_state])

    def merge(self) -> None:
        """Count the newest cell's mine, forget the oldest cell, and merge the states that are then equal."""
        # Shifting long integers is the slow part, so it waits until the states that break the rule are gone.
        has_new_mine = (self.states & 1).astype(bool)
        self._counts[has_new_mine] <<= self._field_width
        if self._can_have_too_many:
            self._counts[has_new_mine] &= self._all_fields
            self._keep(self._counts != 0)

        remembered = self.states & self._remembered_bits
        order = np.argsort(remembered, kind="stable")
        self.states, starts = np.unique(remembered[order], return_index=True)
        self._counts = np.add.reduceat(self._counts[order], starts)

    def _keep(self, is_kept: NDArray[np.bool_]) -> None:
        self.states = self.states[is_kept]
        self._counts = self._counts[is_kept]

    def totals(self) -> list[int]:
        """Return the number of boards, over all states, for each number of mines."""
        packed = sum(self._counts.tolist())
        one_field = (1 << self._field_width) - 1
        return [(packed >> self._field_width * mines) & one_field for mines in range(self._max_mines + 1)]
