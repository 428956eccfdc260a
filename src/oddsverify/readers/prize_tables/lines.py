"""Telling a table's entries from its totals and notes, by their looks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsverify.readers.prize_tables.layout import Layout
from oddsverify.readers.tables.cells import bare
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row

TOTAL_WORD = r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|cycle|σ)"
_OF_WHAT = r"( (weights?|hits|combinations|outcomes|wins|winners|prizes|tickets|cycle))?( \(.*)?"
_TOTAL = re.compile(TOTAL_WORD + _OF_WHAT)
_SUBTOTAL = re.compile(r"(.* )?(sub ?totals?|zwischensumme|sous total)( .*)?")
_SUMMARY = re.compile(r"(total )?(rtp|return( to player)?|house edge|hit (rate|frequency)|average|mean)( \(.*)?")
_STATISTIC = re.compile(
    r"\b(share|rate|ratio|frequency|odds|chance|probability|rtp|return|payback|payout|hold|edge|average|avg|mean|median"
    r"|max|maximum|min|minimum|variance|deviation|sd|volatility|price|cost|stake|bet|cycle|total|percent|percentage"
    r"|overall|expected|ev|fund|pool|sales|revenue|margin|notes?|source|check)\b"
)


class Line(NamedTuple):
    """A row of some `kind`: "entry", "total", "subtotal", "sum" (with no label), "summary", "note" or "header".

    A `section` is a run of entries, counted from 1, with what stands between it and the next.
    """

    row: int
    cells: list[str]
    kind: str
    section: int

    @property
    def text(self) -> str:
        return next(filter(None, self.cells), "")

    @property
    def is_statistic(self) -> bool:
        """Whether it is named like the figures that stand below a table."""
        return bool(_STATISTIC.search(words(self.text[:100])))


def _named_kind(cells: list[str], layout: Layout) -> str | None:
    has_numbers = all(re.search(r"\d", cells[at]) for at in (layout.share, layout.payout))
    for at in sorted({0, layout.share - 1, layout.label or 0, layout.payout} - {-1}):
        text = "σ" if cells[at] == "∑" else words(cells[at][:100])
        if _SUBTOTAL.fullmatch(text):
            return "subtotal"
        if _TOTAL.fullmatch(text):
            return "total"
        if _SUMMARY.fullmatch(text) and not (has_numbers and text == "return"):  # "Return" may be a prize: a push.
            return "summary" if has_numbers else "note"
    return None


def _kind(cells: list[str], grid: Grid, layout: Layout) -> str:
    if cells[: len(grid.titles)] == grid.titles:
        return "header"
    if kind := _named_kind(cells, layout):
        return kind if re.search(r"\d", cells[layout.share]) else "note"
    filled = [at for at, cell in enumerate(cells) if cell]
    first = next(at for at, title in enumerate(grid.titles) if title)
    has_only_words = filled == [first] and not bare(cells[first])[:1].isdigit()
    if has_only_words or not (cells[layout.share] or cells[layout.payout]):
        return "note" if grid.source.row_noun == "row" else "entry"  # A list of records has no notes.
    return "entry" if layout.label_of(cells) or cells[layout.payout] else "sum"


def lines_of(grid: Grid, rows: Sequence[Row], layout: Layout) -> Iterator[Line]:
    section, previous = 0, ""
    for number, cells in rows:
        kind = _kind(cells, grid, layout)
        section += kind == "entry" and previous != "entry"
        previous = kind
        yield Line(number, cells, kind, max(section, 1))
