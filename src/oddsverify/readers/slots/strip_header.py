"""Which row of a table of reels is its header.

A heading that is taken for a stop would change every figure. So it is settled by what the slot file says, or by
cells that can mean only one thing; failing both, the table is refused.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from oddsverify.errors import short_repr
from oddsverify.readers.slots.labels import counts_up, names_a_reel, names_weights, whole_number
from oddsverify.readers.slots.table import Table
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row

_MOST_TITLES = 30


def _says_reel(title: str) -> bool:
    return names_a_reel(title) or words(title) == "reel"


def _look_like_headings(cells: Sequence[str]) -> bool:
    """Whether they are like 1, 2, 3 or A, B, C, perhaps after one and the same word."""
    parts = [re.fullmatch(r"(\D*?)(\d+|[A-Za-z])(?:\.0*)?", cell) for cell in cells]
    if len(cells) < 2 or not all(parts) or len({part[1] for part in parts if part}) > 1:
        return False
    ends = [part[2] for part in parts if part]
    return counts_up(ends) or "".join(ends).upper() == "ABCDEFGHIJKLMNOP"[: len(ends)]


class StripHeader:
    """Looks for it among `rows`. `known` are the symbols that have a prize or a role."""

    def __init__(self, table: Table, rows: Sequence[Row], known: Collection[str]) -> None:
        self._table, self._rows, self._known = table, rows, known
        self.counts = Counter(cell for _, cells in rows for cell in cells if cell)

    def symbols_in(self, cells: Sequence[str]) -> set[str]:
        """Those of a row's or a column's cells that the slot file knows, or that stand elsewhere too."""
        own = Counter(filter(None, cells))
        return {cell for cell in own if cell in self._known or self.counts[cell] > own[cell]}

    def names_reels(self, cells: Sequence[str]) -> bool:
        return len(set(filter(names_a_reel, cells))) > 1 and not any(cell in self._known for cell in cells)

    def starts_a_set(self, cells: Sequence[str], below: Sequence[str]) -> bool:
        """Whether a row among the stops is a header again, or a title: words that leave gaps in the strips."""
        filled = {at: cell for at, cell in enumerate(cells) if cell}
        repeats = len(filled) > 1 and all(cell == self._table.header[1][at] for at, cell in filled.items())
        are_words = not self.symbols_in(cells) and not any(map(str.isdecimal, cells))
        is_title = are_words and len(filled) < sum(map(bool, below))
        return is_title or self.names_reels(cells) or (repeats and not all(cell in self._known for cell in cells))

    def find(self) -> tuple[Row, Sequence[Row]]:
        """The header, which is empty if there is none, and the rows below it."""
        rows, said = self._rows, self._table.setting("header")
        named = (at for at, (_, cells) in enumerate(rows[:_MOST_TITLES]) if self.names_reels(cells))
        start = None if said is False else next(named, None)
        if start is None:
            start = self._below_titles()
            if not (self._is_header(rows[start], rows[start + 1 :]) if said is None else said):
                return self._table.header, rows[start:]
        elif any(cell in self._known for _, cells in rows[:start] for cell in cells if sum(map(bool, cells)) > 1):
            return self._table.header, rows[self._below_titles() :]  # Stops stand above it, so it is a second header.
        (number, titles), below = rows[start], rows[start + 1 :]
        if below and (joined := self._joined(titles, below[0][1])):
            return (below[0][0], joined), below[1:]
        return (number, titles), below

    def _joined(self, upper: list[str], lower: list[str]) -> list[str] | None:
        """A header in two rows: "Reel" over each number, or each reel's name over "Symbol" and "Weight"."""
        reels = [at for at, title in enumerate(upper) if _says_reel(title)]
        if len({upper[at] for at in reels}) == 1 and counts_up(lower[reels[0] :]):
            return [f"Reel {title}" if at >= reels[0] else upper[at] or title for at, title in enumerate(lower)]
        if any(map(names_weights, lower)) and not any(cell in self._known for cell in lower):
            return [title if names_weights(title) else over or title for over, title in zip(upper, lower, strict=True)]
        return None

    def _below_titles(self) -> int:
        """A title fills few of the columns, and has no symbol."""
        widths = [sum(map(bool, cells)) for _, cells in self._rows]
        enough = min(max(widths), max(2, max(widths) - 1))
        return next(at for at, (_, cells) in enumerate(self._rows) if widths[at] >= enough or self.symbols_in(cells))

    def _is_header(self, row: Row, below: Sequence[Row]) -> bool:
        number, titles = row
        first = next((at for at in range(len(titles)) if any(cells[at] for _, cells in (row, *below))), 0)
        indexes = [cells[first] for _, cells in below if any(cells) and words(cells[first]) != "total"]
        is_numbered_below = len(indexes) > 2 and counts_up(indexes) and self._table.setting("index") is not False
        if is_numbered_below and whole_number(titles[first]) is None and titles[first] not in self._known:
            return True
        is_indexed = len(indexes) > 1 and counts_up([titles[first], *indexes])
        filled = [cell for cell in titles[first + is_indexed :] if cell]
        symbols = sum(map(filled.count, self.symbols_in(titles)))
        are_words = len(set(filled)) == len(filled) > 1 or all(map(_says_reel, filled))
        if not symbols and are_words and not is_indexed:
            return True
        stands_twice = are_words and {*filled}.isdisjoint(self._known) and any(cells == titles for _, cells in below)
        if 2 * symbols > len(filled) and not (stands_twice or _look_like_headings(filled)):
            return False
        problem = f"this row, {short_repr(', '.join(filled))}, may be the reels' headings or their first stops"
        raise self._table.unclear(number, problem, "header", {True: "it is headings", False: "it is stops"})
