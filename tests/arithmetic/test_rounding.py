from fractions import Fraction as F

import pytest

import oddsverify as ov


def paid(gross, **terms):
    return ov.Bet.from_multipliers([gross]).settled(1, **terms).rtp


@pytest.mark.parametrize(
    ("rounding", "quarters"),
    [("down", [0, 0, 1, 2, 3]), ("up", [1, 1, 2, 3, 3]), ("half-up", [0, 1, 2, 3, 3]), ("half-even", [0, 0, 2, 2, 3])],
)
def test_payouts_below_one_coin(rounding, quarters):
    payouts = [paid(gross, unit="0.25", rounding=rounding) for gross in ("0.124", "0.125", "0.375", "0.625", "0.75")]
    assert payouts == [F(count, 4) for count in quarters]


def test_a_negative_number_is_rounded_by_its_size():
    assert ov.format_number("-0.125", "decimal") == "≈-0.13"
    assert ov.judge("-0.128", "-0.12 truncated").holds


def test_an_unknown_rounding_is_named():
    with pytest.raises(ov.OddsError, match="^unknown rounding 'halfup': did you mean 'half-up'"):
        paid(1, unit=1, rounding="halfup")
