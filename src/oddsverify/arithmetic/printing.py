"""Printing exact numbers of any length."""

from __future__ import annotations

import decimal
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from oddsverify.arithmetic.bounds import MORE_DIGITS, Bounds, Figure, ends
from oddsverify.arithmetic.locales import number_style
from oddsverify.arithmetic.numerals import digits as digits
from oddsverify.arithmetic.numerals import fixed as fixed
from oddsverify.arithmetic.numerals import in_full as in_full
from oddsverify.arithmetic.numerals import ratio as ratio
from oddsverify.arithmetic.reading import MAX_EXPONENT, Number, exact, whole
from oddsverify.arithmetic.rounding import divided
from oddsverify.errors import OddsError, unknown

FORMS = ("fraction", "decimal", "percent", "one-in", "odds", "count")


def format_number(
    value: Number | Bounds, form: str = "fraction", places: Number | None = None, *, locale: str | None = None
) -> str:
    """Print a `value` of any length. One that had to be rounded (half up) starts with "≈".

    `form` is "fraction", "count", or one that takes `places` (2 by default): "decimal", "percent", "one-in", and
    "odds", which is the bare N of "1 in N". `Bounds` are printed only to places on which both ends agree.
    A `locale`, such as "bn", "de-CH" or "hi-u-nu-deva", sets the digits, the grouping and the decimal mark.

    Use it where `str` would stop at Python's 4,300 digits.

    Raises `OddsError` for an unknown form or locale, and for a "count" that is not whole.

    >>> format_number("0.96"), format_number("0.84996", "percent"), format_number("52/22100", "one-in", 0)
    ('24/25', '≈85.00%', '1 in 425')
    >>> format_number("1/132600", "odds", 1, locale="bn")
    '১,৩২,৬০০.০'
    """
    if form not in FORMS:
        raise unknown("form", form, FORMS)
    text = _of_bounds(value, form, places) if isinstance(value, Bounds) else _of_fraction(exact(value), form, places)
    return text if locale is None else number_style(locale).rewrite(text)


def _of_fraction(number: Fraction, form: str, places: Number | None) -> str:
    """An exact number in a form of `format_number`."""
    if form in ("fraction", "count"):
        if places is not None:
            raise OddsError(f"the form {form!r} takes no number of places")
        if form == "count" and number.denominator != 1:
            raise OddsError(f"{brief(number)} is not a whole number, so it is no count: use another form")
        return ratio(number) if form == "fraction" else digits(number.numerator, grouped=True)
    places = 2 if places is None else whole(places, "the number of places")
    if places > MAX_EXPONENT:
        raise OddsError(f"{places:,} places are more than {MAX_EXPONENT:,}: use the form 'fraction'")
    if form in ("one-in", "odds"):
        if not 0 < number <= 1:
            problem = f'{brief(number)} cannot be written as "1 in N"'
            raise OddsError(f"{problem}, which needs a chance above 0 and at most 1")
        text, is_exact = fixed(1 / number, places)
        if form == "one-in":
            text = f"1 in {text}"
    elif form == "percent":
        text, is_exact = fixed(number * 100, places)
        text += "%"
    else:
        text, is_exact = fixed(number, places)
    return text if is_exact else f"≈{text}"


def _agreed(bounds: Bounds, spell: Callable[[Fraction, int], str], precisions: range) -> str | None:
    """The bounds as `spell` writes them at the first precision at which both ends read alike, or None if there is none.

    Every value between the ends then reads so too.
    """
    for precision in precisions:
        low, high = (spell(end, precision) for end in ends(bounds))
        if low.lstrip("≈") == high.lstrip("≈"):
            return low if bounds.low == bounds.high else f"≈{low.lstrip('≈')}"
    return None


def _of_bounds(bounds: Bounds, form: str, places: Number | None) -> str:
    """Bounds in a form of `format_number`. Raises `OddsError` unless both ends print alike in it."""
    if bounds.low == bounds.high:
        return format_number(bounds.low, form, places)
    if form in ("fraction", "count"):
        raise OddsError(f"the figure is known only as bounds, so it has no {form}: use decimal, percent or one-in")
    low, high = (format_number(end, form, places).lstrip("≈") for end in ends(bounds))
    if low == high:
        return f"≈{low}"
    raise OddsError(f"{bounds!r} does not decide the last of those places: print fewer, or {MORE_DIGITS}")


def _range(bounds: Bounds, scale: int = 1, sign: str = "") -> str:
    """Both ends, each rounded outward, for bounds that agree on no digit."""
    texts = []
    for end, rounding in ((bounds.low * scale, decimal.ROUND_FLOOR), (bounds.high * scale, decimal.ROUND_CEILING)):
        rounded = decimal.Context(3, rounding).divide(Decimal(end.numerator), Decimal(end.denominator))
        texts.append(f"{rounded:g}{sign}")
    return f"between {texts[0]} and {texts[1]}"


def as_json(value: Figure | int) -> str | dict[str, str]:
    """A figure as JSON holds it: the text of its fraction, or of both its ends."""
    return {"low": ratio(value.low), "high": ratio(value.high)} if isinstance(value, Bounds) else ratio(value)


def significant(value: Figure | int, figures: int = 6) -> str:
    """A decimal of so many significant figures, with "≈" if it was rounded.

    Zeros in place of digits would be false, so a whole part of up to 16 digits is given in full.
    """
    if isinstance(value, Bounds):
        return agreed_figures(value, figures) or _range(value)
    whole_part = divided(abs(value.numerator), value.denominator, "half-up")
    if whole_part < 10**16:
        figures = max(figures, len(str(whole_part)))
    context = decimal.Context(figures, decimal.ROUND_HALF_UP, decimal.MIN_EMIN, decimal.MAX_EMAX, flags=[], traps=[])
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    text = format(number, ",f" if -7 <= number.adjusted() < figures else "e")
    return f"≈{text}" if context.flags[decimal.Inexact] else text


def agreed_figures(bounds: Bounds, most: int) -> str | None:
    """The bounds to as many significant figures as both ends share, up to `most`; None if they share none."""
    return _agreed(bounds, _to_figures, range(most, 0, -1))


def _to_figures(value: Fraction, figures: int) -> str:
    """A value to so many significant figures, with trailing zeros, so that 0.5 and 0.50001 may read alike."""
    if not value:
        return "0"
    context = decimal.Context(figures, decimal.ROUND_HALF_UP, decimal.MIN_EMIN, decimal.MAX_EMAX, flags=[], traps=[])
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    places = figures - 1 - number.adjusted()
    return format(number, f",.{places}f" if number.adjusted() >= -7 and places >= 0 else f".{figures - 1}e")


def approximate(value: float, places: int) -> str:
    """A float to so many decimal places, or with an exponent where that would take more digits than it has."""
    return f"{value:,.{places}f}" if abs(value) < 10 ** (13 - places) else f"{value:.9e}"


def brief(value: Fraction | int) -> str:
    """A number for a sentence: exact unless it would fill the line."""
    if value.numerator.bit_length() + value.denominator.bit_length() > 200:
        return significant(value, 12)
    return digits(value.numerator, grouped=True) if value.denominator == 1 else ratio(value)


def described(value: Figure | int, figures: int = 6) -> str:
    """A number for a report: the fraction, then its decimal."""
    if isinstance(value, Bounds):
        return significant(value, 12)
    text = brief(value)
    return f"{text} ({significant(value, figures)})" if "/" in text else text


def percent(value: Figure, places: int = 4) -> str:
    """A percentage for a report, without idle zeros when it is exact."""
    if isinstance(value, Bounds):
        agreed = _agreed(value, lambda end, fewer: format_number(end, "percent", fewer), range(places, -1, -1))
        return agreed or _range(value, 100, "%")
    text = format_number(value, "percent", places)
    return text if text.startswith("≈") else text[:-1].rstrip("0").rstrip(".") + "%"
