"""What a checked log says of one bet."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class LogBet:
    """One `bet` over all its stakes. Returns are money paid over money staked.

    `rounds`, `rtp`, `expected_rtp`, `tolerance`, `rounds_needed` and `impossible` are as in `LogGroup`.
    `p_value` is that of the stakes together. If several fail it, `suspect_stakes` are the lowest and highest
    of those that gave it. The bet is `consistent` if all its tests pass, those of its groups included.

    >>> import pathlib, oddsverify as ov
    >>> _ = pathlib.Path("log.csv").write_text("stake,payout\\n1,0\\n1,2\\n5,10")
    >>> log = ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv")
    >>> log.bets[0].rtp
    Fraction(12, 7)
    """

    bet: str
    rounds: int
    rtp: Fraction
    impossible: int
    consistent: bool
    expected_rtp: Fraction | None = None
    tolerance: float | None = None
    rounds_needed: int | None = None
    p_value: float | None = None
    suspect_stakes: tuple[Fraction, Fraction] | None = None
