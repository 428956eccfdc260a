"""Keno and plinko files: every layout gives the clean figures, each slip is caught, and each remedy works."""

import json
import re
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pytest

import oddsverify as ov

FIXTURES = Path(__file__).parents[2] / "fixtures"
KENO_RETURNS = {"picks1": F(19, 20), "picks2": F(285, 316), "picks3": F(57, 79)}
LOW_RETURN = F(1267, 1280)
HIGH_RETURN = F(317, 320)
LOW = [5.6, 2.1, 1.1, 1, 0.5, 1, 1.1, 2.1, 5.6]
HIGH = [29, 4, 1.5, 0.3, 0.2, 0.3, 1.5, 4, 29]
GRID = ",0,1,2,3\n1,,3.8,,\n2,,,15,\n3,,,1,42\n"
LONG = "Picks,Hits,Payout\n1,1,3.8\n2,2,15\n3,2,1\n3,3,42\n"
LISTS = {"1": [0, 3.8], "2": [0, 0, 15], "3": [0, 0, 1, 42]}
MARKDOWN = "|Picks|Hits|Payout|\n|-|-|-|\n|1|1|3.8|\n|2|2|15|\n|3|2|1|\n|3|3|42|\n"
HALVED = "Picks,Hits,Prize\n1,1,1.9\n2,2,7.5\n3,2,0.5\n3,3,21\n"
IN_DOLLARS = "Picks,Hits,Prize\n1,1,$7.60\n2,2,$30\n3,2,$2\n3,3,$84\n"
HEADINGS_WITH_A_PRICE = ["Prize (50p stake)", "Win (50c bet)", "Prize for 0.50", "Prize (stake 0.50)", "Pay (half bet)"]
LIMITS = ["Max bet $100", "Prizes are limited to $50000 per game", "Play for $1 or $5 per game"]
OTHER_RULES = ["Pool of 40 numbers", "40-ball keno", "Keno 20/70", "Numbers 1-40", "10 balls are drawn"]
RULES = {"keno": "balls = 80\ndrawn = 20\n", "plinko": ""}


def joined(numbers, separator=","):
    return separator.join(map(str, numbers))


def returns(game):
    return {name: bet.rtp for name, bet in game.bets.items()}


@pytest.fixture
def maker(save):
    """Save a maker's file. Text is a table, unless it opens as Markdown or YAML does; anything else is JSON."""

    def maker(content):
        if not isinstance(content, str):
            return save("pays.json", json.dumps(content)).name
        suffix = {"#": "md", "-": "yaml"}.get(content[0], "csv")
        return save(f"pays.{suffix}", content).name

    return maker


@pytest.fixture
def load(save, maker):
    def load(kind, content, settings="", part="", **options):
        pays = f'pays = {{ file = "{maker(content)}{part}"{settings and ", "}{settings} }}'
        return ov.load(save("game.toml", f"[{kind}]\n{RULES[kind]}{pays}\n"), **options)

    return load


KENO_LAYOUTS = [
    LONG.replace("Picks,Hits", "Spots Played,Numbers Drawn Correct"),
    LONG.replace("3,2,1", "3,2,Push"),
    "Game,Match,Prize\n1 Spot,1,3.8\n2 Spot,2,15\n3 Spot,2,1\n,3,42\n",
    IN_DOLLARS.replace("Prize", "Prize per $2"),
    IN_DOLLARS.replace("$2\n", "Push\n").replace("Prize", "Prize for a $2 bet"),
    HALVED.replace("Prize", "Prize (bet $0.50)"),
    "Prizes for a $2 bet. Max bet $100\n" + IN_DOLLARS,
    "Numbers 1-80\n" + LONG,
    "Picks 1 to 3\n" + LONG,
    "Minimum bet 50p\n" + LONG,
    "Pick 1 to 10 numbers from 1 to 80. 20 of the 80 balls are drawn.\n" + LONG,
    "Bet 3 numbers to win the top prize\n" + LONG,
    {"version": "1.2", "minBet": 0.1, "maxBet": 100, "betOptions": [1, 2, 5], "pays": LISTS},
    GRID,
    LONG,
    "Picks,0.00E+00,1.00E+00,2.00E+00,3.00E+00\n1.00E+00,,3.80E+00,,\n2.00E+00,,,1.50E+01,\n3.00E+00,,,1e0,4.2e1\n",
    "Picks;Hits;Payout\n1,0E+00;1,0E+00;3,8E+00\n2,0E+00;2,0E+00;1,5E+01\n3e0;2e0;1e0\n3e0;3e0;4,2e1\n",
    "1e0,0e0,3.8e0\n2e0,0e0,0e0,1.5e1\n3e0,0e0,0e0,1e0,4.2e1\n",
    ",1,2,3\n1,3.8,,\n2,,15,1\n3,,,42\n",
    ",3,2,1\n3,42,,\n2,1,15,\n1,-,-,3.8\n0,-,-,-\n",
    "Picks,0,1,2,3\n1,0x,3.8x,–,–\n2,0x,0x,15x,–\n3,0x,0x,1x,42x\n",
    "Picks,0x,1x,2x,3x\n1,0,3.8\n2,0,0,15\n3,0,0,1,42\n",
    "Hits,1,2,3\n0,0,0,0\n1,3.8,0,0\n2,N/A,15,1\n3,N/A,N/A,42\n",
    "Hits,0,1,2,3\n1,0,3.8\n2,0,0,15\n3,0,0,1,42\n",
    "High Roller Keno\n" + GRID,
    LONG + "Total,8,61.8\n",
    GRID + "Total,0,3.8,16,42\n",
    "Hits/Picks,1,2,3\n1,3.8,,\n2,,15,1\n3,,,42\n",
    "Picks \\ Catches;0;1;2;3\n1;;3,8;;\n2;;;15;\n3;;;1;42\n",
    "Keno pay table\n\n,Spots\n,1,2,3\n1,3.8\n2,,15,1\n3,,,42\n\nAll prizes are multiples of the bet.\n",
    "Catch,Pick 1,Pick 2,Pick 3\n1,3.8,,\n2,,15,1\n3,,,42\nRTP,95%,90.19%,72.15%\n",
    ",Match 1,Match 2,Match 3,RTP,Notes\n1 spot,3.8,,,0.95,\n2 spots,,15,,0.902,new in 2024\n3 spots,,1,42,0.7215,\n",
    "Numbers picked,Numbers matched,Prize for a $2 bet\n1,1,$7.60\n2,2,$30\n3,3,$84\n,2,$2\n",
    "Spots,Catch,Pays,Odds,Return\n1,1,3.8,1 in 4,95%\n2,2,15,1:16.63,90.2%\n3,2,1,7.2,13.9%\n3,3,42,72.07,58.3%\n"
    ",Total,,,72.15%\n",
    "Payout,Catches,Picks\n3.8 for 1,1,1\n14 to 1,2,2\n1x,2,3\n42x,3,3\nlose,1,3\n",
    "Match,Prize\n1 of 1,3.8\n2 of 2,15\n2/3,1\nMatch 3 of 3,42\n",
    "Pick 1\nHits,Pays\n1,3.8\n\nPick 2\nHits,Pays\n2+,15\n\n3 spot game\nHits,Pays\n3,42\n2,1\n",
    'Picks,Multipliers\n1,"0, 3.8"\n2,"[0,0,15]"\n3,0 0 1 42\n',
    "Picks,Multipliers\n1,0,3.8\n2,0,0,15\n3,0,0,1,42\n",
    "1,0,3.8\n2,0,0,15\n3,0,0,1,42\n",
    "0,3.8\n0,0,15\n0,0,1,42\n",
    "# Keno\n\n| Picks | 1 | 2 | 3 |\n|--|--|--|--|\n| **1** | 3.8× | | |\n| 2 | | 15× | |\n| 3 | | 1× | 42× |\n",
    "## Pick 1 table\n\n|Hits|Pays|\n|-|-|\n|1|3.8|\n\n## Pick 2 table\n\n|Hits|Pays|\n|-|-|\n|2|15|\n\n"
    "## Pick 3 table\n\n|Hits|Pays|\n|-|-|\n|3|42|\n|2|1|\n",
    "---\n1: {1: 3.8x}\n2: [0, 0, 15]\n3:\n  2: 1\n  3: 42\n",
    LISTS,
    list(LISTS.values()),
    [[], *LISTS.values()],
    [[0, 0, 0, 0], [0, 3.8, 0, 0], [0, 0, 15, 0], [0, 0, 1, 42]],
    {"1": {"1": 3.8}, "2": {"2": 15, "3": 1}, "3": {"3": 42}},
    {"pick1": {"hit1": 3.8}, "pick2": {"hit2": 15}, "pick3": {"hit2": 1, "hit3": 42}},
    {"name": "Keno", "balls": 80, "drawCount": 20, "payTable": LISTS},
    [{"picks": int(picks), "multipliers": prizes} for picks, prizes in LISTS.items()],
    {picks: {"payouts": prizes, "maxWin": prizes[-1]} for picks, prizes in LISTS.items()},
    {"picks": [1, 2, 3], "payouts": list(LISTS.values())},
    [
        {"spots": int(picks), "pays": [{"hits": hits, "win": win} for hits, win in enumerate(prizes)]}
        for picks, prizes in LISTS.items()
    ],
]


@pytest.mark.parametrize("content", KENO_LAYOUTS, ids=range(len(KENO_LAYOUTS)))
def test_every_layout_of_keno_gives_the_same_returns(load, content):
    game = load("keno", content)
    assert (returns(game), game.warnings) == (KENO_RETURNS, ())


@pytest.mark.parametrize(
    "content",
    [
        "Risk,Picks,0,1\nlow,1,0.7,1.8\nhigh,1,0,3.8\n",
        "Risk,Picks,Hits,Pays\nlow,1,0,0.7\nLOW,1,1,1.8\nhigh,1,1,3.8\n",
        "Picks,Hits,low,high\n1,0,0.7,0\n1,1,1.8,3.8\n",
        "low risk\nPicks,0,1\n1,0.7,1.8\nhigh risk\nPicks,0,1\n1,0,3.8\n",
        "low,0,1\n1,0.7,1.8\nhigh,0,1\n1,0,3.8\n",
        {"low": {"1": [0.7, 1.8]}, "high": {"1": [0, 3.8]}},
        {"1": {"low": [0.7, 1.8], "high": {"1": 3.8}}},
        [{"name": "low", "pays": {"1": [0.7, 1.8]}}, {"name": "high", "pays": {"1": [0, 3.8]}}],
    ],
)
def test_risk_levels_of_keno(load, content):
    assert returns(load("keno", content)) == {"low_picks1": F(39, 40), "high_picks1": F(19, 20)}


PLINKO_LAYOUTS = [
    f"Rows,Risk,{joined(range(9))}\n8,low,{joined(LOW)}\n,high,{joined(HIGH)}\n",
    f"Rows,Risk,{joined(range(-5, 6))},RTP\n8,low,-,{joined(LOW)},-,98.98%\n8,high,,{joined(HIGH)},,99.06%\n",
    f"Rows,Risk,Multipliers\n8,low,{joined(LOW)}\n8,high,{joined(HIGH)}\n",
    f'Rows,low,high\n8,"{joined(LOW, "x, ")}x","{joined(HIGH, " ")}"\n',
    f"8,low,{joined(LOW)}\n8,high,{joined(HIGH)}\n",
    f"8 rows\nlow,{joined(LOW)}\nhigh,{joined(HIGH)}\n",
    f"Rows,8\nPocket,{joined(range(1, 10))}\nlow,{joined(LOW)}\nhigh,{joined(HIGH)}\n",
    "Pocket,8 low,8 high\n" + "".join(f"{pocket},{LOW[pocket]},{HIGH[pocket]}\n" for pocket in range(9)),
    "rows,risk,slot,multiplier,probability\n"
    + "".join(
        f"8,{risk},{pocket},{prizes[pocket]},{paths / 256:.4f}\n"
        for risk, prizes in {"low": LOW, "high": HIGH}.items()
        for pocket, paths in enumerate([1, 8, 28, 56, 70, 56, 28, 8, 1])
    ),
    {"8": {"low": LOW, "high": HIGH}},
    {"8_low": LOW, "8_high": dict(enumerate(HIGH))},
    {"rtp": 0.99, "rows": {"8": {"low": LOW, "high": HIGH}}},
    {"rows": [8], "risks": ["low", "high"], "multipliers": {"8": {"low": LOW, "high": HIGH}}},
    [{"rows": 8, "risk": "low", "payouts": LOW, "rtp": 98.98}, {"rows": 8, "risk": "high", "payouts": HIGH}],
    {"8": {"low": [{"multiplier": prize, "color": "red"} for prize in LOW], "high": {"slots": HIGH}}},
]


@pytest.mark.parametrize("content", PLINKO_LAYOUTS, ids=range(len(PLINKO_LAYOUTS)))
def test_every_layout_of_plinko_gives_the_same_returns(load, content):
    game = load("plinko", content)
    assert (returns(game), game.warnings) == ({"8_low": LOW_RETURN, "8_high": HIGH_RETURN}, ())


ONE_LIST = [LOW, {"multipliers": LOW}, joined(LOW), joined(LOW, "\n"), "Multiplier\n" + joined(LOW, "x\n") + "x"]


@pytest.mark.parametrize("content", ONE_LIST)
def test_one_list_of_plinko_needs_no_prefix(load, content):
    assert load("plinko", content).figure("rtp") == LOW_RETURN


@pytest.mark.parametrize(
    "content",
    [
        [[3, 0, 3], [5, 0, 0, 5]],
        "3,0,3\n5,0,0,5\n",
        ",2,3\n0,3,5\n1,0,0\n2,3,0\n3,,5\n",
        ",0,1,2,3\n2,3,0,3\n3,5,0,0,5\n",
    ],
)
def test_plinko_lists_go_by_their_rows(load, content):
    assert returns(load("plinko", content, "cost = 1")) == {"2": F(3, 2), "3": F(5, 4)}


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("keno", LONG + "2,3,9\n", r"row 6 \(cell C6.*more catches than picks"),
        ("keno", GRID.replace("15,", "15,7"), "more catches than picks"),
        ("keno", "Picks,1,2\n1,3.8,1\n2,,15\n", "more catches than picks"),
        ("keno", LONG + "81,20,9\n", "more picks than the 80 balls"),
        ("keno", LONG + "25,21,9\n", "cannot be won"),
        ("keno", LONG + "3,3,40\n", "given twice"),
        ("keno", LONG + "4,all,40\n", "how many catches"),
        ("keno", LONG.replace("42", "Jackpot"), "cell C5.*not a number"),
        ("keno", LONG.replace("42", "#N/A"), "cell C5.*not a number"),
        ("keno", LONG.replace("42", "1,000"), "cut a cell in two"),
        ("keno", LONG.replace("42", "1,500"), "cut a cell in two"),
        ("keno", "Picks,Hits,$1 bet,$2 bet\n1,1,$3,$6\n", "same thing"),
        ("keno", "Picks;Hits;Pays\n5;5;1,500\n", "decimal"),
        ("keno", {"3": [0, 42]}, "ends at 1 catches"),
        ("keno", {"3": [[2, 1], [3, 42]]}, "given twice"),
        ("keno", {"0": {"1": {"1": 3}}}, "give each risk level a name"),
        ("keno", {"pays": {"3": {"3": 42}}, "bonusPays": {"3": {"2": 1}}}, "both 'pays' and 'bonusPays'"),
        ("keno", LONG + "three,none,Free ticket\n", "not a number"),
        ("keno", "Picks,1\n" + "1,3\n" * 30_000, "past the limit"),
        ("keno", {"name": "Keno"}, "no prizes"),
        ("plinko", {"9": {"low": LOW}}, "9 rows have 10 pockets"),
        ("plinko", [{"rows": 3, "pays": LOW}], "3 rows have 4 pockets"),
        ("plinko", "Pocket,Pays\n0,3\n1,0\n3,0\n4,3\n", "pocket 2 is missing"),
        ("plinko", "Pocket,Pays\n0,-\n1,2\n2,0\n3,2\n4,-\n", "no multiplier"),
        ("plinko", [LOW, HIGH], "nothing tells this list from another"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_named(load, kind, content, message):
    with pytest.raises(ov.OddsError, match=message):
        load(kind, content)


def advised_line(error):
    return re.search(r"pays = \{.*?[\]}\d\"e] \}(?= if|\.|,|$)", str(error), re.MULTILINE)[0]


@pytest.mark.parametrize(
    ("content", "doubt", "filled_in"),
    [
        ({"1": [3.8], "2": [0, 15], "3": [0, 1, 42]}, None, ""),
        ("Picks,Hits,Prize\n1,1,$7.60\n2,2,$30\n3,2,$2\n3,3,$84\n", "no-price", "2"),
        ({"1": [0, 380], "2": [0, 0, 1500], "3": [0, 0, 100, 4200]}, "no-price", "100"),
        ("Bet,0.5\nPicks,Hits,Prize\n1,1,1.9\n2,2,7.5\n3,2,0.5\n3,3,21\n", "no-price", "0.5"),
        (LONG.replace("Payout", "Payout,Bullseye").replace("42", "42,90"), "unused-cells", ""),
        (GRID.replace("42", "42,7"), "unused-cells", ""),
        (GRID + "Catching none pays 2 on Sundays\n", "unused-cells", ""),
        ({"boost": 2, "pays": LISTS}, "unused-cells", ""),
        ("Picks,Hits,Pays (to 1)\n1,0,0\n1,1,2.8\n2,2,14\n3,2,Push\n3,3,41 to 1\n", "unclear-unit", ""),
        ("A $0.50 bet wins up to $21\n" + HALVED, "no-price", "0.5"),
        *((HALVED.replace("Prize", heading), "no-price", "0.5") for heading in HEADINGS_WITH_A_PRICE),
        ("Stake: 50p\n" + HALVED, "no-price", "0.5"),
        ("Stake 0.50\n" + HALVED, "no-price", "0.5"),
        *((f"{limit}\n{IN_DOLLARS}", "no-price", "2") for limit in LIMITS),
        *((f"{rules}\n{LONG}", "wrong-total", "") for rules in OTHER_RULES),
        ("# Keno\n\nThere are 40 balls.\n\n" + MARKDOWN, "wrong-total", ""),
        (GRID + "RTP 96%\n", "wrong-total", ""),
        (GRID + "Total,,3.8,17,42\n", "wrong-total", ""),
        ("Picks,1,2,3,House edge\n1,3.8,,,5%\n2,,15,,5%\n3,,1,42\n", "wrong-total", ""),
        ({"balls": 40, "pays": LISTS}, "wrong-total", ""),
        (LONG.replace("Payout", "Payout,Odds").replace("42", "42,1 in 82.3"), "columns-disagree", ""),
    ],
    ids=lambda value: value if value is None or len(str(value)) < 20 else "",
)
def test_following_the_advice_gives_the_right_returns(load, save, content, doubt, filled_in):
    with pytest.raises(ov.OddsError) as raised:
        load("keno", content)
    assert getattr(raised.value, "names", (None,)) == (doubt,)
    if doubt:
        assert load("keno", content, accept=[doubt]).warnings == raised.value.doubts
    line = advised_line(raised.value).replace("PRICE", filled_in)
    game = ov.load(save("game.toml", f"[keno]\n{RULES['keno']}{line}"))
    assert (returns(game), game.warnings) == (KENO_RETURNS, ())


@pytest.mark.parametrize(
    ("kind", "content", "doubt"),
    [
        ("keno", LONG.replace("3.8", "3.8x").replace("42", "$42"), "mixed-units"),
        ("keno", LONG.replace("Payout", "Pays (to 1)"), "unclear-unit"),
        ("keno", GRID + "All wins are paid to 1\n", "unclear-unit"),
        ("keno", GRID + "Prizes are in credits\n", "no-price"),
        ("keno", "Prizes ($)\n" + GRID, "no-price"),
        ("keno", "Prize ($)" + GRID, "no-price"),
        ("keno", {"1": [3.8, 0, 0], "2": [0, 15, 0]}, "prize-order"),
        ("keno", ",0,1,2,3\n0,0,3.8\n1,0,0,15\n2,0,0,1,42\n", "prize-order"),
        ("keno", {"3": {"3": 42, "none": "free play"}}, "unused-cells"),
        ("plinko", {"low": [2, 0, 2], "weights": [3, 3, 3]}, "columns-disagree"),
        ("plinko", LOW[:5], "lopsided-pays"),
        ("plinko", {"rtp": "97%", "pays": LOW}, "wrong-total"),
        ("plinko", "Multiplier,Probability\n2,0.30\n0,0.40\n2,0.30\n", "columns-disagree"),
    ],
)
def test_a_slip_is_a_doubt(load, kind, content, doubt):
    with pytest.raises(ov.DoubtError) as raised:
        load(kind, content)
    assert raised.value.names == (doubt,)


def test_settings_pick_the_prizes(load):
    foreign = "Tipps,Treffer,Quote,Plus\n1,1,3.8,9\n2,2,15,9\n3,2,1,9\n3,3,42,99\n"
    columns = 'columns = { picks = "Tipps", catches = "Treffer", payout = "Quote" }'
    assert returns(load("keno", foreign, columns)) == KENO_RETURNS
    headed_the_other_way = "Hits,1,2,3\n1,3.8\n2,,15\n3,,1,42\n"
    with pytest.raises(ov.OddsError, match='columns = { picks = "HEADING" } } if the first column has the picks'):
        load("keno", headed_the_other_way)
    assert returns(load("keno", headed_the_other_way, 'columns = { picks = "Hits" }')) == KENO_RETURNS
    assert returns(load("keno", "x,9\n\n" + GRID, part="#A3:E6")) == KENO_RETURNS
    assert returns(load("keno", {"bets": [1, 2], "game": {"pays": LISTS}}, part="#game.pays")) == KENO_RETURNS
    for settings, message in [('columns = { payout = "Win" }', "Win"), ('leave_out = ["row 99"]', "row 99")]:
        with pytest.raises(ov.OddsError, match=message):
            load("keno", LONG, settings)
    with pytest.raises(ov.OddsError, match="leave out cost"):
        load("keno", LONG.replace("42", "42x"), "cost = 2")
    with pytest.warns(ov.OddsWarning, match="first_catch was not used"):
        load("keno", LONG, "first_catch = 1")


def test_a_workbook_may_have_a_sheet_for_each_risk_level(save):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, prizes in {"Low": [0.7, 1.8], "High": [None, 3.8]}.items():
        sheet = book.create_sheet(name)
        sheet.append(["Picks", 0, 1])
        sheet.append([1, *prizes])
    book.save("pays.xlsx")
    path = save("keno.toml", f'[keno]\n{RULES["keno"]}pays = "pays.xlsx"')
    assert returns(ov.load(path)) == {"Low_picks1": F(39, 40), "High_picks1": F(19, 20)}
    book["Low"].column_dimensions["B"].hidden = True
    book.save("pays.xlsx")
    with pytest.raises(ov.DoubtError, match="hidden-cells"):
        ov.load(path)


BARE = [
    *((content, KENO_RETURNS) for content in (GRID, LONG, LISTS, {"minBet": 1, "multipliers": LISTS})),
    *((content, {"picks3": F(57, 79)}) for content in (LISTS["3"], "Hits,Payout\n3,42\n2,1\n1,0\n")),
    ({"1": [0, 3.8], "3": [0, 0, 1, 42]}, {"picks1": F(19, 20), "picks3": F(57, 79)}),
    *((content, {"drop": LOW_RETURN}) for content in ONE_LIST),
    ({"plinko": {"maxBet": 9, "tables": {"8": {"low": LOW}}}}, {"8_low": LOW_RETURN}),
    (PLINKO_LAYOUTS[0], {"8_low": LOW_RETURN, "8_high": HIGH_RETURN}),
]


@pytest.mark.parametrize(("content", "expected"), BARE, ids=range(len(BARE)))
def test_bare_multipliers_are_refused_with_their_game_file(maker, save, command, content, expected):
    status, _, errors = command("sheet", maker(content))
    lines = "\n".join(re.findall(r"`(.*?)`", errors))
    filled_in = lines.replace("BALLS", "80").replace("DRAWN", "20").replace("PICKS", "3")
    assert (status, returns(ov.load(save("game.toml", filled_in)))) == (2, expected)


def test_the_advice_does_not_guess_where_lists_start(maker):
    with pytest.raises(ov.OddsError, match='`pays = "pays.json"`'):
        ov.load(maker({"1": [3.8], "2": [0, 15]}))


def test_a_prize_table_is_not_taken_for_keno(maker):
    assert ov.load(maker("Hits,Payout\n3,0\n2,1\n1,3\n")).rtp == F(5, 6)
    assert ov.load(maker("Name,Hits,Payout\nlose,2,0\nwin,3,1\n")).rtp == F(3, 5)
    for content in ("a,b,c\n1,2,3\n", "Prize,Foo\n1,2\n3,4\n"):
        with pytest.raises(ov.OddsError, match="no column is known"):
            ov.load(maker(content))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[keno]\nballs = 80\npays = {}", "has no drawn"),
        ("[plinko]\npays = [1, 1]\nrows = 1", "unknown key 'rows'"),
        ("pays = [1, 1]\n[plinko]", r"go under \[plinko\]"),
        ("format = 2\n[plinko]\npays = [1, 1]", "upgrade"),
        ("[plinko]\n[keno]", r"both \[keno\] and \[plinko\]"),
        ("keno = 3", "is a table"),
        ("[plinko]\npays = [2, 1]", r'accept = \["lopsided-pays"\] under \[plinko\] in game.toml'),
    ],
)
def test_a_faulty_game_file(save, text, message):
    with pytest.raises(ov.OddsError, match=message):
        ov.load(save("game.toml", text))


def test_padded_lists_that_start_at_one_catch(load):
    content = {"1": [3.8, 0, 0, 0], "2": [0, 15, 0, 0], "3": [0, 1, 42, 0]}
    with pytest.raises(ov.DoubtError, match="first_catch = 1"):
        load("keno", content)
    assert returns(load("keno", content, "first_catch = 1")) == KENO_RETURNS


def test_net_settles_what_a_heading_means(load):
    assert returns(load("keno", LONG.replace("Payout", "Pays to 1"), "net = false")) == KENO_RETURNS
    in_money = "Picks,Hits,Net win\n1,1,$5.60\n2,2,$28\n3,2,Push\n3,3,$82\n"
    assert returns(load("keno", in_money, "net = true, cost = 2")) == KENO_RETURNS


def test_leaving_out_the_first_column_keeps_the_header(load):
    content = "Code,Picks,Hits,Payout\n7,1,1,3.8\n8,2,2,15\n9,3,2,1\n10,3,3,42\n"
    assert returns(load("keno", content, 'leave_out = ["Code"]')) == KENO_RETURNS


def test_no_one_cost_fits_money_for_several_prices(load):
    with pytest.raises(ov.DoubtError) as raised:
        load("keno", "Picks,Hits,Bet,Prize\n1,1,$1,$3.80\n2,2,$2,$30\n", "cost = 1")
    assert raised.value.names == ("mixed-units",)


@pytest.mark.parametrize("remark", ["Prizes exclude your stake", "The stake is not included"])
def test_a_remark_that_prizes_are_net_is_a_doubt(load, remark):
    with pytest.raises(ov.DoubtError, match="unclear-unit"):
        load("keno", f"{remark}\n{LONG}")


def test_tables_side_by_side_are_read_one_at_a_time(load):
    content = "Pick 2,,,Pick 3,\nCatch,Pays,,Catch,Pays\n2,15,,3,42\n,,,2,1\n"
    with pytest.raises(ov.OddsError, match="hold the same thing: name its cells"):
        load("keno", content)
    assert returns(load("keno", content, part="#D1:E4")) == {"picks3": KENO_RETURNS["picks3"]}


def test_a_game_file_serves_claims_marks_logs_and_certificates(save, command):
    save("keno.toml", f"[keno]\n{RULES['keno']}[keno.pays]\n1 = [0, 3.8]\n3 = {{ 2 = 1, 3 = 42 }}")
    for claim, status in {"95%": 0, "96%": 1}.items():
        assert command("audit", save("claims.toml", f'game = "keno.toml"\nclaims.picks1.rtp = "{claim}"'))[0] == status
    page = save("rules.md", "<!-- oddsverify: keno.toml picks3.rtp percent 2 --><!-- /oddsverify -->\n")
    assert command("cite", page)[0] == 0 and "72.15%" in page.read_text()
    assert command("log", "keno.toml", save("log.csv", "bet,stake,payout\npicks1,1,3.8\npicks3,1,0\n"))[0] == 0
    for payout, status in {"3.8": 0, "42": 1}.items():
        assert command("log", "keno.toml", save("log.csv", f"picks,stake,payout\n1,1,{payout}\n3,1,0\n"))[0] == status
    assert command("certify", "keno.toml", "-o", "proof.json")[0] == 0
    assert "picks3.rtp = 57/79" in command("check", "proof.json")[1]


def test_keno_and_plinko_files_of_format_1_still_open():
    keno = ov.load(FIXTURES / "keno-1")
    assert (keno.name, returns(keno), list(keno.provenance.inputs)) == (
        "Lantern keno",
        KENO_RETURNS,
        ["keno.toml", "pays.csv"],
    )
    plinko = ov.load(FIXTURES / "plinko-1" / "plinko.toml")
    assert (plinko.name, returns(plinko)) == ("Lantern plinko", {"4_low": F(31, 32), "4_skewed": F(15, 16)})


@pytest.mark.parametrize("empty", ["", "NaN", "null", "N/A"])
@pytest.mark.parametrize(
    ("table", "prize"),
    [
        (",0,1,2,3\n1,,3.8,,\n2,,,15,\n3,,,1,{}\n", "42"),
        ("Picks,0,1,2,3\n1,0,3.8,,\n2,0,0,15,\n3,0,0,{},42\n", "1"),
        ("Picks,Hits,Payout\n1,1,3.8\n2,2,15\n3,2,{}\n3,3,42\n", "1"),
        ("Picks,Multipliers\n1,0,3.8\n2,0,0,15\n3,0,0,{},42\n", "1"),
    ],
)
def test_an_empty_keno_prize_that_the_shape_does_not_explain(load, table, prize, empty):
    with pytest.raises(ov.DoubtError, match="catches of 3 picks") as raised:
        load("keno", table.format(empty))
    assert "missing-cells" in raised.value.names
    assert returns(load("keno", table.format(prize))) == KENO_RETURNS


def test_empty_keno_cells_above_a_prize_for_no_catches_are_losses(load):
    game = load("keno", "Picks,0,1,2,3\n3,1,,,30\n")
    assert game.bets["picks3"].rtp == F(60 * 59 * 58 + 30 * 20 * 19 * 18, 80 * 79 * 78)


def test_a_null_among_keno_prizes(load):
    with pytest.raises(ov.DoubtError, match="2 catches of 3 picks"):
        load("keno", LISTS | {"3": [0, 0, None, 42]})
    assert returns(load("keno", LISTS | {"3": [None, None, 1, 42]})) == KENO_RETURNS
