"""Telling a table's entries from its totals and notes, by their looks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsverify.readers.prize_tables.layout import Layout
from oddsverify.readers.tables.cells import bare
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.selecting import first_cell
from oddsverify.readers.tables.sources import Row

TOTAL_WORD = r"(grand |sub ?)?(totals?|totale|totaal|sum|summe|suma|gesamt|cycle|σ)"
_OF_WHAT = r"( (weights?|hits|combinations|outcomes|wins|winners|prizes|tickets|cycle))?( \(.*)?"
_TOTAL = re.compile(TOTAL_WORD + _OF_WHAT)
_SUBTOTAL = re.compile(r"(.* )?(sub ?totals?|zwischensumme|sous total)( .*)?")
_ANY_PRIZE = re.compile(r"(any|all) (prizes?|wins?|winners?)( overall)?|overall( odds)?")
_SUMMARY = re.compile(r"(total )?(rtp|return( to player)?|house edge|hit (rate|frequency)|average|mean)( \(.*)?")
_STATISTIC = re.compile(
    r"\b(share|rate|ratio|frequency|odds|chance|probability|rtp|return|payback|payout|hold|edge|average|avg|mean|median"
    r"|max|maximum|min|minimum|variance|deviation|sd|volatility|price|cost|stake|bet|cycle|total|percent|percentage"
    r"|overall|expected|ev|fund|pool|sales|revenue|margin|notes?|source|check)\b"
)


class Line(NamedTuple):
    """A row of some `kind`: "entry", "total", "subtotal", "sum" (with no label), "summary", "note" or "header".

    A `section` is a run of entries, counted from 1, with what stands between it and the next. An empty row ends one.
    """

    row: int
    cells: list[str]
    kind: str
    section: int

    @property
    def text(self) -> str:
        return first_cell(self.cells)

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


def _period(entries: Sequence[list[str]], layout: Layout) -> int | None:
    """After how many entries the labels come round again with other numbers, as in two tables run together."""
    labels = list(map(layout.label_of, entries))
    period = len(set(labels))
    if not 1 < period < len(labels) or labels != labels[:period] * (len(labels) // period):
        return None
    numbers = [(cells[layout.share], cells[layout.payout]) for cells in entries]
    return period if numbers[period:] != numbers[:-period] else None


def lines_of(grid: Grid, rows: Sequence[Row], layout: Layout) -> Iterator[Line]:
    kinds = [_kind(cells, grid, layout) for _, cells in rows]
    period = _period([cells for (_, cells), kind in zip(rows, kinds, strict=True) if kind == "entry"], layout)
    starts = [number + sum(cell.count("\n") for cell in cells) + 1 for number, cells in rows]  # Of what comes next.
    gaps = [False, *(number > start for (number, _), start in zip(rows[1:], starts, strict=False))]
    gaps_part = not all(gaps[1:])  # They don't in a file with a blank line after every row.
    section, previous, entries = 0, "", 0
    for (number, cells), kind, follows_a_gap in zip(rows, kinds, gaps, strict=False):
        if kind == "entry" and entries > 1 and _ANY_PRIZE.fullmatch(words(layout.label_of(cells) or cells[0])):
            kind = "subtotal"
        if kind == "entry":
            starts_again = bool(period and entries % period == 0)
            if previous != "entry" or (follows_a_gap and gaps_part) or starts_again:
                section += 1
            entries += 1
        previous = kind
        yield Line(number, cells, kind, max(section, 1))
