"""Many sets of cards at once, their classes under renaming suits, and the strength of two sets together.

A card is its *index* in the usual deck, 4 × (rank - 2) + suit. A *mask* is the ranks that a set has in one suit, with
bit r - 2 for the rank r. A set's *bits* are its masks side by side, with the first suit's highest.
"""

from functools import cached_property

import numpy as np

from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.poker.ranking import RANK_COUNT
from oddsverify.games.poker.shapes import SuitGroups, class_examples, sorted_in_groups
from oddsverify.games.poker.variants import RANK_CODES, VariantRanking

_SUIT_SHIFTS = RANK_COUNT * np.arange(4)[::-1]
_CARD_RANKS, _CARD_SUITS = np.divmod(np.arange(4 * RANK_COUNT), 4)
_CARD_BITS = 1 << (_CARD_RANKS + _SUIT_SHIFTS[_CARD_SUITS])
_CARD_RANK_CODES = RANK_CODES[_CARD_RANKS]


def _sum_over_cards(values: Array, cards: Array) -> Array:
    """Return, for each row of cards, the sum of their values."""
    sums = np.zeros(len(cards), np.int64)
    for column in cards.T:
        sums += values.take(column)
    return sums


def bits_of(masks: Array) -> Array:
    """Return the bits of each row of masks. The first suit's mask is the highest, so it may be wider than a mask."""
    bits: Array = masks.astype(np.int64) @ (1 << _SUIT_SHIFTS[: masks.shape[1]])
    return bits


class CardRows:
    """Sets of `cards` of one size, a row for each, with what is needed to rank them."""

    def __init__(self, cards: Array, ranking: VariantRanking) -> None:
        self.cards = cards
        self.size: int = cards.shape[1]
        self.ranking = ranking
        self.bits = _sum_over_cards(_CARD_BITS, cards)

    def __len__(self) -> int:
        return len(self.cards)

    @cached_property
    def masks(self) -> Array:
        """The masks, with a row for each set and a column for each suit."""
        shifts = _SUIT_SHIFTS[: self.ranking.suits]
        return np.array([(self.bits >> shift & (1 << RANK_COUNT) - 1).astype(np.uint16) for shift in shifts]).T

    @cached_property
    def rank_numbers(self) -> Array:
        """The number of each set's multiset of ranks, among those of its size."""
        return self.ranking.rank_numbers(_sum_over_cards(_CARD_RANK_CODES, self.cards), self.size)


class SuitClasses(CardRows):
    """One set from each class of those that differ only by renaming suits within these `groups`.

    `weights` has the number of sets in each class.
    """

    def __init__(self, size: int, groups: SuitGroups, ranking: VariantRanking) -> None:
        examples, weights = class_examples(ranking.form.ranks, size, groups)
        super().__init__(examples, ranking)
        self.groups = groups
        self.weights = weights.astype(np.uint8)  # Four suits have 24 renamings.

    @cached_property
    def _in_order_of_bits(self) -> Array:
        return np.argsort(self.bits)

    def numbers_of(self, masks: Array) -> Array:
        """Return the number of the class of each set, given as a row of masks."""
        example_bits = bits_of(sorted_in_groups(masks, self.groups))
        numbers: Array = self._in_order_of_bits[np.searchsorted(self.bits, example_bits, sorter=self._in_order_of_bits)]
        return numbers


def joined_levels(tables: CardRows, hands: CardRows) -> Array:
    """Return the level of each table's cards with each hand's, in a row for each table.

    A hand that shares a card with the table gets a level that means nothing.
    """
    ranking = hands.ranking
    by_ranks = ranking.levels_by_ranks(tables.size, hands.size)
    levels: Array = by_ranks[tables.rank_numbers].take(hands.rank_numbers, axis=1)
    for table_masks, hand_masks in zip(tables.masks.T, hands.masks.T, strict=True):
        may_flush = np.flatnonzero(np.bitwise_count(table_masks) + hands.size >= ranking.form.size)
        flushes = ranking.levels_by_suit.take(table_masks[may_flush, None] | hand_masks)
        levels[may_flush] = np.maximum(levels[may_flush], flushes)
    return levels
