"""The class `Poker`: the best five cards of a hand, with any wilds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from oddsverify.games.poker.all_in import winners_board_by_board, winners_without_wilds
from oddsverify.games.poker.array_ranking import Array, hand_strengths
from oddsverify.games.poker.census import HandCensus, census
from oddsverify.games.poker.hands import TOO_FEW_JOKERS, as_cards, split_by_suit
from oddsverify.games.poker.ranking import (
    CATEGORIES,
    CATEGORY_SHIFT,
    category_of,
    flush_strength,
    mask_of,
    rank_strength,
)
from oddsverify.games.poker.shapes import choices_as_columns
from oddsverify.games.ranking_check import RankingCheck, check_evaluator

MOST_JOKERS = 8  # The sizes of the integers that count hands, here and in video poker, are chosen for 60 cards at most.
_BOARD_SIZE = 5
_HANDS_AT_ONCE = 1 << 17  # A larger batch takes fewer calls of NumPy, and more memory.


def deck_with_jokers(jokers: Number) -> tuple[Card, ...]:
    """Return the usual deck and then so many jokers. Raises `OddsError` for too many."""
    count = whole(jokers, "the number of jokers")
    if count > MOST_JOKERS:
        raise OddsError(f"a deck has at most {MOST_JOKERS} jokers, not {count}")
    return (*DECK, *map(joker, range(1, count + 1)))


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
        if not 5 <= self._dealt <= 7:
            raise OddsError(f"a hand is dealt 5, 6 or 7 cards, of which the best five count, not {self._dealt}")
        self.deck = deck_with_jokers(jokers)
        self._jokers = len(self.deck) - len(DECK)
        self._wild_ranks = ranks(wild)
        self._natural_mask = ~mask_of(self._wild_ranks)

    def __repr__(self) -> str:
        keywords = []
        if self._dealt != 5:
            keywords.append(f"dealt={self._dealt}")
        if self._wild_ranks:
            keywords.append(f"wild={list(self._wild_ranks)}")
        if self._jokers:
            keywords.append(f"jokers={self._jokers}")
        return f"Poker({', '.join(keywords)})"

    @property
    def hands(self) -> Hands:
        """Every hand that can be dealt."""
        return Hands(self.deck, self._dealt)

    def strength(self, hand: Hand) -> int:
        """A number that is greater for the `hand` that wins, and equal for hands that tie. It has 5 to 7 cards."""
        held = as_cards(hand)
        if not 5 <= len(held) <= 7:
            raise OddsError(f"a hand is 5 to 7 cards, but {short_repr(held)} is {len(held)}")
        natural_ranks = [card.rank for card in held if card.rank and card.rank not in self._wild_ranks]
        natural_ranks.sort(reverse=True)
        wilds = len(held) - len(natural_ranks)
        _, masks = split_by_suit(held, self._jokers)
        flushes = [flush_strength(mask & self._natural_mask, wilds) for mask in masks]
        return max(rank_strength(tuple(natural_ranks), wilds), *flushes)

    def category(self, hand: Hand) -> str:
        """The name of the category of a `hand`."""
        return category_of(self.strength(hand))

    @cached_property
    def _census(self) -> HandCensus:
        return census(self._dealt, self._wild_ranks, self._jokers)

    @cached_property
    def categories(self) -> Distribution[str]:
        """The number of hands in each category, from the top."""
        counts = np.zeros(len(CATEGORIES), np.int64)
        np.add.at(counts, self._census.strengths >> CATEGORY_SHIFT, self._census.weights)
        return Distribution(dict(zip(CATEGORIES[::-1], counts[::-1].tolist(), strict=True)))

    def all_in(self, *hands: Hand, board: Hand = "", dead: Hand = "") -> Distribution[tuple[int, ...]]:
        """The ways to complete a hold'em `board`, by which of the `hands` win or share the pot, counted from 0.

        `dead` cards are known to be out of the deck.

        >>> dict(Poker().all_in("As Ah", "Kd Kc", board="2c 7d 9h Js"))
        {(0,): 42, (1,): 2, (0, 1): 0}
        """
        left = list(range(len(self.deck)))
        pockets = [self._take(hand, left) for hand in hands]
        shown = self._take(board, left)
        self._take(dead, left)
        if len(pockets) < 2 or any(len(pocket) != 2 for pocket in pockets):
            raise OddsError('an all-in takes at least two hands of two cards each, as in all_in("As Ah", "Kd Kc")')
        to_come = _BOARD_SIZE - len(shown)
        if not 0 <= to_come <= len(left):
            raise OddsError(f"a board has 5 cards, but this one has {len(shown)}, and {len(left)} are left to deal")

        players = [pocket + shown for pocket in pockets]
        if self._wild_ranks or self._jokers:
            counts = winners_board_by_board(players, left, to_come, self._wild_ranks)
        else:
            counts = winners_without_wilds(players, left, to_come)
        return _by_winning_seats(counts, len(players))

    def _take(self, given: Hand, left: list[int]) -> list[int]:
        """Take some cards from the indices that are `left`, and return theirs. Jokers are alike, so any will do.

        Raises `OddsError` for a card that is not left.
        """
        taken = []
        for card in cards(given):
            if not card.rank:  # It is a joker, and those have the highest indices.
                index = max(left, default=0)
                if index < len(DECK):
                    raise OddsError(TOO_FEW_JOKERS)
            elif card not in DECK:
                raise OddsError(f"the card {card} is unknown: the suits are c, d, h and s")
            else:
                index = DECK.index(card)
                if index not in left:
                    raise OddsError(f"the card {card} is repeated: a deck holds it once")
            left.remove(index)
            taken.append(index)
        return taken

    def check_ranking(self, evaluator: Callable[[tuple[Card, ...]], Any]) -> RankingCheck:
        """Check that `evaluator`, from a hand to anything ordered, ranks hands as these rules do.

        Every hand of five cards is tried. Of six or seven, one is tried in each suit for every choice of ranks
        and of the cards that make a flush.
        """
        if self._dealt == 5:
            hands, strengths = self._every_hand()
            out_of = None
        else:
            hands, strengths = self._examples_in_each_suit()
            out_of = math.comb(len(self.deck), self._dealt)
        weakest_first = self._weakest_first(hands, strengths)
        return check_evaluator(evaluator, weakest_first, category_of, count=len(strengths), out_of=out_of)

    def _every_hand(self) -> tuple[Array, Array]:
        """Return every hand as a column of indices, and the hands' strengths."""
        hands = choices_as_columns(range(len(self.deck)), self._dealt)
        batches = np.array_split(hands, hands.shape[1] // _HANDS_AT_ONCE + 1, axis=1)
        return hands, np.concatenate([hand_strengths(batch, self._wild_ranks) for batch in batches])

    def _examples_in_each_suit(self) -> tuple[Array, Array]:
        """Return the hands of the census under each of four rotations of the suits, and their strengths.

        The census has one example for many hands of one strength. Rotating its suits lets a check find an evaluator
        that goes wrong in just one suit. A card's index is 4 × (rank - 2) + suit.
        """
        examples = self._census.hands
        suits = examples % 4
        is_joker = examples >= len(DECK)
        rotations = [np.where(is_joker, examples, examples - suits + (suits + turn) % 4) for turn in range(4)]
        return np.hstack(rotations), np.tile(self._census.strengths, 4)

    def _weakest_first(self, hands: Array, strengths: Array) -> Iterator[tuple[tuple[Card, ...], int]]:
        """Yield each column of indices as a tuple of cards, with its strength, from the weakest hand up."""
        order = np.argsort(strengths, kind="stable")
        deck = np.array(self.deck, object)
        for start in range(0, len(order), _HANDS_AT_ONCE):
            batch = order[start : start + _HANDS_AT_ONCE]
            as_tuples = zip(*deck[hands[:, batch]].tolist(), strict=True)
            yield from zip(as_tuples, strengths[batch].tolist(), strict=True)

    def _counted(self) -> Mapping[str, Distribution[Any]]:
        return {"categories": self.categories}

    def _facts(self) -> dict[str, Any]:
        """Return the numbers of hands and of different strengths, and each category's count and probability."""
        facts: dict[str, Any] = {"hands": self.hands.size, "strengths": len(np.unique(self._census.strengths))}
        for name, count in self.categories.items():
            facts[name] = {"count": count, "probability": self.categories.probability(name)}
        return facts


def _by_winning_seats(counts: Counter[int], players: int) -> Distribution[tuple[int, ...]]:
    """Return counts by tuples of seats, from counts by bits. Each seat alone, and all together, are always listed."""
    seats = tuple(range(players))
    by_seats = {(seat,): 0 for seat in seats} | {seats: 0}
    for bits, count in (+counts).items():  # The plus drops the sets of winners that no board has.
        by_seats[tuple(seat for seat in seats if bits >> seat & 1)] = count
    fewest_winners_first = sorted(by_seats, key=lambda winners: (len(winners), winners))
    return Distribution({winners: by_seats[winners] for winners in fewest_winners_first})
