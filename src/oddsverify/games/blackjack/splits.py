"""What splitting a pair is worth, with resplits.

Each split hand takes a second card. One that matches is split again while that is allowed. The hands share the
dealer, but an expectation needs only one hand at a time, together with what is known of the others' second cards:
that some match, and some don't. "Does not match" is "anything" less "matches", so every term comes down to one hand
played with j more cards of the pair gone. Cards of which nothing is known may as well still be in the shoe.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from oddsverify.games.blackjack.hands import DOUBLE, HIT, STAND, MoveValues, PlayerHands, Table
from oddsverify.games.blackjack.shoe import DEALER_NEEDS, NO_CARDS, VALUES, Array, Counts, Shoe, pips, plus, too_small


def _endings(most: int, hands: int = 2, settled: int = 0) -> Iterator[tuple[int, int]]:
    """Each way for the splitting to end: the hands, and how many of them took a card that was seen not to match."""
    if hands == most or settled == hands:
        yield hands, settled
        return
    yield from _endings(most, hands + 1, settled)
    yield from _endings(most, hands, settled + 1)


@cache
def terms(most_hands: int) -> dict[int, tuple[int, int]]:
    """For each j, the coefficients of X and of Y.

    X is the chance that the next j cards all match, times one hand's value with those gone too.
    Y is the part of X in which the hand's own second card matches.

    >>> terms(2), terms(3)
    ({0: (2, 0)}, {0: (2, -2), 1: (4, 1), 2: (-2, 0)})
    """
    of_x, of_y = Counter[int](), Counter[int]()
    for hands, settled in _endings(most_hands):
        for count, is_settled in ((settled, True), (hands - settled, False)):
            others = settled - is_settled
            for matching in range(others + 1):
                term = count * (-1) ** matching * math.comb(others, matching)
                of_x[hands - 2 + matching] += term
                of_y[hands - 2 + matching] -= term * is_settled
    return {more: (of_x[more], of_y[more]) for more in sorted(of_x) if of_x[more] or of_y[more]}


class Split:
    """One `pair`, split into at most so many hands. `may_double` says which of all hands may do so afterwards."""

    def __init__(self, hands: PlayerHands, shoe: Shoe, pair: int, most_hands: int, may_double: Array) -> None:
        self._hands, self._shoe, self._pair, self._may_double = hands, shoe, pair, may_double
        self._most = most_hands if shoe.infinite else min(most_hands, shoe.copies[pair - 1])
        self._terms = {more: one for more, one in terms(most_hands).items() if shoe.holds(self._others(more + 1))}
        held = (hands.counts[:, pair - 1] > 0) & (hands.sizes > 1) & ((hands.sizes == 2) | (pair != 1))
        self.first = self._table(held, 0)

    def _others(self, more: int) -> Counts:
        return plus(NO_CARDS, self._pair, more + 1)

    def _table(self, held: Array, more: int) -> Table:
        is_there = self._hands.counts[:, self._pair - 1] + more + 1 <= self._shoe.copies[self._pair - 1]
        return Table(np.flatnonzero(held & (is_there | self._shoe.infinite)), self._others(more))

    def settle_strategy(self, values: MoveValues) -> list[Table]:
        """From the values of the `first` table. Gives the other tables, with just the hands that it can reach."""
        hands, self._values = self._hands, [values]
        self._hits, self._firsts = np.zeros(hands.counts.shape, bool), np.full(hands.counts.shape, STAND)
        starts = np.flatnonzero(hands.sizes[values.rows] == 2)
        if self._pair != 1:  # Split aces get one card.
            values.play_out()
            self._hits[values.rows], moves = values.hits, values.moves(starts)
            doubles = self._may_double[values.rows[starts], None] & (moves[DOUBLE] > moves[:DOUBLE].max(axis=0))
            self._firsts[values.rows[starts]] = np.where(doubles, DOUBLE, np.where(values.hits[starts], HIT, STAND))
        self._reached = self._reach(values.rows[starts])
        self._check_size()
        return [self._table(np.logical_or.reduce(self._reached, axis=1), more) for more in self._terms if more]

    def _reach(self, starts: Array) -> Array:
        """The hands that the strategy can come to hold, with each up card."""
        hands = self._hands
        playing, doubled = np.zeros((2, len(hands.counts) + 1, 10), bool)
        playing[starts] = True
        for size in range(2, hands.sizes.max()):
            rows = np.flatnonzero((hands.sizes == size) & playing[:-1].any(axis=1))
            doubles = playing[rows] & (self._firsts[rows] == DOUBLE)
            for after in hands.next[rows].T:
                playing[after] |= playing[rows] & self._hits[rows] & ~doubles
                doubled[after] |= doubles
        self._draws = playing[:-1] & (self._hits | (self._firsts == DOUBLE))
        reached: Array = (playing | doubled)[:-1]
        return reached

    def _check_size(self) -> None:
        """Refuse a shoe of which the split hands together may leave the dealer too little."""
        shoe, hands = self._shoe, self._hands
        spare = pips(shoe.copies) - DEALER_NEEDS
        for up in () if shoe.infinite or 30 * self._most <= spare else VALUES:
            copies = plus(shoe.copies, up, -1)
            if min(copies) < 0 or copies[self._pair - 1] < 2:
                continue
            held = [tuple(hand) for hand in hands.counts[self._reached[:, up - 1]].tolist()]
            drawn = (tuple(hand) for hand in hands.counts[self._draws[:, up - 1]].tolist())
            held += {plus(hand, value) for hand in drawn for value in VALUES if pips(hand) + value > 21}
            if _can_take(sorted(held, key=pips, reverse=True), copies, self._most, spare + 1):
                raise too_small("split hands may leave the dealer short of 17")

    def add(self, values: MoveValues) -> None:
        """The values of the next of the other tables."""
        values.play_out(self._hits[values.rows])
        self._values.append(values)

    def value(self) -> Array:
        """The net win with each up card, over the shoe's denominator once the pair is gone."""
        total, pair, shoe = np.zeros(10, object), self._pair, self._shoe
        for (more, (of_x, of_y)), values in zip(self._terms.items(), self._values, strict=True):
            starts = np.flatnonzero(self._hands.sizes[values.rows] == 2)
            rows = values.rows[starts]
            worth = np.take_along_axis(values.moves(starts), self._firsts[rows][None], axis=0)[0]
            seconds = self._hands.hard[rows] - pair
            ways = shoe.left(np.array(self._others(more + 1)))[seconds - 1] * (of_x + of_y * (seconds == pair))
            matching = shoe.orders(shoe.copies[pair - 1] - 2 * (not shoe.infinite), more)
            total += matching * (worth * ways.astype(object)[:, None]).sum(axis=0)
        return total


def _can_take(hands: list[Counts], copies: Counts, most: int, wanted: int) -> bool:
    """Whether up to so many of these hands, which fall in worth, can be dealt together and be worth `wanted`."""
    if wanted <= 0:
        return True
    for at, hand in enumerate(hands):
        if pips(hand) * most < wanted:
            break
        left = tuple(have - taken for have, taken in zip(copies, hand, strict=True))
        if min(left) >= 0 and _can_take(hands[at:], left, most - 1, wanted - pips(hand)):
            return True
    return False
