"""Reading the rows of a prize table into prizes and totals."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsverify.arithmetic.reading import Printed, positive, printed
from oddsverify.errors import OddsError, error_at, reworded, short_repr
from oddsverify.options import naming, switch
from oddsverify.readers.findings import Doubt
from oddsverify.readers.prize_tables.layout import Layout
from oddsverify.readers.prize_tables.numbers import is_chance, looks_paid, read_weight, span
from oddsverify.readers.prize_tables.roles import COUNTS, PRIZE_TABLE
from oddsverify.readers.prize_tables.row_kinds import Line, lines_of
from oddsverify.readers.prize_tables.selection import Entry, Selection
from oddsverify.readers.tables.cells import Reader, decimal_mark, looks_numeric, read_cell, read_signed
from oddsverify.readers.tables.columns import Columns
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headers import open_grid
from oddsverify.readers.tables.selecting import leaving_out, read_where


class Options:
    """How the user asks for a prize table to be read. A round's `price` is its `cost`, if that was given."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.total = positive(given["total"], "the total") if "total" in given else None
        self.cost = positive(given["cost"], "the cost") if "cost" in given else None
        self.price = self.cost or Fraction(1)
        self.decimal: str | None = given.get("decimal")
        self.worksheet: str | None = given.get("worksheet")
        self.columns = Columns(PRIZE_TABLE, given.get("columns"))
        self.where = read_where(given.get("where"))
        self.leave_out: Sequence[str] = given.get("leave_out", ())
        self.rounded = switch("rounded", given.get("rounded", False))
        self.overlapping = switch("overlapping", given.get("overlapping", False))


def _closed_at(lines: Sequence[Line], layout: Layout) -> int:
    """The first row that totals prizes above it, or the last above a section of statistics. A footer may follow."""
    entries = [line for line in lines if line.kind == "entry"]
    first, end = entries[0].row if entries else 0, lines[-1].row
    last_section = [line for line in entries if line.section == entries[-1].section]
    if last_section != entries and all(_is_half_a_row(line, layout) and line.is_statistic for line in last_section):
        end = last_section[0].row - 1
    return min([end, *(line.row for line in lines if line.kind in ("total", "sum") and line.row > first)])


def _is_half_a_row(line: Line, layout: Layout) -> bool:
    """Whether it lacks the odds or the payout. A whole number with no payout may be the weight of the losses."""
    share = line.cells[layout.share]
    return not share or not (line.cells[layout.payout] or re.fullmatch(r"\d+([ ,.']\d{3})*", share))


def _check_whole(grid: Grid, layout: Layout, lines: Sequence[Line]) -> None:
    """Refuse a prize that stands beside a JSON list, or a number whose thousands have slid into the next column."""
    for key in grid.source.beside:
        owner, _, name = key.rpartition(".")
        if name == layout.share.title and f"{owner}.{layout.payout.title}" in grid.source.beside:
            raise error_at(grid.place, f"{short_repr(owner)} is a prize that stands outside the list: move it in")
    at = max(layout.share, layout.payout) + 1
    if grid.source.delimiter == "," and at < len(grid.titles):
        digits = [line for line in lines if line.cells[at][:1].isdigit()]
        are_thousands = len(digits) < len(lines) and all(re.fullmatch(r"\d{3}", line.cells[at]) for line in digits)
        if are_thousands and (cut := [line for line in digits if line.cells[at][0] == "0"]):
            raise grid.error(cut[0].row, at, "a ',' may have cut a cell in two: put that cell in quotes")


class PrizeRows:
    """A table's `prizes`, its `totals`, its `notes`, and `findings` about the rows that are no prizes.

    The `share` and the `payout` are columns. `chances` says how the shares are read; it is None if they are weights.
    """

    def __init__(self, path: Path, given: Mapping[str, Any]) -> None:
        self.options = options = Options(given)
        self.grid = grid = open_grid(path, options.columns, options.worksheet)
        rows = list(grid.rows())
        self.layout = layout = Layout(grid, rows, options.columns)
        self.share, self.payout = layout.share, layout.payout
        rows = leaving_out(rows, options.leave_out, layout.label, grid.place)
        every = list(lines_of(grid, rows, layout))
        if not any(line.kind in ("entry", "sum") for line in every):
            raise error_at(grid.place, f"there is no prize below the header in row {grid.header[0]}")
        _check_whole(grid, layout, every)
        self._selection = Selection(grid, every, options.where)
        self.prizes: list[Entry] = []
        self.totals: list[tuple[Line, Fraction]] = []
        self.findings = [f"{short_repr(name)} is left out, as was asked" for name in options.leave_out]

        lines = self._selection.lines
        closed_at = _closed_at(lines, layout)
        self.notes = [" ".join(line.cells) for line in lines if line.kind == "note"]
        above = [line for line in lines if line.kind == "entry" and line.row <= closed_at]
        self.chances = layout.chances([line.cells[layout.share] for line in above])
        lines = self._without_footer(lines, closed_at)
        self.payouts = layout.payouts([line.cells[layout.payout] for line in lines], options.price)
        self._readers: dict[int, Reader] = {layout.share: self.chances or read_weight, layout.payout: self.payouts}
        numeric = ((line.row, line.cells) for line in lines)
        self.decimal = decimal_mark(grid, numeric, self._readers, self._plausible(), options.decimal)
        for line in lines:
            self._take(line)
        self._selection.check_headings(layout, loses=not all(prize.payout for prize in self.prizes))
        self.findings += self._selection.check_shape(layout, self.prizes, by_chance=bool(self.chances))
        self._settle_last_rows()

    def listed(self) -> Fraction:
        """The total weight or probability of the prizes."""
        return sum((prize.share for prize in self.prizes), Fraction(0))

    def cells(self, at: int) -> list[str]:
        return [prize.line.cells[at] for prize in self.prizes]

    def numbers(self, at: int, read: Callable[[str, str], Printed] = read_signed) -> list[tuple[Entry, Printed]]:
        """The prizes that have a number in another column, with it."""
        found = []
        for prize in self.prizes:
            with suppress(OddsError):
                found.append((prize, read_cell(read, prize.line.cells[at], self.decimal)))
        return found

    def span(self, line: Line) -> tuple[Fraction, Fraction]:
        """The least and the most that would be rounded to a row's share. A whole weight is a count, and so exact."""
        number = read_cell(self.chances.written if self.chances else printed, line.cells[self.share], self.decimal)
        if self.chances:
            low, high = span(number)
            return low, min(high, max(low, Fraction(1))) if line.kind == "entry" else high
        return (number.value,) * 2 if number.value.denominator == 1 else span(number)

    def _plausible(self) -> dict[int, Callable[[Fraction], bool]]:
        if self.chances:
            return {self.share: lambda value: value <= 1}
        # A count has no decimals, so a mark in it parts the thousands.
        is_count = bool({*self.share.heading.nouns} & {*COUNTS.split(), "prizes"})
        return {self.share: lambda value: value >= 1000} if is_count else {}

    def _leave_out(self, line: Line, why: str = "is not a prize") -> None:
        self.findings.append(f"row {line.row} {why}, and was left out: {short_repr(line.text)}")

    def _looks_like_a_prize(self, line: Line) -> bool:
        share, payout = line.cells[self.share], line.cells[self.payout]
        return looks_numeric(share) and looks_paid(payout) and bool(self.chances or not is_chance(share))

    def _without_footer(self, lines: Sequence[Line], closed_at: int) -> list[Line]:
        """The entries and the totals. Below a total, only a later total can vouch for a row like a statistic."""
        last_total = max((line.row for line in lines if line.kind in ("total", "subtotal")), default=0)
        kept: list[Line] = []
        for line in lines:
            is_below = line.row > closed_at
            follows_a_total = is_below or any(other.kind == "subtotal" for other in kept[-1:])
            if line.kind == "header":
                self.findings.append(f"row {line.row} repeats the header: the rows around it were read as one table")
            elif line.kind == "note":
                self._leave_out(line)
            elif follows_a_total and self._is_footer(line, is_last=is_below and line.row > last_total):
                self._leave_out(line, "stands below the end of the table")
            else:
                kept.append(line)
        return kept

    def _is_footer(self, line: Line, is_last: bool) -> bool:
        if line.kind != "entry":
            return line.kind == "summary" or (is_last and line.kind == "sum")
        if self._looks_like_a_prize(line):
            return is_last and line.is_statistic and not self._selection.settles_sections
        return is_last or line.is_statistic

    def _read(self, line: Line, at: int) -> Fraction:
        cell = line.cells[at]
        try:
            return read_cell(self._readers[at], cell, self.decimal)
        except OddsError as error:
            if at == self.payout and re.fullmatch(r"\D+", cell):
                advice = f"if the payouts are in another column, give {naming('payout')}"
            elif at == self.share and re.match(r"1 ?: ?\d", cell):
                advice = f'if it means "1 in", give {self.share.naming("one-in")}'
            else:
                advice = "" if cell else f"; or if the table ends above this row, name {self.grid.range_advice()}"
                raise self.grid.error(line.row, at, reworded(error, f"{error}{advice}")) from None
            raise self.grid.error(line.row, at, f"{error}; {advice}", "columns") from None

    def _take(self, line: Line) -> None:
        share, written = self._read(line, self.share), line.cells[self.share]
        is_a_sum = line.kind == "sum" and len(self.prizes) > 1 and share == self.listed()
        if is_a_sum or line.kind not in ("entry", "sum"):
            self.totals.append((line, share))
            return
        if not self.chances and re.fullmatch(r"\d[.,]\d{3,}E\+\d+", written):
            problem = f"row {line.row}: a spreadsheet may have cut digits from the weight {written}"
            self.findings.append(Doubt(f"{problem}: write it in full"))
        self.prizes.append(Entry(line, self.layout.label_of(line.cells), share, self._read(line, self.payout)))

    def _settle_last_rows(self) -> None:
        """Rows like prizes below the last total are prizes or a footer, whichever the sums bear out."""
        if not self.totals or self._selection.settles_sections:
            return
        last, total = self.totals[-1]
        above = [prize for prize in self.prizes if prize.line.row < last.row]
        below = self.prizes[len(above) :]
        if not above or not below or last.kind == "subtotal":
            return
        whole = Fraction(1) if self.chances else self.options.total
        if sum(prize.share for prize in above) == whole:
            self.prizes = above
            for prize in below:
                self._leave_out(prize.line, "stands below the end of the table")
            return
        adds_the_losses = all(prize.payout for prize in above) and not any(prize.payout for prize in below)
        if self.listed() not in (whole, total) and not adds_the_losses:
            problem = f"are parted by the total in row {last.row}, and what follows it may be prizes or a footer"
            raise self._selection.several_sections(self.prizes, problem)
