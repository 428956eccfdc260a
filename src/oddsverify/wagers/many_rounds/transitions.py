"""What one round does to each *state*, which is a net at which play goes on. States are numbered from the lowest.

There are two forms with the same members: one for the same bet in every round, and one for any chain.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from oddsverify.wagers.many_rounds.chains import Chain, Floats
from oddsverify.wagers.many_rounds.rules import FlatRules, Net

Objects = NDArray[Any]  # Python's own integers or fractions.


class FlatTransitions:
    """The rounds of `rules` up to a `ceiling`. Every state has the same moves, so no edge is listed."""

    def __init__(self, rules: FlatRules, ceiling: int) -> None:
        self._rules = rules
        self.nets: Sequence[Net] = range(rules.floor, ceiling)
        self.size = ceiling - rules.floor
        self.start = -rules.floor
        self.total = rules.total
        self._inner_moves = {move: weight for move, weight in rules.moves.items() if abs(move) < self.size}
        self.longest_fall = -min([0, *self._inner_moves])
        self.longest_rise = max([0, *self._inner_moves])
        self._chances = np.zeros(2 * self.size + 1)  # By the move. A negative one counts from the end.
        self._chances[list(self._inner_moves)] = [weight / self.total for weight in self._inner_moves.values()]

    def block(self, sources: range, targets: range) -> Floats:
        """The matrix of the chances of going from some states to some others."""
        chances = self._chances[np.arange(targets.start - sources[-1], targets.stop - sources.start)]
        return sliding_window_view(chances, len(targets))[::-1]

    def weighted_next(self, values: Objects) -> Objects:
        """For each state, the weighted sum of the whole-number `values` of the states that a round leads to."""
        return _weighted_sums(self._inner_moves, values.tolist(), range(self.size))

    def weighted_ends(self, value: Callable[[Net], Net]) -> Objects:
        """For each state, the weighted sum of a whole-number value of the nets at which its round ends play."""
        rules = self._rules
        below = range(rules.floor - rules.worst_loss, rules.floor)
        above = range(rules.floor + self.size, rules.floor + self.size + rules.best_win)
        values = [int(value(net)) for net in below] + [0] * self.size + [int(value(net)) for net in above]
        return _weighted_sums(rules.moves, values, range(len(below), len(below) + self.size))


def _weighted_sums(moves: Mapping[int, int], values: list[int], places: range) -> Objects:
    """For each of some `places`, the sum of each move's weight times the value that it leads to, if there is one.

    These sums are coefficients of a product of two polynomials, which FLINT finds in nearly linear time.
    """
    from flint import fmpz_poly

    highest = max([0, *moves])
    weights = [moves.get(move, 0) for move in range(highest, min([0, *moves]) - 1, -1)]
    product = fmpz_poly(values) * fmpz_poly(weights)
    return np.array([int(product[place + highest]) for place in places], dtype=object)


class ChainTransitions:
    """The rounds of a `chain` that starts at a net where play goes on."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._state_of = np.cumsum(chain.plays_on) - 1
        self.nets: Sequence[Net] = [net for net, plays_on in zip(chain.nets, chain.plays_on, strict=True) if plays_on]
        self.size = len(self.nets)
        self.start = int(self._state_of[chain.start])
        self.total = chain.total
        inner_edges = np.flatnonzero(chain.plays_on[chain.targets])
        inner_edges = inner_edges[np.argsort(chain.sources[inner_edges])]
        self._sources = self._state_of[chain.sources[inner_edges]]
        self._targets = self._state_of[chain.targets[inner_edges]]
        self._weights = chain.weights[inner_edges]
        self.longest_fall = int((self._sources - self._targets).max(initial=0))
        self.longest_rise = int((self._targets - self._sources).max(initial=0))

    def block(self, sources: range, targets: range) -> Floats:
        """The matrix of the chances of going from some states to some others."""
        edges = np.arange(*np.searchsorted(self._sources, [sources.start, sources.stop]))
        edges = edges[(targets.start <= self._targets[edges]) & (self._targets[edges] < targets.stop)]
        cells = (self._sources[edges] - sources.start, self._targets[edges] - targets.start)
        matrix = np.zeros((len(sources), len(targets)))
        np.add.at(matrix, cells, (self._weights[edges] / self.total).astype(float))
        return matrix

    def weighted_next(self, values: Objects) -> Objects:
        """For each state, the weighted sum of the `values` of the states that a round leads to."""
        sums = np.zeros(self.size, dtype=object)
        np.add.at(sums, self._sources, self._weights * values[self._targets])
        return sums

    def weighted_ends(self, value: Callable[[Net], Net]) -> Objects:
        """For each state, the weighted sum of a value of the nets at which a round from there ends play."""
        chain = self._chain
        sums = np.zeros(self.size, dtype=object)
        for edge in np.flatnonzero(~chain.plays_on[chain.targets]):
            sums[self._state_of[chain.sources[edge]]] += chain.weights[edge] * value(chain.nets[chain.targets[edge]])
        return sums
