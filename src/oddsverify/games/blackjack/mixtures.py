"""Bounds on a sum over the deals of a finite shoe, from the same sum for a few thousand infinite shoes.

The chance of some cards in a given order is what it would be if each were put back, times the depletion of each value,
over the depletion of the whole shoe. `quadrature` writes each of those factors as a short sum of powers. A product of
powers is the chance of the cards in an infinite shoe, in which each value's share is scaled by a node. Such a shoe is
imaginary, but hands are independent in it, so a sum over many hands is quick.

To take every node of every value together would need millions of shoes. Smolyak's sparse grid takes just the products
of rules whose levels add up to at most some *level*. Each value's rules lie above and below its depletion by turns, and
so the grids lie above and below the product by turns, as in Bonferroni's inequalities. That holds for every deal. So
two neighbouring levels bound the chance of each outcome, and a rare outcome gets as many digits as a common one.

Three errors remain: the rules' misfit, that of the rule for the whole shoe, and rounding. Each is bounded, for every
deal, by a few products of powers with positive nodes. The same sum over those bounds what it does to each outcome.
The misfit is measured at every count that a deal can reach. Rounding is at most 3 times `ROUNDING`, times the number of
operations on a term, times the sum of the sizes of the terms.

To see why the grids alternate, take one value whose even levels lie at or above its depletion, and whose odd levels lie
at or below. The step from level l - 1 to level l then has the sign (-1)**l, and what remains after level l has the
opposite sign. Multiply the series of two values, and stop where their levels add up to L. What is left out is the first
value's steps times the second's remainders, and the first's remainder times the second's depletion. Each of those terms
has the sign (-1)**(L + 1). By induction, the same is true of ten values.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from oddsverify.games.blackjack.cards import VALUES, Array, Counts
from oddsverify.games.blackjack.quadrature import (
    ROUNDING,
    TOP_LEVEL,
    PowerSum,
    depletion,
    depletion_rule,
    misfit,
    shrinkage_rule,
)

# The rule for the whole shoe gets the fewest of these nodes with which its error is at most this part of the sums.
_SHRINKAGE_NODES = range(3, 8)
_SHRINKAGE_ERROR = 3e-6
_GROWTH_RATES = np.geomspace(1.02, 30, 40)  # Any rate gives a true bound, and the best of these a close one.
_SAFETY = 1.001  # This covers the rounding in the bounds on the errors themselves, many times over.


class ScaledShoes(NamedTuple):
    """Some infinite shoes with their `weights`. Shoe s scales the share of value v by `nodes[v][choices[s, v]]`.

    Each is also taken once for each node of the `shrinkage` rule, which scales all the shares alike.
    """

    nodes: list[Array]
    choices: Array
    weights: Array
    shrinkage: PowerSum


class DealSizes(NamedTuple):
    """How many cards a deal draws: the `fewest`, a `usual` number, the `most`, and the `most_by_value`."""

    fewest: int
    usual: int
    most: int
    most_by_value: list[int]


class FiniteShoeSum:
    """Bounds on some sums over the deals from a shoe with these `copies`. They close in as the `level` is raised.

    `sum_over` gives the real parts of those sums for some scaled shoes, in an array. None of its terms is negative in a
    shoe with positive nodes, and none goes through more than so many `roundings`. It counts no value with no copies.
    The shoe must have a card more than the fewest that a deal draws.
    """

    def __init__(
        self, copies: Counts, sizes: DealSizes, sum_over: Callable[[ScaledShoes], Array], roundings: int
    ) -> None:
        self._copies = copies
        self._sizes = sizes
        self._sum_over = sum_over
        self._shrinkage, error_of_shrinkage = self._close_shrinkage()
        self._sums_by_level: list[Array] = []
        self._weights_by_level: list[float] = []  # The sum of the sizes of each level's weights.

        self._fixed_error = _SAFETY * (self._error_of_misfits() + error_of_shrinkage)
        # A product of two complex numbers errs by less than three roundings.
        self._rounding_per_weight = _SAFETY * 3 * roundings * ROUNDING * self._sum_over_largest_nodes()
        self.level = -1
        self.error = self._fixed_error  # Each bound allows for this much, which no higher level takes away.
        self.low = np.zeros_like(self._fixed_error)
        self.high = np.full_like(self._fixed_error, np.inf)
        self.raise_level()

    def raise_level(self) -> None:
        """Go on to the next level, up to `TOP_LEVEL`. An odd one raises `low`, and an even one lowers `high`."""
        self.level += 1
        shoes = self._shoes_of_level()
        self._sums_by_level.append(self._sum_over(shoes))
        self._weights_by_level.append(np.abs(shoes.weights).sum())

        # These are the coefficients of Smolyak's formula.
        times = np.array([(-1) ** below * math.comb(len(VALUES) - 1, below) for below in range(self.level, -1, -1)])
        estimate = np.tensordot(times, self._sums_by_level, axes=1)
        self.error = self._fixed_error + (np.abs(times) @ self._weights_by_level) * self._rounding_per_weight
        if self.level % 2:
            self.low = np.maximum(self.low, estimate - self.error)
        else:
            self.high = np.minimum(self.high, estimate + self.error)

    def _shoes_of_level(self) -> ScaledShoes:
        """Return the shoes of all the products of rules whose levels add up to just this level."""
        nodes, weights = zip(*map(_rules_in_a_row, self._copies), strict=True)
        choices = _choices_of_level(self.level)
        value_places = np.arange(len(VALUES))
        shoe_weights = np.array(weights)[value_places, choices].prod(axis=1)
        # A shoe and its conjugate have the same real part, so the first of them counts twice and the other not at all.
        signs = np.sign(np.array(nodes).imag)[value_places, choices]
        first_signs = signs[np.arange(len(signs)), (signs != 0).argmax(axis=1)]
        shoe_weights *= 1 + first_signs
        counts = shoe_weights != 0
        return ScaledShoes(list(nodes), choices[counts], shoe_weights[counts], self._shrinkage)

    def _sum_over_largest_nodes(self) -> Array:
        """Return a bound on the sum of the sizes of the terms for any one shoe of the grid, with a weight of 1."""
        largest = [np.abs(_rules_in_a_row(copies).nodes).max() for copies in self._copies]
        return self._sum_over(_listed_shoes(np.array([largest]), np.ones(1), self._shrinkage))

    def _error_of_misfits(self) -> Array:
        """Bound what the misfits do: one value's error times the other values' sizes, added up over the values."""
        misfits = list(map(misfit, self._copies, self._sizes.most_by_value))
        shares = np.array(self._copies) / sum(self._copies)
        usual = self._sizes.usual
        sizes = [_power_above(found.size, share, usual) for found, share in zip(misfits, shares, strict=True)]
        errors = [_power_above(found.error, share, usual) for found, share in zip(misfits, shares, strict=True)]
        has_the_error = np.eye(len(VALUES), dtype=bool)[:, :, None]
        rates, factors = np.moveaxis(np.where(has_the_error, errors, sizes), -1, 0)
        return self._sum_over(_listed_shoes(rates, factors.prod(axis=1), self._shrinkage))

    def _close_shrinkage(self) -> tuple[PowerSum, Array]:
        """Return a rule for the whole shoe that is close enough, or the closest there is, and a bound on its error."""
        cards = sum(self._copies)
        most_nodes = (cards - self._sizes.fewest + 1) // 2
        allowed = _SHRINKAGE_ERROR * self._sum_for_whole_shoe(rate=1, factor=1).sum()
        for size in _SHRINKAGE_NODES:
            rule = shrinkage_rule(cards, self._sizes.fewest, min(size, most_nodes))
            error = self._error_of_shrinkage(rule)
            if error.sum() <= allowed or size >= most_nodes:
                break
        return rule, error

    def _sum_for_whole_shoe(self, rate: float, factor: float) -> Array:
        """Return the sums for the infinite shoe, in which a deal of n cards counts factor·rate**n times."""
        power = PowerSum(np.array([rate], float), np.array([factor], float))
        return self._sum_over(_listed_shoes(np.ones((1, len(VALUES))), np.ones(1), power))

    def _error_of_shrinkage(self, rule: PowerSum) -> Array:
        """Bound what the error of a rule for the whole shoe does."""
        cards = sum(self._copies)
        most = min(self._sizes.most, cards)
        counts = np.arange(most + 1)
        truth = 1 / depletion(cards, counts)
        errors = np.abs(truth - rule.values(counts)) + rule.rounding(counts)
        errors[: self._sizes.fewest] = 0
        # Each card adds a factor to the values' depletion, and no deal has larger factors than the largest there are.
        factors = [1 - drawn / copies for copies in self._copies for drawn in range(min(copies, most))]
        mildest_depletion = np.cumprod([1, *sorted(factors, reverse=True)[:most]])
        # A strategy may draw far more cards than is usual, so one power is fitted to deals that are twice as long.
        powers = [_power_above(errors * mildest_depletion, 1, times * self._sizes.usual) for times in (1, 2)]
        return np.asarray(np.min([self._sum_for_whole_shoe(*power) for power in powers], axis=0))


def _power_above(values: Array, share: float, cards: int) -> tuple[float, float]:
    """Return a rate and a factor such that no `values[count]` is above factor·rate**count.

    The rate keeps that small in a deal of so many `cards`, if each adds to the count with the chance `share`.
    """
    factors = (values * _GROWTH_RATES[:, None] ** -np.arange(len(values))).max(axis=1)
    best = np.argmin(factors * (1 + share * (_GROWTH_RATES - 1)) ** cards)
    return _GROWTH_RATES[best], factors[best]


def shoes_in_level(level: int) -> int:
    """Return about how many shoes it takes to go on to a level, which measures the work."""
    return math.comb(2 * len(VALUES) + level - 1, level) // 2


def _listed_shoes(scales: Array, weights: Array, shrinkage: PowerSum) -> ScaledShoes:
    """Return the shoes that scale the values' shares by each row of `scales`."""
    return ScaledShoes(list(scales.T), np.indices(scales.shape)[0], weights, shrinkage)


def _first_place(level: int) -> int:
    """Return where the rule of a level starts, when the rules of all levels are put in a row."""
    return level * (level + 1) // 2


@cache
def _rules_in_a_row(copies: int) -> PowerSum:
    """Return the nodes and weights of a value's rules, level after level. A short rule is filled up with zeros."""
    row = np.zeros((2, _first_place(TOP_LEVEL + 1)), complex)
    for level in range(TOP_LEVEL + 1):
        rule = depletion_rule(copies, level)
        row[:, _first_place(level) :][:, : len(rule.nodes)] = rule
    return PowerSum(*row)


@cache
def _choices_of_level(level: int) -> Array:
    """Return each way to pick a node for every value, by its place in the row, from rules with this sum of levels."""
    choices: list[tuple[int, ...]] = []
    for raised in combinations_with_replacement(VALUES, level):
        levels = [raised.count(value) for value in VALUES]
        choices += product(*(range(_first_place(own), _first_place(own + 1)) for own in levels))
    return np.array(choices)
