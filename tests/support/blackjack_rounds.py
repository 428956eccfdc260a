"""Whole rounds of blackjack, dealt card by card in the order of a real table. A natural pays 6 to 5."""

from collections import Counter
from fractions import Fraction as F
from functools import cache

from oddsverify.games import Blackjack

SMALL_SHOE = {1: 4, 5: 3, 8: 5, 10: 14}


def random_rules(rng, max_hands):
    rules = {name: rng.random() < 0.5 for name in ("hits_soft_17", "double_after_split", "peek")}
    rules |= {"max_hands": max_hands, "double": rng.choice(["any", "any", (9, 10, 11, 12, 16)])}
    rules |= {"ties": rng.choice(["push", "lose", "win"]), "surrender": rules["peek"] and rng.random() < 0.7}
    rules["resplit_aces"] = max_hands > 2 and rng.random() < 0.7
    rules["natural_always_wins"] = rules["ties"] != "win" and rng.random() < 0.5
    return rules


def random_shoe(rng, max_hands):
    """A shoe of four values, with enough tens for so many hands to finish."""
    shoe = {1: rng.choice([1, 3, 4]), rng.choice([4, 5, 6]): rng.randint(1, 3), rng.choice([7, 8, 9]): 5}
    return shoe | {10: 4 + 3 * max_hands}


def game_with(rules, **shoe):
    given = {name: rule for name, rule in rules.items() if name != "double_after_split" or rules["max_hands"] > 1}
    return Blackjack(natural="6 to 5", **shoe, **given)


def total(cards):
    return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)


def dealt_out(copies, rules, choose, infinite=False):
    """The chance of each (wagered, gross). `choose` takes a hand, the up card, the moves and any split pair."""
    tie = {"push": 1, "lose": 0, "win": 2}[rules["ties"]]

    def draw(shoe, then):
        assert shoe, "the shoe ran out"
        table = Counter()
        for card in set(shoe):
            place = shoe.index(card)
            share = F(shoe.count(card), len(shoe))
            for outcome, chance in then(card, shoe if infinite else shoe[:place] + shoe[place + 1 :]).items():
                table[outcome] += share * chance
        return table

    @cache
    def dealer_ends(shoe, dealer):
        points = total(dealer)
        if points < 17 or (rules["hits_soft_17"] and points == 17 > sum(dealer)):
            return draw(shoe, lambda card, rest: dealer_ends(rest, tuple(sorted((*dealer, card)))))
        return {"natural" if dealer == (1, 10) else min(points, 22): 1}

    def paid(own, dealer):
        if own > 21 or dealer == "natural" or own < dealer <= 21:
            return 0
        return tie if own == dealer else 2

    def settle(shoe, dealer, bets):
        table = Counter()
        wagered = sum(stake for _, stake in bets)
        for end, chance in ({22: 1} if min(bets)[0] > 21 else dealer_ends(shoe, dealer)).items():
            table[wagered, sum(stake * paid(own, end) for own, stake in bets)] += chance
        return table

    def allowed(hand, pair, hands):
        if len(hand) > 2:
            return ("stand", "hit")
        is_double = rules["double"] == "any" or total(hand) == sum(hand) in rules["double"]
        moves = {
            "stand": True,
            "hit": pair != 1,
            "double": pair != 1 and is_double and (not pair or rules["double_after_split"]),
            "split": hand[0] == hand[1] and hands < rules["max_hands"] and (pair != 1 or rules["resplit_aces"]),
            "surrender": rules["surrender"] and not pair,
        }
        return tuple(move for move in moves if moves[move])

    @cache
    def play(shoe, up, hole, hand, pair, waiting, bets):
        def finish(rest, cards, stake):
            placed = tuple(sorted((*bets, (min(22, max(16, total(cards))), stake))))
            if waiting:
                return play(rest, up, hole, (pair,), pair, waiting - 1, placed)
            return settle(rest, tuple(sorted((up, hole))), placed)

        if total(hand) > 21:
            return finish(shoe, hand, 1)
        moves = allowed(hand, pair, len(bets) + 1 + waiting) if len(hand) > 1 else ("hit",)
        match choose(hand, up, moves, pair) if len(moves) > 1 else moves[0]:
            case "stand":
                return finish(shoe, hand, 1)
            case "surrender":
                return {(1, F(1, 2)): 1}
            case "split":
                return play(shoe, up, hole, hand[:1], hand[0], waiting + 1, bets)
            case "double":
                return draw(shoe, lambda card, rest: finish(rest, (*hand, card), 2))
        return draw(shoe, lambda card, rest: play(rest, up, hole, tuple(sorted((*hand, card))), pair, waiting, bets))

    def deal(shoe, *cards):
        if len(cards) < 4:
            return draw(shoe, lambda card, rest: deal(rest, *cards, card))
        hand = tuple(sorted(cards[:2]))
        up, hole = cards[2:]
        dealer_has_one = {up, hole} == {1, 10}
        if hand == (1, 10):
            return {(1, F(11, 5) if not dealer_has_one or rules["natural_always_wins"] or tie == 2 else tie): 1}
        return {(1, 0): 1} if dealer_has_one and rules["peek"] else play(shoe, up, hole, hand, None, 0, ())

    return dict(deal(tuple(sorted(Counter(copies).elements()))))


def table_of(wager):
    cycle = sum(ending.weight for ending in wager.endings())
    return {(ending.wagered, ending.gross): F(ending.weight, cycle) for ending in wager.endings()}
