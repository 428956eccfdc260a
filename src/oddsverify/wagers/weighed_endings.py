"""The endings of a wager with fixed odds, as columns of whole numbers, on which a long table is quick to work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.amounts import Amounts
from oddsverify.wagers.wager import Ending


@dataclass
class WeighedEndings:
    """For each way that a round can end: its `gross` multiplier, all that was `wagered`, and its weight."""

    gross: Amounts
    wagered: Amounts
    weights: Sequence[int]
    total: int = field(init=False)  # The sum of the weights.
    _known_moments: dict[int, Fraction] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.total = sum(self.weights)

    @staticmethod
    def of(endings: Sequence[Ending] | None) -> WeighedEndings | None:
        """Give some `endings` as columns, or None unless there are some and all have weights."""
        if not endings or any(ending.weight is None for ending in endings):
            return None
        return WeighedEndings(
            gross=Amounts.of([ending.gross for ending in endings]),
            wagered=Amounts.of([ending.wagered for ending in endings]),
            weights=[ending.weight or 0 for ending in endings],
        )

    @cached_property
    def net(self) -> Amounts:
        """The net win of each ending, in base stakes."""
        return self.gross - self.wagered

    def net_moment(self, power: int) -> Fraction:
        """Give the mean of the net win, in base stakes, raised to a power."""
        if power not in self._known_moments:
            self._known_moments[power] = self.net.weighted_sum(self.weights, power) / self.total
        return self._known_moments[power]

    @cached_property
    def paid(self) -> Fraction:
        """The sum of the gross multipliers, each times its weight."""
        return self.gross.weighted_sum(self.weights)
