"""Slots with a top reel, against a play of every stop that shares no code with the library."""

import math
import random
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from plain_slots import chances, merged
from tumble_checks import take, watch_routes

import oddsverify as ov
from oddsverify import checker
from oddsverify.games import Slot

pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]

REELS = [list("ABCSD"), list("BCWADS"), list("CSDAB"), list("DACBW")]
PAYS = {"A": {3: 4, 4: 10}, "B": {3: 2, 4: 5}, "C": {3: 1, 4: 3}, "D": {3: 1, 4: 2}}
TOPPED = {"reels": REELS, "pays": PAYS, "rows": 2, "ways": True, "cost": 5, "wilds": {"W": 1}, "tumbles": True}
TOPPED["top_reel"] = {"strip": list("AWBDC"), "over": [1, 2]}


class Endless(Exception):
    pass


def wins_on(keys, screen):
    """Give what a screen wins, and for each reel the symbols that go from it."""
    credits = 0
    going = [set() for _ in screen]
    for symbol, prizes in keys["pays"].items():
        serving = {symbol: 1} | keys["wilds"]
        counts = [sum(serving.get(cell, 0) for cell in window) for window in screen]
        if keys.get("ways"):
            length = [*counts, 0].index(0)
            size = length
            ways = math.prod(counts[:length])
        else:
            length = len(screen)
            size = sum(counts) if any(symbol in window for window in screen) else 0
            ways = 1
        if reached := [count for count in prizes if count <= size]:
            credits += ways * prizes[max(reached)]
            for reel in range(length):
                going[reel] |= set(serving)
    return credits, going


def drops_from(keys, stops, top_stop):
    """List the screens of one spin, each with its win."""
    reels = keys["reels"]
    strip = keys["top_reel"]["strip"]
    over = keys["top_reel"]["over"]
    places = list(stops)
    windows = [
        [reel[(at + row) % len(reel)] for row in range(keys["rows"])] for reel, at in zip(reels, stops, strict=True)
    ]
    top = []
    drops = []
    while len(drops) < 25:
        while len(top) < len(over):
            top.append(strip[top_stop % len(strip)])
            top_stop += 1
        above = {reel: [cell] for reel, cell in zip(over, top, strict=True)}
        screen = tuple(tuple(above.get(reel, []) + window) for reel, window in enumerate(windows))
        credits, going = wins_on(keys, screen)
        settings = keys["tumbles"] if isinstance(keys["tumbles"], dict) else {}
        drops.append((screen, credits * (1 + settings.get("step", 0) * len(drops))))
        if not credits or not keys["tumbles"]:
            return drops
        top = [cell for reel, cell in zip(over, top, strict=True) if cell not in going[reel]]
        for reel, window in enumerate(windows):
            window[:] = [cell for cell in window if cell not in going[reel]]
            while len(window) < keys["rows"]:
                places[reel] -= 1
                window.insert(0, reels[reel][places[reel] % len(reels[reel])])
    raise Endless


def plain_wins(keys):
    """Give the chance of each win in credits. Two or more of S on the last screen pay 3 total bets."""
    wins = Counter()
    strips = [*keys["reels"], keys["top_reel"]["strip"]]
    for *stops, top_stop in product(*(range(len(strip)) for strip in strips)):
        drops = drops_from(keys, stops, top_stop)
        last_screen, _ = drops[-1]
        scatters_win = "scatters" in keys and sum(window.count("S") for window in last_screen) >= 2
        wins[sum(win for _, win in drops) + (3 * keys["cost"] if scatters_win else 0)] += 1
    return {win: F(count, wins.total()) for win, count in wins.items()}


def check_moments(slot, wins):
    mean = sum(win * chance for win, chance in wins.items()) / slot.cost
    assert slot.rtp == mean
    assert slot.variance == sum((win / slot.cost - mean) ** 2 * chance for win, chance in wins.items())
    assert slot.hit_rate == 1 - wins.get(0, 0)


def random_game(seed, way_to_pay="ways", tumbles=True):
    """Give the first game from a seed whose spins all end, with its wins. The top reel reaches far to the right."""
    rng = random.Random(seed)
    while True:
        count = rng.randint(4, 6)
        reels = [rng.sample("ABCDS", 4), *(rng.sample("ABCDSWV", rng.randint(2, 3)) for _ in range(count - 1))]
        reels[1] = rng.sample("ABCDSW", 5)
        shortest = (2, 2, 3) if way_to_pay == "ways" else (5, 6)
        pays = {one: {size: rng.randint(1, 9) for size in range(rng.choice(shortest), 7)} for one in "ABCD"}
        over = list(range(rng.randint(1, 3), count - rng.choice([0, 0, 0, 1])))
        keys = {"reels": reels, "pays": pays, "rows": rng.randint(1, 2), "cost": 2, way_to_pay: True}
        keys["wilds"] = {"W": 1, "V": 2 if way_to_pay == "ways" else 1}
        keys["top_reel"] = {"strip": rng.choices("AABBCDSW", k=rng.randint(2, 6)), "over": over or [1]}
        keys["scatters"] = {"S": {2: 3}}
        keys["tumbles"] = tumbles and {"step": 1}
        try:
            return keys, plain_wins(keys)
        except Endless:
            continue


def test_the_example_has_its_figures():
    slot = Slot(**TOPPED)
    assert (slot.rtp, slot.hit_rate) == (F(17437, 6250), F(218, 375))
    assert slot.figure("modes.base.cycle") == 750 * 5


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("tumbles", [False, True])
@pytest.mark.parametrize("way_to_pay", ["ways", "anywhere"])
def test_every_win_equals_a_play_of_every_stop(way_to_pay, tumbles, seed):
    keys, wins = random_game(seed, way_to_pay, tumbles)
    check_moments(Slot(**keys), wins)
    assert merged(chances(Slot(**keys).spin().multipliers)) == wins
    with ov.plainly():
        check_moments(Slot(**keys), wins)


@pytest.mark.parametrize("batch", [0, pytest.param(1, marks=pytest.mark.slow), pytest.param(2, marks=pytest.mark.slow)])
def test_the_sums_over_histories_equal_a_play_of_every_stop(monkeypatch, batch):
    taken = watch_routes(monkeypatch)
    counted = 0
    for seed in range(15 * batch, 15 * batch + 15):
        take(monkeypatch, "ways", random.Random(seed))
        keys, wins = random_game(seed)
        slot = Slot(**keys)
        taken.clear()
        check_moments(slot, wins)
        counted += "ways" in taken
        by_award = slot.bets["spin"].round.features.paid_spin.spin(()).moments_by_award(4)
        assert sum(moments[4] for moments in by_award.values()) == sum(win**4 * p for win, p in wins.items())
    assert counted >= 12


@pytest.mark.parametrize(("route", "way_to_pay"), [("boxes", "anywhere"), ("histories", "ways")])
def test_a_route_that_knows_no_top_reel_gives_way(monkeypatch, route, way_to_pay):
    keys, wins = random_game(0, way_to_pay)
    take(monkeypatch, route)
    taken = watch_routes(monkeypatch)
    check_moments(Slot(**keys), wins)
    assert not taken


HOLD = {"coin": "S", "respins": 1, "lands": "1/10", "values": {1: 1}}
MIXES = {
    "becomes": {"becomes": {"A": {"B": 1, "S": 1}}},
    "multiplier symbols": {"multiplier_symbols": {"S": 2}, "tumbles": True},
    "an effect": {"watch": ["S"], "effect": lambda sights: {"prize": 1} if sights[1][0] else None},
    "coins": {"triggers": {"S": {3: {"coins": 1}}}, "features": {"coins": {"hold": HOLD}}, "tumbles": True},
    "heights": {"rows": {1: 1, 2: 3}, "tumbles": True},
}


@pytest.mark.parametrize("mix", MIXES)
def test_a_mix_of_keys_equals_the_plain_count(monkeypatch, mix):
    keys = TOPPED | {"reels": [strip[:4] for strip in REELS[:3]], "pays": {"B": {3: 2}, "C": {2: 1, 3: 3}}}
    keys |= {"top_reel": {"strip": list("SWBAC"), "over": [1, 2]}, "tumbles": False} | MIXES[mix]
    with ov.plainly():
        plain = Slot(**keys)
        expected = plain.rtp, plain.variance, plain.hit_rate
    take(monkeypatch, "ways")
    slot = Slot(**keys)
    assert (slot.rtp, slot.variance, slot.hit_rate) == expected


@pytest.mark.parametrize("route", ["plain", "ways"])
def test_a_mystery_symbol_and_weights_act_on_the_top_reel(monkeypatch, route):
    take(monkeypatch, route)
    reels = [strip[:4] for strip in REELS]
    keys = TOPPED | {"reels": reels, "top_reel": {"strip": [("M", 3), ("W", 0), ("D", 1)], "over": [2, 3]}}
    expected = 0
    for into, chance in {"A": F(1, 3), "B": F(2, 3)}.items():
        revealed = keys | {"top_reel": {"strip": [into, "W", "D"], "over": [2, 3]}}
        for stops, (top_stop, weight) in product(product(range(4), repeat=4), {0: 3, 2: 1}.items()):
            drops = drops_from(revealed, stops, top_stop)
            expected += chance * weight * sum(win for _, win in drops) / (4**5 * 5)
    assert Slot(**keys, mystery={"M": {"A": 1, "B": 2}}).rtp == expected


@pytest.mark.parametrize("tumbles", [False, True])
def test_single_screens_take_the_top_stop_last(tumbles):
    keys = TOPPED | {"tumbles": tumbles}
    slot = Slot(**keys)
    rng = random.Random(0)
    for _ in range(60):
        *stops, top_stop = every_stop = [rng.randrange(5) for _ in range(5)]
        expected = drops_from(keys, stops, top_stop)
        assert slot.drops(every_stop) == expected
        assert slot.screen(every_stop) == expected[0][0]
        assert slot.win(slot.screen(every_stop)) == sum(win for _, win in expected)
    assert tumbles or slot.win(["AB", "WCD", "ASD", "CB"]) == 4
    with pytest.raises(ov.OddsError, match="last a stop for the top reel"):
        slot.screen([0, 0, 0, 0])
    with pytest.raises(ov.OddsError, match="the top reel has no stop 5"):
        slot.screen([0, 0, 0, 0, 5])
    with pytest.raises(ov.OddsError, match="share a draw"):
        slot.screens()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ways": False, "lines": [[0] * 4]}, "top_reel cannot go with lines"),
        ({"ways": False, "clusters": True}, "top_reel cannot go with clusters"),
        ({"independent": True}, "top_reel cannot go with independent"),
        ({"expanding": ["W"]}, "top_reel cannot go with expanding"),
        ({"triggers": {"S": {3: {"free": 1}}}, "features": {"free": {"sticky": ["W"]}}}, "cannot go with sticky"),
        ({"top_reel": {"strip": ["A"]}}, "top_reel needs its strip"),
        ({"top_reel": {"strip": [], "over": [1]}}, "the top reel has no stop"),
        *(({"top_reel": {"strip": ["A"], "over": over}}, "cannot lie over") for over in ([], [0], [1, 3], [2, 1], [4])),
    ],
)
def test_a_mix_with_no_meaning_is_refused_by_name(keys, message):
    with pytest.raises(ov.OddsError, match=message):
        Slot(**TOPPED | {"tumbles": False} | keys)


def test_the_sheet_has_the_strip_and_a_certificate_does_not_leave_it_out(tmp_path):
    slot = Slot(**TOPPED | {"tumbles": False})
    assert "is A, W, B, D, C." in " ".join(ov.sheet(slot).render().split())
    ov.certify(slot, tmp_path / "slot.json")
    assert f"spin.rtp = {slot.rtp}" in "\n".join(checker.check((tmp_path / "slot.json").read_bytes()))
