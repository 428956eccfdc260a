"""One test of all tested rounds together, whatever their bets and stakes. It is a test by `betting`.

A *sceptic* is an imagined bettor against the stated odds, whose fortune is a p-value's reciprocal. Each takes a *side*,
backing or opposing a score, at some *strength*, which is how boldly. A *class* is a run of prizes that pay alike.

A *cut* lies between two neighbouring classes of prizes, and a round *passes* the cuts below its own class. A sceptic
watches either the lowest cut, which any win passes, or the cuts in one *band* of rarity, and scores a round by how
many of those it passes. Where the odds are not exact, sceptics watch for any win, and watch the return.
Nothing about the sceptics may depend on the log.
"""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsverify.evidence.logs.betting import BACKED, STRENGTHS, Fortunes, SideBets, p_value_of
from oddsverify.evidence.logs.classes import ClassCounts

_BANDS = 10  # Band k has the cuts that are passed between once in 4**k and once in 4**(k + 1). The last has no end.

# What a sceptic watches is known by a number: that of a band, or one of these two.
THE_RETURN = _BANDS
ANY_WIN = _BANDS + 1

# Those who watch for any win start with half of the whole fortune, and the others share the rest.
_FIRST_FORTUNES = np.full(ANY_WIN + 1, 1 / (2 * ANY_WIN))
_FIRST_FORTUNES[ANY_WIN] = 1 / 2


class JointTest(NamedTuple):
    """All the tested `bets` as one. If they fail, `fault` says what did most to lower the `p_value`."""

    bets: int
    rounds: int
    rtp: Fraction
    expected_rtp: Fraction | None
    p_value: float
    fault: str | None


def _watched_cuts(counts: ClassCounts) -> Iterator[tuple[int, range]]:
    """Each thing that sceptics watch in these classes, with its cuts. Cut i lies below class i."""
    total = counts.edges[-1]
    cuts = range(1, len(counts.edges) - 1)

    def band_of(cut: int) -> int:
        one_in = total // (total - counts.edges[cut])
        power_of_four = (one_in.bit_length() - 1) // 2
        return min(power_of_four, _BANDS - 1)

    if cuts:
        yield ANY_WIN, cuts[:1]
    for band, members in groupby(cuts, band_of):
        inside = list(members)
        yield band, range(inside[0], inside[-1] + 1)


def _suspicion(watched: int, side: int) -> str:
    """What a sceptic who watches this, on this side, suspects of the game, as a clause."""
    if watched == THE_RETURN:
        return f"the return was too {'high' if side == BACKED else 'low'}"
    if watched == ANY_WIN:
        what = "wins"
    elif watched == 0:
        what = "prizes that are reached more often than 1 in 4"
    elif watched == _BANDS - 1:
        what = f"prizes that are reached 1 time in {4**watched:,} or less"
    else:
        what = f"prizes that are reached 1 time in {4**watched:,} to {4 ** (watched + 1):,}"
    return f"{what} came too {'often' if side == BACKED else 'seldom'}"


class Sceptics:
    """Takes the rounds of any bets at any stakes, in any order, and keeps only each sceptic's fortune."""

    def __init__(self) -> None:
        self._on_exact_odds = [SideBets() for _ in _FIRST_FORTUNES]
        self._from_inexact_odds = np.zeros((len(_FIRST_FORTUNES), 2, len(STRENGTHS)))

    @property
    def fortunes(self) -> Fortunes:
        """The fortunes by what is watched, by side, and by strength."""
        from_exact_odds: Fortunes = np.array([side_bets.settle() for side_bets in self._on_exact_odds])
        return from_exact_odds + self._from_inexact_odds

    def add(self, counts: ClassCounts) -> None:
        """Settle the side bets on rounds that have exact odds."""
        total = counts.edges[-1]
        seen = [(place, rounds) for place, rounds in sorted(counts.seen.items()) if rounds]
        if not seen:
            return
        for watched, cuts in _watched_cuts(counts):
            # Passing a cut scores `total`, so that the mean score is an integer.
            top = len(cuts) * total
            mean = top - sum(counts.edges[cuts.start : cuts.stop])
            for place, rounds in seen:
                score = bisect_right(cuts, place) * total
                self._on_exact_odds[watched].oppose(score, rounds, mean, top)
                self._on_exact_odds[watched].back(score, rounds, mean, top)

    def add_fortunes(self, watched: int, fortunes: Fortunes) -> None:
        """Add the log `fortunes`, by side and strength, that those who watch this made on rounds with inexact odds."""
        self._from_inexact_odds[watched] += fortunes

    def test(self, only_opposed: bool = False) -> tuple[float, str]:
        """The p-value, and the suspicion that earned the most. `only_opposed` leaves out those who back a score."""
        sides = 1 if only_opposed else 2  # The opposed side comes first.
        shares = _FIRST_FORTUNES / (sides * len(STRENGTHS))
        by_suspicion = np.logaddexp.reduce(self.fortunes[:, :sides], axis=2) + np.log(shares)[:, None]
        watched, side = divmod(int(by_suspicion.argmax()), sides)
        log_fortune = float(np.logaddexp.reduce(by_suspicion, axis=None))
        return p_value_of(log_fortune), _suspicion(watched, side)
