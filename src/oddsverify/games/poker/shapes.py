"""Hands as a choice of ranks times a choice of suits.

A *shape* says how many cards each rank of a hand has, lowest rank first: (2, 1) is a pair below a single card.
Any choice of ranks goes with any choice of suits of the same shape, and many choices of suits are alike. The 24 for
(2, 1) are of two kinds, since the single card shares a suit with the pair or does not:

>>> suitings((2, 1), suits=4).weights.tolist()
[12, 12]
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from oddsverify.games.poker.array_ranking import Array

Shape = tuple[int, ...]
# The sizes of the groups of neighbouring suits that may be swapped. With (1, 3) the first suit is told from the rest.
SuitGroups = tuple[int, ...]


def shapes(cards: int, suits: int) -> Iterator[Shape]:
    """Yield every shape of a hand of so many cards, from a deck of so many suits."""
    if not cards:
        yield ()
    for first in range(1, min(cards, suits) + 1):
        for rest in shapes(cards - first, suits):
            yield (first, *rest)


def choices(items: Sequence[int], size: int) -> Array:
    """Return a row for each combination of the items, in the order of `itertools.combinations`."""
    listed = np.fromiter(chain.from_iterable(combinations(items, size)), np.int64)
    return listed.reshape(math.comb(len(items), size), size)


def choices_as_columns(items: Sequence[int], size: int) -> Array:
    """Return a column of bytes for each combination of the items. This is quick for millions, unlike `choices`."""
    picks = np.zeros((0, 1), np.int8)
    for length in range(1, size + 1):
        # The combinations are in order of their last item, so those of the items before `last` come first.
        blocks = []
        for last in range(length - 1, len(items)):
            count = math.comb(last, length - 1)
            blocks.append(np.vstack([picks[:, :count], np.full(count, last, np.int8)]))
        picks = np.hstack(blocks)
    chosen: Array = np.array(items, np.int8)[picks]
    return chosen


class Suitings(NamedTuple):
    """The choices of suits for one shape, sorted into kinds that are alike. A choice is a row with a suit a card."""

    choices: Array
    kinds: Array  # The number of each choice's kind.
    examples: Array  # A choice of each kind, in which no suit's mask of ranks is less than the next's in its group.
    weights: Array  # How many choices each kind has.


def sorted_in_groups(masks: Array, groups: SuitGroups) -> Array:
    """Return each row of masks, one for each suit, with those of each group of suits falling from suit to suit.

    This forgets the names of the suits within a group.
    """
    parts = np.split(masks, np.cumsum(groups)[:-1], axis=1)
    return np.hstack([np.sort(part, axis=1)[:, ::-1] for part in parts])


def suitings(shape: Shape, suits: int, shortest_flush: int = 0, groups: SuitGroups = ()) -> Suitings:
    """Return the choices of suits for a shape. They are alike if they differ only by renaming the suits.

    A suit with fewer cards than `shortest_flush` is taken not to matter at all. With `groups`, a suit may be renamed
    only within its group.
    """
    groups = groups or (suits,)
    rows = np.zeros((1, 0), np.int64)
    masks = np.zeros((1, suits), np.int64)  # For each row and each suit, which ranks of the shape the suit has.
    for rank, copies in enumerate(shape):
        options = choices(range(suits), copies)
        has_suit = (options[:, :, None] == np.arange(suits)).any(axis=1)
        rows = np.hstack([rows.repeat(len(options), axis=0), np.tile(options, (len(rows), 1))])
        masks = (masks[:, None] | has_suit << rank).reshape(-1, suits)

    # Thirteen ranks in each of four suits would take 52 bits.
    masks_that_matter = np.where(np.bitwise_count(masks) >= shortest_flush, masks, 0)
    keys = sorted_in_groups(masks_that_matter, groups) @ (1 << len(shape) * np.arange(suits)[::-1])
    _, kinds, weights = np.unique(keys, return_inverse=True, return_counts=True)

    # Any row of a kind whose masks never rise within a group will do as its example.
    falling_rows = np.flatnonzero((masks == sorted_in_groups(masks, groups)).all(axis=1))
    example_rows = np.zeros(len(weights), np.intp)
    example_rows[kinds[falling_rows]] = falling_rows
    return Suitings(rows, kinds, rows[example_rows], weights)


def class_examples(ranks: Sequence[int], size: int, groups: SuitGroups, shortest_flush: int = 0) -> tuple[Array, Array]:
    """Return a hand of each class of hands that are alike, as in `suitings`, and the number of hands in each class.

    The deck has these ranks in each suit. A hand is a row of rising indices, each 4 × (rank - 2) + suit.

    >>> len(class_examples(range(2, 15), 2, groups=(4,))[0])
    169
    """
    hands = [np.zeros((0, size), np.int8)]
    weights = [np.zeros(0, np.int64)]
    for shape in shapes(size, sum(groups)):
        if len(shape) > len(ranks):
            continue
        first_indices = (4 * (choices(ranks, len(shape)) - 2)).astype(np.int8).repeat(shape, axis=1)
        suits = suitings(shape, sum(groups), shortest_flush, groups)
        count = len(first_indices) * len(suits.weights)
        hands.append((first_indices[:, None] + suits.examples.astype(np.int8)).reshape(count, size))
        weights.append(np.tile(suits.weights, len(first_indices)))
    return np.concatenate(hands), np.concatenate(weights)
