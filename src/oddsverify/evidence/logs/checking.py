"""Checking a log of real play against the exact game."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from pathlib import Path

from oddsverify.arithmetic.printing import ratio
from oddsverify.arithmetic.reading import Number, chance
from oddsverify.counting.memory import uncollected
from oddsverify.counting.progress import working
from oddsverify.doubts import Accept, as_notes, doubt, names_of, review, unused, warnings_among
from oddsverify.errors import OddsError
from oddsverify.evidence.logs import misreadings
from oddsverify.evidence.logs.assumptions import assumptions_of
from oddsverify.evidence.logs.carry import Carries
from oddsverify.evidence.logs.choices import ChoiceFault
from oddsverify.evidence.logs.explanations import doubts_about_impossible_rounds
from oddsverify.evidence.logs.impossible import ImpossibleRound, choice_of
from oddsverify.evidence.logs.logged_bets import bets_as_logged
from oddsverify.evidence.logs.ranges import RangeFault
from oddsverify.evidence.logs.shared_draws import JudgedLog, judge_by_draws
from oddsverify.evidence.logs.tally import LogTally
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.logs.untested import why_untested
from oddsverify.evidence.logs.wording import first_few, odds_failures, tables
from oddsverify.games.assembling import GameLike, as_game
from oddsverify.games.bet_functions import LoggedBet
from oddsverify.games.game import Game
from oddsverify.games.stakes import staked_as, unused_meaning
from oddsverify.options import spelt, switch
from oddsverify.readers.files import Location, as_path, digest
from oddsverify.readers.logs.draws import RepeatedIds
from oddsverify.readers.logs.rounds import Log, LogOptions
from oddsverify.reports.json_lines import streamed_object
from oddsverify.reports.rendering import Block, Bullets, Heading, Report, Table, finding_list, warning_lists
from oddsverify.version import __version__
from oddsverify.wagers.base import doubt_of_other_play, for_a_log, total_bet_of, warnings_of
from oddsverify.wagers.wager import Wager

_USUAL_ALPHA = "0.01"


class LogCheck(Report):
    """A log's `bets`, each over all its stakes, and its `groups`, one for each bet and stake.

    Its `impossible` rounds are (row, bet, stake, payout). `carry_breaks` counts the stretches of rounds that paid
    further from what was due than a declared carry explains. `alpha` is the level of the tests, and `inputs` has the
    SHA-256 of each file. `joint_p_value` is that of all tested bets together, or None if there are not several.
    A bet that is a function is one of the `bets`, but counts there as one for each choice.

    >>> import pathlib, oddsverify as ov
    >>> _ = pathlib.Path("log.csv").write_text("stake,payout\\n1,0\\n1,2\\n5,11")
    >>> log = ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv")
    >>> log.holds, [impossible.row for impossible in log.impossible]
    (False, [4])
    """

    def __init__(
        self, game: Game, reading: JudgedLog, inputs: dict[str, str], how_read: Sequence[str], notes: Sequence[str]
    ) -> None:
        tally = reading.tally
        judged = reading.judged
        self.bets = tuple(judged.bets)
        self.groups = tuple(judged.groups)
        self.impossible = tally.impossible
        self.joint_p_value = judged.together.p_value if judged.together else None
        self.carry_breaks = tally.carries.breaks if tally.carries else 0
        self.alpha = judged.levels.alpha
        self.inputs = inputs
        self._name = game.name
        self._judged = judged
        self._is_refuted = reading.is_refuted
        self._carries = tally.carries
        self._how_read = {"game": game.provenance.reading, "log": how_read}
        self._findings = as_notes([*game.findings, *notes])
        warnings: list[str] = list(game.warnings)
        for choice in tally.choices:
            warnings += warnings_of(choice.table.wager)
        self._warnings = as_notes([*warnings, *warnings_among(notes)])
        self._assumptions = (*game.assumptions, *assumptions_of(tally, judged))
        self._declaring = f"{spelt('unit')}, {spelt('rounding')} or {spelt('carry', True)}"

    @property
    def consistent(self) -> bool:
        """Whether every payout is possible, every test of the odds passes, and any carry explains what was paid."""
        return not self._is_refuted

    @property
    def holds(self) -> bool:
        return self.consistent

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._warnings

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self._assumptions

    def _impossible_rounds(self) -> list[str]:
        """The sentences on the first few impossible rounds."""
        return first_few(map(str, self.impossible), len(self.impossible), "such rounds")

    def _complaint(self) -> str:
        lines = [*odds_failures(self._judged), *self._impossible_rounds()]
        if self._carries and self.carry_breaks:
            lines += [f"{self._carries.summary}: {self._carries.first[0]}.", self._carries.premise]
        if self._judged.money_fault:
            lines.append(self._judged.money_fault)
        return "\n".join(lines)

    def _failures(self) -> Iterator[Block]:
        """The parts of the report that say what fails."""
        title = f"Payouts that the game cannot produce (declare any rounding with {self._declaring})"
        yield Bullets(title, self._impossible_rounds())
        yield Bullets("Tests of the odds that fail", list(odds_failures(self._judged)))
        if self._carries and self.carry_breaks:
            yield Bullets(f"{self._carries.summary}, beginning with", map(str, self._carries.first))
        if self._judged.money_fault:
            yield self._judged.money_fault

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"Play log: {self._name}")
        yield from warning_lists(self.warnings)
        yield from self._failures()
        yield Bullets("How the game was read", self._how_read["game"])
        yield Bullets("How the log was read", self._how_read["log"])
        yield from tables(self._judged)
        yield finding_list(self._findings, self.warnings)
        yield Bullets("Assumptions", self.assumptions)
        yield Table(["Input", "SHA-256"], list(self.inputs.items()))
        if self.carry_breaks and self._judged.are_bets_consistent:
            yield "Only the carry fails, and that rests on the assumption about wallets above."
        if not self.consistent:
            yield "The log is not consistent with the game."
        elif "odds-untested" in names_of(self.warnings):
            yield "The log is consistent with the game, though its odds were not tested in full."
        else:
            yield "The log is consistent with the game."

    def _data(self, format: str) -> Iterator[str]:
        judged = self._judged
        first_carry_breaks = self._carries.first if self._carries else []
        document = {
            "game": self._name,
            "version": __version__,
            "holds": self.holds,
            "accepted": names_of(self.warnings),
            "warnings": self.warnings,
            "alpha": self.alpha,
            "inputs": self.inputs,
            "tolerance_levels": {"bets": 1 - judged.levels.outside_bet, "groups": 1 - judged.levels.outside_group},
            "together": judged.together._asdict() if judged.together else None,
            "bets": [vars(bet) for bet in self.bets],
            "groups": [vars(group) for group in self.groups],
            "choice_faults": [fault._asdict() for fault in judged.faults if isinstance(fault, ChoiceFault)],
            "range_faults": [fault._asdict() for fault in judged.faults if isinstance(fault, RangeFault)],
            "carry_breaks": self.carry_breaks,
            "first_carry_breaks": [stretch._asdict() for stretch in first_carry_breaks],
            "money_fault": judged.money_fault,
            "reading": self._how_read,
            "findings": self._findings,
            "assumptions": self.assumptions,
        }
        return streamed_object(document, "impossible", map(_as_record, self.impossible), default=ratio)


def _as_record(impossible: ImpossibleRound) -> dict[str, object]:
    """An impossible round as the JSON lists it."""
    record = impossible._asdict()
    if choice := choice_of(impossible):
        record["choice"] = choice
    return record


class _Staking:
    """Gives each wager the log's meaning of a stake, and notes whether any was a slot, or blackjack's best play.

    With `by_any_play`, that play is replaced by what is true of every strategy.
    """

    def __init__(self, stake_is: str | None, by_any_play: bool = False) -> None:
        self.stake_is = stake_is
        self.by_any_play = by_any_play
        self.has_slots = False
        self.doubt_of_other_play: str | None = None

    def logged_bets(self, wagers: Mapping[str, Wager]) -> dict[str, LoggedBet]:
        """The `wagers`, by name, as a log plays them."""
        return {name: LoggedBet(name, wager, self.as_staked) for name, wager in wagers.items()}

    def as_staked(self, name: str, wager: Wager) -> Wager:
        """The wager whose base stake is what the log calls a stake."""
        self.has_slots |= total_bet_of(wager) is not None
        self.doubt_of_other_play = self.doubt_of_other_play or doubt_of_other_play(wager)
        return for_a_log(staked_as({name: wager}, self.stake_is)[name], self.by_any_play)


def _judge(log: Log, terms: PayoutTerms, alpha: Fraction) -> JudgedLog:
    """Tally a log and judge it at the level `alpha`."""
    terms.lowest_stake = cache(log.lowest_stake)

    def tally_with(shared_draws: RepeatedIds | None) -> LogTally:
        carries = None
        if terms.carried and terms.unit:
            wallets = log.layout.wallet
            carries = Carries(terms.unit, None if wallets is None else wallets.title)
        return LogTally(log.grid.place.file, log.rows(shared_draws, in_order=False), terms, carries)

    return judge_by_draws(log, tally_with, alpha)


def _notes_on(log: Log, bets: Mapping[str, LoggedBet], reading: JudgedLog) -> Iterator[str]:
    """All that there is to say of a log, once it is judged."""
    tally = reading.tally
    yield from log.notes()
    if reading.is_refuted:
        yield from log.doubts_about_unread_statuses()
    yield from reading.notes
    yield from misreadings.defaults_beside_unused_columns(log, {name: bets[name] for name in tally.bets})
    yield from misreadings.percent_signs_in_headings(log, reading.is_refuted)
    yield from misreadings.total_stakes_with_raises(log, tally, reading.is_refuted)
    yield from doubts_about_impossible_rounds(log, tally)
    for bet in tally.bets.values():
        untested = why_untested(bet, reading.judged.levels.alpha, reading.judged.is_total_tested)
        if untested:  # A log that is refuted anyway needs no fuller test.
            yield untested if reading.is_refuted else doubt("odds-untested", untested)


def check_log(
    game: GameLike,
    path: Location,
    *,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    carry: bool = False,
    alpha: Number = _USUAL_ALPHA,
    decimal: str | None = None,
    worksheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, str | int] | None = None,
    missing_is_loss: bool = False,
    stake_is: str | None = None,
    encoding: str | None = None,
    leave_out: Sequence[str] | None = None,
    rounded: Sequence[str] | None = None,
    accept: Accept | None = None,
) -> LogCheck:
    """Check a log of rounds against a game.

    - `game`: the game or the bet that was played. A bet may be a function of the player's choices, such as a target.
      Each of its parameters is read from the column of that name: as a `Fraction` where the cell is a number.
    - `path`: the log's file. It has the columns `stake`, `payout` (or `net`, or `multiplier`) and, for a game of
      several bets, `bet`. Keno may have `picks` and `risk` instead, and plinko `rows` and `risk`.
    - `alpha`: about the most that an honest log's chance of failing can be.
    - `unit`: the sum of money to which payouts are rounded.
    - `rounding`: which way they are rounded, as in `Bet.settled`.
    - `cap`: the most money that a round pays.
    - `carry`: whether fractions are carried as a `Wallet` does it, in whole coins unless `unit` is given. The carry is
      followed as one wallet's, or by a column `wallet`.
    - `stake_is`: for a slot, whether a stake is one "credit" or the "total" bet.
    - `missing_is_loss`: whether a round with no result is a loss. Otherwise it is refused.
    - `decimal`: the decimal mark of the numbers, "." or ",".
    - `worksheet`: the name of the one to read in a workbook.
    - `columns`: the heading of a column, by its role or by the parameter that it gives.
    - `where`: a value by heading, which picks the rows that have it.
    - `encoding`: the file's encoding, such as "cp1251".
    - `leave_out`: rows that are no rounds, each as "row 7", by its first cell or by its status.
    - `rounded`: the headings of columns that the log shows rounded, such as a multiplier or a bonus.
    - `accept`: the names of doubts to go on in spite of.

    Raises `OddsError` for a log that cannot be read, that names an unknown bet, or has a value that a bet's function
    rejects. A round that cannot happen is no error: the result lists it.
    Raises `DoubtError` if the log may have been misread, or if it holds only because its odds went untested.
    So does a log of blackjack that fails only because the best play is assumed.

    >>> import pathlib, oddsverify as ov
    >>> _ = pathlib.Path("log.csv").write_text("stake,payout\\n1,0\\n1,2\\n5,10")
    >>> log = ov.check_log(ov.Bet.from_multipliers([0, 2]), "log.csv")
    >>> log.holds
    True
    """
    subject = as_game(game)
    file = as_path(path)
    level = chance(alpha, "alpha")
    terms = PayoutTerms(unit, rounding, cap, switch("carry", carry))
    options = LogOptions(
        decimal=decimal,
        worksheet=worksheet,
        encoding=encoding,
        columns=columns,
        where=where,
        leave_out=leave_out,
        rounded=rounded,
        missing_is_loss=switch("missing_is_loss", missing_is_loss),
        wallets=carry,
        settlement=terms.settlement,
    )
    # A log may have a great many choices, whose wagers are all kept until the result is made.
    with uncollected(), working("Checking the log"):
        return _checked(subject, file, options, terms, level, stake_is, accept)


def _checked(
    subject: Game,
    file: Path,
    options: LogOptions,
    terms: PayoutTerms,
    level: Fraction,
    stake_is: str | None,
    accept: Accept | None,
) -> LogCheck:
    """Do the work of `check_log`, once its arguments are read."""
    staking = _Staking(stake_is)
    with review(accept) as notes:
        wagers = bets_as_logged(subject, file, options)
        bets = staking.logged_bets(wagers)
        if not bets:
            raise OddsError(f"{subject.name} has no bets, so there is nothing to check a log against")
        misreadings.check_not_reversed(options.columns, bets.values())
        log = Log(file, bets, options)
        reading = _judge(log, terms, level)
        notes += _notes_on(log, bets, reading)
        if reading.is_refuted and staking.doubt_of_other_play:
            by_any_play = _Staking(stake_is, by_any_play=True).logged_bets(wagers)
            if not _judge(Log(file, by_any_play, options), terms, level).is_refuted:
                notes.append(doubt("odds-untested", staking.doubt_of_other_play))
        if not staking.has_slots:
            notes += map(unused, unused_meaning(subject, True, stake_is))
        if level != Fraction(_USUAL_ALPHA) and not reading.judged.levels.bets:
            notes.append(unused(f"{spelt('alpha')} is not used, as no bet's odds can be tested: leave it out"))
    log.plays.forget_choices()
    inputs = {**subject.provenance.inputs, file.name: digest(file, "a log")}
    return LogCheck(subject, reading, inputs, log.reading, notes)
