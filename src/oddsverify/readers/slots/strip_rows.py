"""Which rows of a table of reels are its header, and which are stops.

A heading that is taken for a stop would change every figure. So each end of the table is settled by what the slot
file says, or by cells that can mean only one thing; failing both, the table is refused.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from oddsverify.errors import OddsError, short_repr
from oddsverify.readers.slots.labels import (
    as_symbol,
    counts_up,
    looks_like_headings,
    names_a_reel,
    names_weights,
    whole_number,
)
from oddsverify.readers.slots.references import Reference
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row

_MOST_TITLES = 30
_NOTHING = ("nan", "#n/a", "n/a", "na", "<na>", "null")  # What programs write for an empty cell.
_TOTAL = re.compile(r"(reel |strip )?(totals?|length|count|sum|size|stops)")


def _listed(cells: Sequence[str]) -> str:
    return short_repr(", ".join(filter(None, cells)))


def _says_reel(title: str) -> bool:
    return names_a_reel(title) or words(title) == "reel"


class StripRows:
    """The `header`, if there is one, and the `body`. `known` are the symbols that have a prize or a role."""

    def __init__(self, table: Reference, known: Collection[str]) -> None:
        self._table, self.known = table, known
        self._padding = table.texts("padding")
        self._has_stop_0 = [cells[0] for _, cells in table.rows if cells[0].isdecimal()][:2] == ["0", "1"]
        rows = [(number, [self._cleaned(*cell) for cell in enumerate(cells)]) for number, cells in table.rows]
        self.counts = Counter(cell for _, cells in rows for cell in cells if cell)
        self.header, below = self._header_and_rest(rows)
        self.body = self._trimmed(list(table.source.unmerged(self._without_footer(below), has_notes=False)))
        for number, cells in self.body:
            if self._names_reels(cells):
                raise table.error(number, None, "this row is a second header: give one set of reels")

    def _cleaned(self, column: int, cell: str) -> str:
        is_nothing = cell.lower() in _NOTHING and cell not in self.known
        is_padding = as_symbol(cell) in self._padding and not (column == 0 and self._has_stop_0)
        return "" if is_nothing or is_padding else as_symbol(cell)

    def is_symbol(self, cell: str, row: Sequence[str]) -> bool:
        """Whether the slot file knows it, or another row has it too."""
        return cell in self.known or self.counts[cell] > row.count(cell)

    def _names_reels(self, cells: Sequence[str]) -> bool:
        return len(set(filter(names_a_reel, cells))) > 1 and not any(cell in self.known for cell in cells)

    def _trimmed(self, rows: Sequence[Row]) -> list[Row]:
        filled = [at for at, (_, cells) in enumerate(rows) if any(cells)]
        if not filled:
            raise self._table.error(self._table.rows[0][0], None, "there is no stop below the header")
        return list(rows[filled[0] : filled[-1] + 1])

    def _header_and_rest(self, rows: Sequence[Row]) -> tuple[Row | None, Sequence[Row]]:
        said = self._table.setting("header")
        named = (at for at, (_, cells) in enumerate(rows[:_MOST_TITLES]) if self._names_reels(cells))
        start = None if said is False else next(named, None)
        if start is None:
            start = self._below_titles(rows)
            if not (self._is_header(rows[start], rows[start + 1 :]) if said is None else said):
                return None, rows[start:]
        elif any(cell in self.known for _, cells in rows[:start] for cell in cells if sum(map(bool, cells)) > 1):
            start = self._below_titles(rows)  # Stops stand above it, so it is a second header.
            return None, rows[start:]
        (number, titles), below = rows[start], rows[start + 1 :]
        if below and (joined := self._joined(titles, below[0][1])):
            return (below[0][0], joined), below[1:]
        return (number, titles), below

    def _joined(self, upper: list[str], lower: list[str]) -> list[str] | None:
        """A header in two rows: "Reel" over each number, or each reel's name over "Symbol" and "Weight"."""
        reels = [at for at, title in enumerate(upper) if _says_reel(title)]
        if len({upper[at] for at in reels}) == 1 and counts_up(lower[reels[0] :]):
            return [f"Reel {title}" if at >= reels[0] else upper[at] or title for at, title in enumerate(lower)]
        if any(map(names_weights, lower)) and not any(cell in self.known for cell in lower):
            return [title if names_weights(title) else over or title for over, title in zip(upper, lower, strict=True)]
        return None

    def _below_titles(self, rows: Sequence[Row]) -> int:
        """A title fills few of the columns, and has no symbol."""
        widest = max(sum(map(bool, cells)) for _, cells in rows)
        for at, (_, cells) in enumerate(rows):
            filled = [cell for cell in cells if cell]
            if len(filled) >= min(widest, max(2, widest - 1)) or any(self.is_symbol(cell, cells) for cell in filled):
                return at
        return 0

    def _is_header(self, row: Row, below: Sequence[Row]) -> bool:
        number, titles = row
        first = next(at for at in range(len(titles)) if any(cells[at] for _, cells in (row, *below)))
        indexes = [cells[first] for _, cells in below if any(cells)]
        is_numbered_below = len(indexes) > 2 and counts_up(indexes) and self._table.setting("index") is not False
        if is_numbered_below and whole_number(titles[first]) is None and titles[first] not in self.known:
            return True
        is_indexed = len(indexes) > 1 and counts_up([titles[first], *indexes])
        filled = [cell for cell in titles[first + is_indexed :] if cell]
        symbols = sum(self.is_symbol(cell, titles) for cell in filled)
        are_words = len(set(filled)) == len(filled) > 1 or all(map(_says_reel, filled))
        if not symbols and are_words and not is_indexed:
            return True
        if 2 * symbols > len(filled) and not looks_like_headings(filled):
            return False
        problem = f"this row, {_listed(filled)}, may be the reels' headings or their first stops"
        raise self._table.unclear(number, problem, "header", {True: "it is headings", False: "it is stops"})

    def _without_footer(self, rows: Sequence[Row]) -> Sequence[Row]:
        number, cells = self._trimmed(rows)[-1]
        said, first = self._table.setting("footer"), next(filter(None, cells))
        if said or (said is None and first not in self.known and _TOTAL.fullmatch(words(first))):
            return [row for row in rows if row[0] < number]
        return rows

    def unclear_footer(self) -> OddsError:
        number, cells = self.body[-1]
        problem = f"this row, {_listed(cells)}, may be a footer or the last stops"
        return self._table.unclear(number, problem, "footer", {True: "it is a footer", False: "it is stops"})
