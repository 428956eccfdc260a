"""The classes of hands that differ only by renaming suits, in ways that leave the deck as it is."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement, product

from oddsverify.counting.cards import Card
from oddsverify.counting.engines import multisets
from oddsverify.errors import OddsError

Places = tuple[int, ...]  # Of some cards, in the deck.


def alike_suits(kinds: multisets.Kinds) -> list[list[list[int]]]:
    """Groups of suits that hold the same ranks. A suit is its cards' places by rank, and each joker is on its own."""
    if not all(isinstance(card, Card) for card, _ in kinds):
        raise OddsError("suits can be renamed only in a deck of Card objects, such as DECK")
    suits: dict[object, list[int]] = {}
    for place, (card, _) in sorted(enumerate(kinds), key=lambda entry: entry[1][0].rank):
        suits.setdefault(card.suit if card.rank else card, []).append(place)
    groups: dict[object, list[list[int]]] = {}
    for places in suits.values():
        held = tuple((kinds[place][0].rank or kinds[place][0], kinds[place][1]) for place in places)
        groups.setdefault(held, []).append(places)
    return list(groups.values())


def _of_group(kinds: multisets.Kinds, suits: Sequence[list[int]], size: int) -> Iterator[tuple[Places, int]]:
    """The classes of so many cards from alike suits. Their holdings come longest first, and in order among equals."""
    supply = [(at, kinds[place][1]) for at, place in enumerate(suits[0])]
    holdings = [multisets.weighted_hands(supply, length) for length in range(size + 1)]
    placed = [[[tuple(suit[at] for at in ranks) for ranks, _ in listed] for listed in holdings] for suit in suits]
    for lengths in combinations_with_replacement(range(size, -1, -1), len(suits)):
        if sum(lengths) != size:
            continue
        runs = (combinations_with_replacement(range(len(holdings[n])), times) for n, times in Counter(lengths).items())
        for picks in product(*runs):
            chosen = list(zip(lengths, chain.from_iterable(picks), strict=True))
            places: Places = ()
            weight, repeats = math.factorial(len(suits)), 1
            for suit, (length, pick) in enumerate(chosen):
                # Swapping suits that hold the same makes no new hand.
                repeats = repeats + 1 if suit and chosen[suit - 1] == chosen[suit] else 1
                weight = weight // repeats * holdings[length][pick][1]
                places += placed[suit][length][pick]
            yield places, weight


def hand_classes(kinds: multisets.Kinds, size: int) -> dict[tuple[Card, ...], int]:
    """One hand of each class, in the deck's order, and the number of deals in the class."""
    found: list[list[tuple[Places, int]]] = [[] for _ in range(size + 1)]
    found[0].append(((), 1))
    groups = alike_suits(kinds)
    for number, suits in enumerate(groups, start=1):
        before, found = found, [[] for _ in range(size + 1)]
        for length in range(size + 1):
            totals = [size] if number == len(groups) else range(length, size + 1)
            if totals := [total for total in totals if before[total - length]]:
                more = list(_of_group(kinds, suits, length))
                for total in totals:
                    pairs = product(before[total - length], more)
                    found[total] += [(ours + theirs, weight * ways) for (ours, weight), (theirs, ways) in pairs]
    deck = [card for card, _ in kinds]
    hands = sorted((sorted(places), weight) for places, weight in found[size])
    return {tuple(map(deck.__getitem__, places)): weight for places, weight in hands}


def fewest_classes(kinds: multisets.Kinds, size: int) -> int:
    renamings = math.prod(math.factorial(len(suits)) for suits in alike_suits(kinds))
    return multisets.distinct_hands(kinds, size)[0][size] // renamings
