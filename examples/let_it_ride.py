"""Let It Ride: three equal bets, of which one may be pulled back after three cards, and one after four."""

from functools import cache

import oddsverify as ov
from oddsverify.games import Poker

poker = Poker()
TO_ONE = dict(zip(poker.categories, [1000, 0, 0, 200, 50, 11, 8, 5, 3, 2, 1, -1], strict=True))  # From the top.


@cache
def rides(ranks, suited):
    """What one bet is expected to win if it rides on cards of these ranks, all of one suit or not."""
    if len(ranks) == 5:
        hand = [ov.Card(rank, "c" if suited else "cdhs"[at % 4]) for at, rank in enumerate(ranks)]
        return TO_ONE[poker.category(hand)] if poker.strength(hand) >= poker.strength("Tc Td 4c 3c 2c") else -1
    in_suit = {rank: int(suited and rank not in ranks) for rank in range(2, 15)}
    cards = {(rank, True): n for rank, n in in_suit.items()}
    cards |= {(rank, False): 4 - ranks.count(rank) - n for rank, n in in_suit.items()}
    return ov.Distribution(cards).then(lambda card: rides(tuple(sorted((*ranks, card[0]))), card[1])).mean


def seen(hand):
    return rides(tuple(card.rank for card in hand), all(card.suit == hand[0].suit for card in hand))


threes, fours = (ov.Hands(ov.DECK, size).classes().map(seen) for size in (3, 4))  # Two bets ride only if that gains.
edge = -(threes.mean + sum(values.map(lambda value: max(value, 0)).mean for values in (threes, fours)))
print(ov.audit({"house_edge": edge}, {"house_edge": "37963/1082900"}).require())
