"""The rounds of one bet at one stake, beside what the game would pay."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from oddsverify.arithmetic.approximating import root, z_score
from oddsverify.evidence.logs.settled_prizes import Expectation, Match
from oddsverify.evidence.logs.sums import ExactSum
from oddsverify.evidence.samples.statistics import goodness_of_fit, rounds_for_one_point

_JOINT_SHARE = 0.2


@dataclass(frozen=True)
class LogGroup:
    """The `rounds` of one `bet` at one `stake`: how many were `impossible`, and whether they are `consistent`.

    The test's figures are None for a game with decisions, whose odds are the player's doing.
    `tolerance` is how far `rtp` may stray from `expected_rtp` by chance; after `rounds_needed` it is one point.
    `p_value` is corrected for all the other tests of the log.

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


@dataclass(frozen=True)
class Levels:
    """A log's `alpha`, and the numbers of testable `bets` and `groups` that share it.

    `tables` counts those bets again, but a function once for each choice. If they are several, a fifth of alpha goes
    to the test of them all together. The bets have equal shares of the rest.
    """

    alpha: Fraction
    bets: int
    groups: int
    tables: int

    @property
    def joint_share(self) -> float:
        return _JOINT_SHARE if self.tables > 1 else 0.0

    @property
    def bet_correction(self) -> float:
        """A bet has one part in so many of alpha."""
        return self.bets / (1 - self.joint_share)

    @property
    def outside_bet(self) -> Fraction:
        """The chance that an honest bet's return lies outside its tolerance."""
        return self.alpha / max(1, self.bets)

    @property
    def outside_group(self) -> Fraction:
        """The same for a group."""
        return self.alpha / max(1, self.groups)


def tolerance(variance: Fraction, rounds: int, outside: Fraction) -> float:
    return z_score(outside) * root(variance) / math.sqrt(rounds)


class GroupTally:
    """The running totals of a group: all that is kept of its rounds."""

    def __init__(self, bet: str, stake: Fraction, cost: Fraction) -> None:
        self.bet, self.stake, self._cost = bet, stake, cost
        self.seen: Counter[int] = Counter()  # The possible rounds, by matched prize.
        self._impossible = 0
        self._paid = ExactSum()

    def add(self, payout: Fraction, match: Match | None) -> None:
        if match is None:
            self._impossible += 1
        else:
            self.seen[match.prize] += 1
        self._paid.add(*payout.as_integer_ratio())

    def measured(self) -> LogGroup:
        """The group, judged only by whether its payouts are possible."""
        rounds = self.seen.total() + self._impossible
        rtp = self._paid.total() / (rounds * self.stake * self._cost)
        return LogGroup(self.bet, self.stake, rounds, rtp, self._impossible, consistent=not self._impossible)

    def tested(self, expected: Expectation, levels: Levels, correction: float) -> LogGroup:
        """The group, judged by a test that has one part in `correction` of alpha."""
        group, (edges, seen) = self.measured(), expected.counts
        weights = [high - low for low, high in pairwise(edges)]
        p_value = min(1.0, correction * goodness_of_fit(weights, seen)) if self.seen else 0.0
        group = replace(group, consistent=group.consistent and p_value >= levels.alpha, p_value=p_value)
        if expected.variance is None:
            return group
        return replace(
            group,
            expected_rtp=expected.rtp,
            tolerance=tolerance(expected.variance, group.rounds, levels.outside_group),
            rounds_needed=rounds_for_one_point(expected.variance, levels.outside_group),
        )
