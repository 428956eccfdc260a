"""The headings of a slot's tables, and the names of its symbols."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from oddsverify.readers.tables.headings import words

_REEL = re.compile(r"\b(reels?|strips?|walzen?|rodillos?|rouleaux?|rull[oi]|col|columns?)\b|^r \d+$")
_INDEX = re.compile(
    r"((reel |stop |line |pay ?line )?(stops?|pos|position|index|idx|no|nr|n|num|number|id)"
    r"|rows?|(pay ?)?lines?|reel|unnamed 0)?"
)
_NUMBERED = re.compile(r"(?P<before>.*?)(?P<number>\d{1,9})(?:\.0+)?(?P<after>\D*)", re.DOTALL)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufe0f\ufeff]")


def names_a_reel(title: str) -> bool:
    """Whether a heading is like "Reel 1" or "R1"."""
    return bool(_REEL.search(words(title))) and not names_an_index(title)


def names_an_index(title: str) -> bool:
    """Whether a heading is like "Stop" or "Line", or is empty."""
    return bool(_INDEX.fullmatch(words(title)))


def names_stop_numbers(title: str) -> bool:
    """Whether a heading is like "Stop" or "Pos". Unlike "ID" or "Index", those never head numbered symbols."""
    return bool(re.fullmatch(r"(reel |stop )?(stop|pos|position)", words(title)))


def names_weights(title: str) -> bool:
    """Whether a heading is like "Weight", and is not that of the weights' running totals."""
    return bool(re.search(r"\b(weights?|wg?t)\b", words(title))) and not re.search(r"cum|running", words(title))


def in_order_of_reels(titles: Mapping[int, str]) -> list[int] | None:
    """The columns that have these titles, by the numbers in them, or from the left if some have none.

    It is None if the numbers are not those of one set of reels, as in BG1, BG2, FG1, FG2 or in R1, R2, R4.
    """
    parts = {column: _NUMBERED.fullmatch(title) for column, title in titles.items()}
    numbered = {column: part for column, part in parts.items() if part}
    if len(numbered) < len(titles):
        return list(titles)
    order = list(titles)
    differ_only_in_number = len({(words(part["before"]), words(part["after"])) for part in numbered.values()}) == 1
    if differ_only_in_number:
        order.sort(key=lambda column: int(numbered[column]["number"]))
    numbers = [int(numbered[column]["number"]) for column in order]
    return order if numbers == list(range(numbers[0], numbers[0] + len(numbers))) else None


def _looks(text: str) -> str:
    """Give a text as a person sees it: with no invisible characters, and one code for a letter that has several."""
    return text if text.isascii() else unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def as_symbol(cell: str, known: Collection[str] = ()) -> str:
    """The `known` symbol that a cell looks just like, or else the cell. A program may write the symbol 2 as 2.0."""
    symbol = whole[1] if (whole := re.fullmatch(r"(\d+)\.0+", cell)) else cell
    if symbol in known:
        return symbol
    looks = _looks(symbol)
    return next((name for name in known if _looks(name) == looks), symbol)
