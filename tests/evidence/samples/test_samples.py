import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.games import BendRegister


@given(st.integers(1, 150), st.integers(1, 12), st.integers(1, 12), st.data())
def test_the_binomial_p_value_equals_its_definition(rounds, wins, losses, data):
    hits = data.draw(st.integers(0, rounds))
    ways = [math.comb(rounds, k) * wins**k * losses ** (rounds - k) for k in range(rounds + 1)]
    exact = F(sum(way for way in ways if way <= ways[hits]), sum(ways))
    result = ov.check_sample(ov.Bet.from_multipliers({0: losses, 2: wins}), {0: rounds - hits, 2: hits})
    assert result.p_value == pytest.approx(float(exact), rel=1e-9)


def test_a_published_sample():
    upper = BendRegister().bets["upper"]
    result = ov.check_sample(upper, {0: "851,594", upper.max_multiplier: "148,406"})
    assert (result.rtp, round(result.p_value, 2), result.consistent) == (F(6357935649, 6643750000), 0.19, True)


def test_three_common_prizes_get_the_chi_square_test():
    result = ov.check_sample(ov.Bet.from_multipliers([0, 1, 2]), {0: 120, 1: 100, 2: 80})
    assert result.p_value == pytest.approx(math.exp(-8 / 2))


SLOT = {0: 7_000_000, 1: 2_000_000, 3: 900_000, 20: 99_000, 500: 990, 10_000: 10}
MANY = {0: 10**6} | {prize: 10**6 // prize**2 + 1 for prize in range(2, 120)}


@pytest.mark.slow
@pytest.mark.parametrize(("prizes", "rounds", "least"), [(SLOT, 30, 0), (SLOT, 5000, 0.025), (MANY, 3000, 0.025)])
def test_honest_samples_are_flagged_at_about_alpha(prizes, rounds, least):
    bet, chances = ov.Bet.from_multipliers(prizes), np.array(list(prizes.values())) / sum(prizes.values())
    samples = np.random.default_rng(1).multinomial(rounds, chances, 600)
    flagged = np.mean(
        [not ov.check_sample(bet, dict(zip(prizes, sample, strict=True)), alpha="5%") for sample in samples]
    )
    assert least <= flagged <= 0.07


def test_rare_prizes_are_judged_exactly():
    bet, usual = ov.Bet.from_multipliers(SLOT), {0: 14_000, 1: 4000, 3: 1800, 20: 198, 500: 2}
    # One jackpot, at 1 in 50, would give a plain chi-square test a p-value below 1e-8.
    assert [ov.check_sample(bet, usual | {10_000: jackpots}).consistent for jackpots in (0, 1, 3)] == [
        True,
        True,
        False,
    ]


def test_an_impossible_multiplier():
    result = ov.check_sample(ov.Bet.from_multipliers({0: 1, 2: 1, 9: 0}), {0: 5, 2: 5, 9: 1})
    assert (result.consistent, result.impossible) == (False, (9,))


@pytest.mark.parametrize(
    ("observed", "alpha"), [({}, "1%"), ({0: -1}, "1%"), ({2.0: 1}, "1%"), ({0: 1}, 1), ([0, 2], "1%")]
)
def test_bad_input(observed, alpha):
    with pytest.raises(ov.OddsError):
        ov.check_sample(ov.Bet.from_multipliers([0, 2]), observed, alpha)
