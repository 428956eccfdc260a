"""Reel strips from a table with a column for each reel. An index that is taken for a reel would change every figure."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from oddsverify.errors import OddsError, short_repr
from oddsverify.readers.findings import Doubt
from oddsverify.readers.slots.labels import (
    as_symbol,
    counts_up,
    names_a_reel,
    names_an_index,
    names_weights,
    whole_number,
)
from oddsverify.readers.slots.references import Reference
from oddsverify.readers.slots.strip_rows import StripRows
from oddsverify.readers.tables.cells import looks_numeric
from oddsverify.readers.tables.sources import Row, letters

Strip = list[tuple[str, int]]

SETTINGS = ("header", "footer", "index", "padding")
_MOST_REELS_OF_FEW_STOPS = 6
_DASHES = ("-", "–", "—", "none")  # As often padding as blank stops.


def possible_symbols(table: Reference) -> set[str]:
    """The cells of a table of reels that may be stops, before it is known which are."""
    rows = (cells for _, cells in table.rows if not any(names_weights(cell) or names_a_reel(cell) for cell in cells))
    return {as_symbol(cell) for cells in rows for cell in cells if cell}


class Strips:
    """The `reels`. `known` are the symbols that the slot file gives a prize or a role."""

    def __init__(self, table: Reference, known: Collection[str]) -> None:
        self._table, self._rows = table, StripRows(table, known)
        self._body = self._rows.body
        self._titles = self._rows.header[1] if self._rows.header else [""] * len(self._body[0][1])
        used = [at for at in range(len(self._titles)) if self._cells(at)]
        self._index = used[0] if self._has_index(used) else None
        columns = [at for at in used if at != self._index and not self._holds_notes(at)]
        self._weights = [at for at in columns if names_weights(self._titles[at])]
        self._reels = [at for at in columns if at not in self._weights]
        self.doubts = list(self._check_padding())
        self._check_columns(columns)
        self._check_headings()
        self._check_ends()
        self.reels = [self._strip(at) for at in self._reels]

    def _error(self, column: int | None, problem: str) -> OddsError:
        return self._table.error(self._body[0][0], column, problem)

    def _cells(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self._body if cells[at]]

    def _strangers(self, at: int) -> list[str]:
        """A column's cells that are no symbols anywhere else."""
        own, every = Counter(self._cells(at)), self._rows.counts
        return [cell for cell in own.elements() if cell not in self._rows.known and every[cell] <= own[cell]]

    def _is_other_numbers(self, at: int) -> bool:
        return 2 * sum(whole_number(cell) is not None for cell in self._strangers(at)) > len(self._cells(at))

    def _has_index(self, used: Sequence[int]) -> bool:
        if (said := self._table.setting("index")) is not None:
            return bool(said)
        first, cells, titles = used[0], self._cells(used[0]), self._titles
        if names_a_reel(titles[first]) or names_weights(titles[first]):
            return False
        is_headed_so = names_an_index(titles[first]) and not names_an_index(titles[used[-1]])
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
        return before and not after and len(self._strangers(at)) == len(cells) and not any(map(str.isdecimal, cells))

    def _check_padding(self) -> Iterator[Doubt]:
        """A symbol with no role that only ever ends a strip may fill it out to the longest, or be a blank stop."""
        table, strips = self._table, list(map(self._cells, self._reels))
        if "padding" in table.settings:
            written = {as_symbol(cell) for _, cells in table.rows for cell in cells}
            if absent := sorted(set(table.texts("padding")) - written - {""}):
                yield Doubt(f"{table.written}: no cell holds the padding {absent[0]!r}: correct it, or leave it out")
            return
        for mark in sorted({strip[-1] for strip in strips}.difference(self._rows.known)):
            tails = [strip[strip.index(mark) :] for strip in strips if mark in strip]
            if all(set(tail) == {mark} for tail in tails):
                problem = f"{short_repr(mark)} stands only at the ends of strips"
                choices = {mark: "it only fills out the shorter ones", "": "it is a blank stop"}
                if mark.lower() in _DASHES:
                    raise table.unclear(self._body[-1][0], problem, "padding", choices)
                are_level = len(set(map(len, strips))) == 1
                if are_level and (len(tails) < len(strips) or looks_numeric(mark)):
                    yield table.doubt(f"{problem}, and was read as a stop", "padding", choices)

    def _check_columns(self, columns: Sequence[int]) -> None:
        if not self._reels:
            raise self._error(None, "it has no reel beside the stops' numbers")
        is_wide = len(self._reels) > max(len(self._body), _MOST_REELS_OF_FEW_STOPS)
        if (is_wide and not any(map(names_a_reel, self._titles))) or all(map(names_a_reel, self._cells(columns[0]))):
            raise self._error(None, 'its reels seem to run along the rows: give each a column, headed like "Reel 1"')
        named = [at for at, title in enumerate(self._titles) if names_a_reel(title) and not names_weights(title)]
        for at in range(columns[0], max([columns[-1], *named]) + 1):
            if at not in columns:
                raise self._error(at, "this column is empty: give one set of reels, with no column between them")
            is_no_reel = at not in named if named else at != columns[0] and self._is_other_numbers(at)
            if is_no_reel and at not in self._weights:
                raise self._error(at, 'this column seems to be no reel: take it out, or head it "Reel" or "Weight"')
        for at in self._weights:
            if at - 1 not in self._reels or len(self._cells(at)) != len(self._cells(at - 1)):
                raise self._error(at, "a column of weights must follow its reel, and be as long")
        if self._weights == [columns[-1]] and len(self._reels) > 1:
            raise self._error(columns[-1], "these weights may be for one reel or for all: give each reel its own")

    def _check_headings(self) -> None:
        """Headings that start again, as in BG1, BG2, FG1, FG2, are of two sets."""
        numbers = [list(map(int, re.findall(r"\d+", self._titles[at])))[-1:] for at in self._reels]
        if all(numbers) and any(later <= earlier for earlier, later in pairwise(numbers)):
            raise self._error(None, "the reels' headings do not count up: give one set, from the left")

    def _is_no_stop(self, row: Row) -> bool:
        """Whether a row has the strips' lengths, or different words or a merged note that are no symbols."""
        cells = row[1]
        filled = [cells[at] for at in self._reels if cells[at]]
        if all(cells[at] == str(len(self._cells(at)) - 1) for at in self._reels):
            return len(self._body) > 2
        if self._index is not None and whole_number(cells[self._index]) is None:
            return True
        is_one_wide_cell = bool(filled) and len(filled) > self._rows.counts[filled[0]]
        return (len(set(filled)) > 1 or is_one_wide_cell) and not any(
            self._rows.is_symbol(cell, cells) for cell in filled
        )

    def _check_ends(self) -> None:
        last = next(row for row in reversed(self._body) if any(row[1][at] for at in self._reels))
        if self._table.setting("footer") is None and self._is_no_stop(last):
            raise self._rows.unclear_footer()
        first = self._body[0][1]
        is_known = all(first[at] in self._rows.known for at in self._reels)
        if self._rows.header and not is_known and self._is_no_stop(self._body[0]):
            raise self._error(None, "this row, below the header, seems to be no stop: take it out")

    def _strip(self, at: int) -> Strip:
        strip = []
        for number, cells in self._body[: len(self._cells(at))]:
            if not cells[at]:
                problem = 'there is a gap inside this strip: close it, or give a blank stop a symbol, such as "blank"'
                raise self._table.error(number, at, problem)
            written = cells[at + 1] if at + 1 in self._weights else "1"
            if (weight := whole_number(written)) is None:
                raise self._table.error(number, at + 1, f"the weight {short_repr(written)} is not in plain digits")
            strip.append((cells[at], weight))
        return strip

    def reading(self) -> str:
        rows = self._table.grid().extent(self._body[0][0], self._body[-1][0])
        clauses = [f"strips of {', '.join(f'{len(reel):,}' for reel in self.reels)} stops, from {rows}"]
        clauses.append(f"row {self._rows.header[0]} is the header" if self._rows.header else "there is no header")
        if self._index is not None:
            clauses.append(f"column {letters(self._index)} numbers the stops")
        clauses += (f"column {letters(at)} weighs reel {self._reels.index(at - 1) + 1}" for at in self._weights)
        return f"{'; '.join(clauses)}."
