"""A range of cells, a path into JSON, columns by name and rows to leave out pick any table out of a file."""

import json
import math
import re
from fractions import Fraction as F

import openpyxl
import pytest

import oddsverify as ov
from oddsverify.games import Slot
from oddsverify.readers.toml import toml_line

REELS = [["owl", "bat", "bat"], ["bat", "owl", "bat", "elk"], ["bat", "elk", "owl"]]
PAYS = {"owl": {"2": 3, "3": 18}, "bat": {"3": 2}}
LINES = [[0, 1, 2], [1, 1, 1], [0, 0, 1]]
KEYS = {"reels": REELS, "pays": PAYS, "lines": LINES}
RIGHT = Slot(**KEYS).spin().multipliers
STRIPS = "owl,bat,bat\nbat,owl,elk\nbat,bat,owl\n,elk,"
DESIGN = """Owls,,,,,,,,,,,,
Stop,Reel 1,Reel 2,Reel 3,,Symbol,2,3,,Line,R1,R2,R3
0,owl,bat,bat,,owl,3,18,,1,0,1,2
1,bat,owl,elk,,bat,,2,,2,1,1,1
2,bat,bat,owl,,,,,,3,0,0,1
3,,elk,,,Prize,Weight,Payout
,,,,,low,3,1
Symbol,Reel 1,Reel 2,Reel 3,,high,1,5
owl,1,1,1
bat,2,2,1
elk,,1,1
Total,3,4,3"""


@pytest.fixture
def load(save):
    def load(more="", **keys):
        lines = (toml_line(key, value) for key, value in (KEYS | keys).items() if value is not None)
        return ov.load(save("slot.toml", "\n".join(["[slot]", *lines, more])))

    return load


@pytest.fixture(params=["design.csv#", "design.xlsx#", "design.xlsx#Owl math!", "design.xlsx#'Owl math'!"])
def design(request, save):
    book = openpyxl.Workbook()
    book.active.title = "Owl math"
    for row in DESIGN.split("\n"):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row.split(",")])
    book.active.merge_cells("A1:M1")
    book.save("design.xlsx")
    save("design.csv", DESIGN)
    return request.param


def test_ranges_of_one_sheet(load, design):
    tables = {"reels": f"{design}A2:D6", "pays": f"{design}$F$2:$H$4", "lines": f"{design}j2:m"}
    slot = load(f'features.pick = "{design}F6:H8"\nbuys.b = {{ cost = 4, plays.pick = 1 }}', **tables)
    assert (slot.spin().multipliers, slot.figure("buys.b.rtp")) == (RIGHT, F(1, 2))
    assert "from rows 3 to 6 of design" in slot.provenance.reading[1]
    assert ov.load(design.partition("#")[0], worksheet="F6:H8", cost=4, total=4).figure("rtp") == F(1, 2)


def test_the_refusal_of_a_sheet_of_several_tables_shows_how_to_write_a_range(load, design):
    with pytest.raises(ov.OddsError) as caught:
        load(reels=design.partition("#")[0])
    written = re.search(r'reels = "([^"]*)FIRST:LAST"', str(caught.value))[1]
    assert load(reels=f"{written}A2:D6").spin().multipliers == RIGHT


def test_ranges_in_one_of_and_in_a_hold(load, design):
    one_of = f'one_of = [{{ weight = 1 }}, {{ weight = 2, reels = "{design}B3:D6", pays = "{design}F2:H4" }}]'
    assert load(one_of).variance == load().variance
    hold = 'triggers.elk.2.coins = 1\nfeatures.coins.hold = {{ coin = "elk", respins = 1, lands = "1/9", values = {} }}'
    assert load(hold.format(f'"{design}F6:H8"')).variance == load(hold.format("{ 1 = 3, 5 = 1 }")).variance


def test_a_range_and_merged_cells(load):
    book = openpyxl.Workbook()
    for row in (["owl", "bat"], ["bat", "owl"], ["elk", None], ["bat", None]):
        book.active.append(row)
    book.active.merge_cells("B2:B5")
    book.save("a.xlsx")
    keys = {"pays": {"owl": {"2": 9}, "bat": {"2": 0}, "elk": {"2": 0}}, "lines": None, "rows": 1}
    with pytest.raises(ov.DoubtError, match="seems to go on in cell A4"):
        load(reels="a.xlsx#A1:B3", **keys)
    assert load(reels="a.xlsx#A1:B3", accept="unused-cells", **keys).rtp == 9 * F(1, 3) * F(2, 3)
    with pytest.raises(ov.OddsError, match="cuts a merged cell"):
        load(reels="a.xlsx#A3:B4", **keys)


@pytest.mark.parametrize(
    ("key", "path", "document", "settings"),
    [
        ("reels", "#strips", {"strips": [{"reel": at, "symbols": reel} for at, reel in enumerate(REELS)]}, {}),
        ("reels", "#a.b", {"a": {"b": REELS}}, {}),
        ("reels", "#.", REELS, {}),
        ("reels", "#.", dict(zip(("left", "mid", "right"), REELS, strict=True)), {}),
        ("reels", "#sets.1.reels", {"sets": [{"reels": [["elk"]]}, {"reels": REELS}]}, {}),
        ("reels", "#strips.stops", {"strips": [{"stops": reel, "art": [1]} for reel in REELS]}, {}),
        ("reels", "#.", REELS[::-1], {"columns": ["Reel 3", "Reel 2", "Reel 1"]}),
        ("reels", "#.", [{"reel": 2 - at, "stops": reel} for at, reel in enumerate(REELS[::-1])], {}),
        ("pays", "#pays", {"pays": PAYS}, {}),
        ("pays", "#pays", {"pays": [{"symbol": name, "pays": prizes} for name, prizes in PAYS.items()]}, {}),
        ("pays", "#.", {"owl": [3, 18], "bat": [0, 2]}, {"columns": {"symbol": "A", "2": "item[0]", "3": "C"}}),
        ("lines", "#lines", {"lines": [{"id": at, "rows": line} for at, line in enumerate(LINES, 1)]}, {}),
        ("lines", "#lines", {"lines": LINES}, {}),
        ("lines", "#lines", {"lines": {str(at): line for at, line in enumerate(LINES, 1)}}, {}),
    ],
)
def test_paths_into_json(load, save, key, path, document, settings):
    save("game.json", json.dumps(document))
    assert load(**{key: {"file": f"game.json{path}", **settings}}).spin().multipliers == RIGHT


def test_a_prize_table_in_a_json_object(save):
    path = save("a.json", '{"wheel": {"0": 7, "3": 3}}')
    assert ov.load(path, worksheet="wheel", columns={"payout": "A", "weight": "B"}).figure("rtp") == F(9, 10)


@pytest.mark.parametrize(
    ("key", "path", "document", "cause"),
    [
        ("reels", "", {"base": REELS, "free": REELS}, 'reels = "game.json#KEY.KEY"'),
        ("reels", "#reel", {"reels": REELS}, "did you mean 'reels'"),
        ("reels", "#name", {"name": "Owls"}, "leads to no table"),
        ("reels", "#.", {"base": REELS, "free": REELS}, "a list or an object"),
        ("reels", "#.", [[["owl", 3]], [["owl", 1]]], "a list or an object"),
        ("reels", "#.", [{"stops": reel, "weights": [1, 2, 3]} for reel in REELS], "several lists"),
        ("reels", "#.", [{"reel": 2 * at, "stops": reel} for at, reel in enumerate(REELS)], "do not count up"),
        ("pays", "#.", {"owl": [3, 18], "bat": [0, 2]}, r"no header says which length.*item\.0.*columns ="),
    ],
)
def test_json_that_does_not_settle_a_table(load, save, key, path, document, cause):
    save("game.json", json.dumps(document))
    with pytest.raises(ov.OddsError, match=cause):
        load(**{key: f"game.json{path}"})


TWO_SETS = "Title\nFG 3,FG 2,FG 1,BG 1\n" + "\n".join(",".join(row.split(",")[::-1]) + ",elk" for row in STRIPS.split())


@pytest.mark.parametrize(
    ("key", "text", "settings"),
    [
        ("reels", TWO_SETS, {"columns": ["FG 1", "fg 2", "FG 3"]}),
        ("reels", TWO_SETS, {"columns": {"3": "A", "2": "B", "1": "C"}, "header": True}),
        ("reels", STRIPS, {"columns": ["A", "B", "C"], "header": False}),
        ("reels", "n,A,B,C\n1," + STRIPS.replace("\n", "\n1,"), {"columns": ["A", "B", "C"], "header": True}),
        ("reels", "R1,R2,R3\nnew,in,May\n" + STRIPS + "\nby QA", {"leave_out": ["row 2", "by QA"]}),
        ("pays", "owl,3,18\nbat,,2", {"columns": {"symbol": "A", "2": "B", "3": "C"}}),
        (
            "pays",
            "Tier,Odds,Drei,Zwei\nowl,9,18,3\nbat,4,2,",
            {"columns": {"symbol": "Tier", "2": "Zwei", "3": "Drei"}},
        ),
        ("pays", "x,y,z\n2,3,owl\n3,18,owl\n3,2,bat", {"columns": {"symbol": "z", "length": "x", "prize": "y"}}),
        ("pays", "Tier,2,3\nelk,,\nowl,3,18\nbat,,2\nsum,3,20", {"header": True, "footer": True}),
        ("lines", "Line,1,2,3,Bet\n1,0,1,2,1\n2,1,1,1,1\n3,0,0,1,2\nTotal,1,2,4", {"columns": [1, 2, 3]}),
        ("lines", "Rows,Colour\n0-1-2,4\n1-1-1,5\n0-0-1,6", {"columns": ["Rows"]}),
        ("lines", "a,0,1,2\nold,2,2,2\nb,1,1,1\nc,0,0,1", {"leave_out": "old", "header": False}),
    ],
)
def test_columns_by_name_and_rows_left_out(load, save, key, text, settings):
    assert load(**{key: {"file": save("a.csv", text).name, **settings}}).spin().multipliers == RIGHT


def test_a_named_reel_keeps_its_weights(load, save):
    save("a.csv", "X,Weight,Y,Weight,Z\nowl,1,owl,3,elk\nbat,4,bat,1,elk")
    keys = {"pays": {"owl": {"2": 20}}, "lines": None, "rows": 1}
    assert load(reels={"file": "a.csv", "columns": ["X", "Y"]}, **keys).rtp == 20 * F(1, 5) * F(3, 4)


@pytest.mark.parametrize(
    ("key", "text", "columns", "cause"),
    [
        ("reels", STRIPS, ["A", "B", "C"], "header = true.*header = false"),
        ("reels", TWO_SETS, ["FG 1", "FG 2", "FG 33"], "did you mean 'FG 3'"),
        ("reels", TWO_SETS, ["FG 1", "FG 1", "FG 3"], "names a column twice"),
        ("reels", "R,R,S\n" + STRIPS, ["R", "S"], "A and B have one heading"),
        ("reels", TWO_SETS, {"1": "FG 1", "3": "FG 3"}, "numbers them from 1"),
        ("pays", "owl,3,18", {"symbol": "A", "prize": "B"}, "either length and prize"),
        ("pays", "owl,3,18", {"3": "B"}, "has symbol"),
    ],
)
def test_columns_that_do_not_fit(load, save, key, text, columns, cause):
    with pytest.raises(ov.OddsError, match=cause):
        load(**{key: {"file": save("a.csv", text).name, "columns": columns}})


def test_a_setting_that_others_leave_nothing_to_do_is_a_warning(load, save):
    with pytest.warns(ov.OddsWarning, match="index was not used"):
        load(reels={"file": save("a.csv", TWO_SETS).name, "columns": ["FG 1", "FG 2", "FG 3"], "index": True})


@pytest.mark.parametrize("keys", [{"rows": 1, "lines": [[0, 0, 0]]}, {"independent": True}])
def test_counts_of_symbols(load, design, keys):
    slot, right = load(reels=f"{design}A8:D", **keys), Slot(**KEYS | keys)
    assert (slot.rtp, slot.variance) == (right.rtp, right.variance)
    assert "counts of symbols that total 3, 4, 3" in slot.provenance.reading[0]


@pytest.mark.parametrize(
    "more",
    [
        "",
        "rows = [1, 1, 2]",
        "rows = 1\ntumbles = true",
        "rows = 1\ntumbles = {}",
        "rows = 1\nfeatures.free.rows = 3",
        "independent = true\nfeatures.free.independent = false",
        "rows = 1\none_of = [{ weight = 1 }, { weight = 1, rows = 2 }]",
    ],
)
def test_counts_give_no_order(load, save, more):
    with pytest.raises(ov.OddsError, match="counts of symbols.*independent = true"):
        load(more, reels=save("a.csv", DESIGN).name + "#A8:D", lines=[[0, 0, 0]])


@pytest.mark.parametrize("keys", ['features.free.reels = "%s"', 'one_of = [{ weight = 1, reels = "%s" }]'])
def test_counts_give_no_order_in_a_feature_or_an_entry(load, design, keys):
    with pytest.raises(ov.OddsError, match="(feature 'free'|entry 1 of one_of): its reels are counts of symbols"):
        load(keys % f"{design}A8:D")


def test_counts_of_symbols_that_are_numbers(load, save):
    keys = {"pays": {"1": {"2": 20}}, "lines": None, "rows": 1}
    reels = {"file": save("a.csv", "ID,R1,R2\n1,1,3\n2,4,1").name, "columns": {"symbol": "ID", "1": "R1", "2": "R2"}}
    assert load(reels=reels, **keys).rtp == 20 * F(1, 5) * F(3, 4)
    with pytest.raises(ov.OddsError, match="row 3.*a symbol of its own"):
        load(reels=save("a.csv", "Symbol,R1,R2\n1,1,3\n1,4,1").name, **keys)


WEIGHTS = [[["A", 1], ["B", 2]]] * 6
ANYWHERE = {"reels": WEIGHTS, "lines": None, "rows": 5, "anywhere": True, "independent": True, "cost": 1}


@pytest.mark.parametrize("header", ["Symbol,8,10,12", "Fruit,8,10,12", ",8-9,10 – 11,12+", "Symbol,8 to 9,10-11,12-30"])
def test_prizes_by_count(load, save, header):
    prizes = {8: 2, 9: 2, 10: 5, 11: 5}
    right = sum(F(math.comb(30, n) * 2 ** (30 - n), 3**30) * prizes.get(n, 9) for n in range(8, 31))
    assert load(**ANYWHERE, pays=save("a.csv", f"{header}\nA,2,5,9").name).rtp == right


@pytest.mark.parametrize(
    ("header", "row"),
    [("8-9,11,12+", "2,5,9"), ("8-10,10-11,12+", "2,5,9"), ("8-9,10-11,12-20", "2,5,9"), ("8-9,10-11,12+", "2,,9")],
)
def test_ranges_of_counts_that_do_not_meet(load, save, header, row):
    with pytest.raises(ov.OddsError, match="make the ranges meet"):
        load(**ANYWHERE, pays=save("a.csv", f"Symbol,{header}\nA,{row}").name)


SUMMARY = "Symbol,Payout,Chance (%),RTP (%)\ngem,10,2,20\nkey,2,15,30\n\nSUMMARY,,,\nLine RTP,,,50\nBonus chance,,1.25,"


def test_statistics_below_a_prize_table_end_it(save):
    game = ov.load(save("a.csv", SUMMARY), overlapping=True)
    assert game.figure("rtp") == F(1, 2)
    assert any(finding.startswith("row 7 stands below the end of the table") for finding in game.findings)


@pytest.mark.parametrize("rest", ["\nNo payout,,70", "leaf,,7.5", "\nleaf,,7.5"])
def test_a_row_that_may_be_a_prize_does_not(save, rest):
    with pytest.raises(ov.OddsError, match="the cell is empty.*FIRST:LAST"):
        ov.load(save("a.csv", f"Symbol,Payout,Weight\ngem,10,2\nkey,2,15\n{rest}"))


SIX_CELLS = {"reels": [["A", "B"]] * 3, "lines": None, "rows": 2, "independent": True, "cost": 1}


@pytest.mark.parametrize(
    "more",
    [
        "anywhere = true\none_of = [{ weight = 1 }, { weight = 1, rows = 3 }]",
        "anywhere = true\ntriggers.B.6 = { free = 1 }\nfeatures.free = { rows = 3, triggers = {} }",
        "one_of = [{ weight = 1, clusters = true, rows = 3 }]",
    ],
)
def test_the_last_range_must_reach_the_screen_of_every_mode_that_inherits_it(load, save, more):
    with pytest.raises(ov.OddsError, match="a.csv: the prize for 5-6 of 'A' would hold up to 9"):
        load(more, **SIX_CELLS, pays=save("a.csv", "Symbol,3-4,5-6\nA,1,5").name)


def test_the_ranges_of_an_entry_that_pays_on_lines_need_reach_only_the_last_reel(load, save):
    save("a.csv", "Symbol,2,3-5\nA,8,16")
    entries = 'one_of = [{ weight = 1 }, { weight = 1, lines = [[0, 0, 0]], pays = "a.csv" }]'
    slot = load(entries, **SIX_CELLS, anywhere=True, pays={"A": {"6": 64}})
    assert slot.rtp == (64 * F(1, 2) ** 6 + (8 + 16) * F(1, 2) ** 3) / 2
    assert "for runs of 2, 3" in slot.provenance.reading[0]


def test_whole_columns_pick_a_table(slot):
    assert slot(DESIGN, **KEYS | {"lines": "a.csv#J:M"}).spin().multipliers == RIGHT


def test_the_numbers_of_stops_are_not_taken_for_the_ids_of_a_pay_table(slot, save):
    save("pays.csv", "ID,Symbol,2,3\n1,owl,3,18\n2,bat,,2\n")
    strips = "Pos,R1,R2,R3\n0,owl,bat,bat\n1,bat,owl,elk\n2,bat,bat,owl\n3,,elk,\n"
    assert slot(strips, reels="a.csv", pays="pays.csv", lines=LINES).spin().multipliers == RIGHT
