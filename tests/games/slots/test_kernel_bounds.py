"""Slots at the edges of what fixed-width numbers hold, against plain loops that share no code with the library.

At its bound a game must take the compiled route, and one past it another. The figures must be right either way.
"""

import random
import sys
from fractions import Fraction as F

import numpy as np
import pytest
from extreme_slots import EXTREMES, STYLES, extreme_keys
from plain_slots import TooLarge, chances, merged
from plain_tumbles import DEFAULTS, Endless, PlainTumbles, tumblers
from tumble_checks import agrees, take, watch_routes, wrong_figures

import oddsverify as ov
from oddsverify.doubts import DOUBTS
from oddsverify.games import Slot
from oddsverify.games.slots.engines.grouping import numbered

pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]

WORD = 2**62


def odd_slot(keys):
    return Slot(**keys, accept=list(DOUBTS))


def routes_that_count(keys, route, seams=None, plain=None):
    """Ask for a route, hold the slot's figures to the plain loops, and give the compiled routes that were taken."""
    plain = plain or PlainTumbles(keys)
    with pytest.MonkeyPatch.context() as patch:
        take(patch, route, seams)
        taken = watch_routes(patch)
        slot = odd_slot(keys)
        assert slot.rtp == plain.figures()["rtp"]
        assert merged(chances(slot.spin().multipliers)) == plain.own_wins("base")
        assert wrong_figures(slot.figures(), plain.figures()) == {}
    return set(taken)


def check_extreme(extreme, route, seed, tumbles=True):
    rng = random.Random(seed)
    while True:
        keys = extreme_keys(rng, extreme, route, tumbles)
        try:
            plain = PlainTumbles(keys, budget=1500)
            if plain.figures()["rtp"]:
                return routes_that_count(keys, route, rng if seed % 2 else None, plain)
        except (Endless, TooLarge):
            continue


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("route", STYLES)
@pytest.mark.parametrize("extreme", EXTREMES)
def test_an_extreme_slot_that_tumbles_equals_plain_loops(extreme, route, seed):
    check_extreme(extreme, route, seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("extreme", EXTREMES)
def test_an_extreme_slot_that_does_not_tumble_equals_plain_loops(extreme, seed):
    check_extreme(extreme, "scan", seed, tumbles=False)


def stopping(symbols, *stops, weight=1):
    """A strip on which only some stops have weight."""
    return [(symbol, weight * (stop in stops)) for stop, symbol in enumerate(symbols)]


def tumbling(style, reels, pays, **keys):
    paying = {} if style == "lines" else {style: True}
    return {"reels": reels, "pays": pays, "rows": 1, "stop_row": 0, "cost": 1, "tumbles": True} | paying | keys


# Each function gives the keys of a slot of some size.


def with_symbols(count, style):
    symbols = [f"P{number}" for number in range(count)]
    strip = stopping(symbols, 0, count - 1)
    last = stopping(symbols[::-1], 0, 1, count - 1)
    return tumbling(style, [strip, strip[::-1] + strip[:1], last], {one: {2: 1, 3: 5} for one in symbols[-14:]})


def with_paying_symbols(count):
    symbols = [f"P{number}" for number in range(count)]
    reels = [stopping([*symbols, "x"], count - 2, count - 1), stopping([*symbols, "y", "z"], count - 2, count - 1)]
    return tumbling("anywhere", reels, {symbol: {2: 1} for symbol in symbols})


def with_screen(reels, rows, style):
    strip = "A" * rows + "BC" * rows
    strips = [stopping(strip, 0)] * (reels - 1) + [stopping(strip, 0, 1, rows)]
    longest = reels * rows if style in ("anywhere", "clusters") else reels
    pays = {"A": {2: 1, longest - 1: 2, longest: 7}}
    lines = {"lines": [[0] * reels, [rows - 1] * reels][:rows]} if style == "lines" else {}
    return tumbling(style, strips, pays, rows=rows, **lines)


def with_lines(count):
    lines = [[number // 6**reel % 6 for reel in range(4)] for number in range(count)]
    reels = [stopping("AABABAxxxxxx", 0, 1), stopping("BAABABxxxxxx", 0), stopping("ABABBAx", 0), list("AB")]
    return tumbling("lines", reels, {"A": {2: 1, 3: 4, 4: 9}, "B": {3: 2}}, rows=6, lines=lines)


def with_chain(drops, style):
    reels = [stopping("B" + "A" * drops, 1, drops), ["A"], ["B"]]
    return tumbling(style, reels, {"A": {2: 1}})


def with_prize(prize, style):
    return tumbling(style, [list("ABB"), list("AAB"), list("AB")], {"A": {2: prize}})


def with_weight(weight, style, tumbles=True):
    """The first reel weighs so much in all."""
    reels = [[("A", weight - 1), ("B", 1)], stopping("AB", 0), stopping("BA", 1)]
    return tumbling(style, reels, {"A": {2: 1}}, tumbles=tumbles)


def with_wild(times):
    reels = [list("AB"), *[stopping("WB", 0)] * 3, list("WAB")]
    return tumbling("ways", reels, {"A": {2: 1, 5: 2}}, wilds={"W": times})


def with_counted_symbols(count, style):
    """Three cells give each count four values."""
    scatters = [f"S{number}" for number in range(count)]
    strip = stopping([*scatters, "A"], count - 1, count)
    return tumbling(style, [strip] * 3, {"A": {2: 1}}, scatters={symbol: {3: 5} for symbol in scatters})


def with_awards(kinds):
    """Each kind of award has a digit, and one spin wins the last kind twice."""
    symbols = [f"P{number}" for number in range(kinds)]
    pays = {symbol: {2: ov.Win(1, then={"free": 1 + number})} for number, symbol in enumerate(symbols)}
    reels = [stopping(["x", symbols[-1], symbols[-1]], 1, 2), [symbols[-1]]]
    return tumbling("lines", reels, pays, features={"free": {"pays": {symbols[-1]: {2: 1}}, "tumbles": False}})


# A drop's pay is bounded by the top prize times the lines (twice), the ways or the cells; a spin has 1,001 drops.
EDGES = {
    "127 symbols, scan": ("scan", lambda past: with_symbols(127 + past, "clusters")),
    "127 symbols, histories": ("histories", lambda past: with_symbols(127 + past, "lines")),
    "14 paying symbols": ("boxes", lambda past: with_paying_symbols(14 + past)),
    "8 rows, scan": ("scan", lambda past: with_screen(4, 8 + past, "lines")),
    "8 rows, histories": ("histories", lambda past: with_screen(4, 8 + past, "ways")),
    "8 rows, boxes": ("boxes", lambda past: with_screen(4, 8 + past, "anywhere")),
    "63 cells, lines": ("scan", lambda past: with_screen(63 + past, 1, "lines")),
    "63 cells, ways": ("scan", lambda past: with_screen(63 + past, 1, "ways")),
    "63 cells, clusters": ("scan", lambda past: with_screen(9 - past, 7 + past, "clusters")),
    "63 cells, boxes": ("boxes", lambda past: with_screen(9 - past, 7 + past, "anywhere")),
    "1,024 lines": ("histories", lambda past: with_lines(1024 + past)),
    "999 drops, scan": ("scan", lambda past: with_chain(999 + past, "lines")),
    "999 drops, boxes": ("boxes", lambda past: with_chain(999 + past, "anywhere")),
    "1,000 drops, histories": ("histories", lambda past: with_chain(1000 + past, "ways")),
    "a prize, scan": ("scan", lambda past: with_prize(WORD // (1001 * 2) + past, "lines")),
    "a prize, histories": ("histories", lambda past: with_prize(WORD // 1001 + past, "ways")),
    "a prize, boxes": ("boxes", lambda past: with_prize(WORD // (1001 * 3) + past, "anywhere")),
    "a weight, scan": ("scan", lambda past: with_weight(WORD - 1 + past, "ways")),
    "a weight, histories": ("histories", lambda past: with_weight(WORD - 1 + past, "ways")),
    "a weight, boxes": ("boxes", lambda past: with_weight(WORD // 3 + past, "anywhere")),
    "2**35 ways": ("histories", lambda past: with_wild(127 + past)),
    "26 counts, scan": ("scan", lambda past: with_counted_symbols(26 + past, "clusters")),
    "26 counts, histories": ("histories", lambda past: with_counted_symbols(26 + past, "ways")),
    "digits of awards": ("scan", lambda past: with_awards(20 + past)),
}


@pytest.fixture
def deep_recursion():
    """The plain loops call themselves for each drop."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(10_000)
    yield
    sys.setrecursionlimit(before)


@pytest.mark.usefixtures("deep_recursion")
@pytest.mark.parametrize("edge", EDGES)
def test_a_route_counts_at_its_bound_and_gives_way_one_past_it(edge):
    route, keys = EDGES[edge]
    assert route in routes_that_count(keys(0), route)
    assert route not in routes_that_count(keys(1), route)


def test_clusters_without_tumbles_are_scanned_while_a_reels_weight_fits():
    assert routes_that_count(with_weight(WORD - 1, "clusters", tumbles=False), "scan") == {"scan without tumbles"}
    assert routes_that_count(with_weight(WORD, "clusters", tumbles=False), "scan") == set()


@pytest.mark.parametrize("lines", [62, 63, 124, 125])
def test_lines_that_fill_a_word_or_start_the_next(lines):
    assert routes_that_count(with_lines(lines), "scan") == {"scan"}


@pytest.mark.parametrize("copies", [*range(12, 18), *range(60, 66), 255, 256])
def test_a_strips_running_sums_may_wrap_round(copies):
    paying = "ABCDEFGHIJKLM"
    strip = [(symbol, int(symbol in "CM")) for symbol in paying]
    strip += [("Z", 0)] * copies + [("A", 1), ("B", 0), ("x", 0), ("x", 0)]
    keys = tumbling("anywhere", [strip] * 3, {symbol: {3: 10} for symbol in paying}, rows=2, scatters={"Z": {2: 5}})
    assert routes_that_count(keys, "boxes") == {"boxes"}


@pytest.mark.parametrize("bits", [31, 32, 53, 61, 62, 63, 64])
@pytest.mark.parametrize("style", ["lines", "ways", "anywhere"])
def test_weights_and_prizes_without_tumbles_pass_from_words_to_pythons_integers(style, bits):
    for size in (2**bits - 1, 2**bits):
        routes_that_count(with_weight(size, style, tumbles=False), "plain")
        routes_that_count(with_prize(size, style) | {"tumbles": False}, "plain")


def test_a_count_too_large_for_a_word_is_simply_never_reached():
    pays = {symbol: {2: 1} for symbol in "ABCD"} | {"E": {2**64: 1}}
    routes_that_count(tumbling("anywhere", [list("ABCDE")] * 3, pays, tumbles=False), "plain")


def test_boxes_count_a_symbol_that_also_pays_without_the_wilds(monkeypatch):
    reels = [list("AWBCBD"), list("BADWC"), list("CBDAB"), list("DCWBA")]
    pays = {"A": {4: 3}, "B": {5: 2}}
    keys = tumbling("anywhere", reels, pays, rows=2, wilds=["W"], multiplier_symbols={"B": 2})
    plain = chances(odd_slot(keys).spin().multipliers)
    taken = watch_routes(monkeypatch)
    take(monkeypatch, "boxes")
    assert chances(odd_slot(keys).spin().multipliers) == plain
    assert taken == ["boxes"]


@pytest.mark.parametrize("seed", SEEDS)
def test_boxes_that_are_large_enough_to_cut_equal_the_scan(monkeypatch, seed):
    rng = random.Random(seed)
    symbols = "ABCDEFGHIJKLMZ"
    weighted = [[(symbol, rng.randint(1, 3)) for symbol in rng.choices(symbols, k=40)] for _ in range(4)]
    reels = [[(symbol, 0) for symbol in symbols + "Z" * rng.randint(50, 70)] + strip for strip in weighted]
    pays = {symbol: {5: 1, 7: 3} for symbol in symbols[:-1]}
    keys = tumbling("anywhere", reels, pays, rows=6, scatters={"Z": {4: 5}}, tumbles={"multipliers": [1, 2, 3]})
    taken = watch_routes(monkeypatch)
    wins = []
    for route in ("boxes", "scan"):
        take(monkeypatch, route)
        wins.append(dict(chances(odd_slot(keys).spin().multipliers)))
    assert taken == ["boxes", "scan"]
    assert wins[0] == wins[1]


def test_rows_are_not_numbered_past_the_room_for_them():
    columns = [(np.arange(4), 4), (np.arange(4), 4)]
    assert len(set(numbered(iter(columns), 4, room=17).tolist())) == 4
    with pytest.raises(ov.LimitError, match="use fewer symbols"):
        numbered(iter(columns), 4, room=16)


def test_a_large_game_past_a_bound_is_refused_by_name():
    keys = with_screen(4, 9, "clusters") | {"reels": [list("ABCDEFG") * 20] * 4}
    with pytest.raises(ov.LimitError, match="must be played plainly, as its screen is too large"):
        odd_slot(keys).figure("rtp")


def test_a_spin_that_takes_billions_of_drops_to_repeat_is_refused(monkeypatch):
    take(monkeypatch, "scan")
    reels = [stopping("A" * length, 0) for length in (997, 1009, 1013)]
    with pytest.raises(ov.LimitError, match="may never end"):
        odd_slot(tumbling("lines", reels, {"A": {3: 1}}, limit=10**6)).figure("rtp")


def test_clusters_whose_weights_would_slow_the_scan_for_hours_are_refused():
    rng = random.Random(0)
    reels = [[(symbol, 2**50 + rng.randrange(9)) for symbol in rng.choices("ABCDEFG", k=60)] for _ in range(5)]
    with pytest.raises(ov.LimitError, match="its weights are so large"):
        odd_slot(tumbling("clusters", reels, {"A": {5: 1}}, rows=3, tumbles=False)).spin()


# Independent cells, which are followed in floats


def fresh(weights, pays, cells, **keys):
    return tumbling("anywhere", [list(weights.items())], pays, rows=cells, independent=True, **keys)


def bounded_by_the_lattice(keys):
    """Hold the return and the variance to the solved equations, and say whether the lattice gave them."""
    ((tumbler, _),) = tumblers(DEFAULTS | keys, 1)
    with pytest.MonkeyPatch.context() as patch:
        take(patch, "scan")
        taken = watch_routes(patch)
        assert agrees(odd_slot(keys).rtp, tumbler.mean())
        assert agrees(odd_slot(keys).variance, tumbler.mean(2) - tumbler.mean() ** 2, width=1e-2)
    return "lattice" in taken


FRESH_EDGES = {
    "a prize": lambda past: fresh({"A": 1, "B": 3}, {"A": {2: 2**31 - 1 + past}}, 3),
    "a fine prize": lambda past: fresh({"A": 1, "B": 3}, {"A": {2: F(1, 2**31 - 1 + past), 3: 1}}, 3),
    "a multiplier": lambda past: fresh({"A": 1, "B": 3}, {"A": {2: 1}}, 3, tumbles={"multipliers": [2**64 + past]}),
}


@pytest.mark.parametrize("edge", FRESH_EDGES)
def test_the_lattice_counts_at_its_bound_and_gives_way_one_past_it(edge):
    assert bounded_by_the_lattice(FRESH_EDGES[edge](0))
    assert not bounded_by_the_lattice(FRESH_EDGES[edge](1))


def test_chances_and_multipliers_too_small_for_a_float_are_within_the_bounds():
    keys = fresh({"A": 1, "B": 10**400, "C": 10**401}, {"A": {1: 9}, "B": {2: 1}}, 3)
    assert bounded_by_the_lattice(keys | {"tumbles": {"multipliers": [1, F(1, 10**400)]}})


def test_survivors_that_must_win_again_are_not_endless():
    # One B survives three of A. Then there are two of A, or two of B; but four of A win nothing.
    assert bounded_by_the_lattice(fresh({"A": 9, "B": 1}, {"A": {2: 1, 4: 0}, "B": {2: 2}}, 4))


def test_a_spin_that_ends_only_by_a_tiny_chance_is_not_called_endless(monkeypatch):
    take(monkeypatch, "scan")
    # Each drop wins with the chance p, so p / (1 - p) of them do.
    wins = F(10**400, 10**400 + 1) ** 2
    assert odd_slot(fresh({"A": 10**400, "B": 1}, {"A": {2: 1}}, 2)).rtp == wins / (1 - wins)


def random_fresh(rng):
    symbols = rng.choice(["AB", "AB", "ABW", "ABx"])
    cells = rng.randint(3, 5)
    weights = {symbol: rng.choice([1, 2, 5]) for symbol in symbols}
    pays = {one: {rng.randint(1, 3): 1, rng.randint(4, 5): rng.choice([0, 0, 3])} for one in "AB"}
    return fresh(weights, pays, cells, wilds=["W"])


@pytest.mark.parametrize("seed", range(12))
def test_the_lattice_calls_endless_just_what_plain_loops_do(monkeypatch, seed):
    keys = random_fresh(random.Random(seed))
    ((tumbler, _),) = tumblers(DEFAULTS | keys, 1)
    take(monkeypatch, "scan")
    if tumbler.is_endless(tumbler.first_drops()):
        with pytest.raises(ov.OddsError, match="for ever"):
            odd_slot(keys).figure("rtp")
    else:
        assert agrees(odd_slot(keys).rtp, tumbler.mean())


# The sums over the histories of ways, which list no wins


def sums_count(keys):
    """Hold the return and the variance to the plain loops, and say whether the sums over histories gave both."""
    expected = PlainTumbles(keys).figures()
    with pytest.MonkeyPatch.context() as patch:
        take(patch, "ways")
        taken = watch_routes(patch)
        slot = odd_slot(keys)
        assert (slot.variance, slot.rtp) == (expected["variance"], expected["rtp"])
    return set(taken) == {"ways"}


def with_ways_symbols(count):
    symbols = [f"P{number}" for number in range(count)]
    reels = [stopping([*symbols, idle], count - 2, count - 1, count) for idle in "xyz"]
    return tumbling("ways", reels, {symbol: {2: 1, 3: 4} for symbol in symbols})


def with_heavy_last_reel(weight):
    """Both reels before it are heavy too, so that the spins together weigh far more than a word holds."""
    heavy = [("A", 2**20), ("B", 2**20 - 1)]
    return tumbling("ways", [heavy, heavy, [("A", weight - 1), ("B", 1)]], {"A": {2: 3, 3: 2**10}})


def with_heavy_sum(weight):
    """Each spin's own weight fits a word, and four that win nothing add up in one sum."""
    return tumbling("ways", [[(symbol, weight) for symbol in "Axy"] + [("z", weight)], ["B"], ["A"]], {"A": {2: 1}})


SUMS_EDGES = {
    "15 symbols": lambda past: with_ways_symbols(15 + past),
    "14 rows": lambda past: with_screen(4, 14 + past, "ways"),
    "62 runs": lambda past: with_chain(62 + past, "ways"),
    "a prize's square": lambda past: tumbling("ways", [list("AB"), list("AB")], {"A": {2: 2**31 - 1 + past}}),
    "a later reel's weight": lambda past: with_heavy_last_reel(WORD - 1 + past),
    "a sum of weights": lambda past: with_heavy_sum(2**60 - 1 + past),
}


@pytest.mark.usefixtures("deep_recursion")
@pytest.mark.parametrize("edge", SUMS_EDGES)
def test_the_sums_count_at_their_bound_and_give_way_one_past_it(edge):
    assert sums_count(SUMS_EDGES[edge](0))
    assert not sums_count(SUMS_EDGES[edge](1))
