"""The shortcuts for a table of many prizes give what plain loops do."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import accumulate

import pytest

import oddsverify as ov
from oddsverify.arithmetic.rounding import ROUNDINGS
from oddsverify.evidence.logs.classes import rounded_in_arrays, rounded_one_by_one
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.samples import statistics
from oddsverify.wagers.payouts import Settlement


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("cap", [None, "40.5"])
@pytest.mark.parametrize("weight", [1, 2**40, 2**70])
def test_rounding_in_arrays_agrees_with_fractions_on_both_sides_of_64_bits(rounding, cap, weight):
    prizes = [Fraction(eighths, 8) for eighths in range(60)]
    table = PrizeList(ov.Bet.from_multipliers(dict.fromkeys(prizes, weight)))
    settlement = Settlement.read(1, rounding, cap)
    largest_in_arrays = (2**63 - 1 - 4 * 8) // (2 * 59)
    stakes = [Fraction(7, 3), Fraction(1, 2**61), largest_in_arrays, largest_in_arrays + 1, *(2**n for n in range(66))]
    for stake in stakes:
        units = [ROUNDINGS[rounding](prize * stake) for prize in prizes]
        units = [min(paid, 40 if cap else math.inf) for paid in units]
        rounded = rounded_in_arrays(table, settlement, stake.as_integer_ratio())
        assert rounded == rounded_one_by_one(table, settlement, stake.as_integer_ratio())
        assert list(rounded.starts) == sorted(map(units.index, set(units)))
        assert (rounded.paid, rounded.squares) == (weight * sum(units), weight * sum(paid**2 for paid in units))


def test_no_prize_that_is_passed_over_could_fail_its_own_test():
    rng = random.Random(0)
    passed_over = 0
    for _ in range(200):
        weights = [rng.choice([0, 1, 1, 2, 9, 40]) for _ in range(30)]
        edges = [0, *accumulate(weights)]
        won = rng.choices(range(30), k=rng.randrange(1, 29))
        observed = Counter(won)
        for prize in set(range(30)) - statistics._prizes_worth_testing(edges, observed, len(won)):
            assert statistics.binomial_test(observed[prize], len(won), weights[prize], edges[-1]) == 1
            passed_over += 1
    assert passed_over
