"""Running the kernels: loading them, giving each core a piece of the work, and adding up what the pieces give.

A *kernel* is a compiled loop, which adds up spins in a hash table. It cannot make arrays, so if the table fills it is
run again with a larger one. It lets go of the interpreter, so threads are enough to use every core.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from oddsverify.counting.engines.executors import run_pieces
from oddsverify.counting.jit.loading import core_count, require_numba, source_hash
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import (
    EXAMPLE,
    MOST_DROPS,
    KernelSums,
    SpinTooLong,
    TableFull,
    new_table,
)

P = TypeVar("P")
R = TypeVar("R")

_FIRST_TABLE_ROWS = 1 << 13  # Each piece makes a table and reads it through. More rows slow that, and save reruns.


# It is taken on import, so that it describes the code that is running even if the files are updated meanwhile.
SOURCE_HASH = source_hash(Path(__file__).parent)


def need_numba(spins: int) -> None:
    """Raise a `LimitError` that says how to install numba, if it is missing."""
    require_numba(f"counting {spins:,} spins")


class PieceSums(NamedTuple):
    """The filled `rows` of a kernel's table, and its pay by drop. Both are yet to be multiplied by a `weight`."""

    rows: Array
    pay_by_drop: Array
    weight: int = 1


def run_kernel(kernel: Callable[[KernelSums], None], table_rows: int = _FIRST_TABLE_ROWS) -> PieceSums:
    """Let a kernel add up its spins in a table of so many rows. Raises `TableFull`, or `SpinTooLong` with a number."""
    sums = KernelSums(new_table(table_rows), np.zeros(MOST_DROPS + 1, np.int64), np.zeros(1, np.int64))
    try:
        kernel(sums)
    except SpinTooLong:
        raise SpinTooLong(int(sums.long_spin[0])) from None
    return PieceSums(sums.table[sums.table[:, EXAMPLE] >= 0], sums.pay_by_drop)


def run_with_room(kernel: Callable[[KernelSums], None], expected_keys: int = 0) -> PieceSums:
    """Run a kernel with ever larger tables, until one is enough. The first has room for any `expected_keys`."""
    table_rows = max(_FIRST_TABLE_ROWS, 2 << expected_keys.bit_length())
    while True:
        try:
            return run_kernel(kernel, table_rows)
        except TableFull:
            table_rows *= 8


class SpinSums:
    """The sums of all the pieces of a count, in Python's own integers, which cannot overflow."""

    def __init__(self, pieces: Iterable[PieceSums]) -> None:
        self._by_key: dict[tuple[int, int, int], tuple[int, int]] = {}
        self.pay_by_drop = [0] * (MOST_DROPS + 1)
        for piece in pieces:
            self._add(piece)

    def _add(self, piece: PieceSums) -> None:
        """Add one piece. Of the spins with the same pay and codes, the lowest number is kept as the example.

        So the example does not depend on the order in which the pieces finish.
        """
        for paid, code, awards_code, weight, spin in piece.rows.tolist():
            key = paid, code, awards_code
            weight_so_far, first_spin = self._by_key.get(key, (0, spin))
            self._by_key[key] = weight_so_far + weight * piece.weight, min(first_spin, spin)
        for drop in np.flatnonzero(piece.pay_by_drop).tolist():
            self.pay_by_drop[drop] += int(piece.pay_by_drop[drop]) * piece.weight

    def rows(self) -> Iterator[tuple[int, ...]]:
        """Give rows like a kernel's: what is paid, the two codes of the end, a weight and a spin's number."""
        return ((*key, *sums) for key, sums in self._by_key.items())


def on_every_core(
    count_piece: Callable[[P], R], pieces: Iterable[tuple[P, int]], total: int, executor: Executor | None
) -> Iterator[R]:
    """Count the pieces on an executor, or else on a thread for each core. Each comes with its part of a `total`."""
    if executor is not None:
        yield from run_pieces(count_piece, pieces, total, executor)
        return
    with ThreadPoolExecutor(core_count()) as threads:
        yield from run_pieces(count_piece, pieces, total, threads)


def sum_on_every_core(
    count_piece: Callable[[P], PieceSums], pieces: Iterable[tuple[P, int]], total: int, executor: Executor | None
) -> SpinSums:
    """Count some pieces as `on_every_core` does, and add up their tables."""
    return SpinSums(on_every_core(count_piece, pieces, total, executor))
