"""Reading the rows of a prize table, and telling prizes from totals and notes."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from oddsverify.errors import OddsError, error_at, short_repr
from oddsverify.readers.prize_tables import headings
from oddsverify.readers.tables.cells import bare, decimal_mark, read_cell
from oddsverify.readers.tables.columns import Columns, words
from oddsverify.readers.tables.grids import Row, open_grid

TOTAL_WORD = r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|cycle|σ)"
_TOTAL = re.compile(TOTAL_WORD + r"( (weights?|hits|combinations|outcomes|wins|winners|prizes|tickets|cycle))?( \(.*)?")
_SUMMARY = re.compile(r"(total )?(rtp|return( to player)?|house edge|hit (rate|frequency)|average|mean)( \(.*)?")


class PrizeRow(NamedTuple):
    row: int
    label: str
    share: Fraction  # Its weight or its probability.
    payout: Fraction
    cells: list[str]


class TotalRow(NamedTuple):
    row: int
    total: Fraction
    above: int  # How many prizes stand above it.


class PrizeRows:
    """A table's `prizes`, its `totals`, and `findings` about the rows that are neither."""

    def __init__(
        self, path: Path, cost: Fraction, decimal: str | None, worksheet: str | None, chosen: Mapping[str, str]
    ) -> None:
        columns = Columns(headings.USUAL, chosen)
        needs = {"payout"}, {"weight", "probability"}
        self.grid = open_grid(
            path, "a prize table", lambda row: columns.fits(row, *needs), headings.wanted(), worksheet
        )
        self.at = columns.locate(self.grid)
        if "probability" in chosen and "weight" not in chosen:
            self.at.pop("weight", None)
        self.share_at = self.at["weight" if "weight" in self.at else "probability"]
        share_title, payout_title = (self.grid.header[1][at] for at in (self.share_at, self.at["payout"]))
        shares = (cells[self.share_at] for _, cells in self.grid.rows() if not self._kind(cells))
        self.by_chance = "weight" not in self.at or "%" in share_title or any(map(headings.is_chance, shares))
        read_share = headings.probability_reader(share_title) if self.by_chance else headings.weight_reader
        self._readers = {self.share_at: read_share, self.at["payout"]: headings.payout_reader(payout_title, cost)}
        self.decimal = decimal_mark(self.grid, self._readers, self._plausible(share_title), decimal)
        self.prizes: list[PrizeRow] = []
        self.totals: list[TotalRow] = []
        self.findings: list[str] = []
        for row in self.grid.rows():
            self._take(row)
        if not self.prizes:
            raise error_at(self.grid.place, f"there is no prize below the header in row {self.grid.header[0]}")

    def listed(self, start: int = 0, stop: int | None = None) -> Fraction:
        """The total weight or probability of the prizes."""
        return sum((prize.share for prize in self.prizes[start:stop]), Fraction(0))

    def _plausible(self, share_title: str) -> dict[int, Callable[[Fraction], bool]]:
        if self.by_chance:
            return {self.share_at: lambda value: value <= 1}
        # A count has no decimals, so a mark in it parts the thousands.
        is_count = words(share_title) in headings.COUNTS.split()
        return {self.share_at: lambda value: value >= 1000} if is_count else {}

    def _kind(self, cells: list[str]) -> str | None:
        """Whether a row calls itself a total, or a summary such as the RTP."""
        numbers = all(re.search(r"\d", cells[at]) for at in (self.share_at, self.at["payout"]))
        for at in sorted({0, self.share_at - 1, self.at.get("label", 0), self.at["payout"]} - {-1}):
            text = "σ" if cells[at] == "∑" else words(cells[at][:100])
            if _TOTAL.fullmatch(text):
                return "total"
            if _SUMMARY.fullmatch(text) and not (numbers and text == "return"):  # "Return" may be a prize: a push.
                return "total" if numbers else "summary"
        return None

    def _is_note(self, cells: list[str]) -> bool:
        """Whether a row has nothing where the numbers go, or only words in the table's first column."""
        filled = [at for at, cell in enumerate(cells) if cell]
        first = next(at for at, title in enumerate(self.grid.header[1]) if title)
        return self._readers.keys().isdisjoint(filled) or (filled == [first] and not bare(cells[first])[:1].isdigit())

    def _read(self, row: Row, at: int) -> Fraction:
        try:
            return read_cell(self._readers[at], row[1][at], self.decimal)
        except OddsError as error:
            if at == self.at["payout"] and re.fullmatch(r"\D+", row[1][at]):
                advice = f"if the payouts are in another column, give {headings.payout_option()}"
                raise self.grid.error(row[0], at, f"{error}; {advice}", "columns") from None
            raise self.grid.error(row[0], at, error) from None

    def _take(self, row: Row) -> None:
        number, cells = row
        kind, written = self._kind(cells), cells[self.share_at]
        if cells == self.grid.header[1]:
            self.findings.append(f"row {number} repeats the header: the rows around it were read as one table")
            return
        if kind == "summary" or (kind and not re.search(r"\d", written)) or self._is_note(cells):
            self.findings.append(
                f"row {number} is not a prize, and was left out: {short_repr(next(filter(None, cells)))}"
            )
            return
        share, label = self._read(row, self.share_at), cells[self.at["label"]] if "label" in self.at else ""
        only_a_sum = not label and not cells[self.at["payout"]] and len(self.prizes) > 1
        if kind or (only_a_sum and share == self.listed()):
            self.totals.append(TotalRow(number, share, len(self.prizes)))
            return
        if not self.by_chance and re.fullmatch(r"\d[.,]\d{3,}E\+\d+", written):
            self.findings.append(f"row {number}: a spreadsheet may have cut digits from the weight {written}")
        self.prizes.append(PrizeRow(number, label, share, self._read(row, self.at["payout"]), cells))
