"""One hand for each pattern, weighed by the hands that share it.

A hand comes in the deck's order, so where equal ranks stand can tell a rule something of their suits:
in (2c, 2d, 9c) the odd card matches the first of the pair, and in (2c, 2d, 9d) the second. Those are
two patterns, though renaming suits turns one hand into the other.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, permutations, product
from typing import NamedTuple

from oddsverify.counting.cards import Card
from oddsverify.counting.engines import multisets
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.errors import OddsError


class Rank(NamedTuple):
    """The cards of one rank lie side by side in the deck, from the place `start`. A joker is a rank of its own."""

    start: int
    suits: int
    copies: int


Shape = tuple[tuple[int, int, int], ...]  # For each rank in a hand: its suits, its copies, and the cards taken.
Suits = tuple[int, ...]  # For each card of a hand, its place among the cards of its rank.


class Patterns:
    """The patterns of the hands of `size` cards from one deck. Hands are given as places in `cards`."""

    def __init__(self, kinds: multisets.Kinds, size: int) -> None:
        if not all(isinstance(card, Card) for card, _ in kinds):
            raise OddsError('symmetry="suits" needs a deck of Card objects, such as DECK')
        self.cards: list[Card] = [card for card, _ in kinds]
        self.suits = _alike_suits(kinds)
        self._size = size
        self._ranks: list[Rank] = []
        for _, group in groupby(enumerate(kinds), key=lambda entry: entry[1][0].rank or entry[1][0]):
            places, held = zip(*group, strict=True)
            card, copies = held[0]
            if card.rank and [card.suit for card, _ in held] != self.suits:
                raise Unsafe("the deck is not listed rank by rank, as DECK is, so a hand's order gives its suits away")
            self._ranks.append(Rank(places[0], len(held), copies))
        if any(type(card) is not Card or type(card.suit) is not str for card in self.cards):
            raise Unsafe("the deck's cards or suits are of a class of their own")
        if any(not card.rank and card.suit in self.suits for card in self.cards):
            raise Unsafe("a joker has one of the deck's suits")
        self._joker_starts = {rank.start for rank in self._ranks if not self.cards[rank.start].rank}
        self._weighed: dict[Shape, dict[Suits, int]] = {}

    def holdings(self) -> Iterator[tuple[Shape, tuple[int, ...]]]:
        """Each choice of ranks, as its shape and, for each card, the start of its rank."""
        supply = [(rank, rank.suits * rank.copies) for rank in self._ranks]
        for hand, _ in multisets.weighted_hands(supply, self._size):
            taken = Counter(hand)
            # A joker has no suit, which the shape says by counting none.
            shape = tuple(
                (0 if rank.start in self._joker_starts else rank.suits, rank.copies, cards)
                for rank, cards in taken.items()
            )
            yield shape, tuple(rank.start for rank in hand)

    def weighed(self, shape: Shape) -> dict[Suits, int]:
        """One choice of suits for each pattern of a shape, and the number of deals that have the pattern."""
        if shape not in self._weighed:
            ways = [_ways(*rank) for rank in shape]
            first: dict[object, Suits] = {}
            weights: Counter[Suits] = Counter()
            for choice in product(*ways):
                groups = [suits for suits, _ in choice]
                stand_for = first.setdefault(self._pattern(groups, shape), tuple(chain.from_iterable(groups)))
                weights[stand_for] += math.prod(weight for _, weight in choice)
            self._weighed[shape] = dict(weights)
        return self._weighed[shape]

    def alike(self, shape: Shape, suits: Suits) -> Iterator[Suits]:
        """Other choices of suits with the same pattern, found another way: by renaming suits."""
        cards = iter(suits)
        groups = [tuple(next(cards) for _ in range(taken)) for _, _, taken in shape]
        pattern = self._pattern(groups, shape)
        for renaming, _ in zip(permutations(range(len(self.suits))), range(120), strict=False):
            renamed = [
                tuple(sorted(renaming[suit] for suit in group)) if rank[0] else group
                for group, rank in zip(groups, shape, strict=True)
            ]
            if self._pattern(renamed, shape) == pattern:
                yield tuple(chain.from_iterable(renamed))

    def _pattern(self, groups: Sequence[Suits], shape: Shape) -> object:
        """All that masked cards show of their suits: which are equal, and how equal ranks sort."""
        suited = [group for group, rank in zip(groups, shape, strict=True) if rank[0]]
        suits = list(chain.from_iterable(suited))
        by_name = [sorted(group, key=self.suits.__getitem__) for group in suited]
        sorting = tuple(group.index(suit) for group, ordered in zip(suited, by_name, strict=True) for suit in ordered)
        return tuple(map(suits.index, suits)), sorting


def _ways(suits: int, copies: int, taken: int) -> list[tuple[Suits, int]]:
    return multisets.weighted_hands([(suit, copies) for suit in range(suits or 1)], taken)


def _alike_suits(kinds: multisets.Kinds) -> list[str]:
    by_suit: dict[str, dict[int, int]] = {}
    for card, copies in kinds:
        if card.rank:
            by_suit.setdefault(card.suit, {})[card.rank] = copies
    suits = list(by_suit)
    for suit in suits:
        if by_suit[suit] != by_suit[suits[0]]:
            raise OddsError(f"the suits {suits[0]!r} and {suit!r} hold different cards: leave symmetry out")
    return suits
