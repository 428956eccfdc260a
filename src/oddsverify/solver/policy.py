"""The best or worst move in every state of a graph, and how play then ends."""

import math
from collections.abc import Sequence
from fractions import Fraction

from oddsverify.solver.components import Parts
from oddsverify.solver.graph import Move, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.wagers.payouts import Pay


class Policy:
    """The `choice` in each state that makes the expected net win, times `sign`, greatest."""

    def __init__(self, graph: StateGraph, parts: Parts, sign: int) -> None:
        self._graph, self._parts, self._sign = graph, parts, sign
        # Values are kept as pairs of integers: reducing a Fraction at every step would take most of the time.
        self._tops, self._bottoms = [0] * len(graph.nodes), [1] * len(graph.nodes)
        self.choice = [0] * len(graph.nodes)
        for node, pay in graph.pays.items():
            self._set(node, sign * (pay.gross - (pay.wagered or graph.cost)))
        for part, loops in parts:
            if loops:
                self._iterate(part)
            else:
                node = part[0]
                self.choice[node], top, bottom = self._best(graph.moves[node])
                common = math.gcd(top, bottom)
                self._tops[node], self._bottoms[node] = top // common, bottom // common

    def value(self, node: int) -> Fraction:
        """The expected net win from a node."""
        return Fraction(self._sign * self._tops[node], self._bottoms[node])

    def _set(self, node: int, value: Fraction) -> None:
        self._tops[node], self._bottoms[node] = value.numerator, value.denominator

    def _best(self, moves: Sequence[Move]) -> tuple[int, int, int]:
        """The first of the best moves, and its value."""
        tops, bottoms = self._tops, self._bottoms
        best, best_top, best_bottom = -1, 0, 1
        for index, (targets, weights, total) in enumerate(moves):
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
        return best, best_top, best_bottom

    def _iterate(self, part: list[int]) -> None:
        """Policy iteration: value the choices, take any that is better, and stop when none is."""
        inside, improved = set(part), True
        while improved:
            rows, constants = {}, {}
            for node in part:
                chances = self._chances(node)
                rows[node] = {after: chance for after, chance in chances.items() if after in inside}
                outside = (chance * self.value(after) for after, chance in chances.items() if after not in inside)
                constants[node] = self._sign * sum(outside, Fraction(0))
            for node, value in fixed_point(rows, constants).items():
                self._set(node, value)
            improved = False
            for node in part:
                # Every strategy ends, so moving to the first of equally good moves is safe.
                self.choice[node], top, bottom = self._best(self._graph.moves[node])
                improved |= top * self._bottoms[node] > self._tops[node] * bottom

    def _chances(self, node: int) -> dict[int, Fraction]:
        targets, weights, total = self._graph.moves[node][self.choice[node]]
        return {after: Fraction(weight, total) for after, weight in zip(targets, weights, strict=True)}

    def endings(self) -> dict[Pay, Fraction]:
        """The chance of each way in which the round can end."""
        arriving = {0: Fraction(1)}
        for part, loops in reversed(self._parts):
            if arriving.keys().isdisjoint(part):
                continue
            visits = {node: arriving.pop(node, Fraction(0)) for node in part}
            chances = {node: self._chances(node) for node in part}
            if loops:
                rows: dict[int, dict[int, Fraction]] = {node: {} for node in part}
                for node in part:
                    for after in chances[node].keys() & rows.keys():
                        rows[after][node] = chances[node][after]
                visits = fixed_point(rows, visits)
            for node in part:
                for after, chance in chances[node].items():
                    if visits[node] and after not in visits:
                        arriving[after] = arriving.get(after, 0) + visits[node] * chance
        return {self._graph.pays[node]: chance for node, chance in arriving.items()}
