"""The classes of hands of up to five cards, alike but for the names of their suits, and sums over them.

A hand is sorted by rank, and within a rank by suit. Ranks count from 1, a joker's is the highest, and its suit is 0.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from oddsverify.games.poker.ranking import Array
from oddsverify.games.poker.shapes import choices, shapes, suitings

DEALT, HOLDS = 5, 32


class Block(NamedTuple):
    """The classes of one shape, numbered from `first`: each choice of `ranks` with each of `suits`.

    Both have a row for each card. The ranks run down and the suits across, so that they broadcast.
    """

    first: int
    ranks: Array
    suits: Array
    weights: Array  # Of each choice of suits.

    @property
    def numbers(self) -> Array:
        rows, columns = self.ranks.shape[1], self.suits.shape[2]
        return np.arange(self.first, self.first + rows * columns).reshape(rows, columns)


class Classes:
    """`blocks[size]` are the classes of hands of that size. Shorter ones come first. `weights` has their sizes."""

    def __init__(self, ranks: int, suits: int, jokers: int) -> None:
        self.cards, self._rank_base, self._suit_base = ranks * suits + jokers, ranks + 2, suits
        # By a hand's ranks: its first class, and where its shape's kinds of suits are listed.
        self._firsts, self._tables = np.zeros((2, self._rank_base**DEALT), np.int32)
        self.blocks: list[list[Block]] = [[] for _ in range(DEALT + 1)]
        kinds, weights, listed, count = [], [], 0, 0
        for size, held, shape in _shapes(suits, jokers):
            rank_rows = np.pad(
                choices(range(1, ranks + 1), len(shape)).repeat(shape, axis=1),
                ((0, 0), (0, held)),
                constant_values=ranks + 1,
            )
            if not len(rank_rows):
                continue
            found, padding = suitings(shape, suits), ((0, 0), (0, held))
            codes = rank_rows @ self._rank_base ** np.arange(size)[::-1]
            self._firsts[codes], self._tables[codes] = count + len(found.weights) * np.arange(len(codes)), listed
            kinds.append(np.zeros(suits**size, np.int32))
            kinds[-1][np.pad(found.every, padding) @ suits ** np.arange(size)[::-1]] = found.kind
            examples = np.pad(found.examples, padding)
            block = Block(count, rank_rows.T[:, :, None], examples.T[:, None], found.weights * math.comb(jokers, held))
            self.blocks[size].append(block)
            weights.append(np.tile(block.weights, len(codes)))
            listed, count = listed + suits**size, count + len(weights[-1])
        self._kinds, self.weights = np.concatenate(kinds), np.concatenate(weights)
        self.first_dealt = self.blocks[DEALT][0].first

    def _number(self, rank_code: Any, suit_code: Any) -> Any:
        return self._firsts[rank_code] + self._kinds[self._tables[rank_code] + suit_code]

    def number(self, ranks: Sequence[Any] | Array, suits: Sequence[Any] | Array) -> Any:
        """The class of a hand, or of each of an array of hands."""
        rank_code = suit_code = 0
        for rank, suit in zip(ranks, suits, strict=True):
            rank_code, suit_code = rank_code * self._rank_base + rank, suit_code * self._suit_base + suit
        return self._number(rank_code, suit_code)

    def of_holds(self, ranks: Array, suits: Array) -> Array:
        """The class of each subset of some hands, with a first axis for its mask."""
        members = np.arange(1 << len(ranks))[:, None] >> np.arange(len(ranks)) & 1
        later = members[:, ::-1].cumsum(axis=1)[:, ::-1] - members  # How many members follow each.
        rank_codes = np.tensordot(members * self._rank_base**later, ranks, 1)
        numbers: Array = self._number(
            rank_codes, np.tensordot(members * self._suit_base**later, suits, 1).astype(np.int32)
        )
        return numbers

    def containing(self, categories: Array, count: int) -> Array:
        """For each class of under five cards, how many hands of each category contain one hand of it.

        `categories` has the category, below `count`, of each class of five cards. Each pair of a hand and one that
        is a card shorter is counted from the longer's side, and shared among the hands of the shorter's class.
        """
        totals = np.zeros((self.first_dealt, count), np.int64)
        for size in range(DEALT, 0, -1):
            for block in self.blocks[size]:
                numbers = block.numbers
                weights = np.broadcast_to(block.weights, numbers.shape)
                for dropped in range(size):
                    kept = [at for at in range(size) if at != dropped]
                    shorter = np.broadcast_to(self.number(block.ranks[kept], block.suits[kept]), numbers.shape) * count
                    if size == DEALT:
                        places, added = shorter + categories[numbers - self.first_dealt], weights
                    else:
                        places, added = shorter[..., None] + np.arange(count), weights[..., None] * totals[numbers]
                    np.add.at(totals.ravel(), places.ravel(), added.ravel())
            level = slice(self.blocks[size - 1][0].first, self.blocks[size][0].first)
            totals[level] //= self.weights[level, None] * (DEALT - size + 1)
        return totals


def _shapes(suits: int, jokers: int) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """Each size of hand, number of jokers in it, and shape of the rest."""
    for size in range(DEALT + 1):
        for held in range(min(size, jokers) + 1):
            yield from ((size, held, shape) for shape in shapes(size - held, suits))


@cache
def classes_of(ranks: int, suits: int, jokers: int) -> Classes:
    return Classes(ranks, suits, jokers)
