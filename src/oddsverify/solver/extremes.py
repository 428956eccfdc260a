"""The least and the greatest that a chance or a mean can be, over all the strategies of a solved game."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Protocol, runtime_checkable

from oddsverify.arithmetic.bounds import ends
from oddsverify.solver.components import components_of
from oddsverify.solver.graph import START, Move
from oddsverify.solver.policy import range_of_value
from oddsverify.solver.solution import Solution, graph_of
from oddsverify.wagers.wager import Wager

_MOST_UPDATES = 200_000  # Of the nodes in one loop. Stopping early leaves a bound that is true, though wider.
_FEWEST_SWEEPS = 20  # Even the largest loop gets so many.
_CONVERGED = 1e-13  # A sweep that changes no value by so much is the last.
_FLOAT_ERROR = 1e-9  # Each bound is moved outwards by this, to allow for the rounding of floats.


class Extremes:
    """Solves a game again, for aims other than the least house edge."""

    def __init__(self, solution: Solution) -> None:
        self._graph = graph_of(solution)
        self._components = components_of(self._graph)

    def mean(self, worth: Callable[[Fraction], Fraction]) -> tuple[Fraction, Fraction]:
        """Give the least and the greatest mean of the `worth` of a round's multiplier, in a game with no `Win`."""
        rewards = {node: worth(pay.gross) for node, pay in self._graph.pays.items()}
        return ends(range_of_value(self._graph, self._components, rewards))

    def mean_of_product(self, factor: Callable[[Fraction], float]) -> tuple[float, float]:
        """Bound the mean of a product, which has a `factor` from 0 to 1 for each amount that a round pays.

        If the factor is 1 for nothing and 0 for any other amount, this is the chance that the round pays nothing.
        """
        least = self._bound(factor, min, first_guess=0.0)
        greatest = self._bound(factor, max, first_guess=1.0)
        return max(0.0, least - _FLOAT_ERROR), min(1.0, greatest + _FLOAT_ERROR)

    def _bound(
        self, factor: Callable[[Fraction], float], pick: Callable[[Iterable[float]], float], first_guess: float
    ) -> float:
        """Value iteration. Each sweep moves the values from the first guess toward the truth, and never past it."""
        graph = self._graph
        values = [first_guess] * len(graph.nodes)
        for node, pay in graph.pays.items():
            values[node] = factor(pay.gross)

        def value_of(node: int) -> float:
            if node in graph.wins:
                of_plays = math.prod(values[target] ** count for target, count in graph.plays(node))
                return factor(graph.wins[node]) * of_plays
            return pick(_expected(move, values) for move in graph.moves[node])

        for nodes, is_loop in self._components:
            sweeps = max(_FEWEST_SWEEPS, _MOST_UPDATES // len(nodes)) if is_loop else 1
            for _ in range(sweeps):
                largest_change = 0.0
                for node in nodes:
                    value = value_of(node)
                    largest_change = max(largest_change, abs(value - values[node]))
                    values[node] = value
                if largest_change < _CONVERGED:
                    break
        return values[START]


@runtime_checkable
class _KnowsItsExtremes(Protocol):
    """A game with a solver of its own, which can find its extremes with no graph of states."""

    def extremes(self) -> Extremes: ...


def extremes_of(wager: Wager) -> Extremes | None:
    """Give the means to solve a wager with decisions again, or None if there are none."""
    if isinstance(wager, _KnowsItsExtremes):
        return wager.extremes()
    # A game with a solver of its own has too many states to list. Its class is a subclass with a table of endings.
    if isinstance(wager, Solution) and (type(wager) is Solution or wager.endings() is None):
        return Extremes(wager)
    return None


def _expected(move: Move, values: Sequence[float]) -> float:
    weighted = zip(move.targets, move.weights, strict=True)
    return sum(weight / move.total * values[target] for target, weight in weighted)
