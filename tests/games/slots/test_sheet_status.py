"""The status with which the command ends once it has shown a slot's sheet."""

import random

import pytest

from oddsverify.cli import main

# Clusters on so many stops have a return, but no hit rate. With tumbles they have no return either.
CLUSTERS = f"""
[slot]
reels = {[random.Random(reel).choices("ABCD", k=300) for reel in range(6)]}
pays = {{ A = {{ 6 = 4 }}, B = {{ 6 = 2 }}, C = {{ 6 = 1 }}, D = {{ 6 = 1 }} }}
rows = 5
clusters = true
cost = 1
"""


@pytest.mark.parametrize("to_a_file", [False, True])
def test_a_sheet_with_no_return_is_shown_and_ends_with_status_2(to_a_file, tmp_path, capsys):
    (tmp_path / "slot.toml").write_text(CLUSTERS + "tumbles = true")
    output = ["-o", str(tmp_path / "sheet.txt")] if to_a_file else []
    assert main(["sheet", str(tmp_path / "slot.toml"), *output]) == 2
    shown = capsys.readouterr()
    assert "the sheet has no return" in shown.err
    sheet = (tmp_path / "sheet.txt").read_text("utf-8") if to_a_file else shown.out
    assert "Return of the paid spin's first drop" in sheet


def test_a_sheet_that_lacks_only_other_figures_ends_with_status_0(tmp_path, capsys):
    (tmp_path / "slot.toml").write_text(CLUSTERS)
    assert main(["sheet", str(tmp_path / "slot.toml")]) == 0
    assert "out of reach" in capsys.readouterr().out
