"""Poker: the best five cards of a hand, with any wilds."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.cards import DECK, Card, Hand, cards, joker, ranks
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.symmetry.blind import suit_blind
from oddsverify.counting.spaces.hands import Hands
from oddsverify.errors import OddsError, check_known, short_repr
from oddsverify.games.game import Game
from oddsverify.games.poker import all_in
from oddsverify.games.poker.census import Census, census, every_choice, ranks_and_suits
from oddsverify.games.poker.ranking import CATEGORY_SHIFT, RISING, Array, by_ranks, by_suit, category_of, of_hands
from oddsverify.games.ranking_check import RankingCheck, check_in_order

MOST_JOKERS = 8
_AT_ONCE = 1 << 17


def as_cards(hand: Hand) -> Sequence[Card]:
    """Like `cards`, but a tuple of cards is taken as it is, repeats and all."""
    return hand if type(hand) is tuple and all(isinstance(card, Card) for card in hand) else cards(hand)


def by_suits(hand: Sequence[Card], jokers: int) -> tuple[list[Any], list[int]]:
    """A hand's suits as they come, and each one's ranks as a mask. A suit is only ever compared with another."""
    suits: list[Any] = []
    masks, held = [0, 0, 0, 0], 0
    for card in hand:
        if not card.rank:
            continue
        if card.suit not in suits:
            suits.append(card.suit)
        at, bit = suits.index(card.suit), 1 << (card.rank - 2)
        if at > 3 or masks[at] & bit:
            raise OddsError(f"the card {card} is repeated, or of a fifth suit: a deck holds it once")
        masks[at] |= bit
        held += 1
    if len(hand) - held > jokers:
        raise OddsError("the deck has too few jokers: set jokers=")
    return suits, masks


@suit_blind("strength", "category")
class Poker(Game):
    """A hand is the best five of the cards `dealt`. `wild` names the wild ranks, and `jokers` adds wild cards.

    `deck` is the cards in play. Any other keyword is refused as `misspelt`.

    Raises `OddsError` for an unknown keyword or rank, and for fewer than five cards dealt.

    >>> Poker().category("As Ks Qs Js Ts"), Poker(wild="2").category("2c 9c 9d 9h 9s")
    ('royal_flush', 'five_of_a_kind')
    """

    name = "poker"
    assumptions = (
        "The deck is fairly shuffled.",
        "A hand is its best five cards. A wild stands for any card, even one that the hand holds.",
        "A category's probability is that of being dealt it, not of winning with it.",
    )

    def __init__(
        self, *, dealt: Number = 5, wild: str | Iterable[str | int] = "", jokers: Number = 0, **misspelt: object
    ) -> None:
        check_known("rule", misspelt, ("dealt", "wild", "jokers"))
        self._dealt = whole(dealt, "dealt")
        self._wild = ranks(wild)
        self._jokers = whole(jokers, "the number of jokers")
        if not 5 <= self._dealt <= 7:
            raise OddsError(f"a hand is dealt 5, 6 or 7 cards, of which the best five count, not {self._dealt}")
        if self._jokers > MOST_JOKERS:
            raise OddsError(f"a deck has at most {MOST_JOKERS} jokers, not {self._jokers}")
        self.deck = (*DECK, *(joker(number + 1) for number in range(self._jokers)))
        self._naturals = ~sum(1 << (rank - 2) for rank in self._wild)

    def __repr__(self) -> str:
        rules = {"dealt": self._dealt != 5 and self._dealt, "wild": list(self._wild), "jokers": self._jokers}
        return f"Poker({', '.join(f'{rule}={value}' for rule, value in rules.items() if value)})"

    @property
    def hands(self) -> Hands:
        """Every hand that can be dealt."""
        return Hands(self.deck, self._dealt)

    def strength(self, hand: Hand) -> int:
        """A number that is greater for the `hand` that wins, and equal for hands that tie. It has 5 to 7 cards."""
        held = as_cards(hand)
        if not 5 <= len(held) <= 7:
            raise OddsError(f"a hand is 5 to 7 cards, but {short_repr(held)} is {len(held)}")
        natural = sorted([card.rank for card in held if card.rank and card.rank not in self._wild], reverse=True)
        wilds = len(held) - len(natural)
        flushes = [by_suit(mask & self._naturals, wilds) for mask in by_suits(held, self._jokers)[1]]
        return max(by_ranks(tuple(natural), wilds), *flushes)

    def category(self, hand: Hand) -> str:
        """The name of the category of a `hand`."""
        return category_of(self.strength(hand))

    @cached_property
    def _census(self) -> Census:
        return census(self._dealt, self._wild, self._jokers)

    @cached_property
    def categories(self) -> Distribution[str]:
        """The number of hands in each category, from the top."""
        counts = np.zeros(len(RISING), np.int64)
        np.add.at(counts, self._census.strengths >> CATEGORY_SHIFT, self._census.weights)
        return Distribution(dict(zip(RISING[::-1], counts[::-1].tolist(), strict=True)))

    def _places(self, groups: Sequence[Hand]) -> list[list[int]]:
        """Jokers are alike, so each is simply the next one."""
        spare, seen, places = list(range(len(DECK), len(self.deck))), set[Card](), list[list[int]]()
        for group in groups:
            places.append([])
            for card in cards(group):
                if not card.rank and not spare:
                    raise OddsError("the deck has too few jokers: set jokers=")
                if card.rank and (card in seen or card not in DECK):
                    raise OddsError(
                        f"the card {card} is {'repeated' if card in seen else 'unknown'}: a deck holds it once"
                    )
                seen.add(card)
                places[-1].append(DECK.index(card) if card.rank else spare.pop())
        return places

    def all_in(self, *hands: Hand, board: Hand = "", dead: Hand = "") -> Distribution[tuple[int, ...]]:
        """The ways to complete a hold'em `board`, by which of the `hands` win or share the pot, counted from 0.

        `dead` cards are known to be out of the deck.

        >>> dict(Poker().all_in("As Ah", "Kd Kc", board="2c 7d 9h Js"))
        {(0,): 42, (1,): 2, (0, 1): 0}
        """
        *players, shown, gone = self._places([*hands, board, dead])
        if len(players) < 2 or any(len(held) != 2 for held in players):
            raise OddsError('an all-in takes at least two hands of two cards each, as in all_in("As Ah", "Kd Kc")')
        known = {*shown, *gone, *(place for held in players for place in held)}
        left, size = [place for place in range(len(self.deck)) if place not in known], 5 - len(shown)
        if not 0 <= size <= len(left):
            raise OddsError(f"a board has 5 cards, but this one has {len(shown)}, and {len(left)} are left to deal")
        players = [held + shown for held in players]
        if self._wild or self._jokers:
            counts = all_in.board_by_board(players, left, size, self._wild)
        else:
            counts = all_in.by_ranks_then_suits(players, left, size)
        seats = range(len(players))
        found = {tuple(seat for seat in seats if bits >> seat & 1): count for bits, count in counts.items() if count}
        listed = dict.fromkeys([*((seat,) for seat in seats), tuple(seats)], 0) | found
        return Distribution(dict(sorted(listed.items(), key=lambda pair: (len(pair[0]), pair[0]))))

    def _rising(self, places: Array, strengths: Array) -> Iterator[tuple[tuple[Card, ...], int]]:
        order, deck = np.argsort(strengths, kind="stable"), np.array(self.deck, object)
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            yield from zip(zip(*deck[places[:, some]].tolist(), strict=True), strengths[some].tolist(), strict=True)

    def check_ranking(self, evaluator: Callable[[tuple[Card, ...]], Any]) -> RankingCheck:
        """Check that `evaluator`, from a hand to anything ordered, ranks hands as these rules do.

        Every hand of five cards is tried. Of six or seven, one is tried in each suit for every choice of ranks
        and of the cards that make a flush.
        """
        if self._dealt == 5:
            places = every_choice(range(len(self.deck)), 5)
            pieces = (places[:, start : start + _AT_ONCE] for start in range(0, places.shape[1], _AT_ONCE))
            strengths = np.concatenate([of_hands(*ranks_and_suits(piece), self._wild) for piece in pieces])
            return check_in_order(self._rising(places, strengths), len(strengths), evaluator, category_of)
        places, _, strengths = self._census
        turned = [np.where(places < len(DECK), places - places % 4 + (places + turn) % 4, places) for turn in range(4)]
        rising = self._rising(np.hstack(turned), np.tile(strengths, 4))
        check = check_in_order(rising, 4 * len(strengths), evaluator, category_of)
        return replace(check, _out_of=math.comb(len(self.deck), self._dealt))

    def _counted(self) -> Mapping[str, Distribution[Any]]:
        return {"categories": self.categories}

    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {"hands": self.hands.size, "strengths": len(np.unique(self._census.strengths))}
        for name, count in self.categories.items():
            facts[name] = {"count": count, "probability": self.categories.probability(name)}
        return facts
