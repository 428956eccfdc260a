"""A sheet in the formats that are for programs and spreadsheets."""

import csv
import io
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import Bounds, Figure
from oddsverify.arithmetic.printing import agreed_figures, as_json, ratio, significant
from oddsverify.counting.progress import with_progress
from oddsverify.doubts import names_of
from oddsverify.games.exhibits import Cell, Exhibit, Shown
from oddsverify.reports.bands import OUT_OF_REACH
from oddsverify.reports.exhibits import exhibit_data
from oddsverify.reports.rendering import csv_text, warning_label
from oddsverify.reports.sides import SideSheet
from oddsverify.reports.workbooks import as_workbook

_CSV_FIELDS = "section name value decimal label multiplier weight probability rtp share wagered low high column"
_RETURNS = ("rtp", "house_edge", "hit_rate", "return_on_wagered", "contribution", "max_win_cost")


def _cell(value: Fraction) -> str:
    """A negative fraction would be run as a formula; a negative whole number is a number."""
    return csv_text(ratio(value)) if value.denominator > 1 else ratio(value)


def _figure_cells(value: Figure) -> dict[str, str]:
    if isinstance(value, Bounds):
        agreed = (agreed_figures(value, 15) or "").lstrip("≈").replace(",", "")
        return {"decimal": agreed, "low": _cell(value.low), "high": _cell(value.high)}
    return {"value": _cell(value), "decimal": significant(value, 15).lstrip("≈").replace(",", "")}


def _one_cell(value: str | dict[str, str]) -> str:
    return value if isinstance(value, str) else f"{value['low']} to {value['high']}"


@dataclass(frozen=True)
class SheetData:
    """All that a sheet holds. `sides` are by the name of their bet."""

    game: str
    version: str
    confidence: Fraction
    warnings: Sequence[str]
    reading: Sequence[str]
    inputs: Mapping[str, str]
    figures: Mapping[str, Figure]
    approximate: Mapping[str, float]
    sides: Mapping[str, SideSheet]
    exhibits: Sequence[Exhibit]
    findings: Sequence[str]
    assumptions: Sequence[str]

    def _finite(self) -> dict[str, float]:
        return {name: value for name, value in self.approximate.items() if math.isfinite(value)}

    def _prizes(self, side: SideSheet) -> Iterator[dict[str, Any]]:
        for prize in with_progress(side.prizes, "prizes"):
            fields = vars(prize).items()
            yield {field: value if field == "label" else as_json(value) for field, value in fields if value is not None}

    def _bands(self, side: SideSheet) -> Iterator[dict[str, Any]]:
        """Give the true bands as JSON has them. One that is out of reach has null for its ends."""
        for rounds, band in side.bands.items():
            low, high = (None, None) if band is None else map(as_json, band)
            yield {"rounds": rounds, "from": low, "to": high}

    def as_json(self) -> str:
        document = {
            "game": self.game,
            "version": self.version,
            "confidence": ratio(self.confidence),
            "accepted": names_of(self.warnings),
            "warnings": self.warnings,
            "reading": self.reading,
            "inputs": self.inputs,
            "figures": {name: as_json(value) for name, value in self.figures.items()},
            "bands": {name: list(self._bands(side)) for name, side in self.sides.items() if side.bands},
            "approximate": self._finite(),
            "prizes": {name: list(self._prizes(side)) for name, side in self.sides.items()},
            "strategies": {name: side.decisions for name, side in self.sides.items() if side.decisions},
            "remarks": {name: side.remarks for name, side in self.sides.items() if side.remarks},
            "tables": list(map(exhibit_data, self.exhibits)),
            "findings": self.findings,
            "assumptions": self.assumptions,
        }
        return json.dumps(document, indent=2)

    def _csv_rows(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        for name, text in (("game", self.game), ("version", self.version), ("confidence", ratio(self.confidence))):
            yield "sheet", name, {"value": csv_text(text)}
        yield from ((warning_label(sentence), "", {"value": csv_text(sentence)}) for sentence in self.warnings)
        yield from (("reading", "", {"value": csv_text(sentence)}) for sentence in self.reading)
        yield from (("input", name, {"value": sha256}) for name, sha256 in self.inputs.items())
        yield from (("figure", name, _figure_cells(value)) for name, value in self.figures.items())
        for name, side in self.sides.items():
            for rounds, band in side.bands.items():
                ends = [{"value": OUT_OF_REACH}] * 2 if band is None else map(_figure_cells, band)
                for column, cells in zip(("from", "to"), ends, strict=True):
                    yield "band", name, cells | {"label": str(rounds), "column": column}
        yield from (("approximate", name, {"decimal": repr(number)}) for name, number in self._finite().items())
        for name, side in self.sides.items():
            for prize in self._prizes(side):
                yield "prize", name, {field: csv_text(_one_cell(value)) for field, value in prize.items()}
        for name, side in self.sides.items():
            for state, move in side.decisions.items():
                yield "strategy", name, {"value": csv_text(move), "label": csv_text(state)}
        for name, side in self.sides.items():
            yield from (("remark", name, {"value": csv_text(remark)}) for remark in side.remarks)
        for exhibit in self.exhibits:
            for number, row in enumerate(exhibit.rows, start=1):
                for header, cell in zip(exhibit.headers, row, strict=True):
                    cells = {"value": csv_text(cell)} if isinstance(cell, str) else _figure_cells(cell.value)
                    yield "table", exhibit.title, cells | {"label": str(number), "column": csv_text(header)}
        for section, sentences in (("finding", self.findings), ("assumption", self.assumptions)):
            yield from ((section, "", {"value": csv_text(sentence)}) for sentence in sentences)

    def as_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, _CSV_FIELDS.split(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(
            {"section": section, "name": csv_text(name)} | cells for section, name, cells in self._csv_rows()
        )
        return text.getvalue().removesuffix("\n")

    def _about(self) -> Exhibit:
        rows = [["Game", self.game], ["Computed by", f"oddsverify {self.version}"]]
        rows += ([warning_label(sentence).capitalize(), sentence] for sentence in self.warnings)
        rows += (["How it was read", sentence] for sentence in self.reading)
        rows += (["Finding", sentence] for sentence in self.findings if sentence not in self.warnings)
        rows += ([f"Remark on {name}", remark] for name, side in self.sides.items() for remark in side.remarks)
        rows += (["Assumption", sentence] for sentence in self.assumptions)
        rows += ([f"SHA-256 of {name}", sha256] for name, sha256 in self.inputs.items())
        return Exhibit("About", ["PAR sheet", ""], rows)

    def _prize_table(self) -> Exhibit:
        rows: list[list[Cell]] = []
        for name, side in self.sides.items():
            for prize in side.prizes:
                weight = Shown(Fraction(prize.weight or 0), "number") if "cycle" in side.figures else ""
                amounts = (Shown(amount / side.unit, "number") for amount in (prize.multiplier, prize.wagered))
                parts = (Shown(part, "percent") for part in (prize.rtp, prize.share))
                rows.append([name, prize.label, *amounts, weight, Shown(prize.probability, "odds"), *parts])
        return Exhibit("Prizes", ["Bet", "Prize", "Multiplier", "Wagered", "Weight", "Odds", "Return", "Share"], rows)

    def _band_table(self) -> Exhibit:
        rows: list[list[Cell]] = []
        for name, side in self.sides.items():
            for rounds, band in side.bands.items():
                ends: list[Cell] = [OUT_OF_REACH, ""] if band is None else [Shown(end, "percent") for end in band]
                half_width = side.spread.get(f"band.{rounds}", math.inf)
                normal = f"±{100 * half_width:.6g} points" if math.isfinite(half_width) else ""
                rows.append([name, Shown(Fraction(rounds), "number"), *ends, normal])
        note = f"The bands are at a confidence of {ratio(self.confidence)}."
        return Exhibit("Bands", ["Bet", "Rounds", "True band from", "To", "Normal band"], rows, note)

    def as_xlsx(self) -> bytes:
        figures: list[list[Cell]] = [
            [name, Shown(value, "percent" if name.endswith(_RETURNS) else "number")]
            for name, value in self.figures.items()
        ]
        spread = [[name, f"≈{value:.6g}"] for name, value in self._finite().items()]
        moves = [[name, *pair] for name, side in self.sides.items() for pair in side.decisions.items()]
        confidence = f"The normal bands and the volatility index are at a confidence of {ratio(self.confidence)}."
        tables = [self._about(), Exhibit("Figures", ["Figure", "Value"], figures), self._prize_table(), *self.exhibits]
        tables += [
            self._band_table(),
            Exhibit("Spread", ["Figure", "Approximately"], spread, confidence),
            Exhibit("Strategy", ["Bet", "State", "Move"], moves),
        ]
        return as_workbook(tables)
