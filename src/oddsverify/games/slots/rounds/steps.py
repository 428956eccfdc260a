"""A round's plays as a game for the solver, which gives whatever needs more than moments."""

from collections import Counter
from collections.abc import Hashable, Mapping
from fractions import Fraction

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.spins import Onward, Spin
from oddsverify.games.slots.rounds.plays import Next, Play, WinsGiven
from oddsverify.solver.steps import Win
from oddsverify.wagers.payouts import Pay

_Step = Play | WinsGiven | Onward
State = tuple[str, int]  # What it is a step of, and a number of its own.


class _Steps:
    """A step function, to be solved from its `start`. Its states are plain, so that what is solved can be pickled."""

    def __init__(self, first: Play) -> None:
        self._states: dict[_Step, State] = {}
        self._listed: list[_Step] = []
        self.start = self._state(first, first.mode)

    def _state(self, step: _Step, name: str) -> State:
        if step not in self._states:
            self._states[step] = name, len(self._listed)
            self._listed.append(step)
        return self._states[step]

    def _then(self, following: Next) -> dict[Hashable, int]:
        return {self._state(play, play.mode): count for play, count in following}


class HitOrMiss(_Steps):
    """The round, with every win cut short at 1."""

    def __call__(self, state: State) -> Distribution[Win | Pay]:
        play = self._listed[state[1]]
        assert isinstance(play, Play)
        misses = play.misses()
        chances: Counter[Win | Pay] = Counter({Pay(1): 1 - sum(misses.values())})
        for following, chance in misses.items():
            chances[Win(0, then=self._then(following)) if following else Pay(0)] += chance  # type: ignore[assignment]
        return Distribution.from_probabilities(chances)


class WholeRound(_Steps):
    """A spin draws what it awards, and then its own win given that, as one more play. A `credit` is in base stakes."""

    def __init__(self, first: Play, credit: Fraction) -> None:
        super().__init__(first)
        self._credit, self._wins = credit, dict[Spin, dict[Award, dict[Pay, int]]]()

    def _by_award(self, spin: Spin) -> dict[Award, dict[Pay, int]]:
        if spin not in self._wins:
            self._wins[spin] = {}
            for (credits, award), weight in spin.outcomes().items():
                self._wins[spin].setdefault(award, {})[Pay(credits * self._credit)] = weight
        return self._wins[spin]

    def _drawn(self, ways_on: Mapping[Onward, Fraction], name: str) -> Distribution[Win | Pay]:
        chances, total = dict[Win | Pay, Fraction](), sum(ways_on.values())
        for onward, chance in ways_on.items():
            paid = onward.credits * self._credit
            rest = onward._replace(credits=Fraction(0))
            chances[Win(paid, then=self._state(rest, name)) if onward.steps else Pay(paid)] = chance / total
        return Distribution.from_probabilities(chances)

    def __call__(self, state: State) -> Distribution[Win | Pay]:
        step = self._listed[state[1]]
        if isinstance(step, Onward):
            assert step.steps
            return self._drawn(step.steps(step.place), state[0])
        if isinstance(step, WinsGiven) and step.spin.is_unending:
            return self._drawn(step.spin.win_with(step.award), state[0])
        if isinstance(step, WinsGiven):
            wins = self._by_award(step.spin)[step.award]
            return Distribution({pay: wins[pay] for pay in sorted(wins, key=lambda pay: pay.gross)})
        chances: Counter[Win | Pay] = Counter()
        for won, following, chance in step.branches():
            if isinstance(won, WinsGiven):
                after: Win | Pay = Win(0, then={self._state(won, f"win of {step.mode}"): 1, **self._then(following)})
            else:
                after = Win(won * self._credit, then=self._then(following)) if following else Pay(won * self._credit)
            chances[after] += chance  # type: ignore[assignment]
        return Distribution.from_probabilities(chances)
