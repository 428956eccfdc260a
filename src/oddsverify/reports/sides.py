"""What a sheet shows of one side of a wager: a bet, or a game under one strategy."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any, Self

from oddsverify.arithmetic.approximating import root, z_score
from oddsverify.arithmetic.bounds import Bounds, Figure, ends, middle
from oddsverify.arithmetic.locales import Numeric
from oddsverify.arithmetic.printing import approximate, described, format_number, in_full, percent, significant
from oddsverify.counting.memory import uncollected
from oddsverify.counting.outcomes import label
from oddsverify.errors import LimitError, OddsError
from oddsverify.reports.bands import USUAL_ROUNDS, TrueBand, band_table, true_bands
from oddsverify.reports.rendering import Block, Table, labelled_row
from oddsverify.wagers.base import in_detail, prizes_of, remarks_of, total_bet_of
from oddsverify.wagers.long_run import has_independent_rounds
from oddsverify.wagers.prizes import Prize, amounts_wagered, grouped, with_weights
from oddsverify.wagers.volatility import USUAL_CONFIDENCE
from oddsverify.wagers.wager import Wager

_MOST_DECISIONS = 40


def short_fraction(value: Figure) -> str:
    """A figure for a table's column of exact values, or a word on why it is too long to stand there."""
    if isinstance(value, Bounds):
        return f"{in_full(value.low)} to {in_full(value.high)}" if 10**20 % value.low.denominator == 0 else "bounds"
    text = format_number(value)
    return text if len(text) <= 100 else f"a fraction of {len(text):,} characters"


def as_odds(probability: Figure) -> str:
    """A chance as "1 in N", or as near to that as bounds allow."""
    low, high = ends(probability)
    if not low:
        return f"rarer than 1 in {math.floor(1 / high):,}" if high else "never"
    text = significant(1 / probability, 7)
    if text.startswith("between"):
        return f"1 in {text}"
    return f"≈1 in {text.removeprefix('≈')}" if text.startswith("≈") else f"1 in {text}"


def _times(multiplier: Figure) -> str:
    return significant(multiplier, 9) + "×"


def _skewness(prizes: Sequence[Prize], variance: Fraction, cost: Fraction) -> float | None:
    """The skewness of the net win, or None unless the prizes have weights and differ."""
    weighed = with_weights(prizes)
    if weighed is None or not variance:
        return None
    mean = weighed.rows.net_moment(1) / cost
    third = weighed.rows.net_moment(3) / cost**3 - 3 * mean * variance - mean**3  # The third moment about the mean.
    size = root(third**2 / variance**3)
    return size if third >= 0 else -size


def _spread(
    figures: Mapping[str, Figure],
    prizes: Sequence[Prize],
    cost: Fraction,
    confidence: Fraction,
    rounds: Sequence[int],
) -> dict[str, float]:
    """The approximate figures that follow from the variance. There are none if it is not known well enough."""
    if "variance" not in figures:
        return {}
    low, high = ends(figures["variance"])
    if high - low > low / 10**6:  # The digits that a sheet shows of the spread would not be known.
        return {}
    variance = middle(figures["variance"])
    deviation = root(variance)
    z = z_score(1 - confidence)
    spread = {"standard_deviation": deviation, "volatility_index": z * deviation}
    if (skewness := _skewness(prizes, variance, cost)) is not None:
        spread["skewness"] = skewness
    return spread | {f"band.{count}": z * deviation / math.sqrt(count) for count in rounds}


def _labelled(headers: list[str], rows: list[list[str]]) -> Table:
    """A table whose first column is of labels, and is left out if there are none."""
    start = 0 if any(row[0] for row in rows) else 1
    return Table(headers[start:], [row[start:] for row in rows])


def _as_text(decisions: Mapping[Any, Any]) -> dict[str, str]:
    """Each state and its move as text. States that print alike, such as 1 and "1", are given by their reprs."""
    names = {state: label(state) for state in decisions}
    if len(set(names.values())) < len(names):
        names = {state: f"{state!r} (state {number})" for number, state in enumerate(decisions, start=1)}
    return {names[state]: label(move) for state, move in decisions.items()}


@dataclass(frozen=True)
class SideSheet:
    """The figures and tables of one side. A figure that it lacks is left out, with all that depends on it."""

    figures: Mapping[str, Figure]
    spread: Mapping[str, float]
    bands: Mapping[int, TrueBand | None]  # By the number of rounds. One that is out of reach is None.
    prizes: Sequence[Prize]
    remarks: tuple[str, ...]
    decisions: Mapping[str, str]  # The move in each state, both as text.
    cost: Fraction
    confidence: Fraction
    unit: Fraction = Fraction(1)  # In base stakes, of the cost and the prizes as they are shown: a slot's total bet.

    @classmethod
    def of(cls, side: Wager, confidence: Fraction, rounds: Sequence[int]) -> Self:
        """Work out a `side`, with a band at this `confidence` for each number of `rounds`."""
        if rounds != USUAL_ROUNDS or confidence != USUAL_CONFIDENCE:
            side = in_detail(side)  # Whoever asks for bands, or for the prizes alone, will wait for a slow table.
        figures = side.figures()
        remarks = remarks_of(side)
        prizes: Sequence[Prize]
        try:
            with uncollected():  # There may be a great many rows.
                prizes = prizes_of(side)
        except LimitError as error:
            prizes = ()
            remarks += (f"The table of prizes and the skewness are left out, as {error}.",)
        is_independent = has_independent_rounds(side)
        if not is_independent:  # Bands and the volatility index take a round's spread for that of many.
            rounds = ()
        spread = _spread(figures, prizes, side.cost, confidence, rounds)
        if not is_independent:
            spread.pop("volatility_index", None)
        # A side that lists no variance has no table of outcomes either, or none that a sheet should wait for.
        bands = true_bands(side, rounds, confidence) if rounds and "variance" in figures else {}
        unit = total_bet_of(side) or Fraction(1)
        return cls(figures, spread, bands, prizes, remarks, _as_text(side.decisions()), side.cost, confidence, unit)

    @cached_property
    def has_raises(self) -> bool:
        return any(wagered != self.cost for wagered in amounts_wagered(self.prizes))

    def _summary(self) -> Iterator[list[str]]:
        """The rows of the table of headline figures: a title, the value, and the exact value."""
        figures = dict(self.figures)
        if "max_multiplier" in figures:
            figures["max_multiplier"] /= self.unit
        if "cycle" in figures:
            yield labelled_row("Cycle", described(figures["cycle"]), "")
        if self.cost != self.unit:
            yield labelled_row("Cost", in_full(self.cost / self.unit), "")
        rows: list[tuple[str, str, Callable[[Figure], str]]] = [
            ("RTP", "rtp", percent),
            ("House edge", "house_edge", percent),
            ("Hit rate", "hit_rate", percent),
        ]
        if self.has_raises:
            rows.append(("Return on all wagered", "return_on_wagered", percent))
        rows += [
            ("Top prize", "max_multiplier", _times),
            ("Odds of the top prize", "max_probability", as_odds),
            ("Variance", "variance", significant),
        ]
        for title, name, spell in rows:
            if name in figures:
                yield labelled_row(title, spell(figures[name]), short_fraction(figures[name]))
        titles = {
            "standard_deviation": "Standard deviation",
            "skewness": "Skewness",
            "volatility_index": Numeric(f"Volatility index at {percent(self.confidence)} confidence"),
        }
        for name, title in titles.items():
            if name in self.spread:
                yield labelled_row(title, "≈" + approximate(self.spread[name], 4), "")

    def _prize_table(self) -> Table:
        """The table of prizes. It has weights for a bet with a cycle, and chances where the weights would be vast."""
        has_cycle = "cycle" in self.figures
        rows = []
        for pays, prize in grouped(self.prizes, self.unit):
            size = described(prize.weight or 0) if has_cycle else percent(prize.probability)
            odds = as_odds(prize.probability)
            rows.append(labelled_row(prize.label, pays, size, odds, percent(prize.rtp), percent(prize.share, 2)))
        return _labelled(
            ["Prize", "Multiplier", "Weight" if has_cycle else "Chance", "Odds", "Return", "Share of return"], rows
        )

    def _ending_table(self) -> Table:
        """The table of endings where stakes are raised. Its net wins add up to the house edge, negated."""
        rows = []
        total: Figure = Fraction(0)
        for prize in self.prizes:
            net = prize.multiplier - prize.wagered
            part = prize.probability * net / self.cost
            total += part
            amounts = (significant(amount, 9) for amount in (prize.wagered, prize.multiplier, net))
            odds = as_odds(prize.probability)
            rows.append(labelled_row(prize.label, *amounts, percent(prize.probability), odds, percent(part)))
        headers = ["Ending", "Wagered", "Multiplier", "Net win", "Chance", "Odds", "Net return"]
        return Table(headers, [*rows, labelled_row("Total", "", "", "", "100%", "", percent(total))])

    def _label_table(self) -> Table:
        """The table of labelled endings, for a wager that lists their figures but has no table of prizes."""
        rows = []
        for name, chance in self.figures.items():
            if name.startswith("prizes.") and name.endswith(".probability"):
                prize = name.removesuffix(".probability")
                rtp = self.figures.get(f"{prize}.rtp")
                share = self.figures.get(f"{prize}.share")
                parts = ["", ""] if rtp is None or share is None else [percent(rtp), percent(share, 2)]
                rows.append(labelled_row(prize.removeprefix("prizes."), percent(chance), as_odds(chance), *parts))
        return Table(["Ending", "Chance", "Odds", "Return", "Share of return"], rows)

    def table_of_prizes(self) -> Table:
        """Give the kind of table of prizes that suits this side. It has no rows if they cannot be listed."""
        if self.has_raises:
            return self._ending_table()
        return self._prize_table() if self.prizes else self._label_table()

    def _band_blocks(self) -> Iterator[Block]:
        """The table of the ranges in which the return of so many rounds is likely to lie, and a word on any gap."""
        half_widths = {rounds: self.spread[f"band.{rounds}"] for rounds in self.bands} if self.spread else {}
        rtp = middle(self.figures["rtp"])
        yield band_table(self.bands, half_widths, rtp, self.confidence, has_raises=self.has_raises)
        if None in self.bands.values():
            yield "Where the true band is out of reach, the chances of a round's wins could not be followed far enough."

    def _strategy(self) -> Iterator[Block]:
        yield Table(["State", "Move"], list(islice(self.decisions.items(), _MOST_DECISIONS)))
        if len(self.decisions) > _MOST_DECISIONS:
            yield f"Those are {_MOST_DECISIONS} of {len(self.decisions):,} states; CSV and JSON have them all."

    def blocks(self) -> Iterator[Block]:
        yield Table(["Figure", "Value", "Exact"], list(self._summary()))
        yield from self.remarks
        yield self.table_of_prizes()
        if self.has_raises:
            yield "Stakes can be raised. The net returns are per unit of cost, and add up to the RTP less 100%."
        yield from self._strategy()
        if self.bands:
            yield from self._band_blocks()


def prize_table_of(side: Wager) -> Table:
    """Give a side's table of prizes, as its sheet has it. Raises `OddsError`, with the reason, if it has none."""
    side_sheet = SideSheet.of(side, USUAL_CONFIDENCE, rounds=())
    table = side_sheet.table_of_prizes()
    if not table.rows:
        raise OddsError(
            " ".join(["this bet has no table of prizes: cite its figures, or its sheet.", *side_sheet.remarks])
        )
    return table
