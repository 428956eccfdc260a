import mpmath
import numpy as np
import pytest

from oddsverify.wagers.many_rounds import inversion, spectrum
from oddsverify.wagers.many_rounds.effort import SumEffort
from oddsverify.wagers.many_rounds.spectrum import spectrum_of_sum

# Nearly every win is a multiple of 7, so the amplitude has narrow peaks between the points of any coarse pass.
VALUES = np.array([-70, 0, 1, 700])
WEIGHTS = [400_000, 499_999, 1, 100_000]
CHANCES = np.array(WEIGHTS) / 10**6
ROUNDS = 50_000
PERIOD = 1 << 20


def test_no_frequency_that_matters_is_dropped():
    found = spectrum_of_sum(VALUES, CHANCES, ROUNDS, PERIOD, SumEffort())
    sizes = np.abs(np.fft.rfft(np.bincount(VALUES % PERIOD, CHANCES, PERIOD))) ** ROUNDS
    assert found.cutoff is None
    assert list(found.frequencies) == list(np.flatnonzero(sizes > 1e-16)[1:])


@pytest.mark.parametrize(("period", "is_precise"), [(PERIOD, True), (4096, False)])
def test_amplitudes_are_within_their_errors(period, is_precise):
    rounds = ROUNDS if is_precise else 50
    frequencies, amplitudes, _ = spectrum_of_sum(VALUES, CHANCES, rounds, period, SumEffort(is_precise=is_precise))
    assert len(frequencies) > 20
    with mpmath.workdps(40):
        for frequency, offset, error in list(zip(frequencies.tolist(), *amplitudes, strict=True))[::7]:
            turns = (mpmath.expjpi(mpmath.mpf(2 * frequency * value) / period) for value in VALUES.tolist())
            truth = (mpmath.fdot(WEIGHTS, turns) / 10**6) ** rounds
            assert abs(truth - 1 - complex(offset)) <= error < 1e-10


def test_many_values_in_bins_are_within_their_errors():
    rng = np.random.default_rng(1)
    values = np.unique(rng.integers(-3000, 90_000, 1500))
    weights = rng.integers(1, 1000, len(values))
    frequencies = np.array([1, 2, 40, 333])
    period = 1 << 27
    amplitudes = spectrum._by_bins(values, weights / weights.sum(), frequencies, period)
    with mpmath.workdps(40):
        for frequency, offset, error in zip(frequencies.tolist(), *amplitudes, strict=True):
            turns = (mpmath.expjpi(mpmath.mpf(2 * frequency * value) / period) for value in values.tolist())
            truth = mpmath.fdot(weights.tolist(), turns) / int(weights.sum())
            assert abs(truth - 1 - complex(offset)) <= error < 1e-12 * abs(offset)


@pytest.mark.parametrize("period", [1 << 14, 1 << 17, 1 << 27])  # The values wind round the first several times.
def test_ffts_of_bins_are_within_their_errors(period):
    rng = np.random.default_rng(2)
    values = np.unique(rng.integers(-30_000, 90_000, 1000))
    weights = rng.integers(1, 1000, len(values))
    frequencies = np.array([0, 1, 40, 314, 315])  # At 315, a bin of the first period is as wide as it may be.
    amplitudes = spectrum._by_fft_of_bins(values, weights / weights.sum(), frequencies, period)
    with mpmath.workdps(40):
        for frequency, offset, error in zip(frequencies.tolist(), *amplitudes, strict=True):
            turns = (mpmath.expjpi(mpmath.mpf(2 * frequency * value) / period) for value in values.tolist())
            truth = mpmath.fdot(weights.tolist(), turns) / int(weights.sum())
            assert abs(truth - 1 - complex(offset)) <= error < 1e-12


@pytest.mark.parametrize("sign", [1, -1])
def test_fewer_values_give_a_window_that_is_no_shorter_and_hardly_longer(sign, monkeypatch):
    values = sign * (np.arange(5001) ** 2 - 10**6)
    chances = np.full(len(values), 1 / len(values))
    from_fewer = inversion._chernoff_edge(values, chances, 1000, 1e-12)
    monkeypatch.setattr(inversion, "_MOST_VALUES_FOR_AN_EDGE", len(values))
    from_all = inversion._chernoff_edge(values, chances, 1000, 1e-12)
    assert from_all < from_fewer < from_all + abs(from_all) / 1000
