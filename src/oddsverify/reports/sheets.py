"""The PAR sheet of a game."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import Figure
from oddsverify.arithmetic.locales import Numeric
from oddsverify.arithmetic.printing import described, in_full, percent
from oddsverify.arithmetic.reading import Number, chance
from oddsverify.counting.memory import uncollected
from oddsverify.counting.progress import with_progress, working
from oddsverify.doubts import announce, unused
from oddsverify.errors import unknown
from oddsverify.games.assembling import GameLike, as_game
from oddsverify.games.game import Game, bets_with_figures, exhibits_of, figure_prefix, notes_on_bets_left_out
from oddsverify.games.named_figures import joined_figures
from oddsverify.games.stakes import Stakes
from oddsverify.readers.files import as_path
from oddsverify.reports.bands import USUAL_ROUNDS, TrueBand, read_rounds
from oddsverify.reports.exhibits import exhibit_blocks
from oddsverify.reports.rendering import (
    Block,
    Bullets,
    Heading,
    Report,
    Table,
    finding_list,
    labelled_row,
    warning_lists,
)
from oddsverify.reports.sheet_data import SheetData
from oddsverify.reports.sides import SideSheet, short_fraction
from oddsverify.reports.writing import write_output
from oddsverify.version import __version__
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.volatility import USUAL_CONFIDENCE
from oddsverify.wagers.wager import side_prefixes

_STAKE_IS = {None: "", "credit": "A stake is one credit. ", "total": "A stake is the total bet of a spin. "}
_SUFFIXES = {".xlsx": "xlsx", ".csv": "csv", ".json": "json", ".md": "markdown"}


class Sheet(Report):
    """A PAR sheet: exact `figures()`, `approximate` ones, `prizes` by bet, `findings`, and the SHA-256 of its `inputs`.

    It has the game's `name`, the `version` of oddsverify, and the `confidence` of its bands.
    `bands` has each bet's true band by the number of rounds: its `low` and `high` return, or None if out of reach.
    It judges nothing, so it always holds.

    >>> import oddsverify as ov
    >>> flip = sheet(ov.Bet.from_multipliers({0: 1, 2: 1}))
    >>> flip.holds, flip.approximate["standard_deviation"]
    (True, 1.0)
    """

    _formats = ("text", "markdown", "csv", "json")

    def __init__(self, game: Game, stakes: Stakes, confidence: Fraction, rounds: tuple[int, ...]) -> None:
        self.name = game.name
        self.confidence = confidence
        self.version = __version__
        self.inputs = dict(game.provenance.inputs)
        self._exhibits, omissions = exhibits_of(game)
        self.findings = (*game.findings, *stakes.warnings, *omissions, *notes_on_bets_left_out(game))
        self._stakes = stakes
        self._game_assumptions = game.assumptions
        self._reading = game.provenance.reading
        self._warnings = (*game.warnings, *stakes.warnings)
        self._figures = joined_figures([*game.figures().items(), *stakes.figures().items()])
        bets = bets_with_figures(game)
        self._prefixes = {name: figure_prefix(game, name) for name in bets}
        self._sides: dict[str, SideSheet] = {}  # Under the prefix of their figures.
        self._sides_by_name: dict[str, SideSheet] = {}
        self.approximate: dict[str, float] = {}
        self.bands: dict[str, dict[int, TrueBand | None]] = {}
        for name, wager in with_progress(bets.items(), "bets"):
            for side_prefix, side in side_prefixes(wager).items():
                prefix = self._prefixes[name] + side_prefix
                part = SideSheet.of(side, confidence, rounds)
                self._sides[prefix] = part
                self._sides_by_name[prefix.removesuffix(".") or name] = part
                if part.bands:
                    self.bands[prefix.removesuffix(".") or name] = dict(part.bands)
                self.approximate |= {prefix + figure: value for figure, value in part.spread.items()}
        if confidence != USUAL_CONFIDENCE and not self.bands:
            self._note_unused("the confidence")
        if rounds != USUAL_ROUNDS and not self.bands:
            self._note_unused("the number of rounds")

    @cached_property
    def prizes(self) -> dict[str, tuple[Prize, ...]]:
        """Each bet's prizes, lowest first."""
        return {name: tuple(side.prizes) for name, side in self._sides_by_name.items()}

    def _note_unused(self, argument: str) -> None:
        """Say that an `argument` about the bands had no effect."""
        note = unused(f"{argument} is not used, as {self.name} has no bands: leave it out")
        self.findings = (note, *self.findings)
        self._warnings = (*self._warnings, note)
        announce([note])

    def figures(self) -> dict[str, Figure]:
        """The game's figures, and its returns at each stake."""
        return dict(self._figures)

    @property
    def holds(self) -> bool:
        return True

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._warnings

    @property
    def assumptions(self) -> tuple[str, ...]:
        units = "Return and spread are per unit of cost; multipliers are gross, in base stakes."
        band = (
            "The true band runs between two quantiles of the return. The normal band is an approximation, which is "
            "far off until the rare prizes have had many chances to come."
        )
        assumptions = list(self._game_assumptions)
        if self._sides:
            assumptions.append(units)
        if self.bands:
            assumptions.append(band)
        return tuple(assumptions)

    def _stake_blocks(self, name: str) -> Iterator[Block]:
        """The table of a bet's return at each stake, and a sentence on the worst."""
        by_stake = self._stakes.returns[name]
        lowest, worst = self._stakes.worst(name)
        yield Heading(f"{name} by stake" if self._prefixes[name] else "By stake", 3)
        headers = ["Stake"]
        for side in next(iter(by_stake.values())):
            headers += [f"{side.replace('.', ' ').capitalize()}RTP", "Exact"]
        rows = []
        for stake, returns in by_stake.items():
            cells = (text for rtp in returns.values() for text in (percent(rtp), short_fraction(rtp)))
            rows.append(labelled_row(Numeric(in_full(stake)), *cells))
        yield Table(headers, rows)
        which = "too close to tell from another; it" if worst is None else f"{in_full(worst)}, which"
        verdict = f"The worst stake is {which} returns {percent(lowest)}."
        meaning = _STAKE_IS[self._stakes.stake_is]
        yield f"{meaning}Payouts are {self._stakes.terms}, with no carry. {verdict}"

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"PAR sheet: {self.name}")
        yield from body_of(self, self._reading)
        yield Bullets("Assumptions", self.assumptions)
        yield Table(["Input", "SHA-256"], list(self.inputs.items()))
        yield f"Computed by oddsverify {self.version}."

    def _as_data(self) -> SheetData:
        return SheetData(
            self.name,
            self.version,
            self.confidence,
            self.warnings,
            self._reading,
            self.inputs,
            self._figures,
            self.approximate,
            self._sides_by_name,
            self._exhibits,
            self.findings,
            self.assumptions,
        )

    def _data(self, format: str) -> Iterator[str]:
        yield self._as_data().as_json() if format == "json" else self._as_data().as_csv()

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the sheet to `path`, in a `format` of `render` or as "xlsx". By default, as the file's name says.

        Raises `OddsError` if that would replace a file from which a game or a log was read.
        """
        target = as_path(path)
        chosen = format or _SUFFIXES.get(target.suffix.lower(), "text")
        if chosen not in (*self._formats, "xlsx"):
            raise unknown("format", chosen, (*self._formats, "xlsx"))
        with working("Writing the sheet"), uncollected():  # There may be a great many rows.
            content = self._as_data().as_xlsx() if chosen == "xlsx" else f"{self.render(chosen)}\n".encode()
        write_output(target, content)


def body_of(sheet: Sheet, reading: Iterable[str] = ()) -> Iterator[Block]:
    """A sheet's warnings, tables and findings, without its title, assumptions and inputs."""
    yield from warning_lists(sheet.warnings)
    yield Bullets("How it was read", reading)
    tabled = {prefix + name for prefix, side in sheet._sides.items() for name in side.figures}
    tabled |= sheet._stakes.figures().keys()
    tabled |= {name for exhibit in sheet._exhibits for name in exhibit.covers}
    others = [labelled_row(name, described(value)) for name, value in sheet._figures.items() if name not in tabled]
    yield Table(["Figure", "Value"], others)
    for prefix, side in sheet._sides.items():
        if prefix:
            yield Heading(prefix.removesuffix("."), 3)
        yield from side.blocks()
    for name in sheet._stakes.returns:
        yield from sheet._stake_blocks(name)
    for exhibit in sheet._exhibits:
        yield from exhibit_blocks(exhibit)
    yield finding_list(sheet.findings, sheet.warnings)


def sheet(
    game: GameLike,
    *,
    stakes: Iterable[Number] | None = None,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    confidence: Number = "95%",
    stake_is: str | None = None,
    rounds: Iterable[Number] | Number | None = None,
) -> Sheet:
    """The PAR sheet of a game or a bet.

    - `game`: the game or the bet that the sheet is about.
    - `stakes`: sums of money, at each of which the sheet gives the return.
    - `unit`: the amount to which payouts at those stakes are rounded.
    - `rounding`: which way they are rounded, as in `Bet.settled`.
    - `cap`: the most money that a round pays at those stakes.
    - `confidence`: the level of the bands and of the volatility index.
    - `stake_is`: for a slot, whether a stake is one "credit" or the "total" bet.
    - `rounds`: the numbers of rounds that get a band. By default, the powers of ten from a thousand to ten million.

    Raises `OddsError` for an unknown rounding, for a confidence that is not between 0 and 1, and for a number of rounds
    that is not whole and positive. Raises `LimitError` for more than a million million rounds.

    >>> import oddsverify as ov
    >>> flip = ov.Bet.from_multipliers({0: 1, "1.94": 1})
    >>> sheet(flip, stakes=[1, 17, 50], unit=1).figures()["stakes.worst.rtp"]
    Fraction(1, 2)
    """
    subject = as_game(game)
    counts = read_rounds(rounds)
    with working("Making the sheet"):
        at_stakes = Stakes(subject, stakes, Settlement.read(unit, rounding, cap), stake_is)
        return Sheet(subject, at_stakes, chance(confidence, "the confidence"), counts)
