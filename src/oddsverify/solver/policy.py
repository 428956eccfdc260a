"""The best or the worst move in every state of a graph, and what each node is then worth.

Each node may have a *reward*, which is collected whenever play passes through it. A node's *value* is the expected
sum of the rewards from there on. With prizes as the rewards that is the expected win. Other rewards give the chance
of an ending, the length of a round, or a variance.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from oddsverify.arithmetic.bounds import Bounds
from oddsverify.counting.progress import progress
from oddsverify.solver.components import Components
from oddsverify.solver.float_guess import guess_choices
from oddsverify.solver.graph import START, Move, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.solver.ratios import shortened

BEST = 1
WORST = -1

_SHORT_DENOMINATOR = 1 << 30  # Below this, a common factor costs less to carry than to find.


class Diverges(Exception):
    """Under some choices, the expected number of visits within a loop is infinite."""


class Policy:
    """The move in each node that makes its value greatest, if the `sign` is `BEST`, or least, if it is `WORST`.

    `choices` has the index of that move for each node: the first, if several are equally good. `ties` has the indexes
    of all the equally good moves, for the nodes that have several.

    Every strategy must be known to end, unless `may_diverge`. Then every node must have a positive reward, and
    `Diverges` is raised if some strategy does not end on average.
    """

    def __init__(
        self,
        graph: StateGraph,
        components: Components,
        rewards: Mapping[int, Fraction],
        sign: int = BEST,
        may_diverge: bool = False,
    ) -> None:
        self.choices = [0] * len(graph.nodes)
        self.ties: dict[int, list[int]] = {}
        self._graph = graph
        self._sign = sign
        self._may_diverge = may_diverge
        # Rewards and values are kept times the sign, so that the greater is always the one to take.
        self._rewards = {node: sign * reward for node, reward in rewards.items() if reward}
        # Values are kept as pairs of integers: reducing a Fraction at every step would take most of the time.
        self._numerators = [0] * len(graph.nodes)
        self._denominators = [1] * len(graph.nodes)

        for node in graph.pays.keys() & self._rewards.keys():
            self._set_value(node, self._rewards[node])
        with progress(len(components), "states") as advance:
            for nodes, is_loop in components:
                if is_loop:
                    self._solve_loop(nodes)
                else:
                    node = nodes[0]
                    self._numerators[node], self._denominators[node] = shortened(*self._choose(node))
                advance(1)

    def value(self, node: int) -> Fraction:
        """Give the expected sum of the rewards from a node on, its own included."""
        return Fraction(self._sign * self._numerators[node], self._denominators[node])

    def chosen_move(self, node: int) -> list[Move]:
        """List the one move that is made in a node. The list is empty for a Pay."""
        choice = self.choices[node]
        return self._graph.moves[node][choice : choice + 1]

    def interchangeable(self, node: int) -> list[int]:
        """List the indexes of the moves that may be made in a node with no change to any value."""
        return self.ties.get(node, [self.choices[node]])

    def do_all_moves_tie(self) -> bool:
        """Tell whether no choice in the whole graph makes any difference to a value."""
        return all(len(self.interchangeable(node)) >= len(moves) for node, moves in enumerate(self._graph.moves))

    def _signed_value(self, node: int) -> Fraction:
        return Fraction(self._numerators[node], self._denominators[node])

    def _set_value(self, node: int, signed_value: Fraction) -> None:
        self._numerators[node] = signed_value.numerator
        self._denominators[node] = signed_value.denominator

    def _choose(self, node: int) -> tuple[int, int]:
        """Record a node's best moves by the values so far. Give its value with them, as a ratio that is not reduced."""
        numerators = self._numerators
        denominators = self._denominators
        best_choices: list[int] = []
        best_numerator = 0
        best_denominator = 1
        for choice, move in enumerate(self._graph.moves[node]):
            numerator = 0
            denominator = 1
            for target, weight in zip(move.targets, move.weights):  # noqa: B905 (the hottest loop; lengths are equal)
                its_denominator = denominators[target]
                if denominator % its_denominator:
                    factor = its_denominator
                    if denominator >= _SHORT_DENOMINATOR:
                        factor //= math.gcd(factor, denominator)
                    numerator *= factor
                    denominator *= factor
                numerator += weight * numerators[target] * (denominator // its_denominator)
            denominator *= move.total

            advantage = numerator * best_denominator - best_numerator * denominator if best_choices else 1
            if advantage > 0:
                best_choices = [choice]
                best_numerator = numerator
                best_denominator = denominator
            elif advantage == 0:
                best_choices.append(choice)

        self.choices[node] = best_choices[0]
        if len(best_choices) > 1:
            self.ties[node] = best_choices
        if node in self._rewards:
            return (self._rewards[node] + Fraction(best_numerator, best_denominator)).as_integer_ratio()
        return best_numerator, best_denominator

    def _solve_loop(self, loop: list[int]) -> None:
        """Policy iteration: value the choices, take any that is better, and stop when none is."""
        if not self._may_diverge:
            for node, choice in guess_choices(self._graph, loop, self._signed_value, self._rewards).items():
                self.choices[node] = choice
        with_choices = [node for node in loop if len(self._graph.moves[node]) > 1]
        has_improved = True
        while has_improved:
            for node, value in self._values_of_choices(loop).items():
                self._set_value(node, value)
            has_improved = False
            for node in with_choices:
                self.ties.pop(node, None)  # What tied by the last round's values may tie no longer.
                # Every strategy ends, so moving to the first of equally good moves is safe.
                numerator, denominator = self._choose(node)
                if numerator * self._denominators[node] > self._numerators[node] * denominator:
                    has_improved = True

    def _values_of_choices(self, loop: list[int]) -> dict[int, Fraction]:
        """Solve for the signed values of a loop's nodes, under the present choices."""
        inside = set(loop)
        rows: dict[int, dict[int, Fraction]] = {node: {} for node in loop}
        constants = {node: self._rewards.get(node, Fraction(0)) for node in loop}
        for node in loop:
            for target, chance in self._graph.chances(node, self.choices[node]).items():
                if target in inside:
                    rows[node][target] = chance
                else:
                    constants[node] += chance * self._signed_value(target)
        try:
            values = fixed_point(rows, constants, self._graph.limit)
        except ZeroDivisionError:
            raise Diverges from None
        # If x = 1 + Mx has a solution that is positive throughout, the powers of M die away; if not, they don't.
        if self._may_diverge and min(values.values()) <= 0:
            raise Diverges
        return values


def range_of_value(graph: StateGraph, components: Components, rewards: Mapping[int, Fraction]) -> Bounds:
    """Give the least and the greatest expected sum of a round's rewards, over all strategies."""
    least = Policy(graph, components, rewards, WORST).value(START)
    greatest = Policy(graph, components, rewards, BEST).value(START)
    return Bounds(least, greatest)


def gross_prizes(graph: StateGraph) -> dict[int, Fraction]:
    """Give the rewards whose sum is all that a round pays."""
    return {node: pay.gross for node, pay in graph.pays.items()} | graph.wins


def net_prizes(graph: StateGraph) -> dict[int, Fraction]:
    """Give the rewards by which strategies are ranked. `net_win` turns a value of them into the expected net win.

    With Wins, a round meets many Pays, so the stake cannot be taken off each, and the rewards are the gross prizes.
    """
    if graph.wins:
        return gross_prizes(graph)
    return {node: pay.gross - (pay.wagered or graph.cost) for node, pay in graph.pays.items()}


def net_win(graph: StateGraph, value: Fraction) -> Fraction:
    """Give the expected net win of a round, from an expected sum of `net_prizes`."""
    return value - graph.cost if graph.wins else value


def variance_added(graph: StateGraph, mean: Callable[[int], Fraction], state: int, choice: int = 0) -> Fraction:
    """Give what one move adds to the variance of a round's total, given the `mean` total from each node on.

    That is the variance of the means that it may lead to. Independent plays add their variances, so with these as the
    rewards, the value of the start is the variance of the whole round.
    """
    mean_square = sum(chance * mean(target) ** 2 for target, chance in graph.chances(state, choice).items())
    return mean_square - mean(state) ** 2


def longest_play(graph: StateGraph, components: Components) -> Policy:
    """Find the policy whose values are the greatest expected numbers of steps within these components.

    Raises `Diverges` if one of those is infinite.
    """
    steps = {node: Fraction(1) for component in components for node in component.nodes}
    return Policy(graph, components, steps, may_diverge=True)
