"""Random small tumbling slots, by every route, against plain loops that share no code with the library."""

import random
from contextlib import suppress
from fractions import Fraction as F
from itertools import count

import pytest
import random_tumbles as families
from plain_slots import TooLarge, count_on
from plain_tumbles import PlainTumbles, limited, tumblers, tumbling
from tumble_checks import (
    agrees,
    check_drops,
    check_endless,
    check_spins,
    check_top_stops,
    note_of,
    spinning,
    take,
    watch_routes,
    within_reach,
    wrong_figures,
)

import oddsverify as ov
from oddsverify.games import Slot

# Random slots are full of slips.
pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]


MIXES = [families.one_spin, families.with_features, families.carried, families.holds]
NAMES = {"plain": "by the plain rule", "scan": "by a compiled scan", "histories": "by histories", "boxes": "by boxes"}
NAMES["ways"] = "by histories, with sums"


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, quick + slow))]


def check_route(route, seed, keys, plain, expected, endless):
    """Hold one route to the loops, and say whether it was really taken. Odd seeds work in tiny pieces."""
    with pytest.MonkeyPatch.context() as patch:
        take(patch, route, random.Random(seed) if seed % 2 else None)
        taken = watch_routes(patch)
        slot = Slot(**keys)
        assert wrong_figures(slot.figures(), expected) == {}
        check_spins(slot, plain)
        # A figure that is asked for first may take a shortcut.
        for name in ("hit_rate", "first_drop_rtp", "variance" if seed % 2 else "rtp"):
            assert agrees(Slot(**keys).figure(name), expected[name]), name
        for other in endless[:1]:
            check_endless(other)
        text = ov.sheet(slot).render()
    check_top_stops(text, plain)
    if route == "ways":  # The sheet may have had all its figures from a table of wins.
        return route in taken
    return any(NAMES[route] in note_of(text, mode) for mode in spinning(keys))


@pytest.mark.parametrize("seed", seeds(2, 25))
@pytest.mark.parametrize("family", MIXES)
def test_any_mix_of_keys_equals_plain_loops(family, seed):
    keys, plain, expected, endless = within_reach(family, seed, budget=2500)
    check_drops(Slot(**keys), plain, random.Random(seed))
    for route in ("plain", "scan"):
        check_route(route, seed, keys, plain, expected, endless)


@pytest.mark.parametrize("batch", seeds(1, 8))
@pytest.mark.parametrize(
    ("route", "family"),
    [
        ("scan", families.one_spin),
        ("histories", families.for_histories),
        ("ways", families.for_ways),
        ("boxes", families.for_boxes),
    ],
)
def test_each_compiled_route_is_taken_and_equals_plain_loops(route, family, batch):
    batch = range(100 + 8 * batch, 108 + 8 * batch)
    taken = [check_route(route, seed, *within_reach(family, seed, budget=3000)) for seed in batch]
    assert sum(taken) >= 2


REELS = [list(strip) for strip in ("ABCSBCAD", "BWDACSBC", "CADWCBSD")]
LINES = {"reels": REELS, "pays": {"A": {3: 6}, "B": {3: 2}, "C": {3: 1}, "D": {3: 1}}, "wilds": ["W"]}
LINES |= {"lines": [[1, 1, 1], [0, 0, 0], [2, 2, 2], [0, 1, 2], [2, 1, 0]], "tumbles": {"multipliers": [1, 2, 3]}}


@pytest.mark.parametrize(
    "name", ["rtp", "first_drop_rtp", "modes.base.drops.3.probability", "modes.base.longest_chain"]
)
def test_a_figure_that_is_slightly_off_is_caught(name):
    figures = Slot(**LINES).figures()
    figures[name] += F(1, 10**30)
    assert list(wrong_figures(figures, PlainTumbles(LINES).figures())) == [name]


def test_the_loops_by_hand():
    # Of the 9 pairs of stops, 4 show two of A. Above one A is the other, so 1 of those 4 wins again, doubled.
    keys = {"reels": [list("AAB")] * 2, "pays": {"A": {2: 1}}, "rows": 1, "tumbles": {"multipliers": [1, 2]}}
    plain = PlainTumbles(keys)
    assert plain.own_wins("base") == {0: F(5, 9), 1: F(3, 9), 3: F(1, 9)}
    ((tumbler, _),) = plain.tumblers("base")
    assert (tumbler.mean(), tumbler.mean(2)) == (F(6, 9), F(12, 9))


# Spins without end


@pytest.mark.parametrize("route", NAMES)
@pytest.mark.parametrize("rule", [{"lines": [[0] * 4]}, {"ways": True, "cost": 1}, {"anywhere": True, "cost": 1}])
def test_the_one_endless_spin_among_many_is_named(monkeypatch, route, rule):
    take(monkeypatch, route)
    # The strips hold the same symbols in the same order, each from another place.
    strip = list("ABCDEFG")
    pays = {symbol: {3: 1, 4: 2} for symbol in strip}
    keys = {"reels": [strip[at:] + strip[:at] for at in (0, 2, 3, 6)], "pays": pays, "rows": 1, "tumbles": True} | rule
    with pytest.raises(ov.OddsError, match="for ever"):
        Slot(**keys).figure("rtp")
    check_endless(keys)


@pytest.mark.parametrize("route", ["plain", "scan"])
def test_a_long_chain_that_ends_is_not_called_endless(monkeypatch, route):
    take(monkeypatch, route)
    slot = Slot([["A"] * 300 + ["B"], ["A", "A"]], {"A": {2: 1}}, rows=1, tumbles=True)
    assert (slot.rtp, slot.figure("modes.base.longest_chain")) == (150, 300)


@pytest.mark.parametrize("route", ["plain", "scan"])
def test_an_endless_spin_at_stops_that_never_come_is_no_error(monkeypatch, route):
    take(monkeypatch, route)
    reels = [[("A", 1), ("B", 0)], [("A", 0), ("B", 1)]]
    assert Slot(reels, {"A": {2: 1}, "B": {2: 1}}, rows=1, tumbles=True).rtp == 0


# Spins of any length


def solvable(family, seed):
    """The first slot from this seed whose spins end, but after any number of drops."""
    rng = random.Random(seed)
    while True:
        keys = family(rng)
        try:
            Slot(**keys)
            cost = keys.get("cost") or len(keys["lines"])
            modes = {name: list(tumblers(mode, cost, limited(4000))) for name, mode in spinning(keys).items()}
            starts = {one: one.first_drops() for parts in modes.values() for one, _ in parts}
            if any(len(one.reachable(first)) > 80 or one.is_endless(first) for one, first in starts.items()):
                continue
        except (TooLarge, ov.OddsError):
            continue
        if any(one.is_unbounded(starts[one]) for one, _ in modes["base"]):
            return keys, modes["base"]


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_spins_of_any_length_equal_the_solved_equations(seed):
    keys, parts = solvable(families.unbounded, seed)
    cost = parts[0][0].cost
    mean, square = (sum(chance * one.mean(power) for one, chance in parts) / cost**power for power in (1, 2))
    assert agrees(Slot(**keys).rtp, mean)
    assert agrees(Slot(**keys).variance, square - mean**2)


@pytest.mark.parametrize("seed", seeds(2, 20))
def test_a_cap_on_spins_of_any_length_equals_plain_iteration(seed):
    for attempt in count(1000 * seed):
        keys, parts = solvable(families.unbounded, attempt)
        cost = parts[0][0].cost
        # With huge weights, spins may go on too long to iterate.
        with suppress(TooLarge):
            expected = sum(chance * one.capped_mean(3 * cost) for one, chance in parts) / cost
            break
    assert agrees(Slot(**keys, max_win=3).rtp, expected)


def triggers(screen, place):
    return count_on(screen, "S") >= 2


def mean_of_two_spins(free):
    first = free.mean()
    if not tumbling(free.keys)["carry"]:
        return 2 * first
    places = range(len(free.multipliers))
    odds = [free.moments(lambda _, last, place=place: last == place, 0)[0] for place in places]
    return first + sum(odds[place] * free.mean(start=place) for place in places)


@pytest.mark.parametrize("seed", seeds(3, 30))
def test_bounds_by_iteration_hold_the_exact_figures(monkeypatch, seed):
    keys, _ = solvable(families.fresh_anywhere, seed)
    ((base, _),) = tumblers(spinning(keys)["base"], 2)
    ((free, _),) = tumblers(spinning(keys)["free"], 2)
    chance = base.moments(triggers, 0)[0]
    mean = base.mean() / 2
    expected = {"modes.free.trigger_probability": chance, "rtp": mean + chance * mean_of_two_spins(free) / 2}
    alone = keys | {"triggers": {"S": {2: {}}}, "features": {}}
    for route in ("plain", "scan"):
        take(monkeypatch, route)
        for name, value in expected.items():
            assert agrees(Slot(**keys).figure(name), value), (route, name)
        assert agrees(Slot(**alone).variance, base.mean(2) / 4 - mean**2, width=1e-5), route


def test_iteration_is_taken_for_fresh_cells(monkeypatch):
    weights = [("A", 1), ("B", 2), ("C", 2)]
    keys = {"reels": [weights] * 3, "pays": {"A": {4: 8}, "B": {4: 2, 6: 5}, "C": {4: 1, 6: 3}}, "rows": 2, "cost": 1}
    keys |= {"independent": True, "anywhere": True, "tumbles": True}
    exact = Slot(**keys).figures()
    take(monkeypatch, "scan")
    bounded = Slot(**keys).figures()
    assert isinstance(bounded["rtp"], ov.Bounds)
    in_both = exact.keys() & bounded.keys()
    assert {"rtp", "variance", "hit_rate"} <= in_both
    assert [name for name in in_both if not agrees(bounded[name], exact[name])] == []


# Counting plainly


def test_a_refusal_inside_plainly_is_not_remembered():
    rng = random.Random(0)
    reels = [rng.choices("ABCDEFG", k=15) for _ in range(3)]
    keys = {"reels": [*reels, list("ABCDEFG")], "pays": {"A": {3: 1, 4: 2}}, "ways": True, "cost": 1, "rows": 2}
    slot = Slot(**keys, tumbles=True, limit=1_000_000)
    with ov.plainly(), pytest.raises(ov.LimitError):
        slot.figure("rtp")
    assert slot.rtp == Slot(**keys, tumbles=True).rtp


def test_a_route_taken_inside_plainly_is_not_named_outside_it(monkeypatch):
    take(monkeypatch, "scan")
    slot = Slot(**LINES)
    with ov.plainly():
        assert NAMES["plain"] in note_of(ov.sheet(slot).render(), "base")
    note = note_of(ov.sheet(slot).render(), "base")
    assert NAMES["scan"] in note
    assert NAMES["plain"] not in note
