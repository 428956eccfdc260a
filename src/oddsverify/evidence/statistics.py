"""Tests of observed counts against exact chances. Everything here is a float, and approximate."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from statistics import NormalDist

import numpy as np

_ENOUGH = 20  # The fewest expected rounds with which a cell may enter the chi-square test.
_MOST_CELLS = 50
_FOR_RARE = 0.25  # The part of alpha that goes to the exact tests of rare prizes.


def z_score(outside: Fraction) -> float:
    """How many standard deviations leave a normal chance `outside`, half on each side."""
    return -NormalDist().inv_cdf(max(float(outside) / 2, 1e-300))


def root(value: Fraction) -> float:
    """A square root, even of a number too large or small for a float."""
    shift = (value.numerator.bit_length() - value.denominator.bit_length()) // 2
    return math.ldexp(math.sqrt(value / Fraction(4) ** shift), shift) if shift < 1020 else math.inf


def binomial_test(hits: int, rounds: int, weight: int, total: int) -> float:
    """The chance of any number of hits that is no likelier than the one seen, at `weight` in `total` a round."""
    if weight in (0, total):
        return float(hits == rounds * weight // total)
    if 2 * weight > total:
        hits, weight = rounds - hits, total - weight
    log_p = math.log(weight) - math.log(total)
    log_q = log_p if 2 * weight == total else math.log1p(-weight / total)

    def log_chance(k: int) -> float:
        ways = math.lgamma(rounds + 1) - (math.lgamma(k + 1) + math.lgamma(rounds - k + 1))
        return ways + (k * log_p + (rounds - k) * log_q)

    def tail(start: int, step: int) -> float:
        """From `start` outward, each term from the last, until what is left cannot matter."""
        if not 0 <= start <= rounds:
            return 0.0
        reach = int(12 * math.sqrt(rounds * weight / total)) + 60
        k = np.arange(start, min(start + reach, rounds) if step > 0 else max(start - reach, 0), step, dtype=float)
        ratios = np.log((rounds - k) / (k + 1) if step > 0 else k / (rounds - k + 1)) + step * (log_p - log_q)
        return math.exp(log_chance(start)) + float(np.exp(log_chance(start) + np.cumsum(ratios)).sum())

    mode = (rounds + 1) * weight // total
    level = log_chance(hits) + 1e-9 + 1e-15 * math.lgamma(rounds + 1)  # Equal chances must not differ by rounding.
    if log_chance(mode) <= level:
        return 1.0
    below = bisect_left(range(mode), True, key=lambda k: log_chance(k) > level) - 1
    above = mode + bisect_left(range(mode, rounds + 1), True, key=lambda k: log_chance(k) <= level)
    return min(1.0, tail(below, -1) + tail(above, 1))


def _pooled(weights: Sequence[int], rounds: int) -> list[slice]:
    """Neighbouring prizes joined, from the top down, until each cell expects enough rounds."""
    total = sum(weights)
    needed = max(_ENOUGH * total, rounds * total // _MOST_CELLS if len(weights) > _MOST_CELLS else 0)
    cuts, gathered = [len(weights)], 0
    for at in reversed(range(len(weights))):
        gathered += weights[at] * rounds
        if gathered >= needed:
            cuts, gathered = [at, *cuts], 0
    return [slice(start, stop) for start, stop in zip([0, *cuts[1:-1]], cuts[1:] or cuts, strict=True)]


def goodness_of_fit(weights: Sequence[int], observed: Sequence[int]) -> float:
    """A p-value for counts of prizes, listed lowest first, that stays valid however rare some are.

    Chi-square judges cells that expect enough rounds. What it had to pool is judged by exact binomial
    tests, of each prize and of each run of top prizes. The tests share alpha, by Bonferroni's rule.
    """
    total, rounds = sum(weights), sum(observed)
    if len(weights) <= 2:
        return binomial_test(observed[-1], rounds, weights[-1], total)
    cells = _pooled(weights, rounds)
    common = [(sum(observed[cell]), sum(weights[cell])) for cell in cells]
    rare = [
        pair for cell in cells if len(weights[cell]) > 1 for pair in zip(observed[cell], weights[cell], strict=True)
    ]
    if len(cells) > 2:
        import mpmath

        statistic = sum((seen * total - rounds * weight) ** 2 / (rounds * weight * total) for seen, weight in common)
        p_common = float(mpmath.gammainc((len(cells) - 1) / 2, statistic / 2, mpmath.inf, regularized=True))
    else:
        p_common = binomial_test(common[-1][0], rounds, common[-1][1], total)
    if not rare:
        return p_common
    tops, last = [], 0
    for seen, weight in zip(accumulate(reversed(observed)), accumulate(reversed(weights)), strict=True):
        if last * 4 <= weight < total:  # One run for each fourfold step in chance is enough.
            tops.append((seen, last := weight))
    p_rare = 2 * min(
        len(family) * min(binomial_test(seen, rounds, weight, total) for seen, weight in set(family))
        for family in (rare, tops)
    )
    return min(1.0, p_rare if len(cells) == 1 else min(p_common / (1 - _FOR_RARE), p_rare / _FOR_RARE))
