"""The order of hands of three, four or five cards, from any deck and with the categories in any order.

A *level* is a hand's place among all the different strengths, from 0 for the weakest. It is found by two look-ups, and
is the greater of them: one for the hand's ranks, and one for the ranks that it has in each suit. A *rank code* stands
for a multiset of ranks. It has a digit in base 5 for the copies of each rank, so the codes of two hands add up.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsverify.games.poker.array_ranking import Array, flush_table, rank_strengths
from oddsverify.games.poker.ranking import ACE, CATEGORIES, CATEGORY_SHIFT, RANK_COUNT, HandForm, packed, unpacked

# The categories of each size of hand as casinos rank them, the weakest first.
USUAL_ORDERS = {
    3: ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"),
    4: ("high_card", "pair", "two_pair", "straight", "flush", "three_of_a_kind", "straight_flush", "four_of_a_kind"),
    5: CATEGORIES[: CATEGORIES.index("straight_flush") + 1],
}
RANK_CODES = 5 ** np.arange(RANK_COUNT)  # The code of one card of each rank, from 2 up.

_TIE_BREAK = (1 << CATEGORY_SHIFT) - 1  # The bits of a strength that hold its ranks.


class _RankTable(NamedTuple):
    """The rising `codes` of all the multisets of so many ranks, and the strength of each, flushes aside."""

    codes: Array
    strengths: Array


class VariantRanking:
    """Hands of this `form` from a deck of so many `suits`, with the categories in an `order` from the weakest.

    More cards are as strong as the best hand among them. Fewer cards make no straight and no flush.
    The look-up of ranks takes suited cards for unsuited ones. That does no harm so long as the order has a flush above
    a high card, and a straight flush above a straight.
    """

    def __init__(self, form: HandForm, suits: int, order: Sequence[str]) -> None:
        self.form = form
        self.suits = suits
        self.order = tuple(order)
        self._rank_tables: dict[int, _RankTable] = {}
        self._joined_levels: dict[tuple[int, int], Array] = {}

    def strength(self, category: str, ranks: Sequence[int]) -> int:
        """Return the least strength of a hand of this category whose leading ranks are these."""
        return self.order.index(category) << CATEGORY_SHIFT | packed(category, ranks) & _TIE_BREAK

    def described(self, level: int) -> tuple[str, list[int]]:
        """Return the category of the hands of a level, and the ranks that break a tie."""
        strength = int(self._strengths[level])
        return self.order[strength >> CATEGORY_SHIFT], unpacked(strength)

    @property
    def level_count(self) -> int:
        """The number of levels, those of hands that are still short of cards included."""
        return len(self._strengths)

    def level_of(self, strength: int) -> int:
        """Return the lowest level that is at least this strong."""
        return int(np.searchsorted(self._strengths, strength))

    def rank_numbers(self, codes: Array, cards: int) -> Array:
        """Return the place of each rank code among those of so many cards."""
        return np.searchsorted(self._rank_table(cards).codes, codes)

    def levels_by_ranks(self, first: int, second: int) -> Array:
        """Return the level, flushes aside, of so many cards with so many others, by the `rank_numbers` of the two.

        An entry means nothing if the deck has too few cards of some rank for both.
        """
        if (first, second) not in self._joined_levels:
            codes = self._rank_table(first).codes[:, None] + self._rank_table(second).codes
            levels = self._levels(self._rank_table(first + second).strengths)
            self._joined_levels[first, second] = levels.take(self.rank_numbers(codes, first + second), mode="clip")
        return self._joined_levels[first, second]

    @cached_property
    def levels_by_suit(self) -> Array:
        """The level of the best flush in each mask of one suit's ranks, or 0 if it has too few cards."""
        return self._levels(self._flush_strengths)

    def _levels(self, strengths: Array) -> Array:
        return np.searchsorted(self._strengths, strengths).astype(np.uint16)  # There are under 12,000 levels.

    @cached_property
    def _strengths(self) -> Array:
        """The strength of each level."""
        by_ranks = [self._rank_table(cards).strengths for cards in range(self.form.size + 1)]
        return np.unique(np.concatenate([*by_ranks, self._flush_strengths]))

    def _reordered(self, strengths: Array) -> Array:
        """Return strengths of the usual ranking with their categories numbered as in this one."""
        strengths = np.where(strengths == packed("royal_flush"), packed("straight_flush", [ACE]), strengths)
        places = np.array([self.order.index(name) if name in self.order else 0 for name in CATEGORIES])
        reordered: Array = places[strengths >> CATEGORY_SHIFT] << CATEGORY_SHIFT | strengths & _TIE_BREAK
        return reordered

    @cached_property
    def _flush_strengths(self) -> Array:
        """The strength of the best flush in each mask, or 0."""
        masks = np.arange(1 << RANK_COUNT)
        is_one_hand = np.bitwise_count(masks) == self.form.size
        strengths = np.where(is_one_hand, self._reordered(flush_table(0, self.form)), 0)
        # After the turn of each rank, a mask has the best of those that it holds and that lack only ranks up to it.
        for rank_bit in 1 << np.arange(RANK_COUNT):
            strengths = np.maximum(strengths, strengths[masks & ~rank_bit])
        return strengths

    def _rank_table(self, cards: int) -> _RankTable:
        if cards not in self._rank_tables:
            self._rank_tables[cards] = self._new_rank_table(cards)
        return self._rank_tables[cards]

    def _new_rank_table(self, cards: int) -> _RankTable:
        """Make the table for so many cards by adding a card to each multiset of one card fewer."""
        if not cards:
            return _RankTable(np.zeros(1, np.int64), np.zeros(1, np.int64))
        fewer = self._rank_table(cards - 1)
        added = RANK_CODES[np.array(self.form.ranks) - 2]
        rows, columns = np.nonzero(fewer.codes[:, None] // added % 5 < self.suits)
        codes, numbers = np.unique(fewer.codes[rows] + added[columns], return_inverse=True)
        if cards <= self.form.size:
            counts = codes[:, None] // RANK_CODES % 5
            return _RankTable(codes, self._reordered(rank_strengths(counts, 0, self.form)))
        strengths = np.zeros(len(codes), np.int64)
        np.maximum.at(strengths, numbers, fewer.strengths[rows])
        return _RankTable(codes, strengths)
