import json
import shutil
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.evidence import audit_files, identities, recount
from oddsverify.games import BendRegister, Mines, TeenPatti


def test_every_published_figure(command):
    status, output, _ = command("audit", "--format", "json")
    report = json.loads(output)
    bend, mines, _ = report["games"]
    assert (status, report["holds"]) == (0, True)
    assert [erratum["published"]["reason"][:27] for erratum in bend["errata"]] == [
        "wrong from decimal place 9 ",
        "wrong from decimal place 14",
    ]
    assert F(bend["yields"][2]["rtp"]) == F("1.919932778166793") * F(14281, 28561)
    assert "0 of 428,415 differ" in [check["detail"] for check in bend["checks"]]
    assert "2,508 boards, 55,905 positions" in mines["checks"][2]["detail"]
    assert all(game["assumptions"] for game in report["games"])


def test_one_altered_claim_is_named(command, monkeypatch, tmp_path):
    copy = shutil.copytree(audit_files.PUBLISHED, tmp_path / "published") / "teen-patti.toml"
    copy.write_text(copy.read_text().replace("1,096", "1,097"))
    monkeypatch.setattr(audit_files, "PUBLISHED", copy.parent)
    status, output, _ = command("audit")
    assert status == 1
    assert "teen-patti: colour.count: '1,097' does not hold" in output


def test_a_miscount_that_still_prices_at_96_percent_is_caught():
    game = BendRegister()
    game.scores = ov.Distribution({**game.scores, 0: game.scores[0] - 1, 1152: game.scores[1152] + 1})
    assert all(bet.rtp == F(24, 25) for bet in game.bets.values())
    assert [check.holds for check in recount.recount_bend_register(game)[:2]] == [False, False]


def test_a_miscount_in_the_subset_sums_is_caught():
    game = Mines.no_three_square(3)
    game._positions.table[0b1001_0000_0110] += 1
    assert game.solve().best.rtp == game.solve().worst.rtp == F(24, 25)
    check = recount.recount_mines(game, 3)
    assert not check.holds
    assert "[(0, 1), (0, 2), (2, 0), (2, 3)]" in check.detail


def test_a_wrong_quote_is_caught():
    boards = Mines.no_three_square(5).boards
    game = Mines(
        boards, max_multiplier=1000, quote=lambda initial, left: F(24 * initial, 25 * left) + F(left == 77, 10**9)
    )
    assert not recount.recount_mines(game, 5).holds
    assert not ov.audit(game, {"best.rtp": "96%"})
    assert not identities.steady_quote(Mines(boards, multiplier_step="0.01")).holds


def test_a_missing_cap_is_caught():
    assert "wrongly enabled" in recount.recount_mines(Mines(Mines.no_three_square(5).boards), 5).detail


def test_a_wrong_board_rule_is_caught_though_it_returns_96_percent():
    game = Mines(ov.Boards(4, 4, 5, window=(2, 2), allow=lambda block: sum(block) < 3), max_multiplier=1000)
    assert ov.audit(game, {"boards": "2,448", "best.rtp": "96%", "worst.rtp": "96%"})
    assert not ov.audit(game, {"boards": "2,508"})
    assert not recount.recount_mines(game, 5).holds


def test_wrong_runs_are_caught():
    game = TeenPatti(sequences="AKQ KQJ QJT JT9 T98 987 876 765 654 543 432")
    assert not recount.recount_teen_patti(game)[0].holds
    assert not identities.hand_formulas(game)[1].holds


def test_a_wrong_closed_form_is_caught(monkeypatch):
    right = identities.closed_forms
    monkeypatch.setattr(identities, "closed_forms", lambda r, s: right(r, s) | {"trail": 4 * r})
    assert [check.holds for check in identities.hand_formulas(TeenPatti())] == [False, False]


def test_require_names_only_what_failed():
    with pytest.raises(AssertionError, match="^game: b: '3' does not hold for 2: the true value is 2$"):
        ov.audit({"a": 1, "b": 2}, {"a": 1, "b": 3}).require()


def test_two_figures_cannot_share_a_name():
    with pytest.raises(ov.OddsError, match="both named 'a.b'"):
        ov.audit({"a": {"b": 1}, "a.b": 2}, {"a.b": 1})
