"""A whole round under one set of rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsverify.games.blackjack.dealer import Dealer
from oddsverify.games.blackjack.hands import (
    DOUBLE,
    HIT,
    MOVES,
    SPLIT,
    STAND,
    SURRENDER,
    MoveValues,
    PlayerHands,
    Table,
    up_card_weights,
)
from oddsverify.games.blackjack.shoe import DEALER_NEEDS, NO_CARDS, Array, Counts, Shoe, pips, too_small
from oddsverify.games.blackjack.splits import Split

FOR_A_TIE = {"push": 1, "lose": 0, "win": 2}  # What it pays, gross.


@dataclass(frozen=True)
class HouseRules:
    """`double` has the hard totals that may be doubled, or is None for any two cards."""

    copies: Counts
    infinite: bool
    hits_soft_17: bool
    natural: Fraction
    double: frozenset[int] | None
    double_after_split: bool
    max_hands: int
    resplit_aces: bool
    surrender: bool
    peek: bool
    ties: str = "push"
    natural_always_wins: bool = False


Rules = HouseRules  # Pickles from 0.2.0 have that name.


def _longest(rules: HouseRules) -> int:
    """The most cards that one value rests on: the player's hand, the dealer's, and the others of a split pair."""
    cards = [
        value
        for value, copies in enumerate(rules.copies, 1)
        for _ in range(21 if rules.infinite and copies else min(copies, 21))
    ]
    return sum(int((np.cumsum(cards) <= most).sum()) + 1 for most in (21, 16)) + 2 * rules.max_hands


class Analysis:
    """What the rules allow, what any hands are worth, and the best play. `pairs` has the values that can be split."""

    def __init__(self, rules: HouseRules) -> None:
        self._rules, self.shoe = rules, Shoe(rules.copies, rules.infinite, _longest(rules))
        if not rules.infinite and pips(rules.copies) < 2 * DEALER_NEEDS:
            raise too_small("the player's cards may leave the dealer short of 17")
        self.hands = hands = PlayerHands(self.shoe)
        self._dealer = Dealer(self.shoe, rules.hits_soft_17, FOR_A_TIE[rules.ties])
        is_hard_double = np.isin(hands.hard, list(rules.double or ())) & (hands.totals == hands.hard)
        self._may_double = (hands.sizes == 2) & (is_hard_double | (rules.double is None))
        self.pairs = [hand.index(2) + 1 for hand, _ in self.deals() if 2 in hand and rules.max_hands > 1]

    def deals(self) -> Iterator[tuple[Counts, int]]:
        """Each first two cards, and the ways to be dealt them."""
        for hand in self.hands.numbers:
            if sum(hand) == 2:
                yield hand, self.shoe.ways(hand) * (1 if 2 in hand else 2)

    def is_natural(self, hand: Counts) -> bool:
        return sum(hand) == 2 and hand[0] == hand[9] == 1

    def comes_up(self, gone: Array) -> Array:
        """For each row of cards, whether the player can have them, and a move to make, against each up card."""
        shoe, left = self.shoe, self.shoe.left(gone)
        possible: Array = left > 0
        if not shoe.infinite:
            possible &= (gone <= shoe.copies).all(axis=1, keepdims=True)
            for up, hole in ((0, 9), (9, 0)) if self._rules.peek else ():
                possible[:, up] &= left.sum(axis=1) - 1 > left[:, hole]  # Or else the dealer has a natural.
        return possible

    def first_moves(self, hand: Counts) -> tuple[str, ...]:
        """Those allowed with a hand that is no natural and comes of no split, in the order that breaks ties."""
        rules, is_first = self._rules, sum(hand) == 2
        is_allowed = {
            STAND: True,
            HIT: True,
            DOUBLE: self._may_double[self.hands.numbers[hand]],
            SPLIT: is_first and 2 in hand and rules.max_hands > 1,
            SURRENDER: is_first and rules.surrender,
        }
        return tuple(MOVES[move] for move in is_allowed if is_allowed[move])

    def split_moves(self, pair: int, row: int) -> tuple[str, ...]:
        """Those allowed with the first two cards of a split hand, apart from splitting again."""
        if pair == 1:
            return (MOVES[STAND],)
        return MOVES[:SPLIT] if self._may_double[row] and self._rules.double_after_split else MOVES[:DOUBLE]

    def most_hands(self, pair: int) -> int:
        return self._rules.max_hands if pair != 1 or self._rules.resplit_aces else 2

    def valued(self, tables: Sequence[Table]) -> list[MoveValues]:
        if not tables:
            return []
        hands = self.hands
        gone = np.concatenate([hands.counts[table.rows] + table.gone for table in tables])
        totals = np.concatenate([hands.totals[table.rows] for table in tables])
        later_starts = np.cumsum([len(table.rows) for table in tables[:-1]], dtype=int)
        paid = np.split(self._dealer.standing(gone, totals), later_starts)
        return [
            MoveValues(hands, table, self.shoe, standing, self._rules.peek)
            for table, standing in zip(tables, paid, strict=True)
        ]

    @cached_property
    def _unsplit(self) -> MoveValues:
        (values,) = self.valued([Table(np.flatnonzero(self.hands.sizes > 1), NO_CARDS)])
        values.play_out()
        return values

    @cached_property
    def _splits(self) -> dict[int, Array]:
        """By the pair's value."""
        splits = [Split(self.hands, self.shoe, pair, self.most_hands(pair)) for pair in self.pairs]
        firsts = self.valued([split.every_hand() for split in splits])
        may_double = self._may_double & self._rules.double_after_split
        plans = [split.best_plan(first, may_double) for split, first in zip(splits, firsts, strict=True)]
        # The first of a split's tables is a part of the one that its plan was made from.
        later = [split.tables(plan)[1:] for split, plan in zip(splits, plans, strict=True)]
        valued, worth = iter(self.valued([table for tables in later for table in tables])), {}
        for split, plan, first, tables in zip(splits, plans, firsts, later, strict=True):
            others = [next(valued) for _ in tables]
            for values in others:
                values.play_out(plan.hits[values.rows])
            worth[split.pair] = split.value(plan, [first, *others])
        return worth

    def _weights(self, hand: Counts) -> tuple[Array, Array]:
        """Of each up card beside this hand: where the dealer has no natural, and where the dealer has one."""
        (ups,), (naturals,) = up_card_weights(self.shoe, self.shoe.left(np.array([hand])), np.array([sum(hand)]))
        return ups - naturals, naturals

    def _against_a_natural(self, hand: Counts) -> Fraction:
        """The net win of the first bet."""
        rules = self._rules
        if not self.is_natural(hand):
            return Fraction(-1)
        if rules.natural_always_wins or rules.ties == "win":
            return rules.natural - 1
        return Fraction(FOR_A_TIE[rules.ties] - 1)

    def moves(self, hand: Counts) -> tuple[dict[str, Array], Array]:
        """Each move's net win with each up card, in the order that breaks ties; and the weight that they are over.

        With a peek, both leave out the deals in which the dealer has a natural.
        """
        if self.is_natural(hand):
            others, naturals = self._weights(hand)
            won = others * (self._rules.natural - 1)
            if self._rules.peek:
                return {"stand": won}, others
            return {"stand": won + naturals * self._against_a_natural(hand)}, others + naturals
        place = self._unsplit.places[[self.hands.numbers[hand]]]
        (staked,) = self._unsplit.at_stake(place)
        allowed, worth = self.first_moves(hand), dict(zip(MOVES, self._unsplit.moves(place)[:, 0], strict=False))
        if "split" in allowed:
            worth["split"] = self._splits[hand.index(2) + 1]
        if "surrender" in allowed:
            worth["surrender"] = staked * Fraction(-1, 2)
        return {move: worth[move] for move in allowed}, staked

    def edge_with(self, worth: Callable[[Counts], Array]) -> Fraction:
        """The house edge, from the `worth` of each first two cards but a natural, in the terms of `moves`."""
        net = Fraction(0)
        for hand, ways in self.deals():
            won = (self.moves(hand)[0]["stand"] if self.is_natural(hand) else worth(hand)).sum()
            if self._rules.peek:
                won += self._weights(hand)[1].sum() * self._against_a_natural(hand)
            net += ways * won
        return -net / self.shoe.rests[0]

    def house_edge(self) -> Fraction:
        return self.edge_with(lambda hand: np.max(list(self.moves(hand)[0].values()), axis=0))
