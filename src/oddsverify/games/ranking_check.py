"""Checking someone's hand evaluator against the true order of hands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Any

from oddsverify.counting.cards import Card
from oddsverify.counting.engines.brute_force import noting
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, short_repr
from oddsverify.result import Result

Hand = tuple[Card, ...]


@dataclass(frozen=True, repr=False)
class RankingCheck(Result):
    """The number `checked` and, on a fault, two `hands`: the first is `expected` to "beat" or "tie" the second.

    >>> from oddsverify.games import TeenPatti
    >>> check = TeenPatti().check_ranking(lambda hand: sorted(card.rank for card in hand)[::-1])
    >>> check.holds, check.expected
    (False, 'beat')
    """

    checked: int
    hands: tuple[Hand, Hand] | None = None
    expected: str | None = None
    _fault: str = ""

    @property
    def holds(self) -> bool:
        return self.hands is None

    @property
    def assumptions(self) -> tuple[str, ...]:
        return ("The evaluator's values are totally ordered, and the greater wins.",)

    def __str__(self) -> str:
        return self._fault or f"the evaluator orders all {self.checked:,} hands rightly"


def check_ranking(
    hands: Iterable[tuple[Hand, int]], evaluator: Callable[[Hand], Any], category: Callable[[int], str]
) -> RankingCheck:
    """Once hands are in their true order, an evaluator that is right about neighbours is right about all."""
    check_rule(evaluator)
    ranked = sorted(hands, key=lambda pair: pair[1])
    # Real deals are not sorted, so the hands take turns to come in each order of their cards.
    orders = list(permutations(range(len(ranked[0][0]))))
    shuffled = [
        (tuple(hand[at] for at in orders[turn % len(orders)]), true) for turn, (hand, true) in enumerate(ranked)
    ]
    valued = [(hand, true, noting(evaluator, hand)) for hand, true in shuffled]
    for (lower, low, low_value), (higher, high, high_value) in pairwise(valued):
        try:
            seen = "above" if low_value < high_value else "below" if high_value < low_value else "level with"
        except TypeError:
            raise OddsError(
                f"the evaluator's values {short_repr(low_value)} and {short_repr(high_value)} cannot be ordered"
            ) from None
        if seen != ("above" if high > low else "level with"):
            expected = "beat" if high > low else "tie"
            first, second = (
                f"{' '.join(map(str, hand))} ({category(true)})" for hand, true in ((higher, high), (lower, low))
            )
            fault = f"{first} should {expected} {second}, but the evaluator ranks it {seen} it"
            values = f": {short_repr(high_value)} against {short_repr(low_value)}"
            return RankingCheck(len(valued), (higher, lower), expected, fault + values)
    return RankingCheck(len(valued))
