"""The hit rate of independent cells that pay anywhere beside wilds, against plain loops and against the sweep."""

import random
from fractions import Fraction as F
from math import factorial

import pytest
import tumble_checks
from plain_slots import merged
from plain_tumbles import PlainTumbles

from oddsverify.games import Slot
from oddsverify.games.slots.engines import counting, free_cells, overlaps

pytestmark = [pytest.mark.usefixtures("slips_accepted"), pytest.mark.filterwarnings("ignore::oddsverify.OddsWarning")]


@pytest.fixture
def counted(monkeypatch):
    """Try free cells on every spin that pays for counts, and list the tables of misses that they give."""
    tables = []
    real = free_cells.FreeCells.misses
    monkeypatch.setattr(overlaps.Overlaps, "may_all_win", lambda *_: True)
    monkeypatch.setattr(counting, "_FEW_PARTS", 0)
    monkeypatch.setattr(free_cells.FreeCells, "misses", lambda self: tables.append(real(self)) or tables[-1])
    return tables


def random_keys(rng, heights, symbols):
    def reel():
        return [(symbol, rng.choice([0, 1, 2, 5, 10**12]) or int(symbol == "A")) for symbol in symbols]

    first = reel()
    cells = sum(heights)
    paying = [*symbols[:-3], *rng.sample("WS", rng.randint(0, 1))]
    return {
        "reels": [first if rng.random() < 0.4 else reel() for _ in heights],
        "pays": {symbol: {rng.randint(2, cells // 2 + 1): 1} for symbol in paying},
        "rows": heights,
        "independent": True,
        "anywhere": True,
        "cost": 1,
        "wilds": rng.choice([["W"], ["W", "X"]]),
        "scatters": rng.choice([{}, {"S": {3: 1}}]),
        "triggers": rng.choice([{}, {"S": {2: {"free": 1}}}]),
        "features": {"free": {"triggers": {}}},
    }


@pytest.mark.parametrize("seed", range(8))
def test_small_screens_agree_with_plain_loops(seed, counted):
    rng = random.Random(seed)
    keys = random_keys(rng, rng.choice([[2, 2], [1, 2, 1]]), "ABWSX")
    assert tumble_checks.agrees(Slot(**keys).hit_rate, PlainTumbles(keys).figures()["hit_rate"], width=0)
    assert counted


@pytest.mark.parametrize("seed", range(8))
def test_larger_screens_agree_with_the_sweep(seed, counted, monkeypatch):
    keys = random_keys(random.Random(seed), [3, 2, 3, 3], "ABCDWSX")
    by_cells = Slot(**keys).hit_rate
    assert counted
    monkeypatch.setattr(counting, "_FEW_PARTS", 100)
    assert Slot(**keys).hit_rate == by_cells


@pytest.mark.parametrize(
    "keys",
    [
        {"independent": False},
        {"rows": {1: 1, 2: 1}},
        {"expanding": ["W"]},
        # Each symbol fills a window, and the windows are as many as those of free cells, but their odds differ.
        {"independent": False, "reels": [list("AAAABBWWAW")] * 2},
    ],
)
def test_cells_that_are_not_free_take_another_route(keys, counted):
    usual = {"reels": [list("AABW")] * 2, "pays": {"A": {3: 1}, "B": {3: 1}}, "rows": 2, "wilds": ["W"], "cost": 1}
    keys = usual | {"independent": True, "anywhere": True} | keys
    assert Slot(**keys).hit_rate == PlainTumbles(keys).figures()["hit_rate"]
    assert not counted


def test_a_full_screen_of_nine_symbols_and_a_wild():
    weights = [*zip("ABCDEFGHJ", [88, 92, 72, 65, 52, 42, 43, 39, 26], strict=True), ("W", 8)]
    pays = {symbol: {8: 1} for symbol in "ABCDEFGHJ"}
    slot = Slot([weights] * 6, pays, rows=5, independent=True, anywhere=True, tumbles=True, cost=1, wilds=["W"])

    # Deal the symbols out one by one. Beside so many wilds, each must stay below 8 less that.
    misses = F(0)
    for wilds in range(8):
        by_cells = {wilds: F(8**wilds, factorial(wilds))}
        for _, weight in weights[:-1]:
            by_cells = merged(
                (cells + own, share * F(weight**own, factorial(own)))
                for cells, share in by_cells.items()
                for own in range(8 - wilds)
            )
        misses += by_cells[30]
    misses += F(8**30, factorial(30))  # Wilds alone win nothing.
    assert slot.hit_rate == 1 - misses * factorial(30) / 527**30
