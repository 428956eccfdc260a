"""The distinct hands of a deck that may hold several copies of a card, with their weights."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from oddsverify.counting.engines.brute_force import Batch, Piece
from oddsverify.counting.memory import uncollected

Kinds = Sequence[tuple[Any, int]]  # Each distinct card, and its number of copies.


def distinct_hands(kinds: Kinds, size: int) -> list[list[int]]:
    """At [i][k], the number of distinct hands of k cards from the i-th kind onward."""
    table = [[1] + [0] * size]
    for _, copies in reversed(kinds):
        after = table[-1]
        table.append([sum(after[max(0, k - copies) : k + 1]) for k in range(size + 1)])
    return table[::-1]


def _by_weight(kinds: Kinds, size: int) -> dict[int, list[tuple[Any, ...]]]:
    """Every distinct hand, in the deck's order, under the number of ways in which it can be dealt."""
    hands: list[dict[int, list[tuple[Any, ...]]]] = [{1: [()]}] + [{} for _ in range(size)]
    to_come = sum(copies for _, copies in kinds)
    for card, copies in kinds:
        to_come -= copies
        # Longest first, so that each hand takes this kind once. A hand that can no longer fill up is skipped.
        for length in range(size, max(0, size - to_come - 1), -1):
            for taken in range(1, min(copies, length) + 1):
                extra, ways = (card,) * taken, math.comb(copies, taken)
                for weight, shorter in hands[length - taken].items():
                    hands[length].setdefault(weight * ways, []).extend([hand + extra for hand in shorter])
    return hands[size]


def weighted_hands(kinds: Kinds, size: int) -> list[tuple[tuple[Any, ...], int]]:
    return [(hand, weight) for weight, hands in _by_weight(kinds, size).items() for hand in hands]


def _unfold(held: tuple[Any, ...], weight: int, kinds: Kinds, size: int) -> list[Batch]:
    groups: Mapping[int, Iterable[tuple[Any, ...]]]
    if all(copies == 1 for _, copies in kinds):
        groups = {1: combinations([card for card, _ in kinds], size)}
    else:
        with uncollected():  # Thousands of new tuples would set the collector off again and again.
            groups = _by_weight(kinds, size)
    return [(map(held.__add__, hands) if held else hands, weight * ways) for ways, hands in groups.items()]


def pieces(kinds: Kinds, size: int, most: int) -> Iterator[tuple[Piece, int]]:
    """Split the hands by their first cards until no piece has more than `most`."""
    distinct = distinct_hands(kinds, size)
    stack: list[tuple[tuple[Any, ...], int, int]] = [((), 1, 0)]
    while stack:
        held, weight, start = stack.pop()
        left = size - len(held)
        if distinct[start][left] > most:
            card, copies = kinds[start]
            for taken in range(min(copies, left) + 1):
                stack.append((held + (card,) * taken, weight * math.comb(copies, taken), start + 1))
        elif distinct[start][left]:
            yield partial(_unfold, held, weight, kinds[start:], left), distinct[start][left]
