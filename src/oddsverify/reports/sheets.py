"""The PAR sheet of a game."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.arithmetic.printing import agreed_figures, as_json, described, in_full, percent, ratio, significant
from oddsverify.arithmetic.reading import Number, chance
from oddsverify.games.game import Game, GameLike, as_game, figure_prefix
from oddsverify.games.stakes import Stakes
from oddsverify.reports.rendering import Block, Bullets, Heading, Report, Table, csv_text
from oddsverify.reports.sides import SideSheet, short_fraction
from oddsverify.version import __version__
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.prizes import Prize
from oddsverify.wagers.wager import side_prefixes


class Sheet(Report):
    """A PAR sheet: exact `figures()`, `approximate` ones, `prizes` by bet, `findings`, and the SHA-256 of its `inputs`.

    It holds unless the game's files contradict each other.

    >>> import oddsverify as ov
    >>> flip = sheet(ov.Bet.from_multipliers({0: 1, 2: 1}))
    >>> flip.holds, flip.approximate["standard_deviation"]
    (True, 1.0)
    """

    _formats = ("text", "markdown", "csv", "json")

    def __init__(self, game: Game, stakes: Stakes, confidence: Fraction) -> None:
        self.name, self.confidence, self.version = game.name, confidence, __version__
        self.findings, self.inputs = game.findings, dict(game.provenance.inputs)
        self._stakes, self._conflicts, self._game_assumptions = stakes, game.provenance.conflicts, game.assumptions
        self._reading = game.provenance.reading
        self._figures = game.figures() | stakes.figures()
        self._prefixes = {name: figure_prefix(game, name) for name in game.bets}
        self._sides: dict[str, SideSheet] = {}  # Under the prefix of their figures.
        self.prizes: dict[str, tuple[Prize, ...]] = {}
        self.approximate: dict[str, float] = {}
        for name, wager in game.bets.items():
            for side_prefix, side in side_prefixes(wager).items():
                prefix = self._prefixes[name] + side_prefix
                self._sides[prefix] = part = SideSheet.of(side, confidence)
                self.prizes[prefix.removesuffix(".") or name] = part.prizes
                self.approximate |= {prefix + figure: value for figure, value in part.spread.items()}

    def figures(self) -> dict[str, Figure]:
        """The game's figures, and its returns at each stake."""
        return dict(self._figures)

    @property
    def holds(self) -> bool:
        return not self._conflicts

    @property
    def assumptions(self) -> tuple[str, ...]:
        units = "Return and spread are per unit of cost; multipliers are gross, in base stakes."
        band = (
            "The band is a normal approximation: it is too narrow until the rare prizes have had many chances to come."
        )
        return self._game_assumptions + (units,) * bool(self._sides) + (band,) * bool(self.approximate)

    def _complaint(self) -> str:
        return "\n".join(self._conflicts)

    def _stake_blocks(self, name: str) -> Iterator[Block]:
        by_stake, (lowest, worst) = self._stakes.returns[name], self._stakes.worst(name)
        yield Heading(f"{name} by stake" if self._prefixes[name] else "By stake", 3)
        headers = ["Stake"]
        for side in next(iter(by_stake.values())):
            headers += [f"{side.replace('.', ' ').capitalize()}RTP", "Exact"]
        rows = []
        for stake, returns in by_stake.items():
            cells = (text for rtp in returns.values() for text in (percent(rtp), short_fraction(rtp)))
            rows.append([in_full(stake), *cells])
        yield Table(headers, rows)
        which = "too close to tell from another; it" if worst is None else f"{in_full(worst)}, which"
        verdict = f"The worst stake is {which} returns {percent(lowest)}."
        yield f"Payouts are {self._stakes.terms}, with no carry. {verdict}"

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"PAR sheet: {self.name}")
        yield Bullets("How it was read", self._reading)
        yield from body_of(self)
        yield Bullets("Assumptions", self.assumptions)
        yield Table(["Input", "SHA-256"], list(self.inputs.items()))
        yield f"Computed by oddsverify {self.version}."

    def _data(self, format: str) -> Iterator[str]:
        prizes = {
            name: [
                {
                    field: value if field == "label" else as_json(value)
                    for field, value in vars(prize).items()
                    if value is not None
                }
                for prize in listed
            ]
            for name, listed in self.prizes.items()
        }
        sides = dict(zip(self.prizes, self._sides.values(), strict=True))
        document: dict[str, Any] = {
            "game": self.name,
            "version": self.version,
            "confidence": ratio(self.confidence),
            "reading": self._reading,
            "inputs": self.inputs,
            "figures": {name: as_json(value) for name, value in self._figures.items()},
            "approximate": {name: value for name, value in self.approximate.items() if math.isfinite(value)},
            "prizes": prizes,
            "strategies": {name: side.decisions for name, side in sides.items() if side.decisions},
            "remarks": {name: side.remarks for name, side in sides.items() if side.remarks},
            "findings": self.findings,
            "assumptions": self.assumptions,
        }
        yield json.dumps(document, indent=2) if format == "json" else self._csv(document)

    def _csv(self, document: dict[str, Any]) -> str:
        text = io.StringIO()
        fields = ["section", "name", "value", "decimal", "label", "multiplier", "weight", "probability", "rtp", "share"]
        fields += ["wagered", "low", "high"]
        writer = csv.DictWriter(text, fields, lineterminator="\n")
        writer.writeheader()

        def write(section: str, name: str, value: object = "", **more: str) -> None:
            writer.writerow({"section": section, "name": csv_text(name), "value": value} | more)

        for name in ("game", "version", "confidence"):
            write("sheet", name, csv_text(document[name]))
        for sentence in document["reading"]:
            write("reading", "", csv_text(sentence))
        for name, sha256 in self.inputs.items():
            write("input", name, sha256)
        for name, value in self._figures.items():
            if isinstance(value, Bounds):
                agreed = (agreed_figures(value, 15) or "").lstrip("≈").replace(",", "")
                write("figure", name, decimal=agreed, low=_cell(value.low), high=_cell(value.high))
            else:
                write("figure", name, _cell(value), decimal=significant(value, 15).lstrip("≈").replace(",", ""))
        for name, number in document["approximate"].items():
            write("approximate", name, decimal=repr(number))
        for name, listed in document["prizes"].items():
            for prize in listed:
                cells = {field: _span_cell(value) for field, value in prize.items()}
                write("prize", name, **cells | {"label": csv_text(prize["label"])})
        for name, decisions in document["strategies"].items():
            for state, move in decisions.items():
                write("strategy", name, csv_text(move), label=csv_text(state))
        for name, remarks in document["remarks"].items():
            for remark in remarks:
                write("remark", name, csv_text(remark))
        for section, key in (("finding", "findings"), ("assumption", "assumptions")):
            for sentence in document[key]:
                write(section, "", csv_text(sentence))
        return text.getvalue().removesuffix("\n")


def _span_cell(value: str | dict[str, str]) -> str:
    return value if isinstance(value, str) else f"{value['low']} to {value['high']}"


def _cell(value: Fraction) -> str:
    """A negative fraction would be run as a formula; a negative whole number is a number."""
    return csv_text(ratio(value)) if value.denominator > 1 else ratio(value)


def body_of(sheet: Sheet) -> Iterator[Block]:
    """A sheet's tables and findings, without its title, assumptions and inputs."""
    tabled = {prefix + name for prefix, side in sheet._sides.items() for name in side.figures}
    tabled |= sheet._stakes.figures().keys()
    others = [[name, described(value)] for name, value in sheet._figures.items() if name not in tabled]
    yield Table(["Figure", "Value"], others)
    for prefix, side in sheet._sides.items():
        if prefix:
            yield Heading(prefix.removesuffix("."), 3)
        yield from side.blocks()
    for name in sheet._stakes.returns:
        yield from sheet._stake_blocks(name)
    yield Bullets("Findings", sheet.findings)


def sheet(
    game: GameLike,
    *,
    stakes: Iterable[Number] | None = None,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    confidence: Number = "95%",
) -> Sheet:
    """The PAR sheet of a `game` or a bet, with bands at a level of `confidence`.

    With `stakes`, it has the return at each, settled by `unit`, `rounding` and `cap` as in `Bet.settled`.

    >>> import oddsverify as ov
    >>> flip = ov.Bet.from_multipliers({0: 1, "1.94": 1})
    >>> sheet(flip, stakes=[1, 17, 50], unit=1).figures()["stakes.worst.rtp"]
    Fraction(1, 2)
    """
    subject = as_game(game)
    return Sheet(
        subject, Stakes(subject, stakes, Settlement.read(unit, rounding, cap)), chance(confidence, "the confidence")
    )
