"""A number computed from one draw: its value at any value of the draw, and bounds on it over a range of those.

The steps are the game's own operations on real ints and floats, so rounding is part of the answer. Correctly rounded
arithmetic never reverses an order, so a step's extremes lie where its operands have theirs.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

Span = tuple[Any, Any]  # The least and the most that a number may be.
Drift = tuple[int, int]  # When the draw grows by the first, the number grows by the second.

_WRAPPING = (operator.mod, operator.and_)
_DIVIDING = (operator.truediv, operator.floordiv)
_LARGEST_FLOAT_QUOTIENT = 2**50  # Floor division of floats, unless by 1, rounds twice: harmless only below this.


def _span(step: Callable[..., Any], operands: list[Span]) -> Span | None:
    """None if nothing can be said."""
    (low, high), (least, most) = operands[0], operands[-1]
    if len(operands) == 1:
        corners = [step(low), step(high)]
    elif step in _DIVIDING and least <= 0 <= most:
        return None
    elif step is operator.mod and low // least != high // least:
        return (0, least - 1) if least > 0 else (least + 1, 0)
    elif step is operator.and_ and (low ^ high >= (least & -least) or low ^ high < 0):
        return 0, least
    else:
        corners = [step(low, least), step(high, least)]
        if least != most:
            corners += [step(low, most), step(high, most)]
        if step is operator.pow and low < 0 < high:
            corners.append(step(0, least))
    low, high = min(corners), max(corners)
    if isinstance(low, float):
        is_large = max(-low, high) > _LARGEST_FLOAT_QUOTIENT
        is_rounded_twice = step is operator.floordiv and is_large and not least == most == 1
        return None if is_rounded_twice or not all(map(math.isfinite, corners)) else (low, high)
    return low, high


def _drift(step: Callable[..., Any], operands: tuple[Any, ...]) -> Drift | None:
    drifts = [one.drift if type(one) is Formula else (1, 0) for one in operands]
    if None in drifts:
        return None
    period = math.lcm(*(drift[0] for drift in drifts if drift))
    gains = [drift[1] * (period // drift[0]) for drift in drifts if drift]
    if not any(gains):
        return period, 0
    if not all((one.kind if type(one) is Formula else type(one)) is int for one in operands):
        return None
    if step in (operator.add, operator.sub, operator.neg, operator.pos):
        return period, step(*gains)
    if step is operator.mul and (constants := [one for one in operands if type(one) is int]):
        return period, sum(gains) * constants[0]
    if len(operands) == 1 or type(by := operands[1]) is not int:
        return None
    if step is operator.lshift:
        return period, gains[0] << by
    sizes = {operator.floordiv: by, operator.mod: by, operator.and_: 1 << by.bit_length()}
    if not (size := 1 << by if step is operator.rshift else sizes.get(step)):
        return None
    turns = abs(size) // math.gcd(gains[0], size)
    return period * turns, 0 if step in _WRAPPING else gains[0] * turns // size


class Formula:
    """A `step` on `operands`, which are formulas of the same draw, or numbers. With no step it is the draw itself.

    Its `kind` is the type of its value when the draw is `example`, or None if it has no bounds there.
    It `is_monotone` if it has the draw once, and no step that turns or wraps round.
    """

    def __init__(self, step: Callable[..., Any] | None = None, *operands: Any, example: int = 0) -> None:
        self.step, self.operands = step, operands
        inner = [one for one in operands if type(one) is Formula]
        # All the formulas in it, each after its operands.
        self.parts: tuple[Formula, ...] = (*dict.fromkeys(part for one in inner for part in one.parts), self)
        span = self.over(example, example)
        self.kind = type(span[0]) if span else None
        self.drift: Drift | None = (1, 1) if step is None else _drift(step, operands)
        turns = step in (*_WRAPPING, operator.pow)
        self.is_monotone: bool = step is None or (len(inner) == 1 and inner[0].is_monotone and not turns)

    @property
    def period(self) -> int | None:
        """After how many values of the draw it repeats itself, if it does."""
        return self.drift[0] if self.drift and not self.drift[1] else None

    def at(self, draw: int) -> Any:
        """Its value, for a formula that has the draw once."""
        value = draw
        for part in self.parts[1:]:
            step: Any = part.step
            if len(operands := part.operands) == 1:
                value = step(value)
            else:
                value = step(value, operands[1]) if type(operands[0]) is Formula else step(operands[0], value)
        return value

    def over(self, low: int, high: int) -> Span | None:
        """Bounds on it for all draws from `low` to `high`. None if none are found, or if a step may fail."""
        spans: dict[Formula, Span] = {}
        try:
            for part in self.parts:
                operands = [spans[one] if type(one) is Formula else (one, one) for one in part.operands]
                if (span := _span(part.step, operands) if part.step else (low, high)) is None:
                    return None
                spans[part] = span
        except ArithmeticError:
            return None
        return spans[self]


DRAW = Formula()
