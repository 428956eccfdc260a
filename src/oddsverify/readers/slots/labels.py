"""Telling cells that only count up, as headings and indexes do, from cells that hold something."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import pairwise

from oddsverify.arithmetic.reading import tidy
from oddsverify.readers.tables.headings import words

_REEL = re.compile(r"\b(reels?|strips?|walzen?|rodillos?|rouleaux?|rull[oi]|col|columns?)\b|^r \d+$")
_INDEX = re.compile(
    r"((reel |stop |line |pay ?line )?(stops?|pos|position|index|idx|no|nr|n|num|number|id)"
    r"|rows?|(pay ?)?lines?|reel|unnamed 0)?"
)


def whole_number(cell: str) -> int | None:
    found = re.fullmatch(r"'?(\d{1,18})(?:[.,]0*)?", tidy(cell))
    return int(found[1]) if found else None


def counts_up(cells: Sequence[str]) -> bool:
    """Whether they are 0, 1, 2… or 1, 2, 3…."""
    numbers = list(map(whole_number, cells))
    return bool(numbers) and numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(cells)))


def are_out_of_order(titles: Sequence[str]) -> bool:
    """Whether numbered headings go back, as those of two sets do: BG1, BG2, FG1, FG2."""
    numbers = [list(map(int, re.findall(r"\d{1,18}", title)))[-1:] for title in titles]
    return all(numbers) and any(later <= earlier for earlier, later in pairwise(numbers))


def names_a_reel(title: str) -> bool:
    return bool(_REEL.search(words(title))) and not names_an_index(title)


def names_an_index(title: str) -> bool:
    """Or is empty."""
    return bool(_INDEX.fullmatch(words(title)))


def names_weights(title: str) -> bool:
    """Not their running totals."""
    return bool(re.search(r"\b(weights?|wg?t)\b", words(title))) and not re.search(r"cum|running", words(title))


def _looks(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub("[\u200b\u200e\u200f\u2060\ufe0f\ufeff]", "", text))


def as_symbol(cell: str, known: Collection[str] = ()) -> str:
    """The `known` symbol that it looks just like, if any. A program may add places to a number: 2.0 is the symbol 2."""
    symbol = found[1] if (found := re.fullmatch(r"(\d+)\.0+", cell)) else cell
    return symbol if symbol in known else next((one for one in known if _looks(one) == _looks(symbol)), symbol)
