"""A cascade as arrays of whole numbers for the kernels, and the kernels' sums as a table of wins.

A *cascade* is the rules of a tumbling spin, and a *kernel* is a compiled loop that plays it in words of 64 bits. A
kernel checks no sum, so the bounds that all of them need are checked here. A *start* is one way for a reel to stop.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW, Array
from oddsverify.games.slots.engines.tumbles import arrays
from oddsverify.games.slots.engines.tumbles.arrays import (
    LINES_IN_A_WORD,
    MOST_DROPS,
    LineArrays,
    PrizeArrays,
    ReelArrays,
    packed,
    padded,
)
from oddsverify.games.slots.engines.tumbles.cascade import Cascade, Start
from oddsverify.games.slots.engines.tumbles.end_codes import EndCodes
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Unsuited, need
from oddsverify.games.slots.engines.tumbles.results import BestSpin, DropFigures, SpinEnd, WinTable, figures_of_table
from oddsverify.games.slots.keys import reached
from oddsverify.games.slots.paying.lines import TableLines, WinningRun
from oddsverify.games.slots.paying.tables import PayTable
from oddsverify.games.slots.paying.wilds import COMBINING
from oddsverify.games.slots.screens import Symbol

_WAYS_TO_PAY = {"lines": arrays.LINES, "ways": arrays.WAYS, "anywhere": arrays.ANYWHERE, "clusters": arrays.CLUSTERS}
_WAYS_TO_COMBINE = {"once": arrays.LARGEST, "add": arrays.ADDED, "multiply": arrays.MULTIPLIED}

_MOST_ROWS = 8  # A packed window has a byte for each.
_MOST_SYMBOLS = 127  # The number of one leaves the top bit of its byte free, which in the last row is the sign's.
_MOST_CELLS = 63  # A set of cells has a bit for each, and leaves the sign's bit free.


class Encoding:
    """A cascade from strips, in whole numbers. Raises `Unsuited` if those would not fit in a kernel's words.

    Prizes are in units of 1 / `scale` of a credit, and a drop pays at most `most_pay` of those before its multiplier.
    `numbers` has the number of each symbol. A screen has at most so many `cells`, and a reel at most that `height`.
    """

    def __init__(self, cascade: Cascade, multipliers: Sequence[Fraction], limit: int) -> None:
        self.cascade = cascade
        self._limit = limit
        self._wilds = cascade.paying.wilds
        self.numbers = {symbol: number for number, symbol in enumerate(cascade.symbols)}
        self.height = max(start.height for starts in cascade.starts for start in starts)
        self.cells = self.height * len(cascade.starts)
        need(not cascade.top_over, "it has a top reel")
        need(not cascade.is_drawn, "its cells are drawn by chance")
        need(self.height <= _MOST_ROWS and self.cells <= _MOST_CELLS, "its screen is too large")
        need(len(self.numbers) <= _MOST_SYMBOLS, "it has too many symbols")
        need(all(times.denominator == 1 for _, times in self._wilds.listed), "a wild's multiplier is not whole")

        tables = [*cascade.paying.table.values(), *cascade.scatters.table.values()]
        self.scale = math.lcm(*{entry.credits.denominator for table in tables for entry in table.values()})
        self._multiplier_scale = math.lcm(cascade.step.denominator, *(times.denominator for times in multipliers))
        by_drop = (cascade.multiplier_at(multipliers, drop) for drop in range(MOST_DROPS + 1))
        self._multipliers = [int(times * self._multiplier_scale) for times in by_drop]
        self.most_pay = self._most_pay()
        self.codes = EndCodes(cascade, self.cells)
        most_paid = self.most_pay * sum(self._multipliers)
        need(most_paid < INT64_BELOW, "its prizes and multipliers are too large or too fine for compiled code")
        need(self.codes.size < INT64_BELOW, "it counts too many symbols on the last drop for compiled code")
        need(max(cascade.reel_weights) < INT64_BELOW, "its weights are too large for compiled code")

    @staticmethod
    def of(job: TumbleJob) -> Encoding:
        return Encoding(job.cascade, job.multipliers, job.limit)

    def _most_times_paid(self) -> int:
        """Give a bound on how many times over one symbol's top prize can be paid on a drop."""
        paying = self.cascade.paying
        reels = len(self.cascade.starts)
        times = int(max(self._wilds.times.values(), default=1))
        combined = COMBINING[self._wilds.combine or "once"]
        if isinstance(paying, TableLines):
            return 2 * len(paying.lines) * int(combined([times] * reels))  # A line may pay from both ends.
        if paying.name == "ways":
            return int((self.height * times) ** reels)  # Every cell may be the best wild.
        # A symbol has no more groups than there are cells, and each group may hold every wild that a screen can show.
        reels_with_wilds = sum(any(symbol in self._wilds for symbol in strip) for strip in self.strips())
        return self.cells * int(combined([times] * max(1, self.height * reels_with_wilds)))

    def _most_pay(self) -> int:
        """Give a bound on what one drop pays before its multiplier, as if every symbol won its top prize at once."""
        tables = self.cascade.paying.table.values()
        top_prizes = sum(max((entry.credits for entry in table.values()), default=0) for table in tables)
        of_scatters = sum(entry.credits for table in self.cascade.scatters.table.values() for entry in table.values())
        # Even where nothing pays, the wilds' multipliers must fit.
        return max(1, int(top_prizes * self.scale)) * self._most_times_paid() + int(of_scatters * self.scale)

    def strips(self) -> list[list[Symbol]]:
        """Give the symbols on each reel's strip."""
        return [[symbol for draw in strip for symbol in draw] for strip in self.cascade.strips]

    def reels(self) -> ReelArrays:
        """Give the strips, and the window at each start, by the symbols' numbers."""
        strips = [[self.numbers[symbol] for symbol in strip] for strip in self.strips()]
        all_starts = self.cascade.starts
        windows = [
            [packed(strip[(start.top + row) % len(strip)] for row in range(start.height)) for start in starts]
            for strip, starts in zip(strips, all_starts, strict=True)
        ]
        return ReelArrays(
            start_counts=np.array(self.cascade.start_counts, np.int64),
            windows=padded(windows),
            tops=padded([[start.top for start in starts] for starts in all_starts]),
            heights=padded([[start.height for start in starts] for starts in all_starts]),
            weights=padded([[start.weight for start in starts] for starts in all_starts]),
            codes=padded([[0] * len(starts) for starts in all_starts]),
            strips=padded(strips),
            lengths=np.array([len(strip) for strip in strips], np.int64),
        )

    def _pays_by_count(self, tables: PayTable) -> Array:
        """Give what each symbol pays for each count. A count with no entry pays as the highest entry below it."""

        def pay(symbol: Symbol, count: int) -> int:
            entry = reached(tables.get(symbol, {}), count)
            return int(tables[symbol][entry].credits * self.scale) if entry else 0

        return padded([[pay(symbol, count) for count in range(self.cells + 1)] for symbol in self.numbers])

    def _shortest_win(self, symbol: Symbol) -> int:
        """Give the least count of a symbol that wins credits or plays. If none does, it is more than any screen has."""
        entries = self.cascade.paying.table.get(symbol, {})
        winning_counts = [count for count, entry in entries.items() if entry.credits or entry.plays]
        return min([_MOST_CELLS + 1, *winning_counts])

    def _worth(self, symbol: Symbol, shown: Symbol) -> int:
        """Give how many of a `symbol` a cell counts as if it has `shown`: 1, a wild's multiplier, or 0."""
        return int(self._wilds.times.get(shown, 1)) if shown in self._wilds.stand_for(symbol) else 0

    def _scatter_awards(self, symbol: Symbol) -> list[int]:
        """Give the code of what each count of a symbol awards on a drop."""
        if not self.cascade.scatters_go:
            return [0] * (self.cells + 1)
        return [self.codes.of_award(self.cascade.triggered(symbol, count)) for count in range(self.cells + 1)]

    def prizes(self) -> PrizeArrays:
        """Give the prizes, the wilds and the multipliers, as arrays by the symbols' numbers."""
        cascade = self.cascade
        symbols = list(self.numbers)
        return PrizeArrays(
            way_to_pay=_WAYS_TO_PAY[cascade.paying.name],
            combining=_WAYS_TO_COMBINE[self._wilds.combine or "once"],
            height=self.height,
            pays=self._pays_by_count(cascade.paying.table),
            shortest=np.array([self._shortest_win(symbol) for symbol in symbols], np.int64),
            wild_multipliers=np.array([int(self._wilds.times.get(symbol, 0)) for symbol in symbols], np.int64),
            takes_wilds=np.array([symbol not in self._wilds.scatters for symbol in symbols], np.int64),
            worths=padded([[self._worth(symbol, shown) for shown in symbols] for symbol in symbols]),
            code_places=np.array([self.codes.places.get(symbol, 0) for symbol in symbols], np.int64),
            scatter_pays=self._pays_by_count(cascade.scatters.table if cascade.scatters_go else {}),
            scatter_awards=padded([self._scatter_awards(symbol) for symbol in symbols]),
            most_awards=self.codes.most_awards,
            multipliers=np.array(self._multipliers, np.int64),
        )

    def _line_end(self, runs: Sequence[WinningRun]) -> list[int]:
        """Give the row of `LineArrays.ends` for a line that wins with these runs."""
        return [
            int(sum(run.won.credits for run in runs) * self.scale),
            sum(self.codes.of_award(Award.of(run.won.plays)) for run in runs),
            sum(run.length for run in runs if not run.is_from_the_right),
            sum(run.length for run in runs if run.is_from_the_right),
        ]

    def lines(self) -> LineArrays:
        """Give the paylines. For another way to pay the arrays are blank, but a kernel still needs their types."""
        paying = self.cascade.paying
        reels = len(self.cascade.starts)
        if not isinstance(paying, TableLines):
            flat = np.zeros((1, reels), np.int64)
            deep = np.zeros((0, 0, 0), np.int64)
            return LineArrays(both_ways=False, rows=flat, through=deep, next_states=deep, ends=flat)
        # For each set of a reel's rows, `through` has the lines that cross the reel in one of them. Both are as bits.
        sets_of_rows = np.arange(1 << self.height)
        through = np.zeros((math.ceil(len(paying.lines) / LINES_IN_A_WORD), reels, len(sets_of_rows)), np.int64)
        for number, line in enumerate(paying.lines):
            word, bit = divmod(number, LINES_IN_A_WORD)
            has_row = (sets_of_rows >> np.array(line)[:, None]) & 1
            through[word] |= has_row << bit
        # The kernel judges a line by the same automaton as the other engines, so the rule is written only once.
        machine = paying.machine_of_runs([list(self.numbers)] * reels, self._limit)
        next_states = np.zeros((reels, max(map(len, machine.layers)), len(self.numbers)), np.int64)
        for reel, layer in enumerate(machine.layers):
            next_states[reel, : len(layer)] = [[after for _, after in moves] for moves in layer]
        ends = padded([self._line_end(runs) for runs in machine.ends])
        return LineArrays(paying.both_ways, padded(paying.lines), through, next_states, ends)

    def _starts_of(self, spin: int) -> list[Start]:
        """Give the starts of a spin from its number, which has a digit for each reel, with the last reel lowest."""
        starts = []
        for reel_starts in reversed(self.cascade.starts):
            spin, digit = divmod(spin, len(reel_starts))
            starts.append(reel_starts[digit])
        return starts[::-1]

    def too_long(self, spin: int) -> Unsuited:
        """Say why a kernel gave up on a spin. The spin is played plainly, which raises `OddsError` if it never ends."""
        starts = self._starts_of(spin)
        drops = sum(1 for _, drop in self.cascade.drops(starts) if drop.cells)
        too_many = f"{drops:,} drops in a row, too many" if drops >= MOST_DROPS else "too many awards"
        return Unsuited(f"{self.cascade.named(starts)} win {too_many} for compiled code")

    def figures(self, rows: Iterable[Sequence[int]], pay_by_drop: Sequence[int]) -> DropFigures:
        """Read the kernels' sums. A row has what is paid, the two codes of the end, a weight and a spin's number."""
        read_end = cache(self.codes.read)
        weights: Counter[tuple[int, SpinEnd]] = Counter()
        # For each end, the most that is paid and a spin that pays it. Its number is negated so that the first is kept.
        best: dict[SpinEnd, tuple[int, int]] = {}
        for paid, code, awards_code, weight, spin in rows:
            end = read_end(code, awards_code)
            weights[paid, end] += weight
            candidate = paid, -spin
            best[end] = max(best.get(end, candidate), candidate)
        total = math.prod(self.cascade.reel_weights)
        if weights.total() != total:
            raise LimitError("some spins were lost count of, which is a fault in oddsverify")
        table = WinTable(
            weights=weights,
            total=total,
            unit=Fraction(1, self.scale * self._multiplier_scale),
            best={end: BestSpin(paid, self._starts_of(-negated)) for end, (paid, negated) in best.items()},
        )
        return figures_of_table(table, [Fraction(pay, total * self.scale) for pay in pay_by_drop])
