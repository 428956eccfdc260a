"""Three Card Poker, ante and play. It takes some seconds, since each kind of hand meets every hand of the dealer's.

The player antes and sees three cards, then folds, or bets as much again to play against the dealer.
"""

from collections import Counter

import oddsverify as ov

CATEGORIES = ["high card", "pair", "flush", "straight", "three of a kind", "straight flush"]  # From the lowest.
ANTE_BONUS = {"straight": 1, "three of a kind": 4, "straight flush": 5}  # Paid whatever the dealer holds.
WINNINGS = {"dealer doesn't qualify": 1, "win": 2, "tie": 0, "lose": -2}  # On the ante and the play together.


def ranks_of(hand):
    """In the order that breaks ties: a pair first, and then from the top. In A-2-3 the ace is low."""
    dealt = [card.rank for card in hand]
    ranks = tuple(sorted(dealt, key=lambda rank: (dealt.count(rank), rank), reverse=True))
    return (3, 2, 1) if ranks == (14, 3, 2) else ranks


def category(hand):
    high, middle, low = ranks_of(hand)
    if high == middle:
        return "three of a kind" if middle == low else "pair"
    is_straight = high == middle + 1 == low + 2
    if len({card.suit for card in hand}) == 1:
        return "straight flush" if is_straight else "flush"
    return "straight" if is_straight else "high card"


def strength(hand):
    return CATEGORIES.index(category(hand)), ranks_of(hand)


HANDS = ov.Hands(ov.DECK, 3)
STRENGTHS = {frozenset(hand): strength(hand) for hand in HANDS}
QUEEN_HIGH = strength(ov.cards("Qc 3d 2h"))  # The least with which the dealer qualifies.


def showdown(player, dealer):
    if dealer < QUEEN_HIGH:
        return "dealer doesn't qualify"
    return "win" if player > dealer else "tie" if player == dealer else "lose"


def play(hand):
    held, player = frozenset(hand), strength(hand)
    dealers = [dealer for cards, dealer in STRENGTHS.items() if held.isdisjoint(cards)]
    results = ov.Distribution(Counter(dealers)).map(lambda dealer: showdown(player, dealer))
    bonus = ANTE_BONUS.get(category(hand), 0)
    return results.map(lambda result: ov.Pay(2 + WINNINGS[result] + bonus, wagered=2))


def step(state):
    if state == "deal":
        return HANDS.classes()  # No rule names a suit, so one hand stands for all that differ only in their suits.
    return ov.Choice({"fold": ov.Pay(0, wagered=1), "play": play(state)})


best = ov.solve("deal", step).best
bets = {"ante": best}

if __name__ == "__main__":
    played = [hand for hand, move in best.strategy.items() if move == "play"]
    print("The weakest hand played is", *reversed(min(played, key=strength)))
    print(ov.audit(bets, {"ante.house_edge": "686689/20358520"}).require())
