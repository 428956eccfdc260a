"""What a wager can pay, and at what odds, as far as those are fixed."""

import math
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.arithmetic.bounds import middle
from oddsverify.arithmetic.many_fractions import rising_weights
from oddsverify.wagers.base import truncated_table_of
from oddsverify.wagers.wager import Wager, as_played, has_raises

Ratio = tuple[int, int]  # A numerator and a denominator, for loops in which a Fraction would be too slow.


class WeightedNumerators(NamedTuple):
    """Prizes as rising `numerators` over one `denominator`, with their `weights`."""

    numerators: NDArray[Any]
    denominator: int
    weights: NDArray[Any]


class PrizeList:
    """The `prizes` of a `wager`, lowest first, which `ratios` lists again as pairs of integers.

    If it `has_exact_odds`, prize i has the weight from `edges[i]` to `edges[i + 1]`. It has none where the player
    decides, or where a table's chances are rounded. If it `has_raises`, the player can add to the stake in a round.

    A wager with no finite table lists its lowest totals, and has a `step`. Its last prize then stands for every
    multiple of the step from there up to the `top`, which is None if there is no limit.
    """

    def __init__(self, wager: Wager) -> None:
        self.wager = wager
        self.cost = wager.cost
        self.has_raises = has_raises(wager)
        self.step: Fraction | None = None
        self.top: Fraction | None
        endings = wager.endings()
        if endings is None:
            lowest_totals = truncated_table_of(wager, "a log")
            weighted = list(lowest_totals.weights.items())
            self.has_exact_odds = lowest_totals.has_fixed_odds
            self.step = lowest_totals.step
            self.top = lowest_totals.top
        else:
            weighted = rising_weights((ending.gross, ending.weight or 0) for ending in endings)
            self.has_exact_odds = all(ending.weight is not None for ending in endings)
        self.prizes = [prize for prize, weight in weighted if weight or not self.has_exact_odds]
        self.weights = [weight for _, weight in weighted if weight and self.has_exact_odds]
        self.ratios = [prize.as_integer_ratio() for prize in self.prizes]
        self.edges = [0, *accumulate(self.weights)]
        if self.step is None:
            self.top = self.prizes[-1]

    def __len__(self) -> int:
        return len(self.prizes)

    @cached_property
    def arrays(self) -> WeightedNumerators | None:
        """The prizes of a wager with exact odds as arrays, or None if the numerators do not fit into 64 bits.

        The weights are Python's own integers unless their total fits too.
        """
        amounts = Amounts.of(self.prizes)
        if not amounts.has_whole_numerators or amounts.numerators[-1] >= 2**63:
            return None
        weights = np.array(self.weights, np.int64 if self.edges[-1] < 2**63 else object)
        return WeightedNumerators(np.array(amounts.numerators, np.int64), amounts.denominator, weights)

    @property
    def has_decisions(self) -> bool:
        """Whether the odds depend on how the player plays."""
        return not self.has_exact_odds and "best" in self.wager.sides()

    @property
    def moments(self) -> tuple[Fraction, Fraction]:
        """The mean and the variance of the gross multiplier, for a wager with exact odds."""
        mean, variance = self.moment_ratios
        return Fraction(*mean), Fraction(*variance)

    @cached_property
    def moment_ratios(self) -> tuple[Ratio, Ratio]:
        """The `moments` as ratios, which need not be in lowest terms."""
        if self.step is not None:
            side = as_played(self.wager)
            mean = middle(side.figure("rtp")) * self.cost
            variance = middle(side.figure("variance")) * self.cost**2
            return mean.as_integer_ratio(), variance.as_integer_ratio()
        parts, sums, sums_of_squares = self._sum_up()
        return moments_of_sums(self.edges[-1], parts, sums[-1], sums_of_squares[-1])

    def capped_moments(self, uncapped: int, cap: Ratio) -> tuple[Ratio, Ratio]:
        """The mean and the variance of the multiplier, if all but the lowest `uncapped` prizes pay `cap`."""
        total = self.edges[-1]
        capped_weight = total - self.edges[uncapped]
        scale, sums, sums_of_squares = self._running_sums
        cap_top, cap_bottom = cap
        # A base stake is cut into so many parts that the cap and every prize is a whole number of them.
        parts = scale * cap_bottom
        capped_prize = cap_top * scale
        paid = sums[uncapped] * cap_bottom + capped_weight * capped_prize
        squares = sums_of_squares[uncapped] * cap_bottom**2 + capped_weight * capped_prize**2
        return moments_of_sums(total, parts, paid, squares)

    def _sum_up(self) -> tuple[int, list[int], list[int]]:
        """A scale that makes every prize whole, and the weighted sums of the lowest so many and of their squares."""
        scale = math.lcm(*[bottom for _, bottom in self.ratios])
        sums = [0]
        squares = [0]
        for weight, (top, bottom) in zip(self.weights, self.ratios, strict=True):
            prize = top * (scale // bottom)
            sums.append(sums[-1] + weight * prize)
            squares.append(squares[-1] + weight * prize**2)
        return scale, sums, squares

    _running_sums = cached_property(_sum_up)  # Only a cap needs them again, at each stake.


def moments_of_sums(total: int, parts: int, paid: int, squares: int) -> tuple[Ratio, Ratio]:
    """The mean and the variance, from weighted sums of what is `paid` and its `squares`, in so many `parts`."""
    return (paid, total * parts), (squares * total - paid**2, (total * parts) ** 2)
