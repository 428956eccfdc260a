"""The joint table of one spin in a series whose multiplier is carried.

A spin that starts with the multiplier m pays m × A + B and raises m by D. A count gives only the win, for one m. But if
m is larger than any B, then A and B are the two digits of the win in base m. So one such count serves every m.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, cast

from oddsverify.games.slots.awards import Award
from oddsverify.games.slots.engines.spins import Spin


class CarriedEffect(NamedTuple):
    """What a spin does to its series besides paying: the `rise` in the multiplier, which is D, and its `award`."""

    rise: Fraction
    award: Award


class CarriedTable(NamedTuple):
    """For each effect, the `weights` of the pairs of A and B, out of a `total`. Both are whole numbers of `unit`s."""

    weights: Mapping[CarriedEffect, Mapping[tuple[int, int], int]]
    total: int
    unit: Fraction


def carried_table(spin_with: Callable[[Fraction], Spin], note: str, limit: int) -> CarriedTable:
    """Count the joint table. Raises `LimitError` if a spin's wins cannot be listed within the `limit`.

    `spin_with` gives the spin that starts with some multiplier. Its awards have any new multiplier as their `note`.
    """
    # These wins are A + B and 2A + B. So none of the B is above them all, and their unit is also that of A and B.
    wins = {win for first in (1, 2) for win, _ in spin_with(Fraction(first)).outcomes(limit)}
    units_per_credit = math.lcm(*(win.denominator for win in wins))
    base = int(max(wins) * units_per_credit) + 1

    outcomes = spin_with(Fraction(base)).outcomes(limit)
    by_award: defaultdict[Award, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (win, award), weight in outcomes.items():
        by_award[award][divmod(int(win * units_per_credit), base)] += weight

    weights: defaultdict[CarriedEffect, Counter[tuple[int, int]]] = defaultdict(Counter)
    for award, pairs in by_award.items():
        rise = cast(Fraction, dict(award.notes).get(note, Fraction(base))) - base
        other_notes = tuple((key, value) for key, value in award.notes if key != note)
        weights[CarriedEffect(rise, award._replace(notes=other_notes))].update(pairs)
    return CarriedTable(dict(weights), outcomes.total, Fraction(1, units_per_credit))
