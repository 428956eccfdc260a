import random
from fractions import Fraction

import pytest

import oddsverify as ov
from oddsverify.arithmetic.amounts import Amounts

CENTS = [Fraction(cents, 100) for cents in range(0, 900, 3)]
UNLIKE = [Fraction(900, bottom) for bottom in range(1000, 1300)]  # These have no short common denominator.


@pytest.mark.parametrize("values", [CENTS, UNLIKE])
def test_amounts_agree_with_fractions(values):
    amounts = Amounts.of(values)
    weights = range(len(values))
    assert list(amounts) == list(amounts.in_whole_numbers()) == values
    assert {type(numerator) for numerator in amounts.in_whole_numbers().numerators} == {int}
    assert list(Amounts.of(CENTS) - amounts) == [cents - value for cents, value in zip(CENTS, values, strict=True)]
    assert amounts.weighted_sum(weights, 3) == sum(weight * value**3 for weight, value in enumerate(values))


@pytest.mark.parametrize("values", [CENTS, UNLIKE])
def test_a_bet_in_any_order_has_the_figures_of_a_plain_sum(values):
    paid = random.Random(0).choices(values, k=400)
    bet = ov.Bet(ov.Distribution(range(400)), paid.__getitem__, cost="1.5")
    rtp = sum(paid) / 600
    assert bet.rtp == bet.return_on_wagered == rtp
    assert bet.variance == sum((gross / bet.cost - rtp) ** 2 for gross in paid) / 400
    assert bet.max_multiplier == max(paid)
    assert bet.max_probability == Fraction(paid.count(max(paid)), 400)
    rows = [(prize.multiplier, prize.weight) for prize in ov.sheet(bet, rounds=10).prizes["game"]]
    assert rows == [(gross, paid.count(gross)) for gross in sorted(set(paid))]
