"""Sheets, audits, marks, pictures, logs and certificates, for games with Wins and with decisions."""

import copy
import csv
import json
import math
import random
from fractions import Fraction as F
from pathlib import Path

import pytest

import oddsverify as ov
from oddsverify import checker

MODEL = """
import oddsverify as ov
def spin(mode):
    if mode == "paid":
        return ov.Distribution({ov.Pay(0): 74, ov.Pay(2): 24, ov.Win(0, then={"free": 5}): 2})
    return ov.Distribution({ov.Pay(0): 5, ov.Pay(6): 4, ov.Win(0, then={"free": 5}): 1})
solution = ov.solve("paid", spin)
slot = solution.best
bets = {"slot": slot, "capped": slot.settled(1, cap=50)}
"""
SCOPE = {}
exec(MODEL, SCOPE)
SLOT = SCOPE["slot"]


def test_a_sheet_says_what_does_not_exist_and_gives_both_ends(save, command):
    status, text, _ = command("sheet", save("model.py", MODEL))
    assert (status, "There is no top prize" in text, "≈90.8918%" in text) == (0, True, True)
    figures = json.loads(command("sheet", "model.py", "--format", "json")[1])["figures"]
    assert (figures["slot.rtp"], "slot.max_multiplier" in figures) == ("24/25", False)
    assert 0 < F(figures["capped.rtp"]["high"]) - F(figures["capped.rtp"]["low"]) < 1e-12
    rows = csv.DictReader(command("sheet", "model.py", "--format", "csv")[1].splitlines())
    row = next(row for row in rows if row["name"] == "capped.rtp")
    assert {"low": row["low"], "high": row["high"]} == figures["capped.rtp"]


def test_returns_by_stake():
    figures = ov.sheet(SCOPE["solution"], stakes=[1, 2], cap=100).figures()
    assert (figures["stakes.worst.stake"], ov.judge(figures["stakes.2.best.rtp"], "about 90.891829%").holds) == (
        2,
        True,
    )
    assert "stakes.worst.stake" not in ov.sheet(SLOT, stakes=[1, 2], cap=10**4).figures()


@pytest.mark.parametrize(
    ("claims", "status", "said"),
    [
        ('capped.rtp = "about 90.891829%"', 0, "Everything holds"),
        ('capped.rtp = "about 90.891828%"', 1, "1 refuted"),
        ('capped.rtp = "at least {middle}"', 2, "0 refuted, 1 undecided"),
        ('capped.rtp = "at least {middle}"\nslot.rtp = "97%"', 1, "1 refuted, 1 undecided"),
        ("slot.max_multiplier = 1000", 2, "there is no top prize, as Win(0, then={'free': 5}) can come again"),
        ('slot.standard_deviation = "about 4.6206"', 0, "Everything holds"),
    ],
)
def test_exit_status(save, command, claims, status, said):
    rtp = SCOPE["bets"]["capped"].rtp
    save("claims.toml", 'game = "model"\n[claims]\n' + claims.format(middle=(rtp.low + rtp.high) / 2))
    found, output, errors = command("audit", "claims.toml", "--model", save("model.py", MODEL))
    assert (found, said in output + errors) == (status, True)


def test_marks(save):
    page = save("page.md", "<!-- oddsverify: model capped.rtp percent 4 --><!-- /oddsverify -->")
    ov.cite(page, models=[save("model.py", MODEL)])
    assert "-->≈90.8918%<!--" in page.read_text("utf-8")
    with pytest.raises(ov.OddsError, match="line 1.*does not decide"):
        ov.cite(
            save("page.md", "<!-- oddsverify: model capped.rtp percent 30 --><!-- /oddsverify -->"), models=["model.py"]
        )


def test_pictures():
    widths = [bar.get_width() for bar in ov.plot_shares(SLOT).patches]
    assert (sum(widths), widths[0]) == (pytest.approx(1), pytest.approx(0.5))
    assert ov.plot_stakes(SLOT, [1, 2], cap=100).lines[0].get_ydata()[1] == pytest.approx(0.90891829)


def played(rng, retrigger=1):
    (gross,) = rng.choices([0, 2, None], [74, 24, 2])
    spins, total = 5 * (gross is None), gross or 0
    while spins:
        (gross,) = rng.choices([0, 6, None], [6 - retrigger, 4, retrigger])
        spins, total = spins - 1 + 5 * (gross is None), total + (gross or 0)
    return total


def test_logs(save):
    def log(rounds, pay=lambda gross: gross, **rigging):
        rng = random.Random(1)
        stakes = rng.choices([F(1, 4), F(2)], k=rounds)
        return save("log.csv", "stake,payout\n" + "".join(f"{s},{pay(s * played(rng, **rigging))}\n" for s in stakes))

    (bet,) = ov.check_log(SLOT, log(20_000)).require().bets
    assert (bet.expected_rtp, bet.p_value > 0.01) == (F(24, 25), True)
    assert not ov.check_log(SLOT, log(20_000, retrigger=0))
    capped = ov.check_log(SLOT, log(5000, lambda gross: min(40, math.floor(gross))), unit=1, cap=40).require()
    assert (capped.bets[0].expected_rtp, "no finite table" in str(capped)) == (None, True)
    odd = ov.check_log(SLOT, save("log.csv", "stake,payout\n1,4\n1,6\n1,600000\n1,600001"))
    assert [one.payout for one in odd.impossible] == [4, 600001]


def duel(mine):
    die = ov.Distribution(range(1, 7))
    if mine is None:
        return die
    showdown = die.map(lambda theirs: ov.Pay(4, 2, "=win") if mine > theirs else ov.Pay(0, 2, "lose"))
    return ov.Choice({"fold": ov.Pay(0, wagered=1, label="fold"), "raise": showdown})


def test_the_sheet_of_a_game_with_decisions():
    sheet = ov.sheet(ov.solve(None, duel))
    rows = [line.split() for line in str(sheet).splitlines()]
    assert ["fold", "1", "0", "-1", "≈33.3333%", "1", "in", "3", "≈-33.3333%"] in rows
    assert ["2", "fold"] in rows and ["3", "raise"] in rows
    assert ["Total", "100%", "≈-11.1111%"] in rows
    best = sheet.prizes["best"]
    assert [(prize.label, prize.wagered) for prize in best] == [("fold", 1), ("lose", 2), ("=win", 2)]
    assert sum(prize.probability * (prize.multiplier - prize.wagered) for prize in best) == -F(1, 9)
    assert "'=win" in sheet.render("csv")


def test_a_long_strategy_is_whole_in_csv_and_json():
    sheet = ov.sheet(ov.solve(0, lambda n: ov.Choice({"on": n + 1, "stop": ov.Pay(0)}) if n < 99 else ov.Pay(1)).best)
    assert "40 of 99 states" in str(sheet)
    assert json.loads(sheet.render("json"))["strategies"]["game"] == dict.fromkeys(map(str, range(99)), "on")
    assert sheet.render("csv").count("strategy,game,on") == 99


CERTIFICATE = json.loads((Path(__file__).parents[1] / "fixtures" / "certificate-2.json").read_text())


def numbers_in(value):
    for key, part in enumerate(value) if isinstance(value, list) else value.items():
        if isinstance(part, (list, dict)):
            yield from numbers_in(part)
        elif isinstance(part, str) and part[-1].isdigit() and key != "state":
            yield value, key


def test_no_number_of_a_certificate_can_be_lowered():
    altered = copy.deepcopy(CERTIFICATE)
    places = list(numbers_in([altered["entries"]["slot"], altered["entries"]["gamble"]]))
    assert len(places) == 45
    for holder, key in places:
        true, holder[key] = holder[key], str(F(holder[key]) - F(1, 7))
        with pytest.raises(checker.Refuted):
            checker.check(json.dumps(altered).encode())
        holder[key] = true
    with pytest.raises(ValueError, match="needs a later version"):
        checker.check(json.dumps(CERTIFICATE | {"version": 1}).encode())


@pytest.mark.parametrize(("length", "fault"), [("99", "longer than its length"), ("-3", "below 0")])
def test_equations_that_hold_prove_nothing_of_a_game_that_grows(length, fault):
    """Each play starts two more and pays nothing, so any value v with v = 2v would do."""
    growing = {"win": "0", "then": [[0, "2"]], "best": "0", "worst": "0", "length": length}
    entry = {"kind": "wins", "claims": {"rtp": "0"}, "cost": "1", "start": 0, "nodes": [growing]}
    with pytest.raises(checker.Refuted, match=fault):
        checker.check(json.dumps(CERTIFICATE | {"entries": {"e": entry}}).encode())


def test_a_move_that_is_not_the_best_is_refuted():
    altered = copy.deepcopy(CERTIFICATE)
    for node in altered["entries"]["gamble"]["nodes"]:
        if "best" in node:
            node["best"] = node["worst"]
    with pytest.raises(checker.Refuted, match="beaten"):
        checker.check(json.dumps(altered).encode())


def test_a_log_is_tested_if_nobody_decides_and_its_totals_are_checked_if_somebody_does(save):
    coin = ov.solve(0, lambda state: ov.Distribution([ov.Pay(0), ov.Pay(2)]))
    assert not ov.check_log(coin, save("log.csv", "stake,payout\n" + "1,0\n" * 50))
    moves = {prize: ov.Distribution([ov.Pay(0), ov.Win(prize, then=0)]) for prize in (3, 5)}
    log = save("log.csv", "stake,payout\n" + "".join(f"1,{total}\n" for total in [*range(12), 5000]))
    assert [one.payout for one in ov.check_log(ov.solve(0, lambda _: ov.Choice(moves)), log).impossible] == [1, 2, 4, 7]
