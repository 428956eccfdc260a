"""Bounds on a capped total from what is known of the uncapped one, for where its exact chances are out of reach.

*From moments.* What a cap c takes from a total x is at most a multiple of any power of x. The least such multiple is
found where the two curves touch. For example:

    x - c ≤ x² / 4c        x - c ≤ 27x⁴ / 256c³        x² - c² ≤ x⁴ / 4c²

So the expected loss is at most the same multiple of that moment. That is narrow where the cap is far out.

*From a grid.* Round every prize down to a coarse grid, and the total is lower in every round. Round every prize up, and
it is higher. Both totals have few values below the cap, so their chances can be had. What the cap takes grows with the
total, so the true loss lies between their two losses. The rounding then matters only in the rounds that come near the
cap.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Bounds, Figure, ends, square_root
from oddsverify.solver.totals.chains import ChainTotal

# The error allowed in the chances on a grid. It must stay small when it is multiplied by the square of the cap.
_GRID_TOLERANCE = Fraction(1, 10**24)


class CappedBounds(NamedTuple):
    """Bounds on the `mean` and the expected `square` of a capped total, and on the `chance` that it reaches the cap."""

    mean: Bounds
    square: Bounds
    chance: Bounds

    @property
    def variance(self) -> Bounds:
        """The bounds on the variance of the capped total."""
        low, high = ends(self.square - self.mean**2)
        return Bounds(max(low, Fraction(0)), high)

    def narrowed(self, other: CappedBounds) -> CappedBounds:
        """Give the bounds that follow if the `other` ones hold too."""
        return CappedBounds(*map(overlap, self, other))

    def raised_to(self, lower_total: CappedBounds) -> CappedBounds:
        """Give the bounds that follow from those of another total, which is never above this one."""
        pairs = zip(self, lower_total, strict=True)
        return CappedBounds(*(Bounds(max(ours.low, theirs.low), ours.high) for ours, theirs in pairs))


def overlap(first: Bounds, second: Bounds) -> Bounds:
    """Give the part that two bounds on one figure have in common."""
    return Bounds(max(first.low, second.low), min(first.high, second.high))


def from_moments(
    cap: Fraction, mean: Figure, square: Figure | None = None, power_bounds: Sequence[Fraction] = ()
) -> CappedBounds:
    """Bound a capped total by the `mean` of the uncapped one, and its expected `square` if that is known.

    `power_bounds` may have an upper bound on the expectation of each power, from the 0th.

    >>> from_moments(cap=Fraction(10), mean=Fraction(1), square=Fraction(4)).mean
    Bounds('0.9', '1')
    """
    least_mean, most_mean = ends(mean)
    least_square, most_square = (Fraction(0), cap * most_mean) if square is None else ends(square)
    most_by_power = {power: most for power, most in enumerate(power_bounds) if power > 2}
    most_by_power[1] = most_mean
    if square is not None:
        most_by_power[2] = most_square

    mean_loss = min(most * _mean_loss_per_moment(cap, power) for power, most in most_by_power.items())
    low_mean = max(least_mean - mean_loss, Fraction(0))
    high_mean = min(most_mean, cap)
    low_square = low_mean**2
    for power, most in most_by_power.items():
        if power > 2:
            low_square = max(low_square, least_square - most * _square_loss_per_moment(cap, power))
    high_square = min(most_square, cap * high_mean)
    high_chance = min(Fraction(1), *(most / cap**power for power, most in most_by_power.items()))  # This is Markov's.
    return CappedBounds(Bounds(low_mean, high_mean), Bounds(low_square, high_square), Bounds(0, high_chance))


def _mean_loss_per_moment(cap: Fraction, power: int) -> Fraction:
    """Give the greatest (x - cap) / x**power for x above the cap. It is at x = cap·power / (power - 1)."""
    return Fraction((power - 1) ** (power - 1), power**power) / cap ** (power - 1)


def _square_loss_per_moment(cap: Fraction, power: int) -> Fraction:
    """Bound the greatest (x² - cap²) / x**power. It is at x² = cap²·power / (power - 2)."""
    _, shrinking = ends(square_root(Fraction(power - 2, power) ** power))
    return Fraction(2, power - 2) * shrinking / cap ** (power - 2)


class _OnAGrid(NamedTuple):
    """A total whose prizes are rounded to a grid: its bounds when `capped`, and what the cap takes from its moments."""

    capped: CappedBounds
    mean_loss: Bounds
    square_loss: Bounds


def round_spacing(step: Fraction, least: Fraction) -> Fraction:
    """Give the finest spacing for a grid that is a round multiple of a `step`, and is at `least` so wide.

    Prizes tend to be round numbers, so a round spacing leaves most of them as they are.

    >>> round_spacing(Fraction(1, 2), least=Fraction(7))
    Fraction(10, 1)
    """
    spacings: Iterator[Fraction] = (step * digit * 10**zeros for zeros in count() for digit in (1, 2, 5))
    return next(spacing for spacing in spacings if spacing >= least)


def from_grid(total: ChainTotal, cap: Fraction, spacing: Fraction) -> CappedBounds:
    """Bound a capped total by rounding its prizes to the multiples of a `spacing`.

    Raises `LimitError` if that is too much work.
    """
    below = _on_a_grid(total, cap, spacing, math.floor)
    above = _on_a_grid(total, cap, spacing, math.ceil)
    pairs = zip(below.capped, above.capped, strict=True)
    direct = CappedBounds(*(Bounds(lower.low, upper.high) for lower, upper in pairs))
    mean = total.mean - Bounds(below.mean_loss.low, above.mean_loss.high)
    square = total.variance + total.mean**2 - Bounds(below.square_loss.low, above.square_loss.high)
    return direct.narrowed(CappedBounds(mean, square, direct.chance))


def _on_a_grid(total: ChainTotal, cap: Fraction, spacing: Fraction, rounded: Callable[[Fraction], int]) -> _OnAGrid:
    """Cap the total that there would be if each prize were `rounded` to a multiple of the `spacing`."""
    coarse = total.repriced(lambda gross: rounded(gross / spacing) * spacing)
    lowest = coarse.lowest(math.ceil(cap / coarse.step), _GRID_TOLERANCE)
    reaches_the_cap = 1 - lowest.chance

    def within_the_error(estimate: Fraction, most: Fraction) -> Bounds:
        """Bound the expectation of an amount that lies between 0 and `most`."""
        error = lowest.error * most
        return Bounds(max(estimate - error, Fraction(0)), min(estimate + error, most))

    def capped_moment(power: int) -> Bounds:
        weighted = sum(weight * steps**power for steps, weight in enumerate(lowest.weights))
        below_the_cap = Fraction(weighted, lowest.total_weight) * coarse.step**power
        return within_the_error(below_the_cap + reaches_the_cap * cap**power, most=cap**power)

    capped = CappedBounds(capped_moment(1), capped_moment(2), within_the_error(reaches_the_cap, most=Fraction(1)))
    return _OnAGrid(capped, coarse.mean - capped.mean, coarse.variance + coarse.mean**2 - capped.square)
