"""The route for the moments of ways, which follows histories as `histories` does, but keeps only sums.

The first few reels *decide* whether a drop wins, so they tumble on their own. A *run* is a symbol that has won on one
drop, and its pay is a product: its ways on the deciding reels, times its *worth*, which is its ways on the later reels
times its prize. All that the later reels need to know is the spin's *history*: the symbols that won on each drop.

Tall reels give millions of different totals, but only some thousands of histories. And given the history, the deciding
reels and the later ones are independent. So the mean of a product of pays is a sum over the histories, of a sum from
the deciding reels times a sum from the later ones. Say that the history is "A on drop 1, B on drop 2":

1. Every spin of the deciding reels with that history adds its weight times 1, a, b, a², ab and b², where a and b are
   the ways of the two runs. These six are the *terms* of order 2.
2. Each start of the next reel ends some of the runs, and hands on a shorter history, such as "B". So the totals of the
   same six terms in the runs' worths follow from those of the shorter histories, from the last reel backward.
3. The two totals of each term are multiplied, and added to the total for the drops that its runs belong to.

The result has no multipliers in it, so one count serves them all.

A top reel is played with the deciding reels, and the history notes its cells over the later ones. Whether such a cell
goes can depend on a later reel before it. Both cases are then played, and that reel drops the one that is wrong.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction

from oddsverify.counting.jit.loading import core_count
from oddsverify.counting.memory import within_memory
from oddsverify.errors import LimitError
from oddsverify.games.slots.engines.tumbles.arrays import SpinTooLong
from oddsverify.games.slots.engines.tumbles.cascade import Cascade
from oddsverify.games.slots.engines.tumbles.histories import deciding_reels
from oddsverify.games.slots.engines.tumbles.products import figures_of_products
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Unsuited, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures, DropProducts, SpinEnd
from oddsverify.games.slots.engines.tumbles.running import on_every_core
from oddsverify.games.slots.engines.tumbles.threads import ordered_threads
from oddsverify.games.slots.engines.tumbles.ways_layout import RESIDUE_BITS, SumsOverflow, WaysLayout
from oddsverify.games.slots.engines.tumbles.ways_piece import SPINS_PER_WORK, PieceProducts, WaysCount, WaysPiece
from oddsverify.games.slots.paying.ways import Ways

_SPINS_A_SECOND = 25_000_000  # Of the deciding reels, on one core.
_MOST_ORDER = 4  # The next would have ten million terms.
# A piece has at most about so many spins of the deciding reels, which is a few seconds' work. Each piece plays the
# later reels for itself, so a count is shared among the cores only if each gets at least the smaller number.
_PIECE = 1 << 27
_SMALL_PIECE = 1 << 22


def _deciding(cascade: Cascade) -> int:
    """Give how many reels are played together. The kernel needs two, and there is no harm in more than decide."""
    return min(max(2, deciding_reels(cascade)), cascade.reel_count)


def _spins(cascade: Cascade) -> int:
    """Give the number of spins of the deciding reels and any top reel."""
    counts = cascade.start_counts
    return math.prod(counts[: _deciding(cascade)]) * math.prod(counts[cascade.reel_count :])


def _primes_past(bound: int) -> tuple[int, ...]:
    """Give the largest primes of `RESIDUE_BITS` bits, as many as make a product above a bound."""
    primes: list[int] = []
    candidate = (1 << RESIDUE_BITS) - 1
    while math.prod(primes) <= bound:
        if all(candidate % divisor for divisor in range(3, math.isqrt(candidate) + 1, 2)):
            primes.append(candidate)
        candidate -= 2
    return tuple(primes)


def _pieces(cascade: Cascade) -> list[WaysPiece]:
    """Split the spins by the stop of any top reel, and by the start of the first reel."""
    tops = [(start.top, start.weight) for start in cascade.starts[-1]] if cascade.top_over else [(0, 1)]
    spins = _spins(cascade)
    wanted = max(math.ceil(spins / _PIECE), min(core_count(), spins // _SMALL_PIECE))
    first_starts = range(cascade.start_counts[0])
    parts = min(math.ceil(wanted / len(tops)), len(first_starts))
    return [WaysPiece(first_starts[part::parts], place, weight) for place, weight in tops for part in range(parts)]


def _counted(count_piece: WaysCount, pieces: Sequence[WaysPiece], executor: Executor | None) -> Iterator[PieceProducts]:
    """Yield the products of each piece. The cores share out several pieces, or else the later reels of the only one."""
    if len(pieces) > 1:
        yield from on_every_core(count_piece, ((piece, 1) for piece in pieces), len(pieces), executor)
        return
    with ordered_threads(executor) as threads:
        yield replace(count_piece, threads=threads)(pieces[0])


def _too_long(cascade: Cascade, piece: WaysPiece, start_numbers: Sequence[int]) -> Unsuited:
    """Say why a kernel gave up on a spin. The spin is played plainly, which raises `OddsError` if it never ends."""
    starts = [reel_starts[0] for reel_starts in cascade.starts]  # The later reels may as well have their first starts.
    for reel, number in enumerate(start_numbers):
        starts[reel] = cascade.starts[reel][number]
    if cascade.top_over:
        starts[-1] = next(start for start in cascade.starts[-1] if start.top == piece.top_place)
    drops = sum(1 for _, drop in cascade.drops(starts) if drop.cells)
    return Unsuited(f"{cascade.named(starts)} win {drops:,} drops in a row, with too many wins for compiled code")


class WaysRoute:
    """It suits ways from strips, with or without a top reel, unless every win must be listed."""

    name = "histories, with sums in place of their wins"
    needs_numba = True

    def check_suits(self, job: TumbleJob) -> None:
        cascade = job.cascade
        need(isinstance(cascade.paying, Ways) and cascade.reel_count > 1, "it does not pay by ways across reels")
        need(not job.wants_table, "every win must be listed")
        need(job.order <= _MOST_ORDER, "moments past the fourth are wanted")
        WaysLayout(cascade, _deciding(cascade)).check_order(max(1, job.order))

    def workload(self, job: TumbleJob) -> Workload:
        """Give the work on the deciding reels. That on the later reels is mostly less, and is checked on the way."""
        spins = _spins(job.cascade)
        return Workload(
            units=Fraction(spins, SPINS_PER_WORK),
            seconds=Fraction(spins, _SPINS_A_SECOND),
            words=f"its tumbles need {spins:,} spins played, by histories",
        )

    @within_memory("adding up the histories", "lower the slot's limit")
    def count(self, job: TumbleJob) -> DropFigures:
        cascade = job.cascade
        order = max(1, job.order)  # Every count gives the mean pay of each drop.
        layout = WaysLayout(cascade, _deciding(cascade))
        total = math.prod(cascade.reel_weights)
        pieces = _pieces(cascade)
        # A total is of the weight times a product of drops' pays, in each of the orders that its drops can come in.
        primes = _primes_past(total * layout.most_pay() ** order * math.factorial(order))
        count_piece = WaysCount(layout.arrays(), _deciding(cascade), order, primes, len(pieces), job.limit)
        sums: defaultdict[SpinEnd, Counter[tuple[int, ...]]] = defaultdict(Counter)
        try:
            for by_code in _counted(count_piece, pieces, job.executor):
                for code, products in by_code.items():
                    sums[layout.codes.read(code, awards_code=0)].update(products)
        except SpinTooLong as error:
            raise _too_long(cascade, *error.args) from None
        except SumsOverflow:
            raise Unsuited("its weights are too large for compiled code") from None
        if sum(products[()] for products in sums.values()) != total:
            raise LimitError("some spins were lost count of, which is a fault in oddsverify")
        return figures_of_products(DropProducts(dict(sums), total, layout.unit, order), job)
