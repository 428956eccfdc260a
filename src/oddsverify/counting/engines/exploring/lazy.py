"""A number computed from a wide draw, kept unevaluated while the arithmetic is monotone.

The steps are the game's own operations on real ints and floats, so rounding is part of the answer.
Correctly rounded arithmetic never reverses an order, so a comparison cuts the draw's range in two.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from oddsverify.counting.engines.exploring.walks import Walk, Wide, size
from oddsverify.errors import LimitError, OddsError

SUPPORTED = (
    "random(), uniform() and wide integer draws support comparisons with a number; +, -, *, /, // and >> with a "
    "number; abs, floor, ceil, round, min and max; % and & on the draw itself; and anything once few values are left"
)
_NUMBERS = (int, bool, float, Fraction)
_SMALLEST_SHARED, _LARGEST_SHARED = -5, 256


def _first(low: int, high: int, test: Callable[[int], bool]) -> int:
    """The first place from `low` where `test` is true, given that it stays true; `high` if there is none."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


class Lazy:
    __slots__ = ("_steps", "_walk", "_wide")
    __array_ufunc__ = None

    def __init__(self, walk: Walk, wide: Wide, steps: tuple[Callable[[Any], Any], ...] = ()) -> None:
        self._walk, self._wide, self._steps = walk, wide, steps

    def _at(self, place: int) -> Any:
        value = self._wide.values[place]
        for step in self._steps:
            value = step(value)
        return value

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._at(0))  # So that isinstance(rng.random(), float) is true.

    def offered(self) -> Any:
        """What the game is given: this stand-in, unless the game could see through it."""
        if self._walk.sees_through:
            return self._real()
        # `is` finds two small integers the same if they are equal. Of other numbers it promises nothing.
        is_exposed = self._walk.compares_identities and type(self._at(0)) is int
        if is_exposed and self > _SMALLEST_SHARED - 1 and self < _LARGEST_SHARED + 1:
            return self._real()
        return self

    def _narrow(self, question: Any, parts: Callable[[], list[range]]) -> None:
        self._walk.narrow(self._wide, question, parts)

    def _split(self, test: Callable[[Any], Any], question: Any) -> bool:
        """Decide a test that changes at most once along the range."""
        values, first = self._wide.values, test(self._at(0))
        if first != test(self._at(-1)):

            def parts() -> list[range]:
                cut = _first(0, size(values), lambda place: test(self._at(place)) != first)
                return [values[:cut], values[cut:]]

            self._narrow(question, parts)
        return bool(test(self._at(0)))

    def _compare(self, op: Any, other: Any) -> Any:
        if type(other) is Lazy:
            return op(*_one_real(self, other))
        if other is None or isinstance(other, (str, tuple)):
            return NotImplemented
        if type(other) not in _NUMBERS:
            return op(self._real(), other)
        if op in (operator.eq, operator.ne):
            return (self._compare(operator.ge, other) and self._compare(operator.le, other)) == (op is operator.eq)
        return self._split(lambda value: op(value, other), (op, other))

    def _then(self, step: Callable[[Any], Any]) -> Any:
        if self._at(0) == self._at(-1):
            return step(self._at(0))
        after = Lazy(self._walk, self._wide, (*self._steps, step))
        try:
            ends = after._at(0), after._at(-1)
        except ArithmeticError:
            return step(self._real())
        if any(isinstance(end, float) and not math.isfinite(end) for end in ends):
            return step(self._real())
        return ends[0] if ends[0] == ends[1] else after.offered()

    def _operate(self, op: Any, other: Any, flipped: bool) -> Any:
        if type(other) is Lazy:
            pair = _one_real(self, other)
            return op(*(pair[::-1] if flipped else pair))
        step: Callable[[Any], Any] = partial(op, other) if flipped else lambda value: op(value, other)
        if type(other) not in _NUMBERS:
            return step(self._real())
        if op in (operator.add, operator.sub, operator.mul):
            return self._then(step)
        if op in (operator.truediv, operator.floordiv) and (flipped or other):
            if flipped and not (self < 0 or self > 0):  # A quotient is monotone on each side of zero.
                return step(self._at(0))
            after = self._then(step)
            # Floor division of floats rounds twice, which is harmless only while the quotient is small.
            ends = (after._at(0), after._at(-1)) if type(after) is Lazy and op is operator.floordiv else ()
            if not any(isinstance(end, float) and abs(end) > 2**50 for end in ends):
                return after
        elif type(other) is int and type(self._at(0)) is int:
            if op in (operator.rshift, operator.lshift) and other >= 0 and not flipped:
                return self._then(step)
            mask = op is operator.and_ and other >= 0 and not other & (other + 1)
            period = other + 1 if mask else abs(other) if op is operator.mod and not flipped else 0
            if not self._steps and 0 < period <= self._walk.limit:
                values = self._wide.values  # Draws a period apart leave the same remainder.
                self._narrow((op, other), lambda: [values[start::period] for start in range(period)])
                return step(self._at(0))
        return step(self._real())

    def _estimate(self) -> int:
        """About how many values there are, from the lengths of a few stretches of equal ones."""
        count = size(self._wide.values)
        near_ends = [count >> shift for shift in range(5, count.bit_length(), 2)]
        places = sorted({*(count * n // 16 for n in range(16)), *near_ends, *(count - gap for gap in near_ends)})

        def stretch(place: int) -> int:
            value = self._at(place)
            start = _first(0, place, lambda at: bool(self._at(at) == value))
            return _first(place, count, lambda at: bool(self._at(at) != value)) - start

        measured = [(place, stretch(place)) for place in places]
        return sum((b - a) // max(first, second) for (a, first), (b, second) in pairwise(measured))

    def _stretches(self) -> list[range]:
        values, limit = self._wide.values, self._walk.limit
        cuts, estimate = [0], self._estimate()
        while cuts[-1] < size(values):
            if max(estimate, len(cuts)) > limit:
                kind = OddsError if estimate > 1 << 40 else LimitError
                advice = f"No draw is left open, as {self._walk.sees_through}" if self._walk.sees_through else SUPPORTED
                self._walk.stop(
                    kind(
                        f"after {self._walk.story()}, the function needs the very value of a number that has about "
                        f"{max(estimate, len(cuts)):,} of them, past limit={limit:,}. {advice}"
                    )
                )
            value = self._at(cuts[-1])
            cuts.append(_first(cuts[-1], size(values), lambda place: bool(self._at(place) != value)))  # noqa: B023
        return [values[start:stop] for start, stop in pairwise(cuts)]

    def _real(self) -> Any:
        """The value itself, on one path for each that it can have."""
        if self._at(0) != self._at(-1):
            self._narrow("value", self._stretches)
        return self._at(0)

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __int__(self) -> int:
        truncated = self._then(math.trunc)
        return int(truncated._real() if type(truncated) is Lazy else truncated)

    def __abs__(self) -> Any:
        return self._then(operator.neg if self < 0 else operator.pos)

    def __round__(self, *places: Any) -> Any:
        return self._then(lambda value: round(value, *places))

    def __divmod__(self, other: Any) -> Any:
        return self._operate(operator.floordiv, other, False), self._operate(operator.mod, other, False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            self._walk.stop(OddsError(f"a wide draw was handed to code that asks for {name}. {SUPPORTED}"))
        return getattr(self._real(), name)

    def __lt__(self, other: Any) -> Any:
        return self._compare(operator.lt, other)

    def __gt__(self, other: Any) -> Any:
        return self._compare(operator.gt, other)


def made_real(value: Any) -> Any:
    return value._real() if type(value) is Lazy else value


def _one_real(a: Lazy, b: Lazy) -> tuple[Any, Any]:
    """Both numbers, with the one that has fewer values made real."""
    spreads = [abs(side._at(0) - side._at(-1)) if type(side._at(0)) is int else side._estimate() for side in (a, b)]
    return (a._real(), b) if spreads[0] <= spreads[1] else (a, b._real())


def _install() -> None:
    def define(name: str, method: Callable[..., Any]) -> None:
        setattr(Lazy, f"__{name}__", method)

    for name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"]:
        op = getattr(operator, f"__{name}__")
        define(name, lambda self, other, op=op: self._operate(op, other, False))
        define(f"r{name}", lambda self, other, op=op: self._operate(op, other, True))
    for op in (operator.le, operator.ge, operator.eq, operator.ne):
        define(op.__name__, lambda self, other, op=op: self._compare(op, other))
    for step in (operator.neg, operator.pos, operator.invert, math.floor, math.ceil, math.trunc):
        define(step.__name__, lambda self, step=step: self._then(step))
    for need in (operator.index, float, hash, str, repr, format):
        define(need.__name__, lambda self, *rest, need=need: need(self._real(), *rest))


_install()
