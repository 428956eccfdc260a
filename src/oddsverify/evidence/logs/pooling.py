"""One test of a bet over all its stakes, which may each tell different prizes apart.

A *run* is a span of neighbouring prizes, given by its two ends on the scale of cumulative weight. At each stake
it stands for the classes that lie mostly inside it, so whether a round hit it is known, and so is the exact chance
of that. The hits over any set of stakes are then a sum of independent trials, which `uneven_binomial_test` judges.
A stake that merges prizes changes only its own trials. Runs and sets of stakes are chosen without a look at a payout.

A *class* is a run of prizes that pay alike at a stake. The `edges` of a table, or of its classes, are the cumulative
weights: item i has the weight from `edges[i]` to `edges[i + 1]`, and the last edge is the total.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from copy import copy
from itertools import accumulate, pairwise

from oddsverify.evidence.logs.classes import ClassCounts
from oddsverify.evidence.logs.trials import TrialCounts
from oddsverify.evidence.samples.binomial import chernoff_test, uneven_binomial_test
from oddsverify.evidence.samples.statistics import counter_of_runs

_MOST_PRIZES = 40  # A longer table is cut into steps, since every run takes a share of alpha.
_EVEN_STEPS = 20  # The steps are cut at each twentieth of the weight,
_HALVINGS = 40  # and where the chance of a higher prize is 1/2, 1/4 and so on, to about 1 in 10**12.
_FEWEST_ROUNDS = 16  # A range of stakes with fewer could hardly refute anything.

Run = tuple[int, int]


def _nearest(edges: Sequence[int], target: int) -> int:
    """The edge that is nearest to the `target`."""
    place = bisect_left(edges, target)
    return min(edges[max(0, place - 1) : place + 1], key=lambda edge: abs(edge - target))


def runs_of(edges: Sequence[int]) -> list[Run]:
    """The runs to test in a table with these `edges`: each prize alone, and each prize with all those above it.

    In a long table, neighbouring prizes are first joined into steps, which are finer toward the rare top.
    """
    total = edges[-1]
    cuts = edges[1:-1]
    if len(cuts) >= _MOST_PRIZES:
        even = [total * step // _EVEN_STEPS for step in range(_EVEN_STEPS)]
        toward_top = [total - (total >> halvings) for halvings in range(1, _HALVINGS)]
        cuts = sorted({_nearest(cuts, target) for target in (*even, *toward_top, total)})
    # The lowest prize needs no run of its own: it is hit when the run of all the others is missed.
    return [*pairwise(cuts), *((cut, total) for cut in cuts)]


def _mostly_inside(edges: Sequence[int], low: int, high: int) -> tuple[int, int]:
    """The start and stop of the classes that have more than half their weight between `low` and `high`."""

    def belongs(place: int) -> bool:
        shared = min(high, edges[place + 1]) - max(low, edges[place])
        return 2 * shared > edges[place + 1] - edges[place]

    first = bisect_right(edges, low) - 1
    last = bisect_left(edges, high) - 1
    start = first if belongs(first) else first + 1
    stop = last + 1 if belongs(last) else last
    return start, stop


def trials_of(runs: Sequence[Run], counts: ClassCounts) -> list[TrialCounts]:
    """One stake's trials of each run. There are none of a run that the stake's classes cannot tell from the rest."""
    rounds = sum(counts.seen.values())
    seen_in = counter_of_runs(counts.seen)
    trials = []
    for run in runs:
        start, stop = _mostly_inside(counts.edges, *run)
        weight = counts.edges[stop] - counts.edges[start]
        if 0 < weight < counts.edges[-1]:
            trials.append(TrialCounts.exact(rounds, seen_in(start, stop), weight))
        else:
            trials.append(TrialCounts())
    return trials


def _extreme_stakes(rounds: Sequence[int]) -> list[range]:
    """The ranges of stakes to test alone, by their places, given the number of `rounds` at each stake.

    They are the largest stakes that hold half of all the rounds, a quarter and so on; and likewise the smallest.

    A game that cheats only at high stakes, or only at low ones, would be lost among all its honest rounds. A range of
    one stake, or of all, is left out, since each of those has a test already.
    """
    below = [0, *accumulate(rounds)]
    spans = set()
    part = below[-1] // 2
    while part >= _FEWEST_ROUNDS:
        spans.add((bisect_right(below, below[-1] - part) - 1, len(rounds)))
        spans.add((0, bisect_left(below, part)))
        part //= 2
    return [range(start, stop) for start, stop in sorted(spans) if 1 < stop - start < len(rounds)]


class PooledStakes:
    """Takes the trials of a bet's stakes, lowest stake first, and keeps only running sums.

    `rounds` has the number played at each stake. Each stake has trials of so many `runs`, with weights out of `total`.
    """

    def __init__(self, rounds: Sequence[int], runs: int, total: int) -> None:
        self._total = total
        self._all_stakes = range(len(rounds))
        self._extremes = _extreme_stakes(rounds)
        # The sums are kept only where a range stops or starts, since a range's trials are the difference of two.
        self._ends = {len(rounds)}
        for stakes in self._extremes:
            self._ends.update((stakes.start, stakes.stop))
        self._stakes_added = 0
        self._sums = [TrialCounts() for _ in range(runs)]
        self._sums_below = {0: [TrialCounts() for _ in range(runs)]}

    def add(self, trials_by_run: Sequence[TrialCounts]) -> None:
        """Add the next stake's trials of each run."""
        for so_far, trials in zip(self._sums, trials_by_run, strict=True):
            so_far.add(trials)
        self._stakes_added += 1
        if self._stakes_added in self._ends:
            self._sums_below[self._stakes_added] = [copy(so_far) for so_far in self._sums]

    def _p_value(self, stakes: range) -> float:
        """The p-value of one range of stakes, whose runs share its part of alpha equally."""
        # A player who stakes a part of the balance reaches the extreme stakes by streaks, so a range of stakes
        # is no blind choice of rounds. The exact tail would flag such play too often; the bound leaves room for it.
        test = uneven_binomial_test if stakes == self._all_stakes else chernoff_test
        p_values = []
        for before, after in zip(self._sums_below[stakes.start], self._sums_below[stakes.stop], strict=True):
            inside = copy(after)
            inside.add(before, times=-1)
            if inside.rounds:
                p_values.append(inside.p_value(test, self._total))
        return len(p_values) * min(p_values) if p_values else 1.0

    def test(self) -> tuple[float, range]:
        """The p-value, and the stakes that gave it.

        All the stakes together have half of alpha, and the ranges of extreme stakes share the other half.
        """
        corrections = {self._all_stakes: 2 if self._extremes else 1}
        corrections |= dict.fromkeys(self._extremes, 2 * len(self._extremes))
        p_values = {stakes: correction * self._p_value(stakes) for stakes, correction in corrections.items()}
        worst = min(p_values, key=p_values.__getitem__)
        return min(1.0, p_values[worst]), worst
