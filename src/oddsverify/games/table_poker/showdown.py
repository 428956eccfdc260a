"""Counting, for each state with a full board, the dealer's hands in each band.

The player's level and the qualifier cut the dealer's hands into four *bands*, numbered from the weakest. The dealer's
hands are never reduced by renaming suits, since they must miss the very cards that the player holds.
"""

import math
from itertools import combinations
from types import ModuleType

import numpy as np

from oddsverify.games.poker.array_ranking import Array
from oddsverify.games.poker.shapes import SuitGroups
from oddsverify.games.table_poker.card_sets import CardRows, SuitClasses
from oddsverify.games.table_poker.loops import Bands, RankedHands
from oddsverify.games.table_poker.rules import TableCards, TableRules
from oddsverify.games.table_poker.streets import TableBatch

_HANDS_AT_ONCE = 1 << 14  # So many rows of subsets stay in the processor's cache while their columns are filled.


def shared_subsets(cards: TableCards, size: int) -> list[tuple[int, ...]]:
    """Return the subsets of the places in a hand of this `size` that the player's and the dealer's hands may share."""
    most = min(cards.player, cards.hidden)
    return [subset for length in range(most + 1) for subset in combinations(range(size), length)]


class DealerShowdown:
    """The dealer's side of the showdown."""

    def __init__(self, rules: TableRules) -> None:
        self._cards = rules.cards
        self._top = rules.ranking.level_count
        self._qualifier = rules.ranking.level_of(rules.pays.qualifier)
        player_subsets = shared_subsets(self._cards, self._cards.player)
        self._signs = np.array([(-1) ** len(subset) for subset in player_subsets])
        self._counter_count = sum(math.comb(self._cards.deck_size, size) for size in set(map(len, player_subsets)))

        self._hands = SuitClasses(self._cards.hidden, (1,) * self._cards.suits, rules.ranking)
        self._subsets = self._places_of_subsets(self._hands)
        self._player_subsets: dict[SuitGroups, Array] = {}

    def bands(self, batch: TableBatch, loops: ModuleType) -> Bands:
        """Return the deals of each state of a batch, its weight included, in each band."""
        if not self._cards.dealer:
            return (batch.weights,)
        if batch.hands.groups not in self._player_subsets:
            self._player_subsets[batch.hands.groups] = self._places_of_subsets(batch.hands)
        player = _ranked(batch.player_levels, self._player_subsets[batch.hands.groups])
        dealer = _ranked(batch.levels(batch.tables, self._hands), self._subsets)

        cuts = np.zeros((4, *batch.player_levels.shape), np.int64)
        cuts[-1] = self._cards.dealer_hands
        counters = np.zeros(self._counter_count, np.int32)
        loops.count_weaker(player, dealer, self._signs, self._qualifier, self._top, counters, cuts)

        bands = cuts.reshape(len(cuts), batch.size)
        for band in reversed(range(1, len(bands))):
            bands[band] -= bands[band - 1]
        bands *= batch.weights
        return tuple(bands)

    def _places_of_subsets(self, hands: CardRows) -> Array:
        """Return the place among the counters of each subset of each hand.

        Smaller sets come first. Among those of one size, the rising cards a, b, c have the place C(a, 1) + C(b, 2) +
        C(c, 3), where the cards are numbered from 0 within the deck.
        """
        cards = self._cards
        subsets = shared_subsets(cards, hands.size)
        deck = [4 * (rank - 2) + suit for rank in cards.ranks for suit in range(cards.suits)]
        # What a card adds to a set's place as the highest of so many. That includes passing the sets of one card fewer.
        added = np.zeros((hands.size + 1, deck[-1] + 1), np.uint32)
        for size in range(1, len(subsets[-1]) + 1):
            added[size, deck] = [math.comb(card, size) + math.comb(len(deck), size - 1) for card in range(len(deck))]

        places = np.zeros((len(hands), len(subsets)), np.uint32)
        for start in range(0, len(hands), _HANDS_AT_ONCE):
            rows = slice(start, start + _HANDS_AT_ONCE)
            held = hands.cards[rows].T.astype(np.intp)
            columns: dict[tuple[int, ...], Array] = {(): places[rows, 0]}
            for subset in subsets[1:]:
                columns[subset] = columns[subset[:-1]] + added[len(subset)].take(held[subset[-1]])
            places[rows] = np.array(list(columns.values())).T
        return places


def _ranked(levels: Array, subsets: Array) -> RankedHands:
    """Sort each table's hands by level. Sorting numbers that hold both level and hand is quicker than `argsort`."""
    hand_bits = levels.shape[1].bit_length()
    key_type = np.uint32 if hand_bits <= 16 else np.uint64
    keys: Array = levels.astype(key_type)
    keys <<= hand_bits
    keys |= np.arange(levels.shape[1], dtype=key_type)
    keys.sort(axis=1)
    order = (keys & (1 << hand_bits) - 1).astype(np.uint32, copy=False)
    return RankedHands(order, (keys >> hand_bits).astype(np.uint16), subsets)
