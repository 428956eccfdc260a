"""The one door through which numbers enter."""

from __future__ import annotations

import numbers
import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from oddsverify.errors import LimitError, OddsError, about, short_repr
from oddsverify.options import spelt

Number = int | Fraction | Decimal | str

MAX_EXPONENT = 10_000
MAX_LENGTH = 200_000

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "％": "%", "．": ".", "，": ",", "－": "-", "／": "/", "⁄": "/", "’": "'", "×": "x"}
)
_FORMS = '"0.96", "96%", "24/25", "1.5x" or "1 in 425"'


def _decimal_pattern(point: str, comma: str) -> re.Pattern[str]:
    """The pattern of a decimal number that has `point` as its decimal mark, and may group its digits by `comma`."""
    # Groups are of three (1,234,567) or Indian (12,34,567). Nothing else is taken, so 1,5 and 0,960 are never guessed.
    grouped = (
        rf"[1-9]\d{{0,2}}(?P<mark>[{comma} '_])\d{{3}}(?:(?P=mark)\d{{3}})*|[1-9]\d?(?:[{comma}]\d\d)+[{comma}]\d{{3}}"
    )
    return re.compile(
        rf"(?P<sign>[+-]?) ?(?P<whole>{grouped}|\d*)(?:[{point}](?P<places>\d*))?(?:e(?P<exponent>[+-]?\d+))?", re.ASCII
    )


_DECIMAL = {".": _decimal_pattern(".", ","), ",": _decimal_pattern(",", ".")}
_BARE_DIGITS = {mark: re.compile(rf"([0-9]{{1,50}})(?:[{mark}]([0-9]{{1,50}}))?") for mark in _DECIMAL}


@dataclass(frozen=True)
class Printed:
    """A number as it was written: `digits` is what stands on the page, and `form` says what that means."""

    digits: Fraction
    form: str  # "plain", "percent" or "one-in"
    step: Fraction | None  # The worth of the last digit; a ratio such as 24/25 has none.
    significant: int = 0  # How many significant digits were written.

    @property
    def value(self) -> Fraction:
        if self.form == "one-in":
            return 1 / self.digits
        return self.digits / 100 if self.form == "percent" else self.digits

    def in_form(self, value: Fraction) -> Fraction | None:
        """The digits that `value` would have if written this way. Zero is not "1 in" anything."""
        if self.form == "one-in":
            return 1 / value if value else None
        return value * 100 if self.form == "percent" else value


def tidy(text: str) -> str:
    """Text in lower case, with single spaces, ASCII digits and signs, and no invisible marks."""
    if not text.isascii():
        visible = (char for char in text.translate(_SIGNS) if unicodedata.category(char) != "Cf")
        text = "".join(str(unicodedata.decimal(char, char)) for char in visible)
    return " ".join(text.lower().split())


def _decimal(part: str, text: str, decimal: str) -> Printed:
    """Read one decimal number, which is a `part` of the `text` that an error should show."""
    match = _DECIMAL[decimal].fullmatch(part.strip())
    if not match or not (match["whole"] or match["places"]):
        other = "," if decimal == "." else "."
        if other in part and _DECIMAL[other].fullmatch(part.strip()):
            raise OddsError(
                f"{short_repr(text)} is not a number with {decimal!r} as the decimal mark: "
                f"rewrite it, or read it with {spelt('decimal', other)}",
                option="decimal",
            )
        raise OddsError(f"{short_repr(text)} is not a number: write it like {_FORMS}")
    exponent = Decimal(match["exponent"] or 0)
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise LimitError(
            f"the exponent of {short_repr(text)} is beyond ±{MAX_EXPONENT:,}: pass a Fraction if it is meant"
        )
    places = match["places"] or ""
    digits = re.sub(r"\D", "", match["whole"]) + places
    power = int(exponent) - len(places)
    step = Fraction(10**power) if power >= 0 else Fraction(1, 10**-power)
    # Going through Decimal avoids Python's 4,300-digit limit on int(text).
    return Printed(int(Decimal(match["sign"] + digits)) * step, "plain", step, len(digits.lstrip("0")))


def bare_number(text: str, decimal: str) -> Fraction | None:
    """Give the value of a text that is only digits, with one `decimal` mark at most. Any other text gives None.

    Nearly all the cells of a long table are like this, and they need none of the tidying that `printed` does.
    """
    match = _BARE_DIGITS[decimal].fullmatch(text) if decimal in _BARE_DIGITS else None
    if match is None:
        return None
    whole_part, places = match.groups("")
    return Fraction(int(whole_part + places), 10 ** len(places))


def printed(text: str, decimal: str = ".") -> Printed:
    """Read a number and how precisely it was written."""
    if decimal not in _DECIMAL:
        raise OddsError(f"the decimal mark is '.' or ',', not {short_repr(decimal)}")
    if len(text) > MAX_LENGTH:
        raise LimitError(f"a number of {len(text):,} characters is past the limit of {MAX_LENGTH:,}: pass a Fraction")
    body = tidy(text)
    form = "plain"
    if body.endswith("%"):
        body = body[:-1]
        form = "percent"
    elif body.endswith("x"):
        body = body[:-1]
    elif body.startswith("x"):
        body = body[1:]

    is_odds = form == "plain" and " in " in body
    top, divider, bottom = body.partition(" in " if is_odds else "/")
    numerator = _decimal(top, text, decimal)
    if not divider:
        return numerator if form == "plain" else replace(numerator, form=form)
    denominator = _decimal(bottom, text, decimal)
    if not denominator.digits:
        raise OddsError(f"{short_repr(text)} divides by zero")
    if is_odds and numerator.digits == 1:
        return replace(denominator, form="one-in")
    return Printed(numerator.digits / denominator.digits, form, None)


def exact(value: Number, *, decimal: str = ".") -> Fraction:
    """A `value` as a `Fraction`; in text, `decimal` is the decimal mark. A float is refused, as it is rounded already.

    Text may be "0.96", "96%", "24/25", "1.5x", "9.6e-1", "4,28,415" or "1 in 425", in the digits of any script. Every
    number that the library takes is read this way.

    Raises `OddsError` for a float, a bool, and text that is no number or can be read in two ways.

    >>> exact("96%"), exact("1 in 425"), exact("1.096,5", decimal=",")
    (Fraction(24, 25), Fraction(1, 425), Fraction(2193, 2))
    """
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if type(value) is int:
        return Fraction(value)
    if isinstance(value, str):
        number = bare_number(value, decimal)
        return printed(value, decimal).value if number is None else number
    if isinstance(value, Decimal):
        return printed(str(value)).value
    if isinstance(value, bool):
        raise OddsError(f"{value} is a truth value, not a number: write {int(value)} if that is meant")
    if isinstance(value, numbers.Rational):
        # A Fraction built from numpy integers keeps them, and would overflow silently.
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real):
        raise OddsError(f'{value} is a float, which is not exact: write it as text, "{value}", or as a Fraction')
    raise OddsError(f"{short_repr(value)} is not a number: give an int, a Fraction, a Decimal or text like {_FORMS}")


def without_decimal_advice(error: OddsError, value: Number) -> OddsError:
    """The error about a `value` that has no option for its decimal mark, so that none may be advised."""
    if error.option != "decimal":
        return error
    return OddsError(f"{short_repr(value)} is not a number with '.' as the decimal mark: rewrite it")


def read_number(value: Number, what: str) -> Fraction:
    """`exact`, with an error that says which number was meant."""
    try:
        return exact(value)
    except OddsError as error:
        raise about(what, without_decimal_advice(error, value)) from None


def amount(value: Number, what: str) -> Fraction:
    """Read a number that must be zero or more. An error calls it `what`."""
    number = read_number(value, what)
    if number.numerator < 0:
        raise OddsError(f"{what} cannot be negative, but is {short_repr(value)}")
    return number


def positive(value: Number, what: str) -> Fraction:
    """Read a number that must be above zero. An error calls it `what`."""
    number = read_number(value, what)
    if number.numerator <= 0:
        raise OddsError(f"{what} must be above 0, but is {short_repr(value)}")
    return number


def whole(value: Number, what: str, least: int = 0) -> int:
    """Read a whole number that must be `least` or more. An error calls it `what`."""
    number = value if type(value) is int else read_number(value, what)
    if number.denominator != 1 or number < least:
        raise OddsError(f"{what} must be a whole number, {least} or more, but is {short_repr(value)}")
    return number.numerator


def chance(value: Number, what: str) -> Fraction:
    """Read a number that must lie strictly between 0 and 1. An error calls it `what`."""
    number = read_number(value, what)
    if not 0 < number < 1:
        raise OddsError(f'{what} must lie between 0 and 1, as "5%" does, but is {short_repr(value)}')
    return number
