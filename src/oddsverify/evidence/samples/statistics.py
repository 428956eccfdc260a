"""The test of how often each prize came, against the prizes' exact weights.

Prizes are listed lowest first, and their `edges` are the cumulative weights: prize i has the weight from `edges[i]` to
`edges[i + 1]`. A log may have a few rounds at each of many stakes, so the work follows the rounds and not the prizes.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from oddsverify.evidence.samples.binomial import binomial_test

# A cell is some neighbouring prizes, which the chi-square test counts as one. That test is only an approximation,
# and a poor one far into its tail if a cell expects few rounds.
_FEWEST_EXPECTED = 20
_MOST_CELLS = 50  # Each further cell adds a degree of freedom, and so blunts the test against a broad fault.
_SHARE_FOR_RARE = 0.25  # The part of alpha that goes to the exact tests of rare prizes.


class _SeenAndWeight(NamedTuple):
    """The rounds that were `seen` to win some set of prizes, and the `weight` of that set."""

    seen: int
    weight: int


def counter_of_runs(observed: Mapping[int, int]) -> Callable[[int, int], int]:
    """Give a function that adds up the rounds `observed` of the prizes from a start to just before a stop."""
    prizes = sorted(observed)
    below = [0, *accumulate(observed[prize] for prize in prizes)]
    return lambda start, stop: below[bisect_left(prizes, stop)] - below[bisect_left(prizes, start)]


def _start_of_run(edges: Sequence[int], stop: int, weight: int) -> int:
    """The first prize of the shortest run that ends before `stop` and has at least this `weight`, or -1 if none has."""
    return bisect_right(edges, edges[stop] - weight, hi=stop) - 1


def _cells(edges: Sequence[int], rounds: int) -> list[range]:
    """Neighbouring prizes joined into cells, from the top down, until each cell expects enough rounds."""
    total = edges[-1]
    prizes = len(edges) - 1
    needed = _FEWEST_EXPECTED * total  # This is a number of rounds times the total weight.
    if prizes > _MOST_CELLS:
        needed = max(needed, rounds * total // _MOST_CELLS)
    least_weight = -(-needed // rounds)
    starts = []
    start = prizes
    while (start := _start_of_run(edges, start, least_weight)) >= 0:
        starts.append(start)
    starts.reverse()
    # The lowest cell also takes any prizes below it, which were too few for a cell of their own.
    return [range(start, stop) for start, stop in pairwise([0, *starts[1:], prizes])]


def _test_of_cells(cells: Sequence[_SeenAndWeight], rounds: int, total: int) -> float:
    """The p-value of cells that each expect enough rounds: by chi-square, or exactly if there are two at most."""
    if len(cells) <= 2:
        return binomial_test(cells[-1].seen, rounds, cells[-1].weight, total)
    import mpmath

    statistic = sum((seen * total - rounds * weight) ** 2 / (rounds * weight * total) for seen, weight in cells)
    degrees_of_freedom = len(cells) - 1
    return float(mpmath.gammainc(degrees_of_freedom / 2, statistic / 2, mpmath.inf, regularized=True))


def _top_runs(edges: Sequence[int]) -> list[range]:
    """The runs of prizes that end at the top: one for each fourfold step in their chance, short of all the prizes.

    Several rare prizes may together come too seldom, though none does alone. Runs of nearly the same chance would test
    nearly the same thing, and each takes a share of alpha, so they are spaced out.
    """
    prizes = len(edges) - 1
    runs = []
    start = prizes - 1
    while start >= 0 and edges[start] > 0:
        runs.append(range(start, prizes))
        weight = edges[-1] - edges[start]
        start = min(start - 1, _start_of_run(edges, prizes, 4 * weight))
    return runs


def _prizes_worth_testing(edges: Sequence[int], observed: Mapping[int, int], rounds: int) -> set[int]:
    """Some prizes, among which are all whose own p-value may be below 1.

    A prize that never came has the p-value 1 if its chance is below 1 / (rounds + 1), as no count is then likelier than
    0. Any likelier prize is too wide to lie between two of rounds + 1 evenly spaced points.
    """
    prizes = range(len(edges) - 1)
    if rounds >= len(prizes):
        return set(prizes)
    points = (edges[-1] * step // (rounds + 1) for step in range(rounds + 1))
    return {*observed, *(bisect_right(edges, point) - 1 for point in points)}


def _lowest_p_value(counts: Iterable[_SeenAndWeight], rounds: int, total: int) -> float:
    """The lowest exact p-value of some counts, which is 1 if there are none."""
    return min((binomial_test(seen, rounds, weight, total) for seen, weight in set(counts)), default=1.0)


def goodness_of_fit(edges: Sequence[int], observed: Mapping[int, int]) -> float:
    """A p-value for the `observed` rounds by prize, that stays valid however rare some prizes are.

    Chi-square judges cells that expect enough rounds. The prizes that had to share a cell are judged by exact binomial
    tests, of each prize and of each run of top prizes. The tests share alpha, by Bonferroni's rule.
    """
    total = edges[-1]
    prize_count = len(edges) - 1
    rounds = sum(observed.values())
    if prize_count <= 2 or not rounds:
        return binomial_test(observed.get(prize_count - 1, 0), rounds, total - edges[-2], total)
    seen_in = counter_of_runs(observed)

    def counted(run: range) -> _SeenAndWeight:
        return _SeenAndWeight(seen_in(run.start, run.stop), edges[run.stop] - edges[run.start])

    cells = _cells(edges, rounds)
    p_of_cells = _test_of_cells(list(map(counted, cells)), rounds, total)
    common_prizes = {cell.start for cell in cells if len(cell) == 1}
    rare_count = prize_count - len(common_prizes)
    if not rare_count:
        return p_of_cells
    rare_prizes = _prizes_worth_testing(edges, observed, rounds) - common_prizes
    p_of_prizes = rare_count * _lowest_p_value((counted(range(at, at + 1)) for at in rare_prizes), rounds, total)
    runs = _top_runs(edges)
    p_of_runs = len(runs) * _lowest_p_value(map(counted, runs), rounds, total)
    p_of_rare = 2 * min(p_of_prizes, p_of_runs)  # The two have equal shares.
    if len(cells) == 1:  # One cell tests nothing, so the rare prizes have all of alpha.
        return min(1.0, p_of_rare)
    return min(1.0, p_of_cells / (1 - _SHARE_FOR_RARE), p_of_rare / _SHARE_FOR_RARE)
