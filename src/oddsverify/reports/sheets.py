"""The PAR sheet of a game."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.printing import approximate, described, format_number, in_full, percent, ratio, significant
from oddsverify.arithmetic.reading import Number, chance
from oddsverify.evidence.samples.statistics import root, z_score
from oddsverify.games.game import Game, as_game
from oddsverify.games.stakes import Stakes, sides
from oddsverify.reports.prizes import Prize, grouped, prizes_of
from oddsverify.reports.rendering import Block, Bullets, Heading, Report, Table, csv_text
from oddsverify.version import __version__
from oddsverify.wagers.bet import Bet

ROUNDS = tuple(10**power for power in range(3, 8))


def _odds(probability: Fraction) -> str:
    if not probability:
        return "never"
    text = significant(1 / probability, 7)
    return "≈" * text.startswith("≈") + "1 in " + text.lstrip("≈")


def _band(rtp: Fraction, width: float) -> list[str]:
    if not math.isfinite(width):
        return ["too wide to give", "", ""]
    ends = (rtp - Fraction(width), rtp + Fraction(width))
    texts = [approximate(float(100 * end), 2) if abs(end) < 10**300 else significant(100 * end) for end in ends]
    return [f"±{approximate(100 * width, 4)} points", *(f"≈{text.lstrip('≈')}%" for text in texts)]


def _spread(bet: Bet, z: float) -> dict[str, float]:
    deviation = root(bet.variance)
    spread = {"standard_deviation": deviation, "volatility_index": z * deviation}
    if bet.variance:
        mean = bet.rtp * bet.cost
        third = (bet._returns._moment(3) - 3 * mean * bet._returns._moment(2) + 2 * mean**3) / bet.cost**3
        spread["skewness"] = root(third**2 / bet.variance**3) * (1 if third >= 0 else -1)
    return spread | {f"band.{rounds}": z * deviation / math.sqrt(rounds) for rounds in ROUNDS}


class Sheet(Report):
    """A PAR sheet: exact `figures()`, `approximate` ones, `prizes` by bet, `findings`, and the SHA-256 of its `inputs`.

    It holds unless the game's files contradict each other.
    """

    _formats = ("text", "markdown", "csv", "json")

    def __init__(self, game: Game, stakes: Stakes, confidence: Fraction) -> None:
        self._game, self._stakes = game, stakes
        self.name, self.confidence, self.version = game.name, confidence, __version__
        self.findings, self.inputs = game.findings, dict(game._inputs)
        self._figures = game.figures() | stakes.figures()
        # Each bet, and each side of a game with decisions, under the prefix of its figures.
        self._bets = {
            game._prefix(name) + side: bet for name, wager in game.bets.items() for side, bet in sides(wager).items()
        }
        self.prizes = {prefix[:-1] or next(iter(game.bets)): prizes_of(bet) for prefix, bet in self._bets.items()}
        z = z_score(1 - confidence)
        self.approximate = {
            prefix + name: value for prefix, bet in self._bets.items() for name, value in _spread(bet, z).items()
        }

    def figures(self) -> dict[str, Fraction]:
        """The game's figures, and its returns at each stake."""
        return dict(self._figures)

    @property
    def holds(self) -> bool:
        return not self._game._conflicts

    @property
    def assumptions(self) -> tuple[str, ...]:
        ours = (
            "Return and spread are per unit of cost; multipliers are gross, in base stakes.",
            "The band is a normal approximation: it is too narrow until the rare prizes have had many chances to come.",
        )
        return self._game.assumptions + (ours if self._bets else ())

    def _complaint(self) -> str:
        return "\n".join(self._game._conflicts)

    def _summary(self, prefix: str, bet: Bet) -> Iterator[list[str]]:
        if prefix + "cycle" in self._figures:
            yield ["Cycle", described(bet.outcomes.total), ""]
        if bet.cost != 1:
            yield ["Cost", in_full(bet.cost), ""]
        rates = {"RTP": bet.rtp, "House edge": bet.house_edge, "Hit rate": bet.hit_rate}
        if bet._raises:
            rates["Return on all wagered"] = bet.return_on_wagered
        yield from ([title, percent(value), _short(value)] for title, value in rates.items())
        yield ["Top prize", significant(bet.max_multiplier, 9) + "×", _short(bet.max_multiplier)]
        yield ["Odds of the top prize", _odds(bet.max_probability), _short(bet.max_probability)]
        yield ["Variance", significant(bet.variance), _short(bet.variance)]
        titles = {
            "standard_deviation": "Standard deviation",
            "skewness": "Skewness",
            "volatility_index": f"Volatility index at {percent(self.confidence)} confidence",
        }
        for name, title in titles.items():
            if prefix + name in self.approximate:
                yield [title, "≈" + approximate(self.approximate[prefix + name], 4), ""]

    def _bet_blocks(self, prefix: str, bet: Bet, prizes: tuple[Prize, ...]) -> Iterator[Block]:
        yield Table(["Figure", "Value", "Exact"], list(self._summary(prefix, bet)))
        if reveals := getattr(bet, "reveals", None):
            yield f"Reveal {', '.join(map(str, reveals))}, then bank."
        rows = [
            [
                prize.label,
                pays,
                described(prize.weight),
                _odds(prize.probability),
                percent(prize.rtp),
                percent(prize.share, 2),
            ]
            for pays, prize in grouped(prizes)
        ]
        labelled = any(row[0] for row in rows)
        headers = ["Prize", "Multiplier", "Weight", "Odds", "Return", "Share of return"]
        yield Table(headers[not labelled :], [row[not labelled :] for row in rows])
        if bet._raises:
            yield "Stakes can be raised, so the prizes' returns add up to the return on all wagered."
        yield Table(
            ["Rounds", f"Band at {percent(self.confidence)} confidence", "From", "To"],
            [[f"{rounds:,}", *_band(bet.rtp, self.approximate[f"{prefix}band.{rounds}"])] for rounds in ROUNDS],
        )

    def _stake_blocks(self, name: str) -> Iterator[Block]:
        by_stake, (lowest, worst) = self._stakes.returns[name], self._stakes.worst(name)
        yield Heading("By stake" if self._game._sole else f"{name} by stake", 3)
        yield Table(
            [
                "Stake",
                *(
                    title
                    for side in by_stake[worst]
                    for title in (f"{side.replace('.', ' ').capitalize()}RTP", "Exact")
                ),
            ],
            [
                [in_full(stake), *(text for rtp in returns.values() for text in (percent(rtp), _short(rtp)))]
                for stake, returns in by_stake.items()
            ],
        )
        verdict = f"The worst stake is {in_full(worst)}, which returns {percent(lowest)}."
        yield f"Payouts are {self._stakes.terms}, with no carry. {verdict}"

    def _tables(self) -> Iterator[Block]:
        of_bets = {
            prefix + name for prefix, bet in self._bets.items() for name in bet.figures()
        } | self._stakes.figures().keys()
        yield Table(
            ["Figure", "Value"],
            [[name, described(value)] for name, value in self._figures.items() if name not in of_bets],
        )
        for (prefix, bet), prizes in zip(self._bets.items(), self.prizes.values(), strict=True):
            if prefix:
                yield Heading(prefix[:-1], 3)
            yield from self._bet_blocks(prefix, bet, prizes)
        for name in self._stakes.returns:
            yield from self._stake_blocks(name)
        yield Bullets("Findings", self.findings)

    def _blocks(self) -> Iterator[Block]:
        yield Heading(f"PAR sheet: {self.name}")
        yield from self._tables()
        yield Bullets("Assumptions", self.assumptions)
        yield Table(["Input", "SHA-256"], list(self.inputs.items()))
        yield f"Computed by oddsverify {self.version}."

    def _data(self, format: str) -> Iterator[str]:
        prizes = {
            name: [
                {field: value if field == "label" else ratio(value) for field, value in vars(prize).items()}
                for prize in listed
            ]
            for name, listed in self.prizes.items()
        }
        document: dict[str, Any] = {
            "game": self.name,
            "version": self.version,
            "confidence": ratio(self.confidence),
            "inputs": self.inputs,
            "figures": {name: ratio(value) for name, value in self._figures.items()},
            "approximate": {name: value for name, value in self.approximate.items() if math.isfinite(value)},
            "prizes": prizes,
            "findings": self.findings,
            "assumptions": self.assumptions,
        }
        yield json.dumps(document, indent=2) if format == "json" else self._csv(document)

    def _csv(self, document: dict[str, Any]) -> str:
        text = io.StringIO()
        fields = ["section", "name", "value", "decimal", "label", "multiplier", "weight", "probability", "rtp", "share"]
        writer = csv.DictWriter(text, fields, lineterminator="\n")
        writer.writeheader()

        def write(section: str, name: str, value: object = "", **more: str) -> None:
            writer.writerow({"section": section, "name": csv_text(name), "value": value} | more)

        for name in ("game", "version", "confidence"):
            write("sheet", name, csv_text(document[name]))
        for name, sha256 in self.inputs.items():
            write("input", name, sha256)
        for name, value in self._figures.items():
            write(
                "figure",
                name,
                csv_text(ratio(value)) if value.denominator > 1 else ratio(value),
                decimal=significant(value, 15).lstrip("≈").replace(",", ""),
            )
        for name, number in document["approximate"].items():
            write("approximate", name, decimal=repr(number))
        for name, listed in document["prizes"].items():
            for prize in listed:
                write("prize", name, **prize | {"label": csv_text(prize["label"])})
        for section, key in (("finding", "findings"), ("assumption", "assumptions")):
            for sentence in document[key]:
                write(section, "", csv_text(sentence))
        return text.getvalue().removesuffix("\n")


def _short(value: Fraction) -> str:
    text = format_number(value)
    return text if len(text) <= 100 else f"a fraction of {len(text):,} characters"


def sheet(
    game: Any,
    *,
    stakes: Iterable[Number] | None = None,
    unit: Number | None = None,
    rounding: str | None = None,
    cap: Number | None = None,
    confidence: Number = "95%",
) -> Sheet:
    """The PAR sheet of a game or a bet. With `stakes`, it has the return at each, settled as in `Bet.settled`.

    >>> flip = Bet.from_multipliers({0: 1, "1.94": 1})
    >>> sheet(flip, stakes=[1, 17, 50], unit=1).figures()["stakes.worst.rtp"]
    Fraction(1, 2)
    """
    subject = as_game(game)
    return Sheet(subject, Stakes(subject, stakes, unit, rounding, cap), chance(confidence, "the confidence"))
