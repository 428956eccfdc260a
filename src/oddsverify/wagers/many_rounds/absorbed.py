"""Play with no limit on its rounds, between two walls: an absorbing Markov chain.

Let Q hold the chances of going from one net at which play goes on to another. If each round earns a reward that
depends on its net, the mean total rewards x solve (I - Q) x = reward. A small system is solved exactly. A large one is
solved in floats, and the answer is then proved in whole numbers: if it misses each equation by at most r, it is wrong
by at most r times the mean number of rounds. Solving again for what was missed gives as many digits as are wanted.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.errors import LimitError
from oddsverify.wagers.many_rounds.chains import Floats
from oddsverify.wagers.many_rounds.effort import USUAL_LIMIT, WorkLimit
from oddsverify.wagers.many_rounds.enclosing import NEGLIGIBLE
from oddsverify.wagers.many_rounds.rules import Net
from oddsverify.wagers.many_rounds.transitions import ChainTransitions, FlatTransitions, Objects

_MOST_EXACT_STATES = 200
_MOST_EXACT_BITS = 20_000  # Of the determinant. Within these two limits, FLINT needs well under a second.
_SCALE = 2**1024  # Solutions are whole multiples of its reciprocal, which is well below NEGLIGIBLE.
_RELATIVE_ERROR = Fraction(1, 10**14)
_ABSOLUTE_ERROR = Fraction(1, 10**20)  # A tiny chance in a large system may be known no better than this.
_LEAST_BLOCK = 64  # Smaller blocks would spend their time in Python.
_MOST_CELLS = 10**8  # Of the factors that are kept: 800 MB.
# Each further solution adds a dozen digits or more, which only a tiny chance needs. The solutions of one figure have at
# most so many states in all, which take about a second, or else just the fewest solutions are made.
_MOST_STATES_REFINED = 200_000
_FEWEST_SOLUTIONS = 3


def _block_size(states: int, longest_fall: int) -> int:
    return min(states, max(longest_fall, _LEAST_BLOCK))


def load_of_system(states: int, longest_fall: int, longest_rise: int) -> Fraction:
    """The share that a system of so many `states` takes of the usual limit on memory, or of that on time."""
    block = _block_size(states, longest_fall)
    # A state keeps a cell for each of its block, and one for each state above that a win may reach.
    cells = states * (block + longest_rise) - longest_rise**2 // 2
    return max(Fraction(cells, _MOST_CELLS), Fraction(cells * block, USUAL_LIMIT))


class _BandedSystem:
    """I - Q in floats, factored. Its states are cut into blocks so large that no loss passes over one.

    The blocks are eliminated from the lowest up. Losses are short and wins may be long, so that is the cheaper way.
    """

    def __init__(self, transitions: FlatTransitions | ChainTransitions, limit: WorkLimit) -> None:
        size = transitions.size
        limit.check(
            load_of_system(size, transitions.longest_fall, transitions.longest_rise),
            f"{size:,} balances lie between ruin and the goal, which are too many to solve for",
            "set a number of rounds or a nearer goal",
        )
        block_size = _block_size(size, transitions.longest_fall)
        self._chances = transitions.block
        self._blocks = [range(size)[first : first + block_size] for first in range(0, size, block_size)]
        self._inverses: list[Floats] = []
        # For each block, the chances of going from it to the states above, at once or by way of lower blocks.
        self._rises: list[Floats] = []
        for place, block in enumerate(self._blocks):
            onwards = np.array(
                self._chances(block, range(block.start, min(block.stop + transitions.longest_rise, size)))
            )
            if place:
                from_below = self._rises[-1]
                onwards[:, : from_below.shape[1]] += self._falls(place) @ self._inverses[-1] @ from_below
            self._inverses.append(np.asarray(np.linalg.inv(np.eye(len(block)) - onwards[:, : len(block)]), float))
            self._rises.append(onwards[:, len(block) :].copy())

    def _falls(self, place: int) -> Floats:
        """The chances of going from a block to the one below it, laid out in memory as the fast products need them."""
        return np.ascontiguousarray(self._chances(self._blocks[place], self._blocks[place - 1]))

    def solve(self, rewards: Floats) -> Floats:
        """Nearly the x for which (I - Q) x is the `rewards`."""
        solution = rewards.copy()
        parts = [solution[block.start : block.stop] for block in self._blocks]
        for place, part in enumerate(parts):
            if place:
                part += self._falls(place) @ parts[place - 1]
            part[:] = self._inverses[place] @ part
        for place, block in reversed(list(enumerate(self._blocks))):
            rises = self._rises[place]
            parts[place] += self._inverses[place] @ (rises @ solution[block.stop :][: rises.shape[1]])
        return solution


class AbsorbedChain:
    """The results of play with these `transitions` until it stops, which it must be sure to do."""

    def __init__(self, transitions: FlatTransitions | ChainTransitions, limit: WorkLimit) -> None:
        self._transitions = transitions
        self._limit = limit
        self._size = transitions.size
        self._start = transitions.start
        self._total = transitions.total

    def mean_at_end(self, value: Callable[[Net], Net]) -> Figure:
        """The mean of a value, never negative, of the net with which play ends."""
        return self._mean_total(self._transitions.weighted_ends(value))

    def mean_over_rounds(self, value: Callable[[Net], Net]) -> Figure:
        """The mean of the sum, over the rounds that are played, of a value, never negative, of the net before each."""
        rewards = [value(net) * self._total for net in self._transitions.nets]
        return self._mean_total(np.array(rewards, dtype=object))

    def _mean_total(self, rewards: Objects) -> Figure:
        """The mean total reward from the start. `rewards` has that of a round in each state, times the total weight."""
        if not rewards.any():
            return Fraction(0)
        if self._size <= _MOST_EXACT_STATES and self._size * self._total.bit_length() <= _MOST_EXACT_BITS:
            return self._solve_exactly(rewards)
        most_solutions = max(_FEWEST_SOLUTIONS, _MOST_STATES_REFINED * self._limit.most_load // self._size)
        for count, (solution, miss) in enumerate(self._ever_closer_solutions(rewards), start=1):
            value = Fraction(solution[self._start], _SCALE)
            error = miss * self.longest_mean_play
            is_close_enough = error <= max(value * _RELATIVE_ERROR, NEGLIGIBLE)
            if is_close_enough or (count >= most_solutions and error <= _ABSOLUTE_ERROR):
                return Bounds(max(value - error, Fraction(0)), value + error)
        raise _too_long()

    def _solve_exactly(self, rewards: Objects) -> Fraction:
        from flint import fmpq, fmpq_mat

        identity = np.eye(self._size, dtype=object)
        matrix = identity * self._total - np.transpose([self._transitions.weighted_next(unit) for unit in identity])
        column = fmpq_mat([[fmpq(reward.numerator, reward.denominator)] for reward in rewards])
        value = fmpq_mat(matrix.tolist()).solve(column)[self._start, 0]
        return Fraction(int(value.p), int(value.q))

    @cached_property
    def longest_mean_play(self) -> Fraction:
        """A bound on the mean number of rounds, from whichever net play starts."""
        one_a_round = np.full(self._size, self._total, dtype=object)
        for solution, miss in self._ever_closer_solutions(one_a_round):
            if miss <= Fraction(1, 2):
                # The solution is the mean total of rewards that are each at least 1 - miss.
                return Fraction(solution.max(), _SCALE) / (1 - miss)
        raise _too_long()

    @cached_property
    def _system(self) -> _BandedSystem:
        try:
            return _BandedSystem(self._transitions, self._limit)
        except np.linalg.LinAlgError:
            raise _too_long() from None

    def _ever_closer_solutions(self, rewards: Objects) -> Iterator[tuple[Objects, Fraction]]:
        """Solutions times `_SCALE`, each with the most by which it misses an equation. They end when floats fail."""
        total = self._total
        scaled_rewards = rewards * _SCALE // 1
        solution = np.zeros(self._size, dtype=object)
        residuals = scaled_rewards
        worst = np.abs(residuals).max()
        while worst:
            correction = self._system.solve((residuals / worst).astype(float))
            whole_correction = np.array([int(part) for part in np.ldexp(correction, 64)], dtype=object)
            solution = solution + whole_correction * worst // (total << 64)
            residuals = scaled_rewards + self._transitions.weighted_next(solution) - solution * total
            worst_before = worst
            worst = np.abs(residuals).max()
            yield solution, Fraction(worst + 1, total * _SCALE)  # The 1 is for rounding the rewards down.
            if 2 * worst > worst_before:
                return


def _too_long() -> LimitError:
    return LimitError("play lasts too long for its end to be worked out: set a number of rounds", option="rounds")
