"""The strength of one poker hand.

A strength is a whole number, of which the greater wins. In hexadecimal, its first digit is the category and the next
five are the ranks that break a tie. So a pair of nines with an ace, a five and a two is:

>>> strength = rank_strength((14, 9, 9, 5, 2), wilds=0)
>>> hex(strength), category_of(strength)
('0x19e520', 'pair')
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

# The weakest is first.
CATEGORIES = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "wild_royal_flush",
    "five_of_a_kind",
    "royal_flush",
)
ACE = 14
RANK_COUNT = 13
RANK_BITS = 4
CATEGORY_SHIFT = 5 * RANK_BITS

_RANKS_DOWNWARD = range(ACE, 1, -1)


def mask_of(ranks: Sequence[int]) -> int:
    """Return some different ranks as a *mask*, which has bit r - 2 for the rank r."""
    return sum(1 << (rank - 2) for rank in ranks)


class HandForm(NamedTuple):
    """The `size` of a hand, and the `ranks` of the deck from the lowest. They settle what is a straight or a flush."""

    size: int = 5
    ranks: tuple[int, ...] = tuple(range(2, ACE + 1))

    def straights(self) -> dict[int, int]:
        """Return the mask of each straight by its top rank, from the highest.

        A straight is of ranks that are neighbours in the deck. The deck's top rank also plays below its lowest.

        >>> list(HandForm(size=3, ranks=(11, 12, 13, 14)).straights())
        [14, 13, 12]
        """
        if len(self.ranks) < self.size:
            return {}
        line = (self.ranks[-1], *self.ranks)
        runs = [line[start : start + self.size] for start in range(len(line) - self.size + 1)]
        return {run[-1]: mask_of(run) for run in reversed(runs)}


FIVE_CARDS = HandForm()
STRAIGHTS = FIVE_CARDS.straights()


def category_of(strength: int) -> str:
    """Return the name of the category of the hands that have this strength."""
    return CATEGORIES[strength >> CATEGORY_SHIFT]


def packed(category: str, ranks: Sequence[int] = ()) -> int:
    """Return the strength of a hand of this category, in which the first five of these ranks break a tie."""
    strength = CATEGORIES.index(category) << CATEGORY_SHIFT
    for position, rank in enumerate(ranks[:5]):
        strength += rank << RANK_BITS * (4 - position)
    return strength


def unpacked(strength: int) -> list[int]:
    """Return the ranks that break a tie between hands of this strength's category, the weightiest first."""
    digits = [strength >> RANK_BITS * place & (1 << RANK_BITS) - 1 for place in reversed(range(5))]
    return [rank for rank in digits if rank]


def _top_of_straight(mask: int, wilds: int) -> int:
    """Return the top rank of the best straight that these ranks make with some wilds, or 0 if they make none."""
    for top, straight in STRAIGHTS.items():
        if (mask & straight).bit_count() + wilds >= 5:
            return top
    return 0


@cache
def rank_strength(ranks: tuple[int, ...], wilds: int) -> int:
    """Return the strength of the best hand, flushes aside, of some wilds and these natural ranks, highest first."""
    distinct = list(dict.fromkeys(ranks))
    natural_pairs = [rank for rank in distinct if ranks.count(rank) > 1]

    def best_set(size: int) -> int:
        """Return the highest rank of which the hand has so many, with the help of its wilds, or 0."""
        return next((rank for rank in _RANKS_DOWNWARD if ranks.count(rank) + wilds >= size), 0)

    def kickers(*used: int) -> list[int]:
        return [rank for rank in distinct if rank not in used]

    if five := best_set(5):
        return packed("five_of_a_kind", [five])
    if four := best_set(4):
        return packed("four_of_a_kind", [four, kickers(four)[0]])
    three = best_set(3)
    other_pairs = [rank for rank in natural_pairs if rank != three]
    if three and other_pairs:
        return packed("full_house", [three, other_pairs[0]])
    if top := _top_of_straight(mask_of(distinct), wilds):
        return packed("straight", [top])
    if three:
        return packed("three_of_a_kind", [three, *kickers(three)[:2]])
    if len(natural_pairs) > 1:
        high_pair, low_pair = natural_pairs[:2]
        return packed("two_pair", [high_pair, low_pair, kickers(high_pair, low_pair)[0]])
    if pair := best_set(2):
        return packed("pair", [pair, *kickers(pair)[:3]])
    return packed("high_card", distinct)


@cache
def flush_strength(mask: int, wilds: int) -> int:
    """Return the strength of the best flush that one suit's natural cards make with some wilds, or 0 for no flush."""
    if mask.bit_count() + wilds < 5:
        return 0
    if _top_of_straight(mask, wilds=0) == ACE:
        return packed("royal_flush")
    top = _top_of_straight(mask, wilds)
    if top == ACE:
        return packed("wild_royal_flush")
    if top:
        return packed("straight_flush", [top])
    # A wild stands for any card, even one that the hand holds, so here it is an ace.
    naturals = [rank for rank in _RANKS_DOWNWARD if mask >> (rank - 2) & 1]
    return packed("flush", [ACE] * wilds + naturals)
