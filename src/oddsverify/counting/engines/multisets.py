"""The distinct hands of a deck that may hold several copies of a card, each weighed by the ways to deal it.

>>> sorted(weighted_hands([("a", 3), ("b", 2)], 2))
[(('a', 'a'), 3), (('a', 'b'), 6), (('b', 'b'), 1)]
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from oddsverify.counting.engines.brute_force import OutcomeBatch
from oddsverify.counting.memory import uncollected

Kinds = Sequence[tuple[Any, int]]  # A deck: each distinct card, with its number of copies.
_Hand = tuple[Any, ...]  # Its cards are in the deck's order.


@dataclass(frozen=True)
class HandPiece:
    """The hands that complete `first_cards`, which have this `weight`, with `missing` cards from `kinds`."""

    first_cards: _Hand
    weight: int
    kinds: Kinds
    missing: int

    def by_weight(self) -> dict[int, Iterable[_Hand]]:
        """Return the hands, under the number of ways in which they can be dealt."""
        with uncollected():  # Thousands of new tuples would set the collector off again and again.
            endings_by_weight = hands_by_weight(self.kinds, self.missing)
        return {
            self.weight * ways: map(self.first_cards.__add__, endings) if self.first_cards else endings
            for ways, endings in endings_by_weight.items()
        }

    def __call__(self) -> list[OutcomeBatch]:
        return [OutcomeBatch(hands, weight) for weight, hands in self.by_weight().items()]


def number_of_hands(kinds: Kinds, size: int) -> int:
    """Return the number of distinct hands of `size` cards."""
    return _numbers_of_hands(kinds, size)[0][size]


def _numbers_of_hands(kinds: Kinds, size: int) -> list[list[int]]:
    """Return a table that has at [start][length] the number of distinct hands of that length from `kinds[start:]`."""
    table = [[1] + [0] * size]  # With no kinds left there is only the empty hand.
    for _, copies in reversed(kinds):
        from_later_kinds = table[-1]
        table.append([sum(from_later_kinds[max(0, length - copies) : length + 1]) for length in range(size + 1)])
    return table[::-1]


def weighted_hands(kinds: Kinds, size: int) -> list[tuple[_Hand, int]]:
    """Return every distinct hand of `size` cards, with the number of ways in which it can be dealt."""
    return [(hand, weight) for weight, hands in hands_by_weight(kinds, size).items() for hand in hands]


def hands_by_weight(kinds: Kinds, size: int) -> Mapping[int, Iterable[_Hand]]:
    """Return every distinct hand of `size` cards, under the number of ways in which it can be dealt."""
    if all(copies == 1 for _, copies in kinds):
        return {1: combinations([card for card, _ in kinds], size)}
    if size == 1:
        single_cards: dict[int, list[_Hand]] = {}
        for card, copies in kinds:
            single_cards.setdefault(copies, []).append((card,))
        return single_cards
    by_length: list[dict[int, list[_Hand]]] = [{} for _ in range(size + 1)]
    by_length[0][1] = [()]
    deck_size = sum(copies for _, copies in kinds)
    cards_to_come = deck_size
    for card, copies in kinds:
        cards_to_come -= copies
        shortest = max(1, size - cards_to_come)  # A shorter hand could no longer be filled up.
        longest = min(size, deck_size - cards_to_come)
        # Longest first, so that no hand is extended twice by the same kind.
        for length in range(longest, shortest - 1, -1):
            for taken in range(1, min(copies, length) + 1):
                added = (card,) * taken
                ways = math.comb(copies, taken)
                for weight, shorter_hands in by_length[length - taken].items():
                    by_length[length].setdefault(weight * ways, []).extend([hand + added for hand in shorter_hands])
    return by_length[size]


def pieces(kinds: Kinds, size: int, piece_size: int) -> Iterator[tuple[HandPiece, int]]:
    """Yield the hands in pieces of at most so many, each with its number of hands.

    The hands of a piece share their first cards. A piece that is too large is split by how many copies of the next
    kind its hands take.
    """
    numbers_of_hands = _numbers_of_hands(kinds, size)
    # The first cards, the ways to deal those, and the first kind that is still undecided.
    stack: list[tuple[_Hand, int, int]] = [((), 1, 0)]
    while stack:
        first_cards, weight, start = stack.pop()
        missing = size - len(first_cards)
        hands = numbers_of_hands[start][missing]
        if hands > piece_size:
            card, copies = kinds[start]
            for taken in range(min(copies, missing) + 1):
                stack.append((first_cards + (card,) * taken, weight * math.comb(copies, taken), start + 1))
        elif hands:
            yield HandPiece(first_cards, weight, kinds[start:], missing), hands


def each_weighted_hand(kinds: Kinds, size: int, piece_size: int) -> Iterator[tuple[_Hand, int]]:
    """Yield what `weighted_hands` returns, holding no more than `piece_size` hands at once."""
    for piece, _ in pieces(kinds, size, piece_size):
        for weight, hands in piece.by_weight().items():
            for hand in hands:
                yield hand, weight
