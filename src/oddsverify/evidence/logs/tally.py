"""The tally of a log: all that is kept of its rounds as it is read.

Each bet's rounds are added up twice, by choice and by stake. They are never kept by the pair, since every round may be
a new pair. So memory grows with the choices and the stakes, and not with the rounds.

A *choice* is one of the wagers that a bet's function gives, such as limbo(target=2), and any other bet has one choice.
A *group* is the rounds of one bet at one stake. A *play* is what was chosen, staked and paid in a round, and its
*match* is the prizes that can give that payout. A *class* is a run of prizes that pay alike at some stake. A round is
*tested* unless it shares its draw with another row, which stands for it in the tests of the odds.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush
from pathlib import Path

from oddsverify.counting.memory import collecting_new_cycles
from oddsverify.counting.progress import progress, with_progress
from oddsverify.errors import error_at
from oddsverify.evidence.logs.blanks import BlankChoices
from oddsverify.evidence.logs.carry import Carries
from oddsverify.evidence.logs.choices import ChoiceTally
from oddsverify.evidence.logs.classes import AtStake, at_stake
from oddsverify.evidence.logs.impossible import ImpossibleRounds
from oddsverify.evidence.logs.matching import Match
from oddsverify.evidence.logs.prize_lists import Ratio
from oddsverify.evidence.logs.sums import ExactSum, LongSum
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.logs.trials import TrialCounts
from oddsverify.evidence.samples.checking import MAX_ROUNDS
from oddsverify.readers.files import scaled, too_large
from oddsverify.readers.logs.plays import MOST_PLAYS, LoggedPlay, LogRow
from oddsverify.readers.tables.copies import copies_of

MAX_GROUPS = 20_000  # This bounds the memory, since a group may keep a count for every prize.
_MOST_EXAMPLES = 50  # More would make an explanation of impossible rounds surer, but each is tried on all of them.


@dataclass(slots=True, eq=False)
class GroupTally:
    """The rounds of one bet at one `stake`.

    `cost` is what they cost in base stakes. `paid`, `due` and `variance` are in money: what they were paid, what they
    were expected to be paid, and the variance of that. The tested rounds are in `wins`, or in `rounds_by_prize` if the
    bet has just one exact table.
    """

    stake: Fraction
    rounds: int = 0
    impossible: int = 0
    cost: ExactSum = field(default_factory=ExactSum)
    paid: ExactSum = field(default_factory=ExactSum)
    due: LongSum = field(default_factory=LongSum)
    variance: LongSum = field(default_factory=LongSum)
    wins: TrialCounts = field(default_factory=TrialCounts)
    rounds_by_prize: Counter[int] = field(default_factory=Counter)


@dataclass(slots=True)
class _Batch:
    """The `rounds` of one play, and how many of them are `tested`. `match` is None if they are impossible."""

    bet: "BetTally"
    choice: ChoiceTally | None
    group: GroupTally
    match: Match | None
    first_row: int
    rounds: int = 0
    tested: int = 0


class BetTally:
    """The rounds of the bet of this `name`, by its `choices` and by its `groups`.

    `is_due_known` says whether every round has an expected payout. `tells_prizes_apart` says whether some tested round
    showed anything of the prize that it won.

    A bet that is no function and has exact odds has a `sole_exact_choice`. Its rounds are simply counted by prize in
    each group, and what they were due is worked out once for each stake, at the end.
    """

    def __init__(self, name: str, is_function: bool, terms: PayoutTerms) -> None:
        self.name = name
        self.is_function = is_function
        self.terms = terms
        self.choices: dict[str | None, ChoiceTally] = {}
        self.groups: dict[Ratio, GroupTally] = {}
        self.blanks = BlankChoices()
        self.is_due_known = True
        self.tells_prizes_apart = False
        self.sole_exact_choice: ChoiceTally | None = None

    def choice_of(self, play: LoggedPlay) -> ChoiceTally | None:
        """The tally of a play's choice, or None if the log does not say what was chosen."""
        label = play.choice.label
        choice = self.choices.get(label)
        if choice is None and play.choice.wager is not None:
            choice = self.choices[label] = ChoiceTally(label or self.name, play.choice.wager, self.terms, play.leeway)
            if choice.is_exact and not self.is_function:
                self.sole_exact_choice = choice
        return choice

    def add(self, play: LoggedPlay, batch: _Batch) -> None:
        """Add a batch of rounds of one play to its group, and to its choice."""
        group = batch.group
        rounds = batch.rounds
        group.rounds += rounds
        group.paid.add_times(rounds, play.payout.as_integer_ratio())
        group.cost.add_times(rounds, play.choice.cost.as_integer_ratio())
        if batch.match is None:
            group.impossible += rounds
        if self.is_function:
            self.blanks.add(play, rounds, batch.first_row)
        if batch.choice is None:
            self.is_due_known = False
        elif batch.choice is not self.sole_exact_choice:
            self._add_to_choice(batch.choice, batch)
        elif batch.match:
            group.rounds_by_prize[batch.match.lowest] += batch.tested

    def _add_to_choice(self, choice: ChoiceTally, batch: _Batch) -> None:
        """Add a batch to what its group was due, and its tested rounds to its choice and to its group's wins."""
        group = batch.group
        match = batch.match
        if choice.table.has_exact_odds:
            classes = at_stake(choice.table, self.terms, group.stake)
            self._add_due(group, classes, batch.rounds)
        else:
            self.is_due_known = False
        if match is None or not batch.tested:
            return
        if choice.is_exact:
            group.wins.add(choice.add_exact(classes.starts, match.lowest, batch.tested))
            self.tells_prizes_apart |= len(classes.starts) > 1
        else:
            group.wins.add(choice.add_within_limits(match, batch.tested))
            fits_every_prize = match.highest - match.lowest >= len(choice.table) - 1
            self.tells_prizes_apart |= not fits_every_prize

    def _add_due(self, group: GroupTally, classes: AtStake, rounds: int) -> None:
        """Add what so many `rounds` were expected to be paid, and the variance of that."""
        if classes.money is None:
            self.is_due_known = False
            return
        mean, variance = classes.money
        group.due.add_times(rounds, mean)
        group.variance.add_times(rounds, variance)

    def finish(self) -> None:
        """Put the groups in order of stake and, for a sole exact choice, add what each group was due."""
        self.groups = dict(sorted(self.groups.items(), key=lambda item: item[1].stake))
        if self.sole_exact_choice:
            for group in with_progress(self.groups.values(), "stakes"):
                classes = at_stake(self.sole_exact_choice.table, self.terms, group.stake)
                self._add_due(group, classes, group.rounds)
                self.tells_prizes_apart |= len(classes.starts) > 1


class LogTally:
    """The tally of each of the `bets`, the `impossible` rounds, and the `carries` if any are followed.

    It also keeps the first few plays that are impossible as `examples`.
    """

    def __init__(self, log: Path, rows: Iterable[LogRow], terms: PayoutTerms, carries: Carries | None) -> None:
        self.bets: dict[str, BetTally] = {}
        self.impossible = ImpossibleRounds()
        self.examples: dict[LoggedPlay, int] = {}  # Each with its first row.
        self.carries = carries
        self.terms = terms
        self._log = log
        self._groups_left = scaled(MAX_GROUPS)
        # With a carry, a lost round whose choice is not known may have been due anything below a unit.
        kept = (Fraction(0), terms.unit) if terms.carried and terms.unit else None
        self._unknown_loss = Match(lowest=0, highest=0, kept=kept)
        self._read(rows)

    def _read(self, rows: Iterable[LogRow]) -> None:
        """Tally all the rows. Raises `OddsError` if they have no rounds, or too many.

        Most rows repeat an earlier play, so each play is matched once, its rounds are counted in a batch, and the batch
        is added to the sums at the end. To bound the memory, only `MOST_PLAYS` batches are kept, and a row of any
        further play is added at once.
        """
        batches: dict[LoggedPlay, _Batch] = {}
        unlisted: list[tuple[int, LoggedPlay]] = []  # A heap of impossible rows. Copies arrive before their turn.
        with progress(None, "rows") as advance:
            for row in collecting_new_cycles(rows):
                play = row.play
                batch = batches.get(play) or self._new_batch(play, int(row.number))
                batch.rounds += row.rounds
                if row.tested:
                    batch.tested += row.rounds
                if len(batches) < MOST_PLAYS:
                    batches[play] = batch
                elif play not in batches:
                    batch.bet.add(play, batch)
                copies = copies_of(row.number)
                if batch.match is None:
                    for number in copies:
                        heappush(unlisted, (number, play))
                if unlisted:
                    self._list_impossible(unlisted, up_to=row.number)
                if self.carries:
                    self.carries.add(row, batch.match)
                advance(len(copies))
        self._list_impossible(unlisted, up_to=math.inf)
        for play, batch in with_progress(batches.items(), "plays"):
            batch.bet.add(play, batch)
        if not self.bets:
            raise error_at(self._log, "it has no rounds, and checking nothing proves nothing")
        if self.rounds > MAX_ROUNDS:
            raise error_at(self._log, f"its counts total more than {MAX_ROUNDS:,} rounds: check it in parts")
        self.bets = dict(sorted(self.bets.items()))
        for bet in self.bets.values():
            bet.finish()

    def _list_impossible(self, unlisted: list[tuple[int, LoggedPlay]], up_to: float) -> None:
        """Move rows from the heap of `unlisted` ones to the list of impossible rounds, in order, `up_to` a number."""
        while unlisted and unlisted[0][0] <= up_to:
            number, play = heappop(unlisted)
            self.impossible.append(number, play.choice.bet, play.stake, play.payout, play.choice.label)

    def _new_batch(self, play: LoggedPlay, row: int) -> _Batch:
        """An empty batch for a play that is first met in this `row`, matched to the prizes that fit it."""
        name = play.choice.bet
        bet = self.bets.get(name)
        if bet is None:
            is_function = play.choice.label is not None
            bet = self.bets[name] = BetTally(name, is_function, self.terms)
        choice = bet.choice_of(play)
        match = choice.matcher.match(play) if choice else self._unknown_loss
        if match is None and len(self.examples) < _MOST_EXAMPLES:
            self.examples.setdefault(play, row)
        return _Batch(bet, choice, self._group(bet, play.stake), match, row)

    def _group(self, bet: BetTally, stake: Fraction) -> GroupTally:
        """A bet's group at a stake. Raises `LimitError` if a new one is one too many."""
        key = stake.as_integer_ratio()  # A Fraction is slow to hash.
        group = bet.groups.get(key)
        if group is None:
            if not bet.is_function:  # Only these groups count their rounds prize by prize.
                self._groups_left -= 1
            if self._groups_left < 0:
                raise too_large(self._log, "the number of its groups", scaled(MAX_GROUPS), "pairs of bet and stake")
            group = bet.groups[key] = GroupTally(stake)
        return group

    @property
    def choices(self) -> list[ChoiceTally]:
        """The tallies of all the choices of all the bets."""
        return [choice for bet in self.bets.values() for choice in bet.choices.values()]

    @property
    def first_impossible_row(self) -> int:
        """The number of the first row that the game cannot produce, in a log that has one."""
        return next(iter(self.examples.values()))

    @property
    def rounds(self) -> int:
        """The number of rounds that were played."""
        return sum(group.rounds for bet in self.bets.values() for group in bet.groups.values())
