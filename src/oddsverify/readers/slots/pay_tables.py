"""A slot's pay table: a row for each symbol and a column for each length, or a row for each prize."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from oddsverify.arithmetic.reading import amount, exact, tidy
from oddsverify.errors import OddsError, error_at, short_repr, unknown
from oddsverify.readers.findings import Doubt
from oddsverify.readers.slots.labels import as_symbol, counts_up
from oddsverify.readers.slots.references import Reference
from oddsverify.readers.tables.cells import decimal_mark, looks_numeric, read_cell
from oddsverify.readers.tables.headings import read_heading, words
from oddsverify.readers.tables.selecting import names_a_game
from oddsverify.readers.tables.sources import Row, letters

SETTINGS = ("decimal", "symbols", "leave_out")

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_LENGTH = re.compile(
    r"(?:x|pays?|payout|match|win|prize|line)? ?(\d\d?)(?: 0+)? ?"
    r"(?:x|of a kind|of kind|oak|o a k|kind|k|in a row|in line|symbols?|match|matches|matching|reels?)?"
    r"(?: pays?| payout)?"
)
_SYMBOLS = ("symbol", "symbols", "sym", "name", "symbolname", "icon", "id", "symbolid", "code", "symbolcode", "")
_LENGTHS = ("length", "len", "count", "kind", "ofakind", "match", "matches", "run", "runlength", "n", "number", "oak")
_PRIZES = ("prize", "pay", "pays", "payout", "win", "award", "credits", "value", "multiplier", "amount")
_NO_ENTRY = ("", "-", "–", "—", "n/a", "na")
_ADVICE = 'head it like "Symbol, 3, 4, 5", or "Symbol, Length, Prize"'

PrizeCell = tuple[Row, int, int]  # A row, a length, and the column of its prize.


def length_in(cell: str) -> int | None:
    """From 3, x3 or "3 of a kind"."""
    text = words(cell)
    for number, word in enumerate(_NUMBERS, start=1):
        text = re.sub(rf"\b{word}\b", str(number), text)
    return int(found[1]) or None if (found := _LENGTH.fullmatch(text)) else None


def _read_prize(text: str, decimal: str) -> Fraction:
    if "%" in text or " in " in tidy(text):
        raise OddsError(f"{short_repr(text)} is a chance, where a prize in credits is wanted")
    return amount(exact(text, decimal=decimal), "a prize")


def _named(titles: Sequence[str], names: Sequence[str]) -> list[int]:
    return [at for at, title in enumerate(titles) if read_heading(title).name in names]


class PayTable:
    """`pays` by symbol and length. `symbols` are those that the strips show, or that the slot file gives a role."""

    def __init__(self, table: Reference, symbols: Collection[str]) -> None:
        self._table, self._known = table, symbols
        rows = [row for row in table.rows if any(row[1])]
        for at, header in enumerate(rows):
            self._header, self._body = header, rows[at + 1 :]
            if self._body and (entries := self._wide() or self._long()):
                break
        else:
            self._header, self._body = (0, []), rows
            entries = self._bare()
        self._check_is_one_table()
        self.pays = self._read(entries)
        if not self.pays:
            raise table.error(rows[-1][0], None, "it has no prize")

    def _symbol_column(self, others: Sequence[int]) -> int | None:
        """Of the columns that are left, the one with the symbols."""
        titles = self._header[1]
        filled = [at for at in others if any(cells[at] for _, cells in self._body)]
        if (said := self._table.settings.get("symbols")) is not None:
            if chosen := [at for at in filled if said in (titles[at], letters(at))]:
                return chosen[0]
            problem = unknown("column of symbols", said, (titles[at] or letters(at) for at in filled))
            raise self._table.error(self._header[0], None, problem, "symbols")
        named = [at for at in filled if at in _named(titles, _SYMBOLS)] or filled
        if len(named) > 1:
            choices = {titles[at] or letters(at): f"the strips use column {letters(at)}" for at in named}
            raise self._table.unclear(self._header[0], "several columns may hold the symbols", "symbols", choices)
        return named[0] if named else None

    def _take_symbols(self, column: int) -> None:
        """Settle the column of the symbols, and with it the rows that count."""
        rows, left_out = list(self._table.source.unmerged(self._body)), self._table.texts("leave_out")
        symbols = [as_symbol(cells[column]) for _, cells in rows]
        if strange := [symbol for symbol in left_out if symbol not in symbols]:
            raise error_at(self._table.source.place, unknown("symbol to leave out", strange[0], symbols), "leave_out")
        self._symbols = column
        self._body = [row for row, symbol in zip(rows, symbols, strict=True) if symbol not in left_out]
        if not self._body:
            raise self._table.error(rows[0][0], None, "every row is left out, so it has no prize")

    def _is_header(self, lengths: Mapping[int, int]) -> bool:
        """A row of prizes, such as "A, 3, 4, 5", looks the same but for its first cell and the rows around it."""
        number, titles = self._header
        if any(words(titles[at]) for at in _named(titles, _SYMBOLS)):
            return True
        above = (cells for row, cells in self._table.rows if row < number)
        if any(cells[0] and looks_numeric(cells[max(lengths)]) for cells in above):
            return False
        labels = [at for at, title in enumerate(titles) if title and at not in lengths]
        starts_with_a_symbol = any(titles[at] in self._known for at in labels)
        are_consecutive = sorted(lengths.values()) == list(range(min(lengths.values()), max(lengths.values()) + 1))
        if "symbols" in self._table.settings:
            return are_consecutive or (bool(labels) and not starts_with_a_symbol)
        if starts_with_a_symbol or not are_consecutive:
            return False
        heads_symbols = any(as_symbol(self._body[0][1][at]) in self._known for at in labels)
        are_spelt_out = not any(re.fullmatch(r"[\d.,]+ ?[x×]?", titles[at]) for at in lengths)
        has_empty_corner = not any(titles[: min(lengths)]) and min(lengths) > 0
        return heads_symbols or are_spelt_out or has_empty_corner

    def _wide(self) -> list[PrizeCell]:
        number, titles = self._header
        lengths = {at: length for at, title in enumerate(titles) if (length := length_in(title))}
        others = [at for at in range(len(titles)) if at not in lengths]
        if not lengths or not self._is_header(lengths):
            return []
        if len(set(lengths.values())) < len(lengths):
            raise self._table.error(number, None, "two columns are for one length: give one pay table")
        if (symbols := self._symbol_column(others)) is None:
            raise self._table.error(number, None, "no column below this header holds the symbols")
        for at in others:
            is_numbering = at < symbols and counts_up([cells[at] for _, cells in self._body])
            is_a_name = is_numbering or (titles[at] and at in _named(titles, _SYMBOLS))
            if not is_a_name and at != symbols and any(looks_numeric(cells[at]) for _, cells in self._body):
                problem = f"{short_repr(titles[at])} heads numbers, but is no length such as 3 or x3"
                raise self._table.error(number, at, problem)
        self._take_symbols(symbols)
        return [(row, length, at) for row in self._body for at, length in lengths.items()]

    def _long(self) -> list[PrizeCell]:
        titles = self._header[1]
        lengths, prizes = _named(titles, _LENGTHS), _named(titles, _PRIZES)
        if len(lengths) != 1 or len(prizes) != 1:
            return []
        if (symbols := self._symbol_column([at for at in range(len(titles)) if at not in lengths + prizes])) is None:
            return []
        self._take_symbols(symbols)
        return list(self._by_rows(lengths[0], prizes[0]))

    def _by_rows(self, lengths: int, prizes: int) -> Iterator[PrizeCell]:
        for number, cells in self._body:
            if (length := length_in(cells[lengths])) is not None:
                yield (number, cells), length, prizes
            elif cells[lengths] or cells[prizes]:
                raise self._table.error(number, lengths, f"{short_repr(cells[lengths])} is no length such as 3 or x3")

    def _bare(self) -> list[PrizeCell]:
        """With no header, only a symbol that stands in several rows shows that each row is one prize."""
        number, cells = self._body[0]
        firsts = [row[0] for _, row in self._body]
        lengths = [length_in(row[1]) if len(row) == 3 else None for _, row in self._body]
        symbols, entries = len(set(firsts)), len(set(zip(firsts, lengths, strict=True)))
        if not all(lengths) or not symbols < entries == len(firsts):
            problem = "no header says which length each prize is for"
            advice = _ADVICE
            if len(cells) > 1 and all(map(length_in, cells[1:])) and "symbols" not in self._table.settings:
                advice += f"; or if this row is the header, write {self._table.spelt('symbols', 'A')}"
            raise self._table.error(number, None, f"{problem}, as this is {short_repr(', '.join(cells))}: {advice}")
        if self._table.settings.get("symbols", "A") != "A":
            raise self._table.error(number, None, "with no header, the key symbols can only be A: leave it out")
        self._take_symbols(0)
        return list(self._by_rows(1, 2))

    def _check_is_one_table(self) -> None:
        titles = self._header[1]
        for number, cells in self._body if titles else ():
            if cells[self._symbols] == titles[self._symbols] != "":
                raise self._table.error(number, None, "this row is a second header: give one pay table")
        for at, title in enumerate(titles):
            if names_a_game(title) and len({cells[at] for _, cells in self._body} - {""}) > 1:
                problem = f"the column {short_repr(title)} tells several modes apart: give each a table of its own"
                raise self._table.error(self._header[0], at, problem)

    def _read(self, entries: Sequence[PrizeCell]) -> dict[str, dict[int, Fraction]]:
        table, grid = self._table, self._table.grid(self._header)
        readers = dict.fromkeys((at for _, _, at in entries), _read_prize)
        mark = decimal_mark(grid, self._body, readers, {}, table.settings.get("decimal"))
        pays: dict[str, dict[int, Fraction]] = {}
        for (number, cells), length, at in entries:
            if cells[at].lower() in _NO_ENTRY:
                continue
            if not (symbol := as_symbol(cells[self._symbols])):
                raise grid.error(number, self._symbols, "this prize has no symbol: fill it in")
            if length in pays.setdefault(symbol, {}):
                raise grid.error(number, None, f"{length} of {short_repr(symbol)} has a prize already: keep one")
            try:
                pays[symbol][length] = read_cell(_read_prize, cells[at], mark)
            except OddsError as error:
                raise grid.error(number, at, error) from None
        # Zeros before a symbol's first prize only fill the table. One after it says that the longer run pays nothing.
        firsts = {
            symbol: min((n for n, prize in prizes.items() if prize), default=None) for symbol, prizes in pays.items()
        }
        return {
            symbol: {length: prize for length, prize in pays[symbol].items() if length >= first}
            for symbol, first in firsts.items()
            if first is not None
        }

    def reading(self) -> str:
        rows = self._table.grid().extent(self._body[0][0], self._body[-1][0])
        lengths = sorted({length for prizes in self.pays.values() for length in prizes})
        clauses = [f"{len(self.pays)} symbols, in credits, for runs of {', '.join(map(str, lengths))}, from {rows}"]
        if self._header[0]:
            clauses.append(f"row {self._header[0]} is the header")
        clauses += (f"{short_repr(symbol)} is left out" for symbol in self._table.texts("leave_out"))
        return f"{'; '.join(clauses)}."

    def doubts(self, scatters: Collection[str]) -> Iterator[Doubt]:
        if both := [symbol for symbol in self.pays if symbol in scatters]:
            problem = f"the prizes of the scatter {', '.join(map(short_repr, both))} were read as prizes for runs"
            line = self._table.spelt("leave_out", [*self._table.texts("leave_out"), *both])
            yield Doubt(f"{self._table.written}: {problem}: if they only repeat the scatter's own, write {line}")
