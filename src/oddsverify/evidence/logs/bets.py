"""The rounds of one bet at all its stakes, and how its tests share alpha.

A bet with several stakes gives half of its share to the test of them together, however many they are, and divides
the other half among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsverify.evidence.logs.groups import GroupTally, Levels, LogGroup, tolerance
from oddsverify.evidence.logs.joint import Sceptics
from oddsverify.evidence.logs.pooling import Pool
from oddsverify.evidence.logs.settled_prizes import SettledPrizes
from oddsverify.evidence.samples.statistics import rounds_for_one_point


@dataclass(frozen=True)
class LogBet:
    """One `bet` over all its stakes. Returns are money paid over money staked.

    `rounds`, `rtp`, `expected_rtp`, `tolerance`, `rounds_needed` and `impossible` are as in `LogGroup`.
    `p_value` is that of the stakes together. If several fail it, `suspect_stakes` are the lowest and highest
    of those that gave it. The bet is `consistent` if that test passes and each of its groups is consistent.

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


def _staked(groups: Sequence[LogGroup]) -> Fraction:
    return sum((group.rounds * group.stake for group in groups), Fraction(0))


def _measured(groups: Sequence[LogGroup]) -> LogBet:
    return LogBet(
        groups[0].bet,
        rounds=sum(group.rounds for group in groups),
        rtp=sum(group.rounds * group.stake * group.rtp for group in groups) / _staked(groups),
        impossible=sum(group.impossible for group in groups),
        consistent=all(group.consistent for group in groups),
    )


def judge_bet(
    prizes: SettledPrizes, tallies: Sequence[GroupTally], levels: Levels, sceptics: Sceptics
) -> tuple[LogBet, list[LogGroup]]:
    """A bet and its groups, from the tallies of its stakes, lowest first. The `sceptics` are shown its rounds too."""
    if not prizes.testable:
        groups = [tally.measured() for tally in tallies]
        return _measured(groups), groups
    several = len(tallies) > 1
    correction = 2 * levels.bet_correction if several else levels.bet_correction
    pool = Pool(prizes.edges, [tally.seen.total() for tally in tallies])
    groups, due, money_variance = [], Fraction(0), Fraction(0)
    for tally in tallies:
        expected = prizes.expect(tally.stake, tally.seen)
        group = tally.tested(expected, levels, correction * len(tallies))
        groups.append(group)
        pool.add(expected.counts)
        sceptics.add(expected.counts)
        if expected.rtp is not None and expected.variance is not None:
            due += group.rounds * group.stake * expected.rtp
            money_variance += group.rounds * group.stake**2 * expected.variance

    bet, staked = _measured(groups), _staked(groups)
    if groups[0].expected_rtp is not None:
        variance = bet.rounds * money_variance / staked**2  # Of one round, at this mix of stakes.
        bet = replace(
            bet,
            expected_rtp=due / staked,
            tolerance=tolerance(variance, bet.rounds, levels.outside_bet),
            rounds_needed=rounds_for_one_point(variance, levels.outside_bet),
        )
    if not several:
        return replace(bet, p_value=groups[0].p_value), groups
    return with_pooled_test(bet, groups, pool, correction, levels.alpha), groups


def failed(bet: LogBet, groups: Sequence[LogGroup]) -> tuple[LogBet, list[LogGroup]]:
    """A bet that fails some other test. A sole group has the very same rounds, and fails with it."""
    own = [replace(groups[0], consistent=False)] if len(groups) == 1 else list(groups)
    return replace(bet, consistent=False), own


def with_pooled_test(bet: LogBet, groups: Sequence[LogGroup], pool: Pool, correction: float, alpha: Fraction) -> LogBet:
    """The bet, judged by the test of its stakes together, which has one part in `correction` of alpha."""
    uncorrected, (start, stop) = pool.test()
    p_value = min(1.0, correction * uncorrected)
    if p_value < alpha:
        bet = replace(bet, consistent=False, suspect_stakes=(groups[start].stake, groups[stop - 1].stake))
    return replace(bet, p_value=p_value)
