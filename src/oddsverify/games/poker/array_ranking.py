"""The strengths of many poker hands at once. This is the fast form of `ranking`, which does one hand at a time.

A *strength* is a whole number, of which the greater wins. In hexadecimal, its first digit is the category and the next
five are the ranks that break a tie, from 2 to 14. A *mask* is a set of ranks, with bit r - 2 for the rank r. A card
that is not wild is *natural*. A card's *index* in the deck is 4 × (rank - 2) + suit, and the jokers follow.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.cards import DECK
from oddsverify.games.poker.ranking import ACE, FIVE_CARDS, RANK_BITS, RANK_COUNT, HandForm, packed

Array = NDArray[Any]

_MASK_COUNT = 1 << RANK_COUNT
_FIRST_RANK_SHIFT = 4 * RANK_BITS  # Where a strength has the first of its five ranks.
_COUNT_BITS = 3  # A hand has at most seven cards, so three bits hold any count of them.


def masks_of(is_held: Array) -> Array:
    """Return the mask for each row, which says of each rank from 2 up whether it is held."""
    masks: Array = is_held @ (1 << np.arange(RANK_COUNT))
    return masks


def _rank_bits(ranks: Array) -> Array:
    """Return the mask of each single rank. The rank 0, which is no rank, has the empty mask."""
    bits: Array = (1 << ranks) >> 2
    return bits


@cache
def _five_highest() -> Array:
    """Return, for each mask, its five highest ranks as they stand in a strength."""
    table = np.zeros(1, np.int32)
    # Each rank doubles the table. It is the highest so far, so it goes first, and pushes the others down a digit.
    for rank in range(2, ACE + 1):
        with_this_rank = rank << _FIRST_RANK_SHIFT | table >> RANK_BITS
        table = np.concatenate([table, with_this_rank])
    return table


def _highest(masks: Array, count: int = 1) -> Array:
    """Return so many of each mask's highest ranks, as the digits of one number. A missing rank is 0."""
    ranks: Array = _five_highest()[masks] >> RANK_BITS * (5 - count)
    return ranks


def _without(masks: Array, ranks: Array) -> Array:
    """Return each mask without its own one of these ranks."""
    rest: Array = masks & ~_rank_bits(ranks)
    return rest


@cache
def _tops_of_straights(wilds: int, form: HandForm) -> Array:
    """Return, for each mask, the top rank of the best straight that it makes with some wilds, or 0."""
    masks = np.arange(_MASK_COUNT)
    tops = np.zeros(_MASK_COUNT, np.int32)
    for top, straight in reversed(form.straights().items()):  # The lowest is first, so a higher one overwrites it.
        tops[np.bitwise_count(masks & straight) + wilds >= form.size] = top
    return tops


@cache
def flush_table(wilds: int, form: HandForm = FIVE_CARDS) -> Array:
    """Return, for each mask of one suit's natural cards, the strength of its best flush with some wilds, or 0.

    In a plain flush each wild is an ace, since it may stand for a card that the hand holds.
    """
    tops = _tops_of_straights(wilds, form)
    naturals_after_the_wilds = _five_highest() >> RANK_BITS * min(wilds, 5)
    return _first_that_holds(
        [
            (np.bitwise_count(np.arange(_MASK_COUNT)) + wilds < form.size, 0),
            (_tops_of_straights(0, form) == ACE, packed("royal_flush")),
            (tops == ACE, packed("wild_royal_flush")),
            (tops > 0, _packed("straight_flush", tops, rank_count=1)),
        ],
        otherwise=packed("flush", [ACE] * wilds) + naturals_after_the_wilds,
    )


def _packed(category: str, *groups: Array, rank_count: int) -> Array:
    """Return strengths from the ranks that break a tie, `rank_count` in all. Only the last group may hold several."""
    *single_ranks, last_group = groups
    strengths: Array = packed(category) + (last_group << RANK_BITS * (5 - rank_count))
    for position, ranks in enumerate(single_ranks):
        strengths += ranks << RANK_BITS * (4 - position)
    return strengths


def _first_that_holds(cases: Sequence[tuple[Array, Array | int]], otherwise: Array) -> Array:
    """Return, for each hand, the strength of the first case whose condition holds."""
    conditions, strengths = zip(*cases, strict=True)
    return np.asarray(np.select(conditions, strengths, otherwise), np.int32)


def rank_strengths(counts: Array, wilds: int, form: HandForm = FIVE_CARDS) -> Array:
    """Return the strength, flushes aside, of each row of `counts`, which has the natural cards of each rank from 2."""
    at_least = [masks_of(counts >= copies) for copies in range(6)]
    held = at_least[1]
    natural_pairs = at_least[2]

    def best_set(size: int) -> Array:
        """Return the highest rank of which each hand has so many, with the help of its wilds, or 0."""
        return _highest(at_least[max(0, size - wilds)])

    five = best_set(5)
    four = best_set(4)
    three = best_set(3)
    pair = best_set(2)
    pair_under_three = _highest(_without(natural_pairs, three))
    low_pair = _highest(_without(natural_pairs, pair))
    straight = _tops_of_straights(wilds, form)[held]
    kicker_of_two_pair = _highest(_without(_without(held, pair), low_pair))
    return _first_that_holds(
        [
            (five > 0, _packed("five_of_a_kind", five, rank_count=1)),
            (four > 0, _packed("four_of_a_kind", four, _highest(_without(held, four)), rank_count=2)),
            ((three > 0) & (pair_under_three > 0), _packed("full_house", three, pair_under_three, rank_count=2)),
            (straight > 0, _packed("straight", straight, rank_count=1)),
            (three > 0, _packed("three_of_a_kind", three, _highest(_without(held, three), 2), rank_count=3)),
            (low_pair > 0, _packed("two_pair", pair, low_pair, kicker_of_two_pair, rank_count=3)),
            (pair > 0, _packed("pair", pair, _highest(_without(held, pair), 3), rank_count=4)),
        ],
        otherwise=_packed("high_card", _highest(held, 5), rank_count=5),
    )


def rank_strengths_with_wilds(counts: Array, wilds: Array) -> Array:
    """Return `rank_strengths` for rows that each have their own number of wilds."""
    strengths = np.zeros(len(counts), np.int32)
    for wild_count in np.unique(wilds).tolist():
        rows = wilds == wild_count
        strengths[rows] = rank_strengths(counts[rows], wild_count)
    return strengths


def flush_strengths(masks: Array, wilds: Array) -> Array:
    """Return the strength of the best flush, or 0, for masks that each have their own number of wilds."""
    tables = np.stack([flush_table(wild_count) for wild_count in range(wilds.max() + 1)])
    strengths: Array = tables[wilds, masks]
    return strengths


def hand_strengths(hands: Array, wild_ranks: Sequence[int]) -> Array:
    """Return the strength of each hand. `hands` has indices in the deck, in a column for each hand."""
    suits = (hands % 4).astype(np.int8)
    ranks = (hands // 4 + 2).astype(np.int8)
    is_wild = (hands >= len(DECK)) | np.isin(ranks, wild_ranks)
    ranks[is_wild] = 0

    # Hands with the same ranks share the work on those. A key holds the count of each rank, the wilds' being first.
    shifts = _COUNT_BITS * np.arange(ACE + 1)
    keys = (np.int64(1) << shifts)[ranks].sum(axis=0)
    distinct_keys, key_of_hand = np.unique(keys, return_inverse=True)
    counts = distinct_keys[:, None] >> shifts & (1 << _COUNT_BITS) - 1
    natural_counts = counts[:, 2:]
    wild_counts = counts[:, 0]
    strengths: Array = rank_strengths_with_wilds(natural_counts, wild_counts)[key_of_hand]

    wilds = wild_counts[key_of_hand]
    bits = _rank_bits(ranks.astype(np.int32))
    for suit in range(4):
        masks = (bits * (suits == suit)).sum(axis=0)
        strengths = np.maximum(strengths, flush_strengths(masks, wilds))
    return strengths
