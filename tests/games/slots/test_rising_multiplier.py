"""Tumbles whose multiplier rises by a step, against plays of every stop and against closed forms."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from tumble_checks import take

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.games.slots.awards import NO_AWARD

REELS = [list("ABCSD"), list("BCWADS"), list("CSDAB"), list("DACBW")]
PAYS = {"A": {3: 4, 4: 10}, "B": {3: 2, 4: 5}, "C": {3: 1, 4: 3}, "D": {3: 1, 4: 2}}
WAYS = {"reels": REELS, "pays": PAYS, "rows": 2, "ways": True, "cost": 5, "wilds": ["W"]}
STEP = F(3, 2)


def carrying_spin(keys, trigger, multiplier=1):
    """Give a spin of a feature that carries its step, and that starts at a multiplier."""
    free = {"tumbles": {"step": STEP, "carry": True}, "max_plays": 2}
    slot = Slot(**keys, tumbles=True, triggers=trigger, features={"free": free})
    return slot.bets["spin"].round.features["free"].spin((("tumbles", F(multiplier)),))


@pytest.mark.parametrize("route", ["plain", "scan", "histories", "ways"])
def test_a_step_pays_as_the_list_of_its_multipliers(monkeypatch, route):
    listed = Slot(**WAYS, tumbles={"multipliers": [1 + STEP * drop for drop in range(40)]})
    expected = listed.rtp, listed.variance, listed.drops([0, 2, 2, 0])
    take(monkeypatch, route)
    stepped = Slot(**WAYS, tumbles={"step": STEP})
    assert (stepped.rtp, stepped.variance, stepped.drops([0, 2, 2, 0])) == expected


@pytest.mark.parametrize("route", ["plain", "scan", "histories", "ways"])
def test_carried_moments_equal_a_play_of_every_stop(monkeypatch, route):
    keys = WAYS | {"scatters": {"S": {2: 3}}}
    unmultiplied = Slot(**keys, tumbles=True)
    expected = Counter()
    for stops in product(*(range(len(strip)) for strip in REELS)):
        *winning, (last_screen, prize) = unmultiplied.drops(stops)
        scaled = sum(win for _, win in winning)
        flat = prize + STEP * sum(drop * win for drop, (_, win) in enumerate(winning))
        retriggers = sum(window.count("S") for window in last_screen) >= 3
        for a, b, d in product(range(4), repeat=3):
            if a + b + d <= 3:
                expected[retriggers, a, b, d] += scaled**a * flat**b * (STEP * len(winning)) ** d / 750
    take(monkeypatch, route)
    moments = carrying_spin(keys, {"S": {3: {"free": 1}}}, multiplier=7).carried_moments(3)
    found = {(award != NO_AWARD, *powers): part for award, parts in moments.items() for powers, part in parts.items()}
    assert found == dict(expected)


def test_a_step_without_a_longest_spin_has_the_moments_of_a_geometric_length():
    # Each drop wins 1 with the chance 1/3, and leaves the one cell empty.
    keys = {"reels": [list("ABS")], "pays": {"A": {1: 1}}, "rows": 1, "independent": True}
    chances = {length: F(2, 3) * F(1, 3) ** length for length in range(80)}
    moments = carrying_spin(keys, {"S": {1: {"free": 1}}}).carried_moments(2)
    for a, b, d in moments[NO_AWARD]:
        expected = sum(p * n**a * (STEP * n * (n - 1) / 2) ** b * (STEP * n) ** d for n, p in chances.items())
        assert abs(moments[NO_AWARD][a, b, d] - expected / 2) < 1e-25
    assert Slot(**keys, tumbles={"step": 1}).rtp == F(3, 4)


@pytest.mark.parametrize(
    ("tumbles", "message"),
    [({"step": 1, "multipliers": [1, 2]}, "multipliers or a step"), ({"step": 0}, "the step of tumbles")],
)
def test_a_step_with_no_meaning_is_refused(tumbles, message):
    with pytest.raises(ov.OddsError, match=message):
        Slot(**WAYS, tumbles=tumbles)
