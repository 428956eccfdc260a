"""The odds of a whole round's totals, its ranges on the sheet, and a cap whose distribution is out of reach."""

import json
from collections import Counter
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import openpyxl
import pytest

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.solver.totals import chains

ROOT = Path(__file__).parents[3]
REELS = [list(strip) for strip in ("ABCSBCCB", "BWCACSBC", "CABWCBSC")]
KEYS = {"reels": REELS, "pays": {"A": {2: 1, 3: 10}, "B": {3: 3}, "C": {3: 1}}, "wilds": ["W"]}
KEYS |= {"lines": [[1, 1, 1], [0, 0, 0], [2, 2, 2], [0, 1, 2], [2, 1, 0]], "triggers": {"S": {3: {"free": 3}}}}
KEYS |= {"buys": {"bonus": {"cost": 4, "plays": {"free": 3}}}}
ONCE = KEYS | {"features": {"free": {"multiplier": 2, "triggers": {}}}}
AGAIN = KEYS | {"features": {"free": {"multiplier": 2}}}


def ends(figure):
    return (figure.low, figure.high) if isinstance(figure, ov.Bounds) else (figure, figure)


def streak(**keys):
    """Each spin wins 1 and spins again with the chance 1/10, so a round pays x or more with the chance 10^-x."""
    win = ov.Win(1, then={"free": 1})
    return Slot([[("A", 1), ("blank", 9)]], {"A": {1: win}}, rows=1, features={"free": {}}, **keys)


@pytest.mark.parametrize("x", [1, 2, 13, 14, 15, 30])
def test_a_chance_is_known_to_six_digits_however_small(x):
    low, high = ends(streak().figure(f"win_at_least.{x}"))
    assert low <= F(1, 10**x) <= high < low * (1 + F(1, 10**8))


def test_a_rare_max_win_prints_as_one_in_n():
    slot = streak(max_win=25, buys={"two": {"cost": 1, "plays": {"free": 2}}})
    assert ov.format_number(slot.figure("max_win_probability"), "one-in", 0).endswith(f"1 in {10**25:,}")
    # Two streaks add up to 25 or more if at most one of the first 26 spins loses.
    low, high = ends(slot.figure("buys.two.max_win_probability"))
    assert low <= F(1, 10**26) + 26 * F(9, 10**26) <= high < low * (1 + F(1, 10**8))
    assert (slot.figure("win_at_least.25.5"), slot.figure("win_at_least.0")) == (0, 1)


def by_hand(start):
    """The totals of ONCE in credits, from the screens."""
    slot = Slot(**ONCE)
    free = slot.screens().tally(lambda screen: 2 * slot.win(screen)).sum_of(3)
    paid = slot.screens().tally(lambda screen: (slot.win(screen), sum("S" in window for window in screen) == 3))
    return free if start == "buys.bonus." else paid.then(lambda spin: free + spin[0] if spin[1] else spin[0])


@pytest.mark.parametrize("most_exact", [0, 10**6])
@pytest.mark.parametrize("prefix", ["", "buys.bonus."])
def test_win_at_least_equals_a_count_of_the_screens(prefix, most_exact, monkeypatch):
    monkeypatch.setattr(chains, "_MOST_FOR_A_QUICK_TABLE", most_exact)
    slot, wins = Slot(**ONCE), by_hand(prefix)
    for x in (F(1, 5), F(3, 10), 1, 5, 12, max(wins) / 5, 1000):
        low, high = ends(slot.figure(f"{prefix}win_at_least.{x}"))
        assert low <= wins.probability(lambda win, x=x: win >= 5 * x) <= high <= low + F(0 if most_exact else 1, 10**20)


def table(slot, title):
    def cell(text):
        return F(text) if isinstance(text, str) else (F(text["low"]) + F(text["high"])) / 2

    (rows,) = (one["rows"] for one in json.loads(ov.sheet(slot).render("json"))["tables"] if one["title"] == title)
    return {name: list(map(cell, cells)) for name, *cells in rows}


@pytest.mark.parametrize("bet", ["spin", "buys.bonus"])
def test_the_ranges_of_a_round_equal_a_count_of_the_screens(bet):
    wins = by_hand(f"{bet}.").map(lambda win: min(win, 35))
    rows, price = table(Slot(**ONCE, max_win=7), f"Whole round: {bet}"), 5 if bet == "spin" else 20
    assert list(rows) == ["nothing", "under 1", "1 to under 2", "2 to under 5", "5 to under 7", "7, the max_win"]
    paid = wins.map(lambda win: win * (10 <= win < 25)).mean
    chances = [wins.probability(lambda win: 10 <= win < 25), wins.probability(lambda win: win >= 10)]
    assert rows["2 to under 5"] == [*chances, paid / price, paid / wins.mean]
    assert rows["7, the max_win"][0] == wins.probability(35)


@pytest.mark.parametrize("cap", [None, 30])
def test_the_ranges_of_a_round_without_end_add_up(cap):
    slot = Slot(**AGAIN, max_win=cap)
    chance, _, rtp, share = map(sum, zip(*table(slot, "Whole round: spin").values(), strict=True))
    assert [float(one) for one in (chance, rtp, share)] == pytest.approx([1, float(slot.rtp), 1], abs=1e-11)
    for buy, figure in ((None, "rtp"), ("bonus", "buys.bonus.rtp")):
        bars = ov.plot_wins(slot, buy=buy).patches
        assert sum(bar.get_width() for bar in bars) == pytest.approx(float(slot.figure(figure)))


def test_a_sheet_speaks_in_total_bets_and_its_figures_stay_in_credits(tmp_path):
    sheet = ov.sheet(Slot(**ONCE, max_win=7))
    lines = [" ".join(line.split()) for line in str(sheet).splitlines()]
    assert (lines.count("Top prize 7× 7"), lines.count("Cost 4")) == (2, 1)
    assert (sheet.figures()["max_multiplier"], sheet.prizes["spin"][-1].multiplier) == (35, 35)
    sheet.save("par.xlsx")
    assert max(row[2] for row in list(openpyxl.load_workbook(tmp_path / "par.xlsx")["Prizes"].values)[1:]) == 7


@pytest.mark.parametrize("cap", [2, 6, 40])
@pytest.mark.parametrize("keys", [ONCE | {"buys": {}}, KEYS | {"triggers": {}, "buys": {}}], ids=["free", "alone"])
def test_a_cap_is_bounded_by_moments_where_the_distribution_is_out_of_reach(keys, cap, monkeypatch):
    exact = Slot(**keys, max_win=cap).figures()

    def refuse(*_):
        raise ov.LimitError("too much")

    monkeypatch.setattr("oddsverify.games.slots.engines.counting.MixtureCounter.outcomes", refuse)
    bounded = Slot(**keys, max_win=cap).figures()
    for name in ("rtp", "variance", "max_win_probability", "max_win_cost"):
        assert bounded[name].low <= exact[name] <= bounded[name].high, name
    uncapped = Slot(**keys)
    assert bounded["rtp"].high - bounded["rtp"].low <= (uncapped.variance + uncapped.rtp**2) / (4 * cap) + F(1, 10**15)


def test_the_fourth_power_equals_that_of_the_screens():
    slot = Slot(
        REELS, KEYS["pays"], ways=True, cost=1, wilds={"W": 2}, scatters={"S": {2: 1}}, multiplier_symbols={"S": 2}
    )
    assert (
        slot.bets["spin"].round.sole_spin().fourth_power()
        == slot.screens().tally(lambda screen: slot.win(screen) ** 4).mean
    )


def test_a_buy_may_draw_its_plays():
    drawn = [{"weight": 3, "plays": {"free": 1}}, {"weight": 1, "plays": {"free": 5}}]
    slot = Slot(**ONCE | {"buys": {"drawn": {"cost": 1, "plays": drawn}}})
    free = slot.spin("free").multipliers
    wins = ov.Distribution({1: 3, 5: 1}).then(free.sum_of)
    assert [slot.figure(f"buys.drawn.{name}") for name in ("rtp", "variance")] == [wins.mean / 5, wins.variance / 25]


@pytest.mark.parametrize("name", ["win_at_least.", "win_at_least.many", "win_at_least.-1"])
def test_win_at_least_needs_an_amount(name):
    with pytest.raises(ov.OddsError):
        Slot(**ONCE).figure(name)


@pytest.mark.slow
def test_on_long_reels():
    slot = ov.load(ROOT / "benchmarks" / "slots" / "long-reels" / "slot.toml")
    ov.audit(slot, {"win_at_least.100": "about 1 in 5,667", "win_at_least.1000": "about 0.00000000044216"}).require()


@pytest.mark.slow
def test_a_cap_on_tall_ways(save):
    folder = ROOT / "benchmarks" / "slots" / "tall-ways"
    for path in folder.iterdir():
        save(path.name, path.read_bytes() + b"max_win = 10000\n" * (path.suffix == ".toml"))
    slot, uncapped = ov.load("slot.toml"), ov.load(folder / "slot.toml")
    assert uncapped.rtp - F(1, 1000) < slot.rtp.low < uncapped.rtp <= slot.rtp.high < uncapped.rtp + F(1, 10**12)
    assert uncapped.variance - F(1, 100) < slot.variance.low < uncapped.variance <= slot.variance.high


def fresh_cells(cap):
    """The chance of each capped total of a two-cell game, by its survivors: X never goes, and doubles what was paid."""
    totals, playing = Counter(), {(0, 0): F(1)}
    while playing:
        before, playing = playing, Counter()
        for ((kept, paid), chance), cells in product(before.items(), product("AAXB", repeat=2)):
            screen = ["XB"[kept - 1], cells[1]] if kept else cells
            times = 2 * screen.count("X") or 1
            if "A" not in screen or paid >= cap:
                totals[min(paid * times, cap)] += chance / 16
            else:
                left = 1 if "X" in screen else 2 if "B" in screen else 0
                playing[left, paid + (1 if screen.count("A") == 1 else 3) * (2 if paid else 1)] += chance / 16
    return totals


def test_tumbles_with_no_longest_length_have_a_cap_and_a_log(save):
    keys = {"rows": 1, "independent": True, "anywhere": True, "cost": 1, "multiplier_symbols": {"X": 2}}
    keys |= {"reels": [list("AAXB")] * 2, "pays": {"A": {1: 1, 2: 3}}, "tumbles": {"multipliers": [1, 2]}}
    slot, totals = Slot(**keys, max_win=12), fresh_cells(12)
    expected = {"rtp": sum(win * chance for win, chance in totals.items()), "max_win_probability": totals[12]}
    expected["win_at_least.3"] = sum(chance for win, chance in totals.items() if win >= 3)
    for name, value in expected.items():
        low, high = ends(slot.figure(name))
        assert low <= value <= high < low + F(1, 10**11), name
    rows = "".join(f"1,{win}\n" * round(4000 * chance) for win, chance in totals.items())
    assert ov.check_log(slot, save("log.csv", f"stake,payout\n{rows}"))
    assert not ov.check_log(slot, save("log.csv", "stake,payout\n" + rows.replace("1,12\n", "1,0\n")))
    assert "no top prize" in str(ov.sheet(Slot(**keys)))


def test_a_buy_has_its_top_prize_in_total_bets():
    assert Slot(**ONCE).figure("buys.bonus.max_win") == F(max(by_hand("buys.bonus.")), 5)


def test_a_cap_that_no_round_reaches_is_a_finding_and_leaves_the_ranges_alone():
    keys = KEYS | {"triggers": None, "buys": None}
    capped, reached = Slot(**keys, max_win=1000), Slot(**keys, max_win=2)
    assert "no round reaches max_win" in str(ov.sheet(capped)) and "no round reaches" not in str(ov.sheet(reached))
    assert table(capped, "Whole round: spin") == table(Slot(**keys), "Whole round: spin")


def replaying(award, **keys):
    """Make a slot of one row, on which two of A pay 5 and two of R award plays. No screen does both."""
    features = {"replay": {}, "wheel": ov.Bet.from_multipliers([0, 1])}
    used = {name: feature for name, feature in features.items() if name in award}
    return Slot([list("ABR")] * 2, {"A": {2: 5}}, rows=1, triggers={"R": {2: award}}, features=used, **keys)


def test_a_replay_that_never_comes_with_a_win_leaves_the_top_prize():
    slot = replaying({"replay": 1})
    assert (slot.figure("max_win"), slot.figure("max_probability")) == (5, ov.exact("1/8"))
    assert "no top prize" not in str(ov.sheet(slot))


@pytest.mark.parametrize(
    ("award", "keys"),
    [({"replay": 2}, {}), ({"replay": 1, "wheel": 1}, {}), ({"replay": 1}, {"scatters": {"R": {2: 1}}})],
)
def test_a_replay_that_comes_with_more_has_no_top_prize(award, keys):
    with pytest.raises(ov.OddsError, match="give the slot a max_win"):
        replaying(award, **keys).figure("max_win")


def test_a_sheet_says_why_a_feature_that_is_played_has_no_trigger_odds():
    features = {"free": {"triggers": {"R": {2: {"last": 1}}}}, "last": {"triggers": {}}}
    slot = Slot([list("ABR")] * 2, {"A": {2: 5}}, rows=1, triggers={"R": {2: {"free": 1}}}, features=features)
    assert "Trigger odds leave out the plays that other features" in str(ov.sheet(slot))
    assert "Trigger odds leave out" not in str(ov.sheet(replaying({"replay": 1})))
