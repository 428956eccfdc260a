"""The tests of a log's odds, and how they come to a verdict on each group, each bet, and all bets together.

A bet with one exact table is tested stake by stake, by the counts of its prizes. Any other bet gives half of its share
of alpha to its stakes, which are judged by their wins, and half to its choices, which are judged by their prizes.
If a bet has several stakes, half of their share goes to the test of them together, and they divide the other half.

A *group* is the rounds of one bet at one stake. A *choice* is one of the wagers that a bet's function gives, such as
limbo(target=2), and any other bet has one choice. A *win* is any prize above the lowest. The *sceptics* are imagined
bettors against the stated odds, whose fortune tests all bets together.

A test with one part in n of alpha has the *correction* n. Its p-value is multiplied by n and then compared with alpha,
which is Bonferroni's rule. So to double a correction is to halve a share.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from oddsverify.arithmetic.approximating import root, z_score
from oddsverify.counting.progress import with_progress
from oddsverify.evidence.logs.bets import LogBet
from oddsverify.evidence.logs.betting import BACKED, OPPOSED
from oddsverify.evidence.logs.choices import ChoiceFault
from oddsverify.evidence.logs.classes import at_stake, count_by_class
from oddsverify.evidence.logs.groups import LogGroup
from oddsverify.evidence.logs.joint import JointTest, Sceptics
from oddsverify.evidence.logs.levels import Levels
from oddsverify.evidence.logs.money import Turnover, fault_in_total
from oddsverify.evidence.logs.pooling import PooledStakes, runs_of, trials_of
from oddsverify.evidence.logs.prize_lists import PrizeList
from oddsverify.evidence.logs.ranges import ChoiceRanges, RangeFault
from oddsverify.evidence.logs.tally import BetTally, LogTally
from oddsverify.evidence.logs.trials import CERTAIN
from oddsverify.evidence.logs.untested import Sides, sides_to_test
from oddsverify.evidence.samples.bands import rounds_for_one_point
from oddsverify.evidence.samples.binomial import uneven_binomial_test

Fault = ChoiceFault | RangeFault


class Verdicts(NamedTuple):
    """The verdicts on a log. `together` is None unless several bets, or choices, are tested together.

    `faults` are the choices and ranges of choices that fail. If a carry hid some prizes and the total that was paid
    could be tested in their place, `is_total_tested` is true, and `money_fault` says what was wrong with it.
    """

    bets: list[LogBet]
    groups: list[LogGroup]
    levels: Levels
    together: JointTest | None
    faults: list[Fault]
    is_total_tested: bool
    money_fault: str | None

    @property
    def do_odds_fail(self) -> bool:
        """Whether some test of the odds fails. An impossible round is another matter."""
        rows: list[LogBet | LogGroup] = [*self.bets, *self.groups]
        has_low_p_value = any(row.p_value is not None and row.p_value < self.levels.alpha for row in rows)
        return has_low_p_value or bool(self.faults or self.money_fault or (self.together and self.together.fault))

    @property
    def are_bets_consistent(self) -> bool:
        """Whether every bet passes, alone and together with the others. The carry is another matter."""
        return all(bet.consistent for bet in self.bets) and not (self.together and self.together.fault)


@dataclass
class _BetVerdict:
    """The verdict on one bet, as its tests are run."""

    bet: LogBet
    groups: list[LogGroup]
    money: Turnover
    faults: list[Fault] = field(default_factory=list)

    def fail(self) -> None:
        """Fail the bet by a test of all its rounds. A sole group has the very same rounds, and fails with it."""
        self.bet = replace(self.bet, consistent=False)
        if len(self.groups) == 1:
            self.groups = [replace(self.groups[0], consistent=False)]


class Judge:
    """Judges a `tally` at the level `alpha`.

    If rows have `shared_draws`, the tally has one tested row for each draw of each bet. The money of the rows then has
    no known variance. If different bets share a draw too, as `bets_share_draws` says, they are not tested together.
    """

    def __init__(
        self, tally: LogTally, alpha: Fraction, shared_draws: bool = False, bets_share_draws: bool = False
    ) -> None:
        self._tally = tally
        self._alpha = alpha
        self._shared_draws = shared_draws
        # Lost rounds that do not say what was chosen leave a bet testable only for paying too seldom, or not at all.
        self._sides = {name: sides_to_test(bet) for name, bet in tally.bets.items()}
        self._fully_tested = [bet for bet in tally.bets.values() if self._sides[bet.name] is Sides.BOTH]
        self._choice_count = sum(len(bet.choices) for bet in self._fully_tested)
        self._levels = Levels(
            alpha,
            bets=sum(sides is not Sides.NEITHER for sides in self._sides.values()),
            groups=sum(len(bet.groups) for bet in self._fully_tested),
            is_joint_test=self._choice_count > 1 and not bets_share_draws,
        )
        self._sceptics = Sceptics()

    def judged(self) -> Verdicts:
        """Run every test, and give the verdicts."""
        verdicts = [self._verdict_on(bet) for bet in self._tally.bets.values()]
        tested = [verdict for verdict in verdicts if self._sides[verdict.bet.bet] is Sides.BOTH]
        together = self._together(tested) if self._levels.is_joint_test else None
        if together and together.fault and len(tested) == 1:  # What fails together is then one bet's choices.
            tested[0].fail()
        carries = self._tally.carries
        is_due_known = all(verdict.bet.tolerance is not None for verdict in verdicts)
        is_total_tested = carries is not None and carries.hides_prizes and is_due_known
        money_fault = None
        if carries and is_total_tested:
            money = Turnover.added(verdict.money for verdict in verdicts)
            money_fault = fault_in_total(self._tally.bets.values(), money, carries.most_carried, self._alpha)
        return Verdicts(
            bets=[verdict.bet for verdict in verdicts],
            groups=[group for verdict in verdicts for group in verdict.groups],
            levels=self._levels,
            together=together,
            faults=[fault for verdict in verdicts for fault in verdict.faults],
            is_total_tested=is_total_tested,
            money_fault=money_fault,
        )

    def _verdict_on(self, bet: BetTally) -> _BetVerdict:
        """Run the tests of one bet that its odds allow, and show its rounds to the sceptics if it is fully tested."""
        verdict = self._measured(bet)
        correction = self._levels.bet_correction
        sides = self._sides[bet.name]
        if sides is Sides.TOO_SELDOM:
            self._record_faults(verdict, list(_tests_for_too_seldom(bet, correction)))
        elif sides is Sides.BOTH and bet.sole_exact_choice:
            p_values, pool = self._stakes_by_prizes(bet, bet.sole_exact_choice.table)
            self._record_stakes(verdict, p_values, pool, correction)
        elif sides is Sides.BOTH:
            p_values, pool = _stakes_by_wins(bet)
            half_share = 2 * correction  # The correction for the stakes, and likewise for the choices.
            self._record_stakes(verdict, p_values, pool, half_share)
            tests = list(_tests_of_choices(bet, half_share))
            self._record_faults(verdict, tests)
            if not bet.is_function:
                _lower_p_value(verdict, min((test.p_value for test in tests), default=1.0))
            for choice in with_progress(bet.choices.values(), "choices"):
                choice.show_to(self._sceptics)
        return verdict

    def _measured(self, bet: BetTally) -> _BetVerdict:
        """A bet's figures, with a verdict only on whether its payouts are possible."""
        has_expectation = bet.is_due_known and self._sides[bet.name] is Sides.BOTH

        def figures(rounds: int, impossible: int, money: Turnover, outside: Fraction) -> dict[str, Any]:
            """The fields that a `LogBet` and a `LogGroup` share.

            `outside` is the chance with which an honest return may lie outside the tolerance.
            """
            fields: dict[str, Any] = {
                "rounds": rounds,
                "rtp": money.paid / money.staked,
                "impossible": impossible,
                "consistent": not impossible,
            }
            if has_expectation:
                fields["expected_rtp"] = money.due / money.staked
            if has_expectation and not self._shared_draws:
                variance = rounds * money.variance / money.staked**2  # Of one round, at this mix of stakes.
                fields["tolerance"] = z_score(outside) * root(variance) / math.sqrt(rounds)
                fields["rounds_needed"] = rounds_for_one_point(variance, outside)
            return fields

        groups = []
        money_by_group = []
        for group in bet.groups.values():
            turnover = Turnover.of_group(group)
            money_by_group.append(turnover)
            fields = figures(group.rounds, group.impossible, turnover, self._levels.outside_group)
            groups.append(LogGroup(bet.name, group.stake, **fields))
        money = Turnover.added(money_by_group)
        rounds = sum(group.rounds for group in groups)
        impossible = sum(group.impossible for group in groups)
        fields = figures(rounds, impossible, money, self._levels.outside_bet)
        return _BetVerdict(LogBet(bet.name, **fields), groups, money)

    def _stakes_by_prizes(self, bet: BetTally, table: PrizeList) -> tuple[list[float], PooledStakes]:
        """Each stake's own p-value, and the pool of all stakes, by the counts of a sole table's prizes.

        A stake at which every round is impossible has no counts to test, and gets the p-value 0. The pool tests runs of
        neighbouring prizes, since rounding may merge different prizes at each stake.
        """
        runs = runs_of(table.edges)
        rounds_by_stake = [group.rounds_by_prize.total() for group in bet.groups.values()]
        total_weight = table.edges[-1]
        pool = PooledStakes(rounds_by_stake, len(runs), total_weight)
        p_values = []
        for group in with_progress(bet.groups.values(), "stakes"):
            starts = at_stake(table, bet.terms, group.stake).starts
            counts = count_by_class(table, starts, group.rounds_by_prize)
            if group.impossible == group.rounds:
                p_values.append(0.0)
            else:
                p_values.append(counts.p_value() if any(counts.seen.values()) else 1.0)
            if len(bet.groups) > 1:
                pool.add(trials_of(runs, counts))
            if self._levels.is_joint_test:
                self._sceptics.add(counts)
        return p_values, pool

    def _record_stakes(
        self, verdict: _BetVerdict, p_values: Sequence[float], pool: PooledStakes, correction: float
    ) -> None:
        """Judge a bet's stakes, one by one and together, with one part in `correction` of alpha for all that."""
        is_pooled = len(p_values) > 1
        if is_pooled:
            correction *= 2
        groups = []
        for group, uncorrected in zip(verdict.groups, p_values, strict=True):
            p_value = min(1.0, correction * len(p_values) * uncorrected)
            groups.append(replace(group, p_value=p_value, consistent=group.consistent and p_value >= self._alpha))
        verdict.groups = groups
        verdict.bet = replace(verdict.bet, consistent=all(group.consistent for group in groups))
        if not is_pooled:
            verdict.bet = replace(verdict.bet, p_value=groups[0].p_value)
            return
        uncorrected, suspects = pool.test()  # The suspects are a range of places among the groups.
        p_value = min(1.0, correction * uncorrected)
        verdict.bet = replace(verdict.bet, p_value=p_value)
        if p_value < self._alpha:
            suspect_stakes = groups[suspects[0]].stake, groups[suspects[-1]].stake
            verdict.bet = replace(verdict.bet, consistent=False, suspect_stakes=suspect_stakes)

    def _record_faults(self, verdict: _BetVerdict, tests: Sequence[Fault]) -> None:
        """Keep those of a bet's `tests` that fail, and fail the bet if there are any."""
        verdict.faults = [test for test in tests if test.p_value < self._alpha]
        if verdict.faults:
            verdict.fail()

    def _together(self, tested: Sequence[_BetVerdict]) -> JointTest:
        """The test of all the `tested` bets as one, once each has shown its rounds to the sceptics."""
        money = Turnover.added(verdict.money for verdict in tested)
        is_due_known = all(verdict.bet.expected_rtp is not None for verdict in tested)
        uncorrected, suspicion = self._sceptics.test()
        p_value = min(1.0, self._levels.joint_correction * uncorrected)
        return JointTest(
            bets=self._choice_count,
            rounds=sum(verdict.bet.rounds for verdict in tested),
            rtp=money.paid / money.staked,
            expected_rtp=money.due / money.staked if is_due_known else None,
            p_value=p_value,
            fault=suspicion if p_value < self._alpha else None,
        )


def _lower_p_value(verdict: _BetVerdict, p_value: float) -> None:
    """Lower a bet's p-value to that of the test of its prizes, if that is less. A sole group gets the same.

    This is for a bet that is no function. Its one choice has no row in a report, so the bet's row shows that test.
    """
    if verdict.bet.p_value is not None and p_value < verdict.bet.p_value:
        verdict.bet = replace(verdict.bet, p_value=p_value)
        if len(verdict.groups) == 1:
            verdict.groups = [replace(verdict.groups[0], p_value=p_value)]


def _stakes_by_wins(bet: BetTally) -> tuple[list[float], PooledStakes]:
    """Each stake's own p-value, and the pool of all stakes, by how often they won.

    Rounds at one stake may be of different choices, whose prizes cannot be counted together. But each either wins or
    does not, so the test is one of a single count at uneven chances.
    """
    wins_by_stake = [group.wins for group in bet.groups.values()]
    pool = PooledStakes([wins.rounds for wins in wins_by_stake], runs=1, total=CERTAIN)
    for wins in wins_by_stake:
        pool.add([wins])
    return [wins.p_value(uneven_binomial_test, CERTAIN) for wins in wins_by_stake], pool


def _ranges_of(bet: BetTally) -> ChoiceRanges:
    """A bet's wins, gathered by the chance of a win in each choice."""
    ranges = ChoiceRanges(bet.name)
    for choice in with_progress(bet.choices.values(), "choices"):
        for wins in choice.wins():
            ranges.add(choice.label, wins)
    return ranges


def _tests_of_choices(bet: BetTally, correction: float) -> Iterator[Fault]:
    """Yield the tests of a bet's choices, with their p-values corrected. Those that come to 1 may be left out.

    If there are several choices, each may have too few rounds to show a fault. So half of the share goes to ranges of
    choices with like chances, which are tested for winning too seldom and for winning too often.
    """
    if len(bet.choices) > 1:
        correction *= 2
        ranges = _ranges_of(bet)
        for side in (OPPOSED, BACKED):
            if suspect := ranges.most_suspect(side, 2 * correction):
                yield suspect
    tests = [test for choice in with_progress(bet.choices.values(), "choices") for test in choice.tests()]
    for test in tests:
        p_value = correction * len(tests) * test.p_value
        if p_value < 1:
            yield test._replace(p_value=p_value)


def _tests_for_too_seldom(bet: BetTally, correction: float) -> Iterator[Fault]:
    """Yield the two tests of a bet some of whose lost rounds do not say what was chosen. Each has half of the share.

    Those rounds are left out, so the wins look too many. Only the sceptics who bet on too few wins are used: they would
    have gained on each loss, so leaving losses out can only weaken their case against an honest game.
    """
    sceptics = Sceptics()
    for choice in with_progress(bet.choices.values(), "choices"):
        choice.show_to(sceptics)
    p_value, suspicion = sceptics.test(only_opposed=True)
    rounds = sum(group.wins.rounds for group in bet.groups.values())
    yield ChoiceFault(bet.name, rounds, min(1.0, 2 * correction * p_value), suspicion)
    if worst := _ranges_of(bet).most_suspect(OPPOSED, 2 * correction):
        yield worst
