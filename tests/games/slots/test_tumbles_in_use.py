"""Tumbling slots as a user meets them: refusals, limits, executors, sheets, audits and logs."""

import json
import multiprocessing
import pickle
import random
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction as F
from pathlib import Path

import pytest
from plain_slots import chances, merged
from plain_tumbles import PlainTumbles
from tumble_checks import agrees, check_top_stops, note_of, take, wrong_figures

import oddsverify as ov
from oddsverify import checker
from oddsverify.games import Slot
from oddsverify.games.slots.engines.tumbles import boxes, histories, scan, ways, ways_piece

REELS = [list(strip) for strip in ("ABCSBCAD", "BWDACSBC", "CADWCBSD")]
PLAIN = {"reels": REELS, "wilds": ["W"], "scatters": {"S": {3: 1}}, "tumbles": True}
LINES = PLAIN | {
    "pays": {"A": {3: 6}, "B": {3: 2}, "C": {3: 1}, "D": {3: 1}},
    "lines": [[1, 1, 1], [0, 0, 0], [0, 1, 2]],
}
GROUPS = PLAIN | {"pays": {"A": {4: 3, 5: 10}, "B": {4: 2, 5: 5}, "C": {4: 1, 5: 3}, "D": {4: 1}}, "cost": 2}
ANYWHERE = GROUPS | {"anywhere": True}
CLUSTERS = GROUPS | {"clusters": True}
WAYS = PLAIN | {"reels": [*REELS, list("DBSAC")], "rows": 2, "ways": True, "cost": 5}
WAYS |= {"pays": {symbol: {3: 1, 4: 3} for symbol in "ABCD"}}
CARRY = {"multipliers": [1, 2, 3], "carry": True}


def free(**keys):
    return {"triggers": {"S": {3: {"free": 2}}}, "features": {"free": keys}}


BONUS = LINES | free(tumbles=CARRY, triggers={}) | {"buys": {"bonus": {"cost": 5, "plays": {"free": 2}}}}


# Keys


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (LINES | {"watch": ["W"], "effect": lambda seen: None}, "tumbles cannot go with effect"),
        (LINES | {"expanding": ["W"]}, "tumbles cannot go with expanding"),
        (LINES | {"one_of": [{"weight": 1}, {"weight": 1, "expanding": ["W"]}]}, "tumbles cannot go with expanding"),
        (LINES | {"pays": lambda line: 1}, "tumbles cannot go with a pays function"),
        (LINES | free(sticky=["W"], triggers={}), "tumbles cannot go with sticky"),
        (LINES | free(special={"A": 1}), "tumbles cannot go with special"),
        (LINES | free(tumbles=CARRY), "max_plays"),
        (LINES | free(one_of=[{"weight": 1, "tumbles": CARRY}], triggers={}), "may not carry"),
        (LINES | {"tumbles": CARRY}, "carry is for features only"),
        (LINES | {"tumbles": "false"}, "must be a mapping"),
        (LINES | {"tumbles": {"multiplier": [1, 2]}}, "did you mean 'multipliers'"),
        (LINES | {"tumbles": {"multipliers": []}}, "list of 1 to"),
        (LINES | {"tumbles": {"multipliers": "123"}}, "must be a list"),
        (LINES | {"tumbles": {"multipliers": {1, 2}}}, "no order"),
        (LINES | {"tumbles": {"multipliers": [1, 0]}}, "above 0"),
        (LINES | {"tumbles": {"multipliers": [1, 1.5]}}, "float"),
        (LINES | {"tumbles": {"scatters": "leave"}}, "'stay', 'go'"),
        (LINES | free(tumbles={"carry": "no"}), "true or false"),
        (LINES | {"anywhere": True}, "leave one out"),
        (ANYWHERE | {"clusters": True}, "leave one out"),
        (ANYWHERE | {"ways": True}, "leave one out"),
        (ANYWHERE | {"cost": None}, "cost"),
        (CLUSTERS | {"cost": None}, "cost"),
        (ANYWHERE | {"both_ways": True}, "both_ways is for lines"),
        (CLUSTERS | {"wilds": {"W": 2}}, "wild_multipliers"),
        (ANYWHERE | free() | {"pays": {"A": {4: ov.Win(1, then="free")}}}, "only a line's may"),
    ],
)
def test_keys_that_do_not_fit_are_refused(keys, message):
    with pytest.raises(ov.OddsError, match=message):
        Slot(**keys).figure("rtp")


@pytest.mark.slow
def test_each_key_of_tumbles_changes_the_return():
    rules = [False, True, {"multipliers": [1, 2, 3]}, {"scatters": "go"}, CARRY]
    slots = [LINES | free(tumbles=rule, triggers={}) for rule in rules]
    returns = [Slot(**keys).rtp for keys in slots]
    assert len(set(returns)) == len(rules)
    assert returns == [PlainTumbles(keys).figures()["rtp"] for keys in slots]


@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")
@pytest.mark.parametrize(
    "keys",
    [
        {"independent": True},
        {"rows": {3: 1, 4: 1}},
        {"becomes": {"A": {"A": 1, "B": 1}}},
        {"mystery": {"A": {"A": 1, "B": 1}}},
        {"one_of": [{"weight": 1}, {"weight": 1, "multiplier": 2}]},
    ],
)
def test_drops_are_refused_where_the_stops_do_not_settle_the_spin(keys):
    with pytest.raises(ov.OddsError):
        Slot(**LINES | keys).drops([0, 1, 1])


def test_a_slot_file_takes_the_same_keys(save):
    text = f"[slot]\nreels = {json.dumps(REELS)}\nclusters = true\ncost = 2\nwilds = ['W']\n"
    text += "pays = { A = { 4 = 3, 5 = 10 }, B = { 4 = 2, 5 = 5 }, C = { 4 = 1, 5 = 3 }, D = { 4 = 1 } }\n"
    text += "scatters = { S = { 3 = 1 } }\ntumbles = { multipliers = [1, 1.5], scatters = 'go' }\n"
    plain = PlainTumbles(CLUSTERS | {"tumbles": {"multipliers": [1, F(3, 2)], "scatters": "go"}})
    assert wrong_figures(ov.load(save("slot.toml", text)).figures(), plain.figures()) == {}


# Out of reach


def large(symbols, reels, stops, sizes, **keys):
    rng = random.Random(0)
    strips = [rng.choices(symbols, k=stops) for _ in range(reels)]
    pays = {symbol: dict(zip(sizes, (1, 3, 10), strict=True)) for symbol in symbols}
    return {"reels": strips, "pays": pays, "cost": 1, "tumbles": True} | keys


LARGE = {
    "clusters": large("ABCDEFG", 7, 100, (5, 8, 12), rows=7, clusters=True),
    "anywhere": large("ABCDEF", 6, 400, (8, 10, 12), rows=4, anywhere=True),
    "lines": large("ABCDEF", 7, 500, (5, 6, 7), lines=[[row] * 7 for row in range(3)]),
}


def refusal(keys, name):
    with pytest.raises(ov.LimitError) as caught:
        Slot(**keys).figure(name)
    return str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize("rule", LARGE)
def test_a_game_out_of_reach_is_refused_with_its_size_its_time_and_what_can_be_had(rule):
    keys = LARGE[rule]
    message = refusal(keys, "rtp")
    still = Slot(**keys | {"tumbles": False})
    assert re.search(r"need [\d,]{15,} spins", message)
    assert "would take about" in message
    assert "first_drop_rtp" in message
    assert Slot(**keys).figure("first_drop_rtp") == still.rtp
    assert rule == "clusters" or Slot(**keys).hit_rate == still.hit_rate


@pytest.mark.parametrize(("name", "advice"), [("rtp", "ask for hit_rate"), ("hit_rate", "ask for the return,")])
def test_a_refusal_of_tumbling_clusters_offers_only_what_can_be_had(name, advice):
    assert advice not in refusal(LARGE["clusters"], name)


WITHOUT_NUMBA = """
import pickle, sys
sys.modules["numba"] = None
from oddsverify import OddsError
from oddsverify.games import Slot
for keys in pickle.load(sys.stdin.buffer):
    try:
        print(Slot(**keys).variance)
    except OddsError as error:
        print(error)
"""


def test_without_numba_small_games_work_and_large_ones_name_the_extra():
    small = [LINES, ANYWHERE, CLUSTERS, CLUSTERS | {"tumbles": False}]
    clusters = large("ABCDEFG", 5, 40, (5, 8, 12), rows=4, clusters=True)
    games = [*small, large("ABCDEFG", 5, 40, (3, 4, 5), ways=True), clusters, clusters | {"tumbles": False}]
    run = subprocess.run([sys.executable, "-c", WITHOUT_NUMBA], input=pickle.dumps(games), capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    answers = run.stdout.decode().splitlines()
    assert list(map(F, answers[:4])) == [PlainTumbles(keys).figures()["variance"] for keys in small]
    assert ["oddsverify[jit]" in answer for answer in answers[4:]] == [True] * 3, answers


# Executors


class Counting:
    """Counts the work that an executor is given."""

    given = 0

    def submit(self, *arguments, **keys):
        self.given += 1
        return super().submit(*arguments, **keys)


class Threads(Counting, ThreadPoolExecutor):
    pass


class Processes(Counting, ProcessPoolExecutor):
    def __init__(self, workers):
        super().__init__(workers, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("kind", [Threads, pytest.param(Processes, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("route", "keys"), [("scan", CLUSTERS), ("boxes", ANYWHERE)])
def test_an_executor_is_used_and_changes_nothing(monkeypatch, kind, route, keys):
    take(monkeypatch, route)
    for module in (scan, boxes):
        monkeypatch.setattr(module, "_PIECE", 50)
    with kind(2) as executor:
        slot = Slot(**keys, executor=executor)
        assert merged(chances(slot.spin().multipliers)) == PlainTumbles(keys).own_wins("base")
        assert route in note_of(ov.sheet(slot).render(), "base")
    assert executor.given


@pytest.mark.parametrize("kind", [Threads, pytest.param(Processes, marks=pytest.mark.slow)])
def test_an_executor_shares_out_the_sums_over_histories(monkeypatch, kind):
    take(monkeypatch, "ways")
    monkeypatch.setattr(ways, "_PIECE", 50)
    with kind(2) as executor:
        assert Slot(**WAYS, executor=executor).variance == PlainTumbles(WAYS).figures()["variance"]
    assert executor.given > 1


@pytest.mark.parametrize("keys", [WAYS, WAYS | {"ways": False, "lines": [[0, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0, 1]]}])
def test_threads_share_out_a_table_by_histories_and_change_nothing(monkeypatch, keys):
    take(monkeypatch, "histories")
    in_one_piece = ov.sheet(Slot(**keys)).render()
    monkeypatch.setattr(histories, "_PIECE", 4)
    with Threads(3) as executor:
        slot = Slot(**keys, executor=executor)
        assert merged(chances(slot.spin().multipliers)) == PlainTumbles(keys).own_wins("base")
        assert ov.sheet(slot).render() == in_one_piece  # It names the same stops for the top prize, too.
    assert executor.given > 10


def test_threads_share_out_the_later_reels_of_sums_that_are_one_piece(monkeypatch):
    take(monkeypatch, "ways")
    monkeypatch.setattr(ways_piece, "_HISTORIES_AT_ONCE", 1)
    keys = WAYS | {"reels": [*WAYS["reels"], list("CABD")], "pays": {symbol: {3: 1, 5: 3} for symbol in "ABCD"}}
    with Threads(3) as executor:
        assert Slot(**keys, executor=executor).variance == PlainTumbles(keys).figures()["variance"]
    assert executor.given > 10


def test_an_interrupt_leaves_the_rest_of_the_histories_unplayed(monkeypatch):
    take(monkeypatch, "histories")
    monkeypatch.setattr(histories, "_PIECE", 1)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(histories, "_renumbered", interrupt)
    with Threads(2) as executor, pytest.raises(KeyboardInterrupt):
        Slot(**WAYS, executor=executor).spin()
    assert 0 < executor.given <= 9  # At most eight pieces are started ahead of the one that is awaited.


# Sheets, audits and logs


@pytest.mark.parametrize("format", ["text", "markdown", "json", "csv"])
def test_a_sheet_has_the_drops_in_every_format(format):
    text = ov.sheet(Slot(**BONUS)).render(format)
    assert "a win on drop 2" in text or "modes.free.drops.2.probability" in text


def test_a_workbook_has_the_drops():
    openpyxl = pytest.importorskip("openpyxl")
    ov.sheet(Slot(**BONUS)).save("sheet.xlsx")
    assert "a win on drop 2" in [
        cell for page in openpyxl.load_workbook("sheet.xlsx") for row in page.values for cell in row
    ]


@pytest.mark.slow
@pytest.mark.parametrize("route", ["plain", "scan", "histories"])
def test_the_sheet_names_stops_that_pay_the_top_prize(monkeypatch, route):
    take(monkeypatch, route)
    text = ov.sheet(Slot(**WAYS)).render()
    assert "pay a spin's top prize" in note_of(text, "base")
    check_top_stops(text, PlainTumbles(WAYS))


@pytest.mark.parametrize(
    ("keys", "drawn"),
    [
        ({"one_of": [{"weight": 1}, {"weight": 1, "multiplier": 2}]}, "with entry 2 of one_of"),
        ({"mystery": {"C": {"A": 1, "C": 1}}}, "with mystery C as A"),
    ],
)
def test_a_sheet_names_one_top_prize_and_its_draw(keys, drawn):
    text = ov.sheet(Slot(**LINES | keys)).render()
    assert note_of(text, "base").count("a spin's top prize") == 1
    assert drawn in note_of(text, "base")
    check_top_stops(text, PlainTumbles(LINES | keys))


@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.usefixtures("slips_accepted")
@pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")
@pytest.mark.parametrize("tumbles", [False, True])
def test_a_small_slot_that_retriggers_has_a_sheet(tumbles):
    keys = {"rows": 1, "tumbles": tumbles, "triggers": {"S": {2: {"free": 2}}}, "features": {"free": {}}}
    assert "RTP" in ov.sheet(Slot([list("AABS")] * 2, {"A": {2: 1}}, **keys)).render()


def test_an_audit_judges_the_figures_of_tumbles():
    expected = PlainTumbles(BONUS).figures()
    names = ["rtp", "first_drop_rtp", "modes.free.drops.2.contribution", "modes.base.longest_chain", "buys.bonus.rtp"]
    assert ov.audit(Slot(**BONUS), {name: expected[name] for name in names}).holds
    assert not any(ov.audit(Slot(**BONUS), {name: expected[name] * 2}).holds for name in names)


@pytest.mark.slow
@pytest.mark.parametrize("keys", [BONUS, BONUS | {"max_win": 5}, CLUSTERS | {"multiplier_symbols": {"S": 2}}])
def test_a_pickled_slot_passes_honest_play_and_has_a_certificate(keys):
    plain = PlainTumbles(keys)
    rng = random.Random(0)
    slot = Slot(**keys)
    slot.figure("rtp")
    slot = pickle.loads(pickle.dumps(slot))
    assert agrees(slot.variance, plain.figures()["variance"])
    rows = "stake,payout,bet\n" + "".join(f"1,{min(plain.played(rng), plain.cap)},spin\n" for _ in range(1000))
    Path("honest.csv").write_text(rows)
    Path("forged.csv").write_text(rows + "1,2.5,spin\n")
    assert ov.check_log(slot, "honest.csv", stake_is="credit").holds
    assert ov.check_log(slot, "forged.csv", stake_is="credit").impossible
    ov.certify(slot, "slot.json")
    claims = dict(line.split(" = ") for line in checker.check(Path("slot.json").read_bytes()))
    claim = claims["spin.uncapped_rtp" if "max_win" in keys else "spin.rtp"]
    assert F(claim.split()[0]) == plain.figures()["uncapped_rtp"]
