"""A slot's pay table: its prizes by symbol and length, and the unit that they are in.

A *length* is how many symbols win a prize. A slot counts its prizes in *credits*. The *total bet* is what a spin costs
in credits, which is one for each line unless the slot gives a cost. So prizes that are written in total bets must be
multiplied by it, and prizes in any other unit would give a wrong return.

A *long* table has a row for each prize, and the columns "symbol", "length" and "prize". A *wide* one has a row for each
symbol, and a column for each length. A *remark* is any text in the table or its caption that is no prize.
"""

import re
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

from oddsverify.arithmetic.reading import amount, exact, tidy
from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.paying.ranges import CountRange, PaysWithRanges
from oddsverify.options import spelt
from oddsverify.readers.slots.labels import as_symbol
from oddsverify.readers.slots.pay_layout import UP_TO, PayLayout, length_in
from oddsverify.readers.slots.table import SlotTable
from oddsverify.readers.tables.accounting import check_no_number_is_cut
from oddsverify.readers.tables.cells import DASHES, EMPTY_MARKS, Numbers, looks_numeric
from oddsverify.readers.tables.headers import title_over_range
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.remedies import give, give_one_value
from oddsverify.readers.tables.selecting import names_a_game
from oddsverify.readers.tables.sources import filled_rows
from oddsverify.readers.tables.units import (
    BETS,
    CREDITS,
    MULTIPLES,
    TOTAL_BETS,
    Unit,
    split_unit,
    unit_of_heading,
    unit_said_in,
    units_beside,
)

# A remark that speaks of every prize, as "All pays are x total bet" does, and "Bonus pays x total bet" does not.
_OF_EVERY_PRIZE = re.compile(
    r"(note )?(all )?(line |symbol )?(pays|prizes|wins|payouts|values|awards|pay ?table|symbols?)? ?(are )?"
    r"(shown |given |stated |quoted )?(as |in )?\(?(x|times|multiples of|multiplied by|in) (the |your )?total \w+\)?"
)
# The words that lead up to the amount of a bet, as in "total bet: ", "stake per line = " or "a bet of $".
_BET = r"(?:(?:(?:total|line) (?:bet|stake)|(?:bet|stake) per (?:line|spin))[ :=]+|an? (?:bet|stake|wager) of [$€£]?)"
_AMOUNT = r"\d{1,9}(?:[.,]\d{1,2})?"
# The bet for which the prizes are shown, as in "Total bet: 20" or "at 5 coins per line". The amount comes `after`
# the words or `before` them. One that is followed by "x" is a multiplier, and no bet.
_STATED_BET = re.compile(
    rf"{_BET}(?P<after>{_AMOUNT})\b(?! ?[x×])"
    rf"|\b(?:at|for|on) (?:an? )?[$€£]?(?P<before>{_AMOUNT})(?: coins?| credits?)? (?:(?:per|a) line|(?:total )?bet)\b"
)
_TIMES_THE_LINE_BET = re.compile(r"\b(x|times|multiplied by|multiples of) (the |your )?(line bet|bet per line)")
# The advice for a symbol whose row gives it a role that the slot file does not.
_FOR_A_ROLE = {
    "wild": "list it in wilds",
    "scatter": "give it its prizes in scatters, in total bets, and leave its row out; or list it in triggers",
}
_MOST_ROLE_CHARACTERS = 100  # A role is named in a cell's first few words, so no more of a long cell is searched.
_MOST_REMARK_CHARACTERS = 500  # This bounds the time that the patterns take on one very long row.
# How many of each unit make one bet.
_SCALES = {"tenth": 10, "hundredth": 100}


class _PrizeCell(NamedTuple):
    """A cell that holds a prize, with its place, and with its symbol and its length as they are written."""

    row: int
    column: int
    cell: str
    symbol: str
    length: str


def _read_prize(text: str, decimal: str) -> Fraction:
    """Read a prize with this `decimal` mark. Raises `OddsError` for a chance, such as "5%" or "1 in 20"."""
    if "%" in text or " in " in tidy(text):
        raise OddsError(f"{short_repr(text)} is a chance, where a prize in credits is wanted")
    return amount(exact(text, decimal=decimal), "a prize")


def _role_said(title: str, cell: str) -> str | None:
    """The role, "wild" or "scatter", that a cell gives its row's symbol: by itself, or as a "yes" under its title."""
    if words(title).endswith(" by"):  # As in "Substituted by", which names another symbol.
        return None
    is_a_yes = cell.lower() in ("true", "yes", "y")
    statement = title if is_a_yes else cell
    # Only the first clause counts: "Wild, except for the scatter" describes a wild.
    first_clause = re.split(r"[,;.(:]", statement[:_MOST_ROLE_CHARACTERS])[0]
    said = words(first_clause).removeprefix("is ").removesuffix(" symbol")
    if said.startswith("substitutes "):
        return "wild"
    return said if said in _FOR_A_ROLE else None


class PayTable:
    """The `pays` of a table, by symbol and length. They are as written, until `convert_to_credits` has been called.

    `known` are the symbols that the strips show, or that the slot file gives a role. `by_count` says that a length is
    a count of symbols, and not a run along the reels. Doubts are added to the notes of the `table`.
    """

    def __init__(self, table: SlotTable, known: Collection[str], by_count: bool) -> None:
        self.table = table
        # The keys are "symbol", and either "length" and "prize", or each length as it is written, such as "x3".
        self._columns = PayLayout(table, known, by_count).columns
        body = table.body(table.rows, known, self._columns["symbol"])
        self._body = filled_rows(body)
        self._check_is_one_table()
        self._cells = list(self._prize_cells(known))
        table.account_for(self._body, list(self._columns.values()))  # It doubts cells that might be missed or misread.
        self._doubt_short_rows()
        self.pays = self._read()
        lengths = ", ".join(map(str, sorted({length for prizes in self.pays.values() for length in prizes})))
        paying = sum(map(bool, self.pays.values()))
        table.describe(f"{paying} symbols, for {'counts' if by_count else 'runs'} of {lengths}", self._body)

    def _check_is_one_table(self) -> None:
        """Raise `OddsError` if the header comes again, or a column like "Mode" has several values.

        Either shows the prizes of several modes, which must not be pooled.
        """
        header, titles = self.table.header
        symbols = self._columns["symbol"]
        for number, cells in self._body:
            if titles[symbols] and cells[symbols] == titles[symbols]:
                advice = f"if a second table starts here, name the first by {self.table.grid.range_advice()}"
                scatters = "Prizes of scatters go under the key scatters"
                raise self.table.grid.error(number, None, f"this row is a second header: {advice}. {scatters}")
        for column, title in enumerate(titles):
            if names_a_game(read_heading(title)) and len({cells[column] for _, cells in self._body} - {""}) > 1:
                raise self.table.refusal(header, column, f"the column {short_repr(title)} tells several modes apart")

    def _prize_cells(self, known: Collection[str]) -> Iterator[_PrizeCell]:
        """Yield the cells that hold prizes, in a table with a row for each prize or with a column for each length."""
        for number, cells in self._body:
            if "length" in self._columns:
                by_length = {cells[self._columns["length"]]: self._columns["prize"]}
            else:
                by_length = {role: column for role, column in self._columns.items() if role != "symbol"}
            symbol = str(as_symbol(cells[self._columns["symbol"]], known))
            for length, column in by_length.items():
                if cells[column] and cells[column] not in DASHES and cells[column].lower() not in EMPTY_MARKS:
                    yield _PrizeCell(number, column, cells[column], symbol, length)

    def _doubt_short_rows(self) -> None:
        """Doubt the first row of prizes that ends before the column of the longest run.

        Under "Symbol, 2, 3", the row "bat, 4" pays for 2. But its writer may have left out the empty cell, and meant 3.
        """
        # In a long table no key is a length, so this is merely the first of its columns that was named.
        longest_run = max(self._columns, key=lambda role: length_in(role) or 0)
        last_column = self._columns[longest_run]
        widths = self.table.written_widths  # By row, before rows were padded. It is empty for a worksheet.
        short = [prize.row for prize in self._cells if prize.row in widths and widths[prize.row] <= last_column]
        if short:
            problem = "this row has fewer cells than there are lengths, and was read from the left"
            advice = "give it an empty cell for each length that has no prize"
            self.table.notes.append(self.table.grid.doubt("missing-cells", short[0], None, f"{problem}: {advice}"))

    def _read(self) -> PaysWithRanges:
        """The prizes as they are written. Raises `OddsError` for one that lacks a symbol or a length, or repeats."""
        table = self.table
        columns = sorted({prize_cell.column for prize_cell in self._cells})
        check_no_number_is_cut(table.grid, self._body, columns)
        numbers = Numbers(table.grid, self._body, dict.fromkeys(columns, _read_prize), table.setting("decimal", ()))
        pays: dict[str, dict[int, Fraction]] = {}
        ranges = []
        sums = dict.fromkeys(columns, Fraction(0))
        for row, column, cell, symbol, written in self._cells:
            length = length_in(written)
            if length is None:
                raise table.refusal(row, self._columns["length"], f"{short_repr(written)} is no length such as 3 or x3")
            if not symbol:
                raise table.refusal(row, self._columns["symbol"], "this prize has no symbol")
            if length in pays.setdefault(symbol, {}):
                raise table.refusal(row, None, f"{length} of {short_repr(symbol)} has a prize already")
            prize = numbers.read(row, column, cell)
            pays[symbol][length] = prize
            sums[column] += prize
            # A length like "8-9" is filed under 8. Its end is kept, so that the slot can check that the ranges meet.
            if prize and (up_to := UP_TO.search(written)):
                ranges.append(CountRange(symbol, length, int(up_to[1])))
        # A row of totals may give either a column's sum or the number of rows.
        table.check_totals(columns, lambda summed: [sums[summed], len(self._body)])
        paying = {symbol: _from_the_first_prize(prizes) for symbol, prizes in pays.items() if any(prizes.values())}
        if not paying:
            raise table.grid.error(self._body[-1][0], None, "it has no prize")
        # A row of zeros says that its symbol is meant to pay nothing, and is no misspelling.
        blanks: dict[str, dict[int, Fraction]] = {symbol: {} for symbol in pays if symbol not in paying}
        return PaysWithRanges(paying | blanks, ranges, table.grid.place)

    def doubt_scatters(self, scatters: Collection[str]) -> None:
        """Doubt the rows of these symbols, which have prizes as scatters too."""
        if both := [symbol for symbol, prizes in self.pays.items() if prizes and symbol in scatters]:
            problem = f"the prizes of the scatter {', '.join(map(short_repr, both))} were read as prizes for runs"
            advice = give({spelt("leave_out", both): "they only repeat the scatter's own"})
            self.table.notes.append(self.table.grid.doubt("scatter-in-pays", 0, None, f"{problem}: {advice}"))

    def doubt_roles(self, with_roles: Collection[str]) -> None:
        """Doubt a symbol that its row calls a wild or a scatter, unless it is among those `with_roles` in the file."""
        symbol_column = self._columns["symbol"]
        for number, cells in self._body:
            symbol = as_symbol(cells[symbol_column], with_roles)
            titled_cells = list(zip(self.table.grid.titles, cells, strict=True))
            del titled_cells[symbol_column]  # A symbol that is merely called "Wild" is not said to be one.
            roles = (_role_said(title, cell) for title, cell in titled_cells)
            role = next(filter(None, roles), None)
            if role and symbol and symbol not in with_roles:
                problem = f"this row says that {short_repr(symbol)} is a {role}, but the slot file gives it no role"
                note = self.table.grid.doubt("undeclared-role", number, None, f"{problem}: {_FOR_A_ROLE[role]}")
                self.table.notes.append(note)

    def convert_to_credits(self, total_bet: Callable[[], Fraction]) -> None:
        """Multiply the prizes by the slot's total bet, in credits, if they are in total bets.

        The setting `unit` decides that, or else the table's own words do. `total_bet` is a function so that the slot's
        cost is read only for a table that needs it.
        """
        named = self.table.setting("unit", (CREDITS.name, TOTAL_BETS.name))
        is_in_total_bets = named == TOTAL_BETS.name if named else self._says_total_bets(total_bet)
        self.table.clauses.append(f"prizes are in {TOTAL_BETS.name if is_in_total_bets else CREDITS.name}")
        if not named and not is_in_total_bets:
            self._doubt_stated_bet(total_bet)
        if is_in_total_bets:
            for symbol, prizes in self.pays.items():
                self.pays[symbol] = {length: prize * total_bet() for length, prize in prizes.items()}

    def _says_total_bets(self, total_bet: Callable[[], Fraction]) -> bool:
        """Tell whether the table says of every prize that it is in total bets, and names no unit against that.

        If not, the prizes are read as credits, and the first text that names another unit is doubted. A bare "x" names
        none: it does not say whether it multiplies the line bet or the total bet.
        """
        # There are three units of multiples: MULTIPLES is a bare "x", BETS is "x bet", which may mean either bet, and
        # TOTAL_BETS is "x total bet". So BETS does not show total bets, but it does not contradict them.
        # Zero is the same in every unit, so it need not be written with one.
        prize_units = [self._unit_of(prize) for prize in self._cells if re.search("[1-9]", prize.cell)]
        said = {text: unit for text, unit in [*prize_units, *self._units_in_remarks()] if unit not in (None, MULTIPLES)}
        in_every_prize = all(unit is TOTAL_BETS for _, unit in prize_units)
        in_a_remark = any(_OF_EVERY_PRIZE.fullmatch(words(text.replace("×", " x "))) for text in said)
        if (in_every_prize or in_a_remark) and set(said.values()) <= {TOTAL_BETS, BETS}:
            return True
        for text, unit in said.items():
            if unit and unit is not CREDITS and not _is_a_credit(unit, total_bet()):
                choices = {CREDITS.name: "the slot's cost, or its number of lines, is in their unit"}
                if unit in (BETS, TOTAL_BETS):
                    choices = {TOTAL_BETS.name: "all are multiples of the total bet", CREDITS.name: "they are credits"}
                problem = f"its prizes were read as credits, but it says {short_repr(text)}"
                advice = give_one_value("unit", choices)
                self.table.notes.append(self.table.grid.doubt("unclear-unit", 0, None, f"{problem}: {advice}", "unit"))
                break
        return False

    def _doubt_stated_bet(self, total_bet: Callable[[], Fraction]) -> None:
        """Doubt a remark that the prizes are shown for some bet, unless that is a credit a line or the total bet.

        At any other bet they are no credits. A remark that prizes multiply the line bet settles that they are, and a
        least or greatest bet says nothing of them.
        """
        rows = (cells for number, cells in self.table.rows if number not in self.table.left_out)
        texts = [*self.table.grid.source.caption.splitlines(), *(" ".join(filter(None, cells)) for cells in rows)]
        remarks = [tidy(text[:_MOST_REMARK_CHARACTERS].replace("×", "x")) for text in texts]
        if any(map(_TIMES_THE_LINE_BET.search, remarks)):
            return
        for text, remark in zip(texts, remarks, strict=True):
            stated = _STATED_BET.search(remark)
            if not stated or re.search(r"\b(min|max)", remark):
                continue
            bet = Fraction((stated["after"] or stated["before"]).replace(",", "."))
            is_per_line = re.search(r"line bet|(per|a) line", stated[0])
            bet_in_credits = 1 if is_per_line else total_bet()
            if bet != bet_in_credits:
                problem = f"its prizes were read as credits, but it says {short_repr(text)}"
                as_credits = spelt("unit", CREDITS.name)
                advice = f"set the slot's cost to the total bet in the unit of the prizes, and give {as_credits}"
                self.table.notes.append(self.table.grid.doubt("unclear-unit", 0, None, f"{problem}: {advice}", "unit"))
                return

    def _unit_of(self, prize: _PrizeCell) -> tuple[str, Unit | None]:
        """The text that gives a prize its unit, which is its cell or else its heading, and that unit."""
        _, unit = split_unit(prize.cell)
        if unit not in (None, MULTIPLES):
            return prize.cell, unit
        title = self.table.grid.titles[prize.column]
        return title, unit_of_heading(title)

    def _units_in_remarks(self) -> Iterator[tuple[str, Unit | None]]:
        """Each text that is no prize, with the unit that it speaks of. One about scatters is not about this table."""
        prizes = {prize.cell for prize in self._cells}
        source = self.table.grid.source
        # A unit may be stated outside the table: in a title just above its range, or beside a JSON list, under "unit".
        rows = [*title_over_range(source, self.table.rows[0]), *self.table.rows]
        texts = [cell for number, cells in rows if number not in self.table.left_out for cell in cells]
        for text in [*source.caption.splitlines(), *texts, *units_beside(source, ("unit", "units"))]:
            if text not in prizes and not looks_numeric(text) and "scatter" not in text.lower():
                yield text, unit_said_in(text)


def _is_a_credit(unit: Unit, total_bet: Fraction) -> bool:
    """Whether a unit is what a credit is anyway: a bet where a spin costs 1, or a tenth where it costs 10."""
    if unit in (BETS, TOTAL_BETS):
        return total_bet == 1
    return total_bet == _SCALES.get(unit.name.removesuffix("s"))


def _from_the_first_prize(prizes: dict[int, Fraction]) -> dict[int, Fraction]:
    """Give a symbol's prizes by length, without the zeros before its first prize, which only fill the table.

    A zero after that prize is kept: it says that the longer run pays nothing.
    """
    first = min(length for length, prize in prizes.items() if prize)
    return {length: prize for length, prize in prizes.items() if length >= first}
