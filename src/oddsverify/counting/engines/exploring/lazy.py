"""A number computed from a draw that is left open. The draw is narrowed only as far as the game's questions need."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

from oddsverify.counting.engines.exploring import questions
from oddsverify.counting.engines.exploring.advice import BYTES, FEWER_VALUES, SUPPORTED
from oddsverify.counting.engines.exploring.domains import UNKNOWN, Bisection, Domain, Question, TooMuchWork, stretches
from oddsverify.counting.engines.exploring.formulas import DRAW, Formula
from oddsverify.counting.engines.exploring.walks import Walk, Wide
from oddsverify.errors import LimitError, OddsError

_NUMBERS = (int, bool, float, Fraction)
_BELOW_SHARED, _ABOVE_SHARED = -6, 257
_STEPS = 20_000  # For one question, and for each step of a formula that is longer than `_SHORT`, fewer.
_SHORT = 8
_LONGEST_SHIFT, _HIGHEST_POWER = 10_000, 16


class Lazy:
    __slots__ = ("_formula", "_value", "_walk", "_wide")
    __array_ufunc__ = None

    def __init__(self, walk: Walk, wide: Wide, formula: Formula = DRAW) -> None:
        self._walk, self._wide, self._formula = walk, wide, formula
        self._value: Any = UNKNOWN

    def _example(self) -> Any:
        return self._formula.at(self._wide.values.first)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._example())  # So that isinstance(rng.random(), float) is true.

    def offered(self) -> Any:
        """What the game is given: this stand-in, unless the game could see through it."""
        if self._walk.sees_through:
            return self._real()
        # `is` finds two small integers the same if they are equal. Of other numbers it promises nothing.
        is_exposed = self._walk.compares_identities and self._formula.is_whole
        if is_exposed and self._compare(operator.gt, _BELOW_SHARED) and self._compare(operator.lt, _ABOVE_SHARED):
            return self._real()
        return self

    def _ask(self, name: Any, question: Question, period: int | None, check: Callable[[], None] | None = None) -> Any:
        """The answer on this path, or UNKNOWN if finding the answers takes too long. `check` may refuse to try."""
        domain = self._wide.values
        if (answer := question(domain.first, domain.last)) is not UNKNOWN:
            return answer

        def parts() -> dict[Any, Domain]:
            if check:
                check()
            steps = _STEPS * _SHORT // max(_SHORT, len(self._formula.parts))
            if self._formula.is_monotone and name == "value" and [len(box.axes) for box in domain.boxes] == [1]:
                return stretches(domain.boxes[0], self._formula.as_chain())
            try:
                return Bisection(question, period, steps, per_answer=4 * domain.size.bit_length()).parts(domain)
            except TooMuchWork:
                return {UNKNOWN: domain}

        return self._walk.narrow(self._wide, name, parts)

    def _known(self) -> Any:
        """Its value, if that needs no fork."""
        if self._value is UNKNOWN:
            self._value = questions.value_of(self._formula)(self._wide.values.first, self._wide.values.last)
        return self._value

    def _refuse(self, count: int) -> NoReturn:
        walk = self._walk
        remedies = f"{FEWER_VALUES}. {BYTES}. {SUPPORTED}"
        advice = f"No draw is left open, as {walk.sees_through}" if walk.sees_through else remedies
        problem = f"the function needs the very value of a number that has about {count:,} of them"
        kind = OddsError if count > 1 << 40 else LimitError
        walk.stop(kind(f"after {walk.story()}, {problem}, past limit={walk.limit:,}. {advice}"))

    def _count(self) -> int:
        most = questions.most_values(self._formula, self._wide.values)
        is_few = most <= min(self._walk.limit, 1000)
        return most if is_few else questions.estimated_values(self._formula, self._wide.values)

    def _check_count(self) -> None:
        if (count := self._count()) > self._walk.limit:
            self._refuse(count)

    def _real(self) -> Any:
        """The value itself, on one path for each that it can have."""
        if self._known() is UNKNOWN:
            formula = self._formula
            value = self._ask("value", questions.value_of(formula), formula.period, self._check_count)
            self._value = self._from_operands() if value is UNKNOWN else value
        return self._value

    def _from_operands(self) -> Any:
        """Where bounds did not help: from the very values of what it was computed from."""
        step, operands = self._formula.step, self._formula.operands
        if step is None:
            self._refuse(self._wide.values.size)
        return step(*(Lazy(self._walk, self._wide, one)._real() if type(one) is Formula else one for one in operands))

    def _beside(self, other: Any) -> tuple[Any, Any]:
        """Both numbers, each made real if that is known, or if the two cannot stay open together."""
        if type(other) is Lazy and other._known() is UNKNOWN and self._known() is UNKNOWN:
            if other._wide is not self._wide:
                return (self._real(), other) if self._count() <= other._count() else (self, other._real())
            # Bounds say little of a remainder in a formula that does not repeat with it.
            repeating = [side for side in (self, other) if side._formula.period]
            if len(repeating) == 1 and questions.most_values(repeating[0]._formula, self._wide.values) <= 1000:
                repeating[0]._real()
        return _plain(self), _plain(other)

    def _compare(self, test: Any, other: Any) -> Any:
        if other is None or isinstance(other, (str, tuple)):
            return NotImplemented
        if type(other) is not Lazy and (type(other) not in _NUMBERS or other != other):
            return test(self._real(), other)
        left, right = self._beside(other)
        if left is not self:
            return test(left, right)
        theirs = right._formula if type(right) is Lazy else right
        periods = [side.period for side in (self._formula, theirs) if type(side) is Formula]
        period = math.lcm(*filter(None, periods)) if all(periods) else None
        name = test, None if type(right) is Lazy else right
        answer = self._ask(name, questions.comparison(test, self._formula, theirs), period)
        return test(self._real(), made_real(right)) if answer is UNKNOWN else answer

    def _then(self, step: Callable[..., Any], *operands: Any) -> Any:
        """The step on operands that are this number, or plain, or of the same draw. By default, on this one."""
        operands = tuple(map(_plain, operands or (self,)))
        if not any(type(one) is Lazy for one in operands):
            return step(*operands)
        try:
            is_whole = type(step(*(one._example() if type(one) is Lazy else one for one in operands))) is int
        except (ArithmeticError, ValueError):
            return step(*map(made_real, operands))
        formula = Formula(step, *(one._formula if type(one) is Lazy else one for one in operands), is_whole=is_whole)
        after = Lazy(self._walk, self._wide, formula)
        if after._ask("sound", questions.is_sound(formula), formula.period) is UNKNOWN:
            return step(*map(made_real, operands))
        return after.offered() if after._known() is UNKNOWN else after._known()

    def _operate(self, step: Any, other: Any, flipped: bool) -> Any:
        if type(other) is not Lazy and type(other) not in _NUMBERS:
            return step(other, self._real()) if flipped else step(self._real(), other)
        ours, theirs = self._beside(other)
        left, right = (theirs, ours) if flipped else (ours, theirs)
        if ours is not self:
            return step(left, right)
        if step in (operator.truediv, operator.floordiv):
            # A quotient has bounds on each side of zero.
            is_open = right < 0 or right > 0
        elif step is operator.and_ and flipped:
            return self._operate(step, other, flipped=False)
        else:
            is_open = step in (operator.add, operator.sub, operator.mul) or _stays_open(step, left, right)
        return self._then(step, left, right) if is_open else step(made_real(left), made_real(right))

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __int__(self) -> int:
        return int(made_real(self if self._formula.is_whole else self._then(math.trunc)))

    def __abs__(self) -> Any:
        return self._then(operator.neg if self._compare(operator.lt, 0) else operator.pos)

    def __round__(self, *places: Any) -> Any:
        places = tuple(map(made_real, places))
        return self._then(lambda value: round(value, *places))

    def __divmod__(self, other: Any) -> Any:
        return self._operate(operator.floordiv, other, False), self._operate(operator.mod, other, False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            self._walk.stop(OddsError(f"a wide draw was handed to code that asks for {name}. {SUPPORTED}"))
        return getattr(self._real(), name)


def made_real(value: Any) -> Any:
    return value._real() if type(value) is Lazy else value


def _plain(value: Any) -> Any:
    return value._known() if type(value) is Lazy and value._known() is not UNKNOWN else value


def _stays_open(step: Any, left: Any, right: Any) -> bool:
    """Whether a step on whole numbers has bounds. A remainder must also be known to repeat."""
    if type(left) is not Lazy or not left._formula.is_whole or type(right) is not int:
        return False
    if step in (operator.mod, operator.and_):
        return left._formula.drift is not None and (right > 0 or (right < 0 and step is operator.mod))
    most = {operator.rshift: _LONGEST_SHIFT, operator.lshift: _LONGEST_SHIFT, operator.pow: _HIGHEST_POWER}
    return 0 <= right <= most.get(step, -1)


for _name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"]:
    _op = getattr(operator, f"__{_name}__")
    setattr(Lazy, f"__{_name}__", lambda self, other, op=_op: self._operate(op, other, False))
    setattr(Lazy, f"__r{_name}__", lambda self, other, op=_op: self._operate(op, other, True))
for _op in (operator.lt, operator.gt, operator.le, operator.ge, operator.eq, operator.ne):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, other, op=_op: self._compare(op, other))
for _op in (operator.neg, operator.pos, operator.invert, math.floor, math.ceil, math.trunc):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, op=_op: self._then(op))
for _op in (operator.index, float, hash, str, repr, format):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, *rest, op=_op: op(self._real(), *rest))
