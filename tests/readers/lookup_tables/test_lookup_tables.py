import json
import re
from fractions import Fraction as F

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import oddsverify as ov
from oddsverify.readers import files
from oddsverify.readers.lookup_tables import rows as lookup_rows

ROWS = [(2, 2**53 + 1, 0), (0, 2**53 + 3, 190), (1, 0, 500_000_000)]
RTP = F((2**53 + 3) * 190, 100 * (2**54 + 4))


def table(rows=ROWS):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def books(rows=ROWS):
    lines = [
        json.dumps({"id": id, "events": [{"id": 9, "payoutMultiplier": 1}], "payoutMultiplier": pays})
        for id, _, pays in rows
    ]
    return b"".join(zstandard.compress(line.encode() + b"\n") for line in lines)


@pytest.fixture
def folder(save):
    def folder(rows=None, events=None, extra=(), **mode):
        save("game/base.csv", table() if rows is None else rows)
        save("game/base.jsonl.zst", books() if events is None else events)
        base = {"name": "base", "cost": 1.0, "weights": "base.csv", "events": "base.jsonl.zst"} | mode
        return save("game/index.json", json.dumps({"modes": [base, *extra]})).parent

    return folder


def test_weights_above_53_bits_a_cost_and_a_top_prize_that_never_comes(folder):
    game = ov.load(folder(cost=2.1) / "index.json")
    assert (game.figures()["base.rtp"], game.figures()["base.max_multiplier"]) == (RTP / F(21, 10), F(19, 10))
    assert game.findings == ("mode base: the top payout, 500000000, has weight 0 and can never be won",)


@pytest.mark.parametrize(
    "rows",
    [
        table().rstrip(),
        table().replace("\n", "\r\n") + "\r\n",
        table().replace("\n", "\n\n"),
        table().replace(",", "; "),
        table().replace("190", "190.0"),
        table().replace("190", '"190"'),
        table().encode("utf-16"),
        table().encode("utf-8-sig"),
        "id,weight,payout\n" + table(),
    ],
)
def test_however_it_was_saved(folder, rows):
    result = ov.sheet(ov.load(folder(rows)))
    assert (result.figures()["base.rtp"], result.holds) == (RTP, True)


numbers = st.integers(0, 20).flatmap(lambda digits: st.integers(0, min(10**digits, 2**64 - 1))) | st.just(2**64 - 1)


@given(st.lists(st.tuples(numbers, numbers, numbers), min_size=1, max_size=40))
def test_the_fast_parser_equals_int(save, monkeypatch, rows):
    monkeypatch.setattr(lookup_rows, "_BATCH_BYTES", 50)
    path = save("rows.csv", table(rows))
    for read in (lookup_rows.fast_batches, lookup_rows.careful_batches):
        assert np.concatenate([np.stack(batch, axis=1) for batch in read(path, [])]).tolist() == list(map(list, rows))


def test_faults_of_form_are_findings_beside_the_mathematics(folder, command):
    path = folder(
        "id,weight,payout\n" + table([(1, 2**64 - 1, 0), (1, 2**64 - 1, 15)]),
        events=b"",
        extra=[{"name": "bonus", "cost": 100, "weights": "absent.csv"}],
    )
    (path / "base.jsonl.zst").unlink()
    status, output, _ = command("sheet", path, "--format", "json")
    report = json.loads(output)
    assert (status, report["figures"]["base.rtp"]) == (0, "3/40")
    expected = [
        "header",
        "duplicate id",
        "multiple of 10",
        "64 bits",
        "books (base.jsonl.zst) are absent",
        "absent.csv is absent",
    ]
    assert [words in finding for words, finding in zip(expected, report["findings"], strict=True)] == [True] * 6


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(2, 0, 0), (0, 0, 200), ROWS[2]], "id 0, which pays 200 in the books and 190 in the table"),
        ([*ROWS, ROWS[0]], "1 book(s) are repeated, the first being id 2"),
        (ROWS[:2], "1 book(s) are missing, the first being id 1"),
        ([*ROWS, (2**64 - 1, 0, 0)], "an id that the table lacks"),
    ],
)
def test_a_disagreement_exits_1(folder, command, save, rows, cause):
    status, output, _ = command("sheet", folder(events=books(rows)))
    assert (status, cause in output, "RTP" in output) == (1, True, True)
    assert command("audit", save("claims.toml", 'game = "game"\n[claims]\nbase.rtp = "about 95%"'))[0] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rows": f"1,{2**64},0\n"}, "row 1: the weight"),
        ({"rows": "1,1,0\n2,-1,0\n"}, "row 2: the weight"),
        ({"rows": "1,1,0\n2,,0\n"}, "row 2: the weight"),
        ({"rows": f"1,{10**21},0\n"}, "row 1: the weight"),
        ({"rows": "1,1,2.5\n"}, "the payout"),
        ({"rows": "1,1\n2,1,0,0\n"}, "2 cells"),
        ({"rows": "id,payout,weight\n1,1,1\n"}, "the order must be"),
        ({"rows": ""}, "nothing can happen"),
        ({"events": books()[:-3]}, "stops short"),
        ({"events": b'{"id": 1}\n'}, "line 1: payoutMultiplier"),
        ({"events": b"\n\n{"}, "line 3"),
        ({"events": b'[{"id": 2, "payoutMultiplier": 0},\n'}, "stops short"),
        ({"events": b"[" * 200_000}, "nested"),
        ({"events": zstandard.compress(b"\n" * 100 * files.MIB)}, "past the limit"),
        ({"events": zstandard.compress(b"x" * 65 * files.MIB)}, "line 1: its length"),
        ({"events": b"{} {}"}, "line 1.*2 values"),
        ({"cost": 0}, "cost"),
        ({"name": ""}, "mode 1 has no usable 'name'"),
        ({"extra": [{"name": "base", "cost": 2, "weights": "base.csv"}]}, "two modes are named 'base'"),
        ({"weights": "absent.csv"}, "no mode has its table"),
        *(
            ({"weights": path}, "inside")
            for path in ("../outside.csv", "..\\outside.csv", "/outside.csv", "C:\\outside.csv")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_folders(folder, change, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.load(folder(**change))


def plain_books(**change):
    return [json.dumps({"id": id, "events": [], "payoutMultiplier": pays} | change) for id, _, pays in ROWS]


def packed(text):
    return zstandard.compress(text.encode())


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"events": books(sorted(ROWS))}, "another order than the table, the first being id 2"),
        ({"rows": table(sorted(ROWS))}, "another order than the table, the first being id 0"),
        ({"events": packed("\n".join(plain_books(events=None)))}, "3 book(s) have no list of events"),
        ({"events": packed("\n".join(plain_books(events={"type": "win"})))}, "3 book(s) have no list of events"),
        ({"events": packed("\n".join(plain_books()).replace('"id": 2', '"id": "2"'))}, "an id that is no JSON integer"),
        ({"events": packed("\n".join(plain_books()).replace('"id": 2', '"id": 2.0'))}, "an id that is no JSON integer"),
        ({"cost": "1.0"}, "its cost is the text '1.0'"),
        ({"events": "\n".join(plain_books()).encode()}, "uncompressed"),
        ({"events": packed("[\n" + ",\n".join(plain_books()) + "]")}, "one JSON array"),
        (
            {"events": packed("\n".join(plain_books()).replace("190", "190.0"))},
            "1 book(s) have a payout that is no JSON",
        ),
        (
            {"events": packed("\n".join(plain_books()).replace("190", '"190"'))},
            "1 book(s) have a payout that is no JSON",
        ),
        ({"rows": table().replace(",", ";")}, "semicolons"),
        ({"rows": table().replace("\n", "\n\n", 1)}, "blank line in row 2"),
        ({"rows": table() + "\n"}, "blank line"),
        ({"rows": table().replace("1,0,", "1,0.0,")}, "'0.0' in row 3"),
        (
            {"extra": [{"name": "buy", "cost": 1.06, "weights": "base.csv", "events": "base.jsonl.zst"}]},
            "more than 0.05",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_platform_would_reject_is_a_finding(folder, change, finding):
    result = ov.sheet(ov.load(folder(**change)))
    findings = [one for one in result.findings if "top payout" not in one]
    assert (result.figures()["base.rtp"], result.holds, len(findings)) == (RTP, True, 1)
    assert finding in findings[0]


def test_returns_that_differ_by_just_the_allowance_are_no_finding(folder, save):
    save("game/buy.csv", "1,1,90")
    game = ov.load(folder("1,1,95", books([(1, 1, 95)]), [{"name": "buy", "cost": 1, "weights": "buy.csv"}]))
    assert not any("differ" in finding for finding in game.findings)


def test_rows_off_the_tens_are_counted_as_rows(folder):
    rows = [(1, 1, 15), (2, 1, 15), (3, 1, 25), (4, 1, 0)]
    assert (
        "3 row(s) have a payout that is not a multiple of 10" in ov.load(folder(table(rows), books(rows))).findings[0]
    )


@pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")
@given(st.permutations(range(5)), st.lists(st.tuples(st.integers(0, 5), st.sampled_from([0, 10])), max_size=7))
def test_the_conflicts_are_those_of_plain_sets(folder, ids, booked):
    game = ov.load(folder(table([(id, 1, 0) for id in ids]), books([(id, 1, pays) for id, pays in booked])))
    listed = [(id, pays) for id, pays in booked if id in ids]
    counts = {
        "have an id that the table lacks": len(booked) - len(listed),
        "pay other than the table does": sum(pays != 0 for _, pays in listed),
        "are repeated": len(listed) - len(dict(listed)),
        "are missing": len(ids) - len(dict(listed)),
    }
    found = {re.search(r"\d+ book[^,]*", conflict)[0] for conflict in game.provenance.conflicts}
    assert found == {f"{count} book(s) {fault}" for fault, count in counts.items() if count}


def test_an_index_with_no_modes(save):
    with pytest.raises(ov.OddsError, match="lists no modes"):
        ov.load(save("game/index.json", '{"modes": []}'))


def test_a_book_repeated_far_on_fails(folder):
    rows = [(id, 1, 0) for id in range(20_001)]
    text = "".join(f'{{"id":{id},"events":[],"payoutMultiplier":0}}\n' for id in [*range(20_001), 5])
    with pytest.warns(ov.OddsWarning, match="are repeated, the first being id 5: export both"):
        game = ov.load(folder(table(rows), packed(text)))
    assert game.provenance.conflicts == game.warnings
    assert game.provenance.reading == ()


def test_books_that_all_match_are_said_to_and_their_name_is_checked(folder):
    path = folder()
    assert "Books of base: all 3 in base.jsonl.zst match the table." in str(ov.sheet(ov.load(path)))
    (path / "base.jsonl.zst").rename(path / "base.json.zst")
    (path / "index.json").write_text((path / "index.json").read_text().replace("jsonl", "json"))
    assert "base.json.zst is not named .jsonl.zst" in ov.load(path).findings[-1]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"rows": table().replace("190", "1.9e2")}, "exponent in row 2.*plain digits"),
        ({"rows": table([*ROWS, ROWS[2]])}, "duplicate id.*delete the copies"),
        ({"extra": [{"name": "buy", "cost": 2, "weights": "absent.csv"}]}, "absent.csv is absent.*add the file"),
    ],
)
def test_what_may_have_changed_the_figures_is_a_warning(folder, change, warning):
    with pytest.warns(ov.OddsWarning, match=warning):
        assert ov.load(folder(**change)).figure("base.rtp") == RTP


@pytest.mark.parametrize(
    ("name", "top", "warning"), [("base.csv", 380, "all the marks"), ("lookUpTable_bonus.csv", 38000, "give cost=")]
)
def test_a_lone_table_that_may_be_misread_warns(save, name, top, warning):
    with pytest.warns(ov.OddsWarning, match=warning):
        assert ov.load(save(name, f"1,3,0\n2,1,{top}")).figure("rtp") == F(top, 400)


@pytest.mark.parametrize(
    ("name", "text", "options", "rtp"),
    [
        ("lookUpTable_bonus_0.csv", "7,3,0\n2,1,38001", {"cost": 100}, F(38001, 40000)),
        ("lookUpTable_base.csv", "id,probability,payout_multiplier\n1,3,0\n2,1,380", {}, F(19, 20)),
        ("lookUpTable_base.csv", "Base game\n1,3,0\n2,1,380", {}, F(19, 20)),
        ("base.csv", "1,3,0\n2,1,380", {"columns": {"weight": "B", "payout": "C"}}, F(95)),
        ("lookup_table.csv", "id,weight,payout\n1,3,0\n2,1,3", {}, F(3, 4)),
    ],
)
def test_a_lone_table(save, name, text, options, rtp):
    assert ov.load(save(name, text), **options).figure("rtp") == rtp


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [("id,payout,weight\n1,0,3\n2,380,1", {}, "the order must be"), ("1,3,0\n2,1,380", {"total": 9}, "takes no total")],
)
def test_a_lone_table_is_never_read_as_a_prize_table(save, text, options, cause):
    with pytest.raises(ov.OddsError, match=cause):
        ov.load(save("lookUpTable_base.csv", text), **options)


def test_three_columns_of_numbers_are_not_taken_for_a_lookup_table(save):
    with pytest.raises(ov.OddsError, match="no header"):
        ov.load(save("prizes.csv", "1,70,0\n2,26,2\n3,4,7"))


def test_a_link_cannot_lead_out_of_the_folder(folder, save):
    path = folder(weights="link.csv")
    (path / "link.csv").symlink_to(save("outside.csv", table()))
    with pytest.raises(ov.OddsError, match="inside"):
        ov.load(path)
