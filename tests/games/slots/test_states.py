"""The states of a feature share one count wherever they may, and nowhere else."""

import pytest

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.games.slots.engines.counting import MixtureCounter

REELS = [list(strip) for strip in ("ABSFB", "BWFAS", "FABWS")]
KEYS = {"reels": REELS, "pays": {"A": {2: 1, 3: 10}, "B": {3: 3}, "F": {3: 1}}, "wilds": ["W"], "rows": 2}
KEYS |= {"lines": [[0, 0, 0], [1, 1, 1]], "max_win": 30}


def fish_and_wilds(window):
    return window.count("F"), window.count("W")


def collecting(state):
    """Wilds collect the fish, and the third wild of a series multiplies all later spins."""
    spins_left, wilds = state

    def effect(sights):
        fish, new_wilds = map(sum, zip(*sights, strict=True))
        plays = {"fish": fish * new_wilds}
        if spins_left > 1:
            plays["free", (spins_left - 1, min(3, wilds + new_wilds))] = 1
        return {"plays": plays}

    return {"triggers": {}, "watch": fish_and_wilds, "effect": effect, "multiplier": "5/2" if wilds == 3 else 1}


def collector(spins):
    features = {"free": collecting, "fish": ov.Bet.from_multipliers({1: 3, 7: 1})}
    return Slot(**KEYS, triggers={"S": {3: {("free", (spins, 0)): 1}}}, features=features)


def assert_equals_the_plain_count(make):
    figures = make().figures()
    with ov.plainly():
        assert figures == make().figures()


def test_a_collector_equals_the_plain_count():
    assert_equals_the_plain_count(lambda: collector(spins=3))


DIFFERENCES = {
    "multiplier": 3,
    "pays": {"A": {2: 2, 3: 10}, "B": {3: 3}, "F": {3: 1}},
    "lines": [[0, 1, 0], [1, 1, 1]],
    "both_ways": True,
    "wilds": {"W": 2},
    "expanding": ["W"],
    "scatters": {"S": {2: 1}},
    "reels": [REELS[0] + ["A"], *REELS[1:]],
    "multiplier_symbols": {"S": 2},
}


@pytest.mark.parametrize("key", DIFFERENCES)
def test_states_that_differ_in_a_key_keep_their_own_figures(key, slips_accepted):
    def free(level):
        triggers = {"S": {2: {("free", level + 1): 1}, 3: {("free", level + 1): 2}}} if level < 2 else {}
        return {"triggers": triggers} | ({key: DIFFERENCES[key], "wild_multipliers": "add"} if level == 1 else {})

    assert_equals_the_plain_count(lambda: Slot(**KEYS, triggers={"S": {3: {("free", 0): 2}}}, features={"free": free}))


def test_more_states_take_no_more_counts(monkeypatch):
    counted = []
    outcomes = MixtureCounter.outcomes
    monkeypatch.setattr(MixtureCounter, "outcomes", lambda *given: counted.append(given) or outcomes(*given))
    assert collector(spins=4).rtp > 0
    for_four_spins = len(counted)
    assert collector(spins=12).rtp > 0
    assert len(counted) == 2 * for_four_spins


def test_an_effect_that_returns_a_float_is_refused_after_an_equal_whole_number():
    with pytest.raises(ov.OddsError, match="float"):
        Slot(**KEYS, watch=["S"], effect=lambda sights: {"prize": 1.0 if "S" in sights[2] else 1}).figure("rtp")


IN_EVERY_STATE = {
    "a line awards": {"pays": KEYS["pays"] | {"F": {3: ov.Win(1, then={"fish": 2})}}},
    "special": {"special": {"A": 1, "B": 2}},
    "sticky": {"sticky": ["W"], "max_plays": 2},
    "accumulate": {"multiplier_symbols": {"F": 2}, "accumulate": True, "max_plays": 3},
    "mystery": {"mystery": {"F": {"A": 1, "B": 2}}},
    "one_of": {"one_of": [{"weight": 1, "multiplier": 5}, {"weight": 2, "both_ways": True}]},
}


@pytest.mark.parametrize("mix", IN_EVERY_STATE)
def test_states_that_share_a_count_equal_the_plain_count(mix, slips_accepted):
    def free(level):
        triggers = {"S": {2: {("free", level + 1): 1}}} if level < 2 else {}
        return {"triggers": triggers, "multiplier": level + 1} | IN_EVERY_STATE[mix]

    features = {"free": free, "fish": ov.Bet.from_multipliers({1: 3, 7: 1})}
    assert_equals_the_plain_count(lambda: Slot(**KEYS, triggers={"S": {3: {("free", 0): 1}}}, features=features))


def test_the_higher_moments_of_states_equal_those_of_the_plain_count():
    bounds = collector(spins=3).bets["spin"].round.power_bounds(4)
    with ov.plainly():
        assert bounds == collector(spins=3).bets["spin"].round.power_bounds(4)
