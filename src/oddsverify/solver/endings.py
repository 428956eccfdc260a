"""The chance of each way in which a chain with no `Win` can end."""

from fractions import Fraction

from oddsverify.solver.components import ordered_parts
from oddsverify.solver.graph import StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.wagers.payouts import Pay


def chances_of_pays(chain: StateGraph) -> dict[Pay, Fraction]:
    arriving = {0: Fraction(1)}
    for part, loops in reversed(ordered_parts(chain)):
        visits = {node: arriving.pop(node, Fraction(0)) for node in part}
        chances = {node: chain.chances(node) for node in part}
        if loops:
            rows: dict[int, dict[int, Fraction]] = {node: {} for node in part}
            for node in part:
                for after in chances[node].keys() & rows.keys():
                    rows[after][node] = chances[node][after]
            visits = fixed_point(rows, visits, chain.limit)
        for node in part:
            for after, chance in chances[node].items():
                if after not in visits:
                    arriving[after] = arriving.get(after, 0) + visits[node] * chance
    return {chain.pays[node]: chance for node, chance in arriving.items()}
