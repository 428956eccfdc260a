"""Checking a log of real play against the exact game."""

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from oddsverify.arithmetic.printing import percent, plain, ratio
from oddsverify.arithmetic.reading import Number, chance, exact
from oddsverify.counting.running import progress
from oddsverify.errors import OddsError
from oddsverify.evidence.log_groups import Expectation, LogGroup, Tallied
from oddsverify.evidence.report import Block, Bullets, Heading, Report, Table
from oddsverify.evidence.samples import ASSUMPTIONS
from oddsverify.games.game import Game, as_game
from oddsverify.readers.files import MIB, Location, as_path, digest, scaled, too_large
from oddsverify.readers.logs import read_rounds
from oddsverify.version import __version__
from oddsverify.wagers.payouts import Settlement

MAX_GROUPS = 20_000


class ImpossibleRound(NamedTuple):
    row: int
    bet: str
    stake: Fraction
    payout: Fraction

    def __str__(self) -> str:
        return f"row {self.row}: {self.bet} at stake {plain(self.stake)} cannot pay {plain(self.payout)}"


class _Spool(Iterable[ImpossibleRound]):
    """Every impossible round. They go to a temporary file, so that a wholly wrong log takes no more memory."""

    def __init__(self) -> None:
        self._file, self._length = tempfile.SpooledTemporaryFile(MIB // 8), 0  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, row: int, bet: str, stake: Fraction, payout: Fraction) -> None:
        self._file.write(json.dumps([row, bet, ratio(stake), ratio(payout)]).encode() + b"\n")
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[ImpossibleRound]:
        at = 0
        for _ in range(self._length):
            self._file.seek(at)
            at += len(line := self._file.readline())
            row, bet, stake, payout = json.loads(line)
            yield ImpossibleRound(row, bet, exact(stake), exact(payout))


class LogCheck(Report):
    """A log's `groups`, one for each bet and stake, and its `impossible` rounds, as (row, bet, stake, payout)."""

    def __init__(
        self,
        game: Game,
        groups: list[LogGroup],
        impossible: _Spool,
        alpha: Fraction,
        terms: str,
        inputs: dict[str, str],
    ) -> None:
        self.groups, self.impossible, self.alpha, self.inputs = tuple(groups), impossible, alpha, inputs
        self._game, self._terms = game, terms

    @property
    def consistent(self) -> bool:
        """Whether every group is."""
        return all(group.consistent for group in self.groups)

    @property
    def holds(self) -> bool:
        return self.consistent and not self._game._conflicts

    @property
    def assumptions(self) -> tuple[str, ...]:
        ours = [
            f"Payouts are {self._terms}.",
            f"An honest log is flagged with a chance of about {percent(self.alpha)} at most, over all its "
            "groups together.",
            "The tolerance is a normal approximation, given as a guide; the verdict rests on the counts of each prize.",
        ]
        if any(group.p_value is None for group in self.groups):
            ours.append(
                "Where the player decides, the odds depend on the strategy, so only the payouts' "
                "possibility is checked."
            )
        return (*self._game.assumptions, *ASSUMPTIONS, *ours)

    def _complaint(self) -> str:
        unlikely = [
            f"{group.bet} at stake {plain(group.stake)} returned {percent(group.rtp)} over {group.rounds:,} "
            f"rounds (p ≈ {group.p_value:.3g})"
            for group in self.groups
            if group.p_value is not None and group.p_value < self.alpha
        ]
        return "\n".join([*self._game._conflicts, *unlikely[:10], *map(str, islice(self.impossible, 10))])

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"Play log: {self._game.name}")
        rows = []
        for group in self.groups:
            tested = ["-"] * 4
            if group.expected_rtp is not None and group.tolerance is not None:
                tested = [
                    percent(group.expected_rtp, 2),
                    f"±{100 * group.tolerance:,.2f} points",
                    f"{group.rounds_needed:,}",
                    f"≈{group.p_value:.3g}",
                ]
            passed = "consistent" if group.p_value is not None else "payouts possible"
            verdict = (
                passed
                if group.consistent
                else f"{group.impossible:,} IMPOSSIBLE"
                if group.impossible
                else "NOT CONSISTENT"
            )
            rows.append([group.bet, plain(group.stake), f"{group.rounds:,}", percent(group.rtp, 2), *tested, verdict])
        yield Table(
            ["Bet", "Stake", "Rounds", "Measured", "Expected", "Tolerance", "Rounds to see 1 point", "p", "Verdict"],
            rows,
        )
        if self.impossible:
            title = "Payouts that the game cannot produce (declare any rounding with --unit, --rounding or --carry)"
            yield Bullets(title, map(str, self.impossible))
        yield Bullets("Findings", self._game.findings)
        yield Bullets("Assumptions", self.assumptions)
        yield Table(["Input", "SHA-256"], list(self.inputs.items()))
        yield f"The log is {'' if self.consistent else 'not '}consistent with the game."

    def _data(self, format: str) -> Iterator[str]:
        document = {
            "game": self._game.name,
            "version": __version__,
            "holds": self.holds,
            "alpha": self.alpha,
            "inputs": self.inputs,
            "groups": [vars(group) for group in self.groups],
            "findings": self._game.findings,
            "assumptions": self.assumptions,
        }
        yield json.dumps(document, indent=2, default=ratio).removesuffix("\n}") + ',\n  "impossible": ['
        for number, one in enumerate(self.impossible, start=1):
            yield f"    {json.dumps(one._asdict(), default=ratio)}{',' * (number < len(self.impossible))}"
        yield "  ]\n}"


def check_log(
    game: Any,
    path: Location,
    *,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    carry: bool = False,
    alpha: Number = "0.01",
    decimal: str | None = None,
    worksheet: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> LogCheck:
    """Check a log with the columns `stake`, `payout` and, for a game of several bets, `bet`.

    Declare how payouts become money as in `Bet.settled`, or with `carry` as a `Wallet` does it
    (in whole coins unless `unit` is given). `decimal`, `worksheet` and `columns` are as in `load`.
    """
    subject, log, level = as_game(game), as_path(path), chance(alpha, "alpha")
    terms, bets = Settlement.read(1 if carry and unit is None else unit, rounding, cap), subject.bets
    if carry and terms.rounding != "down":
        raise OddsError("a carry keeps what rounding down leaves, so it cannot go with another rounding")
    if not bets:
        raise OddsError(f"{subject.name} has no bets, so there is nothing to check a log against")
    tallies: dict[tuple[str, int, int], Tallied] = {}
    expectations: dict[tuple[str, Fraction], Expectation] = {}
    impossible, most = _Spool(), scaled(MAX_GROUPS)
    with progress(None, "rounds") as advance:
        for played in read_rounds(log, list(bets), decimal, worksheet, columns or {}):
            if (key := (played.bet, *played.stake.as_integer_ratio())) not in tallies:
                if len(tallies) == most:
                    raise too_large(log, "the number of its groups", most, "pairs of bet and stake")
                # With no rounding and no cap, one table of multipliers serves every stake.
                stake = played.stake if terms.unit or terms.cap else Fraction(1)
                if (played.bet, stake) not in expectations:
                    expectations[played.bet, stake] = Expectation(bets[played.bet], stake, terms, carry)
                tallies[key] = Tallied(played.bet, played.stake, expectations[played.bet, stake], played.stake / stake)
            if not tallies[key].add(played):
                impossible.append(*played[:4])
            advance(1)
    if not tallies:
        raise OddsError(f"{log}: it has no rounds, and checking nothing proves nothing")
    tested = sum(tally.testable for tally in tallies.values())
    groups = sorted(
        (tally.judged(level, tested) for tally in tallies.values()), key=lambda group: (group.bet, group.stake)
    )
    inputs = {**subject._inputs, log.name: digest(log, "a log")}
    return LogCheck(subject, groups, impossible, level, str(terms) + ", with the rest carried" * carry, inputs)
