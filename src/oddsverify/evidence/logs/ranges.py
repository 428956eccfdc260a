"""A test of a bet's choices in ranges, by their chances of winning.

It is a test by betting, like that of all bets together. The odds against a win are cut into *steps*, which do not
depend on the log. Each range of neighbouring steps has sceptics who back or oppose a win in its rounds, and sit out
the others. A fortune is a product over the rounds, so a range's is the product of those of its steps.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.evidence.logs.joint import STRENGTHS, log_growth
from oddsverify.evidence.logs.settled_prizes import Counts

# At step k, the odds against a win are from √2**k to √2**(k + 1). The first and the last have no end.
_STEPS = range(-14, 29)
_RANGES = len(_STEPS) * (len(_STEPS) + 1) // 2


class RangeFault(NamedTuple):
    """The choices of a `bet` from the `likeliest` to win to the `unlikeliest`, which fail together."""

    bet: str
    likeliest: str
    unlikeliest: str
    rounds: int
    wins: int
    expected_wins: float
    p_value: float


@dataclass
class _Step:
    """The `log_fortunes` are by side, opposed and then backed, and by strength. `ends` are chances with choices."""

    ends: tuple[tuple[Fraction, str], tuple[Fraction, str]]
    rounds: int = 0
    wins: int = 0
    expected_wins: float = 0.0
    log_fortunes: NDArray[np.float64] = field(default_factory=lambda: np.zeros((2, len(STRENGTHS))))


def _step_of(winning: int, losing: int) -> int:
    step = math.floor(2 * (math.log2(losing) - math.log2(winning)))
    return min(max(step, _STEPS[0]), _STEPS[-1])


class Ranges:
    """Takes the counts of the choices of the bet of this `name`, in any order, and keeps only sums by step."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._steps: dict[int, _Step] = {}

    def add(self, choice: str, counts: Counts) -> None:
        if len(counts.seen) < 2:
            return
        total, losing = counts.edges[-1], counts.edges[1]
        winning, losses, wins = total - losing, counts.seen[0], sum(counts.seen[1:])
        end = Fraction(winning, total), choice
        if (step := self._steps.get(at := _step_of(winning, losing))) is None:
            step = self._steps[at] = _Step((end, end))
        step.ends = min(step.ends[0], end), max(step.ends[1], end)
        step.rounds += losses + wins
        step.wins += wins
        step.expected_wins += (losses + wins) * winning / total
        step.log_fortunes += np.array([losses, wins], float) @ log_growth([0, total], winning, total)

    def log_fortune(self, too_often: bool) -> tuple[float, range]:
        """The log of the average fortune of one side's sceptics, and the range in which they earned the most."""
        by_step = np.zeros((len(_STEPS) + 1, len(STRENGTHS)))
        for at, step in self._steps.items():
            by_step[_STEPS.index(at) + 1] = step.log_fortunes[int(too_often)]
        below, (starts, stops) = by_step.cumsum(axis=0), np.triu_indices(len(_STEPS) + 1, 1)
        by_range = np.logaddexp.reduce(below[stops] - below[starts], axis=1)
        log_average = float(np.logaddexp.reduce(by_range)) - math.log(_RANGES * len(STRENGTHS))
        best = int(by_range.argmax())
        return log_average, _STEPS[starts[best] : stops[best]]

    def worst(self, too_often: bool, correction: float) -> RangeFault | None:
        """The most suspect range that was played, with the p-value of all the ranges times `correction`."""
        log_average, suspect = self.log_fortune(too_often)
        if not (steps := [self._steps[at] for at in suspect if at in self._steps]):
            return None
        return RangeFault(
            self._name,
            likeliest=steps[0].ends[1][1],
            unlikeliest=steps[-1].ends[0][1],
            rounds=sum(step.rounds for step in steps),
            wins=sum(step.wins for step in steps),
            expected_wins=sum(step.expected_wins for step in steps),
            p_value=min(1.0, correction * math.exp(-max(0.0, log_average))),
        )
