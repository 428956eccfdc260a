"""A cascade of ways as arrays, for the route that counts by sums, and the other arrays that its kernels work in.

Ways do not depend on the order of a reel's cells, so a window is just its *counts*: one word, in which each symbol that
matters has a *field* of four bits. A set of symbols is a word with the lowest bit of each one's field. A symbol's
*shift* is the place of that bit.

A *run* is a symbol that has won on one drop, and that may go on across the next reel. A *history* lists the drops of a
spin that still have runs. Histories are kept in a hash table, whose key is a shorter history, the set of one more
drop's runs, and that drop's *marks*. A history's number is its row there plus 1, and the empty history is 0.

The marks tell of a top reel. For each reel still to be played, the next one lowest, they have the top cell above it if
that cell could continue one of the runs, and a bit that says whether the cell was taken to go.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array
from oddsverify.games.slots.engines.tumbles.arrays import WEIGHT, padded
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Start
from oddsverify.games.slots.engines.tumbles.end_codes import EndCodes
from oddsverify.games.slots.engines.tumbles.protocol import need
from oddsverify.games.slots.keys import reached
from oddsverify.games.slots.screens import Symbol

FIELDS = 15
ONE_IN_EACH_FIELD = 0x0111111111111111
# Runs that end within the deciding reels are paid together, as one run of this symbol. No reel has it, and it pays 1.
PAID_SHIFT = 4 * FIELDS
MOST_RUNS = 62  # Of one spin. A set of them has a bit for each.
MOST_GUESSES = 12  # Of whether a top cell goes, in one spin. The spin is played once for each way to make them.

MARK_BITS = 5
MARK_CELL = 15  # These bits have the cell's field plus 1, or 0 for no cell.
MARK_GOES = 16

# The columns of a table of histories.
SHORTER = 0
RUNS = 1
MARKS = 2
RUN_COUNT = WEIGHT  # Of the whole history.

OFFSET = WEIGHT  # In a table of entries, this column says where an entry's sums start.

_MOST_ROWS = 14  # With a top cell, a reel's count of one symbol then still fits its field.
_MOST_TOP_CELLS = 12  # Their marks fit in a word.
MOST_STARTS = 1 << 14  # Of a later reel. So many products of two residues can be added in a word.
RESIDUE_BITS = 24
SUMS_BELOW = 1 << 62  # A sum of the deciding reels that is below this has room in its word for one more term.


class SumsOverflow(Exception):
    """A sum of the deciding reels has grown too large for a word."""


class WaysArrays(NamedTuple):
    """The rules of the spin. After the reels comes one more that is blank, and so ends every run."""

    start_counts: Array  # By reel.
    counts: Array  # By reel and start, like the next two.
    tops: Array  # The place on the strip of the top row.
    weights: Array
    lengths: Array  # Of each reel's strip.
    falling: Array  # By reel, top place and number of gaps: the counts of the cells that fall in.
    wilds: int  # The set of them.
    takes_wilds: int  # The set of the symbols for which wilds stand.
    wild_worths: Array  # A row for each wild, with its shift and its multiplier.
    code_places: Array  # A row for each symbol that is counted on the last screen, with its shift and its place.
    winning: Array  # By a run's length, the set of the symbols that it wins for.
    prizes: Array  # By field and length.
    top_first: int  # The top reel lies over the reels from this one to before `top_end`.
    top_end: int
    top_strip: Array  # The counts of each of its cells. They come in from ever lower places.


class SpinScratch(NamedTuple):
    """Where a kernel plays one spin of the deciding reels.

    Each of those reels has its start, its counts, its top place, and the set of the runs that have crossed it. Every
    reel has the counts of its top cell. `ways` has the constant 1, and then the ways of each run so far.
    """

    starts: Array
    counts: Array
    tops: Array
    crossing: Array
    top_cells: Array
    ways: Array


class HistorySums(NamedTuple):
    """What the deciding reels add up to.

    `entries` is a hash table with a row for each of the `histories` and each code of a spin's end. An entry's part of
    the `sums` has, for each term in the ways of its runs, the total of that term times the weight. `used[0]` is how
    much of the `sums` is taken.
    """

    histories: Array
    entries: Array
    sums: Array
    used: Array


class ReelScratch(NamedTuple):
    """Where a kernel plays a later reel against one history.

    The history's `drops` are rows of a set of runs and its marks. The reel's starts fall into *groups*, which continue
    the same runs and add the same code. `groups` is a hash table of those, and `group_rows` lists its filled rows. Each
    group has a row of `group_sums`, for the terms in the ways of the runs that it continues.

    The other three arrays go by a run's number, from 1. They have its `ways` on this reel, its `prizes` if it ends
    here, and its `places` among the runs that go on.
    """

    drops: Array
    groups: Array
    group_rows: Array
    group_sums: Array
    ways: Array
    prizes: Array
    places: Array


class HistoryWorths(NamedTuple):
    """What the reels from some reel on make of each of some `histories`.

    A run's *worth* is its prize times its ways on those reels. `residues` goes by a term in the worths of a history's
    runs, by one of the `codes` that the reels may add, and by a prime. It has the total of that term times the weight.
    The terms of each history start at its entry in `offsets`.
    """

    histories: Array
    offsets: Array
    codes: Array
    residues: Array


class WaysLayout:
    """Numbers a cascade of ways for the kernels. Raises `Unsuited` if it does not fit in their words.

    Prizes are in units of 1 / `scale` of a credit. Of all the reels, the first so many are `deciding`.
    """

    def __init__(self, cascade: Cascade, deciding: int) -> None:
        need(not cascade.is_drawn, "its cells are drawn by chance")
        self._cascade = cascade
        self._deciding = deciding
        self._wilds = cascade.paying.wilds
        self._reels = range(cascade.reel_count)
        mattering = {*cascade.winning_tables, *self._wilds.times, *cascade.counted}
        with_fields = [symbol for symbol in cascade.symbols if symbol in mattering]
        self._shifts = {symbol: 4 * field for field, symbol in enumerate(with_fields)}
        self._heights = [max(start.height for start in starts) for starts in cascade.starts]
        self.codes = EndCodes(cascade, sum(self._heights))
        entries = [entry for table in cascade.winning_tables.values() for entry in table.values()]
        self.scale = math.lcm(*(entry.credits.denominator for entry in entries))
        self._top_prize = int(max((entry.credits for entry in entries), default=0) * self.scale)
        need(len(with_fields) <= FIELDS, "it has too many symbols")
        need(max(self._heights) <= _MOST_ROWS and len(cascade.top_over) <= _MOST_TOP_CELLS, "its screen is too large")
        need(max(cascade.start_counts) <= MOST_STARTS, "its strips are too long for compiled code")
        need(self.codes.size < INT64_BELOW, "it counts too many symbols on the last drop for compiled code")

    def _prize(self, symbol: Symbol, length: int) -> int:
        entries = self._cascade.winning_tables.get(symbol, {})
        listed = reached(entries, length)
        return int(entries[listed].credits * self.scale) if listed else 0

    def _most_ways(self, reels: Iterable[int]) -> int:
        """Give a bound on the ways of one run across some reels: every cell may be the best wild."""
        best_wild = int(max(self._wilds.times.values(), default=1))
        cells = (self._heights[reel] + (reel in self._cascade.top_over) for reel in reels)
        return math.prod(count * best_wild for count in cells)

    def check_order(self, order: int) -> None:
        """Raise `Unsuited` unless the kernels' products of so many factors fit in a word.

        The deciding reels multiply one spin's weight by the ways of its runs, or by the pay of those that have ended.
        Their sums are checked as they grow. A later reel multiplies its whole weight by ways on it.
        Prizes are multiplied only by each other.
        """
        cascade = self._cascade
        deciding = self._reels[: self._deciding]
        short_prizes = sum(self._prize(symbol, length) for symbol in self._shifts for length in deciding)
        heaviest = math.prod(max(start.weight for start in cascade.starts[reel]) for reel in deciding)
        products = [heaviest * (self._most_ways(deciding) * max(1, short_prizes)) ** order, self._top_prize**order]
        for reel in self._reels[self._deciding :]:
            products.append(cascade.reel_weights[reel] * self._most_ways([reel]) ** order)
        need(max(products) < INT64_BELOW, "its weights and prizes are too large for compiled code")

    def most_pay(self) -> int:
        """Give a bound on what one drop pays before its multiplier, as if every symbol won the top prize at once."""
        return max(1, self._top_prize * len(self._shifts) * self._most_ways(self._reels))

    @property
    def unit(self) -> Fraction:
        return Fraction(1, self.scale)

    def _set_of(self, symbols: Iterable[Symbol]) -> int:
        return sum(1 << self._shifts[symbol] for symbol in symbols if symbol in self._shifts)

    def _falling(self, strip: Sequence[int]) -> list[list[int]]:
        """Give the counts of each number of cells that stand just above each place of a strip."""
        rows = range(1, max(self._heights) + 1)
        return [[0, *accumulate(strip[(top - row) % len(strip)] for row in rows)] for top in range(len(strip))]

    def arrays(self) -> WaysArrays:
        """Give the rules of the spin as the kernels read them."""
        cascade = self._cascade
        strips = [[self._set_of(draw) for draw in strip] for strip in cascade.strips]
        top_strip = strips[-1] if cascade.top_over else [0]
        strips[cascade.reel_count :] = [[0]]
        all_starts = [*cascade.starts[: cascade.reel_count], (Start(stop=0, top=0, height=0, weight=1),)]
        falling = np.zeros((len(strips), max(map(len, strips)), max(self._heights) + 1), np.int64)
        counts = []
        for reel, (strip, starts) in enumerate(zip(strips, all_starts, strict=True)):
            falling[reel, : len(strip)] = self._falling(strip)
            # A window is the cells that stand just above the place that follows it.
            counts.append([falling[reel, (start.top + start.height) % len(strip), start.height] for start in starts])
        lengths = range(cascade.reel_count + 1)
        prizes = np.ones((FIELDS + 1, len(lengths)), np.int64)
        for symbol, shift in self._shifts.items():
            prizes[shift // 4] = [self._prize(symbol, length) for length in lengths]
        worths = [(shift, int(self._wilds.times[one])) for one, shift in self._shifts.items() if one in self._wilds]
        places = [(self._shifts[symbol], place) for symbol, place in self.codes.places.items()]
        return WaysArrays(
            start_counts=np.array(list(map(len, all_starts)), np.int64),
            counts=padded(counts),
            tops=padded([[start.top for start in starts] for starts in all_starts]),
            weights=padded([[start.weight for start in starts] for starts in all_starts]),
            lengths=np.array(list(map(len, strips)), np.int64),
            falling=falling,
            wilds=self._set_of(self._wilds.times),
            takes_wilds=self._set_of(symbol for symbol in self._shifts if symbol not in self._wilds.scatters),
            wild_worths=np.array(worths, np.int64).reshape(-1, 2),
            code_places=np.array(places, np.int64).reshape(-1, 2),
            winning=np.array([self._set_of(one for one in self._shifts if self._prize(one, n)) for n in lengths]),
            prizes=prizes,
            top_first=cascade.top_over.start,
            top_end=cascade.top_over.stop,
            top_strip=np.array(top_strip, np.int64),
        )
