"""What a game can ask of a formula, as questions about ranges of its draw; and how many values a formula has."""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from oddsverify.counting.engines.exploring.domains import UNKNOWN, Box, Domain, first_where
from oddsverify.counting.engines.exploring.formulas import Formula

NUMBERS = (int, float, Fraction, np.float64)  # What a formula may give.


def comparison(left: Formula, test: Callable[[Any, Any], Any], right: Any, values: Box | Domain) -> Any:
    """The test's own answer, which may be numpy's bool. numpy may round a side first, but that keeps its order."""
    ours = left.over(values.first, values.last)
    theirs = right.over(values.first, values.last) if type(right) is Formula else (right, right)
    with suppress(ArithmeticError):  # A bound may be too large for numpy.
        if ours and theirs:
            answer = test(ours[0], theirs[1])
            if test in (operator.eq, operator.ne):
                is_settled = ours[1] < theirs[0] or theirs[1] < ours[0] or ours == theirs[::-1]
            else:
                is_settled = answer == test(ours[1], theirs[0])
            return answer if is_settled else UNKNOWN
    return UNKNOWN


def value(formula: Formula, values: Box | Domain) -> Any:
    span = formula.over(values.first, values.last)
    return span[0] if span and span[0] == span[1] else UNKNOWN


def is_sound(formula: Formula, values: Box | Domain) -> Any:
    """True wherever no step fails or overflows."""
    return True if formula.over(values.first, values.last) else UNKNOWN


def most_values(formula: Formula, domain: Domain) -> int:
    span = formula.over(domain.first, domain.last)
    return min(domain.size, span[1] - span[0] + 1) if span and formula.kind is int else domain.size


def count_of_values(formula: Formula, domain: Domain, limit: int) -> int:
    """About how many values there are, from the lengths of a few stretches of equal ones. No figure rests on it."""
    if (most := most_values(formula, domain)) <= min(limit, 1000):
        return most
    count = min(domain.last - domain.first + 1, formula.period or domain.last - domain.first + 1)
    near_ends = [count >> shift for shift in range(5, count.bit_length(), 2)]
    places = sorted({*(count * n // 16 for n in range(16)), *near_ends, *(count - gap for gap in near_ends)})

    def stretch(place: int) -> int:
        there = formula.over(draw := domain.first + place, draw)
        start = first_where(domain.first, draw, lambda at: formula.over(at, at) == there)
        return max(1, first_where(draw, domain.first + count, lambda at: formula.over(at, at) != there) - start)

    measured = [(place, stretch(place)) for place in places]
    stretches = sum((b - a) // max(first, second) for (a, first), (b, second) in pairwise(measured))
    return min(stretches, most)
