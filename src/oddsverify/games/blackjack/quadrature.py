"""Rules that write the ways to draw from a finite shoe as a short sum of powers.

If each card were put back, drawing c cards from among N copies would have N**c ways. It really has N·(N-1)···(N-c+1),
and the ratio of the two is the *depletion* after c cards. A *rule* has a few nodes z with weights w, such that the sum
of w·z**c is near the depletion. Gauss's rule with m nodes matches it exactly for every c below 2·m.

A rule's *level* is its number of nodes less one. The rules of even levels lie above the depletion and those of odd
levels below it, except at counts so high that they hardly come up. What a rule misses there is measured, so nothing
rests on how well its nodes were found.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from oddsverify.games.blackjack.cards import Array

TOP_LEVEL = 6  # One deck needs it for its rarest prizes. Six decks mostly stop at level 3 or 4.
ROUNDING = 2.0**-53  # The greatest relative error of one operation on floats.

# With more nodes than copies, Gauss's m nodes all fall on 0. They are moved apart, to the m-th roots of this number or
# of its negative, whichever keeps the rule on its side. It then misses by about so much, once the copies are used up.
# A smaller number would give weights so large that rounding takes more than is gained.
_NODES_APART = 1e-4


class PowerSum(NamedTuple):
    """The function that takes a count c to the sum of `weights` times `nodes`**c."""

    nodes: Array
    weights: Array

    def values(self, counts: Array) -> Array:
        """Return the function's values at these counts."""
        return np.asarray((self.nodes ** counts[:, None] @ self.weights).real)

    def rounding(self, counts: Array) -> Array:
        """Return a bound on the rounding in `values`, which also covers that of a number near each of them."""
        sizes = np.abs(self.nodes) ** counts[:, None] @ np.abs(self.weights)
        return np.asarray(32 * (counts + len(self.nodes)) * ROUNDING * sizes)


def depletion(copies: int, counts: Array) -> Array:
    """Return the depletion after each count of cards from among so many copies."""
    return np.array([math.perm(copies, count) / copies**count for count in counts.tolist()])


@cache
def depletion_rule(copies: int, level: int) -> PowerSum:
    """Return the rule of some level for a value with so many copies. It has at most one more node than that."""
    size = min(level, copies) + 1
    if not copies:  # No hand that is counted has this value, so only the count 0 comes up.
        return PowerSum(np.ones(1, complex), np.ones(1, complex))
    moments = [Fraction(math.perm(copies, count), copies**count) for count in range(2 * size)]
    if size > copies:
        polynomial = [1.0, *[0.0] * (size - 1), _NODES_APART if level % 2 else -_NODES_APART]
    else:
        polynomial = _gauss_polynomial(moments)
    nodes = np.roots(polynomial).astype(complex)
    weights = _weights_for(nodes, moments)
    # The nodes come in conjugate pairs. With their weights exactly so too, half of each sum can be left out.
    mirrors = [nodes.tolist().index(node.conjugate()) for node in nodes.tolist()]
    return PowerSum(nodes, (weights + weights[mirrors].conj()) / 2)


@cache
def shrinkage_rule(cards: int, fewest_drawn: int, size: int) -> PowerSum:
    """Return a rule for 1 over the depletion of a whole shoe of so many cards, with positive nodes and weights.

    It has `size` nodes, and is exact for twice so many counts, from `fewest_drawn` up. The shoe must have that many.
    """
    counts = range(fewest_drawn, fewest_drawn + 2 * size)
    moments = [Fraction(cards**count, math.perm(cards, count)) for count in counts]
    nodes = np.abs(np.roots(_gauss_polynomial(moments)))
    return PowerSum(nodes, np.abs(_weights_for(nodes, moments)) / nodes**fewest_drawn)


def _gauss_polynomial(moments: Sequence[Fraction]) -> list[float]:
    """Return the coefficients, highest first, of the polynomial whose roots are Gauss's nodes for these moments."""
    size = len(moments) // 2
    exact = [fmpq(moment.numerator, moment.denominator) for moment in moments]
    hankel = fmpq_mat([exact[row : row + size] for row in range(size)])
    lower_coefficients = hankel.solve(fmpq_mat([[-moment] for moment in exact[size:]])).entries()
    return [1.0, *(int(term.p) / int(term.q) for term in reversed(lower_coefficients))]


def _weights_for(nodes: Array, moments: Sequence[Fraction]) -> Array:
    """Return the weights with which these nodes match the first moments."""
    powers = np.vander(nodes, increasing=True).T
    return np.linalg.solve(powers, np.array(moments[: len(nodes)], float))


class Misfit(NamedTuple):
    """How one value's rules fall short of lying above and below the depletion by turns, at each count.

    Take the *ideal* rules, which are these with each value on the wrong side moved onto the depletion. A *step* is the
    first rule, or the change from one level to the next. `error` bounds the sum of the differences between the real and
    the ideal steps, and `size` bounds the sum of the sizes of the steps of either kind.
    """

    error: Array
    size: Array


@cache
def misfit(copies: int, most_drawn: int) -> Misfit:
    """Return the misfit of the rules for a value with so many copies, for each count up to `most_drawn`."""
    counts = np.arange(most_drawn + 1)
    truth = depletion(copies, counts)
    rules = [depletion_rule(copies, level) for level in range(TOP_LEVEL + 1)]
    values = np.array([rule.values(counts) for rule in rules])
    rounding = np.array([rule.rounding(counts) for rule in rules]) + ROUNDING * truth
    sides = (-1) ** np.arange(TOP_LEVEL + 1)[:, None]
    on_the_wrong_side = np.maximum(sides * (truth - values), 0) + rounding
    error = 2 * on_the_wrong_side.sum(axis=0)  # Each rule is in two steps.
    steps = np.diff(values, axis=0, prepend=0)
    return Misfit(error, np.abs(steps).sum(axis=0) + 2 * error)
