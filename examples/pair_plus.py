"""Three Card Poker's Pair Plus, paying 40-30-6-4-1."""

import oddsverify as ov


def category(hand):
    ranks = sorted({card.rank for card in hand})
    if len(ranks) < 3:
        return "three of a kind" if len(ranks) == 1 else "pair"
    straight = ranks[2] - ranks[0] == 2 or ranks == [2, 3, 14]
    if len({card.suit for card in hand}) == 1:
        return "straight flush" if straight else "flush"
    return "straight" if straight else "nothing"


odds = {"straight flush": 40, "three of a kind": 30, "straight": 6, "flush": 4, "pair": 1}
hands = ov.Hands(ov.DECK, 3).tally(category)
bets = {"pair_plus": ov.Bet(hands, {name: f"{to_one} to 1" for name, to_one in odds.items()})}

if __name__ == "__main__":
    print(ov.audit(bets, {"pair_plus.house_edge": "128/5525"}).require())
