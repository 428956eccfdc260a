"""One test of a bet over all its stakes, which may each tell different prizes apart.

A *run* is a span of neighbouring prizes, given by its two ends on the scale of cumulative weight. At each stake
it stands for the classes that lie mostly inside it, so whether a round hit it is known, and so is the exact chance
of that. The hits over any set of stakes are then a sum of independent trials, which `uneven_binomial_test` judges.
A stake that merges prizes changes only its own trials. Runs and sets of stakes are chosen without a look at a payout.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from oddsverify.evidence.logs.settled_prizes import Counts
from oddsverify.evidence.samples.statistics import chernoff_test, uneven_binomial_test

_MOST_PRIZES = 40  # A longer table is cut into steps, since every run takes a share of alpha.
_EVEN_STEPS = 20
_HALVINGS = 40
_FEWEST_ROUNDS = 16  # A range of stakes with fewer could hardly refute anything.


class _Trials(NamedTuple):
    """Of so many `rounds`, the `hits` on a run, and the sum over the rounds of the run's `weight`."""

    rounds: int = 0
    hits: int = 0
    weight: int = 0


def _nearest(edges: Sequence[int], target: int) -> int:
    at = bisect_left(edges, target)
    return min(edges[max(0, at - 1) : at + 1], key=lambda edge: abs(edge - target))


def _runs(edges: Sequence[int]) -> list[tuple[int, int]]:
    """Each prize, and all from each prize up. A long table has steps for prizes, finer toward its rare top."""
    total, cuts = edges[-1], edges[1:-1]
    if len(cuts) >= _MOST_PRIZES:
        even = [total * step // _EVEN_STEPS for step in range(_EVEN_STEPS)]
        toward_top = [total - (total >> halvings) for halvings in range(1, _HALVINGS)]
        cuts = sorted({_nearest(cuts, target) for target in (*even, *toward_top, total)})
    # The lowest prize needs no run of its own: it is hit when the run of all the others is missed.
    return [*pairwise(cuts), *((cut, total) for cut in cuts)]


def _mostly_inside(edges: Sequence[int], low: int, high: int) -> tuple[int, int]:
    """The start and stop of the classes that have more than half their weight between `low` and `high`."""

    def belongs(at: int) -> bool:
        shared = min(high, edges[at + 1]) - max(low, edges[at])
        return 2 * shared > edges[at + 1] - edges[at]

    first, last = bisect_right(edges, low) - 1, bisect_left(edges, high) - 1
    return first if belongs(first) else first + 1, last + 1 if belongs(last) else last


def _ranges(rounds: Sequence[int]) -> list[tuple[int, int]]:
    """The start and stop of the largest stakes that hold half the rounds, a quarter and so on; and of the smallest."""
    below, stakes = [0, *accumulate(rounds)], len(rounds)
    ranges, part = set(), below[-1] // 2
    while part >= _FEWEST_ROUNDS:
        ranges.add((bisect_right(below, below[-1] - part) - 1, stakes))
        ranges.add((0, bisect_left(below, part)))
        part //= 2
    return sorted((start, stop) for start, stop in ranges if 1 < stop - start < stakes)


class Pool:
    """Takes the counts of a bet's stakes, lowest stake first, and keeps only running sums.

    `edges` are the cumulative weights of the bet's prizes, and `rounds` the number played at each stake.
    """

    def __init__(self, edges: Sequence[int], rounds: Sequence[int]) -> None:
        self._total, self._runs = edges[-1], _runs(edges)
        self._whole, self._ranges = (0, len(rounds)), _ranges(rounds)
        self._ends = {end for ends in (self._whole, *self._ranges) for end in ends}
        self._added, self._sums = 0, [_Trials()] * len(self._runs)
        self._sums_below = {0: list(self._sums)}

    def add(self, counts: Counts) -> None:
        seen_below = [0, *accumulate(counts.seen)]
        rounds = seen_below[-1]
        for at, run in enumerate(self._runs):
            start, stop = _mostly_inside(counts.edges, *run)
            weight = counts.edges[stop] - counts.edges[start]
            if 0 < weight < self._total:  # Otherwise this stake says nothing about the run.
                hits, so_far = seen_below[stop] - seen_below[start], self._sums[at]
                self._sums[at] = _Trials(so_far.rounds + rounds, so_far.hits + hits, so_far.weight + rounds * weight)
        self._added += 1
        if self._added in self._ends:
            self._sums_below[self._added] = list(self._sums)

    def _p_value(self, start: int, stop: int) -> float:
        """For one range of stakes, whose runs share its part of alpha equally."""
        # A player who stakes a part of the balance reaches the extreme stakes by streaks, so a range of stakes
        # is no blind choice of rounds. The exact tail would flag such play too often; the bound leaves room for it.
        test = uneven_binomial_test if (start, stop) == self._whole else chernoff_test
        p_values = []
        for before, after in zip(self._sums_below[start], self._sums_below[stop], strict=True):
            if rounds := after.rounds - before.rounds:
                hits, weight = after.hits - before.hits, after.weight - before.weight
                p_values.append(test(hits, rounds, weight, rounds * self._total))
        return len(p_values) * min(p_values) if p_values else 1.0

    def test(self) -> tuple[float, tuple[int, int]]:
        """The p-value, and the start and stop of the stakes that gave it.

        All the stakes together have half of alpha, and the ranges share the other half.
        """
        corrections = {self._whole: 2 if self._ranges else 1} | dict.fromkeys(self._ranges, 2 * len(self._ranges))
        p_values = {ends: correction * self._p_value(*ends) for ends, correction in corrections.items()}
        worst = min(p_values, key=p_values.__getitem__)
        return min(1.0, p_values[worst]), worst
