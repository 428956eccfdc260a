"""The moments of a series whose multiplier is carried from spin to spin, from the moments of one spin.

A *stretch* is some spins in a row. If it starts with the multiplier m, it pays m × A + B and raises m by D, where A, B
and D depend on its reels alone. Two independent stretches in a row are again a stretch:

    (A, B, D) then (A', B', D')  is  (A + A', B + B' + D × A', D + D')

Multiplying out the powers of those sums gives the moments E[Aᵃ × Bᵇ × Dᵈ] of the whole from those of its two parts. The
*order* of a moment is a + b + d, and none needs one of a higher order. So no state has to hold the multiplier.

Say that every spin pays its multiplier and then raises it by 2. Three spins from 1 pay 1 + 3 + 5:

>>> spin = SpinStretch.of({(0, 0, 0): 1, (1, 0, 0): 1, (0, 0, 1): 2}, order=1)
>>> spin.repeated(3).power_of_pay(multiplier=Fraction(1), power=1)
Fraction(9, 1)

The moments of a stretch may cover only some of its outcomes, such as those that retrigger. The moment of order 0 is
then their chance, and `+` joins outcomes that exclude each other.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from operator import add

import numpy as np

from oddsverify.arithmetic.bounds import Bounds, Figure, ends
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.spins import CarriedMoments, carried_powers
from oddsverify.games.slots.work import past_the_limit

# No term is negative, so a sum of n floats is off by a share of at most n / 2⁵³. This margin covers a million terms.
_ROUNDING_MARGIN = 1 + 2**-30
_FLOAT_TERMS_PER_WORK = 10  # So many products of floats count as one unit of a slot's limit.
_WORK_PER_EXACT_TERM = 20  # Each spin that a series may have makes its fractions longer, and adds one to this.


class _ProductTerms:
    """The terms in the moments of two stretches in a row, up to some order.

    Each term is one of the `factors`, times a moment of the earlier stretch, times one of the later. Those moments
    stand at the places `in_earlier` and `in_later`. The terms of each moment of the whole begin at one of the `starts`.
    """

    def __init__(self, order: int) -> None:
        self.places = {powers: place for place, powers in enumerate(carried_powers(order))}
        starts = []
        terms: list[tuple[int, int, int]] = []
        for a, b, d in self.places:
            starts.append(len(terms))
            # Of the b factors (B + B' + D × A'), `own_b` give their B, and `mixed` give their D × A'.
            for own_a, own_b, own_d in product(range(a + 1), range(b + 1), range(d + 1)):
                choices = math.comb(a, own_a) * math.comb(b, own_b) * math.comb(d, own_d)
                for mixed in range(b - own_b + 1):
                    earlier = self.places[own_a, own_b, own_d + mixed]
                    later = self.places[a - own_a + mixed, b - own_b - mixed, d - own_d]
                    terms.append((choices * math.comb(b - own_b, mixed), earlier, later))
        self.starts = np.array(starts)
        self.factors, self.in_earlier, self.in_later = np.array(terms).T
        # With B counted twice, as it grows like D × A', the two moments of a term add up to the degree of the whole.
        self.degrees = np.array([a + 2 * b + d for a, b, d in self.places])


_terms_of_order = cache(_ProductTerms)


def _float_above(figure: Figure) -> float:
    """Give a float that is no less than a figure, which is not negative. Raises `OverflowError` if there is none."""
    _, high = ends(figure)
    return math.nextafter(float(high), math.inf) if high else 0.0


@dataclass(frozen=True)
class SpinStretch:
    """The `moments` of a stretch up to some `order`, listed as in `carried_powers`.

    They are figures, or else floats that are upper bounds, which are quick enough for high orders.
    """

    order: int
    moments: Array

    @staticmethod
    def of(moments: CarriedMoments, order: int) -> SpinStretch:
        """Make a stretch from its moments. Those that are left out are 0."""
        return SpinStretch(order, np.array([moments.get(powers, 0) for powers in carried_powers(order)], object))

    @staticmethod
    def paying(credits: Figure, order: int) -> SpinStretch:
        """Make the stretch that is certain to pay so many credits, which nothing multiplies."""
        return SpinStretch.of({(0, power, 0): credits**power for power in range(order + 1)}, order)

    def moment(self, powers: tuple[int, int, int]) -> Figure:
        """Give the moment that has these powers of A, B and D."""
        moment = self.moments[_terms_of_order(self.order).places[powers]]
        return moment if isinstance(moment, Bounds) else Fraction(moment)

    @property
    def is_in_floats(self) -> bool:
        return bool(self.moments.dtype != object)

    def in_floats(self) -> SpinStretch:
        """Give upper bounds on the moments, as floats. Use them under `np.errstate(all="raise")`."""
        return replace(self, moments=np.array([_float_above(moment) for moment in self.moments]))

    def _with(self, moments: Array) -> SpinStretch:
        """Give a stretch of some moments that have just been worked out. Floats are raised past their rounding."""
        return replace(self, moments=moments * _ROUNDING_MARGIN if self.is_in_floats else moments)

    def __add__(self, other: SpinStretch) -> SpinStretch:
        return self._with(self.moments + other.moments)

    def times(self, factor: Figure) -> SpinStretch:
        """Give the stretch with every moment multiplied by a factor, such as the chance that it is played."""
        return self._with(self.moments * (_float_above(factor) if self.is_in_floats else np.array([factor], object)))

    def then(self, later: SpinStretch) -> SpinStretch:
        """Give this stretch followed by an independent one."""
        terms = _terms_of_order(self.order)
        products = self.moments[terms.in_earlier] * later.moments[terms.in_later] * terms.factors
        return self._with(np.add.reduceat(products, terms.starts))

    def repeated(self, count: int) -> SpinStretch:
        """Give so many independent stretches like this in a row."""
        if count == 0:
            no_spins = np.zeros_like(self.moments)
            no_spins[0] = 1
            return replace(self, moments=no_spins)
        if count == 1:
            return self
        half = self.repeated(count // 2)
        doubled = half.then(half)
        return doubled.then(self) if count % 2 else doubled

    def power_of_pay(self, multiplier: Fraction, power: int) -> Figure:
        """Give the expectation of a power of what the stretch pays, if it starts with this multiplier."""
        terms = (math.comb(power, a) * multiplier**a * self.moment((a, power - a, 0)) for a in range(power + 1))
        return sum(terms, Fraction(0))


def with_all_retriggers(spin_by_retriggers: Mapping[int, SpinStretch], mean_retriggers: Figure) -> SpinStretch:
    """Give one spin together with all the spins that it leads to, whose `mean_retriggers` must be below 1.

    The spins are alike, so they may as well be played at once as at the end of the series. The whole is then the spin,
    followed by one more such whole for each spin that it awards. In that equation, each moment of the whole is its own
    self times the mean number of retriggers, plus terms of a lower degree. So they are found degree by degree.
    """
    any_spin = next(iter(spin_by_retriggers.values()))
    degrees = _terms_of_order(any_spin.order).degrees
    whole = any_spin.repeated(0)
    for degree in range(1, degrees.max() + 1):
        # The moments of this degree are still 0 in `whole`, so this gives just the terms of a lower degree.
        lower_terms = reduce(add, (spin.then(whole.repeated(count)) for count, spin in spin_by_retriggers.items()))
        solved = lower_terms.times(1 / (1 - mean_retriggers))
        whole = replace(whole, moments=np.where(degrees == degree, solved.moments, whole.moments))
    return whole


def _check_work(spin_by_retriggers: Mapping[int, SpinStretch], most_plays: int, limit: int) -> None:
    """Raise `LimitError` if it is too much work to follow a series with retriggers to its last spin."""
    any_spin = next(iter(spin_by_retriggers.values()))
    # After any number of spins, the numbers that may be left differ by multiples of this.
    spacing = math.gcd(*spin_by_retriggers)
    states = most_plays + most_plays**2 // (2 * spacing)
    terms = states * len(spin_by_retriggers) * len(_terms_of_order(any_spin.order).factors)
    work = terms // _FLOAT_TERMS_PER_WORK if any_spin.is_in_floats else terms * (_WORK_PER_EXACT_TERM + most_plays)
    if work > limit:
        problem = f"a series of up to {most_plays:,} spins has about {states:,} states"
        raise past_the_limit(problem, "leave max_plays out if the game has none")


def cut_short(spin_by_retriggers: Mapping[int, SpinStretch], spins: int, most_plays: int, limit: int) -> SpinStretch:
    """Give a series that starts with so many spins, and has at most `most_plays`. It is followed spin by spin."""
    if spins == most_plays or not any(spin_by_retriggers):
        return reduce(add, spin_by_retriggers.values()).repeated(spins)
    _check_work(spin_by_retriggers, most_plays, limit)
    by_spins_left = {spins: next(iter(spin_by_retriggers.values())).repeated(0)}
    endings = []
    for still_allowed in reversed(range(most_plays)):
        after: dict[int, SpinStretch] = {}
        for (spins_left, so_far), (retriggers, spin) in product(by_spins_left.items(), spin_by_retriggers.items()):
            left = min(spins_left - 1 + retriggers, still_allowed)
            longer = so_far.then(spin)
            after[left] = after[left] + longer if left in after else longer
        if 0 in after:
            endings.append(after.pop(0))
        by_spins_left = after
    return reduce(add, endings)
