"""A solved game whose wins have no end serves as a feature. Each figure is checked against a closed form."""

from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.cli import main
from oddsverify.games import Slot
from oddsverify.games.slots.rounds.round import SlotRound

# Each head pays 1, until the first tail. So it pays n or more with the chance 2⁻ⁿ: its mean is 1, and its square 3.
HEADS = ov.solve("flip", lambda _: ov.Distribution([ov.Win(1, then="flip"), ov.Pay(0)])).best
# A pot of 1 is doubled one time in three, again and again. So it pays 2ⁿ or more with the chance 3⁻ⁿ.
DOUBLING = ov.solve(ov.Win(1, then="go"), lambda _: ov.Distribution({ov.Times(2, then="go"): 1, ov.Pay(0): 2})).best


def slot_with(gamble, **keys):
    """Half the spins pay 1 total bet, which is 3 credits, and the others play the gamble."""
    keys |= {"triggers": {"S": {1: {"gamble": 1}}}, "features": {"gamble": gamble}}
    return Slot([["S", "A"]], {"A": {1: 3}}, rows=1, cost=3, **keys)


def assert_near(figure, true_value, width=F(1, 10**11)):
    low, high = ends(figure)
    assert low <= true_value <= high <= low + width


def refuse(*_):
    raise ov.LimitError("too much")


def test_a_cap_too_high_for_a_table_leaves_every_figure():
    slot = slot_with(HEADS, max_win=5000)
    assert_near(slot.rtp, 1 - F(1, 2**5001))
    assert slot.figure("max_win") == 5000
    assert_near(slot.figure("win_at_least.5"), F(1, 64))
    assert_near(slot.figure("max_win_probability"), F(1, 2**5001))


def test_the_higher_moments_bound_a_cap_without_any_table(monkeypatch):
    monkeypatch.setattr(SlotRound, "chain", refuse)
    slot = slot_with(HEADS, max_win=60)
    assert_near(slot.rtp, 1 - F(1, 2**61), width=F(1, 10**7))
    square = (1 + sum(F(2 * n - 1, 2**n) for n in range(1, 61))) / 2
    assert_near(slot.variance, square - (1 - F(1, 2**61)) ** 2, width=F(1, 10**6))


@pytest.mark.parametrize(("gamble", "chance"), [(HEADS, F(1, 2 * 2**4)), (DOUBLING, F(1, 2 * 3**2))])
def test_the_chance_of_a_big_win_needs_no_max_win(gamble, chance):
    slot = slot_with(gamble)
    assert_near(slot.figure("win_at_least.4"), chance)


def test_an_infinite_variance_is_made_finite_as_its_refusal_advises():
    slot = slot_with(DOUBLING)
    with pytest.raises(ov.LimitError, match=r"cap the round with settled"):
        slot.figure("variance")
    settled = slot.settled(stake=2, cap=24)  # The cap is 4 total bets.
    mean = (1 + F(2, 3) + 2 * F(2, 9) + 4 * F(1, 9)) / 2
    square = (1 + F(2, 3) + 4 * F(2, 9) + 16 * F(1, 9)) / 2
    assert (settled.rtp, settled.variance) == (mean, square - mean**2)


def test_a_bonus_is_not_cut_off_where_rounding_would_take_it_below_the_cap():
    """Totals of 3, 6, 12 and more credits are paid as 0, 5, 10 and the cap of 15."""
    settled = slot_with(DOUBLING).settled(stake=1, unit=5, cap=15)
    assert settled.rtp == (5 * F(2, 9) + 10 * F(2, 27) + 15 * F(1, 27)) / 2 / 3


def test_a_gamble_that_branches_has_a_hit_rate():
    """A play misses, pays, or starts two more. Its chance q of a miss solves q = (1 + q²) / 3, so 2q = 3 - √5."""
    step = ov.Distribution([ov.Pay(0), ov.Pay(1), ov.Win(0, then={"play": 2})])
    low, high = ends(slot_with(ov.solve("play", lambda _: step).best).hit_rate)
    assert (4 * low - 1) ** 2 < 5 < (4 * high - 1) ** 2
    assert high - low < F(1, 10**11)


def test_wins_without_end_have_no_top_prize_but_a_certificate(tmp_path):
    slot = slot_with(HEADS)
    assert "max_win" not in slot.figures()
    assert not any("out of reach" in finding for finding in slot.findings)
    ov.certify(slot, tmp_path / "heads.json")
    assert main(["check", str(tmp_path / "heads.json")]) == 0


def test_a_pot_without_end_is_refused_by_name_with_advice_that_works(tmp_path):
    with pytest.raises(
        ov.LimitError, match="the feature 'gamble' has no finite table of outcomes: give the slot a max"
    ):
        slot_with(DOUBLING).figure("max_win")
    capped = slot_with(DOUBLING, max_win=100)
    assert capped.figure("max_win") == 100
    with pytest.raises(ov.OddsError, match=r"for a certificate to list$"):
        ov.certify(capped, tmp_path / "pot.json")
