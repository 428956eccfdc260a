"""Text, however it was saved."""

from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.readers import files

WESTERN = ["petité", "Größe", "€5", "£2", "año", "×", "½", "–", "“big”", "Œuf", "§", "A", "7", "250", "**"]
OTHERS = ["🍒", "★", "七", "一", "ベル", "Дикий", "৪০০", "₹", "7️⃣", "‰"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


def tables(words):
    rows = st.lists(st.lists(st.sampled_from(words), min_size=2, max_size=3), min_size=2, max_size=6)
    return st.builds(lambda rows, mark: "".join(mark.join(row) + "\n" for row in rows), rows, st.sampled_from(",;\t"))


@settings(max_examples=30)
@given(tables(WESTERN + OTHERS), tables(WESTERN))
def test_short_tables_come_back_as_they_were_written(save, text, western):
    for encoding in UNICODE:
        assert files.read_text(save("a.csv", text, encoding)) == text, encoding
    assert files.read_text(save("a.csv", western, "cp1252")) == western


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_a_character_that_lies_across_the_end_of_what_is_examined(save, encoding, shift):
    text = "x" * shift + "🍒,1\n" * (files.MIB // 6)
    assert files.encoding_of(save("a.csv", text, encoding), "a log") == encoding.upper()


def test_different_bytes_never_become_one_character(save):
    cells = files.read_text(save("a.csv", b",".join(b"A%cA" % byte for byte in range(128, 256)))).split(",")
    assert len(set(cells)) == 128


def slot(save, win, other, encoding, keys='pays = "pays.csv"', title=b""):
    save("reels.csv", title + f"Reel 1,Reel 2\n{win},{other}\n{other},{win}\n{other},{other}".encode(encoding))
    save("pays.csv", f"Symbol,2\n{win},8", encoding)
    return save("slot.toml", f'[slot]\nreels = "reels.csv"\nrows = 1\n{keys}')


@pytest.mark.parametrize(
    ("encoding", "win", "other"),
    [
        ("shift_jis", "◆", "◇"),
        ("shift_jis", "七", "鐘"),
        ("cp1251", "Ђ", "Ѓ"),
        ("gbk", "樱桃", "铃"),
        ("cp1252", "é", "è"),
    ],
)
def test_tables_in_one_code_page_keep_their_symbols_apart(save, encoding, win, other):
    game = ov.load(slot(save, win, other, encoding))
    assert game.rtp == F(8, 9)
    assert all("(read as Windows-1252)" in line for line in game.provenance.reading)


@pytest.mark.parametrize(("encoding", "win", "title"), [("utf-8", "★", b"Caf\xe9\n"), ("cp1251", "Дикий", b"")])
def test_a_symbol_that_is_lost_between_two_encodings_is_a_warning(save, encoding, win, title):
    keys = f'pays = {{ "{win}" = {{ 2 = 8 }} }}'
    with pytest.warns(ov.OddsWarning) as caught:
        ov.load(slot(save, win, "B", encoding, keys, title))
    assert any("reels.csv had to be read as Windows-1252" in str(one.message) for one in caught)
    assert ov.load(slot(save, win, "B", "utf-8", keys)).rtp == F(8, 9)


def test_a_stray_byte_in_a_prize_table_is_a_warning(save):
    with pytest.warns(ov.OddsWarning, match="partly UTF-8.*Windows-1252"):
        ov.load(save("a.csv", b"Caf\xe9\n" + "Chance (‰),Pays\n0.25,2".encode()), total=1)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Windows-1252"), ("utf-16-be", "UTF-16-BE"), ("utf-8-sig", "")]
)
def test_every_reading_names_an_encoding_but_utf_8(save, encoding, name):
    paths = [
        save("a.csv", "Prize,Weight,Payout\né,1,0\nè,1,2", encoding),
        save("a.json", '[{"name": "é", "weight": 1, "payout": 1}]', encoding),
        save("a.md", "|Prize|Weight|Payout|\n|-|-|-|\n|é|1|1|", encoding),
        save("a.toml", '[slot]\nreels = [["é"]]\npays."é".1 = 1\nrows = 1', encoding),
        save("lookUpTable_a.csv", "é\n1,1,100", encoding),
    ]
    readings = [" ".join(ov.load(path).provenance.reading) for path in paths]
    readings.append(str(ov.check_log(ov.load("a.csv"), save("log.csv", "stake,payout,note\n1,2,é", encoding))))
    assert [f"read as {name}" in reading for reading in readings] == [bool(name)] * 6


def test_a_file_that_is_no_text(save):
    with pytest.raises(ov.OddsError, match="not a text file"):
        ov.load(save("a.csv", bytes(range(256)) * 4))
