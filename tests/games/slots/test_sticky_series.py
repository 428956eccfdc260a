"""Both ways to the variance of a sticky series, and the bounds on its higher moments, against the plain count."""

from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.games import Slot
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.games.slots.rounds.sticky.changes import HeldChanges
from oddsverify.games.slots.rounds.sticky.pairs import PairsOfSpins

pytestmark = pytest.mark.usefixtures("slips_accepted")

PAYS = {"A": {2: 1, 3: 10}, "B": {3: "5/2"}}
LINES = {"rows": 2, "lines": [[0, 0, 0], [1, 1, 1], [0, 1, 0]]}
DRAWN = [{"weight": 2, "plays": {"free": 3}}, {"weight": 1, "plays": {"free": 1}}, {"weight": 1, "plays": {"free": 2}}]
GAMES = {
    "adding": LINES
    | {"reels": ["ABB", "AWBB", "BA"], "becomes": {"W": {"X": 2, "Y": 1}}, "wilds": {"X": 2, "Y": 3}}
    | {"wild_multipliers": "add", "sticky": ["X", "Y"]},
    "first reel": LINES | {"reels": ["AWB", "AB", "BWA"], "both_ways": True},
    "mystery": LINES | {"reels": ["AMB", "AWM", "BMA"], "mystery": {"M": {"A": 1, "B": 2}}, "multiplier": "3/2"},
    "ways": {"reels": ["ABB", "AWB", "BA", "BWS"], "rows": 2, "ways": True, "cost": 2, "scatters": {"S": {1: 1}}},
    "expanding": LINES | {"reels": ["ABB", "AWBB", "BA"], "expanding": ["W"]},
    "always lands": {"reels": ["AB", "WB", "AB"], **LINES},
    "two reels": {"reels": ["AWB", "BAW"], "rows": 1, "pays": {"A": {2: 3}, "B": {2: 2}}},
    "one reel": {"reels": ["AWB"], "rows": 1, "pays": {"W": {1: 3}, "A": {1: 1}}},
    "never pays": LINES | {"reels": ["CD", "WD", "DC"]},
}


def series(game, **more):
    keys = {"pays": PAYS, "wilds": ["W"], "sticky": ["W"]} | GAMES[game] | more
    keys["reels"] = [list(strip) for strip in keys["reels"]]
    features = {"free": {"sticky": keys.pop("sticky")}}
    return Slot(**keys, features=features, buys={"free": {"cost": 1, "plays": DRAWN}}).bets["buys.free"]


def plain_totals(game):
    with ov.plainly():
        return ov.Distribution({ending.gross: ending.weight for ending in series(game).endings()})


@pytest.mark.parametrize("game", GAMES)
def test_the_moments_equal_those_of_the_plain_count(game, monkeypatch):
    totals = plain_totals(game)
    for way in (PairsOfSpins, HeldChanges):
        with monkeypatch.context() as patch:
            patch.setattr(way, "work", lambda *_: 0)
            patch.setattr(SlotRound, "chain", None)
            assert series(game).round.variance == totals.variance
    for power, bound in enumerate(series(game).round.power_bounds(16)):
        exact = totals.map(lambda total, power=power: total**power).mean
        assert exact <= bound
        assert bound <= exact * (F(10_001, 10_000) if power <= 2 else 2) + F(1, 10**60)


def test_a_cap_is_bounded_where_the_held_cells_are_too_many_to_follow_as_states(monkeypatch):
    def refuse(*_):
        raise ov.LimitError("too much")

    totals = plain_totals("adding")
    cap = max(totals) * F(9, 10)
    exact = totals.map(lambda total: min(total, cap)).mean / 3
    monkeypatch.setattr(SlotRound, "chain", refuse)
    low, high = ends(series("adding", max_win=cap / 3).figure("rtp"))
    assert low <= exact <= high
    assert high - low < (totals.variance + totals.mean**2) / (4 * cap) / 3 / 10


@pytest.mark.parametrize("prize", [10**30, 10**400])
def test_moments_that_overflow_a_float_are_refused(prize):
    bet = series("adding", pays={"A": {2: 1, 3: prize}})
    with pytest.raises(ov.LimitError, match="too large for floats"):
        bet.round.power_bounds(4)
