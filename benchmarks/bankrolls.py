"""Many rounds, and the tables of outcomes that they need.

Two programs give the chances of ruin and of ending ahead at video poker, from the same table. Two more count
blackjack's table.
"""

from collections import Counter

import numpy as np

import oddsverify as ov
from oddsverify.games import Blackjack

# Eric Farmer's analyzer, in C++, has the table for six decks and one split in so many seconds. It does no resplits.
FARMERS_SECONDS = 1.6
FARMERS_VARIANCE = 1.31455  # Its strategy differs from ours in a few hands after a split, which moves the fifth digit.


def jacks_or_better():
    """The weight of each multiplier, with the best play."""
    weights = Counter()
    for ending in ov.load("jacks-or-better").bets["base"].best.endings():
        weights[int(ending.gross)] += ending.weight
    return dict(weights)


def proven(weights, start, rounds):
    play = ov.bankroll(ov.Bet.from_multipliers(weights), start=start, rounds=rounds)
    return play.figure("ruin_probability"), play.figure("ahead_probability")


def plain_recurrence(weights, start, rounds):
    """Follow the chance of each balance, but for those too high to fall back to the start in the rounds left."""
    total = sum(weights.values())
    chances = {multiplier: weight / total for multiplier, weight in weights.items()}
    balances = np.zeros(start + 1)
    balances[start] = 1
    ruined = 0.0
    safe = 0.0
    for rounds_left in reversed(range(rounds)):
        playing = balances[1:]
        balances = np.zeros(len(playing) + max(chances))
        for multiplier, chance in chances.items():
            balances[multiplier : multiplier + len(playing)] += chance * playing
        ruined += balances[0]
        safe += balances[start + rounds_left + 1 :].sum()
        balances = balances[: start + rounds_left + 1]
    return ruined, safe


def blackjack_with_one_split():
    """Count the exact table for six decks, and tell whether it has Farmer's variance and the game's edge."""
    game = Blackjack(max_hands=2)
    table = game.as_bet()
    return table.house_edge == game.house_edge and abs(table.variance - FARMERS_VARIANCE) < 0.001


def blackjack_with_resplits():
    """Bound the table for six decks and four hands, and tell whether the bounds allow the exact edge."""
    game = Blackjack()
    net = ov.bankroll(game, rounds=1)
    # A mean is the lowest value, plus the step times the chance of reaching each higher one.
    mean = -8 + sum(net.figure(f"net_at_least.{halves}/2") for halves in range(-15, 17)) / 2
    return mean.low <= -game.house_edge <= mean.high < mean.low + ov.exact("0.00001")
