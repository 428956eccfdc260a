"""Reel strips from a table with a column for each reel.

A heading that is taken for a stop, or an index for a reel, would change every figure. So each is settled by what the
slot file says, or by cells that can mean only one thing; failing both, the table is refused.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from oddsverify.errors import short_repr
from oddsverify.readers.slots.references import Reference
from oddsverify.readers.slots.series import counts_up, looks_like_headings, names_a_reel, names_an_index, whole_number
from oddsverify.readers.tables.headings import read_heading
from oddsverify.readers.tables.sources import Row, letters

Strip = list[tuple[str, int]]

SETTINGS = ("header", "index")
_MOST_TITLES = 30
_MOST_REELS_OF_FEW_STOPS = 8


def _is_weights(title: str) -> bool:
    return bool({"weight", "weights", "wt", "wgt"} & set(read_heading(title).nouns))


class Strips:
    """`known` are the symbols that the slot file gives a prize or a role."""

    def __init__(self, table: Reference, known: Collection[str]) -> None:
        self._table, self._known = table, known
        self._counts = Counter(cell for _, cells in table.rows for cell in cells if cell)
        self.header, self.body = self._parted(table.rows)
        titles = self.header[1] if self.header else []
        used = [at for at in range(len(self.body[0][1])) if any(cells[at] for _, cells in self.body)]
        self.index = used[0] if self._has_index(used, titles) else None
        self._columns = [at for at in used if at != self.index and not self._holds_notes(at, titles)]
        self._check_columns(titles)
        self.reels = self._read(titles)
        self._check_ends()

    def _is_symbol(self, cell: str, row: Sequence[str]) -> bool:
        """Whether the slot file knows it, or another row has it too."""
        return cell in self._known or self._counts[cell] > row.count(cell)

    def _parted(self, rows: Sequence[Row]) -> tuple[Row | None, list[Row]]:
        """The header, and the rows of stops."""
        said = self._table.setting("header")
        for at, (_, cells) in enumerate(rows[:_MOST_TITLES] if said is not False else ()):
            named = [cell for cell in cells if names_a_reel(cell) and not self._is_symbol(cell, cells)]
            if len(set(named)) > 1 and not any(cell in self._known for cell in cells):
                return rows[at], self._below(rows, at)
        start = self._below_titles(rows)
        number, cells = rows[start]
        if said is None:
            said = self._is_header(rows[start], rows[start + 1 :])
        if said:
            return (number, cells), self._below(rows, start)
        return None, list(rows[start:])

    def _below(self, rows: Sequence[Row], header: int) -> list[Row]:
        start = next((at for at in range(header + 1, len(rows)) if any(rows[at][1])), None)
        if start is None:
            raise self._table.error(rows[header][0], None, "there is no stop below the header")
        return list(rows[start:])

    def _below_titles(self, rows: Sequence[Row]) -> int:
        """A title fills few of the columns, and has no symbol."""
        widest = max(sum(map(bool, cells)) for _, cells in rows)
        for at, (_, cells) in enumerate(rows):
            filled = [cell for cell in cells if cell]
            if len(filled) >= min(widest, max(2, widest - 1)) or any(self._is_symbol(cell, cells) for cell in filled):
                return at
        return 0

    def _is_header(self, row: Row, below: Sequence[Row]) -> bool:
        first = next(at for at in range(len(row[1])) if any(cells[at] for _, cells in (row, *below)))
        indexes = [cells[first] for _, cells in below if any(cells)]
        is_numbered_below = len(indexes) > 2 and counts_up(indexes) and self._table.setting("index") is not False
        if is_numbered_below and whole_number(row[1][first]) is None and row[1][first] not in self._known:
            return True
        is_indexed = len(indexes) > 1 and counts_up([row[1][first], *indexes])
        filled = [cell for cell in row[1][first + is_indexed :] if cell]
        symbols = sum(self._is_symbol(cell, row[1]) for cell in filled)
        if not symbols and len(set(filled)) == len(filled) > 1 and not is_indexed:
            return True
        if 2 * symbols > len(filled) and not looks_like_headings(filled):
            return False
        problem = f"this row, {short_repr(', '.join(filled))}, may be the reels' headings or their first stops"
        raise self._table.unclear(row[0], problem, "header", {True: "it is headings", False: "it is stops"})

    def _is_all_strangers(self, at: int) -> bool:
        """Whether a column is mostly numbers that are no symbols elsewhere."""
        cells = [row[at] for _, row in self.body if row[at]]
        own = Counter(cells)
        strangers = [cell for cell in cells if cell not in self._known and self._counts[cell] == own[cell]]
        return 2 * sum(whole_number(cell) is not None for cell in strangers) > len(cells)

    def _has_index(self, used: Sequence[int], titles: Sequence[str]) -> bool:
        if (said := self._table.setting("index")) is not None:
            return bool(said)
        first, (number, _) = used[0], self.body[0]
        cells = [row[first] for _, row in self.body if row[first]]
        if titles and names_a_reel(titles[first]):
            return False
        is_headed_so = bool(titles) and names_an_index(titles[first]) and not names_an_index(titles[used[-1]])
        if counts_up(cells) and len(used) > 1 and (is_headed_so or self._is_all_strangers(first)):
            return True
        if (counts_up(cells) and len(cells) > 1) or is_headed_so or self._is_all_strangers(first):
            problem = f"column {letters(first)} may be a reel, or the stops' numbers"
            problem += "" if counts_up(cells) else ", though they do not count up"
            raise self._table.unclear(number, problem, "index", {True: "it only numbers them", False: "it is a reel"})
        return False

    def _holds_notes(self, at: int, titles: Sequence[str]) -> bool:
        """Whether a column stands after the headed reels, and has words that are no symbols."""
        if not any(map(names_a_reel, titles[:at])) or any(map(names_a_reel, titles[at:])) or _is_weights(titles[at]):
            return False
        own = Counter(cells[at] for _, cells in self.body if cells[at])
        return not any(cell in self._known or self._counts[cell] > own[cell] or cell.isdecimal() for cell in own)

    def _check_columns(self, titles: Sequence[str]) -> None:
        table, columns, number = self._table, self._columns, self.body[0][0]
        if not columns:
            raise table.error(number, None, "it has no reel beside the stops' numbers")
        firsts = [cells[columns[0]] for _, cells in self.body]
        if len(columns) > max(len(self.body), _MOST_REELS_OF_FEW_STOPS) or all(map(names_a_reel, firsts)):
            raise table.error(number, None, "its reels seem to run along the rows: give each reel a column")
        named = [at for at, title in enumerate(titles) if names_a_reel(title) and not _is_weights(title)]
        for at in range(columns[0], max([columns[-1], *named]) + 1):
            if at not in columns:
                raise table.error(
                    number, at, "this column is empty: give one set of reels, with no column between them"
                )
            if titles and _is_weights(titles[at]):
                continue
            if (named and at not in named) or (at != columns[0] and not named and self._is_all_strangers(at)):
                raise table.error(
                    number, at, 'this column seems to be no reel: take it out, or head it "Reel" or "Weight"'
                )
        if repeated := [titles[at] for at in named if titles.count(titles[at]) > 1]:
            raise table.error(number, None, f"two columns are headed {short_repr(repeated[0])}: give one set of reels")
        numbers = [list(map(int, re.findall(r"\d+", titles[at]))) for at in named]
        if all(numbers) and any(later <= earlier for earlier, later in pairwise(numbers)):
            raise table.error(number, None, "the reels' headings do not count up: give one set, from the left")

    def _strip(self, at: int) -> list[Row]:
        last = max(place for place, (_, cells) in enumerate(self.body) if cells[at])
        for number, cells in self.body[:last]:
            if not cells[at]:
                problem = 'there is a gap inside this strip: close it, or give a blank stop a symbol, such as "blank"'
                raise self._table.error(number, at, problem)
        return self.body[: last + 1]

    def _read(self, titles: Sequence[str]) -> list[Strip]:
        reels: list[Strip] = []
        for at in self._columns:
            rows = self._strip(at)
            if not (titles and _is_weights(titles[at])):
                reels.append([(str(cells[at]), 1) for _, cells in rows])
                continue
            if not reels or _is_weights(titles[at - 1]) or len(rows) != len(reels[-1]):
                raise self._table.error(rows[-1][0], at, "a column of weights must follow its reel, and be as long")
            for stop, (number, cells) in enumerate(rows):
                if (weight := whole_number(cells[at])) is None:
                    raise self._table.error(number, at, f"the weight {short_repr(cells[at])} is not in plain digits")
                reels[-1][stop] = reels[-1][stop][0], weight
        return reels

    def _check_ends(self) -> None:
        """Refuse a row of lengths or of words, above the stops or below them."""
        lengths = [str(len(reel) - 1) for reel in self.reels]
        for end in (0, -1):
            number, cells = self.body[end]
            filled = [cells[at] for at in self._columns if cells[at]]
            are_lengths = [reel[end][0] for reel in self.reels] == lengths and not set(lengths) <= set(self._known)
            are_words = (
                len(filled) > 1 and len(self.body) > 2 and not any(self._is_symbol(cell, cells) for cell in filled)
            )
            has_no_number = self.index is not None and whole_number(cells[self.index]) is None
            is_said_to_be_stops = end == 0 and self._table.setting("header") is False
            if (are_lengths or are_words or has_no_number) and not is_said_to_be_stops:
                raise self._table.error(
                    number, None, f"this row, {short_repr(', '.join(filled))}, seems to be no stop: take it out"
                )

    def reading(self) -> str:
        rows = self._table.grid().extent(self.body[0][0], self.body[-1][0])
        header = f"row {self.header[0]} is the header" if self.header else "there is no header"
        index = "" if self.index is None else f", and column {letters(self.index)} numbers the stops"
        return f"strips of {', '.join(f'{len(reel):,}' for reel in self.reels)} stops, from {rows}; {header}{index}."
