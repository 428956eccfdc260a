"""A whole round under one set of rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsverify.games.blackjack.dealer import Dealer
from oddsverify.games.blackjack.hands import DOUBLE, MOVES, MoveValues, PlayerHands, Table
from oddsverify.games.blackjack.shoe import DEALER_NEEDS, NO_CARDS, Array, Counts, Shoe, pips, too_small
from oddsverify.games.blackjack.splits import Split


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
    def __init__(self, rules: HouseRules) -> None:
        self._rules, self._shoe = rules, Shoe(rules.copies, rules.infinite, _longest(rules))
        if not rules.infinite and pips(rules.copies) < 2 * DEALER_NEEDS:
            raise too_small("the player's cards may leave the dealer short of 17")
        self._hands, self._dealer = PlayerHands(self._shoe), Dealer(self._shoe, rules.hits_soft_17)
        hands = self._hands
        is_hard_double = np.isin(hands.hard, list(rules.double or ())) & (hands.totals == hands.hard)
        self._may_double = (hands.sizes == 2) & (is_hard_double | (rules.double is None))
        (self._unsplit,) = self._valued([Table(np.flatnonzero(hands.sizes > 1), NO_CARDS)])
        self._unsplit.play_out()

    def _valued(self, tables: Sequence[Table]) -> list[MoveValues]:
        if not tables:
            return []
        hands = self._hands
        gone = np.concatenate([hands.counts[table.rows] + table.gone for table in tables])
        totals = np.concatenate([hands.totals[table.rows] for table in tables])
        later_starts = np.cumsum([len(table.rows) for table in tables[:-1]], dtype=int)
        paid = np.split(self._dealer.standing(gone, totals), later_starts)
        return [
            MoveValues(hands, table, self._shoe, standing, self._rules.peek)
            for table, standing in zip(tables, paid, strict=True)
        ]

    @cached_property
    def _splits(self) -> dict[int, Array]:
        """By the pair's value."""
        rules, splits = self._rules, {}
        for pair, copies in enumerate(rules.copies if rules.max_hands > 1 else (), start=1):
            if copies > 1 or (copies and rules.infinite):
                most = rules.max_hands if pair != 1 or rules.resplit_aces else 2
                splits[pair] = Split(self._hands, self._shoe, pair, most, self._may_double & rules.double_after_split)
        firsts = self._valued([split.first for split in splits.values()])
        others = [
            (split, table)
            for split, values in zip(splits.values(), firsts, strict=True)
            for table in split.settle_strategy(values)
        ]
        for (split, _), values in zip(others, self._valued([table for _, table in others]), strict=True):
            split.add(values)
        return {pair: split.value() for pair, split in splits.items()}

    def moves(self, hand: Counts) -> tuple[dict[str, Array], Array]:
        """Each move's net win with each up card, in the order that breaks ties; and the weight that they are over.

        With a peek, both leave out the deals in which the dealer has a natural.
        """
        rules, row = self._rules, self._hands.numbers[hand]
        place = self._unsplit.places[[row]]
        (staked,) = self._unsplit.at_stake(place)
        is_first = sum(hand) == 2
        if is_first and self._hands.totals[row] == 21:
            (ups,), (naturals,) = self._unsplit.weights(place)
            return {"stand": (ups - naturals) * (rules.natural - 1)}, staked
        moves = dict(zip(MOVES, self._unsplit.moves(place)[:, 0], strict=True))
        if not self._may_double[row]:
            del moves[MOVES[DOUBLE]]
        if is_first and 2 in hand and rules.max_hands > 1:
            moves["split"] = self._splits[hand.index(2) + 1]
        if is_first and rules.surrender:
            moves["surrender"] = staked * Fraction(-1, 2)
        return moves, staked

    def deals(self) -> Iterator[tuple[Counts, int]]:
        """Each first two cards, and the ways to be dealt them."""
        for hand in self._hands.numbers:
            if sum(hand) == 2:
                yield hand, self._shoe.ways(hand) * (1 if 2 in hand else 2)

    def house_edge(self) -> Fraction:
        net = 0
        for hand, ways in self.deals():
            won = np.max(list(self.moves(hand)[0].values()), axis=0).sum()
            row = self._hands.numbers[hand]
            if self._rules.peek and self._hands.totals[row] != 21:
                won -= self._unsplit.weights(self._unsplit.places[[row]])[1].sum()
            net += ways * won
        return -Fraction(net) / self._shoe.rests[0]
