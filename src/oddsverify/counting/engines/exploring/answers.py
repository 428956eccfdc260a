"""Caching what is worked out about open draws, for every path that asks the same question of the same values.

An *open* draw is one whose value has not been chosen, because it has too many to try each. Its *domain* is the values
that it may still have, kept in *boxes* of evenly spaced values. A *formula* is the game's arithmetic on the draw, made
of *steps*. A *question* gives the answer that a formula has for all of some values, or UNKNOWN.
"""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from oddsverify.counting.engines.exploring import questions
from oddsverify.counting.engines.exploring.domains import UNKNOWN, Domain
from oddsverify.counting.engines.exploring.fork_options import ForkOptions
from oddsverify.counting.engines.exploring.formulas import Formula, Step
from oddsverify.counting.engines.exploring.splitting import Bisection, TooMuchWork, split_monotone

T = TypeVar("T")

# One split may ask so often about a short formula, and in proportion less about a long one. A larger budget would keep
# more draws open, but waste more time on a split that fails.
_MOST_QUESTIONS = 20_000
_SHORT_FORMULA = 8  # In steps.
_CACHE_SIZE = 4096  # This trades memory against working an answer out again.
_TESTS_OF_ORDER = (operator.lt, operator.le, operator.gt, operator.ge)


class StepResult(NamedTuple):
    """What is known, without a fork, of one more step of arithmetic on an open draw."""

    formula: Formula | None  # None if the step fails, or gives a kind of number that may wrap round.
    is_sound: Any  # True if the step neither fails nor overflows anywhere in the domain, and otherwise UNKNOWN.
    value: Any  # The result if it is the same throughout the domain, and otherwise UNKNOWN.


class Answers:
    """The caches of one search. Each result depends on the arguments alone, so forgetting one only costs time."""

    def __init__(self) -> None:
        # Domains and formulas are keys by identity, so these two caches are what lets the others find anything.
        self.domain = _cached(Domain.of_range)
        self.after_step = _cached(_after_step)
        # `throughout(question, formula, ..., domain)` is the one answer for the whole domain, or UNKNOWN.
        self.throughout: Callable[..., Any] = _cached(operator.call)
        self.fork = _cached(_fork)
        self.count_of_values = _cached(questions.count_of_values)
        # The long tables of weights that `choices` has read. `generator` keeps them, and says what the entries are.
        self.weight_tables: dict[object, Any] = {}


def _cached(work: Callable[..., T]) -> Callable[..., T]:
    """Give a cached version of `work`. The cache is typed, since 2, 2.0 and numpy's 2 give different answers."""
    # Bounds try values that the game may never meet, so numpy's warnings about those are not the user's concern.
    without_warnings = np.errstate(all="ignore")(work)
    return lru_cache(_CACHE_SIZE, typed=True)(without_warnings)


def _after_step(domain: Domain, step: Step, left: Any, right: Any, zero: str | None) -> StepResult:
    """Apply a step to one operand, or to two unless `right` is None.

    `zero` is the text of an operand that is zero. It only keeps 0.0 and -0.0 apart as keys of the cache.
    """
    operands = (left,) if right is None else (left, right)
    formula = Formula(step, *operands, example=domain.first)
    if formula.kind not in questions.NUMBERS:
        return StepResult(None, UNKNOWN, UNKNOWN)
    return StepResult(formula, questions.is_sound(formula, domain), questions.value(formula, domain))


def _fork(domain: Domain, *question: Any) -> ForkOptions:
    """Give a fork among the answers to a question, which is a function of `questions` and its arguments."""
    parts = _split(domain, *question)
    return ForkOptions(parts, weights=[part.size for _, part in parts], total=1)


def _monotone_answer(question: Callable[..., Any], formula: Formula, *rest: Any) -> Callable[[int], Any] | None:
    """Give the answer as a function of the draw, if it never comes back once it has changed. Otherwise give None.

    The end of each stretch of such an answer can be sought directly, which is many times quicker than by bounds.
    """
    if not formula.is_monotone:
        return None
    if question is questions.value:
        return formula.value_at
    if question is questions.comparison:
        test, other = rest
        if test in _TESTS_OF_ORDER and type(other) is not Formula:
            return lambda draw: test(formula.value_at(draw), other)
    return None


def _split(domain: Domain, question: Callable[..., Any], formula: Formula, *rest: Any) -> list[tuple[Any, Domain]]:
    """List each answer to `question(formula, *rest, values)`, with the part of the domain that gives it.

    If finding them takes too long, the whole domain is one part, whose answer is UNKNOWN.
    """
    is_one_run = len(domain.boxes) == 1 and len(domain.boxes[0].axes) == 1
    if is_one_run and (answer_at := _monotone_answer(question, formula, *rest)):
        with suppress(ArithmeticError):  # A value may be too large to compare with one of numpy's numbers.
            return list(split_monotone(domain.boxes[0], answer_at).items())
    formulas = [argument for argument in (formula, *rest) if type(argument) is Formula]
    bisection = Bisection(
        partial(question, formula, *rest),
        period=math.lcm(*(each.period or 0 for each in formulas)),  # This is 0 unless all of them repeat.
        budget=_MOST_QUESTIONS * _SHORT_FORMULA // max(_SHORT_FORMULA, len(formula.parts)),
        # Finding where an answer begins and ends takes a few questions for each halving of the domain.
        bonus_per_answer=4 * domain.size.bit_length(),
    )
    try:
        return list(bisection.split(domain).items())
    except TooMuchWork:
        return [(UNKNOWN, domain)]
