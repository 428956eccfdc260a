"""Boards of mines under a rule about every window of cells."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import cached_property, partial
from itertools import combinations, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.distribution import Distribution, Tally, U
from oddsverify.counting.engines import brute_force
from oddsverify.counting.engines.executors import check_executor
from oddsverify.counting.engines.transfer import WindowRule, count_boards
from oddsverify.counting.memory import within_memory
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule, name_of
from oddsverify.errors import OddsError, short_repr

Cell = tuple[int, int]
Board = frozenset[Cell]

_SMALL_AREA = 25


class Boards:
    """Every placing of `mines` (any number, if None) on so many `rows` and `columns`.

    With a `window`, only those in which `allow` accepts every block of cells of that shape.
    `allow` gets a window's cells row by row, 1 for a mine. A board is the frozenset of its mines'
    (row, column). `limit` bounds the patterns held at once while counting.

    Raises `OddsError` if the mines or the window do not fit the board, and `LimitError` past the limit.

    >>> Boards(4, 4, mines=5, window=(2, 2), allow=lambda block: sum(block) != 3).size
    2508
    """

    def __init__(
        self,
        rows: Number,
        columns: Number,
        mines: Number | None = None,
        *,
        window: tuple[int, int] | None = None,
        allow: Callable[[tuple[int, ...]], object] | None = None,
        limit: int = 250_000,
    ) -> None:
        self.rows = whole(rows, "the number of rows", 1)
        self.columns = whole(columns, "the number of columns", 1)
        self.mines = None if mines is None else whole(mines, "the number of mines")
        self._limit = limit
        self._area = self.rows * self.columns
        if self.mines is not None and self.mines > self._area:
            raise OddsError(f"{self.mines:,} mines do not fit in {self._area:,} cells: use fewer")

        if (window is None) != (allow is None):
            raise OddsError("window and allow go together: give both, or neither")
        self._allow = allow
        self.window: tuple[int, int] | None = None
        self._window_rule: WindowRule | None = None
        if allow is not None:
            check_rule(allow)
            self.window = self._read_window(window)
            self._window_rule = WindowRule(*self.window, pure(allow, "`allow`"))

        # A small board is counted now, so that an impossible one is refused where it is written.
        if self._area <= _SMALL_AREA:
            self.by_mines()

    def _read_window(self, window: object) -> tuple[int, int]:
        """Return a window's height and width. Raises `OddsError` unless it is a pair that fits on the board."""
        if not isinstance(window, (tuple, list)) or len(window) != 2:
            raise OddsError(f"a window is (rows, columns), not {short_repr(window)}")
        height, width = (whole(side, "a window's side", 1) for side in window)
        if height > self.rows or width > self.columns:
            raise OddsError(f"a {height}×{width} window does not fit on a {self.rows}×{self.columns} board")
        return height, width

    def __repr__(self) -> str:
        rule = f", window={self.window}, allow={name_of(self._allow)}" if self.window else ""
        return f"Boards({self.rows}, {self.columns}, mines={self.mines}{rule})"

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells as (row, column), row by row."""
        return tuple(divmod(index, self.columns) for index in range(self._area))

    @cached_property
    def _indices(self) -> dict[Cell, int]:
        return {cell: index for index, cell in enumerate(self.cells)}

    @property
    def _numbers_of_mines(self) -> range:
        if self.mines is None:
            return range(self._area + 1)
        return range(self.mines, self.mines + 1)

    def _counts(self, safe: frozenset[Cell]) -> dict[int, int]:
        """Return, for each number of mines, how many boards have no mine on a `safe` cell."""
        numbers = self._numbers_of_mines
        if self._window_rule is None:
            return {mines: math.comb(self._area - len(safe), mines) for mines in numbers}
        counts = count_boards(self.rows, self.columns, self._window_rule, safe, numbers[-1], self._limit)
        return {mines: counts[mines] for mines in numbers}

    @cached_property
    def _by_mines(self) -> Distribution[int]:
        counts = self._counts(frozenset())
        if not any(counts.values()):
            which = "" if self.mines is None else f" with {self.mines} mines"
            raise OddsError(f"the rule allows no board{which}: change the number of mines or the rule")
        return Distribution(counts)

    def by_mines(self) -> Distribution[int]:
        """Return how many boards there are for each number of mines."""
        return self._by_mines

    @property
    def size(self) -> int:
        """The number of boards."""
        return self._by_mines.total

    def compatible(self, safe: Iterable[Cell] = ()) -> int:
        """Return the number of boards with no mine on any of the `safe` cells."""
        safe_cells = frozenset(self.cells[cell_index(self, cell)] for cell in safe)
        return sum(self._counts(safe_cells).values())

    def _windows_by_last_cell(self) -> dict[int, list[int]]:
        """Return the indices of the cells of each window, under the index of its last cell."""
        if self.window is None:
            return {}
        height, width = self.window
        offsets = [row * self.columns + column for row, column in product(range(height), range(width))]
        windows = {}
        for top, left in product(range(self.rows - height + 1), range(self.columns - width + 1)):
            first = top * self.columns + left
            windows[first + offsets[-1]] = [first + offset for offset in offsets]
        return windows

    def _mines_so_far(self, index: int) -> range:
        """Return the numbers of mines that a board may have on its cells up to this one, and still be completed."""
        numbers = self._numbers_of_mines
        cells_to_come = self._area - index - 1
        return range(max(0, numbers.start - cells_to_come), numbers.stop)

    def __iter__(self) -> Iterator[Board]:
        rule = self._window_rule
        if rule is None:
            for number in self._numbers_of_mines:
                yield from map(frozenset, combinations(self.cells, number))
            return

        # Decide the cells one by one, and ask about each window as soon as its last cell is decided.
        windows = self._windows_by_last_cell()
        mines_so_far = [self._mines_so_far(index) for index in range(self._area)]
        stack: list[tuple[int, tuple[int, ...]]] = [(0, ())]  # The next cell to decide, and the mines before it.
        while stack:
            index, earlier_mines = stack.pop()
            if index == self._area:
                yield frozenset(self.cells[mine] for mine in earlier_mines)
                continue
            for mines in (earlier_mines, (*earlier_mines, index)):
                if len(mines) not in mines_so_far[index]:
                    continue
                if index in windows and not rule.allows(tuple([int(cell in mines) for cell in windows[index]])):
                    continue
                stack.append((index + 1, mines))

    @within_memory("counting the results", brute_force.FEWER_RESULTS)
    def tally(
        self, rule: Callable[[Board], U], *, executor: Executor | None = None, limit: int = brute_force.LIMIT
    ) -> Tally[U]:
        """Count the results of `rule`, a pure function of one board, in at most `limit` calls.

        An `executor` shares out the work.
        """
        check_rule(rule)
        check_executor(executor)
        work = brute_force.TallyWork(calls=self.size, weight=self.size, executor=executor, limit=whole(limit, "limit"))
        brute_force.check_size(self.size, work.limit, ", or use compatible or by_mines, which list no board")
        # A piece holds the boards themselves, so it stays small even for an executor.
        pieces = self._pieces(min(brute_force.PIECE, brute_force.piece_size(self.size, executor)))
        return Tally(brute_force.count(rule, pieces, work), "plain", "every board was listed")

    def _pieces(self, piece_size: int) -> Iterator[tuple[brute_force.Piece, int]]:
        """Yield the boards in pieces of at most so many, each with its number of boards."""
        remaining = iter(self)
        while boards := list(islice(remaining, piece_size)):
            yield partial(_as_batches, boards), len(boards)


def _as_batches(boards: list[Board]) -> list[brute_force.OutcomeBatch]:
    return [brute_force.OutcomeBatch(boards, 1)]


# The game of mines needs these two. They are functions so that they are no part of the public class.


def cell_index(boards: Boards, cell: Any) -> int:
    """Return a cell's place in `boards.cells`. Raises `OddsError` if it is no cell of the board."""
    try:
        return boards._indices[tuple(cell)]
    except (KeyError, TypeError):
        hint = ", and several go in a list" if isinstance(cell, int) else ""
        raise OddsError(
            f"{short_repr(cell)} is not a cell: a cell is (row, column), from (0, 0) to {boards.cells[-1]}{hint}"
        ) from None


def board_masks(boards: Boards) -> NDArray[np.int64]:
    """Return every board as an integer with a bit for each mine, the first cell lowest. There may be 62 cells at most.

    It decides the cells one by one, as iterating does, but for all boards at once.
    """
    rule = boards._window_rule
    windows = boards._windows_by_last_cell()
    masks = np.zeros(1, np.int64)
    for index in range(boards._area):
        masks = np.concatenate([masks, masks | (1 << index)])
        mines = np.bitwise_count(masks)
        allowed = boards._mines_so_far(index)
        masks = masks[(mines >= allowed[0]) & (mines <= allowed[-1])]
        if rule and index in windows:
            masks = _allowed_in_window(masks, windows[index], rule)
    return masks


def _allowed_in_window(masks: NDArray[np.int64], window: list[int], rule: WindowRule) -> NDArray[np.int64]:
    """Return those of the boards whose block, on the cells with these indices, the rule allows."""
    blocks = masks & sum(1 << cell for cell in window)
    banned = []
    for block in np.unique(blocks).tolist():
        if not rule.allows(tuple((block >> cell) & 1 for cell in window)):
            banned.append(block)
    return masks[~np.isin(blocks, banned)]
