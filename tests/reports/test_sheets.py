import csv
import hashlib
import io
import json
import re
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.games import Mines, Slot


def test_spread_against_closed_forms():
    # A prize of 14 at 1 in 5 has a deviation of 14 × 2/5, and the skewness of a Bernoulli trial.
    for cost in (1, 500):
        result = ov.sheet(ov.Bet.from_multipliers({0: 4, 14 * cost: 1}, cost))
        assert result.approximate["standard_deviation"] == pytest.approx(5.6)
        assert result.approximate["skewness"] == pytest.approx(1.5)
        assert "±1.0976 points" in str(result)
    assert ov.sheet(ov.Bet.from_multipliers([0, 2]), confidence="90%").approximate["volatility_index"] == pytest.approx(
        1.644854
    )
    assert "skewness" not in ov.sheet(ov.Bet.from_multipliers([0])).approximate


@pytest.mark.parametrize(("prizes", "skewness"), [({0: 4, 1: 1}, 1.5), ({0: 1, 1: 4}, -1.5), ({0: 1, 2: 1}, 0)])
def test_skewness_has_the_sign_of_the_longer_tail(prizes, skewness):
    assert ov.sheet(ov.Bet.from_multipliers(prizes)).approximate["skewness"] == pytest.approx(skewness)


def test_stakes(command):
    status, output, _ = command(
        "sheet", "bend-register", "--stakes", "10,20,200", "--unit", "1", "--cap", "1000", "--format", "json"
    )
    figures = json.loads(output)["figures"]
    assert (status, figures["lower.stakes.10.rtp"], figures["upper.stakes.worst.stake"]) == (0, "267399/285610", "200")
    assert F(figures["upper.stakes.worst.rtp"]) == 5 * F(4252, 28561)
    assert (
        command("sheet", "bend-register", "--stakes", "10,1,000")[0]
        == command("sheet", "bend-register", "--unit", "1")[0]
        == 2
    )


def test_decisions_show_best_and_worst():
    result = ov.sheet(Mines(ov.Boards(5, 5, 3), "99%"), stakes=[1], cap=100)
    assert (result.figures()["stakes.1.best.rtp"], result.figures()["stakes.worst.rtp"]) == (F(99, 100), F(1, 23))
    assert "Reveal (0, 0), then bank." in str(result)


def test_a_game_without_bets_shows_its_figures(command):
    assert re.search(r"colour.count +1,096", command("sheet", "teen-patti")[1])


def test_long_lists_are_grouped_in_text_and_whole_elsewhere():
    result = ov.sheet(ov.Bet.from_multipliers(range(500), cost=300))
    assert re.search(r"300 prizes +200 to 499 +300 ", str(result))
    assert len(json.loads(result.render("json"))["prizes"]["game"]) == 500
    rows = [row for row in csv.DictReader(io.StringIO(result.render("csv"))) if row["section"] == "prize"]
    assert (len(rows), sum(F(row["share"]) for row in rows), sum(F(row["rtp"]) for row in rows)) == (
        500,
        1,
        F(499, 600),
    )


def test_inputs_are_recorded(save):
    path = save("prizes.csv", "Weight,Payout\n1,0\n1,1")
    assert hashlib.sha256(path.read_bytes()).hexdigest() in str(ov.sheet(ov.load(path)))
    assert ov.__version__ in str(ov.sheet(ov.load(path)))


HOSTILE = ["=1+1", "@SUM(A1)", " -2", "a|b\\", "<script>", "[x](y)", "**b**", "two\nlines", "\x1b[31m", "007", "1e5"]


def test_labels_stay_text(save):
    result = ov.sheet({"=bet|": ov.Bet(ov.Distribution(HOSTILE), {"007": 2})})
    cells = [cell for row in csv.reader(io.StringIO(result.render("csv"))) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "@", "+", "-"))]
    markdown = result.render("markdown")
    rows = next(block for block in markdown.split("\n\n") if "007" in block).split("\n")
    assert [re.sub(r"\\.", "", row).count("|") for row in rows] == [7] * (2 + len(HOSTILE))
    assert not re.search(r"<script|(?<!\\)[\[*]", markdown)
    assert "<script" not in result._repr_html_()
    assert "\x1b" not in str(result)
    assert "1e5" in str(result)
    claims = save("claims.toml", 'game = "teen-patti"\nsource = "<b>|[x](y)\\n# z"\n[claims]\nhands = 22100')
    assert "Source: &lt;b&gt;\\|\\[x\\](y) \\# z" in ov.audit_files(claims).render("markdown")


@pytest.mark.parametrize("delimiter", ",;|\t")
@pytest.mark.parametrize("formula", ["=1+1", " @SUM(A1)", '"=1+1"', "+A1", "-A1", "＝1+1"])
def test_no_separator_makes_a_formula_of_any_text(save, delimiter, formula):
    text = f"a{delimiter}{formula}{delimiter}"

    def step(state):
        return ov.Choice({text: ov.Pay(2, label=text), "fold": ov.Pay(0)})

    table = io.StringIO()
    csv.writer(table).writerows([["Label", "Weight", "Payout"], [text, 1, 2], ["loss", 1, 0]])
    games = [
        ov.load(save(f"{text}.csv", table.getvalue())),
        {text: ov.solve(text, step)},
        Slot([[text, "B"]] * 2, {text: {2: 3}}, rows=1),
    ]
    for game in games:
        written = ov.sheet(game).render("csv")
        assert formula.strip('"') in written
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if re.match(r'[ "]*(=1|＝1|@SUM|[+-]A1)', cell)]
