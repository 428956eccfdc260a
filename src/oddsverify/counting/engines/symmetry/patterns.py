"""One hand for each pattern, weighed by the hands that share it.

A hand comes in the deck's order, so where equal ranks stand can tell a rule something of their suits:
in (2c, 2d, 9c) the odd card matches the first of the pair, and in (2c, 2d, 9d) the second. Those are
two patterns, though renaming suits turns one hand into the other.

A pattern's weight counts only the cards that the deck has, so the deck may have lost some.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, groupby, islice, permutations, product
from typing import NamedTuple

from oddsverify.counting.cards import Card
from oddsverify.counting.engines import multisets
from oddsverify.counting.engines.guard.tripwires import Unsafe
from oddsverify.errors import OddsError

_MOST_RENAMINGS = 120


class Rank(NamedTuple):
    """The cards of one rank lie side by side in the deck, from the place `start`. A joker is a rank of its own."""

    start: int
    suits: tuple[int, ...]  # Each card's, by its place among the deck's suits. A joker has none.
    copies: tuple[int, ...]


Shape = tuple[tuple[tuple[int, ...], tuple[int, ...], int], ...]  # For each rank: its suits, copies and cards taken.
Suits = tuple[int, ...]  # For each card of a hand, its place among the cards of its rank.


class Patterns:
    """The patterns of the hands of `size` cards from one deck. Hands are given as places in `cards`.

    `dead_suits` are those of the `dead` cards, and those that lack a card which another has.
    """

    def __init__(self, kinds: multisets.Kinds, size: int, dead: Iterable[Card] = ()) -> None:
        if not all(isinstance(card, Card) for card, _ in kinds):
            raise OddsError('symmetry="suits" needs a deck of Card objects, such as DECK')
        self.cards: list[Card] = [card for card, _ in kinds]
        self.suits = list(dict.fromkeys(card.suit for card in self.cards if card.rank))
        self._size = size
        self._ranks: list[Rank] = []
        for _, group in groupby(enumerate(kinds), key=lambda entry: entry[1][0].rank or entry[1][0]):
            places, held = zip(*group, strict=True)
            suits = tuple(self.suits.index(card.suit) for card, _ in held if card.rank)
            self._ranks.append(Rank(places[0], suits, tuple(copies for _, copies in held)))
        ranks = [self.cards[rank.start].rank for rank in self._ranks if rank.suits]
        if len(set(ranks)) < len(ranks) or not _in_one_order([rank.suits for rank in self._ranks]):
            raise Unsafe("the deck is not listed rank by rank, as DECK is, so a hand's order gives its suits away")
        if any(type(card) is not Card or type(card.suit) is not str for card in self.cards):
            raise Unsafe("the deck's cards or suits are of a class of their own")
        if any(not card.rank and card.suit in self.suits for card in self.cards):
            raise Unsafe("a joker has one of the deck's suits")
        self.dead_suits = {card.suit for card in dead}
        for rank in (rank for rank in self._ranks if rank.suits):
            full = {at for at, copies in zip(rank.suits, rank.copies, strict=True) if copies == max(rank.copies)}
            self.dead_suits |= {suit for at, suit in enumerate(self.suits) if at not in full}
        self._weighed: dict[Shape, dict[Suits, int]] = {}

    @cached_property
    def holdings(self) -> list[tuple[Shape, tuple[int, ...]]]:
        """Each choice of ranks, as its shape and, for each card, the start of its rank."""
        supply = [(rank, sum(rank.copies)) for rank in self._ranks]
        hands = multisets.weighted_hands(supply, self._size)
        return [(_shape_of(hand), tuple(rank.start for rank in hand)) for hand, _ in hands]

    def weighed(self, shape: Shape) -> dict[Suits, int]:
        """One choice of suits for each pattern of a shape, and the number of deals that have the pattern."""
        if shape not in self._weighed:
            ways = [multisets.weighted_hands(list(enumerate(copies)), taken) for _, copies, taken in shape]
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
        for renaming in islice(permutations(range(len(self.suits))), _MOST_RENAMINGS):
            renamed = [_renamed(group, *rank[:2], renaming) for group, rank in zip(groups, shape, strict=True)]
            if all(renamed) and self._pattern(renamed, shape) == pattern:
                yield tuple(chain.from_iterable(renamed))

    def _pattern(self, groups: Sequence[Suits], shape: Shape) -> object:
        """All that masked cards show of their suits: which are equal, and how equal ranks sort."""
        suited = [[held[at] for at in group] for group, (held, _, _) in zip(groups, shape, strict=True) if held]
        suits = list(chain.from_iterable(suited))
        by_name = [sorted(group, key=self.suits.__getitem__) for group in suited]
        sorting = tuple(group.index(suit) for group, ordered in zip(suited, by_name, strict=True) for suit in ordered)
        return tuple(map(suits.index, suits)), sorting


def _shape_of(hand: Sequence[Rank]) -> Shape:
    return tuple((rank.suits, rank.copies, taken) for rank, taken in Counter(hand).items())


def _renamed(group: Suits, suits: Sequence[int], copies: Sequence[int], renaming: Sequence[int]) -> Suits:
    """Some cards of a rank under other suits; none if the deck lacks one of those."""
    if not suits:
        return group
    wanted = [renaming[suits[at]] for at in group]
    if any(suit not in suits or wanted.count(suit) > copies[suits.index(suit)] for suit in wanted):
        return ()
    return tuple(sorted(map(suits.index, wanted)))


def _in_one_order(ranks: Sequence[Sequence[int]]) -> bool:
    """Whether no suit comes before another in one rank, and after it in another."""
    pairs = {pair for suits in ranks for pair in combinations(suits, 2)}
    return not any((second, first) in pairs for first, second in pairs)
