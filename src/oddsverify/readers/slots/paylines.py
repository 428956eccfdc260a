"""Paylines, from a table with a row for each."""

import re
from collections.abc import Sequence

from oddsverify.errors import short_repr
from oddsverify.readers.slots.labels import are_out_of_order, counts_up, names_a_reel, whole_number
from oddsverify.readers.slots.table import Table
from oddsverify.readers.tables.sources import Row

_PACKED = re.compile(r"[\[({]?\d\d?(?:(?:[ ,;]+|-+| - )\d\d?)+[\])}]?")  # A whole line in one cell.


def _unpacked(cells: Sequence[str]) -> list[str]:
    parts = (re.findall(r"\d+", cell) if _PACKED.fullmatch(cell) else [cell] for cell in cells if cell)
    return [row for part in parts for row in part]


def _is_index(cells: Sequence[str]) -> bool:
    """Whether a column numbers or names the lines."""
    return counts_up(cells) or all(whole_number(cell) is None for cell in cells)


class Paylines:
    """`lines`, with rows counted from 0. Each reel is sure to show so many rows as `heights` says."""

    def __init__(self, table: Table, heights: Sequence[int]) -> None:
        self._table, self._heights = table, heights
        written = table.body(table.rows)
        columns = table.reel_columns() if table.columns else range(len(table.header[1]))
        rows = [(number, parts) for number, cells in written if (parts := _unpacked([cells[at] for at in columns]))]
        is_settled = table.columns or not table.rows[0][0]  # The keys of JSON are no line.
        self._body = rows if is_settled and rows else self._below_header(rows)
        has_lines_across = sum(bool(re.fullmatch(r"(?i)(pay ?)?line ?\d+", title)) for title in table.header[1]) > 1
        if has_lines_across or all(names_a_reel(cells[0]) for _, cells in self._body):
            raise table.error(self._body[0][0], None, "its lines seem to run down the columns: give each line a row")
        has_room = 2 * sum(len(cells) > len(heights) for _, cells in self._body) > len(self._body)
        has_index = has_room and not table.columns and _is_index([cells[0] for _, cells in self._body])
        lines = [self._line(number, cells[has_index:]) for number, cells in self._body]
        first_row = self._first_row(lines)
        self.lines = [[row - first_row for row in line] for line in lines]
        for (number, _), line in zip(self._body, self.lines, strict=True):
            for reel, (row, height) in enumerate(zip(line, heights, strict=True), start=1):
                if not 0 <= row < height:
                    shown = f"which is sure to show only rows {first_row} to {height - 1 + first_row}"
                    raise table.error(number, None, f"this line is off the screen on reel {reel}, {shown}")
        table.describe(f"{len(lines)} line(s)", self._body)
        table.clauses.append(f"the top row is {first_row}")

    def _below_header(self, rows: Sequence[Row]) -> Sequence[Row]:
        reels = len(self._heights)
        counts = [(sum(whole_number(cell) is not None for cell in cells), len(cells)) for _, cells in rows]
        is_numeric = [2 * numbers > max(width, reels) or numbers == width > 1 for numbers, width in counts]
        if not any(is_numeric):
            raise self._table.refusal(0, None, f"it has no line of {reels} rows, written as numbers")
        start = is_numeric.index(True)
        is_header = self._is_header(rows[start], rows[:start], rows[start + 1 :])
        for number, cells in rows[:start]:
            if len(cells) >= reels and any(whole_number(cell) is not None for cell in cells[-reels:]):
                raise self._table.refusal(number, None, "this row has both rows and words")
        if start and len(rows[start - 1][1]) > 1:
            self._table.header = number, titles = rows[start - 1]
            named = [title for title in dict.fromkeys(titles) if names_a_reel(title) and title[-1].isdigit()]
            if named[1:] and (len(named) != reels or are_out_of_order(named)):
                raise self._table.refusal(number, None, f"its headings are not of {reels} reels, from the left")
            if self._table.setting("header") is False:
                self._table.doubt(f"row {number} is no line", self._table.advice("header", {True: "it is a header"}))
        if is_header and start + 1 == len(rows):
            raise self._table.error(rows[start][0], None, "there is no line below the header")
        return rows[start + 1 :] if is_header else rows[start:]

    def _is_header(self, row: Row, above: Sequence[Row], below: Sequence[Row]) -> bool:
        """The first row of numbers may be the reels', as in "Line, 1, 2, 3". A line is labelled like the others."""
        (number, cells), reels, said = row, len(self._heights), self._table.setting("header")
        has_words_above = bool(above) and len(set(above[-1][1])) >= max(reels, 2)  # Not "Reel" over each number.
        if has_words_above or reels == 1 or not below or not counts_up(cells[-reels:]):
            return bool(said) and not above
        labels = [later[0] for _, later in below if len(later) > reels]
        own, *others = (re.sub(r"\D*(\d*).*", r"\1", label, count=1) for label in (cells[0], *labels))
        has_label = bool(labels) and len(cells) > reels
        is_line_one = has_label and own == "1" and counts_up([own, *others])
        if said is not None:
            return bool(said) and not (is_line_one and above)
        is_off_screen = (whole_number(cells[-1]) or 0) > self._heights[-1]
        if is_off_screen or (labels and not has_label) or (not own and counts_up(others)):
            return True
        problem = f"row {number}, {short_repr(', '.join(cells))}, may be the reels' numbers or a line"
        choices = {True: "it is a header", False: "it is a line"}
        if not (has_label and _is_index([cells[0], *labels])):
            raise self._table.unclear(number, problem, "header", choices)
        if counts_up(cells) or not counts_up([own, *others]):
            self._table.doubt(f"{problem}, and was read as a line", self._table.advice("header", choices))
        return False

    def _line(self, number: int, cells: Sequence[str]) -> list[int]:
        rows = [row for row in map(whole_number, cells) if row is not None]
        if not len(rows) == len(cells) == len(self._heights):
            problem = f"a line has a row for each of the {len(self._heights)} reels, as a whole number"
            raise self._table.refusal(number, None, f"{problem}, but this is {short_repr(', '.join(cells))}")
        return rows

    def _first_row(self, lines: Sequence[Sequence[int]]) -> int:
        if (said := self._table.setting("first_row", (0, 1))) is not None:
            return int(said)
        with_zero = sum(0 in line for line in lines)
        too_low = sum(any(row >= height for row, height in zip(line, self._heights, strict=True)) for line in lines)
        if with_zero or too_low:
            return int(too_low > with_zero)  # With both, the rarer kind of line is the faulty one.
        problem = "no line has a row 0, or one that only counting from 1 allows"
        choices = {0: "the top row is 0", 1: "it is 1"}
        raise self._table.unclear(self._body[0][0], problem, "first_row", choices)
