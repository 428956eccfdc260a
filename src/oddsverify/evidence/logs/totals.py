"""Reading a log into running totals, in memory that does not grow with its rounds."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from oddsverify.counting.progress import progress
from oddsverify.errors import error_at
from oddsverify.evidence.logs.bets import LogBet, failed, judge_bet
from oddsverify.evidence.logs.carry import Carries
from oddsverify.evidence.logs.choices import ChosenBet, Fault
from oddsverify.evidence.logs.groups import GroupTally, Levels, LogGroup
from oddsverify.evidence.logs.impossible import Spool
from oddsverify.evidence.logs.joint import Sceptics, Together
from oddsverify.evidence.logs.money import TotalPaid
from oddsverify.evidence.logs.settled_prizes import Match, SettledPrizes
from oddsverify.readers.files import scaled, too_large
from oddsverify.readers.logs.rounds import Round
from oddsverify.wagers.payouts import Settlement

MAX_GROUPS = 20_000
_MOST_REMEMBERED = 50_000  # Pairs of stake and payout whose match is kept for the next round like it.


class Judged(NamedTuple):
    bets: list[LogBet]
    groups: list[LogGroup]
    levels: Levels
    together: Together | None  # None unless several bets, or choices, are tested.
    choice_faults: list[Fault]


class LogTotals:
    """All that is kept of a log as it is read: a tally for each bet and stake, the impossible rounds, the carries.

    A bet that is a function keeps totals of its own, among the `chosen`.
    """

    def __init__(self, log: Path, terms: Settlement, carry: bool, wallet_column: str | None) -> None:
        self.impossible = Spool()
        self.first_impossible: Round | None = None
        self.carries = Carries(terms.unit, wallet_column) if carry and terms.unit else None
        self.chosen: dict[str, ChosenBet] = {}
        self._log, self._terms, self._most = log, terms, scaled(MAX_GROUPS)
        self._prizes: dict[str, SettledPrizes] = {}
        self._tallies: dict[tuple[str, int, int], GroupTally] = {}

    def read(self, rounds: Iterable[Round]) -> None:
        @lru_cache(maxsize=_MOST_REMEMBERED)
        def matched(tally: GroupTally, top: int, bottom: int, digits: int) -> Match | None:
            return self._prizes[tally.bet].match(tally.stake, Fraction(top, bottom), digits)

        with progress(None, "rounds") as advance:
            for played in rounds:
                if played.choice.label is None:
                    tally = self._tally(played)
                    match = matched(tally, *played.payout.as_integer_ratio(), played.digits)
                    tally.add(played.payout, match)
                else:
                    match = self._chosen_bet(played.bet).add(played)
                if match is None:
                    self.impossible.append(*played[:4], played.choice.label)
                    self.first_impossible = self.first_impossible or played
                if self.carries:
                    self.carries.add(played, match)
                advance(1)
        for bet in self.chosen.values():
            bet.finish()
        if not self._tallies and not self.chosen:
            raise error_at(self._log, "it has no rounds, and checking nothing proves nothing")

    def _chosen_bet(self, name: str) -> ChosenBet:
        if name not in self.chosen:
            self.chosen[name] = ChosenBet(name, self._terms, self.carries is not None)
        return self.chosen[name]

    def _tally(self, played: Round) -> GroupTally:
        if (key := (played.bet, *played.stake.as_integer_ratio())) not in self._tallies:
            if len(self._tallies) == self._most:
                raise too_large(self._log, "the number of its groups", self._most, "pairs of bet and stake")
            if played.bet not in self._prizes and played.choice.wager is not None:
                self._prizes[played.bet] = SettledPrizes(played.choice.wager, self._terms, self.carries is not None)
            self._tallies[key] = GroupTally(played.bet, played.stake, self._prizes[played.bet].cost)
        return self._tallies[key]

    @property
    def _bets(self) -> dict[str, SettledPrizes | ChosenBet]:
        return {**self._prizes, **self.chosen}

    @property
    def half_testable(self) -> int:
        """How many bets are tested only for paying too seldom."""
        return sum(bet.is_half_testable for bet in self.chosen.values())

    @property
    def tests_odds(self) -> bool:
        return any(bet.testable for bet in self._bets.values()) or self.half_testable > 0

    @property
    def open_ended(self) -> list[str]:
        """The bets that have no finite table of outcomes."""
        return sorted(name for name, bet in self._bets.items() if bet.is_open_ended)

    def judged(self, alpha: Fraction) -> Judged:
        by_bet: dict[str, list[GroupTally]] = {name: [] for name in self._prizes}
        for tally in sorted(self._tallies.values(), key=lambda tally: tally.stake):
            by_bet[tally.bet].append(tally)
        stakes = [len(tallies) for name, tallies in by_bet.items() if self._prizes[name].testable]
        chosen = [bet for bet in self.chosen.values() if bet.testable]
        levels = Levels(
            alpha,
            bets=len(stakes) + len(chosen) + self.half_testable,
            groups=sum(stakes) + sum(bet.stakes for bet in chosen),
            tables=len(stakes) + sum(bet.choices for bet in chosen),
        )
        bets, groups, faults, staked, sceptics = {}, {}, [], {}, Sceptics()
        for name in sorted(self._bets):
            if name in self.chosen:
                bet, own_groups, own_faults = self.chosen[name].judged(levels, sceptics)
                faults += own_faults
                staked[name] = self.chosen[name].staked
            else:
                bet, own_groups = judge_bet(self._prizes[name], by_bet[name], levels, sceptics)
                staked[name] = self._prizes[name].cost * sum(group.rounds * group.stake for group in own_groups)
            bets[name], groups[name] = bet, own_groups
        tested = [bet for bet in bets.values() if bet.p_value is not None]
        together = self._together(tested, staked, levels, sceptics) if levels.joint_share else None
        if together and together.fault and len(tested) == 1:  # What fails together is then one bet's choices.
            name = tested[0].bet
            bets[name], groups[name] = failed(bets[name], groups[name])
        return Judged(list(bets.values()), list(chain.from_iterable(groups.values())), levels, together, faults)

    def _together(
        self, tested: Sequence[LogBet], staked_on: Mapping[str, Fraction], levels: Levels, sceptics: Sceptics
    ) -> Together:
        staked = paid = due = Fraction(0)
        for bet in tested:
            staked += staked_on[bet.bet]
            paid += staked_on[bet.bet] * bet.rtp
            due += staked_on[bet.bet] * (bet.expected_rtp or 0)
        is_due_known = all(bet.expected_rtp is not None for bet in tested)
        uncorrected, suspicion = sceptics.test()
        p_value = min(1.0, uncorrected / levels.joint_share)
        return Together(
            bets=levels.tables,
            rounds=sum(bet.rounds for bet in tested),
            rtp=paid / staked,
            expected_rtp=due / staked if is_due_known else None,
            p_value=p_value,
            fault=suspicion if p_value < levels.alpha else None,
        )

    def money_fault(self, bets: Sequence[LogBet], groups: Sequence[LogGroup], alpha: Fraction) -> str | None:
        """What is wrong with the total paid, if a carry hid some prizes and every bet's odds are known."""
        if not (self.carries and self.carries.hides_prizes) or any(bet.expected_rtp is None for bet in bets):
            return None
        money = TotalPaid()
        for bet in self.chosen.values():
            bet.add_to(money)
        for group in (group for group in groups if group.bet in self._prizes):
            prizes = self._prizes[group.bet]
            price, expected = group.stake * prizes.cost, prizes.expect(group.stake, {})
            mean, variance = price * (expected.rtp or 0), price**2 * (expected.variance or 0)
            top = None if prizes.top_prize is None else group.stake * prizes.top_prize
            money.add(group.rounds, group.rounds * price * group.rtp, mean, variance, top)
        return money.fault(self.carries.most_carried, alpha)
