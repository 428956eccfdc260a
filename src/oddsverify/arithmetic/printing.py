"""Printing exact numbers of any length."""

import decimal
from decimal import Decimal
from fractions import Fraction

from oddsverify.arithmetic.reading import MAX_EXPONENT, Number, exact, whole
from oddsverify.arithmetic.rounding import round_to
from oddsverify.errors import OddsError, unknown

FORMS = ("fraction", "decimal", "percent", "one-in", "count")


def digits(number: int, grouped: bool = False) -> str:
    # Decimal has no limit on digits, and the host program's limit on str(int) is not ours to change.
    return format(Decimal(number), ",f" if grouped else "f")


def ratio(value: Fraction | int) -> str:
    top = digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{digits(value.denominator)}"


def fixed(value: Fraction, places: int, rounding: str = "half-up", grouped: bool = True) -> tuple[str, bool]:
    """`value` to so many decimal places, and whether that is exact."""
    rounded = round_to(value, Fraction(1, 10**places), rounding)
    units, rest = divmod(int(abs(rounded) * 10**places), 10**places)
    text = digits(units, grouped) + ("." + digits(rest).zfill(places) if places else "")
    return "-" * (value < 0) + text, rounded == value


def format_number(value: Number, form: str = "fraction", places: int | None = None) -> str:
    """Print a `value` of any length. One that had to be rounded (half up) starts with "≈".

    `form` is "fraction", "count", or one that takes `places` (2 by default): "decimal", "percent", "one-in".

    >>> format_number("0.96"), format_number("0.84996", "percent"), format_number("52/22100", "one-in", 0)
    ('24/25', '≈85.00%', '1 in 425')
    """
    number = exact(value)
    if form not in FORMS:
        raise unknown("form", form, FORMS)
    if form in ("fraction", "count"):
        if places is not None:
            raise OddsError(f"the form {form!r} takes no number of places")
        if form == "count" and number.denominator != 1:
            raise OddsError(f"{brief(number)} is not a whole number, so it is no count: use another form")
        return ratio(number) if form == "fraction" else digits(number.numerator, grouped=True)
    places = 2 if places is None else whole(places, "the number of places")
    if places > MAX_EXPONENT:
        raise OddsError(f"{places:,} places are more than {MAX_EXPONENT:,}: use the form 'fraction'")
    if form == "one-in" and not 0 < number <= 1:
        raise OddsError(f'{brief(number)} cannot be written as "1 in N", which needs a chance above 0 and at most 1')
    text, is_exact = fixed(
        {"percent": number * 100, "decimal": number}[form] if form != "one-in" else 1 / number, places
    )
    return "≈" * (not is_exact) + {"decimal": "{}", "percent": "{}%", "one-in": "1 in {}"}[form].format(text)


def significant(value: Fraction | int, figures: int = 6) -> str:
    """A decimal of so many significant figures, with "≈" if it was rounded.

    Zeros in place of digits would be false, so a whole part of up to 16 digits is given in full.
    """
    whole_part = round_to(abs(Fraction(value)), Fraction(1), "half-up")
    if whole_part < 10**16:
        figures = max(figures, len(str(whole_part)))
    context = decimal.Context(figures, decimal.ROUND_HALF_UP, decimal.MIN_EMIN, decimal.MAX_EMAX, flags=[], traps=[])
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    text = format(number, ",f" if -7 <= number.adjusted() < figures else "e")
    return "≈" * context.flags[decimal.Inexact] + text


def approximate(value: float, places: int) -> str:
    """A float to so many decimal places, or with an exponent where that would take more digits than it has."""
    return f"{value:,.{places}f}" if abs(value) < 10 ** (13 - places) else f"{value:.9e}"


def in_full(value: Fraction | int) -> str:
    """A sum of money or a multiplier, exactly: a decimal where that is short, else a fraction."""
    if value.denominator == 1 or 10**20 % value.denominator:
        return ratio(value)
    return fixed(Fraction(value), 20, grouped=False)[0].rstrip("0")


def brief(value: Fraction | int) -> str:
    """A number for a sentence: exact unless it would fill the line."""
    if value.numerator.bit_length() + value.denominator.bit_length() > 200:
        return significant(value, 12)
    return digits(value.numerator, grouped=True) if value.denominator == 1 else ratio(value)


def described(value: Fraction | int, figures: int = 6) -> str:
    """A number for a report: the fraction, then its decimal."""
    text = brief(value)
    return f"{text} ({significant(value, figures)})" if "/" in text else text


def percent(value: Fraction, places: int = 4) -> str:
    """A percentage for a report, without idle zeros when it is exact."""
    text = format_number(value, "percent", places)
    return text if text.startswith("≈") else text[:-1].rstrip("0").rstrip(".") + "%"
