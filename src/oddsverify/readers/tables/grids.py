"""A table that has been found: its header, its columns and its rows, and errors and doubts that point into it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from pathlib import Path
from typing import Self

from oddsverify.doubts import Note, doubt
from oddsverify.errors import OddsError, Place, error_at, short_repr
from oddsverify.options import naming, spelt
from oddsverify.readers.files import UTF_8
from oddsverify.readers.tables.copies import without_copies
from oddsverify.readers.tables.delimited import miscut
from oddsverify.readers.tables.headings import read_heading
from oddsverify.readers.tables.sources import Row, Source, letters

_LONGEST_KEY = 60  # A longer heading is tiresome to type, so advice gives the column's letter.


class Column(int):
    """A column's place in a row, with its `title`, and the `heading` that this is read as.

    A sentence calls it by its `name`, or `in_full`. An option calls it by its `key`: its title, or else its letter.
    """

    def __new__(cls, place: int, *_: object) -> Self:
        return super().__new__(cls, place)

    def __init__(self, place: int, grid: "Grid", is_unique: bool) -> None:
        self.title = grid.titles[place]
        self.heading = read_heading(self.title)
        self.name = short_repr(self.title)
        if grid.source.row_noun != "row":
            self.in_full = f"the key {self.name}"
        elif grid.header[0] and self.title:
            self.in_full = f"column {letters(place)} ({self.name})"
        else:
            self.in_full = f"column {letters(place)}"
        # The key must be fit to type in a flag, as the HEADING of HEADING=VALUE.
        is_plain = self.title.isprintable() and 0 < len(self.title) < _LONGEST_KEY and "=" not in self.title
        self.key = self.title if is_plain and is_unique else letters(place)

    def naming(self, role: str) -> str:
        """The setting that gives this column a role."""
        return naming(role, self.key)


@dataclass(frozen=True)
class Grid:
    """The table of a `source` that starts at this `header`."""

    source: Source
    header: Row  # One that does not stand in a row of the file has the number 0.
    is_named: bool = False  # Whether the file has other tables, so that this one's name is worth saying.
    above: Sequence[Row] = ()  # The titles over the header.

    @property
    def place(self) -> Place:
        return self.source.place

    @property
    def titles(self) -> list[str]:
        return self.header[1]

    @cached_property
    def columns(self) -> list[Column]:
        uses = Counter(map(str.casefold, self.titles))
        return [Column(column, self, uses[title.casefold()] == 1) for column, title in enumerate(self.titles)]

    def rows(self) -> Iterator[Row]:
        """The rows below the header that hold anything, each at least as wide as it."""
        rows = self._body(self.source.rows())
        return self.source.unmerged(rows) if self.source.sheet_layout().merged else rows

    def counted_rows(self, below: int) -> Iterator[Row]:
        """The `rows` of delimited text `below` a row, where one may stand for its copies too. See `copies_of`."""
        return self._body(without_copies(dropwhile(lambda row: row[0] <= below, self.source.rows())))

    def _body(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield those of a source's `rows` that are below the header. Raises `OddsError` for a row that is miscut.

        An empty row is skipped. An empty record is kept, since somebody wrote it.
        """
        start, titles = self.header
        headed = max(column for column, title in enumerate(titles) if title) + 1
        delimiter = self.source.delimiter
        for number, cells in rows:
            if number <= start or not (any(cells) or self.source.row_noun != "row"):
                continue
            if delimiter and (fault := miscut(cells, headed, len(titles), delimiter)):
                raise self.error(number, *fault)
            yield number, cells + [""] * (len(titles) - len(cells))

    def _place_of(self, row: int, column: int | None) -> Place:
        place = replace(self.place, row=int(row) or None)
        if column is None or not row:
            return place
        heading = self.titles[column] if column < len(self.titles) else None
        return replace(place, column=letters(column), heading=heading)

    def error(self, row: int, column: int | None, problem: str | OddsError, option: str | None = None) -> OddsError:
        """An error in a cell, or in a row if `column` is None, or in the whole table if `row` is 0."""
        return error_at(self._place_of(row, column), problem, option)

    def doubt(self, name: str, row: int, column: int | None, problem: str, option: str | None = None) -> Note:
        """A doubt, placed as an `error` is. Its text leaves out the file's folder, since reports may show it."""
        place = self._place_of(row, column)
        note = doubt(name, problem, replace(place, file=Path(place.file.name)), option)
        note.place = place
        return note

    def range_advice(self) -> str:
        """How to name the table's cells, to follow the word "name"."""
        part = "!".join([*self.source.names[:1], "FIRST:LAST"])
        return f"its cells, with corners like B2:F40, as in {spelt('worksheet', part)}"

    def extent(self, first: int, last: int) -> str:
        """Which rows of which table these are, for a sentence."""
        source = self.source
        rows = f"{source.row_noun} {first:,}" if first == last else f"{source.row_noun}s {first:,} to {last:,}"
        table = f", {source.noun} {short_repr(source.names[0])}" if self.is_named and source.names else ""
        encoding = "" if source.encoding == UTF_8 else f" (read as {source.encoding})"
        return f"{rows} of {self.place.file.name}{encoding}{table}"
