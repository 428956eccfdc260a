"""The Fourier transform of a sum of many rounds, in floats with a proven bound on each error.

A round that pays a whole number X has at the frequency k the *amplitude* E[exp(2πi·k·X/period)], and a sum of n rounds
has its n-th power. That power is negligible unless the amplitude's size is very near 1, so only a few frequencies
matter. An amplitude is kept as its *offset* from 1, which loses no digits just where they count.

Between two angles that are d apart, an amplitude is within the mean of min(2, d²X²/8) of a straight line. So its values
at the two ends can prove a whole stretch of frequencies negligible. The other stretches are split and tried again.

The bounds on rounding assume IEEE 754 doubles, and that sines, cosines, exponentials, logarithms and the FFT's roots of
unity are right to 4 units in the last place. Angles are reduced in whole numbers, and long sums are added in pairs.
With u for `ROUNDING`, each step is allowed this error:

- An offset by direct sums: 128u times the mean absolute angle. A term, sin(a)·i - 2·sin²(a/2), is no larger than its
  angle a. It is off by less than 40u·a, and each of at most 40 additions adds less than 2u·a.
- An offset by bins: 256u, and 2u for each addition, times the mean absolute angle of the bins and of the values within
  them. The bins are summed directly. The angles within a bin are at most 1/4, so 12 terms of a Taylor series suffice.
- An offset by FFT: 16u for each stage, and u for each chance that shares a place. The inputs of a stage that reach one
  output total at most 1, and are only turned and added.
- An offset by FFTs of bins: twice that, and 128u. There is an FFT for each term of the Taylor series. Their inputs,
  times the powers of the angle, total less than exp(1/4), and no term goes through more than 90 other roundings.
- A product, in the repeated squaring that gives the n-th power: each factor's error times the other's greatest size,
  and 8u times the sizes of the terms a, b and ab.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.wagers.many_rounds.effort import SumEffort

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Complexes = NDArray[np.complex128]

ROUNDING = 2.0**-53  # The greatest relative error of one operation on floats.
FEWEST_FREQUENCIES = 1024  # So many are kept, whatever the effort.

_SPLIT = 8  # Each pass splits a stretch of frequencies into so many.
_FIRST_SIZE = 4096  # The first pass has at most so many points. An FFT of fewer is no quicker.
_FFT_POINTS_PER_TERM = 4  # About so many points of an FFT take as long as one term of a direct sum.
_TERMS_TO_BIN_A_VALUE = 2  # In the same unit, bins take so long for each value,
_TERMS_PER_BIN = 3  # so long for each bin at each frequency,
_TERMS_TO_START = 5000  # and so long for their calls of NumPy.
_TAYLOR_TERMS = 12  # At a quarter of a radian, the rest are less than a rounding of the first.
_TERMS_AT_ONCE = 1 << 16  # These fit the processor's cache.


class Amplitudes(NamedTuple):
    """Amplitudes that are within `errors` of 1 plus `offsets`."""

    offsets: Complexes
    errors: Floats

    @property
    def greatest_sizes(self) -> Floats:
        """Upper bounds on the amplitudes' absolute values."""
        return np.abs(1 + self.offsets) + self.errors + 8 * ROUNDING

    def times(self, other: Amplitudes) -> Amplitudes:
        """Multiply by `other` amplitudes, as (1 + a)(1 + b) = 1 + a + b + ab."""
        product = self.offsets * other.offsets
        inherited = self.errors * other.greatest_sizes + other.errors * self.greatest_sizes
        rounding = 8 * ROUNDING * (np.abs(self.offsets) + np.abs(other.offsets) + np.abs(product))
        return Amplitudes(self.offsets + other.offsets + product, inherited + rounding)

    def power(self, exponent: int) -> Amplitudes:
        """Raise the amplitudes to a positive power, by repeated squaring."""
        power = self
        for bit in f"{exponent:b}"[1:]:
            power = power.times(power)
            if bit == "1":
                power = power.times(self)
        return power


class Spectrum(NamedTuple):
    """The `amplitudes` of a sum at some rising `frequencies`, from 1 to half the period.

    All others are negligible, except perhaps those from `cutoff` up. That is None if none had to be given up.
    """

    frequencies: Integers
    amplitudes: Amplitudes
    cutoff: int | None


def angles(multiples: Integers, period: int) -> Floats:
    """Give so many `multiples` of a turn over the `period`, as angles from -π to π.

    The period is a power of two, so the remainder is exact even if the multiples have overflowed.
    """
    half = period // 2
    return (((multiples + half) & (period - 1)) - half) * (2 * math.pi / period)


def sum_in_pairs(terms: NDArray[Any]) -> Any:
    """Add up the rows of `terms`, which are overwritten. No term goes through more additions than log2 of them."""
    count = len(terms)
    while count > 1:
        half = count // 2
        terms[:half] += terms[count - half : count]
        count -= half
    return terms[:1].sum(axis=0)


def spectrum_of_sum(values: Integers, chances: Floats, rounds: int, period: int, effort: SumEffort) -> Spectrum:
    """Give the spectrum of so many `rounds` that pay these rising `values`, for a `period` that is a power of two.

    Each pass cuts the circle into `size` stretches. It drops those on which the sum's amplitude is surely negligible,
    and splits the others for the next pass.
    """
    # Slightly less than the size of a round's amplitude at which the sum's is negligible.
    threshold = effort.negligible ** (1 / rounds) * (1 - 1e-14)
    affordable = max(FEWEST_FREQUENCIES, min(effort.most_frequencies, effort.most_terms // len(values)))
    cutoff = None
    size = period
    while size > _FIRST_SIZE:
        size //= _SPLIT
    starts = np.arange(size // 2)
    while size < period:
        points = _with_ends(starts)
        sizes = _amplitudes(values, chances, points, size, effort, is_last=False).greatest_sizes
        places = np.searchsorted(points, starts)
        greatest = np.maximum(sizes[places], sizes[places + 1]) + _greatest_bulge(values, chances, size)
        starts = starts[greatest > threshold]
        most_stretches = affordable // _SPLIT
        if size * _SPLIT > effort.longest_fft and len(starts) > most_stretches:
            cutoff = int(starts[most_stretches]) * (period // size)
            starts = starts[:most_stretches]
        starts = (starts[:, None] * _SPLIT + np.arange(_SPLIT)).ravel()
        size *= _SPLIT

    frequencies = _with_ends(starts)[1:]  # The amplitude at 0 is 1, so its stretch is never dropped.
    amplitudes = _amplitudes(values, chances, frequencies, period, effort, is_last=True)
    places = np.flatnonzero(amplitudes.greatest_sizes > threshold)
    if len(places) > effort.most_frequencies:
        cutoff = int(frequencies[places[effort.most_frequencies]])
        places = places[: effort.most_frequencies]
    of_one_round = Amplitudes(amplitudes.offsets[places], amplitudes.errors[places])
    return Spectrum(frequencies[places], of_one_round.power(rounds), cutoff)


def _with_ends(starts: Integers) -> Integers:
    """List, in order, the points at which some stretches begin or end, given their rising `starts`."""
    is_last_of_run = np.append(np.diff(starts) > 1, True)
    return np.sort(np.concatenate([starts, starts[is_last_of_run] + 1]), kind="stable")


def _greatest_bulge(values: Integers, chances: Floats, size: int) -> float:
    """Bound how far the amplitude strays from a straight line between two neighbours of `size` points on the circle.

    An arc of the unit circle through an angle a stays within a²/8 of its chord, and always within 2.
    """
    arcs = values * (2 * math.pi / size)
    return float(chances @ np.minimum(arcs**2 / 8, 2)) * (1 + 1e-6)


def _amplitudes(
    values: Integers, chances: Floats, frequencies: Integers, period: int, effort: SumEffort, *, is_last: bool
) -> Amplitudes:
    """Give a round's amplitudes by the quickest way, or in the last pass of a precise effort by the best one."""
    terms = len(frequencies) * len(values)
    if is_last and effort.is_precise and terms <= effort.most_terms:
        return _by_direct_sums(values, chances, frequencies, period)
    bins = int(values[-1] - values[0]) // _bin_width(frequencies, period) + 2
    ways = [
        (terms, _by_direct_sums),
        (_TERMS_TO_BIN_A_VALUE * len(values) + _TERMS_PER_BIN * len(frequencies) * bins + _TERMS_TO_START, _by_bins),
    ]
    if period <= effort.longest_fft:
        ways.append((period // _FFT_POINTS_PER_TERM, _by_fft))
    width = _even_bin_width(frequencies, period)
    if width > 1 and period // width <= effort.longest_fft and not (is_last and effort.is_precise):
        points = (_TAYLOR_TERMS + 1) * (period // width + len(values))
        ways.append((points // _FFT_POINTS_PER_TERM + _TERMS_TO_START, _by_fft_of_bins))
    _, quickest = min(ways, key=lambda way: way[0])
    return quickest(values, chances, frequencies, period)


def _by_direct_sums(values: Integers, chances: Floats, frequencies: Integers, period: int) -> Amplitudes:
    """Add up each outcome's offset, sin(a)·i - 2·sin²(a/2). Its error is in proportion to its angle a."""
    offsets = np.empty(len(frequencies), np.complex128)
    errors = np.empty(len(frequencies))
    at_once = max(1, _TERMS_AT_ONCE // len(values))
    for first in range(0, len(frequencies), at_once):
        batch = slice(first, first + at_once)
        turned = angles(np.outer(frequencies[batch], values), period)
        offsets.real[batch] = -2 * sum_in_pairs((np.sin(turned / 2) ** 2 * chances).T)
        offsets.imag[batch] = sum_in_pairs((np.sin(turned) * chances).T)
        errors[batch] = 128 * ROUNDING * (np.abs(turned) @ chances)
    return Amplitudes(offsets, errors)


def _bin_width(frequencies: Integers, period: int) -> int:
    """Give the most values in a row whose angles are within a quarter of a radian, at all these rising frequencies."""
    return period // (26 * max(int(frequencies[-1]), 1)) + 1  # A turn is less than 26 quarters.


def _even_bin_width(frequencies: Integers, period: int) -> int:
    """Give the greatest power of two within the `_bin_width`. Such bins fill the period evenly."""
    return 1 << (_bin_width(frequencies, period).bit_length() - 1)


def _by_bins(values: Integers, chances: Floats, frequencies: Integers, period: int) -> Amplitudes:
    """Put neighbouring values in bins, and add to each bin's edge a Taylor series in their distances from it.

    That suits many values at low frequencies. As with direct sums, the error is in proportion to the angles.
    """
    width = _bin_width(frequencies, period)
    edges = values // width * width
    firsts = np.flatnonzero(np.diff(edges, prepend=edges[0] - 1))
    distances = (values - edges) / width
    terms = chances.copy()
    moments = []
    for order in range(1, _TAYLOR_TERMS + 1):
        terms *= distances / order
        moments.append(np.add.reduceat(terms, firsts))

    at_edges = _by_direct_sums(edges[firsts], np.add.reduceat(chances, firsts), frequencies, period)
    batches = np.array_split(frequencies, len(frequencies) * len(firsts) // _TERMS_AT_ONCE + 1)
    by_bin = np.transpose(moments).astype(np.complex128)
    turned_moments = np.vstack(
        [np.exp(1j * angles(np.outer(batch, edges[firsts]), period)) @ by_bin for batch in batches]
    )
    bin_angles = frequencies * (2 * math.pi * width / period)
    series = (turned_moments * (1j * bin_angles[:, None]) ** np.arange(1, _TAYLOR_TERMS + 1)).sum(axis=1)
    # Direct sums allow 128 roundings of the mean angle. Here the sums within a bin, and over the bins, add theirs.
    additions = int(np.diff(firsts, append=len(values)).max()) + len(firsts)
    mean_angles = at_edges.errors / (128 * ROUNDING) + 2 * bin_angles * moments[0].sum()
    return Amplitudes(at_edges.offsets + series, (256 + 2 * additions) * ROUNDING * mean_angles)


def _by_fft(values: Integers, chances: Floats, frequencies: Integers, period: int) -> Amplitudes:
    """Transform the chances, wound round the `period`. Each of the log2(period) stages adds a little error."""
    wound = np.bincount(values & (period - 1), chances, minlength=period)
    most_in_one_place = min(len(values), int(values[-1] - values[0]) // period + 1)
    error = (most_in_one_place + 16 * period.bit_length()) * ROUNDING
    return Amplitudes(np.fft.rfft(wound)[frequencies].conj() - 1, np.full(len(frequencies), error))


def _by_fft_of_bins(values: Integers, chances: Floats, frequencies: Integers, period: int) -> Amplitudes:
    """Do as `_by_bins` does, with an FFT over the bins for each term of the series. That suits a great many bins."""
    width = _even_bin_width(frequencies, period)
    bin_count = period // width
    bins = values // width & (bin_count - 1)
    distances = values % width / width
    turns = 1j * frequencies * (2 * math.pi / bin_count)
    terms = chances.copy()
    powers = np.ones(len(frequencies), np.complex128)
    offsets = np.full(len(frequencies), -1, np.complex128)
    for order in range(1, _TAYLOR_TERMS + 2):
        wound = np.bincount(bins, terms, minlength=bin_count)
        offsets += powers * np.fft.rfft(wound)[frequencies].conj()
        terms *= distances / order
        powers *= turns
    error_of_one_fft = int(np.bincount(bins).max()) + 16 * bin_count.bit_length()
    return Amplitudes(offsets, np.full(len(frequencies), (2 * error_of_one_fft + 128) * ROUNDING))
