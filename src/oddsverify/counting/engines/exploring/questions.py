"""What a game can ask of a formula, as questions about ranges of its draw; and how many values a formula has."""

import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from oddsverify.counting.engines.exploring.domains import UNKNOWN, Domain, Question, first_where
from oddsverify.counting.engines.exploring.formulas import Formula


def comparison(test: Callable[[Any, Any], Any], left: Formula, right: Any) -> Question:
    def question(low: int, high: int) -> Any:
        ours, theirs = left.over(low, high), right.over(low, high) if type(right) is Formula else (right, right)
        if ours is None or theirs is None:
            return UNKNOWN
        if test in (operator.eq, operator.ne):
            are_apart = ours[1] < theirs[0] or theirs[1] < ours[0]
            are_equal = ours[0] == ours[1] == theirs[0] == theirs[1]
            return bool(test(ours[0], theirs[0])) if are_apart or are_equal else UNKNOWN
        answer = bool(test(ours[0], theirs[1]))
        return answer if answer == test(ours[1], theirs[0]) else UNKNOWN

    return question


def value_of(formula: Formula) -> Question:
    def question(low: int, high: int) -> Any:
        span = formula.over(low, high)
        return span[0] if span and span[0] == span[1] else UNKNOWN

    return question


def is_sound(formula: Formula) -> Question:
    """True wherever no step fails or overflows."""
    return lambda low, high: True if formula.over(low, high) else UNKNOWN


def most_values(formula: Formula, domain: Domain) -> int:
    span = formula.over(domain.first, domain.last)
    return min(domain.size, span[1] - span[0] + 1) if span and formula.is_whole else domain.size


def estimated_values(formula: Formula, domain: Domain) -> int:
    """About how many values there are, from the lengths of a few stretches of equal ones. No figure rests on it."""
    count = min(domain.last - domain.first + 1, formula.period or domain.last - domain.first + 1)
    near_ends = [count >> shift for shift in range(5, count.bit_length(), 2)]
    places = sorted({*(count * n // 16 for n in range(16)), *near_ends, *(count - gap for gap in near_ends)})

    def value(place: int) -> Any:
        return formula.over(domain.first + place, domain.first + place)

    def stretch(place: int) -> int:
        there = value(place)
        start = first_where(0, place, lambda at: bool(value(at) == there))
        return max(1, first_where(place, count, lambda at: bool(value(at) != there)) - start)

    measured = [(place, stretch(place)) for place in places]
    stretches = sum((b - a) // max(first, second) for (a, first), (b, second) in pairwise(measured))
    return min(stretches, most_values(formula, domain))
