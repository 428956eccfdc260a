"""A round's plays as step functions for the solver, which gives whatever needs more than moments."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.spins import Spin, WinStep, WinTable
from oddsverify.games.slots.rounds.bonus import BonusPlay
from oddsverify.games.slots.rounds.plays import Following, SlotPlay, SpinPlay, SummedPlay
from oddsverify.solver.steps import Win
from oddsverify.wagers.payouts import Pay


class _WinGivenAward(NamedTuple):
    """The step that draws the own win of a spin with no top prize, once its award is known."""

    spin: Spin
    award: Award


class _WinFromTable(NamedTuple):
    """The step that draws a win from a table: the `wins`, lowest first, and their weights.

    All the spins that have the same table share this step, such as the states of a feature.
    """

    wins: tuple[tuple[Fraction | int, int], ...]


class _Aside(NamedTuple):
    """The step that draws all that a spin gives but the rest of its series: its own win, and other features.

    Each of the `draws` is the state of the own win, the plays of other features, and the chance of both.
    """

    draws: tuple[tuple["_State", Following, Fraction], ...]


_Step = SlotPlay | _WinGivenAward | _WinFromTable | _Aside | WinStep
_State = tuple[str, int]  # A name for a certificate to show, and the step's number.


def _drawing(results: Iterable[tuple[Win | Pay, Fraction]]) -> Distribution[Win | Pay]:
    """Give the distribution of some results with their chances. A result may be listed more than once."""
    chances: defaultdict[Win | Pay, Fraction] = defaultdict(Fraction)
    for result, chance in results:
        chances[result] += chance
    return Distribution.from_probabilities(chances)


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

    def _going_on_to(self, play: SlotPlay) -> Distribution[Win | Pay]:
        """Give the step that pays nothing, and always leads to this play."""
        return Distribution([self._paying(Fraction(0), ((play, 1),))])


class HitOrMiss(RoundGame):
    """A game with the round's hit rate. A play that wins anything pays 1 and ends, so no table of wins is needed."""

    def __call__(self, state: _State) -> Distribution[Win | Pay]:
        _, number = state
        play = self._steps[number]
        assert isinstance(play, SlotPlay)
        if isinstance(play, BonusPlay) and play.first_step:  # Its own chance of a miss may be no fraction.
            return self._going_on_to(play.first_step)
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
        self._own_wins: dict[Spin, Mapping[Award, _State]] = {}
        self._states_of_tables: dict[int, tuple[WinTable, _State]] = {}  # By a table's id, which holding it keeps good.

    def __call__(self, state: _State) -> Distribution[Win | Pay]:
        name, number = state
        step = self._steps[number]
        if isinstance(step, SummedPlay):
            return self._after_summed_play(step)
        if isinstance(step, SpinPlay):
            return self._after_spin(step)
        if isinstance(step, SlotPlay):
            branches = step.branches()
            return _drawing((self._paying(branch.wins, branch.following), branch.chance) for branch in branches)
        if isinstance(step, _Aside):
            return _drawing((self._then(own_win, others), chance) for own_win, others, chance in step.draws)
        if isinstance(step, _WinFromTable):
            return Distribution({Pay(credits): weight for credits, weight in step.wins})
        if isinstance(step, WinStep):  # A tumbling spin is part of the way through its drops.
            assert step.steps
            return self._next_drop(step.steps(step.place), name)
        return self._next_drop(step.spin.win_with(step.award), name)

    def _then(self, first: _State, following: Following) -> Win:
        """Give what plays from one state, and makes these plays too."""
        return Win(0, then={first: 1, **self._plays(following)})

    def _after_summed_play(self, play: SummedPlay) -> Distribution[Win | Pay]:
        """Draw from a play's table, which keeps the figures exact. A bonus that has none is followed step by step."""
        try:
            return play.wins(self._cap).map(Pay)
        except LimitError:
            if isinstance(play, BonusPlay) and play.first_step:
                return self._going_on_to(play.first_step)
            raise

    def _after_spin(self, play: SpinPlay) -> Distribution[Win | Pay]:
        """Draw the rest of a spin's series first, and then all else that it gives.

        Adding up two totals is the dear step. This way it is done once for each way in which the series can go on,
        and not once for each award, and the spins of a series can share all the rest.
        """
        own_wins = self._own_wins_of(play)
        by_rest: defaultdict[Following, list[tuple[_State, Following, Fraction]]] = defaultdict(list)
        for award, following, chance in play.branches_by_award():
            rest = tuple((later, count) for later, count in following if later.mode == play.mode)
            others = tuple((later, count) for later, count in following if later.mode != play.mode)
            by_rest[rest].append((own_wins[award], others, chance))

        results = []
        for rest, draws in by_rest.items():
            if len(draws) == 1 or not rest:
                results += [(self._then(own_win, rest + others), chance) for own_win, others, chance in draws]
                continue
            chance_of_rest = sum((chance for _, _, chance in draws), Fraction(0))
            aside = _Aside(tuple((own_win, others, chance / chance_of_rest) for own_win, others, chance in draws))
            results.append((self._then(self._state_of(aside, f"prizes of {play.mode}"), rest), chance_of_rest))
        return _drawing(results)

    def _own_wins_of(self, play: SpinPlay) -> Mapping[Award, _State]:
        """Give, for each award of a play's spin, the state that draws the spin's own win."""
        spin = play.spin
        name = f"win of {play.mode}"
        if spin not in self._own_wins:
            if spin.is_unending:  # Its wins cannot be listed, so it is followed drop by drop.
                states = {award: self._state_of(_WinGivenAward(spin, award), name) for award in spin.awards()}
            else:
                states = {award: self._state_of_table(table, name) for award, table in spin.wins_by_award().items()}
            self._own_wins[spin] = states
        return self._own_wins[spin]

    def _state_of_table(self, table: WinTable, name: str) -> _State:
        """Give the state that draws from a table. One that has been seen before is not sorted and compared again."""
        if id(table) not in self._states_of_tables:
            step = _WinFromTable(tuple(sorted(table.items())))
            self._states_of_tables[id(table)] = table, self._state_of(step, name)
        _, state = self._states_of_tables[id(table)]
        return state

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
