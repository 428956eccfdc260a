import json
import shutil
from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.evidence.audits import files as audit_files
from oddsverify.readers.claims import read_claims


def test_every_published_figure(command):
    status, output, _ = command("audit", "--format", "json")
    report = json.loads(output)
    bend, mines, *_ = report["games"]
    assert (status, report["holds"]) == (0, True)
    assert [erratum["published"]["reason"][:27] for erratum in bend["errata"]] == [
        "wrong from decimal place 9 ",
        "wrong from decimal place 14",
    ]
    assert F(bend["yields"][2]["rtp"]) == F("1.919932778166793") * F(14281, 28561)
    assert "0 of 428,415 differ" in [check["detail"] for check in bend["checks"]]
    assert "2,508 boards, 55,905 positions" in mines["checks"][2]["detail"]
    assert {game["game"]: len(game["checks"]) for game in report["games"]} == {
        "bend-register": 7,
        "no-three-square": 4,
        "teen-patti": 6,
        "three-card-poker": 0,
        "mississippi-stud": 0,
        "let-it-ride": 0,
    }
    assert all(game["assumptions"] for game in report["games"])


def test_one_altered_claim_is_named(command, monkeypatch, tmp_path):
    copy = shutil.copytree(audit_files.PUBLISHED, tmp_path / "published") / "teen-patti.toml"
    copy.write_text(copy.read_text().replace("1,096", "1,097"))
    monkeypatch.setattr(audit_files, "PUBLISHED", copy.parent)
    monkeypatch.setattr(audit_files, "BUILT_IN", ["teen-patti"])
    status, output, _ = command("audit")
    assert status == 1
    assert "teen-patti: colour.count: '1,097' does not hold" in output


def test_a_built_in_game_is_audited_by_name_unless_a_file_has_that_name(command, save):
    status, output, _ = command("audit", "let-it-ride", "--format", "json")
    assert (status, [game["game"] for game in json.loads(output)["games"]]) == (0, ["let-it-ride"])
    assert "blackjack has no published claims" in command("audit", "blackjack")[2]
    save("let-it-ride", 'game = "let-it-ride"\nclaims.best.house_edge = "about 3.6%"')
    assert command("audit", "let-it-ride")[0] == 1


@pytest.mark.slow
def test_a_large_game_is_audited_by_name(command):
    status, output, _ = command("audit", "caribbean-stud")
    assert status == 0 and "5.22%" in output


def test_the_claims_about_each_large_game_are_found_under_its_name():
    paths = list(audit_files.PUBLISHED.glob("large/*.toml"))
    assert len(paths) == 4
    assert all(read_claims(path).game == path.stem in audit_files.BUILT_IN for path in paths)


def test_require_names_only_what_failed():
    with pytest.raises(AssertionError, match="^game: b: '3' does not hold for 2: the true value is 2$"):
        ov.audit({"a": 1, "b": 2}, {"a": 1, "b": 3}).require()


def test_two_figures_cannot_share_a_name():
    with pytest.raises(ov.OddsError, match="both named 'a.b'"):
        ov.audit({"a": {"b": 1}, "a.b": 2}, {"a.b": 1})
