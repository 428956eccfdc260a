"""A small spin with no longest length, as steps for the solver, given what it ends with.

What the last drop adds multiplies all the drops before it. So that is drawn first, and each move is then weighed by
the chance that it leads there.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Extras
from oddsverify.games.slots.engines.spins import Onward
from oddsverify.games.slots.engines.tumbles.cascade import Ending
from oddsverify.games.slots.engines.tumbles.chain import Chain, Move
from oddsverify.solver.graph import LIMIT
from oddsverify.solver.linear import fixed_point


class EndingWith:
    """The spins of a chain that end with some `extras`, of those that `extras_of` gives for each ending."""

    def __init__(
        self,
        chain: Chain,
        multipliers: Sequence[Fraction],
        extras_of: Callable[[Ending], Distribution[Extras]],
        extras: Extras,
    ) -> None:
        self._chain, self._multipliers, self._extras_of, self._extras = chain, multipliers, cache(extras_of), extras
        self._last = len(multipliers) - 1  # From this drop on, all are alike.
        self._reaching = {self._last: self._reaching_from_the_last()}
        for drop in reversed(range(self._last)):
            self._reaching[drop] = {
                state: sum(self._weights(state, drop).values(), Fraction(0)) for state in self._states
            }

    @property
    def _states(self) -> range:
        return range(len(self._chain.moves))

    def _of_ending(self, move: Move, drop: int) -> Fraction:
        drawn = self._extras_of(Ending(drop, move.counts))
        return Fraction(drawn.get(self._extras, 0), drawn.total)

    def _reaching_from_the_last(self) -> Mapping[int, Fraction]:
        rows = {state: defaultdict[int, Fraction](Fraction) for state in self._states}
        constants = dict.fromkeys(self._states, Fraction(0))
        for state, moves in enumerate(self._chain.moves):
            for move, chance in moves.items():
                if move.after is None:
                    constants[state] += chance * self._of_ending(move, self._last)
                else:
                    rows[state][move.after] += chance
        return fixed_point(rows, constants, LIMIT)

    def _weights(self, state: int, drop: int) -> dict[Move, Fraction]:
        """The chance of making each move, and then ending with the extras."""
        ahead = self._reaching[min(drop + 1, self._last)]
        return {
            move: chance * (self._of_ending(move, drop) if move.after is None else ahead[move.after])
            for move, chance in self._chain.moves[state].items()
        }

    def first_steps(self) -> dict[Onward, Fraction]:
        """Their chances add up to that of the extras."""
        chances = {state: self._reaching[0][state] * n / self._chain.total for state, n in self._chain.firsts.items()}
        return {Onward(Fraction(0), self.steps, (state, 0)): chance for state, chance in chances.items() if chance}

    def steps(self, place: tuple[int, int]) -> Mapping[Onward, Fraction]:
        (state, drop), times = place, self._extras.multiplier
        chances: defaultdict[Onward, Fraction] = defaultdict(Fraction)
        for move, weight in self._weights(state, drop).items():
            if move.after is None:
                onward = Onward(self._extras.prize * times)
            else:
                after = move.after, min(drop + 1, self._last)
                onward = Onward(move.credits * self._multipliers[drop] * times, self.steps, after)
            if weight:
                chances[onward] += weight / self._reaching[drop][state]
        return chances
