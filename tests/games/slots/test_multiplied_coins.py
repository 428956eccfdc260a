"""A hold and win whose coins may multiply, against plain loops over every draw of every coin."""

import math
import random
from fractions import Fraction as F
from itertools import product

import pytest
import tumble_checks
from plain_slots import PlainSlot, Step, chances, merged

import oddsverify as ov
from oddsverify.games import Slot

HOLD = {"coin": "orb", "respins": 3, "lands": "1/10", "values": {1: 5, 2: 3}}
MULTIPLYING = {"multipliers": {2: 1, 3: 1}, "combine": "multiply"}


def keys_with(hold, **keys):
    usual = {"reels": [["bell", "plum", "plum", "plum", "orb"]] * 3, "pays": {"bell": {3: 20}, "plum": {3: 2}}}
    usual |= {"rows": 1, "triggers": {"orb": {2: {"coins": 1}}}, "features": {"coins": {"hold": HOLD | hold}}}
    return usual | keys


class EveryCoin(PlainSlot):
    def steps_of_respin(self, respin):
        if respin.coins is None or not self.is_last(respin):
            return super().steps_of_respin(respin)
        hold = self.hold_of(respin.name)
        kinds = [((F(value), None), weight) for value, weight in hold["values"].items()]
        kinds += [((0, F(times)), weight) for times, weight in hold["multipliers"].items()]
        combine = sum if hold["combine"] == "add" else math.prod
        full = hold.get("full", 0) if respin.coins == self.cells() else 0
        wins = []
        for coins in product(chances(kinds), repeat=respin.coins):
            multipliers = [times for (_, times), _ in coins if times]
            win = sum(value for (value, _), _ in coins) * (combine(multipliers) if multipliers else 1) + full
            wins.append((win * self.cost, math.prod(chance for _, chance in coins)))
        return [Step(chance, win, []) for win, chance in merged(wins).items()]


def random_keys(rng):
    hold = {
        "values": {value: rng.randint(1, 4) for value in rng.sample([0, "1/2", 1, 7], 2)},
        "multipliers": {times: rng.randint(1, 2) for times in rng.sample([1, "3/2", 2, 5], rng.randint(1, 2))},
        "combine": rng.choice(["add", "multiply"]),
        "full": rng.choice([0, 10]),
        "respins": rng.choice([1, 3]),
    }
    keys = {"cost": rng.choice([1, 4]), "buys": {"bonus": {"cost": 5, "plays": {"coins": 2}}}}
    if rng.random() < 0.5:
        keys["max_win"] = rng.choice([8, 30])
    if rng.random() < 0.5:
        keys |= {"rows": [1, 2, 1], "lines": [[0, 0, 0], [0, 1, 0]]}
    return keys_with(hold, **keys)


@pytest.mark.parametrize("seed", range(12))
def test_random_holds_agree_with_every_draw(seed):
    keys = random_keys(random.Random(seed))
    figures = Slot(**keys).figures()
    assert tumble_checks.wrong_figures(figures, EveryCoin(keys).figures()) == {}
    parts = [name for name in figures if name.startswith("modes.coins.") and name.endswith(".contribution")]
    parts.remove("modes.coins.contribution")
    assert sum(figures[name] for name in parts) == figures["modes.coins.contribution"]


def test_a_small_hold_and_its_sheet():
    slot = Slot(**keys_with(MULTIPLYING))
    assert slot.rtp == F(30683171, 31250000)
    assert "The product of those multiplies the values." in " ".join(str(ov.sheet(slot)).split())


def test_the_figures_of_values_and_multipliers_where_the_screen_always_fills():
    slot = Slot(**keys_with(MULTIPLYING | {"lands": 1}))
    plays = slot.figure("modes.coins.plays")
    assert slot.figure("modes.coins.multipliers.probability") == 1 - F(8, 10) ** 3
    assert slot.figure("modes.coins.values.2.probability") == 1 - F(7, 10) ** 3
    assert slot.figure("modes.coins.values.2.contribution") == plays * 3 * F(3, 10) * 2


def test_a_large_hold_has_its_moments_though_its_wins_are_too_many_to_list():
    values = dict.fromkeys([1, 2, 3, 5, 8, 13, 50, 101, 1000], 100)
    multipliers = dict.fromkeys([2, 3, 5, 7, 11], 1)
    hold = {"values": values, "multipliers": multipliers, "combine": "multiply", "lands": 1}
    slot = Slot(**keys_with(hold, rows=5, lines=[[0, 0, 0]]))
    # One of the 15 coins gives its value, and each of the others multiplies it, by 1 if it has a value of its own.
    assert slot.figure("modes.coins.average_win") == 15 * F(100 * sum(values), 905) * F(900 + 28, 905) ** 14
    assert slot.variance > 0


@pytest.mark.parametrize(
    ("hold", "message"),
    [
        ({"multipliers": {2: 1}}, 'combine is "multiply" or "add"'),
        ({"combine": "add"}, "no multipliers to combine"),
        (MULTIPLYING | {"combine": "sum"}, "unknown way to combine"),
        (MULTIPLYING | {"multipliers": {"0.5": 1}}, "1 or more"),
        (MULTIPLYING | {"multipliers": {2: 1, "2": 1}}, "stands twice"),
        (MULTIPLYING | {"multipliers": {"1": {"5": 1}}}, 'write it in quotes, as "1.5"'),
        (MULTIPLYING | {"multipliers": [2, 3]}, "must be a mapping"),
        (MULTIPLYING | {"values": ov.Bet.from_multipliers({1: 5})}, "write the values out"),
    ],
)
def test_multipliers_with_no_meaning_are_refused(hold, message):
    with pytest.raises(ov.OddsError, match=message):
        Slot(**keys_with(hold))
