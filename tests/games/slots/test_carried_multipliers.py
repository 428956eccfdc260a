"""Series whose multiplier is carried, by `accumulate` or by `step`, against plain loops that share no code."""

import math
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
)

from oddsverify import Bet, DoubtError, LimitError, OddsError, plainly
from oddsverify.arithmetic.bounds import ends
from oddsverify.games import Slot
from oddsverify.games.slots.engines.tumbles import routes
from oddsverify.games.slots.rounds import capping
from oddsverify.games.slots.rounds.carried_stretches import SpinStretch, cut_short, with_all_retriggers


def assert_figures(slot, totals):
    mean = expected(totals, lambda total: total)
    assert slot.figure("buys.free.rtp") == mean
    assert slot.figure("buys.free.variance") == expected(totals, lambda total: (total - mean) ** 2)
    assert slot.figure("buys.free.hit_rate") == 1 - totals[0]
    assert slot.figure("buys.free.max_win") == max(totals)
    assert slot.figure("buys.free.win_at_least.20") == expected(totals, lambda total: total >= 20)


MIXES = {
    "one screen": orbs(),
    "a prize of scatters, and a multiplier": orbs(scatters={"S": {2: 3}}, multiplier=2),
    "tumbles": orbs(tumbles=True),
    "tumbles with a prize of scatters": orbs(tumbles={"multipliers": [1, 3]}, scatters={"S": {2: 3}}, multiplier=2),
    "a step within the spin": orbs(tumbles={"step": 1}),
    "a carried step alone": orbs(tumbles=CARRIED_STEP, accumulate=False, scatters={"S": {2: 3}}),
    "a carried step as well": orbs(tumbles=CARRIED_STEP),
    "a carried list as well": orbs(tumbles={"multipliers": [1, 2, 4], "carry": True}),
}


@pytest.mark.parametrize("feature", MIXES.values(), ids=MIXES)
def test_a_series_of_a_fixed_length(feature):
    assert_figures(buy(feature, plays=3), plain_series(feature, plays=3))


@pytest.mark.parametrize("feature", MIXES.values(), ids=MIXES)
def test_a_series_that_retriggers_up_to_max_plays(feature):
    feature = feature | {"triggers": RETRIGGER, "max_plays": 3}
    assert_figures(buy(feature, plays=1), plain_series(feature, plays=1, retriggers={1: 1}))


@pytest.mark.parametrize("name", ["one screen", "tumbles", "a carried step alone"])
def test_a_series_that_draws_its_retrigger_and_awards_another_feature(name):
    draws = [{"weight": 1, "plays": {"free": 2, "wheel": 1}}, {"weight": 3, "plays": {"wheel": 1}}]
    feature = MIXES[name] | {"triggers": {"S": {2: draws}}, "max_plays": 3}
    slot = buy(feature, features={"wheel": Bet.from_multipliers(WHEEL)})
    retriggers = {2: Fraction(1, 4), 0: Fraction(3, 4)}
    assert_figures(slot, plain_series(feature, plays=2, retriggers=retriggers, wheels=True))


@pytest.mark.parametrize("name", ["one screen", "tumbles with a prize of scatters", "a carried step alone"])
def test_a_series_with_no_longest_length_is_the_limit_of_ever_longer_ones(name):
    draws = [{"weight": 1, "plays": {"free": 2}}, {"weight": 5, "plays": {"free": 1}}]
    feature = MIXES[name] | {"triggers": {"S": {2: draws}}}
    endless = buy(feature)
    long = buy(feature | {"max_plays": 60})
    for figure in ("buys.free.rtp", "buys.free.variance", "modes.free.average_win"):
        assert 0 < endless.figure(figure) - long.figure(figure) < Fraction(1, 10**6)
    assert endless.bets["buys.free"].is_endless
    assert not long.bets["buys.free"].is_endless


@pytest.mark.parametrize("feature", MIXES.values(), ids=MIXES)
def test_a_sheet_shows_the_average_spin_of_the_plain_count(feature):
    def of_the_feature(slot):
        return {name: value for name, value in slot.figures().items() if name.startswith("modes.free.")}

    keys = {"triggers": {"S": {1: {"free": 2}}}, "cost": COST, "rows": 2, "anywhere": True}
    slot = Slot([list("ABS"), list("AAB")], PAYS, features={"free": feature | {"triggers": {}}}, **keys)
    by_moments = of_the_feature(slot)
    with plainly():
        assert of_the_feature(slot) == by_moments
    assert by_moments["modes.free.contribution"] > 0


def test_a_cap_is_exact_where_the_series_has_a_longest_length():
    feature = orbs(tumbles=True, triggers=RETRIGGER, max_plays=3)
    totals = plain_series(feature, plays=2, retriggers={1: 1})
    assert buy(feature, max_win=15).figure("buys.free.rtp") == expected(totals, lambda total: min(total, 15))


def test_a_cap_on_an_endless_series_leaves_bounds_that_hold_the_return():
    feature = orbs(tumbles=True, triggers=RETRIGGER)
    totals = plain_series(feature | {"max_plays": 5}, plays=1, retriggers={1: 1})
    slot = buy(feature, plays=1, max_win=100)
    low, high = ends(slot.figure("buys.free.rtp"))
    # A series that is cut short pays no more, and the cap takes no more than the uncapped returns differ by.
    cut_short_return = expected(totals, lambda total: min(total, 100))
    missing = buy(feature, plays=1).figure("buys.free.rtp") - expected(totals, lambda total: total)
    assert low <= cut_short_return + missing
    assert cut_short_return <= high
    assert high - low < Fraction(1, 2)


def test_bounds_in_floats_lie_just_above_the_exact_moments():
    order = 5
    outcomes = {0: [(2, 7, 1), (0, 0, 0), (0, 3, 0)], 2: [(1, 1, 3)]}  # A, B and D, each with the chance 1/4.
    powers = [key for key in product(range(order + 1), repeat=3) if sum(key) <= order]
    exact = {
        count: SpinStretch.of(
            {key: Fraction(sum(math.prod(map(pow, spin, key)) for spin in spins), 4) for key in powers}, order
        )
        for count, spins in outcomes.items()
    }
    rounded = {count: spin.in_floats() for count, spin in exact.items()}
    for series in (
        lambda spins: with_all_retriggers(spins, Fraction(1, 2)),
        lambda spins: cut_short(spins, 2, 6, 10**9),
    ):
        truth = series(exact).power_of_pay(Fraction(1), order)
        assert truth < series(rounded).power_of_pay(Fraction(1), order) < truth * Fraction(100_001, 100_000)
    # Two spins that are never followed by more can be listed by hand.
    spins = [spin for listed in outcomes.values() for spin in listed]
    by_hand = sum(
        (a + b + (1 + d) * later_a + later_b) ** order for (a, b, d), (later_a, later_b, _) in product(spins, spins)
    )
    assert cut_short(exact, 2, 2, 10**9).power_of_pay(Fraction(1), order) == Fraction(by_hand, 16)


@pytest.mark.parametrize(
    "keys",
    [
        {"sticky": ["x2"]},
        {"special": {"A": 1, "B": 2}, "anywhere": False, "lines": [[0, 0], [1, 1]], "pays": {"A": {2: 3}, "B": {2: 1}}},
        {"one_of": [{"weight": 1, "multiplier_symbols": {}}, {"weight": 2, "tumbles": True}]},
        {"becomes": {}, "mystery": {"M": {"A": 1, "x5": 1}}, "tumbles": True},
        {"becomes": {"M": {"A": 1, "x5": 1}}, "tumbles": True},
        {"tumbles": {"scatters": "go"}, "triggers": RETRIGGER, "max_plays": 3},
        {"rows": {1: 1, 2: 2}, "tumbles": True},
    ],
    ids=lambda keys: " ".join(keys),
)
def test_accumulate_with_other_mechanics_agrees_with_the_plain_count(keys):
    slot = buy(orbs(**keys))
    names = ["buys.free.rtp", "buys.free.variance", "buys.free.hit_rate", "modes.free.average_win"]
    by_moments = [slot.figure(name) for name in names]
    with plainly():
        assert [slot.figure(name) for name in names] == by_moments
    assert by_moments[0] > buy(orbs(**keys, accumulate=False)).figure("buys.free.rtp")


def test_a_spin_that_wins_only_plays_adds_nothing():
    keys = {"reels": [["S", "x2"], ["S", "A", "A"]], "pays": {"A": {2: 1}}, "tumbles": {"scatters": "go"}}
    feature = orbs(**keys, becomes={}, multiplier_symbols={"x2": 2}, triggers=RETRIGGER, max_plays=2)
    slot = buy(feature)
    with plainly():
        plain = slot.figure("buys.free.rtp"), slot.figure("buys.free.variance")
    assert (slot.figure("buys.free.rtp"), slot.figure("buys.free.variance")) == plain


def test_a_series_that_never_ends_on_average_is_refused():
    slot = buy(orbs(triggers={"S": {1: {"free": 2}}}))
    with pytest.raises(OddsError, match="never end on average"):
        slot.figure("buys.free.rtp")
    assert buy(orbs(triggers={"S": {1: {"free": 2}}}, max_plays=9)).figure("buys.free.rtp") > 0


def test_the_totals_of_an_endless_series_are_refused_and_its_other_figures_stand():
    slot = buy(orbs(triggers=RETRIGGER))
    with pytest.raises(LimitError, match="have no limit"):
        _ = slot.bets["buys.free"].totals
    assert {"buys.free.rtp", "buys.free.variance", "buys.free.hit_rate"} <= set(slot.figures())


PAID_RETRIGGER = orbs(triggers=RETRIGGER, scatters={"S": {2: 3}})


@pytest.mark.parametrize("max_win", [None, 50])
def test_an_endless_series_bounds_the_chance_of_a_win_of_some_size(max_win):
    low, high = ends(buy(PAID_RETRIGGER, max_win=max_win).figure("buys.free.win_at_least.12"))
    # A series that is still going after five spins has won 3 total bets at least four times, and so has reached 12.
    totals = plain_series(PAID_RETRIGGER | {"max_plays": 5}, plays=2, retriggers={1: 1})
    assert 0 < low <= expected(totals, lambda total: total >= 12) <= high < low + Fraction(1, 10**9)


def test_the_max_win_that_an_endless_series_asks_for_is_then_its_top_prize():
    with pytest.raises(OddsError, match="give the slot a max_win"):
        buy(PAID_RETRIGGER).figure("buys.free.max_win")
    assert buy(PAID_RETRIGGER, max_win=50).figure("buys.free.max_win") == 50


@pytest.mark.parametrize("max_win", [None, 50])
def test_retriggers_that_never_win_prove_nothing_about_the_top_prize(max_win):
    """Two scatters leave too few cells for a win, so at most two spins pay, and 50 total bets are beyond them."""
    with pytest.raises(LimitError, match="out of reach"):
        buy(orbs(triggers=RETRIGGER), max_win=max_win).figure("buys.free.max_win")


def test_a_very_long_series_is_refused_at_once_and_the_remedy_works():
    feature = orbs(triggers=RETRIGGER)
    with pytest.raises(LimitError, match="leave max_plays out"):
        buy(feature | {"max_plays": 5000}).figure("buys.free.rtp")
    assert buy(feature).figure("buys.free.rtp") > 0


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        (orbs(tumbles=CARRIED_STEP, triggers=RETRIGGER), "accumulate and carry and can retrigger.*max_plays"),
        (orbs(sticky=["x2"], triggers=RETRIGGER), "sticky and accumulate and can retrigger.*max_plays"),
        (orbs(accumulate="yes"), "accumulate"),
        (orbs(accumulate=False, one_of=[{"weight": 1, "accumulate": True}]), "may not set accumulate"),
    ],
)
def test_mixes_that_are_refused_by_name(feature, words):
    with pytest.raises(OddsError, match=words):
        buy(feature)


def test_accumulate_is_for_features_only():
    with pytest.raises(OddsError, match="accumulate is for features only"):
        buy(orbs(), accumulate=True)
    assert buy(orbs(), accumulate=False).figure("buys.free.rtp") == buy(orbs()).figure("buys.free.rtp")


@pytest.mark.parametrize("feature", [{"accumulate": True}, orbs(max_plays=1)])
def test_accumulate_that_does_nothing_is_a_doubt(feature):
    with pytest.raises(DoubtError, match="accumulate was not used"):
        buy(feature, plays=1)


def test_the_figures_of_a_game_of_ways():
    reels = [list("ABCSD"), list("BCWADS"), list("CSDAB"), list("DACBW")]
    pays = {"A": {3: 4, 4: 10}, "B": {3: 2, 4: 5}, "C": {3: 1, 4: 3}, "D": {3: 1, 4: 2}}
    keys = {"rows": 2, "ways": True, "cost": 5, "wilds": ["W"], "tumbles": True, "triggers": {"S": {3: {"free": 3}}}}
    rising = {"tumbles": {"step": 1, "carry": True}}
    assert Slot(reels, pays, features={"free": rising}, **keys).rtp == Fraction(82266789, 30486250)
    orb_reels = [["A", "B", "x2", "C", "D"], list("BCWAD"), ["C", "x3", "D", "A", "B"], list("DACBW")]
    adding = {"reels": orb_reels, "triggers": {}, "multiplier_symbols": {"x2": 2, "x3": 3}, "accumulate": True}
    assert Slot(reels, pays, features={"free": adding}, **keys).rtp == Fraction(41907339, 9765625)


def test_a_cap_does_without_high_moments_of_a_step_if_they_take_many_long_counts(monkeypatch):
    def bounds():
        return ends(
            buy(orbs(tumbles=CARRIED_STEP, accumulate=False, triggers=RETRIGGER), max_win=900).bets["buys.free"].rtp
        )

    monkeypatch.setattr(capping, "by_carried_grids", lambda round, cap: ())
    low, high = bounds()
    monkeypatch.setattr(routes, "_SECONDS_FOR_MORE_TABLES", 0)
    rough_low, rough_high = bounds()
    assert rough_low < low < high <= rough_high
