"""One round of any wager as net wins on a grid, which is the form in which rounds can be added up.

Some rounds have no exact table: their wins have no end, their chances are rounded, or their grid is too fine to work
on. Such a round is put between two that have. One pays no more than the true round, and the other no less. So any
figure that grows with the wins, such as the chance of ending ahead, lies between its values for those two.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.wagers.base import payout_bracket_of, weighed_endings_of
from oddsverify.wagers.brackets import BracketDepth
from oddsverify.wagers.many_rounds.gains import Gains
from oddsverify.wagers.wager import Wager, as_played
from oddsverify.wagers.weighed_endings import WeighedEndings


@dataclass(frozen=True)
class GridRound:
    """A round whose net win is k times `step` with a chance of `weights[k] / total`.

    The weights are positive, and the lowest net win comes first. What they leave of the total is `unbounded`.
    """

    step: Fraction
    weights: Mapping[int, int]
    total: int

    @cached_property
    def unbounded(self) -> int:
        """The weight of a win that has no known limit, and must be taken as infinite."""
        return self.total - sum(self.weights.values())

    @cached_property
    def gains(self) -> Gains:
        """The wins in the forms that a sum of many rounds needs."""
        return Gains(self.weights, self.total)

    def places_of_wins(self, enough: int | None) -> dict[int, range]:
        """Give the stretch of each win in the line of all the weights. Wins of `enough` or more share one."""
        places = {}
        below = 0
        for steps, weight in self.weights.items():
            if enough is not None and steps >= enough:
                break
            places[steps] = range(below, below + weight)
            below += weight
        if enough is not None:
            places[enough] = range(below, self.total)
        return places

    def rounded(self, step: Fraction, *, upwards: bool) -> GridRound:
        """Give the round with each net win rounded down, or `upwards`, to a multiple of another `step`."""
        numerator, denominator = (self.step / step).as_integer_ratio()
        carry = denominator - 1 if upwards else 0
        weights: Counter[int] = Counter()
        for steps, weight in self.weights.items():
            weights[(steps * numerator + carry) // denominator] += weight
        return GridRound(step, dict(weights), self.total)


@dataclass(frozen=True)
class RoundOnGrid:
    """A round that pays no less than `down` and no more than `up`. The two have the same step and total.

    `most_cost` is the most money that the round can take, raises included. Only `up` can have an unbounded win.
    """

    down: GridRound
    up: GridRound
    most_cost: Fraction

    @property
    def step(self) -> Fraction:
        """The money between two neighbouring points of the grid."""
        return self.down.step

    @cached_property
    def is_exact(self) -> bool:
        """Whether `down` and `up` are the same, and so are the round itself."""
        return self.down == self.up

    @cached_property
    def chance_of_differing(self) -> Fraction:
        """The least chance with which the lower and the upper round must differ: their total variation distance."""
        if self.is_exact:
            return Fraction(0)
        upper_weights = self.up.weights
        shared = sum(min(weight, upper_weights.get(steps, 0)) for steps, weight in self.down.weights.items())
        return 1 - Fraction(shared, self.down.total)

    def chance_of_parting(self, enough: int | None = None) -> Fraction:
        """Bound the chance that the true round and the lower one pay differently, when both meet the same luck.

        Luck is a place in the line of all the weights, from the lowest win up, and the true round pays between the
        other two at every place. Wins of so many steps as are `enough`, or more, count as alike.
        """
        lower_places = self.down.places_of_wins(enough)
        upper_places = self.up.places_of_wins(enough)
        alike = 0
        for steps in lower_places.keys() & upper_places.keys():
            lower = lower_places[steps]
            upper = upper_places[steps]
            alike += max(0, min(lower.stop, upper.stop) - max(lower.start, upper.start))
        return 1 - Fraction(alike, self.down.total)

    def coarsened(self, step: Fraction) -> RoundOnGrid:
        """Give the round on the grid of another `step`. One that divides the commonest loss keeps the bounds close."""
        return replace(self, down=self.down.rounded(step, upwards=False), up=self.up.rounded(step, upwards=True))


def round_on_grid(wager: Wager, per_round: Fraction = Fraction(1), depth: BracketDepth | None = None) -> RoundOnGrid:
    """Give one round of a `wager` that is opened with `per_round` in money, on the coarsest grid that loses nothing.

    Where the wins cannot all be listed, `depth` says how far they are followed. Its reach is a net win in money.

    Raises `OddsError` if the player still has choices or there is no table of outcomes, and `LimitError` if the table
    is out of reach.

    >>> from oddsverify import Bet
    >>> round_on_grid(Bet.from_multipliers({0: 3, "2.5": 2})).down
    GridRound(step=Fraction(1, 2), weights={-2: 3, 3: 2}, total=5)
    """
    if not isinstance(wager, Wager):
        raise OddsError(f"many rounds need a bet, not {short_repr(wager)}")
    wager = as_played(wager)
    stake = per_round / wager.cost
    try:
        endings = weighed_endings_of(wager)
    except LimitError:  # The lowest wins may still be within reach.
        endings = None
    if endings:
        return _from_endings(endings, wager.cost, stake)
    if "" not in wager.sides():
        sides = " or its ".join(wager.sides())
        raise OddsError(f"many rounds need a bet whose strategy is fixed, not {short_repr(wager)}: pass its {sides}")

    depth = depth or BracketDepth()
    if depth.reach is not None:
        depth = replace(depth, reach=max(depth.reach, Fraction(0)) / stake + wager.cost)
    cost = wager.cost
    bracket = payout_bracket_of(wager, depth)
    step, steps = _on_one_grid(Amounts.of([gross - cost for gross in (*bracket.low, *bracket.high)]))
    lower_count = len(bracket.low)
    down = GridRound(stake * step, _weights_by_steps(steps[:lower_count], bracket.low.values()), bracket.total)
    up = GridRound(stake * step, _weights_by_steps(steps[lower_count:], bracket.high.values()), bracket.total)
    return RoundOnGrid(down, up, (bracket.most_wagered or cost) * stake)


def _from_endings(endings: WeighedEndings, cost: Fraction, stake: Fraction) -> RoundOnGrid:
    """Give the exact round that has these weighted `endings`, where a base stake is `stake` in money."""
    weights = endings.weights
    step, steps = _on_one_grid(Amounts(list(compress(endings.net.numerators, weights)), endings.net.denominator))
    table = GridRound(stake * step, _weights_by_steps(steps, compress(weights, weights)), endings.total)
    most_wagered = Fraction(max(compress(endings.wagered.numerators, weights)), endings.wagered.denominator)
    return RoundOnGrid(table, table, max(cost, most_wagered) * stake)


def _on_one_grid(net_wins: Amounts) -> tuple[Fraction, list[int]]:
    """Give the step of the coarsest grid that has 0 and all these net wins, and each of them as a number of steps."""
    whole = net_wins.in_whole_numbers()
    divisor = math.gcd(*whole.numerators) or whole.denominator
    return Fraction(divisor, whole.denominator), [numerator // divisor for numerator in whole.numerators]


def _weights_by_steps(all_steps: Iterable[int], weights: Iterable[int]) -> dict[int, int]:
    """Add up the weights of each number of steps, and put the lowest first."""
    totals: dict[int, int] = {}
    for steps, weight in zip(all_steps, weights, strict=True):
        totals[steps] = totals.get(steps, 0) + weight
    return {steps: totals[steps] for steps in sorted(totals)}
