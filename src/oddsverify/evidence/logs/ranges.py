"""A test of a bet's choices in ranges, by their chances of winning. It is a test by `betting`.

The odds against a win are cut into *steps*, which do not depend on the log. Each range of neighbouring steps has
sceptics who back or oppose a win in its rounds, and sit out the others. A fortune is a product over the rounds, so a
range's fortune is the product of those of its steps.

A *choice* is one of the wagers that a bet's function gives, such as limbo(target=2). A *sceptic* is an imagined bettor
against the stated odds, whose fortune grows large only if they are wrong. A *weight* is a chance times `CERTAIN`.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from oddsverify.evidence.logs.betting import (
    BACKED,
    STRENGTHS,
    SideBets,
    log_average,
    p_value_of,
)
from oddsverify.evidence.logs.trials import CERTAIN, TrialCounts

# At step k, the odds against a win are from √2**k to √2**(k + 1). The first and the last have no end.
# That spans odds from 1 to 128 up to 16,384 to 1. More steps would place a fault better, but thin out the evidence.
_STEPS = range(-14, 29)


class RangeFault(NamedTuple):
    """The choices of a `bet` from the `likeliest` to win to the `unlikeliest`, which fail together.

    If the chances are known only within limits, `expected_wins` is at the limit that the `wins` went past.
    """

    bet: str
    likeliest: str
    unlikeliest: str
    rounds: int
    wins: int
    expected_wins: float
    p_value: float


class _WeighedChoice(NamedTuple):
    """The `weight` of a win in the choice with this `label`. Choices are ordered by that weight."""

    weight: int
    label: str


@dataclass
class _OddsStep:
    """The choices in one step: the `unlikeliest` to win, the `likeliest`, their `wins`, and the `side_bets` on them."""

    unlikeliest: _WeighedChoice
    likeliest: _WeighedChoice
    wins: TrialCounts = field(default_factory=TrialCounts)
    side_bets: SideBets = field(default_factory=SideBets)


def _step_of(weight: int) -> int:
    """The step of the odds against a win that has this weight."""
    losing_weight = max(1, CERTAIN - weight)  # A sure win must have a logarithm too.
    log_odds_against = math.log2(losing_weight) - math.log2(weight)
    step = math.floor(2 * log_odds_against)
    return min(max(step, _STEPS[0]), _STEPS[-1])


class ChoiceRanges:
    """Takes the wins of the choices of the bet of this `name`, in any order, and keeps only sums by step."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._steps: dict[int, _OddsStep] = {}

    def add(self, choice: str, wins: TrialCounts) -> None:
        """Add rounds of one choice that all had the same chance of a win."""
        if not wins.rounds:
            return
        least = wins.least_weight // wins.rounds
        greatest = wins.greatest_weight // wins.rounds
        weighed = _WeighedChoice(greatest, choice)
        place = _step_of(greatest)
        if place not in self._steps:
            self._steps[place] = _OddsStep(weighed, weighed)
        step = self._steps[place]
        step.unlikeliest = min(step.unlikeliest, weighed)
        step.likeliest = max(step.likeliest, weighed)
        step.wins.add(wins)
        # A win scores `CERTAIN`. A round that may or may not have won goes against the sceptic on either side.
        step.side_bets.oppose(0, wins.rounds - wins.possible_hits, least, CERTAIN)
        step.side_bets.oppose(CERTAIN, wins.possible_hits, least, CERTAIN)
        step.side_bets.back(0, wins.rounds - wins.sure_hits, greatest, CERTAIN)
        step.side_bets.back(CERTAIN, wins.sure_hits, greatest, CERTAIN)

    def log_fortune(self, side: int) -> tuple[float, range]:
        """The log of the average fortune of one side's sceptics, and the range in which they earned the most."""
        by_step = np.zeros((len(_STEPS) + 1, len(STRENGTHS)))
        for place, step in self._steps.items():
            by_step[_STEPS.index(place) + 1] = step.side_bets.settle()[side]
        # Fortunes are logarithms, so a range's is the difference of two running sums.
        below = by_step.cumsum(axis=0)
        starts, stops = np.triu_indices(len(_STEPS) + 1, 1)
        by_range = below[stops] - below[starts]
        best = int(np.logaddexp.reduce(by_range, axis=1).argmax())
        return log_average(by_range), _STEPS[starts[best] : stops[best]]

    def most_suspect(self, side: int, correction: float) -> RangeFault | None:
        """The played range in which one side earned the most, with the p-value of all ranges times `correction`."""
        log_fortune, suspect = self.log_fortune(side)
        steps = [self._steps[place] for place in suspect if place in self._steps]
        if not steps:
            return None
        wins = TrialCounts()
        for step in steps:
            wins.add(step.wins)
        return RangeFault(
            self._name,
            likeliest=steps[0].likeliest.label,
            unlikeliest=steps[-1].unlikeliest.label,
            rounds=wins.rounds,
            wins=wins.sure_hits if side == BACKED else wins.possible_hits,
            expected_wins=(wins.greatest_weight if side == BACKED else wins.least_weight) / CERTAIN,
            p_value=min(1.0, correction * p_value_of(log_fortune)),
        )
