"""The route that plays every stop in compiled code. Each piece of the work has its first few reels fixed.

A *start* is one way for a reel to stop. A piece plays every start of the reels that are not fixed, and adds up their
weights in words of 64 bits. The weight of the fixed reels is put in afterwards, in Python's own integers.
"""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import INT64_BELOW
from oddsverify.games.slots.engines.tumbles.arrays import KernelSums, LineArrays, PrizeArrays, ReelArrays, SpinTooLong
from oddsverify.games.slots.engines.tumbles.encoding import Encoding
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures
from oddsverify.games.slots.engines.tumbles.running import PieceSums, SpinSums, run_with_room, sum_on_every_core
from oddsverify.games.slots.engines.tumbles.scan_layout import ScanArrays, blank_screen, scan_arrays

SPINS_A_SECOND = 10_000_000  # On one core, roughly.
SPINS_PER_WORK = 50  # For each unit of a limit.
_PIECE = 1 << 23  # Spins; so Ctrl-C is answered within a second or so.
_SPINS_PER_PIECE = 2000  # What it costs to start one.


def _fixed_reels(start_counts: Sequence[int], reel_weights: Sequence[int], most_pay: int) -> int:
    """Give how many reels to fix, so that a piece is short and its weight times a drop's pay fits in a word."""
    for fixed in range(len(start_counts)):
        if math.prod(start_counts[fixed:]) <= _PIECE and math.prod(reel_weights[fixed:]) * most_pay < INT64_BELOW:
            return fixed
    return len(start_counts)


def cost_in_spins(start_counts: Sequence[int], reel_weights: Sequence[int], most_pay: int) -> int:
    """Give the cost of a scan. Large weights raise it, since they make the pieces small."""
    pieces = math.prod(start_counts[: _fixed_reels(start_counts, reel_weights, most_pay)])
    return math.prod(start_counts) + _SPINS_PER_PIECE * pieces


@dataclass(frozen=True)
class StopScan:
    """A scan of some reels. Unless it `tumbles`, each spin ends with its first drop."""

    reels: ReelArrays
    prizes: PrizeArrays
    lines: LineArrays
    tumbles: bool
    most_pay: int

    @cached_property
    def _game(self) -> ScanArrays:
        return scan_arrays(self.reels, self.prizes, self.lines, self.tumbles)

    def __call__(self, fixed_starts: Sequence[int]) -> PieceSums:
        """Play the piece in which the first reels have these starts."""
        from oddsverify.games.slots.engines.tumbles.kernels.scan import play_every_stop

        game = self._game

        def play(sums: KernelSums) -> None:
            starts = np.zeros_like(self.reels.start_counts)
            starts[: len(fixed_starts)] = fixed_starts
            play_every_stop(game, starts, len(fixed_starts), blank_screen(game), sums)

        weight = math.prod(int(self.reels.weights[reel, start]) for reel, start in enumerate(fixed_starts))
        return run_with_room(play)._replace(weight=weight)

    def sums(self, executor: Executor | None) -> SpinSums:
        """Play every stop and add up the wins. Raises `SpinTooLong` if a spin has too many drops or awards."""
        start_counts = self.reels.start_counts.tolist()
        reel_weights = [sum(weights) for weights in self.reels.weights.tolist()]
        fixed = _fixed_reels(start_counts, reel_weights, self.most_pay)
        spins_in_a_piece = math.prod(start_counts[fixed:])
        pieces = ((starts, spins_in_a_piece) for starts in product(*map(range, start_counts[:fixed])))
        return sum_on_every_core(self, pieces, math.prod(start_counts), executor)


def scan_of(encoding: Encoding) -> StopScan:
    """Give the scan that plays every stop of an encoded cascade, with all its tumbles."""
    return StopScan(encoding.reels(), encoding.prizes(), encoding.lines(), tumbles=True, most_pay=encoding.most_pay)


class ScanRoute:
    """It suits any way to pay, if no cell is drawn by chance."""

    name = "a compiled scan of every stop"
    needs_numba = True

    def check_suits(self, job: TumbleJob) -> None:
        cascade = job.cascade
        cost = cost_in_spins(cascade.start_counts, cascade.reel_weights, Encoding.of(job).most_pay)
        spins = math.prod(cascade.start_counts)
        need(spins < INT64_BELOW, "it has too many stops for compiled code")  # Each spin has a number.
        # The weights are blamed only if they more than double the cost. Otherwise the workload refuses a long scan.
        most_cost = max(job.limit * SPINS_PER_WORK, 2 * spins)
        need(cost <= most_cost, "its weights are too large for compiled code")

    def workload(self, job: TumbleJob) -> Workload:
        spins = math.prod(job.cascade.start_counts)
        return Workload(
            units=Fraction(spins, SPINS_PER_WORK),
            seconds=Fraction(spins, SPINS_A_SECOND),
            words=f"its tumbles need {spins:,} spins played, by {self.name}",
        )

    def count(self, job: TumbleJob) -> DropFigures:
        encoding = Encoding.of(job)
        try:
            sums = scan_of(encoding).sums(job.executor)
        except SpinTooLong as error:
            raise encoding.too_long(*error.args) from None
        return encoding.figures(sums.rows(), sums.pay_by_drop)
