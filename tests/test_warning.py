"""A warning reaches Python, and stands above the figures in every report."""

import io
import json
import warnings

import openpyxl
import pytest

import oddsverify as ov

DOUBT = "the coin may have two heads: look at it"
MODEL = f"""
import oddsverify as ov

class Coin(ov.Game):
    bets = {{"heads": ov.Bet.from_multipliers([0, "1.94"])}}

    def __init__(self):
        self._warn({DOUBT!r})

bets = Coin().bets
"""


@pytest.fixture
def model(save):
    return save("coin.py", MODEL)


@pytest.fixture
def coin(model):
    with pytest.warns(ov.OddsWarning, match=DOUBT) as raised:
        game = ov.load(model)
    assert [warning.filename for warning in raised] == [str(model)]
    return game


def test_a_model_keeps_the_warning_of_a_game_of_which_it_shows_only_a_bet(coin):
    assert coin.warnings == coin.findings == (DOUBT,)


def test_a_report_has_the_warning_though_python_was_told_to_ignore_it(model):
    with warnings.catch_warnings(action="ignore"):
        assert ov.sheet(ov.load(model)).warnings == (DOUBT,)


def test_it_stands_above_the_figures_in_every_report_and_format(coin, save):
    log = save("log.csv", "stake,payout\n100,194\n100,0")
    for report in (ov.sheet(coin), ov.audit(coin, {"heads.rtp": "97%"}), ov.check_log(coin, log)):
        assert report.warnings == (DOUBT,)
        for text in (report.render(), report.render("markdown"), report._repr_html_()):
            assert text.count(DOUBT) == 1
            assert text.index(DOUBT) < text.index("97")
        data = json.dumps(json.loads(report.render("json")) | {"inputs": None})
        assert data.index(DOUBT) < data.index("97/100")
    rows = ov.sheet(coin).render("csv")
    assert rows.index(f"warning,,{DOUBT}") < rows.index("figure,")


def test_it_is_on_the_first_worksheet(coin, tmp_path):
    ov.sheet(coin).save("coin.xlsx")
    first = openpyxl.load_workbook(io.BytesIO((tmp_path / "coin.xlsx").read_bytes())).worksheets[0]
    assert ("Warning", DOUBT) in [row[:2] for row in first.values]


def test_a_citation_passes_it_on(model, save, command):
    page = save("odds.md", "<!-- oddsverify: coin sheet --><!-- /oddsverify -->")
    status, output, errors = command("cite", "--model", model, page)
    assert (status, output.splitlines()[0], errors) == (0, f"warning: coin: {DOUBT}", "")
    assert page.read_text("utf-8").index(DOUBT) < page.read_text("utf-8").index("97")


@pytest.mark.parametrize("verb", ["certify", "sheet"])
def test_the_command_says_it_where_it_prints_no_report(model, command, verb):
    assert command(verb, model, "-o", "out.json") == (0, "", f"oddsverify: warning: {DOUBT}\n")


def test_the_command_says_it_once_where_it_prints_a_report(model, command):
    status, output, errors = command("sheet", model)
    assert (status, output.count(DOUBT), errors) == (0, 1, "")
