"""A spin's wins, joined into the ranges of total bets that a PAR sheet lists."""

from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from oddsverify.counting.distribution import Distribution

_RANGE_STARTS = [start * 10**power for power in range(15) for start in (1, 2, 5)]


class WinRange(NamedTuple):
    name: str
    hits: int
    chance: Fraction
    rtp: Fraction


def _range_name(place: int) -> str:
    if place < 1:
        return "nothing" if place < 0 else "under 1"
    start = _RANGE_STARTS[place - 1]
    return f"{start:,} to under {_RANGE_STARTS[place]:,}" if place < len(_RANGE_STARTS) else f"{start:,} or more"


def win_ranges(wins: Distribution[Any], cost: Fraction) -> list[WinRange]:
    """The ranges that hold any of the `wins`, lowest first. Wins and `cost` are in credits."""
    hits, paid = Counter[int](), dict[int, Fraction]()
    for credits, weight in wins.items():
        place = bisect_right(_RANGE_STARTS, credits / cost) if credits else -1
        hits[place] += weight
        paid[place] = paid.get(place, Fraction(0)) + credits * weight
    return [
        WinRange(_range_name(place), hits[place], Fraction(hits[place], wins.total), paid[place] / (wins.total * cost))
        for place in sorted(hits)
    ]
