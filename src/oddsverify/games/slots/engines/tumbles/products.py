"""Products of a few variables, listed in a fixed order, and sums of them as a spin's figures.

A *term* of order k is a sorted tuple of k variables' numbers, and stands for their product. Variable 0 is the constant
1, so the terms of order 2 in one variable x are (0, 0), (0, 1) and (1, 1), for 1, x and x². Terms are listed by their
highest variable. So those in the first n variables come first, however many variables the list is made for.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob
from oddsverify.games.slots.engines.tumbles.results import DropFigures, DropProducts


class TermArrays(NamedTuple):
    """The terms of one order. `factors` has a row for each, and `counts[n]` is how many use the first n variables.

    A term's place in the list is the sum of `ranks[position, variable]` over its factors. Its entry in `orderings` is
    how many times it occurs when a power of the variables' sum is multiplied out.
    """

    factors: Array
    counts: Array
    ranks: Array
    orderings: Array


@cache
def term_arrays(order: int, variables: int) -> TermArrays:
    """List the terms of an order, in so many variables besides the constant.

    >>> terms = term_arrays(order=2, variables=2)
    >>> terms.factors.tolist()
    [[0, 0], [0, 1], [1, 1], [0, 2], [1, 2], [2, 2]]
    >>> terms.orderings.tolist()
    [1, 1, 1, 1, 2, 1]
    """
    numbers = range(variables + 1)
    factors = np.zeros((1, 0), np.int64)
    for position in range(order):
        # The terms that end in a variable are the shorter ones that have no higher variable, each with that one added.
        shorter = (factors[: math.comb(last + position, position)] for last in numbers)
        factors = np.concatenate([np.insert(terms, position, last, axis=1) for last, terms in enumerate(shorter)])
    # This builds up the multinomial coefficient, one factor at a time.
    orderings = np.ones(len(factors), np.int64)
    for position in range(order):
        so_far = factors[:, : position + 1]
        degree = np.maximum(1, np.count_nonzero(so_far, axis=1))
        repeats = np.maximum(1, np.count_nonzero((so_far == so_far[:, -1:]) & (so_far > 0), axis=1))
        orderings = orderings * degree // repeats
    return TermArrays(
        factors=factors,
        counts=np.array([math.comb(last + order, order) for last in numbers], np.int64),
        ranks=np.array([[math.comb(one + position, position + 1) for one in numbers] for position in range(order)]),
        orderings=orderings,
    )


def _powers_of_pay(
    products: DropProducts, sums: Mapping[tuple[int, ...], int], multipliers: Sequence[Fraction]
) -> list[Fraction]:
    """Give one end's parts in the mean of each power of the drops' pay, from its `sums` and each drop's multiplier."""
    scale = math.lcm(*(multiplier.denominator for multiplier in multipliers))
    whole_multipliers = [int(multiplier * scale) for multiplier in multipliers]
    by_power = [0] * (products.order + 1)
    for drops, total in sums.items():
        by_power[len(drops)] += total * math.prod(whole_multipliers[drop] for drop in drops)
    return [(products.unit / scale) ** power * total / products.total for power, total in enumerate(by_power)]


def figures_of_products(products: DropProducts, job: TumbleJob) -> DropFigures:
    """Work out the figures of some sums of products, with the multipliers of a job."""
    multipliers = [job.cascade.multiplier_at(job.multipliers, drop) for drop in range(products.longest)]
    weight_by_length: defaultdict[int, int] = defaultdict(int)
    pay_by_drop = [0] * products.longest
    for end, sums in products.sums.items():
        weight_by_length[end.drops] += sums[()]
        for drop in range(end.drops):
            pay_by_drop[drop] += sums.get((drop,), 0)
    longer = [sum(weight for n, weight in weight_by_length.items() if n > drop) for drop in range(products.longest)]
    return DropFigures(
        moments={end: _powers_of_pay(products, sums, multipliers) for end, sums in products.sums.items()},
        win_chances=[Fraction(weight, products.total) for weight in longer],
        mean_pays=[products.unit * pay / products.total for pay in pay_by_drop],
        products=products,
    )
