"""A slot's pay table: a row for each symbol and a column for each length, or a row for each prize."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from oddsverify.arithmetic.reading import amount, exact, tidy
from oddsverify.errors import OddsError, short_repr, unknown
from oddsverify.games.slots.paying.ranges import CountRange, PaysWithRanges
from oddsverify.readers.slots.labels import as_symbol, counts_up
from oddsverify.readers.slots.table import Table
from oddsverify.readers.tables.cells import decimal_mark, looks_numeric, names_money, read_cell
from oddsverify.readers.tables.grids import Grid
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.selecting import first_cell, names_a_game
from oddsverify.readers.tables.sources import Row, letters

_SYMBOLS = ("symbol", "symbols", "sym", "name", "symbolname", "icon", "id", "symbolid", "code", "symbolcode", "")
_LENGTHS = ("length", "len", "count", "kind", "ofakind", "match", "matches", "run", "runlength", "n", "number", "oak")
_PRIZES = ("prize", "pay", "pays", "payout", "win", "award", "credits", "value", "multiplier", "amount")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_LENGTH = re.compile(
    rf"(?:x|pays?|payout|win|prize|line|{'|'.join(_LENGTHS)})? ?(\d\d?)(?: 0+)? ?"
    r"(?:x|of a kind|of kind|oak|o a k|kind|k|in a row|in line|symbols?|match|matches|matching|reels?)?"
    r"(?: pays?| payout)?"
)
_UP_TO = re.compile(r"(?<=\d) ?(?:[-–—]|to) ?(\d\d?)\b")
_IN_BETS = re.compile(r"(\b(x|times|multiples? of|in) |\()(the |your )?(total |base )?(bet|stake)s?\b(?! (per )?line)")
_NO_ENTRY = ("", "-", "–", "—", "n/a", "na")


def length_in(cell: str) -> int | None:
    """From 3, x3 or "3 of a kind", or the least of 8-9 or 12+. "More than 2" is none."""
    text = words(_UP_TO.sub("", cell))
    for number, word in enumerate(_NUMBERS, start=1):
        text = re.sub(rf"\b{word}\b", str(number), text)
    found = None if re.search("[<≤]|>(?!=)", cell) else _LENGTH.fullmatch(text)
    return int(found[1]) or None if found else None


def _read_prize(text: str, decimal: str) -> Fraction:
    if "%" in text or " in " in tidy(text):
        raise OddsError(f"{short_repr(text)} is a chance, where a prize in credits is wanted")
    return amount(exact(text, decimal=decimal), "a prize")


def _named(titles: Sequence[str], names: Sequence[str]) -> list[int]:
    return [at for at, title in enumerate(titles) if read_heading(title).name in names]


class PayTable:
    """`pays` by symbol and length. `known` are the symbols that the strips show, or that the slot file gives a role.

    The lengths of runs follow one another. Those of a slot that pays `by_count` need not.
    """

    def __init__(self, table: Table, known: Collection[str], by_count: bool) -> None:
        self._table, self._known, self._by_count = table, known, by_count
        self._rows = [row for row in table.rows if any(row[1])]
        self._at = table.columns or self._find_roles()
        others = self._at.keys() - {"symbol"}
        if "symbol" not in self._at or not (others == {"length", "prize"} or (others and all(map(length_in, others)))):
            raise OddsError("the key columns of pays has symbol, and either length and prize, or lengths such as 3")
        self._body = [row for row in table.body(self._rows, known, self._at["symbol"]) if any(row[1])]
        self._check_is_one_table()
        self._check_widths()
        self._ranges: list[CountRange] = []
        self.pays = PaysWithRanges(self._read(), self._ranges, table.source.place)
        if not self.pays:
            raise table.error(self._body[-1][0], None, "it has no prize")
        lengths = ", ".join(map(str, sorted({length for prizes in self.pays.values() for length in prizes})))
        what = f"{len(self.pays)} symbols, in credits, for {'counts' if by_count else 'runs'} of {lengths}"
        table.describe(what, self._body)

    def _find_roles(self) -> dict[str, int]:
        """The column of each role: "symbol", "length", "prize", or the length that its prizes are for."""
        for at, header in enumerate(self._rows[:-1] if self._table.setting("header") is not False else ()):
            if roles := self._wide(header, self._rows[at + 1 :]) or self._long(header, self._rows[at + 1 :]):
                self._table.header = header
                return roles
        return self._bare()

    def _symbol_column(self, header: Row, body: Sequence[Row], taken: Collection[int]) -> int | None:
        """Of the columns that are left, the one with the symbols."""
        number, titles = header
        filled = [at for at in range(len(titles)) if at not in taken and any(cells[at] for _, cells in body)]
        if (said := self._table.setting("symbols", ())) is not None:
            if chosen := [at for at in filled if said in (titles[at], letters(at))]:
                return chosen[0]
            problem = unknown("column of symbols", said, (titles[at] or letters(at) for at in filled))
            raise self._table.error(number, None, problem, "symbols")
        named = [at for at in filled if at in _named(titles, _SYMBOLS)] or filled
        if len(named) > 1:
            choices = {titles[at] or letters(at): f"the strips use column {letters(at)}" for at in named}
            raise self._table.unclear(number, "several columns may hold the symbols", "symbols", choices)
        return named[0] if named else None

    def _is_header(self, header: Row, below: Sequence[str], lengths: Mapping[int, int]) -> bool:
        """A row of prizes, such as "A, 3, 4, 5", looks the same but for its first cell and the rows around it."""
        number, titles = header
        if not number or any(read_heading(titles[at]).name for at in _named(titles, _SYMBOLS)):
            return True
        if any(cells[0] and looks_numeric(cells[max(lengths)]) for row, cells in self._rows if row < number):
            return False
        labels = [at for at, title in enumerate(titles) if title and at not in lengths]
        starts_with_a_symbol = any(titles[at] in self._known for at in labels)
        are_consecutive = sorted(lengths.values()) == list(range(min(lengths.values()), max(lengths.values()) + 1))
        if self._table.settings.keys() & {"symbols", "header"}:
            return are_consecutive or (min(lengths) > 0 and not starts_with_a_symbol)
        if starts_with_a_symbol or not (are_consecutive or self._by_count):
            return False
        heads_symbols = any(as_symbol(below[at]) in self._known for at in labels)
        are_spelt_out = not any(re.fullmatch(r"[\d.,]+ ?[x×]?", titles[at]) for at in lengths)
        has_empty_corner = not any(titles[: min(lengths)]) and min(lengths) > 0
        return heads_symbols or are_spelt_out or has_empty_corner

    def _wide(self, header: Row, body: Sequence[Row]) -> dict[str, int]:
        number, titles = header
        lengths = {at: length for at, title in enumerate(titles) if (length := length_in(title))}
        if not lengths or not self._is_header(header, body[0][1], lengths):
            return {}
        if len(set(lengths.values())) < len(lengths):
            raise self._table.refusal(number, None, "two columns are for one length")
        if (symbols := self._symbol_column(header, body, lengths)) is None:
            raise self._table.refusal(number, None, "no column below this header holds the symbols")
        for at, title in enumerate(titles):
            column = [cells[at] for _, cells in body]
            is_a_name = (at < symbols and counts_up(column)) or (title and at in _named(titles, _SYMBOLS))
            if not is_a_name and at not in (symbols, *lengths) and any(map(looks_numeric, column)):
                raise self._table.refusal(number, at, f"{short_repr(title)} heads numbers, but is no length such as 3")
        return {"symbol": symbols} | {titles[at]: at for at in lengths}

    def _long(self, header: Row, body: Sequence[Row]) -> dict[str, int]:
        lengths, prizes = _named(header[1], _LENGTHS), _named(header[1], _PRIZES)
        if not len(lengths) == len(prizes) == 1 or (at := self._symbol_column(header, body, lengths + prizes)) is None:
            return {}
        return {"symbol": at, "length": lengths[0], "prize": prizes[0]}

    def _bare(self) -> dict[str, int]:
        """With no header, only a symbol that stands in several rows shows that each row is one prize."""
        table, (number, cells) = self._table, self._rows[0]
        first = cells.index(first_cell(cells))
        entries = {(row[first], length_in(row[-2])) for _, row in self._rows if len(row) == first + 3}
        is_long = all(length for _, length in entries) and len(dict(entries)) < len(entries) == len(self._rows)
        if not is_long or table.settings.get("header"):
            problem = f"no header says which length each prize is for, as this is {short_repr(', '.join(cells))}"
            if cells[first + 2 :] and all(map(length_in, cells[first + 1 :])) and "symbols" not in table.settings:
                problem += f": {table.advice('symbols', {letters(first): 'this row is the header'})}"
            raise table.refusal(number, None, problem)
        return {"symbol": first, "length": first + 1, "prize": first + 2}

    def _check_is_one_table(self) -> None:
        (header, titles), symbols = self._table.header, self._at["symbol"]
        for number, cells in self._body:
            if cells[symbols] == titles[symbols] != "":
                raise self._table.refusal(number, None, "this row is a second header")
        for at, title in enumerate(titles):
            if names_a_game(read_heading(title)) and len({cells[at] for _, cells in self._body} - {""}) > 1:
                raise self._table.refusal(header, at, f"the column {short_repr(title)} tells several modes apart")

    def _check_widths(self) -> None:
        """A row that stops short of the longest run's column may have left out its first prizes, and not its last."""
        longest = self._at[max(self._at, key=lambda role: length_in(role) or 0)]
        for number, cells in self._body:
            if self._table.widths.get(number, len(cells)) <= longest and any(map(looks_numeric, cells[1:])):
                problem = f"row {number} has fewer cells than there are lengths, and was read from the left"
                self._table.doubt(problem, "give it an empty cell for each length that has no prize")

    def _prize_cells(self) -> Iterator[tuple[Row, str, int]]:
        """Each prize's row, its length as written, and its column."""
        for row in self._body:
            if "length" not in self._at:
                yield from ((row, role, at) for role, at in self._at.items() if role != "symbol")
            elif row[1][self._at["length"]] or row[1][self._at["prize"]]:
                yield row, row[1][self._at["length"]], self._at["prize"]

    def _read(self) -> dict[str, dict[int, Fraction]]:
        table, grid, symbols = self._table, Grid(self._table.source, self._table.header), self._at["symbol"]
        readers = dict.fromkeys((at for _, _, at in self._prize_cells()), _read_prize)
        mark = decimal_mark(grid, self._body, readers, {}, table.setting("decimal", ()))
        pays: dict[str, dict[int, Fraction]] = {}
        for (number, cells), written, at in self._prize_cells():
            if (length := length_in(written)) is None:
                raise table.refusal(number, self._at["length"], f"{short_repr(written)} is no length such as 3 or x3")
            if cells[at].lower() in _NO_ENTRY:
                continue
            if not (symbol := as_symbol(cells[symbols], self._known)):
                raise table.refusal(number, symbols, "this prize has no symbol")
            if length in pays.setdefault(symbol, {}):
                raise table.refusal(number, None, f"{length} of {short_repr(symbol)} has a prize already")
            if table.source.delimiter == "," and re.fullmatch(r"[1-9]\d{0,2},0\d\d", ",".join(cells[at : at + 2])):
                raise grid.error(number, at, "a ',' may have cut a cell in two: put that cell in quotes")
            try:
                pays[symbol][length] = read_cell(_read_prize, cells[at], mark)
            except OddsError as error:
                raise grid.error(number, at, error) from None
            if (up_to := _UP_TO.search(written)) and pays[symbol][length]:
                self._ranges.append(CountRange(symbol, length, int(up_to[1])))
        # Zeros before a symbol's first prize only fill the table. One after it says that the longer run pays nothing.
        firsts = {symbol: min(filter(prizes.get, prizes)) for symbol, prizes in pays.items() if any(prizes.values())}
        return {symbol: {n: prize for n, prize in pays[symbol].items() if n >= firsts[symbol]} for symbol in firsts}

    def check_unit(self, is_credit_a_bet: bool) -> None:
        """Any text of the table may speak of bets. Money counts only in the prizes and their headings."""
        table, titles = self._table, self._table.header[1]
        above = [row for row in self._rows if row[0] <= table.header[0]]
        texts = [cell for _, cells in (*above, *self._body) for cell in cells if "scatter" not in cell.lower()]
        in_bets = [text for text in texts if _IN_BETS.search(words(text.replace("×", " x "))) and not is_credit_a_bet]
        in_money = [
            text for row, _, at in self._prize_cells() for text in (titles[at], row[1][at]) if names_money(text)
        ]
        if said := in_bets or in_money:
            cost = "cost = 1" if in_bets else "the total bet in money as the cost, and take the currency off"
            problem = f"its prizes were read as credits, but it says {short_repr(said[0])}"
            table.doubt(problem, f"write them in credits; or if all the slot's pay tables are so, write {cost}")

    def check_scatters(self, scatters: Collection[str]) -> None:
        if both := [symbol for symbol in self.pays if symbol in scatters]:
            problem = f"the prizes of the scatter {', '.join(map(short_repr, both))} were read as prizes for runs"
            leave_out = self._table.spelt("leave_out", both)
            self._table.doubt(problem, f"if they only repeat the scatter's own, write {leave_out}")
