"""How Teen Patti hands rank under a set of house rules."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.counting.cards import Card, ranks
from oddsverify.errors import OddsError, check_known, short_repr

CATEGORIES = ("trail", "pure_sequence", "sequence", "colour", "pair", "high_card")
SEQUENCES = ("AKQ", "A23", "KQJ", "QJT", "JT9", "T98", "987", "876", "765", "654", "543", "432")


def _listed(items: str | Iterable[Any], what: str) -> list[Any]:
    if isinstance(items, str):
        return items.replace(",", " ").split()
    if isinstance(items, (set, frozenset)) or not isinstance(items, Iterable):
        raise OddsError(f"{what} is a list, strongest first, not {short_repr(items)}")
    return list(items)


def read_order(order: str | Iterable[str]) -> list[str]:
    names = _listed(order, "order")
    check_known("category", names, CATEGORIES)
    for name in CATEGORIES:
        if names.count(name) != 1:
            raise OddsError(f"order must list every category once, but lists {name!r} {names.count(name)} times")
    return names


def read_sequences(sequences: str | Iterable[Any]) -> list[frozenset[int]]:
    runs: list[frozenset[int]] = []
    for written in _listed(sequences, "sequences"):
        run = frozenset(ranks(written))
        if len(run) != 3:
            raise OddsError(f'a run is three different ranks, such as "A23", not {short_repr(written)}')
        if run in runs:
            raise OddsError(f"the run {short_repr(written)} is listed twice, so it has no one place: keep one")
        runs.append(run)
    return runs


class Ranking:
    """The strength of every three cards of a deck: a whole number from 0, where the greater wins."""

    def __init__(
        self,
        deck: Sequence[Card],
        runs: Sequence[frozenset[int]],
        order: Sequence[str],
        wild: Iterable[int],
        lowest_wins: bool,
    ) -> None:
        self.deck, self._order, self._lowest_wins = deck, order, lowest_wins
        self._runs = {run: -place for place, run in enumerate(runs)}
        self._wild = {0, *wild}

    def _natural(self, hand: Sequence[Card]) -> tuple[str, tuple[int, ...]]:
        """The category of three cards taken at face value, and what decides within it."""
        low, middle, high = sorted([card.rank for card in hand])
        if low == high:
            return "trail", (high,)
        if middle in (low, high):
            return "pair", (middle, low + high - middle)
        suited = hand[0].suit == hand[1].suit == hand[2].suit
        if (run := self._runs.get(frozenset((low, middle, high)))) is not None:
            return "pure_sequence" if suited else "sequence", (run,)
        return "colour" if suited else "high_card", (high, middle, low)

    @cached_property
    def _tables(self) -> tuple[list[str], NDArray[np.int16]]:
        faces = [at for at, card in enumerate(self.deck) if card.rank]
        triples = list(combinations(faces, 3))
        values = [self._natural([self.deck[at] for at in triple]) for triple in triples]
        ladder = sorted(
            set(values), key=lambda value: (-self._order.index(value[0]), value[1]), reverse=self._lowest_wins
        )
        strength = {value: at for at, value in enumerate(ladder)}
        natural = np.full([len(self.deck)] * 3, -1, np.int16)  # -1 wherever a card repeats.
        columns, strengths = np.array(triples).T, [strength[value] for value in values]
        for axes in permutations(columns):
            natural[axes] = strengths

        # Each wild card in turn becomes the best card for its place. A repeated card scores -1, so it is never taken.
        is_wild = np.array([card.rank in self._wild for card in self.deck])
        best = natural
        for axis in range(3):
            along = [len(self.deck) if at == axis else 1 for at in range(3)]
            best = np.where(is_wild.reshape(along), best.max(axis, keepdims=True), best)
        same = np.arange(len(self.deck))
        best[same, same, :] = best[same, :, same] = best[:, same, same] = -1
        return [category for category, _ in ladder], best

    @property
    def strengths(self) -> NDArray[np.int16]:
        """By the places of three cards in the deck, in any order."""
        return self._tables[1]

    def category(self, strength: int) -> str:
        return self._tables[0][strength]

    def of_hands(self, hands: NDArray[Any]) -> NDArray[Any]:
        """The strength of the best three cards in each row of places."""
        return np.asarray(np.maximum.reduce([self.strengths[three] for three in combinations(hands.T, 3)]))
