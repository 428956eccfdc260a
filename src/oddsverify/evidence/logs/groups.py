"""What a checked log says of one bet at one stake."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class LogGroup:
    """The `rounds` of one `bet` at one `stake`: how many were `impossible`, and whether they are `consistent`.

    `tolerance` is how far `rtp` may stray from `expected_rtp` by chance; after `rounds_needed` it is one point.
    Those are None if there is no one expected return, as where the player decides. Over many choices, `expected_rtp`
    is summed to 60 decimal places.
    `p_value` is corrected for all the other tests of the log. It is None if the odds were not tested.

    >>> import pathlib, oddsverify as ov
    >>> _ = pathlib.Path("log.csv").write_text("stake,payout\\n1,0\\n1,2\\n5,10")
    >>> log = ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv")
    >>> [(group.stake, group.rounds) for group in log.groups]
    [(Fraction(1, 1), 2), (Fraction(5, 1), 1)]
    """

    bet: str
    stake: Fraction
    rounds: int
    rtp: Fraction
    impossible: int
    consistent: bool
    expected_rtp: Fraction | None = None
    tolerance: float | None = None
    rounds_needed: int | None = None
    p_value: float | None = None
