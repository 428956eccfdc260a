"""What a route reports about the spins of a cascade, which is the rules of a tumbling spin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from oddsverify.arithmetic.bounds import Figure
from oddsverify.games.slots.awards import NO_AWARD, Award
from oddsverify.games.slots.engines.tumbles.cascade import Start


class SpinEnd(NamedTuple):
    """A spin had so many winning `drops`, which gave an `award`. Its last screen shows `counts` of what is counted."""

    drops: int
    counts: tuple[int, ...]
    award: Award = NO_AWARD


class BestSpin(NamedTuple):
    """The most that is `paid` among some spins, and `starts` from which a spin pays that."""

    paid: int
    starts: Sequence[Start]


class WinTable(NamedTuple):
    """The weight, out of a `total`, of each pair of what a spin's drops pay and how the spin ends.

    What is paid includes the multipliers of the drops, and is a whole number of `unit`s of credit.
    """

    weights: Mapping[tuple[int, SpinEnd], int]
    total: int
    unit: Fraction
    best: Mapping[SpinEnd, BestSpin]


class DropProducts(NamedTuple):
    """Sums from which the moments up to some `order` follow, for any multipliers.

    For each end, and each sorted tuple of at most `order` drops, `sums` has the total over the spins of their weight
    times the product of those drops' pays, times the number of orders that the drops can be listed in. The weights are
    out of a `total`, and a pay is a whole number of `unit`s of credit, before its multiplier.
    """

    sums: Mapping[SpinEnd, Mapping[tuple[int, ...], int]]
    total: int
    unit: Fraction
    order: int

    @property
    def longest(self) -> int:
        """The most winning drops that a spin has."""
        return max(end.drops for end in self.sums)


class DropFigures(NamedTuple):
    """The figures of a spin's drops, which every route gives.

    For each way to end, `moments` has its chance. Then come its parts in the mean and in the mean square of what the
    drops pay, as far as those were asked for.

    For each of the first drops, `win_chances` has the chance that it wins, and `mean_pays` has its mean credits before
    its multiplier. `later_pay` is the mean credits of all the drops after those, or None if there can be none.
    A route that has listed every win also gives that `table`, and then at least three moments are there.
    One that has added up `products` gives those.

    A route that has a step, and that lumps spins of several lengths into one end, gives `with_lengths`. For each end
    and each pair of powers, that has the end's part in the mean of the drops' pay to the first power, times their
    number to the second. The two powers add up to at most the order that was asked for.
    """

    moments: Mapping[SpinEnd, Sequence[Figure]]
    win_chances: Sequence[Figure]
    mean_pays: Sequence[Figure]
    later_pay: Figure | None = None
    table: WinTable | None = None
    products: DropProducts | None = None
    with_lengths: Mapping[SpinEnd, Mapping[tuple[int, int], Figure]] | None = None

    def moment_with_length(self, end: SpinEnd, pay_power: int, length_power: int) -> Figure:
        """Give an end's part in the mean of a power of what the drops pay, times a power of their number."""
        if self.with_lengths is not None:
            return self.with_lengths[end][pay_power, length_power]
        return self.moments[end][pay_power] * Fraction(end.drops) ** length_power


def figures_of_table(table: WinTable, mean_pays: Sequence[Any], order: int = 2) -> DropFigures:
    """Work out the figures of a table of wins up to some `order`, given the mean credits of each drop."""
    sums: defaultdict[SpinEnd, list[int]] = defaultdict(lambda: [0] * (order + 1))
    for (paid, end), weight in table.weights.items():
        by_power = sums[end]
        term = weight
        for power in range(order + 1):
            by_power[power] += term
            term *= paid
    moments = {
        end: [table.unit**power * total / table.total for power, total in enumerate(by_power)]
        for end, by_power in sums.items()
    }
    # A drop wins in just the spins that have more winning drops than came before it.
    longest = max(end.drops for end in sums)
    weight_by_length = [0] * (longest + 1)
    for end, (weight, *_) in sums.items():
        weight_by_length[end.drops] += weight
    win_chances = [Fraction(sum(weight_by_length[drop + 1 :]), table.total) for drop in range(longest)]
    return DropFigures(moments, win_chances, mean_pays[:longest], table=table)
