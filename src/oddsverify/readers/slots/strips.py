"""Reel strips from a table with a column for each reel. An index that is taken for a reel would change every figure."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from oddsverify.errors import OddsError, short_repr
from oddsverify.games.slots.keys import Counts
from oddsverify.readers.slots import labels
from oddsverify.readers.slots.labels import as_symbol, counts_up, names_a_reel, names_weights, whole_number
from oddsverify.readers.slots.strip_header import StripHeader
from oddsverify.readers.slots.table import Table
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.selecting import first_cell
from oddsverify.readers.tables.sources import Row, Typed, letters

Strip = list[tuple[str, int]]

_MOST_REELS_OF_FEW_STOPS = 6
_FEW_STOPS = 4  # Among so few, a blank may well stand in one row only.
_NOTHING = ("nan", "#n/a", "n/a", "na", "<na>", "null")  # What programs write for an empty cell.
_DASHES = ("-", "–", "—", "none")  # As often padding as blank stops.
_BLANK = 'give a blank stop a symbol, such as "blank"'


def possible_symbols(table: Table) -> set[str]:
    """The cells of a table of reels that may be stops, before it is known which are."""
    rows = (cells for _, cells in table.rows if not any(names_weights(cell) or names_a_reel(cell) for cell in cells))
    return {as_symbol(cell) for cells in rows for cell in cells if cell and words(cell) not in ("total", "totals")}


def _are_filled_out(strips: Sequence[Sequence[str]], mark: str) -> bool:
    """Whether strips of one length end in runs of a symbol that are unlike its stacks elsewhere, as padding is."""
    runs = [[len(list(run)) * (cell == mark) for cell, run in groupby(strip)] for strip in strips if strip]
    tails, stack = {own[-1] for own in runs}, max((length for own in runs for length in own[:-1]), default=0)
    are_stacks = max(tails) <= max(stack, 1) or (not stack and len(tails) < 3)
    return len(set(map(len, strips))) == 1 and 0 in tails and not are_stacks


class Strips:
    """The `reels`. `known` are the symbols that the slot file gives a prize or a role."""

    def __init__(self, table: Table, known: Collection[str]) -> None:
        self._table, self._known, self._written = table, known, dict(table.rows)
        self._top = StripHeader(table, rows := self._cleaned(), known)
        table.header, below = (table.header, rows) if table.columns else self._top.find()
        self._titles, self._body = table.header[1], self._stops(table.body(below, known))
        self._index: int | None = None
        self._symbols = table.columns.get("symbol")
        self._reels = table.reel_columns(beside=["symbol", "weight"]) if table.columns else self._reel_columns()
        self._weights = self._named_weights() if "weights" in table.settings else self._headed_weights()
        self._check_sums()
        if self._symbols is None:
            self._check_padding()
            self._check_ends()
            self.reels = [self._strip(at) for at in self._reels]
            what = f"strips of {', '.join(f'{len(reel):,}' for reel in self.reels)} stops"
        else:
            self.reels = Counts(self._counts(self._symbols, at) for at in self._reels)
            what = f"counts of symbols that total {', '.join(f'{sum(n for _, n in reel):,}' for reel in self.reels)}"
        table.describe(what, self._body)
        if not any(self._titles):
            table.clauses.append("there is no header")

    def _cleaned(self) -> list[Row]:
        rows, padding = self._table.rows, self._table.names("padding")
        first = min(cells.index(first_cell(cells)) for _, cells in rows if any(cells))
        has_stop_0 = [cells[first] for _, cells in rows if cells[first].isdecimal()][:2] == ["0", "1"]

        def cleaned(column: int, cell: str) -> str:
            is_nothing = cell.lower() in _NOTHING and cell not in self._known
            is_padding = as_symbol(cell) in padding and not (column == first and has_stop_0)
            return "" if is_nothing or is_padding else as_symbol(cell, self._known)

        return [(number, [cleaned(*cell) for cell in enumerate(cells)]) for number, cells in rows]

    def _stops(self, rows: Sequence[Row]) -> list[Row]:
        table, filled = self._table, [row for row in rows if any(row[1])]
        one_set = f"if there are two sets of reels, give one by {table.range_advice}"
        for (number, cells), (_, below) in pairwise([*filled, filled[-1]]):
            if self._top.starts_a_set(cells, below):
                raise table.error(number, None, f"this row is a second header or a title: {one_set}")
        if empty := [number for number, cells in rows if not any(cells)]:
            problem = f"{len(empty):,} empty row(s) among the stops were skipped, the first being row {empty[0]}"
            leave_out = table.spelt("leave_out", [f"row {number}" for number in empty])
            table.doubt(problem, f"{_BLANK}; or write {leave_out}; or {one_set}")
        return filled

    def _refusal(self, column: int | None, problem: str) -> OddsError:
        return self._table.refusal(self._body[0][0], column, problem)

    def _cells(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self._body if cells[at]]

    def _is_other_numbers(self, at: int) -> bool:
        cells = self._cells(at)
        symbols = () if {*cells}.isdisjoint(self._known) else self._top.symbols_in(cells)
        return 2 * sum(whole_number(cell) is not None for cell in cells if cell not in symbols) > len(cells)

    def _lists_symbols(self, at: int, after: Sequence[int]) -> bool:
        """Whether a headed column is no reel but has symbols, and those after it have only their counts."""
        title, own, counts = self._titles[at], self._cells(at), {cell for other in after for cell in self._cells(other)}
        names = {symbol for symbol in self._known if not symbol.isdecimal()}
        has_symbols = len({*own}) == len(own) and not names.isdisjoint(own)
        is_headed_so = words(title) in ("symbol", "symbols") and not self._is_other_numbers(at)
        are_counts = any(map(str.isdecimal, counts)) and names.isdisjoint(counts)
        has_reels = any(self._titles[other] and not names_weights(self._titles[other]) for other in after[:1])
        return (has_symbols or is_headed_so) and are_counts and has_reels and not names_a_reel(title)

    def _has_index(self, used: Sequence[int]) -> bool:
        if (said := self._table.setting("index")) is not None:
            return bool(said)
        first, cells, titles = used[0], self._cells(used[0]), self._titles
        if names_a_reel(titles[first]) or names_weights(titles[first]):
            return False
        is_headed_so = labels.names_an_index(titles[first]) and not labels.names_an_index(titles[used[-1]])
        if counts_up(cells) and len(used) > 1 and (is_headed_so or self._is_other_numbers(first)):
            return True
        if (counts_up(cells) and len(cells) > 1) or is_headed_so or self._is_other_numbers(first):
            problem = f"column {letters(first)} may be a reel, or the stops' numbers"
            problem += "" if counts_up(cells) else ", though they do not count up"
            choices = {True: "it only numbers them", False: "it is a reel"}
            raise self._table.unclear(self._body[0][0], problem, "index", choices)
        return False

    def _holds_notes(self, at: int) -> bool:
        """Whether a column stands after the headed reels, and has words that are no symbols."""
        before, after = (any(map(names_a_reel, titles)) for titles in (self._titles[:at], self._titles[at:]))
        cells = self._cells(at)
        return before and not after and not self._top.symbols_in(cells) and not any(map(str.isdecimal, cells))

    def _reel_columns(self) -> list[int]:
        used = [at for at in range(len(self._titles)) if self._cells(at) and not self._holds_notes(at)]
        if not used:
            raise self._refusal(None, "it has notes, but no stop")
        firsts = used[: 1 + counts_up(self._cells(used[0]))]
        listing = (at for place, at in enumerate(firsts) if self._lists_symbols(at, used[place + 1 :]))
        self._symbols = None if "index" in self._table.settings else next(listing, None)
        if self._symbols is not None:
            used = used[used.index(self._symbols) + 1 :]
        elif self._has_index(used):
            self._index = used.pop(0)
            self._table.clauses.append(f"column {letters(self._index)} numbers the stops")
        reels = [at for at in used if not names_weights(self._titles[at])]
        self._check_columns(used, reels)
        return reels

    def _check_columns(self, columns: Sequence[int], reels: Sequence[int]) -> None:
        if not reels:
            raise self._refusal(None, "it has no reel beside the stops' numbers")
        named = [at for at, title in enumerate(self._titles) if names_a_reel(title) and not names_weights(title)]
        is_wide = len(reels) > max(len(self._body), _MOST_REELS_OF_FEW_STOPS)
        if (is_wide and not named) or all(map(names_a_reel, self._cells(columns[0]))):
            raise self._table.error(0, None, 'its reels seem to run along the rows: give each a column, like "Reel 1"')
        for at in range(columns[0], max([columns[-1], *named]) + 1):
            if at not in columns:
                raise self._refusal(at, "this column is empty, so there may be more here than one set of reels")
            if at not in reels and at - 1 not in reels:
                raise self._refusal(at, "a column of weights must follow its reel")
            if at in reels and (at not in named if named else at != columns[0] and self._is_other_numbers(at)):
                raise self._refusal(at, 'this column seems to be no reel, and is not headed "Reel" or "Weight"')
        if list(reels) == columns[:-1] and len(reels) > 1:
            raise self._refusal(columns[-1], "these weights may be for one reel or for all: give each reel its own")
        if labels.are_out_of_order([self._titles[at] for at in reels]):
            raise self._refusal(None, "the reels' headings do not count up")

    def _named_weights(self) -> dict[int, int]:
        """The column of weights, by the column of each reel that has one."""
        table, named = self._table, self._table.columns
        if not named or "symbol" in named or len(table.names("weights")) not in (0, len(self._reels)):
            raise OddsError('the key weights of reels goes with columns of strips, and has a name or "" for each reel')
        return {at: named[role] for reel, at in enumerate(self._reels, 1) if (role := f"weight {reel}") in named}

    def _headed_weights(self) -> dict[int, int]:
        """Among named columns, a heading shows whose weights it has only if one follows every reel."""
        table, shortest = self._table, min(len(self._cells(at)) for at in self._reels)
        weights = {at: at + 1 for at in self._reels if any(map(names_weights, self._titles[at + 1 : at + 2]))}
        if table.columns and len(weights) < len(self._reels):
            weights = {}
        table.clauses += (f"column {letters(at + 1)} weighs reel {self._reels.index(at) + 1}" for at in weights)
        for at in sorted({*range(len(self._titles))} - {*table.columns.values(), *weights.values()}):
            numbers = [cell for number, _ in self._body if looks_numeric(cell := self._written[number][at])]
            may_weigh = 2 * len(numbers) > shortest and len(set(numbers)) > 1 and not counts_up(numbers)
            if may_weigh and table.columns and self._symbols is None:
                choices = f"{table.spelt('weights', ['FIRST', 'SECOND'])} with each reel's weights, or weights = []"
                table.doubt(f"column {letters(at)} has numbers beside the strips, and was not used", f"write {choices}")
                break
        return weights

    def _check_sums(self) -> None:
        """A row that adds up those above it, or all the others, may be their total, or as many blanks."""
        table, columns = self._table, list(self._weights.values()) if self._symbols is None else self._reels
        names = [cells[self._reels[0] if self._symbols is None else self._symbols] for _, cells in self._body]
        numbers = [[whole_number(cells[at].replace(",", "")) or 0 for at in columns] for _, cells in self._body]
        strange = [names.index(name) for name, n in Counter(names).items() if n == 1 and name not in self._known]
        for at in strange if columns and table.setting("footer") is not False else ():
            runs = [run for run in (numbers[:at], numbers[:at] + numbers[at + 1 :]) if len(run) > 1]
            if any(numbers[at] == [sum(column) for column in zip(*run, strict=True)] for run in runs):
                ends = self._body[at:] if {*names[at:]}.isdisjoint(self._known) else self._body[at : at + 1]
                own = table.advice("leave_out", {tuple(f"row {number}" for number, _ in ends): "it is a total"})
                problem = f"this row adds up others: {own}, or {table.spelt('footer', False)} if it is a symbol"
                raise table.error(self._body[at][0], None, problem)

    def _check_padding(self) -> None:
        """A symbol with no role that stands only at the strips' ends, or in rows apart, may be no stop."""
        table, strips = self._table, list(map(self._cells, self._reels))
        if "padding" in table.settings:
            written = {as_symbol(cell) for _, cells in table.rows for cell in cells}
            if absent := sorted(set(table.names("padding")) - written - {""}):
                table.doubt(f"no cell holds the padding {absent[0]!r}", "correct it, or leave it out")
            return
        if "0" in self._known and _are_filled_out(strips, "0"):
            advice = f"if it only fills them out, empty the cells; or else write {table.spelt('padding', '')}"
            table.doubt("the symbol '0' ends some strips in a longer run than any other, and was read as stops", advice)
        rows = [{cells[at] for at in self._reels} for _, cells in self._body]
        for mark in sorted({cell for strip in strips for cell in strip}.difference(self._known)):
            tails = [strip[strip.index(mark) :] for strip in strips if mark in strip]
            is_at_ends = all(set(tail) == {mark} for tail in tails)
            problem = f"{short_repr(mark)} stands only at the ends of strips"
            choices = {mark: "it only fills out the shorter ones", "": "it is a blank stop"}
            if is_at_ends and mark.lower() in _DASHES:
                raise table.unclear(self._body[-1][0], problem, "padding", choices)
            places = [at for at, row in enumerate(rows) if mark in row]
            stands_apart = all(row.isdisjoint(self._known) for row in rows[places[0] : places[-1] + 1])
            if is_at_ends and len(set(map(len, strips))) == 1 and (len(tails) < len(strips) or looks_numeric(mark)):
                table.doubt(f"{problem}, and was read as a stop", table.advice("padding", choices))
            elif stands_apart and len(rows) > _FEW_STOPS and not self._weights:
                own = [f"row {self._body[at][0]}" for at in places]
                advice = f"{table.advice('padding', {'': choices['']})}, or else {table.spelt('leave_out', own)}"
                advice += f"; or if a second set starts there, name {table.range_advice}"
                table.doubt(f"{short_repr(mark)} in {own[0]} has no symbol beside it, and was read as a stop", advice)

    def _is_no_stop(self, cells: Sequence[str]) -> bool:
        """Whether a row has the strips' lengths, or different words or a merged note that are no symbols."""
        filled = [cells[at] for at in self._reels if cells[at]]
        if all(cells[at] == str(len(self._cells(at)) - 1) for at in self._reels):
            return len(self._body) > 2
        if self._index is not None and whole_number(cells[self._index]) is None:
            return True
        is_one_wide_cell = bool(filled) and len(filled) > self._top.counts[filled[0]]
        return (len(set(filled)) > 1 or is_one_wide_cell) and self._top.symbols_in(cells).isdisjoint(filled)

    def _check_ends(self) -> None:
        number, last = next((row for row in self._body[::-1] if any(row[1][at] for at in self._reels)), self._body[0])
        if self._table.setting("footer") is None and self._is_no_stop(last):
            problem = f"this row, {short_repr(', '.join(filter(None, last)))}, may be a footer or the last stops"
            raise self._table.unclear(number, problem, "footer", {True: "it is a footer", False: "it is stops"})
        first = self._body[0][1]
        if any(self._titles) and not all(first[at] in self._known for at in self._reels) and self._is_no_stop(first):
            raise self._refusal(None, "this row, below the header, seems to be no stop")

    def _weight(self, number: int, at: int) -> int:
        cell, is_english = self._written[number][at], self._table.source.delimiter == ","
        widths, after = self._table.widths, "".join(self._written[number][at + 1 : at + 2])
        top = self._table.header[0] or self._body[0][0]
        if is_english and re.fullmatch(r"\d{3}", after) and widths[number] > widths[top]:
            raise self._table.error(number, at, "a ',' may have cut a cell in two: put that cell in quotes")
        digits = re.sub(r"(?<=\d),(?=\d{3}\b)", "", cell) if is_english else cell
        may_be_thousands = not is_english and not isinstance(cell, Typed) and cell.endswith((",000", ".000"))
        if may_be_thousands or (weight := whole_number(digits)) is None:
            raise self._table.error(number, at, f"{short_repr(cell)} is no weight or count in plain digits")
        return weight

    def _strip(self, at: int) -> Strip:
        strip, weights = [], self._weights.get(at)
        if weights is not None and len(self._cells(at)) != len(self._cells(weights)):
            raise self._refusal(weights, "a column of weights must be as long as its reel")
        for number, cells in self._body[: len(self._cells(at))]:
            if not cells[at]:
                raise self._table.refusal(number, at, f"there is a gap inside this strip: close it, or {_BLANK}")
            strip.append((cells[at], 1 if weights is None else self._weight(number, weights)))
        return strip

    def _counts(self, symbols: int, at: int) -> Strip:
        counts: dict[str, int] = {}
        for number, cells in self._body:
            if not cells[symbols] or cells[symbols] in counts:
                raise self._table.refusal(number, symbols, "each row of counts must have a symbol of its own")
            counts[cells[symbols]] = 0 if cells[at] in ("", *_DASHES) else self._weight(number, at)
        return [(symbol, count) for symbol, count in counts.items() if count]
