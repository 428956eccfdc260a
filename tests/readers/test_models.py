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
