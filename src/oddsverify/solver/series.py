"""The chances of a round's lowest totals, to any precision, with a proven bound on their error.

Totals are multiples of a lattice step. A node's *series* has, as its k-th coefficient, the chance that play from
there pays k steps. It is a mixture of the next nodes' series at a state, and their product at a Win. Coefficients
are whole numbers, out of 2**bits. Newton's method finds the series on a loop, doubling their length each time.

Nothing rests on how they were found. For series with no negative term and a sum of at most 1, an error in a play
reaches its Win at most once for each time it is played. So if no node misses its own equation by more than r,
summed over its terms, the start is wrong by at most r times the expected number of steps in a round.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError
from oddsverify.solver.graph import LIMIT, StateGraph
from oddsverify.solver.linear import eliminate, schedule
from oddsverify.solver.policy import Parts, longest_play
from oddsverify.solver.pruning import lattice_step

_TERMS_PER_STATE = 30  # For each state that limit= allows.
_SPARE_BITS = 8
_FIRST_TERM_ROUNDS = 300


@dataclass(frozen=True)
class LowestTotals:
    """`weights[k] / total` is near the chance of k steps. The errors of all of them add up to `error` at most."""

    weights: list[int]
    total: int
    error: Fraction

    @property
    def chance(self) -> Fraction:
        """Of any of these totals, to within the `error`."""
        return Fraction(sum(self.weights), self.total)


class _Terms:
    """A series cut to `length` terms. Products are rounded, which moves each term by less than one unit."""

    __slots__ = ("_powers", "bits", "length", "poly")

    def __init__(self, poly: Any, length: int, bits: int) -> None:
        self.poly, self.length, self.bits = poly, length, bits
        self._powers: dict[int, _Terms] = {}

    def like(self, poly: Any) -> _Terms:
        return _Terms(poly, self.length, self.bits)

    def cut(self, length: int) -> _Terms:
        return _Terms(self.poly.truncate(length), length, self.bits)

    def __add__(self, other: _Terms) -> _Terms:
        return self.like(self.poly + other.poly)

    def __mul__(self, other: _Terms) -> _Terms:
        if hasattr(self.poly, "mul_low"):  # It skips the terms that would be cut off. python-flint 0.8 lacks it.
            product = self.poly.mul_low(other.poly, self.length)
        else:
            product = (self.poly * other.poly).truncate(self.length)
        return self.like(product // (1 << self.bits))

    def shifted(self, steps: int) -> _Terms:
        return self.like(
            self.poly.truncate(self.length - steps).left_shift(steps) if steps < self.length else self.poly * 0
        )

    def power(self, exponent: int) -> _Terms:
        """For an exponent of 1 or more."""
        if exponent == 1:
            return self
        if exponent not in self._powers:
            # A feature is awarded in several numbers, such as 10, 15 and 20, and one is often the sum of two others.
            known = (first for first in self._powers if exponent - first in self._powers or exponent - first == 1)
            first = next(known, exponent - 1 if exponent % 2 else exponent // 2)
            self._powers[exponent] = self.power(first) * self.power(exponent - first)
        return self._powers[exponent]

    def repeated(self) -> _Terms:
        """1 / (1 - self), by Newton's method."""
        one = 1 << self.bits
        if self.length == 1 or self.poly.length() <= 1:
            return self.like(self.poly * 0 + one * one // max(1, one - int(self.poly[0])))
        known = self.cut((self.length + 1) // 2).repeated().cut(self.length)
        return known + known * self.like(one - known.poly + (self * known).poly)


def _product(factors: Iterable[_Terms], one: _Terms) -> _Terms:
    listed = list(factors)
    return reduce(_Terms.__mul__, listed) if listed else one


class _Expansion:
    def __init__(self, chain: StateGraph, length: int, bits: int) -> None:
        from flint import fmpz_poly

        self._chain, self._step, self._length, self._bits = chain, lattice_step(chain), length, bits
        self._poly, self._one = fmpz_poly, 1 << bits
        self._series: dict[int, Any] = {}
        self._raised: tuple[int, int, Any] = -1, 0, None
        self._base = self._constant(0, 1)
        self.worst_miss = 0  # Before the rounding in the equation itself.

    def of(self, node: int, length: int) -> _Terms:
        if node in self._chain.pays:
            return self._constant(self._one, length).shifted(self._steps(self._chain.pays[node].gross))
        return _Terms(self._series[node], self._length, self._bits).cut(length)

    def _power(self, node: int, length: int, count: int) -> _Terms:
        """The last node's powers are kept for as long as its series stays the same."""
        if count == 1:
            return self.of(node, length)
        if self._raised[:2] != (node, length) or self._raised[2] is not self._series.get(node):
            self._raised, self._base = (node, length, self._series.get(node)), self.of(node, length)
        return self._base.power(count)

    def _steps(self, amount: Fraction) -> int:
        return int(amount / self._step)

    def _constant(self, value: int, length: int) -> _Terms:
        return _Terms(self._poly([value]), length, self._bits)

    def _equation(self, node: int, length: int) -> _Terms:
        """What the node's series should be, given those that it leads to."""
        chain = self._chain
        if node in chain.wins:
            powers = (self._power(after, length, count) for after, count in chain.plays(node))
            return _product(powers, self._constant(self._one, length)).shifted(self._steps(chain.wins[node]))
        targets, weights, total = chain.moves[node][0]
        mixture, paid = self._poly(), self._poly()
        for after, weight in zip(targets, weights, strict=True):
            if after not in chain.pays:
                mixture += self.of(after, length).poly * weight
            elif (steps := self._steps(chain.pays[after].gross)) < length:
                paid[steps] += weight * self._one
        return _Terms((mixture + paid) // total, length, self._bits)

    def _slopes(self, node: int, inside: set[int], length: int) -> dict[int, _Terms]:
        """How the node's equation changes with each series in the loop."""
        chain = self._chain
        if node not in chain.wins:
            chances = chain.chances(node).items()
            return {after: self._constant(int(p * self._one), length) for after, p in chances if after in inside}
        slopes, plays = {}, dict(chain.plays(node))
        for after in plays.keys() & inside:
            others = plays | {after: plays[after] - 1}
            powers = (self._power(other, length, count) for other, count in others.items() if count)
            slope = _product(powers, self._constant(self._one, length)).shifted(self._steps(chain.wins[node]))
            slopes[after] = slope.like(slope.poly * plays[after])
        return slopes

    def _correct(self, part: list[int], order: list[int], known: int, length: int) -> int:
        """One step of Newton's method on the terms from `known` up to `length`. Returns the size of the first's."""
        inside, new = set(part), length - known
        misses = {}
        for node in part:
            miss = self._equation(node, length).poly - self._series[node]
            misses[node] = _Terms(miss.right_shift(known), new, self._bits)
        rows = {node: self._slopes(node, inside, new) for node in part}
        corrections = eliminate(rows, misses, order, _Terms.repeated)
        for node, correction in corrections.items():
            self._series[node] += correction.poly.left_shift(known)
        return max(abs(int(correction.poly[0])) for correction in corrections.values())

    def add_node(self, node: int) -> None:
        self._series[node] = self._equation(node, self._length).poly

    def add_loop(self, part: list[int], order: list[int]) -> None:
        self._series |= {node: self._poly() for node in part}
        before = None
        for _ in range(_FIRST_TERM_ROUNDS):
            size = self._correct(part, order, 0, 1)
            if not size or (before is not None and before <= size < 1 << self._bits // 2):  # Only rounding is left.
                break
            before = size
        lengths = [self._length]
        while lengths[-1] > 1:
            lengths.append((lengths[-1] + 1) // 2)
        for known, length in zip(lengths[::-1], lengths[-2::-1], strict=False):
            self._correct(part, order, known, length)
        for node in part:
            self._series[node] = self._as_chances(self._series[node])
        for node in part:
            miss = self._equation(node, self._length).poly - self._series[node]
            self.worst_miss = max(self.worst_miss, int(sum(map(abs, miss.coeffs()))))

    def _as_chances(self, poly: Any) -> Any:
        """With no negative term, and a sum of at most 1, as the bound on the error requires."""
        terms = poly.coeffs()
        if terms and min(terms) < 0:
            poly = self._poly([max(term, 0) for term in terms])
        return poly if (total := poly(1)) <= self._one else poly * self._one // total


def _orders(chain: StateGraph, parts: Parts, length: int) -> dict[int, list[int]]:
    """The order of elimination in each loop, under its first node. Refuses work that is too large."""
    orders, products = {}, 0
    for part, loops in parts:
        products += len(part)
        if loops:
            inside = set(part)
            rows = {node: dict.fromkeys(inside.intersection(chain.moves[node][0][0])) for node in part}
            plan = schedule(rows, chain.limit, may_be_dense=False)
            orders[part[0]], products = plan.order or [], products + plan.operations
    most = _TERMS_PER_STATE * max(chain.limit, LIMIT)
    if products * length > most:
        raise LimitError(
            f"following {length:,} possible totals through this game takes {products * length:,} terms, past the limit "
            f"of {most:,}: lower the cap, pay multiples of a larger amount, or raise limit= in solve or the slot",
            option="limit",
        )
    return orders


def lowest_totals(chain: StateGraph, parts: Parts, length: int, tolerance: Fraction) -> LowestTotals:
    """The chances of totals of fewer than `length` steps, with an error of at most `tolerance`."""
    orders, steps = _orders(chain, parts, length), longest_play(chain, parts).value(0)
    # An equation takes at most one rounded product for each play, or one rounded division.
    rounding = length * max([1, *map(chain.play_count, chain.wins)])
    bits = int(rounding * steps / tolerance).bit_length() + _SPARE_BITS
    for _ in range(4):
        expansion = _Expansion(chain, length, bits)
        with progress(sum(len(part) for part, _ in parts), "states") as advance:
            for part, loops in parts:
                if loops:
                    expansion.add_loop(part, orders[part[0]])
                else:
                    expansion.add_node(part[0])
                advance(len(part))
        error = steps * Fraction(expansion.worst_miss + rounding, 1 << bits)
        if error <= tolerance:
            return LowestTotals(list(map(int, expansion.of(0, length).poly.coeffs())), 1 << bits, error)
        bits *= 2
    raise LimitError("the game is so near to never ending that its totals could not be bounded: ask for fewer digits=")
