"""Card games, and the same work in eval7 and phevaluator."""

import math
from collections import Counter
from itertools import combinations, starmap

import eval7
from phevaluator._pheval import evaluate_7cards  # Its fastest way in, with no checks.

import oddsverify as ov
from oddsverify.games import Blackjack, Poker

NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]  # In the order of phevaluator's numbers.
ALL_IN = ("As", "Ah"), ("Kd", "Kc")
SEVEN_CARD_HANDS = math.comb(52, 7)


def video_poker_return():
    return ov.load("jacks-or-better").figure("best.rtp")


def video_poker_hands():
    return dict(ov.load("jacks-or-better").solve().best.outcomes)


def blackjack():
    return Blackjack().house_edge


def blackjack_chart():
    return Blackjack().chart()


def blackjack_by(chart):
    return Blackjack().following(chart).house_edge


def all_in():
    boards = Poker().all_in(*ALL_IN)
    return boards[(0,)], boards[(1,)], boards[(0, 1)]


def all_in_eval7():
    first, second = ([eval7.Card(name) for name in hand] for hand in ALL_IN)
    left = [card for card in map(eval7.Card, NAMES) if card not in first + second]
    evaluate, first, second = eval7.evaluate, tuple(first), tuple(second)
    leads = Counter(evaluate(board + first) - evaluate(board + second) for board in combinations(left, 5))
    return _wins(leads)


def all_in_phevaluator():
    (a, b), (c, d) = (map(NAMES.index, hand) for hand in ALL_IN)
    boards = combinations([card for card in range(52) if card not in (a, b, c, d)], 5)
    return _wins(Counter(evaluate_7cards(*board, c, d) - evaluate_7cards(*board, a, b) for board in boards))


def _wins(leads):
    return sum(n for lead, n in leads.items() if lead > 0), sum(n for lead, n in leads.items() if lead < 0), leads[0]


def seven_cards():
    return dict(Poker(dealt=7).categories)


def seven_cards_eval7(cards):
    """A slice: the hands of the lowest so many cards. The answer is the number of different strengths."""
    return len(Counter(map(eval7.evaluate, combinations(map(eval7.Card, NAMES[:cards]), 7))))


def seven_cards_phevaluator(cards):
    return len(Counter(starmap(evaluate_7cards, combinations(range(cards), 7))))


def seven_cards_slice(cards):
    return len(ov.Hands(ov.DECK[:cards], 7).tally(Poker().strength, symmetry="suits"))
