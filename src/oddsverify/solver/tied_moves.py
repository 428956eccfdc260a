"""The graph of all the best plays of a game: the states that they reach, with the moves that tie in each.

All that is said here of the best plays holds of the worst ones too.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from oddsverify.counting.memory import uncollected
from oddsverify.errors import short_repr
from oddsverify.solver.builder import DerivedGraph
from oddsverify.solver.components import Components, components_of
from oddsverify.solver.graph import Move, StateGraph, subgraph
from oddsverify.solver.policy import Policy
from oddsverify.solver.pots.policy import PotPolicy
from oddsverify.wagers.payouts import Pay

_MERGING_PASSES = 3  # In a loop, one pass may show that more states are alike. Stopping early only finds fewer.

_Outcomes = frozenset[tuple[int, int]]  # The nodes that a move leads to, with their weights in lowest terms.


@dataclass(frozen=True)
class TiedMoves:
    """Every strategy in the `graph` is a best play, and `example` says of some two moves that they tie.

    If there is only one best play, the graph has no choices, and may be empty. It holds none of the user's states.
    In a game with Times, moves may tie for only some pots. Unless it `is_certain`, the graph may hold other plays too.
    """

    graph: StateGraph
    example: str
    is_certain: bool = True

    @cached_property
    def components(self) -> Components:
        """The components of the graph."""
        return components_of(self.graph)


class LazyTiedMoves:
    """Tied moves that are found when first asked for, so that solving does not wait for them. Call it to get them."""

    def __init__(self, find: Callable[[], TiedMoves]) -> None:
        self._source: Callable[[], TiedMoves] | TiedMoves = find

    def __call__(self) -> TiedMoves:
        source = self._source  # It is read once, since another thread may replace it.
        if isinstance(source, TiedMoves):
            return source
        with uncollected():
            moves = source()
        self._source = moves
        return moves

    def __getstate__(self) -> dict[str, TiedMoves]:
        return {"_source": self()}  # They are smaller than the game, and hold nothing of the user's.


def tied_moves(graph: StateGraph, policy: Policy | PotPolicy) -> TiedMoves:
    """Find the moves that are as good as those of the `policy`. Of moves with the same outcomes, only one is kept."""
    no_ties = TiedMoves(StateGraph(graph.cost, graph.limit), "")
    if not policy.ties:
        return no_ties

    def best_moves(node: int) -> list[Move]:
        if node in policy.ties:
            return [graph.moves[node][choice] for choice in policy.ties[node]]
        return policy.chosen_move(node)

    tied, old_numbers = subgraph(graph, best_moves)
    if not tied.has_choices:  # No best play comes to a state with a tie.
        return no_ties

    example = ""
    for node, choices in sorted(_distinct_moves(tied).items()):
        tied.moves[node] = [tied.moves[node][choice] for choice in choices]
        if len(choices) > 1 and not example:
            old_number = old_numbers[node]
            names = graph.move_names[old_number] or ()
            first, second = (short_repr(names[policy.ties[old_number][choice]]) for choice in choices[:2])
            example = f"{first} and {second} tie in the state {short_repr(tied.nodes[node])}"
    return TiedMoves(replace(tied, nodes=[None] * len(tied.nodes)), example, is_certain=not graph.factors)


def _distinct_moves(graph: StateGraph) -> dict[int, list[int]]:
    """For each node but the Pays, list the indexes of the moves that do not merely repeat an earlier one.

    Two moves are the same if they lead with the same chances to nodes that are alike, and two nodes are alike if
    they have the same moves. So two doors are one move if the same prizes lie behind each.
    """
    components = components_of(graph)
    last_first = [node for component in components for node in component.nodes]
    passes = _MERGING_PASSES if any(component.is_loop for component in components) else 1
    representative = list(range(len(graph.nodes)))  # Nodes that are known to be alike have the same one.
    distinct = {}
    for _ in range(passes):
        first_node_with: dict[Hashable, int] = {}
        for node in last_first:
            first_move_with: dict[_Outcomes, int] = {}
            for choice, move in enumerate(graph.moves[node]):
                first_move_with.setdefault(_outcomes(move, representative), choice)
            distinct[node] = list(first_move_with.values())

            reached = {target for outcomes in first_move_with for target, _ in outcomes}
            if len(reached) == 1 and node not in graph.wins:  # The state only passes play on.
                representative[node] = reached.pop()
            else:
                behaviour = graph.wins.get(node), graph.factors.get(node), frozenset(first_move_with)
                representative[node] = first_node_with.setdefault(behaviour, node)
    return distinct


def _outcomes(move: Move, representative: Sequence[int]) -> _Outcomes:
    """Describe a move so that any other with the same chances of alike nodes is described alike."""
    weights: dict[int, int] = {}
    for target, weight in zip(move.targets, move.weights):  # noqa: B905 (a hot loop; the lengths are equal)
        alike = representative[target]
        weights[alike] = weights.get(alike, 0) + weight
    common = math.gcd(move.total, *weights.values())
    if common == 1:
        return frozenset(weights.items())
    return frozenset([(target, weight // common) for target, weight in weights.items()])


def one_decision(deals: Sequence[tuple[int, Sequence[Mapping[Pay, int]]]], example: str) -> TiedMoves:
    """Make the tied moves of a game that deals once, and then has one decision.

    Each of the `deals` is its weight and its tied moves. Each move gives the weight of every `Pay` that may follow it.
    """
    before_the_deal = -1  # The other states are the indexes of the deals.
    tied = DerivedGraph[int | Pay](before_the_deal, cost=Fraction(1))
    for node in tied.found:
        if isinstance(node, Pay):
            tied.add_pay(node)
        elif node == before_the_deal:
            tied.add_state([{index: weight for index, (weight, _) in enumerate(deals)}])
        else:
            _, moves = deals[node]
            tied.add_state(moves)
    return TiedMoves(tied.graph, example)
