"""Counting deals of several three-card hands, no card dealt twice, in which every hand is of a given kind.

The kind is a symmetric 0/1 tensor. By Möbius inversion the count is a weighted sum over the patterns
in which hands can share cards, and the deals that fit one pattern are one tensor contraction.
"""

import math
from collections import Counter
from functools import cache
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.engines.disjoint.overlaps import Pattern, components, members, patterns, renumbered


class _Term(NamedTuple):
    """Some hands of a pattern, multiplied together and summed over the cards that no other hand holds."""

    cards: tuple[int, ...]  # The card on each axis.
    array: NDArray[Any]
    bound: int  # No entry is larger.


def _exact_type(bound: int) -> Any:
    """The fastest type in which sums of non-negative integers up to `bound` are exact."""
    return np.float32 if bound <= 2**24 else np.float64 if bound <= 2**53 else np.int64 if bound < 2**63 else object


def _cast(array: NDArray[Any], dtype: Any) -> NDArray[Any]:
    if dtype is object and array.dtype != object:
        array = array.astype(np.int64)  # Otherwise floats would stay floats.
    return array.astype(dtype, copy=False)


def _open_cards(pattern: Pattern, hands: int) -> tuple[int, ...]:
    return tuple(card for card, holders in enumerate(pattern) if holders & hands and holders & ~hands)


@cache
def _plan(pattern: Pattern, hands: int) -> tuple[float, int]:
    """The least cost of contracting a set of hands, and the part of it to split off."""
    if hands.bit_count() == 1:
        return 0, 0
    options = []
    for part in range(1, hands):
        if part & hands == part < hands ^ part:
            touched = len({*_open_cards(pattern, part), *_open_cards(pattern, hands ^ part)})
            # Writing an entry and moving it about costs as much as some dozens of multiplications.
            cost = 50.0**touched + 60 * 50.0 ** len(_open_cards(pattern, hands))
            options.append((cost + _plan(pattern, part)[0] + _plan(pattern, hands ^ part)[0], part))
    return min(options)


class _Contractor:
    def __init__(self, kind: NDArray[np.bool_]) -> None:
        self._size = len(kind)
        whole = kind.astype(np.float64)
        self._summed = [whole.sum(axis=tuple(range(3 - rank))) for rank in range(4)]
        self._known: dict[Pattern, int] = {}
        self._terms: dict[Any, tuple[NDArray[Any], int]] = {}

    def count(self, pattern: Pattern) -> int:
        if pattern not in self._known:
            self._known[pattern] = int(self._term(pattern, (1 << max(pattern).bit_length()) - 1).array.item())
        return self._known[pattern]

    def _term(self, pattern: Pattern, hands: int) -> _Term:
        cards = _open_cards(pattern, hands)
        if hands.bit_count() == 1:
            return _Term(cards, np.asarray(self._summed[len(cards)]), self._size ** (3 - len(cards)))
        key, order = _shape(pattern, hands, cards)
        if key not in self._terms:
            part = _plan(pattern, hands)[1]
            term = self._multiply(self._term(pattern, part), self._term(pattern, hands ^ part), cards)
            if len(cards) > 3 and hands.bit_count() > 2:  # Too large to keep, and seldom needed twice.
                return term
            self._terms[key] = term.array.transpose([term.cards.index(card) for card in order]), term.bound
        return _Term(order, *self._terms[key])

    def _multiply(self, a: _Term, b: _Term, kept: tuple[int, ...]) -> _Term:
        a, b = (a, b) if a.array.size >= b.array.size else (b, a)
        stored = [card for _, card in sorted(zip(a.array.strides, a.cards, strict=True), reverse=True)]
        shared = [card for card in stored if card in b.cards]
        batch, summed = [card for card in shared if card in kept], [card for card in shared if card not in kept]
        left, right = [card for card in stored if card not in shared], [card for card in b.cards if card not in shared]
        bound = a.bound * b.bound * self._size ** len(summed)

        def matrices(term: _Term, *groups: list[int]) -> NDArray[Any]:
            moved = term.array.transpose([term.cards.index(card) for group in groups for card in group])
            return _cast(moved, _exact_type(bound)).reshape([self._size ** len(group) for group in groups])

        x, y = matrices(a, batch, left, summed), matrices(b, batch, summed, right)
        cards = (*batch, *left, *right)
        return _Term(cards, (x @ y if summed else x * y).reshape([self._size] * len(cards)), bound)


@cache
def _shape(pattern: Pattern, hands: int, cards: tuple[int, ...]) -> tuple[Any, tuple[int, ...]]:
    """A name that terms share if they are the same array, and the order of this one's cards in that array."""
    if not cards:
        return pattern, ()
    held = [(card, holders) for card, holders in enumerate(pattern) if holders & hands]
    options = []
    for order in permutations(members(hands)):
        marks = sorted((card in cards, renumbered(holders, order), card) for card, holders in held)
        options.append((tuple(mark[:2] for mark in marks), tuple(card for is_open, _, card in marks if is_open)))
    return min(options)


@cache
def _expansion(hands: int) -> Counter[tuple[Pattern, ...]]:
    return Counter({tuple(components(pattern)): weight for pattern, weight in patterns(hands).items()})


def disjoint_deals(kind: NDArray[np.bool_], hands: int) -> int:
    """The ordered deals of so many hands that are all marked in `kind`, which is false wherever a card repeats."""
    used = np.flatnonzero(kind.any(axis=(1, 2)))
    if len(used) < 3 * hands:
        return 0
    contractor = _Contractor(kind[np.ix_(used, used, used)])
    ordered = sum(weight * math.prod(map(contractor.count, parts)) for parts, weight in _expansion(hands).items())
    return int(ordered // 6**hands)
