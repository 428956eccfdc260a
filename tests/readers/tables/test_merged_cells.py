"""A merged cell's value is in every cell that it covers, unless it is a title or a note."""

from fractions import Fraction as F

import openpyxl
import pytest

import oddsverify as ov
from oddsverify.games import Slot


def workbook(text, merged):
    book = openpyxl.Workbook()
    for row in text.split("\n"):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row.split(",")])
    for cells in merged.split():
        book.active.merge_cells(cells)
    book.save("book.xlsx")
    return "book.xlsx"


@pytest.mark.parametrize(
    ("text", "merged"),
    [
        ("Prize,Weight,Payout\nnone,14,0\na,2,3\nb,4,", "C3:C4"),
        ("Prize,Weight,Payout\nnone,14,0\na,3,\nb,3,3", "B3:C3"),
        ("Wheel\nPrize,Weight,Payout\nnone,7,0\na,3,3\nAll prizes are gross", "A1:C1 A5:C5"),
        ("Prize,Weight,Payout\n,,\nnone,7,0\na,3,3\n,,", "A1:A2 B1:B2 C1:C2 A4:A5 B4:B5 C4:C5"),
        ("Weight,Payout,\n7,0,coins\n3,3,coins", "B1:C1"),
    ],
)
def test_prize_tables(text, merged):
    assert ov.load(workbook(text, merged)).figure("rtp") == F(9, 10)


def test_a_log():
    log = ov.check_log(ov.Bet.from_multipliers([0, 2]), workbook("stake,payout\n3,6\n,0\n,6", "A2:A4"))
    assert (log.holds, log.bets[0].rtp) == (True, F(4, 3))


KEYS = {
    "reels": [["A", "B", "B"], ["A", "A", "B"], ["B", "A", "A"]],
    "pays": {"A": {2: 2, 3: 5}, "B": {2: 2, 3: 2}},
    "lines": [[0, 0, 0], [1, 1, 0]],
}
WRITTEN = {"reels": KEYS["reels"], "pays": "{ A = { 2 = 2, 3 = 5 }, B = { 2 = 2, 3 = 2 } }", "lines": KEYS["lines"]}


@pytest.mark.parametrize(
    ("key", "text", "merged"),
    [
        ("pays", "Symbol,2,3\nA,2,5\nB,,2", "B2:B3"),
        ("pays", "Symbol,2,3\nA,2,5\nB,2,", "B3:C3"),
        ("pays", "Symbol,Pays,\n,2,3\nA,2,5\nB,2,2\nIn credits", "A1:A2 B1:C1 A5:C5"),
        ("pays", "Symbol,Length,Prize\nA,3,5\n,2,2\nB,2,\n,3,", "A2:A3 A4:A5 C3:C5"),
        ("reels", "R1,R2,R3\nA,A,B\nB,,A\n,B,", "A3:A4 B2:B3 C3:C4"),
        ("reels", "Base\nR1,R2,R3\n,,\nA,,B\nB,A,A\nB,,A", "A1:C1 A2:A3 B2:B3 C2:C3 A4:B4 A6:B6"),
        ("lines", "Line,R1,R2,R3\n1,0,,\n2,1,,0", "B2:D2 B3:C3"),
    ],
)
def test_a_slot_s_tables(save, key, text, merged):
    keys = WRITTEN | {key: repr(workbook(text, merged))}
    slot = ov.load(save("slot.toml", "[slot]\nrows = 2\n" + "\n".join(f"{name} = {keys[name]}" for name in keys)))
    assert slot.spin().multipliers == Slot(**KEYS, rows=2).spin().multipliers


def test_notes_beside_and_below_the_strips(save):
    path = save("slot.toml", '[slot]\nreels = "book.xlsx"\npays.A.2 = 2\nrows = 1')
    workbook("Reel 1,Reel 2,Notes\nA,B,checked\nB,A,", "C2:C3")
    assert ov.load(path).rtp == F(1, 2)
    workbook("Reel 1,Reel 2\nA,B\nB,A\nChecked in May,", "A4:B4")
    with pytest.raises(ov.OddsError, match="footer = true"):
        ov.load(path)


def test_stacks_that_end_every_strip(save):
    workbook("R1,R2\nA,A\nB,B", "A3:A4 B3:B5")
    assert ov.load(save("slot.toml", '[slot]\nreels = "book.xlsx"\npays.A.2 = 6\nrows = 1')).rtp == F(6, 3 * 4)
