"""Three Card Poker, ante and play: the dealer qualifies with queen high, and the ante bonus is 5-4-1."""

from bisect import bisect_left, bisect_right

import oddsverify as ov
from oddsverify.games import TeenPatti

RUNS = "AKQ KQJ QJT JT9 T98 987 876 765 654 543 432 A23"
rules = TeenPatti(sequences=RUNS, order="pure_sequence trail sequence colour pair high_card")
strengths, dealers = zip(*sorted((rules.strength(hand), hand) for hand in rules.hands), strict=True)
holding = {card: sum(1 << at for at, hand in enumerate(dealers) if card in hand) for card in ov.DECK}  # As bits.
qualified = bisect_left(strengths, rules.strength("Qc 3d 2h"))


def step(hand):
    if hand is None:
        return rules.hands.classes()
    strength, live = rules.strength(hand), ~(holding[hand[0]] | holding[hand[1]] | holding[hand[2]])
    places = [0, qualified, bisect_left(strengths, strength), bisect_right(strengths, strength), len(dealers)]
    below = [(live % (1 << max(place, qualified * (at > 0)))).bit_count() for at, place in enumerate(places)]
    bonus = {"pure_sequence": 5, "trail": 4, "sequence": 1}.get(rules.category(hand), 0)
    played = {ov.Pay(gross + bonus, wagered=2): below[at + 1] - below[at] for at, gross in enumerate([3, 4, 2, 0])}
    return ov.Choice({"fold": ov.Pay(0, wagered=1), "play": ov.Distribution(played)})


best = ov.solve(None, step).best
weakest = min((hand for hand, move in best.strategy.items() if move == "play"), key=rules.strength)
print("The weakest hand played is", *reversed(weakest))
print(ov.audit(best, {"house_edge": "686689/20358520"}).require())
