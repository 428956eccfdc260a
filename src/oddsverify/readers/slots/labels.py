"""Telling cells that only count up, as headings and indexes do, from cells that hold something."""

import re
from collections.abc import Sequence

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


def looks_like_headings(cells: Sequence[str]) -> bool:
    """Whether they are like 1, 2, 3 or A, B, C, perhaps after one and the same word."""
    parts = [re.fullmatch(r"(\D*?)(\d+|[A-Za-z])(?:\.0*)?", cell) for cell in cells]
    if len(cells) < 2 or not all(parts) or len({part[1] for part in parts if part}) > 1:
        return False
    ends = [part[2] for part in parts if part]
    return counts_up(ends) or "".join(ends).upper() == "ABCDEFGHIJKLMNOP"[: len(ends)]


def names_a_reel(title: str) -> bool:
    return bool(_REEL.search(words(title))) and not names_an_index(title)


def names_an_index(title: str) -> bool:
    """Or is empty."""
    return bool(_INDEX.fullmatch(words(title)))


def names_weights(title: str) -> bool:
    return bool({"weight", "weights", "wt", "wgt"} & set(words(title).split()))


def as_symbol(cell: str) -> str:
    """Without the places that a program gives to a column of numbers: 2.0 is the symbol 2."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell)
