"""What is worked out about open draws once, and used on every path that asks the same of the same values."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from oddsverify.counting.engines.exploring import questions
from oddsverify.counting.engines.exploring.domains import UNKNOWN, Bisection, Domain, TooMuchWork, stretches
from oddsverify.counting.engines.exploring.formulas import Formula

_STEPS = 20_000  # For one question, and for each step of a formula that is longer than `_SHORT`, fewer.
_SHORT = 8
_MOST_KEPT = 4096


def _split(domain: Domain, question: Callable[..., Any], formula: Formula, *rest: Any) -> list[tuple[Any, Domain]]:
    """Each answer with its part of the domain. The only answer is UNKNOWN if finding them takes too long."""
    if question is questions.value and formula.is_monotone and [len(box.axes) for box in domain.boxes] == [1]:
        return list(stretches(domain.boxes[0], formula.at).items())
    periods = [one.period or 0 for one in (formula, *rest) if type(one) is Formula]
    steps = _STEPS * _SHORT // max(_SHORT, len(formula.parts))
    bisection = Bisection(partial(question, formula, *rest), math.lcm(*periods), steps, 4 * domain.size.bit_length())
    try:
        return list(bisection.parts(domain).items())
    except TooMuchWork:
        return [(UNKNOWN, domain)]


def _after(domain: Domain, step: Callable[..., Any], left: Any, right: Any, sign: Any) -> tuple[Any, Any, Any]:
    """A step's formula, with whether it is sound and its value, if those are the same throughout the domain.

    It has no formula if it fails, or gives a number that may wrap round. `sign` only keeps 0.0 and -0.0 apart as keys.
    """
    formula = Formula(step, *((left,) if right is None else (left, right)), example=domain.first)
    if formula.kind not in questions.NUMBERS:
        return None, UNKNOWN, UNKNOWN
    return formula, questions.is_sound(formula, domain), questions.value(formula, domain)


def _kept(work: Callable[..., Any]) -> Callable[..., Any]:
    """Domains and formulas are keys by identity. Numbers are keys with their types, as 2, 2.0 and numpy's 2 differ."""
    return lru_cache(_MOST_KEPT, typed=True)(np.errstate(all="ignore")(work))


class Answers:
    """Each member depends on its arguments alone, so forgetting a result costs time and changes nothing."""

    def __init__(self) -> None:
        self.domain = _kept(Domain.of_range)
        self.after = _kept(_after)
        self.throughout = _kept(operator.call)  # Of a question, what it is about, and a domain.
        self.split = _kept(_split)
        self.count = _kept(questions.count_of_values)
