"""The rounds of a bet that is a function of the player's choice.

They are tallied twice over, by choice and by stake, and never by the pair, of which every round may be a new one.
Each choice is tested by its prizes. Stakes, and ranges of choices, are tested by their *wins*, the rounds that paid
more than the lowest class: those are a sum of trials with known chances, whatever was chosen. Choices and stakes each
have half of the bet's alpha.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from oddsverify.evidence.logs.bets import LogBet, failed, with_pooled_test
from oddsverify.evidence.logs.blanks import Blanks
from oddsverify.evidence.logs.groups import Levels, LogGroup, tolerance
from oddsverify.evidence.logs.joint import Sceptics
from oddsverify.evidence.logs.money import TotalPaid
from oddsverify.evidence.logs.pooling import Pool
from oddsverify.evidence.logs.ranges import RangeFault, Ranges
from oddsverify.evidence.logs.settled_prizes import Counts, Match, SettledPrizes
from oddsverify.evidence.logs.sums import ExactSum, LongSum
from oddsverify.evidence.samples.statistics import goodness_of_fit, rounds_for_one_point, uneven_binomial_test
from oddsverify.readers.logs.rounds import Round
from oddsverify.wagers.base import warnings_of
from oddsverify.wagers.payouts import Settlement

_MOST_PENDING = 50_000
_CERTAIN = 1 << 128  # The weight of a chance of 1.


class ChoiceFault(NamedTuple):
    """A `choice` whose `rounds` fail their own test."""

    choice: str
    rounds: int
    p_value: float


Fault = ChoiceFault | RangeFault


@dataclass(slots=True, eq=False)
class _ChoiceTally:
    """The rounds `seen` in each class, under the first prizes of the classes, which may differ with the stake."""

    prizes: SettledPrizes
    seen: dict[Sequence[int], list[int]] = field(default_factory=dict)

    def counts(self) -> Iterator[Counts]:
        for starts, seen in self.seen.items():
            yield Counts(self.prizes.edges_of(starts), seen)


@dataclass(slots=True, eq=False)
class _StakeTally:
    """The `cost` is in base stakes, and the other sums in money. Of the `trials`, `weight` sums the chances to win."""

    stake: Fraction
    rounds: int = 0
    impossible: int = 0
    cost: ExactSum = field(default_factory=ExactSum)
    paid: ExactSum = field(default_factory=ExactSum)
    due: LongSum = field(default_factory=LongSum)
    variance: LongSum = field(default_factory=LongSum)
    trials: int = 0
    wins: int = 0
    weight: int = 0

    def p_value(self) -> float:
        if not 0 < self.weight < self.trials * _CERTAIN:
            return 1.0
        return uneven_binomial_test(self.wins, self.trials, self.weight, self.trials * _CERTAIN)

    def counts(self) -> Counts:
        """Losses and wins, at their average chances."""
        average = self.weight // max(1, self.trials)
        return Counts([0, _CERTAIN - average, _CERTAIN], [self.trials - self.wins, self.wins])


@dataclass(slots=True)
class _Alike:
    """So many `rounds` of one choice, stake and payout."""

    choice: _ChoiceTally | None
    at_stake: _StakeTally
    payout: Fraction
    match: Match | None
    rounds: int = 0


class _Money(NamedTuple):
    staked: Fraction
    paid: Fraction
    due: Fraction
    variance: Fraction

    def expectation(self, rounds: int, outside: Fraction) -> dict[str, Any]:
        """Those fields of a `LogGroup` or a `LogBet`."""
        variance = rounds * self.variance / self.staked**2  # Of one round, at this mix of stakes and choices.
        return {
            "expected_rtp": self.due / self.staked,
            "tolerance": tolerance(variance, rounds, outside),
            "rounds_needed": rounds_for_one_point(variance, outside),
        }


def _money_at(tally: _StakeTally) -> _Money:
    return _Money(tally.stake * tally.cost.total(), tally.paid.total(), tally.due.total(), tally.variance.total())


def _added(parts: Sequence[_Money]) -> _Money:
    sums = ExactSum(), ExactSum(), LongSum(), LongSum()
    for part in parts:
        for total, amount in zip(sums, part, strict=True):
            total.add(*amount.as_integer_ratio())
    return _Money(*(total.total() for total in sums))


def _pooled(tallies: Sequence[_StakeTally]) -> Pool:
    pool = Pool([0, _CERTAIN // 2, _CERTAIN], [tally.trials for tally in tallies])
    for tally in tallies:
        pool.add(tally.counts())
    return pool


class ChosenBet:
    """The running totals of the bet of this `name`. `warnings` are those of the wagers that were chosen."""

    def __init__(self, name: str, terms: Settlement, carry: bool) -> None:
        self._name, self._terms, self._carry = name, terms, carry
        self.warnings: dict[str, None] = {}
        self.untested: str | None = None  # What empty cells leave untested of the odds.
        self._choices: dict[str | None, _ChoiceTally] = {}
        self._stakes: dict[tuple[int, int], _StakeTally] = {}
        self._pending: dict[tuple[object, ...], _Alike] = {}
        self._has_fixed_odds = self._is_due_known = True
        self._blanks = Blanks()
        # With a carry, a round that paid nothing may have been due anything below a unit.
        self._unknown_loss = Match(0, (Fraction(0), terms.unit) if carry and terms.unit else None)
        self._money = _added([])

    def add(self, played: Round) -> Match | None:
        """None if the round is impossible."""
        stake = played.stake.as_integer_ratio()
        key = (played.choice.label, played.digits, *stake, *played.payout.as_integer_ratio())
        if (alike := self._pending.get(key)) is None:
            if len(self._pending) == _MOST_PENDING:
                self._tally_pending()
            alike = self._pending[key] = self._first_of_its_kind(played, stake)
        alike.rounds += 1
        self._blanks.add(played)
        return alike.match

    def _first_of_its_kind(self, played: Round, stake: tuple[int, int]) -> _Alike:
        if (at_stake := self._stakes.get(stake)) is None:
            at_stake = self._stakes[stake] = _StakeTally(played.stake)
        label, wager = played.choice.label, played.choice.wager
        if wager is None:
            return _Alike(None, at_stake, played.payout, self._unknown_loss)
        if (choice := self._choices.get(label)) is None:
            choice = self._choices[label] = _ChoiceTally(SettledPrizes(wager, self._terms, self._carry))
            self._has_fixed_odds &= choice.prizes.testable
            self.warnings.update(dict.fromkeys(warnings_of(wager)))
        return _Alike(choice, at_stake, played.payout, choice.prizes.match(played.stake, played.payout, played.digits))

    def _tally_pending(self) -> None:
        for alike in self._pending.values():
            tally, rounds = alike.at_stake, alike.rounds
            tally.rounds += rounds
            tally.impossible += rounds * (alike.match is None)
            top, bottom = alike.payout.as_integer_ratio()
            tally.paid.add(rounds * top, bottom)
            top, bottom = alike.choice.prizes.cost.as_integer_ratio() if alike.choice else (1, 1)
            tally.cost.add(rounds * top, bottom)
            if alike.choice and self._has_fixed_odds:
                self._tally_odds(alike.choice, tally, alike.match, rounds)
        self._pending.clear()

    def _tally_odds(self, choice: _ChoiceTally, tally: _StakeTally, match: Match | None, rounds: int) -> None:
        starts, due, variance = choice.prizes.at_stake(tally.stake)
        if due is None or variance is None:
            self._is_due_known = False
        else:
            tally.due.add(rounds * due[0], due[1])
            tally.variance.add(rounds * variance[0], variance[1])
        if match is None:
            return
        if (seen := choice.seen.get(starts)) is None:
            seen = choice.seen[starts] = [0] * len(starts)
        seen[bisect_right(starts, match.prize) - 1] += rounds
        if len(starts) > 1:
            edges = choice.prizes.edges
            tally.trials += rounds
            tally.wins += rounds * (match.prize >= starts[1])
            tally.weight += rounds * ((edges[-1] - edges[starts[1]]) * _CERTAIN // edges[-1])

    def finish(self) -> None:
        """Once the last round is added."""
        self._tally_pending()
        self.untested = self._blanks.warning(self._name) if self._has_fixed_odds else None

    @property
    def testable(self) -> bool:
        return self._has_fixed_odds and not self.untested

    @property
    def is_half_testable(self) -> bool:
        """Whether some lost rounds have no choice, so that the odds can be tested only for paying too seldom."""
        return self._has_fixed_odds and self._blanks.hide_choices and not self._blanks.only_when_won

    @property
    def is_open_ended(self) -> bool:
        return any(choice.prizes.is_open_ended for choice in self._choices.values())

    @property
    def choices(self) -> int:
        return len(self._choices)

    @property
    def stakes(self) -> int:
        return len(self._stakes)

    @property
    def staked(self) -> Fraction:
        """All that the rounds cost, once they are judged."""
        return self._money.staked

    def judged(self, levels: Levels, sceptics: Sceptics) -> tuple[LogBet, list[LogGroup], list[Fault]]:
        """The bet, its groups, and the choices that fail. The `sceptics` are shown its rounds too."""
        tallies = sorted(self._stakes.values(), key=lambda tally: tally.stake)
        money = [_money_at(tally) for tally in tallies]
        self._money = _added(money)
        several, half = len(tallies) > 1, 2 * levels.bet_correction
        correction = 2 * half if several else half
        groups = [self._group(*one, levels, correction * len(tallies)) for one in zip(tallies, money, strict=True)]
        bet = LogBet(
            self._name,
            rounds=sum(group.rounds for group in groups),
            rtp=self._money.paid / self._money.staked,
            impossible=sum(group.impossible for group in groups),
            consistent=all(group.consistent for group in groups),
            p_value=groups[0].p_value,
        )
        if self.is_half_testable:
            tests = self._test_for_paying_too_seldom(levels.bet_correction)
        elif self.testable:
            if self._is_due_known:
                bet = replace(bet, **self._money.expectation(bet.rounds, levels.outside_bet))
            if several:
                bet = with_pooled_test(bet, groups, _pooled(tallies), correction, levels.alpha)
            tests = self._test_choices(half, sceptics)
        else:
            return bet, groups, []
        if faults := [test for test in tests if test.p_value < levels.alpha]:
            bet, groups = failed(bet, groups)
        return bet, groups, faults

    def _group(self, tally: _StakeTally, money: _Money, levels: Levels, correction: float) -> LogGroup:
        rtp = money.paid / money.staked
        group = LogGroup(self._name, tally.stake, tally.rounds, rtp, tally.impossible, consistent=not tally.impossible)
        if not self.testable:
            return group
        p_value = min(1.0, correction * tally.p_value())
        expected = money.expectation(tally.rounds, levels.outside_group) if self._is_due_known else {}
        return replace(group, consistent=group.consistent and p_value >= levels.alpha, p_value=p_value, **expected)

    def _counts(self) -> Iterator[tuple[str, Counts]]:
        return ((str(label), counts) for label, choice in self._choices.items() for counts in choice.counts())

    def _test_choices(self, correction: float, sceptics: Sceptics) -> Iterator[Fault]:
        """One by one; and if they are several, that has half of the share, and each side of their ranges a quarter."""
        tests, ranges = sum(len(choice.seen) for choice in self._choices.values()), Ranges(self._name)
        several = self.choices > 1
        for label, counts in self._counts():
            sceptics.add(counts)
            ranges.add(label, counts)
            weights = [high - low for low, high in pairwise(counts.edges)]
            p_value = (2 if several else 1) * correction * tests * goodness_of_fit(weights, counts.seen)
            yield ChoiceFault(label, sum(counts.seen), p_value)
        if several:
            yield from filter(None, (ranges.worst(too_often, 4 * correction) for too_often in (False, True)))

    def _test_for_paying_too_seldom(self, correction: float) -> Iterator[Fault]:
        """A lost round never lowers an opposing sceptic's fortune, so leaving some out errs in the game's favour."""
        sceptics, ranges, rounds = Sceptics(), Ranges(self._name), 0
        for label, counts in self._counts():
            sceptics.add(counts)
            ranges.add(label, counts)
            rounds += sum(counts.seen)
        yield ChoiceFault(self._name, rounds, 2 * correction * sceptics.test(only_opposed=True)[0])
        if worst := ranges.worst(False, 2 * correction):
            yield worst

    def add_to(self, total: TotalPaid) -> None:
        """Its money, once it is judged, for a bet that has an expected return."""
        stake = max(tally.stake for tally in self._stakes.values())
        prizes = [choice.prizes for choice in self._choices.values()]
        tops = [one.top_prize for one in prizes if one.top_prize is not None]
        highest = stake * max(tops) if len(tops) == len(prizes) else None
        highest_mean = stake * max(one.mean_prize for one in prizes)
        total.merge(TotalPaid(self._money.paid, self._money.due, self._money.variance, highest, highest_mean))
