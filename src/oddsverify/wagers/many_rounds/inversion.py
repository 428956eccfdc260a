"""The chances of a sum of many rounds, from its spectrum, between proven bounds.

Nearly all sums lie in a *window*, which Chernoff's bound gives. With a period longer than the window, the chance of a
range of sums is a sum over the frequencies. If too many of those matter, a little noise is added to the sum, which
silences the high ones. The noise is almost surely within a known *blur*, by which the bounds are then widened.

Let δ be the effort's `negligible` chance, and M the period. The errors are these:

- The sum lies outside the window with a chance of at most 2δ.
- The chance that the sum, modulo M, lies in a range is exactly a sum over the frequencies k. Each term is the amplitude
  times a geometric series, whose weight is at most 1/|k|. So leaving out the amplitudes that are no larger than δ costs
  at most 2·(1 + ln M)·δ.
- The noise is a sum of fair steps of ±1/2. By Hoeffding's inequality, it passes the blur with a chance of at most 2δ.
- Rounding is allowed 512 times `ROUNDING` of the size of each term, and 64 times `ROUNDING` more. A term takes a few
  dozen operations, none of which subtracts nearly equal numbers, and then at most 20 additions.

These errors are absolute, and near 1e-12 in all. `plain_sums` gets the digits of a smaller chance by a tilt.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsverify.wagers.many_rounds.effort import SumEffort
from oddsverify.wagers.many_rounds.spectrum import (
    ROUNDING,
    Complexes,
    Floats,
    Integers,
    angles,
    spectrum_of_sum,
    sum_in_pairs,
)

_GREATEST_EXPONENT = 600  # Its exponential still fits a float.
_CHERNOFF_TRIES = 24  # Any rate gives a true bound, and more tries only give a slightly shorter window.
_MOST_VALUES_FOR_AN_EDGE = 1024  # More would take longer, and give hardly a shorter window.
_FEWEST_GUESSES = 1024  # An FFT of so many points takes as long as one step of a search.
_MARGIN = 1.05  # The blur is under 1/70 of the period, as 1,024 frequencies are always kept. This leaves room for it.
# The frequencies that were left out move a chance by at most 2·(1 + ln(period)) negligible amounts, which is below 90
# for any period that fits an int64. The sums outside the window and the noise outside the blur add 5 more.
_NEGLIGIBLE_AMOUNTS = 100


class FloatRange(NamedTuple):
    """Two floats between which a number is proved to lie."""

    low: float
    high: float


class InvertedSum:
    """The sum S of so many `rounds`, each of which pays one of some rising `values` with these `chances`.

    Each chance must be the float nearest to a true one, or next to it. With a positive `damping`, a sum that is d above
    the one asked for counts only exp(-damping·d) times, which is what undoes an exponential tilt.
    """

    def __init__(self, values: Integers, chances: Floats, rounds: int, effort: SumEffort, damping: float = 0.0) -> None:
        # Measuring from the median keeps the angles, and so their errors, small.
        median = int(values[np.searchsorted(np.cumsum(chances), 0.5)])
        centred = values - median
        self._centre = rounds * median
        self._damping = damping

        lowest = -_chernoff_edge(-centred, chances, rounds, effort.negligible)
        highest = _chernoff_edge(centred, chances, rounds, effort.negligible)
        self._period = 1 << math.ceil(_MARGIN * (highest - lowest) + 8).bit_length()
        self._start = (lowest + highest - self._period) // 2

        self._frequencies, amplitudes, cutoff = spectrum_of_sum(centred, chances, rounds, self._period, effort)
        turned = angles(self._frequencies, self._period)
        noise, self.blur = _noise(turned, cutoff, self._period, effort.negligible)
        # Each frequency stands for its negative too, except the one at half the period, which is its own.
        copies = np.where(self._frequencies == self._period // 2, 1, 2)
        factors = copies / (self._period * _one_less(damping, turned))
        self._coefficients = (1 + amplitudes.offsets) * noise * factors
        self._waves: dict[int, float] = {}
        self._wave_at_start = self._wave(self._start)

        errors = amplitudes.errors + 512 * ROUNDING * amplitudes.greatest_sizes
        self._error = 2.01 * float(errors @ np.abs(factors)) + 64 * ROUNDING + _NEGLIGIBLE_AMOUNTS * effort.negligible

    def at_least(self, total: int) -> FloatRange:
        """Bound the chance that S is `total` or more, counted with any damping."""
        place = total - self._centre
        is_in_window = self._start <= place < self._start + self._period
        if self._damping and (self.blur or not is_in_window):  # A damped count does not simply fall as `total` rises.
            return FloatRange(0.0, 1.0)
        low = self._estimate(place + self.blur)
        high = self._estimate(place - self.blur) if self.blur else low
        return FloatRange(max(low - self._error, 0.0), min(high + self._error, 1.0))

    def surely_short(self, level: Fraction) -> int | None:
        """Give a total, as high as can be found, at or below which S is with a chance of less than `level`."""
        if level <= self._error:
            return None
        below, _ = self._crossing(level - Fraction(self._error))
        return self._centre + below - self.blur

    def surely_reaching(self, level: Fraction) -> int | None:
        """Give a total, as low as can be found, at or below which S is with a chance of `level` or more."""
        if level + Fraction(self._error) > 1:
            return None
        _, above = self._crossing(level + Fraction(self._error))
        return self._centre + above + self.blur

    def _crossing(self, level: Fraction) -> tuple[int, int]:
        """Find two close places between which the estimated chance of that place or less reaches the `level`."""
        # A float is above 1 - level just if it is above this, and floats are far quicker to compare.
        beyond = float(1 - level)
        if beyond > 1 - level:
            beyond = math.nextafter(beyond, -math.inf)

        below = self._start - 1
        above = self._start + self._period - 1
        guesses = self._guesses(beyond)
        while above - below > 1 + self.blur // 8:  # Closer than a small part of the blur is no better.
            guesses = [guess for guess in guesses if below < guess < above]
            middle = guesses[0] if guesses else (below + above) // 2
            if self._estimate(middle + 1) > beyond:
                below = middle
            else:
                above = middle
        return below, above

    def _guesses(self, beyond: float) -> list[int]:
        """Give two places between which the chance of more is likely to fall to `beyond`. They only guide a search."""
        estimates = self._rough_estimates
        stride = self._period // len(estimates)
        first_below = self._start + stride * int(np.argmax(np.append(estimates, 0) <= beyond)) - 1
        return [first_below, first_below - stride]

    @cached_property
    def _rough_estimates(self) -> Floats:
        """What `_estimate` gives with no damping, at evenly spaced places from the window's start, by one FFT."""
        size = min(self._period, max(_FEWEST_GUESSES, 1 << len(self._frequencies).bit_length()))
        turned = angles(self._frequencies * (self._start % self._period), self._period)
        wound = np.zeros(size, complex)
        np.add.at(wound, self._frequencies % size, self._coefficients * np.exp(-1j * turned))
        return 1 - np.arange(size) / size + np.fft.fft(wound).real - self._wave_at_start

    def _estimate(self, place: int) -> float:
        """Give the damped chance of a sum from this `place` to the window's end, to within the error."""
        length = self._start + self._period - place
        if length <= 0:
            return 0.0
        if length > self._period:
            return 1.0
        damped_length = math.expm1(-self._damping * length) / math.expm1(-self._damping) if self._damping else length
        fading = math.exp(-self._damping * length)
        return damped_length / self._period + self._wave(place) - fading * self._wave_at_start

    def _wave(self, place: int) -> float:
        """Add up the coefficients, each turned back by its frequency times the `place`."""
        if place not in self._waves:  # The searches for the two bounds on a quantile try mostly the same places.
            turned = angles(self._frequencies * (place % self._period), self._period)
            terms = self._coefficients.real * np.cos(turned) + self._coefficients.imag * np.sin(turned)
            self._waves[place] = float(sum_in_pairs(terms))
        return self._waves[place]


def _chernoff_edge(values: Integers, chances: Floats, rounds: int, negligible: float) -> int:
    """Give a total above which the sum of so many `rounds` has a negligible chance. The values must straddle 0.

    For any rate t, the chance of a or more is at most exp(rounds·E[exp(t·X) - 1] - t·a).
    """
    additions = 2 * len(values)
    if len(values) > _MOST_VALUES_FOR_AN_EDGE:
        values, chances = _spread_out(values, chances)
    greatest = int(values.max())
    slowest = 1 / (int(np.abs(values).max()) * math.sqrt(rounds))
    rates = np.geomspace(slowest, _GREATEST_EXPONENT / max(greatest, 1), _CHERNOFF_TRIES)
    growths = np.expm1(np.outer(rates, values))
    rounding = (additions + 4 * _GREATEST_EXPONENT) * 2 * ROUNDING
    mean_growths = growths @ chances + rounding * (np.abs(growths) @ chances)
    edges = (rounds * mean_growths + 1 - math.log(negligible)) / rates
    return min(math.ceil(edges.min()), rounds * greatest)


def _spread_out(values: Integers, chances: Floats) -> tuple[Integers, Floats]:
    """Give fewer values: of each run of neighbours just the two ends, which share its chance so as to keep its mean.

    An exponential lies below its chords, so that can only raise its mean. The values must rise or fall.
    """
    run_length = 2 * len(values) // _MOST_VALUES_FOR_AN_EDGE + 1
    firsts = np.arange(0, len(values), run_length)
    lasts = np.minimum(firsts + run_length, len(values)) - 1
    runs = np.arange(len(values)) // run_length
    from_first = np.abs(values - values[firsts][runs])
    from_last = np.abs(values - values[lasts][runs])
    from_last[from_first + from_last == 0] = 1  # A run of one value keeps it.
    shares = chances / (from_first + from_last)
    end_chances = [np.add.reduceat(shares * distances, firsts) for distances in (from_last, from_first)]
    return np.concatenate([values[firsts], values[lasts]]), np.concatenate(end_chances)


def _one_less(damping: float, turned: Floats) -> Complexes:
    """Give 1 - exp(-damping - angle·i) for each angle, in a form that subtracts no nearly equal numbers."""
    fading = math.exp(-damping)
    undamped: Complexes = 2 * np.sin(turned / 2) ** 2 + 1j * np.sin(turned)
    return -math.expm1(-damping) + fading * undamped


def _noise(turned: Floats, cutoff: int | None, period: int, negligible: float) -> tuple[Floats, int]:
    """Give the amplitudes, at some angles, of a noise that silences all frequencies from `cutoff` up, and its blur.

    The noise is the sum of 2m fair steps of ±1/2. Its amplitude at an angle a is cos(a/2)**2m ≤ exp(-m·a²/4), and by
    Hoeffding's inequality it is above r with a chance of at most exp(-r²/m).
    """
    if cutoff is None:
        return np.ones(len(turned)), 0
    exponent = 1 - math.log(negligible)
    pairs = math.ceil(4 * exponent / (2 * math.pi * cutoff / period) ** 2)
    with np.errstate(divide="ignore"):  # At half the period the amplitude is 0.
        amplitudes = np.exp(float(pairs) * np.log1p(-(np.sin(turned / 2) ** 2)))
    return amplitudes, math.ceil(math.sqrt(pairs * exponent))
