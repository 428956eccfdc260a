"""The moments of a tumbling spin whose multiplier rises by a step, and is carried on to the next spin.

A spin that starts with the multiplier m pays m × A + B, and leaves the multiplier m + D. None of the three depends on
m, so one set of moments serves a whole series.

- A is the *scaled* pay: the sum of the drops' wins.
- B is the *flat* pay: each win times the steps that came before it in the spin, plus the prize of the last screen.
- D is the *rise*: the step times the number of winning drops.

An *end* is how a spin finishes: its number of winning drops, their award, and the counts on its last screen. A *part*
of a moment is a sum over only some spins, such as those with one end, of their chance times the product in question.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.spins import CarriedMoments, carried_powers
from oddsverify.games.slots.engines.symbol_sums import power_of_sum
from oddsverify.games.slots.engines.tumbles.results import DropFigures, SpinEnd
from oddsverify.games.slots.engines.tumbles.routes import Routes


class Powers(NamedTuple):
    """Names the product of these powers of a spin's `scaled` pay, its `flat` pay and its `rise`."""

    scaled: int = 0
    flat: int = 0
    rise: int = 0


@cache
def _lagrange_basis(points: int) -> list[list[Fraction]]:
    """For each of the points 1, 2, 3 and so on, give the polynomial that is 1 there and 0 at the others.

    Each is a list of coefficients, lowest first. The polynomial through any values is their sum, each times its value.

    >>> [[int(coefficient) for coefficient in polynomial] for polynomial in _lagrange_basis(2)]
    [[2, -1], [-1, 1]]
    """
    polynomials = []
    for point in range(1, points + 1):
        polynomial = [Fraction(1)]
        for other in range(1, points + 1):
            if other != point:
                shifted = zip([Fraction(0), *polynomial], [*polynomial, Fraction(0)], strict=True)
                polynomial = [(higher - other * same) / (point - other) for higher, same in shifted]
        polynomials.append(polynomial)
    return polynomials


def _drop_moments(counts: Sequence[DropFigures], end: SpinEnd, powers: Powers) -> Any:
    """Give an end's part in a moment of the drops' wins, of what the steps add to them, and of their number.

    The `counts` are of spins that start at the multipliers 1, 2, 3 and so on. The drops pay m × wins + added, so a
    power of their pay is a polynomial in m. By the binomial theorem, its coefficients hold the moments that are wanted.
    """
    pay_power = powers.scaled + powers.flat
    coefficient = sum(
        figures.moment_with_length(end, pay_power, powers.rise) * polynomial[powers.scaled]
        for figures, polynomial in zip(counts, _lagrange_basis(pay_power + 1), strict=False)
    )
    return coefficient * Fraction(1, math.comb(pay_power, powers.scaled))


def carried_moments(routes: Routes, times: Fraction, order: int) -> Mapping[Award, CarriedMoments]:
    """Give each award's part in the moments up to some `order`. All that the spin pays is multiplied by `times`."""
    cascade = routes.cascade
    if order > 2:  # Such an order only narrows bounds, so it is not worth many long counts.
        routes.check_more_tables(order - 2)
    counts = [routes.figures([Fraction(first)], order) for first in range(1, order + 2)]
    moments: defaultdict[Award, dict[tuple[int, int, int], Any]] = defaultdict(lambda: defaultdict(Fraction))
    for end in counts[0].moments:
        of_drops = {powers: _drop_moments(counts, end, powers) for powers in starmap(Powers, carried_powers(order))}
        extras = cascade.extras_before_symbols(end.counts)
        symbols = cascade.symbol_sum(end.counts)
        of_prize = [extras.prize**power for power in range(order + 1)]
        of_multiplier = [symbols.multiplier_power(power) * times**power for power in range(order + 1)]
        for powers in of_drops:
            # The flat pay is what the steps add, plus the prize of the last screen.
            by_flat_power = [of_drops[powers._replace(flat=power)] for power in range(powers.flat + 1)]
            with_prize = power_of_sum(by_flat_power, of_prize, powers.flat)
            scale = of_multiplier[powers.scaled + powers.flat] * cascade.step**powers.rise
            moments[end.award.joined(extras.award)][powers] += with_prize * scale
    return {award: dict(parts) for award, parts in moments.items()}
