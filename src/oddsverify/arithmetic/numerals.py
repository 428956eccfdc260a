"""Writing out exact numbers of any length. `printing` adds forms, and bounds."""

from decimal import Decimal
from fractions import Fraction

from oddsverify.arithmetic.rounding import check_rounding, divided

_SHORT = 10**600  # A program cannot set Python's limit on str(int) below 640 digits.


def digits(number: int, grouped: bool = False) -> str:
    """A whole number of any length in decimal digits, with commas between the thousands if it is `grouped`."""
    if -_SHORT < number < _SHORT:
        return format(number, ",d" if grouped else "d")
    # Decimal has no limit on digits, and the host program's limit on str(int) is not ours to change.
    return format(Decimal(number), ",f" if grouped else "f")


def ratio(value: Fraction | int) -> str:
    """A number exactly, as "24/25" or "3"."""
    top = digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{digits(value.denominator)}"


def fixed(value: Fraction, places: int, rounding: str = "half-up", grouped: bool = True) -> tuple[str, bool]:
    """The text of a `value` to so many decimal places, and whether that text is exact."""
    top, bottom = value.as_integer_ratio()
    scaled = abs(top) * 10**places
    units, rest = divmod(divided(scaled, bottom, check_rounding(rounding)), 10**places)
    text = digits(units, grouped) + ("." + digits(rest).zfill(places) if places else "")
    sign = "-" if top < 0 else ""
    return sign + text, scaled % bottom == 0


def in_full(value: Fraction | int) -> str:
    """A sum of money or a multiplier, exactly: a decimal where that is short, else a fraction."""
    if value.denominator == 1 or 10**20 % value.denominator:
        return ratio(value)
    scaled = digits(abs(value.numerator) * (10**20 // value.denominator)).zfill(21)
    sign = "-" if value.numerator < 0 else ""
    return f"{sign}{scaled[:-20]}.{scaled[-20:].rstrip('0')}"
