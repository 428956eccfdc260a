"""A first guess at the best moves in a large loop, in floats. It only saves exact rounds of policy iteration."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction

import numpy as np

from oddsverify.solver.graph import StateGraph

_WORTH_IT = range(40, 2500)
_ROUNDS = 40


def guess_choices(
    graph: StateGraph, part: list[int], outside: Callable[[int], Fraction], rewards: Mapping[int, Fraction]
) -> dict[int, int]:
    """`outside` gives the value of a node that is not in the part."""
    choices = dict.fromkeys(part, 0)
    if len(part) in _WORTH_IT and any(len(graph.moves[node]) > 1 for node in part):
        with suppress(OverflowError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            _improve(graph, choices, outside, rewards)
    return choices


def _improve(
    graph: StateGraph, choices: dict[int, int], outside: Callable[[int], Fraction], rewards: Mapping[int, Fraction]
) -> None:
    place = {node: at for at, node in enumerate(choices)}
    options = {}  # For each move of each node: its chances within the part, by place, and the worth of the rest.
    for node in choices:
        moves = [graph.chances(node, choice) for choice in range(len(graph.moves[node]))]
        options[node] = [
            (
                {place[after]: float(chance) for after, chance in chances.items() if after in place},
                float(
                    rewards.get(node, 0) + sum(p * outside(after) for after, p in chances.items() if after not in place)
                ),
            )
            for chances in moves
        ]
    for _ in range(_ROUNDS):
        matrix, column = np.eye(len(place)), np.zeros(len(place))
        for node, at in place.items():
            within, column[at] = options[node][choices[node]]
            matrix[at, list(within)] -= list(within.values())
        values, changed = np.linalg.solve(matrix, column).tolist(), False
        for node, offered in options.items():
            worth = [rest + sum(chance * values[at] for at, chance in within.items()) for within, rest in offered]
            if max(worth) > worth[choices[node]] + 1e-12 * abs(max(worth)):
                choices[node], changed = worth.index(max(worth)), True
        if not changed:
            return
