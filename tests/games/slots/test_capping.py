"""A cap never loses the return: each method's bounds hold the exact figures of small games."""

from fractions import Fraction as F

import pytest

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.games import Slot
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.rounds.capping import CappedRound
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.games.slots.rounds.series import PlayMaker
from oddsverify.games.slots.rounds.wager import SlotBet

REELS = [list(strip) for strip in ("ABCSBCCB", "BWCACSBC", "CABWCBSC")]
KEYS = {"reels": REELS, "pays": {"A": {2: 1, 3: 10}, "B": {3: 3}, "C": {3: 1}}, "wilds": ["W"]}
KEYS |= {"lines": [[1, 1, 1], [0, 0, 0], [0, 1, 2]], "triggers": {"S": {3: {"free": 3}}}}
WHEEL = ov.Bet.from_multipliers({0: 5, "1/7": 3, 40: 1})
DRAWN = [{"weight": 2, "plays": {"free": 2, "wheel": 2}}, {"weight": 1, "plays": {"wheel": 1}}]
GAMES = {
    "once": KEYS | {"features": {"free": {"multiplier": 2, "triggers": {}}}},
    "retriggers": KEYS | {"features": {"free": {"multiplier": "3/2"}}},
    "drawn": KEYS | {"triggers": {"S": {3: DRAWN}}, "features": {"free": {"triggers": {}}, "wheel": WHEEL}},
    "max_plays": KEYS | {"features": {"free": {"max_plays": 5}}},
}
FIGURES = ("rtp", "variance", "max_win_probability")


def refuse(*_):
    raise ov.LimitError("too much")


def assert_holds(bounds, exact):
    """The exact figure may itself be bounds, which are then far narrower."""
    low, high = ends(bounds)
    assert low - F(1, 10**11) <= ends(exact)[0] and ends(exact)[1] <= high + F(1, 10**11)


def width(figure):
    low, high = ends(figure)
    return high - low


@pytest.mark.parametrize("cap", [F(3, 2), 12, 90])
@pytest.mark.parametrize("game", GAMES)
def test_each_method_holds_the_exact_figures_and_narrows_the_last(game, cap, monkeypatch):
    slot = Slot(**GAMES[game], max_win=cap)
    exact = {name: slot.figure(name) for name in FIGURES}
    monkeypatch.setattr(SlotBet, "_capped_bet", refuse)
    monkeypatch.setattr(SlotBet, "totals", property(refuse))
    widths = []
    for owner, taken_away in [
        (None, None),
        (CappedRound, "_grids"),
        (SlotRound, "power_bounds"),
        (SlotRound, "variance"),
    ]:
        if owner:
            monkeypatch.setattr(owner, taken_away, property(refuse))
        bounded = Slot(**GAMES[game], max_win=cap, limit=2 * 10**6)
        for name in FIGURES:
            assert_holds(bounded.figure(name), exact[name])
        widths.append(width(bounded.rtp))
    assert widths == sorted(widths)
    assert widths[0] < F(1, 100)


@pytest.mark.parametrize("game", ["once", "drawn", "max_plays"])
def test_the_bounds_on_powers_are_just_above_the_exact_moments(game):
    bet = Slot(**GAMES[game]).bets["spin"]
    endings = bet.endings()
    for power, bound in enumerate(bet.round.power_bounds(8)):
        exact = sum(one.weight * one.gross**power for one in endings) / F(sum(one.weight for one in endings))
        assert exact <= bound <= exact * (1 + F(1, 10**15))


def test_the_powers_of_a_round_without_end():
    """A geometric number of wins, each with the chance 1/2 to go on, has the Fubini numbers as its moments."""
    win = ov.Win(1, then={"free": 1})
    slot = Slot([["A", "blank"]], {"A": {1: win}}, rows=1, features={"free": {}})
    for bound, exact in zip(slot.bets["spin"].round.power_bounds(6), [1, 1, 3, 13, 75, 541, 4683], strict=True):
        assert exact <= bound <= exact * (1 + F(1, 10**15))


def test_a_grid_serves_a_cap_with_too_many_totals_below_it():
    """A prize of a millionth puts millions of totals below the cap, but moves the return by less than itself."""
    keys = GAMES["retriggers"] | {"max_win": 10, "limit": 10**7}
    fine = Slot(**keys | {"pays": KEYS["pays"] | {"C": {3: F(1_000_001, 10**6)}}})
    exact = Slot(**keys).rtp
    assert fine.rtp.low < exact.high + F(1, 10**5) and exact.low < fine.rtp.high
    assert width(fine.rtp) < F(1, 1000)
    assert fine.figure("max_win_probability").low > 0


def doubling(state):
    return (
        ov.Distribution({ov.Pay(0): 7, ov.Times(2, then="double"): 3})
        if state == "double"
        else ov.Win(1, then="double")
    )


def test_a_feature_without_a_variance_leaves_the_rest_of_the_round_as_a_lower_bound(monkeypatch):
    monkeypatch.setattr(SlotRound, "chain", refuse)
    keys = GAMES["drawn"] | {"features": {"free": {"triggers": {}}, "wheel": ov.solve("start", doubling).best}}
    slot = Slot(**keys, max_win=1000)
    without_the_wheel = slot.figure("uncapped_rtp") - slot.figure("modes.wheel.contribution")
    assert without_the_wheel - F(1, 10**6) < slot.rtp.low <= without_the_wheel
    assert slot.figure("uncapped_rtp") <= slot.rtp.high


def test_a_gamble_with_too_many_totals_is_a_feature():
    """Each of 40 turns adds 1 or multiplies by one of four primes, so the totals are far too many to list."""
    primes = (2, 3, 5, 7)

    def step(turn):
        if turn == 40:
            return ov.Pay(0)
        return ov.Distribution({ov.Win(1, then=turn + 1): 996} | {ov.Times(p, then=turn + 1): 1 for p in primes})

    mean = square = F(0)
    for _ in range(40):
        square = (996 * (square + 2 * mean + 1) + sum(p * p for p in primes) * square) / 1000
        mean = (996 * (mean + 1) + sum(primes) * mean) / 1000
    keys = {"rows": 1, "triggers": {"S": {1: {"gamble": 1}}}, "features": {"gamble": ov.solve(0, step).best}}
    slot = Slot([[("S", 1), ("blank", 98), ("A", 1)]], {"A": {1: 1}}, **keys)
    assert (slot.rtp, slot.hit_rate) == ((mean + 1) / 100, F(2, 100) - F(4, 1000) ** 40 / 100)
    assert slot.variance == (square + 1) / 100 - slot.rtp**2


def test_a_bonus_whose_wins_have_no_end_is_listed_as_far_as_the_cap():
    """A die pays its face, and is rolled again after a six. So it pays 13 or more just after two sixes."""
    die = ov.solve("roll", lambda _: ov.Distribution([*map(ov.Pay, range(1, 6)), ov.Win(6, then="roll")])).best
    slot = Slot([["S", "A"]], {"A": {1: 1}}, rows=1, triggers={"S": {1: {"die": 1}}}, features={"die": die}, max_win=13)
    assert slot.figure("max_win_probability") == F(1, 72)
    assert slot.rtp == (1 + F(15, 6) + F(45, 36) + F(13, 36)) / 2


def test_a_series_whose_tables_are_out_of_reach_is_refused_before_its_states_are_followed(monkeypatch):
    free = {"tumbles": {"step": 1, "carry": True}, "triggers": {}}
    slot = Slot(**KEYS, tumbles=True, features={"free": free}, max_win=1000)
    monkeypatch.setattr(Spin, "outcomes", refuse)
    monkeypatch.setattr(PlayMaker, "next_in_queue", None)
    with pytest.raises(ov.LimitError, match="too much"):
        slot.bets["spin"].round.chain()


def test_a_buy_of_a_feature_without_a_variance_is_bounded_by_its_mean(monkeypatch):
    monkeypatch.setattr(SlotRound, "chain", refuse)
    keys = GAMES["drawn"] | {"features": {"free": {"triggers": {}}, "wheel": ov.solve("start", doubling).best}}
    slot = Slot(**keys, max_win=1000, buys={"wheel": {"cost": 2, "plays": {"wheel": 1}}})
    assert ends(slot.figure("buys.wheel.rtp")) == (0, F(7, 4) / 2)  # The pot's mean m solves m = 7/10 + 6m/10.
