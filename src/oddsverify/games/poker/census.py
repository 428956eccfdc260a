"""All the hands of a deck, counted through one example for each choice of ranks and of the cards that can flush.

Suits matter only to a flush, so hands that agree in those two things have one strength. A card is its *index* in the
deck, 4 × (rank - 2) + suit, and the jokers follow.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from oddsverify.counting.cards import DECK
from oddsverify.games.poker.array_ranking import Array, hand_strengths
from oddsverify.games.poker.ranking import ACE
from oddsverify.games.poker.shapes import class_examples


class HandCensus(NamedTuple):
    """The example `hands` as columns of indices, how many hands each stands for, and the strength of each.

    A deck has at most 60 cards, so an index fits in a byte, and all the weights add up to less than 2**29.
    """

    hands: Array
    weights: Array
    strengths: Array


def census(dealt: int, wild_ranks: Sequence[int], jokers: int) -> HandCensus:
    """Return the census of the hands of so many cards, from a deck with these wild ranks and so many jokers."""
    rows, weights = zip(*_examples_by_wilds(dealt, wild_ranks, jokers), strict=True)
    hands = np.ascontiguousarray(np.concatenate(rows).T)
    return HandCensus(hands, np.concatenate(weights), hand_strengths(hands, wild_ranks))


def _examples_by_wilds(dealt: int, wild_ranks: Sequence[int], jokers: int) -> Iterator[tuple[Array, Array]]:
    """For each number of wilds, yield the examples as rows, and their weights."""
    natural_ranks = [rank for rank in range(2, ACE + 1) if rank not in wild_ranks]
    wild_cards = [4 * (rank - 2) + suit for rank in wild_ranks for suit in range(4)]
    wild_cards += range(len(DECK), len(DECK) + jokers)
    for wilds in range(min(dealt, len(wild_cards)) + 1):
        # All wilds are alike, so the first few stand for any.
        example_wilds = np.array(wild_cards[:wilds], np.int8)
        ways_to_hold_wilds = math.comb(len(wild_cards), wilds)
        naturals, weights = class_examples(natural_ranks, dealt - wilds, groups=(4,), shortest_flush=5 - wilds)
        yield np.hstack([naturals, np.tile(example_wilds, (len(naturals), 1))]), weights * ways_to_hold_wilds
