"""A round's plays as step functions for the solver, which gives whatever needs more than moments."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.spins import Spin, WinStep
from oddsverify.games.slots.rounds.plays import Following, SlotPlay, SpinPlay, SummedPlay
from oddsverify.solver.steps import Win
from oddsverify.wagers.payouts import Pay


class _WinGivenAward(NamedTuple):
    """The step that draws a spin's own win, once its award is known. The plays of a series share these."""

    spin: Spin
    award: Award


_Step = SlotPlay | _WinGivenAward | WinStep
_State = tuple[str, int]  # A name for a certificate to show, and the step's number.


class RoundGame:
    """A step function, to be solved from its `start`. Its states are plain, so that what is solved can be pickled."""

    def __init__(self, first: SlotPlay) -> None:
        self._states: dict[_Step, _State] = {}
        self._steps: list[_Step] = []
        self.start = self._state_of(first, first.mode)

    def __call__(self, state: _State) -> Distribution[Win | Pay]:
        raise NotImplementedError

    def _state_of(self, step: _Step, name: str) -> _State:
        """Give the state that stands for a step, numbering it if it is new."""
        if step not in self._states:
            self._states[step] = name, len(self._steps)
            self._steps.append(step)
        return self._states[step]

    def _plays(self, following: Following) -> dict[Hashable, int]:
        """Give the plays that follow as a `Win` takes them."""
        return {self._state_of(play, play.mode): count for play, count in following}

    def _paying(self, credits: Fraction, following: Following) -> Win | Pay:
        """Give what pays so many credits and then makes these plays, if there are any."""
        return Win(credits, then=self._plays(following)) if following else Pay(credits)


class HitOrMiss(RoundGame):
    """A game with the round's hit rate. A play that wins anything pays 1 and ends, so no table of wins is needed."""

    def __call__(self, state: _State) -> Distribution[Win | Pay]:
        _, number = state
        play = self._steps[number]
        assert isinstance(play, SlotPlay)
        misses = play.misses()
        chances: defaultdict[Win | Pay, Fraction] = defaultdict(Fraction)
        chances[Pay(1)] = 1 - sum(misses.values(), Fraction(0))
        for following, chance in misses.items():
            chances[self._paying(Fraction(0), following)] += chance
        return Distribution.from_probabilities(chances)


class WholeRound(RoundGame):
    """A game with the round's total in credits. A spin draws its award first, and its own win as one more play.

    If there is a `cap`, a bonus may be cut off there. That changes no total that is below the cap.
    """

    def __init__(self, first: SlotPlay, cap: Fraction | None = None) -> None:
        super().__init__(first)
        self._cap = cap
        self._wins_by_spin: dict[Spin, Mapping[Award, dict[Fraction | int, int]]] = {}

    def __call__(self, state: _State) -> Distribution[Win | Pay]:
        name, number = state
        step = self._steps[number]
        if isinstance(step, SummedPlay):
            return step.wins(self._cap).map(Pay)
        if isinstance(step, SlotPlay):
            return self._after_play(step)
        if isinstance(step, WinStep):  # A tumbling spin is part of the way through its drops.
            assert step.steps
            return self._next_drop(step.steps(step.place), name)
        if step.spin.is_unending:  # Its wins cannot be listed, so it is followed drop by drop.
            return self._next_drop(step.spin.win_with(step.award), name)
        wins = self._wins_by_award(step.spin)[step.award]
        return Distribution({Pay(credits): wins[credits] for credits in sorted(wins)})

    def _after_play(self, play: SlotPlay) -> Distribution[Win | Pay]:
        """Give what a play pays at once and leads to."""
        chances: defaultdict[Win | Pay, Fraction] = defaultdict(Fraction)
        if isinstance(play, SpinPlay):
            for award, following, chance in play.branches_by_award():
                own_win = self._state_of(_WinGivenAward(play.spin, award), f"win of {play.mode}")
                chances[Win(0, then={own_win: 1, **self._plays(following)})] += chance
        else:
            for branch in play.branches():
                chances[self._paying(branch.wins, branch.following)] += branch.chance
        return Distribution.from_probabilities(chances)

    def _wins_by_award(self, spin: Spin) -> Mapping[Award, dict[Fraction | int, int]]:
        """Give the weight of each win of a spin, split by its award."""
        if spin not in self._wins_by_spin:
            by_award: defaultdict[Award, dict[Fraction | int, int]] = defaultdict(dict)
            for (credits, award), weight in spin.outcomes().items():
                by_award[award][credits] = weight
            self._wins_by_spin[spin] = by_award
        return self._wins_by_spin[spin]

    def _next_drop(self, continuations: Mapping[WinStep, Fraction], name: str) -> Distribution[Win | Pay]:
        """Draw one way in which a tumbling spin goes on. Their chances are scaled, since its award is already known."""
        total_chance = sum(continuations.values())
        chances: dict[Win | Pay, Fraction] = {}
        for continuation, chance in continuations.items():
            result: Win | Pay
            if continuation.steps:  # More drops follow. What this one wins is paid now, and is left out of the state.
                rest = continuation._replace(credits=Fraction(0))
                result = Win(continuation.credits, then=self._state_of(rest, name))
            else:
                result = Pay(continuation.credits)
            chances[result] = chance / total_chance
        return Distribution.from_probabilities(chances)
