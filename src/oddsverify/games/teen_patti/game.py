"""The class `TeenPatti`, which takes hands as users write them and gives the game's odds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np

from oddsverify.arithmetic.reading import Number, whole
from oddsverify.counting.cards import DECK, Card, Hand, cards, ranks
from oddsverify.counting.distribution import Distribution
from oddsverify.counting.spaces.hands import Hands
from oddsverify.doubts import Accept, accepting
from oddsverify.errors import OddsError, check_known, short_repr
from oddsverify.games.game import Game
from oddsverify.games.ranking_check import RankingCheck, check_evaluator
from oddsverify.games.teen_patti import showdowns
from oddsverify.games.teen_patti.ranking import HandRanking
from oddsverify.games.teen_patti.rules import (
    CATEGORIES,
    SEQUENCES,
    TeenPattiRules,
    read_deck,
    read_order,
    read_sequences,
)
from oddsverify.games.titles import title_of

_KEYWORDS = (*(rule.name for rule in fields(TeenPattiRules)), "accept")
_TOO_FEW_JOKERS = "the deck has too few jokers: set jokers="


class TeenPatti(Game):
    """Teen Patti under any house rules, which combine freely.

    - `sequences`: the runs, listed with the strongest first.
    - `order`: the categories, listed with the strongest first.
    - `lowest_wins`: whether the weaker hand takes the pot, as in Muflis.
    - `wild`: the ranks whose cards are wild.
    - `jokers`: how many wild cards are added to the deck.
    - `dealt`: the cards in a hand, 3 or 4, of which the best three count.
    - `deck`: all the cards that are in play.
    - `accept`: the names of the doubts to accept.
    - `misspelt`: any other keyword, which is refused.

    Raises `OddsError` for an unknown keyword, rank or category, and `DoubtError` if the deck has no wild rank.

    >>> TeenPatti().category("As Js 7s"), TeenPatti(wild="AK47").category("As Js 7s")
    ('colour', 'trail')
    """

    name = "teen-patti"
    assumptions = (
        "The deck is fairly shuffled.",
        "The order within a category, the top run (A-K-Q, then A-2-3) and the rule for wild cards are our reading.",
        "A category's probability is that of being dealt it, not of winning with it.",
    )

    def __init__(
        self,
        *,
        sequences: str | Iterable[str] = SEQUENCES,
        order: str | Iterable[str] = CATEGORIES,
        lowest_wins: bool = False,
        wild: str | Iterable[str | int] = "",
        jokers: Number = 0,
        dealt: Number = 3,
        deck: Hand = DECK,
        accept: Accept = (),
        **misspelt: object,
    ) -> None:
        check_known("house rule", misspelt, _KEYWORDS)
        self._rules = TeenPattiRules(
            sequences=read_sequences(sequences),
            order=read_order(order),
            lowest_wins=lowest_wins,
            wild=ranks(wild),
            jokers=whole(jokers, "the number of jokers"),
            dealt=whole(dealt, "dealt"),
            deck=read_deck(deck),
        )
        self.name = title_of(self, TeenPatti, self._rules.unusual_keywords())
        self.deck = self._rules.cards_in_play
        self._index_of = {card: index for index, card in enumerate(self.deck)}
        self._ranking = HandRanking(self._rules)
        with accepting(accept):
            self._note(*self._rules.notes())

    def __repr__(self) -> str:
        keywords = [f"{rule}={value!r}" for rule, value in self._rules.unusual_keywords().items()]
        return f"TeenPatti({', '.join(keywords)})"

    @property
    def hands(self) -> Hands:
        """Every hand that can be dealt."""
        return Hands(self.deck, self._rules.dealt)

    def strength(self, hand: Hand) -> int:
        """A number that is greater for the `hand` that wins, and equal for hands that tie."""
        return self._ranking.strength(self._read_hand(hand))

    def category(self, hand: Hand) -> str:
        """The name of the category of a `hand`."""
        return self._ranking.category(self.strength(hand))

    @cached_property
    def categories(self) -> Distribution[str]:
        """The number of hands in each category, from trail to high card."""
        counts = dict.fromkeys(CATEGORIES, 0)
        for strength, count in Counter(self._ranking.strengths.tolist()).items():
            counts[self._ranking.category(strength)] += count
        return Distribution(counts)

    def showdown(self, hand: Hand, opponents: Number = 1, dead: Hand = ()) -> Distribution[str]:
        """The ordered deals to the `opponents` in which a `hand` beats them all, shares the top, or loses.

        `dead` cards are known to be out of the deck.

        >>> dict(TeenPatti().showdown("9s 9h Kd", opponents=1))
        {'win': 15608, 'tie': 3, 'lose': 2813}
        """
        opponent_count = whole(opponents, "the number of opponents", 1)
        held = self._read_hand(hand)
        gone = self._with_dead_cards(held, dead)
        return showdowns.showdown(self._ranking, self._ranking.strength(held), gone, opponent_count)

    def heads_up(self) -> Distribution[str]:
        """The first player's wins, ties and losses over every deal to two players."""
        return showdowns.heads_up(self._ranking)

    def check_ranking(self, evaluator: Callable[[tuple[Card, ...]], Any]) -> RankingCheck:
        """Check that `evaluator`, from a hand to anything ordered, ranks every hand as these rules do.

        It is handed tuples of cards, in varying orders.
        """
        ranking = self._ranking
        order = np.argsort(ranking.strengths, kind="stable")
        hands = np.array(self.deck, object)[ranking.hands[order]].tolist()
        weakest_first = zip(map(tuple, hands), ranking.strengths[order].tolist(), strict=True)
        return check_evaluator(evaluator, weakest_first, ranking.category, count=len(order))

    def _read_cards(self, given: Hand) -> list[int]:
        """Return the cards' indices in the deck. Raises `OddsError` for a card that is repeated or not in the deck."""
        try:
            return [self._index_of[card] for card in cards(given)]
        except KeyError as error:
            (card,) = error.args
            raise OddsError(f"the deck has no {card}" if card.rank else _TOO_FEW_JOKERS) from None

    def _read_hand(self, hand: Hand) -> list[int]:
        """Return the indices of a hand's cards. Raises `OddsError` unless it is a hand that can be dealt."""
        held = self._read_cards(hand)
        if len(held) != self._rules.dealt:
            raise OddsError(f"a hand is {self._rules.dealt} cards, but {short_repr(hand)} is {len(held)}")
        return held

    def _with_dead_cards(self, held: list[int], dead: Hand) -> list[int]:
        """Return the indices of the cards held and of the dead ones. Jokers are alike, so any spare one can be dead."""
        gone = [self.deck[index] for index in held]
        spare_jokers = [card for card in self.deck if not card.rank and card not in gone]
        for card in cards(dead):
            if not card.rank and not spare_jokers:
                raise OddsError(_TOO_FEW_JOKERS)
            gone.append(card if card.rank else spare_jokers.pop(0))
        return self._read_cards(gone)

    def _counted(self) -> Mapping[str, Distribution[Any]]:
        return {"categories": self.categories}

    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = {
            "hands": self.hands.size,
            "ordered_deals": math.perm(len(self.deck), self._rules.dealt),
            "runs": len(self._rules.sequences),
            "strengths": len(np.unique(self._ranking.strengths)),
        }
        for name, count in self.categories.items():
            facts[name] = {"count": count, "probability": self.categories.probability(name)}
        facts["trail.none_in_50"] = (1 - self.categories.probability("trail")) ** 50
        return facts
