"""Reading the rows of a prize table into prizes and totals, and accounting for the rows that are neither.

A prize's *share* is its weight or its chance, and the *cycle* is what the shares are parts of. A *section* is a run of
prizes between totals, remarks or empty rows. A user who picks sections has said which rows count, so then no footer is
looked for.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from oddsverify.arithmetic.many_fractions import sum_of_fractions, sum_of_ratios
from oddsverify.arithmetic.reading import Printed, printed, tidy
from oddsverify.counting.progress import with_progress
from oddsverify.errors import OddsError, error_at, reworded, short_repr
from oddsverify.readers.prize_tables.layout import PrizeLayout
from oddsverify.readers.prize_tables.numbers import LOSS, Payouts, chances_in, payout_form, read_weight, writes_a_loss
from oddsverify.readers.prize_tables.options import Options
from oddsverify.readers.prize_tables.picking import Picked
from oddsverify.readers.prize_tables.prices import stated_prices
from oddsverify.readers.prize_tables.roles import COUNTS
from oddsverify.readers.prize_tables.row_kinds import Footers, RowKind, TableRow, classified, closing_row
from oddsverify.readers.tables.accounting import check_no_number_is_cut, unused_row
from oddsverify.readers.tables.cells import Numbers, Plausible, Reader, bare, decimal_mark, looks_numeric, read_cell
from oddsverify.readers.tables.headers import open_grid
from oddsverify.readers.tables.remedies import give, leave_out
from oddsverify.readers.tables.selecting import leaving_out
from oddsverify.readers.tables.sources import Row
from oddsverify.readers.tables.totals import Span, span_of
from oddsverify.readers.tables.units import MULTIPLES, UnitKind, one_unit, unit_said_in, units_beside

_IN_THE_FOOTER = "stands below the end of the table"
_WITH_ODDS = (RowKind.PRIZE, RowKind.TOTAL, RowKind.SUBTOTAL, RowKind.UNLABELLED)


class TablePrize(NamedTuple):
    """A prize: its `row`, its `label`, its `share` (a weight or a chance) and its gross `payout`."""

    row: TableRow
    label: str
    share: Fraction
    payout: Fraction


def total_share(prizes: Iterable[TablePrize]) -> Fraction:
    """The weight or the probability of some prizes together."""
    return sum_of_fractions(prize.share for prize in prizes)


def _plain(rows: Iterable[TableRow]) -> list[Row]:
    return [(row.number, row.cells) for row in rows]


class PrizeRows:
    """A table's `prizes`, its `totals` with their numbers, its `remarks`, and the `notes` that reading them gave.

    `share` and `payout` are the columns in use. `chances` reads the shares, and is None if they are weights.
    `payouts` reads the payouts, which are in a `unit`, if one is named. A round has a `price` in that unit.
    """

    def __init__(self, path: Path, given: Mapping[str, Any], is_feature: bool = False) -> None:
        self.options = Options(given, is_feature)
        self.grid = open_grid(path, self.options.columns, self.options.worksheet, self.options.encoding)
        written = list(with_progress(self.grid.rows(), "rows"))
        self.layout = PrizeLayout(self.grid, written, self.options.columns)
        self.share = self.layout.share
        self.payout = self.layout.payout
        self.notes = [f"{short_repr(name)} is left out, as was asked" for name in self.options.leave_out]
        self.remarks: list[TableRow] = []
        self.prizes: list[TablePrize] = []
        self.totals: list[tuple[TableRow, Fraction]] = []

        not_left_out = leaving_out(written, self.options.leave_out, self.layout.label, self.grid.place)
        self.picked = Picked(self.grid, list(classified(self.grid, not_left_out, self.layout)), self.options.where)
        rows = self._rows_with_odds(self.picked.rows)
        if not any(row.kind in (RowKind.PRIZE, RowKind.UNLABELLED) for row in rows):
            raise error_at(self.grid.place, f"there is no prize below the header in row {self.grid.header[0]}")
        self._settle_units(rows)
        self._read(rows)
        self._drop_footer()

    @cached_property
    def listed(self) -> Fraction:
        """The total weight or probability of the prizes."""
        return total_share(self.prizes)

    @property
    def cycle(self) -> Fraction:
        """What the shares are parts of. The part that no row has loses."""
        return Fraction(1) if self.chances else self.options.total or self.listed

    @cached_property
    def mean_payout(self) -> Fraction:
        """What a round pays on average, in the unit of the payouts."""
        ratios = ((prize.share.as_integer_ratio(), prize.payout.as_integer_ratio()) for prize in self.prizes)
        paid = sum_of_ratios((share[0] * payout[0], share[1] * payout[1]) for share, payout in ratios)
        return paid / (self.cycle or 1)

    @property
    def are_counts(self) -> bool:
        """Whether the shares are headed as counts of things, such as tickets, and so should be whole."""
        return not self.chances and not {*COUNTS.split(), "prizes"}.isdisjoint(self.share.heading.nouns)

    def cells(self, column: int) -> list[str]:
        """The prizes' cells in a column."""
        return [prize.row.cells[column] for prize in self.prizes]

    def texts_around(self) -> list[str]:
        """The table's caption, titles and remarks, and any unit that stands beside a JSON list."""
        rows = [*(cells for _, cells in self.grid.above), *(row.cells for row in self.remarks)]
        source = self.grid.source
        texts = [" ".join(cells).strip() for cells in rows]
        return [source.caption.strip(), *texts, *units_beside(source, ("unit", "units", "currency"))]

    def written_share(self, row: TableRow) -> Printed:
        """A row's share, with how finely it is written."""
        read: Callable[[str, str], Printed] = self.chances.written if self.chances else printed
        return read_cell(read, row.cells[self.share], self.decimal)

    def span(self, prize: TablePrize) -> Span:
        """The least and the most that would be rounded to a prize's share. A whole weight is a count, and so exact."""
        if not self.chances and prize.share.denominator == 1:
            return prize.share, prize.share
        low, high = span_of(self.written_share(prize.row))
        return low, min(high, max(low, Fraction(1))) if self.chances else high

    def _rows_with_odds(self, rows: Sequence[TableRow]) -> list[TableRow]:
        """Give the prizes and the totals, and set the other rows aside as remarks. This also sets `chances`.

        Only the prizes above the closing total tell whether the odds are chances, since a footer may have "96%" under a
        column of weights. A row below that total is kept only if it has both the odds and the payout of a prize.
        """
        end = closing_row(rows) or max((row.number for row in rows), default=0)
        body = [row for row in rows if row.kind is RowKind.PRIZE and row.number <= end and row.cells[self.payout]]
        self.chances = chances_in(self.share, self.layout.share_role, (row.cells[self.share] for row in body))
        footers = Footers(self.layout, by_chance=bool(self.chances))
        with_odds = []
        for row in footers.settled(rows, has_footer=not self.picked.sections):
            is_below = row.number > end
            if row.kind is RowKind.HEADER:
                self.notes.append(f"row {row.number} repeats the header: the rows around it were read as one table")
            elif row.kind not in _WITH_ODDS:
                self._set_aside(row, _IN_THE_FOOTER if row.kind is RowKind.STATISTIC else "is not a prize")
            elif is_below and row.kind is RowKind.PRIZE and not footers.looks_like_a_prize(row):
                self._set_aside(row, _IN_THE_FOOTER)
                has_only_a_payout = not row.cells[self.share] and looks_numeric(row.cells[self.payout])
                if has_only_a_payout or footers.may_be_the_losses(row):
                    self._doubt_unused(row, "it has half of a prize")
            else:
                with_odds.append(row)
        return with_odds

    def _set_aside(self, row: TableRow, why: str) -> None:
        self.remarks.append(row)
        self.notes.append(f"row {row.number} {why}, and was left out: {short_repr(row.text)}")

    def _doubt_unused(self, row: TableRow, evidence: str) -> None:
        advice = f"{give({leave_out([row.number]): 'it is no prize'})}; or write it in full above the total"
        self.notes.append(unused_row(self.grid, row.number, evidence, advice))

    def _settle_units(self, rows: Sequence[TableRow]) -> None:
        """Settle the decimal mark, the unit of the payouts, and the price of a round in it."""
        prizes = _plain(row for row in rows if row.kind is RowKind.PRIZE)
        check_no_number_is_cut(self.grid, prizes, [self.share, self.payout])
        form = payout_form(self.payout, self.layout.payout_role, self.payout in self.layout.named)
        # The price cannot be read until the decimal mark is known, so 1 stands in for it.
        readers = self._readers(Payouts(self.payout, form, price=Fraction(1)))
        self.decimal = decimal_mark(self.grid, _plain(rows), readers, self._plausible(), self.options.decimal)
        self.unit, doubts = one_unit(self.grid, self.payout, self._payouts_with_units(prizes))
        self.notes += doubts
        if self.unit is None and (form in ("to-one", "percent") or self.payout.heading.head.startswith("mult")):
            self.unit = MULTIPLES
        if self.unit is None:
            self.unit = next(filter(None, map(unit_said_in, self.texts_around())), None)
        self.stated_prices = list(
            stated_prices(self.grid, self.layout.others, prizes, _plain(self.remarks), self.decimal)
        )
        self.price = self.options.cost or self._own_price() or Fraction(1)
        self.payouts = Payouts(self.payout, form, self.price)

    def _payouts_with_units(self, prizes: Sequence[Row]) -> Iterator[tuple[int, str]]:
        """Each row's payout as it is written, and then with the unit that a column such as Currency gives it."""
        yield from ((number, cells[self.payout]) for number, cells in prizes)
        for column in self.layout.others:
            if column.heading.name in ("unit", "units", "currency"):
                yield from ((number, f"{bare(cells[self.payout])} {cells[column]}") for number, cells in prizes)

    def _own_price(self) -> Fraction | None:
        """Give the price that the table states in the unit of its payouts, or None unless it has just one.

        Multiples of the stake need no price, and neither does a slot's feature, which is free.
        """
        certain = [price for price in self.stated_prices if price.is_certain]
        if self.options.is_feature or len({price.value for price in certain}) != 1:
            return None
        if self.unit is None:  # Beside a price of 50p, bare prizes may as well be pounds as pence.
            is_small_change = any(price.unit and price.unit.kind is UnitKind.SCALED for price in certain)
            return None if is_small_change else certain[0].value
        takes_a_bare_price = self.unit.kind in (UnitKind.MONEY, UnitKind.CREDITS)
        fit = all(price.unit.is_like(self.unit) if price.unit else takes_a_bare_price for price in certain)
        return certain[0].value if fit else None

    def _readers(self, payouts: Payouts) -> dict[int, Reader]:
        return {self.share: self.chances or read_weight, self.payout: payouts}

    def _plausible(self) -> Plausible:
        """Give the test, if there is one, that rules out one reading of a share such as 1,500 or 0.125."""
        if self.chances:
            return {self.share: lambda value: value <= 1}
        # A count has no decimals, so a mark in it separates the thousands.
        return {self.share: lambda value: value >= 1000} if self.are_counts else {}

    def _read(self, rows: Sequence[TableRow]) -> None:
        """Fill `prizes` and `totals` from these rows. One with only odds is a total if it adds up those above."""
        numbers = Numbers(self.grid, (), self._readers(self.payouts), self.decimal)
        writes_losses = self.payouts.are_net and any(writes_a_loss(row.cells[self.payout]) for row in rows)
        for row in with_progress(rows, "rows"):
            share = self._number(numbers, row, self.share)
            is_a_sum = row.kind is RowKind.UNLABELLED and self._is_a_sum(share)
            if is_a_sum or row.kind in (RowKind.TOTAL, RowKind.SUBTOTAL):
                self.totals.append((row, share))
                continue
            label = self.layout.label_of(row.cells)
            payout = self._number(numbers, row, self.payout)
            is_net_zero = self.payouts.are_net and payout == self.price
            if is_net_zero and not writes_losses:
                payout = self._net_zero(row, label)
            self.prizes.append(TablePrize(row, label, share, payout))

    def _is_a_sum(self, share: Fraction) -> bool:
        """Whether a share adds up the prizes that have been read, or repeats a total."""
        totals = [total for _, total in self.totals]
        return len(self.prizes) > 1 and share in (total_share(self.prizes), *totals)

    def _number(self, numbers: Numbers, row: TableRow, column: int) -> Fraction:
        """Give the number in a cell. The `OddsError` for an empty cell, or for odds like 1:25, gets a remedy added."""
        cell = row.cells[column]
        try:
            return numbers.read(row.number, column, cell)
        except OddsError as error:
            if not cell:
                advice = f"{give({leave_out([row.number]): 'the row is no prize'})}, or name {self.grid.range_advice()}"
            elif column == self.share and re.match(r"1 ?: ?\d", cell):
                advice = give({self.share.naming("one-in"): 'it means "1 in"'})
            else:
                raise
            raise reworded(error, f"{error}; or {advice}") from None

    def _net_zero(self, row: TableRow, label: str) -> Fraction:
        """Give the gross payout of a net win of 0, in a table that writes no loss as "lose" or as a negative number.

        There a 0 may be a push or a loss. It is a loss if its `label` says so, and a push if the user named the column
        as net, or the cell says so in words. Otherwise this raises `OddsError`.
        """
        if LOSS.fullmatch(tidy(label)):
            return Fraction(0)
        if self.layout.payout_role == "net" or not looks_numeric(row.cells[self.payout]):
            return self.price
        advice = f'write "lose" for a loss, or {give({self.payout.naming("net"): "it is a push"})}'
        problem = f"under a heading of net wins, 0 may be a loss or a push: {advice}"
        raise self.grid.error(row.number, self.payout, problem, "columns")

    def _drop_footer(self) -> None:
        """Set aside the prizes below a total that has reached the whole cycle, which leaves no room for them.

        Each is doubted too, unless its share is the whole or that of all the winners, as a statistic's may be.
        """
        whole = Fraction(1) if self.chances else self.options.total
        if not self.totals or self.picked.sections or self.options.overlapping:
            return
        last_total, _ = self.totals[-1]
        above = [prize for prize in self.prizes if prize.row.number < last_total.number]
        if last_total.kind is RowKind.SUBTOTAL or total_share(above) != whole:
            return
        hits = total_share(prize for prize in above if prize.payout)
        for prize in self.prizes[len(above) :]:
            self._set_aside(prize.row, _IN_THE_FOOTER)
            if prize.share not in (hits, whole):
                self._doubt_unused(prize.row, "it has odds and a payout")
        self.prizes = above
