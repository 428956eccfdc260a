import os
import subprocess
import sys
from pathlib import Path

import pytest

import oddsverify as ov
from oddsverify.games import Mines


@pytest.mark.parametrize(
    ("subject", "claim"),
    [
        (Mines(ov.Boards(5, 5, 3), "99%", max_multiplier=100, above_max="clip"), "round.worst.rtp = 1/23"),
        (
            Mines(ov.Boards(2, 3, 2), quote=lambda initial, left: 9 if left == 6 else 1, max_multiplier=2),
            "round.positions = 7",
        ),
        (ov.Bet.from_multipliers({0: 10**5000 - 1, 10**5000: 1}), "game.rtp = 1"),
    ],
    ids=["large plain board", "quote that is not monotone", "long numbers"],
)
def test_other_subjects(command, subject, claim):
    ov.certify(subject, "proof.json")
    assert claim in command("check", "proof.json")[1].splitlines()


@pytest.mark.slow
def test_the_same_bytes_on_every_run(save):
    model = "import oddsverify as ov\nsides = {'heads', 'tails', 'edge'}\n"
    model += "bets = {'b': ov.Bet(ov.Distribution([*sides, frozenset(sides), object()]), {'edge': 3})}"
    for seed in "12":
        arguments = [sys.executable, "-m", "oddsverify", "certify", save("model.py", model), "-o", seed]
        subprocess.run(arguments, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert Path("1").read_bytes() == Path("2").read_bytes()


def test_a_game_file_is_not_overwritten(save, command):
    table = save("prizes.csv", "Weight,Payout\n1,1")
    assert (command("certify", table, "-o", table)[0], table.read_text()) == (2, "Weight,Payout\n1,1")


@pytest.mark.parametrize("changed", [{"high": 4}, {"low": 0}], ids=["best", "worst"])
def test_a_step_that_changed_since_solving_is_refused(changed):
    prizes = {"high": 3, "low": 1}
    solution = ov.solve("offer", lambda state: ov.Choice({move: ov.Pay(gross) for move, gross in prizes.items()}))
    ov.certify(solution, "before.json")
    prizes.update(changed)
    with pytest.raises(ov.OddsError, match="no longer gives the game that was solved"):
        ov.certify(solution, "after.json")
    assert (Path("before.json").exists(), Path("after.json").exists()) == (True, False)
