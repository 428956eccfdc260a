"""Logs of blackjack: against a table of bounds, by other play than the best, and with raises in their stakes."""

import random
from collections import Counter
from fractions import Fraction as F

import pytest
from blackjack_rounds import SMALL_SHOE

import oddsverify as ov
from oddsverify.arithmetic.bounds import ends
from oddsverify.games import Blackjack
from oddsverify.games.blackjack import finite_table, resplits
from oddsverify.wagers.base import for_a_log, prizes_of

ENDLESS = Blackjack(decks=None)


def timid(hand, up, moves):
    return "hit" if sum(hand) < 9 and "hit" in moves else "stand"


def wild(hand, up, moves):
    if "surrender" in moves and sum(hand) == 15:
        return "surrender"
    if "split" in moves:
        return "split"
    return "double" if "double" in moves and sum(hand) % 2 else "stand"


def played(wager, rounds):
    endings = wager.endings()
    total = sum(ending.weight for ending in endings)
    return random.Random(1).choices(endings, [ending.weight / total for ending in endings], k=rounds)


def log_of(rounds, paid=lambda gross: gross):
    return "stake,payout\n" + "".join(f"10,{10 * paid(ending.gross)}\n" for ending in rounds)


def assert_within(limited, exact):
    chances = Counter()
    for prize in prizes_of(exact):
        chances[prize.multiplier] += prize.probability
    limits = {prize.multiplier: ends(prize.probability) for prize in prizes_of(limited)}
    assert all(low <= chances[gross] <= high for gross, (low, high) in limits.items())
    assert {ending[1:3] for ending in exact.endings()} <= {ending[1:3] for ending in limited.endings()}


def put_out_of_reach(monkeypatch, most_shoes):
    monkeypatch.setattr(finite_table, "_MOST_PAIRS_FOR_RESPLITS", 0)
    monkeypatch.setattr(resplits, "_MOST_SHOES", most_shoes)


def test_a_log_is_tested_against_bounds_where_the_exact_table_is_out_of_reach(monkeypatch, save):
    exact = Blackjack(shoe=SMALL_SHOE).as_bet()
    put_out_of_reach(monkeypatch, 100_000)
    game = Blackjack(shoe=SMALL_SHOE)
    assert_within(for_a_log(game, by_any_play=False), exact)
    rounds = played(exact, 5000)
    honest = ov.check_log(game, save("honest.csv", log_of(rounds)))
    assert honest.holds
    assert "rounded or bounded" in str(honest)
    pushes_lose = save("rigged.csv", log_of(rounds, lambda gross: 0 if gross == 1 else gross))
    assert not ov.check_log(game, pushes_lose, accept="odds-untested").holds
    every_payout = save("every.csv", log_of(exact.endings()) + "10,150\n10,22\n")
    assert [row.payout for row in ov.check_log(game, every_payout).impossible] == [150, 22]


def test_bounds_that_are_too_wide_for_a_log_are_refused(monkeypatch, save):
    put_out_of_reach(monkeypatch, 0)
    with pytest.raises(ov.OddsError, match="out of reach"):
        ov.check_log(Blackjack(shoe=SMALL_SHOE), save("log.csv", "stake,payout\n1,2"))


@pytest.mark.parametrize(
    "rules",
    [
        {"surrender": True},
        {"peek": False, "ties": "lose", "natural": "2 to 1"},
        {"ties": "win", "double_after_split": False, "max_hands": 3},
        {"double": (9, 11), "max_hands": 1, "natural_always_wins": True},
    ],
)
def test_what_is_said_of_any_play_is_true_of_each(rules):
    game = Blackjack(decks=None, **rules)
    for player in (game, game.following(timid), game.following(wild)):
        assert_within(for_a_log(game, by_any_play=True), player.as_bet())


@pytest.mark.parametrize("strategy", [timid, wild])
def test_other_play_than_the_best_does_not_accuse_the_game(strategy, save):
    player = ENDLESS.following(strategy)
    log = save("log.csv", log_of(played(player, 3000)))
    with pytest.raises(ov.DoubtError, match="another way of playing"):
        ov.check_log(ENDLESS, log)
    assert ov.check_log(player, log).holds
    assert not ov.check_log(ENDLESS, log, accept="odds-untested").holds
    assert not ov.check_log(ENDLESS.following(ENDLESS.chart()), log).holds


def test_naturals_that_pay_even_money_are_refuted_whatever_the_play(save):
    log = log_of(played(ENDLESS, 3000), lambda gross: 2 if gross == F(5, 2) else gross)
    assert not ov.check_log(ENDLESS, save("log.csv", log)).holds


@pytest.mark.parametrize("rounds", [300, 5000])
def test_stakes_that_include_the_raises_are_a_doubt(rounds, save):
    bet = ENDLESS.as_bet()
    rows = "".join(f"{10 * ending.wagered},{10 * ending.gross}\n" for ending in played(bet, rounds))
    log = save("log.csv", "stake,payout\n" + rows)
    with pytest.raises(ov.DoubtError, match="may include the raises"):
        ov.check_log(bet, log)
    assert not ov.check_log(bet, log, columns={"stake": "stake"}).holds


def test_opening_stakes_that_vary_are_no_doubt(save):
    bet = ENDLESS.as_bet()
    log = log_of(played(bet, 3000), lambda gross: 0 if gross == 1 else gross) + "20,40\n"
    assert not ov.check_log(bet, save("log.csv", log)).holds
