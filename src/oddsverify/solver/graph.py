"""A game as a graph of numbered nodes and the moves between them.

A *node* is a state, a `Pay` or a `Win`, and is known by its number. A `Pay` has no moves, a state of chance has one,
and a state with a `Choice` has one for each option. A `Win` has one move too, whose weights are its numbers of plays,
out of a total of 1: in an expectation those count just as chances do. A `Times` is kept as a `Win` of 0 that also has a
factor. Only `pots/` heeds the factors, so a graph that has any must be valued there.

A *chain* is a graph with no choices. Any graph becomes one once a strategy is fixed.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from oddsverify.arithmetic.bounds import DIGITS
from oddsverify.counting.engines.guard.known import never_changed
from oddsverify.wagers.payouts import Pay

LIMIT = 1_000_000  # The default limit on the number of nodes.
START = 0  # The number of the node at which a round starts.

StepFunction = Callable[[Any], Any]
K = TypeVar("K")


@dataclass(frozen=True)
class StepGame:
    """A game as the user gave it to `solve`."""

    start: Hashable
    step: StepFunction
    cost: Fraction = Fraction(1)
    limit: int = LIMIT
    digits: int = DIGITS


@never_changed
@dataclass(slots=True)
class Move:
    """The nodes to which a move may lead, and the weight of each, out of a `total`. No weight is 0.

    Graphs share their moves, so a move is never changed. It is not frozen only because that is slower to make.
    """

    targets: list[int]
    weights: tuple[int, ...]
    total: int

    def weight_by_target(self) -> dict[int, int]:
        """Give the weight of each node that the move may lead to."""
        return dict(zip(self.targets, self.weights, strict=True))


@dataclass
class StateGraph:
    """The nodes of a game. Each list has one entry for each node, and each dict is keyed by a node's number."""

    cost: Fraction
    limit: int
    nodes: list[Any] = field(default_factory=list)  # The user's state, Pay or Win.
    moves: list[list[Move]] = field(default_factory=list)
    move_names: list[tuple[Any, ...] | None] = field(default_factory=list)  # None unless the node is a Choice.
    pays: dict[int, Pay] = field(default_factory=dict)
    wins: dict[int, Fraction] = field(default_factory=dict)  # What each Win pays at once.
    factors: dict[int, Fraction] = field(default_factory=dict)  # Of each Times, unless that is 1.

    @property
    def has_choices(self) -> bool:
        """Whether some state has more than one move."""
        return any(len(moves) > 1 for moves in self.moves)

    def successors(self, node: int) -> list[int]:
        """List the nodes to which any move of a node may lead. One that several moves share is listed for each."""
        targets: list[int] = []
        for move in self.moves[node]:
            targets += move.targets
        return targets

    def plays(self, win: int) -> list[tuple[int, int]]:
        """List the nodes from which a Win plays on, each with its number of plays."""
        move = self.moves[win][0]
        return list(zip(move.targets, move.weights, strict=True))

    def play_count(self, win: int) -> int:
        """Count all the plays that a Win starts."""
        return sum(self.moves[win][0].weights)

    def chances(self, node: int, choice: int = 0) -> dict[int, Fraction]:
        """Give the chance of each node that may follow a state, if the move at the index `choice` is made."""
        move = self.moves[node][choice]
        weighted = zip(move.targets, move.weights, strict=True)
        return {target: Fraction(weight, move.total) for target, weight in weighted}


class Numbering(dict[K, int]):
    """Numbers things from 0 as they are first looked up, and appends each new one to the list `in_order`."""

    def __init__(self, in_order: list[K]) -> None:
        super().__init__((key, number) for number, key in enumerate(in_order))
        self.in_order = in_order

    def __missing__(self, key: K) -> int:
        number = len(self.in_order)
        self[key] = number
        self.in_order.append(key)
        return number


def chain_of(graph: StateGraph, choices: Sequence[int]) -> StateGraph:
    """Give the chain that is left of a graph when each node makes the move whose index is in `choices`."""
    chain, _ = subgraph(graph, lambda node: graph.moves[node][choices[node] : choices[node] + 1])
    return chain


def subgraph(graph: StateGraph, allowed_moves: Callable[[int], Sequence[Move]]) -> tuple[StateGraph, list[int]]:
    """Give all that can be reached by the allowed moves of each node, and the old number of each of its nodes.

    The nodes are numbered anew, and the moves have no names.
    """
    reachable = StateGraph(graph.cost, graph.limit)
    old_numbers = [START]
    renumber = Numbering(old_numbers).__getitem__
    for number, node in enumerate(old_numbers):  # The list grows as nodes are reached.
        moves = [Move(list(map(renumber, move.targets)), move.weights, move.total) for move in allowed_moves(node)]
        reachable.nodes.append(graph.nodes[node])
        reachable.move_names.append(None)
        reachable.moves.append(moves)
        if node in graph.pays:
            reachable.pays[number] = graph.pays[node]
        elif node in graph.wins:
            reachable.wins[number] = graph.wins[node]
            if node in graph.factors:
                reachable.factors[number] = graph.factors[node]
    return reachable, old_numbers
