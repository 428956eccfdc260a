"""The stand-in for a number that is computed from an open draw.

Arithmetic on it only builds a formula. A comparison forks the path, once for each answer, and narrows the draw to
the values that give that answer. For any other use the number is *made real*: the path forks once for each value
that it can have. That is always right, and is refused if the values are too many.

An *open* draw is one whose value has not been chosen, because it has too many to try each. Its *domain* is the values
that it may still have on this path. A *formula* is the game's arithmetic on the draw, one *step* or operation at a
time, and gives bounds over any range of the draw. A step is *sound* where it neither fails nor overflows. UNKNOWN is
the answer to a question that the bounds do not settle for the whole domain.
"""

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
from oddsverify.counting.engines.exploring.fork_options import ForkOptions
from oddsverify.counting.engines.exploring.formulas import Formula, Step
from oddsverify.counting.engines.exploring.walks import OpenDraw, Walk
from oddsverify.errors import LimitError, OddsError

_NUMPY_NUMBERS = {kind for kind in np.sctypeDict.values() if np.dtype(kind).kind in "iuf"}
_PYTHON_NUMBERS = (int, bool, float, Fraction, Decimal)
_SHARED_INTS = range(-5, 257)  # CPython has a single object for each of these.
# Past these right operands, the bounds would be numbers too long to work with.
_LARGEST_OPERANDS: dict[Step, int] = {operator.rshift: 10_000, operator.lshift: 10_000, operator.pow: 16}
_ALWAYS_BOUNDED = frozenset({operator.__add__, operator.__sub__, operator.__mul__})
_BEYOND_ANY_LIMIT = 1 << 40  # For so many values, raising the limit is no remedy.


class OpenNumber:
    """The value of a `formula` of an open `draw`, in one walk. It passes for an int, a float or a Fraction.

    Most of its special methods are added at the end of this file.
    """

    __slots__ = ("_draw", "_formula", "_hold", "_value", "_walk")
    __array_ufunc__ = None  # So that numpy's numbers leave an operation to us.

    def __init__(self, walk: Walk, draw: OpenDraw, formula: Formula) -> None:
        self._walk = walk
        self._draw = draw
        self._hold = draw.hold()
        self._formula = formula
        self._value: Any = UNKNOWN  # Its real value, once that has been found.

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """The type that it passes for, so that `isinstance(rng.random(), float)` is true.

        A Fraction or a Decimal on the left of a comparison is told the truth, and so leaves the comparison to us.
        """
        return OpenNumber if _is_asked_by_comparison(inspect.currentframe()) else self._formula.kind

    def offered(self) -> Any:
        """Give what the game gets: this stand-in, or the real number if the game could tell the two apart."""
        if self._walk.why_no_stand_ins:
            return self._real()
        # `is` finds two small integers the same if they are equal. Of other numbers it promises nothing.
        if self._walk.compares_identities and self._formula.kind is int and self._is_shared_int():
            return self._real()
        return self

    def _is_shared_int(self) -> Any:
        """Tell whether this is one of the small integers that CPython has a single object for. This may fork."""
        is_above_start = self._compare(operator.gt, _SHARED_INTS.start - 1)
        return is_above_start and self._compare(operator.lt, _SHARED_INTS.stop)

    # Finding its value.

    def _known_value(self) -> Any:
        """Give its value if every value left to the draw gives the same, and otherwise UNKNOWN. This never forks."""
        if self._value is UNKNOWN:
            self._value = self._walk.answers.throughout(questions.value, self._formula, self._draw.domain)
        return self._value

    def _real(self) -> Any:
        """Give its value, with a fork among all that it can have."""
        return self._fork_on_value() if self._known_value() is UNKNOWN else self._value

    def _fork_on_value(self) -> Any:
        """Fork among the values of a number that is not known to have just one, and give this path's."""
        value = self._walk.ask(self._draw, "value", self._value_options)
        self._value = self._real_from_operands() if value is UNKNOWN else value
        return self._value

    def _value_options(self, label: object) -> ForkOptions:
        """Give a fork among its values. Too many are refused on an estimate, before the work of finding them."""
        count = self._count_of_values()
        if count > self._walk.limit:
            self._refuse(count)
        return self._options(questions.value, self._formula)

    def _real_from_operands(self) -> Any:
        """Give its value where bounds did not find it, by making real the numbers that it was computed from.

        The draw itself has no operands, so if it comes to that the run is refused.
        """
        step = self._formula.step
        if step is None:
            self._refuse(self._draw.domain.size)
        operands = []
        for operand in self._formula.operands:
            if type(operand) is Formula:
                operand = OpenNumber(self._walk, self._draw, operand)._real()
            operands.append(operand)
        return step(*operands)

    def _fork(self, label: object, *question: Any) -> Any:
        """Fork among the answers to a question, narrow the draw to this path's part, and give this path's answer.

        `question` is a function of `questions` and its arguments. The answer is UNKNOWN if splitting takes too long.
        `label` lets the walk check that the game asks the same here in every run.
        """
        return self._walk.ask(self._draw, label, lambda _: self._options(*question))

    def _options(self, *question: Any) -> ForkOptions:
        """Give a fork among the answers to a question, each with the part of the domain that gives it."""
        return self._walk.answers.fork(self._draw.domain, *question)

    def _count_of_values(self) -> int:
        """Estimate how many different values this number can still have."""
        return self._walk.answers.count_of_values(self._formula, self._draw.domain, self._walk.limit)

    def _refuse(self, count: int) -> NoReturn:
        """End the run, because the game needs the very value of a number that has `count` of them."""
        walk = self._walk
        if walk.why_no_stand_ins:
            advice = f"No draw is left open, as {walk.why_no_stand_ins}"
        else:
            advice = f"{FEWER_VALUES}. {BYTES}. {SUPPORTED}"
        problem = f"the function needs the very value of a number that has about {count:,} of them"
        kind = OddsError if count > _BEYOND_ANY_LIMIT else LimitError
        walk.stop(kind(f"after {walk.story()}, {problem}, past limit={walk.limit:,}. {advice}"))

    # Comparisons and arithmetic.

    def _paired_with(self, other: Any) -> tuple[Any, Any]:
        """Give this number and another, each made real if its value is known or if the two cannot stay open together.

        If both are still open afterwards, they are of the same draw.
        """
        if type(other) is not OpenNumber:
            # Bounds hold only if arithmetic with the other number keeps the order of values. Beside a Fraction,
            # numpy's integers may wrap round.
            keeps_order = type(other) in _PYTHON_NUMBERS or (
                type(other) in _NUMPY_NUMBERS and self._formula.kind is not Fraction
            )
            if keeps_order and other == other and self._value is UNKNOWN:  # Only a NaN differs from itself.
                return self, other
            return self._real(), other

        if other._draw is not self._draw:  # The forks of each may now depend on the other being open.
            self._draw.can_close = False
            other._draw.can_close = False
        if other._known_value() is UNKNOWN and self._known_value() is UNKNOWN:
            if other._draw is not self._draw:  # A formula has one draw, so the number with fewer values is made real.
                if self._count_of_values() <= other._count_of_values():
                    return self._real(), other
                return self, other._real()
            # Bounds say little of a remainder in a formula that does not repeat with it.
            # So if just one of the two repeats, and it has few values, it is made real.
            repeating = [number for number in (self, other) if number._formula.period]
            if len(repeating) == 1:
                (remainder,) = repeating
                if questions.most_values(remainder._formula, self._draw.domain) <= questions.FEW_VALUES:
                    remainder._real()
        return self._real_if_known(), other._real_if_known()

    def _real_if_known(self) -> Any:
        """Give its real value if only one is left, and otherwise this stand-in. This never forks."""
        return self if self._known_value() is UNKNOWN else self._value

    def _compare(self, test: Callable[[Any, Any], Any], other: Any) -> Any:
        """Give `test(self, other)`, with a fork if the values left to the draw do not all give the same answer."""
        # No number equals these, so Python can answer without the draw being made real.
        if other is None or isinstance(other, (str, tuple)):
            return NotImplemented
        this, other = self._paired_with(other)
        if this is not self:
            return test(this, other)
        is_other_open = type(other) is OpenNumber
        question = questions.comparison, self._formula, test, other._formula if is_other_open else other
        answer = self._walk.answers.throughout(*question, self._draw.domain)
        if answer is UNKNOWN:
            label = test, None if is_other_open else other
            answer = self._fork(label, *question)
        if answer is UNKNOWN:  # Splitting the domain took too long.
            return test(self._real(), made_real(other))
        return answer

    def _operate(self, step: Step, other: Any, is_reflected: bool) -> Any:
        """Give `step(self, other)`, or if it `is_reflected`, `step(other, self)`. The result stays open if it can."""
        this, other = self._paired_with(other)
        if this is not self:
            return step(other, this) if is_reflected else step(this, other)
        if is_reflected and step is not operator.and_:  # A formula has its mask on the right.
            left = other
            right = self
        else:
            left = self
            right = other

        if step in _ALWAYS_BOUNDED:
            stays_open = True
        elif step in (operator.truediv, operator.floordiv):
            stays_open = right < 0 or right > 0  # A quotient has bounds on each side of zero, so this may fork.
        elif left is not self or self._formula.kind is not int:
            # The other operators have bounds only for an open integer on the left.
            stays_open = False
        elif step is operator.mod and _is_whole_float_remainder(left, right):
            # Only a remainder of integers is known to repeat, so that is taken, and then made a float.
            one_as_float = type(right)(1)
            return (left % int(right)) * one_as_float
        else:
            stays_open = type(right) is int and _has_bounds(step, self._formula, right)
        if stays_open:
            return self._apply(step, left, right)
        return step(made_real(left), made_real(right))

    def _apply(self, step: Step, left: Any, right: Any = None) -> Any:
        """Give the result of a step on `left`, and on `right` unless that is None. It stays open if the step is sound.

        One operand is this number. The other is a real number, or an open one of the same draw.

        If the step may fail for some values of the draw, the path forks to set those apart. Where it is not shown to be
        sound it is done on real numbers, so that the game meets Python's own error.
        """
        if self._value is UNKNOWN:
            first = left._formula if type(left) is OpenNumber else left
            second = right._formula if type(right) is OpenNumber else right
            zero = None  # The cache would take 0.0 and -0.0 for one key.
            if not first:
                zero = repr(first)
            elif second == 0:
                zero = repr(second)
            formula, is_sound, value = self._walk.answers.after_step(self._draw.domain, step, first, second, zero)
            if value is not UNKNOWN:
                return value
            if formula is not None:
                if is_sound is UNKNOWN:
                    is_sound = self._fork("sound", questions.is_sound, formula)
                if is_sound is True:
                    return OpenNumber(self._walk, self._draw, formula).offered()
        if right is None:
            return step(made_real(left))
        return step(made_real(left), made_real(right))

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __int__(self) -> int:
        # Python wants a real int here. Truncating first makes a path for each int, and not for each float.
        whole = self if self._formula.kind is int else self._apply(math.trunc, self)
        return int(whole._real() if type(whole) is OpenNumber else whole)

    def __abs__(self) -> Any:
        """Fork on the sign, since bounds are taken at the ends of a range, and `abs` turns at zero."""
        is_negative = self._compare(operator.lt, 0)
        return self._apply(operator.neg if is_negative else operator.pos, self)

    def __round__(self, places: Any = None) -> Any:
        return self._apply(round, self, made_real(places))

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        quotient = self._operate(operator.floordiv, other, is_reflected=False)
        remainder = self._operate(operator.mod, other, is_reflected=False)
        return quotient, remainder

    def _real_attribute(self, name: str) -> Any:
        """Give an attribute of the real number. A special one, such as numpy's `__array__`, ends the run."""
        if name.startswith("__"):
            self._walk.stop(OddsError(f"a wide draw was handed to code that asks for {name}. {SUPPORTED}"))
        return getattr(self._real(), name)


def made_real(value: Any) -> Any:
    """Give the real value of an open number, with a fork among all that it can have. Anything else is given back."""
    return value._real() if type(value) is OpenNumber else value


def _is_asked_by_comparison(frame: Any) -> bool:
    """Tell whether this frame of `__class__` was called by a Fraction or a Decimal on the left of a comparison."""
    caller = frame.f_back
    if caller.f_code.co_qualname == "ABCMeta.__instancecheck__":
        caller = caller.f_back
    if caller.f_code.co_qualname in ("Fraction._richcmp", "Fraction.__eq__"):
        return True
    # Decimal is written in C and has no frame, so the caller is the code that compares.
    opcode: int = caller.f_code.co_code[caller.f_lasti]
    return dis.opname[opcode] == "COMPARE_OP"


def _is_whole_float_remainder(whole: Any, modulus: Any) -> bool:
    """Tell whether `whole % modulus` has a float for a modulus, and yet is exactly a remainder of two integers.

    Floats hold every integer only up to 2**53, so both numbers must be within that. Asking it of an open number may
    fork.
    """
    is_whole_float = type(modulus) in (float, np.float64) and 0 < modulus <= 2**53 and modulus.is_integer()
    return bool(is_whole_float and -(2**53) <= whole <= 2**53)


def _has_bounds(step: Step, left: Formula, right: int) -> bool:
    """Tell whether a step on integers has useful bounds. A remainder has them only if it is known to repeat.

    It repeats if the left operand has a *drift*, which is a fixed gain over each period of the draw. An `&` with a
    positive mask is a kind of remainder.
    """
    if step is operator.mod:
        return left.drift is not None and right != 0
    if step is operator.and_:
        return left.drift is not None and right > 0
    return step in _LARGEST_OPERANDS and 0 <= right <= _LARGEST_OPERANDS[step]


def _add_special_methods() -> None:
    """Give `OpenNumber` the operators, the conversions and the attributes of a real number."""

    def binary(step: Step, is_reflected: bool) -> Step:
        return lambda number, other: number._operate(step, other, is_reflected)

    def comparing(test: Step) -> Step:
        return lambda number, other: number._compare(test, other)

    def unary(step: Step) -> Step:
        return lambda number: number._apply(step, number)

    def converting(convert: Step) -> Step:
        return lambda number, *arguments: convert(number._real(), *arguments)

    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"):
        step = getattr(operator, f"__{name}__")
        setattr(OpenNumber, f"__{name}__", binary(step, is_reflected=False))
        setattr(OpenNumber, f"__r{name}__", binary(step, is_reflected=True))
    for test in (operator.lt, operator.gt, operator.le, operator.ge, operator.eq, operator.ne):
        setattr(OpenNumber, f"__{test.__name__}__", comparing(test))
    for step in (operator.neg, operator.pos, operator.invert, math.floor, math.ceil, math.trunc):
        setattr(OpenNumber, f"__{step.__name__}__", unary(step))
    for convert in (operator.index, float, complex, hash, str, repr, format):
        setattr(OpenNumber, f"__{convert.__name__}__", converting(convert))

    # The rest are properties, since with a `__getattr__` Python would be slow to find every attribute of our own.
    attributes = {name for kind in questions.NUMBERS for name in dir(kind)}
    for name in attributes - {*dir(OpenNumber), "__abstractmethods__"}:
        setattr(OpenNumber, name, property(partial(OpenNumber._real_attribute, name=name)))


_add_special_methods()
