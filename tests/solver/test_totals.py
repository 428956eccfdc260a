"""The account of a round's total, for three dice and a bonus of 1/2, against a list of every throw."""

from fractions import Fraction as F
from itertools import product

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.solver.builder import GraphBuilder
from oddsverify.solver.graph import StepGame
from oddsverify.solver.totals import cap_bounds, chains
from oddsverify.solver.totals.account import ListedTotal
from oddsverify.solver.totals.ranges import TotalRanges

FACES = [0, 0, 0, 1, 2, 9]
STEPS = {
    "start": ov.Distribution([ov.Pay(0), ov.Win("1/2", then={"die": 3})]),
    "die": ov.Distribution(map(ov.Pay, FACES)),
}
TOTALS = sorted([F(0)] * 6**3 + [sum(throw) + F(1, 2) for throw in product(FACES, repeat=3)])
FIGURES = ["rtp", "variance", "hit_rate", "max_multiplier", "max_probability"]


def chain_total():
    return chains.ChainTotal(GraphBuilder(StepGame("start", STEPS.get)).complete())


def listed_total():
    return ListedTotal(ov.Distribution(TOTALS))


def holds(figure, truth):
    low, high = ends(figure)
    return low <= truth <= high


@pytest.mark.parametrize("make", [chain_total, listed_total])
def test_each_kind_of_total_has_the_figures_of_the_bet(make):
    bet = ov.Bet.from_multipliers(TOTALS, cost=3)
    assert [make().figure(name, F(3)) for name in FIGURES] == [bet.figure(name) for name in FIGURES]


def test_a_total_in_another_unit():
    bet = ov.Bet.from_multipliers([total * F(2, 5) for total in TOTALS])
    assert chain_total().times(F(2, 5)).distribution == bet.multipliers


@pytest.mark.parametrize("route", ["list", "table", "series"])
def test_ranges(route, monkeypatch):
    if route == "series":
        monkeypatch.setattr(chains, "_MOST_FOR_A_QUICK_TABLE", 0)
    ranges = TotalRanges(listed_total() if route == "list" else chain_total())
    # The short range comes first, so that a longer table must replace the one that is kept.
    for low, high in [(F(0), F(3, 2)), (F(3, 2), F(11)), (F(37, 2), None)]:
        within = [total for total in TOTALS if low <= total and (high is None or total < high)]
        chance, paid = ranges.between(low, high)
        assert holds(chance, F(len(within), len(TOTALS))) and holds(paid, sum(within) / len(TOTALS))
        assert isinstance(chance, ov.Bounds) == (route == "series")
        assert ends(paid)[1] - ends(paid)[0] < F(1, 10**20)


def assert_capped_bounds_hold(bounds, cap):
    capped = ov.Distribution(min(amount, cap) for amount in TOTALS)
    assert holds(bounds.mean, capped.mean)
    assert holds(bounds.variance, capped.variance)
    assert holds(bounds.chance, capped.probability(cap))


@pytest.mark.parametrize("cap", [F(2), F(9), F(20), F(60)])
@pytest.mark.parametrize("order", [1, 2, 3, 4, 9])
def test_the_bounds_from_moments_hold_the_capped_figures(cap, order):
    powers = [sum(amount**power for amount in TOTALS) / len(TOTALS) for power in range(order + 1)]
    square = powers[2] if order > 1 else None
    assert_capped_bounds_hold(cap_bounds.from_moments(cap, powers[1], square, powers), cap)


@pytest.mark.parametrize(("order", "worst"), [(2, 6), (3, F(9, 2)), (4, 4)])
def test_the_bounds_from_moments_are_met_by_the_worst_total(order, worst):
    """A cap c takes the most that the kth moment allows from a total of c·k / (k - 1)."""
    powers = [F(worst) ** power / 10 for power in range(order + 1)]
    assert cap_bounds.from_moments(F(3), powers[1], powers[2], powers).mean.low == F(3, 10)


def test_the_bound_on_the_square_is_met_by_the_worst_total():
    """The square of a total of c·√2 loses x⁴/4c² to a cap c. Here c² = 49, and x = 9.9 is just above c·√2."""
    powers = [F(99, 10) ** power / 10 for power in range(5)]
    assert F(4899, 1000) < cap_bounds.from_moments(F(7), powers[1], powers[2], powers).square.low < F(49, 10)


@pytest.mark.parametrize("cap", [F(2), F(9), F(20), F(1000)])
@pytest.mark.parametrize("points", [1, 3, 16, 500])
def test_the_bounds_from_a_grid_hold_the_capped_figures(cap, points):
    assert_capped_bounds_hold(cap_bounds.from_grid(chain_total(), cap, cap / points), cap)
