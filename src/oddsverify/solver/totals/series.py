"""The chances of a round's lowest totals, to any precision, with a proven bound on their error.

Totals are multiples of a lattice step. A node's *series* has, as its k-th coefficient, the chance that play from
there pays k steps. At a state it is a mixture of the next nodes' series, and at a Win it is their product.
Coefficients are whole numbers, out of 2**bits. Newton's method finds the series on a loop, doubling their length each
time.

Nothing rests on how they were found. A node's *residual* is the amount by which its series misses its own equation,
summed over the terms. For series with no negative term and a sum of at most 1, an error in a play reaches its Win at
most once for each time it is played. So if no residual is above r, the start is wrong by at most r times the expected
number of steps in a round.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError
from oddsverify.solver.components import Components
from oddsverify.solver.graph import LIMIT, START, StateGraph
from oddsverify.solver.linear import eliminate, plan_elimination
from oddsverify.solver.policy import longest_play
from oddsverify.solver.totals.power_series import PowerSeries
from oddsverify.solver.totals.shape import lattice_step

_TERMS_PER_STATE = 30  # For each state that limit= allows.
_SPARE_BITS = 8  # Beyond those that the rounding needs. They leave room for the residuals, so one attempt is usual.
_ATTEMPTS = 4  # Each has twice the bits of the last.
_MOST_STEPS_FOR_THE_FIRST_TERM = 300  # Stopping early is safe: what is left shows in the residual.


@dataclass(frozen=True)
class LowestTotals:
    """`weights[k] / total_weight` is near the chance of k steps. Their errors add up to `error` at most."""

    weights: list[int]
    total_weight: int
    error: Fraction

    @property
    def chance(self) -> Fraction:
        """The chance of any of these totals, to within the `error`."""
        return Fraction(sum(self.weights), self.total_weight)


def lowest_totals(chain: StateGraph, components: Components, length: int, tolerance: Fraction) -> LowestTotals:
    """Give the chances of the totals of fewer than `length` steps, with an error of at most `tolerance`.

    Raises `LimitError` if that is too much work, or if the error cannot be made so small.
    """
    orders = _elimination_orders(chain, components, length)
    expected_steps = longest_play(chain, components).value(START)
    # An equation takes at most one rounded product for each play, or one rounded division.
    rounding = length * max([1, *map(chain.play_count, chain.wins)])
    bits = int(rounding * expected_steps / tolerance).bit_length() + _SPARE_BITS
    for _ in range(_ATTEMPTS):
        solver = _SeriesSolver(chain, length, bits)
        with progress(sum(len(component.nodes) for component in components), "states") as advance:
            for nodes, is_loop in components:
                if is_loop:
                    solver.solve_loop(nodes, orders[nodes[0]])
                else:
                    solver.solve_node(nodes[0])
                advance(len(nodes))
        error = expected_steps * Fraction(solver.worst_residual + rounding, 1 << bits)
        if error <= tolerance:
            weights = solver.series(START, length).polynomial.coeffs()
            return LowestTotals(list(map(int, weights)), 1 << bits, error)
        bits *= 2
    raise LimitError("the game is so near to never ending that its totals could not be bounded: ask for fewer digits=")


class ProductPlan(NamedTuple):
    """The `orders` of elimination in a chain's loops, each under its first node, and the number of `products`."""

    orders: dict[int, list[int]]
    products: int


def plan_products(chain: StateGraph, components: Components) -> ProductPlan:
    """Plan the products of series that solve a chain. Raises `LimitError` if a loop is too large."""
    orders = {}
    products = 0
    for nodes, is_loop in components:
        products += len(nodes)
        if is_loop:
            inside = set(nodes)
            plan = plan_elimination({node: inside.intersection(chain.successors(node)) for node in nodes}, chain.limit)
            orders[nodes[0]] = plan.order
            products += plan.operations
    return ProductPlan(orders, max(products, 1))


def _elimination_orders(chain: StateGraph, components: Components, length: int) -> dict[int, list[int]]:
    """Give the order of elimination in each loop, under its first node. Raises `LimitError` for too much work."""
    orders, products = plan_products(chain, components)
    terms = products * length
    most_terms = _TERMS_PER_STATE * max(chain.limit, LIMIT)
    if terms > most_terms:
        raise LimitError(
            f"following {length:,} possible totals through this game takes {terms:,} terms, past the limit of "
            f"{most_terms:,}: lower the cap, pay multiples of a larger amount, or raise limit= in solve or the slot",
            option="limit",
        )
    return orders


class _LastRaised(NamedTuple):
    """The `series` that was last raised to a power, and the `node` and whole `polynomial` from which it was cut."""

    node: int
    polynomial: Any
    series: PowerSeries


class _SeriesSolver:
    """Finds the series of a chain's nodes to `length` terms. Each component is solved after all that it leads to.

    `worst_residual` is the greatest so far, in units of 2**-bits, before the rounding in the equation itself.
    """

    def __init__(self, chain: StateGraph, length: int, bits: int) -> None:
        from flint import fmpz_poly

        self.worst_residual = 0
        self._chain = chain
        self._step = lattice_step(chain)
        self._length = length
        self._bits = bits
        self._one = 1 << bits
        self._new_polynomial = fmpz_poly
        self._polynomials: dict[int, Any] = {}
        self._last_raised: _LastRaised | None = None

    def series(self, node: int, length: int) -> PowerSeries:
        """Give the first terms of a node's series, as it now stands."""
        if pay := self._chain.pays.get(node):
            return self._constant(self._one, length).shifted(self._steps(pay.gross))
        return PowerSeries(self._polynomials[node].truncate(length), length, self._bits)

    def solve_node(self, node: int) -> None:
        """Find the series of a node that is on no loop."""
        self._polynomials[node] = self._equation(node, self._length).polynomial

    def solve_loop(self, loop: list[int], order: list[int]) -> None:
        """Find the series of a loop's nodes, given the `order` in which to eliminate them."""
        for node in loop:
            self._polynomials[node] = self._new_polynomial()
        self._solve_first_terms(loop, order)
        lengths = [self._length]  # Each step of Newton's method doubles the number of terms that are right.
        while lengths[-1] > 1:
            lengths.append((lengths[-1] + 1) // 2)
        for known, length in pairwise(reversed(lengths)):
            self._newton_step(loop, order, known, length)

        for node in loop:
            self._polynomials[node] = self._as_chances(self._polynomials[node])
        for node in loop:
            residual = int(sum(map(abs, self._shortfall(node, self._length).coeffs())))
            self.worst_residual = max(self.worst_residual, residual)

    def _solve_first_terms(self, loop: list[int], order: list[int]) -> None:
        """Find each node's chance of paying nothing. Only these equations are not linear, so they take many steps."""
        small = 1 << (self._bits // 2)
        previous = None
        for _ in range(_MOST_STEPS_FOR_THE_FIRST_TERM):
            correction = self._newton_step(loop, order, known=0, length=1)
            has_stopped_shrinking = previous is not None and correction >= previous
            if correction == 0 or (has_stopped_shrinking and correction < small):  # Only rounding is left.
                return
            previous = correction

    def _newton_step(self, loop: list[int], order: list[int], known: int, length: int) -> int:
        """Correct the terms from `known` up to `length`. Give the size of the largest change to the first of them."""
        inside = set(loop)
        new_terms = length - known
        shortfalls = {}
        for node in loop:
            shortfalls[node] = PowerSeries(self._shortfall(node, length).right_shift(known), new_terms, self._bits)
        slopes = {node: self._slopes(node, inside, new_terms) for node in loop}
        corrections = eliminate(slopes, shortfalls, order, PowerSeries.geometric_sum)
        for node, correction in corrections.items():
            self._polynomials[node] = self._polynomials[node] + correction.polynomial.left_shift(known)
        return max(abs(int(correction.polynomial[0])) for correction in corrections.values())

    def _shortfall(self, node: int, length: int) -> Any:
        """Give the polynomial by which a node's series falls short of its equation."""
        return self._equation(node, length).polynomial - self._polynomials[node]

    def _equation(self, node: int, length: int) -> PowerSeries:
        """Give what a node's series should be, from the series of the nodes that it leads to."""
        chain = self._chain
        if node in chain.wins:
            return self._series_of_win(node, dict(chain.plays(node)), length)
        move = chain.moves[node][0]
        played_on = self._new_polynomial()
        ended = self._new_polynomial()  # A Pay is a single term, which is far quicker to set than to add.
        for target, weight in zip(move.targets, move.weights, strict=True):
            if target not in chain.pays:
                played_on += self.series(target, length).polynomial * weight
            elif (steps := self._steps(chain.pays[target].gross)) < length:
                ended[steps] += weight * self._one
        return PowerSeries((played_on + ended) // move.total, length, self._bits)

    def _slopes(self, node: int, loop: set[int], length: int) -> dict[int, PowerSeries]:
        """Give the derivative of a node's equation by the series of each node of the loop that it leads to."""
        slopes = {}
        if node in self._chain.wins:
            plays = dict(self._chain.plays(node))
            for target in plays.keys() & loop:
                one_play_fewer = plays | {target: plays[target] - 1}
                slopes[target] = self._series_of_win(node, one_play_fewer, length).times(plays[target])
        else:
            for target, chance in self._chain.chances(node).items():
                if target in loop:
                    slopes[target] = self._constant(int(chance * self._one), length)
        return slopes

    def _series_of_win(self, win: int, plays: dict[int, int], length: int) -> PowerSeries:
        """Give the series of a Win's own prize plus so many `plays` of each node."""
        factors = [self._power(target, count, length) for target, count in plays.items() if count]
        product = reduce(operator.mul, factors) if factors else self._constant(self._one, length)
        return product.shifted(self._steps(self._chain.wins[win]))

    def _power(self, node: int, exponent: int, length: int) -> PowerSeries:
        """Raise a node's series to a power. The last node's powers are kept for as long as its series is unchanged."""
        if exponent == 1:
            return self.series(node, length)
        polynomial = self._polynomials.get(node)
        last = self._last_raised
        if last is None or last.node != node or last.polynomial is not polynomial or last.series.length != length:
            last = _LastRaised(node, polynomial, self.series(node, length))
            self._last_raised = last
        return last.series.power(exponent)

    def _as_chances(self, polynomial: Any) -> Any:
        """Give nearly the same polynomial with no negative term and a sum of at most 1, as the error's bound needs."""
        terms = polynomial.coeffs()
        if terms and min(terms) < 0:
            polynomial = self._new_polynomial([max(term, 0) for term in terms])
        total = polynomial(1)
        return polynomial if total <= self._one else polynomial * self._one // total

    def _steps(self, amount: Fraction) -> int:
        """Give a prize as a number of lattice steps."""
        return int(amount / self._step)

    def _constant(self, units: int, length: int) -> PowerSeries:
        """Give the series whose only term is the first, of so many `units` of 2**-bits."""
        return PowerSeries(self._new_polynomial([units]), length, self._bits)
