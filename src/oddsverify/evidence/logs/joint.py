"""One test of all tested rounds together, whatever their bets and stakes: a test by betting.

A sceptic starts with a fortune of 1, and before each round puts a part of it on a side bet that is fair at the
game's odds. In honest play the fortune is then a martingale, however each bet and stake follows from earlier results,
and by Ville's inequality it ever reaches 1/p with a chance of p at most. The same holds for the average of many
sceptics. A fortune is a product over the rounds, so their order does not matter and tallies are enough.

A *cut* lies between two neighbouring classes of prizes, and a round *passes* those below its own class. A sceptic backs
or opposes the passing of certain cuts: the lowest, which is any win at all, or those in one *band* of rarity.
Nothing about the sceptics may depend on the log.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.evidence.logs.settled_prizes import Counts

_BANDS = 10  # Band k has the cuts that are passed between once in 4**k and once in 4**(k + 1). The last has no end.
_ANY_WIN = _BANDS
STRENGTHS = 0.95 * 2 ** (-np.arange(28) / 2)
_LONGEST_ODDS = 10**100  # A side bet that pays less than is fair stays valid, and fits a float.


class Together(NamedTuple):
    """All the tested `bets` as one. If they fail, `fault` says what did most to lower the `p_value`."""

    bets: int
    rounds: int
    rtp: Fraction
    expected_rtp: Fraction | None
    p_value: float
    fault: str | None


def _watched_cuts(counts: Counts) -> Iterator[tuple[int, range]]:
    """What sceptics watch in these classes, and its cuts. Cut i lies below class i."""
    total, cuts = counts.edges[-1], range(1, len(counts.seen))

    def band_of(cut: int) -> int:
        one_in = total // (total - counts.edges[cut])
        return min((one_in.bit_length() - 1) // 2, _BANDS - 1)

    if cuts:
        yield _ANY_WIN, cuts[:1]
    for band, members in groupby(cuts, band_of):
        inside = list(members)
        yield band, range(inside[0], inside[-1] + 1)


def log_growth(scores: Sequence[int], expected: int, most: int) -> NDArray[np.float64]:
    """By side, score and strength, the log of what a round multiplies a fortune by. Each factor's expectation is 1.

    Scores lie from 0 to `most`. For a game of one prize, an opponent's factor is the likelihood ratio of a chance that
    is lower by the strength, and a backer's that of odds which are higher by 1 / (1 - strength).
    """
    room = most - expected
    shortfalls = [min(expected - score, _LONGEST_ODDS * room) / room for score in scores]
    opposed = np.log1p(np.outer(shortfalls, STRENGTHS))
    gains = STRENGTHS / (1 - STRENGTHS)
    backed = np.log1p(np.outer([score / most for score in scores], gains)) - np.log1p(expected / most * gains)
    return np.array([opposed, backed])


def _suspicion(watched: int, is_too_often: bool) -> str:
    if watched == _ANY_WIN:
        what = "wins"
    elif watched == 0:
        what = "prizes that are reached more often than 1 in 4"
    elif watched == _BANDS - 1:
        what = f"prizes that are reached 1 time in {4**watched:,} or less"
    else:
        what = f"prizes that are reached 1 time in {4**watched:,} to {4 ** (watched + 1):,}"
    return f"{what} came too {'often' if is_too_often else 'seldom'}"


class Sceptics:
    """Takes the counts of any bets at any stakes, in any order, and keeps only each sceptic's fortune."""

    def __init__(self) -> None:
        # By what is watched, whether it is opposed or backed, and how strongly.
        self._log_fortunes = np.zeros((_BANDS + 1, 2, len(STRENGTHS)))

    def add(self, counts: Counts) -> None:
        total = counts.edges[-1]
        seen = [(at, rounds) for at, rounds in enumerate(counts.seen) if rounds]
        if not seen:
            return
        for watched, cuts in _watched_cuts(counts):
            rounds_by_passed: Counter[int] = Counter()
            for at, rounds in seen:
                rounds_by_passed[bisect_right(cuts, at)] += rounds
            most, expected = len(cuts) * total, sum(total - counts.edges[cut] for cut in cuts)
            growth = log_growth([passed * total for passed in rounds_by_passed], expected, most)
            self._log_fortunes[watched] += np.array(list(rounds_by_passed.values()), float) @ growth

    def test(self, only_opposed: bool = False) -> tuple[float, str]:
        """The p-value, and the suspicion that earned the most.

        Those who watch for any win start with half of the whole fortune, and the bands share the other half.
        """
        sides = 1 if only_opposed else 2
        shares = np.array([1 / (2 * _BANDS)] * _BANDS + [1 / 2]) / (sides * len(STRENGTHS))
        log_fortunes = np.logaddexp.reduce(self._log_fortunes[:, :sides], axis=2) + np.log(shares)[:, None]
        watched, is_backed = divmod(int(log_fortunes.argmax()), sides)
        log_fortune = float(np.logaddexp.reduce(log_fortunes, axis=None))
        return math.exp(-max(0.0, log_fortune)), _suspicion(watched, bool(is_backed))
