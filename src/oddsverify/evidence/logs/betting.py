"""The side bets of sceptics, whose fortunes test a game's odds.

A sceptic starts with a fortune of 1. Before each round, it puts a part of that on a side bet that is at best fair at
the game's odds. In honest play the fortune is then a supermartingale, however the player adapts to earlier results.
By Ville's inequality, it ever reaches 1/p with a chance of p at most. So does the average of many sceptics' fortunes.

A fortune is a product over the rounds, so their order does not matter and a tally is enough. Fortunes are kept as
logarithms. Each side bet is on a round's *score*, and is made at each of the `STRENGTHS`.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

Fortunes = NDArray[np.float64]  # The last axis has the logarithm of a fortune for each strength.

# A strength is how boldly a sceptic bets. A gross fault is found soonest by bold bets, and a slight one only by timid
# bets, so the strengths fall in steps of √2 from 0.95 to about 1 in 12,000. All are below 1, so no one is ruined.
STRENGTHS = 0.95 * 2 ** (-np.arange(28) / 2)

# The two sides, as indices: betting that scores are too low, and betting that they are too high.
OPPOSED = 0
BACKED = 1

_GAINS = STRENGTHS / (1 - STRENGTHS)  # So 1 + gain is 1 / (1 - strength).
_LONGEST_ODDS = 10**100  # A side bet that pays less than is fair stays valid, and fits a float.
_MOST_WAITING = 4096  # This bounds the memory that unsettled rounds take.


def opposing(rounds_by_score: Mapping[int, int] | Mapping[float, int], least_mean: float, top: float) -> Fortunes:
    """The fortunes of those who bet that scores, which never pass `top`, average less than `least_mean`.

    A round multiplies a fortune by 1 + strength × (least_mean - score) / (top - least_mean), whose mean in honest play
    is 1 at most. If the score is 1 for a win, this is the likelihood ratio of a chance that is lower by the strength.
    """
    shortfalls = [_shortfall(score, least_mean, top) for score in rounds_by_score]
    return _after(rounds_by_score.values(), np.log1p(np.outer(shortfalls, STRENGTHS)))


def _shortfall(score: float, least_mean: float, top: float) -> float:
    """What a round of this `score` gains for one who opposes it, for each unit of strength."""
    room = top - least_mean
    return min(least_mean - score, _LONGEST_ODDS * room) / room


def backing(rounds_by_score: Mapping[int, int] | Mapping[float, int], greatest_mean: float, scale: float) -> Fortunes:
    """The fortunes of those who bet that scores average more than `greatest_mean`. Any positive `scale` is fair.

    A round multiplies a fortune by 1 + gain × score / scale, and divides it by the greatest honest mean of that.
    If the score is `scale` for a win, this is the likelihood ratio of odds that are higher by 1 / (1 - strength).
    """
    returns = np.log1p(np.outer([score / scale for score in rounds_by_score], _GAINS))
    price = np.log1p(greatest_mean / scale * _GAINS)
    return _after(rounds_by_score.values(), returns - price)


class SideBets:
    """Gives what `opposing` and `backing` would, for the rounds of very many wagers together.

    A call of numpy costs more than the rounds of one wager do. So rounds are scaled alike, and settled in bulk.
    """

    def __init__(self) -> None:
        self._fortunes = np.zeros((2, len(STRENGTHS)))
        self._rounds_by_shortfall: dict[float, int] = defaultdict(int)
        self._rounds_by_return: dict[float, int] = defaultdict(int)  # A price that was paid counts as a negative round.

    def oppose(self, score: int, rounds: int, least_mean: int, top: int) -> None:
        """Add so many `rounds` of one `score` for those who bet as in `opposing`."""
        if not rounds:
            return
        self._rounds_by_shortfall[_shortfall(score, least_mean, top)] += rounds
        if len(self._rounds_by_shortfall) > _MOST_WAITING:
            self.settle()

    def back(self, score: int, rounds: int, greatest_mean: int, scale: int) -> None:
        """Add so many `rounds` of one `score` for those who bet as in `backing`."""
        if not rounds:
            return
        self._rounds_by_return[score / scale] += rounds
        self._rounds_by_return[greatest_mean / scale] -= rounds
        if len(self._rounds_by_return) > _MOST_WAITING:
            self.settle()

    def settle(self) -> Fortunes:
        """Settle the rounds that wait, and give the fortunes after all rounds so far, by side and strength."""
        for side, waiting, sizes in (
            (OPPOSED, self._rounds_by_shortfall, STRENGTHS),
            (BACKED, self._rounds_by_return, _GAINS),
        ):
            self._fortunes[side] += _after(waiting.values(), np.log1p(np.outer(list(waiting), sizes)))
            waiting.clear()
        return self._fortunes


def _after(rounds: Iterable[int], growth: Fortunes) -> Fortunes:
    """The fortunes after so many `rounds` of each score, where one round of a score brings its row of `growth`."""
    fortunes: Fortunes = np.array(list(rounds), float) @ growth
    return fortunes


def log_average(fortunes: Fortunes) -> float:
    """The logarithm of the average of all these fortunes."""
    return float(np.logaddexp.reduce(fortunes, axis=None)) - math.log(fortunes.size)


def p_value_of(log_fortune: float) -> float:
    """The p-value that a fortune earns, given its logarithm: 1 over the fortune, and at most 1."""
    return math.exp(-max(0.0, log_fortune))
