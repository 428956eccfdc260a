"""A cap on a series whose multiplier is carried, against plain counts of the same series."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from carried_series import (
    CARRIED_STEP,
    COST,
    PAYS,
    RETRIGGER,
    WHEEL,
    buy,
    expected,
    orbs,
    plain_series,
    plain_spins,
)

from oddsverify import Bet, LimitError, OddsError, plainly
from oddsverify.arithmetic.bounds import Bounds, ends
from oddsverify.games import Slot
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.rounds import carried_cap, carried_totals

CARRYING = {
    "a sum on one screen": orbs(),
    "a sum with tumbles and scatters": orbs(tumbles={"multipliers": [1, 3]}, scatters={"S": {2: 3}}, multiplier=2),
    "a step": orbs(tumbles=CARRIED_STEP, accumulate=False, scatters={"S": {2: 3}}),
    "a step of a third": orbs(tumbles={"step": Fraction(1, 3), "carry": True}, accumulate=False),
}
DRAWS = [{"weight": 1, "plays": {"free": 2, "wheel": 1}}, {"weight": 3, "plays": {"wheel": 1}}]


def capped_moments(totals, cap):
    """Give the mean and the expected square in credits, and the chance of the cap. The arguments are in total bets."""
    return (
        expected(totals, lambda total: min(total, cap) * COST),
        expected(totals, lambda total: (min(total, cap) * COST) ** 2),
        expected(totals, lambda total: total >= cap),
    )


def grids(slot, cap):
    return list(carried_cap.by_carried_grids(slot.bets["buys.free"].round, Fraction(cap * COST)))


def assert_each_grid_holds(bounds_by_grid, truths):
    assert bounds_by_grid
    for capped in bounds_by_grid:
        for bounds, truth in zip(capped, truths, strict=True):
            assert bounds.low <= truth <= bounds.high


def width(bounds):
    return bounds.high - bounds.low


@pytest.mark.parametrize("feature", CARRYING.values(), ids=CARRYING)
def test_every_grid_holds_the_plain_count_and_the_last_is_narrow(feature, monkeypatch):
    monkeypatch.setattr(carried_cap, "_FIRST_POINTS", 4)
    feature = feature | {"triggers": {"S": {2: DRAWS}}, "max_plays": 3}
    totals = plain_series(feature, plays=2, retriggers={2: Fraction(1, 4), 0: Fraction(3, 4)}, wheels=True)
    slot = buy(feature, features={"wheel": Bet.from_multipliers(WHEEL)})
    for cap in (Fraction(31, 3), 90):
        bounds_by_grid = grids(slot, cap)
        assert_each_grid_holds(bounds_by_grid, capped_moments(totals, cap))
        assert width(bounds_by_grid[0].mean) > Fraction(1, 1000)
        assert all(width(bounds) < Fraction(1, 10**6) for bounds in bounds_by_grid[-1])


def test_rounding_leaves_no_error_in_the_mean_of_rounds_that_stay_below_the_cap(monkeypatch):
    monkeypatch.setattr(carried_cap, "_FIRST_POINTS", 20)
    feature = orbs(triggers={})
    totals = plain_series(feature, plays=2)
    cap = 2 * max(totals)
    coarsest, *_ = grids(buy(feature), cap)
    assert_each_grid_holds([coarsest], capped_moments(totals, cap))
    assert width(coarsest.mean) < Fraction(1, 10**9) < 1 < width(coarsest.square)


@pytest.mark.parametrize(
    ("name", "value"), [("_TINY", carried_totals.CERTAIN // 50), ("_WORK_PER_MOVE", 2_000_000)], ids=["tiny", "work"]
)
def test_what_is_abandoned_stays_within_the_bounds(name, value, monkeypatch):
    monkeypatch.setattr(carried_totals, name, value)
    feature = orbs(tumbles=True, triggers=RETRIGGER, max_plays=4)
    bounds_by_grid = grids(buy(feature), cap=40)
    assert_each_grid_holds(bounds_by_grid, capped_moments(plain_series(feature, plays=2, retriggers={1: 1}), 40))
    assert width(bounds_by_grid[-1].mean) > Fraction(1, 100)


def endless_step(cap, scatter_prize):
    """Bound the capped moments of two spins with a carried step, where two scatters award one more.

    It plays up to 25 spins. What is still unfinished then pays between nothing and the cap.
    """
    spins = plain_spins(tumbles=True)
    playing = {(2, 1, 0): Fraction(1)}
    ended = defaultdict(Fraction)
    for _ in range(25):
        after = defaultdict(Fraction)
        for ((left, multiplier, paid), so_far), ((drops, symbols, scatters), chance) in product(
            playing.items(), spins.items()
        ):
            retriggers = scatters == 2
            win = sum(credits * (multiplier + 2 * drop) for drop, credits in enumerate(drops))
            total = paid + (win + retriggers * scatter_prize * COST) * (symbols or 1)
            if total >= cap * COST or left + retriggers == 1:
                ended[Fraction(total, COST)] += so_far * chance
            else:
                after[left - 1 + retriggers, multiplier + 2 * len(drops), total] += so_far * chance
        playing = after
    least = capped_moments(ended, cap)
    at_the_cap = capped_moments({cap: sum(playing.values())}, cap)
    return [Bounds(low, low + more) for low, more in zip(least, at_the_cap, strict=True)]


@pytest.mark.parametrize("scatter_prize", [0, 3])
def test_the_figures_of_an_endless_series_are_narrow_and_hold_the_plain_count(scatter_prize):
    mean, square, chance = endless_step(12, scatter_prize)
    scatters = {"S": {2: scatter_prize}} if scatter_prize else {}
    slot = buy(CARRYING["a step"] | {"triggers": RETRIGGER, "scatters": scatters}, max_win=12)
    truths = {"rtp": mean / COST, "variance": (square - mean**2) / COST**2, "max_win_probability": chance}
    for name, truth in truths.items():
        low, high = ends(slot.figure(f"buys.free.{name}"))
        least, most = ends(truth)
        assert low <= least <= most <= high < low + least / 10**8


def test_a_paid_round_that_awards_the_series_has_its_share_of_the_cap():
    mean, _, _ = endless_step(cap=12, scatter_prize=0)
    feature = CARRYING["a step"] | {"triggers": RETRIGGER, "scatters": {}}
    keys = {"rows": 2, "anywhere": True, "cost": COST, "triggers": {"S": {1: {"free": 2}}}, "max_win": 12}
    slot = Slot([list("SCD"), list("CD")], PAYS, features={"free": feature}, **keys)  # Two paid spins in three award.
    low, high = ends(slot.rtp)
    least, most = ends(mean / COST * Fraction(2, 3))
    assert low <= least <= most <= high < low + Fraction(1, 10**8)


def test_a_spin_whose_wins_cannot_be_listed_keeps_the_bounds_from_its_moments(monkeypatch):
    def refuse(*_):
        raise LimitError("too much")

    feature = CARRYING["a step"] | {"triggers": RETRIGGER}
    monkeypatch.setattr(Spin, "outcomes", refuse)
    mean, _, _ = endless_step(cap=12, scatter_prize=3)
    low, high = ends(buy(feature, max_win=12).figure("buys.free.rtp"))
    assert low < mean.low / COST < high


@pytest.mark.parametrize(
    ("name", "words"), [("_WORK_PER_FIRST_OUTCOME", "outcomes"), ("_WORK_PER_PRODUCT", "multipliers below the cap")]
)
def test_a_series_that_is_far_too_much_work_is_refused_before_its_joint_table(name, words, monkeypatch):
    monkeypatch.setattr(carried_totals, name, 10**8)
    monkeypatch.setattr(carried_cap, "carried_table", None)
    with pytest.raises(LimitError, match=words):
        grids(buy(orbs(triggers=RETRIGGER)), cap=40)


@pytest.mark.parametrize(
    "keys",
    [
        {"one_of": [{"weight": 1, "multiplier_symbols": {}}, {"weight": 2, "tumbles": True}]},
        {"special": {"A": 1, "B": 2}, "anywhere": False, "lines": [[0, 0], [1, 1]], "pays": {"A": {2: 3}, "B": {2: 1}}},
        {"multiplier_symbols": {"x2": Fraction(1, 2), "x5": Fraction(7, 3)}, "tumbles": True},
        {"tumbles": CARRIED_STEP | {"scatters": "go"}, "accumulate": False},
    ],
    ids=lambda keys: " ".join(keys),
)
def test_grids_hold_the_series_that_is_listed_spin_by_spin_in_other_mixes(keys):
    slot = buy(orbs(triggers=RETRIGGER, max_plays=3, **keys), max_win=15)
    mean = slot.figure("buys.free.rtp") * COST
    square = slot.figure("buys.free.variance") * COST**2 + mean**2
    bounds_by_grid = grids(slot, cap=15)
    assert_each_grid_holds(bounds_by_grid, (mean, square, slot.figure("buys.free.max_win_probability")))
    assert width(bounds_by_grid[-1].mean) < Fraction(1, 10**8)


@pytest.mark.parametrize("other_memory", [{"sticky": ["x2"]}, {"tumbles": CARRIED_STEP}], ids=["sticky", "carry"])
def test_a_sum_with_another_memory_needs_max_plays_to_retrigger_and_then_has_its_figures(other_memory):
    feature = orbs(triggers=RETRIGGER, **other_memory)
    with pytest.raises(OddsError, match=r"give it max_plays.*triggers=\{\}"):
        buy(feature)
    assert buy(feature | {"triggers": {}}).figure("buys.free.rtp") > 0
    slot = buy(feature | {"max_plays": 4})
    by_default = slot.figure("buys.free.rtp")
    with plainly():
        assert slot.figure("buys.free.rtp") == by_default
    assert 0 < buy(feature | {"max_plays": 4}, max_win=3).figure("buys.free.rtp") < by_default
