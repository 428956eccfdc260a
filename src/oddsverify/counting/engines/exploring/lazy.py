"""A number computed from a draw that is left open. The draw is narrowed only as far as the game's questions need."""

from __future__ import annotations

import dis
import inspect
import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import numpy as np

from oddsverify.counting.engines.exploring import questions
from oddsverify.counting.engines.exploring.advice import BYTES, FEWER_VALUES, SUPPORTED
from oddsverify.counting.engines.exploring.domains import UNKNOWN
from oddsverify.counting.engines.exploring.formulas import Formula
from oddsverify.counting.engines.exploring.walks import Options, Walk, Wide
from oddsverify.errors import LimitError, OddsError

_NUMPYS = {kind for kind in np.sctypeDict.values() if np.dtype(kind).kind in "iuf"}
_PYTHONS = (int, bool, float, Fraction, Decimal)
_BELOW_SHARED, _ABOVE_SHARED = -6, 257
_LONGEST_SHIFT, _HIGHEST_POWER = 10_000, 16


def _is_comparing(asked: Any) -> bool:
    """Whether a frame was called by a Fraction or a Decimal on the left of a comparison."""
    caller = asked.f_back
    frame = caller.f_back if caller.f_code.co_qualname == "ABCMeta.__instancecheck__" else caller
    is_fractions = frame.f_code.co_qualname in ("Fraction._richcmp", "Fraction.__eq__")
    return is_fractions or dis.opname[frame.f_code.co_code[frame.f_lasti]] == "COMPARE_OP"


class Lazy:
    __slots__ = ("_formula", "_value", "_walk", "_wide")
    __array_ufunc__ = None

    def __init__(self, walk: Walk, wide: Wide, formula: Formula) -> None:
        self._walk, self._wide, self._formula = walk, wide, formula
        self._value: Any = UNKNOWN

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """So that isinstance(rng.random(), float) is true. A number that is not told so leaves a comparison to us."""
        return Lazy if _is_comparing(inspect.currentframe()) else self._formula.kind

    def offered(self) -> Any:
        """What the game is given: this stand-in, unless the game could see through it."""
        if self._walk.sees_through:
            return self._real()
        # `is` finds two small integers the same if they are equal. Of other numbers it promises nothing.
        is_exposed = self._walk.compares_identities and self._formula.kind is int
        if is_exposed and self._compare(operator.gt, _BELOW_SHARED) and self._compare(operator.lt, _ABOVE_SHARED):
            return self._real()
        return self

    def _narrow(self, name: Any, *question: Any) -> Any:
        """Fork among the answers to a question. The one on this path is UNKNOWN if finding them takes too long."""
        walk, wide = self._walk, self._wide

        def options() -> Options:
            if name == "value" and (count := self._count()) > walk.limit:
                self._refuse(count)
            return walk.answers.split(wide.values, *question), None, 1

        answer, wide.values = walk.fork(name, options)
        return answer

    def _known(self) -> Any:
        """Its value, if that needs no fork."""
        if self._value is UNKNOWN:
            self._value = self._walk.answers.throughout(questions.value, self._formula, self._wide.values)
        return self._value

    def _refuse(self, count: int) -> NoReturn:
        walk = self._walk
        remedies = f"{FEWER_VALUES}. {BYTES}. {SUPPORTED}"
        advice = f"No draw is left open, as {walk.sees_through}" if walk.sees_through else remedies
        problem = f"the function needs the very value of a number that has about {count:,} of them"
        kind = OddsError if count > 1 << 40 else LimitError
        walk.stop(kind(f"after {walk.story()}, {problem}, past limit={walk.limit:,}. {advice}"))

    def _count(self) -> int:
        return int(self._walk.answers.count(self._formula, self._wide.values, self._walk.limit))

    def _real(self) -> Any:
        """The value itself, on one path for each that it can have."""
        if self._known() is UNKNOWN:
            value = self._narrow("value", questions.value, self._formula)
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
        if type(other) is not Lazy:
            # Beside a Fraction, numpy's integers may wrap round.
            keeps_order = type(other) in _PYTHONS or (type(other) in _NUMPYS and self._formula.kind is not Fraction)
            return self if keeps_order and other == other and self._value is UNKNOWN else self._real(), other
        if other._known() is UNKNOWN and self._known() is UNKNOWN:
            if other._wide is not self._wide:
                return (self._real(), other) if self._count() <= other._count() else (self, other._real())
            # Bounds say little of a remainder in a formula that does not repeat with it.
            repeating = [side for side in (self, other) if side._formula.period]
            if len(repeating) == 1 and questions.most_values(repeating[0]._formula, self._wide.values) <= 1000:
                repeating[0]._real()
        return self if self._known() is UNKNOWN else self._value, other if other._known() is UNKNOWN else other._value

    def _compare(self, test: Any, other: Any) -> Any:
        if other is None or isinstance(other, (str, tuple)):
            return NotImplemented
        ours, other = self._beside(other)
        if ours is not self:
            return test(ours, other)
        question = questions.comparison, self._formula, test, other._formula if type(other) is Lazy else other
        if (answer := self._walk.answers.throughout(*question, self._wide.values)) is UNKNOWN:
            answer = self._narrow((test, None if type(other) is Lazy else other), *question)
        return test(self._real(), made_real(other)) if answer is UNKNOWN else answer

    def _then(self, step: Callable[..., Any], left: Any, right: Any = None) -> Any:
        """The step on one operand or two: this number, and perhaps one that is plain or of the same draw."""
        if self._value is UNKNOWN:
            first = left._formula if type(left) is Lazy else left
            second = right._formula if type(right) is Lazy else right
            sign = repr(first) if not first else repr(second) if second == 0 else None
            formula, is_sound, value = self._walk.answers.after(self._wide.values, step, first, second, sign)
            if value is not UNKNOWN:
                return value
            if is_sound is True or (formula and self._narrow("sound", questions.is_sound, formula) is True):
                return Lazy(self._walk, self._wide, formula).offered()
        return step(made_real(left)) if right is None else step(made_real(left), made_real(right))

    def _operate(self, step: Any, other: Any, flipped: bool) -> Any:
        ours, theirs = self._beside(other)
        left, right = (theirs, ours) if flipped and step is not operator.and_ else (ours, theirs)
        if ours is not self:
            return step(theirs, ours) if flipped else step(ours, theirs)
        if step in (operator.mul, operator.add, operator.sub):
            is_open = True
        elif step in (operator.truediv, operator.floordiv):
            is_open = right < 0 or right > 0  # A quotient has bounds on each side of zero.
        elif left is not self or self._formula.kind is not int:
            is_open = False
        elif step is operator.mod and _is_exact_in_floats(left, right):
            return left % int(right) * type(right)(1)
        else:
            is_open = type(right) is int and _stays_open(step, self._formula, right)
        return self._then(step, left, right) if is_open else step(made_real(left), made_real(right))

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __int__(self) -> int:
        return int(made_real(self if self._formula.kind is int else self._then(math.trunc, self)))

    def __abs__(self) -> Any:
        return self._then(operator.neg if self._compare(operator.lt, 0) else operator.pos, self)

    def __round__(self, places: Any = None) -> Any:
        return self._then(round, self, made_real(places))

    def __divmod__(self, other: Any) -> Any:
        return self._operate(operator.floordiv, other, False), self._operate(operator.mod, other, False)

    def _attribute(self, name: str) -> Any:
        if name.startswith("__"):
            self._walk.stop(OddsError(f"a wide draw was handed to code that asks for {name}. {SUPPORTED}"))
        return getattr(self._real(), name)


def made_real(value: Any) -> Any:
    return value._real() if type(value) is Lazy else value


def _is_exact_in_floats(whole: Any, modulus: Any) -> bool:
    """Whether the modulus is a float, and the remainder is that of two whole numbers."""
    is_whole_float = type(modulus) in (float, np.float64) and 0 < modulus <= 2**53 and modulus.is_integer()
    return bool(is_whole_float and -(2**53) <= whole <= 2**53)


def _stays_open(step: Any, left: Formula, right: int) -> bool:
    """Whether a step on whole numbers has bounds. A remainder must also be known to repeat."""
    if step in (operator.mod, operator.and_):
        return left.drift is not None and (right > 0 or (right < 0 and step is operator.mod))
    most = {operator.rshift: _LONGEST_SHIFT, operator.lshift: _LONGEST_SHIFT, operator.pow: _HIGHEST_POWER}
    return 0 <= right <= most.get(step, -1)


for _name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"]:
    _op = getattr(operator, f"__{_name}__")
    setattr(Lazy, f"__{_name}__", lambda self, other, op=_op: self._operate(op, other, False))
    setattr(Lazy, f"__r{_name}__", lambda self, other, op=_op: self._operate(op, other, True))
for _op in (operator.lt, operator.gt, operator.le, operator.ge, operator.eq, operator.ne):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, other, op=_op: self._compare(op, other))
for _op in (operator.neg, operator.pos, operator.invert, math.floor, math.ceil, math.trunc):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, op=_op: self._then(op, self))
for _op in (operator.index, float, complex, hash, str, repr, format):
    setattr(Lazy, f"__{_op.__name__}__", lambda self, *rest, op=_op: op(self._real(), *rest))
# All else that a real number has. With a `__getattr__`, Python would be slow to find every attribute of our own.
for _name in {name for kind in questions.NUMBERS for name in dir(kind)} - {*dir(Lazy), "__abstractmethods__"}:
    setattr(Lazy, _name, property(partial(Lazy._attribute, name=_name)))
