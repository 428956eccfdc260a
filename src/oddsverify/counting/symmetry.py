"""Counting one hand for each class of hands that differ only in the names of suits."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import combinations_with_replacement, groupby, islice, permutations, product
from operator import attrgetter
from typing import Any

from oddsverify.counting import multisets, plain
from oddsverify.counting.cards import Card
from oddsverify.counting.nameless import UNNAMED, NamelessCard, NamelessSuit, mentioned_suit, refusal
from oddsverify.errors import OddsError, shown

_SPOT_CHECKS = 150
_POSITION = attrgetter("position")

Part = tuple[tuple[NamelessCard, ...], int]  # Some cards of a hand, and their weight.


def _shapes(size: int, suits: int, longest: int) -> Iterator[tuple[int, ...]]:
    """The ways to split a hand into suit lengths, longest first."""
    if not size:
        yield ()
    elif suits:
        for length in range(min(size, longest), 0, -1):
            yield from ((length, *rest) for rest in _shapes(size - length, suits - 1, length))


class _Classes:
    """The classes of hands of one deck. A class is a multiset of holdings, one for each suit."""

    def __init__(self, kinds: multisets.Kinds, size: int) -> None:
        if not all(isinstance(card, Card) for card, _ in kinds):
            raise OddsError('symmetry="suits" needs a deck of Card objects, such as DECK')
        self.size = size
        by_suit: dict[str, dict[int, int]] = {}
        for card, copies in kinds:
            if card.rank:
                by_suit.setdefault(card.suit, {})[card.rank] = copies
        self.suits = list(by_suit)
        for suit in self.suits:
            if by_suit[suit] != by_suit[self.suits[0]]:
                raise OddsError(f"the suits {self.suits[0]!r} and {suit!r} hold different cards: leave symmetry out")
        self.ranks = list(next(iter(by_suit.values()), {}).items())
        tokens = {card.suit: NamelessSuit(card.suit) for card, _ in kinds}
        self.real = [card for card, _ in kinds]
        self.position = {(card.rank, card.suit): at for at, card in enumerate(self.real)}
        self.cards = [NamelessCard(card.rank, tokens[card.suit], at) for at, card in enumerate(self.real)]
        self.jokers = [(self.cards[at], copies) for at, (card, copies) in enumerate(kinds) if not card.rank]

    def shapes(self) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """A number of jokers, with (length, how many suits have it) for the other cards."""
        longest = sum(copies for _, copies in self.ranks)
        for jokers in range(min(self.size, sum(copies for _, copies in self.jokers)) + 1):
            for shape in _shapes(self.size - jokers, len(self.suits), longest):
                yield jokers, list(Counter(shape).items())

    def number(self) -> int:
        holdings = multisets.distinct_hands(self.ranks, self.size)[0]
        with_jokers = multisets.distinct_hands(self.jokers, self.size)[0]
        return sum(
            with_jokers[jokers] * math.prod(math.comb(holdings[length] + suits - 1, suits) for length, suits in shape)
            for jokers, shape in self.shapes()
        )

    def _parts(self, length: int, first: int, suits: int) -> Iterator[Part]:
        """Holdings of one length in `suits` suits, weighed by the ways to hand them to the suits still free."""
        holdings, weights = zip(*multisets.weighted_hands(self.ranks, length), strict=True)
        dressed = [
            [tuple(self.cards[self.position[rank, suit]] for rank in holding) for holding in holdings]
            for suit in self.suits[first : first + suits]
        ]
        arrangements = math.perm(len(self.suits) - first, suits)
        for picks in combinations_with_replacement(range(len(holdings)), suits):
            alike = math.prod(math.factorial(len(list(same))) for _, same in groupby(picks))
            held = sum((suit[pick] for suit, pick in zip(dressed, picks, strict=True)), ())
            yield held, arrangements // alike * math.prod(weights[pick] for pick in picks)

    def pieces(self, most: int) -> Iterator[tuple[plain.Piece, int]]:
        for jokers, shape in self.shapes():
            groups: list[list[Part]] = [multisets.weighted_hands(self.jokers, jokers)]
            first = 0
            for length, suits in shape:
                groups.append(list(self._parts(length, first, suits)))
                first += suits
            *smaller, largest = sorted(groups, key=len)
            heads = (
                (sum((held for held, _ in parts), ()), math.prod(weight for _, weight in parts))
                for parts in product(*smaller)
            )
            while batch := list(islice(heads, max(1, most // len(largest)))):
                for start in range(0, len(largest), most):
                    tails = largest[start : start + most]
                    yield partial(_unfold, batch, tails), len(batch) * len(tails)

    def renamings(self, hand: Sequence[NamelessCard]) -> Iterator[tuple[Card, ...]]:
        """Real hands of the same class."""
        real = [self.real[card.position] for card in hand]
        for names in islice(permutations(self.suits), 120):
            rename = dict(zip(self.suits, names, strict=True))
            places = sorted(self.position[card.rank, rename.get(card.suit, card.suit)] for card in real)
            yield tuple(self.real[place] for place in places)


def _unfold(heads: Sequence[Part], tails: Sequence[Part]) -> list[plain.Batch]:
    hands = [tuple(sorted(head + tail, key=_POSITION)) for head, _ in heads for tail, _ in tails]
    return [(hands, [first * second for _, first in heads for _, second in tails])]


def _check_class(rule: plain.Rule, classes: _Classes, hand: tuple[NamelessCard, ...]) -> None:
    expected = plain.apply(rule, hand)
    for real in classes.renamings(hand):
        if (result := plain.apply(rule, real)) != expected:
            raise refusal(f"gives {shown(result)} for {real} but {shown(expected)} with its suits renamed")


def count_by_suits(
    rule: plain.Rule, kinds: multisets.Kinds, size: int, executor: Executor | None, limit: int
) -> dict[Any, int]:
    classes = _Classes(kinds, size)
    if mention := mentioned_suit(rule, classes.suits):
        raise refusal(f"names the suit {mention!r}")
    number = classes.number()
    plain.check_size(number, limit)
    sampler = random.Random(0)

    def spot_checked() -> Iterator[tuple[plain.Piece, int]]:
        # A rule can also tell suits apart by where equal ranks stand in the hand, which only real hands show.
        for piece, count in classes.pieces(plain.piece_size(number, executor)):
            heads, tails = piece.args  # type: ignore[attr-defined]
            for _ in range(1 + _SPOT_CHECKS * count // number):
                hand = sampler.choice(heads)[0] + sampler.choice(tails)[0]
                _check_class(rule, classes, tuple(sorted(hand, key=_POSITION)))
            yield piece, count

    total = math.comb(sum(copies for _, copies in kinds), size)
    try:
        counts = plain.count(rule, spot_checked(), number, total, executor)
    except TypeError as error:
        if "Nameless" not in str(error):
            raise
        raise refusal(f"uses a suit as text ({error})") from error
    if any(UNNAMED in shown(result, 10_000) for result in counts):
        raise refusal("returns a suit")
    return counts
