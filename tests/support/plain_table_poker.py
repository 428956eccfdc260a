"""Table poker by plain nested loops over real cards, and random games that are small enough for that.

Nothing here uses the library's ranking, suit classes or ladders.
"""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from oddsverify import Card

LETTERS = "23456789TJQKA"
ORDERS = {
    3: "high_card pair flush straight three_of_a_kind straight_flush",
    4: "high_card pair two_pair straight flush three_of_a_kind straight_flush four_of_a_kind",
    5: "high_card pair two_pair three_of_a_kind straight flush full_house four_of_a_kind straight_flush",
}
SETS = {(2,): "pair", (2, 2): "two_pair", (3,): "three_of_a_kind", (3, 2): "full_house", (4,): "four_of_a_kind"}
DEFAULTS = {"dealer": 0, "board": 0, "shown": 0, "hand": 5, "order": None, "decisions": {}, "raise_once": False}
DEFAULTS |= {"qualifier": None, "antes": {"ante": {}}, "raises": {}, "bonus": {}, "ranks": LETTERS, "suits": 4}


def gross(written):
    if isinstance(written, str) and " to " in written:
        won, staked = map(Fraction, written.split(" to "))
        return 1 + won / staked
    return Fraction({"push": 1, "lose": 0}.get(written, written))


def mean(table):
    return Fraction(sum((paid - wagered) * deals for (paid, wagered), deals in table.items()), table.total())


class PlainTable:
    """`table()` counts the deals by what they pay and what was wagered."""

    def __init__(self, keys, strategy=None, sign=1, paid=lambda due: due):
        vars(self).update(DEFAULTS | keys)
        self.strategy = strategy or {}
        self.sign = sign
        self.paid = paid
        self.order = self.order or ORDERS[self.hand].split()
        self.ranks = sorted(LETTERS.index(letter) + 2 for letter in self.ranks)
        self.deck = [Card(rank, suit) for rank in self.ranks for suit in "cdhs"[: self.suits]]
        self.streets = sorted({*self.decisions, self.board})
        for name in ("strength", "lowest", "dealers", "ending", "before_move"):
            setattr(self, name, cache(getattr(self, name)))

    def strength(self, cards):
        if len(cards) > self.hand:
            return max(self.strength(frozenset(fewer)) for fewer in combinations(cards, len(cards) - 1))
        copies = Counter(card.rank for card in cards)
        ranks = sorted(copies, key=lambda rank: (copies[rank], rank), reverse=True)
        category = SETS.get(tuple(copies[rank] for rank in ranks if copies[rank] > 1), "high_card")
        if len(ranks) == self.hand:
            places = [self.ranks.index(rank) for rank in ranks]
            is_flush = len({card.suit for card in cards}) == 1
            is_run = places[0] - places[-1] == self.hand - 1
            is_wheel = places == [len(self.ranks) - 1, *reversed(range(self.hand - 1))]
            if is_run or is_wheel:
                category = "straight_flush" if is_flush else "straight"
                ranks = [ranks[0] if is_run else ranks[1]]
            elif is_flush:
                category = "flush"
        return self.order.index(category), *ranks

    def lowest(self, text):
        if text == "royal_flush":
            return self.order.index("straight_flush"), self.ranks[-1]
        category, *letters = text.split()
        return self.order.index(category), *(LETTERS.index(letter) + 2 for letter in letters)

    def climb(self, ladder, strength):
        if not isinstance(ladder, dict):
            return ladder
        return ladder.get(
            max((name for name in ladder if self.lowest(name) <= strength), key=self.lowest, default=0), 0
        )

    def left(self, *parts):
        return [card for card in self.deck if not any(card in part for part in parts)]

    def dealers(self, hand, shown, board):
        """The dealer's hands by the player's result, and by whether they qualify."""
        if not self.dealer:
            return {("win", True): 1}
        ours = self.strength(hand | board)
        results = Counter()
        for hidden in combinations(self.left(hand, shown, board), self.dealer - self.shown):
            theirs = self.strength(shown.union(board, hidden))
            result = "win" if ours > theirs else "tie" if ours == theirs else "lose"
            results[result, self.qualifier is None or theirs >= self.lowest(self.qualifier)] += 1
        return results

    def ending(self, ours, result, qualifies, raised):
        due = Fraction(self.climb(self.bonus, ours))
        for stake, terms in [*((1, terms) for terms in self.antes.values()), (raised, self.raises)]:
            key = "unqualified" if not qualifies and "unqualified" in terms else result
            due += stake * gross(self.climb(({"win": 2, "tie": 1, "lose": 0} | terms)[key], ours))
        return self.paid(due), len(self.antes) + raised

    def after_move(self, hand, shown, board, raised, move):
        table = Counter()
        if move == "fold":
            stays = next(move for move in self.decisions[len(board)] if move != "fold")
            table[0, len(self.antes) + raised] = self.after_move(hand, shown, board, raised, stays).total()
        elif len(board) == self.board:
            for (result, qualifies), deals in self.dealers(hand, shown, board).items():
                table[self.ending(self.strength(hand | board), result, qualifies, raised + move)] += deals
        else:
            to_come = self.streets[self.streets.index(len(board)) + 1] - len(board)
            for more in combinations(self.left(hand, shown, board), to_come):
                table.update(self.before_move(hand, shown, board.union(more), raised + move))
        return table

    def before_move(self, hand, shown, board, raised):
        situation = hand, shown, board, raised
        if len(board) not in self.decisions or (self.raise_once and raised):
            return self.after_move(*situation, 0)
        given = self.strategy.get(len(board))
        if callable(given):
            return self.after_move(*situation, given(*(tuple(sorted(part)) for part in situation[:3]), raised))
        if given is not None:
            return self.after_move(*situation, self.climb(given, self.strength(hand | board)))
        largest_first = sorted(self.decisions[len(board)], key=lambda move: 1 if move == "fold" else -move)
        return max((self.after_move(*situation, move) for move in largest_first), key=lambda one: self.sign * mean(one))

    def values(self, hand, shown, board, raised):
        situation = *map(frozenset, (hand, shown, board)), raised
        return {move: mean(self.after_move(*situation, move)) for move in self.decisions[len(board)]}

    def table(self):
        table = Counter()
        for hand in combinations(self.deck, self.player):
            for shown in combinations(self.left(hand), self.shown):
                for board in combinations(self.left(hand, shown), self.streets[0]):
                    table.update(self.before_move(*map(frozenset, (hand, shown, board)), 0))
        return table


def table_of(bet):
    """A bet's outcomes in the form of `PlainTable.table`."""
    return Counter({(pay.gross, pay.wagered): deals for pay, deals in bet.outcomes.items()})


def random_lowest_hand(rng, keys):
    category = rng.choice((keys["order"] or ORDERS[keys["hand"]].split())[:5])
    return f"{category} {rng.choice(keys['ranks'])}" if category == "high_card" or rng.random() < 0.5 else category


def random_ladder(rng, keys, values):
    return {name: rng.choice(values) for name in ["high_card", *(random_lowest_hand(rng, keys) for _ in range(3))]}


def random_cards(rng, most_deals):
    """The keys that say what is dealt, for a game with no more than so many deals of the board as a whole."""
    while True:
        suits = rng.choice([1, 2, 3, 3, 4, 4])
        ranks = "".join(rng.sample(LETTERS, rng.randint(7 // suits + 1, 12 // suits)))
        hand = rng.choice([3, 3, 4, 5])
        board = rng.choice([0, 1, 2, 2, 3, 3, 4])
        player, dealer = (max(1, hand - board) + rng.choice([0, 0, 1]) for _ in range(2))
        dealer *= rng.random() < 0.8
        shown = rng.choice([0, 1]) if dealer else 0
        left = len(ranks) * suits
        deals = 1
        for size in (player, board, shown, dealer - shown):
            deals *= math.comb(max(left, 0), size)
            left -= size
        if 0 < deals <= most_deals:
            return {"ranks": ranks, "suits": suits, "hand": hand} | {
                "player": player,
                "dealer": dealer,
                "board": board,
                "shown": shown,
            }


def random_keys(seed, most_deals=8000):
    """The keys of a random game."""
    rng = random.Random(seed)
    keys = random_cards(rng, most_deals) | {"order": None, "raise_once": rng.random() < 0.3}
    if rng.random() < 0.3:
        others = ORDERS[keys["hand"]].split()[1:]
        others.remove("straight_flush")
        rng.shuffle(others)
        others.insert(rng.randint(others.index("straight") + 1, len(others)), "straight_flush")
        keys["order"] = ["high_card", *others]
    if keys["dealer"] and rng.random() < 0.7:
        keys["qualifier"] = random_lowest_hand(rng, keys)

    def terms():
        prizes = {"win": ["lose", "push", "1 to 1", "3 to 2", 3]}
        if keys["dealer"]:
            prizes |= {"tie": ["lose", "push", 2], "lose": ["lose", "lose", "1/2"]}
        if "qualifier" in keys:
            prizes["unqualified"] = ["push", "1 to 1", "lose"]
        kept = [key for key in prizes if rng.random() < 0.6 or not keys["dealer"]]
        return {key: random_ladder(rng, keys, prizes[key]) for key in kept}

    streets = [seen for seen in range(keys["board"] + 1) if rng.random() < 0.75]
    moves = [["fold", 1], ["fold", 0, 2], [0, 1], [0, 1, 3], ["fold", Fraction(1, 2), 2]]
    return keys | {
        "decisions": {seen: rng.choice(moves) for seen in streets},
        "antes": {name: terms() for name in ["ante", "blind"][: rng.randint(1, 2)]},
        "raises": terms(),
        "bonus": {random_lowest_hand(rng, keys): rng.choice([0, 1, "1/3"])},
        "accept": ["unclear-unit", "prize-order", "idle-rule"],
    }
