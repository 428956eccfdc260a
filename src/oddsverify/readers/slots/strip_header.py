"""Which row of a table of reels is its header.

A heading that is taken for a stop would change every figure. So it is settled by what the slot file says, or by
cells that can mean only one thing; failing both, the table is refused.

A row is its number in the file, and its cells. Its *place* is its position in a list of rows. An *index* is a column
that only numbers the stops. `header` and `index` are also the settings by which a slot file says if a table has them.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from oddsverify.errors import short_repr
from oddsverify.readers.slots.labels import names_a_reel, names_weights
from oddsverify.readers.slots.table import SlotTable
from oddsverify.readers.tables.cells import counts_up, whole_number
from oddsverify.readers.tables.headings import words
from oddsverify.readers.tables.sources import Row
from oddsverify.readers.tables.totals import summary_kind

_MOST_TITLES = 30  # How far down "Reel 1" is looked for: enough for a block of titles, without searching whole strips.
# The headings of a table with one column, such as a top reel has. A bare list in JSON is headed "item".
_OVER_A_LONE_STRIP = ("top", "symbol", "symbols", "item")
# Any word and then a number or a letter, as in "R1", "Strip B" or "3". A spreadsheet may have saved 3 as "3.0".
_WORD_AND_END = r"(?P<word>\D*?)(?P<end>\d+|[A-Za-z])(?:\.0*)?"


class Symbols:
    """Tells which cells of these `rows` are symbols: those `known` to the slot file, and those that recur.

    A blank has no prize, so it is not known. But it recurs in other rows and columns, which a heading does not.
    """

    def __init__(self, rows: Sequence[Row], known: Collection[str]) -> None:
        self.known = known
        self.uses = Counter(cell for _, cells in rows for cell in cells if cell)

    def among(self, cells: Sequence[str]) -> set[str]:
        """The symbols among the cells of one row or one column."""
        uses_here = Counter(filter(None, cells))
        return {cell for cell in uses_here if cell in self.known or self.uses[cell] > uses_here[cell]}

    def are_headings(self, cells: Sequence[str]) -> bool:
        """Whether a row names several reels, and has no known symbol."""
        return not any(cell in self.known for cell in cells) and len(set(filter(names_a_reel, cells))) > 1


def split_at_header(table: SlotTable, rows: Sequence[Row], symbols: Symbols) -> tuple[Row, Sequence[Row]]:
    """Give the header and the rows below it. Titles above it are dropped, and a header of two rows is joined into one.

    If there is no header, it gives a row of empty cells. Raises `OddsError` if the first row may be headings or stops.
    """
    has_header = table.setting("header")  # It is None if the slot file does not say.
    start = None if has_header is False else _row_that_names_reels(rows, symbols)
    if start is None:
        start = _first_below_titles(rows, symbols)
        if has_header is None:
            has_header = _is_header(table, rows[start], rows[start + 1 :], symbols)
        if not has_header:
            return table.header, rows[start:]  # Until one is set, a table's header is a row of empty cells.
    header = rows[start]
    below = rows[start + 1 :]
    if below:
        _, upper = header
        lower_number, lower = below[0]
        if joined := _joined_headings(upper, lower, symbols):
            return (lower_number, joined), below[1:]
    return header, below


def _row_that_names_reels(rows: Sequence[Row], symbols: Symbols) -> int | None:
    """Give the place of the first row like "Reel 1, Reel 2", or None if there is none.

    It is None too if stops stand above that row, which makes it the header of a second set of reels.
    """
    for place, (_, cells) in enumerate(rows[:_MOST_TITLES]):
        if symbols.are_headings(cells):
            return place
        if sum(map(bool, cells)) > 1 and any(cell in symbols.known for cell in cells):
            break
    return None


def _first_below_titles(rows: Sequence[Row], symbols: Symbols) -> int:
    """Give the place of the first row that is no title. A title fills few of the columns, and has no symbol."""
    widths = [sum(map(bool, cells)) for _, cells in rows]
    widest = max(widths)
    # A header may lack one cell, over the stops' numbers. But one cell alone is a title, unless no row has more.
    enough = widest - 1 if widest > 2 else widest
    return next(place for place, (_, cells) in enumerate(rows) if widths[place] >= enough or symbols.among(cells))


def _says_reel(title: str) -> bool:
    """Whether a heading names a reel, as "Reel 1" does, or is the bare word, whose number may be in the next row."""
    return names_a_reel(title) or words(title) == "reel"


def _joined_headings(upper: list[str], lower: list[str], symbols: Symbols) -> list[str] | None:
    """Give the headings that two rows make together, or None if the `lower` is no part of the header.

    Two layouts are known:

        Stop  Reel  Reel                Reel 1          Reel 2
              1     2                   Symbol  Weight  Symbol  Weight

    They give "Stop, Reel 1, Reel 2" and "Reel 1, Weight, Reel 2, Weight".
    """
    reel_columns = [column for column, title in enumerate(upper) if _says_reel(title)]
    # If the upper row already tells the reels apart, then 1, 2, 3 below it may be stops.
    are_headed_alike = len({upper[column] for column in reel_columns}) == 1
    if are_headed_alike and counts_up(lower[reel_columns[0] :]):
        first_reel = reel_columns[0]
        before_reels = [upper[column] or lower[column] for column in range(first_reel)]
        return before_reels + [f"Reel {number}" for number in lower[first_reel:]]
    if any(map(names_weights, lower)) and not any(cell in symbols.known for cell in lower):
        # A column of weights keeps its lower heading, or a reel's name above it would make it pass for a strip.
        return [under if names_weights(under) else over or under for over, under in zip(upper, lower, strict=True)]
    return None


def _count_like_headings(cells: Sequence[str]) -> bool:
    """Whether the cells are like 1, 2, 3 or A, B, C, perhaps after one and the same word."""
    matches = [re.fullmatch(_WORD_AND_END, cell) for cell in cells]
    parts = [match for match in matches if match]
    if len(cells) < 2 or len(parts) < len(cells):
        return False
    if len({part["word"] for part in parts}) > 1:
        return False
    ends = [part["end"] for part in parts]
    return counts_up(ends) or "ABCDEFGHIJKLMNOP".startswith("".join(ends).upper())


def _is_header(table: SlotTable, row: Row, below: Sequence[Row], symbols: Symbols) -> bool:
    """Tell whether the first `row` below any titles is headings, and not stops. Raises `OddsError` if it may be either.

    It is headings if the rows `below` are numbered and it is not, or if its cells are names of which none is a symbol.
    It is stops if most of its cells are symbols, and nothing suggests headings that only look like symbols.
    """
    number, titles = row
    used_columns = (column for column in range(len(titles)) if any(cells[column] for _, cells in (row, *below)))
    first = next(used_columns, 0)  # An index would stand in the first column that holds anything.
    corner = titles[first]
    index = [cells[first] for _, cells in below if any(cells) and not summary_kind(cells[first])]  # Without totals.
    # Numbered symbols may count up by chance, so it takes three numbers to show an index.
    is_numbered_below = len(index) > 2 and counts_up(index) and table.setting("index") is not False
    if is_numbered_below and whole_number(corner) is None and corner not in symbols.known:
        return True

    # If the index begins in this row, that is a sign of stops, and its number is neither a heading nor a symbol.
    is_numbered_too = len(index) > 1 and counts_up([corner, *index])
    first_reel = first + 1 if is_numbered_too else first
    filled = [title for title in titles[first_reel:] if title]
    symbols_in_row = symbols.among(titles)
    symbol_count = sum(title in symbols_in_row for title in filled)
    # Headings differ from each other, unless each just says "Reel".
    are_several_and_distinct = len(filled) > 1 and len(set(filled)) == len(filled)
    heads_a_lone_strip = len(filled) == 1 and words(filled[0]) in _OVER_A_LONE_STRIP
    are_names = are_several_and_distinct or heads_a_lone_strip or all(map(_says_reel, filled))
    if are_names and not symbol_count and not is_numbered_too:
        return True

    # Headings pass for symbols if they come again over a second set of reels, or if both are like 1, 2, 3.
    is_repeated = are_names and {*filled}.isdisjoint(symbols.known) and any(cells == titles for _, cells in below)
    are_mostly_symbols = 2 * symbol_count > len(filled)
    if are_mostly_symbols and not is_repeated and not _count_like_headings(filled):
        return False
    problem = f"this row, {short_repr(', '.join(filled))}, may be the reels' headings or their first stops"
    raise table.unclear(number, problem, "header", {True: "it is headings", False: "it is stops"})
