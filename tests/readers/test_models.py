import hashlib

import oddsverify as ov

MODEL = """
import json, pathlib, tomllib
import oddsverify as ov

here = pathlib.Path(__file__).parent
(here / "scratch.txt").write_text("only written")
bets = {"wheel": ov.Bet.from_multipliers(json.loads((here / "data" / "wheel.json").read_text()))}

def figures():
    return {"rtp": ov.load(here.parent / "prizes.csv").figure("rtp"), "hands": ov.load("teen-patti").figure("hands")}
"""


def test_a_sheet_records_the_data_files_that_its_model_reads(save):
    paths = {
        "model.py": save("game/model.py", MODEL),
        "data/wheel.json": save("game/data/wheel.json", "[0, 2]"),
        "../prizes.csv": save("prizes.csv", "Weight,Payout\n1,0\n1,2"),
    }
    save("game/unread.csv", "1").read_text()
    expected = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in paths.items()}
    assert ov.sheet(ov.load(paths["model.py"])).inputs == expected


SLOT = """
from oddsverify.games import Slot

def doubled(sights):
    "Any B doubles the win."
    return {"multiplier": 2} if any("B" in window for window in sights) else None

game = Slot([["A", "B"]] * 2, {"A": {1: 1, 2: 1}}, rows=1, watch=["B"], effect=doubled)
"""


def test_a_model_may_define_a_game(save):
    game = ov.load(save("doubler.py", SLOT))
    assert game.figure("modes.base.contribution") * 4 == 1 + 2  # A then A, and A then B.
    assert list(game.provenance.inputs) == ["doubler.py"]
    assert "and may multiply." in str(ov.sheet(game)) and "doubled: Any B doubles the win." in str(ov.sheet(game))


def test_a_models_bets_come_before_its_game_and_a_built_in_game_is_left_as_it_was(save):
    model = "import oddsverify as ov\ngame = ov.load('teen-patti')\n"
    assert ov.load(save("a.py", model)).figure("hands") == 22_100
    assert ov.load("teen-patti").provenance.inputs == {}
    assert list(ov.load(save("b.py", model + "bets = {'even': ov.Bet.from_multipliers([0, 2])}")).bets) == ["even"]
