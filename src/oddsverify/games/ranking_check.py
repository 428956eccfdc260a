"""Checking a user's hand evaluator against the true order of hands.

The hands are put in their true order. An evaluator that is right about each hand and the next is right about all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, pairwise, permutations
from operator import itemgetter
from typing import Any

from oddsverify.counting.cards import Card
from oddsverify.counting.engines.brute_force import call_noting_outcome
from oddsverify.counting.purity import pure
from oddsverify.counting.rules import check_rule
from oddsverify.errors import OddsError, short_repr
from oddsverify.result import Result

Cards = tuple[Card, ...]
Evaluator = Callable[[Cards], Any]


@dataclass(frozen=True, repr=False)
class RankingCheck(Result):
    """The number `checked` and, on a fault, two `hands`: the first is `expected` to "beat" or "tie" the second.

    >>> from oddsverify.games import TeenPatti
    >>> check = TeenPatti().check_ranking(lambda hand: sorted(card.rank for card in hand)[::-1])
    >>> check.holds, check.expected
    (False, 'beat')
    """

    checked: int
    hands: tuple[Cards, Cards] | None = None
    expected: str | None = None
    _fault: str = ""
    _out_of: int | None = None  # The number of all hands, if only some were tried.

    @property
    def holds(self) -> bool:
        return self.hands is None

    @property
    def assumptions(self) -> tuple[str, ...]:
        assumptions = ["The evaluator's values are totally ordered, and the greater wins."]
        if self._out_of:
            assumptions.append("Which suits the cards outside a flush have does not matter to the evaluator.")
        return tuple(assumptions)

    def __str__(self) -> str:
        if self._fault:
            return self._fault
        if self._out_of:
            return f"the evaluator orders rightly {self.checked:,} hands that stand for all {self._out_of:,}"
        return f"the evaluator orders all {self.checked:,} hands rightly"


def check_evaluator(
    evaluator: Evaluator,
    weakest_first: Iterable[tuple[Cards, int]],
    category: Callable[[int], str],
    *,
    count: int,
    out_of: int | None = None,
) -> RankingCheck:
    """Check an evaluator on `count` hands, which come in their true order, each with its true strength.

    `category` names the category of a strength. If the hands are only a sample, `out_of` is the number of all hands.
    Raises `OddsError` if two of the evaluator's values cannot be compared.
    """
    check_rule(evaluator)
    evaluated = _evaluated(weakest_first, pure(evaluator, "the evaluator"))
    for (previous_hand, previous_strength, previous_value), (hand, strength, value) in pairwise(evaluated):
        is_stronger = strength > previous_strength
        placing = _placing(value, previous_value)
        if placing == ("above" if is_stronger else "level with"):
            continue
        expected = "beat" if is_stronger else "tie"
        first = _described(hand, category(strength))
        second = _described(previous_hand, category(previous_strength))
        values = f"{short_repr(value)} against {short_repr(previous_value)}"
        fault = f"{first} should {expected} {second}, but the evaluator ranks it {placing} it: {values}"
        return RankingCheck(count, (hand, previous_hand), expected, fault, out_of)
    return RankingCheck(count, _out_of=out_of)


def _evaluated(hands: Iterable[tuple[Cards, int]], evaluator: Evaluator) -> Iterator[tuple[Cards, int, Any]]:
    """Yield each hand as the evaluator saw it, its true strength, and the evaluator's value.

    Real deals are not sorted, so the hands take turns to come in each order of their cards.
    """
    shuffles = None
    for hand, strength in hands:
        if shuffles is None:
            shuffles = cycle([itemgetter(*order) for order in permutations(range(len(hand)))])
        shuffled = next(shuffles)(hand)
        yield shuffled, strength, call_noting_outcome(evaluator, shuffled)


def _placing(value: Any, other: Any) -> str:
    """Say where one of the evaluator's values stands to another: "above", "below" or "level with"."""
    try:
        if other < value:
            return "above"
        return "below" if value < other else "level with"
    except TypeError:
        problem = f"the evaluator's values {short_repr(other)} and {short_repr(value)} cannot be ordered"
        raise OddsError(f"{problem}: return a number, or a tuple of numbers, for every hand") from None


def _described(hand: Cards, category: str) -> str:
    return f"{' '.join(map(str, hand))} ({category})"
