"""Writing numbers in a locale's digits, with its grouping and its decimal mark.

A number is first printed in the plain way, as in "28,561.5", and only then rewritten sign by sign. So nothing is
rounded twice, whatever its length. Babel supplies CLDR's data, and formats nothing: it would round long numbers, and
it keeps ASCII digits.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from oddsverify.errors import OddsError, short_repr, unknown

if TYPE_CHECKING:
    from babel import Locale

# Babel lacks the next two tables, whose facts are those of CLDR 48.
# The zero of each numbering system that some locale uses. Its other nine digits follow it in Unicode.
_ZEROS = {
    "adlm": "\N{ADLAM DIGIT ZERO}",
    "arab": "\N{ARABIC-INDIC DIGIT ZERO}",
    "arabext": "\N{EXTENDED ARABIC-INDIC DIGIT ZERO}",
    "beng": "\N{BENGALI DIGIT ZERO}",
    "cakm": "\N{CHAKMA DIGIT ZERO}",
    "deva": "\N{DEVANAGARI DIGIT ZERO}",
    "gujr": "\N{GUJARATI DIGIT ZERO}",
    "guru": "\N{GURMUKHI DIGIT ZERO}",
    "hmnp": "\N{NYIAKENG PUACHUE HMONG DIGIT ZERO}",
    "khmr": "\N{KHMER DIGIT ZERO}",
    "knda": "\N{KANNADA DIGIT ZERO}",
    "laoo": "\N{LAO DIGIT ZERO}",
    "latn": "0",
    "mlym": "\N{MALAYALAM DIGIT ZERO}",
    "mong": "\N{MONGOLIAN DIGIT ZERO}",
    "mtei": "\N{MEETEI MAYEK DIGIT ZERO}",
    "mymr": "\N{MYANMAR DIGIT ZERO}",
    "nkoo": "\N{NKO DIGIT ZERO}",
    "olck": "\N{OL CHIKI DIGIT ZERO}",
    "orya": "\N{ORIYA DIGIT ZERO}",
    "tamldec": "\N{TAMIL DIGIT ZERO}",
    "telu": "\N{TELUGU DIGIT ZERO}",
    "thai": "\N{THAI DIGIT ZERO}",
    "tibt": "\N{TIBETAN DIGIT ZERO}",
    "vaii": "\N{VAI DIGIT ZERO}",
}
# How many digits must stand before the last group for a number to be grouped at all. It is 1 unless a locale or one
# of its parents is listed. So Spain writes 4252 and 28.561.
_MINIMUM_GROUPING = {
    **dict.fromkeys(["be", "bg", "es", "et", "hu", "hy", "ia", "ie", "it", "ka", "lv", "pl", "sl", "sq"], 2),
    "pt_PT": 2,
    "ru_UA": 2,
    "ee": 3,
    "es_419": 1,
    "pt_AO": 1,
}
_PLAIN_NUMBER = re.compile(r"(?P<whole>[0-9]+(?:,[0-9]{3})*)(?:\.(?P<places>[0-9]+))?")


class Numeric(str):
    """Text in a table in which every number is a figure that we printed. A locale rewrites it, and no other text."""


@dataclass(frozen=True)
class NumberStyle:
    """How a locale writes numbers.

    `last_group` is the size of the group just before the decimal mark, and `other_groups` is that of the rest.
    """

    digits: str
    decimal_mark: str
    group_mark: str
    last_group: int
    other_groups: int
    minimum_grouping: int

    def rewrite(self, text: str) -> str:
        """Give the `text` with each plainly printed number in this style. One that is not grouped stays ungrouped.

        >>> number_style("de").rewrite("≈1 in 28,561.5"), number_style("bn").rewrite("228488/202575")
        ('≈1 in 28.561,5', '২২৮৪৮৮/২০২৫৭৫')
        """
        return _PLAIN_NUMBER.sub(self._with_marks, text).translate(str.maketrans("0123456789", self.digits))

    def plain(self, text: str) -> str:
        """Give a `text` that is in this style with ASCII digits, a decimal point and no grouping.

        >>> number_style("de").plain("≈1 in 28.561,5")
        '≈1 in 28561.5'
        """
        in_ascii = text.translate(str.maketrans(self.digits, "0123456789"))
        return in_ascii.replace(self.group_mark, "").replace(self.decimal_mark, ".")

    def _with_marks(self, number: re.Match[str]) -> str:
        whole = number["whole"]
        if "," in whole:
            whole = self._grouped(whole.replace(",", ""))
        return whole + self.decimal_mark + number["places"] if number["places"] else whole

    def _grouped(self, whole: str) -> str:
        if len(whole) < self.last_group + self.minimum_grouping:
            return whole
        last_start = len(whole) - self.last_group
        ends = range(last_start, 0, -self.other_groups)
        groups = [whole[max(end - self.other_groups, 0) : end] for end in reversed(ends)]
        return self.group_mark.join([*groups, whole[last_start:]])


def number_style(locale: object) -> NumberStyle:
    """Give the style of a `locale` such as "de-CH", or "hi-u-nu-deva", which also names its digits.

    Raises `OddsError` for a locale or a numbering system that is not known.
    """
    if not isinstance(locale, str):
        raise _unknown_locale(locale)
    return _style_named(locale)


@lru_cache(maxsize=64)
def _style_named(name: str) -> NumberStyle:
    """Read the style of the locale of this name from Babel's data."""
    from babel import Locale, UnknownLocaleError

    language, has_system, system = name.lower().replace("_", "-").partition("-u-nu-")
    try:
        locale = Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        raise _unknown_locale(name) from None
    if not has_system:
        system = locale.default_numbering_system
    elif system == "native":
        system = locale.other_numbering_systems["native"]
    if system not in _ZEROS:
        raise unknown("numbering system", system, _ZEROS, option="locale")

    # A numbering system with no marks of its own has those that the locale uses with ASCII digits.
    marks = {**locale.number_symbols["latn"], **locale.number_symbols.get(system, {})}
    last_group, other_groups = locale.decimal_formats[None].grouping
    return NumberStyle(
        digits="".join(chr(ord(_ZEROS[system]) + digit) for digit in range(10)),
        decimal_mark=marks["decimal"],
        group_mark=marks["group"],
        last_group=last_group,
        other_groups=other_groups,
        minimum_grouping=_minimum_grouping(locale),
    )


def _minimum_grouping(locale: Locale) -> int:
    """Look up the minimum grouping digits of a locale, or else of the nearest parent that has them."""
    from babel.core import get_global

    name = str(locale)
    while name and name not in _MINIMUM_GROUPING:
        name = get_global("parent_exceptions").get(name) or name.rpartition("_")[0]
    return _MINIMUM_GROUPING.get(name, 1)


def _unknown_locale(name: object) -> OddsError:
    advice = 'give a language, perhaps with a country or its digits, as in "bn", "de-CH" or "hi-u-nu-deva"'
    return OddsError(f"unknown locale {short_repr(name)}: {advice}", option="locale")


def locale_with_digit(digit: str) -> str:
    """Name a locale that writes the digits of this one's script, for advice. It is "en" if there is none."""
    zero = chr(ord(digit) - unicodedata.decimal(digit))
    usual = {"beng": "bn", "deva": "hi-u-nu-deva", "arab": "ar-EG", "arabext": "fa"}
    for system, its_zero in _ZEROS.items():
        if its_zero == zero:
            return usual.get(system, f"en-u-nu-{system}")
    return "en"
