"""What a sheet shows of one side of a wager: a bet, or a game under one strategy."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from oddsverify.arithmetic.approximating import root, z_score
from oddsverify.arithmetic.printing import approximate, described, format_number, in_full, percent, significant
from oddsverify.reports.prizes import Prize, grouped, prizes_of
from oddsverify.reports.rendering import Block, Table
from oddsverify.wagers.wager import Wager, has_raises

ROUNDS = tuple(10**power for power in range(3, 8))


def short_fraction(value: Fraction) -> str:
    text = format_number(value)
    return text if len(text) <= 100 else f"a fraction of {len(text):,} characters"


def _odds(probability: Fraction) -> str:
    if not probability:
        return "never"
    text = significant(1 / probability, 7)
    return f"≈1 in {text.removeprefix('≈')}" if text.startswith("≈") else f"1 in {text}"


def _times(multiplier: Fraction) -> str:
    return significant(multiplier, 9) + "×"


def _band(rtp: Fraction, width: float) -> list[str]:
    if not math.isfinite(width):
        return ["too wide to give", "", ""]
    ends = (rtp - Fraction(width), rtp + Fraction(width))
    texts = [approximate(float(100 * end), 2) if abs(end) < 10**300 else significant(100 * end) for end in ends]
    return [f"±{approximate(100 * width, 4)} points", *(f"≈{text.lstrip('≈')}%" for text in texts)]


def _skewness(side: Wager, rtp: Fraction, variance: Fraction) -> float | None:
    endings = side.endings()
    if not endings or not variance:
        return None
    weights: dict[Fraction, int] = {}  # By net win.
    for ending in endings:
        net = ending.gross - ending.wagered
        weights[net] = weights.get(net, 0) + (ending.weight or 0)
    cubes = sum(weight * (net / side.cost + 1 - rtp) ** 3 for net, weight in weights.items())
    third = Fraction(cubes, sum(weights.values()))
    size = root(third**2 / variance**3)
    return size if third >= 0 else -size


def _spread(side: Wager, figures: Mapping[str, Fraction], confidence: Fraction) -> dict[str, float]:
    if "variance" not in figures:
        return {}
    deviation, z = root(figures["variance"]), z_score(1 - confidence)
    spread = {"standard_deviation": deviation, "volatility_index": z * deviation}
    if (skewness := _skewness(side, figures["rtp"], figures["variance"])) is not None:
        spread["skewness"] = skewness
    return spread | {f"band.{rounds}": z * deviation / math.sqrt(rounds) for rounds in ROUNDS}


@dataclass(frozen=True)
class SideSheet:
    """A figure that the wager does not have is left out, with all that depends on it."""

    figures: Mapping[str, Fraction]
    spread: Mapping[str, float]
    prizes: tuple[Prize, ...]
    remarks: tuple[str, ...]
    has_raises: bool
    confidence: Fraction

    @classmethod
    def of(cls, side: Wager, confidence: Fraction) -> Self:
        figures = side.figures()
        spread = _spread(side, figures, confidence)
        return cls(figures, spread, prizes_of(side), side.remarks, has_raises(side), confidence)

    def _summary(self) -> Iterator[list[str]]:
        figures = self.figures
        if "cycle" in figures:
            yield ["Cycle", described(figures["cycle"]), ""]
        if figures.get("cost", 1) != 1:
            yield ["Cost", in_full(figures["cost"]), ""]
        rows: list[tuple[str, str, Callable[[Fraction], str]]] = [
            ("RTP", "rtp", percent),
            ("House edge", "house_edge", percent),
            ("Hit rate", "hit_rate", percent),
        ]
        if self.has_raises:
            rows.append(("Return on all wagered", "return_on_wagered", percent))
        rows += [
            ("Top prize", "max_multiplier", _times),
            ("Odds of the top prize", "max_probability", _odds),
            ("Variance", "variance", significant),
        ]
        for title, name, spell in rows:
            if name in figures:
                yield [title, spell(figures[name]), short_fraction(figures[name])]
        titles = {
            "standard_deviation": "Standard deviation",
            "skewness": "Skewness",
            "volatility_index": f"Volatility index at {percent(self.confidence)} confidence",
        }
        for name, title in titles.items():
            if name in self.spread:
                yield [title, "≈" + approximate(self.spread[name], 4), ""]

    def _prize_table(self) -> Table:
        headers = ["Prize", "Multiplier", "Weight", "Odds", "Return", "Share of return"]
        rows = [
            [one.label, pays, described(one.weight), _odds(one.probability), percent(one.rtp), percent(one.share, 2)]
            for pays, one in grouped(self.prizes)
        ]
        if any(label for label, *_ in rows):
            return Table(headers, rows)
        return Table(headers[1:], [row[1:] for row in rows])

    def blocks(self) -> Iterator[Block]:
        yield Table(["Figure", "Value", "Exact"], list(self._summary()))
        yield from self.remarks
        yield self._prize_table()
        if self.has_raises:
            yield "Stakes can be raised, so the prizes' returns add up to the return on all wagered."
        if self.spread:
            yield Table(
                ["Rounds", f"Band at {percent(self.confidence)} confidence", "From", "To"],
                [[f"{rounds:,}", *_band(self.figures["rtp"], self.spread[f"band.{rounds}"])] for rounds in ROUNDS],
            )
