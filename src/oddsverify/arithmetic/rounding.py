"""Rounding an exact number to a multiple of a unit."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar, cast

from oddsverify.errors import unknown

if TYPE_CHECKING:
    from numpy.typing import NDArray

Whole = TypeVar("Whole", int, "NDArray[Any]")


def _half_up(units: Fraction) -> int:
    return math.floor(units + Fraction(1, 2))


ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "down": math.floor,
    "up": math.ceil,
    "half-up": _half_up,
    "half-even": round,
}


def check_rounding(rounding: str) -> str:
    """The name of a rounding. Raises `OddsError` for one that we do not have."""
    if rounding not in ROUNDINGS:
        raise unknown("rounding", rounding, ROUNDINGS)
    return rounding


def round_to(value: Fraction, unit: Fraction, rounding: str) -> Fraction:
    """Round the size of `value` and keep its sign, so that "down" is toward zero."""
    to_whole = ROUNDINGS[check_rounding(rounding)]
    size = to_whole(abs(value) / unit) * unit
    return -size if value < 0 else size


def divided(top: Whole, bottom: int, rounding: str) -> Whole:
    """A quotient of positive integers, rounded. It is many times quicker than going through a `Fraction`.

    The `top` may be an array. No step on the way is larger than 2 * top + 4 * bottom.
    """
    quotient: Any
    if rounding == "down":
        quotient = top // bottom
    elif rounding == "up":
        quotient = (top + bottom - 1) // bottom
    else:
        raised_by_half = 2 * top + bottom  # This is over twice the bottom.
        quotient = raised_by_half // (2 * bottom)
        if rounding == "half-even":
            went_up_to_odd = raised_by_half % (4 * bottom) == 2 * bottom  # Only a tie is raised to a whole number.
            quotient -= went_up_to_odd
    return cast(Whole, quotient)
