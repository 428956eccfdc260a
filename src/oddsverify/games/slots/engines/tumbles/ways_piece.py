"""One piece of a count of ways by sums: some starts of the first reel, at one stop of any top reel.

`ways` has the method, and `ways_layout` has the terms. The totals of the later reels are far too large for a word. So
the kernels keep their *residues* modulo a few primes, and the Chinese remainder theorem gives them back at the end.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from oddsverify.counting.progress import with_progress
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.arrays import EXAMPLE, WEIGHT, SpinTooLong, TableFull, new_table
from oddsverify.games.slots.engines.tumbles.end_codes import DROP_RADIX
from oddsverify.games.slots.engines.tumbles.products import TermArrays, term_arrays
from oddsverify.games.slots.engines.tumbles.threads import OrderedThreads
from oddsverify.games.slots.engines.tumbles.ways_layout import (
    FIELDS,
    MOST_RUNS,
    OFFSET,
    RUN_COUNT,
    HistorySums,
    HistoryWorths,
    ReelScratch,
    SpinScratch,
    WaysArrays,
)
from oddsverify.games.slots.work import past_the_limit

T = TypeVar("T")

SPINS_PER_WORK = 25  # Of the deciding reels, for each unit of a limit.
# Playing one start of a later reel against one history takes about as long as one of those spins, and is done twice.
# For each start, so many terms modulo one prime take as long again.
_TERMS_PER_SPIN = 300
_BYTES_PER_WORK = 2  # That one array of a piece may have, for each unit of a limit.
_FREE_BYTES = 1 << 28  # So many are allowed under any limit.
_WORD_BYTES = 8
_SPINS_PER_ROW = 256  # This sizes the first tables at a guess. One that fills up is made again, larger.
_RESIDUE_BYTES = 4
_FEWEST_ROWS = 1 << 10
_SUMS_PER_ROW = 16
_HISTORIES_PER_CODE = 64
_HISTORIES_AT_ONCE = 1 << 10  # The first later reel has by far the most, so their worths are not all kept.
_HISTORIES_PER_SAMPLED = 16  # A larger sample sees more of what is out of reach, and slows every count.
_SAMPLE_GROWTH = 32  # This sizes the table of what a sample hands on, at a guess.
_RUNS_ROOM = MOST_RUNS + FIELDS + 2  # A kernel lists a whole drop's runs before it checks their number.

# By the code of a spin's end, and then by some drops, the total of the weight times the product of those drops' pays.
PieceProducts = dict[int, Counter[tuple[int, ...]]]


class WaysPiece(NamedTuple):
    """The spins with one of the `first_starts`, and with the top reel's last cell at `top_place` of its strip."""

    first_starts: range
    top_place: int
    top_weight: int


class _LaterReel(NamedTuple):
    """A reel with the table of the `histories` that come to it, those that are `reached`, and the table of its `codes`.

    The table also has the histories with which those begin, which need not be reached themselves.
    """

    reel: int
    histories: Array
    reached: Array
    codes: Array


def _filled(table: Array) -> Array:
    """Give the numbers of a hash table's filled rows."""
    return np.flatnonzero(table[:, EXAMPLE] >= 0)


def _run_counts(table: Array, histories: Array) -> Array:
    return np.where(histories > 0, table[histories - 1, RUN_COUNT], 0)


def _from_residues(residues: Array, primes: Sequence[int]) -> list[int]:
    """Give the number that has each row of residues, and is less than the product of the primes.

    >>> _from_residues(np.array([[2, 3], [0, 1]]), [5, 7])
    [17, 15]
    """
    modulus = math.prod(primes)
    # Each of these is 1 modulo its own prime, and 0 modulo the others.
    units = [modulus // prime * pow(modulus // prime, -1, prime) for prime in primes]
    return list(residues.astype(object) @ np.array(units, object) % modulus)


@dataclass(frozen=True)
class WaysCount:
    """Counts pieces up to some `order`. There are `piece_count` in all, which share the `limit`.

    A count that is all one piece is run in the calling thread, shows its own progress, and has `threads` to help it.
    """

    game: WaysArrays
    deciding: int
    order: int
    primes: tuple[int, ...]
    piece_count: int
    limit: int
    threads: OrderedThreads | None = None

    @property
    def _terms(self) -> TermArrays:
        return term_arrays(self.order, MOST_RUNS)

    def __call__(self, piece: WaysPiece) -> PieceProducts:
        """Count a piece. Raises `LimitError`, `SumsOverflow`, or `SpinTooLong` with the piece and the spin's starts."""
        spins = len(piece.first_starts) * math.prod(self.game.start_counts[1 : self.deciding].tolist())
        found = self._with_room(lambda rows: self._play_deciding_reels(piece, rows), spins // _SPINS_PER_ROW)
        entries = found.entries[_filled(found.entries)]
        entries = entries[np.argsort(entries[:, 0])]
        first, *others = self._later_reels(found.histories, np.unique(entries[:, 0]))
        # After the blank reel no run is left, and the one term of the empty history is the constant 1.
        only_zero = np.zeros(1, np.int64)
        later = HistoryWorths(new_table(1), only_zero, only_zero, np.ones((1, 1, len(self.primes)), np.int32))
        for reel in reversed(others):
            later = self._worths(reel, reel.reached, later)
        return self._products(entries, found.sums, first, later, piece.top_weight)

    def _check_bytes(self, size: int) -> None:
        if size > max(_FREE_BYTES, self.limit * _BYTES_PER_WORK):
            raise past_the_limit(f"the sums of its histories need arrays of over {size >> 20:,} MB")

    def _batches(self, histories: Array) -> Iterable[Array]:
        """Split some histories into batches. A kernel cannot be interrupted, so it is given one batch at a time."""
        firsts = range(0, len(histories), _HISTORIES_AT_ONCE)
        batches = [histories[first : first + _HISTORIES_AT_ONCE] for first in firsts]
        return with_progress(batches, "batches of histories") if self.threads and len(batches) > 1 else batches

    def _with_room(self, work: Callable[[int], T], expected: int) -> T:
        """Do some work with tables of ever more rows, until they are enough."""
        rows = max(_FEWEST_ROWS, 1 << expected.bit_length())
        while True:
            self._check_bytes(rows * new_table(1).nbytes)
            try:
                return work(rows)
            except TableFull:
                rows *= 4

    def _play_deciding_reels(self, piece: WaysPiece, rows: int) -> HistorySums:
        from oddsverify.games.slots.engines.tumbles.kernels.ways_deciding import play_deciding_reels

        spin = SpinScratch(
            starts=np.zeros(self.deciding, np.int64),
            counts=np.zeros(self.deciding, np.int64),
            tops=np.zeros(self.deciding, np.int64),
            crossing=np.zeros(self.deciding, np.int64),
            top_cells=np.zeros(len(self.game.start_counts), np.int64),
            ways=np.ones(_RUNS_ROOM, np.int64),
        )
        # Most of this room is never touched, and so takes no memory. An offset of 0 would mean that an entry has none.
        sums = np.zeros(rows * _SUMS_PER_ROW * self.order**2, np.int64)
        found = HistorySums(new_table(rows), new_table(rows), sums, used=np.ones(1, np.int64))
        for start in piece.first_starts:
            try:
                play_deciding_reels(self.game, self._terms, start, piece.top_place, spin, found)
            except SpinTooLong:
                raise SpinTooLong(piece, spin.starts.tolist()) from None
            self._check_bytes(int(found.used[0]) * sums.itemsize)
        return found

    def _scratch(self, reel: int, term_count: int) -> ReelScratch:
        """Make room to play a reel against histories that have at most so many terms."""
        starts = int(self.game.start_counts[reel])
        self._check_bytes(_WORD_BYTES * starts * term_count)
        return ReelScratch(
            drops=np.zeros((MOST_RUNS, 2), np.int64),
            groups=new_table(4 << starts.bit_length()),
            group_rows=np.zeros(starts, np.int64),
            group_sums=np.zeros((starts, term_count), np.int64),
            ways=np.ones(_RUNS_ROOM, np.int64),
            prizes=np.ones(_RUNS_ROOM, np.int64),
            places=np.zeros(_RUNS_ROOM, np.int64),
        )

    def _handed_on(self, reel: int, histories: Array, reached: Array, rows: int) -> tuple[Array, Array, Array]:
        """Give the table of the histories that a reel hands on, those that are reached, and the table of its codes."""
        from oddsverify.games.slots.engines.tumbles.kernels.ways_later import find_histories

        next_histories = new_table(rows)
        is_reached = np.zeros(rows + 1, bool)
        codes = new_table(max(_FEWEST_ROWS, rows // _HISTORIES_PER_CODE))
        scratch = self._scratch(reel, term_count=1)
        for batch in self._batches(reached):
            find_histories(self.game, self._terms, reel, histories, batch, scratch, next_histories, is_reached, codes)
        return next_histories, np.flatnonzero(is_reached), codes

    def _term_count(self, histories: Array, reached: Array) -> int:
        """Give the number of terms that the `reached` histories of a table have between them."""
        return int(self._terms.counts[_run_counts(histories, reached)].sum())

    def _check_reach(self, reels: Sequence[_LaterReel]) -> None:
        """Raise `LimitError` if the later reels need too much memory, or too long if all pieces are alike."""
        spins = 0
        later_codes = np.zeros(1, np.int64)
        for reel in reversed(reels):
            term_count = self._term_count(reel.histories, reel.reached)
            later_codes = np.unique(np.add.outer(reel.codes[_filled(reel.codes), 0], later_codes))
            if reel.reel > self.deciding:  # All this reel's worths will be kept at once.
                self._check_bytes(_RESIDUE_BYTES * term_count * len(later_codes) * len(self.primes))
            plays = 2 * len(reel.reached) + term_count * len(self.primes) // _TERMS_PER_SPIN
            spins += plays * int(self.game.start_counts[reel.reel]) * self.piece_count
        if spins > self.limit * SPINS_PER_WORK:
            work = f"{spins // SPINS_PER_WORK:,} steps of work or more"
            raise past_the_limit(f"the sums of its histories take {work}, past the limit of {self.limit:,}")

    def _sampled_reels(self, first_reel: int, histories: Array, reached: Array) -> Iterator[_LaterReel]:
        """Yield the reels from one on, each with some of the histories that come to it. All are `reached` at the first.

        Only the longest histories are played, since those hand on the most. What they reach is a part of what the whole
        count reaches, so a limit that the sample passes is sure to be passed by the count.
        """
        for reel in range(first_reel, len(self.game.start_counts)):
            sample_size = 1 + len(reached) // _HISTORIES_PER_SAMPLED
            longest = reached[np.argsort(_run_counts(histories, reached))[-sample_size:]]
            handed_on = partial(self._handed_on, reel, histories, longest)
            next_histories, next_reached, codes = self._with_room(handed_on, expected=_SAMPLE_GROWTH * len(longest))
            yield _LaterReel(reel, histories, reached, codes)
            histories = next_histories
            reached = next_reached

    def _later_reels(self, histories: Array, reached: Array) -> list[_LaterReel]:
        """Give each later reel, and last the blank one, with the histories that come to it.

        Before each reel is played, a sample looks ahead to the last. So a count that is out of reach mostly raises
        `LimitError` before any of its long work is done.
        """
        reels: list[_LaterReel] = []
        for reel in range(self.deciding, len(self.game.start_counts)):
            self._check_reach([*reels, *self._sampled_reels(reel, histories, reached)])
            handed_on = partial(self._handed_on, reel, histories, reached)
            next_histories, next_reached, codes = self._with_room(handed_on, expected=4 * len(reached))
            reels.append(_LaterReel(reel, histories, reached, codes))
            histories = next_histories
            reached = next_reached
        self._check_reach(reels)
        return reels

    def _worths(self, reel: _LaterReel, parents: Array, later: HistoryWorths) -> HistoryWorths:
        """Give the worths of some of a reel's histories, from those of the histories that it hands on."""
        from oddsverify.games.slots.engines.tumbles.kernels.ways_later import add_up_worths

        code_rows = _filled(reel.codes)
        reel.codes[code_rows, WEIGHT] = np.arange(len(code_rows))
        sums_of_codes = np.add.outer(reel.codes[code_rows, 0], later.codes)
        codes = np.unique(sums_of_codes)
        term_counts = self._terms.counts[_run_counts(reel.histories, parents)]
        offsets = np.zeros(len(reel.histories) + 1, np.int64)
        offsets[parents] = np.cumsum(term_counts) - term_counts
        by_term = len(codes), len(self.primes)
        self._check_bytes(_RESIDUE_BYTES * int(term_counts.sum()) * math.prod(by_term))
        worths = HistoryWorths(reel.histories, offsets, codes, np.zeros((term_counts.sum(), *by_term), np.int32))
        most_terms = int(term_counts.max())
        places_of_sums = np.searchsorted(codes, sums_of_codes)

        def add_up(batch: Array) -> None:
            """Fill in the worths of a batch. No other batch writes to the same rows."""
            scratch = self._scratch(reel.reel, most_terms)
            totals = np.zeros((most_terms, *by_term), np.int64)
            game = self.game, self._terms, np.array(self.primes)
            add_up_worths(*game, reel.reel, batch, reel.codes, places_of_sums, scratch, totals, later, worths)

        map_batches = self.threads.map if self.threads else map
        list(map_batches(add_up, self._batches(parents)))
        return worths

    def _products(
        self, entries: Array, sums: Array, reel: _LaterReel, later: HistoryWorths, weight: int
    ) -> PieceProducts:
        """Join the `entries` of the deciding reels, sorted by history, with the worths from the first later reel on."""
        from oddsverify.games.slots.engines.tumbles.kernels.ways_later import add_up_products

        # Each code of the deciding reels has a row of products for each term in the pays of its drops.
        first_codes, code_numbers = np.unique(entries[:, 1], return_inverse=True)
        term_counts = self._terms.counts[first_codes % DROP_RADIX]
        offsets = np.cumsum(term_counts) - term_counts
        listed = np.column_stack([entries[:, 0], entries[:, OFFSET], offsets[code_numbers]])
        later_codes = self._worths(reel, reel.reached[:1], later).codes
        shape = int(term_counts.sum()), len(later_codes), len(self.primes)
        self._check_bytes(_WORD_BYTES * math.prod(shape))
        products = np.zeros(shape, np.int64)
        scratch = self._scratch(reel.reel, term_count=1)
        for parents in self._batches(reel.reached):
            start, end = np.searchsorted(entries[:, 0], [parents[0], parents[-1] + 1])
            worths = self._worths(reel, parents, later)
            add_up_products(self._terms, np.array(self.primes), listed[start:end], sums, worths, scratch, products)

        rows, columns = np.nonzero(products.any(axis=2))
        owners = np.searchsorted(offsets, rows, side="right") - 1
        codes = (first_codes[owners] + later_codes[columns]).tolist()
        terms = self._terms.factors[rows - offsets[owners]].tolist()
        by_code: PieceProducts = defaultdict(Counter)
        for code, term, total in zip(codes, terms, _from_residues(products[rows, columns], self.primes), strict=True):
            by_code[code][tuple(variable - 1 for variable in term if variable)] += total * weight
        return by_code
