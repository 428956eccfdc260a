"""Reels from a table with a column for each: strips of symbols, perhaps with weights, or counts of each symbol."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from oddsverify.arithmetic.reading import exact
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.keys import Counts
from oddsverify.readers.slots.labels import as_symbol, names_a_reel, names_stop_numbers, names_weights
from oddsverify.readers.slots.stops import (
    BLANK_ADVICE,
    check_is_one_set,
    doubts_about_stops,
    without_closing_remarks,
    without_unlabelled_total,
)
from oddsverify.readers.slots.strip_header import Symbols, split_at_header
from oddsverify.readers.slots.strip_layout import StripLayout
from oddsverify.readers.slots.table import SlotTable
from oddsverify.readers.tables.accounting import check_no_number_is_cut, lost_digits
from oddsverify.readers.tables.cells import DASHES, EMPTY_MARKS, Numbers, decimal_mark
from oddsverify.readers.tables.selecting import first_cell
from oddsverify.readers.tables.sources import Row, filled_rows
from oddsverify.readers.tables.totals import Summary, summary_kind

Strip = list[tuple[str, int]]  # Each stop's symbol and weight; or each symbol and its count.


def possible_symbols(table: SlotTable) -> set[str]:
    """Give the cells of a table of reels that may be stops: all but totals' labels, headings and stops' numbers.

    The pay table is read before the reels are, and needs these to tell which of its columns has the symbols.
    """
    cells = {cell for _, cells in table.rows for cell in cells if cell}
    headings = {cell for cell in cells if names_weights(cell) or names_a_reel(cell)}
    heading_rows = [cells for _, cells in table.rows if not headings.isdisjoint(cells)]
    numbering = {column for cells in heading_rows for column, cell in enumerate(cells) if names_stop_numbers(cell)}
    below_headings = {
        cell
        for _, cells in table.rows
        if headings.isdisjoint(cells)
        for column, cell in enumerate(cells)
        if cell and not (column in numbering and cell.isdecimal())
    }
    return {as_symbol(cell) for cell in below_headings if summary_kind(cell) is not Summary.TOTAL}


def _as_stops(table: SlotTable, known: Collection[str]) -> list[Row]:
    """The table's rows with each symbol spelt as the slot file has it, and with padding taken for empty cells.

    *Padding* is the text that fills out the shorter strips, as the setting of that name gives it.
    """
    padding = table.reference.names("padding")
    first = min(cells.index(first_cell(cells)) for _, cells in table.rows if any(cells))
    first_numbers = [cells[first] for _, cells in table.rows if cells[first].isdecimal()]
    has_stop_0 = first_numbers[:2] == ["0", "1"]  # Then the column numbers the stops, and its 0 is no padding.

    def as_stop(column: int, cell: str) -> str:
        is_empty = cell.lower() in EMPTY_MARKS and cell not in known
        is_padding = as_symbol(cell) in padding and not (column == first and has_stop_0)
        return "" if is_empty or is_padding else as_symbol(cell, known)

    return [(number, [as_stop(column, cell) for column, cell in enumerate(cells)]) for number, cells in table.rows]


def strip_in_a_row(table: SlotTable, known: Collection[str]) -> Strip | None:
    """Give a top reel's strip if the table is one row, as that reel lies on the screen. Give None for any other table.

    The row must have no gaps, and must start with a `known` symbol, so that a label is never taken for a stop.
    """
    rows = filled_rows(_as_stops(table, known))
    if len(rows) != 1 or table.columns or table.reference.settings.keys() - {"encoding"}:
        return None
    ((_, cells),) = rows
    columns = [column for column, cell in enumerate(cells) if cell]
    stops = cells[columns[0] : columns[-1] + 1]
    if stops[0] not in known or not all(stops):
        return None
    table.account_for(rows, columns)
    table.describe(f"a strip of {len(stops):,} stops along a row", rows)
    return [(symbol, 1) for symbol in stops]


def _read_count(text: str, decimal: str) -> Fraction:
    count = exact(text, decimal=decimal)
    if count < 0 or count.denominator > 1 or "%" in text:
        raise OddsError(f"{short_repr(text)} is no weight or count: write a whole number, 0 or more")
    return count


class StripTable:
    """The `reels` of a table. `known` are the symbols that the slot file gives a prize or a role."""

    def __init__(self, table: SlotTable, known: Collection[str]) -> None:
        self._table = table
        rows: Sequence[Row] = _as_stops(table, known)
        symbols = Symbols(rows, known)
        if not table.columns:
            table.header, rows = split_at_header(table, rows, symbols)
        body = without_closing_remarks(table, table.body(rows, known), symbols)
        check_is_one_set(table, filled_rows(body), symbols)
        layout = StripLayout(table, filled_rows(body), symbols)
        body = without_unlabelled_total(table, body, layout, symbols)
        self._body = filled_rows(body)
        counted = list(layout.weights.values()) if layout.symbols is None else layout.reels
        used = {*layout.reels, *counted}
        if layout.symbols is not None:
            used.add(layout.symbols)
        table.account_for(self._body, sorted(used))
        table.notes += doubts_about_stops(table, body, layout, symbols)

        written = dict(table.rows)  # A weight of 0 is no padding, and 1.000 is not the symbol 1.
        self._written = {number: written[number] for number, _ in self._body}
        self._numbers = self._read_numbers(counted)
        self.has_counts = layout.symbols is not None  # Its reels then say how many of each symbol, in no order.
        self.reels: list[Strip]
        if layout.symbols is None:
            self.reels = [self._strip(column, layout.weights.get(reel)) for reel, column in enumerate(layout.reels)]
            what = f"strips of {', '.join(f'{len(reel):,}' for reel in self.reels)} stops"
        else:
            self.reels = Counts(self._counts(layout.symbols, column) for column in layout.reels)
            what = f"counts of symbols that total {', '.join(f'{_weight_of(reel):,}' for reel in self.reels)}"
        self._check_totals(layout)
        table.describe(what, self._body)
        if not any(table.grid.titles):
            table.clauses.append("there is no header")

    def _read_numbers(self, columns: Sequence[int]) -> Numbers:
        """Give the reader of the weights or counts in these columns, once their decimal mark is settled.

        Raises `OddsError` for a number that a comma has cut in two, and doubts those that have lost digits.
        """
        grid = self._table.grid
        rows = list(self._written.items())
        check_no_number_is_cut(grid, rows, columns)
        for column in columns:
            self._table.notes += lost_digits(grid, column, ((number, cells[column]) for number, cells in rows))
        # With either mark, so that 1,500 is never taken for thousands only because a weight must be whole.
        readers = dict.fromkeys(columns, lambda text, decimal: exact(text, decimal=decimal))
        decimal = decimal_mark(grid, rows, readers, {}, self._table.setting("decimal", ()) if columns else None)
        return Numbers(grid, (), dict.fromkeys(columns, _read_count), decimal)

    def _count(self, number: int, column: int) -> int:
        return int(self._numbers.read(number, column, self._written[number][column]))

    def _strip(self, column: int, weights: int | None) -> Strip:
        """Give the stops in a `column`, weighed by the column `weights`, or else equally.

        A strip may end before the table does. Raises `OddsError` for a gap in it, which may be a blank or a slip.
        """
        length = sum(bool(cells[column]) for _, cells in self._body)
        if weights is not None and length != sum(bool(cells[weights]) for _, cells in self._body):
            raise self._table.refusal(self._body[0][0], weights, "a column of weights must be as long as its reel")
        strip = []
        for number, cells in self._body[:length]:
            if not cells[column]:
                raise self._table.refusal(
                    number, column, f"there is a gap inside this strip: close it, or {BLANK_ADVICE}"
                )
            strip.append((str(cells[column]), 1 if weights is None else self._count(number, weights)))
        return strip

    def _counts(self, symbols: int, column: int) -> Strip:
        """Give each symbol in the column `symbols` with its count in a reel's `column`, unless that count is 0."""
        counts: dict[str, int] = {}
        for number, cells in self._body:
            if not cells[symbols] or cells[symbols] in counts:
                raise self._table.refusal(number, symbols, "each row of counts must have a symbol of its own")
            is_none = not cells[column] or cells[column] in DASHES or cells[column].lower() == "none"
            counts[str(cells[symbols])] = 0 if is_none else self._count(number, column)
        return [(symbol, count) for symbol, count in counts.items() if count]

    def _check_totals(self, layout: StripLayout) -> None:
        """Doubt a total that is none of the numbers that may stand under a reel.

        Those are its length or its weight, and the sum or the product of those of all the reels.
        """
        weights = list(map(_weight_of, self.reels))
        lengths = list(map(len, self.reels)) if layout.symbols is None else weights
        grand_totals = [sum(lengths), sum(weights), math.prod(lengths), math.prod(weights)]
        by_column = {column: [lengths[reel], weights[reel]] for reel, column in enumerate(layout.reels)}
        by_column |= {column: [weights[reel], lengths[reel]] for reel, column in layout.weights.items()}
        self._table.check_totals(by_column, lambda column: [*by_column[column], *grand_totals])


def _weight_of(reel: Strip) -> int:
    return sum(weight for _, weight in reel)
