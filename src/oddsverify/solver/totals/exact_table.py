"""The exact chance of every total of a chain whose totals have a bound. Totals are counted in whole steps."""

import math
from collections import Counter, defaultdict
from fractions import Fraction

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError
from oddsverify.solver.components import Components
from oddsverify.solver.graph import LIMIT, START, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.solver.totals.shape import exits_of

_WORK_PER_STATE = 10  # For each state that limit= allows. A unit is one operation on a short weight.
_BITS_OF_A_SHORT_WEIGHT = 256
_NO_LIMIT = 2**62  # For `sum_of`, whose work has been counted here already.

_Weights = dict[int, int]  # The weight of each total, in steps. None is 0.


def exact_table(chain: StateGraph, components: Components, step: Fraction) -> Distribution[Fraction]:
    """Give every total with its weight, lowest first. Raises `LimitError` if that is too much work.

    No loop of the chain may gain anything, and each prize must be a multiple of `step`.
    """
    adder = _LimitedAdder(chain.limit)
    adder.check_room_for(_least_operations(chain, components))
    tables = {node: {int(pay.gross / step): 1} for node, pay in chain.pays.items()}
    uses_left = Counter(target for nodes, _ in components for target in exits_of(chain, nodes))
    with progress(len(components), "states") as advance:
        for nodes, is_loop in components:
            first = nodes[0]
            if first in chain.wins and not is_loop:
                table = {int(chain.wins[first] / step): 1}
                for target, count in chain.plays(first):
                    table = adder.add(table, adder.add_copies(tables[target], count))
                tables[first] = table
            else:
                exits_by_node = _chances_of_exits(chain, nodes) if is_loop else {first: chain.chances(first)}
                for node, exits in exits_by_node.items():
                    tables[node] = adder.mix([(tables[target], chance) for target, chance in exits.items() if chance])
            for target in exits_of(chain, nodes):  # A table is dropped after its last use, since they are large.
                uses_left[target] -= 1
                if not uses_left[target]:
                    del tables[target]
            advance(1)
    return Distribution({steps * step: weight for steps, weight in sorted(tables[START].items())})


def _least_operations(chain: StateGraph, components: Components) -> int:
    """Give a lower bound on the operations that the table takes, so that a hopeless one is refused before it starts.

    A sum of tables with a and b totals has at least a + b - 1, and a mixture has at least as many as any of its tables.
    """
    sizes = dict.fromkeys(chain.pays, 1)
    operations = 0
    for nodes, is_loop in components:
        first = nodes[0]
        if first in chain.wins and not is_loop:
            size = 1
            for target, count in chain.plays(first):
                size_of_copies = count * (sizes[target] - 1) + 1
                operations += size * size_of_copies
                size += size_of_copies - 1
        else:
            exits = exits_of(chain, nodes)
            prizes = {chain.pays[node].gross for node in exits if node in chain.pays}
            size = max([1, len(prizes), *(sizes[node] for node in exits)])
        sizes |= dict.fromkeys(nodes, size)
    return operations


def _chances_of_exits(chain: StateGraph, loop: list[int]) -> dict[int, dict[int, Fraction]]:
    """From each node of a loop that gains nothing, give the chance of each way out of it."""
    chances = {node: chain.chances(node) for node in loop}
    rows = {}
    for node in loop:
        rows[node] = {target: chance for target, chance in chances[node].items() if target in chances}

    exits_by_node: dict[int, dict[int, Fraction]] = {node: {} for node in loop}
    for way_out in exits_of(chain, loop):
        at_once = {node: chances[node].get(way_out, Fraction(0)) for node in loop}
        for node, chance in fixed_point(rows, at_once, chain.limit).items():
            exits_by_node[node][way_out] = chance
    return exits_by_node


def _bits(table: _Weights) -> int:
    return sum(table.values()).bit_length()


class _LimitedAdder:
    """Adds distributions of whole numbers. It raises `LimitError` before the work that would pass the `limit`."""

    def __init__(self, limit: int) -> None:
        self._most_work = _WORK_PER_STATE * max(limit, LIMIT)
        self._work = 0

    def add(self, first: _Weights, second: _Weights) -> _Weights:
        """Give the sum of two independent tables."""
        self._spend(len(first) * len(second), _bits(first) + _bits(second))
        if len(first) == 1:  # It only shifts the other.
            (shift,) = first
            return {total + shift: weight for total, weight in second.items()}
        return dict((Distribution(first) + Distribution(second)).items())

    def add_copies(self, table: _Weights, count: int) -> _Weights:
        """Give the sum of so many independent copies of a table."""
        if count == 1:
            return table
        # The sum has no more values than fit between its ends, nor than there are ways to pick the copies' values.
        lowest = min(table)
        spacing = math.gcd(*(total - lowest for total in table)) or 1
        values_that_fit = count * (max(table) - lowest) // spacing + 1
        ways_to_pick = math.comb(count + len(table) - 1, len(table) - 1)
        self._spend(min(values_that_fit, ways_to_pick) * len(table), count * _bits(table))
        return dict(Distribution(table).sum_of(count, limit=_NO_LIMIT).items())

    def mix(self, parts: list[tuple[_Weights, Fraction]]) -> _Weights:
        """Give the mixture of some tables, each with its chance, in lowest terms."""
        unit_chances = [chance / sum(table.values()) for table, chance in parts]
        scale = math.lcm(*(chance.denominator for chance in unit_chances))
        mixture: defaultdict[int, int] = defaultdict(int)
        for (table, _), unit_chance in zip(parts, unit_chances, strict=True):
            factor = int(unit_chance * scale)
            for total, weight in table.items():
                mixture[total] += weight * factor
        self._spend(4 * len(mixture), scale.bit_length())
        common = math.gcd(*mixture.values())
        return {total: weight // common for total, weight in mixture.items()}

    def _spend(self, operations: int, bits: int) -> None:
        """Count some operations on weights of so many bits. Longer weights count for more."""
        work = operations * (1 + bits // _BITS_OF_A_SHORT_WEIGHT)
        self.check_room_for(work)
        self._work += work

    def check_room_for(self, work: int) -> None:
        """Raise `LimitError` if so much more work would pass the limit."""
        if self._work + work > self._most_work:
            raise LimitError(
                f"the whole distribution takes more than {self._most_work:,} steps of work: raise limit= in solve",
                option="limit",
            )
