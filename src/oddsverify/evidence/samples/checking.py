"""Whether observed counts are consistent with a bet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any

from oddsverify.arithmetic.printing import brief, in_full, percent
from oddsverify.arithmetic.reading import Number, chance
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.evidence.samples.statistics import goodness_of_fit
from oddsverify.reports.rendering import warning_label
from oddsverify.result import Result
from oddsverify.wagers.base import warnings_of
from oddsverify.wagers.payouts import multiplier
from oddsverify.wagers.wager import Wager, fixed_odds, has_raises

ASSUMPTIONS = (
    "Rounds are independent, and the number of them was not chosen by looking at the results.",
    "A sample can refute a game but never prove it.",
)
MAX_ROUNDS = 10**12  # Beyond this the floats behind a p-value lose its second digit.


@dataclass(frozen=True, repr=False)
class SampleCheck(Result):
    """A sample's `rounds`, its measured `rtp`, its `p_value`, and any multipliers in it that are `impossible`.

    It holds if the sample is consistent, at the level `alpha`, with a bet that has the `expected_rtp`.

    >>> from oddsverify import Bet
    >>> print(check_sample(Bet.from_multipliers([0, 2]), {0: 52, 2: 48}))
    100 rounds returned 96% against 100%: consistent at alpha 0.01 (p ≈ 0.764)
    """

    rounds: int
    rtp: Fraction
    expected_rtp: Fraction
    p_value: float
    alpha: Fraction
    impossible: tuple[Fraction, ...]
    _warnings: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._warnings

    @property
    def consistent(self) -> bool:
        """Whether the p-value is `alpha` or more."""
        return self.p_value >= self.alpha

    @property
    def holds(self) -> bool:
        return self.consistent

    @property
    def assumptions(self) -> tuple[str, ...]:
        return ASSUMPTIONS

    def __str__(self) -> str:
        verdict = "consistent" if self.consistent else "not consistent"
        why = f"the bet cannot pay {brief(self.impossible[0])}×" if self.impossible else f"p ≈ {self.p_value:.3g}"
        warnings = "".join(f"{warning_label(warning).capitalize()}: {warning}\n" for warning in self.warnings)
        return (
            f"{warnings}{self.rounds:,} rounds returned {percent(self.rtp)} against {percent(self.expected_rtp)}: "
            f"{verdict} at alpha {in_full(self.alpha)} ({why})"
        )


def check_sample(bet: Wager, observed: Mapping[Any, Number], alpha: Number = "0.01") -> SampleCheck:
    """Test `observed`, a table of gross multiplier to number of rounds, against a `bet`, at the level `alpha`.

    Raises `OddsError` for a sample of no rounds, and for a bet with no top prize.

    >>> from oddsverify import Bet
    >>> check_sample(Bet.from_multipliers({0: 1, 2: 1}), {0: 600, 2: 400}).consistent
    False
    """
    multipliers = fixed_odds(bet, "check_sample")
    if has_raises(bet):
        raise OddsError("multipliers alone don't say what was wagered, so a bet with raises cannot be checked by them")
    if not isinstance(observed, Mapping):
        raise OddsError(f"a sample is a mapping from multiplier to number of rounds, not {short_repr(observed)}")
    level = chance(alpha, "alpha")
    seen = Distribution(observed).map(lambda value: multiplier(value, bet.cost))
    if seen.total > MAX_ROUNDS:
        raise LimitError(f"a sample of {brief(seen.total)} rounds is past {MAX_ROUNDS:,}: check it in parts")
    weights = {value: count for value, count in multipliers.items() if count}
    impossible = tuple(value for value, count in seen.items() if count and value not in weights)
    counts = [seen.get(value, 0) for value in weights]
    p_value = 0.0 if impossible else goodness_of_fit([0, *accumulate(weights.values())], dict(enumerate(counts)))
    rtp = seen.mean / bet.cost
    expected_rtp = multipliers.mean / bet.cost
    return SampleCheck(seen.total, rtp, expected_rtp, p_value, level, impossible, warnings_of(bet))
