"""A slot's errors and findings, and its sheets, logs and certificates."""

import json
import random
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pytest

import oddsverify as ov
from oddsverify.games import Slot

REELS = [list(strip) for strip in ("ABCASBCC", "BWCACSBA", "CABWCBSC")]
KEYS = {"reels": REELS, "pays": {"A": {3: 8}, "B": {3: 3}, "C": {3: 1}}, "lines": [[1, 1, 1], [0, 1, 2]]}
KEYS |= {"wilds": ["W"], "scatters": {"S": {3: 1}}}
FREE = KEYS | {"triggers": {"S": {3: {"free": 3}}}, "features": {"free": {"multiplier": 2}}}
WAYS = KEYS | {"lines": None, "ways": True, "cost": 10}
FILE = Path(__file__).parents[2] / "fixtures" / "slot-1" / "slot.toml"
ACCEPTED = ("--accept", "stop-row")  # Its free spins have a weighted stop, and no stop_row.


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (KEYS | {"reels": [["A", "", "B"]] * 3}, "stop 1 of reel 1 is a gap"),
        (KEYS | {"reels": ["ABC"] * 3}, "must be a list"),
        (KEYS | {"reels": [{"A", "B"}] * 3}, "no order"),
        (KEYS | {"reels": [[("A", 0)]] * 3}, "no stop that can come up"),
        (KEYS | {"reels": [[1, "1"]] * 3}, "print alike"),
        (KEYS | {"lines": [[1, 3, 1]]}, "line 1 is off the screen"),
        (KEYS | {"lines": [[1, -1, 1]]}, "whole number"),
        (KEYS | {"lines": [[1, 1]]}, "2 rows for 3 reels"),
        (KEYS | {"rows": {2: 1, 3: 1}}, "line 2 is off the screen"),
        (KEYS | {"rows": [3, 3]}, "2 heights for 3 reels"),
        (KEYS | {"lines": None}, "needs its lines"),
        (KEYS | {"pays": {"A": {3: 0.5}}}, "float"),
        (KEYS | {"pays": {"A": [0, 0, 5]}}, "must be a mapping"),
        (KEYS | {"pays": {"A": {3: 1, "3": 2}}}, "two entries"),
        (KEYS | {"pays": len, "both_ways": True}, "a function says all"),
        (KEYS | {"wilds": "W"}, "must be a list"),
        (KEYS | {"wilds": {"W": 2}}, "wild_multipliers"),
        (KEYS | {"wilds": {"W": "1/2"}}, "1 or more"),
        (KEYS | {"wild_multipliers": "multiplied"}, "did you mean 'multiply'"),
        (KEYS | {"expanding": ["S"]}, "no wild"),
        (KEYS | {"wilds": ["W", "B"], "expanding": ["W", "B"]}, "which wild would fill it"),
        (WAYS | {"cost": None}, "cost"),
        (WAYS | {"lines": [[0, 0, 0]]}, "by lines or by ways"),
        (WAYS | {"both_ways": True}, "from the left alone"),
        (WAYS | {"wilds": ["A"]}, "first reel"),
        (WAYS | {"wilds": {"W": "1.5"}}, "whole number"),
        (FREE | {"features": {"fre": {}}}, "unknown feature 'free': did you mean 'fre'"),
        (FREE | {"features": {"free": {"multiplyer": 2}}}, "did you mean 'multiplier'"),
        (FREE | {"features": {"free": {"cost": 2}}}, "may not set cost"),
        (FREE | {"features": {"free": {}, "base": {}}}, "other than 'base'"),
        (FREE | {"features": {"free": ov.solve(0, lambda _: ov.Choice({1: ov.Pay(1), 2: ov.Pay(2)}))}}, "choices"),
        (FREE | {"features": {"free": ov.Bet(ov.Distribution([0]), {0: ov.Pay(1, wagered=2)})}}, "raised"),
        (FREE | {"triggers": {"S": {3: {"free": 19}}}}, "'free' never end on average"),
        (FREE | {"reels": [["S"]] * 3, "triggers": {"S": {3: {"free": 1}}}}, "never end on average"),
        (FREE | {"buys": {"b": {"cost": 5, "plays": {"gift": 1}}}}, "buy 'b': unknown feature"),
        (FREE | {"buys": {"b": {"plays": {"free": 1}}}}, "needs a cost"),
    ],
)
def test_bad_slots(keys, cause):
    with pytest.raises(ov.OddsError, match=cause):
        Slot(**keys)


@pytest.mark.parametrize(
    ("change", "findings"),
    [
        ({}, []),
        ({"reels": [["ghost", *REELS[0]], *REELS[1:]]}, ["'ghost' is on a strip, but pays nothing"]),
        ({"multiplier": 10}, ["above 100%"]),
        ({"multiplier": 10, "max_win": "0.5"}, []),
    ],
)
def test_findings_that_are_no_doubts(change, findings):
    slot = Slot(**KEYS | change)
    assert all(words in finding for words, finding in zip(findings, slot.findings, strict=True))
    assert slot.warnings == ()


def test_iterators_serve_the_features_too():
    slot = Slot(**FREE | {"reels": map(iter, REELS), "wilds": iter(["W"])})
    assert slot.rtp == Slot(**FREE).rtp


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda slot: slot.screen([0, 0]), "each of the 3 reels"),
        (lambda slot: slot.screen([0, 0, 8]), "no stop 8"),
        (lambda slot: slot.win([("A",)] * 3), "no screen"),
        (lambda slot: slot.spin("fre"), "did you mean 'free'"),
        (lambda slot: slot.figure("modes.base.pays.A.4.hits"), "did you mean 'modes.base.pays.A.3.hits'"),
        (lambda slot: slot.figure("modes.fre.plays"), "did you mean 'modes.free.plays'"),
        (lambda slot: slot.figure("max_win"), "again and again"),
        (lambda slot: ov.sheet(slot, stakes=[1]), "stake_is='credit' or stake_is='total'"),
        (lambda slot: ov.check_log(slot, "log.csv"), "stake_is"),
        (lambda slot: ov.sheet({"in a model": slot}, stakes=[1]), "stake_is"),
    ],
)
def test_bad_questions(use, cause):
    with pytest.raises(ov.OddsError, match=cause):
        use(Slot(**FREE))


def test_a_stake_is_a_credit_or_the_total_bet():
    slot = Slot(**KEYS)
    by_hand = slot.spin().multipliers.map(lambda credits: credits * 3 // 2).mean / 3
    assert ov.sheet(slot, stakes=[3], unit=1, stake_is="total").figures()["stakes.3.rtp"] == by_hand < slot.rtp
    assert ov.sheet(slot, stakes=["1.5"], unit=1, stake_is="credit").figures()["stakes.1.5.rtp"] == by_hand


def play(slot, rng, mode="base"):
    screen = slot.screen([rng.randrange(8) for _ in range(3)], mode)
    plays = 3 * (sum(window.count("S") for window in screen) >= 3)
    return slot.win(screen, mode) + sum(play(slot, rng, "free") for _ in range(plays))


@pytest.mark.parametrize("cap", [None, F(21, 2)])
def test_logs(save, cap):
    slot = Slot(**FREE, max_win=cap and cap / 2)
    rng = random.Random(1)
    wins = [min(play(slot, rng), cap or 10**9) for _ in range(3000)]

    def check(wins, stake_is="total"):
        log = save("log.csv", "stake,payout\n" + "".join(f"4,{2 * win}\n" for win in wins))
        return ov.check_log(slot, log, stake_is=stake_is)

    assert check(wins).require().bets[0].rtp == sum(wins) / 6000
    with pytest.raises(ov.DoubtError, match="stake_is='total'.*unclear-unit"):
        check(wins, "credit")
    assert not check([0 if win == 8 else win for win in wins])
    assert [len(check([win]).impossible) for win in (F(1, 3), 12, 10**6)] == [1, bool(cap), bool(cap)]


def test_the_sheet_has_what_a_lab_expects(command):
    status, output, _ = command("sheet", FILE, *ACCEPTED)
    titles = ["Return by mode", "Prizes: base", "Prizes: free", "Win ranges", "Symbol counts: base", "Strips: free"]
    titles += ["Rarest prize", "What max_win costs", "Odds of reaching max_win", "buys.spins", "pick.csv  "]
    assert (status, [title for title in titles if title not in output]) == (0, [])
    tables = {
        table["title"]: table["rows"]
        for table in json.loads(command("sheet", FILE, *ACCEPTED, "--format", "json")[1])["tables"]
    }
    slot = ov.load(FILE, accept=["stop-row"])
    assert [sum(F(row[at]) for row in tables["Win ranges"]) for at in (1, 2, 3)] == [
        slot.figure("cycle"),
        1,
        slot.spin().rtp,
    ]
    assert tables["Symbol counts: base"][-1] == ["All stops", "12", "11", "12"]
    assert "table,Strips: base" in command("sheet", FILE, *ACCEPTED, "--format", "csv")[1]


def test_claims_marks_and_pictures(save, command):
    claims = f"""game = "{FILE.as_posix()}"
        accept = ["stop-row"]
        stakes = [30]
        stake_is = "total"
        unit = 1
        [claims]
        modes.base.pays.A.3.hits = 18
        stakes.30.rtp = "at most 100%"
        """
    assert command("audit", save("claims.toml", claims))[0] == 0
    mark = (
        f'<!-- oddsverify: "{FILE.as_posix()}" modes.base.pays.A.3.probability one-in 0 -->1 in 88<!-- /oddsverify -->'
    )
    assert command("cite", "--check", *ACCEPTED, save("page.md", mark))[0] == 0
    for slot in (Slot(**KEYS), Slot(**FREE)):
        assert sum(bar.get_width() for bar in ov.plot_shares(slot).patches) == pytest.approx(1)


def test_a_workbook_has_exact_text_beside_numbers_and_keeps_text_as_text(command, save):
    names = {"A": "=1+1", "B": "#N/A", "C": "007"}
    reels = [[names.get(symbol, symbol) for symbol in strip] for strip in REELS]
    slot = Slot(**FREE | {"reels": reels, "pays": {names[symbol]: prizes for symbol, prizes in KEYS["pays"].items()}})
    ov.sheet(slot).save("par.xlsx")
    book = openpyxl.load_workbook("par.xlsx")
    figures = {name: (near, F(exact)) for name, near, exact in book["Figures"].iter_rows(min_row=2, values_only=True)}
    assert figures == {name: (pytest.approx(float(value)), value) for name, value in slot.figures().items()}
    cells = [row[1] for row in book["Strips base"].iter_rows(min_row=2, max_row=4)]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("#N/A", "s"), ("007", "s")]
    assert not any(cell.data_type in "fe" for sheet in book for row in sheet.iter_rows() for cell in row)


def test_any_sheet_can_be_a_workbook_and_a_long_fraction_goes_on(command, save):
    assert command("sheet", "bend-register", "--format", "xlsx", "-o", "bend.xlsx")[:2] == (0, "")
    assert ["upper.rtp", 0.96, "24/25"] in map(list, openpyxl.load_workbook("bend.xlsx")["Figures"].values)
    assert command("sheet", "bend-register", "--format", "xlsx")[0] == 2
    table = save("prizes.csv", "Weight,Payout\n1,0\n1,2")
    assert (command("sheet", table, "-o", table)[0], table.read_text()[:6]) == (2, "Weight")
    ov.sheet({"tiny": F(1, 3**80_000), "near": ov.Bounds("0.9612", "0.9614")}).save("long.xlsx")
    _, tiny, near = openpyxl.load_workbook("long.xlsx")["Figures"].values
    assert (ov.exact("".join(tiny[2:])), near[1:3]) == (F(1, 3**80_000), (0.961, "2403/2500 to 4807/5000"))


@pytest.mark.parametrize(
    "tamper",
    [
        lambda entry: entry["claims"].update(rtp="1"),
        lambda entry: entry.update(cost="3"),
        lambda entry: entry["modes"]["base"]["reels"][0].append(["A", "1"]),
        lambda entry: entry["modes"]["free"]["pays"][0].__setitem__(2, "9"),
        lambda entry: entry["modes"]["free"].update(multiplier="3"),
        lambda entry: entry["modes"]["base"].update(wilds=[]),
        lambda entry: entry["modes"]["base"]["lines"].pop(),
        lambda entry: entry["modes"]["base"]["scatters"]["S"][0][2].update(free="4"),
        lambda entry: entry["modes"]["free"].update(length="1"),
    ],
)
def test_a_certificate_is_refuted_by_any_change(command, save, tamper):
    ov.certify(Slot(**FREE), "slot.json")
    assert command("check", "slot.json")[0] == 0
    document = json.loads(Path("slot.json").read_text())
    tamper(document["entries"]["spin"])
    assert command("check", save("slot.json", json.dumps(document)))[0] == 1


@pytest.mark.parametrize("key", ["max_win", "pays", "wilds", "total_bet", "limit"])
def test_assigning_to_a_key_is_refused_since_it_would_change_nothing(key):
    slot = Slot([["A", "B"]], {"A": {1: 4}}, rows=1)
    with pytest.raises(ov.OddsError, match=f"{key} cannot be changed"):
        setattr(slot, key, 1)


def test_slots_that_are_made_in_a_loop_each_have_their_own_function_of_pays():
    prizes = {}
    slots = []
    for prize in (2, 4):
        prizes["A"] = prize
        slots.append(Slot([["A", "B"]], lambda line: prizes.get(line[0], 0), rows=1))
    assert [slot.rtp for slot in slots] == [1, 2]


def test_a_misspelt_symbol_on_a_written_screen_is_refused_but_a_filler_is_not():
    slot = Slot([["bell", "plum"]] * 2, {"bell": {1: 1, 2: 5}}, rows=1)
    assert slot.win([["bell"], ["-"]]) == 1
    with pytest.raises(ov.OddsError, match="no symbol 'Bell': did you mean 'bell'"):
        slot.win([["bell"], ["Bell"]])


@pytest.mark.parametrize(
    "keys",
    [
        {"becomes": {"M": {"A": 300, "B": 701}}},
        {"becomes": {"M": {"x2": 300, "x3": 701}}, "multiplier_symbols": {"x2": 2, "x3": 3}, "tumbles": True},
        {"mystery": {"M": {"A": 3, "B": 7}}},
        {"one_of": [{"weight": 9}, {"weight": 2, "multiplier": 2}]},
    ],
)
def test_the_cycle_and_the_hits_count_stops_and_no_other_draw(keys):
    reels = [list("ABCMC"), list("BCAM"), list("CMABBC")]
    slot = Slot(reels, {"A": {3: 9}, "B": {3: 4}, "C": {3: 1}}, rows=1, **keys)
    assert slot.figure("cycle") == slot.figure("modes.base.cycle") == 5 * 4 * 6
    first_drop = "drops.1." if "tumbles" in keys else ""
    assert slot.figure(f"modes.base.{first_drop}pays.C.3.hits") == 2 * 1 * 2
    assert "Hits are out of 120 stops." in " ".join(str(ov.sheet(slot)).split())


def test_the_cycle_counts_weights_heights_and_independent_cells():
    reels = [[("A", 2), ("B", 3)], list("ABB")]
    keys = {"pays": {"A": {2: 1}}, "ways": True, "cost": 1}
    assert Slot(reels, rows={1: 3, 2: 4}, stop_row=0, **keys).figure("cycle") == (5 * 7) * (3 * 7)
    assert Slot(reels, rows=2, independent=True, **keys).figure("cycle") == 5**2 * 3**2
    two_sets = Slot(reels, rows=1, one_of=[{"weight": 1}, {"weight": 1, "reels": [list("AB")] * 2}], **keys)
    assert "cycle" not in two_sets.figures()
