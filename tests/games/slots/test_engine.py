"""The slot engine against a count of every screen, by rules that are written anew here."""

import copy
import itertools
import math
import pickle
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction as F
from multiprocessing import get_context

import numpy as np
import pytest

import oddsverify as ov
from oddsverify import checker
from oddsverify.games import Slot
from oddsverify.games.slots.engines import moments, sweep

# Random slots are full of slips.
pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]


# The plain loops. Their only scatters are S and T, for which no wild stands.


def entry(table, count):
    """Give the greatest entry of a table that a count reaches, or 0."""
    reached = [key for key in table if key <= count]
    return table[max(reached)] if reached else 0


def wilds_for(symbol, keys):
    return {} if symbol in "ST" else keys["wilds"]


def from_the_left(line, keys):
    """Give the highest prize among the runs that start a line."""
    combine = {"once": max, "add": sum, "multiply": math.prod}[keys["wild_multipliers"]]
    best = 0
    for symbol, prizes in keys["pays"].items():
        wilds = wilds_for(symbol, keys)
        run = list(itertools.takewhile({symbol, *wilds}.__contains__, line))
        if symbol not in run:
            continue
        prize = entry(prizes, len(run))
        multipliers = [wilds[shown] for shown in run if wilds.get(shown, 1) > 1]
        if multipliers and symbol not in wilds:
            prize *= combine(multipliers)
        best = max(best, prize)
    return best


def line_pays(line, keys):
    if callable(keys["pays"]):
        return keys["pays"](line)
    left = from_the_left(line, keys)
    right = from_the_left(line[::-1], keys) if keys["both_ways"] else 0
    is_filled = any(set(line) <= {symbol, *wilds_for(symbol, keys)} for symbol in line)
    return max(left, right) if is_filled else left + right


def ways_pay(screen, keys):
    win = 0
    for symbol, prizes in keys["pays"].items():
        counts_as = {symbol: 1} | wilds_for(symbol, keys)
        counts = [sum(counts_as.get(shown, 0) for shown in window) for window in screen]
        run = list(itertools.takewhile(bool, counts))
        win += entry(prizes, len(run)) * math.prod(run)
    return win


def outcome(screen, keys):
    """Give the credits that a screen wins, and the plays of each feature that it awards."""
    shown = Counter(symbol for window in screen for symbol in window)
    win = keys["cost"] * sum(entry(prizes, shown[symbol]) for symbol, prizes in keys["scatters"].items())
    plays = Counter()
    for symbol, awards in keys["triggers"].items():
        plays += Counter(entry(awards, shown[symbol]) or {})
    if keys["expanding"]:
        screen = [("W",) * len(window) if "W" in window else window for window in screen]
    if keys["ways"]:
        win += ways_pay(screen, keys)
    else:
        for rows in keys["lines"]:
            win += line_pays(tuple(window[row] for window, row in zip(screen, rows, strict=True)), keys)
    return win * keys["multiplier"], frozenset(plays.items())


def weighted_windows(strip, heights):
    symbols = [symbol for symbol, _ in strip] * 4
    for stop, (_, stop_weight) in enumerate(strip):
        for height, height_weight in heights.items():
            yield tuple(symbols[stop : stop + height]), stop_weight * height_weight


def every_outcome(keys):
    counts = Counter()
    for picked in itertools.product(*map(weighted_windows, keys["reels"], keys["rows"])):
        screen, weights = zip(*picked, strict=True)
        counts[outcome(screen, keys)] += math.prod(weights)
    return ov.Distribution(+counts)


# Random slots


def odd_rule(line):
    return F(line.count("A") ** 2, 2) + 3 * (line[0] == line[-1])


def random_keys(rng, features=()):
    count = rng.randint(1, 4)
    ways = rng.random() < 0.35
    huge = 10 ** rng.choice([0, 0, 0, 9, 20])  # Some weights and prizes are too large for 64 bits.
    is_function = not ways and rng.random() < 0.15
    reels = []
    for reel in range(count):
        wilds = "" if ways and reel == 0 else "WWX"
        symbols = rng.choices("AABBCST" + wilds, k=rng.randint(1, 5))
        reels.append([(symbol, rng.choice([1, 1, 2, 3 * huge, int(at == 0)])) for at, symbol in enumerate(symbols)])
    rows = [{height: rng.randint(1, 2) for height in rng.sample([1, 2, 3], rng.choice([1, 1, 2]))} for _ in reels]

    def table(most):
        prizes = [0, 1, 2, 5, F(1, 3), 40 * huge]
        return {n: rng.choice(prizes) for n in rng.sample(range(1, most + 1), rng.randint(1, most))}

    def awards():
        return {n: {name: rng.randint(0, 2) for name in features} for n in rng.sample([1, 2, 3], 2)}

    return {
        "reels": reels,
        "rows": rows,
        "pays": odd_rule if is_function else {symbol: table(count) for symbol in rng.sample("ABCWXS", 4)},
        "ways": ways,
        "lines": None if ways else [[rng.randrange(min(of)) for of in rows] for _ in range(rng.randint(1, 6))],
        "cost": rng.choice([1, 5, F(5, 2)]),
        "wilds": {wild: 1 if is_function else rng.randint(1, 3) for wild in rng.choice(["", "W", "WX", "WX"])},
        "wild_multipliers": rng.choice(["once", "add", "multiply"]),
        "expanding": [],
        "both_ways": not ways and not is_function and rng.random() < 0.5,
        "scatters": {symbol: table(4) if rng.random() < 0.6 else {} for symbol in "ST"},
        "triggers": {symbol: awards() for symbol in rng.sample("ST", rng.randint(0, 2))},
        "multiplier": rng.choice([1, 1, 3, F(1, 2)]),
    }


def random_slot(seed, features=()):
    rng = random.Random(seed)
    keys = random_keys(rng, features)
    keys["expanding"] = ["W"] if keys["wilds"] and rng.random() < 0.3 else []
    return keys


def certified(slot):
    ov.certify(slot, "slot.json")
    with open("slot.json", "rb") as file:
        return {name: F(value) for name, value in (line.split(" = ") for line in checker.check(file.read()))}


@pytest.mark.parametrize("seeds", [range(start, start + 25) for start in range(0, 200, 25)], ids=str)
def test_every_figure_equals_a_count_of_the_screens(seeds, monkeypatch):
    for seed in seeds:
        # Even seeds work in tiny pieces, as large games must.
        monkeypatch.setattr(sweep, "_PIECE", 1 << 20 if seed % 2 else 8)
        monkeypatch.setattr(moments, "_PAIRS_AT_ONCE", 1 << 21 if seed % 2 else 8)
        keys = random_slot(seed)
        slot = Slot(**keys)
        wins = every_outcome(keys).map(lambda pair: pair[0])
        figures = slot.figures()
        expected = ov.Bet.from_multipliers(wins, keys["cost"]).figures()
        assert {name: figures[name] for name in expected} == expected, seed
        assert dict(slot.spin().multipliers) == dict(slot.screens().tally(slot.win)) == dict(wins), seed
        parts = [value for name, value in figures.items() if name.count(".") >= 5 and name.endswith("contribution")]
        assert sum(parts) == slot.rtp == certified(slot)["spin.rtp"], seed


def with_features(seed):
    """A slot with a feature that may retrigger, a bonus and a buy; and the same for the general solver."""
    base = random_slot(seed, ("free", "pick"))
    free = random_slot(seed + 1000, ("pick",) if seed % 2 else ("free", "pick"))
    free["cost"] = cost = base["cost"]
    pick = {0: 1, 2: 2, F(1, 2): 1}
    outcomes = {"base": every_outcome(base), "free": every_outcome(free)}
    outcomes["pick"] = ov.Distribution({(bets * cost, frozenset()): weight for bets, weight in pick.items()})

    def step(mode):
        if mode == "bought":
            return ov.Win(0, then={"free": 2, "pick": 1})
        return outcomes[mode].map(lambda pair: ov.Win(pair[0], then=dict(pair[1])))

    del free["cost"]
    features = {"free": free, "pick": ov.Bet.from_multipliers(pick)}
    return base | {"features": features, "buys": {"b": {"cost": 7, "plays": {"free": 2, "pick": 1}}}}, step


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 80), marks=pytest.mark.slow)], ids=str)
def test_features_agree_with_the_general_solver(seeds):
    for seed in seeds:
        keys, step = with_features(seed)
        try:
            bought, spin = (ov.solve(start, step, keys["cost"] * n).best for start, n in (("bought", 7), ("base", 1)))
        except ov.OddsError:
            with pytest.raises(ov.OddsError, match="never end on average"):
                Slot(**keys)
            continue
        slot = Slot(**keys)
        for prefix, bet in (("", spin), ("buys.b.", bought)):
            assert [slot.figure(prefix + name) for name in ("rtp", "variance")] == [bet.rtp, bet.variance], seed
            assert float(slot.figure(prefix + "hit_rate")) == pytest.approx(float(bet.hit_rate), abs=1e-11), seed
        assert sum(slot.figure(f"modes.{mode}.contribution") for mode in ("base", "free", "pick")) == spin.rtp
        assert certified(slot)["buys.b.rtp"] == bought.rtp, seed


REELS = [list(strip) for strip in ("ABCASBCC", "BWCACSBA", "CABWCBSC")]
PAYS = {"A": {2: 1, 3: 8}, "B": {3: 3}, "C": {3: "0.5"}}
KEYS = {"lines": [[1, 1, 1], [0, 1, 2]], "wilds": ["W"], "scatters": {"S": {3: 2}}}
FREE = KEYS | {"triggers": {"S": {2: {"free": 1}, 3: {"free": 3}}}, "features": {"free": {"multiplier": 2}}}


@pytest.mark.parametrize("bits", [8, 15, 20, 21, 31, 32, 52, 61, 62, 63, 64])
@pytest.mark.parametrize("pays_by", [{"lines": KEYS["lines"]}, {"ways": True}, {"anywhere": True}])
def test_large_prizes_and_weights_only_scale_the_figures(pays_by, bits):
    def figures(prize_times, weight):
        reels = [[(symbol, weight) for symbol in strip] for strip in REELS]
        pays = {symbol: {3: prize * prize_times} for symbol, prize in zip("ABCS", (1, 2, 3, 7), strict=True)}
        slot = Slot(reels, pays, wilds=["W"], cost=1, **pays_by)
        top_prize = slot.figure("max_win")
        return slot.hit_rate, slot.rtp / prize_times, slot.variance / prize_times**2, top_prize / prize_times

    large = 2**bits - 1
    assert figures(large, 1) == figures(1, large) == figures(F(1, large), large) == figures(1, 1)


@pytest.mark.parametrize("bits", range(14, 21))
def test_many_lines_that_win_together_do_not_overflow(bits):
    # The cycle fits in 64 bits, but the cycle times the pairs of winning lines does not.
    strip = [(symbol, 2**bits - 1) for symbol in "AAAB"]
    slot = Slot([strip] * 3, {"A": {3: 1}}, lines=list(itertools.product(range(3), repeat=3)))
    # Each line wins with chance (3/4)³. A reel shows 3 of A once, and 2 three times, and the win is their product.
    mean = F(3, 4) ** 3
    square = F(9 + 3 * 4, 4) ** 3 / 27**2
    assert (slot.rtp, slot.variance) == (mean, square - mean**2)


def test_each_prize_by_hand():
    figures = Slot(REELS, PAYS, **FREE).figures()
    # A is 2, 2 and 1 of 8 stops, with a wild on the last two reels. A scatter shows in 3 stops of each reel.
    assert (figures["modes.base.pays.A.3.hits"], figures["modes.base.pays.A.2.probability"]) == (12, F(2 * 3 * 6, 512))
    assert (figures["modes.base.pays.A.3.contribution"], figures["modes.base.pays.S.3.hits"]) == (F(8 * 12, 512), 27)
    awarded = F(3 * 9 * 5 + 3 * 27, 512)
    assert figures["modes.free.trigger_probability"] == F(3 * 9 * 5 + 27, 512)
    assert figures["modes.free.plays"] == awarded / (1 - awarded)
    assert figures["modes.free.length"] == figures["modes.free.plays"] / figures["modes.free.trigger_probability"]
    assert figures["modes.free.scatters.contribution"] == figures["modes.free.plays"] * 2 * 2 * F(27, 512)
    assert figures["rarest_probability"] == F(12, 512)


def capped_by_iteration(slot, cap):
    """A round's chances up to the cap, in floats, by playing one more generation of spins at a time."""

    def total(mode):
        found = Counter()
        for screen in itertools.product(*(range(8),) * 3):
            shown = slot.screen(screen, mode)
            found[slot.win(shown, mode), {2: 1, 3: 3}.get(sum(window.count("S") for window in shown), 0)] += 1 / 512
        return found

    def played(spins, free):
        powers = [{0: 1.0}]
        for _ in range(3):
            powers.append(Counter())
            for (a, p), (b, q) in itertools.product(powers[-2].items(), free.items()):
                powers[-1][min(a + b, cap)] += p * q
        totals = Counter()
        for (win, plays), p in spins.items():
            for more, q in powers[plays].items():
                totals[min(win + more, cap)] += p * q
        return totals

    spins = total("free")
    free = {0: 1.0}
    for _ in range(45):
        free = played(spins, free)
    return played(total("base"), free)


def test_max_win():
    slot = Slot(REELS, PAYS, **FREE, max_win="5.1")
    totals = capped_by_iteration(slot, F(102, 10))
    figures = {name: float(value) for name, value in slot.figures().items()}
    assert isinstance(slot.rtp, ov.Bounds)
    assert figures["rtp"] == pytest.approx(sum(win * p for win, p in totals.items()) / 2, abs=1e-10)
    assert figures["max_win_probability"] == pytest.approx(totals[F(102, 10)], abs=1e-10)
    assert figures["max_win_cost"] == pytest.approx(float(Slot(REELS, PAYS, **FREE).rtp) - figures["rtp"])
    assert (figures["max_win"], figures["max_multiplier"]) == (5.1, 10.2)
    rounded = sum(math.ceil(win) * p for win, p in totals.items()) / 2
    assert float(slot.settled(1, unit=1, rounding="up").figure("rtp")) == pytest.approx(rounded, abs=1e-10)
    assert certified(slot) == {"spin.uncapped_rtp": Slot(REELS, PAYS, **FREE).rtp}


def test_a_max_win_that_is_never_reached_costs_nothing():
    figures = Slot(REELS, PAYS, **KEYS, max_win=1000).figures()
    assert (figures["max_win_cost"], figures["max_win_probability"], figures["max_win"] < 1000) == (0, 0, True)


def test_a_feature_that_does_not_retrigger_has_a_table_of_totals():
    slot = Slot(REELS, PAYS, **FREE | {"features": {"free": {"triggers": {}}}})
    totals = ov.Distribution({ending.gross: ending.weight for ending in slot.endings()})
    assert (totals.mean / 2, totals.variance / 4, max(totals) / 2) == (slot.rtp, slot.variance, slot.figure("max_win"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))])
def test_an_executor_gives_the_same(pool, monkeypatch):
    monkeypatch.setattr(sweep, "_PIECE", 64)
    with pool(2) as executor:
        shared = Slot(REELS, PAYS, **KEYS).spin(executor=executor)
    assert shared.multipliers == Slot(REELS, PAYS, **KEYS).spin().multipliers


def test_plainly_counts_the_screens(monkeypatch):
    by_the_engines = Slot(REELS, PAYS, **FREE)
    expected = by_the_engines.rtp, by_the_engines.variance, by_the_engines.hit_rate
    slot = Slot(REELS, PAYS, **FREE)
    monkeypatch.setattr("oddsverify.games.slots.engines.counting.sweep", None)
    monkeypatch.setattr("oddsverify.games.slots.engines.counting.on_one_screen", None)
    with ov.plainly():
        assert (slot.rtp, slot.variance, slot.hit_rate) == expected


def test_a_figure_out_of_reach_is_left_out_and_a_claim_on_it_is_not_decided():
    slot = Slot(REELS, PAYS, **KEYS, limit=10)
    sheet = ov.sheet(slot)
    assert "rtp" in sheet.figures()
    assert "max_win" not in sheet.figures()
    assert any("max_multiplier" in finding and "win ranges" in finding for finding in sheet.findings)
    assert "Return by mode" in str(sheet)
    for figure in ("max_win", "variance", "hit_rate"):
        with pytest.raises(ov.LimitError, match="out of reach.*limit"):
            ov.audit(slot, {figure: 1})
    assert slot.spin(limit=10**4).rtp == slot.rtp


def test_a_function_with_too_many_lines_is_not_called():
    with pytest.raises(ov.LimitError, match="1,000,000,000 lines"):
        Slot([range(10)] * 9, lambda line: 1 / 0, rows=1).figure("rtp")


def test_a_slot_can_be_pickled_and_copied():
    slot = Slot(REELS, PAYS, **FREE)
    figures = slot.figures()
    assert pickle.loads(pickle.dumps(slot)).figures() == copy.deepcopy(slot).figures() == figures


def test_a_sheet_says_when_its_prizes_are_not_in_total_bets():
    def sheet(cost):
        return ov.sheet(Slot([["A", "B"]], {"A": {1: 5}}, rows=1, cost=cost)).render()

    assert "of which a total bet is 3." in sheet(cost=3)
    assert "of which a total bet" not in sheet(cost=1)


@pytest.mark.parametrize("weight", [3, 10**30])
def test_a_product_of_tables_with_many_equal_rows(weight):
    rng = np.random.default_rng(0)
    left = rng.integers(0, 3, (300, 4))
    right = rng.integers(0, 2, (250, 4))
    weights = [1, weight, 5, 2]
    expected = (left.astype(object) * np.array(weights, object)) @ right.T.astype(object)
    assert moments.weighted_product(left, weights, right).tolist() == expected.tolist()
