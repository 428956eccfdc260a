"""The best or worst move in every state of a graph, and what it is then worth."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from oddsverify.solver.graph import Move, StateGraph
from oddsverify.solver.guessing import guess_choices
from oddsverify.solver.linear import fixed_point

Parts = Sequence[tuple[list[int], bool]]  # Strongly connected parts, last in the game first, and whether each loops.


class Diverges(Exception):
    """Under some choices, the expected number of visits within a part is infinite."""


class Policy:
    """The `choice` in each node that makes greatest, times `sign`, the expected sum of the `rewards` of the nodes met.

    With `counts_visits`, every reward is 1, and nothing is known yet of whether play ends.
    """

    def __init__(
        self,
        graph: StateGraph,
        parts: Parts,
        rewards: Mapping[int, Fraction],
        sign: int = 1,
        counts_visits: bool = False,
    ) -> None:
        self._graph, self._sign, self._counts_visits = graph, sign, counts_visits
        self._rewards = {node: sign * reward for node, reward in rewards.items() if reward}
        # Values are kept as pairs of integers: reducing a Fraction at every step would take most of the time.
        self._tops, self._bottoms = [0] * len(graph.nodes), [1] * len(graph.nodes)
        self.choice = [0] * len(graph.nodes)
        for node in graph.pays.keys() & self._rewards.keys():
            self._set(node, self._rewards[node])
        for part, loops in parts:
            if loops:
                self._iterate(part)
            else:
                node = part[0]
                self.choice[node], top, bottom = self._best(node)
                common = math.gcd(top, bottom)
                self._tops[node], self._bottoms[node] = top // common, bottom // common

    def value(self, node: int) -> Fraction:
        return self._sign * self._signed(node)

    def move(self, node: int) -> Move | None:
        moves = self._graph.moves[node]
        return moves[self.choice[node]] if moves else None

    def _signed(self, node: int) -> Fraction:
        return Fraction(self._tops[node], self._bottoms[node])

    def _set(self, node: int, value: Fraction) -> None:
        self._tops[node], self._bottoms[node] = value.numerator, value.denominator

    def _best(self, node: int) -> tuple[int, int, int]:
        """The first of the best moves, and the node's value with it."""
        tops, bottoms = self._tops, self._bottoms
        best, best_top, best_bottom = -1, 0, 1
        for index, (targets, weights, total) in enumerate(self._graph.moves[node]):
            top, bottom = 0, 1
            for after, weight in zip(targets, weights):  # noqa: B905 (the hottest loop; the lengths are equal)
                below = bottoms[after]
                if bottom % below:
                    grow = below if bottom < 1 << 30 else below // math.gcd(below, bottom)
                    top, bottom = top * grow, bottom * grow
                top += weight * tops[after] * (bottom // below)
            bottom *= total
            if best < 0 or top * best_bottom > best_top * bottom:
                best, best_top, best_bottom = index, top, bottom
        if node in self._rewards:
            best_top, best_bottom = (self._rewards[node] + Fraction(best_top, best_bottom)).as_integer_ratio()
        return best, best_top, best_bottom

    def _iterate(self, part: list[int]) -> None:
        """Policy iteration: value the choices, take any that is better, and stop when none is."""
        if not self._counts_visits:
            for node, choice in guess_choices(self._graph, part, self._signed, self._rewards).items():
                self.choice[node] = choice
        improved = True
        while improved:
            for node, value in self._solved(part).items():
                self._set(node, value)
            improved = False
            for node in part:
                if len(self._graph.moves[node]) > 1:
                    # Every strategy ends, so moving to the first of equally good moves is safe.
                    self.choice[node], top, bottom = self._best(node)
                    improved |= top * self._bottoms[node] > self._tops[node] * bottom

    def _solved(self, part: list[int]) -> dict[int, Fraction]:
        inside, rows, constants = set(part), {}, {}
        for node in part:
            chances = self._graph.chances(node, self.choice[node])
            rows[node] = {after: chance for after, chance in chances.items() if after in inside}
            outside = (chance * self._signed(after) for after, chance in chances.items() if after not in inside)
            constants[node] = sum(outside, self._rewards.get(node, Fraction(0)))
        try:
            values = fixed_point(rows, constants, self._graph.limit)
        except ZeroDivisionError:
            raise Diverges from None
        # If x = 1 + Mx has a solution that is positive throughout, the powers of M die away; if not, they don't.
        if self._counts_visits and min(values.values()) <= 0:
            raise Diverges
        return values


def gross_prizes(graph: StateGraph) -> dict[int, Fraction]:
    """The rewards whose expectation is all that a round pays."""
    return {node: pay.gross for node, pay in graph.pays.items()} | graph.wins


def net_prizes(graph: StateGraph) -> dict[int, Fraction]:
    """The rewards whose expectation is the net win. With Wins it is the gross, since a round has many endings."""
    if graph.wins:
        return gross_prizes(graph)
    return {node: pay.gross - (pay.wagered or graph.cost) for node, pay in graph.pays.items()}


def net_win(graph: StateGraph, value: Fraction) -> Fraction:
    """From an expectation of `net_prizes`."""
    return value - graph.cost if graph.wins else value


def longest_play(graph: StateGraph, parts: Parts) -> Policy:
    """The greatest expected number of steps, counting those within these parts."""
    steps = {node: Fraction(1) for part, _ in parts for node in part}
    return Policy(graph, parts, steps, counts_visits=True)
