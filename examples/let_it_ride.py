"""Let It Ride: three equal bets, of which one may be pulled back after three cards, and one after four.

The bets that still ride are paid by the five cards together. The edge is given for one of the three bets.
"""

from collections import Counter
from typing import NamedTuple

import oddsverify as ov

TO_ONE = {
    "royal flush": 1000,
    "straight flush": 200,
    "four of a kind": 50,
    "full house": 11,
    "flush": 8,
    "straight": 5,
    "three of a kind": 3,
    "two pair": 2,
    "tens or better": 1,
}
SETS = {(4, 1): "four of a kind", (3, 2): "full house", (3, 1, 1): "three of a kind", (2, 2, 1): "two pair"}


class Hand(NamedTuple):
    """All that matters of the cards so far. Ranks run from 2 to 14, the ace."""

    ranks: tuple[int, ...]
    suited: bool


def category(hand):
    copies = Counter(hand.ranks)
    shape = tuple(sorted(copies.values(), reverse=True))
    if shape in SETS:
        return SETS[shape]
    if shape == (2, 1, 1, 1):
        paired = max(copies, key=copies.get)
        return "tens or better" if paired >= 10 else "nothing"
    is_straight = max(hand.ranks) - min(hand.ranks) == 4 or hand.ranks == (2, 3, 4, 5, 14)
    if is_straight and hand.suited:
        return "royal flush" if min(hand.ranks) == 10 else "straight flush"
    return "flush" if hand.suited else "straight" if is_straight else "nothing"


def as_hand(cards):
    return Hand(tuple(sorted(card.rank for card in cards)), len({card.suit for card in cards}) == 1)


def with_another_card(hand):
    hands = {}
    for rank in range(2, 15):
        left = 4 - hand.ranks.count(rank)
        in_suit = 1 if hand.suited and rank not in hand.ranks else 0
        ranks = tuple(sorted([*hand.ranks, rank]))
        hands[Hand(ranks, suited=True)] = in_suit
        hands[Hand(ranks, suited=False)] = left - in_suit
    return ov.Distribution({after: cards for after, cards in hands.items() if cards})


def settle(hand, riding):
    to_one = TO_ONE.get(category(hand))
    return ov.Pay(riding * (to_one + 1) if to_one else 0, wagered=riding)


def turn_a_card(hand, riding):
    if len(hand.ranks) == 4:
        return with_another_card(hand).map(lambda final: settle(final, riding))
    return with_another_card(hand).map(lambda after: (after, riding))


def step(state):
    if state == "deal":
        return ov.Hands(ov.DECK, 3).tally(as_hand).map(lambda hand: (hand, 3))
    hand, riding = state
    return ov.Choice({"pull back": turn_a_card(hand, riding - 1), "let it ride": turn_a_card(hand, riding)})


bets = {"best": ov.solve("deal", step).best}

if __name__ == "__main__":
    print(ov.audit(bets, {"best.house_edge": "37963/1082900"}).require())
