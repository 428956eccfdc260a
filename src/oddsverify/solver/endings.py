"""The chance of each way in which a chain with no `Win` can end."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction

from oddsverify.counting.progress import progress
from oddsverify.solver.graph import START, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.solver.ratios import shortened
from oddsverify.solver.termination import ending_components
from oddsverify.wagers.payouts import Pay


def chances_of_pays(chain: StateGraph) -> dict[Pay, Fraction]:
    """Give the chance of each `Pay` that can be reached. Raises `OddsError` if the chain may never end.

    The chances are passed forward from the start, one component at a time, until only Pays hold any.
    """
    # The chance of entering each node from an earlier component. Reducing a Fraction for every move would take most of
    # the time, so each is kept as two integers.
    numerators = [0] * len(chain.nodes)
    denominators = [1] * len(chain.nodes)
    numerators[START] = 1

    def pass_on(node: int, numerator: int, denominator: int) -> None:
        """Share a node's expected number of visits among the nodes that follow it."""
        (move,) = chain.moves[node]
        denominator *= move.total
        for target, weight in zip(move.targets, move.weights, strict=True):
            common = math.lcm(denominator, denominators[target])
            so_far = numerators[target] * (common // denominators[target])
            numerators[target] = so_far + weight * numerator * (common // denominator)
            denominators[target] = common

    components = ending_components(chain)
    with progress(len(components), "states") as advance:
        for nodes, is_loop in reversed(components):
            if is_loop:
                arrivals = {node: Fraction(numerators[node], denominators[node]) for node in nodes}
                chances = {node: chain.chances(node) for node in nodes}
                for node, visits in fixed_point(_chances_by_target(nodes, chances), arrivals, chain.limit).items():
                    pass_on(node, *visits.as_integer_ratio())
            else:
                (node,) = nodes
                pass_on(node, *shortened(numerators[node], denominators[node]))
            for node in nodes:  # Their numbers may be long, and are needed no more.
                numerators[node] = 0
                denominators[node] = 1
            advance(1)
    reached = (node for node in chain.pays if numerators[node])
    return {chain.pays[node]: Fraction(numerators[node], denominators[node]) for node in reached}


def _chances_by_target(
    loop: Iterable[int], chances: Mapping[int, Mapping[int, Fraction]]
) -> dict[int, dict[int, Fraction]]:
    """For each node of a loop, give the chance that each node of the loop leads to it."""
    by_target: dict[int, dict[int, Fraction]] = {node: {} for node in loop}
    for source in loop:
        for target in chances[source].keys() & by_target.keys():
            by_target[target][source] = chances[source][target]
    return by_target
