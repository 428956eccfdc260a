import re
from fractions import Fraction as F

import openpyxl
import pytest

import oddsverify as ov
from oddsverify.games import Slot

REELS = "H1,L1,W\nL1,H1,L1\nL2,L2,H1\nL1,W,L2\nL2,,L1\n,,L2"
PAYS = "Symbol,2,3\nH1,2,20\nL1,,5\nL2,0,1.5"
LINES = "1,1,1\n0,1,2\n0,0,1"
STRIPS = [[cell for cell in column if cell] for column in zip(*(row.split(",") for row in REELS.split()), strict=True)]
PRIZES = {"H1": {2: 2, 3: 20}, "L1": {3: 5}, "L2": {3: "1.5"}}
RIGHT = Slot(STRIPS, PRIZES, lines=[[1, 1, 1], [0, 1, 2], [0, 0, 1]], wilds=["W"]).spin().multipliers
STACKED = "H1,L1,W\nL1,H1,L1"
LABELS = [("Line", "Line "), ("Linie", "Linie "), ("#", "L"), ("ライン", "No."), ("Line", "")]
NUMBERS = {"H1": "1", "L1": "2", "L2": "3", "W": "0"}


def numbered(text, first=1, mark=""):
    return "\n".join(f"{mark}{at},{row}" for at, row in enumerate(text.split(), start=first))


def backwards(text):
    return "\n".join(",".join(reversed(row.split(","))) for row in text.split())


def in_numbers(text):
    return re.sub("[HL][12]|W", lambda symbol: NUMBERS[symbol[0]], text)


@pytest.fixture
def load(save):
    def load(reels=REELS, pays=PAYS, lines=LINES, keys='wilds = ["W"]'):
        for name, text in {"reels": reels, "pays": pays, "lines": lines}.items():
            save(f"game/{name}.csv", text)
            keys += f'\n{name} = "{name}.csv"' * (f"{name} =" not in keys)
        return ov.load(save("game/slot.toml", f"[slot]\n{keys}"))

    return load


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"reels": "Reel 1,Reel 2,Reel 3\n" + REELS},
        {"reels": "R1,R2,R3\n,,\n" + REELS + "\n,,\n"},
        {"reels": "1,2,3\n" + REELS},
        {"reels": "left,middle,right\n" + REELS},
        {"reels": "Lucky, version 2\nBase,Base,Base\nreel_0,reel_1,reel_2\n" + REELS},
        {"reels": "Base game\n\n" + REELS},
        {"reels": numbered(REELS)},
        {"reels": "I,II,III\n" + REELS},
        {"reels": "Reel 3,Reel 2,Reel 1\n" + backwards(REELS)},
        {"reels": "R3,R2,R1,Stop\n" + backwards(numbered(REELS))},
        {"reels": "Reel 1,,Reel 2,,Reel 3\n" + REELS.replace(",", ",,")},
        {"reels": "Reel 1,Reel 2,Reel 3,Remarks\n" + REELS.replace("\n", ",H1\n", 1)},
        {"reels": "left,middle,right,Comment\n" + REELS.replace("\n", ",see 2\n", 2)},
        {"reels": "R1,R2,R3\n" + REELS + "\nLength,5,4,6"},
        {"pays": "Symbol,2,3,Notes\nH1,2,20,2024\nL1,,5\nL2,,1.5"},
        {"lines": "Reel 3,Reel 2,Reel 1\n" + backwards(LINES)},
        {"lines": "Line,R1,R2,R3,Note\n" + numbered(LINES).replace("\n", ",centre\n", 1)},
        {"reels": "Reel,Reel,Reel\n1,2,3\n" + REELS},
        {"reels": "Stop,R1,R2,R3\n" + numbered(REELS) + "\nTotal,5,4,6"},
        {"reels": REELS.replace(",,L1", ",NaN,L1").replace(",,L2", "#N/A,null,L2")},
        {
            "reels": "R1,R2,R3\n" + re.sub(r"(\d)", r"\1.0", in_numbers(REELS)),
            "pays": in_numbers(PAYS),
            "keys": "wilds = [0]",
        },
        {"reels": REELS.replace("H1", "H1\u200b", 1)},
        {"reels": REELS.replace("H1", "e\u0301"), "pays": PAYS.replace("H1", "é")},
        {"reels": REELS.replace("W", "⭐\ufe0f", 1).replace("W", "⭐"), "keys": 'wilds = ["⭐"]'},
        {"reels": "Stop,1,2,3\n" + numbered(REELS) + "\nTotal,5,4,6"},
        {"reels": "Stop,R1,R2,R3\n" + numbered(REELS) + "\nTotal,5,4,6\nCycle,120"},
        {"pays": PAYS + "\nTotal,2,26.5\nLines,3"},
        {"pays": PAYS.replace("2,3", "COUNT 2,COUNT 3", 1)},
        {"lines": numbered(LINES, mark="L") + "\nTotal,1,2,4"},
        {"reels": f"```csv\n{REELS}\n```"},
        {"reels": "Reel 1,Reel 2,Reel 3,Notes\n" + REELS.replace("\n", ",checked\n", 1)},
        {"reels": "Stop,A,B,C\n" + numbered(REELS + " ,,", 0)},
        {"reels": ",0,1,2\n" + numbered(REELS, 0)},
        {
            "reels": ("sep=,\n" + REELS)
            .replace(",", " ; ")
            .replace("= ; ", "=;")
            .replace("\n", "\r\n\r\n")
            .encode("utf-16")
        },
        {"reels": "|R1|R2|R3|\n|-|-|-|\n" + "\n".join(f"|{row.replace(',', '|')}|" for row in REELS.split())},
        {"reels": "Reel 1,Weight,Reel 2,Reel 3\n" + re.sub(r"(?m)^(\w+),", r"\1,1,", REELS).replace("\n,,", "\n,,,")},
        {"reels": "Reel 1,Reel 2,Reel 3\n" + in_numbers(REELS), "pays": in_numbers(PAYS), "keys": "wilds = [0]"},
        {
            "reels": numbered(in_numbers(REELS)),
            "pays": in_numbers(PAYS),
            "keys": 'wilds = [0]\nreels = { file = "reels.csv", index = true }',
        },
        {"pays": "Pay table\nName,3 of a kind,2 of a kind,Note\nH1,20,2,top\nL1,5,-,\nL2,1.5,,"},
        {"pays": ";x2;x3\nH1;2;20\nL1;0;5\nL2;0;1,5\nW;0;0"},
        {"pays": "Figur,Two of a kind,x3\nH1,2,20\nL1,,5\nL2,,1.5"},
        *({"pays": PAYS.replace("Symbol", corner)} for corner in ("Figur", "絵柄", "↓", "Fruit")),
        {"reels": "Base,Reel 1,Reel 2,Reel 3\n" + numbered(REELS), "pays": PAYS.replace("Symbol,2,3", "Base,x2,x3")},
        {"pays": "Lines,3\nBet,1\n" + PAYS},
        {"pays": PAYS + "\nW,9,9", "keys": 'wilds = ["W"]\npays = { file = "pays.csv", leave_out = "W" }'},
        *({"lines": f"{corner},1,2,3\n" + numbered("2,2,2 1,2,3 1,1,2", mark=mark)} for corner, mark in LABELS),
        {"lines": "Line 1,0,1,2\nLine 2,1,1,1\nLine 3,0,0,1"},
        {
            "lines": "Line,Rows\n1,0-1-2\n2,1-1-1\n3,0-0-1",
            "keys": 'wilds = ["W"]\nlines = { file = "lines.csv", header = true }',
        },
        {"pays": "Symbol,Length,Prize\nH1,3,20\nH1,x2,2\nL1,3,5\nL2,3,1.5"},
        {"pays": "payout,count,symbol\n20,3,H1\n2,2,H1\n5,3,L1\n1.5,3,L2"},
        {"pays": "H1,3,20\nH1,2,2\nL1,3,5\nL2,3,1.5"},
        {"lines": "2,2,2\n1,2,3\n1,1,2"},
        {"lines": "Paylines\nLine,Reel 1,Reel 2,Reel 3\n" + numbered(LINES)},
        {"lines": "Line,1,2,3\n" + numbered(LINES)},
        {"lines": numbered(LINES, mark="Line ")},
        {"lines": 'Line,Rows\n1,"[1, 1, 1]"\n2,0-1-2\n3,0 0 1'},
        {
            "keys": 'wilds = ["W"]\nlines = [[1, 1, 1], [0, 1, 2], [0, 0, 1]]\n'
            "pays = { H1 = { 2 = 2, 3 = 20 }, L1.3 = 5, L2.3 = 1.5 }"
        },
    ],
)
def test_however_it_was_laid_out(load, files):
    slot = load(**files)
    assert slot.spin().multipliers == RIGHT
    assert not any("symbol" in finding for finding in slot.findings)


@pytest.mark.parametrize(
    ("files", "choice"),
    [
        ({"reels": "1,2,3\n" + in_numbers(REELS), "pays": in_numbers(PAYS), "keys": "wilds = [0]"}, "header = true"),
        ({"reels": "W,Mid,End\n" + REELS}, "header = true"),
        ({"reels": "Pos,a,b,c\n" + numbered(REELS, 5)}, "index = true"),
        ({"reels": REELS.replace(",,L1", ",-,L1").replace(",,L2", "-,-,L2")}, 'padding = "-"'),
        ({"reels": REELS + "\n5,4,6"}, r'leave_out = \["row 7"\]'),
        ({"lines": "0,1,2\n1,1,1\n0,0,1"}, "header = false"),
        ({"lines": "0,1,2\n" + LINES}, "header = true"),
        ({"pays": "ID,Name,2,3\nL1,H1,2,20\nH1,L1,,5\nL2,L2,,1.5"}, 'symbols = "Name"'),
        ({"pays": "Figur,2,3\nX,,\n" + PAYS.partition("\n")[2]}, 'symbols = "A"'),
        ({"pays": "Symbol;2;3\nH1;2;20\nL1;;5\nL2;;1.500"}, 'decimal = "."'),
    ],
)
def test_what_is_unclear_is_refused_with_the_key_that_settles_it(load, files, choice):
    with pytest.raises(ov.OddsError) as caught:
        load(**files)
    line = re.search(rf"\w+ = {{[^}}]*{choice} }}", str(caught.value))[0]
    assert load(**files | {"keys": files.get("keys", 'wilds = ["W"]') + f"\n{line}"}).spin().multipliers == RIGHT


def padded(mark):
    return "\n".join(",".join(cell or mark for cell in row.split(",")) for row in REELS.split())


@pytest.mark.parametrize(
    ("files", "choice"),
    [
        *(({"reels": padded(mark)}, f'padding = "{mark}"') for mark in ("-1", "x", "END")),
        ({"reels": "Stop,R1,R2,R3\n" + numbered(padded("0"), 0)}, 'padding = "0"'),
        ({"reels": padded("-1") + "\n-1,-1,-1"}, 'padding = "-1"'),
        ({"reels": "R1,R2,R3\nSymbol,Symbol,Symbol\n" + REELS}, r'leave_out = \["row 2"\]'),
        ({"reels": "R1,R2,R3\n" + REELS.replace("\n", "\ngoes on,goes on,goes on\n", 1)}, r'leave_out = \["row 3"\]'),
        ({"reels": REELS.replace("\n", "\n,,\n", 2)}, r'leave_out = \["row 2", "row 4"\]'),
        ({"lines": "Name,1,2,3\nmiddle,2,2,2\ndown,1,2,3\nstep,1,1,2"}, "header = true"),
        ({"lines": "down,1,2,3\nmiddle,2,2,2\nstep,1,1,2"}, "header = false"),
        ({"lines": "0,1,2,3\n" + numbered("2,2,2 1,2,3 1,1,2")}, "header = true"),
    ],
)
def test_what_may_be_misread_is_doubted_with_the_key_that_settles_it(load, files, choice):
    with pytest.raises(ov.DoubtError) as caught:
        load(**files)
    line = re.search(rf"\w+ = {{[^}}]*{choice} }}", str(caught.value))[0]
    assert load(**files, keys=f'wilds = ["W"]\n{line}').spin().multipliers == RIGHT


def test_a_scatter_s_row_in_the_pay_table_can_be_left_out(load):
    files = {"reels": "orb,ace,ten\nace,orb,ace\nten,ten,ten\nten,ten,orb", "pays": "Symbol,3\nace,12\nten,4\norb,16"}
    keys = "rows = 1\nlines = [[0, 0, 0]]\nscatters.orb = { 3 = 16 }\n"
    line = 'pays = { file = "pays.csv", leave_out = ["orb"] }'
    with pytest.raises(ov.DoubtError) as caught:
        load(**files, keys=keys)
    assert line in str(caught.value)
    assert load(**files, keys=keys + 'accept = "scatter-in-pays"').rtp == F(12 + 8 * 4 + 16 + 16, 64)
    slot = load(**files, keys=keys + line)
    assert (slot.rtp, slot.warnings) == (F(12 + 8 * 4 + 16, 64), ())
    assert "'orb' is left out" in slot.provenance.reading[0]


def test_rows_count_from_1_only_where_that_is_certain(load):
    with pytest.raises(ov.OddsError, match="first_row = 0.*first_row = 1"):
        load(lines="1,1,1\n1,2,1")
    slot = load(lines="1,1,1\n1,2,1", keys='lines = { file = "lines.csv", first_row = 1 }\nwilds = ["W"]')
    assert slot.variance == Slot(STRIPS, PRIZES, wilds=["W"], lines=[[0, 0, 0], [0, 1, 0]]).variance


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"reels": REELS.replace("L2,L2", "L2,")}, "cell B3.*gap inside"),
        ({"reels": "H1,,\n" + REELS}, "cell B1.*gap inside"),
        ({"reels": "Reel 1,Reel 2,Reel 3\n5,4,6\n" + REELS}, "row 2.*no stop"),
        ({"reels": "H1,L1,W\nL1,H1,L1\nL2,L2,H1\n3,3,3"}, "row 4.*adds up the others"),
        ({"reels": "Reel 1,H1,L1,L2,L1\nReel 2,L1,H1,L2,W\nReel 3,W,L1,H1,L2"}, "along the rows"),
        ({"reels": "Reel 1,Reel 2,Extra\nH1,L1,H1\nL1,H1,"}, "'Extra'.* was not used"),
        ({"reels": "H1,L1,,H1\nL1,H1,,L2"}, "column is empty"),
        ({"reels": "Reel 1,Reel 2,Reel 1\n" + REELS}, "do not count up"),
        ({"reels": "Reel 1,Reel 2,Reel 4\n" + REELS}, "do not count up"),
        ({"pays": "H1,2x,3x\nL1,1x,5x"}, "no header says which length"),
        ({"pays": "Figur,2,3\nH1,2,20\n,4,5"}, "no symbol"),
        ({"pays": "H1,x2,x3\nL1,x1,x5"}, "no header says which length"),
        ({"pays": "X,2,3\nH1,2,20", "reels": REELS.replace("W", "X")}, "no header says which length"),
        ({"pays": "W,2,3\nH1,2,20"}, "no header says which length"),
        ({"pays": "🍒,2,3\n🔔,1,3", "reels": "🍒,🔔,🍒\n🔔,🍒,🔔"}, "no header says which length"),
        ({"keys": 'pays = { file = "pays.csv", leave_out = ["H2"] }'}, "unknown row to leave out 'H2'"),
        ({"keys": 'pays = { file = "pays.csv", leave_out = ["H1", "L1", "L2"] }'}, "every row is left out"),
        ({"keys": 'pays = { file = "pays.csv", symbols = "Name" }'}, "unknown column of symbols"),
        ({"keys": 'reels = { file = "reels.csv", padding = true }'}, "a cell's text"),
        ({"pays": PAYS.replace(",3\n", ",NaN\n")}, "no length"),
        ({"reels": f"{STACKED}\nTotal,2,2\n{STACKED}"}, "row 4.*totals in row 3 seem to end it"),
        ({"pays": "Symbol,2,3\nH1,2,20\nTotal,2,20\nL1,,5"}, "row 4.*seem to end it"),
        ({"lines": "a,1,1,1\nTotal,1\nb,0,0,0"}, "row 3.*seem to end it"),
        ({"pays": "Symbol,3,2\nH1,1,000\nL1,5,1"}, "cell B2.*cut a cell in two"),
        ({"pays": "Symbol,>1,>2\nH1,2,20"}, "no header says which length"),
        ({"reels": "R1;Weight;R2;Weight\nH1;1.000;H1;1\nL1;2;L1;1"}, "cell B2.*'1.000' may have a decimal mark"),
        ({"reels": "R1,Cum. weight,R2,Cum. weight\nH1,1,H1,1\nL1,3,L1,4"}, "'Cum. weight'.* was not used"),
        ({"lines": "Reel 1,Reel 2,Reel 1\n" + LINES}, "not of 3 reels"),
        ({"lines": "Line,R1,R2\n1,1,1\n2,2,2\n3,3,3"}, "not of 3 reels"),
        ({"lines": "Reel,Line 1,Line 2,Line 3\n1,1,0,0\n2,1,1,0\n3,1,2,1"}, "down the columns"),
        ({"lines": '"0,0,0"\n"1,0,-1"'}, "row 2.*each of the 3 reels"),
        ({"reels": f"R1,R2,R3\n{STACKED}\nR1,R2,R3\n{STACKED}"}, "row 4.*second header"),
        ({"reels": "BG1,BG2,FG1,FG2\nH1,L1,H1,L1\nL1,H1,L2,W"}, "do not count up"),
        ({"reels": "Weight,R1,Weight,R2\n1,H1,1,L1\n2,L1,2,H1\n3,L2,3,W"}, "must follow its reel"),
        ({"reels": "R1,R2,Weight\nH1,L1,4\nL1,H1,5"}, "for one reel or for all"),
        ({"reels": "H1,L1,L2,H1,L1,L2,H1\nL1,W,L2,H1,L1,L2,H1"}, "along the rows"),
        ({"pays": PAYS.replace(",2,3", ",Pair,3")}, "'Pair'.* was not used"),
        ({"pays": PAYS + "\nSymbol,3,2\nW,5,"}, "second header"),
        ({"pays": "Mode,Symbol,Count,Pay\nbase,H1,3,20\nfree,L1,2,1"}, "several modes"),
        ({"lines": "Reel,Reel,Reel\n1,2,3\n2,2,2"}, "reels' numbers or a line"),
        ({"lines": ",Line 1,Line 2,Line 3\nReel 1,1,0,0\nReel 2,1,1,0\nReel 3,1,2,1"}, "down the columns"),
        ({"reels": ""}, "empty"),
        ({"reels": "Stop,Weight\n1,5\n2,5\n3,5"}, "no reel beside"),
        ({"pays": "Symbol,Length,Prize\nH1,most,20"}, "'most' is no length"),
        ({"lines": "1,2,3", "keys": 'lines = { file = "lines.csv", header = true }'}, "no line below the header"),
        ({"pays": "H1,2,20\nL1,1,5"}, "no header says which length"),
        ({"pays": "H1,2,3\nL1,1,5"}, "no header says which length"),
        ({"pays": PAYS + "\nH1,3,30"}, "row 5.*has a prize already"),
        ({"pays": PAYS + "\n,3,30"}, "no symbol"),
        ({"pays": PAYS.replace("20", "lots")}, "cell C2.*not a number"),
        ({"pays": PAYS.replace(",3\n", ",3 or 4\n")}, "no length"),
        ({"lines": "0,1,3\n1,1,1"}, "row 1.*off the screen"),
        ({"lines": "1,1,1\n0,1"}, "row 2.*each of the 3 reels"),
        ({"keys": "wild = []"}, "did you mean 'wilds'"),
        ({"keys": 'reels = { file = "reels.csv", headers = true }'}, "did you mean 'header'"),
        ({"keys": 'reels = { file = "reels.csv", header = "no" }'}, "true or false"),
        ({"keys": 'reels = "absent.csv"'}, "no such file"),
        ({"keys": 'pays = "model.py"'}, "no such file"),
        ({"keys": "triggers.W.2 = { free = 1 }"}, "unknown feature"),
    ],
)
def test_bad_files(load, files, cause):
    with pytest.raises(ov.OddsError, match=f"(?s)slot.toml: .*{cause}"):
        load(**files)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\n[slot]", "upgrade"),
        ("[claims]", "audit it"),
        ("[slot]\nrows = 3", "has no pays"),
        ("rows = 3\n[slot]", "go under"),
    ],
)
def test_files_that_are_no_slot(save, text, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.load(save("slot.toml", text))


@pytest.mark.parametrize("header", ["R1,Weight,R2,Weight", "Reel 1,,Reel 2,\nSymbol,Weight,Symbol,Weight"])
def test_weighted_stops_and_a_row_of_blanks(load, header):
    slot = load(f"{header}\nH1,1,H1,3\nblank,9,blank,7", "Symbol,2\nH1,2", keys="rows = 1\nlines = [[0, 0]]")
    assert slot.rtp == 2 * F(3, 100)


@pytest.mark.parametrize("slip", ["h1", "H1.", "H 1", "\N{CYRILLIC CAPITAL LETTER EN}1"])
def test_a_slip_in_a_strip_is_a_doubt(load, slip):
    with pytest.raises(ov.DoubtError, match="pays nothing and has no role: did you mean 'H1'"):
        load(slip + REELS[2:])


def test_worksheets_and_a_bonus_table(save):
    book = openpyxl.Workbook()
    tables = {"Reels": "Reel 1,Reel 2,Reel 3\n" + in_numbers(REELS), "Pays": in_numbers(PAYS), "Lines": LINES}
    for name, text in (tables | {"Pick": "Weight,Payout\n3,1\n1,5"}).items():
        sheet = book.create_sheet(name)
        sheet.append([f"The {name}"])
        for row in text.split("\n"):
            sheet.append([None, *(float(cell) if cell[:1].isdigit() else cell or None for cell in row.split(","))])
    book.save("math.xlsx")
    keys = "".join(f'{name.lower()} = "math.xlsx#{name}"\n' for name in tables) + "wilds = [0]\n"
    slot = ov.load(
        save("slot.toml", f'[slot]\n{keys}features.pick = "math.xlsx#Pick"\nbuys.b = {{ cost = 3, plays.pick = 1 }}')
    )
    assert (slot.spin().multipliers, slot.figure("buys.b.rtp")) == (RIGHT, F(2, 3))
    assert list(slot.provenance.inputs) == ["slot.toml", "math.xlsx"]
    with pytest.raises(ov.OddsError, match='reels = "math.xlsx#Reels"'):
        ov.load(save("slot.toml", "[slot]\n" + keys.replace("#Reels", "")))


NEW_KEYS = """
[slot]
reels = [["A", "B", "C", 9, "D"], ["B", "C", "W", "A", "D", 9], ["C", 9, "D", "A", "B"]]
pays = { A = { 3 = 4 }, B = { 3 = 2 }, C = { 3 = 1 }, D = { 3 = 1 } }
rows = 2
ways = true
cost = 5
wilds = ["W"]
meter = { symbol = 9, every = 7, plays = { coins = 1 }, overflow = "lose" }

[slot.features.coins.hold]
coin = 9
respins = 3
lands = "1/10"
values = { 1 = 5, "2.5" = 3 }
multipliers = { 2 = 1, "1.5" = 1 }
combine = "add"
"""


def test_a_meter_and_coins_that_multiply_are_read_as_in_python(tmp_path):
    (tmp_path / "slot.toml").write_text(NEW_KEYS)
    hold = {"coin": "9", "respins": 3, "lands": "1/10", "values": {1: 5, "2.5": 3}}
    in_python = Slot(
        [list("ABC9D"), list("BCWAD9"), list("C9DAB")],
        {"A": {3: 4}, "B": {3: 2}, "C": {3: 1}, "D": {3: 1}},
        rows=2,
        ways=True,
        cost=5,
        wilds=["W"],
        meter={"symbol": "9", "every": 7, "plays": {"coins": 1}, "overflow": "lose"},
        features={"coins": {"hold": hold | {"multipliers": {2: 1, "1.5": 1}, "combine": "add"}}},
    )
    assert ov.load(tmp_path / "slot.toml").rtp == in_python.rtp


TOPPED = """
[slot]
reels = [["A", "B", "C", "D"], ["B", "C", "W", "A", "D"], ["C", "D", "A", "B"]]
pays = { A = { 3 = 4 }, B = { 3 = 2 }, C = { 3 = 1 }, D = { 3 = 1 } }
rows = 1
ways = true
cost = 5
wilds = ["W"]
tumbles = true
top_reel.over = [1, 2]
"""


def topped(folder, strip, table=""):
    (folder / "top.csv").write_text(table)
    (folder / "slot.toml").write_text(f"{TOPPED}top_reel.strip = {strip}\n")
    return ov.load(folder / "slot.toml")


@pytest.mark.parametrize(
    "table",
    [
        "A\nW\nB\nD\nC\n",
        "A,W,B,D,C\n",
        "\n;A;W;B;D;C;;\n",
        *(f"{heading}\r\nA\r\nW\r\nB\r\nD\r\nC\r\n" for heading in ("Top", "Top reel", "Symbol", "Strip")),
        "Stop;Symbol;Weight\n0;A;2\n1;W;2\n2;B;2\n3;D;2\n4;C;2\n",
    ],
)
def test_a_top_reel_s_strip_may_be_a_table(table, tmp_path):
    written_out = topped(tmp_path, '["A", "W", "B", "D", "C"]')
    from_a_table = topped(tmp_path, '"top.csv"', table)
    assert from_a_table.rtp == written_out.rtp
    assert "top.csv" in from_a_table.provenance.inputs


def test_a_table_of_several_strips_is_no_top_reel_until_its_column_is_named(tmp_path):
    table = "Reel 1,Reel 2\nB,A\nB,W\nC,B\n"
    with pytest.raises(ov.OddsError, match=r'a top reel has one: .* strip = \{ file = "top.csv", columns = \["HEADING'):
        topped(tmp_path, '"top.csv"', table)
    named = topped(tmp_path, '{ file = "top.csv", columns = ["Reel 2"] }', table)
    assert named.rtp == topped(tmp_path, '["A", "W", "B"]').rtp


def test_a_top_reel_along_a_row_under_its_stops_numbers_is_not_cut_to_one_column(tmp_path):
    with pytest.raises(ov.OddsError, match="seems to run along a row"):
        topped(tmp_path, '"top.csv"', "0,1,2,3,4\nA,W,B,D,C\n")


def test_counts_of_symbols_are_no_top_reel(tmp_path):
    with pytest.raises(ov.OddsError, match="a top reel needs them in their order"):
        topped(tmp_path, '"top.csv"', "Symbol,Reel 1\nA,2\nW,1\nB,3\n")
